"""Move values between the caller's dense array and a padded tensor."""

import math

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops.checks import Array, DType, OperatorError, as_array, refuse_masked, wants_loop
from opslib.ops.chunks import copy_rows, find_first
from opslib.runtime.tensor import BLOCK, Tensor, as_tensor, planes

LOOP_COST = 10  # working out an offset takes about as long as this many plain visits


def push(array: ArrayLike, t: Tensor, *, impl: str = "vectorized") -> None:
    """Write a dense array of shape `t.shape` into the tensor. Padding is left as it is.

    Values move unchanged, so one that `t.dtype` cannot hold is refused.
    """
    t = as_tensor("push", t)
    values = as_values("push", "array", array, t.dtype)
    if values.shape != t.shape:
        raise OperatorError(
            f"push: array has shape {values.shape}, but the tensor has {t.shape}. "
            "Give the axes in that order, whatever the layout."
        )
    visits = LOOP_COST * values.size
    implementation = push_loop if wants_loop("push", impl, visits) else push_vectorized
    if np.may_share_memory(values, t.buffer):
        values = values.copy()
    implementation(values, t)


def pull(t: Tensor, out: Array | None = None, *, impl: str = "vectorized") -> Array:
    """The tensor's values as a dense array of shape `t.shape`.

    `out` has the tensor's dtype, and is of that shape or flat. A flat one may be larger: its tail
    stays untouched, and the result is a view of its head.
    """
    t = as_tensor("pull", t)
    visits = LOOP_COST * math.prod(t.shape)
    implementation = pull_loop if wants_loop("pull", impl, visits) else pull_vectorized
    if out is None:
        return implementation(t, np.empty(t.shape, t.dtype))
    return implementation(t, as_destination(out, t))


def as_values(op: str, name: str, given: object, dtype: DType) -> Array:
    """Return the array in its own dtype. A value that `dtype` cannot hold is refused."""
    array = as_array(op, name, given)
    if array.dtype == dtype:
        return array
    is_plain_python = not hasattr(given, "dtype")
    both_floats = dtype.kind == array.dtype.kind == "f"

    def would_change(values: Array) -> Array:
        with np.errstate(all="ignore"):
            cast = values.astype(dtype)
            kept = (cast == values) & (cast.astype(values.dtype) == values)
        kept |= np.isnan(cast) & np.isnan(values)
        if is_plain_python and both_floats:
            kept |= np.isfinite(cast)  # a typed 0.1 means the nearest value, in any float type
        return np.asarray(~kept)

    where = find_first(array, would_change)
    if where is not None:
        raise OperatorError(
            f"{op}: {name} holds {array[where]} ({array.dtype}), which {dtype} cannot hold "
            "unchanged. Give the tensor another dtype, or round the values first: "
            "with .astype for a float tensor, or with quantize for an integer one."
        )
    return array


def as_destination(out: object, t: Tensor) -> Array:
    refuse_masked("pull", "out", out)
    count = math.prod(t.shape)
    if not isinstance(out, np.ndarray):
        problem = f"is a {type(out).__name__}, but must be a NumPy array"
    elif out.dtype != t.dtype:
        problem = f"has dtype {out.dtype}, but the tensor has {t.dtype}"
    elif not out.flags.writeable:
        problem = "is read-only"
    elif out.size < count:
        problem = f"is too small: it holds {out.size} elements, and the tensor has {count}"
    elif out.shape != t.shape and out.ndim != 1:
        problem = f"has shape {out.shape}, but must be flat or of shape {t.shape}"
    elif np.may_share_memory(out, t.buffer):
        problem = "overlaps the tensor's own buffer"
    else:
        return out if out.shape == t.shape else out[:count].reshape(t.shape)
    raise OperatorError(f"pull: out {problem}. Nothing was written.")


def pull_loop(t: Tensor, out: Array) -> Array:
    elements = t.buffer.view(t.dtype)
    size = t.dtype.itemsize
    first, strides = t.offset, t.strides
    for index in np.ndindex(t.shape):
        offset = first
        for steps, stride in zip(t.stored_index(index), strides, strict=True):
            offset += steps * stride
        out[index] = elements[offset // size]
    return out


def push_loop(array: Array, t: Tensor) -> None:
    elements = t.buffer.view(t.dtype)
    size = t.dtype.itemsize
    for index in np.ndindex(t.shape):
        elements[t.offset_of(index) // size] = array[index]


def pull_vectorized(t: Tensor, out: Array) -> Array:
    for stored, dense in matching_views(t, out):
        copy_rows(stored, dense)
    return out


def push_vectorized(array: Array, t: Tensor) -> None:
    for stored, dense in matching_views(t, array):
        copy_rows(dense, stored)


def matching_views(t: Tensor, dense: Array) -> list[tuple[Array, Array]]:
    """Return pairs of equal shape: a view of the buffer, and the part of `dense` that it holds."""
    stored = planes(t)
    if t.layout != "nChw8c":
        return [(stored, np.atleast_2d(dense))]
    blocks, spare = divmod(t.shape[1], BLOCK)
    full_blocks = stored[:, :blocks]
    their_channels = dense[:, : blocks * BLOCK].reshape(full_blocks.shape)  # never a copy
    pairs = [(full_blocks, their_channels)]
    if spare:
        pairs.append((stored[:, blocks, :spare], dense[:, blocks * BLOCK :]))
    return pairs
