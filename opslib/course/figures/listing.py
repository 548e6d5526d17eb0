"""An operator's real code, for a lesson to show."""

import inspect

from opslib.course.checking.bytecode import nested_code
from opslib.course.figures.showing import Shown
from opslib.draw.markup import render
from opslib.ops import checks
from opslib.ops.checks import OperatorError, as_choice, as_flag
from opslib.ops.implementations import Function, implementations_of

# It may hold an answer, so by this class a handout prints it only with the solutions.
FOLD = '<details class="opslib-source"><summary>Show the code of {{ name }} ({{ size }})</summary>'


def source(function: Function, impl: str = "loop", *, folded: bool = False) -> Shown:
    """Show an operator's real code, with its helpers, or any other function's own code.

    With `folded`, the code is out of sight until the reader clicks on its name.
    """
    impl = as_choice("source", "impl", impl, ("loop", "vectorized"))
    folded = as_flag("source", "folded", folded)
    if not callable(function):
        raise OperatorError(f"source: needs a function, such as opslib.reduce, not {function!r}.")
    original = inspect.unwrap(function)
    implementations = implementations_of(original)
    functions = with_helpers(getattr(implementations, impl)) if implementations else [original]

    code = "\n\n".join(code_of(listed) for listed in functions)
    name = functions[0].__name__
    markdown = fenced(code)
    if folded:
        lines = len(code.splitlines())
        opening = render(FOLD, name=name, size="1 line" if lines == 1 else f"{lines} lines")
        markdown = f"{opening}\n\n{markdown}\n\n</details>"
    return Shown("text/markdown", markdown, f"The source of {name}")


def fenced(code: str) -> str:
    """Return Markdown for whole lines of Python, whatever backticks they hold."""
    fence = "````"
    while fence in code:
        fence += "`"
    return f"{fence}python\n{code}{fence}"


def code_of(function: Function) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        raise OperatorError(f"source: Python has no source code for {function!r}.") from None


def with_helpers(function: Function) -> list[Function]:
    """Return the function, then the helpers that it names, then theirs."""
    functions = [function]
    for caller in functions:  # the list grows as we go
        names = {name for code in nested_code(caller.__code__) for name in code.co_names}
        for name in sorted(names):  # their order in the bytecode varies with the version of Python
            value = caller.__globals__.get(name)
            if inspect.isfunction(value) and is_helper(value) and value not in functions:
                functions.append(value)
    return functions


def is_helper(function: Function) -> bool:
    """Whether it is part of an algorithm: not an input check, and not another whole operator."""
    is_ours = function.__module__.startswith("opslib.")
    is_check = function.__module__ == checks.__name__
    return is_ours and not is_check and implementations_of(function) is None
