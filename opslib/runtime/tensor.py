"""A tensor as an engine holds it: flat bytes, and the rule that finds an element in them."""

import math
import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from opslib.ops.checks import (
    Array,
    Index,
    Ints,
    OperatorError,
    Shape,
    as_choice,
    as_ints,
    as_number_type,
    check_bytes,
)
from opslib.runtime.quantization import Quantization, as_quantization

LAYOUTS = ("NCHW", "NHWC", "nChw8c")
BLOCK = 8  # the channels in one block of nChw8c


class Padding(NamedTuple):
    top: int
    right: int
    bottom: int
    left: int


class Tensor:
    """A byte buffer with strides. Padding lies round the last two logical axes in every layout.

    >>> tensor = Tensor((2, 3), "float32", padding=(1, 1, 0, 0))
    >>> tensor.strides, tensor.offset, tensor.offset_of((1, 2))
    ((16, 4), 16, 40)

    `shape` is in NumPy's order, and at rank 4 always N, C, H, W. `layout` says how rank 4 is
    stored. `padding` is (top, right, bottom, left) in elements, and `quantization` is (scale, zero
    point). The bytes are allocated at first use, so a tensor that only describes a shape is free.
    """

    def __init__(
        self,
        shape: Ints,
        dtype: DTypeLike = "float32",
        *,
        padding: Ints = (0, 0, 0, 0),
        layout: str = "NCHW",
        quantization: tuple[float, int] | None = None,
    ) -> None:
        self.shape = as_ints("Tensor", "shape", shape, 0)
        self.dtype = as_number_type("Tensor", dtype)
        self.layout = as_choice("Tensor", "layout", layout, LAYOUTS)
        if layout != "NCHW" and len(self.shape) != 4:
            raise OperatorError(
                f"Tensor: layout {layout} needs four axes, but shape is {self.shape}."
            )
        self.quantization: Quantization | None = None
        if quantization is not None:
            self.quantization = as_quantization("Tensor", quantization, self.dtype)
        self.padding = as_padding(padding, self.shape)
        # NumPy refuses huge sizes even beside a 0, so an empty axis counts as 1.
        cells = math.prod(max(size, 1) for size in self._padded_shape)
        what = f"shape {self.shape} with padding {tuple(self.padding)}"
        check_bytes("Tensor", what, cells * self.dtype.itemsize, "Use a smaller shape or padding.")
        self._buffer: Array | None = None
        self._pooled = False

    def __repr__(self) -> str:
        arguments = [str(self.shape), repr(str(self.dtype))]
        if any(self.padding):
            arguments.append(f"padding={tuple(self.padding)}")
        if self.layout != "NCHW":
            arguments.append(f"layout={self.layout!r}")
        if self.quantization:
            arguments.append(f"quantization={tuple(self.quantization)}")
        return f"Tensor({', '.join(arguments)})"

    @property
    def buffer(self) -> Array:
        """All the bytes, padding included, as a flat uint8 array."""
        if self._buffer is None:
            if self._pooled:
                raise OperatorError(
                    f"Tensor: {self} borrows its bytes from a pool, and has none outside a run. "
                    "Use it inside `with pool:`, or add its layer to the network with keep=True."
                )
            self._buffer = np.zeros(self.nbytes, np.uint8)
        return self._buffer

    @property
    def nbytes(self) -> int:
        return math.prod(self._padded_shape) * self.dtype.itemsize

    @property
    def stored_shape(self) -> Shape:
        """The axes as stored, outermost first, without padding."""
        if self.layout == "NCHW":
            return self.shape
        n, c, h, w = self.shape
        if self.layout == "NHWC":
            return n, h, w, c
        blocks = (c + BLOCK - 1) // BLOCK
        return n, blocks, h, w, BLOCK

    @property
    def strides(self) -> Shape:
        """The bytes that one step along each stored axis moves."""
        strides = []
        stride = self.dtype.itemsize
        for size in reversed(self._padded_shape):
            strides.append(stride)
            stride *= size
        return tuple(reversed(strides))

    @property
    def offset(self) -> int:
        """The bytes before the first element."""
        return self._bytes_for(self._stored_steps(self.padding.top, self.padding.left))

    def stored_index(self, index: Index) -> Index:
        """Convert a logical index to one along the stored axes."""
        if self.layout == "NCHW":
            return index
        n, c, h, w = index
        if self.layout == "NHWC":
            return n, h, w, c
        return n, c // BLOCK, h, w, c % BLOCK

    def offset_of(self, index: Ints) -> int:
        """The bytes before the element at a logical index."""
        index = as_ints("offset_of", "index", index)
        inside = [0 <= i < size for i, size in zip(index, self.shape, strict=False)]
        if len(index) != len(self.shape) or not all(inside):
            raise OperatorError(f"offset_of: index {index} is not inside shape {self.shape}.")
        return self.offset + self._bytes_for(self.stored_index(index))

    def grow_padding(self, padding: Ints) -> None:
        """Pad each side at least this much, and keep the values. Padding never shrinks."""
        asked = as_padding(padding, self.shape)
        wanted = Padding(*map(max, self.padding, asked))
        if wanted == self.padding:
            return
        if self._pooled and self._buffer is not None:
            raise OperatorError(
                f"Tensor: {self} cannot grow while its pool is acquired. Configure first."
            )
        grown = Tensor(self.shape, self.dtype, padding=wanted, layout=self.layout)
        if self._buffer is not None:
            planes(grown)[...] = planes(self)
        self.padding = wanted
        self._buffer = grown._buffer

    def _bytes_for(self, steps: Index) -> int:
        return sum(map(operator.mul, steps, self.strides))

    def _stored_steps(self, rows: int, columns: int) -> Index:
        """The steps along each stored axis that move by these rows and columns."""
        steps = [0] * len(self.shape) + [rows, columns]
        return self.stored_index(tuple(steps[2:]))  # a vector has no rows, and a scalar neither

    @property
    def _padded_shape(self) -> Shape:
        top, right, bottom, left = self.padding
        margins = self._stored_steps(top + bottom, left + right)
        return tuple(map(operator.add, self.stored_shape, margins))


def planes(tensor: Tensor, *, border: bool = False) -> Array:
    """Return a view whose last two axes are rows and columns: for nChw8c, N×blocks×8×H×W."""
    view = np.atleast_2d(tensor.buffer.view(tensor.dtype).reshape(tensor._padded_shape))
    if tensor.layout != "NCHW":  # the other layouts store channels innermost
        view = np.moveaxis(view, -1, -3)
    if border:
        return view
    top, right, bottom, left = tensor.padding
    height, width = view.shape[-2:]
    return view[..., top : height - bottom, left : width - right]


def as_tensor(op: str, tensor: object) -> Tensor:
    if not isinstance(tensor, Tensor):
        raise OperatorError(
            f"{op}: got {type(tensor).__name__} where a Tensor belongs. Make one, and push to it."
        )
    return tensor


def as_padding(padding: object, shape: Shape) -> Padding:
    sides = as_ints("Tensor", "padding", padding, 0)
    lacks_rows = len(shape) < 2 and any(sides[0::2])
    lacks_columns = len(shape) < 1 and any(sides[1::2])
    if len(sides) != 4 or lacks_rows or lacks_columns:
        raise OperatorError(
            f"Tensor: padding is {sides} for shape {shape}, but must be (top, right, bottom, "
            "left). A vector has only left and right, and a scalar none."
        )
    return Padding(*sides)
