"""A subscript of a tracked array: which cells it touches, and what about it may surprise."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from opslib.ops.checks import Index
from opslib.stepper.arrays import all_positions, memory_of, values_of
from opslib.stepper.lists import NO_CELL, is_row
from opslib.stepper.phrases import describe
from opslib.stepper.recorder import Recorder
from opslib.stepper.steps import Cells

T = TypeVar("T")


@dataclass
class Indexed:
    """A proxy for a tracked array or list, which records one subscript operation."""

    recorder: Recorder
    value: Any
    is_final: bool  # False where the result is indexed again, and so is not yet read

    def __getitem__(self, key: object) -> object:
        result, cells = self.run(key, lambda: self.value[key])
        if cells and cells.positions.ndim == 0:
            self.recorder.read(cells, describe(result))
        elif self.is_final or not self.recorder.variables.locate(result):
            self.recorder.read(cells)
        return result

    def __setitem__(self, key: object, new: object) -> None:
        self.recorder.read(self.recorder.variables.locate(new))
        _, cells = self.run(key, lambda: operator.setitem(self.value, key, new))
        # Such a list may have another shape now, so its writes are found when the step ends.
        may_reshape = is_row(self.value) and (is_row(new) or isinstance(key, slice))
        if cells and self.recorder.step and not may_reshape:
            self.recorder.write(cells)
            self.recorder.step.remarks += wrapped_value(new, cells.array.values.dtype)

    def __delitem__(self, key: object) -> None:
        del self.value[key]

    def run(self, key: object, subscript: Callable[[], T]) -> tuple[T, Cells | None]:
        """Run the real subscript, and return its result with the cells that it touched."""
        view, step = self.recorder.variables.locate(self.value), self.recorder.step
        if view is None or step is None:
            return subscript(), None
        parts = key if isinstance(key, tuple) else (key,)
        try:
            result = subscript()
        except IndexError:
            if index := outside(parts, view):
                step.outside = (view.array, index)
                step.names.setdefault(view.array, self.recorder.variables.name_of(view.array))
            raise
        step.remarks += wrapped_indices(parts)
        return result, select(view, key)


def select(view: Cells, key: Any) -> Cells | None:
    """Return the cells that a key selects. Indexing their positions applies NumPy's own rules."""
    is_list = isinstance(view.array.live, list)
    if is_list and isinstance(key, bool):
        key = int(key)  # to a list True is the index 1, but to NumPy it is a mask
    try:
        positions = np.asarray(view.positions[key])
    except IndexError:  # a list that a callback has just made longer
        return None
    if is_list and positions.ndim > 0:
        positions = positions[view.array.values.flat[positions] != NO_CELL]
    return view._replace(positions=positions)


def wrapped_indices(parts: tuple[object, ...]) -> Iterator[str]:
    """Yield a sentence for each negative index. A slice's negative stop surprises nobody."""
    for part in parts:
        start = np.asarray(part.start if isinstance(part, slice) else part)
        if start.dtype.kind == "i" and start.size and start.min() < 0:
            yield f"Index −{-int(start.min())} wraps around: it counts from the end."


def wrapped_value(new: object, dtype: np.dtype[Any]) -> Iterator[str]:
    """Yield a sentence if a value that was stored is too large or too small for an integer type."""
    if dtype.kind not in "iu" or not (np.isscalar(new) or memory_of(new) is not None):
        return
    given = values_of(new)
    if given.dtype.kind in "iuf":
        for value in given[(given < np.iinfo(dtype).min) | (given > np.iinfo(dtype).max)][:1]:
            fate = "changes" if given.dtype.kind == "f" else "wraps around"
            yield f"The value {value} does not fit in {dtype}, so it {fate}.".replace(" -", " −")


def outside(parts: tuple[Any, ...], view: Cells) -> Index:
    """Return the array's index for a key that is out of range, or () if that is not plain to see.

    It is plain for integers and slices, on the array itself or on a row such as `x[1]`.
    """
    sizes = view.positions.shape
    is_plain = all(isinstance(part, int | np.integer | slice) for part in parts)
    if not (is_plain and len(parts) <= len(sizes) <= len(view.shape) and all(view.shape + sizes)):
        return ()
    leading = view.first[: len(view.shape) - len(sizes)]
    row = all_positions(view.array.values)[leading]
    if is_row(view.array.live):
        row = row[: sizes[0]]  # a ragged list's row may be shorter than the others
    if not np.array_equal(row, view.positions):
        return ()
    index = [0] * len(sizes)
    for axis, part in enumerate(parts):
        if not isinstance(part, slice):
            index[axis] = int(part) + (sizes[axis] if -sizes[axis] <= part < 0 else 0)
    return (*leading, *index)
