"""Lesson 03: reductions."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, some_shape, ways


def reduced_shape(shape, axis, keepdims):
    """Return the shape that is left after reducing along one axis.

    The axis disappears, or stays with size 1 if `keepdims` is true. A negative `axis` counts from
    the end, so -1 is the last. Return a tuple.

    For example, `reduced_shape((2, 3, 4), 1, False)` gives `(2, 4)`.
    """
    sizes = list(shape)
    if keepdims:
        sizes[axis] = 1
    else:
        del sizes[axis]
    return tuple(sizes)


def axis_case(rng: Random, size: int) -> Arguments:
    shape = some_shape(rng, size)
    axis = rng.randrange(-len(shape), len(shape))
    return shape, axis, rng.choice([False, True])


REDUCED_SHAPE = exercise(
    reduced_shape,
    axis_case,
    Mistake(
        "finds=no_negatives",
        "A negative axis leaves your shape unchanged. Add the number of axes to it first.",
        {"if keepdims:": "if axis < 0: pass\n    elif keepdims:"},
    ),
    Mistake(
        "finds=slices",
        "For axis -1 you slice `shape[axis + 1:]`, which is `shape[0:]`: all of it again. Add the "
        "number of axes to a negative axis first.",
        {"tuple(sizes)": "shape[:axis] + (1,) * keepdims + shape[axis + 1:]"},
    ),
    *ways(
        "finds=by_size",
        "You find the axis by its size, but others may have that size too. Remove it by its index.",
        {"del sizes[axis]": "sizes.remove(shape[axis])"},
        {"del sizes[axis]": "sizes = [n for n in sizes if n != shape[axis]]"},
    ),
    Mistake(
        "drops_every_one",
        "You drop every axis of size 1, as `squeeze` does. Only the named axis goes away.",
        {"del sizes[axis]": "sizes[axis] = 1; sizes = [n for n in sizes if n != 1]"},
    ),
    *in_place_of(
        "if keepdims",
        "With `keepdims` the axis stays, with size 1. Without it, the axis goes.",
        ("keeps=never", "You always drop the axis.", "if False"),
        ("keeps=always", "You always keep the axis, at size 1.", "if True"),
        ("keeps=opposite", "You swap the two cases of `keepdims`.", "if not keepdims"),
    ),
    Mistake(
        "keeps=whole",
        "With `keepdims`, you leave the axis at its full size. It stays with size 1.",
        {"] = 1": "] *= 1"},
    ),
    hard=[
        ((2, 0, 3), 0, False),  # an empty axis that is not the one named must stay
        ((2, 3, 4, 5, 6, 7), 5, False),
        ((2, 3, 4, 5, 6, 7), -6, True),
        ((300, 2, 300), -1, False),
    ],
    hints=[
        "Turn the shape into a list, which you can change.",
        "Both `sizes[axis] = 1` and `del sizes[axis]` understand a negative axis.",
    ],
)

# These edit the loop that `argmax` and `argmin_last` share.
SCAN_MISTAKES = [
    *ways(
        "scan=never_updates",
        "You do not compare with the best value so far. Update that along with its index.",
        {"best, winner = row[i], i": "winner = i"},
        {"best, winner = row[i], i": "best, winner = row[0], i"},
    ),
    Mistake(
        "scan=against_neighbour",
        "You compare each value with its neighbour, not with the best so far.",
        {" best:": " (row[i - 1] if i else best):"},
    ),
    *in_place_of(
        "len(row))",
        "Check where your loop starts and stops.",
        ("scan=but_last", "You never use the last value.", "len(row) - 1)"),
        ("scan=but_first", "You skip the first value, but do not start from it.", "1, len(row))"),
    ),
]


def argmax(x, axis):
    """Return the index of the largest value along an axis of a 2-D array.

    With `axis` 0, give one row index for each column. With `axis` 1, give one column index for
    each row. The first of equal values wins. `x` holds floats, which may be negative but are never
    NaN. Try it without `np.argmax`.

    For example, `argmax(np.array([[3., 9, 4], [8, 1, 8]]), 1)` gives `[1, 0]`.
    """
    rows = x if axis == 1 else x.T
    winners = []
    for row in rows:
        best, winner = -np.inf, 0
        for i in range(len(row)):
            if row[i] > best:  # an equal value does not take over
                best, winner = row[i], i
        winners.append(winner)
    return np.array(winners)


LONG_ROW = 20  # some builds of NumPy keep ties in order by chance when they sort 16 values or fewer


def argmax_case(rng: Random, size: int) -> Arguments:
    rows = rng.randint(1, size + 1)
    columns = LONG_ROW if size == 6 else rng.randint(1, size + 2)
    return numbers(rng, rows, columns), rng.randint(0, 1)


ARGMAX = exercise(
    argmax,
    argmax_case,
    *in_place_of(
        "axis == 1",
        "`axis` is the one that disappears: 0 searches down each column, and 1 along each row.",
        ("along=other", "You reduce the other axis.", "axis == 0"),
        ("along=always_0", "Whatever `axis` is, you search down the columns.", "False"),
        ("along=always_1", "Whatever `axis` is, you search along the rows.", "True"),
    ),
    Mistake(
        "along=flat",
        "You ignore `axis`, and search the whole flattened array.",
        {"np.array(winners)": "x.argmax()"},
    ),
    Mistake(
        "ties=last",
        "You let the last of equal values win a tie; the first must. An equal value must not "
        "replace the best, as it does with `>=`.",
        {">": ">="},
    ),
    *in_place_of(
        "-np.inf, 0",
        "A lower value can then never win. Start from the first value.",
        ("start=zero", "You start the maximum at 0.", "0, 0", "0, -1"),
        ("start=minus_one", "You start the maximum at -1.", "-1, 0", "-1, -1"),
        ("start=fixed", "You start at a fixed low number.", "-999, 0", "-1e9, 0", "-1e9, -1"),
    ),
    Mistake(
        "seeks=smallest",
        "You find the smallest value, which is argmin. Look for the largest.",
        {"in rows": "in -rows"},
    ),
    *ways(
        "scan=carries_best",
        "You carry the best value from one line into the next. Reset it for each.",
        {"= []": "= []; best, winner = -np.inf, 0", "= -np.inf, 0": "= best, 0"},
        {"= []": "= []; best, winner = -np.inf, 0", "= -np.inf, 0": "= best, winner"},
    ),
    *SCAN_MISTAKES,
    Mistake(
        "gives=value",
        "You return the values themselves, not their indices.",
        {"append(winner)": "append(best)"},
    ),
    usual.returns_early("gives=one_entry", "the first line"),
    hard=[
        # Any fixed start acts as one of the two that `start=fixed` tries.
        (np.array([[-3e6, -1.5e6, -2e6]]), 1),
        (np.array([[-3e300, -1e300, -2e300]]), 1),
        (np.array([[-3e300], [-1e300], [-2e300]]), 0),
        (np.array([[1e-9, 3e-9, 2e-9]]), 1),
        (np.array([[16_777_216.0], [16_777_217.0]]), 0),  # equal as float32
        (np.arange(300.0).reshape(1, 300), 1),  # an index that overflows uint8
    ],
    hints=[
        "Solve one row first: keep the index of the best value so far, starting with 0.",
        "Only a greater value replaces the best, so the first wins a tie.",
        "The columns of `x` are the rows of `x.T`, so one loop works for both axes.",
    ],
)


def argmin_last(row):
    """Return the index of the smallest value, where the last of equal values wins.

    This is argmin with the tie rule `last`. `row` is a 1-D array with at least one value, and no
    NaN.

    For example, `argmin_last(np.array([4., 1, 7, 1, 5]))` gives `3`.
    """
    best, winner = np.inf, 0
    for i in range(len(row)):
        if row[i] <= best:  # an equal value takes over
            best, winner = row[i], i
    return winner


def row_case(rng: Random, size: int) -> Arguments:
    return (numbers(rng, rng.randint(1, size + 2)),)


ARGMIN_LAST = exercise(
    argmin_last,
    row_case,
    Mistake(
        "ties=first",
        "You let the first of equal values win a tie, as NumPy does. Here the last must.",
        {"<=": "<"},
    ),
    Mistake(
        "seeks=largest",
        "You find the largest value, which is argmax. Look for the smallest.",
        {"<=": ">=", "np.inf": "-np.inf"},
    ),
    *in_place_of(
        "np.inf, 0",
        "All the values may be higher. Start from the first value.",
        ("start=zero", "You start the minimum at 0.", "0, 0", "0, -1"),
        ("start=fixed", "You start the minimum at a fixed number.", "100, 0", "1e9, 0", "1e9, -1"),
    ),
    *SCAN_MISTAKES,
    *in_place_of(
        "return winner",
        "Return the winner's index in `row`, from 0 to `len(row) - 1`.",
        ("gives=value", "You return the value itself.", "return best"),
        (
            "gives=from_end",
            "You return the index in the reversed row, which `len(row) - 1 - index` turns back.",
            "return len(row) - 1 - winner",
        ),
        ("gives=from_one", "Your index is one too high.", "return winner + 1"),
    ),
    hard=[
        # Any fixed start acts as one of the two that `start=fixed` tries.
        (np.array([200.0, 150, 180]),),
        (np.array([3e300, 1e300, 2e300]),),
        (np.array([2e-9, 1e-9, 3e-9]),),
        (np.array([-16_777_217.0, -16_777_216.0]),),  # equal as float32
        (np.array([2.0, 1, 3] * 100),),  # long enough for an unstable sort to reorder ties
    ],
    hints=[
        "It is the loop of argmax, with another comparison.",
        "For the last to win, an equal value must replace the best too.",
    ],
)

EXERCISES = [REDUCED_SHAPE, ARGMAX, ARGMIN_LAST]

QUESTIONS = [
    Question(
        "What is the sum along axis 0?",
        'x = np.array([[3, 9, 4], [8, 1, 2]])\nopslib.reduce(x, "sum", axis=0)',
        "Axis 0 goes down the table, so each column is added up: 3 + 8, 9 + 1 and 4 + 2.",
        {
            "x.sum(axis=1)": "That adds from left to right in each row, which is along axis 1.",
            "x.sum()": "That adds along both axes. You get it when you name no axis.",
            "x[0].sum()": "That is the sum of row 0. Here the 0 names an axis, not a row.",
        },
        name="reductions.axis",
    ),
    Question(
        "argmax reads from left to right. It changes its answer only when it finds a larger value. "
        "What does it give here?",
        "x = np.array([2, 8, 5, 8, 8])\nopslib.argmax(x)",
        "The first 8 is at index 1. The other 8s are not larger, so the answer stays at 1.",
        {
            "opslib.argmax(x, ties='last')": (
                "That is the index of the last 8. But an equal value is not a larger value."
            ),
            "np.flatnonzero(x == x.max())": (
                "That lists every 8. argmax gives one index, even when there is a tie."
            ),
            "x.max()": "That is the largest value. argmax gives its index.",
        },
        name="reductions.tie",
    ),
    Question(
        "What shape does the result have?",
        'x = np.zeros((2, 3, 4))\nopslib.reduce(x, "max", axis=-1, keepdims=True).shape',
        "Axis -1 is the last axis. With keepdims it stays, and its size becomes 1.",
        {
            "x.max(axis=-1).shape": "That is the shape without keepdims.",
            "x.max(axis=0, keepdims=True).shape": (
                "That reduces the first axis. A negative axis counts from the end."
            ),
            "x.shape": "keepdims keeps the number of axes, but it does not keep all their sizes.",
        },
        name="reductions.keepdims",
    ),
]
