import numpy as np
import pytest

from opslib import (
    OperatorError,
    accuracy,
    argmax,
    argmin,
    conv2d,
    infer_shape,
    max_pool2d,
    reduce,
    reshape,
    roi_align,
    roi_pool,
    roi_pool_bilinear,
    softmax,
    top_k,
)

F, BOX, X = np.zeros((1, 2, 4, 4)), [[0, 0, 1, 1]], np.zeros((2, 3))
W = np.zeros((3, 2, 3, 3))
HUGE = np.broadcast_to(0.0, (10**5, 10**5))


@pytest.mark.parametrize("op", [roi_pool, roi_align, roi_pool_bilinear])
@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((F[0, 0], BOX, 2), r"features\[None, None\]"),
        ((F[:, :, :0], BOX, 2), "a row and a column"),
        ((F.astype(complex), BOX, 2), "complex"),
        ((np.zeros((2, 1, 4, 4)), BOX, 2), "batch column is missing"),
        ((F, BOX[0], 2), r"pass \[box\]"),
        ((F, [[0, 0, 1, 1], [0, 1]], 2), "ragged"),
        ((F, [["0", "0", "1", "1"]], 2), "text"),
        ((F, [BOX, BOX], 2), "for 2 images"),
        ((F, [[[0, 0, 0, 1, 1]]], 2), "L×4"),
        ((F, [[1, 0, 0, 1, 1]], 2), "batch index 1"),
        ((F, [[-1, 0, 0, 1, 1]], 2), "batch index -1"),
        ((F, [[0.5, 0, 0, 1, 1]], 2), "whole number"),
        ((F, [[0, np.nan, 1, 1]], 2), "y1 = nan"),
        ((F, [[0, 0, np.inf, 1]], 2), "x2 = inf"),
        ((F, [[0, 0, 1e300, 1]], 2), "limit"),
        ((F, BOX, 0), "at least 1"),
        ((F, BOX, 2.0), "integer"),
        ((F, BOX, (1, 2, 3)), "height, width"),
        ((F, BOX, 10**6), "limit of 1,024"),
        ((F, BOX * 1000, 1000), "bytes, above the limit"),
        ((F[:, :0], BOX * 1000, 1000), "bytes, above the limit"),
    ],
)
def test_roi_operators(op, args, cause, impl):
    with pytest.raises(OperatorError, match=f"^{op.__name__}: .*{cause}"):
        op(*args, impl=impl)


