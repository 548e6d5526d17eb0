"""Calls a learner's or an author's function on copies of its inputs, guarded and time-limited."""

import copy
import io
import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from opslib.course.checking.outcome import UNKNOWN, Outcome, outcome_of
from opslib.course.checking.records import NamedMistake
from opslib.course.checking.values import Arguments, Function, is_unchanged
from opslib.course.checking.writing import cut_short
from opslib.guard import Refused, guarded
from opslib.time_limit import TimeUp, TooManyLines, run_limited

LINES_A_CALL = 3_000_000  # a count, so that a slow machine gives the same verdict
NEARLY_ALL = 0.9
MOST_PRINTED = 300  # characters that are kept of what one call prints


class Printed(io.TextIOBase):
    """Keeps the beginning of what is printed, and drops the rest."""

    text = ""

    def write(self, text: str) -> int:
        self.text = cut_short(self.text + text, MOST_PRINTED)
        return len(text)


class Case(NamedTuple):
    arguments: Arguments
    expected: Outcome = UNKNOWN
    is_hard: bool = False


class Trial(NamedTuple):
    """A case, and what a function did with it."""

    arguments: Arguments
    expected: Outcome
    is_hard: bool
    got: Outcome
    printed: str
    changed: Sequence[int] = ()  # the positions of the arguments that the function changed

    @property
    def failed(self) -> bool:
        return not self.got.matches(self.expected)

    def is_reproduced_by(self, outcome: Outcome) -> bool:
        return outcome.matches(self.got, self.expected.atol)


class Run(NamedTuple):
    trials: list[Trial]  # those that finished
    stop: NamedMistake | None = None  # what ended the run early
    unfinished: Trial | None = None  # the one that ran into a limit


def call_each(function: Function, cases: Sequence[Case], seconds: float) -> Run:
    """Call the function on a copy of each case, within `seconds` for them all."""
    deadline = time.monotonic() + seconds
    printed = Printed()
    trials = []
    try:
        with guarded(printed):
            for case in cases:
                copies = copy.deepcopy(case.arguments)
                printed.text = ""
                left = deadline - time.monotonic()
                got = outcome_of(run_limited, partial(function, *copies), left, LINES_A_CALL)
                kept = map(is_unchanged, case.arguments, copies)
                changed = [position for position, is_kept in enumerate(kept) if not is_kept]
                trials.append(Trial(*case, got, printed.text, changed))
    except Refused as refusal:
        return Run([], NamedMistake("refused_call", str(refusal)))
    except TimeUp as limit:
        stop = endless(case) if isinstance(limit, TooManyLines) else slow(seconds, left)
        return Run(trials, stop, Trial(*case, UNKNOWN, printed.text))
    return Run(trials)


def endless(case: Case) -> NamedMistake:
    fact = f"Your function ran {LINES_A_CALL:,} lines on one input without finishing."
    if not case.is_hard:
        return NamedMistake("endless", f"{fact} Look for a loop that never ends.")
    advice = "Look for a loop that never ends, or that takes too many steps on large input."
    return NamedMistake("endless_on_hard_input", f"{fact} {advice}")


def slow(seconds: float, left_for_last_call: float) -> NamedMistake:
    if left_for_last_call > NEARLY_ALL * seconds:
        return NamedMistake(
            "endless_or_slow",
            f"Your function used up the check's {seconds:g} seconds, nearly all on one input. "
            "It is very slow there, or has a loop that never ends.",
        )
    return NamedMistake(
        "too_slow",
        f"Your function is too slow to check: it did not get through the inputs in {seconds:g} "
        "seconds. Look for a `sleep`, or for heavy work inside a loop.",
    )


def require_function(caller: str, name: str, function: object) -> None:
    if not callable(function):
        raise TypeError(
            f"{caller}: needs the function itself, not a value of type {type(function).__name__}. "
            f"Leave out its brackets: my_{name}, not my_{name}(...)."
        )
