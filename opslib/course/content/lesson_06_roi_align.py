"""Lesson 06: RoIAlign."""

import math
from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways

CLAMP = "y, x = min(max(y, 0), height - 1), min(max(x, 0), width - 1)"
NEIGHBOURS = "min(top + 1, height - 1), min(left + 1, width - 1)"
CEILINGS = "math.ceil(y), math.ceil(x)"
# Shared with `roi_align`, whose solution must hold the same text.
READING_MISTAKES = [
    *in_place_of(
        "y - top, x - left",
        "Blend the cells on both sides of the point. Each one's weight is 1 minus its distance.",
        ("weights=far", "You let the farther cell count more.", "1 - y + top, 1 - x + left"),
        ("weights=floor", "You read only the cell before the point.", "0, 0"),
        ("weights=nearest", "You read only the nearest cell.", "round(y) - top, round(x) - left"),
        ("weights=equal", "You weight the cells equally, wherever the point lies.", "0.5, 0.5"),
    ),
    Mistake(
        "weights=from_nearest",
        "You start from the nearest cell, which may lie past the point. Round down to find the "
        "first cell.",
        {"math.floor": "round"},
    ),
    *ways(
        "edge=unclamped",
        "On the last row or column you read a neighbour beyond the edge. Limit its index to size "
        "- 1, with `min`.",
        {NEIGHBOURS: "top + 1, left + 1"},
        {"min(top + 1, height - 1)": "top + 1"},
        {"min(left + 1, width - 1)": "left + 1"},
    ),
    *ways(
        "edge=weightless",
        "Your weights do not add up to 1 where both neighbours are the same cell: on the last row "
        "or column, or where floor and ceil agree. Take both weights from the point's fraction.",
        {"1 - across": "right - x", "1 - down": "bottom - y"},
        {NEIGHBOURS: CEILINGS, "1 - across": "right - x", "1 - down": "bottom - y"},
        {NEIGHBOURS: CEILINGS, "+ across": "+ (1 - right + x)", "+ down": "+ (1 - bottom + y)"},
    ),
    *usual.swapped_sides("edge=other_side"),
    Mistake(
        "axes=crossed",
        "The top-right and bottom-left cells have each other's weight. y's fraction blends the "
        "rows, and x's the columns.",
        {"down, across =": "across, down ="},
    ),
    Mistake("axes=xy", usual.SWAPPED_XY, {"feature_map[": "feature_map.T["}),
    # Right ways to find the cells. They differ outside the map, where a mistake may put the point.
    Mistake("truncates", "", {"math.floor": "int"}),
    Mistake("clamps", "", {"top, left =": f"{CLAMP}; top, left ="}),
]


def bilinear(feature_map, y, x):
    """Return the value of a 2-D map at a point between its cells.

    The value `feature_map[i, j]` sits at y = i, x = j. Mix the four cells around the point. Along
    each axis, a cell's weight is 1 minus its distance from the point. Multiply its two weights.
    The point is never outside the map, but may lie exactly on its last row or column.

    For example, `bilinear(np.array([[0., 8], [4, 20]]), 0.5, 0.25)` gives `5`.
    """
    height, width = feature_map.shape
    top, left = math.floor(y), math.floor(x)
    bottom, right = min(top + 1, height - 1), min(left + 1, width - 1)
    down, across = y - top, x - left
    upper = (1 - across) * feature_map[top, left] + across * feature_map[top, right]
    lower = (1 - across) * feature_map[bottom, left] + across * feature_map[bottom, right]
    return (1 - down) * upper + down * lower


def point_case(rng: Random, size: int) -> Arguments:
    height = rng.randint(1, size + 1)
    width = rng.randint(2, size + 1)
    feature_map = numbers(rng, height, width)
    y = rng.randint(0, 4 * (height - 1)) / 4
    x = rng.randint(0, 4 * (width - 1)) / 4
    return feature_map, y, x


