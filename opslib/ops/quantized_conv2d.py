"""Convolution on 8-bit integers: sum in int32, and then requantize the sum to 8 bits."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array, Ints, OperatorError
from opslib.ops.chunks import chunks, slices
from opslib.ops.conv2d import as_bias, as_weights, conv2d_in_chunks, largest_absolute
from opslib.ops.scales import TYPES, IntegerType, as_integers, as_scale, as_scales
from opslib.ops.windows import Padding, Slide, as_maps, as_slides, check_window

OP = "quantized_conv2d"
INT8, INT32 = TYPES["int8"], TYPES["int32"]
EXACT_IN_FLOAT32 = 2**24
MAX_MULTIPLIER = 2**30
SUMS_AT_ONCE = 2**15  # so that they stay in cache while they are requantized


class Output(NamedTuple):
    """How a sum becomes one of the output's integers."""

    multipliers: Array  # x_scale × weight_scale ÷ y_scale, for each filter
    fixed_point: tuple[Array, Array, Array] | None  # the same, for a processor with no floats
    zero_point: int
    kind: IntegerType


def quantized_conv2d_loop(
    x: Array, x_zero_point: int, weights: Array, bias: Array, y: Output, down: Slide, across: Slide
) -> Array:
    images, channels, height, width = x.shape
    out = np.zeros((images, len(weights), down.count, across.count), x.dtype)
    for n, f, i, j in np.ndindex(out.shape):
        total = bias[f]  # an int32
        for channel in range(channels):
            for u, row in enumerate(down.cells(i)):
                for v, column in enumerate(across.cells(j)):
                    if 0 <= row < height and 0 <= column < width:
                        value = x[n, channel, row, column]
                    else:
                        value = x_zero_point  # padding: the integer that stands for 0
                    steps = np.int32(value) - x_zero_point  # in 8 bits, this would wrap
                    total += steps * weights[f, channel, u, v]
        out[n, f, i, j] = requantized(total, f, y)
    return out


def quantized_conv2d_vectorized(
    x: Array, x_zero_point: int, weights: Array, bias: Array, y: Output, down: Slide, across: Slide
) -> Array:
    """Once the zero point is subtracted, 0 stands for 0, so the padding of `conv2d` is right."""
    sums = exact_sums(np.subtract(x, x_zero_point, dtype=np.int16), weights, down, across)
    out = np.empty(sums.shape, x.dtype)
    for chunk in chunks(sums.shape, SUMS_AT_ONCE):
        filters = np.s_[chunk[1], None, None]
        out[chunk] = requantized(sums[chunk] + bias[filters], filters, y)
    return out


