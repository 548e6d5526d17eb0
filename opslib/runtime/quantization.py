"""Quantization, as in ONNX: real value = (stored integer − zero point) × scale."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from opslib.ops.checks import (
    Array,
    DType,
    OperatorError,
    Shape,
    as_array,
    as_axis,
    as_flag,
    as_int,
    as_positive,
    check_output,
    must_be,
)
from opslib.ops.chunks import CELLS_AT_ONCE, chunks, find_first
from opslib.ops.scales import (
    MAX_SCALE,
    MIN_SCALE,
    TYPES,
    IntegerType,
    as_integers,
    as_scale,
    as_scales,
    one_or_each,
    unwrapped,
)


class Quantization(NamedTuple):
    scale: float
    zero_point: int


def quantize(
    x: ArrayLike,
    scale: ArrayLike,
    zero_point: ArrayLike = 0,
    dtype: DTypeLike = "uint8",
    *,
    axis: int | None = None,
) -> Array:
    """Round x / scale (halves to even), add the zero point, and saturate.

    >>> quantize([-1.0, 0.25, 0.75, 999], 0.5, 10)
    array([  8,  10,  12, 255], dtype=uint8)

    With `axis`, each index along it can have a scale and a zero point of its own.
    After `calibrate`, pass the same `dtype` again: the default, uint8, has no negative integers.
    """
    x = as_array("quantize", "x", x)
    kind = as_integer_type("quantize", dtype)
    scales, zero_points = for_each_cell("quantize", scale, zero_point, kind, x.shape, axis)
    check_output("quantize", x.shape, kind.stored.itemsize)
    where = find_first(x, np.isnan)
    if where is not None:
        raise OperatorError(f"quantize: x{list(where)} is NaN, which no integer stands for.")

    out = np.empty_like(x, kind.stored)
    for chunk in chunks(x.shape, CELLS_AT_ONCE):
        with np.errstate(over="ignore"):
            steps = np.rint(x[chunk].astype(np.float32) / scales[chunk])
        shifted = steps.astype(np.float64) + zero_points[chunk]  # a float32 cannot hold every int32
        out[chunk] = shifted.clip(kind.min, kind.max)
    return out


def dequantize(
    q: ArrayLike, scale: ArrayLike, zero_point: ArrayLike = 0, *, axis: int | None = None
) -> Array:
    """The float32 values that the integers stand for. `axis` is as in `quantize`.

    >>> dequantize([8, 10, 255], 0.5, 10).tolist()
    [-1.0, 0.0, 122.5]
    """
    q = as_array("dequantize", "q", q)
    is_wide = q.dtype.kind in "iu" and q.itemsize >= 4  # a plain list arrives as int64
    kind = as_integer_type("dequantize", np.int32 if is_wide else q.dtype)
    scales, zero_points = for_each_cell("dequantize", scale, zero_point, kind, q.shape, axis)
    check_output("dequantize", q.shape, np.dtype(np.float32).itemsize)

    out = np.empty_like(q, np.float32)
    for chunk in chunks(q.shape, CELLS_AT_ONCE):
        steps = q[chunk].astype(np.int64) - zero_points[chunk]
        out[chunk] = steps.astype(np.float32) * scales[chunk]
    return out


def calibrate(
    x: ArrayLike,
    dtype: DTypeLike = "uint8",
    *,
    symmetric: bool = False,
    percentile: float = 100,
    axis: int | None = None,
) -> tuple[Any, Any]:
    """Choose the (scale, zero point) whose integers span the values of x, and 0.

    >>> calibrate([-10, 3, 117.5], "uint8")
    (0.5, 20)

    The two numbers do not hold the dtype, so give it to `quantize` too, or that assumes uint8.
    `symmetric` puts 0 in the middle. `percentile=99` leaves out the highest 1% and the lowest 1%,
    or if `symmetric` the largest 1% in size. With `axis`, both results are arrays, with a number
    for each index along it. A range that holds only 0 gets scale 1.
    """
    x = as_array("calibrate", "x", x)
    kind = as_integer_type("calibrate", dtype)
    symmetric = as_flag("calibrate", "symmetric", symmetric)
    percentile = as_positive("calibrate", "percentile", percentile)
    if not 50 < percentile <= 100:
        raise OperatorError(
            f"calibrate: percentile is {percentile:g}, but must be above 50 and at most 100."
        )
    check_range("calibrate", x)
    rows = x[None] if axis is None else np.moveaxis(x, as_axis("calibrate", axis, x.shape), 0)
    low, high = ranges_of(rows.reshape(len(rows), -1), symmetric, percentile)

    steps = kind.max - kind.min - symmetric  # the lowest integer has no mirror image
    scale = np.where(high > low, np.maximum((high - low) / steps, 2 * MIN_SCALE), 1)
    if symmetric:
        zero_point = np.full(len(rows), kind.max - steps // 2, np.int64)
    else:
        zero_point = kind.min + np.rint(-low / scale).astype(np.int64)
    if axis is None:
        return scale.item(), zero_point.item()
    return scale, zero_point


def ranges_of(rows: Array, symmetric: bool, percentile: float) -> tuple[Array, Array]:
    """Return the low and the high end of each row's range, which always holds 0."""
    if percentile == 100:
        low, high = rows.min(axis=1).astype(float), rows.max(axis=1).astype(float)
    else:
        values = abs(rows.astype(float)) if symmetric else rows.astype(float)
        low, high = np.percentile(values, [100 - percentile, percentile], axis=1)
    if symmetric:
        high = np.maximum(high, -low)
        low = -high
    return np.minimum(low, 0), np.maximum(high, 0)


