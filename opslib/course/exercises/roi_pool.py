"""Lesson 05: ROI max pooling of one box on one map."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

import opslib
from opslib.course.exercise import Arguments, Exercise
from opslib.course.exercises.common import (
    ROUNDING_MISTAKES,
    ROUNDINGS,
    START_MISTAKES,
    STARTS,
    TRUNCATED,
    numbers,
)
from opslib.course.exercises.roi_pieces import EDGE_MISTAKES, cuts_exactly, edges_model
from opslib.ops.checks import Array


def roi_pool(feature_map: Array, box: tuple[float, ...], output_size: int, spatial_scale: float) -> Array:
    """Max-pool one box of a 2-D map to an output_size × output_size grid.

    1. `box` is (x1, y1, x2, y2), with x1 ≤ x2 and y1 ≤ y2; x counts columns and y rows. Multiply each by
       `spatial_scale`, then round it, with halves going away from zero.
    2. Both corners are inside the box, so a side has L = end − start + 1 cells.
    3. Of P = `output_size` bins, bin p runs from start + floor(p·L/P) up to, but not including,
       start + ceil((p + 1)·L/P).
    4. The box may hang over any edge. Cut the bins first, then clip each to the map.
    5. A bin gives its largest value, a float that may be negative. An empty bin gives 0.

    For example, `roi_pool(np.array([[3., 9, 4], [8, 2, 7]]), (0, 0, 4, 2), 2, 0.5)` gives `[[9, 9], [8, 7]]`.
    """
    x1, y1, x2, y2 = (int(c * spatial_scale + math.copysign(0.5, c)) for c in box)

    def cut(first: int, last: int) -> list[slice]:
        length = last - first + 1
        bins = []
        for p in range(output_size):
            start = first + math.floor(p * length / output_size)
            stop = first + math.ceil((p + 1) * length / output_size)
            bins.append(slice(max(start, 0), max(stop, 0)))  # a slice clips the far edge by itself
        return bins

    pooled = np.zeros((output_size, output_size))
    for i, rows in enumerate(cut(y1, y2)):
        for j, columns in enumerate(cut(x1, x2)):
            cells = feature_map[rows, columns]
            if cells.size > 0:
                pooled[i, j] = cells.max()
    return pooled


def pool_case(rng: Random, size: int) -> Arguments:
    shape = rng.randint(1, size + 1), rng.randint(2, size + 3)
    scale, overhang = rng.choice([1.0, 1.0, 0.5, 0.5, 0.25, 2.0]), rng.choice([0, 0, size // 2 + 2])
    parts = rng.choice([1, 2, 4]) if scale < 1 else rng.choice([1, 1, 2])  # corners fall on 1 / parts
    (y1, y2), (x1, x2) = (
        sorted(rng.randint(-overhang * parts, (side - 1 + overhang) * parts) / parts for _ in range(2))
        for side in shape
    )
    lengths = [ROUNDINGS["away"](end) - ROUNDINGS["away"](start) + 1 for start, end in ((x1, x2), (y1, y2))]
    counts = [n for n in range(1, min(size + 2, 5)) if all(cuts_exactly(length, n) for length in lengths)]
    corners = [corner / scale for corner in (x1, y1, x2, y2)]
    box = tuple(int(corner) if corner.is_integer() else corner for corner in corners)
    return numbers(rng, *shape, very_low=True), box, rng.choice(counts), scale


@lru_cache(maxsize=4096)  # the search for a cause asks for the same side again and again
def side_model(
    first: int, last: int, count: int, limit: int, other: int, end: str, edges: str, origin: str, clip: str
) -> list[Sequence[int]]:
    """The cells of each bin along one side. `other` is the map's size along the other side."""
    if clip in ("box", "box_to_size"):
        first, last = (min(max(corner, 0), limit - (clip == "box")) for corner in (first, last))
    if clip == "box_near_sides":
        first, last = max(first, 0), min(last, limit - 1)
        last = max(first, last)
    cells, bins = range(limit), list[Sequence[int]]()
    for start, stop in edges_model(first, last, count, end=end, edges=edges, origin=origin):
        inside = cells[max(start, 0) : max(stop, 0)]
        alternatives = {
            "none_slices": cells[start:stop],
            "start_only": cells[max(start, 0) : stop],
            "none_indices": range(start, stop),
            "low_only": range(max(start, 0), stop),
            "zero_padding": range(start, stop),
            "one_short": cells[max(start, 0) : max(min(stop, limit - 1), 0)],
            "start_to_last": cells[min(max(start, 0), limit - 1) : max(stop, 0)],
            "other_side": cells[max(start, 0) : max(min(stop, other), 0)],
        }
        bins.append(alternatives.get(clip, inside))
    return bins


