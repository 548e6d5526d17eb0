"""A window that slides over a padded map, as in convolution and max pooling."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from opslib.ops import checks
from opslib.ops.checks import Array, Ints, OperatorError, Shape

Pair: TypeAlias = tuple[int, int]
Padding: TypeAlias = Ints | Sequence[Sequence[int]] | str

MAX_PADDING = 1024
MAX_STEP = 2**31 - 1  # of a stride, a dilation or a kernel


@dataclass(frozen=True)
class Slide:
    """How the window moves along one side of the map.

    >>> down = Slide(length=5, kernel=3, stride=2, padding=1)
    >>> down.count, list(down.cells(0)), list(down.cells(2))
    (3, [-1, 0, 1], [3, 4, 5])
    """

    length: int  # of the side, without padding
    kernel: int
    stride: int = 1
    padding: int = 0  # at each end
    dilation: int = 1
    ceil_mode: bool = False
    extra: int = 0  # how much more padding the far end has; negative if it has less

    @property
    def end_padding(self) -> int:
        return self.padding + self.extra

    @property
    def padded_length(self) -> int:
        return self.padding + self.length + self.end_padding

    @property
    def span(self) -> int:
        """From the window's first cell to its last, gaps included."""
        return (self.kernel - 1) * self.dilation + 1

    @property
    def count(self) -> int:
        """How many places the window takes: the output's size along this side."""
        room = self.padded_length - self.span
        moves, left_over = divmod(room, self.stride)
        # ceil_mode allows one more window, which hangs over the end, but must start on the map.
        if self.ceil_mode and left_over and self.start(moves + 1) < self.length:
            moves += 1
        return moves + 1

    def start(self, place: int) -> int:
        return place * self.stride - self.padding

    def cells(self, place: int) -> range:
        """Return the cells read at one place. Those below 0, or from `length` up, are padding."""
        return range(self.start(place), self.start(place) + self.span, self.dilation)

    def all_cells(self) -> Array:
        """`cells` for all places at once, one place after the other."""
        return np.add.outer(np.arange(self.count) * self.stride, self.cells(0)).ravel()

    def reach(self, places: slice) -> range:
        """Return the cells from the first to the last that is read at some neighbouring places."""
        return range(self.start(places.start), self.start(places.stop - 1) + self.span)

    def part(self, places: slice) -> Self:
        """The slide over only those places. Where its padding is negative, cells are left out."""
        reach = self.reach(places)
        before, after = -reach.start, reach.stop - self.length
        return replace(self, padding=before, extra=after - before)


def padded(x: Array, down: Slide, across: Slide, fill: float = 0) -> Array:
    """The maps with their padding, which holds `fill`, on all four sides."""
    above, before = max(down.padding, 0), max(across.padding, 0)
    rows = slice(above - down.padding, max(down.length + down.end_padding, 0))
    columns = slice(before - across.padding, max(across.length + across.end_padding, 0))
    on_map = x[..., rows, columns]
    *others, height, width = on_map.shape
    if (height, width) == (down.padded_length, across.padded_length):
        return on_map
    maps = np.full((*others, down.padded_length, across.padded_length), fill, x.dtype)
    maps[..., above : above + height, before : before + width] = on_map
    return maps


def without_gaps(x: Array, down: Slide, across: Slide) -> tuple[Array, tuple[Slide, Slide]]:
    """Lay dilated windows side by side, since their gaps could be most of the padded map."""
    if down.dilation == across.dilation == 1:
        return x, (down, across)
    rows, columns = down.all_cells(), across.all_cells()
    nearest_rows, nearest_columns = (
        rows.clip(0, down.length - 1),
        columns.clip(0, across.length - 1),
    )
    maps = x[:, :, nearest_rows[:, None], nearest_columns]
    maps[:, :, rows != nearest_rows, :] = 0
    maps[:, :, :, columns != nearest_columns] = 0
    down = Slide(len(rows), down.kernel, stride=down.kernel)
    across = Slide(len(columns), across.kernel, stride=across.kernel)
    return maps, (down, across)


def as_maps(op: str, x: object) -> Array:
    array = checks.as_array(op, "x", x)
    if array.ndim not in (3, 4):
        rule = "N×C×H×W, or C×H×W for one image. For one map, pass x[None, None]"
        raise checks.wrong_shape(op, "x", array.shape, rule)
    if 0 in array.shape[-3:]:
        raise checks.wrong_shape(op, "x", array.shape, "a channel, a row and a column")
    return array


def as_slides(
    op: str,
    shape: Shape,
    kernel_size: object,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    ceil_mode: bool = False,
) -> tuple[Slide, Slide]:
    """Check the window's options, and return how it slides down and across an H×W map."""
    kernels = checks.as_pair(op, "kernel_size", kernel_size, 1, MAX_STEP)
    strides = checks.as_pair(op, "stride", stride, 1, MAX_STEP)
    paddings = as_padding(op, padding)
    dilations = checks.as_pair(op, "dilation", dilation, 1, MAX_STEP)
    slides = []
    for side, length in enumerate(shape[-2:]):
        slide = Slide(length, kernels[side], strides[side], 0, dilations[side], ceil_mode)
        before, after = paddings[side] if paddings else same_padding(slide)
        checks.as_int(op, "padding", after, 0, MAX_PADDING)
        slides.append(replace(slide, padding=before, extra=after - before))
    down, across = slides
    if down.count < 1 or across.count < 1:
        raise OperatorError(
            f"{op}: the window spans {down.span}×{across.span} cells, but the map has only "
            f"{down.padded_length}×{across.padded_length}, padding included. "
            "Use a smaller window, or more padding."
        )
    return down, across


def as_padding(op: str, padding: Any) -> tuple[Pair, Pair] | None:
    """Return ((top, bottom), (left, right)), or None for "same", which depends on the map."""
    if not isinstance(padding, str):
        shape = checks.as_array(op, "padding", padding).shape
        if shape == (2, 2):
            rows = checks.as_pair(op, "padding[0]", padding[0], 0, MAX_PADDING)
            return rows, checks.as_pair(op, "padding[1]", padding[1], 0, MAX_PADDING)
        if shape in [(), (1,), (2,)]:
            height, width = checks.as_pair(op, "padding", padding, 0, MAX_PADDING)
            return (height, height), (width, width)
    elif padding == "same":
        return None
    rule = "n, (height, width), ((top, bottom), (left, right)) or 'same'"
    raise checks.must_be(op, "padding", padding, rule)


def same_padding(slide: Slide) -> Pair:
    """Return the least padding that gives ceil(length / stride) outputs, as TensorFlow does.

    The extra cell of an odd total goes to the far end.

    >>> same_padding(Slide(length=4, kernel=3, stride=2))
    (0, 1)
    """
    outputs = math.ceil(slide.length / slide.stride)
    total = max((outputs - 1) * slide.stride + slide.span - slide.length, 0)
    return total // 2, total - total // 2


def check_window(op: str, channels: int, down: Slide, across: Slide, itemsize: int) -> None:
    what = f"one window of {channels}×{down.kernel}×{across.kernel} cells"
    size = channels * down.kernel * across.kernel * itemsize
    checks.check_bytes(op, what, size, "Use a smaller window.")
