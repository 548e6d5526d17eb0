"""Lesson 01: tensors in memory."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, some_shape


def dense_strides(shape, itemsize):
    """Return the strides, in bytes, of an array with no padding.

    A stride says how many bytes you move when you take one step along an axis. The elements are
    stored row after row, and each takes `itemsize` bytes. `shape` has one to four axes. Return one
    stride for each axis, in the same order.

    For example, `dense_strides((2, 3), 4)` gives `(12, 4)`.
    """
    strides = []
    step = itemsize
    for size in reversed(shape):
        strides.append(step)
        step *= size
    return tuple(reversed(strides))


def strides_case(rng: Random, size: int) -> Arguments:
    return some_shape(rng, size), rng.choice([1, 2, 4, 4, 8])


DENSE_STRIDES = exercise(
    dense_strides,
    strides_case,
    *in_place_of(
        "= itemsize",
        "Strides are in bytes, and an element has `itemsize` of them.",
        ("unit=elements", "You count elements.", "= 1"),
        ("unit=float32", "You assume that every element has 4 bytes.", "= 4"),
    ),
    Mistake(
        "spans=own",
        "You multiply an axis's own size into its stride. Only the axes after it count.",
        {"append(step)": "append(step * size)"},
    ),
    Mistake(
        "spans=earlier",
        "You let the first axis move fastest (column-major); in row-major order the last does.",
        {"reversed": "list"},
    ),
    *in_place_of(
        "*= size",
        "A stride is `itemsize` times the sizes of all the axes after it.",
        ("spans=next", "You multiply by the next axis only.", "= itemsize * size"),
        ("itemsize_each_axis", "You multiply by `itemsize` for every axis.", "*= size * itemsize"),
    ),
    Mistake(
        "spans=reversed",
        "You list the strides in reverse: the first axis's stride comes first.",
        {"reversed(strides)": "strides"},
    ),
    Mistake(
        "spans=wrong_end",
        "You take the sizes from the front of `shape`. A stride is made of the sizes after its "
        "axis, so take them from the back.",
        {"reversed(shape)": "shape"},
    ),
    usual.returns_early("gives_one_stride", "the last axis"),
    *usual.two_axes("tuple(reversed(strides))", "shape[1] * itemsize, itemsize"),
    hard=[((2, 3, 224, 225), 4), ((3, 70_001), 8), ((1, 1, 1, 1), 2), ((5, 5, 5, 5), 1)],
    hints=[
        "Start with the last axis: its stride is `itemsize`.",
        "Each axis's stride is the next axis's stride times the next axis's size.",
    ],
)


def byte_offset(index, strides, offset):
    """Return the byte of the buffer at which an element starts.

    `index` and `strides` have one entry for each axis, and there are one to four axes. The strides
    are in bytes. `offset` is the number of bytes before the first element.

    For example, `byte_offset((1, 2), (16, 4), 20)` gives `44`.
    """
    position = offset
    for steps, stride in zip(index, strides, strict=True):
        position += steps * stride
    return position


def offset_case(rng: Random, size: int) -> Arguments:
    shape = some_shape(rng, size)
    itemsize = rng.choice([1, 2, 4])
    padded_shape = (*shape[:-1], shape[-1] + rng.randint(0, 2))
    index = tuple(rng.randrange(length) for length in shape)
    return index, dense_strides(padded_shape, itemsize), itemsize * rng.randint(0, 5)


BYTE_OFFSET = exercise(
    byte_offset,
    offset_case,
    *in_place_of(
        "= offset",
        "`offset` is the number of bytes before the first element. Add it once, as it is.",
        ("start=never", "You leave out `offset`.", "= 0"),
        ("start=each_axis", "You count `offset` again for every axis.", "= offset * len(index)"),
        ("start=elements", "You multiply `offset` by the last stride.", "= offset * strides[-1]"),
    ),
    usual.returns_early("pairs=first", "the first axis"),
    Mistake(
        "pairs=last", "You keep only the last axis's move. Add them all up.", {"+=": "= offset +"}
    ),
    *in_place_of(
        "strides, strict=True",
        "Multiply each index by the stride of its own axis.",
        ("pairs=but_last", "You leave out the last axis's move.", "strides[:-1]"),
        ("pairs=reversed", "You pair the indices with the strides in reverse.", "strides[::-1]"),
        ("pairs=no_last_stride", "You assume that the last stride is 1.", "(*strides[:-1], 1)"),
    ),
    Mistake(
        "times_itemsize",
        "You multiply the strides by 4, but they are in bytes already.",
        {"steps *": "4 * steps *"},
    ),
    *usual.two_axes("index, strides, strict=True", "(index[0], index[1]), strides"),
    hard=[
        ((2, 1), (4, 12), 0),  # a transposed view: its strides do not fall
        ((1, 2), (16, 4), 3),  # an offset that is no whole number of elements
        ((1, 2), (12, -4), 8),  # a mirrored view
        ((7, 2, 223, 101), (602_112, 200_704, 896, 4), 4096),
    ],
    hints=[
        "Start at `offset`, then walk along one axis after another.",
        "Along each axis you take `index[axis]` steps of `strides[axis]` bytes.",
    ],
)

# Shared with `pull_no_loop`, whose solution must hold the same text.
ADDRESS_MISTAKES = [
    Mistake(
        "start=zero",
        "You start at the beginning of the buffer, and leave out `element_offset`.",
        {"element_offset + ": ""},
    ),
    *in_place_of(
        "= element_strides",
        "Rows are `element_strides[0]` elements apart, and columns `element_strides[1]`.",
        ("steps=flat", "You ignore the strides, so you copy the padding too.", "= columns, 1"),
        ("steps=swapped", "You swap the strides.", "= element_strides[::-1]"),
        (
            "unit=times_itemsize",
            "You turn the strides into bytes.",
            "= np.array(element_strides) * buffer.itemsize",
        ),
        (
            "unit=over_itemsize",
            "You treat the strides as bytes.",
            "= np.array(element_strides) // buffer.itemsize",
            "= np.array(element_strides) // 4",
        ),
    ),
    Mistake(
        "steps=width",
        "You move down a row by the width, not by the row stride, so you copy the padding too.",
        {"* row_stride": "* columns"},
    ),
    Mistake(
        "steps=unit_column",
        "You assume a column stride of 1. Columns are `element_strides[1]` apart.",
        {" * column_stride": ""},
    ),
]


def pull(buffer, shape, element_strides, element_offset):
    """Copy a 2-D tensor out of its buffer, without the padding.

    `buffer` is a 1-D array of floats, and `shape` is (rows, columns). Element (0, 0) is at
    `buffer[element_offset]`. Rows are `element_strides[0]` elements apart. Columns are
    `element_strides[1]` elements apart, and this is not always 1. Both strides are positive. Here
    they count elements, not bytes. Return an array of that shape.

    For example, `pull(np.array([0., 7, 2, 0, 4, 8]), (2, 2), (3, 1), 1)` gives `[[7, 2], [4, 8]]`.
    """
    rows, columns = shape
    row_stride, column_stride = element_strides
    dense = np.zeros((rows, columns), buffer.dtype)
    for row in range(rows):
        for column in range(columns):
            dense[row, column] = buffer[element_offset + row * row_stride + column * column_stride]
    return dense


def pull_case(rng: Random, size: int) -> Arguments:
    rows = rng.randint(1, size // 2 + 2)
    columns = rng.randint(1, size // 2 + 2)
    step = rng.choice([1, 1, 2, 3])
    padding = rng.randint(0, 2)
    offset = rng.choice([0, 1, 2, size])
    if rng.random() < 0.75:
        strides = (columns * step + padding, step)
    else:  # stored column by column
        strides = (step, rows * step + padding)
    # Room to spare, so that a wrong address shows as a wrong value and seldom as an IndexError.
    length = 3 * offset + max(rows, columns) * sum(strides) + rows * columns
    values = np.array(rng.sample(range(-9, max(length, 10)), length), float)
    if rng.random() < 0.25:
        values /= 2
    return values, (rows, columns), strides, offset


HARD_BUFFERS = [
    (np.array([0.0, 7, 2, 0, 4, 8]), (2, 2), (3, 1), 1),  # no padding after the last row
    (np.array([5.0, 3, 8, 1, 9, 2]), (2, 3), (1, 1), 0),  # rows that overlap
    (np.array([0.0625, -70_001, 0, 0, 3, 3]), (2, 2), (2, 1), 0),
    (np.arange(1500.0), (20, 21), (50, 2), 300),
]

PULL = exercise(
    pull,
    pull_case,
    *ADDRESS_MISTAKES,
    usual.flat("output=flat", "dense"),
    usual.transposed("output=transposed", "dense"),
    Mistake("output=integers", usual.TRUNCATED, {"buffer.dtype": "int"}),
    usual.returns_early("output=first_row", "the first row"),
    hard=HARD_BUFFERS,
    hints=[
        "Make an array of zeros of that shape, and fill it with two loops.",
        "Find where (0, 0), (0, 1) and (1, 0) are in the buffer, then (row, column).",
        "The place is `element_offset + row * element_strides[0] + column * element_strides[1]`.",
    ],
)

EXERCISES = [DENSE_STRIDES, BYTE_OFFSET, PULL]

QUESTIONS = [
    Question(
        "This tensor has one cell of padding after each row, and that cell holds 0. "
        "You copy the first six numbers of its buffer into two rows. What do you get?",
        "x = np.array([[7, 2, 9], [4, 8, 1]])\n"
        "t = Tensor((2, 3), padding=(0, 1, 0, 0))\n"
        "push(x, t)\n"
        't.buffer.view("float32")[:6].reshape(2, 3)',
        "The padding is copied too. It pushes the second row one place to the right.",
        {
            "pull(t)": "For that, the copy must skip the padding. This copy takes every cell.",
            "np.pad(x.ravel(), (1, 0))[:6].reshape(2, 3)": (
                "That puts the padding before the first row. Here it comes after each row."
            ),
            "x.T.reshape(2, 3)": (
                "That reads column by column. The buffer holds one row after another."
            ),
        },
        name="memory.flat_copy",
    ),
    Question(
        "A float32 takes 4 bytes, and each row has 2 cells of padding on its right. "
        "At which byte does element (1, 2) start?",
        't = Tensor((2, 3), "float32", padding=(0, 2, 0, 0))\nt.offset_of((1, 2))',
        "A row with its padding has 5 cells, or 20 bytes. "
        "One row down and two cells to the right is 20 + 2 × 4 = 28.",
        {
            "Tensor((2, 3)).offset_of((1, 2))": (
                "That forgets the padding. One step down must pass the padding too."
            ),
            "t.offset_of((1, 2)) // 4": "That counts cells. Each cell takes 4 bytes.",
            "np.dot((2, 1), t.strides)": (
                "That goes two rows down and one cell to the right. In (1, 2), the row comes first."
            ),
        },
        name="memory.offset",
    ),
    Question(
        "An image has one row of three pixels, and two channels: [7, 2, 9] and [4, 8, 1]. "
        "In what order does the layout NHWC store the numbers?",
        "x = np.array([[[[7, 2, 9]], [[4, 8, 1]]]])\n"
        't = Tensor(x.shape, layout="NHWC")\n'
        "push(x, t)\n"
        't.buffer.view("float32")',
        "C is the last letter, so the inner loop goes over the channels. "
        "The two channels of each pixel are side by side.",
        {
            "x.ravel()": "That stores one whole channel after another, as NCHW does.",
            "x[:, ::-1].ravel()": (
                "That puts the second channel first. "
                "A layout changes the order of the axes, but channel 0 stays before channel 1."
            ),
        },
        name="memory.layout",
    ),
]
