"""What an exercise is made of. Its name, task and stub are read from its worked solution."""

import inspect
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from opslib.course.checking.cases import MakeCase, copies_of, draw, prepare
from opslib.course.checking.definition import solve, verify_mistakes
from opslib.course.checking.mistakes import Mistake, edited, without_docstring
from opslib.course.checking.records import LONGEST_NAME
from opslib.course.checking.runner import Case
from opslib.course.checking.signatures import parameter_names
from opslib.course.checking.values import Arguments, Function


class Exercise:
    """A function for a student to write, for `check`, `hint` and `solution`.

    >>> def output_size(n, kernel, stride):
    ...     "Return how many windows fit along a side of n cells."
    ...     return (n - kernel) // stride + 1
    >>> one_short = Mistake("one_short", "Add 1 for where the window starts.", {" + 1": ""})
    >>> Exercise(output_size, [(5, 3, 1), (7, 3, 2)], mistakes=[one_short])
    <Exercise output_size: 2 cases>

    solution: a right function. Its name is the exercise's, and its docstring is the task.
    cases:    a list of argument tuples, or a function from a seeded `random.Random` to one.
    hard:     more argument tuples. They are always tried, and shown only if no other case fails.
    mistakes: each a `Mistake`, or a wrong function whose docstring is what the student is told.
    hints:    sentences, which `hint` gives out one at a time.
    raises:   the built-in error with which the solution may refuse a case. An answer must too.
    no_loop:  whether an answer with a Python loop fails.
    verify:   with False, nothing is run until the first check. Call `.verify()` in a test.

    A fault in the definition raises `TypeError` or `ValueError` here, not in a student's check.
    """

    def __init__(
        self,
        solution: Function,
        cases: Iterable[Arguments] | MakeCase,
        *,
        hard: Iterable[Arguments] = (),
        mistakes: Iterable[Mistake | Function] = (),
        hints: Iterable[str] = (),
        raises: type[Exception] | None = None,
        no_loop: bool = False,
        verify: bool = True,
    ) -> None:
        lists = {"cases": cases, "hard": hard, "mistakes": mistakes, "hints": hints}
        for name, value in lists.items():
            is_list = isinstance(value, Iterable) and not isinstance(value, str | dict | set)
            if not (is_list or (name == "cases" and callable(value))):
                raise TypeError(f"Exercise: {name} must be a list.")
        self.name = name_of(solution, "the solution")
        self.solution = solution
        self.hints = tuple(hints)
        if not all(isinstance(hint, str) for hint in self.hints):
            raise TypeError("Exercise: each hint must be a string.")
        if raises is not None and getattr(raises, "__module__", "") != "builtins":
            raise TypeError("Exercise: raises must be a built-in error, such as raises=ValueError.")
        self.raises = raises
        self.no_loop = no_loop
        self._ordinary = cases
        self._hard = copies_of(hard)
        self._functions: dict[tuple[Mistake, ...], Function | None] = {(): solution}
        self.mistakes = [self._add(mistake) for mistake in mistakes]
        if verify:
            self.verify()

    def __repr__(self) -> str:
        noun = "case" if len(self.cases) == 1 else "cases"
        return f"<Exercise {self.name}: {len(self.cases)} {noun}>"

    def _add(self, given: Mistake | Function) -> Mistake:
        """Check one of `mistakes`, and return it. A wrong function becomes one with no edits."""
        if isinstance(given, Mistake):
            if not given.edits:
                raise ValueError(f"Exercise: the mistake {given.label} has no edits.")
            given.apply(self._code)  # it raises if an edit finds nothing to change
            return given
        label = name_of(given, "a mistake that is no `Mistake`")
        sentence = " ".join((inspect.getdoc(given) or "").split())
        if not sentence:
            raise ValueError(f"Exercise: the mistake {label} needs a docstring, for the student.")
        mistake = Mistake(label, sentence, {})
        self._functions[mistake,] = given
        return mistake

    def verify(self) -> None:
        """Run the solution and each mistake on every case, and raise if one is at fault."""
        solve(self.solution, self.cases, self.raises)  # again: it must be repeatable
        functions = {}
        for mistake in self.mistakes:
            function = self.with_mistakes(mistake)
            if function is None:
                code = mistake.apply(self._code)
                raise ValueError(f"Exercise: the mistake {mistake.label} is not Python:\n{code}")
            functions[mistake] = function
        verify_mistakes(functions, self.cases)

    def with_mistakes(self, *mistakes: Mistake) -> Function | None:
        """Return the solution with these mistakes made, or None if they cannot all be made."""
        if mistakes not in self._functions:
            self._functions[mistakes] = None
            # One edit may remove the text that another looks for, so the order can matter.
            for order in mistakes, mistakes[::-1]:
                with suppress(ValueError, SyntaxError):
                    self._functions[mistakes] = edited(self.solution, self._code, order)
                    break
        return self._functions[mistakes]

    @cached_property
    def cases(self) -> list[Case]:
        """The cases and their answers, the same every time, with the easiest by hand first."""
        given = self._ordinary
        ordinary = draw(given, self.name) if callable(given) else copies_of(given)
        if not ordinary:
            raise ValueError("Exercise: has no cases.")
        cases = [*map(Case, ordinary), *(Case(each, is_hard=True) for each in self._hard)]
        return prepare(solve(self.solution, cases, self.raises))

    @property
    def parameters(self) -> list[str]:
        most = max(len(case.arguments) for case in self.cases)
        return parameter_names(self.solution, most)

    @property
    def task(self) -> str:
        """The solution's docstring, in Markdown. It should settle the answer to every case."""
        return inspect.getdoc(self.solution) or ""

    @property
    def stub(self) -> str:
        """The function that a lesson gives the student to fill in."""
        summary, _, _ = self.task.partition("\n")
        return f'def my_{self.name}({", ".join(self.parameters)}):\n    """{summary}"""\n    ...'

    @cached_property
    def worked(self) -> str:
        """The solution's source, or "" if Python did not keep it."""
        try:
            return textwrap.dedent(inspect.getsource(self.solution)).rstrip()
        except (OSError, TypeError):
            return ""

    @cached_property
    def _code(self) -> str:
        if not self.worked:
            raise ValueError(
                f"Exercise: Python has no source code of {self.name} for a Mistake to edit. "
                "Define the solution in a file or in a notebook cell."
            )
        return without_docstring(self.worked)


def name_of(function: object, role: str) -> str:
    """Return the name that stands for a function in the class report."""
    name: str = getattr(function, "__name__", "")
    if not (callable(function) and name.isidentifier() and len(name) <= LONGEST_NAME):
        raise TypeError(f"Exercise: {role} must be a function, with a short name from `def`.")
    return name
