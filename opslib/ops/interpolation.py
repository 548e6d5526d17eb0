"""The mean of the bilinear samples in each bin, for RoIAlign and for bilinear ROI pooling.

Interpolating and averaging are linear, and treat rows and columns separately. So a box's output
is two matrix products: a patch of cells times the weights of its rows, and then of its columns.
"""

import itertools
from typing import NamedTuple

import numpy as np

from opslib.ops.checks import Array
from opslib.ops.chunks import CELLS_AT_ONCE, by_size, slices

READS_A_SAMPLE = 4
BINS_AT_ONCE = 64  # along one side: a matrix of weights grows with its square
PATCH_AT_ONCE = 2**16  # cells


class Samples(NamedTuple):
    """The samples of K boxes along one axis."""

    positions: Array  # samples in a bin × bins × K
    is_inside: Array  # any other sample counts as 0
    counts: Array  # for each box, what a bin's sum is divided by
    always_reads_two: bool  # even on a cell, where the next one has a weight of 0


class Weights:
    """How some bins of some boxes read their patches, along an axis of `limit` cells."""

    def __init__(self, samples: Samples, bins: slice, boxes: slice, limit: int) -> None:
        positions = samples.positions[:, bins, boxes].clip(0, limit - 1)
        low = np.floor(positions)
        high = low + 1 if samples.always_reads_two else np.ceil(positions)
        fraction = positions - low
        # Each sample makes two reads, so these arrays are reads in a bin × bins × K.
        cells = np.minimum(np.concatenate([low, high]).astype(np.intp), limit - 1)
        self.is_inside = np.concatenate([samples.is_inside[:, bins, boxes]] * 2)
        self.shares = np.concatenate([1 - fraction, fraction]) * self.is_inside

        # A patch runs from the first cell to the last. If most are unread, it has one per read.
        reads, self.bins, count = cells.shape
        first = cells.min(axis=(0, 1))
        spans = cells.max(axis=(0, 1)) - first + 1
        each_read = np.arange(reads * self.bins).reshape(reads, self.bins, 1)
        self.has_gaps = spans > 2 * each_read.size
        self.lengths = np.where(self.has_gaps, each_read.size, spans)
        self.places = np.where(self.has_gaps, each_read, cells - first)  # in the patch

        box, longest = np.arange(count), self.lengths.max()
        self.cells = np.zeros((count, longest), np.intp)  # the map's cell at each place
        self.cells[box, self.places] = cells
        self.matrices = np.zeros((count, self.bins, longest), positions.dtype)
        entries = (box * self.bins + np.arange(self.bins)[:, None]) * longest + self.places
        np.add.at(self.matrices.ravel(), entries.ravel(), self.shares.ravel())

    def multiply(self, boxes: Array, values: Array) -> Array:
        """Turn K × L × places × M values into K × L × bins × M weighted sums."""
        return np.asarray(self.matrices[boxes, None, :, : values.shape[2]] @ values)

    def add_read_by_read(self, boxes: Array, values: Array) -> Array:
        """The same for values with inf or NaN, which a matrix's zeros would spread to every bin."""
        total: Array | float = 0.0
        for read in zip(self.places, self.shares, self.is_inside, strict=True):
            places, shares, is_inside = (each.T[boxes, None, :, None] for each in read)
            total += np.where(is_inside, shares * np.take_along_axis(values, places, axis=2), 0)
        return np.asarray(total)


def channels_last(features: Array, samples: float) -> Array:
    """The features as N×H×W×C. If cells are read often, it pays to copy each one's together."""
    moved = features.transpose(0, 2, 3, 1)
    return np.ascontiguousarray(moved) if READS_A_SAMPLE * samples > features.size else moved


def average_into(
    pooled: Array, numbers: Array, features: Array, images: Array, ys: Samples, xs: Samples
) -> None:
    """Fill `pooled[numbers]`, from N×H×W×C features and those boxes' images and samples."""
    _, height, width, channels = features.shape
    counts = (ys.counts * xs.counts)[:, None, None, None]
    sides = ys.positions.shape[:2], xs.positions.shape[:2]
    weights_a_box = max(2 * samples * min(bins, BINS_AT_ONCE) ** 2 for samples, bins in sides)
    batches = slices(len(numbers), CELLS_AT_ONCE // weights_a_box)
    tiles = [slices(bins, BINS_AT_ONCE) for _, bins in sides]
    for batch, rows, columns in itertools.product(batches, *tiles):
        down, across = Weights(ys, rows, batch, height), Weights(xs, columns, batch, width)
        for (tall, wide), alike in by_size(rounded_up(down.lengths), rounded_up(across.lengths)):
            cells_a_box = max(tall, down.bins) * max(wide, across.bins) * max(channels, 1)
            for some in slices(len(alike), PATCH_AT_ONCE // cells_a_box):
                boxes = alike[some]
                patches = cut_patches(features, images[batch][boxes], boxes, down, across)
                sums = weighted_sums(patches, boxes, down, across)
                sums /= counts[batch][boxes]
                pooled[numbers[batch][boxes], :, rows, columns] = sums.transpose(0, 3, 1, 2)


def rounded_up(lengths: Array) -> Array:
    """Patches of about one size are worked on together. Their spare places have no weight."""
    return np.asarray((lengths + 3) // 4 * 4)


def cut_patches(
    features: Array, images: Array, boxes: Array, down: Weights, across: Weights
) -> Array:
    """Return the K×h×w×C patches of some boxes, each as large as the largest."""
    box = boxes[0]
    if len(boxes) == 1 and not (down.has_gaps[box] or across.has_gaps[box]):  # a view will do
        patch = features[images[0], down.cells[box, 0] :, across.cells[box, 0] :]
        return patch[None, : down.lengths[box], : across.lengths[box]]
    rows = down.cells[boxes, : down.lengths[boxes].max(), None]
    columns = across.cells[boxes, None, : across.lengths[boxes].max()]
    return np.asarray(features[images[:, None, None], rows, columns])


def weighted_sums(patches: Array, boxes: Array, down: Weights, across: Weights) -> Array:
    """Turn K×h×w×C patches into K×P×Q×C sums."""
    count, tall, wide, channels = patches.shape
    for add_up in (Weights.multiply, Weights.add_read_by_read):
        strips = add_up(down, boxes, patches.reshape(count, 1, tall, wide * channels))
        strips = strips.reshape(count, down.bins, wide, channels)
        if channels == 1:  # one product for all rows of bins is quicker than one for each
            sums = add_up(across, boxes, strips.swapaxes(1, 3)).swapaxes(1, 3)
        else:
            sums = add_up(across, boxes, strips)
        if np.isfinite(sums).all():
            break
    return sums
