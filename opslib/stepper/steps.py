"""What a recording holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from opslib.ops.checks import Array, Index, Shape
from opslib.ops.reshape import index_at
from opslib.stepper.arrays import Tracked
from opslib.stepper.phrases import Phrase
from opslib.stepper.source import Source


class Cells(NamedTuple):
    """Some cells of a tracked array."""

    array: Tracked
    positions: Array
    shape: Shape  # the array's at the time, since a list can grow
    value: Phrase | None = None  # of a single cell or row, when it was read

    @property
    def indices(self) -> list[Index]:
        axes = np.unravel_index(self.positions.ravel(), self.shape)
        return list(zip(*(axis.tolist() for axis in axes), strict=True))

    @property
    def first(self) -> Index:
        return index_at(int(self.positions.flat[0]), self.shape)

    @property
    def has_unwritten(self) -> bool:
        unwritten = self.array.unwritten
        return unwritten.size > 0 and bool(np.isin(self.positions, unwritten).any())


def covered(group: Iterable[Cells], array: Tracked, shape: Shape) -> Array:
    """Return a mask of the group's cells that lie in this array, which now has this shape."""
    mask = np.zeros(shape, bool)
    for cells in (each for each in group if each.array is array):
        if cells.shape == shape:
            mask.flat[cells.positions] = True
        elif len(cells.shape) == len(shape):  # a list that has grown or shrunk since
            indices = np.array(cells.indices)
            mask[*indices[(indices < shape).all(axis=1)].T] = True
    return mask


class Snapshot(NamedTuple):
    """An array's name and values after a step."""

    title: str
    values: Array
    unwritten: Array


@dataclass(eq=False)
class Step:
    """One statement, and the state after it. A call to a helper cuts a statement into two steps."""

    source: Source
    lines: range  # counted from 0 at the `def`
    stack: list[str]  # the names of the running functions, from the outermost

    opening: Phrase = field(default_factory=list)  # such as "gets 4 from add"
    reads: list[Cells] = field(default_factory=list)
    writes: list[Cells] = field(default_factory=list)
    changed: dict[str, bool] = field(default_factory=dict)  # for a variable: is it set anew?
    printed: str = ""
    ending: Phrase = field(default_factory=list)  # such as "returns 4" or "ends its loop"
    raises: bool = False  # whether an exception begins here
    remarks: list[str] = field(default_factory=list)  # such as a warning, or that an index wraps
    outside: tuple[Tracked, Index] | None = None  # where an index that is out of range points

    variables: dict[str, Phrase] = field(default_factory=dict)
    names: dict[Tracked, str] = field(default_factory=dict)  # what it calls the arrays it touches
    arrays: dict[Tracked, Snapshot] = field(default_factory=dict)

    @property
    def is_in_helper(self) -> bool:
        return len(self.stack) > 1


class Recording(NamedTuple):
    steps: list[Step]
    result: object = None
    failure: str = ""  # what the function raised
    failed_at: Step | None = None
    stopped: str = ""  # why the recording ended before the function did
