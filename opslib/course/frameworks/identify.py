"""Tries someone's operator where frameworks part ways, and says whose conventions it follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from opslib.course.checking.bytecode import is_stub
from opslib.course.checking.notice import Notice
from opslib.course.checking.outcome import Outcome
from opslib.course.checking.runner import Case, call_each, require_function
from opslib.course.checking.signatures import signature_fault
from opslib.course.checking.values import Function
from opslib.course.frameworks.recorded import (
    ERROR,
    Answer,
    RecordedCase,
    as_answer,
    recording,
    spell,
    with_version,
)
from opslib.course.frameworks.rules import RULES, explain
from opslib.draw.card import Part, prose, verbatim
from opslib.draw.markup import render
from opslib.ops.checks import as_choice

NAMES = ("pull", "infer_shape", "argmax", "accuracy", "roi_pool", "roi_align")
SECONDS = 20.0

# No operator refuses an input with one of these. They mean that the code itself is broken.
BREAKDOWNS = {"NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "SystemExit"}

BULLETS = '<ul style="margin:6px 0">{% for item in items %}<li>{{ item }}</li>{% endfor %}</ul>'


@dataclass(frozen=True, repr=False, kw_only=True)
class Identity(Notice):
    """What `identify` found.

    matches:   the frameworks that give the same answer on every test case.
    decisions: a sentence for each convention that was tested.
    """

    matches: Sequence[str] = ()
    decisions: Sequence[str] = ()


def identify(name: str, function: Function) -> Identity:
    """Say which decisions a function makes, and which real frameworks make the same ones.

    >>> identify("argmax", lambda x, axis: x.argmax(axis)).matches
    ('NumPy', 'PyTorch')

    `name` is "infer_shape", "argmax", "accuracy", "roi_pool", "roi_align" or "pull", and the
    function takes that exercise's arguments, with float32 arrays. It may return a torch tensor.
    Raising an exception counts as refusing the input, unless the function cannot be run at all.
    """
    as_choice("identify", "name", name, NAMES)
    require_function("identify", name, function)
    return identity_of(name, function).show()


def identity_of(name: str, function: Function) -> Identity:
    if name == "pull":
        advice = 'Strides leave nothing to decide. To test yours, use `check("pull", …)`.'
        return Identity("pull: no framework differs", [prose(advice)])
    if is_stub(function):
        return Identity(f"{name}: not tried yet", [prose("Replace the `...` with your code.")])

    cases = [case for case in recording().cases.values() if case.operator == name]
    cases = [case for case in cases if case.is_ordinary or case.name in RULES]
    parameters = list(cases[0].inputs)
    could_not_run = f"{name}: could not be run"
    if sentence := signature_fault(function, parameters, [len(parameters)]):
        return Identity(could_not_run, [prose(sentence)])

    calls = [Case(tuple(case.inputs.values())) for case in cases]
    trials, stop, unfinished = call_each(function, calls, SECONDS)
    if stop:
        inputs = [verbatim(cases[len(trials)].spell_inputs())] if unfinished else []
        return Identity(could_not_run, [prose(stop.sentence), *inputs])
    outcomes = {case: trial.got for case, trial in zip(cases, trials, strict=True)}
    has_numbers = any(outcome.kind == "numbers" for outcome in outcomes.values())
    for case, outcome in outcomes.items():
        if outcome.name in BREAKDOWNS or (case.is_ordinary and not has_numbers):
            opening = prose("Your function gives no numbers for this input:")
            return Identity(could_not_run, [opening, *describe(case, outcome)])
    return report(name, outcomes)


def answer_in(outcome: Outcome) -> Answer:
    if outcome.kind == "numbers":
        return as_answer(outcome.source)
    if outcome.kind == "raised":
        return ERROR
    return outcome.source if outcome.kind == "opaque" else f"a value of type {outcome.name}"


def report(name: str, outcomes: dict[RecordedCase, Outcome]) -> Identity:
    yours = {case: answer_in(outcome) for case, outcome in outcomes.items()}
    decisions = tuple(explain(case.name, yours[case]) for case in yours if not case.is_ordinary)
    text = "\n".join(f"- {sentence}" for sentence in decisions)
    parts = [Part(text, render(BULLETS, items=decisions))]

    differences = {
        framework: [case for case in yours if yours[case] != case.answers[framework]]
        for framework in next(iter(yours)).answers
    }
    matches = tuple(framework for framework, cases in differences.items() if not cases)
    fewest = min(differences.values(), key=len)
    if matches:
        agreeing = " and ".join(map(with_version, matches))
        parts.append(prose(f"On all {len(yours)} probes it agrees with {agreeing}."))
    elif ordinary := [case for case in fewest if case.is_ordinary]:
        advice = "It differs on an ordinary input. Check first that it uses all these arguments:"
        parts += [prose(advice), *describe(ordinary[0], outcomes[ordinary[0]])]
    else:
        for framework, cases in differences.items():
            if len(cases) == len(fewest):
                theirs = " ".join(explain(case.name, case.answers[framework]) for case in cases)
                parts.append(prose(f"Nearest: {with_version(framework)}. Unlike yours: {theirs}"))
    heading = f"{name}: matches {', '.join(matches) or 'no framework'}"
    return Identity(heading, parts, matches=matches, decisions=decisions)


def describe(case: RecordedCase, outcome: Outcome) -> list[Part]:
    """Show an input, and the function's error, or else its answer to that ordinary input."""
    inputs = verbatim(case.spell_inputs())
    if outcome.kind == "raised":
        return [inputs, verbatim(outcome.source)]
    agreed, *_ = case.answers.values()
    theirs, yours = spell(agreed), spell(answer_in(outcome))
    return [inputs, prose(f"Every framework gives `{theirs}`, and yours gives `{yours}`.")]
