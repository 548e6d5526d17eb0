"""`--check`: runs notebooks, and shows the outputs that are no longer as they were saved."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode

from opslib.commands import CommandError, counted, say
from opslib.commands.export.outputs import CODE_STYLE, Renderer, code_html, output_html
from opslib.commands.notebooks import read_notebook
from opslib.commands.page import fill, page, template_text
from opslib.commands.refresh.differences import cell_changes
from opslib.commands.refresh.outputs import cell_title, run_cells
from opslib.commands.writing import is_made_by, require_replaceable, write_page


class Difference(NamedTuple):
    place: str
    changes: list[str]  # the most telling comes first
    source: str = ""
    before: Sequence[NotebookNode] = ()
    after: Sequence[NotebookNode] = ()


def differences_in(path: Path, timeout: float) -> Iterator[Difference]:
    """Like nbval, it goes on after a cell that raises."""
    try:
        for cell, after in run_cells(read_notebook(path), path, timeout):
            if changes := cell_changes(cell, after):
                place = f"{path}: {cell_title(cell)}"
                yield Difference(place, changes, cell.source, cell.outputs, after)
    except (CommandError, OSError) as error:
        yield Difference(str(path), [f"the check stops: {error}"])


def shown(outputs: Sequence[NotebookNode]) -> Markup:
    renderer = Renderer(warn=lambda _: None)  # TeX that cannot be typeset is shown as typed
    html = "".join(output_html(output, renderer) for output in outputs)
    return Markup(BeautifulSoup(html, "html.parser"))  # so that no open tag swallows the page


def check(paths: list[Path], timeout: float, page_file: Path) -> int:
    require_replaceable(page_file, is_made_by("refresh", page_file))
    found = []
    for path in paths:
        for difference in differences_in(path, timeout):
            first, *others = difference.changes
            more = f" (and {len(others)} more)" if others else ""
            say(f"{difference.place}: {first}{more}")
            found.append(difference)

    summary = f"{counted(len(found), 'difference')} in {counted(len(paths), 'notebook')}"
    body = fill("changes.html", summary=summary, found=found, shown=shown, code_html=code_html)
    write_page("refresh", page_file, page(summary, body, CODE_STYLE + template_text("changes.css")))
    say(f"{summary}. The page is {page_file}")
    return 1 if found else 0
