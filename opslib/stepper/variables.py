"""The variables of the functions that are running, and the arrays that they name."""

from collections.abc import Collection
from dataclasses import dataclass, field
from types import FrameType
from weakref import WeakValueDictionary

import numpy as np

from opslib.ops.checks import Array
from opslib.stepper.arrays import Tracked, as_bytes, can_track, is_array, memory_of, values_of
from opslib.stepper.limits import Budget
from opslib.stepper.lists import TrackedList, as_table, is_row
from opslib.stepper.phrases import Phrase, describe, describe_shape
from opslib.stepper.source import Source, Statement
from opslib.stepper.steps import Cells


@dataclass
class Scope:
    """One running function."""

    source: Source
    frame: FrameType
    statement: Statement | None = None  # the one that it has reached
    values: dict[str, object] = field(default_factory=dict)
    phrases: dict[str, Phrase] = field(default_factory=dict)
    arrays: dict[str, Tracked] = field(default_factory=dict)  # also globals and attributes


class Variables:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.stack: list[Scope] = []
        self.known: dict[int, Tracked] = {}  # by the id of the live array or list
        self.empties: WeakValueDictionary[int, Array] = WeakValueDictionary()  # from np.empty

    def arrays(self) -> list[Tracked]:
        """Return the tracked arrays that the running functions hold, or hold a view of."""
        return list(dict.fromkeys(each for scope in self.stack for each in scope.arrays.values()))

    def forget(self, array: Tracked) -> None:
        del self.known[id(array.live)]
        for scope in self.stack:
            scope.arrays = {name: each for name, each in scope.arrays.items() if each is not array}

    def name_of(self, array: Tracked) -> str:
        """Return the array's current name, which `a, b = b, a` or a call may have changed."""
        inner = self.stack[-1]
        for scope in reversed(self.stack):
            for name, each in scope.arrays.items():
                if each is array and scope.values.get(name, array.live) is array.live:
                    return f"outer {name}" if scope is not inner and name in inner.arrays else name
        return f"old {array.name}" if array.name in inner.arrays | inner.values else array.name

    def locate(self, value: object) -> Cells | None:
        """Return the cells that an array, a list or a part of one stands for, if it is tracked."""
        if isinstance(value, np.flatiter):
            whole = self.locate(value.base)
            return whole and whole._replace(positions=whole.positions.ravel())
        if not (is_row(value) or is_array(value)):
            return None
        own = self.known.get(id(value))
        candidates = [array for array in self.arrays() if array is not own]
        if own:  # once a list is put into another, it is a row of that one
            candidates = [*candidates, own] if is_row(value) else [own]
        for array in candidates:
            if (positions := array.positions_of(value)) is not None:
                return Cells(array, positions, array.values.shape)
        return None

    def track(self, name: str, value: object) -> Cells | None:
        """Return a value's cells. An array or a list of numbers that is new is tracked from now."""
        if (cells := self.locate(value)) or id(value) in self.known:
            return cells
        memory = memory_of(value)
        if memory is not None and memory.ndim > 0 and can_track(memory):
            array = Tracked(name, value, values_of(value).copy(), memory)
            if {id(memory), id(memory.base)} & set(self.empties):
                array.unwritten = np.flatnonzero((as_bytes(memory) == filler(memory)).all(axis=1))
        elif type(value) is list and (table := as_table(value)) is not None:
            array = TrackedList(name, value, table)
        else:
            return None
        self.known[id(value)] = array
        self.budget.spend("remembered cells", array.values.size)
        return self.locate(value)

    def track_other(self, name: str, value: object) -> None:
        """Track an array that the innermost function names, if it is not a local variable."""
        scope = self.stack[-1]
        cells = None if name in scope.values else self.track(name, value)
        if cells and cells.array.live is value:
            scope.arrays[name] = cells.array

    def mark_unwritten(self, array: Array) -> None:
        """Fill an array from np.empty with a fixed byte, by which its unwritten cells are known."""
        if can_track(array):
            array.ravel("K").view(np.uint8)[:] = filler(array)
            self.empties[id(array)] = array

    def read(self, assigned: Collection[str], written: Collection[Tracked] = ()) -> dict[str, bool]:
        """Read the innermost function's variables, and the globals that it has just assigned.

        Return those that differ, as `Step.changed` holds them. An array in `written` is left out.
        """
        scope = self.stack[-1]
        old_values, old_phrases, module = scope.values, scope.phrases, scope.frame.f_globals
        values = dict(scope.frame.f_locals)
        values |= {name: module[name] for name in assigned if name not in values and name in module}
        values.pop("_", None)
        located = {}
        for name, value in values.items():
            if not isinstance(value, tuple) and (cells := self.track(name, value)):
                located[name] = cells
                scope.arrays[name] = cells.array  # at once, as the next may be a view of it
        for name in scope.arrays.keys() - located.keys():
            # After `node = ...`, `node.values` is another array.
            if name in old_values or name in assigned or name.partition(".")[0] in assigned:
                del scope.arrays[name]
        scope.values = values
        scope.phrases = {name: self.phrase(values[name], located.get(name)) for name in values}
        changed = {}
        for name, phrase in scope.phrases.items():
            if name in assigned or name not in old_values or old_values[name] is not values[name]:
                changed[name] = True
            elif scope.arrays.get(name) not in written and differ(phrase, old_phrases[name]):
                changed[name] = False
        return changed

    def phrase(self, value: object, cells: Cells | None) -> Phrase:
        if cells is None or is_row(value):
            return describe(value)
        phrase = describe_shape(value) if cells.has_unwritten else describe(value)
        if value is cells.array.live or not cells.positions.ndim:
            return phrase
        return [*phrase, f" (a view of {self.name_of(cells.array)})"]


def differ(old: Phrase, new: Phrase) -> bool:
    return old != new and repr(old) != repr(new)  # as text, a NaN equals itself


def filler(array: Array) -> int:
    return 1 if array.dtype == bool else 0xA5
