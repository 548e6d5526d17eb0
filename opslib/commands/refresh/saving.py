"""Runs a notebook, and saves only what is the same on every run."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbval.plugin import find_comment_markers

from opslib.commands import CommandError, complain, say
from opslib.commands.notebooks import (
    Markers,
    has_timed_results,
    is_silenced,
    read_notebook,
    to_bytes,
)
from opslib.commands.refresh.differences import cell_changes
from opslib.commands.refresh.outputs import cell_title, run_cells
from opslib.commands.writing import keep_results, require_replaceable, write_whole
from opslib.course.checking.records import PREDICTIONS

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# What editors note about one run or one machine, and one reader's clicks on questions.
NOTEBOOK_NOISE = ("widgets", "vscode", "interpreter", "signature", PREDICTIONS)
CELL_NOISE = ("execution", "ExecuteTime", "executionInfo", "outputId", "trusted")
NO_RESULT = "\nresult: None"  # ends the text of an explorer that refused its input

MARKER = re.compile(r"#\s*NBVAL_")
IGNORE_IT = "Make it repeatable, or give the cell the line `# NBVAL_IGNORE_OUTPUT`"


def traps_in(cell: NotebookNode, again: list[NotebookNode]) -> Iterator[str]:
    """Why nbval may not treat a refreshed cell as its author expects. `again` is another run's."""
    marked = filter(MARKER.search, cell.source.splitlines())
    if not all(list(find_comment_markers(line)) for line in marked):
        yield "nbval does not see its marker, which must be exact and stand alone on its line"
    elif any(is_silenced(output, cell) for output in cell.outputs):
        yield "a trailing semicolon hides nothing from nbval, so its value shows. Write `_ = ...`"
    elif error := Markers(cell).unexpected_error(again):
        yield f"nbval will fail it, because on a second run {error}"
    elif changes := cell_changes(cell, again):
        yield f"it changes from run to run ({changes[0]}), so its test will fail. {IGNORE_IT}"
    for output in cell.outputs:  # an explorer raises nothing for bad input, so nbval passes it
        data = output.get("data", {})
        text, html = data.get("text/plain", ""), data.get("text/html", "")
        if "opslib-still" in html and "<img" not in html and text.endswith(NO_RESULT):
            yield f"it shows a message, and no picture: {text.removesuffix(NO_RESULT).rstrip('.')}"


def refresh_cells(notebook: NotebookNode, path: Path, everything: bool, timeout: float) -> None:
    """Run the cells, store their outputs, and warn of what a second run shows."""
    for cell, outputs in run_cells(notebook, path, timeout):
        if error := Markers(cell).unexpected_error(outputs):
            raise CommandError(f"{cell_title(cell)} failed: {error}")
        if Markers(cell).is_compared or everything or not cell.outputs:
            cell.outputs = outputs
    try:
        for cell, again in run_cells(notebook, path, timeout):
            for trap in traps_in(cell, again):
                complain(f"{path}: warning: {cell_title(cell)}: {trap}.")
    except CommandError as error:
        complain(f"{path}: warning: nbval will fail, because on a second run {error}.")


def remove_noise(notebook: NotebookNode) -> None:
    for key in NOTEBOOK_NOISE:
        notebook.metadata.pop(key, None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info={"name": "python"})
    for cell in notebook.cells:
        for key in CELL_NOISE:
            cell.metadata.pop(key, None)


def refresh(path: Path, everything: bool, timeout: float) -> None:
    notebook = read_notebook(path)
    before = path.read_bytes()
    require_replaceable(path, is_ours=True)  # the user asked for it, and its code stays
    had_results = has_timed_results(notebook)
    refresh_cells(notebook, path, everything, timeout)
    remove_noise(notebook)

    try:
        after = to_bytes(notebook)
    except (UnicodeEncodeError, RecursionError):
        raise CommandError("an output is nested too deeply, or is not valid Unicode") from None
    if path.read_bytes() != before:
        raise CommandError("another program saved it while it ran")
    if after == before:
        say(f"{path}: unchanged")
        return
    if had_results:
        kept = keep_results(path)
        say(f"{path}: it held someone's predictions or results of `check`. They are kept in {kept}")
    write_whole(path, after, is_ours=True)
    say(f"{path}: saved")
