"""What a learner does with an exercise: check an answer, take a hint, or see a solution."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from opslib.course.catalog import find_exercise, name_for_own
from opslib.course.checking.bytecode import is_stub
from opslib.course.checking.checker import Result, examine, result_of
from opslib.course.checking.exercise import Exercise
from opslib.course.checking.fingerprints import fingerprints_of
from opslib.course.checking.notice import Notice
from opslib.course.checking.records import stamp
from opslib.course.checking.runner import require_function
from opslib.course.figures.listing import fenced
from opslib.course.figures.showing import Shown
from opslib.draw.card import prose

IMPORTS = {"math.": "import math\n", "np.": "import numpy as np\n"}

hints_given: Counter[str] = Counter()


def check(name: str | Exercise, function: Callable[..., object], *, demo: bool = False) -> Result:
    """Try a function on an exercise's inputs and, if it is wrong, say why.

    >>> check("round_half_away", round).labels
    ['rounding=half_even']
    >>> check("largest", max).passed
    True

    `name` is a lesson's exercise, or an `Exercise` of your own. In a notebook the check shows its
    card, wherever it stands in the cell. The result has `.passed`, `.mistake` and `.example`.
    With `demo=True` it leaves no record for the class report.
    """
    exercise = find_exercise(name)
    title = title_of(name)
    require_function("check", exercise.name, function)

    def show(result: Result) -> Result:
        return replace(result, metadata={} if demo else stamp(fingerprints_of(function))).show()

    if is_stub(function):
        advice = "Replace the `...` with your code."
        if exercise.hints:
            advice += f" For help, {how_to_call('hint', name)}."
        return show(result_of(title, "untried", [prose(advice)]))
    try:
        result = examine(exercise, function, title)
    except KeyboardInterrupt:
        advice = "The check was stopped before it had a verdict. Run it again."
        show(result_of(title, "interrupted", [prose(advice)]))
        raise
    return show(result)


def hint(name: str | Exercise) -> Notice:
    """Show one more hint than last time."""
    exercise = find_exercise(name)
    title = title_of(name)
    hints = exercise.hints
    given = min(hints_given[title] + 1, len(hints))
    hints_given[title] = given
    parts = [prose(f"{number}. {text}") for number, text in enumerate(hints[:given], 1)]
    if given < len(hints):
        parts.append(prose("Run this again for another."))
    elif exercise.worked:
        advice = how_to_call("solution", name)
        parts.append(prose(f"Still stuck? {advice[0].upper()}{advice[1:]}."))
    heading = f"{title}: hint {given} of {len(hints)}" if hints else f"{title} has no hints"
    return Notice(heading, parts).show()


def solution(name: str | Exercise) -> Shown:
    """Show a worked solution."""
    exercise = find_exercise(name)
    code = filled_stub(exercise) if isinstance(name, str) else exercise.worked
    code = code or f"# Python has no source code for {exercise.name}. Ask the exercise's author."
    return Shown("text/markdown", fenced(f"{code}\n"), code)


def title_of(name: str | Exercise) -> str:
    return name if isinstance(name, str) else name_for_own(name.name)


def how_to_call(function: str, name: str | Exercise) -> str:
    if isinstance(name, str):
        return f'run `{function}("{name}")`'
    return f"call `{function}` with the exercise"


def filled_stub(exercise: Exercise) -> str:
    """Return a lesson's stub with the solution in it, and the imports that it needs to run."""
    _, _, body = exercise.worked.partition('"""\n')
    imports = "".join(line for prefix, line in IMPORTS.items() if prefix in body)
    return f"{imports}\n{exercise.stub.removesuffix('    ...')}{body}".lstrip()
