import math
from fractions import Fraction

import numpy as np
import pytest

from opslib import OperatorError, quantized_conv2d
from tests.onnx_cases import cases
from tests.ops.test_live_frameworks import needs_onnxruntime
from tests.qlinear_conv import qlinear_conv_call
from tests.strategies import same

PLAIN = {"x_scale": 1, "x_zero_point": 0, "weight_scale": 1, "y_scale": 1, "y_zero_point": 0}
ONE_CELL, ONE_WEIGHT = np.ones((1, 1, 1), np.uint8), np.ones((1, 1, 1, 1), np.int8)
INT32_MAX = 2**31 - 1


def conv(x=ONE_CELL, weights=ONE_WEIGHT, bias=None, **options):
    return quantized_conv2d(x, weights, bias, **PLAIN | options)


def layer(rng, dtype, shape, filters=4):
    """Without VNNI, ONNX Runtime may saturate for weights outside −64 to 63."""
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max + 1
    x = rng.integers(low, high, shape, dtype)
    weights = rng.integers(-64, 64, (filters, shape[1], 3, 2), np.int8)
    scales = {
        "x_scale": rng.uniform(0.01, 0.1),
        "weight_scale": rng.uniform(0.001, 0.01, filters),
        "y_scale": rng.uniform(0.02, 0.1),
    }
    scales["x_zero_point"], scales["y_zero_point"] = rng.integers(low, high, 2)
    return x, weights, rng.integers(-9000, 9000, filters, np.int32), scales


def test_padding_stands_for_0_and_nothing_wraps(impl):
    # Less the zero point, the padded row is 0, 120, −6, 50, 0. The sums are 3240, 8650 and 710.
    options = {"x_zero_point": 10, "y_scale": 50, "y_zero_point": 90, "padding": (0, 1)}
    y = conv(np.uint8([[[130, 4, 60]]]), [[[[90, 25, -40]]]], [-40], impl=impl, **options)
    same(y, np.uint8([[[90 + 64, 255, 90 + 13]]]))


@needs_onnxruntime
@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
@pytest.mark.parametrize("seed", range(4))
def test_float_equals_onnxruntime(seed, dtype, impl):
    shape = (2, 2, 7, 8) if impl == "loop" else (2, 5, 150, 140)  # several chunks
    x, weights, bias, scales = layer(np.random.default_rng(seed), dtype, shape)
    if seed == 0:  # one scale, and many halves
        scales |= {"x_scale": 1, "weight_scale": 2**-6, "y_scale": 1}
    attributes = {"strides": [1, 2], "pads": [2, 1, 0, 3], "dilations": [2, 1]}
    ours = quantized_conv2d(x, weights, bias, (1, 2), ((2, 0), (1, 3)), (2, 1), impl=impl, **scales)
    same(ours, qlinear_conv_call(x, weights, bias, scales, **attributes)())
    assert len(np.unique(ours)) > 50


