"""Checks a learner's function by what it does, and words the verdict."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from opslib.course.checking.bytecode import is_stub
from opslib.course.checking.diagnosis import Diagnosis, Trial, diagnose
from opslib.course.checking.example import describe_trial, stepper_line
from opslib.course.checking.exercise import Exercise
from opslib.course.checking.faults import NO_RETURN, Fault, find_faults
from opslib.course.checking.feedback import Part, prose, verbatim
from opslib.course.checking.fingerprints import fingerprints_of
from opslib.course.checking.outcome import outcome_of
from opslib.course.checking.probes import Probe, with_slack
from opslib.course.checking.records import Mistake, Status, stamp
from opslib.course.checking.result import Result, show_once
from opslib.course.checking.runner import LINES_A_CALL, Printed, Runner, require_function, silenced
from opslib.course.checking.shrinking import smaller_arguments
from opslib.course.checking.signatures import accepts, describe_arguments
from opslib.course.checking.values import Arguments
from opslib.guard import Refused
from opslib.time_limit import TimeUp, TooManyLines

PROBING_SECONDS = 20.0
SHRINKING_SECONDS = 3.0
NEARLY_ALL = 0.9

NO_NAME = "The checker cannot name the cause. Work this input by hand, and compare."


class Verdict(NamedTuple):
    status: Status
    parts: Sequence[Part]
    mistakes: Sequence[Mistake] = ()
    example: Arguments | None = None


def examine(exercise: Exercise, function: Callable[..., object], demo: bool) -> Result:
    """Check the function, and show the result if there is a notebook to show it in."""
    require_function("check", exercise.name, function)

    def publish(verdict: Verdict) -> Result:
        example = copy.deepcopy(verdict.example)
        made = stamp(fingerprints_of(function))
        result = Result(
            exercise.name, verdict.status, verdict.parts, verdict.mistakes, example, demo, made
        )
        show_once(result)
        return result

    try:
        verdict = verdict_on(exercise, function)
    except KeyboardInterrupt:
        advice = "The check was stopped before it had a verdict. Run it again."
        publish(Verdict("interrupted", [prose(advice)]))
        raise
    return publish(verdict)


def verdict_on(exercise: Exercise, function: Callable[..., object]) -> Verdict:
    if is_stub(function):
        return untried(exercise)
    counts = {len(probe.arguments) for probe in exercise.probes}
    if not all(accepts(function, count) for count in counts):
        return failed_with(wrong_arguments(exercise, min(counts)))
    try:
        with silenced() as printed:
            return Examination(exercise, function, printed).verdict()
    except Refused as refusal:
        return failed_with(Mistake("refused_call", str(refusal)))


def untried(exercise: Exercise) -> Verdict:
    advice = "Replace the `...` with your code."
    if exercise.is_built_in:
        advice += f' For help, run `hint("{exercise.name}")`.'
    elif exercise.hints:
        advice += " For help, call `hint` with the exercise."
    return Verdict("untried", [prose(advice)])


def wrong_arguments(exercise: Exercise, fewest: int) -> Mistake:
    names = ", ".join(exercise.parameters)
    sentence = f"Your function must take these arguments, by position: `{names}`."
    if not names:
        sentence = "Your function must take no arguments."
    if optional := ", ".join(exercise.parameters[fewest:]):
        sentence += f" Some calls leave out `{optional}`."
    return Mistake("wrong_arguments", sentence)


def failed_with(mistake: Mistake) -> Verdict:
    return Verdict("failed", [prose(mistake.sentence)], [mistake])


class Examination:
    """One function, tried on one exercise."""

    def __init__(
        self, exercise: Exercise, function: Callable[..., object], printed: Printed
    ) -> None:
        self.exercise = exercise
        self.function = function
        self.printed = printed
        self.trials: list[Trial] = []

    def verdict(self) -> Verdict:
        stop = self._try_probes()
        wrong = any(trial.failed for trial in self.trials)
        if stop and not wrong:
            return self._stopped(stop)
        if all(trial.got.name == "NotImplementedError" for trial in self.trials):
            return untried(self.exercise)

        faults = list(find_faults(self.exercise, self.function, self.trials))
        if stop:
            faults.append(Fault(stop, None))
        if wrong:
            return self._wrong_values(faults)
        if faults:
            return self._right_values(faults)
        return self._passed()

    def _try(self, runner: Runner, probe: Probe) -> Trial:
        call = runner.call(self.function, probe.arguments)
        return Trial(probe.arguments, probe.expected, call.outcome, call.printed, call.changed)

    def _try_probes(self) -> Mistake | None:
        """Fill `trials`. If a limit stops that, return what to say of it."""
        runner = Runner(self.printed, PROBING_SECONDS)
        try:
            for probe in self.exercise.probes:
                self.trials.append(self._try(runner, probe))
        except TimeUp as limit:
            return self._mistake_behind(limit, runner)
        return None

    def _mistake_behind(self, limit: TimeUp, runner: Runner) -> Mistake:
        if isinstance(limit, TooManyLines):
            fact = f"Your function ran {LINES_A_CALL:,} lines on one input without finishing."
            if len(self.trials) < self.exercise.ordinary_count:
                return Mistake("endless", f"{fact} Look for a loop that never ends.")
            advice = "Look for a loop that never ends, or that takes too many steps on large input."
            return Mistake("endless_on_hard_input", f"{fact} {advice}")
        if runner.seconds_left > NEARLY_ALL * PROBING_SECONDS:
            return Mistake(
                "endless_or_slow",
                f"Your function used up the check's {PROBING_SECONDS:g} seconds, nearly all on one "
                "input. It is very slow there, or has a loop that never ends.",
            )
        return Mistake(
            "too_slow",
            f"Your function is too slow to check: it did not get through the inputs in "
            f"{PROBING_SECONDS:g} seconds. Look for a `sleep`, or for heavy work inside a loop.",
        )

    def _stopped(self, stop: Mistake) -> Verdict:
        arguments = self.exercise.probes[len(self.trials)].arguments
        call = describe_arguments(self.exercise.solution, arguments)
        parts = [prose(stop.sentence), prose(f"With {call}, it was stopped.")]
        if self.trials:
            count = f"{len(self.trials)} of {len(self.exercise.probes)}"
            parts.append(prose(f"Its values were right on the inputs before that one: {count}."))
        parts += self._ways_to_look(arguments, self.printed.beginning())
        return Verdict("failed", parts, [stop], arguments)

    def _passed(self) -> Verdict:
        if len(self.trials) == 1:
            parts = [prose("Right on the one input.")]
        else:
            parts = [prose(f"Right on all {len(self.trials)} inputs.")]
        if any(trial.printed for trial in self.trials):
            parts.append(prose("Your function also prints. That output is hidden here."))
        return Verdict("passed", parts)

    def _right_values(self, faults: Sequence[Fault]) -> Verdict:
        mistakes = [fault.mistake for fault in faults]
        sentences = [prose(mistake.sentence) for mistake in mistakes]
        trial = faults[0].trial
        if trial is None:
            return Verdict("failed", [prose("Your answers are right, but:"), *sentences], mistakes)
        parts = describe_trial(self.exercise, trial) + sentences
        parts += self._ways_to_look(trial.arguments, trial.printed)
        return Verdict("failed", parts, mistakes, trial.arguments)

    def _wrong_values(self, faults: Sequence[Fault]) -> Verdict:
        diagnosis = Diagnosis(self.exercise)
        if len(self.trials) >= self.exercise.ordinary_count:  # fewer would be too little evidence
            diagnosis = diagnose(self.exercise, self.trials)
        examples = list(filter(diagnosis.is_good_example, self.trials))
        returns_nothing = any(fault.mistake == NO_RETURN for fault in faults)
        if returns_nothing:
            examples.sort(key=lambda trial: not trial.got.is_none)
        trial = self._shrunk(examples[0], diagnosis)

        parts = describe_trial(self.exercise, trial)
        for change in diagnosis.named:
            sentence = change.mistake.sentence
            if not diagnosis.shows(change, trial):
                sentence = f"Also, though this input does not show it: {sentence}"
            parts.append(prose(sentence))
        if not diagnosis.named and not returns_nothing and trial.got.kind != "raised":
            parts.append(prose(NO_NAME))
        for fault in faults:
            opening = "" if fault.mistake == NO_RETURN else "Also: "
            parts.append(prose(opening + fault.mistake.sentence))
        parts += self._ways_to_look(trial.arguments, trial.printed)

        mistakes = [change.mistake for change in diagnosis.named]
        mistakes += [fault.mistake for fault in faults]
        return Verdict("failed", parts, mistakes, trial.arguments)

    def _shrunk(self, trial: Trial, diagnosis: Diagnosis) -> Trial:
        """A smaller trial that fails in the same way."""
        if not self.exercise.has_model:
            return trial  # nothing says which other inputs the task covers
        runner = Runner(self.printed, SHRINKING_SECONDS)
        with suppress(TimeUp):
            while smaller := self._next_smaller(runner, trial, diagnosis):
                trial = smaller
        return trial

    def _next_smaller(self, runner: Runner, trial: Trial, diagnosis: Diagnosis) -> Trial | None:
        for arguments in smaller_arguments(trial.arguments):
            expected = outcome_of(self.exercise.answer, *arguments)
            if expected.kind == "raised":
                continue  # no longer an input that the task covers
            probe = with_slack(Probe(arguments, expected), self.exercise.largest_answer)
            smaller = self._try(runner, probe)
            if ends_alike(smaller, trial) and diagnosis.is_good_example(smaller):
                return smaller
        return None

    def _ways_to_look(self, arguments: Arguments, printed: str) -> list[Part]:
        parts = []
        if printed:
            parts += [prose("On this input you print:"), verbatim(printed)]
        return parts + stepper_line(self.function, arguments)


def ends_alike(first: Trial, second: Trial) -> bool:
    """Whether both give numbers, or both raise or return the same type."""
    if first.got.kind != second.got.kind:
        return False
    return first.got.kind == "numbers" or first.got.name == second.got.name
