"""Convolution: slide each filter over the image, and add up weight × cell in every window."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, DTypeLike

from opslib.ops import checks
from opslib.ops.checks import Array, DType, Ints, OperatorError
from opslib.ops.chunks import chunks
from opslib.ops.windows import (
    Padding,
    Slide,
    as_maps,
    as_slides,
    check_window,
    padded,
    without_gaps,
)

MATRIX_AT_ONCE = 2**20  # cells of the im2col matrix
EXACT_IN_FLOAT64 = 2**53
INT64_LIMIT = 2**63 - 2**32  # with a margin, since the bound is added up in floats


def conv2d_loop(
    x: Array, weights: Array, bias: Array, down: Slide, across: Slide, groups: int
) -> Array:
    images, _, height, width = x.shape
    filters, channels, _, _ = weights.shape  # a filter reads only the channels of its group
    out = np.zeros((images, filters, down.count, across.count), weights.dtype)
    for n, f, i, j in np.ndindex(out.shape):  # an image, a filter, and a place of the window
        group = f // (filters // groups)
        total = bias[f]
        for c in range(channels):
            for u, row in enumerate(down.cells(i)):
                for v, column in enumerate(across.cells(j)):
                    if 0 <= row < height and 0 <= column < width:
                        value = x[n, group * channels + c, row, column]
                    else:
                        value = 0  # padding
                    total += weights[f, c, u, v] * value
        out[n, f, i, j] = total
    return out


def conv2d_vectorized(
    x: Array, weights: Array, bias: Array, down: Slide, across: Slide, groups: int
) -> Array:
    """With each window as a row of a matrix, a group's weighted sums are one matrix product."""
    cells = weights[0].size  # that one filter reads in a window
    maps = padded(x, down, across).astype(weights.dtype, copy=False)
    matrix = im2col(maps, down, across)  # N × windows × (groups · cells)
    windows = matrix.mT.reshape(len(x), groups, cells, -1)  # N × groups × cells × windows
    filters = weights.reshape(groups, -1, cells)  # groups × filters of a group × cells
    sums: Array = (filters @ windows).reshape(len(x), -1, down.count, across.count)
    sums += bias[:, None, None]
    return sums


def im2col(x: Array, down: Slide, across: Slide) -> Array:
    """For each padded image, a matrix with a row for each window, in (channel, row, column) order.

    >>> im2col(np.array([[[[3, 9, 4], [8, 2, 7]]]]), Slide(2, kernel=2), Slide(3, kernel=2))
    array([[[3, 9, 8, 2],
            [9, 4, 2, 7]]])
    """
    windows = sliding_window_view(x, (down.span, across.span), axis=(2, 3))
    windows = windows[:, :, :: down.stride, :: across.stride, :: down.dilation, :: across.dilation]
    cells = windows.transpose(0, 1, 4, 5, 2, 3)  # with the places last, whole rows are copied
    return cells.reshape(len(x), -1, down.count * across.count).mT


