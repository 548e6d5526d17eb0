"""The files that a piece of code imports or names. It is parsed, and never run."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from opslib.commands.notebooks import code_cells_of, read_notebook


def files_used_by(path: Path, lessons: Path) -> set[Path]:
    """Those of a notebook or a module, which may lie beside it or in the lessons' folder."""
    codes = []
    if path.suffix == ".py":
        codes = [path.read_text(encoding="utf-8-sig", errors="replace")]
    elif path.suffix == ".ipynb":
        codes = [cell.source for cell in code_cells_of(read_notebook(path))]
    return files_named({name for code in codes for name in names_in(code)}, [lessons, path.parent])


def names_in(code: str) -> Iterator[str]:
    r"""Each string, and each path at which an import could be found. A comment names nothing.

    >>> sorted(names_in("import pool  # not 'a.csv'\nopen('b.csv')"))
    ['b.csv', 'pool.py', 'pool/__init__.py']
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(code))
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(text)):
                yield text
                if len(text) < len(code) and ("(" in text or "import " in text):
                    yield from names_in(text)  # the code of a magic, or of a question
            case ast.Import(aliases):
                for alias in aliases:
                    yield from module_files(alias.name)
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    for file in module_files(f"{module or ''}.{alias.name}".lstrip(".")):
                        yield "../" * (level - 1) + file


def module_files(module: str) -> Iterator[str]:
    parts = module.split(".")
    for end in range(1, len(parts) + 1):
        path = "/".join(parts[:end])
        yield from (f"{path}.py", f"{path}/__init__.py")


def files_named(names: set[str], folders: list[Path]) -> set[Path]:
    """The files of these names in the folders, or in a named folder, as by Path("data") / name."""
    files = set()
    for folder in folders:  # the list grows as it is read
        for name in names:
            path = Path(os.path.normpath(folder / name))
            if os.path.isfile(path):
                files.add(path)
            elif os.path.isdir(path) and folder in path.parents and path not in folders:
                folders.append(path)
    return files
