"""Runs a notebook's cells, and keeps the part of their outputs that is the same on every run."""

import copy
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbval.plugin import coalesce_streams

from opslib.commands import CommandError
from opslib.commands.kernel import kernel_in
from opslib.commands.notebooks import Markers, code_cells_of
from opslib.course.checking.records import RECORD_TYPE
from opslib.explore.live import VIEW

NOT_COMPARED = ("image/png", "image/jpeg")  # by nbval
LONGEST_QUOTE = 50  # of a cell's first line


def cell_title(cell: NotebookNode) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return f"code cell {cell.execution_count} ({first_line[:LONGEST_QUOTE]})"


def run_cells(
    notebook: NotebookNode, path: Path, timeout: float
) -> Iterator[tuple[NotebookNode, list[NotebookNode]]]:
    """Run the code cells in a new kernel, and yield each with its new outputs.

    Each is first numbered, and its saved outputs are made repeatable, so that the two compare.
    """
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if not str(language).lower().startswith("python"):
        raise CommandError(f"it is written in {language}, and only Python can be run")
    with kernel_in(path.absolute().parent) as kernel:
        for count, cell in enumerate(code_cells_of(notebook), 1):
            cell.update(execution_count=count, outputs=repeatable(cell.outputs, count))
            if Markers(cell).is_skipped:
                continue
            try:
                outputs = kernel.run(cell.source, timeout)
            except CommandError as error:
                raise CommandError(f"{cell_title(cell)} failed: {error}") from None
            yield cell, repeatable(outputs, count)


def joined_streams(streams: list[NotebookNode]) -> Iterator[NotebookNode]:
    for name in ("stdout", "stderr"):
        if text := "".join(stream.text for stream in streams if stream.name == name):
            yield new_output("stream", name=name, text=text)


def repeatable(outputs: list[NotebookNode], count: int) -> list[NotebookNode]:
    """The outputs without what varies: widget ids, times, paths, and where a stream was cut."""
    kept: list[NotebookNode] = []
    for kind, neighbours in itertools.groupby(outputs, lambda output: output.output_type):
        if kind == "stream":
            kept += joined_streams(list(neighbours))
            continue
        for output in neighbours:
            if kind == "error":
                output.traceback = [f"{output.ename}: {output.evalue}"]
            else:
                output.data.pop(VIEW, None)
                output.metadata.pop(RECORD_TYPE, None)
            if kind == "execute_result":
                output.execution_count = count
            if kind == "error" or output.data:
                kept.append(output)
    return kept


def compared_part(outputs: list[NotebookNode]) -> dict[str, list[object]]:
    """What nbval compares of a cell's outputs."""
    compared = defaultdict(list)
    for output in coalesce_streams(copy.deepcopy(outputs)):
        if output.output_type == "stream":
            compared[output.name].append(output.text)
        elif output.output_type == "error":
            compared["error"].append((output.ename, output.evalue))
        else:
            for kind, value in output.data.items():
                if kind not in NOT_COMPARED:
                    compared[kind].append(value)
    return compared