BILINEAR = exercise(
    bilinear,
    point_case,
    *READING_MISTAKES,
    *ways(
        "cells=one_wrong",
        "You read one of the four cells twice, and another never. Check the two indices of each.",
        {"[top, right]": "[top, left]"},
        {"[bottom, left]": "[top, left]"},
        {"[bottom, right]": "[top, right]"},
        {"[bottom, right]": "[bottom, left]"},
    ),
    Mistake(
        "weights=whole_position",
        "You take the point's position for a weight. Use only its fraction: how far it lies past "
        "the cell before it.",
        {"y - top, x - left": "y, x"},
    ),
    Mistake("axes=xy", usual.SWAPPED_XY, {"map, y, x": "map, x, y"}),
    hard=[
        (np.array([[7.0]]), 0.0, 0.0),
        (np.array([[7.0], [3]]), 0.25, 0.0),
        (np.array([[1.0, 8], [4, 20]]), 1, 0),
        (np.array([[1.0, 8], [4, 20]]), 0.123, 0.987),
        (np.array([[1.0, 9000]]), 0.0, 0.001),
        (np.array([[0.00012, 0.00034]]), 0.0, 0.25),
        (np.array([[-3e12, -2e12]]), 0.0, 0.25),
        (shuffled(2, 20), 0.25, 17.75),
        (shuffled(20, 2), 17.75, 0.25),
    ],
    hints=[
        "Round y and x down to find the top-left cell. What is left over says how far past it the "
        "point is.",
        "Blend left with right in the upper row, and again in the lower row. Then blend those two.",
        "On the last row there is no row below: use `min(top + 1, height - 1)`, and likewise for "
        "columns.",
    ],
)

# Shared with `roi_align`, whose solution must hold the same text.
SIDE_MISTAKES = [
    *in_place_of(
        "(end - start)",
        "Here the length is just end - start.",
        ("length=plus_one", "You add 1 to the length, as ROI pooling does.", "(end - start + 1)"),
        ("length=at_least_1", "You raise a length below 1 to 1.", "max(end - start, 1)"),
        ("length=end", "You take the box's far end for its length.", "end"),
    ),
    Mistake(
        "length=floored",
        "You round the bin size down, as `//` does. Keep its fraction.",
        {"/ bins": "// bins"},
    ),
    Mistake(
        "origin=zero",
        "You count from 0, and never add the place where the box starts.",
        {"start + p * bin_size": "p * bin_size"},
    ),
]


def sample_points(start, end, bins, samples):
    """Return where RoIAlign samples along one side of a box: a list for each bin.

    Cut the side from `start` to `end` into `bins` equal bins. Cut each bin into `samples` equal
    parts, and take the middle of each part. Nothing is rounded or shifted, and `start < end`.

    For example, `sample_points(1.0, 5.0, 2, 2)` gives `[[1.5, 2.5], [3.5, 4.5]]`.
    """
    bin_size = (end - start) / bins
    part_size = bin_size / samples
    points = []
    for p in range(bins):
        bin_start = start + p * bin_size
        points.append([bin_start + (s + 0.5) * part_size for s in range(samples)])
    return points


def side_case(rng: Random, size: int) -> Arguments:
    start = rng.randint(0, 2 * size) / 2
    length = rng.randint(1, 4 * size) / 2
    return start, start + length, rng.randint(1, min(size, 4)), rng.randint(1, 3)


SAMPLE_POINTS = exercise(
    sample_points,
    side_case,
    *SIDE_MISTAKES,
    Mistake(
        "origin=first_bin",
        "You give every bin the samples of the first. Bin p begins p bins later.",
        {" + p * bin_size": ""},
    ),
    *in_place_of(
        "(s + 0.5)",
        "Take the middle of each part, which is half a part after its start.",
        ("place=edge", "You sample at the start of each part.", "s"),
        ("place=half_a_cell", "You add 0.5 to each part's start, which is half a cell.", "0.5 + s"),
    ),
    Mistake(
        "place=end_to_end",
        "Your samples run from one edge of a bin to the other, as `np.linspace` does. Take the "
        "middle of each part.",
        {"(s + 0.5)": "s", "/ samples": "/ max(samples - 1, 1)"},
    ),
    Mistake(
        "place=whole_bins",
        "Your samples lie a whole bin apart. A part is a bin divided by `samples`.",
        {" / samples": ""},
    ),
    Mistake(
        "output=flat", "You return one flat list. Return a list for each bin.", {"append": "extend"}
    ),
    *usual.in_a_loop("bin", "bins", "points.append"),
    hard=[
        (1, 4, 2, 1),
        (-2.5, 1.0, 2, 1),
        (-9.0, -6.0, 1, 2),
        (0.001, 0.002, 1, 2),
        (0.3, 7.1, 7, 1),
        (0.0, 10.0, 1, 5),
        (1000.25, 3000.5, 2, 2),
    ],
    hints=[
        "A bin is `(end - start) / bins` long, and bin p begins p of those after `start`.",
        "Sample s lies `(s + 0.5) / samples` of the way through its bin.",
    ],
)


