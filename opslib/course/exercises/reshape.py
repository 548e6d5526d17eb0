"""Lesson 02: positions and indices, the −1, and why a reshape is no transpose."""

import math
from random import Random
from typing import Any

import numpy as np

import opslib
from opslib.course.exercise import Arguments, Exercise
from opslib.course.exercises.common import (
    some_shape,
)
from opslib.ops.checks import Array, Shape


def index_at(position: int, shape: Shape) -> Shape:
    """Return the index of the element at a flat position.

    Number the elements of an array from 0 in row-major order, so that the last axis counts fastest.
    `shape` has one to four axes, and `position` is inside it. Return a tuple with one entry for each axis.

    For example, `index_at(5, (2, 3))` gives `(1, 2)`.
    """
    index = []
    for size in reversed(shape):
        index.append(position % size)
        position //= size
    return tuple(reversed(index))


def index_case(rng: Random, size: int) -> Arguments:
    shape = some_shape(rng, size)
    return rng.randrange(math.prod(shape)), shape


def index_model(position: int, shape: Shape, *, fastest: str = "last", order: str = "outermost") -> Any:
    if fastest == "no_carry":
        index = [position % size for size in shape]
    elif fastest == "no_wrap":
        index = [position // math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    else:
        index = [int(i) for i in np.unravel_index(position, shape, "C" if fastest == "last" else "F")]
    return index if order == "outermost" else index[::-1]


INDEX_AT = Exercise(
    lesson="02",
    solution=index_at,
    answer=np.unravel_index,
    cases=index_case,
    model=index_model,
    mistakes={
        "fastest": {
            "first": "You let the first axis count fastest (column-major); in row-major order the last does.",
            "no_carry": "You take each remainder from the same position. Divide it by the size as you go.",
            "no_wrap": "You divide, but never take the remainder, so an index can run past its axis.",
        },
        "order": {"reversed": "You return the index in reverse: the first axis comes first."},
    },
    hints=(
        "It is like turning seconds into hours, minutes and seconds. Begin with the last axis.",
        "`position % size` is the index on that axis, and `position // size` is left for the others.",
    ),
)


def infer_shape(shape: Shape, target: Shape) -> Shape:
    """Return the target as a tuple, with its -1 worked out.

    The result must hold as many elements as `shape`. `target` may have one -1, which stands for the size
    that makes this so. A 0 is a size like any other, and no value is below -1. Raise `ValueError` if the
    target does not fit, if it has more than one -1, or if it has both a -1 and a 0.

    For example, `infer_shape((2, 3, 4), (-1, 6))` gives `(4, 6)`, and the target `(5, -1)` is refused.
    """
    elements = math.prod(shape)
    known = math.prod(size for size in target if size != -1)
    if target.count(-1) > 1:
        raise ValueError("only one size can be inferred")
    if -1 not in target:
        if known != elements:
            raise ValueError(f"{target} holds {known} elements, not {elements}")
        return target
    if known == 0 or elements % known != 0:
        raise ValueError(f"{elements} elements do not fit {target}")
    return tuple(elements // known if size == -1 else size for size in target)


def target_case(rng: Random, size: int) -> Arguments:
    shape = [rng.randint(1, size + 2) for _ in range(rng.randint(1, min(size + 1, 3)))]
    target, left = [], math.prod(shape)
    for _ in range(rng.randint(0, min(size, 3))):
        target.append(rng.choice([n for n in range(1, left + 1) if left % n == 0]))
        left //= target[-1]
    target.append(left)
    rng.shuffle(target)
    for sizes, value, chance in (
        (target, rng.randint(2, 7), 0.3),
        (shape, 0, 0.25),
        (target, 0, 0.3),
        (target, -1, 0.6),
        (target, -1, 0.2),
    ):
        if rng.random() < chance:
            sizes[rng.randrange(len(sizes))] = value
    return tuple(shape), tuple(target)


def shape_model(
    shape: Shape,
    target: Shape,
    *,
    zero: str = "size",
    several: str = "refused",
    beside_zero: str = "refused",
    remainder: str = "refused",
    count: str = "checked",
    fills: str = "quotient",
    refusal: str = "ValueError",
) -> Any:
    def refuse() -> None:
        errors = {"ValueError": ValueError, "assert": AssertionError, "Exception": Exception}
        if refusal != "None":
            raise errors[refusal]

    elements, sizes = math.prod(shape), list(target)
    if zero in ("copies", "copies_if_there"):
        last = len(shape) if zero == "copies_if_there" else len(sizes)
        sizes = [shape[i] if size == 0 and i < last else size for i, size in enumerate(sizes)]
    if zero == "inferred":
        sizes = [size or -1 for size in sizes]
    if (zero == "refused" and 0 in sizes) or (zero == "empty_refused" and elements == 0):
        return refuse()
    holes = [i for i, size in enumerate(sizes) if size == -1]
    known = math.prod(size for size in sizes if size != -1 and (size != 0 or zero != "skipped"))
    if not holes:
        fits = {"checked": known == elements, "unchecked": True, "divides": known and elements % known == 0}
        return sizes if fits[count] or known == elements else refuse()
    if len(holes) > 1 and several == "refused":
        return refuse()
    if known == 0 and beside_zero != "divides":
        if beside_zero == "refused" or (elements > 0 and beside_zero != "always_zero"):
            return refuse()
        missing: float = 1 if beside_zero == "one" else 0
    else:
        if elements % known and remainder == "refused":
            return refuse()
        missing = {"fraction": elements / known, "rounded_up": -(-elements // known)}.get(
            remainder, elements // known
        )
    result = list[float](sizes)
    for hole in {"first": holes[:1], "last": holes[-1:]}.get(several, holes):
        result[hole] = {"quotient": missing, "nothing": -1, "negative": -missing}[fills]
    return refuse() if several == "if_fits" and math.prod(result) != elements else result


INFER_SHAPE = Exercise(
    lesson="02",
    solution=infer_shape,
    answer=opslib.infer_shape,
    refuses=True,
    cases=target_case,
    cases_per_size=50,
    model=shape_model,
    mistakes={
        "zero": {
            "copies": "You let a 0 copy the input's size, as ONNX does. Here zero is a size like any other.",
            "copies_if_there": "You let a 0 copy the input's size, as in ONNX. "
            "Here zero is a size like any other.",
            "inferred": "You treat a 0 like a -1. Here zero is a size like any other.",
            "skipped": "You leave a 0 out of the product of the sizes. Zero is a size: test `!= "
            "-1`, not `> 0`.",
            "refused": "You refuse every target with a 0, but zero is a size: an empty array fits it.",
            "empty_refused": "You refuse every input with zero elements, but an empty array can be reshaped.",
        },
        "several": {
            "all": "You accept more than one -1, and fill in each. Only one size can be inferred.",
            "first": "You accept more than one -1, and fill in the first. Only one size can be inferred.",
            "last": "You accept more than one -1, and fill in the last. Only one size can be inferred.",
            "if_fits": "You accept more than one -1 if the count happens to fit. Only one can be inferred.",
        },
        "beside_zero": {
            "divides": "You divide by zero when a 0 stands beside the -1. "
            "Raise `ValueError` before dividing.",
            "zero": "You guess 0 for a -1 beside a zero. Any size would fit there, so raise `ValueError`.",
            "one": "You guess 1 for a -1 beside a zero. Any size would fit there, so raise `ValueError`.",
            "always_zero": "You give 0 for a -1 beside a zero, as NumPy's division by zero does. Refuse it.",
        },
        "remainder": {
            "dropped": "You drop the remainder when the sizes do not divide the elements. That does not fit.",
            "fraction": "You return a fraction when the sizes do not divide the elements. That does not fit.",
            "rounded_up": "You round up when the sizes do not divide the elements. That does not fit.",
        },
        "count": {
            "unchecked": "You accept a target with no -1 without checking that the element counts match.",
            "divides": "With no -1, you accept a target that divides the element count. It must equal it.",
        },
        "fills": {
            "nothing": "You leave the -1 in the result. Put the size that it stands for in its place.",
            "negative": "You multiply the -1 into the known sizes, so the inferred size comes out negative.",
        },
        "refusal": {
            "None": "You return `None` when the target does not fit. Use `raise ValueError(...)`.",
            "assert": "You refuse with `assert`, which raises `AssertionError`. Use `raise ValueError(...)`.",
            "Exception": "You refuse with a plain `Exception`. Use `raise ValueError(...)`.",
        },
    },
    hints=(
        "You need two products: the elements of `shape`, and the sizes of `target` other than -1.",
        "With no -1 the two must be equal. With one, the second must divide the first.",
        "Before you divide, refuse a second -1 and a product of 0.",
    ),
)


def channels_first(pixels: Array, height: int, width: int, channels: int) -> Array:
    """Turn a flat image, stored pixel by pixel, into a C×H×W array.

    `pixels` is a flat array in H, W, C order: all the channels of the first pixel, then those of the pixel
    to its right, and so on, row by row. Return an array of shape (channels, height, width).

    For example, `channels_first(np.array([7, 2, 9, 4]), 1, 2, 2)` gives `[[[7, 9]], [[2, 4]]]`.
    """
    image = pixels.reshape(height, width, channels)  # first, the shape that it is stored in
    return image.transpose(2, 0, 1)


def image_case(rng: Random, size: int) -> Arguments:
    shape = [rng.randint(1, min(size + 1, 4)) for _ in range(3)]
    count = math.prod(shape)
    return np.array(rng.sample(range(max(count, 10)), count)), *shape


def channels_model(pixels: Array, height: int, width: int, channels: int, *, moves: str = "transpose") -> Any:
    image = pixels.reshape(height, width, channels)
    return {
        "transpose": image.transpose(2, 0, 1),
        "reshape": pixels.reshape(channels, height, width),
        "nothing": image,
        "reversed": image.T,
        "inverse": image.transpose(1, 2, 0),
        "columns_first": pixels.reshape(width, height, channels).T,
    }[moves]


CHANNELS_FIRST = Exercise(
    lesson="02",
    solution=channels_first,
    answer=lambda pixels, *shape: np.moveaxis(opslib.reshape(pixels, shape), 2, 0),
    cases=image_case,
    model=channels_model,
    mistakes={
        "moves": {
            "reshape": "You reshape straight to (C, H, W). A reshape moves no value: you need a transpose.",
            "nothing": "You return the image as (H, W, C). The channels have still to move to the front.",
            "reversed": "You reverse all three axes, which gives (C, W, H). Rows must stay before columns.",
            "inverse": "You transpose by (1, 2, 0), the way back. List the old axis that each new one takes.",
            "columns_first": "You read the pixels column by column, but they are stored row by row.",
        }
    },
    hints=(
        "First give the pixels the shape that they are stored in.",
        "`image.transpose(a, b, c)` makes old axis `a` the first. The channels are old axis 2.",
    ),
)
