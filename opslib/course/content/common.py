"""What every lesson writes its exercises with."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeAlias

import numpy as np

from opslib.course.checking.exercise import Exercise
from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.values import Arguments, Function
from opslib.ops.checks import Array, Shape

MakeCase: TypeAlias = Callable[[Random, int], Arguments]


@dataclass(frozen=True)
class Drawn:
    """Seeded random cases from `make(rng, size)`, for sizes 1 to 6. They are made lazily."""

    seed: str
    make: MakeCase
    per_size: int

    def __iter__(self) -> Iterator[Arguments]:
        rng = Random(self.seed)
        for size in range(1, 7):
            for _ in range(self.per_size):
                yield self.make(rng, size)


def exercise(
    solution: Function, make_case: MakeCase, *mistakes: Mistake, per_size: int = 20, **options: Any
) -> Exercise:
    """Return an `Exercise` on random cases. The tests verify it, so that the import is quick."""
    cases = Drawn(solution.__name__, make_case, per_size)
    return Exercise(solution, cases, mistakes=mistakes, verify=False, **options)


def ways(label: str, sentence: str, *edits: dict[str, str]) -> list[Mistake]:
    """Return a `Mistake` for each way to make one mistake. They share a label and a sentence."""
    return [Mistake(label, sentence, each) for each in edits]


def in_place_of(piece: str, rule: str, *rows: tuple[str, ...]) -> list[Mistake]:
    """Return the mistakes that put other text in place of one piece of a solution.

    A row is a label, what the student did, and each text that does it. All end with the same rule.

    >>> (mistake,) = in_place_of("//", "Round down.", ("fraction", "You keep the fraction.", "/"))
    >>> mistake.sentence, mistake.apply("n // 2")
    ('You keep the fraction. Round down.', 'n / 2')
    """
    return [
        Mistake(label, f"{did} {rule}", {piece: text})
        for label, did, *texts in rows
        for text in texts
    ]


DIGITS = range(-9, 10)
POSITIVES = range(10)
NEGATIVES = range(-9, 0)
TIES = range(1, 4)
HALVES = [n / 2 for n in range(-5, 10)]
VERY_LOW = range(-2_000_009, -2_000_000)  # catches a maximum that starts at -999 or the like


def numbers(rng: Random, *shape: int, very_low: bool = False) -> Array:
    """Return random floats, often with ties, halves, or nothing but negatives."""
    kinds: list[Sequence[float]] = [DIGITS, DIGITS, POSITIVES, TIES, NEGATIVES, HALVES]
    values = rng.choice(kinds)
    if very_low and rng.random() < 0.1:
        values = VERY_LOW
    chosen = [rng.choice(values) for _ in range(math.prod(shape))]
    return np.array(chosen, float).reshape(shape)


def shuffled(*shape: int) -> Array:
    """Return the floats 0, 1, 2 and so on, shuffled in the same way every time."""
    values = list(range(math.prod(shape)))
    Random(0).shuffle(values)
    return np.array(values, float).reshape(shape)


def some_shape(rng: Random, size: int) -> Shape:
    axes = rng.randint(1, min(size + 1, 4))
    return tuple(rng.randint(1, size + 2) for _ in range(axes))
