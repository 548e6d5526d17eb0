"""The arrays of a run: which cells a view stands for, and which have changed.

A cell's position is its number in reading order, as in `array.flat[position]`.
"""

import operator
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from opslib.ops.checks import Array, Shape, is_tensor, to_numpy

MAX_CELLS = 2**18  # each step compares every array, so a larger one is not tracked
POSITIONS = np.arange(MAX_CELLS)
NO_POSITIONS = POSITIONS[:0]


class Tracked:
    """One array or torch tensor, under the first name that it had.

    `live` is the function's own object, and `values` a copy made by the last `update`. Steps keep
    `values` and `unwritten`, so these are replaced and never changed in place.
    """

    def __init__(self, name: str, live: Any, values: Array, memory: Array = NO_POSITIONS) -> None:
        self.name = name
        self.live = live  # holding it keeps its id and its memory from being used again
        self.values = values
        self.memory = memory
        self.unwritten = NO_POSITIONS  # the positions that still hold what np.empty left there
        self.find_view = lru_cache(16)(self._find_view)  # a view is looked up at every step

    def subscript(self, axes: Iterable[object]) -> str:
        """Return an index as it would be typed."""
        separator = "][" if isinstance(self.live, list) else ", "
        return f"[{separator.join(map(str, axes))}]"

    def update(self) -> Array | None:
        """Copy the live values. Return the positions that changed, or None if it is another array.

        Bytes are compared, so that a NaN that stays is no change.
        """
        old, new = self.values, values_of(self.live)
        if (old.shape, old.dtype) != (new.shape, new.dtype):
            return None
        if old.tobytes() == new.tobytes():
            return NO_POSITIONS
        self.values = new.copy()
        return np.flatnonzero((as_bytes(old) != as_bytes(new)).any(axis=1))

    def positions_of(self, value: object) -> Array | None:
        """If `value` is this array or a view of it, return its cells' positions, in its shape."""
        view = memory_of(value)
        if view is None or not can_track(view) or self.live.shape != self.values.shape:
            return None
        if value is self.live:
            return all_positions(view)
        if view.dtype != self.memory.dtype or not np.may_share_memory(view, self.memory):
            return None
        return self.find_view(view.ctypes.data, view.shape, view.strides)

    def _find_view(self, start: int, shape: Shape, strides: Shape) -> Array | None:
        own, positions = self.by_address
        wanted = addresses(start, shape, strides)
        nearest = np.minimum(np.searchsorted(own, wanted), len(own) - 1)
        return np.asarray(positions[nearest]) if np.array_equal(own[nearest], wanted) else None

    @cached_property
    def by_address(self) -> tuple[Array, Array]:
        """The cells' addresses in ascending order, and the position of each."""
        own = addresses(self.memory.ctypes.data, self.memory.shape, self.memory.strides)
        return np.unique(own, return_index=True)


def can_track(array: Array) -> bool:
    """Subclasses such as masked arrays and matrices are left out: they index differently."""
    is_plain = type(array) in (np.ndarray, np.memmap)
    return is_plain and array.dtype.kind in "biuf" and array.size <= MAX_CELLS


def all_positions(array: Array) -> Array:
    return POSITIONS[: array.size].reshape(array.shape)


def addresses(start: int, shape: Shape, strides: Shape) -> Array:
    """Return where in memory each cell begins."""
    offsets = map(operator.mul, np.indices(shape, np.int64, sparse=True), strides)
    return np.asarray(sum(offsets, start))


def as_bytes(array: Array) -> Array:
    """Return one row of bytes for each cell."""
    return np.frombuffer(array.tobytes(), np.uint8).reshape(array.size, array.itemsize)


def is_array(value: object) -> bool:
    # `hasattr` rules most values out first, as each line of `is_tensor` counts for the limit.
    return isinstance(value, np.ndarray) or (hasattr(type(value), "detach") and is_tensor(value))


def values_of(array: object) -> Array:
    return array if isinstance(array, np.ndarray) else to_numpy(array)


def memory_of(value: Any) -> Array | None:
    """Return the NumPy array that shares the memory of an array or a tensor, if there is one."""
    if isinstance(value, np.ndarray):
        return value
    if not is_array(value):
        return None
    tensor = value.detach()
    try:
        if str(tensor.dtype) == "torch.bfloat16":  # NumPy has no such type, but has its width
            tensor = tensor.view(tensor.new_empty(0).short().dtype)
        # Once NumPy has seen a tensor it cannot grow, and an empty one is often meant to.
        return np.asarray(tensor) if tensor.numel() else None
    except (TypeError, RuntimeError):  # it is sparse, or on a GPU
        return None