def pool_model(
    feature_map: Array,
    box: tuple[float, ...],
    output_size: int,
    spatial_scale: float,
    *,
    scale: str = "multiply",
    rounding: str = "away",
    corners: str = "xyxy",
    end: str = "inclusive",
    edges: str = "outward",
    origin: str = "box",
    clip: str = "bins",
    start: str = "lowest",
    empty: str = "zero",
    output: str = "max",
) -> Any:
    (height, width), grid, to_int = feature_map.shape, feature_map.tolist(), ROUNDINGS[rounding]
    a, b, c, d = box
    box = {"xyxy": box, "yxyx": (b, a, d, c), "xxyy": (a, c, b, d), "xywh": (a, b, a + c, b + d)}[corners]
    if scale == "after_rounding":
        x1, y1, x2, y2 = (int(to_int(corner) * spatial_scale) for corner in box)
    else:
        factor = {"multiply": spatial_scale, "divide": 1 / spatial_scale, "ignore": 1}[scale]
        x1, y1, x2, y2 = (to_int(corner * factor) for corner in box)

    def pool(rows: Sequence[int], columns: Sequence[int]) -> Any:
        if clip == "zero_padding":
            values = [grid[y][x] if 0 <= y < height and 0 <= x < width else 0 for y in rows for x in columns]
        else:
            values = [grid[y][x] for y in rows for x in columns]
        if not values and empty != "error":
            return {"zero": 0, "minus_infinity": -math.inf, "nan": math.nan}[empty]
        best = max(max(values), STARTS[start])
        if output in ("mean", "min"):
            return sum(values) / len(values) if output == "mean" else min(values)
        return int(best) if output == "integers" else best

    down = side_model(y1, y2, output_size, height, width, end, edges, origin, clip)
    across = side_model(x1, x2, output_size, width, height, end, edges, origin, clip)
    if output == "transposed":
        return [[pool(rows, columns) for rows in down] for columns in across]
    return [[pool(rows, columns) for columns in across] for rows in down]


CUT_FIRST = " Cut the bins from the whole box first, then clip each bin."

ROI_POOL = Exercise(
    lesson="05",
    solution=roi_pool,
    answer=lambda feature_map, box, *rest: opslib.roi_pool(feature_map[None, None], [box], *rest)[0, 0],
    cases=pool_case,
    cases_per_size=35,
    model=pool_model,
    mistakes={
        "scale": {
            "divide": "You divide the box by `spatial_scale`. Multiply: a scale of 0.5 means a map "
            "half the size.",
            "ignore": "You ignore `spatial_scale`. Multiply the corners by it before rounding.",
            "after_rounding": "You round the corners before you scale them, then truncate. Scale first.",
        },
        "rounding": ROUNDING_MISTAKES,
        "corners": {
            "yxyx": "You swap x and y. In (x1, y1, x2, y2), x counts columns: a cell is `feature_map[y, x]`.",
            "xxyy": "You unpack the box in the order (x1, x2, y1, y2), but it is (x1, y1, x2, y2).",
            "xywh": "You read the box's last two numbers as a width and a height, but they are the "
            "far corner.",
        },
        **EDGE_MISTAKES,
        "clip": {
            "box": "You clip the box to the map before cutting it, which moves every bin." + CUT_FIRST,
            "box_to_size": "You clip the box to the map's size before cutting it into bins." + CUT_FIRST,
            "box_near_sides": "You clip the part of the box that hangs over the edge, and then cut."
            + CUT_FIRST,
            "none_slices": "You do not clip the bins at 0, so a negative slice bound wraps round to "
            "the far edge.",
            "start_only": "You clip a bin's start at 0 but not its stop, so a negative stop wraps round.",
            "none_indices": "You do not clip the bins to the map: an index wraps round, or runs "
            "past the edge.",
            "low_only": "You clip the bins at 0, but not at the map's far edge.",
            "zero_padding": "You count cells outside the map as 0, which beats negative values. "
            "Clip them away.",
            "one_short": "You clip a bin's stop to size - 1, so the map's last row and column are "
            "never read.",
            "start_to_last": "You clip a bin's start to the last cell, so a bin beyond the edge is "
            "not empty.",
            "other_side": "You clip the rows to the map's width and the columns to its height.",
        },
        "start": START_MISTAKES,
        "empty": {
            "minus_infinity": "You leave an empty bin at minus infinity. It must give 0.",
            "nan": "You give NaN for an empty bin. It must give 0.",
            "error": "You take the maximum of an empty bin, which raises an error. It must give 0.",
        },
        "output": {
            "mean": "You take each bin's average, but this is max pooling.",
            "min": "You take each bin's minimum, but this is max pooling.",
            "transposed": "You return the grid transposed. Its first index goes down the rows, along y.",
            "integers": TRUNCATED,
        },
    },
    hints=(
        "Use your two pieces: round the four scaled corners, then cut the rows (y) and the columns (x).",
        "Clip both the start and the stop of each bin to 0 … size. A negative index would wrap round.",
        "A bin is `feature_map[top:bottom, left:right]`. Take its `.max()` only if its `.size` is not 0.",
    ),
)
