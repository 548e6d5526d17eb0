"""Runs a learner's function on an exercise's cases, and writes the verdict."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from opslib.course.checking.bytecode import find_loop
from opslib.course.checking.diagnosis import diagnose
from opslib.course.checking.example import debugging_help, describe_trial
from opslib.course.checking.exercise import Exercise
from opslib.course.checking.notice import Notice
from opslib.course.checking.records import RECORD_FORMAT, RECORD_TYPE, NamedMistake, Status
from opslib.course.checking.runner import Run, Trial, call_each
from opslib.course.checking.signatures import signature_fault
from opslib.course.checking.values import Arguments, Function
from opslib.draw.card import GREEN, GREY, RED, Part, prose

SECONDS = 20.0
HEADING_AND_COLOUR = {
    "passed": ("✓ {} passed", GREEN),
    "failed": ("✗ {}: not right yet", RED),
    "untried": ("○ {}: not tried yet", GREY),
    "interrupted": ("○ {}: interrupted", GREY),
}
UNKNOWN_CAUSE = "The checker cannot name the cause. Work this input by hand, and compare."
FLOAT_FOR_INTEGER = NamedMistake(
    "float_for_integer",
    "You return a float in place of an integer, such as 2.0 for 2. "
    "`int(...)` and `.astype(int)` make integers.",
)
NUMBER_FOR_BOOL = NamedMistake(
    "number_for_bool", "You return a number in place of `True` or `False`, such as 1 for `True`."
)

Faults: TypeAlias = dict[NamedMistake, Trial | None]  # each with the first trial that shows it


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Notice):
    """What `check` found.

    passed:  whether the function is right.
    mistake: the cause in words, or None if it was not recognised.
    labels:  a short name for each mistake, as in the class report.
    example: the arguments of a small call that goes wrong, or None.
    """

    exercise: str
    status: Status
    mistakes: Sequence[NamedMistake] = ()
    example: Arguments | None = None
    metadata: dict[str, object] = field(default_factory=dict, compare=False)  # a demo has none

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def mistake(self) -> str | None:
        return " ".join(mistake.sentence for mistake in self.mistakes) or None

    @property
    def labels(self) -> list[str]:
        return [mistake.label for mistake in self.mistakes]

    def __bool__(self) -> bool:
        """So that a plain `assert check(...)` cannot pass by accident."""
        return self.passed

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return an output's data and metadata: the card, and the record unless it is a demo."""
        if not self.metadata:
            return self.data(), {}
        record = {
            "format": RECORD_FORMAT,
            "exercise": self.exercise,
            "status": self.status,
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
        }
        return self.data() | {RECORD_TYPE: record}, {RECORD_TYPE: self.metadata}


def result_of(name: str, status: Status, parts: Sequence[Part]) -> Result:
    heading, colour = HEADING_AND_COLOUR[status]
    return Result(heading.format(name), parts, colour, exercise=name, status=status)


def examine(exercise: Exercise, function: Function, name: str) -> Result:
    """Check the function, and return the result under `name`."""
    counts = {len(case.arguments) for case in exercise.cases}
    if sentence := signature_fault(function, exercise.parameters, counts):
        run = Run([], NamedMistake("wrong_arguments", sentence))
    else:
        run = call_each(function, exercise.cases, SECONDS)
    faults = broken_rules(exercise, function, run)

    example: Trial | None
    sentences = []
    if any(trial.failed for trial in run.trials):
        example, causes = diagnose(exercise, run)
        mistakes = [*causes, *faults]
        if not causes and example.got.kind != "raised":
            sentences.append(UNKNOWN_CAUSE)
    else:
        # Types are judged only here: a mistake in the values is often what makes the type wrong.
        faults = wrong_type(exercise, run.trials) | faults
        if not faults:
            return passed(name, run.trials)
        mistakes = list(faults)
        example = faults[mistakes[0]]

    sentences += [mistake.sentence for mistake in mistakes]
    parts = [prose(f"Also: {each}" if number else each) for number, each in enumerate(sentences)]
    if example:
        parts = [*describe_trial(exercise, example), *parts, *debugging_help(function, example)]
    elif not run.stop:
        parts.insert(0, prose("Your answers are right, but:"))
    arguments = copy.deepcopy(example.arguments) if example else None
    return replace(result_of(name, "failed", parts), mistakes=mistakes, example=arguments)


def passed(name: str, trials: list[Trial]) -> Result:
    inputs = "the one input" if len(trials) == 1 else f"all {len(trials)} inputs"
    parts = [prose(f"Right on {inputs}.")]
    if any(trial.printed for trial in trials):
        parts.append(prose("Your function also prints. That output is hidden here."))
    return result_of(name, "passed", parts)


def wrong_type(exercise: Exercise, trials: list[Trial]) -> Faults:
    wanted = {case.expected.number_type for case in exercise.cases} - {None}
    for trial in trials:
        if wanted == {int} and trial.got.number_type is float:
            return {FLOAT_FOR_INTEGER: trial}
        if wanted == {bool} and trial.got.number_type in (int, float):
            return {NUMBER_FOR_BOOL: trial}
    return {}


def broken_rules(exercise: Exercise, function: Function, run: Run) -> Faults:
    """Return what is wrong whatever the values are."""
    faults = {run.stop: run.unfinished} if run.stop else {}
    if trial := next((trial for trial in run.trials if trial.changed), None):
        name = exercise.parameters[trial.changed[0]]
        sentence = f"You change your input `{name}`, which the caller still needs. Work on a copy."
        faults[NamedMistake("changed_input", sentence)] = trial
    if exercise.no_loop and (loop := find_loop(function)):
        sentence = f"You use {loop}, but this exercise asks for no Python loop."
        faults[NamedMistake("python_loop", sentence)] = None
    return faults
