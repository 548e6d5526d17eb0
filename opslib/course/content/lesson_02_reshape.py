"""Lesson 02: reshape."""

import math
from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, some_shape, ways


def index_at(position, shape):
    """Return the index of the element at a given position.

    Positions count from 0 in row-major order. So from one position to the next, the last index
    changes first. `shape` has one to four axes, and `position` is less than the number of
    elements. Return a tuple with one entry for each axis.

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


INDEX_AT = exercise(
    index_at,
    index_case,
    Mistake(
        "fastest=first",
        "You let the first axis count fastest (column-major); in row-major order the last does.",
        {"reversed": "list"},
    ),
    Mistake(
        "fastest=no_carry",
        "You take each remainder from the same position. Divide it by the size as you go.",
        {"//= size": "//= 1"},
    ),
    Mistake(
        "fastest=no_wrap",
        "You divide, but never take the remainder, so an index can run past its axis.",
        {"position % size": "position"},
    ),
    Mistake(
        "fastest=fractions", "You divide with `/`, which leaves a fraction. Use `//`.", {"//": "/"}
    ),
    Mistake(
        "order=reversed",
        "You return the index in reverse: the first axis comes first.",
        {"reversed(index)": "index"},
    ),
    Mistake(
        "reads_the_shape_backwards",
        "You take the first remainder with the first size. Begin with the last size instead.",
        {"reversed(shape)": "shape"},
    ),
    usual.returns_early("gives_one_entry", "the last axis"),
    Mistake(
        "divides_by_own_size",
        "You divide by an axis's own size. One step along it skips the sizes of all the later "
        "axes.",
        {"reversed": "list", "%": "//", "//": "%"},
    ),
    *usual.two_axes(
        "index = []", "return divmod(position, shape[1])", "return divmod(position, shape[-1])"
    ),
    hard=[
        (119, (2, 3, 4, 5)),  # the very last element
        (49, (2, 49)),  # in floats, 49 × (1 / 49) is just under 1
        (1000, (2, 1001)),
        (70_001, (2, 3, 224, 225)),
    ],
    hints=[
        "It is like turning seconds into hours, minutes and seconds. Begin with the last axis.",
        "`position % size` is the index on that axis, and `position // size` is left for the "
        "others.",
    ],
)


def channels_first(pixels, height, width, channels):
    """Turn an image that is stored pixel by pixel into an array with the channels first.

    `pixels` is a 1-D array. It holds all the channels of the first pixel, then all the channels of
    the pixel to its right, and so on, row by row. Return an array of shape (channels, height,
    width).

    For example, `channels_first(np.array([7, 2, 9, 4]), 1, 2, 2)` gives `[[[7, 9]], [[2, 4]]]`.
    """
    image = pixels.reshape(height, width, channels)  # first, the shape that it is stored in
    return image.transpose(2, 0, 1)


def image_case(rng: Random, size: int) -> Arguments:
    shape = [rng.randint(1, min(size + 1, 4)) for _ in range(3)]
    count = math.prod(shape)
    # Floats, so that an answer which fills `np.zeros` has the right type too.
    pixels = np.array(rng.sample(range(max(count, 10)), count), float)
    return pixels, *shape


CHANNELS_FIRST = exercise(
    channels_first,
    image_case,
    Mistake(
        "moves=reshape",
        "You leave the values in their order, as a reshape straight to (C, H, W) does. Reshape to "
        "the shape that they are stored in, then transpose.",
        {"transpose(2, 0, 1)": "reshape(channels, height, width)"},
    ),
    *in_place_of(
        "2, 0, 1",
        "It must be (C, H, W). Give `transpose` the numbers of the old axes, in their new order.",
        ("moves=nothing", "You return the image as (H, W, C).", "0, 1, 2"),
        ("moves=reversed", "You return the image as (C, W, H), as `.T` does.", "2, 1, 0"),
        ("moves=inverse", "You return the image as (W, C, H).", "1, 2, 0"),
        ("moves=middle", "You return the image as (H, C, W).", "0, 2, 1"),
    ),
    Mistake(
        "moves=columns_first",
        "You read the pixels column by column, but they are stored row by row.",
        {"(height, width": "(width, height", "2, 0, 1": "2, 1, 0"},
    ),
    *in_place_of(
        "(height, width, channels)",
        "The values are stored as (H, W, C): `height` rows of `width` pixels.",
        ("moves=sides_swapped", "You swap height and width.", "(width, height, channels)"),
        ("reads_channels_first", "You first reshape to (C, H, W).", "(channels, height, width)"),
    ),
    Mistake("output=integers", usual.TRUNCATED, {"return image": "return image.astype(int)"}),
    hard=[(np.array([0.5, -2.25, 300, 0.75]), 1, 2, 2), (np.arange(693.0), 9, 11, 7)],
    hints=[
        "First give the pixels the shape that they are stored in.",
        "`image.transpose(a, b, c)` makes old axis `a` the first. The channels are old axis 2.",
    ],
)


def infer_shape(shape, target):
    """Return the target as a tuple, with the right size in place of its -1.

    The result must hold as many elements as `shape`. `target` may have one -1, or none. A 0 is a
    size like any other, and no value is below -1. Raise `ValueError` if the target does not fit,
    if it has more than one -1, or if it has both a -1 and a 0.

    For example, `infer_shape((3, 5, 2), (-1, 3))` gives `(10, 3)`. With the target `(4, -1)`, it
    raises `ValueError`.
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
    """Return a shape and a target that fits it, after random changes that may break the fit."""
    rank = rng.randint(1, min(size + 1, 3))
    shape = [rng.randint(1, size + 2) for _ in range(rank)]
    target = some_factors(rng, math.prod(shape), count=rng.randint(1, min(size + 1, 4)))

    def sometimes_put(value: int, sizes: list[int], chance: float) -> None:
        if rng.random() < chance:
            sizes[rng.randrange(len(sizes))] = value

    sometimes_put(rng.randint(2, 7), target, chance=0.3)
    sometimes_put(0, shape, chance=0.25)
    sometimes_put(0, target, chance=0.3)
    sometimes_put(-1, target, chance=0.6)
    sometimes_put(-1, target, chance=0.2)
    return tuple(shape), tuple(target)


