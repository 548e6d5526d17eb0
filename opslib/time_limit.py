"""Stops a learner's endless loop without stopping their kernel."""

import ctypes
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

T = TypeVar("T")

REPEAT_SECONDS = 0.02


class TimeUp(BaseException):
    """The time limit has passed. This is no `Exception`, so that `except Exception` lets it by."""


def run_limited(call: Callable[[], T], seconds: float) -> T:
    """Return `call()`, run in this thread, or raise `TimeUp` once it has taken `seconds`.

    >>> run_limited(lambda: 6 * 7, seconds=60)
    42

    Only Python code can be stopped: one long call into C, such as `time.sleep`, finishes first.
    """

    class Alarm(TimeUp):
        """One class a call, so that nested limits can tell their alarms apart."""

    caller = ctypes.c_ulong(threading.get_ident())
    ring = partial(ctypes.pythonapi.PyThreadState_SetAsyncExc, caller, ctypes.py_object(Alarm))
    # An alarm that a bare `except:` throws away rings again at once, and so lands outside that `try`.
    Alarm.__del__ = staticmethod(ring)  # type: ignore[attr-defined]
    running, late = True, False
    finished = threading.Event()

    def watch() -> None:
        nonlocal late
        while not finished.wait(REPEAT_SECONDS if late else seconds) and running:
            late = True
            ring() if running else None  # Python cannot switch threads between this test and this call.

    watchdog = threading.Thread(target=watch, name="opslib time limit", daemon=True)
    try:
        try:
            watchdog.start()
            result = call()
        finally:
            # These two lines call nothing, so no alarm can interrupt them. After them at most one is
            # on its way, and it arrives on entering `set`.
            running = False
            del Alarm.__del__  # type: ignore[attr-defined]
            finished.set()
    except Alarm as alarm:
        raise TimeUp(f"still running after {seconds:g} s").with_traceback(alarm.__traceback__) from None
    finally:
        finished.set()
    if late:  # The call caught its alarm and returned something, but too late.
        raise TimeUp(f"still running after {seconds:g} s")
    return result
