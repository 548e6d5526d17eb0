import numpy as np
import pytest

from opslib import OperatorError
from opslib.runtime import calibrate, dequantize, quantize
from tests.onnx_cases import cases
from tests.strategies import same

ALONG_AN_AXIS = [
    case
    for case in cases("QuantizeLinear") + cases("DequantizeLinear")
    if case.id.endswith(("_axis", "int4"))
]


@pytest.mark.parametrize(("op", "inputs", "attributes", "expected"), ALONG_AN_AXIS)
def test_onnx_cases(op, inputs, attributes, expected):
    (x, scale, zero_point), axis = inputs, attributes.get("axis", 1)
    if op == "QuantizeLinear":
        ours = quantize(x, scale, zero_point.astype(int), zero_point.dtype.name, axis=axis)
        assert ours.itemsize == 1 and ours.tolist() == expected[0].astype(int).tolist()
    else:
        same(dequantize(x.astype(int), scale, zero_point.astype(int), axis=axis), *expected)


@pytest.mark.parametrize(
    ("x", "options", "expected"),
    [
        ([51, 10], {}, (0.2, 0)),  # the range is widened to hold 0
        ([-51, -10], {}, (0.2, 255)),
        ([-1, 50], {"dtype": "int8"}, (0.2, -123)),
        ([-1, 2], {"dtype": "uint4"}, (0.2, 5)),
        (np.int8([-128, 3]), {"dtype": "int8", "symmetric": True}, (128 / 127, 0)),
        ([-1, 254], {"symmetric": True}, (2, 128)),
        ([-1e6, -5, *[0] * 97, 46, 1e6], {"percentile": 99}, (0.2, 25)),
        ([-1e6, -127, *[1] * 99], {"percentile": 99, "symmetric": True}, (1, 128)),
        ([0, 0], {}, (1, 0)),
        (255, {}, (1, 0)),
    ],
)
def test_calibrate_by_hand(x, options, expected):
    scale, zero_point = calibrate(x, **options)
    assert (scale, zero_point) == (pytest.approx(expected[0]), expected[1])
    assert (type(scale), type(zero_point)) == (float, int)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int4", "uint16"])
@pytest.mark.parametrize("symmetric", [False, True])
def test_each_channel_comes_back_within_half_a_step_and_0_exactly(dtype, symmetric):
    x = np.random.default_rng(0).normal(1, 2, (3, 5, 30_000))  # several chunks
    x *= np.array([1, 1e-4, 0, 1e20, 1e-44])[:, None]
    x[0, :, 0] = 0
    scale, zero_point = calibrate(x, dtype, symmetric=symmetric, axis=-2)
    back = dequantize(quantize(x, scale, zero_point, dtype, axis=1), scale, zero_point, axis=1)
    assert (abs(back - x) <= 0.51 * scale[:, None]).all() and not back[0, :, 0].any()
    assert (scale[1], zero_point[1]) == calibrate(x[:, 1], dtype, symmetric=symmetric)


def test_one_number_may_come_in_an_array():
    assert quantize([1.0], np.array([0.1]), np.array([3])).tolist() == [13]


def test_a_dtype_may_be_written_as_in_torch():
    same(quantize([-1.0], 0.1, 0, "torch.int8"), np.int8([-10]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: calibrate([]), "at least one value"),
        (lambda: calibrate([1, np.nan]), "finite"),
        (lambda: calibrate([1, np.inf], percentile=90), "finite"),
        (lambda: calibrate([1], percentile=0.99), "above 50"),
        (lambda: calibrate([1], "float32"), "dtype is float32"),
        (lambda: quantize([1], 1, 0, "torch.qint8"), "dtype is qint8, .* one of uint8, int8"),
        (lambda: calibrate([1], axis=1), "axis is 1"),
        (lambda: quantize([1, 2], [1, 2]), "axis="),
        (lambda: quantize([[1, 2, 3]], [1, 2], axis=1), "or 3: one for each index of axis 1"),
        (lambda: quantize([1, 2], [1, 0], axis=0), "a value of scale is 0"),
        (lambda: quantize([1, 2], 1, [0, 16], "uint4", axis=0), "zero point is 16"),
        (lambda: dequantize([1, 2], 1, [0.5, 1], axis=0), "integers"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(OperatorError, match=message):
        call()
