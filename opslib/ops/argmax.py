"""argmax and argmin: where along an axis the extreme value stands."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import INDEX_BYTES, Array, OperatorError
from opslib.ops.chunks import chunks
from opslib.ops.reduce import kept_shape

TIES = ("first", "last")
COMPARED_AT_ONCE = 2**19  # a chunk of this size stays in cache between passes
FAR_APART = 64  # cells between one compared value and the next
LEAST_PLANE = 1024  # cells: NumPy is slow on narrower planes


def argmax_loop(x: Array, axis: int, largest: bool, ties: str) -> Array:
    winners = np.zeros(x.shape[:axis] + x.shape[axis + 1 :], np.intp)
    for where in np.ndindex(winners.shape):
        before, after = where[:axis], where[axis:]
        best, winner = x[*before, 0, *after], 0
        for i in range(1, x.shape[axis]):
            value = x[*before, i, *after]
            if takes_lead(value, best, largest, ties):
                best, winner = value, i
        winners[where] = winner
    return winners


def takes_lead(value: float, best: float, largest: bool, ties: str) -> bool:
    if value == best or (math.isnan(value) and math.isnan(best)):
        return ties == "last"
    if math.isnan(value):
        return True  # as in NumPy, a NaN beats every number
    return bool(value > best if largest else value < best)


def argmax_vectorized(x: Array, axis: int, largest: bool, ties: str) -> Array:
    if ties == "first" and axis == x.ndim - 1 and x.flags.carray:  # NumPy then needs no copy
        return scan_rows(x, axis, largest, ties).squeeze(axis)
    method, most = scan_rows, COMPARED_AT_ONCE
    if abs(x.strides[axis]) >= FAR_APART * x.itemsize:
        method, most = compare_planes, max(most, LEAST_PLANE * x.shape[axis])
    winners = np.empty(kept_shape(x.shape, (axis,)), np.intp)
    for chunk in chunks(x.shape, most, whole=(axis,)):
        winners[chunk] = method(x[chunk], axis, largest, ties)
    return winners.squeeze(axis)


def scan_rows(x: Array, axis: int, largest: bool, ties: str) -> Array:
    """Where the values lie close together in memory, NumPy's own scan is best."""
    scan = np.argmax if largest else np.argmin
    if ties == "first":
        return np.asarray(scan(x, axis, keepdims=True))
    from_the_end = scan(np.flip(x, axis), axis, keepdims=True)
    return np.asarray(x.shape[axis] - 1 - from_the_end)


def compare_planes(x: Array, axis: int, largest: bool, ties: str) -> Array:
    """Where the values lie far apart, NumPy would first copy them together. Use whole planes."""
    best = x.max(axis, keepdims=True) if largest else x.min(axis, keepdims=True)
    is_best = x == best
    if np.isnan(best).any():
        is_best |= np.isnan(x)
    if ties == "last":
        return last_flag(is_best, axis)
    from_the_end = last_flag(np.flip(is_best, axis), axis)
    return np.asarray(x.shape[axis] - 1 - from_the_end)


def last_flag(flags: Array, axis: int) -> Array:
    """Return the index of the last True along the axis: the maximum of flag × index."""
    length = flags.shape[axis]
    indices = np.arange(length, dtype=np.min_scalar_type(length))  # narrow integers are faster
    later_axes = (1,) * (flags.ndim - 1 - axis)
    flagged = flags.view(np.uint8) * indices.reshape(length, *later_axes)
    return np.asarray(flagged.max(axis, keepdims=True), np.intp)


def running_winners(values: Array, op: str, ties: str) -> list[int]:
    """The index that the loop of `op`, "argmax" or "argmin", holds after each of a few values."""
    largest = op == "argmax"
    return [int(argmax_loop(values[: i + 1], 0, largest, ties)) for i in range(len(values))]


def argmax(
    x: ArrayLike,
    axis: int | None = None,
    *,
    keepdims: bool = False,
    ties: str = "first",
    impl: str = "vectorized",
) -> Any:
    """The index of the largest value along `axis`, or in the flattened array.

    >>> argmax([[3, 9, 9], [8, 1, 4]], axis=1, ties="last")
    array([2, 0])

    The axis goes away, or stays at size 1 with `keepdims`. As in NumPy, a NaN beats every number.
    """
    return find_extreme("argmax", x, axis, keepdims, ties, impl)


def argmin(
    x: ArrayLike,
    axis: int | None = None,
    *,
    keepdims: bool = False,
    ties: str = "first",
    impl: str = "vectorized",
) -> Any:
    """The index of the smallest value, with the rules of `argmax`. A NaN wins here too.

    >>> argmin([[3, 9, 9], [8, 1, 4]], axis=0)
    array([0, 1, 1])
    """
    return find_extreme("argmin", x, axis, keepdims, ties, impl)


argmin_loop, argmin_vectorized = argmax_loop, argmax_vectorized  # with largest=False


def find_extreme(
    op: str, x: ArrayLike, axis: int | None, keepdims: bool, ties: str, impl: str
) -> Any:
    x = checks.as_array(op, "x", x)
    if axis is not None:
        axis = checks.as_int(op, "axis", axis)
    axes = checks.as_axes(op, axis, x.shape)
    keepdims = checks.as_flag(op, "keepdims", keepdims)
    ties = checks.as_choice(op, "ties", ties, TIES)
    if any(x.shape[a] == 0 for a in axes):
        raise OperatorError(f"{op}: x has shape {x.shape}, and an empty axis has no winner.")
    kept = kept_shape(x.shape, axes)
    checks.check_output(op, kept, INDEX_BYTES)

    implementation = argmax_loop if checks.wants_loop(op, impl, x.size) else argmax_vectorized
    if len(axes) == 1:
        winners = implementation(x, axes[0], op == "argmax", ties)
    else:
        winners = implementation(x.reshape(-1), 0, op == "argmax", ties)
    winners = winners.reshape(kept)
    if not keepdims:
        winners = winners.squeeze(axes)
    return winners[()]  # as in NumPy, a result with no axes is a scalar
