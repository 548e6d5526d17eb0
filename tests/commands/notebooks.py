"""Small notebooks and kernels for the tests of the commands."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_notebook


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
    return path


def register_kernel(folder, argv):
    """A "python3" kernel that Jupyter finds first when JUPYTER_PATH is `folder`."""
    spec = folder / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "display_name": "Other", "language": "python"}))
    return str(folder)
