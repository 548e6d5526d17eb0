"""A mistake is a small edit to the source of an exercise's solution."""

import __future__

import ast
import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from opslib.course.checking.records import LONGEST_NAME, LONGEST_SENTENCE
from opslib.course.checking.values import Function


@dataclass(frozen=True, eq=False)
class Mistake:
    """A way to get an exercise wrong, for the `mistakes` of an `Exercise`.

    >>> last_wins = Mistake("ties=last", "You let the last of equal values win.", {">": ">="})
    >>> last_wins.apply("if value > best:")
    'if value >= best:'

    label:    its name in the class report.
    sentence: what the student is told. With "", the edits give another right way to write the
              solution. That is never named, but mistakes are looked for in it too.
    edits:    {old text: new text}. Every occurrence in the solution is replaced.
    """

    label: str
    sentence: str
    edits: Mapping[str, str]

    def __post_init__(self) -> None:
        if not isinstance(self.edits, Mapping):
            raise TypeError('Mistake: edits must be a dictionary, such as {" + 1": ""}.')
        texts = [self.label, self.sentence, *self.edits, *self.edits.values()]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("Mistake: the label, the sentence and the edits must be strings.")
        if not 0 < len(self.label) <= LONGEST_NAME or len(self.sentence) > LONGEST_SENTENCE:
            raise ValueError(
                f"Mistake: {self.label!r} needs a label of 1 to {LONGEST_NAME} characters, and a "
                f"sentence of at most {LONGEST_SENTENCE:,}."
            )

    def apply(self, code: str) -> str:
        """Make all the edits in one pass, so that two of them can swap a pair of names."""
        for old in self.edits:
            if not old or old not in code:
                raise ValueError(
                    f"Exercise: the mistake {self.label} edits {old!r}, which is not in the "
                    "solution's code."
                )
        longest_first = sorted(self.edits, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        return re.sub(pattern, lambda found: self.edits[found[0]], code)


def without_docstring(source: str) -> str:
    """Return a function's source without its docstring, in which an edit would change nothing."""
    function = ast.parse(source).body[0]
    if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
        docstring = ast.get_source_segment(source, function.body[0])
        return re.sub(rf"{re.escape(str(docstring))}\s*", "", source, count=1)
    return source


def edited(solution: Function, code: str, mistakes: Iterable[Mistake]) -> Function:
    """Return the solution with the mistakes made in its code, one after another."""
    for mistake in mistakes:
        code = mistake.apply(code)
    original = inspect.unwrap(solution)
    names = dict(original.__globals__)
    for name, cell in zip(original.__code__.co_freevars, original.__closure__ or (), strict=True):
        names[name] = cell.cell_contents
    # Annotations are left unevaluated: what they name may be out of reach from here.
    exec(compile(code, "<mistake>", "exec", __future__.annotations.compiler_flag), names)
    function: Function = names[original.__name__]
    return function
