"""top_k: the k best values along an axis, and where they stand."""

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import INDEX_BYTES, Array, OperatorError
from opslib.ops.chunks import CELLS_AT_ONCE, chunks


def top_k_loop(rows: Array, k: int, largest: bool) -> tuple[Array, Array]:
    values = np.zeros((*rows.shape[:-1], k), rows.dtype)
    indices = np.zeros(values.shape, np.int64)
    for where in np.ndindex(rows.shape[:-1]):
        taken = set()
        for rank in range(k):
            best, winner = 0, -1  # no value has been seen yet
            for i in range(rows.shape[-1]):
                if i not in taken:
                    value = rows[*where, i]
                    if winner == -1 or is_better(value, best, largest):
                        best, winner = value, i
            taken.add(winner)
            values[*where, rank] = best
            indices[*where, rank] = winner
    return values, indices


def is_better(value: float | Array, other: float | Array, largest: bool) -> Array:
    high, low = (value, other) if largest else (other, value)
    only_high_is_nan = (high != high) & (low == low)  # only NaN differs from itself
    return np.asarray((high > low) | only_high_is_nan)


def top_k_vectorized(rows: Array, k: int, largest: bool) -> tuple[Array, Array]:
    values = np.empty((*rows.shape[:-1], k), rows.dtype)
    indices = np.empty(values.shape, np.int64)
    for chunk in chunks(rows.shape, CELLS_AT_ONCE, whole=(rows.ndim - 1,)):
        chosen = choose_best(rows[chunk], k, largest)
        found = np.take_along_axis(rows[chunk], chosen, -1)
        order = best_first(found, largest)  # only k values are ever sorted
        values[chunk] = np.take_along_axis(found, order, -1)
        indices[chunk] = np.take_along_axis(chosen, order, -1)
    return values, indices


def choose_best(rows: Array, k: int, largest: bool) -> Array:
    """Return the indices of the k best, in rising order.

    The k-th best value is found without sorting. Take what beats it, and its first few equals.
    """
    length = rows.shape[-1]
    position = length - k if largest else k - 1
    threshold = np.partition(rows, position, axis=-1)[..., [position]]
    better = is_better(rows, threshold, largest)
    room = k - better.sum(axis=-1, keepdims=True)
    equal = (rows == threshold) | (np.isnan(rows) & np.isnan(threshold))
    equals_so_far = equal.cumsum(axis=-1, dtype=np.min_scalar_type(length))
    chosen: Array = np.flatnonzero(better | (equal & (equals_so_far <= room))) % length
    return chosen.reshape(*rows.shape[:-1], k)


def best_first(values: Array, largest: bool) -> Array:
    """The order that sorts each row, with the lower index first among equals."""
    if not largest:
        return np.argsort(values, kind="stable")
    # Sort the reversed row, and reverse the result: equals are back in their first order.
    from_the_end = np.argsort(values[..., ::-1], kind="stable")[..., ::-1]
    return np.asarray(values.shape[-1] - 1 - from_the_end)


def top_k(
    x: ArrayLike, k: int, axis: int = -1, *, largest: bool = True, impl: str = "vectorized"
) -> tuple[Array, Array]:
    """The `k` largest (or smallest) values along `axis`, best first, and their indices.

    >>> top_k([3, 9, 4, 9], 3)
    (array([9, 9, 4]), array([1, 3, 2]))

    Both results have x's shape, with `axis` cut to k. Of equal values the lower index comes first.
    A NaN counts as larger than every number, as in a sort.
    """
    x = checks.as_array("top_k", "x", x)
    axis = checks.as_axis("top_k", axis, x.shape)
    k = checks.as_int("top_k", "k", k, 1)
    largest = checks.as_flag("top_k", "largest", largest)
    if k > x.shape[axis]:
        raise OperatorError(
            f"top_k: k is {k}, but axis {axis} of shape {x.shape} has only {x.shape[axis]}."
        )
    rows = np.moveaxis(x, axis, -1)
    checks.check_output("top_k", (*rows.shape[:-1], k), x.itemsize + INDEX_BYTES)
    loop = checks.wants_loop("top_k", impl, x.size * k)

    implementation = top_k_loop if loop else top_k_vectorized
    values, indices = implementation(rows, k, largest)
    return np.moveaxis(values, -1, axis), np.moveaxis(indices, -1, axis)
