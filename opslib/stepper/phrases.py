"""Short descriptions of any value. They hold no address, so a run reads the same every time.

A value is described as soon as it is seen, since it may change. Its numbers are written later,
once it is known how many digits tell them apart from the others in the picture.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from opslib.draw.numbers import Number, Numbers
from opslib.stepper.arrays import can_track, is_array, memory_of, values_of

Phrase: TypeAlias = list[str | Number]

MAX_LETTERS, MAX_MESSAGE = 48, 400
MAX_ITEMS, MAX_NESTING, MAX_PARTS = 8, 3, 16
MAX_BITS = 128
ADDRESS = re.compile(r" at 0x\w+")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def describe(value: Any, nesting: int = 0) -> Phrase:
    """Return a value as a list of texts and numbers.

    >>> describe([np.float32(0.5), (True,), np.zeros((2, 3), "uint8")])
    ['[', np.float32(0.5), ', ', '(', 'True', ',)', ', ', '2×3 uint8 array', ']']
    """
    if isinstance(value, bool | np.bool_ | np.timedelta64 | Fraction | np.dtype):
        return [str(value).replace("-", "−")]
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        return [f"a {value.bit_length():,}-bit integer"]
    if type(value) is int or isinstance(value, float | np.integer | np.floating):  # no IntEnum
        return [value]
    if is_array(value):
        return describe_array(value)
    try:
        if isinstance(value, list | tuple | set | dict) and len(value) > 0:
            return describe_container(value, nesting)
        if (callable(value) or isinstance(value, ModuleType)) and hasattr(value, "__name__"):
            return [str(value.__name__)]
        if not any("__repr__" in vars(kind) for kind in type(value).__mro__[:-1]):
            return [type(value).__name__, " ", *describe_container(vars(value), nesting)]
        return [printable(repr(value), MAX_LETTERS).replace("\n", " ")]
    except Exception:  # a learner's half-built object
        return [f"{type(value).__name__}(…)"]


def describe_array(array: Any) -> Phrase:
    """Return the values of a single cell or a short row, and otherwise the shape."""
    memory = memory_of(array)
    if memory is None or not can_track(memory) or memory.ndim > 1 or memory.size > MAX_ITEMS:
        return describe_shape(array)
    cells = joined(map(describe, values_of(array).flat), " ")
    return ["[", *cells, "]"] if memory.ndim else cells


def describe_shape(array: Any) -> Phrase:
    shape = "×".join(map(str, array.shape))
    shape = {0: "0-d", 1: f"{shape}-cell"}.get(array.ndim, shape)
    kind = "array" if isinstance(array, np.ndarray) else "tensor"
    return [f"{shape} {str(array.dtype).removeprefix('torch.')} {kind}"]


def describe_container(container: Any, nesting: int) -> Phrase:
    items: list[Phrase] = []
    for item in islice(container, MAX_ITEMS if nesting < MAX_NESTING else 0):
        if sum(map(len, items)) < MAX_PARTS:
            items.append(describe(item, nesting + 1))
            if isinstance(container, dict):
                items[-1] += [": ", *describe(container[item], nesting + 1)]
    if isinstance(container, set):
        items.sort(key=str)  # the order of a set can differ from one kernel to the next
    if len(container) > len(items):
        items.append(["…"])
    opening, closing = "[]" if isinstance(container, list) else "{}"
    if isinstance(container, tuple):
        opening, closing = "(", ",)" if len(container) == 1 else ")"
    return [opening, *joined(items, ", "), closing]


def joined(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def printable(text: str, most_letters: int | None = None) -> str:
    """Return text without memory addresses, and with escapes for what an SVG cannot hold."""
    text = ADDRESS.sub("", text)
    if most_letters and len(text) > most_letters:
        text = text[:most_letters] + "…"
    return UNPRINTABLE.sub(lambda found: ascii(found[0]).strip("'"), text)


def error_text(error: BaseException) -> str:
    try:
        message = printable(str(error), MAX_MESSAGE).strip()
    except Exception:  # a learner's own `__str__`
        message = ""
    return f"{type(error).__name__}: {message}".removesuffix(": ")


def write(phrase: Phrase, numbers: Numbers) -> str:
    """Return a phrase as text. A float keeps its point, so that it never looks like an index.

    >>> write(describe([6 / 2, 3, 1 / 3]), Numbers())
    '[3.0, 3, ≈0.333]'
    """
    text = ""
    for part in phrase:
        words = part if isinstance(part, str) else numbers(part)
        text += words
        if isinstance(part, float | np.floating) and words.removeprefix("−").isdigit():
            text += ".0"
    return text
