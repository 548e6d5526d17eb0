"""Max pooling: slide a window over each map, and keep the largest value in it."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array, DType, Ints
from opslib.ops.chunks import CELLS_AT_ONCE, chunks
from opslib.ops.windows import Padding, Slide, as_maps, as_slides, check_window, padded


def max_pool2d_loop(x: Array, down: Slide, across: Slide) -> Array:
    images, channels, height, width = x.shape
    out = np.zeros((images, channels, down.count, across.count), x.dtype)
    for n, channel, i, j in np.ndindex(out.shape):
        best = None  # not 0, which would beat every negative value
        for row in down.cells(i):
            for column in across.cells(j):
                if 0 <= row < height and 0 <= column < width:  # padding is skipped
                    value = x[n, channel, row, column]
                    if best is None or value > best or math.isnan(value):
                        best = value
        out[n, channel, i, j] = best
    return out


def max_pool2d_vectorized(x: Array, down: Slide, across: Slide) -> Array:
    """A window's maximum is the maximum of its columns' maxima."""
    shorter = pool_down(padded(x, down, across, lowest(x.dtype)), down)
    on_its_side = np.ascontiguousarray(shorter.mT)  # NumPy compares whole rows fastest
    return pool_down(on_its_side, across).mT


def pool_down(maps: Array, slide: Slide) -> Array:
    windows = sliding_window_view(maps, slide.kernel, axis=2)  # N×C×places×W×kernel
    return np.asarray(windows[:, :, :: slide.stride].max(axis=-1))


def max_pool2d_in_chunks(x: Array, down: Slide, across: Slide) -> Array:
    out = np.empty((*x.shape[:2], down.count, across.count), x.dtype)
    cells_a_place = math.prod(side.padded_length / side.count for side in (down, across))
    for *maps, rows, columns in chunks(out.shape, int(CELLS_AT_ONCE / cells_a_place)):
        slides = down.part(rows), across.part(columns)
        out[*maps, rows, columns] = max_pool2d_vectorized(x[*maps], *slides)
    return out


def lowest(dtype: DType) -> float:
    """A value for the padding that beats no other."""
    if dtype.kind == "f":
        return -math.inf
    if dtype.kind == "b":
        return False
    return int(np.iinfo(dtype).min)


def max_pool2d(
    x: ArrayLike,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Padding = 0,
    *,
    ceil_mode: bool = False,
    impl: str = "vectorized",
) -> Array:
    """The largest value of every window, as PyTorch's `max_pool2d` gives it.

    >>> max_pool2d([[[[3, 9, 4, 1], [8, 2, 7, 6]]]], 2)
    array([[[[9, 7]]]])

    x: N×C×H×W, or C×H×W. `kernel_size` and `stride` are each n or (height, width). Without a
    stride, the windows lie side by side. `padding` is as in `conv2d`, but never wins. A NaN does.
    `ceil_mode` keeps a last window that hangs over the end. The result has x's dtype.
    """
    x = as_maps("max_pool2d", x)
    ceil_mode = checks.as_flag("max_pool2d", "ceil_mode", ceil_mode)
    if stride is None:
        stride = kernel_size
    down, across = as_slides("max_pool2d", x.shape, kernel_size, stride, padding, 1, ceil_mode)
    for side in down, across:
        widest = max(side.padding, side.end_padding)
        if widest > side.kernel // 2:
            rule = f"at most half of the kernel's side of {side.kernel}, as in PyTorch"
            raise checks.must_be("max_pool2d", "padding", widest, rule)
    shape = (*x.shape[:-2], down.count, across.count)
    checks.check_output("max_pool2d", shape, x.itemsize)
    check_window("max_pool2d", 1, down, across, x.itemsize)
    visits = math.prod(shape) * down.kernel * across.kernel

    images = x if x.ndim == 4 else x[None]
    if checks.wants_loop("max_pool2d", impl, visits):
        return max_pool2d_loop(images, down, across).reshape(shape)
    return max_pool2d_in_chunks(images, down, across).reshape(shape)
