"""Lesson 11: convolution."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def conv_output_size(n, kernel, stride, padding, dilation):
    """Return how many windows fit along a side of n cells.

    The side gets `padding` more cells at each end. A window reads `kernel` cells, which are
    `dilation` apart: with dilation 1 they are neighbours. The first window starts where the
    padded side starts. Each next one starts `stride` cells later. A window must fit completely, and
    at least one does. Return an integer.

    For example, `conv_output_size(7, 3, 2, 1, 1)` gives `4`.
    """
    padded = n + 2 * padding
    span = dilation * (kernel - 1) + 1  # from the window's first cell to its last
    return (padded - span) // stride + 1


def side_case(rng: Random, size: int) -> Arguments:
    kernel = rng.randint(1, size + 1)
    stride = rng.randint(1, size // 2 + 2)
    padding = rng.randint(0, size // 2 + 1)
    dilation = rng.choice([1, 1, 2, 3])
    shortest = max(dilation * (kernel - 1) + 1 - 2 * padding, 1)
    return shortest + rng.randint(0, 2 * size + 2), kernel, stride, padding, dilation


CONV_OUTPUT_SIZE = exercise(
    conv_output_size,
    side_case,
    Mistake(
        "counts_the_moves",
        "You count only the window's moves. Add 1 for its first place.",
        {"return ": "return -1 + "},
    ),
    *in_place_of(
        "2 * padding",
        "The side gets it at both ends.",
        ("ignores_padding", "You ignore `padding`.", "0"),
        ("pads_one_end", "You add `padding` once.", "padding"),
    ),
    *in_place_of(
        "dilation * (kernel - 1) + 1",
        "With the gaps between its cells, a window spans `dilation * (kernel - 1) + 1`.",
        ("ignores_dilation", "You ignore `dilation`.", "kernel"),
        ("gap_after_last", "You count a gap after the window's last cell.", "dilation * kernel"),
    ),
    *in_place_of(
        "- span",
        "The window can move `padded - span` cells, and then ends exactly on the last cell.",
        ("window_one_short", "You leave the window 1 cell too much room.", "- span + 1"),
        ("window_one_long", "You leave the window 1 cell too little room.", "- span - 1"),
    ),
    *in_place_of(
        "(padded - span) // stride",
        "Count only the window's whole moves, with `// stride`. Then add 1 for its first place.",
        ("ignores_stride", "You ignore `stride`.", "(padded - span)"),
        ("rounds_up", "You round the moves up.", "-((span - padded) // stride)"),
        ("rounds_to_nearest", "You round to the nearest.", "round((padded - span) / stride)"),
    ),
    Mistake(
        "keeps_the_fraction",
        "You keep the fraction of a window that does not fit. Divide with `//`, not with `/`.",
        {"//": "/"},
    ),
    Mistake(
        "divides_last",
        "You divide the 1 for the first window by `stride` too. Divide first, and then add 1.",
        {") // stride + 1": " + 1) // stride"},
    ),
    hard=[
        (224, 7, 2, 3, 1),
        (224, 16, 16, 0, 1),
        (65, 3, 1, 24, 24),
        (1, 1, 50, 0, 9),
        (1_000_003, 400, 160, 200, 1),
    ],
    hints=[
        "Work out two lengths first: the side with its padding, and the span of one window.",
        "A window of 3 cells has 2 steps between them, and each step is `dilation` cells long.",
        "The window can move `padded - span` cells. Count its whole moves, and its first place.",
    ],
)


def conv2d(image, kernel, stride):
    """Slide a 2-D kernel over a 2-D image, with no padding.

    Output (i, j) comes from the window that starts at row `i * stride` and column `j * stride`.
    Multiply each cell of the window by the kernel's weight at the same place, and add the products.
    The kernel can be any rectangle. A window must fit completely, and at least one does.

    For example, `conv2d(np.array([[3., 9, 4], [8, 2, 7]]), np.array([[1., -1]]), 1)` gives
    `[[-6, 5], [6, -5]]`.
    """
    height, width = image.shape
    kernel_height, kernel_width = kernel.shape
    rows = (height - kernel_height) // stride + 1
    columns = (width - kernel_width) // stride + 1
    out = np.zeros((rows, columns))
    for i in range(rows):
        for j in range(columns):
            top, left = i * stride, j * stride
            window = image[top : top + kernel_height, left : left + kernel_width]
            out[i, j] = np.sum(window * kernel)
    return out


def image_case(rng: Random, size: int) -> Arguments:
    kernel_height = rng.randint(1, size // 3 + 2)
    kernel_width = rng.randint(1, size // 3 + 2)
    height = kernel_height + rng.randint(0, size)
    width = kernel_width + rng.randint(0, size + 1)
    stride = rng.choice([1, 1, 2, 2, 3])
    return numbers(rng, height, width), numbers(rng, kernel_height, kernel_width), stride


CELL_BY_CELL = (
    "[image[top + a, left + b] * kernel[a, b] for a, b in np.ndindex(kernel_height, kernel_width)]"
)

CONV2D = exercise(
    conv2d,
    image_case,
    *in_place_of(
        "window * kernel",
        "Multiply the window by the kernel as it is, cell by cell, with `*`.",
        (
            "flips_the_kernel",
            "You flip the kernel, as signal processing does.",
            "window * np.flip(kernel)",
        ),
        ("ignores_the_kernel", "You add up the window's cells without their weights.", "window"),
        ("matrix_product", "You take a matrix product, as `@` and `np.dot` do.", "window @ kernel"),
    ),
    Mistake(
        "keeps_the_last_product",
        "Each output is only its window's last product. Add to the total with `+=`, not `=`.",
        {"np.sum(window * kernel)": "window[-1, -1] * kernel[-1, -1]"},
    ),
    usual.never_resets("total", "window", {"return out": "return out.cumsum().reshape(out.shape)"}),
    *ways(
        "square_kernel",
        "You take the kernel to be square. Use both its height and its width.",
        {"= kernel.shape": "= len(kernel), len(kernel)"},
        {"= kernel.shape": "= len(kernel), len(kernel)", "columns))": "max(columns, 0)))"},
    ),
    *ways(
        "ignores_stride",
        "You count the windows without `stride`. Each move takes that many cells, so fewer fit.",
        {" // stride": "", " * stride": ""},
        {" // stride": ""},
    ),
    Mistake(
        "stores_at_the_window",
        "You store each sum where its window starts in the image. Output (i, j) is at `out[i, j]`.",
        {"[i, j]": "[top, left]"},
    ),
    *in_place_of(
        "i * stride, j * stride",
        "It must start at row `i * stride` and column `j * stride`.",
        ("moves_by_one", "Your window moves 1 cell at a time.", "i, j"),
        ("moves_down_by_one", "Your window moves down 1 row at a time.", "i, j * stride"),
        ("moves_across_by_one", "Your window moves across 1 column at a time.", "i * stride, j"),
    ),
    *ways(
        "one_short",
        "You leave out the last row or column of windows. Does a size or a `range` lack its `+ 1`?",
        {" + 1": ""},
        {") // stride": " - 1) // stride", "return out": "return out.tolist()"},
    ),
    usual.transposed("transposed", "out"),
    usual.flat("flat", "out"),
    Mistake("stores_integers", usual.TRUNCATED, {"columns))": "columns), np.int64)"}),
    usual.returns_early("only_the_first_row", "the first row of windows"),
    # A right way to read a window, which changes what a mistake in its place does.
    Mistake("loops", "", {"window * kernel": CELL_BY_CELL}),
    hard=[
        (np.array([[0.00012, 0.00034, 0.00023]]), np.array([[0.3, 0.07]]), 1),
        (np.array([[-3e12, -2e12], [-5e12, -4e12]]), np.array([[2.0], [1]]), 1),
        (shuffled(13, 18), shuffled(7, 7), 5),
        (shuffled(1, 40), shuffled(1, 2), 1),
        (shuffled(40, 1), shuffled(2, 1), 1),
    ],
    hints=[
        "Work out the output's rows and columns first, as in `conv_output_size`.",
        "Loop over the output's cells. The window is a slice of the image, of the kernel's shape.",
        "`window * kernel` multiplies cell by cell, and `np.sum` adds all the products.",
    ],
)


def im2col(x, size, stride):
    """Return a matrix with one row for each size × size window of a C×H×W input.

    The windows are `stride` cells apart, with no padding. Take them from left to right, and then
    from top to bottom. A row holds its window's cells from the first channel, row by row, then
    those from the second channel, and so on. A window must fit completely, and at least one does.

    For example, `im2col(np.array([[[3., 9, 4], [8, 2, 7]]]), 2, 1)` gives
    `[[3, 9, 8, 2], [9, 4, 2, 7]]`.
    """
    _, height, width = x.shape
    rows = []
    for top in range(0, height - size + 1, stride):
        for left in range(0, width - size + 1, stride):
            window = x[:, top : top + size, left : left + size]
            rows.append(window.ravel())
    return np.array(rows)


def input_case(rng: Random, size: int) -> Arguments:
    channels = rng.randint(1, size // 3 + 2)
    side = rng.choice([1, 2, 2, 2, 3] if size > 2 else [1, 2, 2])
    height = side + rng.randint(0, size // 2 + 1)
    width = side + rng.randint(0, size // 2 + 2)
    return numbers(rng, channels, height, width), side, rng.choice([1, 1, 2, 2, 3])


IM2COL = exercise(
    im2col,
    input_case,
    Mistake(
        "windows_as_columns",
        "You make each window a column, as some libraries do. Here each window is a row.",
        {"(rows)": "(rows).T"},
    ),
    Mistake(
        "one_long_row",
        "You join all the windows into one long row. Each window is a row of its own.",
        {"append": "extend"},
    ),
    *in_place_of(
        "(window.",
        "A row holds the window's first channel, row by row, then its second, and so on.",
        ("channels_last", "You mix the channels within a row.", "(window.transpose(1, 2, 0)."),
        ("cells_by_column", "You read a window column by column.", "(window.transpose(0, 2, 1)."),
    ),
    Mistake(
        "not_flattened",
        "Each of your windows keeps its three axes. Flatten it into one row, with `.ravel()`.",
        {".ravel()": ""},
    ),
    Mistake(
        "first_channel_only",
        "You read only the first channel. A window goes through all the channels.",
        {"x[:,": "x[0,"},
    ),
    Mistake(
        "windows_by_column",
        "You take the windows from top to bottom first. Go from left to right first.",
        {
            "top in range(0, height": "left in range(0, width",
            "left in range(0, width": "top in range(0, height",
        },
    ),
    Mistake(
        "reshapes_without_transposing",
        "You reshape while the channel axis is still first. Move it behind the window's place.",
        {".ravel()": "", "np.array(rows)": "np.stack(rows, 1).reshape(len(rows), -1)"},
    ),
    *ways(
        "row_for_each_channel",
        "You make a row for each channel of a window. One row holds all its channels.",
        {".ravel()": "", "np.array(rows)": "np.stack(rows, 1).reshape(-1, size**2)"},
        {"(rows)": "(rows).reshape(-1, size**2)"},
    ),
    *in_place_of(
        "1, stride",
        "The windows start `stride` cells apart, down and across, and may overlap.",
        ("ignores_stride", "You ignore `stride`.", "1"),
        ("steps_by_size", "Your windows start `size` cells apart.", "1, size"),
    ),
    Mistake(
        "stops_one_short",
        "You leave out the windows that end on the last row or column. `range` needs a `+ 1`.",
        {" + 1": ""},
    ),
    Mistake(
        "only_the_leftmost_windows",
        "You return only the windows along the left edge. Move across the columns too.",
        {"width - size + 1": "1"},
    ),
    usual.returns_early("only_the_top_windows", "the first row of windows"),
    hard=[
        (np.array([[[0.00012, -3e12]]]), 1, 1),
        (shuffled(1, 12, 17), 7, 5),
        (shuffled(20, 2, 3), 2, 1),
        (shuffled(1, 2, 30), 2, 1),
        (shuffled(1, 30, 2), 2, 1),
    ],
    hints=[
        "Use two loops, over the top row and the left column at which a window starts.",
        "One window is `x[:, top : top + size, left : left + size]`, with all its channels.",
        "`.ravel()` reads a window in the right order. Collect the rows in a list.",
    ],
)

EXERCISES = [CONV_OUTPUT_SIZE, CONV2D, IM2COL]

QUESTIONS = [
    Question(
        "The kernel [-1, 1] slides along the row [3, 9, 4, 8], one cell at a time. It must stay "
        "inside the row. What is the output?",
        "",
        "Each output is a cell minus its left neighbour: 9 − 3, 4 − 9 and 8 − 4.",
        {
            "[3 - 9, 9 - 4, 4 - 8]": "The kernel is not reversed: −1 multiplies the left cell.",
            "[9 - 3, 8 - 4]": "That moves two cells at a time. Here the windows overlap.",
            "[-3, 9, -4, 8]": "Those are products. The products in each window are added together.",
        },
        answer="opslib.conv2d([[[3, 9, 4, 8]]], [[[[-1, 1]]]])[0, 0]",
        name="convolution.slide",
    ),
    Question(
        "A window of 3 cells moves along a row of 8 cells, 2 cells at a time. It must stay inside "
        "the row. How many windows are there?",
        "",
        "They start at 0, 2 and 4. No window reads the last cell.",
        {
            "8 // 2": "A window that starts at 6 needs cell 8, and the last cell is 7.",
            "(8 - 3) // 2": "That counts the moves. The first place counts too.",
            "8 - 3 + 1": "That is the count when the window moves 1 cell at a time.",
        },
        answer="len(range(0, 8 - 3 + 1, 2))",
        name="convolution.windows",
    ),
    Question(
        "An input has 2 channels of 6 × 6 cells. The window is 3 × 3, with stride 1 and no "
        "padding. What is the shape of the im2col matrix, with one row for each window?",
        "",
        "There are 4 × 4 windows, and each reads 3 × 3 cells from both channels.",
        {
            "(4 * 4, 3 * 3)": "That is one channel. A row holds its window in all the channels.",
            "(6 * 6, 2 * 3 * 3)": "Without padding, only 4 windows fit along a side of 6 cells.",
            "(2 * 2, 2 * 3 * 3)": "That is stride 3. With stride 1, the windows overlap.",
        },
        answer="((6 - 3 + 1) ** 2, 2 * 3 * 3)",
        name="convolution.matrix",
    ),
]
