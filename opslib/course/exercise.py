"""What an exercise is made of. Its name, task and stub are read from its worked solution."""

import inspect
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

Arguments: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise:
    """One function for the learner to write, and what the checker knows about it.

    solution: the worked solution. Its docstring is the task.
    answer:   what a call must give. It raises on input that the task does not cover.
    cases:    makes the arguments of one call, from a seeded generator and a size from 1 to 6.
    model:    the function again, with a keyword for each decision. The defaults are right.
    mistakes: for each decision, its wrong values and what to tell a learner who chose one.
    """

    lesson: str
    solution: Callable[..., Any]
    answer: Callable[..., Any]
    cases: Callable[[random.Random, int], Arguments]
    model: Callable[..., Any]
    mistakes: Mapping[str, Mapping[str, str]]
    hints: tuple[str, ...]
    cases_per_size: int = 20
    no_loop: bool = False

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def task(self) -> str:
        """Markdown that decides every answer that the checker asks for."""
        return inspect.getdoc(self.solution) or ""

    @property
    def stub(self) -> str:
        return self._opening + "    ..."

    @property
    def worked(self) -> str:
        """The solution as a learner would write it: under the stub's name, with no annotations."""
        body = inspect.getsource(self.solution).split('"""\n', 1)[1]
        body = re.sub(r"def \w+\(.*", lambda line: re.sub(r": \w+| -> [^:]+", "", line[0]), body)
        imports = [line for use, line in (("math.", "math"), ("np.", "numpy as np")) if use in body]
        header = "".join(f"import {line}\n" for line in imports) + "\n" * bool(imports)
        return header + self._opening + body.rstrip()

    @property
    def _opening(self) -> str:
        return f'def my_{self.name}({", ".join(self.parameters)}):\n    """{self.task.splitlines()[0]}"""\n'