def some_factors(rng: Random, product: int, count: int) -> list[int]:
    factors = []
    for _ in range(count - 1):
        divisors = [n for n in range(1, product + 1) if product % n == 0]
        factors.append(rng.choice(divisors))
        product //= factors[-1]
    factors.append(product)
    rng.shuffle(factors)
    return factors


INFER_SHAPE = exercise(
    infer_shape,
    target_case,
    *ways(
        "zero=copies",
        "You let a 0 copy the input's size, as ONNX does. Here zero is a size like any other.",
        {"known = ": "target = [size or shape[i] for i, size in enumerate(target)]; known = "},
        {"known = ": "target = [a or b for a, b in zip(target, shape + (0,) * 9)]; known = "},
    ),
    *ways(
        "zero=skipped",
        "You leave a 0 out of the product of the sizes. Zero is a size: leave out only the -1.",
        {"size != -1": "size > 0"},
        {"size != -1": "size > 0", "known == 0": "0 in target"},
    ),
    Mistake(
        "zero=refused",
        "You refuse every target with a 0, but zero is a size: an empty array fits it.",
        {"> 1:": "> 1 or 0 in target:"},
    ),
    *ways(
        "several=all",
        "You accept more than one -1. Only one size can be inferred, so raise `ValueError`.",
        {"> 1:": "> 9:"},
        {
            "> 1:": "> 9:",
            "size == -1": "i == target.index(-1)",
            "size for size in target)": "size for i, size in enumerate(target))",
        },
    ),
    Mistake(
        "beside_zero=divides",
        "You divide by zero when a 0 stands beside the -1. Raise `ValueError` before dividing.",
        {"known == 0 or ": ""},
    ),
    Mistake(
        "remainder=dropped",
        "You drop the remainder when the sizes do not divide the elements. Such a target does not "
        "fit.",
        {" or elements % known != 0": ""},
    ),
    Mistake(
        "count=unchecked",
        "With no -1, you accept any target. Its element count must equal the input's.",
        {"if known != elements:": "if False:"},
    ),
    *in_place_of(
        "elements // known",
        "It stands for the element count, divided by the product of the sizes other than -1.",
        ("fills=nothing", "You leave the -1 in the result.", "-1"),
        ("fills=negative", "Your size for the -1 is negative.", "-elements // known"),
    ),
    *in_place_of(
        "raise ValueError",
        "When the target does not fit, use `raise ValueError(...)`.",
        ("refusal=never", "You never refuse a target.", "str"),
        ("refusal=None", "You return `None` in place of an error.", "return None and "),
        ("refusal=returned", "You return the error, and do not raise it.", "return ValueError"),
    ),
    per_size=50,
    hard=[
        ((2, 3), (-1, -1, -1)),
        ((2, 3, 2, 3, 2, 5), (3, 2, 2, 3, -1, 2)),
        ((2, 3, 224, 225), (2, -1)),
        ((200_001,), (200_000, -1)),  # these two very nearly fit
        ((200_001,), (200_000,)),
    ],
    hints=[
        "You need two products: the elements of `shape`, and the sizes of `target` other than -1.",
        "With no -1 the two must be equal. With one, the second must divide the first.",
        "Before you divide, refuse a second -1 and a product of 0.",
    ],
    raises=ValueError,
)

