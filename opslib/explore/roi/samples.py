"""RoIAlign and bilinear pooling of one box: its samples, and the cells that each one blends."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

import opslib
from opslib.draw.numbers import reproducible
from opslib.explore.roi.pooling import Pooling, X, Y
from opslib.explore.roi.settings import RoiSettings
from opslib.ops import roi_align, roi_pool_bilinear
from opslib.ops.checks import Array, Index, float_types

# BLAS rounds differently by processor, so written numbers come from the loop, if it is quick.
MOST_LOOPED = 256  # samples


class Sample(NamedTuple):
    """A point where the map is read, with each cell's centre at its index.

    It has four cells, in reading order, or none if it is too far outside.
    """

    number: int
    y: float
    x: float
    cells: list[Index]
    weights: Array
    values: Array
    value: np.floating


class Sampling(Pooling):
    positions: list[list[list[float]]]  # along each axis: for each bin, where its samples lie
    sample_grid = (1, 1)  # how many a bin has, down and across
    _neighbours: Callable[[float, int], list[tuple[int, float]]]  # the operator's own function

    def __init__(self, state: RoiSettings, result: Array) -> None:
        self.map, self.result = state.map, result
        self.output = reproducible(result[state.box, state.channel])
        self.working_type, _ = float_types(self.map)

    @property
    def sample_count(self) -> int:
        return self.sample_grid[Y] * self.sample_grid[X]

    def neighbours(self, axis: int, position: float) -> list[tuple[int, float]]:
        """Return the two rows or columns around a position, with weights rounded: 0.3 and 0.7."""
        decimals = min(int(np.finfo(self.working_type).precision) - 1, 10)
        found = self._neighbours(position, self.map.shape[axis])
        return [(cell, round(float(weight), decimals)) for cell, weight in found]

    def cells_read(self, axis: int, bin: int) -> set[int]:
        found = [self.neighbours(axis, position) for position in self.positions[axis][bin]]
        return {cell for neighbours in found for cell, weight in neighbours if weight}

    def position(self, bin: Index, number: int) -> tuple[float, float]:
        """Return a sample's y and x. A bin's samples are numbered in reading order."""
        row, column = divmod(number, self.sample_grid[X])
        ys, xs = self.positions
        return ys[bin[Y]][row], xs[bin[X]][column]

    def sample(self, bin: Index, number: int) -> Sample:
        y, x = self.position(bin, number)
        cells: list[Index] = []
        weights = []
        for (row, down), (column, across) in product(self.neighbours(Y, y), self.neighbours(X, x)):
            cells.append((row, column))
            weights.append(round(down * across, 12))
        values = np.array([self.map[cell] for cell in cells], self.map.dtype)
        with np.errstate(all="ignore"):
            total = np.array([(values.astype(float) * weights).sum()], self.working_type)
        return Sample(number, y, x, cells, np.array(weights), values, reproducible(total)[0])


class Align(Sampling):
    def __init__(self, state: RoiSettings) -> None:
        features, size = state.features.array, state.output_size
        settings = state.spatial_scale, state.sampling_ratio, state.aligned
        super().__init__(state, opslib.roi_align(features, state.rois, size, *settings))
        self._neighbours = roi_align.neighbours
        boxes = roi_align.as_align_boxes(features, state.rois, *settings)
        x1, y1, x2, y2 = boxes.corners[state.box]
        ys = roi_align.sample_points(y1, y2, size[Y], boxes)
        xs = roi_align.sample_points(x1, x2, size[X], boxes)
        self.positions, self.sample_grid = [ys, xs], (len(ys[0]), len(xs[0]))
        self.extents = []
        for side, count in zip(roi_align.space_samples(boxes, size), size, strict=True):
            lines = side.starts[state.box] + side.bin_sizes[state.box] * np.arange(count + 1)
            self.extents.append(list(pairwise((lines + 0.5).tolist())))
        if self.output.size * self.sample_count <= MOST_LOOPED:
            alone = self.map[None, None], [state.corners], size, *settings
            self.output = reproducible(opslib.roi_align(*alone, impl="loop")[0, 0])


class Bilinear(Sampling):
    def __init__(self, state: RoiSettings) -> None:
        size = state.output_size
        super().__init__(state, opslib.roi_pool_bilinear(state.features.array, state.rois, size))
        self._neighbours = roi_pool_bilinear.neighbours
        x1, y1, x2, y2 = state.corners.astype(self.working_type)
        ys = roi_pool_bilinear.grid_points(y1, y2, size[Y], self.map.shape[Y])
        xs = roi_pool_bilinear.grid_points(x1, x2, size[X], self.map.shape[X])
        self.positions = [[[float(point)] for point in side] for side in (ys, xs)]
        # There are no bins, so an output has one cell's width around its sample.
        self.extents = [[(point, point + 1) for (point,) in side] for side in self.positions]
