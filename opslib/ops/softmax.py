"""Softmax: turn scores into probabilities, which are never negative and add up to 1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array
from opslib.ops.chunks import CELLS_AT_ONCE, chunks

ROWS_AT_ONCE = 64
PASSES = 3  # the loop finds the maximum, adds up, and divides


def softmax_loop(scores: Array, out: Array) -> Array:
    classes = scores.shape[-1]
    for row in np.ndindex(scores.shape[:-1]):
        largest = -math.inf
        for i in range(classes):
            largest = max(largest, float(scores[*row, i]))
        powers = []
        total = 0.0
        for i in range(classes):
            # exp(1000) overflows. Less the largest, no power is above 1, and the shares stay.
            powers.append(math.exp(float(scores[*row, i]) - largest))
            total += powers[i]
        for i in range(classes):
            out[*row, i] = powers[i] / total
    return out


def softmax_vectorized(scores: Array, out: Array) -> Array:
    """Two reductions, a maximum and a sum. Each keeps its axis, to broadcast along the row."""
    np.subtract(scores, scores.max(axis=-1, keepdims=True), out=out, dtype=out.dtype)
    np.exp(out, out=out)
    total = out.sum(axis=-1, keepdims=True, dtype=np.float64)  # a long row's sum would drift
    out /= total.astype(out.dtype)
    return out


def softmax_in_chunks(scores: Array, out: Array) -> Array:
    working, _ = checks.float_types(scores)
    most = CELLS_AT_ONCE
    if scores.strides[-1] != scores.itemsize:  # neighbours in memory are then in different rows
        most = max(most, ROWS_AT_ONCE * scores.shape[-1])
    for rows in chunks(scores.shape, most, whole=(scores.ndim - 1,)):
        out[rows] = softmax_vectorized(scores[rows], out[rows].astype(working, copy=False))
    return out


def softmax(x: ArrayLike, axis: int = -1, *, impl: str = "vectorized") -> Array:
    """exp(score) ÷ the sum of exp(score) along `axis`.

    >>> softmax([1000, 1000, -np.inf])
    array([0.5, 0.5, 0. ])

    Returns floats, in x's shape. A score of −inf masks its class, which gets exactly 0. As in
    PyTorch, a row with a NaN or +inf, or with only −inf, gives NaN throughout.
    """
    x = checks.as_array("softmax", "x", x)
    axis = checks.as_axis("softmax", axis, x.shape)
    _, result = checks.float_types(x)
    checks.check_output("softmax", x.shape, result.itemsize)
    loop = checks.wants_loop("softmax", impl, PASSES * x.size)

    implementation = softmax_loop if loop else softmax_in_chunks
    out = np.empty(x.shape, result)
    if x.size:
        with np.errstate(all="ignore"):  # NaN is an answer here
            implementation(np.moveaxis(x, axis, -1), np.moveaxis(out, axis, -1))
    return out
