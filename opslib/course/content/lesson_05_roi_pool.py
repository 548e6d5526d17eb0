"""Lesson 05: ROI pooling."""

import math
from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def rounds(way: str, did: str, expression: str) -> Mistake:
    """Return the mistake of rounding with this expression, on both sides of zero."""
    sentence = f"{did} ROI pooling rounds to the nearest number, and a half away from zero."
    edits = {"math.ceil(value - 0.5)": expression, "math.floor(value + 0.5)": expression}
    return Mistake(f"rounding={way}", sentence, edits)


# Shared with `roi_pool`, whose solution must hold the same text.
ROUNDING_MISTAKES = [
    rounds(
        "half_even",
        "You round 2.5 to 2, as Python's `round` and `np.round` do: halves go to the even number.",
        "round(value)",
    ),
    rounds("truncate", "You truncate, as `int` does, so 2.75 becomes 2.", "int(value)"),
    rounds("add_half", "You turn -2 into -1, as `int(value + 0.5)` does.", "int(value + 0.5)"),
    rounds("half_up", "You round halves up, so -0.5 becomes 0.", "math.floor(value + 0.5)"),
    rounds("floor", "You round down, so 2.75 becomes 2.", "math.floor(value)"),
    *in_place_of(
        "ceil(value - 0.5)",
        "Below zero, use `ceil(value - 0.5)`.",
        ("rounding=truncate_below_zero", "You round -2.75 to -2, as `int` does.", "ceil(value)"),
        ("rounding=floor_below_zero", "You round -2.25 down to -3.", "floor(value - 0.5)"),
    ),
]


def round_half_away(value):
    """Round to the nearest whole number. Round a half away from zero.

    ROI pooling rounds the corners of a box in this way, as the language C does. `value` may be
    negative.

    For example, `round_half_away(4.5)` gives `5`, and `round_half_away(-0.5)` gives `-1`.
    """
    if value < 0:
        return math.ceil(value - 0.5)
    return math.floor(value + 0.5)


def rounding_case(rng: Random, size: int) -> Arguments:
    whole = rng.randint(-size, size)
    return (whole + rng.choice([0.0, 0.25, 0.5, 0.5, 0.75]),)


NEARLY_A_HALF = 2.499999999999
NEAR_VALUES = [3, -2, 0.0, 1e-9, 0.49, -0.49, 0.51, -0.51, NEARLY_A_HALF, -NEARLY_A_HALF]
FAR_VALUES = [100.5, -1000.5, 16_777_217.0, -2_000_000_001.5]

ROUND_HALF_AWAY = exercise(
    round_half_away,
    rounding_case,
    *ROUNDING_MISTAKES,
    rounds("ceil", "You round up, so 2.25 becomes 3.", "math.ceil(value)"),
    Mistake(
        "rounding=half_to_zero",
        "You round halves towards zero, so 2.5 becomes 2. Round a half away from zero.",
        {"value < 0": "value > 0"},
    ),
    Mistake("sign=lost", "You lose the sign of a negative value.", {"math.ceil": "-math.ceil"}),
    hard=[(value,) for value in NEAR_VALUES + FAR_VALUES],
    hints=[
        "Python's `round` has another rule: try `round(0.5)`, `round(1.5)` and `round(2.5)`.",
        "Above zero, add 0.5 and round down. Below zero, subtract 0.5 and round up.",
    ],
)


def edges(way: str, did: str, start: str, stop: str) -> Mistake:
    """Return the mistake of rounding a bin's start and stop with these two functions."""
    sentence = f"{did} Round a bin's start down and its stop up, so that bins may overlap."
    edits = {"math.floor(p": f"{start}(p", "math.ceil((p": f"{stop}((p"}
    return Mistake(f"edges={way}", sentence, edits)