def conv2d_in_chunks(
    x: Array, weights: Array, bias: Array, down: Slide, across: Slide, groups: int, dtype: DTypeLike
) -> Array:
    """The matrix repeats each cell many times, so it is built for some windows at a time."""
    out = np.empty((len(x), len(weights), down.count, across.count), dtype)
    cells_a_step = x.shape[1] * down.stride * across.stride
    cost = max(groups * weights[0].size, cells_a_step, len(weights))
    for images, rows, columns in chunks((len(x), *out.shape[2:]), MATRIX_AT_ONCE // cost):
        maps, slides = without_gaps(x[images], down.part(rows), across.part(columns))
        out[images, :, rows, columns] = conv2d_vectorized(maps, weights, bias, *slides, groups)
    return out


def conv2d(
    x: ArrayLike,
    weights: ArrayLike,
    bias: ArrayLike | None = None,
    stride: Ints = 1,
    padding: Padding = 0,
    dilation: Ints = 1,
    groups: int = 1,
    *,
    impl: str = "vectorized",
) -> Array:
    """The weighted sum of every window, for each filter, as PyTorch's `conv2d` gives it.

    >>> conv2d([[[[3, 9, 4], [8, 2, 7]]]], [[[[1, -1]]]])
    array([[[[-6,  5],
             [ 6, -5]]]])

    x: N×C×H×W, or C×H×W. weights: F×C×height×width, for F filters. bias: F. `stride`, `padding`
    and `dilation` are each n or (height, width). Padding holds zeros, and the kernel is not
    flipped. Returns N×F×h×w, or F×h×w. Integers give int64, exactly.

    `padding` may also be ((top, bottom), (left, right)), or "same": just enough for an output of
    the input's size ÷ stride, rounded up, with any extra cell at the bottom and right.

    `groups` cuts the channels and the filters into that many equal parts. Each filter reads only
    its own part, so it has C ÷ groups channels. With `groups=C`, the convolution is depthwise.
    """
    x = as_maps("conv2d", x)
    groups = checks.as_int("conv2d", "groups", groups, 1)
    weights = as_weights(weights, x, groups)
    bias = as_bias(bias, weights)
    down, across = as_slides("conv2d", x.shape, weights.shape[2:], stride, padding, dilation)
    shape = (*x.shape[:-3], len(weights), down.count, across.count)
    working, result = conv_types(x, weights, bias)
    checks.check_output("conv2d", shape, result.itemsize)
    check_window("conv2d", x.shape[-3], down, across, x.itemsize)
    loop = checks.wants_loop("conv2d", impl, math.prod(shape) * weights[0].size)
    if result.kind == "i" and largest_sum(x, weights, bias) < EXACT_IN_FLOAT64 and not loop:
        working = np.dtype(np.float64)  # NumPy's fast matrix product takes only floats

    images = x if x.ndim == 4 else x[None]
    weights, bias = weights.astype(working, copy=False), bias.astype(working)
    arguments = images, weights, bias, down, across, groups
    with np.errstate(all="ignore"):  # inf and NaN are answers here
        out = conv2d_loop(*arguments) if loop else conv2d_in_chunks(*arguments, result)
        return out.reshape(shape).astype(result, copy=False)


def largest_sum(x: Array, weights: Array, bias: Array) -> float:
    """Return a size that no partial sum passes. One that int64 cannot hold is refused."""
    weights, bias = abs(weights.astype(float)), abs(bias.astype(float))
    largest = float(np.max(float(largest_absolute(x)) * weights.sum(axis=(1, 2, 3)) + bias))
    if largest > INT64_LIMIT:
        raise OperatorError(
            f"conv2d: a sum could reach {largest:.3g}, which int64 cannot hold. Pass floats."
        )
    return largest


def largest_absolute(integers: Array) -> int:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0)))


def as_weights(weights: ArrayLike, x: Array, groups: int = 1, op: str = "conv2d") -> Array:
    weights = checks.as_array(op, "weights", weights)
    if weights.ndim != 4 or weights.size == 0:
        rule = (
            "four axes (filters, channels, height, width), none of them empty. "
            "For one kernel, pass weights[None, None]"
        )
        raise checks.wrong_shape(op, "weights", weights.shape, rule)
    channels, needed = x.shape[-3], groups * weights.shape[1]
    if channels != needed:
        message = (
            f"{op}: x has shape {x.shape} and weights {weights.shape}, "
            f"but their channels must agree: {channels} is not {needed}."
        )
        fitting, left_over = divmod(channels, weights.shape[1])
        if groups > 1:
            message += f" Each of the {groups} groups reads {weights.shape[1]}."
        if x.shape[-1] == needed:
            message += " If x has its channels last, pass np.moveaxis(x, -1, -3)."
        elif op == "conv2d" and left_over == 0 and len(weights) % fitting == 0:
            message += f" For a grouped convolution, pass groups={fitting}."
        raise OperatorError(message)
    if len(weights) % groups:
        raise OperatorError(
            f"{op}: groups is {groups}, but must divide the number of filters, {len(weights)}."
        )
    return weights


def as_bias(bias: ArrayLike | None, weights: Array, op: str = "conv2d") -> Array:
    if bias is None:
        return np.zeros(len(weights), weights.dtype)
    bias = checks.as_array(op, "bias", bias)
    if bias.shape != (len(weights),):
        rule = f"({len(weights)},): one number for each filter"
        raise checks.wrong_shape(op, "bias", bias.shape, rule)
    return bias


def conv_types(x: Array, weights: Array, bias: Array) -> tuple[DType, DType]:
    """The dtype of the running sum, and of the result."""
    result = np.result_type(x, weights, bias)
    if result.kind == "f":
        return np.result_type(result, np.float32), result
    wide = np.result_type(result, np.int64)  # or a sum of bytes would wrap at 256
    return wide, wide
