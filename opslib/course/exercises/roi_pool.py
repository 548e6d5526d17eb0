"""Lesson 05: ROI max pooling of one box on one map."""

import math

import numpy as np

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
