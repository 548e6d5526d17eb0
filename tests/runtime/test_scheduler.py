import copy
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opslib import OperatorError
from opslib.runtime import Window, schedule, scheduler


@given(
    st.builds(range, st.integers(0, 5), st.integers(0, 40), st.integers(1, 4)), st.integers(1, 9)
)
def test_every_step_is_done_once(steps, threads):
    parts = []
    schedule(parts.append, Window(range(3), steps), 1, threads)
    assert len(parts) == min(threads, len(steps))
    assert all(part[0] == range(3) for part in parts)
    assert sorted(step for part in parts for step in part[1]) == list(steps)


def test_parts_run_at_the_same_time_on_real_threads():
    barrier, seen = threading.Barrier(4, timeout=30), set()
    schedule(
        lambda _: (barrier.wait(), seen.add(threading.get_ident())), Window(range(8)), threads=4
    )
    assert len(seen) == 4


@pytest.mark.parametrize("threads", [1, 3])
def test_a_workers_exception_reaches_the_caller(threads):
    def kernel(window):
        if 4 in window[0]:
            raise KeyError("row 4")

    before = threading.active_count()
    with pytest.raises(KeyError, match="row 4"):
        schedule(kernel, Window(range(9)), threads=threads)
    assert threading.active_count() <= before


def test_without_threads_the_same_parts_run_in_turn(monkeypatch):
    monkeypatch.setattr(scheduler, "CAN_START_THREADS", False)
    calls = []
    schedule(lambda part: calls.append((*part, threading.get_ident())), Window(range(7)), threads=3)
    here = threading.get_ident()
    assert calls == [(range(2), here), (range(2, 4), here), (range(4, 7), here)]


def test_a_window_can_be_copied():
    assert copy.deepcopy(Window(range(2), range(3))) == (range(2), range(3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Window(3), "one range"),
        (lambda: schedule(print, range(3)), "needs a function and a Window"),
        (lambda: schedule(print, Window(range(3)), threads=0), "at least 1"),
        (lambda: schedule(print, Window(range(3)), threads=257), "limit of 256"),
        (lambda: schedule(print, Window(range(3)), 1), "dimension"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(OperatorError, match=message):
        call()
