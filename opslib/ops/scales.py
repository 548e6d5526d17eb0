"""The checks of scales, zero points and stored integers, which all quantized operators share."""

from typing import Any, NamedTuple

import numpy as np

from opslib.ops import checks
from opslib.ops.checks import Array, DType, OperatorError

MIN_SCALE = 1e-37  # a float32 holds every scale between these two
MAX_SCALE = 1e38


class IntegerType(NamedTuple):
    stored: DType
    min: int
    max: int


WHOLE_BYTES = [np.iinfo(name) for name in ("uint8", "int8", "uint16", "int16", "int32")]
TYPES = {each.dtype.name: IntegerType(each.dtype, each.min, each.max) for each in WHOLE_BYTES}
TYPES["uint4"] = IntegerType(np.dtype(np.uint8), 0, 15)  # NumPy has no 4 bits, so each takes a byte
TYPES["int4"] = IntegerType(np.dtype(np.int8), -8, 7)


def unwrapped(value: Any) -> object:
    """Frameworks keep one scale or zero point in an array of length 1."""
    return value[0] if getattr(value, "shape", None) == (1,) else value


def as_scale(op: str, name: str, value: object) -> float:
    scale = checks.as_positive(op, name, unwrapped(value))
    if not MIN_SCALE < scale < MAX_SCALE:
        rule = f"between {MIN_SCALE:g} and {MAX_SCALE:g}, because it is kept in a float32"
        raise checks.must_be(op, name, scale, rule)
    return scale


def as_scales(op: str, name: str, value: object, count: int, each: str) -> Array:
    """Return `count` float32 scales, from that many or from one."""
    scales = one_or_each(op, name, value, count, each)
    for extreme in extremes(scales):
        as_scale(op, f"a value of {name}" if scales.size > 1 else name, extreme)
    return np.broadcast_to(scales.astype(np.float32), count)


def as_integers(op: str, name: str, value: object, kind: IntegerType, advice: str = "") -> Array:
    """Return them as the type stores them. A plain list will do, if the type holds its values."""
    array = checks.as_array(op, name, value)
    if array.dtype.kind not in "iu":
        raise OperatorError(
            f"{op}: {name} has dtype {array.dtype}, but quantized values are integers.{advice}"
        )
    subject = f"a value of {name}" if array.size > 1 else name
    for extreme in extremes(array):
        checks.as_int(op, subject, extreme, kind.min, kind.max)
    return array.astype(kind.stored, copy=False)


def one_or_each(op: str, name: str, value: object, count: int, each: str) -> Array:
    array = checks.as_array(op, name, value)
    if array.shape not in ((), (1,), (count,)):
        rule = f"one number, or {count}: one for each {each}"
        raise checks.wrong_shape(op, name, array.shape, rule)
    return array


def extremes(array: Array) -> list[object]:
    return [array.min(), array.max()] if array.size else []