@pytest.mark.parametrize(("op", "inputs", "attributes", "expected"), cases("QLinearConv"))
def test_onnx_cases(op, inputs, attributes, expected, impl):
    """Less its zero point, a weight can be ±255. Three copies of x share it out as int8."""
    x, x_scale, x_zero_point, weights, weight_scale, weight_zero_point, *y = inputs
    steps = weights.astype(int) - weight_zero_point.reshape(-1, 1, 1, 1)
    thirds = np.concatenate([(steps + n) // 3 for n in range(3)], axis=1)
    scales = dict(zip(PLAIN, [x_scale, x_zero_point, weight_scale, *y], strict=True))
    same(conv(np.tile(x, (1, 3, 1, 1)), thirds, impl=impl, **scales, **attributes), *expected)


def twice_rounded(total, multiplier):
    """gemmlowp's product, in exact fractions. tests/peers/test_litert.py asks the real kernel."""
    fraction, shift = math.frexp(multiplier)
    mantissa = math.floor(Fraction(fraction) * 2**31 + Fraction(1, 2))
    high = math.floor(Fraction(total * 2 ** max(shift, 0) * mantissa, 2**31) + Fraction(1, 2))
    size = math.floor(Fraction(abs(high), 2 ** max(-shift, 0)) + Fraction(1, 2))
    return size if high > 0 else -size


@pytest.mark.parametrize("multiplier", [3.5, 1, 0.75, 0.5, 0.25, 0.2, 2**-4, 3e-4, 6e-8, 1e-30])
def test_fixed_point_rounds_twice(multiplier, impl):
    multiplier = float(np.float32(multiplier))
    reach = int(min(150 / multiplier, INT32_MAX))
    totals = [*range(-40, 40), *np.random.default_rng(0).integers(-reach, reach, 200).tolist()]
    weights = np.zeros((len(totals), 1, 1, 1), np.int8)
    y = conv(np.int8([[[0]]]), weights, totals, x_scale=multiplier, requantize="fixed", impl=impl)
    expected = [twice_rounded(total, multiplier) for total in totals]
    same(y.ravel(), np.clip(expected, -128, 127).astype(np.int8))


def test_a_mantissa_that_rounds_to_1_carries():
    # The multiplier is 2**-47 below a half. As 0.5 it is rounded once, and −1.5 goes up.
    scales = {"x_scale": 1 + 2**-23, "weight_scale": 0.5 - 2**-24, "requantize": "fixed"}
    assert conv(np.int8([[[-3]]]), **scales).item() == -1


@pytest.mark.parametrize("requantize", ["float", "fixed"])
def test_the_loop_and_the_vectorized_version_agree(requantize):
    x, weights, bias, scales = layer(np.random.default_rng(1), np.int8, (1, 3, 6, 9))
    options = {"stride": 2, "padding": "same", "requantize": requantize, **scales}
    same(conv(x[0], weights, bias, **options), conv(x, weights, bias, impl="loop", **options)[0])
    assert conv(x[:0], weights, bias, **options).shape == (0, 4, 3, 5)


@pytest.mark.parametrize("shape", [(601, 1, 1), (1, 601, 1)], ids=["channels", "one kernel"])
def test_a_sum_that_float32_cannot_hold_is_exact(shape):
    x, weights = np.full(shape, 255, np.uint8), np.full((1, *shape), 127, np.int8)
    assert conv(x, weights, [7 - 601 * 255 * 127]).item() == 7


def test_a_sum_may_reach_the_end_of_int32_and_no_further(impl):
    x = np.uint8([[[255]]])
    assert conv(x, bias=[INT32_MAX - 255], y_scale=2**24, impl=impl).item() == 128
    with pytest.raises(OperatorError, match="filter 0 could reach 2,147,483,648"):
        conv(x * 0, bias=[INT32_MAX - 254], impl=impl)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": [[[1]]]}, "must be uint8 or int8"),
        ({"x": np.ones((2, 2), np.uint8)}, r"x\[None, None\]"),
        ({"weights": [[[[0.5]]]]}, "weights has dtype float64"),
        ({"weights": [[[[200]]]]}, "weights is 200"),
        ({"weights": np.ones((1, 2, 1, 1), np.int8)}, "channels must agree: 1 is not 2"),
        ({"weights": np.ones((0, 1, 1, 1), np.int8)}, "none of them empty"),
        ({"x": np.ones((4, 4, 1), np.uint8)}, "channels last"),
        ({"bias": [0.5]}, r"bias has dtype float64.*quantize\(bias, x_scale \* weight_scale"),
        ({"bias": [1, 2]}, "one number for each filter"),
        ({"bias": [-(2**31)]}, "could reach"),
        ({"weights": [[[[-128]]]], "bias": [2**31 - 128 * 255]}, "could reach 2,147,483,648"),
        ({"bias": [2**29], "x_scale": 2, "requantize": "fixed"}, "shifts it left"),
        ({"x_zero_point": 256}, "x_zero_point is 256"),
        ({"y_zero_point": -1}, "y_zero_point is -1"),
        ({"x_scale": 0}, "x_scale is 0"),
        ({"weight_scale": np.nan}, "weight_scale is nan"),
        ({"weight_scale": [1, 2]}, "one for each filter"),
        ({"x_scale": 1e30, "weight_scale": 1e30}, "Use a larger y_scale"),
        ({"requantize": "int"}, "'float', 'fixed'"),
        ({"stride": 0}, "stride is 0"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(OperatorError, match=f"^quantized_conv2d: .*{message}"):
        conv(**options)
