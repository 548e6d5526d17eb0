"""Puts one failing call into words and a picture."""

from contextlib import suppress
from types import FunctionType

import numpy as np

from opslib.course.checking.exercise import Exercise
from opslib.course.checking.outcome import UNKNOWN, Outcome
from opslib.course.checking.runner import Trial
from opslib.course.checking.signatures import describe_arguments
from opslib.course.checking.values import Function, is_alike
from opslib.course.checking.writing import LONGEST_ROW, Writer, cut_short
from opslib.draw.card import Part, prose, verbatim
from opslib.draw.literals import NoLiteral, literal
from opslib.draw.numbers import reproducible
from opslib.draw.picture import side_by_side
from opslib.ops.checks import Index

MOST_DRAWN = 100  # cells of one array
MOST_AXES_DRAWN = 4
MOST_LINES_PRINTED = 8
LONGEST_STEPPER_LINE = 1000


def describe_trial(exercise: Exercise, trial: Trial) -> list[Part]:
    call = describe_arguments(exercise.solution, trial.arguments)
    if trial.got is UNKNOWN:
        return [prose(f"With {call}, it was stopped.")]
    expected, got = without_last_bits(trial.expected), without_last_bits(trial.got)
    write = Writer(*trial.arguments, expected.source, got.source)
    wanted = "it should raise" if expected.kind == "raised" else "the answer is"
    wanted += f" {quote(expected, write)}"
    if not trial.failed:
        return [prose(f"With {call}, {wanted}. Your values are right, but:")]

    verb = "raise" if got.kind == "raised" else "return"
    parts = [prose(f"With {call}, you {verb} {quote(got, write)}, and {wanted}.")]
    if got.kind == "raised":
        parts.append(verbatim(got.source))
    if expected.kind != "numbers":
        return parts

    differing = []
    if got.kind == "numbers" and got.source.shape == expected.source.shape:
        differing = cells_that_differ(trial)
    elif got.kind != "raised" and expected.name != "tuple":  # the shape of a shape would confuse
        yours = f"That is the wrong shape: {shape_of(got)}. " if got.kind == "numbers" else ""
        parts.append(prose(f"{yours}Here, return {shape_of(expected)}."))
    if differing and expected.source.size > LONGEST_ROW:
        index = differing[0]
        values = f"{write(got.source[index])}, but it should be {write(expected.source[index])}"
        parts.append(prose(f"The first difference is at `{list(index)}`: {values}."))
    return parts + draw_trial(exercise, trial._replace(expected=expected, got=got), differing)


def without_last_bits(outcome: Outcome) -> Outcome:
    """Two cells that differ only by float rounding would otherwise be written with 16 digits."""
    array = outcome.source
    if outcome.kind != "numbers" or array.dtype != np.float64 or array.size < 2:
        return outcome
    return outcome._replace(source=reproducible(array))


def quote(outcome: Outcome, write: Writer) -> str:
    """Return the value as it was returned, or the name of the error."""
    value = outcome.source
    if outcome.kind == "raised":
        return f"`{outcome.name}`"
    if outcome.kind == "opaque":
        return str(value)
    if outcome.name == "tuple":
        value = tuple(value)
    elif outcome.name == "list of tuples":
        value = [tuple(row) for row in value]
    return f"`{cut_short(write(value))}`"


def shape_of(outcome: Outcome) -> str:
    shape = outcome.source.shape
    return f"a result of shape {shape}" if shape else "a single number"


def cells_that_differ(trial: Trial) -> list[Index]:
    got, expected, atol = trial.got.source, trial.expected.source, trial.expected.atol
    return [cell for cell in np.ndindex(got.shape) if not is_alike(got[cell], expected[cell], atol)]


def can_be_drawn(value: object) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        return False
    return 0 < value.size <= MOST_DRAWN and value.ndim <= MOST_AXES_DRAWN


def draw_trial(exercise: Exercise, trial: Trial, differing: list[Index]) -> list[Part]:
    """Draw the input arrays and both answers, unless all are single numbers."""
    values = dict(zip(exercise.parameters, trial.arguments, strict=False))
    values |= {"expected": trial.expected.source, "yours": trial.got.source}
    panels = {name: value for name, value in values.items() if can_be_drawn(value)}
    if not any(array.ndim for array in panels.values()):
        return []
    styles = {"expected": "selected", "yours": "wrong"}
    marks = {name: dict.fromkeys(differing, styles[name]) for name in styles if name in panels}
    description = "The input, the expected answer and yours. Cells that differ are marked."
    return [Part("", side_by_side(panels, marks).still(description))]


def debugging_help(function: Function, trial: Trial) -> list[Part]:
    """Return what the call printed, and its `explore.step` line if one can be pasted and run."""
    parts = []
    if lines := trial.printed.splitlines():
        if len(lines) > MOST_LINES_PRINTED:
            lines[MOST_LINES_PRINTED:] = ["…"]
        parts = [prose("On this input you print:"), verbatim("\n".join(lines))]
    if isinstance(function, FunctionType) and function.__name__.isidentifier():
        with suppress(NoLiteral):
            call = ", ".join([function.__name__, *map(literal, trial.arguments)])
            if len(call) > LONGEST_STEPPER_LINE:
                return [*parts, prose("The whole input is the `.example` of what `check` returns.")]
            parts += [prose("To watch it run, line by line:"), verbatim(f"explore.step({call})")]
    return parts
