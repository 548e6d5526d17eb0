import contextlib
import sys
import threading
import time

import pytest

from opslib.time_limit import TimeUp, run_limited

ENDLESS = {
    "one line": "while True: pass",
    "bare except": "while True:\n try: sum(range(10_000))\n except: pass",
    "endless inside the try": "while True:\n try:\n  while True: n = 1\n except: pass",
    "two bare excepts": (
        "while True:\n try:\n  while True:\n   try: sum(range(10_000))\n   except: pass\n except: pass"
    ),
    "keeps the alarm": "kept = []\nwhile True:\n try: n = 1\n except BaseException as e: kept.append(e)",
    "gives up quietly": "try:\n while True: n = abs(1)\nexcept: pass",
}


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_loop_ends(code):
    with pytest.raises(TimeUp, match=r"after 0\.05 s"):
        run_limited(lambda: exec(code, {}), 0.05)


def test_a_debugger_or_coverage_keeps_its_trace_function():
    def tracer(*_):
        return None

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        with pytest.raises(TimeUp):
            run_limited(lambda: exec(ENDLESS["bare except"], {}), 0.05)
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)


def test_the_call_runs_in_this_thread_and_its_errors_pass_through():
    assert run_limited(threading.get_ident, 60) == threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        run_limited(lambda: 1 / 0, 60)


def test_an_outer_limit_ends_an_inner_one_and_an_inner_one_spares_the_outer():
    def endless():
        while True:
            abs(1)

    def survives():
        with contextlib.suppress(TimeUp):
            run_limited(endless, 0.02)
        return "alive"

    with pytest.raises(TimeUp, match=r"after 0\.05 s"):
        run_limited(lambda: run_limited(endless, 60), 0.05)
    assert run_limited(survives, 60) == "alive"


def test_no_alarm_or_thread_outlives_a_call_that_ends_near_its_limit():
    for n in range(200):
        with contextlib.suppress(TimeUp):
            run_limited(lambda n=n: time.sleep(n * 1e-5), 0.001)
    for thread in threading.enumerate():
        if thread.name == "opslib time limit":
            thread.join(10)
            assert not thread.is_alive()
