"""A window is the part of a job that one call does. The scheduler shares it among threads."""

import itertools
import sys
from collections.abc import Callable

from opslib.ops.checks import OperatorError, WrongTypeError, as_int, brief

MAX_THREADS = 256
CAN_START_THREADS = sys.platform != "emscripten"  # Python in a browser cannot


class Window(tuple[range, ...]):
    """One range (start, stop, step) for each dimension.

    >>> [len(part[0]) for part in Window(range(10), range(5)).split(0, 4)]
    [2, 2, 2, 4]
    """

    def __new__(cls, *ranges: range) -> "Window":
        if not ranges or not all(isinstance(steps, range) for steps in ranges):
            raise OperatorError(
                f"Window: got {brief(ranges)}, but needs one range for each dimension."
            )
        return super().__new__(cls, ranges)

    def __getnewargs__(self) -> tuple[range, ...]:  # for copy and pickle
        return tuple(self)

    def split(self, dimension: int, parts: int) -> list["Window"]:
        """Cut one dimension into equal parts, of at least one step each.

        The last part takes the remainder, as in Arm Compute Library in 2019.
        """
        dimension = as_int("Window", "dimension", dimension, -len(self), len(self) - 1)
        parts = as_int("Window", "the number of threads", parts, 1, MAX_THREADS)
        steps = self[dimension]
        parts = min(parts, len(steps))
        starts = [part * (len(steps) // parts) for part in range(parts)]
        windows = []
        for start, stop in itertools.pairwise([*starts, len(steps)]):
            ranges = list(self)
            ranges[dimension] = steps[start:stop]
            windows.append(Window(*ranges))
        return windows


def schedule(
    kernel: Callable[[Window], object], window: Window, dimension: int = 0, threads: int = 1
) -> None:
    """Call `kernel` on each part of the window, and wait. A worker's exception is raised here."""
    if not (callable(kernel) and isinstance(window, Window)):
        raise WrongTypeError(
            f"schedule: got {brief(kernel)} and {brief(window)}, "
            "but needs a function and a Window(range(...), ...)."
        )
    parts = window.split(dimension, threads)
    if len(parts) <= 1 or not CAN_START_THREADS:
        for part in parts:
            kernel(part)
    else:
        from concurrent.futures import ThreadPoolExecutor  # not every Python has threads

        with ThreadPoolExecutor(len(parts)) as workers:
            list(workers.map(kernel, parts))
