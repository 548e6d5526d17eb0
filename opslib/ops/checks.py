"""The checks and limits that operators share. `op` is the name that opens the message."""

import math
import operator
import reprlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]
Array: TypeAlias = np.ndarray[Any, DType]
Index: TypeAlias = tuple[int, ...]
Shape: TypeAlias = tuple[int, ...]
Ints: TypeAlias = int | Sequence[int]

MAX_OUTPUT_BYTES = 2**31
MAX_LOOP_VISITS = 50_000_000
MAX_RANK = 64  # NumPy's own
MAX_INTEGER_BITS = 128  # a longer integer is not worth printing
INDEX_BYTES = 8
REAL_KINDS = "biuf"  # NumPy's letters for bool, integer, unsigned integer and float


class OperatorError(ValueError):
    """Bad input. The message says what came in, the rule, and the likely fix."""

    __module__ = "opslib"


class WrongTypeError(OperatorError, TypeError):
    """Bad input that a caller may also catch as a TypeError."""


def brief(value: object) -> str:
    """A repr short enough for a message."""
    if isinstance(value, np.generic):
        value = value.item()
    return reprlib.repr(value)


def must_be(op: str, name: str, value: object, rule: str) -> OperatorError:
    return OperatorError(f"{op}: {name} is {brief(value)}, but must be {rule}.")


def wrong_shape(op: str, name: str, shape: Shape, rule: str) -> OperatorError:
    return OperatorError(f"{op}: {name} has shape {shape}, but needs {rule}.")


def check_limit(op: str, what: str, amount: float, limit: int, advice: str = "") -> None:
    """Refuse an amount above its limit. `what` holds a {} for the amount."""
    if amount > limit:
        cause = what.replace("{}", f"{int(amount):,}")
        raise OperatorError(f"{op}: {cause}, above the limit of {limit:,}. {advice}".strip())


def first_where(mask: Array) -> Index:
    index = np.unravel_index(np.argmax(mask), mask.shape)
    return tuple(int(i) for i in index)


def is_tensor(value: object) -> bool:
    """Whether it is a torch tensor. Its methods tell, so that torch need not be imported."""
    return hasattr(type(value), "detach") and hasattr(type(value), "__array__")


def to_numpy(value: object) -> Array:
    """`np.asarray`, which also takes torch tensors that require grad or are bfloat16.

    The array shares a tensor's memory and strides. bfloat16 is copied to float32, which is exact.
    """
    return np.asarray(without_torch(value))


def without_torch(value: Any, depth: int = 0) -> object:
    if may_hold_arrays(value, depth):
        return [without_torch(entry, depth + 1) for entry in value]
    if not is_tensor(value):
        return value
    tensor = value.detach()
    if str(tensor.dtype) == "torch.bfloat16":  # NumPy has no such type
        tensor = tensor.float()
    return np.asarray(tensor)


def may_hold_arrays(value: Any, depth: int) -> bool:
    """Whether it is a list or tuple with anything but plain numbers in it."""
    is_list = isinstance(value, list | tuple) and depth < MAX_RANK
    return is_list and not set(map(type, value)) <= {bool, int, float}


def refuse_masked(op: str, name: str, value: Any, depth: int = 0) -> None:
    """np.asarray drops a mask without a word, and the hidden values would then count."""
    if may_hold_arrays(value, depth):
        for entry in value:
            refuse_masked(op, name, entry, depth + 1)
    elif isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise OperatorError(
            f"{op}: {name} has masked cells, but the mask would be ignored. "
            "Say what they count as, with the masked array's .filled(value)."
        )


def as_array(op: str, name: str, value: object) -> Array:
    refuse_masked(op, name, value)
    try:
        array = to_numpy(value)
    except ValueError:
        raise OperatorError(f"{op}: {name} is ragged. Give every row the same length.") from None
    except (TypeError, RuntimeError) as error:
        raise OperatorError(f"{op}: {name} cannot become a NumPy array. {error}") from None
    if array.dtype.kind not in REAL_KINDS:
        contents = "text" if array.dtype.kind in "UST" else f"values of dtype {array.dtype}"
        raise OperatorError(
            f"{op}: {name} holds {contents}, "
            "but needs real numbers: bools, integers of up to 64 bits, or floats."
        )
    return array


