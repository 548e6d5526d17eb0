"""Which Python function a call reaches, and whether that is the learner's or a library's."""

import inspect
import sys
from functools import partial
from types import FunctionType, MethodType
from typing import Any, TypeAlias

from opslib.ops.checks import OperatorError

Call: TypeAlias = partial[Any]  # a Python function, with the arguments that are bound to it
GENERATOR_FLAGS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def as_call(callee: Any, /, *args: object, **kwargs: object) -> Call | None:
    """Unwrap a method, a partial or a callable object. A class or a built-in gives None."""
    if isinstance(callee, FunctionType):
        return partial(callee, *args, **kwargs)
    if type(callee) is partial:
        return as_call(callee.func, *callee.args, *args, **callee.keywords | kwargs)
    if isinstance(callee, MethodType):
        return as_call(callee.__func__, callee.__self__, *args, **kwargs)
    if callable(callee) and inspect.isfunction(type(callee).__call__):
        return as_call(callee.__call__, *args, **kwargs)
    return None


def checked_call(function: object, /, *args: object, **kwargs: object) -> Call:
    """Return `as_call(...)`, or raise an OperatorError that says what to step instead."""
    if not callable(function):
        kind = type(function).__name__
        raise OperatorError(f"step: this {kind} is no function. Write step(f, x), not step(f(x)).")
    call = as_call(function, *args, **kwargs)
    if hasattr(function, "forward"):
        raise OperatorError("step: for a model, write step(model.forward, x).")
    if call is None or call.func.__code__.co_flags & GENERATOR_FLAGS:
        raise OperatorError(
            "step: it needs a plain Python function. A class, a built-in, a cached function "
            "and one that uses yield or async cannot be stepped."
        )
    return call


def module_of(call: Call) -> str:
    """Return where it is defined. `__module__` will not do: `functools.wraps` overwrites it."""
    return str(call.func.__globals__.get("__name__", "__main__"))


def is_own(module: str, home: str) -> bool:
    """Whether a module belongs with the function being stepped, which was written in `home`.

    >>> is_own("__main__", "lab.pooling"), is_own("lab.boxes", "lab.pooling")
    (True, True)
    >>> is_own("numpy._core.numeric", "__main__"), is_own("fractions", "__main__")
    (False, False)
    """
    if module in (home, "__main__"):
        return True
    if "." not in module and not hasattr(sys.modules.get(module), "__path__"):  # a single file
        return module not in sys.stdlib_module_names
    # An operator's checks lie in other modules of ours, and are not what a learner came to see.
    return module.partition(".")[0] == home.partition(".")[0] != "opslib"
