"""Lesson 02: positions and indices, the −1, and why a reshape is no transpose."""

import math

from opslib.ops.checks import Array, Shape


def index_at(position: int, shape: Shape) -> Shape:
    """Return the index of the element at a flat position.

    Number the elements of an array from 0 in row-major order, so that the last axis counts fastest.
    `shape` has one to four axes, and `position` is inside it. Return a tuple with one entry for each axis.

    For example, `index_at(5, (2, 3))` gives `(1, 2)`.
    """
    index = []
    for size in reversed(shape):
        index.append(position % size)
        position //= size
    return tuple(reversed(index))


def infer_shape(shape: Shape, target: Shape) -> Shape:
    """Return the target as a tuple, with its -1 worked out.

    The result must hold as many elements as `shape`. `target` may have one -1, which stands for the size
    that makes this so. A 0 is a size like any other, and no value is below -1. Raise `ValueError` if the
    target does not fit, if it has more than one -1, or if it has both a -1 and a 0.

    For example, `infer_shape((2, 3, 4), (-1, 6))` gives `(4, 6)`, and the target `(5, -1)` is refused.
    """
    elements = math.prod(shape)
    known = math.prod(size for size in target if size != -1)
    if target.count(-1) > 1:
        raise ValueError("only one size can be inferred")
    if -1 not in target:
        if known != elements:
            raise ValueError(f"{target} holds {known} elements, not {elements}")
        return target
    if known == 0 or elements % known != 0:
        raise ValueError(f"{elements} elements do not fit {target}")
    return tuple(elements // known if size == -1 else size for size in target)


def channels_first(pixels: Array, height: int, width: int, channels: int) -> Array:
    """Turn a flat image, stored pixel by pixel, into a C×H×W array.

    `pixels` is a flat array in H, W, C order: all the channels of the first pixel, then those of the pixel
    to its right, and so on, row by row. Return an array of shape (channels, height, width).

    For example, `channels_first(np.array([7, 2, 9, 4]), 1, 2, 2)` gives `[[[7, 9]], [[2, 4]]]`.
    """
    image = pixels.reshape(height, width, channels)  # first, the shape that it is stored in
    return image.transpose(2, 0, 1)
