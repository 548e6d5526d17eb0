"""What the site asks of Pyodide, which is Python built for browsers."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from packaging.utils import canonicalize_name

from opslib.commands import CommandError, complain

LOCK = "pyodide-lock.json"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
# Pyodide loads a package by itself only when a cell imports it, so opslib's imports are listed.
NEEDED = ("micropip", "ipython", "numpy", "jinja2", "typing-extensions")
FOR_PICTURES = ("pillow", "matplotlib")


class LockEntry(TypedDict):
    file_name: str
    depends: list[str]


def with_dependencies(entries: dict[str, LockEntry], packages: Sequence[str]) -> list[str]:
    wanted = list(packages)
    for name in wanted:  # the list grows as it is read
        depends = map(canonicalize_name, entries[name]["depends"])
        wanted += [other for other in depends if other not in wanted]
    return wanted


def missing_files(folder: Path, package: str) -> list[str]:
    """The files of a package, and of all that it depends on, that a distribution lacks."""
    try:
        entries = json.loads((folder / LOCK).read_bytes())["packages"]
        files = [entries[name]["file_name"] for name in with_dependencies(entries, [package])]
    except (ValueError, KeyError, TypeError):
        raise CommandError(f"{folder / LOCK} is damaged, or does not list {package}.") from None
    return [file for file in files if not (folder / file).is_file()]


def check_distribution(folder: Path) -> None:
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION  # an extra brings it

    remedy = f"Unpack Pyodide's release pyodide-{PYODIDE_VERSION}.tar.bz2, and name its folder."
    for file in CORE:
        if not (folder / file).is_file():
            raise CommandError(f"--pyodide {folder} is not a folder with {file}. {remedy}")
    for package in NEEDED:
        if missing := missing_files(folder, package):
            raise CommandError(f"--pyodide {folder} lacks {missing[0]}. {remedy}")
    for package in FOR_PICTURES:
        if missing := missing_files(folder, package):
            complain(f"warning: {folder} lacks {missing[0]}, so cells that need {package} fail.")


def copy_distribution(folder: Path, target: Path) -> None:
    """A browser runs a module only if its type is right, and stock nginx has none for .mjs."""
    shutil.copytree(folder, target, copy_function=shutil.copyfile)
    shutil.copyfile(folder / "pyodide.asm.mjs", target / "pyodide.asm.js")
    loader = (folder / "pyodide.mjs").read_bytes().replace(b"pyodide.asm.mjs", b"pyodide.asm.js")
    (target / "pyodide.module.js").write_bytes(loader)
