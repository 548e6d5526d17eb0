"""Large arrays are worked on a chunk at a time, so that NumPy's temporary arrays stay small."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from opslib.ops.checks import Array, Index, Shape, first_where

Slices: TypeAlias = tuple[slice, ...]

CELLS_AT_ONCE = 2**18  # a chunk of this size stays in cache between passes
MAX_ROW_BYTES = 2**20  # of a row that moves as one element


def slices(count: int, most: int) -> list[slice]:
    """`count` places, cut into slices of `most`, or of 1 if that is 0.

    >>> slices(5, 3)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    step = max(most, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def chunks(shape: Shape, most: int, whole: Shape = ()) -> Iterator[Slices]:
    """Chunks of at most `most` cells that cover an array in reading order.

    The axes in `whole` are never cut, even if a chunk is then larger.

    >>> [np.zeros((2, 3, 4))[chunk].shape for chunk in chunks((2, 3, 4), 8)]
    [(1, 2, 4), (1, 1, 4), (1, 2, 4), (1, 1, 4)]
    """
    if 0 in shape:
        return iter([])
    room = most // math.prod(shape[axis] for axis in whole)
    cuts = []
    for axis in reversed(range(len(shape))):  # the last axis is filled first
        if axis in whole:
            cuts.append([slice(0, None)])
        else:
            cuts.append(slices(shape[axis], room))
            room //= shape[axis]
    return itertools.product(*reversed(cuts))


def by_size(heights: Array, widths: Array) -> Iterator[tuple[tuple[int, int], Array]]:
    """Yield each distinct size, by height and then by width, with the places that have it.

    Rectangles of one size can be worked on as one array. Empty ones are left out.
    """
    keys = heights * (widths.max(initial=0) + 1) + widths
    for places in groups_of(keys):
        height, width = int(heights[places[0]]), int(widths[places[0]])
        if height and width:
            yield (height, width), places


def groups_of(keys: Array) -> list[Array]:
    """For each distinct key, in rising order, the places that hold it."""
    order = np.argsort(keys, kind="stable")
    changes = np.flatnonzero(np.diff(keys[order])) + 1
    return np.split(order, changes) if len(keys) else []


def find_first(array: Array, test: Callable[[Array], Array]) -> Index | None:
    """The index of the first cell that `test` flags, or None."""
    for chunk in chunks(array.shape, CELLS_AT_ONCE):
        flags = np.asarray(test(np.asarray(array[chunk])))
        if flags.any():
            within = first_where(flags)
            return tuple(cut.start + i for cut, i in zip(chunk, within, strict=True))
    return None


def copy_rows(source: Array, destination: Array) -> None:
    """`destination[...] = source`, but quicker where the rows are short."""
    row_bytes = source.shape[-1] * source.itemsize
    rows_are_unbroken = source.strides[-1] == destination.strides[-1] == source.itemsize
    if source.dtype == destination.dtype and rows_are_unbroken and 0 < row_bytes <= MAX_ROW_BYTES:
        row = np.dtype((np.void, row_bytes))  # NumPy moves a row faster as one opaque element
        source, destination = source.view(row), destination.view(row)
    destination[...] = source
