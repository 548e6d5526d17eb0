"""What the site asks of Pyodide, which is Python built for browsers."""

import json
import shutil
from pathlib import Path

from opslib.commands import CommandError, complain

LOCK = "pyodide-lock.json"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
# Pyodide loads a package by itself only when a cell imports it, so opslib's imports are listed.
NEEDED = ("micropip", "ipython", "numpy", "jinja2", "typing-extensions")
FOR_PICTURES = ("pillow", "matplotlib")


def has_package(folder: Path, package: str) -> bool:
    try:
        file = json.loads((folder / LOCK).read_bytes())["packages"][package]["file_name"]
    except (ValueError, KeyError, TypeError):
        raise CommandError(f"{folder / LOCK} is damaged, or does not list {package}.") from None
    return Path(folder, file).is_file()


def check_distribution(folder: Path) -> None:
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION  # an extra brings it

    missing = [file for file in CORE if not (folder / file).is_file()]
    missing = missing or [package for package in NEEDED if not has_package(folder, package)]
    if missing:
        raise CommandError(
            f"--pyodide {folder} lacks {missing[0]}. "
            f"Unpack Pyodide's release pyodide-{PYODIDE_VERSION}.tar.bz2, and name its folder."
        )
    for package in FOR_PICTURES:
        if not has_package(folder, package):
            complain(f"warning: {folder} lacks {package}, so cells that need it fail.")


def copy_distribution(folder: Path, target: Path) -> None:
    """A browser runs a module only if its type is right, and stock nginx has none for .mjs."""
    shutil.copytree(folder, target, copy_function=shutil.copyfile)
    shutil.copyfile(folder / "pyodide.asm.mjs", target / "pyodide.asm.js")
    loader = (folder / "pyodide.mjs").read_bytes().replace(b"pyodide.asm.mjs", b"pyodide.asm.js")
    (target / "pyodide.module.js").write_bytes(loader)
