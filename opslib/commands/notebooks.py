"""Finds and reads the notebooks that `refresh`, `export` and `site` are given."""

import glob
import re
import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbval.plugin import find_comment_markers, find_metadata_tags

from opslib.commands import CommandError
from opslib.course.checking.records import PREDICTIONS, RECORD_TYPE

TRAILING_SEMICOLON = re.compile(r";\s*(#.*)?$")


def notebooks_at(given: Path) -> list[Path]:
    """A notebook, a folder of them, or a pattern, which Windows' shells pass on unexpanded."""
    if given.exists():
        places = [given]
    else:
        places = [Path(match) for match in sorted(glob.glob(str(given)))]
    if not places:
        raise CommandError("there is no such file")
    notebooks = []
    for place in places:
        if place.is_dir():
            notebooks += sorted(place.glob("[!.]*.ipynb"))
        else:
            notebooks.append(place)
    if not notebooks:
        raise CommandError("it holds no notebooks, unless in folders of their own")
    return notebooks


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()


def read_notebook(path: Path) -> NotebookNode:
    """Like nbval, this lets fields pass that an editor has added against the format's rules."""
    if not path.is_file():
        raise CommandError("it is not a plain file")
    content = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # nbformat fixes cell ids, and says so
            as_saved = nbformat.reader.reads(content.decode("utf-8-sig"))
            notebook: NotebookNode = nbformat.convert(as_saved, 4)
            nbformat.validate(notebook, relax_add_props=True)
        to_bytes(notebook)  # some text can be read, but not written or sent to a kernel
    except Exception as error:  # only nbformat runs here, and a bad file makes it raise anything
        reason = str(error).partition("\n")[0]
        raise CommandError(f"it is not a valid notebook ({reason})") from None
    return notebook


def code_cells_of(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def has_timed_results(notebook: NotebookNode) -> bool:
    """Whether somebody has run a check or answered a question since it was last refreshed."""
    if PREDICTIONS in notebook.metadata:
        return True
    outputs = [output for cell in code_cells_of(notebook) for output in cell.outputs]
    return any(RECORD_TYPE in output.get("metadata", {}) for output in outputs)


def is_silenced(output: NotebookNode, cell: NotebookNode) -> bool:
    """Whether it is a value that a semicolon hides in Jupyter, though not under nbval."""
    is_value = output.output_type == "execute_result"
    return is_value and bool(TRAILING_SEMICOLON.search(cell.source.rstrip()))


class Markers:
    """What a cell's tags and comments ask of nbval."""

    def __init__(self, cell: NotebookNode) -> None:
        options = dict(find_metadata_tags(cell.metadata))
        options.update(find_comment_markers(cell.source))
        self.is_skipped = bool(options.get("skip"))
        self.may_raise = bool(options.get("check_exception"))
        self.is_compared = bool(options.get("check", True)) and not self.is_skipped

    def unexpected_error(self, outputs: list[NotebookNode]) -> str:
        for output in outputs:
            if output.output_type == "error" and not self.may_raise:
                return f"it raises {output.ename}: {output.evalue}"
        return ""