def exact_sums(steps: Array, weights: Array, down: Slide, across: Slide) -> Array:
    """Return the int32 sums. NumPy's fast matrix product takes only floats.

    float32 adds integers exactly up to 2**24, so it takes as many channels at once as stay below.
    """
    a_channel = largest_absolute(steps) * largest_absolute(weights) * weights[0, 0].size
    real = np.float32 if a_channel <= EXACT_IN_FLOAT32 else np.float64
    no_bias = np.zeros(len(weights), real)
    sums = np.zeros((len(steps), len(weights), down.count, across.count), np.int32)
    for some in slices(steps.shape[1], EXACT_IN_FLOAT32 // max(a_channel, 1)):
        part = weights[:, some].astype(real)
        sums += conv2d_in_chunks(steps[:, some], part, no_bias, down, across, 1, np.int32)
    return sums


def requantized(total: Array, f: Any, y: Output) -> Array:
    """Multiply the sum of filter `f`, round, add the output's zero point, and saturate."""
    if y.fixed_point:
        mantissa, left, right = y.fixed_point
        steps = fixed_point_product(total, mantissa[f], left[f], right[f])
    else:
        steps = np.rint(total.astype(np.float32) * y.multipliers[f])  # halves go to even
    steps += y.zero_point
    return np.asarray(steps.clip(y.kind.min, y.kind.max))


def fixed_point_product(total: Array, mantissa: Array, left: Array, right: Array) -> Array:
    """Multiply with integers alone, as gemmlowp does. It rounds twice."""
    product: Array = total * (mantissa << left)  # an int64
    product += 2**30
    product >>= 31  # the first rounding: halves go up
    product -= (product < 0) & (right > 0)
    product += (1 << right) // 2
    product >>= right  # the second: halves go away from 0
    return product


def fixed_point(multiplier: Array) -> tuple[Array, Array, Array]:
    """Return a mantissa and two shifts: multiplier ≈ mantissa ÷ 2**31 × 2**left ÷ 2**right."""
    fraction, exponent = np.frexp(multiplier)  # the fraction is from 0.5 up to 1
    fraction, carry = np.frexp(np.floor(fraction * 2**31 + 0.5) / 2**31)  # it may round to 1
    shift = (exponent + carry).astype(np.int64)
    right = np.clip(-shift, 0, 32)  # by then, nothing is left of an int32
    return (fraction * 2**31).astype(np.int64), np.maximum(shift, 0), right


def quantized_conv2d(
    x: ArrayLike,
    weights: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Padding = 0,
    dilation: Ints = 1,
    *,
    x_scale: float,
    x_zero_point: int,
    weight_scale: ArrayLike,
    y_scale: float,
    y_zero_point: int,
    requantize: str = "float",
    impl: str = "vectorized",
) -> Array:
    """`conv2d` on the values that the integers stand for, as ONNX's QLinearConv gives it.

    >>> quantized_conv2d(np.uint8([[[13, 19, 4]]]), [[[[1, -1]]]], x_scale=0.5, x_zero_point=10,
    ...                  weight_scale=1, y_scale=1.5, y_zero_point=100)
    array([[[ 98, 105]]], dtype=uint8)

    x: uint8 or int8, as is the result. weights: int8 with zero point 0, and one `weight_scale` or
    one for each filter. bias: int32, whose scale is x_scale × weight_scale. `requantize` is "float"
    (as ONNX Runtime) or "fixed" (as TensorFlow Lite's reference kernel). Weights and a bias with
    which some x would overflow int32 are refused.
    """
    x = as_maps(OP, x)
    if x.dtype not in (np.uint8, np.int8):
        raise OperatorError(
            f"{OP}: x has dtype {x.dtype}, but must be uint8 or int8. runtime.quantize makes those."
        )
    kind = TYPES[x.dtype.name]
    weights = as_weights(as_integers(OP, "weights", weights, INT8), x, op=OP)
    advice = ' Use runtime.quantize(bias, x_scale * weight_scale, 0, "int32", axis=0).'
    bias = as_integers(OP, "bias", as_bias(bias, weights, OP), INT32, advice)
    x_zero_point = checks.as_int(OP, "x_zero_point", x_zero_point, kind.min, kind.max)
    y_zero_point = checks.as_int(OP, "y_zero_point", y_zero_point, kind.min, kind.max)
    is_fixed_point = checks.as_choice(OP, "requantize", requantize, ("float", "fixed")) == "fixed"
    multipliers = as_multipliers(x_scale, weight_scale, y_scale, len(weights), is_fixed_point)
    in_integers = fixed_point(multipliers) if is_fixed_point else None
    y = Output(multipliers, in_integers, y_zero_point, kind)
    check_overflow(x_zero_point, weights, bias, y)
    down, across = as_slides(OP, x.shape, weights.shape[2:], stride, padding, dilation)
    shape = (*x.shape[:-3], len(weights), down.count, across.count)
    checks.check_output(OP, shape, INT32.stored.itemsize)  # for the sums
    check_window(OP, x.shape[-3], down, across, INT32.stored.itemsize)
    loop = checks.wants_loop(OP, impl, math.prod(shape) * weights[0].size)

    implementation = quantized_conv2d_loop if loop else quantized_conv2d_vectorized
    images = x if x.ndim == 4 else x[None]
    return implementation(images, x_zero_point, weights, bias, y, down, across).reshape(shape)


def as_multipliers(
    x_scale: float, weight_scale: ArrayLike, y_scale: float, filters: int, is_fixed_point: bool
) -> Array:
    """Scales are float32. ONNX Runtime combines them in float32, and TensorFlow Lite in float64."""
    scales = as_scales(OP, "weight_scale", weight_scale, filters, "filter")
    scales = scales.astype(np.float64 if is_fixed_point else np.float32)
    with np.errstate(over="ignore"):
        products = np.float32(as_scale(OP, "x_scale", x_scale)) * scales
        multipliers: Array = products / np.float32(as_scale(OP, "y_scale", y_scale))
    if multipliers.max() > MAX_MULTIPLIER:
        raise OperatorError(
            f"{OP}: x_scale × weight_scale ÷ y_scale is {multipliers.max():.3g}, "
            f"above the limit of {MAX_MULTIPLIER:,}. Use a larger y_scale."
        )
    return multipliers


def check_overflow(x_zero_point: int, weights: Array, bias: Array, y: Output) -> None:
    """Refuse a filter whose sum could pass int32, whatever x holds."""
    steps = max(x_zero_point - y.kind.min, y.kind.max - x_zero_point)
    sizes = abs(weights).view(np.uint8)  # in int8, abs(-128) wraps to -128
    counter = np.min_scalar_type(128 * weights[0].size)  # narrow integers add faster
    totals = sizes.sum(axis=(1, 2, 3), dtype=counter).astype(np.int64)
    largest = steps * totals + abs(bias.astype(np.int64))
    advice = "Use a larger weight_scale, which makes the weights and the bias smaller integers."
    if y.fixed_point and largest.max() <= INT32.max:
        _, left, _ = y.fixed_point
        largest = largest << left
        advice = "A fixed-point multiplier of 1 or more shifts it left. Use a larger y_scale."
    if largest.max() > INT32.max:
        raise OperatorError(
            f"{OP}: the sum of filter {largest.argmax()} could reach {largest.max():,}, "
            f"but int32 ends at {INT32.max:,}. {advice}"
        )
