"""Lesson 00: a first exercise, to see the checker at work."""

from random import Random

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content.common import exercise, in_place_of, numbers, ways


def largest(values):
    """Return the largest number in a list.

    `values` is a list of at least one number. Some or all of them may be negative.

    For example, `largest([3, 9, 4])` gives `9`.
    """
    best = values[0]
    for value in values:
        if value > best:
            best = value
    return best


def largest_case(rng: Random, size: int) -> Arguments:
    values = numbers(rng, rng.randint(1, size + 1), very_low=True)
    return (values.astype(int).tolist(),)


# A start that beats every value comes back as the result, so each must be known exactly.
LOW_STARTS = ["-99", "-100", "-999", "-1000", "-9999", "-1e4", "-99999", "-999999", "-1e6", "-1e9"]

LARGEST = exercise(
    largest,
    largest_case,
    *in_place_of(
        "values[0]",
        "Start from the first value.",
        ("start=zero", "You start the maximum at 0, so a negative value can never win.", "0"),
        ("start=minus_one", "You start the maximum at -1, so a lower value can never win.", "-1"),
        ("start=fixed", "You start at a fixed number, but values can be lower still.", *LOW_STARTS),
    ),
    Mistake(
        "keep=smallest", "You return the smallest value. Did you swap `<` and `>`?", {">": "<"}
    ),
    *in_place_of(
        "return best",
        "Keep the best value so far, and return that.",
        ("keep=index", "You return the index of the largest value.", "return values.index(best)"),
        ("reads=last", "Only the last value is used.", "return value"),
    ),
    Mistake(
        "reads=first",
        "Only the first value is used. Is `return` inside the loop, or does the best value never "
        "change?",
        {"    return": "        return"},
    ),
    Mistake(
        "reads=but_last",
        "The last value is never used. Does your loop stop too early?",
        {"in values": "in values[:-1]"},
    ),
    Mistake(
        "compares_with_the_first",
        "You compare each value with the first, not with the best so far.",
        {"> best": "> values[0]"},
    ),
    Mistake(
        "compares_with_the_neighbour",
        "You compare each value with its neighbour, not with the best so far.",
        {"value in values": "before, value in zip(values, values[1:])", "> best": "> before"},
    ),
    *ways(
        "returns_at_the_first_rise",
        "You return as soon as a value beats the first one. Put `return` after the loop.",
        {"    return": "            return"},
        {"best = value\n": "return value\n"},
    ),
    hard=[
        ([2.25, 2.75, 2.5],),
        ([9, 100, 20],),  # compared as text, 9 would win
        ([1e-9, 3e-9, 2e-9],),
        ([-3e300, -1e300, -2e300],),
        ([*range(300), 7],),
    ],
    hints=[
        "Keep the best value so far in a variable, and compare each value with it.",
        "Start from `values[0]`. A start of 0 would beat every negative number.",
    ],
)

EXERCISES = [LARGEST]

QUESTIONS = [
    Question(
        "A model has given a score to each of four answers. "
        "argmax gives the index of the largest score. What is it here?",
        "scores = np.array([3, 5, 9, 4])\nopslib.argmax(scores)",
        "The largest score is 9. Indices count from 0, so its index is 2.",
        {
            "scores.max()": "That is the largest score itself. argmax says where it is.",
            "scores.argmax() + 1": "That counts from 1. In Python, the first index is 0.",
            "scores.argmin()": "That is the index of the smallest score, which argmin gives.",
        },
        name="start.argmax",
    ),
    Question(
        "When a number is exactly halfway between two integers, Python rounds it to the even one. "
        "What does this code give?",
        "halves = np.array([0.5, 1.5, 2.5])\n[round(half) for half in halves]",
        "0.5 and 2.5 go down, and 1.5 goes up. In the language C, round gives 1, 2 and 3. "
        "So the same model can give different results in the two languages.",
        {
            "np.floor(halves + 0.5)": (
                "That rounds every half up, as you may have learned at school. But 1 and 3 are odd."
            ),
            "np.trunc(halves)": "That rounds every half down. Then 1.5 becomes 1, which is odd.",
        },
        name="start.round",
    ),
]