def roi_align(feature_map, box, output_size, spatial_scale):
    """RoIAlign one box of a 2-D map, with aligned=True and one sample in each bin.

    Multiply `box`, which is (x1, y1, x2, y2), by `spatial_scale`, then subtract 0.5 from each
    corner. Round nothing. Cut the box into `output_size` × `output_size` equal bins, and read the
    map at each bin's centre, with bilinear interpolation. No centre is outside the map, but one may
    lie exactly on its last row or column.

    For example, `roi_align(np.array([[0., 8], [4, 20]]), (0, 0, 4, 4), 1, 0.5)` gives `[[8]]`.
    """
    height, width = feature_map.shape

    def read(y, x):
        top, left = math.floor(y), math.floor(x)
        bottom, right = min(top + 1, height - 1), min(left + 1, width - 1)
        down, across = y - top, x - left
        upper = (1 - across) * feature_map[top, left] + across * feature_map[top, right]
        lower = (1 - across) * feature_map[bottom, left] + across * feature_map[bottom, right]
        return (1 - down) * upper + down * lower

    def centres(start, end, bins):
        bin_size = (end - start) / bins
        return [start + p * bin_size + bin_size / 2 for p in range(bins)]

    x1, y1, x2, y2 = [corner * spatial_scale - 0.5 for corner in box]
    out = np.zeros((output_size, output_size))
    for i, y in enumerate(centres(y1, y2, output_size)):
        for j, x in enumerate(centres(x1, x2, output_size)):
            out[i, j] = read(y, x)
    return out


