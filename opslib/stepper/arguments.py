"""Keeps the caller's arguments as they were.

The function gets the real arrays, so their strides, shared memory and read-only flags are those of
a plain call, and their values are restored afterwards. Everything else is deep-copied.
"""

import copy
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

from opslib.ops.checks import Array, is_tensor
from opslib.stepper.arrays import is_array, memory_of
from opslib.stepper.callables import Call

T = TypeVar("T")


@contextmanager
def protected(call: Call) -> Iterator[Call]:
    """Yield the call to make, and restore its arrays at the end of the block."""
    arrays = arrays_in([call.args, call.keywords])
    memories = [memory for memory in map(memory_of, arrays.values()) if memory is not None]
    saved = [(memory, memory.copy()) for memory in memories if memory.flags.writeable]
    args = [copied(value, arrays) for value in call.args]
    keywords = {name: copied(value, arrays) for name, value in call.keywords.items()}
    try:
        yield partial(call.func, *args, **keywords)
    finally:
        for memory, before in saved:
            restore(memory, before)


def restore(array: Any, before: Array) -> None:
    if not array.flags.writeable:
        array.flags.writeable = True
    if (array.shape, array.dtype) != (before.shape, before.dtype):
        if array.flags.c_contiguous:  # flatten or empty it, so that the old dtype fits its bytes
            array.resize(array.size if array.nbytes == before.nbytes else 0, refcheck=False)
        if array.dtype != before.dtype:
            array.dtype = before.dtype
        if array.flags.forc:
            array.resize(before.shape, refcheck=False)
        else:
            array.shape = before.shape
    if array.tobytes() != before.tobytes():  # so that a mapped file stays untouched
        array[...] = before


def detached(result: T) -> T:
    """Return a copy, since the result may hold an array that is about to be restored."""
    # torch makes no deep copy of a computed tensor.
    clones = {key: each.clone() for key, each in arrays_in(result).items() if is_tensor(each)}
    return copied(result, clones)


def arrays_in(root: object) -> dict[int, Any]:
    """Return {id: array} for the arrays and tensors that a value holds at any depth."""
    waiting, seen = [root], {}
    while waiting:
        value = waiting.pop()
        is_data = not isinstance(value, type | FunctionType | ModuleType | FrameType)
        if is_data and id(value) not in seen:
            seen[id(value)] = value
            waiting += gc.get_referents(value)
    # A masked array is more than its values, so it is copied like any other object.
    return {key: each for key, each in seen.items() if is_array(each) and not hasattr(each, "mask")}


def copied(value: T, copies: dict[int, Any]) -> T:
    """Return a deep copy, or the value itself if it has none. `copies` is deepcopy's memo."""
    attempt = dict(copies)
    try:
        value = copy.deepcopy(value, attempt)
    except Exception:  # such as a generator or an open file
        return value
    copies.update(attempt)
    return value
