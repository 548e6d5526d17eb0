"""One run of the operator, with the geometry that a picture of it needs."""

import math
from functools import lru_cache

import numpy as np

import opslib
from opslib.data.photos import on_white
from opslib.draw.colours import photo_range, photo_uri
from opslib.explore.images import MOST_COLOURS, Images
from opslib.ops.checks import Array, Index, Ints, as_int
from opslib.ops.conv2d import as_weights
from opslib.ops.windows import Padding, as_slides, padded

MAX_CELLS, MAX_PRODUCTS = 50_000_000, 2_000_000_000
COLOURS = 3

Steps = tuple[Ints, Padding, Ints]  # stride, padding and dilation


class Convolution:
    """`x` and `weights` have four axes. `reading` says how x was read, if that is not plain."""

    def __init__(
        self, x: Array, weights: Array, bias: Array | None, steps: Steps, groups: int, reading: str
    ) -> None:
        self.x, self.weights, self.reading = x, as_weights(weights, x, groups), reading
        self.slides = as_slides("conv2d", x.shape, weights.shape[2:], *steps)
        self.check_size()
        self.padded = padded(x, *self.slides)
        self.result = opslib.conv2d(x, weights, bias, *steps, groups)
        self.photo = lru_cache(2)(self._photo)  # so that a key does not encode them again

    def check_size(self) -> None:
        images, channels, _, _ = self.x.shape
        padded_map = math.prod(slide.padded_length for slide in self.slides)
        outputs = images * len(self.weights) * math.prod(slide.count for slide in self.slides)
        cells = images * channels * padded_map + outputs
        most = MAX_CELLS + 2 * self.x.size  # a large photograph may have an output as large
        as_int("conv2d", "the count of cells in the padded input and the output", cells, 0, most)
        as_int("conv2d", "the count of products", outputs * self.weights[0].size, 0, MAX_PRODUCTS)

    def _photo(self, panel: str, channel: int) -> str:
        """Both have the black and the white of x, so that they can be compared."""
        maps = self.padded if panel == "input" else self.result
        return photo_uri(maps[0, channel], *photo_range(self.x))

    def window(self, row: int, column: int) -> tuple[list[int], list[int]]:
        """Return the rows and columns of the padded input that an output reads."""
        down, across = self.slides
        rows = [cell + down.padding for cell in down.cells(row)]
        return rows, [cell + across.padding for cell in across.cells(column)]

    def nearest_output(self, cell: Index) -> Index:
        """Return the output whose window is best centred on a cell of the padded input."""
        places = zip(self.slides, cell, strict=True)
        return tuple(round((i - (slide.span - 1) / 2) / slide.stride) for slide, i in places)

    def output_sizes(self) -> list[str]:
        """Return the rule, and then its numbers for the rows and for the columns."""
        is_dilated = any(slide.span != slide.kernel for slide in self.slides)
        is_uneven = any(slide.extra for slide in self.slides)
        padding = "before + after" if is_uneven else "2×padding"
        lines = [f"(input + {padding} − {'span' if is_dilated else 'kernel'}) // stride + 1"]
        for name, slide in zip(("rows", "columns"), self.slides, strict=True):
            ends = f"{slide.padding} + {slide.end_padding}" if is_uneven else f"2×{slide.padding}"
            room = f"{slide.length} + {ends} − {slide.span}"
            lines.append(f"{name}: ({room}) // {slide.stride} + 1 = {slide.count}")
        return lines


def as_maps(x: Images, channels: int) -> tuple[Array, str]:
    """For weights with this many channels, return x as maps, and words on how it was read."""
    values = x.values
    weights_fit_first_axis = channels == len(values) > MOST_COLOURS
    if not x.is_photo or values.ndim == 2 or weights_fit_first_axis:
        return values, ""
    if channels != values.shape[2]:
        values = on_white(values)
    planes = values.transpose(2, 0, 1)
    if len(planes) != COLOURS:
        return planes, "read as H×W×C"
    if channels == COLOURS:
        return planes, "a photograph in colour"
    return in_grey(planes), "a photograph in grey"


def in_grey(planes: Array) -> Array:
    """Return the mean of the colours, rounded if they are whole numbers."""
    if planes.dtype.kind == "f":
        return np.asarray(planes.mean(axis=0))
    red, green, blue = planes  # NumPy is slow to reduce an axis of three neighbouring cells
    grey: Array = np.add(red, green, dtype=float)
    grey += blue
    grey /= COLOURS
    return grey.round(out=grey)
