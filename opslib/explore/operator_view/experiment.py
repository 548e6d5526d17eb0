"""Finds the input cells that each output of a function depends on, by changing one at a time."""

import io
import traceback
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from opslib.explore.options import check_size
from opslib.guard import Refused, guarded
from opslib.ops.checks import Array, Index, OperatorError, as_array, as_int
from opslib.time_limit import TimeUp, run_limited

MAX_CELLS, MAX_OUTPUT_CELLS = 256, 4096
MAX_SECONDS = 20
FAR = 1000  # times the largest value in x
REPEATS = 8  # calls with the same input, which must all agree
ROUNDING_ULPS = 16  # a change of fewer ULPs than this, beside a large one, is only rounding

Function = Callable[[Array], object]


class Dependencies(NamedTuple):
    x: Array
    result: Array
    depends: Array  # for each cell of x, a mask of the outputs that it can change
    failed: int  # the experiments in which the call failed

    def sources(self, output: Index) -> list[Index]:
        return [cell for cell in np.ndindex(self.x.shape) if self.depends[cell + output]]


def find_dependencies(function: Function, x: object) -> Dependencies:
    array = as_array("operator", "x", x).copy()
    check_size("operator", array, MAX_CELLS)
    try:
        with guarded(io.StringIO()):
            return run_limited(lambda: experiment(function, array), MAX_SECONDS)
    except Refused as refusal:
        raise OperatorError(f"operator: {refusal}") from None
    except TimeUp:
        raise OperatorError(
            f"operator: the function was still running after {MAX_SECONDS} seconds. "
            "It is called twice for each cell. Look for an endless loop, or use a smaller array."
        ) from None


def experiment(function: Function, x: Array) -> Dependencies:
    result = call(function, x)
    as_int("operator", "the count of cells in the output", result.size, 1, MAX_OUTPUT_CELLS)
    if not all(np.array_equal(call(function, x), result, equal_nan=True) for _ in range(REPEATS)):
        raise OperatorError(
            "operator: the function gives different results for the same input, so no cell "
            "can be blamed for a change. If it draws random numbers, seed them inside it."
        )
    depends, failed = np.zeros(x.shape + result.shape, bool), 0
    for value in far_values(x):
        for cell in np.ndindex(x.shape):
            changed = x.copy()
            changed[cell] = value
            try:
                depends[cell] |= differences(result, call(function, changed), value)
            except OperatorError:
                failed += 1
    return Dependencies(x, result, depends, failed)


def call(function: Function, x: Array) -> Array:
    given = x.copy()
    try:
        returned = function(given)
    except (Exception, SystemExit) as error:
        message = traceback.format_exception_only(error)[-1].strip()
        raise OperatorError(f"operator: the function raises {message}") from None
    if not np.array_equal(given, x, equal_nan=True):
        raise OperatorError("operator: the function changes its input. Begin it with x = x.copy().")
    # NumPy would stack a tuple's arrays, and the picture would show one that was never returned.
    if returned is None or (isinstance(returned, tuple) and not all(map(np.isscalar, returned))):
        kind = "None" if returned is None else "a tuple"
        raise OperatorError(f"operator: the function returns {kind}, but must return one array.")
    return as_array("operator", "what the function returns", returned).copy()


def far_values(x: Array) -> tuple[float, float]:
    """Return a value far above all of x and one far below, within the range of its dtype."""
    if x.dtype == bool:
        return True, False
    finite = x[np.isfinite(x)].astype(np.float64)
    far = FAR * (float(np.abs(finite).max(initial=0)) + 1)
    if x.dtype.kind == "f":
        far = min(far, float(np.finfo(x.dtype).max))
        return far, -far
    limits = np.iinfo(x.dtype)
    return min(int(far), limits.max), max(-int(far), limits.min)


def differences(before: Array, after: Array, far: float) -> Array:
    """Return a mask of the outputs that have changed, or that a new shape no longer has."""
    changed = np.ones(before.shape, bool)
    if before.ndim != after.ndim:
        return changed
    shared = tuple(slice(min(sizes)) for sizes in zip(before.shape, after.shape, strict=True))
    before, after = before[shared], after[shared]
    is_same = (before == after) | (np.isnan(before) & np.isnan(after))
    if after.dtype.kind == "f":
        # A method such as a running total rounds differently in outputs that it should not touch.
        change = np.abs(after - before)
        largest = min(np.max(change, where=np.isfinite(change), initial=0), abs(far))
        step = min(np.finfo(after.dtype).eps, np.finfo(np.float32).eps)
        # But a tiny output that is halved has changed, unless the far value itself came through.
        could_be_rounding = (largest > abs(far) / FAR) | (change < np.abs(before) / 2)
        is_same |= could_be_rounding & (change <= ROUNDING_ULPS * step * largest)
    changed[shared] = ~is_same
    return changed
