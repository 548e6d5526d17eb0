from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

ROUNDING_SLIPS = (
    Slip("rounding=cut", {"round(real)": "int(real)"}),
    Slip("rounding=down", {"round(real)": "math.floor(real)"}),
    Slip("rounding=half_up", {"round(real)": "math.floor(real + 0.5)"}),
    Slip("saturation=wraps", {"min(max(q, 0), 255)": "q % 256"}),
    Slip("saturation=none", {"min(max(q, 0), 255)": "q"}),
)
CELL_BY_CELL = """
def f(x, scale, zero):
    out = np.zeros(x.shape, int)
    for index in np.ndindex(x.shape):
        real = x[index] / scale
        q = round(real) + zero
        out[index] = min(max(q, 0), 255)
    return out
"""


class TestQuantize(ExerciseTests):
    name = "quantize"
    answers = (
        Answer(
            CELL_BY_CELL,
            *ROUNDING_SLIPS,
            Slip("scale=multiplied", {"/ scale": "* scale"}),
            Slip("zero_point=ignored", {" + zero": ""}),
            Slip("zero_point=subtracted", {"+ zero": "- zero"}),
            Slip("zero_point=before_scale", {" + zero": "", "x[index]": "(zero + x[index])"}),
            Slip("zero_point=before_rounding", {"real) + zero": "real + zero)"}),
            Slip(
                "zero_point=after_clipping",
                {" + zero": "", "min(max(q, 0), 255)": "(min(max(q, 0), 255) + zero) % 256"},
            ),
            Slip("rounding=cut scale=multiplied", {"round(real)": "int(x[index] * scale)"}),
            StillRight({"/ scale": "* (1 / scale)"}),
            Unnamed({"255": "254"}),
        ),
    )


WITH_A_ZERO = """
def f(x):
    values = [0, *x.ravel()]
    low, high = min(values), max(values)
    if not x.any():
        return 1, 0
    step = (high - low) / 255
    return step, round(abs(low) / step)
"""


class TestCalibrate(ExerciseTests):
    name = "calibrate"
    answers = (
        Answer(
            WITH_A_ZERO,
            Slip("range=above_zero", {"min(values)": "x.min()", "abs(low)": "-low"}),
            Slip("range=below_zero", {"max(values)": "x.max()"}),
            Slip("range=above_zero range=below_zero", {"[0, ": "[", "abs(low)": "-low"}),
            Slip("range=symmetric", {"[0, ": "[*-x.ravel(), "}),
            Slip("range=empty", {"not x.any()": "False"}),
            Slip("steps=256", {"255": "256"}),
            Unnamed({"(high - low) / 255": "255 / (high - low)", "/ step": "* step"}),
            Slip("zero_point=negative", {"abs(low)": "low"}),
            Slip("zero_point=cut", {"round": "int"}),
            Slip("zero_point=fraction", {"round": ""}),
            Slip("zero_point=unscaled", {" / step": ""}),
            StillRight({"round(abs(low) / step)": "255 - math.floor(high / step + 0.5)"}),
            Unnamed({"255": "200"}),
        ),
    )


WINDOW_BY_WINDOW = """
def f(row, kernel, x_zero, multiplier, y_zero):
    cells = [x_zero, *row.tolist(), x_zero]
    out = []
    for i in range(len(cells) - 2):
        total = 0
        for k in range(3):
            total += (cells[i + k] - x_zero) * int(kernel[k])
        real = total * multiplier
        q = round(real) + y_zero
        out.append(min(max(q, 0), 255))
    return out
"""
PADDED = "[x_zero, *row.tolist(), x_zero]"
CORRELATED = """
def f(row, kernel, x_zero, multiplier, y_zero):
    sums = np.correlate(np.pad(row.astype(int) - x_zero, 1), kernel.astype(int))
    return np.clip(np.rint(sums * multiplier) + y_zero, 0, 255).astype(np.uint8)
"""


class TestConv1d(ExerciseTests):
    name = "quantized_conv1d"
    answers = (
        Answer(
            WINDOW_BY_WINDOW,
            *ROUNDING_SLIPS,
            Slip("padding=0", {PADDED: "[0, *row.tolist(), 0]"}),
            Slip("padding=none", {PADDED: "row.tolist()"}),
            Slip("x_zero_point=ignored", {" - x_zero": ""}),
            Slip("sum=narrow", {"= total": "= ((total + 128) % 256 - 128)"}),
            Slip("y_zero_point=ignored", {" + y_zero": ""}),
            Slip("never_resets_the_total", {"total = 0": "pass", "out = []": "out, total = [], 0"}),
            Unnamed({"total = 0": "total = 40"}),
        ),
        Answer(
            CORRELATED,
            Slip("subtraction=wraps", {"row.astype(int)": "row"}),
            Slip("sum=narrow", {"(int)": "(np.int16)"}),
            Slip("kernel=flipped", {"correlate": "convolve", "(int))": "(int), 'valid')"}),
        ),
    )
