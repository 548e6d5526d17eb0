import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import opslib
from opslib import OperatorError
from opslib.runtime import (
    Accuracy,
    ArgMinMax,
    Linear,
    Reshape,
    RoiPool,
    Tensor,
    fill_border,
    pull,
    push,
)
from opslib.runtime.lanes import lane_argmax
from opslib.runtime.layers import bordered_rows
from tests.frameworks import random_boxes
from tests.runtime.tensors import LAYOUTS, holding, images, poisoned, stored
from tests.strategies import same, shapes


def run(layer, *sources):
    layer.configure(*sources)
    layer.run()
    return pull(layer.output)


@pytest.mark.parametrize(
    ("make", "shapes", "output"),
    [
        (lambda: ArgMinMax(1), [(2, 3)], (2, 1)),
        (lambda: Reshape(-1), [(2, 3)], (6,)),
        (lambda: Linear(np.ones((3, 4))), [(2, 3)], (2, 4)),
        (lambda: RoiPool((2, 3)), [(1, 9, 4, 4), (7, 5)], (7, 9, 2, 3)),
        (Accuracy, [(2, 3), (2,)], ()),
    ],
)
def test_life_cycle(make, shapes, output):
    layer, sources = make(), [Tensor(shape) for shape in shapes]
    assert layer.validate(*sources).shape == output
    assert all(source._buffer is None and not any(source.padding) for source in sources)
    with pytest.raises(OperatorError, match="not configured"):
        layer.run()
    with pytest.raises(OperatorError, match="takes the tensors"):
        layer.configure()
    assert layer.configure(*sources).shape == output
    with pytest.raises(OperatorError, match="twice"):
        layer.configure(*sources)
    layer.run()
    first = pull(layer.output)
    layer.run()
    same(pull(layer.output), first)


@pytest.mark.parametrize(
    ("layer", "sources", "message"),
    [
        (ArgMinMax(2), [Tensor((2, 3))], "axis is 2"),
        (ArgMinMax(1), [Tensor((2, 0))], "empty axis"),
        (ArgMinMax(0), [np.ones(3)], "where a Tensor belongs"),
        (Reshape((0, -1)), [Tensor((2, 3))], "multiply to zero"),
        (Reshape((-2, -3)), [Tensor((2, 3))], "at least -1"),
        (Reshape((65536, 65537)), [Tensor(65536)], "do not fit"),
        (Linear(np.ones((4, 2))), [Tensor((2, 3))], r"need \(N, 4\)"),
        (RoiPool(2), [Tensor((3, 5)), Tensor((1, 1, 4, 4))], "in that order"),
        (
            RoiPool(2),
            [Tensor((1, 1, 4, 4), "uint8", quantization=(1, 3)), Tensor((3, 5))],
            "zero point 0",
        ),
        (Accuracy(4), [Tensor((2, 3)), Tensor(2)], "only 3 classes"),
        (Accuracy(), [Tensor((2, 3)), Tensor(3)], "labels has shape"),
    ],
)
def test_validate_says_why_not(layer, sources, message):
    with pytest.raises(OperatorError, match=message):
        layer.validate(*sources)


@settings(max_examples=300)
@given(
    stored(shapes(1, 5, max_side=3) | shapes(1, 2, max_side=40) | images),
    st.integers(1, 5),
    st.data(),
)
def test_argminmax_equals_numpy_for_any_padding_and_threads(case, threads, data):
    x, options = case
    op = data.draw(st.sampled_from(["argmax", "argmin"]))
    for axis in (-1, data.draw(st.integers(-x.ndim, x.ndim - 1))):
        result = run(ArgMinMax(axis, op, threads=threads), poisoned(x, **options))
        same(result, getattr(np, op)(x, axis, keepdims=True).astype(np.uint32))


@pytest.mark.parametrize(
    ("dtype", "right"), [("float32", 3), ("float16", 3), ("uint8", 11), ("float64", 1)]
)
def test_only_the_innermost_axis_asks_for_a_border(dtype, right):
    source = Tensor((2, 5), dtype)
    ArgMinMax(0).configure(source)
    assert source.padding == (0, 0, 0, 0)
    ArgMinMax(1).configure(source)
    assert source.padding == (0, right, 0, 0)


@pytest.mark.parametrize(("mode", "winner"), [("replicate", 1), ("constant", 3), ("undefined", 3)])
def test_the_lane_kernel_really_reads_the_border(mode, winner):
    row = holding([-3, -1, -2], padding=(0, 1, 0, 0))
    fill_border(row, mode)
    assert lane_argmax(bordered_rows(row), 3, True).tolist() == [winner]


def test_each_run_fills_the_border_afresh():
    row, layer = holding([1, 2, 9]), ArgMinMax(0)
    assert run(layer, row) == 2
    push([-3, -1, -2], row)
    layer.run()
    assert pull(layer.output) == 1


@given(stored())
def test_reshape_reads_in_logical_order(case):
    x, options = case
    same(run(Reshape(-1), poisoned(x, **options)), x.reshape(-1))


def test_reshape_carries_the_quantization():
    layer = Reshape((0, -1, 1), convention="onnx")
    result = run(layer, holding([[10, 20]], "int8", quantization=(0.5, -3)))
    same(result, np.int8([[[10], [20]]]))
    assert layer.output.quantization == (0.5, -3)


def test_linear():
    weights, bias = [[1, 0, 2], [3, -1, 0]], [1, 2, 3]
    plain = holding([[1, 2]], padding=(1, 1, 1, 1))
    for source in (plain, holding([[12, 14]], "uint8", quantization=(0.5, 10))):
        same(run(Linear(weights, bias), source), np.float32([[8, 0, 5]]))
    same(run(Linear([[0, 1]]), holding([[np.inf]])), np.float32([[np.nan, np.inf]]))
    with pytest.raises(OperatorError, match="bias"):
        Linear(weights, [1, 2])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("channels", [3, 8, 11])
def test_roi_pool_in_every_layout(layout, channels):
    rng = np.random.default_rng(0)
    x, boxes = rng.standard_normal((2, channels, 6, 7), np.float32), random_boxes(rng, 20, 2, 12)
    sources = (
        poisoned(x, padding=(1, 2, 2, 1), layout=layout),
        poisoned(boxes, padding=(0, 3, 1, 0)),
    )
    layer = RoiPool((2, 3), 0.5)
    same(run(layer, *sources), opslib.roi_pool(x, boxes, (2, 3), 0.5, impl="loop"))
    descriptor = layer.descriptor
    assert (descriptor.source(0), descriptor.source(1)) == sources
    assert (descriptor.destination.shape, descriptor.destination.layout) == (
        (20, channels, 2, 3),
        layout,
    )
    with pytest.raises(OperatorError, match="index is 2, above the limit of 1"):
        descriptor.source(2)
