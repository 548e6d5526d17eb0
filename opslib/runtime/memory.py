"""Tensors that are never alive together can use the same bytes."""

from typing import NamedTuple, Self

import numpy as np

from opslib.ops.checks import OperatorError, as_int, check_bytes
from opslib.runtime.tensor import Tensor, as_tensor

ALIGNMENT = 16  # one vector register


class Placement(NamedTuple):
    name: str
    first: int
    last: int
    offset: int
    size: int


class MemoryPool:
    """Lends bytes to tensors for the length of a `with` block.

    >>> pool = MemoryPool()
    >>> for step in range(3):
    ...     pool.manage(Tensor(100, "float64"), step, step + 1)
    >>> pool.peak_bytes, pool.bytes_without_reuse
    (1600, 2400)
    """

    def __init__(self) -> None:
        self._lifetimes: dict[Tensor, tuple[str, int, int]] = {}  # name, first and last step
        self.acquired = False

    def manage(self, tensor: Tensor, first: int, last: int, name: str = "") -> None:
        """Take over a tensor that is alive from step `first` to step `last`, both included."""
        tensor = as_tensor("MemoryPool", tensor)
        first = as_int("MemoryPool", "first", first, 0)
        last = as_int("MemoryPool", "last", last, first)
        self._require_released()
        if tensor._pooled or tensor._buffer is not None:
            raise OperatorError(f"MemoryPool: {tensor} already has a pool, or bytes of its own.")
        tensor._pooled = True
        self._lifetimes[tensor] = name or f"tensor {len(self._lifetimes)}", first, last

    def plan(self) -> dict[Tensor, Placement]:
        """Largest first, each tensor takes the lowest gap that is free for its whole life."""
        placed: dict[Tensor, Placement] = {}
        for tensor in sorted(self._lifetimes, key=lambda t: -t.nbytes):
            name, first, last = self._lifetimes[tensor]
            offset, size = 0, aligned(tensor.nbytes)
            for other in sorted(placed.values(), key=lambda placement: placement.offset):
                alive_together = other.first <= last and first <= other.last
                if alive_together and other.offset < offset + size:
                    offset = max(offset, other.offset + other.size)
            placed[tensor] = Placement(name, first, last, offset, size)
        return {tensor: placed[tensor] for tensor in self._lifetimes}

    @property
    def peak_bytes(self) -> int:
        return max((place.offset + place.size for place in self.plan().values()), default=0)

    @property
    def bytes_without_reuse(self) -> int:
        return sum(aligned(tensor.nbytes) for tensor in self._lifetimes)

    def __enter__(self) -> Self:
        self._require_released()
        peak = self.peak_bytes
        check_bytes("MemoryPool", "the pool", peak, "Keep fewer or smaller tensors alive together.")
        arena = np.zeros(peak, np.uint8)
        for tensor, place in self.plan().items():
            tensor._buffer = arena[place.offset : place.offset + tensor.nbytes]
        self.acquired = True
        return self

    def __exit__(self, *error: object) -> None:
        for tensor in self._lifetimes:
            tensor._buffer = None
        self.acquired = False

    def _require_released(self) -> None:
        if self.acquired:
            raise OperatorError("MemoryPool: the pool is acquired. First leave its `with` block.")


def aligned(size: int) -> int:
    spare = -size % ALIGNMENT
    return size + spare
