"""Looks inside the arguments and answers of an exercise, which can be any Python values."""

import cmath
import numbers
from collections.abc import Callable, Iterator, Mapping
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

Arguments: TypeAlias = tuple[Any, ...]
Function: TypeAlias = Callable[..., object]

NUMBERS = (int, float, complex, np.longdouble)  # what `tolist` can give
RELATIVE_TOLERANCE = 1e-6  # room for float32, and far less than a mistake makes


def leaves(value: object) -> Iterator[object]:
    """Yield the single values inside arrays, lists, tuples, sets and dictionaries.

    >>> list(leaves([1, {"name": (None, "a")}]))
    [1, None, 'a']
    """
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    elif isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        for entry in value:
            yield from leaves(entry)
    else:
        yield value


def is_alike(got: object, expected: object, atol: float) -> bool:
    """Compare nested values. Lists, tuples and arrays can match, and floats may be rounded."""
    if isinstance(got, np.ndarray | np.generic):
        got = got.tolist()
    if isinstance(expected, np.ndarray | np.generic):
        expected = expected.tolist()
    if isinstance(got, NUMBERS) and isinstance(expected, NUMBERS):
        return is_close(got, expected, atol)
    if isinstance(got, list | tuple) and isinstance(expected, list | tuple):
        return len(got) == len(expected) and all(map(is_alike, got, expected, repeat(atol)))
    if isinstance(got, Mapping) and isinstance(expected, Mapping):
        if got.keys() != expected.keys():
            return False
        return all(is_alike(got[key], expected[key], atol) for key in expected)
    return is_equal(got, expected)


def is_close(got: Any, expected: Any, atol: float) -> bool:
    """Two integers must be equal. Other numbers may differ by `atol`, and in their last digits."""
    if got == expected:
        return True
    if isinstance(got, int) and isinstance(expected, int):
        return False
    if not cmath.isfinite(expected):
        return cmath.isnan(got) and cmath.isnan(expected)
    return bool(abs(got - expected) <= atol + RELATIVE_TOLERANCE * abs(expected))


def is_equal(first: object, second: object) -> bool:
    try:
        return bool(np.all(first == second))
    except Exception:  # anyone's class can define `==`
        return False


def is_unchanged(before: object, after: object) -> bool:
    """Whether a deep copy is still exactly as it was made."""
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        if before.dtype == object:
            return is_unchanged(before.tolist(), after.tolist())
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        return is_unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple) and isinstance(after, list | tuple):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    if isinstance(before, numbers.Number) and before != before:  # NaN
        return after != after
    if isinstance(before, numbers.Number | str | set | bytearray | None):
        return is_equal(before, after)
    return True  # what a change means is not known for other objects
