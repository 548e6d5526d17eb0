"""ROI max pooling: cut each box into a fixed grid of bins, and keep each bin's largest value."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import boxes as box_checks
from opslib.ops import checks
from opslib.ops.checks import INDEX_BYTES, Array, Ints, Shape
from opslib.ops.chunks import CELLS_AT_ONCE, groups_of, slices
from opslib.ops.window_max import Bins, locate_maxima, window_max

CONVENTIONS = ("torchvision", "openvino")
END_MARKER = -1  # the batch index that ends OpenVINO's list of boxes
BINS_AT_ONCE = 2**16
CHANNELS_AT_ONCE = 32  # keeps the tables of window_max in cache
COST_OF_A_BATCH = 2**16  # its Python calls take as long as tables of this many cells
TABLE_AT_ONCE = 2**21  # cells: a large map has fewer channels in a chunk


class PoolBoxes(NamedTuple):
    """Checked boxes, in the number types that the convention computes with."""

    images: Array
    corners: Array
    scale: np.floating[Any]
    number: type  # what a length is divided in: float32, float64 or an exact Fraction
    total: int  # rows of output, which counts the boxes after an end marker too


def roi_pool_loop(features: Array, boxes: PoolBoxes, size: Shape) -> tuple[Array, Array]:
    _, channels, height, width = features.shape
    pooled = np.zeros((boxes.total, channels, *size), features.dtype)
    winners = np.full(pooled.shape, -1, np.int64)
    for box, image in enumerate(boxes.images):
        x1, y1, x2, y2 = map(round_half_away, boxes.corners[box] * boxes.scale)
        row_bins = cut_into_bins(y1, y2, size[0], height, boxes.number)
        column_bins = cut_into_bins(x1, x2, size[1], width, boxes.number)
        for channel in range(channels):
            for i, rows in enumerate(row_bins):
                for j, columns in enumerate(column_bins):
                    best, winner = 0, -1  # what an empty bin gives
                    for y in rows:
                        for x in columns:
                            value = features[image, channel, y, x]
                            if winner == -1 or beats(value, best):
                                best, winner = value, y * width + x
                    pooled[box, channel, i, j] = best
                    winners[box, channel, i, j] = winner
    return pooled, winners


def beats(value: float, best: float) -> bool:
    return value > best or (math.isnan(best) and not math.isnan(value))


def round_half_away(value: float) -> int:
    whole = math.trunc(float(value))
    if abs(value - whole) >= 0.5:
        return whole + 1 if value > 0 else whole - 1
    return whole


def cut_into_bins(first: int, last: int, count: int, limit: int, number: type) -> list[range]:
    length = max(last - first + 1, 1)  # both ends are inside the box
    bin_size = number(length) / count
    bins = []
    for p in range(count):
        start = first + math.floor(p * bin_size)
        stop = first + math.ceil((p + 1) * bin_size)
        bins.append(range(max(start, 0), min(stop, limit)))  # clip only after cutting
    return bins


def box_bins(
    boxes: PoolBoxes, box: int, size: Shape, shape: Shape
) -> tuple[list[range], list[range]]:
    """The rows and the columns of one box's bins, on a map whose shape ends in H×W."""
    x1, y1, x2, y2 = map(round_half_away, boxes.corners[box] * boxes.scale)
    row_bins = cut_into_bins(y1, y2, size[0], shape[-2], boxes.number)
    column_bins = cut_into_bins(x1, x2, size[1], shape[-1], boxes.number)
    return row_bins, column_bins


