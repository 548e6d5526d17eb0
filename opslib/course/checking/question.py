"""A question that asks for a prediction. No option is typed in: each is an expression's value."""

import ast
import random
import sys
import textwrap
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

import opslib
from opslib import digit_reader, runtime
from opslib.course.checking.writing import Writer

ERROR = "An error"
MOST_OPTIONS = 26  # a handout gives each a letter
ADVICE = (
    """To offer words, add quotes: "'It doubles'". To offer an error, write "ERROR". """
    'If the code is meant to raise, pass answer="ERROR".'
)

COMMON_NAMES: dict[str, object] = {"np": np, "opslib": opslib}
LESSON_NAMES = {name: getattr(runtime, name) for name in runtime.__all__}
LESSON_NAMES["digit_reader"] = digit_reader


class Choice(NamedTuple):
    text: str
    why: str
    right: bool


class Question:
    """A prediction for `ask`. Every option is computed, so none can be mistyped.

    >>> question = Question("How many windows fit?", "len(range(0, 7 - 3 + 1, 2))",
    ...                     "They start at 0, 2 and 4.", {"(7 - 3) // 2": "That counts the moves."})
    >>> sorted((option.text, option.right) for option in question.options)
    [('2', False), ('3', True)]

    prompt:   what is asked.
    code:     is shown, and run. The value of its last line is the right option.
    why:      what a student who chooses that is told.
    mistakes: for each wrong option, an expression and why not. "ERROR" offers "An error".
    answer:   an expression for the right option, in place of the last line. It is not shown.
              "ERROR" says that the code raises.
    form:     a format for every value, such as "{:.0%}".
    name:     for opslib's own questions only.

    The code sees `np`, `opslib`, and the variables of the place where the question is made.
    A fault in the definition raises `TypeError` or `ValueError` here.
    """

    def __init__(
        self,
        prompt: str,
        code: str,
        why: str,
        mistakes: Mapping[str, str],
        *,
        answer: str = "",
        form: str = "",
        name: str = "",
    ) -> None:
        if not (isinstance(mistakes, Mapping) and 0 < len(mistakes) < MOST_OPTIONS):
            raise TypeError(
                f"Question: needs a dictionary of 1 to {MOST_OPTIONS - 1} wrong options, such as "
                '{"(7 - 3) // 2": "That counts the moves."}.'
            )
        for text in (prompt, code, why, answer, form, *mistakes, *mistakes.values()):
            if not isinstance(text, str):
                raise TypeError(f"Question: {text!r} must be a string.")
        if form and "{" not in form:
            raise ValueError('Question: the form needs braces for the value, as in "{:.2f}".')
        self.prompt = prompt
        self.code = textwrap.dedent(code).strip()
        self.why = why
        self.mistakes = dict(mistakes)
        self.answer = answer
        self.form = form
        self.name = name
        if not name:  # ours wait until they are asked, to keep the import quick
            caller = sys._getframe(1)
            self.options = self._work_out({**caller.f_globals, **caller.f_locals})

    def __repr__(self) -> str:
        return f"<Question: {self.prompt}>"

    @cached_property
    def options(self) -> tuple[Choice, ...]:
        """In an order that is shuffled, and the same every time."""
        return self._work_out(LESSON_NAMES)

    def record(self) -> dict[str, object]:
        """Return the question as JSON, with its answers, for a handout and for the report."""
        options = [option._asdict() for option in self.options]
        return {"prompt": self.prompt, "code": self.code, "options": options}

    def _in_form(self, value: object) -> str:
        try:
            return self.form.format(value)
        except (TypeError, ValueError, LookupError):
            raise ValueError(f"Question: the form {self.form!r} cannot write {value!r}.") from None

    def _work_out(self, own_names: Mapping[str, object]) -> tuple[Choice, ...]:
        names = {**COMMON_NAMES, **own_names, "ERROR": ERROR}
        values = {"the right answer": self._right_value(names)}
        values |= {repr(expression): value_of(expression, names) for expression in self.mistakes}

        write = Writer(*values.values())
        sources: dict[str, str] = {}  # of each option's text
        options: list[Choice] = []
        replies = [self.why, *self.mistakes.values()]
        for (source, value), why in zip(values.items(), replies, strict=True):
            if isinstance(value, str) and value:
                text = str(value)
            else:
                text = self._in_form(value) if self.form else write(value)
            if sources.setdefault(text, source) != source:
                raise ValueError(
                    f"Question: two options have the same value, {text}: {sources[text]} and "
                    f"{source}. Choose numbers for which they differ."
                )
            options.append(Choice(text, why, right=not options))
        random.Random(self.name or self.prompt).shuffle(options)
        return tuple(options)

    def _right_value(self, names: dict[str, object]) -> object:
        code, expression = (self.code, self.answer) if self.answer else split_last_line(self.code)
        try:
            exec(code, names)
        except Exception as error:
            is_typing_error = isinstance(error, NameError | SyntaxError | ImportError)
            if self.answer == "ERROR" and not is_typing_error:
                return ERROR
            raise refusal("the code", error) from error
        if self.answer == "ERROR":
            raise ValueError('Question: answer is "ERROR", but the code raises nothing.')
        return value_of(expression, names)


def split_last_line(code: str) -> tuple[str, str]:
    """The code before its last statement, and that statement, which must be an expression."""
    try:
        *others, last = ast.parse(code).body or [ast.Pass()]
    except SyntaxError as error:
        raise refusal("the code", error) from None
    if not isinstance(last, ast.Expr) or ast.unparse(last).startswith("print("):
        raise ValueError(
            "Question: the code must end with an expression, with no `print`, whose value is the "
            "right answer. Or give that expression as answer=."
        )
    return "\n".join(map(ast.unparse, others)), ast.unparse(last)


def value_of(expression: str, names: dict[str, object]) -> object:
    try:
        value = eval(expression, names)
    except opslib.OperatorError:
        return ERROR
    except Exception as error:
        raise refusal(repr(expression), error) from error
    if isinstance(value, np.ndarray | list | dict | set):
        return value.copy()  # the next option may change it
    return value


def refusal(what: str, error: Exception) -> ValueError:
    return ValueError(f"Question: {what} raises {type(error).__name__}: {error}\n{ADVICE}")
