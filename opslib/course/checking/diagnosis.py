"""Finds the mistakes that a wrong function must have made, from its answers alone."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import TypeAlias

from opslib.course.checking.exercise import Exercise
from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.outcome import UNKNOWN, Outcome, outcome_of
from opslib.course.checking.records import NamedMistake
from opslib.course.checking.runner import LINES_A_CALL, Printed, Run, Trial
from opslib.course.checking.values import leaves
from opslib.guard import Refused, guarded
from opslib.time_limit import TimeUp, run_limited

SECONDS_PER_CALL = 10.0
RIGHT_BY_CHANCE = 0.1  # the share of trials on which two real mistakes may happen to cancel
FEWEST_RETURNED_INPUTS = 3  # an answer can equal an argument once or twice by chance
NO_RETURN = NamedMistake(
    "no_return", "You return nothing. Hand the result back with `return`; `print` only shows it."
)

Explanation: TypeAlias = tuple[Mistake, ...]
Diagnosis: TypeAlias = tuple[Trial, list[NamedMistake]]  # the trial shows the first of the mistakes


def diagnose(exercise: Exercise, run: Run) -> Diagnosis:
    failures = [trial for trial in run.trials if trial.failed]
    nothing = [trial for trial in failures if trial.got.source is None]
    if nothing and all(each.got.source is None or each.got.kind == "raised" for each in run.trials):
        return nothing[0], [NO_RETURN]
    # A run that stopped before the hard cases has too few trials to tell the mistakes apart.
    if run.unfinished is None or run.unfinished.is_hard:
        # Two edits together can make a refused call that neither makes alone.
        with suppress(Refused), guarded(Printed()):
            return Search(exercise, run.trials).diagnosis()
    return failures[0], []


class Search:
    """Runs the solution with known mistakes in it, and compares that with the trials."""

    def __init__(self, exercise: Exercise, trials: Sequence[Trial]) -> None:
        self.exercise = exercise
        self.trials = trials
        self.failures = [trial for trial in trials if trial.failed]
        # A second, unknown fault that only hard cases show must not hide the first.
        ordinary = [trial for trial in self.failures if not trial.is_hard]
        self.required = (ordinary or self.failures) + [each for each in trials if not each.failed]

    def diagnosis(self) -> Diagnosis:
        """Name what all the smallest explanations of the failures share."""
        explanations = self.smallest_explanations()
        has_single = any(len(named_in(each)) == 1 for each in explanations)
        if not has_single and (name := self.returned_argument()):
            sentence = f"You return `{name}` unchanged."
            return self.failures[0], [NamedMistake("returns_input", sentence)]
        first = explanations[0] if explanations else ()
        shared = [each for each in first if all(self.can_name(each, way) for way in explanations)]
        for trial in self.failures:
            if shared and self.shows(shared[0], first, trial):
                return trial, named_in(shared)
        return self.failures[0], []

    def returned_argument(self) -> str | None:
        """Return the name of an argument that the function always returns."""
        if len(self.failures) < FEWEST_RETURNED_INPUTS:
            return None
        columns = zip(*(trial.arguments for trial in self.trials), strict=False)
        for name, column in zip(self.exercise.parameters, columns, strict=False):
            inputs = (outcome_of(copy.copy, value) for value in column)
            if all(map(Trial.is_reproduced_by, self.trials, inputs)):
                return name
        return None

    def smallest_explanations(self) -> list[Explanation]:
        """Return the smallest sets of mistakes that reproduce the function's answers."""
        if is_constant(self.trials):
            # Edits can add up to a constant by chance, and would explain nothing.
            wrong_functions = [(each,) for each in self.exercise.mistakes if not each.edits]
            return list(filter(self.fits, wrong_functions))
        partial_fits: list[Explanation] = []
        for count in 1, 2:
            fitting = list(filter(self.fits, self.candidates(count)))
            if complete := list(filter(self.fits_hard_failures, fitting)):
                return complete
            partial_fits = partial_fits or fitting
        return partial_fits

    def candidates(self, count: int) -> Iterator[Explanation]:
        """Yield each choice of mistakes, in the solution and in each other way to write it."""
        mistakes = [each for each in self.exercise.mistakes if each.sentence]
        rewrites = [each for each in self.exercise.mistakes if not each.sentence]
        for chosen in combinations(mistakes, count):
            if count == 1 or can_combine(*chosen):
                yield chosen
                if chosen[0].edits:
                    yield from ((*chosen, rewrite) for rewrite in rewrites)

    def fits(self, explanation: Explanation) -> bool:
        for position, trial in enumerate(self.required):
            if not self.reproduces(explanation, trial):
                # This trial is likely to refute the next candidate too, so it moves to the front.
                self.required.insert(0, self.required.pop(position))
                return False
        return True

    def fits_hard_failures(self, explanation: Explanation) -> bool:
        return all(self.reproduces(explanation, each) for each in self.failures if each.is_hard)

    def can_name(self, mistake: Mistake, explanation: Explanation) -> bool:
        """Whether the mistake is in the explanation, and fixing it alone breaks few trials."""
        rest = without(mistake, explanation)
        if rest == explanation or not mistake.sentence:
            return False
        if not named_in(rest):
            return True
        failing = sum(not self.outcome(rest, each).matches(each.expected) for each in self.trials)
        return failing - len(self.failures) <= RIGHT_BY_CHANCE * len(self.trials)

    def shows(self, mistake: Mistake, explanation: Explanation, trial: Trial) -> bool:
        """Whether the explanation holds on this trial, and would not without the mistake."""
        rest = without(mistake, explanation)
        return self.reproduces(explanation, trial) and not self.reproduces(rest, trial)

    def reproduces(self, explanation: Explanation, trial: Trial) -> bool:
        return trial.is_reproduced_by(self.outcome(explanation, trial))

    def outcome(self, explanation: Explanation, trial: Trial) -> Outcome:
        """Return what the solution gives with these mistakes in it."""
        if function := self.exercise.with_mistakes(*explanation):
            call = partial(function, *copy.deepcopy(trial.arguments))
            with suppress(TimeUp):  # two edits together can make a loop endless
                return outcome_of(run_limited, call, SECONDS_PER_CALL, LINES_A_CALL)
        return UNKNOWN


def is_constant(trials: Sequence[Trial]) -> bool:
    """Whether the function always does the same, or fills every result with one number."""
    values = leaves([trial.got.source for trial in trials])
    if all(trial.got.kind == "numbers" for trial in trials) and len(set(values)) == 1:
        return True
    return all(trial.is_reproduced_by(trials[0].got) for trial in trials)


def can_combine(first: Mistake, second: Mistake) -> bool:
    """Two edits of the same text are alternatives, and a wrong function combines with nothing."""
    if first.sentence == second.sentence or not (first.edits and second.edits):
        return False
    return first.edits.keys().isdisjoint(second.edits)


def without(mistake: Mistake, explanation: Explanation) -> Explanation:
    return tuple(other for other in explanation if other.sentence != mistake.sentence)


def named_in(mistakes: Sequence[Mistake]) -> list[NamedMistake]:
    return [NamedMistake(each.label, each.sentence) for each in mistakes if each.sentence]
