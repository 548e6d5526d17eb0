"""Which loop and which vectorized function stand behind an operator.

Their names tell: `f_loop` and `f_vectorized` are in the same file as `f`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

Function: TypeAlias = Callable[..., Any]


class Implementations(NamedTuple):
    loop: Function
    vectorized: Function


def implementations_of(function: Function) -> Implementations | None:
    """The implementations of an operator of opslib, or None for any other function."""
    module = getattr(function, "__globals__", {})
    if not module.get("__name__", "").startswith("opslib."):
        return None
    found: list[Any] = [
        module.get(f"{function.__name__}_{impl}") for impl in Implementations._fields
    ]
    return Implementations(*found) if all(found) else None
