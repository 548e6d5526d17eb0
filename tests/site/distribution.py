"""A Pyodide distribution for the tests, from npm and pip.

npm's package has Python itself and the real lock file, but none of the libraries. pip has NumPy for
Pyodide, and all that is plain Python. It has neither Pillow nor matplotlib, so their entries in the
lock file stay as they are, with no file behind them.

    python -m tests.site.distribution FOLDER
"""

import hashlib
import json
import subprocess
import sys
import tarfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name, parse_wheel_filename

from opslib.commands.site.pyodide import LOCK, NEEDED
from opslib.commands.site.wheels import pack


def unpack_core(folder):
    command = ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    archive = folder / subprocess.check_output(command, cwd=folder, text=True).strip()
    with tarfile.open(archive) as core:
        for member in core:
            if member.isfile():
                (folder / Path(member.name).name).write_bytes(core.extractfile(member).read())
    archive.unlink()


def with_dependencies(entries, packages):
    wanted = list(packages)
    for name in wanted:  # the list grows as it is read
        depends = map(canonicalize_name, entries[name]["depends"])
        wanted += [other for other in depends if other not in wanted]
    return wanted


def download_libraries(folder, lock):
    """At the lock file's versions, but for the two compiled ones. jedi is for a benchmark."""
    entries = lock["packages"]
    plain = set(with_dependencies(entries, [*NEEDED, "jedi"])) - {"numpy", "markupsafe"}
    wanted = [f"{name}=={entries[name]['version']}" for name in sorted(plain)]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--no-deps", "--only-binary=:all:", "--pre", "--dest", str(folder)]
    command += ["--python-version", PYODIDE_PYTHON_VERSION]
    command += ["--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32"]
    subprocess.run([*command, "numpy", *wanted], check=True)
    pack("markupsafe", "markupsafe", folder)  # it works without its compiled part


def make_distribution(folder):
    folder.mkdir(parents=True, exist_ok=True)
    unpack_core(folder)
    lock = json.loads((folder / LOCK).read_bytes())
    download_libraries(folder, lock)
    for wheel in folder.glob("*.whl"):
        name, version, _, _ = parse_wheel_filename(wheel.name)
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][name].update(file_name=wheel.name, version=str(version), sha256=digest)
    (folder / LOCK).write_text(json.dumps(lock))
    return folder


if __name__ == "__main__":
    make_distribution(Path(sys.argv[1]))