def align_case(rng: Random, size: int) -> Arguments:
    height = rng.randint(2, size + 1)
    width = rng.randint(2, size + 2)
    scale = rng.choice([1.0, 0.5, 2.0])
    count = rng.choice([1, 2, 2, 4] if size > 3 else [1, 2])

    def two_corners(side: int) -> tuple[float, float]:
        """The centres lie on quarters of a cell, which floats hold exactly."""
        quarters = 4 * (side - 1)
        gaps = count - 1
        step = rng.randint(1, quarters // max(gaps, 1))
        first_centre = rng.randint(0, quarters - step * gaps) / 4
        bin_size = step / 4
        start = first_centre - bin_size / 2 + 0.5
        end = start + count * bin_size
        return start / scale, end / scale

    y1, y2 = two_corners(height)
    x1, x2 = two_corners(width)
    return numbers(rng, height, width), (x1, y1, x2, y2), count, scale


SKIPS_THE_OUTSIDE = """def read(y, x):
        rows = range(math.floor(y), min(math.floor(y) + 2, height))
        columns = range(math.floor(x), min(math.floor(x) + 2, width))
        cells = [(i, j) for i in rows for j in columns]
        return sum((1 - abs(y - i)) * (1 - abs(x - j)) * feature_map[i, j] for i, j in cells)"""

ROI_ALIGN = exercise(
    roi_align,
    align_case,
    *usual.SCALE,
    *in_place_of(
        "- 0.5",
        "Scale the corners, and then subtract 0.5, which is half a cell of the map.",
        ("shift=none", "You leave out the shift, as `aligned=False` does.", ""),
        ("shift=before", "You subtract 0.5 before scaling.", "- 0.5 * spatial_scale"),
        ("shift=added", "You add 0.5 to the corners.", "+ 0.5"),
    ),
    *ways(
        "corners=rounded",
        "You make the corners whole numbers, as ROI pooling does. RoIAlign rounds nothing.",
        {"[corner": "[round(corner", " for corner": ") for corner"},
        {"[corner": "[int(corner", " for corner": ") for corner"},
        {"[corner": "[round(corner", " - 0.5": ") - 0.5"},
    ),
    Mistake(
        "corners=at_zero",
        "You clip the box to the map, which moves every bin. Leave it: its centres are all inside.",
        {"[corner": "[max(0, corner", " for corner": ") for corner"},
    ),
    *SIDE_MISTAKES,
    *in_place_of(
        "bin_size / 2",
        "Subtract 0.5 from the corners, and then go half a bin in, to its centre.",
        ("place=edge", "You sample at the start of each bin.", "0"),
        ("place=far_edge", "You sample at the end of each bin.", "bin_size"),
        ("place=half_a_cell", "Each sample lies half a cell after the start of its bin.", "0.5"),
    ),
    *READING_MISTAKES,
    Mistake("axes=xy", usual.SWAPPED_XY, {"x1, y1, x2, y2": "y1, x1, y2, x2"}),
    Mistake(
        "axes=points_xy",
        "You read the map at (x, y), where (y, x) belongs. The row comes first, in `bilinear` too.",
        {"= read(y, x)": "= read(x, y)"},
    ),
    Mistake("output=columns", usual.TRANSPOSED, {"[i, j]": "[j, i]"}),
    Mistake("output=integers", usual.TRUNCATED, {"output_size))\n": "output_size), int)\n"}),
    usual.returns_early("fills=first_row", "the first row of bins", "return out"),
    Mistake("skips", "", {"def read(y, x):": SKIPS_THE_OUTSIDE}),
    hard=[
        (np.array([[7.0]]), (0, 0, 1, 1), 1, 1.0),
        (np.array([[0.00012, 0.00034]]), (0, 0, 1.5, 1), 1, 1.0),
        (np.array([[-3e12, -2e12]]), (0, 0, 1.5, 1), 1, 1.0),
        (shuffled(2, 2), (0.8, 0.7, 0.81, 0.73), 2, 1.0),
        (shuffled(2, 3), (-2, -1, 5, 3), 1, 1.0),
        (shuffled(3, 4), (9, 10, 50, 41), 3, 1 / 16),
        (shuffled(3, 3), (2, 3, 8, 7), 7, 0.3),
        (shuffled(2, 20), (12.3, 0.4, 19.1, 1.5), 2, 1.0),
        (shuffled(20, 2), (0.4, 12.3, 1.5, 19.1), 2, 1.0),
    ],
    hints=[
        "Work out the four corners first: `corner * spatial_scale - 0.5`.",
        "Your `sample_points`, with one sample, gives the centres along y and along x.",
        "Cell (i, j) of the result is your `bilinear` at the i-th y and the j-th x.",
    ],
)

EXERCISES = [BILINEAR, SAMPLE_POINTS, ROI_ALIGN]

QUESTIONS = [
    Question(
        "Cell 0 holds 10 and cell 1 holds 50. RoIAlign can read between cells. "
        "What does it read at x = 0.25?",
        "",
        "It mixes the two, and the nearer cell counts more: 0.75 × 10 + 0.25 × 50.",
        {
            "[10, 50][round(0.25)]": (
                "That rounds to the nearest cell, as ROI pooling does, and loses the quarter."
            ),
            "np.mean([10, 50])": "That is the value halfway. This point is nearer to cell 0.",
            "np.dot([0.25, 0.75], [10, 50])": (
                "That uses each cell's distance as its weight, so the farther cell counts more."
            ),
        },
        answer="opslib.roi_align([[[[10, 50]]]], [[0.25, 0, 1.25, 1]], 1, aligned=True).item()",
        name="roi_align.between",
    ),
    Question(
        "In edge coordinates, this box covers exactly the cell with 50. "
        "There is one sample, at the centre of the box. What does aligned=False give?",
        "row = np.array([[[[10, 50, 20]]]])\n"
        "box = [1, 0, 2, 1]\n"
        "opslib.roi_align(row, [box], 1, aligned=False).item()",
        "The centre is at x = 1.5, and nothing is subtracted. That is halfway between 50 and 20.",
        {
            "opslib.roi_align(row, [box], 1, aligned=True).item()": (
                "That is aligned=True, which subtracts 0.5 and lands on the cell itself."
            ),
            "row[..., :2].mean()": (
                "That is half a cell too far left. With aligned=False, the error is to the right."
            ),
        },
        name="roi_align.half_pixel",
    ),
    Question(
        "One bin covers four cells, and has only one sample. What does it give?",
        "row = np.array([[[[16, 2, 6, 0]]]])\n"
        "box = [0, 0, 4, 1]\n"
        "opslib.roi_align(row, [box], 1, sampling_ratio=1, aligned=True).item()",
        "The one sample lies at the centre, between the 2 and the 6. The 16 is never read.",
        {
            "opslib.roi_align(row, [box], 1, aligned=True).item()": (
                "That is the average of all four, which needs one sample for each cell."
            ),
            "opslib.roi_pool(row, [box], 1).item()": (
                "That is the maximum, which ROI pooling gives."
            ),
        },
        name="roi_align.samples",
    ),
]
