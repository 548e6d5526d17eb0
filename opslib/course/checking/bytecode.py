"""Finds stubs, helpers and loops. It reads bytecode, because a function need not have source."""

import builtins
import dis
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import takewhile
from types import CodeType, FunctionType, MethodType

import numpy as np

HIDDEN_LOOPS = ("vectorize", "frompyfunc", "apply_along_axis", "apply_over_axes", "fromiter")
LIBRARY_LOOPS = {f"np.{name}": getattr(np, name) for name in HIDDEN_LOOPS}
LIBRARY_LOOPS |= {"map": map, "filter": filter}
LOADS_A_MEMBER = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
LIBRARIES = {"numpy", "opslib", *sys.stdlib_module_names}


def is_library(global_names: Mapping[str, object]) -> bool:
    """Whether code with these globals is a library's, and not the learner's own."""
    package, _, _ = str(global_names.get("__name__", "")).partition(".")
    return package in LIBRARIES


def is_stub(function: object) -> bool:
    """Whether a function or its code is only a docstring, `...`, `pass` or NotImplementedError."""
    code = function.__code__ if isinstance(function, FunctionType) else function
    if not isinstance(code, CodeType):
        return False
    steps = operations(code)
    if code.co_names == ("NotImplementedError",):
        return not any("RETURN" in name or "FAST" in name for name, _ in steps)
    # Compare with stubs that this Python compiled, since the instructions change between versions.
    return any(steps == operations(stub.__code__) for stub in (lambda: None, lambda: ...))


def operations(code: CodeType) -> list[tuple[str, str]]:
    instructions = dis.get_instructions(code)
    return [(each.opname, each.argrepr) for each in instructions if each.opname != "NOP"]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def helpers_of(function: object, is_own: Callable[[FunctionType], bool]) -> list[object]:
    """Return all that a function can call, directly or through the functions that are `is_own`."""
    found: list[object] = []
    waiting = [function]
    while waiting:
        caller = waiting.pop()
        if isinstance(caller, FunctionType) and is_own(caller):
            values = list(values_used_by(caller))
        else:
            values = [function_inside(caller)]
        for value in filter(callable, values):
            if not any(value is known for known in found):
                found.append(value)
                waiting.append(value)
    return found


def function_inside(wrapper: object) -> object:
    """Return what a `partial`, a method or a decorator such as `cache` holds, or None."""
    if isinstance(wrapper, partial):
        return wrapper.func
    if isinstance(wrapper, MethodType):
        return wrapper.__func__
    return inspect.getattr_static(wrapper, "__wrapped__", None)


def values_used_by(function: FunctionType) -> Iterator[object]:
    """Yield a function's default arguments, its closure's values, and the globals that it reads."""
    yield from function.__defaults__ or ()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable with no value yet
            yield cell.cell_contents
    global_names = vars(builtins) | function.__globals__
    for code in nested_code(function.__code__):
        for instruction in dis.get_instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                yield global_names.get(instruction.argval)


def find_loop(function: object) -> str | None:
    """Return words for the first Python loop in a function or its helpers, or None."""

    def is_own(each: FunctionType) -> bool:
        return each is function or not is_library(each.__globals__)

    for value in [function, *helpers_of(function, is_own)]:
        if isinstance(value, FunctionType) and is_own(value):
            for code in nested_code(value.__code__):
                if loop := loop_in(code):
                    return loop
            if value in helpers_of(value, is_own):
                return "recursion"
        elif loop := library_loop(value):
            return loop
    return None


def library_loop(value: object) -> str | None:
    """Return the name of a built-in or NumPy function that only hides a Python loop."""
    if isinstance(value, np.vectorize):
        return "`np.vectorize`"
    if isinstance(value, np.ufunc) and value.__name__.endswith("(vectorized)"):
        return "`np.frompyfunc`"
    return next((f"`{name}`" for name, loop in LIBRARY_LOOPS.items() if value is loop), None)


def loop_in(code: CodeType) -> str | None:
    for instruction in dis.get_instructions(code):
        if instruction.opname in LOADS_A_MEMBER and instruction.argval in HIDDEN_LOOPS:
            return f"`np.{instruction.argval}`"
        if instruction.opname == "FOR_ITER":
            return "a `for` loop or a comprehension"
    if code.co_name in code.co_freevars:
        return "recursion"
    steps = [name for name, _ in operations(code)]
    if sys.version_info >= (3, 12):
        # Exception handlers come last there, and end with a jump back that is no loop.
        steps = list(takewhile(lambda name: name != "PUSH_EXC_INFO", steps))
    return "a `while` loop" if any("JUMP_BACKWARD" in name for name in steps) else None
