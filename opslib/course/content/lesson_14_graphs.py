"""Lesson 14: your own model."""

import math
from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def broadcast_shape(first, second):
    """Return the shape that broadcasting gives for two shapes, as a tuple.

    Line the shapes up from the right. A missing axis counts as size 1. Two sizes fit if they are
    equal, or if one is 1: the result then has the other size, even if that is 0. Raise `ValueError`
    if two sizes do not fit.

    For example, `broadcast_shape((8, 1, 5), (4, 1))` gives `(8, 4, 5)`.
    """
    rank = max(len(first), len(second))
    longer = [(1,) * (rank - len(shape)) + shape for shape in (first, second)]
    sizes = []
    for a, b in zip(*longer, strict=True):
        if a != b and a != 1 and b != 1:
            raise ValueError(f"the sizes {a} and {b} do not fit")
        sizes.append(b if a == 1 else a)
    return tuple(sizes)


def shapes_case(rng: Random, size: int) -> Arguments:
    """Two ends of one shape, in which some sizes are changed, most often to 1."""
    whole = [rng.randint(2, 6) for _ in range(size // 2 + 1)]
    shapes = []
    for _ in range(2):
        end = whole[rng.randrange(len(whole)) :]
        shapes.append(tuple(rng.choice([n, n, n, n, 1, 1, 2 * n, n + 1]) for n in end))
    return tuple(shapes)


REFUSAL = 'raise ValueError(f"the sizes {a} and {b} do not fit")'
BROADCAST_SHAPE = exercise(
    broadcast_shape,
    shapes_case,
    Mistake(
        "aligns_left",
        "You line the shapes up from the left. Put the missing axes in front.",
        {"[(1,)": "[shape + (1,)", " + shape": ""},
    ),
    Mistake(
        "drops_extra_axes",
        "You lose the first axes of the longer shape. `zip` stops at the end of the shorter.",
        {"tuple(sizes)": "tuple(sizes[abs(len(first) - len(second)) :])"},
    ),
    Mistake(
        "refuses_other_ranks",
        "You refuse shapes of different lengths. A missing axis counts as size 1.",
        {"(1,) * (rank - len(shape)) + ": ""},
    ),
    *ways(
        "never_refuses",
        "You return a shape even where two sizes do not fit. Raise `ValueError` there.",
        *({REFUSAL: instead} for instead in ("pass", "a = b", "a = max(a, b)")),
    ),
    Mistake(
        "only_second_stretches",
        "You let only the second shape stretch. A 1 in the first shape fits any size too.",
        {" and a != 1": ""},
    ),
    Mistake(
        "only_first_stretches",
        "You let only the first shape stretch. A 1 in the second shape fits any size too.",
        {" and b != 1": ""},
    ),
    *in_place_of(
        "b if a == 1 else a",
        "Where one size is 1, take the other, even if it is 0: the value is repeated that often.",
        ("keeps_the_first", "You always keep the first shape's size.", "a"),
        ("larger_than_zero", "You always take the larger size.", "max(a, b)"),
    ),
    Mistake(
        "backwards",
        "Your sizes are in reverse order. If you work from the right, reverse the result.",
        {"tuple(sizes)": "tuple(sizes[::-1])"},
    ),
    hard=[
        ((), ()),
        ((), (3,)),
        ((0, 3), (1, 3)),
        ((1,), (0,)),
        ((0,), (2,)),
        ((2,), (0,)),
        ((1,) * 9, (640, 1)),
    ],
    hints=[
        "First make the shapes equally long: put 1s in front of the shorter one.",
        "Then take the sizes in pairs. When do two sizes fit, and which one stays?",
    ],
    raises=ValueError,
)


def fold_filters(filters, gamma, variance, epsilon):
    """Return a convolution's filters, with the batch norm after it folded in.

    `filters` has the shape (filters, channels, height, width). `gamma` and `variance` are arrays
    with one number for each filter. The batch norm multiplies each filter's output by its `gamma`,
    and divides it by the square root of its `variance + epsilon`. Do not change `filters` itself.

    For example, `fold_filters(np.array([[[[2., -4]]]]), np.array([3.]), np.array([3.]), 1)` gives
    `[[[[3, -6]]]]`.
    """
    factors = gamma / np.sqrt(variance + epsilon)
    return filters * factors[:, None, None, None]  # so that they line up with the first axis


def filters_case(rng: Random, size: int) -> Arguments:
    shape = [rng.randint(1, size // 3 + 2) for _ in range(4)]
    epsilon = rng.choice([0.25, 1.0])
    variance = np.array(rng.sample([4, 9, 16, 25], shape[0])) - epsilon
    gamma = np.array(rng.sample([-2.0, 3, 6, 10], shape[0]))
    return numbers(rng, *shape), gamma, variance, epsilon


FOLD_FILTERS = exercise(
    fold_filters,
    filters_case,
    Mistake("no_root", "You divide by the variance. Take its square root.", {"np.sqrt": ""}),
    Mistake(
        "no_epsilon",
        "You leave out `epsilon`. Without it, a variance of 0 would divide by 0.",
        {" + epsilon": ""},
    ),
    Mistake(
        "epsilon_outside",
        "You add `epsilon` after the square root. It belongs inside.",
        {"np.sqrt(variance + epsilon)": "(np.sqrt(variance) + epsilon)"},
    ),
    Mistake("no_gamma", "You do not multiply by `gamma`.", {"gamma /": "1 /"}),
    Mistake("multiplies", "You multiply by the square root. Divide by it.", {" / ": " * "}),
    *in_place_of(
        "[:, None, None, None]",
        "Each filter has its own factor, and the filters are axis 0.",
        ("along_the_width", "Your factors line up with the last axis, the width.", ""),
        ("along_the_channels", "Your factors line up with the channels.", "[:, None, None]"),
        ("one_factor", "You use the first filter's factor for all of them.", "[0]"),
    ),
    hard=[
        (shuffled(2, 1, 1, 1) + 1, np.ones(2), np.array([0, 1e-5]), 1e-5),
        (shuffled(12, 3, 7, 7), shuffled(12) - 4, shuffled(12), 1e-3),
    ],
    hints=[
        "If you multiply a filter by a number, its output is multiplied by that number too.",
        "Broadcasting lines shapes up from the right. Which shape must the factors have?",
    ],
)


def same_padding(n, kernel, stride):
    """Return TensorFlow's "same" padding for a side of n cells, as (before, after).

    There must be `n / stride` windows, rounded up. Each reads `kernel` cells, and starts `stride`
    cells after the last. Add as few cells as they need, which may be none. Put half of them before
    the side, and half after it. If one cell is left over, it goes after.

    For example, `same_padding(6, 3, 2)` gives `(0, 1)`.
    """
    windows = math.ceil(n / stride)
    needed = (windows - 1) * stride + kernel  # from the first window's start to the last one's end
    total = max(needed - n, 0)
    return total // 2, total - total // 2


def side_case(rng: Random, size: int) -> Arguments:
    kernel, stride = rng.randint(1, size + 2), rng.randint(1, size // 2 + 2)
    return rng.randint(2, 2 * size + 4), kernel, stride


SAME_PADDING = exercise(
    same_padding,
    side_case,
    *in_place_of(
        "total // 2, total - total // 2",
        "Half goes before the side and half after it. A cell that is left over goes after.",
        (
            "odd_cell_before",
            "You put the extra cell before the side, as ONNX's `SAME_LOWER` does.",
            "total - total // 2, total // 2",
        ),
        ("loses_the_odd_cell", "You round both halves down.", "total // 2, total // 2"),
        ("all_after", "You put all the padding after the side.", "0, total"),
    ),
    Mistake(
        "half_the_kernel",
        "You pad both ends by `kernel // 2`, as in PyTorch. Count what the windows need.",
        {"total // 2, total - total // 2": "kernel // 2, kernel // 2"},
    ),
    *in_place_of(
        "needed - n",
        "Add only what the last window needs, which depends on both n and `stride`.",
        ("ignores_stride", "You always add `kernel - 1` cells.", "kernel - 1"),
        ("ignores_n", "You always add `kernel - stride` cells.", "kernel - stride"),
    ),
    *in_place_of(
        "math.ceil(n / stride)",
        "There are `n / stride` windows, rounded up.",
        ("rounds_down", "You round the number of windows down.", "n // stride"),
        ("one_window_more", "You count one too many when `stride` divides n.", "n // stride + 1"),
    ),
    Mistake(
        "one_move_more",
        "You move the window once too often. The last one starts at `(windows - 1) * stride`.",
        {"(windows - 1)": "windows"},
    ),
    Mistake(
        "negative",
        "Your padding can be negative. If the windows need no more cells, it is 0.",
        {"max(needed - n, 0)": "needed - n"},
    ),
    hard=[(224, 7, 2), (225, 16, 16), (1, 9, 50), (1_000_003, 400, 160)],
    hints=[
        "Count the windows first. Where does the last one start, and where does it end?",
        "The total padding is the part that does not fit in n cells. It is never below 0.",
    ],
)

EXERCISES = [BROADCAST_SHAPE, FOLD_FILTERS, SAME_PADDING]

QUESTIONS = [
    Question(
        "A model gives a column of 4 predictions. We subtract the 4 right values, to get the "
        "errors. What is the shape of the result?",
        "(np.zeros((4, 1)) - np.zeros(4)).shape",
        "The shapes line up from the right, so (4,) is a row. The column and the row are both "
        "repeated, and every right value is subtracted from every prediction.",
        {
            "(4, 1)": "That needs two columns. But the shape (4,) lines up with the last axis.",
            "(4,)": "Broadcasting never removes an axis.",
            "ERROR": "An error would help you here. But a size of 1 fits any other size.",
        },
        name="graphs.broadcast",
    ),
    Question(
        "A filter computes 3 × x + 1. The next node subtracts 5, and then multiplies by 2. "
        "One filter can do all of that. What are its weight and its bias?",
        "",
        "(3 × x + 1 − 5) × 2 is 6 × x − 8. The factor changes both numbers, and the subtraction "
        "changes only the bias.",
        {
            "(3 * 2, 1 - 5)": "The factor 2 multiplies the whole result, so the bias too.",
            "(3 * 2, 1 * 2 - 5)": "That multiplies first. Here the 5 is subtracted first.",
            "((3 - 5) * 2, (1 - 5) * 2)": "The 5 is subtracted once, whatever x is.",
        },
        answer="(3 * 2, (1 - 5) * 2)",
        name="graphs.fold",
    ),
    Question(
        "A window of 3 cells moves along [4, 1, 7, 2] with stride 2, and adds them. With a 0 at "
        "each end, the sums are [5, 10]. What are they with a single 0, at the right end?",
        "",
        "The windows are now [4, 1, 7] and [7, 2, 0]. The shape is the same, so nothing raises an "
        "error. But every window has moved by one cell.",
        {
            "[0 + 4 + 1, 1 + 7 + 2]": "With no 0 on the left, the first window starts at the 4.",
            "[4 + 1 + 7]": "The 0 at the right end makes room for a second window.",
        },
        answer="[4 + 1 + 7, 7 + 2 + 0]",
        name="graphs.padding",
    ),
]
