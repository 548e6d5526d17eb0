"""The answers that real frameworks gave, and the one form in which all answers are compared."""

import json
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from opslib import data

FILE = data.FOLDER / "frameworks.json"
ERROR = "an error"


@cache
def recording() -> Any:
    """Versions by framework, and cases by name: each with its operator, inputs and answers."""
    return json.loads(FILE.read_text(encoding="utf-8"))


def with_version(framework: str) -> str:
    """The version goes after the name, and before a setting such as "(allowzero=1)"."""
    name, bracket, setting = framework.partition(" (")
    return f"{name} {recording()['versions'][name]}{bracket}{setting}"


def arguments(case: Any) -> list[Any]:
    """A case's inputs, in order, as fresh arrays, tuples and numbers."""

    def revive(value: Any) -> Any:
        if isinstance(value, dict):
            return np.array(value["values"], value["dtype"])
        return tuple(value) if isinstance(value, list) else value

    return [revive(value) for value in case["inputs"].values()]


def plain(values: Any) -> Any:
    """Numbers as JSON can hold them. Six digits hide the gap between float32 and float64."""
    values = np.asarray(values).tolist()
    if isinstance(values, list):
        return [plain(value) for value in values]
    if not math.isfinite(values):
        return str(values)
    if values != int(values) or abs(values) >= 2**63:
        values = float(f"{values:.6g}")
    return int(values) if values == int(values) and abs(values) < 2**63 else values


def answer_of(function: Callable[..., Any], case: Any, errors: type[Exception]) -> Any:
    try:
        return plain(function(*arguments(case)))
    except errors:
        return ERROR


def spell(values: Any) -> str:
    """Plain values as short text.

    >>> spell([[1, "nan"], [1, "nan"], [1, "nan"]]), spell(list(range(58)))
    ('3 rows of [1, nan]', '[0, 1, 2, …, 56, 57]')
    """
    if not isinstance(values, list):
        return str(values)
    if len(values) > 2 and isinstance(values[0], list) and values.count(values[0]) == len(values):
        return f"{len(values)} rows of {spell(values[0])}"
    shown = [*values[:3], "…", *values[-2:]] if len(values) > 12 else values
    return f"[{', '.join(map(spell, shown))}]"


def spell_inputs(case: Any) -> list[str]:
    def assignment(name: str, value: Any) -> str:
        if isinstance(value, dict):
            return f"{name} = {spell(value['values'])}  # {value['dtype']}"
        return f"{name} = {tuple(value) if isinstance(value, list) else value!r}"

    return [assignment(name, value) for name, value in case["inputs"].items()]
