"""Reshape: the same elements in the same order, under another shape."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array, Ints, OperatorError, Shape

CONVENTIONS = ("numpy", "onnx")
MAX_SIZE = 2**63 - 1
MAX_DIVISORS_LISTED = 20
MAX_DIVISOR_TRIED = 10_000  # so that a refusal is instant, even for a huge array


class Inference(NamedTuple):
    """The arithmetic of one inference, kept so that a picture can show it."""

    elements: int
    sizes: Shape  # the target, after ONNX's zeros have been copied
    known: int  # the product of the sizes other than -1
    shape: Shape | None  # None if the target does not fit
    problem: str = ""


def reshape_loop(x: Array, shape: Shape) -> Array:
    out = np.zeros(shape, x.dtype)
    for position in range(x.size):
        out[index_at(position, shape)] = x[index_at(position, x.shape)]
    return out


def index_at(position: int, shape: Shape) -> Shape:
    index: Shape = ()
    for size in reversed(shape):  # the last axis counts fastest
        position, remainder = divmod(position, size)
        index = (remainder, *index)
    return index


def reshape_vectorized(x: Array, shape: Shape) -> Array:
    return x.reshape(shape)  # new strides over the same bytes, if they allow it


def infer_shape_loop(shape: Shape, target: Shape, copies_zeros: bool) -> Inference:
    elements = math.prod(shape)
    sizes = list(target)
    known = 1
    for position in range(len(sizes)):
        if sizes[position] == 0 and copies_zeros:
            sizes[position] = shape[position]
        if sizes[position] != -1:
            known *= sizes[position]
    if -1 in sizes:
        fits = known != 0 and elements % known == 0
    else:
        fits = known == elements
    if not fits:
        return Inference(elements, tuple(sizes), known, None)
    result = tuple(elements // known if size == -1 else size for size in sizes)
    return Inference(elements, tuple(sizes), known, result)


infer_shape_vectorized = infer_shape_loop  # it has only one form


def infer_shape(shape: Ints, target: Ints, *, convention: str = "numpy") -> Shape:
    """The shape that `target` stands for, when its −1 has been worked out.

    >>> infer_shape((2, 3, 4), (-1, 6))
    (4, 6)
    >>> infer_shape((2, 3, 4), (0, -1), convention="onnx")
    (2, 12)

    Under "numpy" a 0 is a size. Under "onnx" it copies the input's size at that position.
    """
    inference = infer(shape, target, convention)
    if inference.shape is None:
        raise OperatorError(f"reshape: {inference.problem}")
    return inference.shape


def infer(shape: object, target: object, convention: object) -> Inference:
    """Return the inference, with the reason if it fails. A malformed target is refused."""
    shape = checks.as_ints("reshape", "shape", shape, 0, MAX_SIZE)
    target = checks.as_ints("reshape", "target", target, -1, MAX_SIZE)
    copies_zeros = checks.as_choice("reshape", "convention", convention, CONVENTIONS) == "onnx"
    if target.count(-1) > 1:
        raise OperatorError(
            f"reshape: target {target} has more than one -1, but only one can be inferred."
        )
    if copies_zeros and 0 in target[len(shape) :]:
        position = target.index(0, len(shape))
        raise OperatorError(
            f"reshape: the 0 at position {position} of {target} copies the input's size there, "
            f"but shape {shape} has only {len(shape)} axes."
        )
    inference = infer_shape_loop(shape, target, copies_zeros)
    if inference.shape is not None:
        return inference
    problem = f"{inference.elements} elements do not fit {target}: {why_not(inference)}"
    if 0 not in target[len(shape) :] and infer_shape_loop(shape, target, not copies_zeros).shape:
        if copies_zeros:
            problem += ' In NumPy a 0 is a size: for that, pass convention="numpy".'
        else:
            problem += ' In ONNX a 0 copies the input\'s size: for that, pass convention="onnx".'
    return inference._replace(problem=problem)


def why_not(inference: Inference) -> str:
    elements, known = inference.elements, inference.known
    if -1 not in inference.sizes:
        return f"it holds {known}. The sizes must multiply to {elements}."
    if known == 0:
        reason = "the sizes beside the -1 multiply to zero, so no one value can be inferred."
        if elements == 0:
            reason += " Any size fits there: write the one that you mean in place of the -1."
        return reason
    first_few = divisors(elements)[:MAX_DIVISORS_LISTED]
    listed = ", ".join(map(str, first_few)) + ("." if first_few[-1] == elements else ", …")
    return f"{elements} is not a multiple of {known}. Sizes that divide {elements}: {listed}"


def divisors(number: int) -> list[int]:
    """Return the divisors in rising order: of a huge number, only the small ones."""
    return [n for n in range(1, min(number, MAX_DIVISOR_TRIED) + 1) if number % n == 0]


def reshape(
    x: ArrayLike, target: Ints, *, convention: str = "numpy", impl: str = "vectorized"
) -> Array:
    """`x` under the shape `infer_shape(x.shape, target)`.

    >>> reshape([[7, 2, 9], [4, 8, 1]], (-1, 2))
    array([[7, 2],
           [9, 4],
           [8, 1]])

    The vectorized form is a view wherever NumPy's is. The loop always copies.
    """
    x = checks.as_array("reshape", "x", x)
    shape = infer_shape(x.shape, target, convention=convention)
    size = math.prod(max(side, 1) for side in shape) * x.itemsize  # NumPy checks it even if empty
    checks.check_limit("reshape", f"shape {shape} spans {{}} bytes", size, MAX_SIZE)
    if not x.flags.forc:  # only scattered or broadcast elements can grow when copied
        checks.check_output("reshape", shape, x.itemsize)
    loop = checks.wants_loop("reshape", impl, x.size)
    return reshape_loop(x, shape) if loop else reshape_vectorized(x, shape)
