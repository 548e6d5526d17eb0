"""Tracks nested lists of numbers as if they were an array. They may be ragged, and may grow."""

import math
import operator
from numbers import Real
from typing import Any

import numpy as np

from opslib.ops.checks import Array
from opslib.stepper.arrays import NO_POSITIONS, Tracked, all_positions

MAX_LIST_CELLS, MAX_LIST_AXES = 2**12, 8
NO_CELL = ""  # pads the shorter rows


class TrackedList(Tracked):
    def update(self) -> Array | None:
        old, new = self.values, as_table(self.live)
        if new is None or (new.ndim != old.ndim and old.size):
            return None
        if old.shape == new.shape and old.tobytes() == new.tobytes():  # the very same objects
            return NO_POSITIONS
        self.values = new
        if np.sum(new != NO_CELL) < np.sum(old != NO_CELL):
            return NO_POSITIONS  # a deletion shifts values, but writes no new one
        before = np.full(new.shape, NO_CELL, object)
        if old.size:
            shared = tuple(map(slice, np.minimum(old.shape, new.shape)))
            before[shared] = old[shared]
        is_replaced = np.array(list(map(operator.is_not, before.flat, new.flat)), bool)
        return np.flatnonzero(is_replaced & (new != NO_CELL).ravel())

    def positions_of(self, value: object) -> Array | None:
        return find_row(value, self.live, all_positions(self.values)) if is_row(value) else None


def as_table(items: list[object]) -> Array | None:
    """Return nested lists of numbers as an array of objects, and None for other lists.

    >>> as_table([[1, 2.5], [3]]).tolist()
    [[1, 2.5], [3, '']]
    """
    shape: list[int] = []
    level: list[Any] = [items]
    while level and all(is_row(row) or row is NO_CELL for row in level):
        shape.append(width := max(map(len, level)))
        if math.prod(shape) > MAX_LIST_CELLS or len(shape) > MAX_LIST_AXES:
            return None
        level = [cell for row in level for cell in [*row, *[NO_CELL] * (width - len(row))]]
    kinds = {type(cell) for cell in level if cell is not NO_CELL}
    if not all(issubclass(kind, Real | np.bool_ | None) for kind in kinds):
        return None
    return np.array(level, object).reshape(shape)


def is_row(value: Any) -> bool:
    return type(value) in (list, tuple)


def find_row(wanted: Any, items: Any, positions: Array) -> Array | None:
    """Return the positions of a list or one of its rows. A list has no address, but an identity."""
    if items is wanted:
        return positions[: len(items)]
    if positions.ndim > 1 and is_row(items):
        for i, row in enumerate(items[: len(positions)]):
            may_hold = row is wanted or positions.ndim > 2
            if may_hold and (found := find_row(wanted, row, positions[i])) is not None:
                return found
    return None
