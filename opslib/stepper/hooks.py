"""What rewritten expressions call. Each records the cells that it touches, and changes nothing."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any, TypeVar

import numpy as np

from opslib.stepper.arrays import is_array, memory_of
from opslib.stepper.callables import as_call, is_own, module_of
from opslib.stepper.indexing import Indexed, select
from opslib.stepper.lists import is_row
from opslib.stepper.phrases import describe
from opslib.stepper.recorder import Recorder
from opslib.stepper.rewrite import Compiler
from opslib.stepper.steps import Cells

T = TypeVar("T")

INSPECT_THEIR_CALLER = (super, locals, globals, vars, dir, eval, exec)
# The library functions and methods that are given an array or a list, but read none of its cells.
READ_NO_CELL = {"len", "type", "isinstance", "id", "bool", "iter", "map", "filter", "asarray"}
READ_NO_CELL |= {"shape", "ndim", "size", "dim", "numel", "stride", "is_contiguous", "setflags"}
READ_NO_CELL |= {"zeros_like", "ones_like", "full_like", "empty_like", "fill", "fill_", "zero_"}
READ_NO_CELL |= {"append", "extend", "insert", "pop", "clear", "shares_memory", "may_share_memory"}


class Hooks:
    """`home` is the name of the stepped function's module."""

    def __init__(self, recorder: Recorder, home: str) -> None:
        self.recorder = recorder
        self.home = home
        self.compiler = Compiler(self)
        self.thread: int | None = threading.get_ident()

    def close(self) -> None:
        """Turn the hooks off, since a rewritten closure or generator may outlive the run."""
        self.thread = None
        del self.recorder, self.compiler  # the garbage collector finds no cycle through code

    @property
    def is_on(self) -> bool:
        return self.thread == threading.get_ident() and not self.recorder.budget.stopped

    def locate(self, value: object) -> Cells | None:
        """Return a value's cells, if it is tracked and a step is being recorded."""
        return self.recorder.variables.locate(value) if self.is_on and self.recorder.step else None

    def named(self, value: T, name: str, is_read: bool) -> T:
        """Track an array that is not a local variable, and record a read of a whole array."""
        if (isinstance(value, list) or is_array(value)) and self.is_on and self.recorder.step:
            if name:
                self.recorder.variables.track_other(name, value)
            if is_read:
                self.recorder.read(self.locate(value))
        return value

    def indexed(self, value: Any, is_final: bool) -> Any:
        return Indexed(self.recorder, value, is_final) if self.locate(value) else value

    def iterate(self, items: Any) -> Any:
        """Return an iterable that records a read of each cell or row that it yields."""
        is_tracked = not isinstance(items, np.flatiter) and self.locate(items)
        return self.each_item(items, enumerate(items)) if is_tracked else items

    def each_item(self, items: object, numbered: Iterable[tuple[int, T]]) -> Iterator[T]:
        for index, value in numbered:
            if whole := self.locate(items):
                self.recorder.read(select(whole, index), describe(value))
            yield value

    def callee(self, function: Any) -> Any:
        """Return what to call in place of `function`: for a helper, its rewritten copy."""
        if not self.is_on:
            return function
        call = as_call(function)
        if call and is_own(module_of(call), self.home) and (copy := self.compiler.rewritten(call)):
            return copy
        if not callable(function) or any(function is each for each in INSPECT_THEIR_CALLER):
            return function
        return partial(self.call_library, function)

    def call_library(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a function that has no steps, and record a read of each array that it gets."""
        if function is enumerate or function is zip:
            return function(*map(self.iterate, args), **kwargs)
        result = function(*args, **kwargs)
        if function is reversed and self.locate(args[0]):
            return self.each_item(args[0], zip(count(len(args[0]) - 1, -1), result))
        if (function is np.empty or function is np.empty_like) and self.is_on:
            self.recorder.variables.mark_unwritten(result)
        name = getattr(function, "__name__", "")
        inputs = [getattr(function, "__self__", None), *args]
        inputs += [value for keyword, value in kwargs.items() if keyword != "out"]
        if name.endswith(("concatenate", "stack", "cat")) and args and is_row(args[0]):
            inputs += args[0]
        for value in inputs:
            if cells := self.locate(value):
                if name not in READ_NO_CELL and not is_view(result, value):
                    self.recorder.read(cells)
                if isinstance(value, list):  # after `pop`, x[-1] is another cell
                    self.recorder.find_writes(cells.array)
        return result


def is_view(result: object, given: object) -> bool:
    """Whether a call has only made a view. One that works in place returns the array itself."""
    ours, theirs = memory_of(result), memory_of(given)
    if result is given or ours is None or theirs is None:
        return False
    return np.may_share_memory(ours, theirs)
