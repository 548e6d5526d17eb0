"""The answers that real frameworks gave, and the one form in which all answers are compared."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from opslib import data
from opslib.ops.checks import Array

FILE = data.FOLDER / "frameworks.json"
ERROR = "an error"

DIGITS_KEPT = 6  # few enough to hide the gap between float32 and float64
INTEGER_LIMIT = 2**63  # beyond it, a float is not written out as an integer
LONGEST_LIST_SHOWN = 12

Answer: TypeAlias = "float | str | list[Answer]"  # the text is "nan", "inf", "-inf" or ERROR
Input: TypeAlias = Array | tuple[int, ...] | float | str
Operator: TypeAlias = Callable[..., ArrayLike]


@dataclass(frozen=True, eq=False)
class RecordedCase:
    """One call of an operator, and each framework's answer to it."""

    name: str
    operator: str
    inputs: dict[str, Input]
    answers: dict[str, Answer]

    @property
    def is_ordinary(self) -> bool:
        """All frameworks agree on an ordinary case, so it tells a bug from a convention."""
        return self.name.startswith("ordinary.")

    def spell_inputs(self) -> str:
        lines = []
        for name, value in self.inputs.items():
            if isinstance(value, np.ndarray):
                lines.append(f"{name} = {spell(as_answer(value))}  # {value.dtype}")
            else:
                lines.append(f"{name} = {value!r}")
        return "\n".join(lines)


class Recording(NamedTuple):
    versions: dict[str, str]
    cases: dict[str, RecordedCase]


@cache
def recording() -> Recording:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    cases = {}
    for name, case in stored["cases"].items():
        inputs = {parameter: read_input(value) for parameter, value in case["inputs"].items()}
        cases[name] = RecordedCase(name, case["operator"], inputs, case["answers"])
    return Recording(stored["versions"], cases)


def read_input(stored: dict[str, Any] | list[int] | float | str) -> Input:
    if isinstance(stored, dict):
        return np.array(stored["values"], stored["dtype"])
    if isinstance(stored, list):
        return tuple(stored)
    return stored


def without_setting(framework: str) -> str:
    """
    >>> without_setting("ONNX Runtime (allowzero=1)")
    'ONNX Runtime'
    """
    return framework.partition(" (")[0]


def with_version(framework: str) -> str:
    """The version goes after the name, and before a setting such as "(allowzero=1)"."""
    name = without_setting(framework)
    version = recording().versions[name]
    return framework.replace(name, f"{name} {version}", 1)


def answer_of(operator: Operator, arguments: list[Input], refusal: type[Exception]) -> Answer:
    try:
        return as_answer(operator(*arguments))
    except refusal:
        return ERROR


def as_answer(values: ArrayLike) -> Answer:
    """Numbers as JSON can hold them.

    >>> as_answer(np.float32([2, 1 / 3, np.nan]))
    [2, 0.333333, 'nan']
    """
    array = np.asarray(values)
    if array.ndim > 0:
        return [as_answer(row) for row in array]
    number: float = array.item()
    if not math.isfinite(number):
        return str(number)
    if not is_whole(number):
        number = float(f"{number:.{DIGITS_KEPT}g}")
    return int(number) if is_whole(number) else number


def is_whole(number: float) -> bool:
    return number == int(number) and abs(number) < INTEGER_LIMIT


def spell(answer: Answer) -> str:
    """An answer as short text, with its numbers as Python prints them.

    >>> spell([[1, "nan"], [1, "nan"], [1, "nan"]]), spell(list(range(58)))
    ('3 rows of [1, nan]', '[0, 1, 2, …, 56, 57]')
    """
    if not isinstance(answer, list):
        return str(answer)
    is_table = len(answer) >= 3 and isinstance(answer[0], list)
    if is_table and all(row == answer[0] for row in answer):
        return f"{len(answer)} rows of {spell(answer[0])}"
    entries = [spell(entry) for entry in answer]
    if len(entries) > LONGEST_LIST_SHOWN:
        entries = [*entries[:3], "…", *entries[-2:]]
    return "[" + ", ".join(entries) + "]"
