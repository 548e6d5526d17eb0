"""The worked solutions of a lesson's exercises."""

from contextlib import nullcontext
from pathlib import Path

from nbformat import NotebookNode

from opslib.commands import CommandError
from opslib.commands.check_calls import check_calls
from opslib.commands.kernel import kernel_in
from opslib.commands.notebooks import Markers
from opslib.course import solution
from opslib.course.content import EXERCISES

CELL_SECONDS = 120
PRINT_SOLUTION = "import opslib.course; print({0}.name); print(repr(opslib.course.solution({0})))"


def find_solutions(cells: list[NotebookNode], folder: Path) -> dict[tuple[str, str], int]:
    """Each exercise's name and solution, with the index of the first cell that checks it.

    An author's exercise exists only while its notebook runs, so such a notebook is run.
    """
    code = {index: cell for index, cell in enumerate(cells) if cell.cell_type == "code"}
    has_own = any(call.variable for cell in code.values() for call in check_calls(cell.source))
    solutions: dict[tuple[str, str], int] = {}
    errors: list[str] = []
    with kernel_in(folder) if has_own else nullcontext() as kernel:
        for index, cell in code.items():
            calls = check_calls(cell.source)
            for name in [call.name for call in calls if call.name in EXERCISES]:
                solutions.setdefault((name, repr(solution(name))), index)
            if kernel is None or Markers(cell).is_skipped:
                continue
            errors.append(Markers(cell).unexpected_error(kernel.run(cell.source, CELL_SECONDS)))
            for variable in [call.variable for call in calls if call.variable]:
                outputs = kernel.run(PRINT_SOLUTION.format(variable), CELL_SECONDS)
                if outputs[-1].output_type == "error":
                    reason = next(filter(None, errors), outputs[-1].evalue)  # often a failed import
                    raise CommandError(f"the solution of {variable} is missing ({reason})")
                name, _, source = "".join(each.get("text", "") for each in outputs).partition("\n")
                solutions.setdefault((name, source), index)
    return solutions