# Shared with `roi_pool`, whose solution must hold the same text.
BIN_MISTAKES = [
    *ways(
        "end=exclusive",
        "You leave out the box's last cell, as a slice would. Add 1 to the length.",
        {"last - first + 1": "last - first"},
        {"last - first + 1": "max(last - first, 1)"},
    ),
    Mistake(
        "edges=whole_size",
        "You round the bin size down, as `//` does, so the bins do not fit the box. Keep its "
        "fraction, and round only the edges.",
        {"length / count": "(length // count)"},
    ),
    edges(
        "floor",
        "You round both edges of a bin down, as `int` and `//` do.",
        "math.floor",
        "math.floor",
    ),
    edges("nearest", "You round a bin's edges to the nearest cell.", "round", "round"),
    edges("inward", "You round a bin's edges inwards.", "math.ceil", "math.floor"),
    *in_place_of(
        "stop = first",
        "Rounded up, a bin's stop is already one past its last cell.",
        ("edges=stop_included", "Each of your bins takes one cell too many.", "stop = 1 + first"),
        ("edges=stop_short", "Each of your bins stops one cell short.", "stop = -1 + first"),
    ),
    Mistake(
        "edges=floor_plus_1",
        "You round a stop down and add 1, which is one too many when it was already whole. Use "
        "`math.ceil`.",
        {"math.ceil((p": "1 + math.floor((p"},
    ),
    Mistake(
        "origin=zero",
        "You count the bins from 0, and never add the place where the box starts.",
        {"= first + ": "= "},
    ),
]


def bin_edges(first, last, count):
    """Cut the cells from first to last into bins, and return each bin's (start, stop).

    The box includes both cell `first` and cell `last`, and `first <= last`. Divide its length into
    `count` equal bins. Then round each bin's start down and its stop up, so that it takes every
    cell that it touches. As in a slice, cell `stop` is not in the bin. Do not clip: `first` may be
    negative.

    For example, `bin_edges(1, 5, 2)` gives `[(1, 4), (3, 6)]`: each bin is 2.5 cells long,
    and they share cell 3.
    """
    length = last - first + 1
    bins = []
    for p in range(count):
        start = first + math.floor(p * length / count)
        stop = first + math.ceil((p + 1) * length / count)
        bins.append((start, stop))
    return bins


def cuts_exactly(length: int, count: int) -> bool:
    """Whether floats hold every bin edge exactly, so that all ways to write the formula agree."""
    return 4 * length % count == 0


def edges_case(rng: Random, size: int) -> Arguments:
    first = rng.randint(1 - size, size)
    length = rng.randint(1, 2 * size + 1)
    counts = [count for count in range(1, size + 2) if cuts_exactly(length, count)]
    return first, first + length - 1, rng.choice(counts)


# Thirds and fifths too, but at lengths where a float's last digit moves no edge. Lesson 9 is about
# the other lengths, on which real frameworks disagree.


BIN_EDGES = exercise(
    bin_edges,
    edges_case,
    *BIN_MISTAKES,
    edges("ceil", "You round both edges of a bin up.", "math.ceil", "math.ceil"),
    Mistake(
        "edges=same_size",
        "You add one whole size to each bin's start, but bins may differ in size. Calculate the "
        "stop from p + 1, as you do the start from p, and round it up.",
        {"first + math.ceil((p + 1) *": "start + math.ceil("},
    ),
    Mistake(
        "origin=truncated",
        "You round a start as `int` does, which takes -0.5 up to 0. Use `math.floor`.",
        {"first + math.floor(": "int(first + "},
    ),
    *usual.in_a_loop("bin", "count", "bins.append"),
    hard=[(0, 3, 3), (0, 4, 3), (2, 8, 5), (0, 2, 8), (100, 200, 16), (-2000, -1001, 16)],
    hints=[
        "The length is `last - first + 1`. A bin is `length / count` long, which need not be "
        "whole.",
        "Measured from `first`, bin p runs from `p * length / count` to `(p + 1) * length / "
        "count`.",
        "Use `math.floor` on the start and `math.ceil` on the stop, then add `first` to both.",
    ],
)


