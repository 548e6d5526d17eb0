"""Lesson 08: the same answers with no Python loop."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways
from opslib.course.content.lesson_01_memory import ADDRESS_MISTAKES, HARD_BUFFERS, pull_case
from opslib.course.content.lesson_04_accuracy import (
    HARD_TABLES,
    HIT_MISTAKES,
    accuracy_case,
    tie_mistakes,
)


def pull_no_loop(buffer, shape, element_strides, element_offset):
    """Copy a 2-D tensor out of a flat buffer, with no Python loop.

    `shape` is (rows, columns). Element (i, j) is in the flat array `buffer`, at place
    `element_offset + i * element_strides[0] + j * element_strides[1]`. Return a 2-D array.
    Comprehensions, `map`, `np.vectorize` and recursion count as loops.

    For example, `pull_no_loop(np.array([0., 7, 2, 0, 4, 8]), (2, 2), (3, 1), 1)` gives
    `[[7, 2], [4, 8]]`.
    """
    rows, columns = shape
    row_stride, column_stride = element_strides
    row = np.arange(rows)[:, None]
    column = np.arange(columns)
    places = element_offset + row * row_stride + column * column_stride  # rows × columns
    return buffer[places]


PULL_NO_LOOP = exercise(
    pull_no_loop,
    pull_case,
    *ADDRESS_MISTAKES,
    Mistake(
        "column=missing",
        "You add two flat arrays of places. Make the row starts a column, with `[:, None]`.",
        {"[:, None]": ""},
    ),
    usual.flat("output=flat", "buffer[places]"),
    usual.transposed("output=transposed", "buffer[places]"),
    Mistake(
        "returns_the_places",
        "You return the places, not the values that are there. Index the buffer with them.",
        {"buffer[places]": "places"},
    ),
    Mistake(
        "unit=as_strided",
        "You give `as_strided` strides in elements, but it wants bytes. Multiply by `itemsize`.",
        {"buffer[places]": "np.ndarray(shape, float, buffer[element_offset:], 0, element_strides)"},
    ),
    hard=HARD_BUFFERS,
    hints=[
        "Indexing with an array of places gives an array of the same shape: `buffer[places]`.",
        "A column of row starts plus a row of column steps broadcasts to the whole table of "
        "places.",
        "The column is `np.arange(shape[0])[:, None] * element_strides[0]`.",
    ],
    no_loop=True,
)


def accuracy_no_loop(scores, labels, k):
    """Return top-k accuracy, with no Python loop.

    `scores` is N×C, and `labels` holds the N true classes. A class ranks ahead of the true one if
    its score is higher, or if its score is equal and its class number is lower. Return the fraction
    of samples with fewer than `k` classes ahead. Comprehensions, `map`, `np.vectorize` and
    recursion count as loops.

    For example, `accuracy_no_loop(np.array([[1., 7, 2], [5, 5, 3]]), np.array([1, 1]), 1)` gives
    `0.5`.
    """
    samples, classes = scores.shape
    true_scores = scores[np.arange(samples), labels][:, None]  # N×1
    is_lower_class = np.arange(classes) < labels[:, None]  # N×C
    is_ahead = (scores > true_scores) | ((scores == true_scores) & is_lower_class)
    hits = np.sum(is_ahead.sum(axis=1) < k)
    return hits / len(labels)


ACCURACY_NO_LOOP = exercise(
    accuracy_no_loop,
    accuracy_case,
    *tie_mistakes(
        "np.arange(classes) < labels[:, None]",
        "is_ahead.sum(axis=1)",
        "({} == labels[:, None]).argmax(1)",
        "scores",
    ),
    *HIT_MISTAKES,
    Mistake(
        "column=scores",
        "Your true scores line up with the classes, not with the samples. Add `[:, None]`.",
        {"labels][:, None]": "labels]"},
    ),
    Mistake(
        "column=labels",
        "Your labels line up with the classes, not with the samples. Use `labels[:, None]`.",
        {"labels[:, None]": "labels"},
    ),
    *ways(
        "column=sums_samples",
        "You count down the samples, along axis 0. A sample's rank is a count of classes, along "
        "axis 1.",
        {"axis=1": "axis=0"},
        {"axis=1": "axis=0", "len(labels)": "classes"},
    ),
    *ways(
        "column=sums_all",
        "You count the classes ahead for all the samples at once. Sum with `axis=1`.",
        {"axis=1": "axis=None"},
        {"axis=1": "axis=None", " / len(labels)": ""},
    ),
    per_size=30,
    hard=HARD_TABLES,
    hints=[
        "`scores[np.arange(len(labels)), labels]` picks every sample's true score at once.",
        "Make that a column with `[:, None]`, and compare the whole table with it.",
        "`np.arange(C) < labels[:, None]` marks the classes that win a tie. Combine masks with "
        "`&` and `|`.",
    ],
    no_loop=True,
)


def max_pool_no_loop(feature_map, size):
    """Return the largest value of each size × size block, with no Python loop.

    The blocks cover the 2-D map, and do not overlap. Its sides, H and W, are multiples of `size`.
    The result has H / size rows and W / size columns.
    Comprehensions, `map`, `np.vectorize` and recursion count as loops.

    For example, `max_pool_no_loop(np.array([[3., 9, 4, 1], [8, 2, 7, 6]]), 2)` gives `[[9, 7]]`.
    """
    height, width = feature_map.shape
    blocks = feature_map.reshape(height // size, size, width // size, size)
    return blocks.max(axis=(1, 3))  # the two axes that run inside a block


def blocks_case(rng: Random, size: int) -> Arguments:
    side = rng.choice([1, 2, 2, 2, 3] if size > 2 else [2])
    rows = rng.randint(1, size // 2 + 1)
    columns = rng.randint(1, size // 2 + 2)
    return numbers(rng, rows * side, columns * side), side


SPLIT = "height // size, size, width // size, size"
MAX_POOL_NO_LOOP = exercise(
    max_pool_no_loop,
    blocks_case,
    Mistake(
        "blocks=runs",
        "You reshape so that a block is a run of cells in memory, not a square. Split each axis "
        "as (blocks, size), and reduce the two axes of length `size`.",
        {"size, width // size,": "width // size, size,", "(1, 3)": "(2, 3)"},
    ),
    *ways(
        "blocks=scattered",
        "You split each axis as (size, blocks), so a block's cells lie far apart. Split it as "
        "(blocks, size), and reduce the two axes of length `size`.",
        {SPLIT: "size, height // size, size, -1", "(1, 3)": "(0, 2)"},
        {SPLIT: "size, height // size, size, -1"},
    ),
    Mistake(
        "blocks=always_two",
        "Your blocks are 2 × 2, whatever `size` is.",
        {SPLIT: "height // 2, 2, width // 2, 2"},
    ),
    *usual.swapped_sides("blocks=other_side"),
    *in_place_of(
        "(1, 3)",
        "Of (blocks, size, blocks, size), reduce the two axes of `size`. `max` takes a tuple.",
        ("blocks=across", "You reduce the wrong axes.", "(0, 2)", "(2, 3)", "(1, 2)"),
        ("blocks=only_down", "You reduce only one axis of each block.", "1", "3"),
        ("blocks=everything", "You reduce the whole map to one number.", "None"),
    ),
    Mistake(
        "pool=mean", "You take each block's average, not its largest value.", {".max": ".mean"}
    ),
    Mistake("pool=sum", "You take each block's sum, not its largest value.", {".max": ".sum"}),
    hard=[
        (np.array([[-3e12, -2e12], [-5e12, -4e12]]), 2),
        (np.array([[0.00012, 0.00034], [0.00023, 0.00011]]), 2),
        (shuffled(4, 8), 4),
        (shuffled(10, 15), 5),
    ],
    hints=[
        "A reshape can split one axis into two: H rows are H / size blocks of `size` rows.",
        "Reshape to (H // size, size, W // size, size). `max` takes a tuple of axes.",
    ],
    no_loop=True,
)

EXERCISES = [PULL_NO_LOOP, ACCURACY_NO_LOOP, MAX_POOL_NO_LOOP]

QUESTIONS = [
    Question(
        "This compares every score with 5, with no loop. What does it give?",
        "scores = np.array([7, 2, 5, 9, 6])\n(scores > 5).sum()",
        "The comparison gives True or False for each score. The sum counts how many are True.",
        {
            "scores[scores > 5].sum()": (
                "That adds up the higher scores. The mask holds only True and False."
            ),
            "(scores >= 5).sum()": "That counts the 5 itself, which is not greater than 5.",
            "(scores > 5).any()": (
                "That asks whether any is higher. In a sum, each True counts as 1."
            ),
        },
        name="vectorized.mask",
    ),
    Question(
        "We want to compare row 0 with 7, row 1 with 5 and row 2 with 4. "
        "But we forgot the [:, None]. What does this code give?",
        "scores = np.array([[1, 7, 2], [6, 3, 5], [4, 9, 8]])\n"
        "true_scores = np.array([7, 5, 4])\n"
        "(scores > true_scores).sum(axis=1)",
        "true_scores is used as a row, so column 0 is compared with 7, column 1 with 5 and "
        "column 2 with 4. The table is square, so no error warns you.",
        {
            "(scores > true_scores[:, None]).sum(axis=1)": (
                "We wanted that result, but it needs true_scores as a column."
            ),
            "ERROR": (
                "A table with 3 rows and 4 columns would raise one. "
                "This table is 3×3, so the shapes fit by chance."
            ),
        },
        name="vectorized.broadcast",
    ),
    Question(
        "We want the maximum of cells 0 to 5, but each window is only four cells long. "
        "So we use two windows that overlap. What does this give?",
        "row = np.array([3, 1, 7, 4, 8, 2, 9])\nmax(row[0:4].max(), row[2:6].max())",
        "Together they cover cells 0 to 5, and reading a cell twice cannot change a maximum.",
        {
            "row[2:4].max()": (
                "That is the maximum of the overlap alone. The windows also read other cells."
            ),
            "row[0:4].max() + row[2:6].max()": (
                "That adds the two results. The code takes the larger one."
            ),
            "row[0:7].max()": (
                "That is cell 6, which neither window covers: a slice stops before its end."
            ),
        },
        name="vectorized.overlap",
    ),
]
