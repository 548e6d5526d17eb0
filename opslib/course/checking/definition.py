"""Validates an exercise when it is defined, so that its faults never reach a student."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.outcome import MOST_VALUES, UNKNOWN
from opslib.course.checking.runner import Case, Trial, call_each
from opslib.course.checking.signatures import describe_arguments
from opslib.course.checking.values import Function

SECONDS_PER_FUNCTION = 10.0  # less than a student gets, whose machine may be slower


def run_all(function: Function, who: str, cases: Sequence[Case]) -> list[Trial]:
    """Run one of the author's functions on every case, as a student's will be run."""
    trials, stop, unfinished = call_each(function, cases, SECONDS_PER_FUNCTION)
    if stop:
        where = f" on {describe_arguments(function, unfinished.arguments)}" if unfinished else ""
        raise ValueError(f"Exercise: {who} was stopped{where}. {stop.sentence}")
    return trials


def solve(solution: Function, cases: Sequence[Case], raises: type[Exception] | None) -> list[Case]:
    """Return the cases with the solution's answers in them, which must match any that they hold."""
    who = f"the solution {solution.__name__}"
    trials = run_all(solution, who, cases)
    for trial in trials:
        if problem := problem_with(trial, raises):
            call = describe_arguments(solution, trial.arguments)
            raise ValueError(f"Exercise: with {call}, {who} {problem}")
    if all(trial.got.source is None for trial in trials):
        raise ValueError(f"Exercise: {who} returns None on every case. Is a `return` missing?")
    return [Case(trial.arguments, trial.got, trial.is_hard) for trial in trials]


def problem_with(trial: Trial, raises: type[Exception] | None) -> str:
    got = trial.got
    if got.kind == "raised" and not (raises and got.name == raises.__name__):
        return f"raises on its own case.\n{got.source}"
    if got.kind == "opaque":
        return f"returns {got.source}, and not at most {MOST_VALUES:,} values that `==` compares."
    if trial.changed:
        return "changes an argument, which fails a check. Work on a copy."
    if trial.expected is not UNKNOWN and trial.failed:
        return "gives another answer each time. It must depend on its arguments alone."
    return ""


def verify_mistakes(functions: Mapping[Mistake, Function], cases: Sequence[Case]) -> None:
    """Raise unless each mistake can be told from the solution and from the other mistakes."""
    runs = {}
    for mistake, function in functions.items():
        who = f"the mistake {mistake.label}"
        runs[mistake] = trials = run_all(function, who, cases)
        if all(trial.got.kind == "raised" for trial in trials):
            raise ValueError(f"Exercise: {who} raises on every case.\n{trials[0].got.source}")
        is_wrong = any(trial.failed for trial in trials)
        if mistake.sentence and not is_wrong:
            raise ValueError(f"Exercise: {who} is never wrong. Add a case that shows it.")
        if is_wrong and not mistake.sentence:
            raise ValueError(f"Exercise: {who} gives wrong answers, so it needs a sentence.")
    for first, second in combinations(runs, 2):
        if first.sentence == second.sentence:
            continue  # two ways to make one mistake
        if first.label == second.label:
            raise ValueError(f"Exercise: two mistakes have the name {first.label}.")
        if all(map(Trial.is_reproduced_by, runs[second], (trial.got for trial in runs[first]))):
            raise ValueError(
                f"Exercise: the mistakes {first.label} and {second.label} give the same answer on "
                "every case. Add a case that tells them apart, or keep only one."
            )
