"""Which files go on a site: the lessons, what they use, and what `--include` adds."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from opslib.commands import CommandError, complain, is_clutter
from opslib.commands.check_calls import ANSWER_PREFIX, check_calls
from opslib.commands.notebooks import code_cells_of, has_timed_results, read_notebook
from opslib.commands.report.work import SavedCell, Work
from opslib.commands.site.drive import why_unusable
from opslib.commands.site.uses import files_used_by
from opslib.course.checking.records import RECORD_TYPE

# What `report` and `export` write, also once it has been edited or a spreadsheet has saved it.
PRIVATE = re.compile(
    rb"\A\W{,4}student\W{1,3}solved\W|<title>Class report<|<!-- Written by opslib export"
)
MOST_FILES = 1_000
MOST_BYTES = 200_000_000


def visible_files(folder: Path, not_inside: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.resolve() in not_inside:
            continue
        if path.is_dir() and not path.is_symlink():
            yield from visible_files(path, not_inside)
        else:
            yield path


def has_an_answer(notebook: NotebookNode) -> bool:
    """As a solved copy has, or a hand-in. Code to start from was refreshed, and failed."""
    cells = code_cells_of(notebook)
    stubs = Work([SavedCell(cell.source, 0) for cell in cells]).stubs
    for cell in cells:
        answers = {call.function for call in check_calls(cell.source)} - stubs
        records = [output.get("data", {}).get(RECORD_TYPE) for output in cell.outputs]
        statuses = [record.get("status") for record in records if isinstance(record, dict)]
        has_code = any(function.startswith(ANSWER_PREFIX) for function in answers)
        if has_code and (not statuses or "passed" in statuses):
            return True
    return False


def why_private(path: Path, source: Path) -> str:
    """Return why the file stays off the site, or "" if it may go there."""
    if not path.resolve().is_relative_to(source):
        return "it lies outside the lessons' folder, or links there. Copy it in"
    if any(map(is_clutter, path.resolve().relative_to(source).parts)):
        return "it is hidden"
    if path.stat().st_size <= MOST_BYTES and PRIVATE.search(path.read_bytes()):
        return "it is a class report, or a handout, which may hold solutions"
    if ".ipynb" in path.name.lower():
        notebook = read_notebook(path)
        if has_timed_results(notebook) or has_an_answer(notebook):
            return (
                "it holds someone's results or answers. If it is a lesson of your own, "
                "take any answers out and refresh it"
            )
    return ""


class Selection:
    """`files` has those chosen so far. It `is_whole` unless one that is used cannot be served."""

    def __init__(self, source: Path, include: list[str], not_inside: set[Path]) -> None:
        self.source = source
        self.files: set[Path] = set()
        self.is_whole = True
        self._size = 0
        self._seen: set[Path] = set()
        self._named_exactly = {source / pattern for pattern in include}
        self._visible = list(visible_files(source, not_inside))
        self.included = {file for pattern in include for file in self._matches(pattern)}

    def _matches(self, pattern: str) -> list[Path]:
        is_inside = Path(pattern).parts and not Path(pattern).anchor
        try:
            found = set(self.source.glob(pattern)) if is_inside else set()
        except ValueError as error:  # such as "**.csv", before Python 3.13
            raise CommandError(f"--include {pattern} matches no file. {error}.") from None
        files = [file for file in self._visible if found & {file, *file.parents}]
        if not files:
            raise CommandError(f"--include {pattern} matches no file in {self.source}.")
        return files

    def may_publish(self, path: Path) -> bool:
        """Says why, if not."""
        self._seen.add(path)
        try:
            reason = "" if path in self._named_exactly else why_private(path, self.source)
        except (CommandError, OSError) as error:
            reason = str(error)
            self.is_whole = False
        if reason:
            complain(f"{path}: left out: {reason}.")
        return not reason

    def offer(self, paths: set[Path]) -> None:
        """Add those that are new, and not private."""
        for path in sorted(paths):
            if path not in self._seen and self.may_publish(path):
                self.add(path)

    def add(self, path: Path) -> None:
        """Add a file and all that it uses, or say why a browser's Python could not read it."""
        self._size += path.stat().st_size
        if len(self.files) >= MOST_FILES or self._size > MOST_BYTES:
            raise CommandError(
                f"with {path}, the site is above the limit of {MOST_FILES:,} files "
                f"or {MOST_BYTES:,} bytes."
            )
        if reason := why_unusable(path.relative_to(self.source).as_posix(), path.read_bytes()):
            complain(f"{path}: not available under Run: {reason}")
            self.is_whole = False
        else:
            self.files.add(path)
            self.offer(files_used_by(path, self.source))

    def unused(self) -> list[Path]:
        return [path for path in self._visible if path not in self._seen]
