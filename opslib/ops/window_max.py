"""The maximum of many rectangles of one image, in four look-ups each, and where it stands.

A table holds the maximum of every window of one size, whose sides are powers of two. Four such
windows, one pushed into each corner, cover any rectangle up to twice as tall and wide. They
overlap, which does a maximum no harm.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opslib.ops.checks import Array
from opslib.ops.chunks import CELLS_AT_ONCE, by_size, chunks


@dataclass(eq=False)
class Bins:
    """Bin i covers `map[top[i]:bottom[i], left[i]:right[i]]`. It may be empty."""

    top: Array
    bottom: Array
    left: Array
    right: Array

    @classmethod
    def of_grids(cls, top: Array, bottom: Array, left: Array, right: Array) -> Self:
        """From K×P row edges and K×Q column edges: K×P×Q bins, in reading order."""
        edges = top[:, :, None], bottom[:, :, None], left[:, None, :], right[:, None, :]
        return cls(*(grid.ravel() for grid in np.broadcast_arrays(*edges)))

    @cached_property
    def region(self) -> tuple[slice, slice]:
        """The rows and the columns of the smallest rectangle round them all."""
        return slice(self.top.min(), self.bottom.max()), slice(self.left.min(), self.right.max())

    @cached_property
    def by_window(self) -> dict[tuple[int, int], tuple[Array, list[Array]]]:
        """The bins, grouped by the largest window that fits, with sides that are powers of two.

        With them come the places of that window in their four corners, as y·W + x in `region`.
        """
        rows, columns = self.region
        heights = power_of_two_in(self.bottom - self.top)
        widths = power_of_two_in(self.right - self.left)
        groups = {}
        for (tall, wide), chosen in by_size(heights, widths):
            ys = self.top[chosen] - rows.start, self.bottom[chosen] - tall - rows.start
            xs = self.left[chosen] - columns.start, self.right[chosen] - wide - columns.start
            corners = [y * (columns.stop - columns.start) + x for y in ys for x in xs]
            groups[tall, wide] = chosen, corners
        return groups


def power_of_two_in(lengths: Array) -> Array:
    """The largest power of two that fits in each length, or 0 for a length of 0."""
    _, exponents = np.frexp(lengths)  # as log2, but with no rounding error
    return np.asarray((1 << exponents.astype(np.int64)) // 2)


def window_max(image: Array, bins: Bins) -> Array:
    """For a C×H×W image, return the maxima as bins × C. An empty bin gives 0."""
    image = image[:, *bins.region]
    channels, _, width = image.shape
    maxima = np.zeros((len(bins.top), channels), image.dtype)
    # Channels last: one look-up then fetches a run of neighbours in memory.
    table = strips = np.ascontiguousarray(image.transpose(1, 2, 0)).reshape(-1, channels)
    tall = wide = 1
    for window, (chosen, corners) in bins.by_window.items():  # rising: each table makes the next
        while tall < window[0]:
            table = strips = np.fmax(strips[: -tall * width], strips[tall * width :])
            tall, wide = 2 * tall, 1
        while wide < window[1]:
            # Windows that run off a row's end wrap into the next row, but are never looked up.
            table = np.fmax(table[:-wide], table[wide:])
            wide *= 2
        best = table.take(corners[0], axis=0)
        for corner in corners[1:]:
            np.fmax(best, table.take(corner, axis=0), out=best)
        maxima[chosen] = best
    return maxima


def locate_maxima(image: Array, bins: Bins, maxima: Array) -> Array:
    """Return the first place, y·W + x, that holds each of `maxima`, or −1 in an empty bin."""
    channels, _, width = image.shape
    places = np.full(maxima.shape, -1, np.int64)
    for (tall, wide), alike in by_size(bins.bottom - bins.top, bins.right - bins.left):
        windows = sliding_window_view(image, (tall, wide), axis=(1, 2))
        for some, block in chunks((len(alike), channels), CELLS_AT_ONCE // (tall * wide)):
            chosen = alike[some]
            top, left = bins.top[chosen], bins.left[chosen]
            cells = windows[block, top, left].reshape(-1, len(chosen), tall * wide)
            is_maximum = cells == maxima[chosen, block].T[:, :, None]
            y, x = np.divmod(is_maximum.argmax(axis=2), wide)  # the first cell, if all are NaN
            places[chosen, block] = ((top + y) * width + left + x).T
    return places
