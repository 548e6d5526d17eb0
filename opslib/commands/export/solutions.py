"""The worked solutions of a lesson's exercises."""

from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from opslib.commands import CommandError
from opslib.commands.check_calls import check_calls
from opslib.commands.kernel import kernel_in
from opslib.commands.notebooks import Markers
from opslib.course import solution
from opslib.course.content import EXERCISES

CELL_SECONDS = 120
# Its first line is the exercise's name.
PRINT_SOLUTION = "import opslib.course; print({0}.name); print(repr(opslib.course.solution({0})))"


class WorkedSolution(NamedTuple):
    exercise: str
    source: str


def own_solutions(cells: list[NotebookNode], folder: Path) -> dict[str, WorkedSolution]:
    """An author's exercise exists only while its notebook runs, so this runs the notebook."""
    solutions = {}
    errors: list[NotebookNode] = []
    with kernel_in(folder) as kernel:
        for cell in cells:
            if Markers(cell).is_skipped:
                continue
            outputs = kernel.run(cell.source, CELL_SECONDS)
            if not Markers(cell).may_raise:
                errors += [output for output in outputs if output.output_type == "error"]
            for call in check_calls(cell.source):
                if not call.variable:
                    continue
                outputs = kernel.run(PRINT_SOLUTION.format(call.variable), CELL_SECONDS)
                if outputs[-1].output_type == "error":
                    first = errors[0] if errors else outputs[-1]  # a failed import, most often
                    reason = f"{first.ename}: {first.evalue}"
                    raise CommandError(f"the solution of {call.variable} is missing ({reason})")
                printed = "".join(output.get("text", "") for output in outputs)
                name, _, source = printed.partition("\n")
                solutions[call.variable] = WorkedSolution(name, source)
    return solutions


def find_solutions(cells: list[NotebookNode], lesson: Path) -> dict[str, WorkedSolution]:
    """The solution for each check in these code cells, by its exercise's name or variable."""
    calls = [call for cell in cells for call in check_calls(cell.source)]
    solutions = {}
    for call in calls:
        if call.name in EXERCISES:
            solutions[call.name] = WorkedSolution(call.name, repr(solution(call.name)))
    if any(call.variable for call in calls):
        solutions |= own_solutions(cells, lesson.absolute().parent)
    return solutions
