"""What an exercise is made of. Its name, task and stub are read from its worked solution."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Exercise:
    lesson: str
    solution: Callable[..., Any]

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def task(self) -> str:
        """Markdown that decides every answer that the checker asks for."""
        return inspect.getdoc(self.solution) or ""

    @property
    def stub(self) -> str:
        parameters = ", ".join(inspect.signature(self.solution).parameters)
        return f'def my_{self.name}({parameters}):\n    """{self.task.splitlines()[0]}"""\n    ...'
