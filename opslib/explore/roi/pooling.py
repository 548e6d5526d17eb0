"""One box on one map, and its max pooling: facts for the picture, all asked of the operator."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import partial
from itertools import product

import numpy as np

import opslib
from opslib.explore.roi.settings import RoiSettings
from opslib.ops import roi_pool
from opslib.ops.checks import Array, Index, OperatorError

Y, X = 0, 1  # the axes of a map


class Pooling(ABC):
    """What the three methods have in common."""

    result: Array  # for every box and channel
    output: Array  # the part of it that is drawn
    extents: list[list[tuple[float, float]]]  # along each axis: where each bin begins and ends

    @abstractmethod
    def cells_read(self, axis: int, bin: int) -> Collection[int]:
        """Return the rows or the columns that count towards one row or column of the output."""

    def bins_reading(self, cell: Index) -> list[Index]:
        rows, columns = (
            [bin for bin in range(count) if cell[axis] in self.cells_read(axis, bin)]
            for axis, count in enumerate(self.output.shape)
        )
        return list(product(rows, columns))


class MaxPooling(Pooling):
    def __init__(self, state: RoiSettings) -> None:
        features, size, scale = state.features.array, state.output_size, state.spatial_scale
        pool = partial(opslib.roi_pool, spatial_scale=scale, convention=state.convention)
        self.result = pool(features, state.rois, size)
        self.output = self.result[state.box, state.channel]
        boxes = roi_pool.as_pool_boxes(features, state.rois, scale, state.convention)
        if state.box >= len(boxes.images):
            raise OperatorError(
                f"roi_pool: box {state.box} has no bins to draw. Under {state.convention}, "
                "a batch index of −1 ends the list, and gives zeros from there on."
            )
        self.scaled = boxes.corners[state.box] * boxes.scale  # in the convention's number type
        x1, y1, x2, y2 = self.rounded = [roi_pool.round_half_away(each) for each in self.scaled]
        self.sides = range(y1, max(y1, y2) + 1), range(x1, max(x1, x2) + 1)  # before clipping
        self.bins = roi_pool.box_bins(boxes, state.box, size, features.shape)
        self.extents = [[(bin.start, bin.stop) for bin in side] for side in self.bins]

        # The cell that wins each bin, unless the bin is empty.
        _, places = pool(state.map[None, None], [state.corners], size, return_indices=True)
        found, width = np.ndenumerate(places[0, 0]), features.shape[-1]
        self.winners = {bin: divmod(int(place), width) for bin, place in found if place >= 0}

    def cells_read(self, axis: int, bin: int) -> range:
        return self.bins[axis][bin]
