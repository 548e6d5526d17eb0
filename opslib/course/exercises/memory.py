"""Lesson 01: strides, offsets, and copying a tensor out of its buffer."""

import numpy as np

from opslib.ops.checks import Array, Shape


def dense_strides(shape: Shape, itemsize: int) -> Shape:
    """Return the strides, in bytes, of an array with no padding.

    An axis's stride is the number of bytes that one step along it moves. The elements lie in row-major
    order, so a step along the last axis moves one element, which is `itemsize` bytes. `shape` has one to
    four axes. Return one stride for each, in the same order.

    For example, `dense_strides((2, 3), 4)` gives `(12, 4)`.
    """
    strides = []
    step = itemsize
    for size in reversed(shape):
        strides.append(step)
        step *= size
    return tuple(reversed(strides))


def byte_offset(index: Shape, strides: Shape, offset: int) -> int:
    """Return how many bytes into the buffer an element starts.

    `index` and `strides` have one entry for each axis, and there are one to four axes. The strides are in
    bytes. `offset` is the number of bytes before the first element, the one whose index is all zeros.

    For example, `byte_offset((1, 2), (16, 4), 20)` gives `44`.
    """
    position = offset
    for steps, stride in zip(index, strides, strict=True):
        position += steps * stride
    return position


def pull(buffer: Array, shape: Shape, element_strides: Shape, element_offset: int) -> Array:
    """Copy a 2-D tensor out of a flat buffer, and leave the padding behind.

    `buffer` is a flat array of floats, and `shape` is (rows, columns). Element (0, 0) is at
    `buffer[element_offset]`. One row down moves `element_strides[0]` places, and one column to the right
    moves `element_strides[1]`, which is not always 1. Strides are positive, and count elements, not bytes.
    Return the dense array of that shape.

    For example, `pull(np.array([0., 7, 2, 0, 4, 8]), (2, 2), (3, 1), 1)` gives `[[7, 2], [4, 8]]`.
    """
    rows, columns = shape
    row_stride, column_stride = element_strides
    dense = np.zeros(shape, buffer.dtype)
    for row in range(rows):
        for column in range(columns):
            dense[row, column] = buffer[element_offset + row * row_stride + column * column_stride]
    return dense