def roi_pool_vectorized(
    features: Array, boxes: PoolBoxes, size: Shape, with_winners: bool
) -> tuple[Array, Array | None]:
    _, channels, height, width = features.shape
    pooled = np.zeros((boxes.total, channels, *size), features.dtype)
    winners = np.full(pooled.shape, -1, np.int64) if with_winners else None
    for image, chosen, rows, bins in bins_in_batches(features, boxes, size):
        area = max(image[:1, *bins.region].size, 1)
        for block in slices(channels, min(CHANNELS_AT_ONCE, TABLE_AT_ONCE // area)):
            maxima = window_max(image[block], bins)  # bins × channels
            pooled[chosen, block, rows] = to_grids(maxima, len(chosen), size[1])
            if winners is not None:
                places = locate_maxima(image[block], bins, maxima)
                places = np.where(places < 0, -1, places % (height * width))
                winners[chosen, block, rows] = to_grids(places, len(chosen), size[1])
    return pooled, winners


def to_grids(values: Array, boxes: int, columns: int) -> Array:
    """Turn bins × C values into boxes × C × rows × columns."""
    return values.reshape(boxes, -1, columns, values.shape[1]).transpose(0, 3, 1, 2)


def bins_in_batches(
    features: Array, boxes: PoolBoxes, size: Shape
) -> Iterator[tuple[Array, Array, slice, Bins]]:
    """Yield a C×H×W image, some of its boxes, some rows of their output, and the bins there.

    Small images are laid under one another as one tall image, so that they are pooled together.
    """
    _, channels, height, width = features.shape
    together = max(CELLS_AT_ONCE // max(channels * height * width, 1), 1)
    for same_group in groups_of(boxes.images // together):
        first = boxes.images[same_group[0]] // together * together
        images = features[first : first + together]
        image = images.swapaxes(0, 1).reshape(channels, len(images) * height, width)
        most = BINS_AT_ONCE // math.prod(size)
        if lie_sparsely(boxes.corners[same_group] * boxes.scale, features.shape):
            most = 1
        for some in slices(len(same_group), most):
            chosen = same_group[some]
            x1, y1, x2, y2 = round_all(boxes.corners[chosen] * boxes.scale).T
            top, bottom = bin_edges(y1, y2, size[0], height, boxes.number)
            left, right = bin_edges(x1, x2, size[1], width, boxes.number)
            above = (boxes.images[chosen, None] - first) * height
            for rows in slices(size[0], BINS_AT_ONCE // size[1]):
                bins = Bins.of_grids(above + top[:, rows], above + bottom[:, rows], left, right)
                yield image, chosen, rows, bins


def lie_sparsely(corners: Array, shape: Shape) -> bool:
    """Whether tables for each box alone cost less than one set for the whole map."""
    x1, y1, x2, y2 = corners.T
    channels = min(shape[1], CHANNELS_AT_ONCE)
    alone = abs((x2 - x1) * (y2 - y1)) * channels + COST_OF_A_BATCH
    return bool(alone.sum() < channels * shape[2] * shape[3])


def round_all(values: Array) -> Array:
    """`round_half_away` for a whole array."""
    whole = np.trunc(values)
    goes_away = np.abs(values - whole) >= 0.5
    return np.where(goes_away, whole + np.sign(values), whole).astype(np.int64)


def bin_edges(
    first: Array, last: Array, count: int, limit: int, number: type
) -> tuple[Array, Array]:
    """`cut_into_bins` for K boxes at once: starts and stops, each K×count."""
    length = np.maximum(last - first + 1, 1)[:, None]
    p = np.arange(count + 1)
    if number is Fraction:
        floors = p * length // count
        ceilings = (p * length + count - 1) // count
    else:
        cuts = p.astype(number) * (length.astype(number) / count)
        floors = np.floor(cuts).astype(np.int64)
        ceilings = np.ceil(cuts).astype(np.int64)
    starts = first[:, None] + floors[:, :-1]
    stops = first[:, None] + ceilings[:, 1:]
    return starts.clip(0, limit), stops.clip(0, limit)


def roi_pool(
    features: ArrayLike,
    rois: ArrayLike,
    output_size: Ints,
    spatial_scale: float = 1.0,
    *,
    convention: str = "torchvision",
    return_indices: bool = False,
    impl: str = "vectorized",
) -> Any:
    """Max-pool each box to a grid of `output_size`.

    >>> features = np.array([[[[3, 9, 4, 1], [8, 2, 7, 6], [5, 0, 1, 2]]]])
    >>> roi_pool(features, [[0, 0, 3, 1]], (1, 2))
    array([[[[9, 7]]]])

    features: N×C×H×W. rois: K×5 rows of (batch, x1, y1, x2, y2), K×4 for one image, or one L×4
    array per image. Both corners are inside the box. Returns K×C×height×width in the features'
    dtype, with 0 for an empty bin. `return_indices` adds each winner's place, y·W + x, or −1 for
    an empty bin.
    """
    features = box_checks.as_features("roi_pool", features)
    size = box_checks.as_output_size("roi_pool", output_size)
    boxes = as_pool_boxes(features, rois, spatial_scale, convention)
    return_indices = checks.as_flag("roi_pool", "return_indices", return_indices)
    itemsize = features.itemsize + INDEX_BYTES if return_indices else features.itemsize
    outputs = box_checks.count_outputs("roi_pool", boxes.total, features, size, itemsize)
    visits = max(outputs, count_reads(features, boxes, size))

    if checks.wants_loop("roi_pool", impl, visits):
        results: tuple[Array, Array | None] = roi_pool_loop(features, boxes, size)
    else:
        results = roi_pool_vectorized(features, boxes, size, return_indices)
    return results if return_indices else results[0]


def as_pool_boxes(
    features: Array, rois: ArrayLike, spatial_scale: float, convention: str
) -> PoolBoxes:
    table = box_checks.as_box_table("roi_pool", rois, len(features))
    scale = box_checks.as_scale("roi_pool", spatial_scale)
    if checks.as_choice("roi_pool", "convention", convention, CONVENTIONS) == "openvino":
        before_end = np.logical_and.accumulate(table[:, 0] != END_MARKER)
        listed = table[: np.count_nonzero(before_end)]
        images, corners = box_checks.split_boxes("roi_pool", listed, len(features), scale)
        # OpenVINO holds both in float32, and multiplies them in float64.
        wide_corners = corners.astype(np.float32).astype(np.float64)
        wide_scale = np.float64(np.float32(scale))
        return PoolBoxes(images, wide_corners, wide_scale, Fraction, len(table))
    images, corners = box_checks.split_boxes("roi_pool", table, len(features), scale)
    number: type = np.float64 if features.dtype.type is np.float64 else np.float32
    return PoolBoxes(images, corners.astype(number), number(scale), number, len(table))


def count_reads(features: Array, boxes: PoolBoxes, size: Shape) -> float:
    """About how many cells the loop reads. Neighbouring bins may share a row or a column."""
    _, channels, height, width = features.shape
    x1, y1, x2, y2 = boxes.corners.T
    rows = ((y2 - y1) * boxes.scale).clip(0, height) + size[0]
    columns = ((x2 - x1) * boxes.scale).clip(0, width) + size[1]
    return float(channels * np.sum(rows * columns, dtype=np.float64))
