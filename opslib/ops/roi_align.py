"""RoIAlign: ROI pooling with no rounding. Each bin is the average of interpolated samples."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import boxes as box_checks
from opslib.ops import checks
from opslib.ops.checks import Array, Ints, Shape
from opslib.ops.chunks import by_size
from opslib.ops.interpolation import READS_A_SAMPLE, Samples, average_into, channels_last

MAX_SAMPLES_A_SIDE = 4096  # along one side of one bin
MAX_SAMPLE_POSITIONS = 2**24  # along both sides of all boxes


class AlignBoxes(NamedTuple):
    """Checked boxes, in the float type that the work is done in."""

    images: Array
    corners: Array
    scale: np.floating[Any]
    ratio: int
    aligned: bool


class Spacing(NamedTuple):
    """How the samples of K boxes lie along one axis."""

    starts: Array
    bin_sizes: Array
    samples: Array  # in each bin


def roi_align_loop(features: Array, boxes: AlignBoxes, size: Shape) -> Array:
    _, channels, height, width = features.shape
    pooled = np.zeros((len(boxes.images), channels, *size), boxes.corners.dtype)
    for box, image in enumerate(boxes.images):
        x1, y1, x2, y2 = boxes.corners[box]
        row_samples = sample_points(y1, y2, size[0], boxes)
        column_samples = sample_points(x1, x2, size[1], boxes)
        for channel in range(channels):
            for i, ys in enumerate(row_samples):
                for j, xs in enumerate(column_samples):
                    total = 0.0
                    for y in ys:
                        for x in xs:
                            for row, row_weight in neighbours(y, height):
                                for column, column_weight in neighbours(x, width):
                                    value = float(features[image, channel, row, column])
                                    total += row_weight * column_weight * value
                    pooled[box, channel, i, j] = total / max(len(ys) * len(xs), 1)
    return pooled


def sample_points(first: float, last: float, count: int, boxes: AlignBoxes) -> list[list[float]]:
    shift = half_pixel_shift(boxes.aligned)
    start = first * boxes.scale - shift
    end = last * boxes.scale - shift
    length = end - start
    if not boxes.aligned:
        length = np.maximum(length, 1)
    bin_size = length / count
    samples = boxes.ratio if boxes.ratio > 0 else math.ceil(bin_size)
    offsets = [(s + 0.5) * bin_size / samples for s in range(samples)]
    points = []
    for p in range(count):
        points.append([float(start + p * bin_size + offset) for offset in offsets])
    return points


def half_pixel_shift(aligned: bool) -> float:
    return 0.5 if aligned else 0.0  # a pixel's centre is at +0.5, and a cell's at +0


def neighbours(position: float, limit: int) -> list[tuple[int, float]]:
    if not -1 <= position <= limit:
        return []  # too far outside: the sample counts as 0
    position = min(max(position, 0), limit - 1)
    low = math.floor(position)
    high = min(low + 1, limit - 1)
    return [(low, 1 - (position - low)), (high, position - low)]


def roi_align_vectorized(features: Array, boxes: AlignBoxes, size: Shape) -> Array:
    _, channels, height, width = features.shape
    _, result = checks.float_types(features)
    pooled = np.zeros((len(boxes.images), channels, *size), result)
    ys, xs = space_samples(boxes, size)
    cells = channels_last(features, math.prod(pooled.shape[1:]) * int(ys.samples @ xs.samples))
    for _, chosen in by_size(magnitude(ys.samples), magnitude(xs.samples)):
        down = all_samples(ys, chosen, size[0], height)
        across = all_samples(xs, chosen, size[1], width)
        average_into(pooled, chosen, cells, boxes.images[chosen], down, across)
    return pooled


def magnitude(samples: Array) -> Array:
    """The number of digits in base 4. Boxes that agree in it are worked on together."""
    _, bits = np.frexp(samples)
    return np.asarray((bits + 1) // 2)


def all_samples(spacing: Spacing, chosen: Array, count: int, limit: int) -> Samples:
    """The last steps of `sample_points`. A box with fewer samples repeats its last, as a spare."""
    starts, bin_sizes, samples = (each[chosen] for each in spacing)
    samples = samples.astype(starts.dtype)
    s = np.arange(samples.max(), dtype=starts.dtype)[:, None, None]
    p = np.arange(count, dtype=starts.dtype)[:, None]
    offsets = (np.minimum(s, samples - 1) + 0.5) * bin_sizes / samples
    positions = starts + p * bin_sizes + offsets
    is_inside = (s < samples) & (positions >= -1) & (positions <= limit)
    return Samples(positions, is_inside, samples, always_reads_two=True)


def space_samples(boxes: AlignBoxes, size: Shape) -> tuple[Spacing, Spacing]:
    """The first steps of `sample_points` for all boxes at once: down, and then across."""
    x1, y1, x2, y2 = (boxes.corners * boxes.scale - half_pixel_shift(boxes.aligned)).T

    def along(starts: Array, ends: Array, count: int) -> Spacing:
        lengths = ends - starts
        if not boxes.aligned:
            lengths = np.maximum(lengths, 1)
        bin_sizes = lengths / count
        if boxes.ratio > 0:
            return Spacing(starts, bin_sizes, np.full(len(starts), boxes.ratio))
        return Spacing(starts, bin_sizes, np.ceil(bin_sizes).clip(0).astype(np.int64))

    return along(y1, y2, size[0]), along(x1, x2, size[1])


def roi_align(
    features: ArrayLike,
    rois: ArrayLike,
    output_size: Ints,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
    *,
    impl: str = "vectorized",
) -> Array:
    """Average interpolated samples in each bin of each box, as torchvision does.

    >>> roi_align([[[[0, 10], [20, 50]]]], [[0, 0, 2, 2]], 1, aligned=True)
    array([[[[20.]]]])

    features: N×C×H×W. rois: as for `roi_pool`. Each bin takes `sampling_ratio` samples a side, or,
    if that is 0 or less, its size rounded up. `aligned` puts a cell's centre at +0.5, as in an
    image. Returns K×C×height×width floats.
    """
    features = box_checks.as_features("roi_align", features)
    size = box_checks.as_output_size("roi_align", output_size)
    boxes = as_align_boxes(features, rois, spatial_scale, sampling_ratio, aligned)
    _, result = checks.float_types(features)
    count = len(boxes.images)
    outputs = box_checks.count_outputs("roi_align", count, features, size, result.itemsize)
    samples = outputs * samples_a_bin(boxes, size)
    loop = checks.wants_loop("roi_align", impl, READS_A_SAMPLE * samples)

    implementation = roi_align_loop if loop else roi_align_vectorized
    with np.errstate(invalid="ignore", over="ignore"):
        return implementation(features, boxes, size).astype(result, copy=False)


def as_align_boxes(
    features: Array, rois: ArrayLike, spatial_scale: float, sampling_ratio: int, aligned: bool
) -> AlignBoxes:
    scale = box_checks.as_scale("roi_align", spatial_scale)
    table = box_checks.as_box_table("roi_align", rois, len(features))
    images, corners = box_checks.split_boxes("roi_align", table, len(features), scale)
    ratio = checks.as_int("roi_align", "sampling_ratio", sampling_ratio, high=MAX_SAMPLES_A_SIDE)
    aligned = checks.as_flag("roi_align", "aligned", aligned)
    working, _ = checks.float_types(features)
    return AlignBoxes(images, corners.astype(working), working.type(scale), ratio, aligned)


def samples_a_bin(boxes: AlignBoxes, size: Shape) -> float:
    """Return the mean number of samples in a bin. Boxes with too many are refused."""
    down, across = space_samples(boxes, size)
    advice = "Check the corners and spatial_scale, set sampling_ratio=2, or pass fewer boxes."
    most = np.maximum(down.samples, across.samples).max(initial=0)
    what = "a box needs {} samples along one side of a bin"
    checks.check_limit("roi_align", what, most, MAX_SAMPLES_A_SIDE, advice)
    positions = down.samples.sum() * size[0] + across.samples.sum() * size[1]
    what = "the boxes need {} sample rows and columns"
    checks.check_limit("roi_align", what, positions, MAX_SAMPLE_POSITIONS, advice)
    samples = down.samples.clip(1) * across.samples.clip(1)
    return float(samples.mean()) if len(samples) else 0
