"""Convolution, max pooling and softmax, worked by hand, and the geometry that pictures ask for."""

import itertools

import numpy as np
import pytest

from opslib import conv2d, max_pool2d, softmax
from opslib.ops.conv2d import im2col
from opslib.ops.windows import as_slides, padded

X = np.array([[[3, 9, 4], [8, 2, 7], [5, 0, 1]]])


def test_the_kernel_is_not_flipped_and_padding_is_zero(impl):
    kernel = [[[[1, 0], [0, -2]]]]
    assert conv2d(X, kernel, [10], impl=impl).tolist() == [[[9, 5], [18, 10]]]
    assert conv2d(X, kernel, stride=2, padding=1, impl=impl).tolist() == [[[-6, -8], [-10, 0]]]
    assert conv2d(X, kernel, dilation=2, impl=impl).tolist() == [[[1]]]


def test_same_puts_an_odd_cell_of_padding_at_the_far_end(impl):
    x, ones = np.arange(1, 17).reshape(1, 4, 4), np.ones((1, 1, 3, 3), int)
    for padding in ("same", ((0, 1), (0, 1))):
        assert conv2d(x, ones, None, 2, padding, impl=impl).tolist() == [[[54, 45], [72, 54]]]
        assert max_pool2d(-x, 3, 2, padding, impl=impl).tolist() == [[[-1, -3], [-9, -11]]]
    assert conv2d(x, ones, None, 2, 1, impl=impl).tolist() == [[[14, 30], [57, 99]]]


def test_same_never_cuts_cells_off_the_start(impl):
    x = np.arange(8).reshape(1, 1, 8)
    assert conv2d(x, [[[[1]]]], None, 4, "same", impl=impl).tolist() == [[[0, 4]]]


def test_a_filter_reads_only_the_channels_of_its_group(impl):
    x = np.array([1, 10, 100, 1000]).reshape(4, 1, 1)
    weights = np.array([[1, 2], [3, 4], [5, 6], [7, 8]]).reshape(4, 2, 1, 1)
    assert conv2d(x, weights, groups=2, impl=impl).ravel().tolist() == [21, 43, 6500, 8700]


def test_a_sum_of_bytes_does_not_wrap(impl):
    bright = np.full((1, 1, 2, 2), 200, np.uint8)
    out = conv2d(bright, bright, impl=impl)
    assert (out.item(), out.dtype) == (160_000, np.int64)


def test_padding_never_wins_a_maximum(impl):
    assert max_pool2d(-X - 1, 2, 2, 1, impl=impl).tolist() == [[[-4, -5], [-6, -1]]]


def test_ceil_mode_keeps_a_last_window_only_if_it_starts_on_the_map(impl):
    assert max_pool2d(X, 2, impl=impl).tolist() == [[[9]]]
    assert max_pool2d(X, 2, ceil_mode=True, impl=impl).tolist() == [[[9, 7], [5, 1]]]
    assert max_pool2d(X, 2, 2, 1, ceil_mode=True, impl=impl).tolist() == [[[3, 9], [8, 7]]]


@pytest.mark.parametrize("shift", [0, 1000, -1000])
def test_softmax_ignores_a_shift_and_a_masked_class(shift, impl):
    probabilities = softmax(np.array([np.log(3), -np.inf, 0]) + shift, impl=impl)
    assert probabilities == pytest.approx([0.75, 0, 0.25])
    assert probabilities[1] == 0


def test_softmax_of_long_columns_adds_up_to_one():
    scores = np.random.default_rng(0).random((2_000_000, 2), np.float32)
    assert softmax(scores, 0).sum(axis=0, dtype=np.float64) == pytest.approx([1, 1], abs=1e-6)


def test_an_empty_batch_gives_an_empty_result(impl):
    nothing = np.zeros((0, 1, 3, 3))
    assert conv2d(nothing, np.ones((4, 1, 2, 2)), impl=impl).shape == (0, 4, 2, 2)
    assert max_pool2d(nothing, 2, impl=impl).shape == (0, 1, 1, 1)


def test_a_row_of_im2col_holds_the_cells_that_its_window_reads():
    x = np.arange(1, 61).reshape(1, 2, 5, 6)
    down, across = as_slides("conv2d", x.shape, (2, 3), (2, 1), (3, 1), (1, 2))
    with_padding = padded(x, down, across)
    np.testing.assert_array_equal(with_padding, np.pad(x, [(0, 0), (0, 0), (3, 3), (1, 1)]))
    places = itertools.product(range(down.count), range(across.count))
    for row, (i, j) in zip(im2col(with_padding, down, across)[0], places, strict=True):
        cells = itertools.product(range(2), down.cells(i), across.cells(j))
        assert row.tolist() == [with_padding[0, c, y + 3, x + 1] for c, y, x in cells]


@pytest.mark.parametrize("large", [2**26, 2**52 - 1, 2**53 + 1, -(2**61) - 1])
def test_a_sum_of_integers_is_exact_to_the_last_bit(large, impl):
    out = conv2d([[[large, 3, 1]]], [[[[1, 2]]]], [1], impl=impl)
    assert (out.tolist(), out.dtype) == ([[[large + 7, 6]]], np.int64)


@pytest.mark.parametrize("x", [[2**62, 2**62], [-(2**63), -1], [2**62, -(2**62)]])
def test_a_sum_that_could_overflow_int64_is_refused(x, impl):
    with pytest.raises(ValueError, match="int64 cannot hold"):
        conv2d([[x]], [[[[1, 1]]]], impl=impl)


def test_the_gaps_of_a_dilated_kernel_take_no_memory(impl):
    x, weights = np.ones((512, 2, 2)), np.ones((1, 512, 3, 3))
    out = conv2d(x, weights, padding=1024, dilation=1024, impl=impl)
    assert out.tolist() == [[[512, 512], [512, 512]]]  # only the kernel's middle meets the map
