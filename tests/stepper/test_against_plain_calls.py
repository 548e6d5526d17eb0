"""The stepper tells what a plain call does. Python's own tracing of that call is the judge."""

import contextlib
import copy
import importlib
import io
import linecache
import re
import sys
import warnings
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import pytest

from opslib.stepper import record
from opslib.stepper.array_panel import ArrayPanels
from opslib.stepper.replay import Replay
from opslib.stepper.sentence import clauses, sentence
from tests.stepper import samples

GLOBALS = ("counts", "log", "seen", "calls", "TABLE", "made_here")
NUMBER = r"≈?[−-]?(?:\d+/\d+|\d+(?:\.\d+)?(?:e−?\d+)?|inf)|NaN|True|False"
CELL = r"(?:outer |old )?[\w.]+(?:\[[\d, ]+\])+"
SCALAR = (int, float, Fraction, np.number, np.bool_)
pytestmark = pytest.mark.filterwarnings("ignore:overflow")


@dataclass
class Visit:
    """One stay on one line in a plain call, with all that could be named before and after it."""

    function: str
    line: int
    before: dict
    after: dict = None
    own: tuple = ()
    raised: list = field(default_factory=list)
    returned: list = field(default_factory=list)


def frozen(value):
    try:
        return copy.deepcopy(value)
    except TypeError:
        return None


def names_at(frame):
    names = {name: frozen(vars(samples).get(name)) for name in GLOBALS}
    frames = []
    while frame is not None and frame.f_code.co_filename == samples.__file__:
        frames.insert(0, frame)
        frame = frame.f_back
    for each in frames:
        values = dict(each.f_locals)
        for name in values.keys() & names.keys() - set(GLOBALS):
            names[f"hidden_{name}"] = [names[name], *names.get(f"hidden_{name}", [])]
        names |= {name: frozen(value) for name, value in values.items()}
    return names


def plain_call(function, args):
    """Its outcome, what it printed, and its visits in order."""
    visits, current = [], {}

    def trace(frame, event, arg):
        if frame.f_code.co_filename != samples.__file__:
            return None
        visit = current.get(frame)
        is_new_line = event == "line" and (visit is None or visit.line != frame.f_lineno)
        if visit and (is_new_line or event == "return"):
            visit.after, visit.own = names_at(frame), tuple(frame.f_locals)
        if is_new_line:
            current[frame] = Visit(frame.f_code.co_name, frame.f_lineno, names_at(frame))
            visits.append(current[frame])
            if linecache.getline(samples.__file__, frame.f_lineno).strip() == "raise":
                current[frame].raised.append(sys.exception())  # Python 3.11 reports no event
        elif event == "exception":
            visit.raised.append(arg[1])
        elif event == "return" and not visit.raised:
            visit.returned.append(frozen(arg))
        return trace

    previous = sys.gettrace()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        sys.settrace(trace)
        try:
            outcome = frozen(function(*args))
        except (Exception, SystemExit) as error:
            outcome = error
        finally:
            sys.settrace(previous)
    return outcome, printed.getvalue(), visits


def fresh_call(name):
    function, make = importlib.reload(samples).CALLS[name]
    return function, make()


def state_of(*values):
    return repr([getattr(value, "__dict__", value) for value in values])


def global_state(function):
    """What a call can change without being given it."""
    cells = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
    names = {name: vars(samples).get(name) for name in GLOBALS}
    return repr([names, cells, getattr(function, "__defaults__", None), samples.Average.made])


@pytest.fixture(scope="module", params=samples.CALLS)
def both(request):
    """The arguments stay as they were, and all else changes as in a plain call."""
    function, args = fresh_call(request.param)
    owner = getattr(function, "__self__", function)
    given = [each for each in (owner, *args) if not isinstance(each, type)]
    before = state_of(*given)
    stepped = record(function, *args)
    assert state_of(*given) == before
    after = global_state(function)
    function, args = fresh_call(request.param)
    with warnings.catch_warnings(action="ignore"):
        plain = plain_call(function, args)
    assert global_state(function) == after or function is samples.argument_is_a_global
    return stepped, *plain


def test_it_gives_and_prints_the_same(both):
    stepped, outcome, printed, _ = both
    assert not stepped.stopped
    if isinstance(outcome, BaseException):
        assert stepped.failure == f"{type(outcome).__name__}: {outcome}".removesuffix(": ")
    else:
        assert (stepped.failure, repr(stepped.result)) == ("", repr(outcome))
    assert "".join(step.printed for step in stepped.steps) == printed