def roi_pool(feature_map, box, output_size, spatial_scale):
    """Pool one box of a 2-D map into a grid of shape (output_size, output_size).

    1. `box` is (x1, y1, x2, y2), with x1 ≤ x2 and y1 ≤ y2. x counts columns, and y counts rows.
       Multiply each number by `spatial_scale`, and then round it. Round a half away from zero.
    2. The box includes both corner cells, so a side has `length = last - first + 1` cells.
    3. Cut each side into `output_size` bins. Bin `p` starts at
       `first + math.floor(p * length / output_size)`. It stops just before
       `first + math.ceil((p + 1) * length / output_size)`.
    4. The box may go past any edge of the map. Cut the bins first, then clip each to the map.
    5. A bin gives its largest value, a float that may be negative. An empty bin gives 0.

    For example, `roi_pool(np.array([[3., 9, 4], [8, 2, 7]]), (0, 0, 4, 2), 2, 0.5)` gives
    `[[9, 9], [8, 7]]`.
    """

    def nearest(value):
        if value < 0:
            return math.ceil(value - 0.5)
        return math.floor(value + 0.5)

    def clip(index, size):
        return min(max(index, 0), size)

    def cut(first, last, count, size):
        length = last - first + 1
        bins = []
        for p in range(count):
            start = first + math.floor(p * length / count)
            stop = first + math.ceil((p + 1) * length / count)
            bins.append((clip(start, size), clip(stop, size)))
        return bins

    height, width = feature_map.shape
    x1, y1, x2, y2 = [nearest(corner * spatial_scale) for corner in box]
    out = np.zeros((output_size, output_size))
    for i, (top, bottom) in enumerate(cut(y1, y2, output_size, height)):
        for j, (left, right) in enumerate(cut(x1, x2, output_size, width)):
            cells = feature_map[top:bottom, left:right]
            if cells.size > 0:
                out[i, j] = cells.max()
    return out


