"""Reductions: fold the values along some axes into one."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array, DType, Index, Ints, OperatorError, Shape
from opslib.ops.chunks import CELLS_AT_ONCE, chunks

OPS = ("sum", "mean", "prod", "sum_square", "min", "max")
UFUNCS = {"sum": np.add, "mean": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}


def reduce_loop(x: Array, op: str, axes: Shape, dtype: DType) -> Array:
    out = np.zeros(kept_shape(x.shape, axes), dtype)
    for where in np.ndindex(out.shape):
        running = starting_value(op, dtype)
        count = 0
        for index in cells_of(where, x.shape, axes):
            running = fold(op, running, dtype.type(x[index]))
            count += 1
        out[where] = running / count if op == "mean" else running
    return out


def cells_of(where: Index, shape: Shape, axes: Shape) -> Iterator[Index]:
    choices = []
    for axis, i in enumerate(where):
        if axis in axes:
            choices.append(range(shape[axis]))  # a reduced axis is walked
        else:
            choices.append(range(i, i + 1))  # any other is held still
    return itertools.product(*choices)


def starting_value(op: str, dtype: DType) -> Any:
    if op in ("min", "max"):
        return None  # no number is safe: start from the first value
    return dtype.type(1 if op == "prod" else 0)


def fold(op: str, running: float, value: float) -> float:
    if op in ("sum", "mean"):
        return running + value
    if op == "sum_square":
        return running + value * value
    if op == "prod":
        return running * value
    if running is None or math.isnan(value):
        return value
    if op == "max":
        return value if value > running else running
    return value if value < running else running


def reduce_vectorized(x: Array, op: str, axes: Shape, dtype: DType) -> Array:
    if op == "sum_square":
        out = np.zeros(kept_shape(x.shape, axes), dtype)
        for chunk in chunks(x.shape, CELLS_AT_ONCE):
            squares = np.square(x[chunk], dtype=dtype)  # widen first, or 200² wraps in uint8
            where = tuple(slice(None) if axis in axes else cut for axis, cut in enumerate(chunk))
            out[where] += np.add.reduce(squares, axis=axes, dtype=dtype, keepdims=True)
        return out
    out = np.asarray(UFUNCS[op].reduce(x, axis=axes, dtype=dtype, keepdims=True))
    if op == "mean":
        out /= math.prod(x.shape[axis] for axis in axes)
    return out


def running_values(values: Array, op: str) -> Array:
    """What the loop holds after each of a few values. A mean holds their sum until the end."""
    dtype, _ = number_types(values.dtype, op)
    folded = "sum" if op == "mean" else op
    running = np.zeros(len(values), dtype)
    with np.errstate(all="ignore"):
        for i in range(len(values)):
            (running[i],) = reduce_loop(values[: i + 1], folded, (0,), dtype)
    return running


def reduce(
    x: ArrayLike,
    op: str,
    axis: Ints | None = None,
    *,
    keepdims: bool = False,
    impl: str = "vectorized",
) -> Any:
    """Fold `x` along `axis` (one, a tuple, or None for all) with `op`.

    >>> reduce([[3, 9, 4], [8, 1, 7]], "sum", axis=0)
    array([11, 10, 11])

    op: "sum", "mean", "prod", "sum_square", "min" or "max". The axes go away, or stay at
    size 1 with `keepdims`. NaN, empty input and the result's dtype follow NumPy.
    """
    x = checks.as_array("reduce", "x", x)
    op = checks.as_choice("reduce", "op", op, OPS)
    axes = checks.as_axes("reduce", axis, x.shape)
    keepdims = checks.as_flag("reduce", "keepdims", keepdims)
    if op in ("min", "max") and any(x.shape[a] == 0 for a in axes):
        raise OperatorError(f"reduce: x has shape {x.shape}, and an empty axis has no {op}.")
    working, result = number_types(x.dtype, op)
    kept = kept_shape(x.shape, axes)
    checks.check_output("reduce", kept, result.itemsize)
    loop = checks.wants_loop("reduce", impl, max(x.size, math.prod(kept)))

    implementation = reduce_loop if loop else reduce_vectorized
    with np.errstate(all="ignore"):  # inf, NaN and wrapped integers are answers here
        out = implementation(x, op, axes, working).astype(result, copy=False)
    if not keepdims:
        out = out.squeeze(axes)
    return out[()]  # as in NumPy, a result with no axes is a scalar


def kept_shape(shape: Shape, axes: Shape) -> Shape:
    return tuple(1 if axis in axes else size for axis, size in enumerate(shape))


def number_types(dtype: DType, op: str) -> tuple[DType, DType]:
    """The dtype of the running value, and of the result."""
    numpy_function = getattr(np, "sum" if op == "sum_square" else op)
    result = numpy_function(np.ones(1, dtype)).dtype
    if result == np.float16:  # such a total stops growing at 2048: run wider, and round once
        return np.dtype(np.float32), result
    if result.kind in "iu" and op not in ("min", "max"):  # a 32-bit NumPy would stop at 32 bits
        result = np.dtype(np.int64 if result.kind == "i" else np.uint64)
    return result, result