def as_number_type(op: str, dtype: Any) -> DType:
    with suppress(TypeError, ValueError, SyntaxError):  # NumPy parses text with commas as Python
        found: DType = np.dtype(dtype)
        if found.kind in REAL_KINDS:
            return found
    raise must_be(op, "dtype", dtype, "a bool, integer or float type")


def float_types(x: Array) -> tuple[DType, DType]:
    """The dtype that an operator with fractions works in, and the dtype of its result."""
    working = np.result_type(x.dtype, np.float32)
    result = x.dtype if x.dtype.kind == "f" else working
    return working, result


def as_int(op: str, name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    refuse_masked(op, name, value)
    number = None
    if not isinstance(value, bool | np.bool_):
        with suppress(TypeError):
            number = operator.index(value)
    if number is None:
        is_whole = isinstance(value, float) and value.is_integer()
        advice = ". To divide, use // instead of /" if is_whole else ""
        raise must_be(op, name, value, f"an integer{advice}")
    check_limit(op, name + " is an integer of {} bits", number.bit_length(), MAX_INTEGER_BITS)
    if low is not None and number < low:
        raise must_be(op, name, number, f"at least {low}")
    if high is not None:
        check_limit(op, name + " is {}", number, high)
    return number


def as_ints(
    op: str, name: str, value: Any, low: int | None = None, high: int | None = None
) -> Shape:
    """One integer or a sequence of them, as a tuple."""
    is_text = isinstance(value, str | bytes)
    has_axes = bool(getattr(value, "shape", ())) and hasattr(value, "__len__")  # a torch tensor too
    if is_text or not (isinstance(value, Sequence) or has_axes):
        return (as_int(op, name, value, low, high),)
    check_limit(op, name + " has {} entries", len(value), MAX_RANK)
    return tuple(as_int(op, f"{name}[{i}]", entry, low, high) for i, entry in enumerate(value))


def as_pair(op: str, name: str, value: object, low: int, high: int) -> tuple[int, int]:
    sides = as_ints(op, name, value, low, high)
    if len(sides) not in (1, 2):
        raise must_be(op, name, value, "n or (height, width)")
    return sides[0], sides[-1]


def as_positive(op: str, name: str, value: object) -> float:
    number = as_array(op, name, value)
    if number.ndim or number.dtype == bool or not 0 < number < math.inf:
        raise must_be(op, name, value, "one positive, finite number")
    return float(number)


def as_flag(op: str, name: str, value: object) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise must_be(op, name, value, "True or False")
    return bool(value)


def as_choice(op: str, name: str, value: object, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise must_be(op, name, value, "one of " + ", ".join(map(repr, options)))
    return value


def as_axis(op: str, axis: object, shape: Shape) -> int:
    """The axis counted from the front."""
    number = as_int(op, "axis", axis)
    rank = len(shape)
    if not -rank <= number < rank:
        rule = f"has axes 0 to {rank - 1} (or {-rank} to -1)" if rank else "has no axes"
        raise OperatorError(f"{op}: axis is {number}, but an array of shape {shape} {rule}.")
    return number % rank


def as_axes(op: str, axis: object, shape: Shape) -> Shape:
    """None, one axis or several, as sorted axes counted from the front."""
    if axis is None:
        return tuple(range(len(shape)))
    if shape == () and isinstance(axis, int | np.integer) and axis in (0, -1):
        return ()  # NumPy lets these axes of a scalar pass too
    axes = [as_axis(op, entry, shape) for entry in as_ints(op, "axis", axis)]
    if len(set(axes)) < len(axes):
        raise OperatorError(f"{op}: axis is {axis}, which names one axis twice. Name each once.")
    return tuple(sorted(axes))


def wants_loop(op: str, impl: object, visits: float) -> bool:
    """Whether `impl` asks for the loop, which is refused if it would visit too many cells."""
    loop = as_choice(op, "impl", impl, ("vectorized", "loop")) == "loop"
    if loop:
        advice = 'Use impl="vectorized", or a smaller input.'
        check_limit(op, "the loop would visit {} cells", visits, MAX_LOOP_VISITS, advice)
    return loop


def check_output(op: str, shape: Shape, itemsize: int) -> None:
    size = math.prod(shape) * itemsize
    check_bytes(op, f"an output of shape {shape}", size, "Ask for a part of it at a time.")


def check_bytes(op: str, what: str, size: int, advice: str) -> None:
    check_limit(op, what + " needs {} bytes", size, MAX_OUTPUT_BYTES, advice)
