"""Values in the dtype that an explorer's menu names."""

import numpy as np

from opslib.ops.checks import Array, OperatorError, first_where


def converted(op: str, name: str, values: Array, dtype: str) -> Array:
    """Cast the values. A float dtype may round them, and any other must hold them exactly."""
    with np.errstate(all="ignore"):
        result = values.astype(dtype)
        if result.dtype.kind == "f":
            return result
        changed = (result != values) | (result.astype(values.dtype) != values)
    if changed.any():
        index = first_where(changed)
        place = str(list(index)) if index else ""
        held = "0 and 1"
        if dtype != "bool":
            held = f"whole numbers from {np.iinfo(dtype).min:,} to {np.iinfo(dtype).max:,}"
        raise OperatorError(
            f"{op}: {name}{place} is {values[index]!s}, but {dtype} holds only {held}. "
            "Choose another dtype."
        )
    return result
