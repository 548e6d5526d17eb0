"""The implementations agree with each other, and with NumPy where they follow it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import opslib
from opslib.ops import accuracy, reduce, roi_pool
from tests.strategies import arrays, same, shapes

maps = arrays(st.tuples(st.just(2), st.integers(1, 2), st.integers(1, 9), st.integers(1, 9)))
corner = st.integers(-12, 48).map(lambda n: n / 4)
boxes = st.lists(st.tuples(st.integers(0, 1), corner, corner, corner, corner), max_size=4)
sizes = st.tuples(st.integers(1, 4), st.integers(1, 4))
scales = st.sampled_from([1, 0.5, 0.7])


def both(op, *args, **options):
    return op(*args, **options, impl="loop"), op(*args, **options)


def atol(x):
    return (
        2e-3
        if x.dtype == np.float16
        else 1e-5 * max(1.0, float(np.abs(x[np.isfinite(x)]).max(initial=0)))
    )


@given(maps, boxes, sizes, scales, st.sampled_from(roi_pool.CONVENTIONS))
def test_roi_pool(x, rois, size, scale, convention):
    loop, fast = both(
        opslib.roi_pool, x, rois, size, scale, convention=convention, return_indices=True
    )
    same(loop[0], fast[0])
    same(loop[1], fast[1])
    assert fast[0].dtype == x.dtype


@given(maps, boxes, sizes, scales, st.integers(-1, 3), st.booleans())
def test_roi_align(x, rois, size, scale, ratio, aligned):
    same(*both(opslib.roi_align, x, rois, size, scale, ratio, aligned), atol(x))


@given(maps, boxes, sizes)
def test_roi_pool_bilinear(x, rois, size):
    rois = np.reshape(rois, (-1, 5)) / [1, 8, 8, 8, 8]
    same(*both(opslib.roi_pool_bilinear, x, rois, size), atol(x))


@given(arrays(shapes(min_side=0)), st.data())
def test_reshape(x, data):
    target = data.draw(st.permutations(x.shape))
    if x.size and target:
        target[0] = -1
    loop, fast = both(opslib.reshape, x, target)
    same(loop, x.reshape(target))
    same(fast, loop)
    assert np.shares_memory(fast, x) == np.shares_memory(x.reshape(target), x)
    assert not np.shares_memory(loop, x)


@given(
    arrays(shapes() | st.just((2, 3, 70))),
    st.sampled_from(["argmax", "argmin"]),
    st.booleans(),
    st.data(),
)
def test_argmax(x, name, keepdims, data):
    axis = data.draw(st.sampled_from([None, *range(-x.ndim, x.ndim)]))
    for result in both(getattr(opslib, name), x, axis, keepdims=keepdims):
        same(result, getattr(np, name)(x, axis, keepdims=keepdims))
    same(*both(getattr(opslib, name), x, axis, ties="last"))


@pytest.mark.parametrize("op", reduce.OPS)
@given(arrays(shapes(min_side=0, max_rank=3)), st.booleans(), st.data())
def test_reduce(op, x, keepdims, data):
    axes = (
        data.draw(st.none() | st.sets(st.sampled_from(range(x.ndim))).map(tuple))
        if x.ndim
        else None
    )
    if op in ("min", "max", "mean") and x.size == 0:
        return
    with np.errstate(all="ignore"):
        values = np.square(x.astype(x.sum().dtype)) if op == "sum_square" else x
        expected = getattr(np, op.removesuffix("_square"))(values, axes, keepdims=keepdims)
    for result in both(opslib.reduce, x, op, axes, keepdims=keepdims):
        same(result, expected, 2e-3 if x.dtype == np.float16 else 1e-6)


@given(arrays(shapes(1, 3, max_side=6)), st.booleans(), st.data())
def test_top_k(x, largest, data):
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    k = data.draw(st.integers(1, x.shape[axis]))
    loop, fast = both(opslib.top_k, x, k, axis, largest=largest)
    same(loop[0], fast[0])
    same(loop[1], fast[1])
    ordered = np.sort(x, axis)
    same(fast[0], (np.flip(ordered, axis) if largest else ordered).take(range(k), axis))


@given(
    arrays(shapes(2, 4), specials=(-np.inf, np.inf)),
    st.sampled_from(accuracy.TIES),
    st.integers(0, 99),
)
def test_accuracy(scores, ties, seed):
    labels = np.random.default_rng(seed).integers(-1, scores.shape[1], scores[:, 0].shape)
    loop, fast = both(accuracy.ranks_and_hits, scores, labels, 1, ties, -1)
    same(loop[0], fast[0])


def test_import_loads_nothing_heavier_than_numpy():
    code = (
        "import sys, numpy; old = set(sys.modules); import opslib; print(*set(sys.modules) - old)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names <= {"opslib", "numpy"}


def test_roi_align_ignores_an_infinity_between_its_samples():
    x = np.random.default_rng(0).random((1, 2, 30, 30))
    x[..., 3, 3] = np.inf  # in the near box's patch, which is a view; the far box's is gathered
    loop, vectorized = both(opslib.roi_align, x, [[0, 0, 6, 6], [0, 0, 29, 29]], 2, 1, 1)
    assert np.isfinite(loop).all()
    same(vectorized, loop, 1e-9)


@st.composite
def pairs(draw, low, high):
    return draw(st.integers(low, high) | st.tuples(st.integers(low, high), st.integers(low, high)))


@given(maps, sizes, pairs(1, 4), pairs(0, 5), pairs(1, 3), st.data())
def test_conv2d(x, kernel, stride, padding, dilation, data):
    weights = data.draw(arrays(st.just((2, x.shape[1], *kernel))))
    bias = data.draw(st.none() | arrays(st.just((2,))))
    spans = (np.array(kernel) - 1) * dilation + 1
    assume(all(spans <= np.array(x.shape[2:]) + 2 * np.array(padding)))
    assume(np.uint64 not in (x.dtype, weights.dtype))  # such huge values cancel in a float sum
    arguments = x, weights, bias, stride, padding, dilation
    try:
        same(*both(opslib.conv2d, *arguments), 1e-5)
    except opslib.OperatorError:
        weight_sums = abs(weights.astype(float)).sum(axis=(1, 2, 3))
        extra = 0 if bias is None else abs(bias.astype(float))
        assert (abs(x.astype(float)).max() * weight_sums + extra).max() > 0.999 * 2**63
        with pytest.raises(opslib.OperatorError, match="int64 cannot hold"):
            opslib.conv2d(*arguments)


@given(maps, sizes, st.none() | pairs(1, 5), st.booleans(), st.data())
def test_max_pool2d(x, kernel, stride, ceil_mode, data):
    padding = [data.draw(st.integers(0, side // 2)) for side in kernel]
    assume(all(np.array(kernel) <= np.array(x.shape[2:]) + 2 * np.array(padding)))
    loop, fast = both(opslib.max_pool2d, x, kernel, stride, padding, ceil_mode=ceil_mode)
    same(loop, fast)
    assert fast.dtype == x.dtype


@given(arrays(shapes(1, min_side=0)), st.data())
def test_softmax(x, data):
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    same(*both(opslib.softmax, x, axis), 1e-3 if x.dtype == np.float16 else 1e-6)


@pytest.mark.parametrize("aligned", [False, True])
def test_many_small_images_and_boxes_are_pooled_together_as_each_is_alone(aligned):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 2, 6, 7))
    x[rng.random(x.shape) < 0.01] = np.inf
    rois = np.column_stack([rng.integers(0, 40, 60), rng.uniform(-3, 10, (60, 4))])
    for call in (
        lambda **how: opslib.roi_pool(x, rois, 2, return_indices=True, **how),
        lambda **how: [opslib.roi_align(x, rois, (2, 1), aligned=aligned, **how)],
    ):
        for together, alone in zip(call(), call(impl="loop"), strict=True):
            same(together, alone, 1e-12)


def test_a_few_boxes_on_a_large_map_are_pooled_as_in_the_loop():
    x = np.random.default_rng(0).normal(size=(2, 1, 400, 500))
    rois = [[1, 2, 3, 9, 8], [0, 490, 380, 510, 399], [1, 480, 390, 495, 397]]
    for loop, fast in zip(*both(opslib.roi_pool, x, rois, 3, return_indices=True), strict=True):
        same(fast, loop)


def test_a_long_side_of_the_output_is_interpolated_as_in_the_loop():
    x = np.random.default_rng(0).normal(size=(1, 2, 3, 400))
    x[0, 1, 1, 200:203] = np.inf, np.nan, -np.inf
    for ratio in (1, -1):
        same(*both(opslib.roi_align, x, [[-9, 0, 420, 2]], (1, 150), 1, ratio), 1e-12)
    same(*both(opslib.roi_pool_bilinear, x, [[0, 0, 1, 1]], (3, 134)), 1e-12)