def is_written_as(text, value):
    if text in ("True", "False", "NaN"):
        return text == str(value).replace("nan", "NaN")
    digits = text.replace("−", "-")
    if digits.startswith("≈"):
        decimals = len(digits.partition(".")[2])
        return 0 < abs(float(digits[1:]) - float(value)) <= 0.5001 * 10**-decimals
    if isinstance(value, float | np.floating):
        return not digits.lstrip("-").isdigit() and type(value)(digits) == value
    return digits == str(value)


def look_up(expression, names):
    """An "outer x" is that of the outermost call, in all the samples that write to one."""
    return eval(re.sub(r"outer (\w+)", r"hidden_\1[-1]", expression), {}, names)


def statements(recording):
    """The steps of each statement, in the order that the statements begin. A call cuts one up."""
    groups, latest = [], {}
    for number, step in enumerate(recording.steps):
        depth = len(step.stack)
        if number == 0 or len(recording.steps[number - 1].stack) <= depth:
            latest[depth] = []
            groups.append(latest[depth])
        latest[depth].append(number)
    return groups


def check_cells(verb, clause, states):
    for cell, text in re.findall(rf"({CELL}) = ({NUMBER})", clause):
        if not cell.startswith("old "):
            found = [look_up(cell, names) for names in states if can_look_up(cell, names)]
            assert any(is_written_as(text, value) for value in found), (verb, cell, text, found)


def can_look_up(expression, names):
    try:
        look_up(expression, names)
    except (IndexError, NameError):
        return False
    return True


def check_claims(told, visit, is_whole):
    """`is_whole` says that no helper cut the statement, so that nothing came in between."""
    for clause in told:
        verb, _, rest = clause.partition(" ")
        if verb == "reads":
            check_cells(verb, rest, [visit.before] if is_whole else [visit.before, visit.after])
        elif verb == "writes":
            check_cells(verb, rest, [visit.after])
        elif verb == "sets":
            for name, text in re.findall(rf"(?:^|, )(\w+) = ({NUMBER})(?=$|, \w+ =)", rest):
                assert is_written_as(text, visit.after[name]), clause
        elif verb == "raises":
            assert any(type(error).__name__ in rest.split(":")[0] for error in visit.raised), clause
        elif verb == "returns" and re.fullmatch(NUMBER, rest):
            assert is_written_as(rest, *visit.returned), clause
    if visit.raised and is_whole and not isinstance(visit.raised[0], StopIteration):
        assert any(clause.startswith(("raises", "passes", "leaves")) for clause in told), told


def check_nothing_is_left_out(steps, visit):
    assigned = {name for step in steps for name, is_set in step.changed.items() if is_set}
    for name in set(visit.own) - {"_"}:
        before, after = visit.before.get(name), visit.after[name]
        if isinstance(after, SCALAR) and repr(before) != repr(after):
            assert name in assigned, (name, visit.line)
        is_array = type(before) is type(after) is np.ndarray
        if is_array and name not in assigned and not np.array_equal(before, after, equal_nan=True):
            assert any(step.writes for step in steps), (name, visit.line)


def check_picture(arrays, visit):
    """Each array that is drawn holds what its title names."""
    for shown in arrays.panels:
        if not shown.title.startswith("old "):
            real = look_up(shown.title, visit.after)
            for cell in np.ndindex(shown.values.shape):
                path = "real" + "".join(f"[{i}]" for i in cell)
                exists = can_look_up(path, {"real": real})
                expected = str(look_up(path, {"real": real})) if exists else ""
                assert str(shown.values[cell]).replace("−", "-") == expected, (shown.title, cell)


def test_each_sentence_and_picture_is_true_of_the_plain_call(both):
    stepped, _, _, visits = both
    replay, waiting = Replay(stepped), list(visits)
    stepped_functions = {step.source.name for step in stepped.steps}
    for group in statements(stepped):
        steps = [stepped.steps[number] for number in group]
        wanted = (steps[0].source.name, steps[0].source.first + steps[0].lines.start)
        while ((visit := waiting.pop(0)).function, visit.line) != wanted:
            code = linecache.getline(samples.__file__, visit.line).strip()
            has_no_step = code == "try:"
            assert has_no_step or visit.function not in stepped_functions, code
        panels = [ArrayPanels(replay, number) for number in group]
        told = [clause for each in panels for clause in clauses(each.step, each.numbers)]
        check_claims(told, visit, is_whole=len(group) == 1)
        check_picture(panels[-1], visit)
        if len(group) == 1:
            check_nothing_is_left_out(steps, visit)
        assert " at 0x" not in sentence(stepped, group[-1], panels[-1].numbers)