@pytest.mark.parametrize(
    ("op", "args", "options", "cause"),
    [
        *[
            (op, (F, BOX, 2, s), {}, "spatial_scale")
            for op in (roi_pool, roi_align)
            for s in (0, -1, np.nan, "1", 1e99)
        ],
        (roi_pool, (F, BOX, 2), {"convention": "caffe"}, "one of 'torchvision', 'openvino'"),
        (roi_align, (F, [[0, 0, 1e9, 1]], 2), {}, "samples along one side"),
        (roi_align, (F, BOX * 20, 1000, 1, 4000), {}, "sample rows and columns, above the limit"),
        (roi_align, (F, BOX, 2, 1, 10**6), {}, "sampling_ratio .* limit"),
        (roi_align, (F, BOX, 2), {"aligned": "no"}, "True or False"),
        (
            reshape,
            (np.zeros(24), (5, -1)),
            {},
            "not a multiple of 5. .*: 1, 2, 3, 4, 6, 8, 12, 24.$",
        ),
        (reshape, (X, 10**5000), {}, "16,610 bits, above the limit"),
        (reshape, (X, (4, 2)), {}, "it holds 8"),
        (reshape, (X, (-2, 3)), {}, "at least -1"),
        (reshape, (X, (-1, -1)), {}, "more than one -1"),
        (reshape, (X, (6 / 2, 2)), {}, "use //"),
        (reshape, (X[:0], (0, -1)), {}, "multiply to zero"),
        (reshape, (X[:0], (0, 2**62, 2**62)), {}, "limit"),
        (reshape, (X, (1, 6, 0)), {"convention": "onnx"}, "only 2 axes"),
        (reshape, (np.zeros(65536), (65536, 65537)), {}, "do not fit"),
        (reshape, (HUGE, -1), {}, "limit"),
        (argmax, (X, 2), {}, "axes 0 to 1"),
        (argmax, (X, (0, 1)), {}, "integer"),
        (argmin, (X[:0], 0), {}, "empty axis"),
        (argmax, (X,), {"ties": "any"}, "one of"),
        (argmax, ([1, None],), {}, "object"),
        (reduce, (X, "median"), {}, "one of"),
        (reduce, (X, "sum", (0, -2)), {}, "twice"),
        (reduce, (X[:0], "max"), {}, "no max"),
        (top_k, (X, 4), {}, "only 3"),
        (top_k, (X, 0), {}, "at least 1"),
        (top_k, (1.0, 1), {}, "no axes"),
        (conv2d, (X, W), {}, r"pass x\[None, None\]"),
        (conv2d, (F, X), {}, r"pass weights\[None, None\]"),
        (conv2d, (F[:, :1], W), {}, "channels must agree: 1 is not 2.$"),
        (conv2d, (F.transpose(0, 2, 3, 1), W), {}, "channels last"),
        (conv2d, (F, W, [1, 2]), {}, r"needs \(3,\): one number for each filter"),
        (conv2d, (F, W), {"stride": 0}, "stride is 0, but must be at least 1"),
        (conv2d, (F, W), {"padding": "valid"}, "padding is 'valid', but must be n, .* or 'same'"),
        (conv2d, (F, W), {"padding": ((0, 1), (1, -1))}, r"padding\[1\]\[1\] is -1"),
        (conv2d, (F, W), {"padding": ((0, 1), (1, 0.5))}, "must be an integer"),
        (conv2d, (F, W), {"padding": "same", "dilation": 2000}, "limit of 1,024"),
        (conv2d, (F, W), {"groups": 0}, "groups is 0, but must be at least 1"),
        (conv2d, (F, W), {"groups": 2}, "2 is not 4. Each of the 2 groups reads 2"),
        (conv2d, (F, W[:2, :1]), {}, "For a grouped convolution, pass groups=2"),
        (conv2d, (F, W[:, :1]), {"groups": 2}, "must divide the number of filters, 3"),
        (conv2d, (F, W), {"padding": (1, 1, 1, 1)}, "height, width"),
        (conv2d, (F, W), {"padding": 10**6}, "limit of 1,024"),
        (conv2d, (F, W), {"dilation": 2}, "spans 5×5 cells, but the map has only 4×4"),
        (conv2d, (HUGE[None], W[:, :1]), {}, "bytes, above the limit"),
        (max_pool2d, (F, 5), {}, "spans 5×5 cells"),
        (max_pool2d, (F, 0), {}, "kernel_size is 0"),
        (max_pool2d, (F, 3, 1, 2), {}, "at most half"),
        (max_pool2d, (F, 3, 1, ((0, 0), (0, 2))), {}, "at most half"),
        (max_pool2d, (F[:, :, :0], 2), {}, "a row and a column"),
        (max_pool2d, (F, 2), {"ceil_mode": "yes"}, "True or False"),
        (softmax, (X, 2), {}, "axes 0 to 1"),
        (softmax, (HUGE,), {}, "bytes, above the limit"),
        (accuracy, (X, [0, 3]), {}, r"labels\[1\] is 3"),
        (accuracy, (X, [0, 0.5]), {}, "whole number"),
        (accuracy, (X, [0]), {}, r"needs \(2,\)"),
        (accuracy, (X, X), {}, "one-hot"),
        (accuracy, (X[0], [0]), {}, "N×C"),
        (accuracy, (X, [0, 0], 4), {}, "only 3 classes"),
        (accuracy, ([[0, 1], [np.nan, 0]], [0, 0]), {}, r"scores\[1, 0\] is NaN"),
        (accuracy, (X, [7, 7]), {"ignore_index": 7}, "no sample"),
        (accuracy, (X[:0], []), {}, "no sample"),
    ],
)
def test_the_cause_is_named(op, args, options, cause, impl):
    with pytest.raises(OperatorError, match=cause):
        op(*args, **options, impl=impl)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        (argmax, (HUGE,)),
        (reduce, (HUGE, "sum")),
        (top_k, (HUGE, 1)),
        (conv2d, (HUGE[None, :4000, :4000], W[:, :1])),
        (max_pool2d, (HUGE[None], 100)),
        (softmax, (HUGE[:1000],)),
        (accuracy, (HUGE, np.zeros(10**5))),
        (roi_pool, (HUGE[None, None], [[0, 0, 1e5, 1e5]], 2)),
        (roi_align, (F, BOX, 7, 1, 4000)),
    ],
)
def test_a_loop_refuses_what_would_take_it_hours(op, args):
    with pytest.raises(OperatorError, match="the loop would visit"):
        op(*args, impl="loop")


MASKED = np.ma.array([[1, 99, 3]], mask=[[0, 1, 0]])


@pytest.mark.parametrize(
    ("op", "args"),
    [
        (argmax, (MASKED,)),
        (argmax, ([MASKED[0], MASKED[0]],)),
        (argmax, ([1, np.ma.masked, 3],)),
        (reduce, (MASKED, "sum")),
        (reshape, (MASKED, -1)),
        (top_k, (MASKED, 1)),
        (accuracy, (MASKED, [0])),
        (accuracy, (X, np.ma.array([0, 1], mask=[0, 1]))),
        (roi_pool, (MASKED[None, None], BOX, 1)),
        (roi_align, (F, np.ma.array(BOX, mask=[[0, 0, 1, 0]]), 1)),
    ],
)
def test_a_mask_is_never_dropped(op, args):
    with pytest.raises(OperatorError, match=r"masked cells.*\.filled\("):
        op(*args)


def test_a_masked_array_that_hides_nothing_is_an_array():
    assert argmax(np.ma.array([1, 99, 3])) == 1


@pytest.mark.parametrize(
    ("shape", "target", "convention", "advice"),
    [
        ((0, 10), (0, 1, -1), "onnx", "write the one that you mean in place of the -1.$"),
        ((0, 10), (0, 1, -1), "numpy", "write the one that you mean in place of the -1.$"),
        ((2, 3, 4), (0, -1), "numpy", 'pass convention="onnx".$'),
        ((0, 3), (3, 0), "onnx", 'pass convention="numpy".$'),
        ((2, 3), (0, 5), "numpy", "The sizes must multiply to 6.$"),
        ((2, 3), (2, 5), "numpy", "The sizes must multiply to 6.$"),
    ],
)
def test_advice_on_a_shape_fits_the_call(shape, target, convention, advice):
    with pytest.raises(OperatorError, match=advice):
        infer_shape(shape, target, convention=convention)
