"""An exercise's test cases: how they are made, their order, and their tolerances."""

import copy
import math
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np

from opslib.course.checking.runner import Case
from opslib.course.checking.values import Arguments, is_unchanged, leaves

RANDOM_CASES = 100
MOST_CASES = 1000
LARGE = 1000  # a number that nobody wants to work with by hand
COST_OF_A_FRACTION = 9  # it is as hard to work with as the largest digit
ROUNDING_STEPS = 8  # how often a float32 or float16 answer is taken to have been rounded
SEEDING_NUMPY = "For arrays, use np.random.default_rng(rng.getrandbits(32))."

MakeCase: TypeAlias = Callable[[random.Random], Arguments]


def draw(make: MakeCase, seed: str) -> list[Arguments]:
    rng, same_rng = random.Random(seed), random.Random(seed)
    try:
        cases = copies_of(make(rng) for _ in range(RANDOM_CASES))
    except AttributeError as error:
        if error.obj is not rng:
            raise
        reason = f"cases are made with Python's random.Random, which has no `{error.name}`."
        raise TypeError(f"Exercise: {reason} {SEEDING_NUMPY}") from None
    again = copies_of(make(same_rng) for _ in range(RANDOM_CASES))
    if not is_unchanged(cases, again):
        raise ValueError(
            "Exercise: the function that makes cases gives other ones each time, so students would "
            "get different checks. Take every random number from its argument, a random.Random. "
            + SEEDING_NUMPY
        )
    return cases


def copies_of(cases: Iterable[Arguments]) -> list[Arguments]:
    """Check the author's cases, and copy them, in case the author's data changes later."""
    copies = [copy.deepcopy(case) for case in islice(cases, MOST_CASES + 1)]
    if len(copies) > MOST_CASES:
        raise ValueError(f"Exercise: has more than {MOST_CASES:,} cases.")
    if not all(isinstance(case, tuple) for case in copies):
        raise TypeError(
            "Exercise: each case must be a tuple of arguments. "
            "Write (x, size) for two arguments, and (x,) with a comma for one."
        )
    return copies


def prepare(cases: Sequence[Case]) -> list[Case]:
    """Give each case its tolerance, and put the easiest to work by hand first."""
    largest_answer = largest_in([case.expected.source for case in cases])
    return [with_tolerance(case, largest_answer) for case in sorted(cases, key=difficulty)]


def difficulty(case: Case) -> tuple[bool, bool, int, float]:
    """Return a sort key for how hard a case is by hand: large numbers first, then their count."""
    count = case.expected.source.size if case.expected.kind == "numbers" else 0
    for entry in leaves(case.arguments):
        count += len(entry) if isinstance(entry, str) else 1
    sizes = magnitudes(case.arguments)
    fractions = sum(size % 1 > 0 for size in sizes)
    has_large = max(sizes, default=0) > LARGE
    return case.is_hard, has_large, count, sum(sizes) + COST_OF_A_FRACTION * fractions


def magnitudes(value: object) -> list[float]:
    """Return the absolute values of the finite numbers in a value."""
    found = []
    for entry in leaves(value):
        if isinstance(entry, int | float | np.integer | np.floating):
            size = abs(entry.item() if isinstance(entry, np.generic) else entry)
            if size < math.inf:
                found.append(size)
    return found


def largest_in(value: object) -> float:
    return max(magnitudes(value), default=0)


def with_tolerance(case: Case, largest_answer: float) -> Case:
    """Set the case's `atol` from its numbers: among tiny ones, a fixed one would pass anything."""
    sizes = [1, largest_answer, *map(largest_in, case.arguments)]
    atol = case.expected.atol * min(size for size in sizes if size > 0)
    answer = case.expected.source
    if case.expected.kind == "numbers" and answer.dtype in (np.float16, np.float32):
        # The expected answer is itself rounded, at the size of the numbers that went into it.
        precision = float(np.finfo(answer.dtype).eps)
        atol += ROUNDING_STEPS * precision * largest_in([case.arguments, answer])
    return case._replace(expected=case.expected._replace(atol=atol))
