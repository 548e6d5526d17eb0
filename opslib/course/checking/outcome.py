"""What one call gave, in a form that is small to keep and can be compared."""

import copy
import linecache
import numbers
import traceback
from collections.abc import Sized
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, NamedTuple

from opslib.course.checking.bytecode import is_library
from opslib.course.checking.values import Function, is_alike, leaves
from opslib.course.checking.writing import cut_short
from opslib.ops.checks import Array, to_numpy

MOST_VALUES = 10_000  # in an answer that is kept
LARGEST_INTEGER = 10**300  # one that is larger cannot be compared with a float


class Outcome(NamedTuple):
    """One of four kinds, each with its own `source`.

    numbers: an array. A single number and a rectangular list of numbers become one.
    other:   a copy of the value.
    opaque:  words for a value that is too large to keep, or cannot be compared.
    raised:  the error in words. The error itself would keep the function's variables alive.
    """

    kind: Literal["numbers", "other", "opaque", "raised"]
    name: str  # the type that was returned, or the built-in type that the error belongs to
    source: Any = None
    atol: float = 1e-5  # how far another outcome's floats may be from these

    def matches(self, expected: "Outcome", atol: float | None = None) -> bool:
        """Compare by shape and values, so a list can match an array. Nothing is broadcast."""
        if self.kind != expected.kind:
            return False
        if self.kind == "raised":
            return self.name == expected.name
        if self.kind == "numbers" and self.source.shape != expected.source.shape:
            return False
        if self.kind == "numbers" and self.source.tolist() == expected.source.tolist():
            return True  # the usual case, and quick
        return is_alike(self.source, expected.source, expected.atol if atol is None else atol)

    @property
    def number_type(self) -> type | None:
        """`bool`, `int` or `float`, if it holds any numbers."""
        if self.kind != "numbers" or self.source.size == 0:
            return None
        first = self.source.item(0)
        return type(first) if isinstance(first, int) else float


UNKNOWN = Outcome("opaque", "")


def outcome_of(function: Function, /, *arguments: object) -> Outcome:
    try:
        returned = function(*arguments)
    except (Exception, SystemExit) as error:
        family = next(cls for cls in type(error).__mro__ if cls.__module__ == "builtins")
        return Outcome("raised", family.__name__, describe_error(error))
    name = type(returned).__name__
    with suppress(Exception):  # a list that holds itself, or an object that refuses to be copied
        array = as_numbers(returned)
        if array is None:
            if can_be_kept(returned):
                return Outcome("other", name, copy.deepcopy(returned))
        elif array.size > MOST_VALUES:
            return Outcome("opaque", name, f"a result of shape {array.shape}")
        else:
            if isinstance(returned, list) and all(isinstance(row, tuple) for row in returned):
                name = "list of tuples"  # so that a card can write it as it was returned
            return Outcome("numbers", name, array.copy())
    return Outcome("opaque", name, f"a value of type {name}")


def as_numbers(value: object) -> Array | None:
    if isinstance(value, list | tuple | range) and len(value) > MOST_VALUES:
        return None
    try:
        array = to_numpy(value)
    except ValueError:  # its rows are uneven
        return None
    if array.dtype != object:
        return array if array.dtype.kind in "biuf" else None
    if all(isinstance(entry, int) and abs(entry) < LARGEST_INTEGER for entry in array.flat):
        return array  # integers beyond 64 bits
    if all(isinstance(entry, numbers.Real) for entry in array.flat):
        return array.astype(float)
    return None


def can_be_kept(value: object) -> bool:
    entries = list(islice(leaves(value), MOST_VALUES + 1))
    return len(entries) <= MOST_VALUES and all(map(is_comparable, entries))


def is_comparable(entry: object) -> bool:
    if isinstance(entry, int):
        return abs(entry) < LARGEST_INTEGER
    if isinstance(entry, Sized) and len(entry) > MOST_VALUES:
        return False
    return entry is None or type(entry).__eq__ is not object.__eq__  # a generator has no `==`


def describe_error(error: BaseException) -> str:
    """Return the innermost line of the learner's own code, and the error's message."""
    message = cut_short("".join(traceback.format_exception_only(error)).strip())
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not is_library(frame.f_globals):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            place = f"Line {number}, in {frame.f_code.co_name}: {cut_short(line)}"
            return f"{place.rstrip()}\n{message}"
    return message
