"""A learner's code disturbs neither the check nor the notebook."""

import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from opslib import time_limit
from opslib.course import check, identify
from opslib.course.checking import runner
from tests.course.checking.helpers import SIZES, define, output_size, summing


def test_a_changed_input_fails_and_spoils_no_later_check():
    def mine(x, axis):
        winners = x.argmax(axis)
        x[:] = 77
        return winners

    result = check("argmax", mine)
    assert result.labels == ["changed_input"] and "`x`" in result.mistake
    result.example[0][:] = np.nan
    assert check("argmax", lambda x, axis: x.argmax(axis)).passed
    assert check("largest", lambda values: values.sort() or values[-1]).labels == ["changed_input"]


def test_prints_and_warnings_are_kept_out_of_the_notebook(capsys):
    def chatty(x, axis):
        for i in range(50):
            print("step", i)
        np.log(-abs(x))
        return x.argmax(axis)

    assert check("argmax", chatty).passed
    wrong = repr(check("argmax", lambda x, axis: chatty(-x, axis)))
    assert "step 7" in wrong and "step 8" not in wrong
    assert capsys.readouterr() == ("", "")


@pytest.fixture
def few_lines(monkeypatch):
    monkeypatch.setattr(runner, "LINES_A_CALL", 20_000)


@pytest.mark.parametrize("body", ["pass", "\n  try: x.sum()\n  except: pass", "print(x.size)"])
def test_an_endless_loop_is_stopped(body, few_lines, capsys):
    stdout = sys.stdout
    result = check("argmax", define(f"def f(x, axis):\n while True: {body}"))
    assert result.labels == ["endless"] and result.example is not None
    assert sys.stdout is stdout and capsys.readouterr() == ("", "")


def test_too_many_steps_on_a_hard_input_is_told_apart(few_lines):
    exercise = summing(hard=[([10**9, 1],)])
    counting = define(
        "def f(row):\n for _ in range(max(row)): pass\n return sum(row)",
    )
    result = check(exercise, counting)
    assert result.labels == ["endless_on_hard_input"] and result.example == ([10**9, 1],)
    assert "it was stopped" in repr(result) and "too many steps on large input" in repr(result)


@pytest.fixture
def clock(monkeypatch):
    """One that moves only when the learner's function says so."""
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr(runner, "time", clock)
    monkeypatch.setattr(time_limit, "time", clock)
    return clock


@pytest.mark.parametrize(("seconds", "labels"), [(8, []), (12, ["too_slow"])])
def test_slow_is_not_called_endless(clock, seconds, labels):
    def slow(n, kernel, stride):
        clock.now += seconds
        return output_size(n, kernel, stride)

    result = check(SIZES, slow)
    assert result.labels == labels and "never ends" not in repr(result)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="earlier, no debugger can pause a check")
def test_a_pause_at_a_breakpoint_is_no_failure(clock):
    def paused(n, kernel, stride):
        clock.now += 25
        return output_size(n, kernel, stride)

    sys.monitoring.use_tool_id(sys.monitoring.DEBUGGER_ID, "a debugger")
    try:
        assert check(SIZES, paused).passed
    finally:
        sys.monitoring.free_tool_id(sys.monitoring.DEBUGGER_ID)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="earlier, the `def` itself raises")
def test_an_annotation_may_name_what_was_never_imported():
    mine = define("def f(x: List[float], axis: int) -> Array: return x.argmax(axis)")
    assert check("argmax", mine).passed and identify("argmax", mine).matches


def test_a_slow_loop_that_never_ends_is_not_called_merely_slow(clock):
    def stuck(n, kernel, stride):
        while True:
            clock.now += 1

    assert check(SIZES, stuck).labels == ["endless_or_slow"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("exit()", "`exit()`"),
        ("input('n?')", "`input()`"),
        ("breakpoint()", "`breakpoint()`"),
        ("import pdb; pdb.set_trace()", "`pdb.set_trace()`"),
        ("try: exit()\n except: pass", "`exit()`"),
    ],
)
def test_an_exit_or_a_prompt_fails_and_is_named(line, named):
    result = check("largest", define(f"def f(values):\n {line}\n return max(values)"))
    assert result.labels == ["refused_call"] and named in result.mistake


@pytest.mark.parametrize("ending", ["raise ValueError", "return big", "return [big, 'text']"])
def test_memory_stays_flat(ending):
    function = define(f"def f(row):\n big = 'x' * (1_000_000 + len(row))\n {ending}")
    exercise = summing()
    tracemalloc.start()
    try:
        assert not check(exercise, function).passed
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20_000_000  # keeping one for each call would take 100 MB