EXERCISES = [INDEX_AT, CHANNELS_FIRST, INFER_SHAPE]

QUESTIONS = [
    Question(
        "Two rows of three numbers become three rows of two. Where do the numbers go?",
        "x = np.array([[7, 2, 9], [4, 8, 1]])\nopslib.reshape(x, (3, 2))",
        "Reshape reads the numbers row by row, and writes them row by row. "
        "Their order does not change.",
        {
            "x.T": (
                "That is the transpose, which turns rows into columns. "
                "It has the same shape, but the numbers are in another order."
            ),
            "x.reshape((3, 2), order='F')": (
                "That reads and writes column by column. Reshape goes row by row."
            ),
            "ERROR": "Both shapes hold six elements, and reshape needs nothing more.",
        },
        name="reshape.order",
    ),
    Question(
        "An array has shape (2, 3, 4), and the target is (-1, 6). What is the new shape?",
        "shape = (2, 3, 4)\nopslib.infer_shape(shape, (-1, 6))",
        "There are 2 × 3 × 4 = 24 elements. They fill 24 ÷ 6 = 4 rows of 6.",
        {
            "(shape[0], 6)": "That shape holds 12 elements. How many does the input have?",
            "(np.prod(shape), 6)": "That shape holds 144 elements. How many does the input have?",
            "ERROR": (
                "No axis of the input has size 6, but that does not matter. "
                "Can its elements fill rows of 6?"
            ),
        },
        name="reshape.minus_one",
    ),
    Question(
        "In ONNX, a 0 in the target means: copy the size that the input has on this axis. "
        "What is the new shape?",
        'shape = (2, 3, 4)\nopslib.infer_shape(shape, (0, -1), convention="onnx")',
        "The 0 copies the first size, which is 2. Then the -1 becomes 24 ÷ 2 = 12.",
        {
            "opslib.infer_shape(shape, (0, -1))": (
                "NumPy gives an error, because there 0 is a size. "
                "In ONNX, the 0 is replaced before the -1 is calculated."
            ),
            "opslib.infer_shape(shape, (1, -1))": (
                "That turns the 0 into 1. What size does the input have on axis 0?"
            ),
            "opslib.infer_shape(shape, (-1,))": (
                "That removes an axis. The result has as many axes as the target."
            ),
        },
        name="reshape.zero",
    ),
]
