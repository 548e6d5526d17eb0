import numpy as np
import pytest
from hypothesis import given, settings

from opslib import OperatorError
from opslib.runtime import Tensor, pull, push
from tests.runtime.tensors import holding, poisoned, stored
from tests.strategies import same


@settings(max_examples=300)
@given(stored())
def test_pull_returns_what_was_pushed(case):
    x, options = case
    by_loop, by_view = (poisoned(x, impl, **options) for impl in ("loop", "vectorized"))
    same(by_loop.buffer.view(x.dtype), by_view.buffer.view(x.dtype))
    for impl in ("loop", "vectorized"):
        result = pull(by_view, impl=impl)
        same(result, x)
        assert result.flags.c_contiguous and not np.may_share_memory(result, by_view.buffer)


@given(stored())
def test_a_larger_flat_buffer_keeps_its_tail(case):
    x, options = case
    for impl in ("loop", "vectorized"):
        out = np.ones(2 * (x.size + 3), x.dtype)[::2]
        same(pull(poisoned(x, **options), out, impl=impl), x)
        same(out[: x.size], x.ravel())
        assert out[x.size :].tolist() == [1, 1, 1]


def test_push_leaves_the_padding_alone(impl):
    t = holding([[1, 2, 3], [4, 5, 6]], impl=impl, padding=(0, 1, 0, 0))
    assert t.buffer.view("float32").tolist() == [1, 2, 3, 100, 4, 5, 6, 100]


def test_quantized_values_move_unchanged(impl):
    t = holding([10, 20], "uint8", impl=impl, quantization=(0.5, 10))
    same(pull(t, impl=impl), np.uint8([10, 20]))


def test_pushing_a_view_of_the_tensor_itself(impl):
    t = holding([1, 2, 3, 4])
    push(t.buffer.view("float32")[::-1], t, impl=impl)
    assert pull(t).tolist() == [4, 3, 2, 1]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.zeros(5, "float32"), "too small"),
        (np.zeros(6, "float64"), "dtype float64"),
        (np.frombuffer(bytes(24), "float32"), "read-only"),
        (np.zeros((3, 2), "float32"), "must be flat"),
        ([0] * 6, "NumPy array"),
    ],
)
def test_a_bad_destination_is_refused_untouched(out, message, impl):
    with pytest.raises(OperatorError, match=message):
        pull(holding([[1, 2, 3], [4, 5, 6]]), out, impl=impl)
    assert not np.any(out)


@pytest.mark.parametrize(
    ("values", "dtype", "message"),
    [
        ([1, 256], "uint8", "256"),
        ([1, -1], "uint64", "-1"),
        ([1, 1.5], "int32", "1.5"),
        ([1, np.nan], "int32", "nan"),
        ([1, 2**24 + 1], "float32", "16777217"),
        ([1, 1e39], "float32", "cannot hold"),
        (np.array([1, 0.1]), "float32", "astype"),
        ([1], "float32", r"shape \(1,\)"),
    ],
)
def test_push_refuses_to_change_a_value(values, dtype, message):
    t = Tensor(2, dtype)
    with pytest.raises(OperatorError, match=message):
        push(values, t)
    assert not t.buffer.any()


def test_a_typed_decimal_means_the_nearest_float():
    t = Tensor(2)
    push([0.1, np.nan], t)
    same(pull(t), np.float32([0.1, np.nan]))


def test_swapped_arguments_are_explained():
    with pytest.raises(OperatorError, match="where a Tensor belongs"):
        push(Tensor(2), [1, 2])
