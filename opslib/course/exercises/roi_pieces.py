"""Lesson 05: the two pieces of ROI pooling, rounding a corner and cutting a side into bins."""

import math


def round_half_away(value: float) -> int:
    """Round to the nearest whole number, with halves going away from zero.

    This is how C rounds, and so how ROI pooling rounds a box's corners. `value` may be negative.

    For example, `round_half_away(2.5)` gives `3`, and `round_half_away(-0.5)` gives `-1`.
    """
    whole = math.trunc(value)
    if abs(value - whole) < 0.5:
        return whole
    return whole + 1 if value > 0 else whole - 1


def bin_edges(first: int, last: int, count: int) -> list[tuple[int, int]]:
    """Cut the cells from first to last into bins, and return each bin's (start, stop).

    Both `first` and `last` are inside the box, and `first <= last`. Share the box's length equally among
    `count` bins. Then round each bin's start down and its stop up, so that it takes every cell that it
    touches. As in a slice, `stop` is one past the bin's last cell. Do not clip: `first` may be negative.

    For example, `bin_edges(1, 5, 2)` gives `[(1, 4), (3, 6)]`: each bin is 2.5 cells long, and they share cell 3.
    """
    length = last - first + 1
    bins = []
    for p in range(count):
        start = first + math.floor(p * length / count)
        stop = first + math.ceil((p + 1) * length / count)
        bins.append((start, stop))
    return bins
