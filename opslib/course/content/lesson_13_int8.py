"""Lesson 13: int8."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways

# The first and the last exercise end in the same steps.
ROUNDING_MISTAKES = [
    *in_place_of(
        "np.round(",
        "Take the nearest integer. A half goes to the even one, as with `np.round`.",
        ("rounding=cut", "You cut the fraction off, as `int` and `astype` do.", "np.trunc("),
        ("rounding=down", "You round down.", "np.floor("),
        ("rounding=half_up", "You round a half up.", "np.floor(0.5 + "),
    ),
    *in_place_of(
        ".clip(0, 255).astype(np.uint8)",
        "Clip it to 0 to 255, and then convert it to `uint8`.",
        (
            "saturation=wraps",
            "Your result wraps around: −1 becomes 255, and 256 becomes 0.",
            ".astype(int) % 256",
        ),
        ("saturation=none", "Your result can go below 0 or above 255.", ".astype(int)"),
    ),
]


def quantize(x, scale, zero_point):
    """Return the `uint8` integers that stand for the values in the array `x`.

    Divide by `scale`, and round to the nearest integer. A half goes to the even one. Then add
    `zero_point`, and saturate to 0 to 255.

    For example, `quantize(np.array([-1, 1.25, 999]), 0.5, 10)` gives `[8, 12, 255]`.
    """
    steps = np.round(x / scale)
    return (steps + zero_point).clip(0, 255).astype(np.uint8)


def values_case(rng: Random, size: int) -> Arguments:
    x = numbers(rng, size + 1) * rng.choice([1, 1, 0.25, 16])
    return x, rng.choice([0.25, 0.5, 2.0, 4.0]), rng.choice([0, 3, 10, 101, 128, 250])


QUANTIZE = exercise(
    quantize,
    values_case,
    *ROUNDING_MISTAKES,
    Mistake("scale=multiplied", "You multiply by `scale`. Divide by it.", {"x /": "x *"}),
    Mistake("zero_point=ignored", "You do not add `zero_point`.", {" + zero_point": ""}),
    Mistake("zero_point=subtracted", "You subtract `zero_point`. Add it.", {"+ zero": "- zero"}),
    Mistake(
        "zero_point=before_scale",
        "You add `zero_point` before you divide. It counts steps, so add it afterwards.",
        {"x /": "(x + zero_point) /", " + zero_point": ""},
    ),
    Mistake(
        "zero_point=before_rounding",
        "You add `zero_point` before you round. If it is odd, halves then go the other way.",
        {"/ scale": "/ scale + zero_point", " + zero_point": ""},
    ),
    Mistake(
        "zero_point=after_clipping",
        "You clip before you add `zero_point`, so negative values are lost. Clip last.",
        {"(steps + zero_point).clip(0, 255)": "(steps.clip(0, 255).astype(int) + zero_point)"},
    ),
    hard=[(np.array([-1e6, 1e6]), 0.5, 7), (shuffled(3, 4, 20) / 2048 - 0.05, 2**-10, 99)],
    hints=[
        "`np.round` sends a half to the even integer.",
        "Use `np.clip` while the numbers are still floats, and `.astype(np.uint8)` last.",
    ],
)


def calibrate(x):
    """Return the `(scale, zero_point)` with which `uint8` spans the values in the array `x`.

    The range runs from the lowest value to the highest, and is widened to hold 0 if necessary. Its
    low end becomes the integer 0, and its high end 255. Round the zero point to the nearest
    integer. If all the values are 0, return `(1, 0)`.

    For example, `calibrate(np.array([3, -10, 117.5]))` gives `(0.5, 20)`.
    """
    low = min(x.min(), 0)
    high = max(x.max(), 0)
    if low == high:
        return 1.0, 0
    scale = (high - low) / 255
    return scale, round(-low / scale)


def range_case(rng: Random, size: int) -> Arguments:
    """The range is an odd number wide, so the zero point is never a half before rounding."""
    width = rng.choice([51, 255, 1275] if size < 3 else [7, 13, 101, 999])
    low = -rng.choice([0, width, rng.randrange(width), rng.randrange(width)])
    values = [low, low + width, *rng.choices(range(low, low + width), k=size)]
    values = [value for value in values if value != 0] or [width]
    return (np.array(rng.sample(values, len(values)), float),)


CALIBRATE = exercise(
    calibrate,
    range_case,
    Mistake(
        "range=above_zero",
        "When all the values are positive, your range starts above 0. It must hold 0.",
        {"min(x.min(), 0)": "x.min()"},
    ),
    Mistake(
        "range=below_zero",
        "When all the values are negative, your range ends below 0. It must hold 0.",
        {"max(x.max(), 0)": "x.max()"},
    ),
    Mistake(
        "range=symmetric",
        "Your range reaches equally far on both sides of 0, which leaves integers unused.",
        {"x.min()": "-abs(x).max()", "x.max()": "abs(x).max()"},
    ),
    *ways(
        "range=empty",
        "When all the values are 0, your scale is 0. Return `(1, 0)` for that case.",
        {"low == high": "False"},
        {"return 1.0, 0": "return 0.0, 0"},
        {"return 1.0, 0": "raise ZeroDivisionError"},
    ),
    Mistake("steps=256", "You divide by 256. From 0 to 255 there are 255 steps.", {"255": "256"}),
    Mistake("zero_point=negative", "Your zero point has the wrong sign.", {"(-low": "(low"}),
    *in_place_of(
        "round",
        "Round it, so that an integer stands for exactly 0.",
        ("zero_point=cut", "You cut off the zero point's fraction.", "int"),
        ("zero_point=fraction", "Your zero point is not an integer.", "float"),
    ),
    Mistake(
        "zero_point=unscaled",
        "Your zero point is a distance in real values. Divide by the scale, to count steps.",
        {"low / scale": "low"},
    ),
    hard=[(np.zeros(3),), (np.full(2, 51.0),), (shuffled(3, 4, 20) / 1000 - 0.05,)],
    hints=[
        "Find the two ends first. `min(value, 0)` is never above 0.",
        "The zero point is the number of steps from the low end up to 0.",
    ],
)


def quantized_conv1d(row, kernel, x_zero_point, multiplier, y_zero_point):
    """Slide three `int8` weights along a `uint8` row, and return a `uint8` row of the same length.

    Pad each end of the row with one cell that stands for 0. In each window, subtract
    `x_zero_point` from the cells, multiply them by `kernel`, and add the products. Then requantize:
    multiply the sum by `multiplier`, round (a half goes to the even integer), add `y_zero_point`,
    and saturate to 0 to 255.

    For example, `quantized_conv1d(np.uint8([13, 4]), np.int8([1, 2, -1]), 10, 0.5, 100)` gives
    `[106, 96]`.
    """
    padded = np.pad(row, 1, constant_values=x_zero_point)
    steps = padded.astype(np.int32) - x_zero_point
    windows = np.lib.stride_tricks.sliding_window_view(steps, 3)
    sums = (windows * kernel).sum(axis=1)
    return (np.round(sums * multiplier) + y_zero_point).clip(0, 255).astype(np.uint8)


def row_case(rng: Random, size: int) -> Arguments:
    cells, weight, shift = [(20, 3, 1), (256, 3, 2), (256, 127, 8)][(size - 1) // 2]
    row = np.array(rng.choices(range(cells), k=size + 2), np.uint8)
    kernel = np.array(rng.choices(range(-weight, weight + 1), k=3), np.int8)
    zero_points = [0, 10, cells // 2, cells - 1]
    return row, kernel, rng.choice(zero_points), 0.5**shift, rng.choice([0, 10, 100, 250])


QUANTIZED_CONV1D = exercise(
    quantized_conv1d,
    row_case,
    *ROUNDING_MISTAKES,
    Mistake(
        "padding=0",
        "You pad with the integer 0. The integer that stands for 0 is `x_zero_point`.",
        {"constant_values=x_zero_point": "constant_values=0"},
    ),
    Mistake("padding=none", "You do not pad, so your row is too short.", {"row, 1": "row, 0"}),
    Mistake(
        "subtraction=wraps",
        "You subtract in `uint8`, where 4 − 10 is 250. Convert to `np.int32` first.",
        {"padded.astype(np.int32) - x_zero_point": "np.int32(padded - x_zero_point)"},
    ),
    Mistake("x_zero_point=ignored", "You do not subtract `x_zero_point`.", {" - x_zero_point": ""}),
    *ways(
        "sum=narrow",
        "Your sum wraps around, because it has only 8 or 16 bits. Keep it in `np.int32`.",
        {"axis=1)": "axis=1).astype(np.int8)"},
        {"axis=1)": "axis=1).astype(np.uint8)"},
        {"axis=1)": "axis=1).astype(np.int16)"},
    ),
    usual.never_resets("sum", "window", {"(sums *": "(sums.cumsum() *"}),
    Mistake("y_zero_point=ignored", "You do not add `y_zero_point`.", {" + y_zero_point": ""}),
    Mistake(
        "kernel=flipped",
        "You reverse the kernel, as `np.convolve` does.",
        {"* kernel": "* kernel[::-1]"},
    ),
    hard=[
        (np.full(4, 255, np.uint8), np.full(3, -128, np.int8), 0, 2**-9, 200),
        (np.array([7], np.uint8), np.array([5, 2, 3], np.int8), 9, 3.0, 50),
        (np.uint8(shuffled(200)), np.array([90, -128, 127], np.int8), 77, 2**-8, 101),
    ],
    hints=[
        "Convert the row to `np.int32` before any arithmetic.",
        "If you subtract the zero point first, you can pad with 0.",
        "The last steps are those of the first exercise.",
    ],
)

EXERCISES = [QUANTIZE, CALIBRATE, QUANTIZED_CONV1D]

QUESTIONS = [
    Question(
        "The scale is 0.5 and the zero point is 10. A convolution must pad its input with the "
        "real value 0. Which integer goes in the padding?",
        "",
        "(10 − 10) × 0.5 is 0. The zero point is the integer that stands for 0.",
        {
            "0": "The integer 0 stands for (0 − 10) × 0.5, which is −5.",
            "int(10 * 0.5)": "The zero point is already an integer. Do not scale it.",
        },
        answer="int(quantize(0, 0.5, 10))",
        name="int8.padding",
    ),
    Question(
        "A cell holds the uint8 integer 4, and the zero point is 10. What does NumPy give?",
        "x = np.uint8([4])\nx - 10",
        "The result is a uint8 too. It cannot be negative, so −6 wraps around to 256 − 6.",
        {
            "np.array([4]) - 10": "That needs a type with a sign. NumPy keeps the array's type.",
            "np.array([0])": "That would be saturation. Integer arithmetic wraps around.",
            "ERROR": "There is no error, and not even a warning.",
        },
        name="int8.subtract",
    ),
    Question(
        "One filter's largest weight is 12.7, so the scale for all the filters is 0.1. Another "
        "filter has the weights [0.04, -0.02, 0.01]. Which int8 integers does it get?",
        "",
        "Each weight is less than half a step, so it rounds to 0. The whole filter is lost.",
        {
            "quantize([0.04, -0.02, 0.01], 0.04 / 127, 0, 'int8')": (
                "That needs a scale of its own, 0.04 ÷ 127."
            ),
            "np.array([1, -1, 1])": "Rounding goes to the nearest integer, even when that is 0.",
        },
        answer="quantize([0.04, -0.02, 0.01], 0.1, 0, 'int8')",
        name="int8.one_scale",
    ),
]
