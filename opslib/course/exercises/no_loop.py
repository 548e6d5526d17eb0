"""Lesson 08: the same answers with no Python loop."""

import numpy as np

from opslib.ops.checks import Array, Shape


def pull_no_loop(buffer: Array, shape: Shape, element_strides: Shape, element_offset: int) -> Array:
    """Copy a 2-D tensor out of a flat buffer, with no Python loop.

    `shape` is (rows, columns). Element (i, j) is in the flat array `buffer`, at place
    `element_offset + i * element_strides[0] + j * element_strides[1]`. Return the dense array.
    Comprehensions, `map`, `np.vectorize` and recursion count as loops.

    For example, `pull_no_loop(np.array([0., 7, 2, 0, 4, 8]), (2, 2), (3, 1), 1)` gives `[[7, 2], [4, 8]]`.
    """
    down = np.arange(shape[0])[:, None] * element_strides[0]  # rows × 1
    across = np.arange(shape[1]) * element_strides[1]  # columns
    return buffer[element_offset + down + across]


def accuracy_no_loop(scores: Array, labels: Array, k: int) -> float:
    """Return top-k accuracy, with no Python loop.

    `scores` is N×C, and `labels` holds the N true classes. A class ranks ahead of the true one if its score
    is higher, or if its score is equal and its class number is lower. Return the fraction of samples with
    fewer than `k` classes ahead. Comprehensions, `map`, `np.vectorize` and recursion count as loops.

    For example, `accuracy_no_loop(np.array([[1., 7, 2], [5, 5, 3]]), np.array([1, 1]), 1)` gives `0.5`.
    """
    samples, classes = scores.shape
    true_scores = scores[np.arange(samples), labels][:, None]  # N×1
    is_lower_class = np.arange(classes) < labels[:, None]  # N×C
    is_ahead = (scores > true_scores) | ((scores == true_scores) & is_lower_class)
    return float(np.mean(is_ahead.sum(axis=1) < k))


def max_pool_no_loop(feature_map: Array, size: int) -> Array:
    """Return the largest value of each size × size block, with no Python loop.

    The blocks tile the 2-D map without overlap: its height H and width W are multiples of `size`. The result
    has H / size rows and W / size columns. Comprehensions, `map`, `np.vectorize` and recursion count as loops.

    For example, `max_pool_no_loop(np.array([[3., 9, 4, 1], [8, 2, 7, 6]]), 2)` gives `[[9, 7]]`.
    """
    height, width = feature_map.shape
    blocks = feature_map.reshape(height // size, size, width // size, size)
    return np.max(blocks, axis=(1, 3))  # the two axes that run inside a block
