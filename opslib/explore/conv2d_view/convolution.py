"""One run of the operator, with the geometry that a picture of it needs."""

import math

import opslib
from opslib.ops.checks import Array, Ints, as_int
from opslib.ops.conv2d import as_weights, im2col
from opslib.ops.windows import Slide, as_slides, padded

MAX_CELLS, MAX_PRODUCTS = 50_000_000, 2_000_000_000


class Convolution:
    """`x` and `weights` have four axes. `reading` says how x was read, if that is not plain."""

    def __init__(
        self,
        x: Array,
        weights: Array,
        bias: Array | None,
        stride: Ints,
        padding: Ints,
        dilation: Ints,
        reading: str,
    ) -> None:
        self.x = x
        self.weights = as_weights(weights, x)
        self.bias = bias
        self.reading = reading
        self.slides = as_slides("conv2d", x.shape, weights.shape[2:], stride, padding, dilation)
        self.check_size()
        self.padded = padded(x, *self.slides)
        self.result = opslib.conv2d(x, weights, bias, stride, padding, dilation)

    def check_size(self) -> None:
        images, channels, _, _ = self.x.shape
        padded_map = math.prod(slide.length + 2 * slide.padding for slide in self.slides)
        outputs = images * len(self.weights) * math.prod(slide.count for slide in self.slides)
        cells = images * channels * padded_map + outputs
        most = MAX_CELLS + 2 * self.x.size  # a large photograph may have an output as large
        as_int("conv2d", "the count of cells in the padded input and the output", cells, 0, most)
        as_int("conv2d", "the count of products", outputs * self.weights[0].size, 0, MAX_PRODUCTS)

    def window(self, row: int, column: int) -> tuple[list[int], list[int]]:
        """The rows and columns of the padded input that an output reads."""
        down, across = self.slides
        rows = [cell + down.padding for cell in down.cells(row)]
        columns = [cell + across.padding for cell in across.cells(column)]
        return rows, columns

    def nearest_output(self, row: int, column: int) -> tuple[int, int]:
        """The output whose window is best centred on a cell of the padded input."""
        down, across = self.slides
        return nearest_place(down, row), nearest_place(across, column)

    def matrix_row(self, image: int, row: int, column: int) -> Array:
        one_window = slice(row, row + 1), slice(column, column + 1)
        return im2col(self.x[image : image + 1], *self.slides, *one_window).ravel()


def nearest_place(slide: Slide, padded_cell: int) -> int:
    def distance(place: int) -> float:
        middle = slide.start(place) + slide.padding + (slide.span - 1) / 2
        return abs(middle - padded_cell)

    return min(range(slide.count), key=distance)
