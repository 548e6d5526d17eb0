"""Finds something by name, and offers the near names if there is no such thing."""

import difflib
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def look_up(kind: str, name: str, table: Mapping[str, T], own_class: str = "") -> T:
    """`own_class` is what an author can pass in place of a name."""
    own = f" For one made with {own_class}(...), pass its variable." if own_class else ""
    if not isinstance(name, str):
        given = type(name).__name__
        raise TypeError(f"Give the {kind}'s name in quotes, not a value of type {given}.{own}")
    if name in table:
        return table[name]
    tidy = name.strip().lower().removeprefix("my_")
    containing = [known for known in table if tidy and tidy in known]
    near = dict.fromkeys(difflib.get_close_matches(tidy, table) + containing)
    offer = f"Did you mean {', '.join(near)}?" if near else f"There are: {', '.join(table)}."
    raise ValueError(f"There is no {kind} named {name!r}. {offer}{own}")
