"""Lesson 06: reading between cells, placing samples, and RoIAlign from the two."""

import math

import numpy as np

from opslib.ops.checks import Array


def bilinear(feature_map: Array, y: float, x: float) -> float:
    """Return the value of a 2-D map at a point between its cells.

    The value `feature_map[i, j]` sits at y = i, x = j. Blend the four cells round the point: along each
    axis, a cell's weight is 1 minus its distance from the point, and the two weights multiply. The point
    is never outside the map, but may lie exactly on its last row or column.

    For example, `bilinear(np.array([[0., 8], [4, 20]]), 0.5, 0.25)` gives `5`.
    """
    height, width = feature_map.shape
    top, left = math.floor(y), math.floor(x)
    bottom, right = min(top + 1, height - 1), min(left + 1, width - 1)
    down, across = y - top, x - left
    upper = (1 - across) * feature_map[top, left] + across * feature_map[top, right]
    lower = (1 - across) * feature_map[bottom, left] + across * feature_map[bottom, right]
    return float((1 - down) * upper + down * lower)


def sample_points(start: float, end: float, bins: int, samples: int) -> list[list[float]]:
    """Return where RoIAlign samples along one side of a box: a list for each bin.

    Cut the stretch from `start` to `end` into `bins` equal bins. Cut each bin into `samples` equal parts,
    and take the middle of each part. Nothing is rounded or shifted, and `start < end`.

    For example, `sample_points(1.0, 5.0, 2, 2)` gives `[[1.5, 2.5], [3.5, 4.5]]`.
    """
    bin_size = (end - start) / bins
    points = []
    for p in range(bins):
        points.append([start + (p + (s + 0.5) / samples) * bin_size for s in range(samples)])
    return points


def roi_align(feature_map: Array, box: tuple[float, ...], output_size: int, spatial_scale: float) -> Array:
    """RoIAlign one box of a 2-D map, with aligned=True and one sample in each bin.

    Multiply `box`, which is (x1, y1, x2, y2), by `spatial_scale`, then subtract 0.5 from each corner. Round
    nothing. Cut the box into `output_size` × `output_size` equal bins, and give each the bilinear value at
    its centre. No centre is outside the map, but one may lie exactly on its last row or column.

    For example, `roi_align(np.array([[0., 8], [4, 20]]), (0, 0, 4, 4), 1, 0.5)` gives `[[8]]`.
    """
    height, width = feature_map.shape
    x1, y1, x2, y2 = (corner * spatial_scale - 0.5 for corner in box)
    pooled = np.zeros((output_size, output_size))
    for i in range(output_size):
        for j in range(output_size):
            y = y1 + (i + 0.5) * (y2 - y1) / output_size
            x = x1 + (j + 0.5) * (x2 - x1) / output_size
            top, left = math.floor(y), math.floor(x)
            for row in range(top, min(top + 2, height)):
                for column in range(left, min(left + 2, width)):
                    pooled[i, j] += (1 - abs(y - row)) * (1 - abs(x - column)) * feature_map[row, column]
    return pooled
