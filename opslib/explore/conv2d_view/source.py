"""The explorer's input, and how it is read as N×C×H×W."""

import numpy as np

from opslib.data.photos import on_white
from opslib.explore.images import MOST_COLOURS, Images
from opslib.ops.checks import Array

EXAMPLE = np.array(
    [
        [3, 7, 1, 4, 9, 2],
        [8, 2, 6, 0, 5, 7],
        [1, 9, 4, 7, 2, 3],
        [6, 0, 8, 3, 1, 5],
        [4, 5, 2, 9, 6, 0],
    ]
)
COLOURS = 3


def as_maps(x: Images, channels: int | None) -> tuple[Array, str]:
    """For weights with this many channels: the input, and words on how it was read."""
    values = x.values
    weights_fit_first_axis = channels == len(values) > MOST_COLOURS
    if not x.is_photo or values.ndim == 2 or weights_fit_first_axis:
        return with_four_axes(values), ""
    if channels != values.shape[2]:
        values = on_white(values)
    planes = values.transpose(2, 0, 1)
    if len(planes) != COLOURS:
        return with_four_axes(planes), "read as H×W×C"
    if channels == COLOURS:
        return with_four_axes(planes), "a photograph in colour"
    grey = values.mean(axis=2)
    if values.dtype.kind != "f":
        grey = grey.round()
    return with_four_axes(grey), "a photograph in grey"


def with_four_axes(array: Array) -> Array:
    return array.reshape((1,) * (4 - array.ndim) + array.shape)