def pool_case(rng: Random, size: int) -> Arguments:
    height = rng.randint(1, size + 1)
    width = rng.randint(2, size + 3)
    scale = rng.choice([1.0, 1.0, 0.5, 0.5, 0.25, 2.0])
    overhang = rng.choice([0, 0, size // 2 + 2])
    parts = rng.choice([1, 2, 4] if scale < 1 else [1, 1, 2])  # corners fall on 1 / parts of a cell

    def two_corners(side: int) -> list[float]:
        lowest = -overhang * parts
        highest = (side - 1 + overhang) * parts
        return sorted(rng.randint(lowest, highest) / parts for _ in range(2))

    y1, y2 = two_corners(height)
    x1, x2 = two_corners(width)
    rows = round_half_away(y2) - round_half_away(y1) + 1
    columns = round_half_away(x2) - round_half_away(x1) + 1
    counts = []
    for count in range(1, min(size + 2, 5)):
        if cuts_exactly(rows, count) and cuts_exactly(columns, count):
            counts.append(count)
    box = tuple(int_if_whole(corner / scale) for corner in (x1, y1, x2, y2))
    return numbers(rng, height, width, very_low=True), box, rng.choice(counts), scale


def int_if_whole(value: float) -> float:
    return int(value) if value.is_integer() else value


def before_cutting(line: str) -> dict[str, str]:
    """Return the edit that runs this line before a side is cut into bins."""
    return {"length =": f"{line}; length ="}


def ends(cells: range) -> tuple[int, int]:
    """Return the first and the last cell of a slice. The edits of `clip=box` call this."""
    return cells.start, cells.start + len(cells) - 1


CELL_BY_CELL = (
    "np.array([feature_map[y, x] for y in range(top, bottom) for x in range(left, right)])"
)

ROI_POOL = exercise(
    roi_pool,
    pool_case,
    *usual.SCALE,
    *ways(
        "scale=after_rounding",
        "You round the corners before you scale them. Scale first, then round.",
        {"nearest(corner *": "int(nearest(corner) *"},
        {"nearest(corner *": "nearest(nearest(corner) *"},
    ),
    *ROUNDING_MISTAKES,
    *BIN_MISTAKES,
    *ways(
        "clip=box",
        "You fit the box to the map first, by clipping it or by slicing it out, and that moves "
        "every bin. Cut the bins from the whole box, then clip each bin to the map.",
        before_cutting("first, last = np.clip([first, last], 0, size - 1)"),
        before_cutting("first, last = max(first, 0), min(last, size - 1)"),
        before_cutting("first, last = ends(range(size)[first : last + 1])"),
        before_cutting("first, last = ends(range(size)[max(first, 0) : last + 1])"),
    ),
    *ways(
        "clip=none",
        "A start or a stop of yours can be negative, and then counts from the end. Keep both "
        "between 0 and the map's size.",
        {"clip(start, size), clip(stop, size)": "start, stop"},
        {"max(index, 0)": "index"},
        {"clip(stop, size)": "min(stop, size)"},
    ),
    *ways(
        "clip=one_short",
        "You clip a bin's stop to size - 1, so the map's last cells are never read. A stop is one "
        "past the last cell, so it may equal the size.",
        {"0), size)": "0), size - 1)"},
        {"clip(stop, size)": "clip(stop, size - 1)"},
    ),
    Mistake(
        "clip=start_to_last",
        "You clip a bin's start to the last cell, so a bin beyond the edge is not empty.",
        {"clip(start, size)": "clip(start, size - 1)"},
    ),
    *usual.swapped_sides(
        "clip=other_side", {"size, width)": "size, height)"}, {"size, height)": "size, width)"}
    ),
    Mistake("corners=yxyx", usual.SWAPPED_XY, {"x1, y1, x2, y2": "y1, x1, y2, x2"}),
    *ways(
        "corners=slices_xy",
        "You swap x and y when you read the map. Rows come first: `feature_map[top:bottom, "
        "left:right]`, or `feature_map[y, x]`.",
        {"out = np": "feature_map = feature_map.T; out = np"},
        {"out = np": "feature_map = feature_map.T; out = np", "0), size)": "0), math.inf)"},
    ),
    Mistake(
        "corners=xywh",
        "You read the box's last two numbers as a width and a height, but they are the far corner.",
        {"in box": "in (*box[:2], box[0] + box[2], box[1] + box[3])"},
    ),
    *in_place_of(
        "cells.max()",
        "A bin gives its largest value, which may be negative. Only an empty bin gives 0.",
        ("start=zero", "Your maximum starts at 0, not at `-np.inf`.", "cells.max(initial=0)"),
        ("output=mean", "You take each bin's average.", "cells.mean()"),
    ),
    Mistake(
        "empty=error",
        "You take the maximum of an empty bin, which raises an error. It must give 0.",
        {"cells.size > 0": "True"},
    ),
    Mistake(
        "empty=minus_infinity",
        "You give an empty bin the low value that a maximum starts from. It must give 0.",
        {"np.zeros(": "-np.inf + np.zeros("},
    ),
    Mistake("output=transposed", usual.TRANSPOSED, {"[i, j]": "[j, i]"}),
    Mistake("output=integers", usual.TRUNCATED, {"output_size))": "output_size), int)"}),
    usual.returns_early("fills=first_row", "the first row of bins", "return out"),
    # Right ways to read a bin, which change what a mistake in its edges does.
    Mistake("compares", "", {"cells.size > 0": "top < bottom and left < right"}),
    Mistake("loops", "", {"feature_map[top:bottom, left:right]": CELL_BY_CELL}),
    per_size=35,
    hard=[
        (np.array([[-3e12, -2e12]]), (0, 0, 1, 0), 1, 1.0),
        (np.array([[-3e35, -2e35]]), (0, 0, 1, 0), 1, 1.0),
        (np.array([[0.00012, 0.00034]]), (0, 0, 1, 0), 1, 1.0),
        (np.array([[1.0, 2, 3]]), (0, 0, 1.49, 0), 1, 1.0),
        (np.array([[1.0, 2, 3]]), (0, 0, 3, 0), 1, 0.4),
        (np.array([[1.0, 2, 3]]), (-0.75, 0, 2, 0), 2, 1.0),
        (np.array([[1.0, 2, 3]]), (-0.25, 0, 2, 0), 2, 1.0),
        (shuffled(2, 3), (-20, -20, 19, 19), 2, 1.0),
        (shuffled(4, 5), (0, 0, 4, 3), 3, 1.0),
        (shuffled(4, 4), (0, 0, 24, 40), 2, 1 / 16),
        (shuffled(7, 14), (0, 0, 13, 6), 7, 1.0),
        (shuffled(1, 40), (12, 0, 38, 0), 4, 1.0),
        (shuffled(40, 1), (0, 12, 0, 38), 4, 1.0),
    ],
    hints=[
        "Use your first two functions: round the four scaled corners, then cut the rows (y) and "
        "the columns (x).",
        "Clip both the start and the stop of each bin to 0 … size. A negative index counts from "
        "the end.",
        "A bin is `feature_map[top:bottom, left:right]`. Take its `.max()` only if its `.size` is "
        "not 0.",
    ],
)

EXERCISES = [ROUND_HALF_AWAY, BIN_EDGES, ROI_POOL]

QUESTIONS = [
    Question(
        "A box of five cells is cut into two bins, and each bin gives its largest value. "
        "What is the result?",
        "row = np.array([3, 1, 9, 4, 6])\n"
        "box = [0, 0, 4, 0]  # x1, y1, x2, y2\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 5), [box], (1, 2)).ravel()",
        "Each bin is 2.5 cells long and takes every cell that it touches, "
        "so both read the middle one.",
        {
            "[row[:3].max(), row[3:].max()]": (
                "That gives the middle cell to the first bin alone. Bins can overlap."
            ),
            "[row[:2].max(), row[2:].max()]": (
                "That gives the middle cell to the second bin alone. Bins can overlap."
            ),
            "[row[:2].max(), row[3:].max()]": (
                "That leaves the middle cell out. Every cell of the box is in a bin."
            ),
        },
        name="roi_pool.bins",
    ),
    Question(
        "The box goes from x = 0 to x = 5 in the image. The map is half as wide as the image. "
        "There is only one bin. What does it give?",
        "row = np.array([1, 4, 6, 8, 9, 12])\n"
        "box = [0, 0, 5, 0]\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 6), [box], 1, spatial_scale=0.5).item()",
        "5 × 0.5 = 2.5 rounds away from zero to 3, and cell 3 is inside the box.",
        {
            "row[: round(2.5) + 1].max()": (
                "That rounds 2.5 to 2, as Python does, or leaves out the box's last cell."
            ),
            "row[: round(2.5)].max()": (
                "That rounds 2.5 to 2, and then also leaves out the box's last cell."
            ),
            "row[: 5 + 1].max()": "That forgets to scale the box.",
        },
        name="roi_pool.rounding",
    ),
    Question(
        "Half of this box is outside the map, on the right. What do its two bins give?",
        "row = np.array([-4, -2, -7, -5])\n"
        "box = [0, 0, 7, 0]\n"
        "opslib.roi_pool(row.reshape(1, 1, 1, 4), [box], (1, 2)).ravel()",
        "The bins are cut first, and clipped afterwards. The second bin then has no cells, and an "
        "empty bin gives 0.",
        {
            "[row[:2].max(), row[2:].max()]": (
                "That clips the box first and then cuts it, which moves both bins."
            ),
            "[row.max(), -np.inf]": (
                "A search for a maximum often starts at −inf. But an empty bin gives 0."
            ),
            "[row.max(initial=0), 0]": (
                "That starts the maximum at 0, so that no negative value can win."
            ),
        },
        name="roi_pool.edge",
    ),
]
