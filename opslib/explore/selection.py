"""The selected cell: keeping it inside an array, and moving it with the keys."""

import math

import numpy as np

from opslib.ops.checks import Index, Shape, as_ints
from opslib.ops.reshape import index_at

# Rows down, and columns to the right.
ARROWS = {"ArrowLeft": (0, -1), "ArrowRight": (0, 1), "ArrowUp": (-1, 0), "ArrowDown": (1, 0)}


def inside(op: str, name: str, index: object, shape: Shape) -> Index:
    """Clip an index to a shape, so that a selection survives a new one. None is the first cell."""
    given = () if index is None else as_ints(op, name, index)
    padded = (0,) * len(shape) + given
    last_axes = padded[len(given) :]
    return tuple(max(min(i, size - 1), 0) for i, size in zip(last_axes, shape, strict=True))


def moved(index: Index, shape: Shape, key: str) -> Index:
    """Return the index after an arrow key. It moves in reading order, from block to block."""
    if key not in ARROWS or not shape or 0 in shape:
        return index
    down, right = ARROWS[key]
    row_length = shape[-1] if len(shape) > 1 else 1
    position = position_of(index, shape) + down * row_length + right
    if 0 <= position < math.prod(shape):
        return index_at(position, shape)
    return index


def position_of(index: Index, shape: Shape) -> int:
    """Return how many cells come before this one in reading order."""
    if not shape or 0 in shape:
        return 0
    return int(np.ravel_multi_index(index, shape))
