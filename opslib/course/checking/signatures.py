"""What a function's arguments are called, and whether it takes them."""

import inspect
import sys
from collections.abc import Collection
from typing import Any

from opslib.course.checking.values import Arguments, Function
from opslib.course.checking.writing import Writer, cut_short
from opslib.draw.numbers import MOST_DIGITS


def signature_of(function: Function) -> inspect.Signature:
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # An annotation may name something that was never imported, and the function still runs.
        options["annotation_format"] = Format.STRING
    try:
        return inspect.signature(function, follow_wrapped=False, **options)
    except ValueError:  # some built-in functions have none
        return inspect.signature(lambda *arguments: None)


def parameter_names(function: Function, count: int) -> list[str]:
    """Return a name for each of the first `count` arguments, made up if the function has none."""
    parameters = signature_of(inspect.unwrap(function)).parameters.values()
    names = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
    names += [f"argument_{position + 1}" for position in range(len(names), count)]
    return names[:count]


def signature_fault(function: Function, names: list[str], counts: Collection[int]) -> str:
    """Return what to tell a learner whose function cannot take so many arguments, or ""."""
    try:
        for count in counts:
            signature_of(function).bind(*range(count))
    except TypeError:
        listed = ", ".join(names) or "()"
        sentence = f"Your function must take these arguments, by position: `{listed}`."
        optional = ", ".join(names[min(counts) :])
        return f"{sentence} Some calls leave out `{optional}`." if optional else sentence
    return ""


def describe_arguments(function: Function, arguments: Arguments) -> str:
    """Return a call's arguments in words. They are not rounded: the last digit may matter.

    >>> describe_arguments(lambda row, k, name: None, ([1, 2], 3, "top"))
    "`row = [1, 2]`, `k = 3` and `name = 'top'`"
    """
    write = Writer(digits=MOST_DIGITS)
    named = zip(parameter_names(function, len(arguments)), arguments, strict=True)
    settings = [f"`{name} = {cut_short(write(value))}`" for name, value in named]
    *others, last = settings or ["no arguments"]
    return f"{', '.join(others)} and {last}" if others else last
