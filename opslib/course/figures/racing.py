"""Time and memory against size, measured on the reader's own machine."""

import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from opslib.draw.plots import Plot, plot_lines
from opslib.ops.checks import OperatorError, as_ints

LONGEST_CALL = 0.25  # seconds: a function that would take longer skips the larger sizes
MOST_REPEATS = 5
SECONDS_OF_REPEATS = 0.05

Timed: TypeAlias = Callable[..., ArrayLike]


def race(
    functions: Mapping[str, Timed],
    make_input: Callable[[int], object],
    sizes: Sequence[int],
    xlabel: str = "size",
) -> Plot:
    """Call each function on `make_input(size)` for each size, and chart its time and peak memory.

    A tuple from `make_input` is spread over the arguments. The answers must agree.
    """
    sizes = sorted(as_ints("race", "sizes", sizes, 1))
    milliseconds = {name: np.full(len(sizes), np.nan) for name in functions}
    megabytes = {name: np.full(len(sizes), np.nan) for name in functions}
    seconds_per_unit = dict.fromkeys(functions, 0.0)  # of size, when each was last timed

    for n, size in enumerate(sizes):
        made = make_input(size)
        arguments = made if isinstance(made, tuple) else (made,)
        answers = {}
        for name, function in functions.items():
            if seconds_per_unit[name] * size <= LONGEST_CALL:
                answers[name], seconds = best_time(function, arguments)
                seconds_per_unit[name] = seconds / size
                milliseconds[name][n] = seconds * 1000
                megabytes[name][n] = peak_bytes(function, arguments) / 1e6
        check_agreement(answers, size)

    charts = {"time (ms)": milliseconds, "peak memory (MB)": megabytes}
    return plot_lines(np.array(sizes), charts, xlabel, log=True)


def best_time(function: Timed, arguments: Sequence[object]) -> tuple[ArrayLike, float]:
    """Return the answer, and the seconds that the quickest of a few calls took."""
    times: list[float] = []
    while len(times) < MOST_REPEATS and sum(times) < SECONDS_OF_REPEATS:
        start = time.perf_counter()
        answer = function(*arguments)
        times.append(time.perf_counter() - start)
    return answer, min(times)


def peak_bytes(function: Timed, arguments: Sequence[object]) -> int:
    """Return a call's peak memory. It is not the timed call, because tracemalloc is slow."""
    tracemalloc.start()
    try:
        function(*arguments)
        _, peak = tracemalloc.get_traced_memory()
        return peak
    finally:
        tracemalloc.stop()


def check_agreement(answers: Mapping[str, ArrayLike], size: int) -> None:
    for (first, a), (name, b) in pairwise(answers.items()):
        if np.shape(a) != np.shape(b) or not np.allclose(b, a, equal_nan=True):
            raise OperatorError(
                f"race: {name!r} and {first!r} give different answers at size {size}."
            )