def check_range(op: str, x: Array) -> None:
    if x.size == 0:
        raise OperatorError(f"{op}: x has shape {x.shape}, but a range needs at least one value.")
    if not -MAX_SCALE < float(x.min()) <= float(x.max()) < MAX_SCALE:
        raise OperatorError(
            f"{op}: x runs from {x.min():g} to {x.max():g}, "
            f"but a range needs finite values, below {MAX_SCALE:g} in size."
        )


def as_integer_type(op: str, dtype: Any) -> IntegerType:
    try:
        name = np.dtype(dtype).name
    except (TypeError, ValueError, SyntaxError):  # NumPy parses text with commas as Python
        name = str(dtype).removeprefix("torch.")
    if name not in TYPES:
        raise OperatorError(
            f"{op}: dtype is {name}, but quantized values are integers, one of {', '.join(TYPES)}."
        )
    return TYPES[name]


def as_quantization(op: str, pair: object, dtype: DType) -> Quantization:
    kind = as_integer_type(op, dtype)
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise must_be(op, "quantization", pair, "(scale, zero point)")
    scale = as_scale(op, "scale", pair[0])
    return Quantization(scale, as_int(op, "zero point", pair[1], kind.min, kind.max))


def for_each_cell(
    op: str, scale: object, zero_point: object, kind: IntegerType, shape: Shape, axis: int | None
) -> tuple[Array, Array]:
    """Return the scales and the zero points, as views with this shape."""
    if axis is None:
        if as_array(op, "scale", scale).size > 1:
            raise OperatorError(f"{op}: scale has several values. Give their axis with axis=.")
        scales = np.array(as_scale(op, "scale", scale), np.float32)
        zero_points = np.array(as_int(op, "zero point", unwrapped(zero_point), kind.min, kind.max))
    else:
        axis = as_axis(op, axis, shape)
        each, along = f"index of axis {axis}", (-1, *[1] * (len(shape) - axis - 1))
        scales = as_scales(op, "scale", scale, shape[axis], each).reshape(along)
        zero_points = one_or_each(op, "zero point", zero_point, shape[axis], each)
        zero_points = as_integers(op, "zero point", zero_points, kind).reshape(along)
    return np.broadcast_to(scales, shape), np.broadcast_to(zero_points, shape)
