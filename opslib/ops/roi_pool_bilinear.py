"""OpenVINO's bilinear ROI pooling: one interpolated point per output, from corner to corner."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import boxes as box_checks
from opslib.ops import checks
from opslib.ops.checks import Array, Ints
from opslib.ops.interpolation import READS_A_SAMPLE, Samples, average_into, channels_last

Position = TypeVar("Position", float, Array)  # of one box, or of many at once


def roi_pool_bilinear_loop(
    features: Array, images: Array, corners: Array, size: tuple[int, int]
) -> Array:
    _, channels, height, width = features.shape
    pooled = np.zeros((len(images), channels, *size), corners.dtype)
    for box, image in enumerate(images):
        x1, y1, x2, y2 = corners[box]
        ys = grid_points(y1, y2, size[0], height)
        xs = grid_points(x1, x2, size[1], width)
        for channel in range(channels):
            for i, y in enumerate(ys):
                for j, x in enumerate(xs):
                    total = 0.0
                    for row, row_weight in neighbours(y, height):
                        for column, column_weight in neighbours(x, width):
                            value = features[image, channel, row, column]
                            total += row_weight * column_weight * value
                    pooled[box, channel, i, j] = total
    return pooled


def grid_points(first: Position, last: Position, count: int, limit: int) -> list[Position]:
    last_cell = limit - 1
    if count == 1:
        return [(first + last) / 2 * last_cell]
    step = (last - first) * last_cell / (count - 1)
    points: list[Position] = [first * last_cell + p * step for p in range(count - 1)]
    # The last point is set, not stepped to, so that rounding cannot push it off the map.
    points.append(last * last_cell)
    return points


def neighbours(position: float, limit: int) -> list[tuple[int, float]]:
    if not 0 <= position <= limit - 1:
        return []
    low = min(math.floor(position), limit - 1)
    high = min(math.ceil(position), limit - 1)
    return [(low, 1 - (position - low)), (high, position - low)]


def roi_pool_bilinear_vectorized(
    features: Array, images: Array, corners: Array, size: tuple[int, int]
) -> Array:
    _, channels, height, width = features.shape
    _, result = checks.float_types(features)
    pooled = np.zeros((len(images), channels, *size), result)
    x1, y1, x2, y2 = corners.T
    down = all_samples(y1, y2, size[0], height)
    across = all_samples(x1, x2, size[1], width)
    cells = channels_last(features, pooled.size)
    average_into(pooled, np.arange(len(images)), cells, images, down, across)
    return pooled


def all_samples(first: Array, last: Array, count: int, limit: int) -> Samples:
    """Each output is a bin with one sample."""
    points = np.array([grid_points(first, last, count, limit)])
    is_inside = (points >= 0) & (points <= limit - 1)
    return Samples(points, is_inside, np.ones_like(first), always_reads_two=False)


def roi_pool_bilinear(
    features: ArrayLike, rois: ArrayLike, output_size: Ints, *, impl: str = "vectorized"
) -> Array:
    """Resample each box on a grid of points that includes its corners.

    >>> roi_pool_bilinear([[[[0, 10], [20, 50]]]], [[0, 0, 1, 1]], (1, 3))
    array([[[[10., 20., 30.]]]])

    features: N×C×H×W. rois: as for `roi_pool`, but 0 is the first cell's centre and 1 the
    last's. Returns K×C×height×width floats. A point outside the map gives 0.
    """
    op = "roi_pool_bilinear"
    features = box_checks.as_features(op, features)
    size = box_checks.as_output_size(op, output_size)
    table = box_checks.as_box_table(op, rois, len(features))
    images, corners = box_checks.split_boxes(op, table, len(features), 1.0)
    working, result = checks.float_types(features)
    outputs = box_checks.count_outputs(op, len(images), features, size, result.itemsize)
    loop = checks.wants_loop(op, impl, READS_A_SAMPLE * outputs)

    implementation = roi_pool_bilinear_loop if loop else roi_pool_bilinear_vectorized
    with np.errstate(invalid="ignore", over="ignore"):
        pooled = implementation(features, images, corners.astype(working), size)
        return pooled.astype(result, copy=False)
