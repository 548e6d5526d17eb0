"""Lesson 07: a border for the lanes, a window for each thread, and the peak of memory."""

import numpy as np

from opslib.ops.checks import Array


def add_border(row: Array, lanes: int) -> Array:
    """Return the row with the border that a vector kernel needs.

    The kernel loads `lanes` values at a time, so the length must be a multiple of `lanes`. Add as few values
    as possible on the right, each a copy of the row's last value. `row` is a 1-D array that is not empty.

    For example, `add_border(np.array([-3., -1, -2]), 4)` gives `[-3, -1, -2, -2]`.
    """
    missing = -len(row) % lanes  # 0 when the lanes already fit
    return np.concatenate([row, np.full(missing, row[-1])])


def split_window(steps: int, threads: int) -> list[tuple[int, int]]:
    """Share the steps among threads, and return each part's (start, stop).

    Make one part for each thread, but never more parts than `steps`, which is at least 1. Each part gets
    `steps // parts` steps, and the last also takes all that remain. The first starts at 0. As in a slice,
    `stop` is one past a part's last step.

    For example, `split_window(10, 4)` gives `[(0, 2), (2, 4), (4, 6), (6, 10)]`.
    """
    parts = min(threads, steps)
    share = steps // parts
    windows = []
    for part in range(parts):
        stop = steps if part == parts - 1 else (part + 1) * share
        windows.append((part * share, stop))
    return windows


def peak_memory(tensors: list[tuple[int, int, int]]) -> int:
    """Return the most bytes that are alive at any one step.

    `tensors` is a list of at least one (first, last, size), in no special order. Each takes `size` bytes
    from step `first` to step `last`, both included. Steps count from 0. No pool can do with less than this.

    For example, `peak_memory([(0, 1, 64), (1, 2, 32), (2, 3, 48)])` gives `96`, at step 1.
    """
    peak = 0
    for step in range(max(last for _, last, _ in tensors) + 1):
        alive = sum(size for first, last, size in tensors if first <= step <= last)
        peak = max(peak, alive)
    return peak
