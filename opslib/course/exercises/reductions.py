"""Lesson 03: the axis that goes away, and who wins a tie."""

import numpy as np

from opslib.ops.checks import Array, Shape


def reduced_shape(shape: Shape, axis: int, keepdims: bool) -> Shape:
    """Return the shape that is left after reducing along one axis.

    The axis goes away, or stays with size 1 if `keepdims` is true. A negative `axis` counts from the end,
    so -1 is the last. Return a tuple.

    For example, `reduced_shape((2, 3, 4), 1, False)` gives `(2, 4)`.
    """
    sizes = list(shape)
    if keepdims:
        sizes[axis] = 1
    else:
        del sizes[axis]
    return tuple(sizes)


def argmax(x: Array, axis: int) -> Array:
    """Return the index of the largest value along an axis of a 2-D array.

    With `axis` 0, give one row index for each column. With `axis` 1, give one column index for each row.
    The first of equal values wins. `x` holds floats, which may be negative but are never NaN.
    Try it without `np.argmax`.

    For example, `argmax(np.array([[3., 9, 4], [8, 1, 8]]), 1)` gives `[1, 0]`.
    """
    lines = x if axis == 1 else x.T
    winners = np.zeros(len(lines), int)
    for n, line in enumerate(lines):
        for i in range(1, len(line)):
            if line[i] > line[winners[n]]:  # an equal value does not take over
                winners[n] = i
    return winners


def argmin_last(row: Array) -> int:
    """Return the index of the smallest value, where the last of equal values wins.

    This is ONNX's ArgMin with `select_last_index=1`. `row` is a 1-D array with at least one value, and no NaN.

    For example, `argmin_last(np.array([4., 1, 7, 1, 5]))` gives `3`.
    """
    winner = 0
    for i in range(1, len(row)):
        if row[i] <= row[winner]:  # an equal value takes over
            winner = i
    return winner
