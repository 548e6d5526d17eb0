from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

FORMULA = """
def f(n, k, s, p, d):
    return (n + 2 * p - d * (k - 1) - 1) // s + 1
"""
COUNTED = """
def f(n, k, s, p, d):
    count = 0
    start = -p
    while start + d * (k - 1) < n + p:
        count += 1
        start += s
    return count
"""


class TestOutputSize(ExerciseTests):
    name = "conv_output_size"
    answers = (
        Answer(
            FORMULA,
            Slip("ignores_dilation keeps_the_fraction", {"d * (k - 1) - 1": "k", "//": "/"}),
            Slip("counts_the_moves", {" + 1": ""}),
            Slip("ignores_padding", {" + 2 * p": ""}),
            Slip("pads_one_end", {"2 * p": "p"}),
            Slip("ignores_dilation", {"d * (k - 1) - 1": "k"}),
            Slip("gap_after_last", {"(k - 1) - 1": "k"}),
            Slip("window_one_short", {" - 1) //": ") //"}),
            Slip("window_one_long", {" - 1) //": " - 2) //"}),
            Slip("ignores_stride", {" // s": ""}),
            Slip("divides_last", {") // s + 1": " + 1) // s"}),
            Slip("keeps_the_fraction", {"//": "/"}),
            Slip("rounds_up", {"return ": "return math.ceil(", "// s": "/ s)"}),
            Slip("rounds_to_nearest", {"return ": "return round(", "// s": "/ s)"}),
            Slip("float_for_integer", {"return ": "return np.floor(", "// s": "/ s)"}),
            StillRight({"return ": "return int(", "// s": "/ s)"}),
            Unnamed({"2 * p": "3 * p"}),
        ),
        Answer(
            COUNTED,
            Slip("window_one_short", {"<": "<="}),
        ),
    )


SLICED = """
def f(image, kernel, s):
    h, w = image.shape
    kh, kw = kernel.shape
    rows = (h - kh) // s + 1
    columns = (w - kw) // s + 1
    out = np.zeros((rows, columns))
    for i in range(rows):
        for j in range(columns):
            y, x = i * s, j * s
            out[i, j] = (image[y : y + kh, x : x + kw] * kernel).sum()
    return out
"""
FOUR_LOOPS = """
def f(image, kernel, s):
    out = []
    for y in range(0, len(image) - len(kernel) + 1, s):
        out.append([])
        for x in range(0, image.shape[1] - kernel.shape[1] + 1, s):
            total = 0
            for a in range(kernel.shape[0]):
                for b in range(kernel.shape[1]):
                    total += image[y + a, x + b] * kernel[a, b]
            out[-1].append(total)
    return out
"""


class TestConv2d(ExerciseTests):
    name = "conv2d"
    answers = (
        Answer(
            SLICED,
            Slip("matrix_product", {"* kernel": "@ kernel"}),
            Slip("square_kernel", {"kh, kw = kernel.shape": "kh = kw = len(kernel)"}),
            Slip("ignores_stride", {" // s": ""}),
            Slip("stores_at_the_window", {"[i, j]": "[y, x]"}),
            Slip("flips_the_kernel one_short", {"* kernel": "* np.flip(kernel)", " + 1": ""}),
            Slip("flips_the_kernel", {"* kernel": "* np.flip(kernel)"}),
            Slip("ignores_the_kernel", {" * kernel": ""}),
            Unnamed({".sum": ".mean"}),
            Slip("moves_by_one", {" * s": ""}),
            Slip("moves_down_by_one", {"i * s": "i"}),
            Slip("moves_across_by_one", {"j * s": "j"}),
            Slip("one_short", {" + 1": ""}),
            Slip("transposed", {"rows, columns": "columns, rows", "i, j": "j, i"}),
            Slip("stores_integers", {"columns))": "columns), np.int64)"}),
            Slip("only_the_first_row", {"return": "    return"}),
            StillRight({"columns))": "columns), np.float32)"}),
            Unnamed({".sum()": ".sum().clip(0)"}),
        ),
        Answer(
            FOUR_LOOPS,
            Slip("square_kernel", {"kernel.shape[1]": "len(kernel)"}),
            Slip("keeps_the_last_product", {"+=": "="}),
            Slip(
                "never_resets_the_total",
                {"            total = 0\n": "", "out = []": "out = []\n    total = 0"},
            ),
            Slip("ignores_stride", {"+ 1, s)": "+ 1)"}),
            Slip("one_short", {"+ 1, s)": ", s)"}),
            Slip("flat", {"        out.append([])\n": "", "out[-1]": "out"}),
        ),
    )


LOOPS = """
def f(x, k, s):
    c, h, w = x.shape
    rows = []
    for i in range(0, h - k + 1, s):
        for j in range(0, w - k + 1, s):
            window = x[:, i : i + k, j : j + k]
            rows.append(window.flatten())
    return np.array(rows)
"""
VIEWED = """
def f(x, k, s):
    windows = np.lib.stride_tricks.sliding_window_view(x, (k, k), axis=(1, 2))[:, ::s, ::s]
    return windows.transpose(1, 2, 0, 3, 4).reshape(-1, len(x) * k * k)
"""
AXES = "1, 2, 0, 3, 4"


class TestIm2col(ExerciseTests):
    name = "im2col"
    answers = (
        Answer(
            LOOPS,
            Slip("windows_as_columns", {"(rows)": "(rows).T"}),
            Slip("not_flattened", {".flatten()": ""}),
            Slip("one_long_row", {"append": "extend"}),
            Slip("first_channel_only", {"x[:,": "x[0,"}),
            Slip("ignores_stride", {"+ 1, s)": "+ 1)"}),
            Slip("steps_by_size", {"+ 1, s)": "+ 1, k)"}),
            Slip("stops_one_short", {" + 1": ""}),
            Slip("only_the_top_windows", {"return": "    return"}),
            StillRight({"np.array(rows)": "rows"}),
            Unnamed({"flatten()": "flatten()[::-1]"}),
        ),
        Answer(
            VIEWED,
            Slip("only_the_leftmost_windows", {"::s, ::s": "::s, :1"}),
            Slip("row_for_each_channel", {"len(x) * k * k": "k * k"}),
            Slip("reshapes_without_transposing", {f".transpose({AXES})": ""}),
            Slip("channels_last", {AXES: "1, 2, 3, 4, 0"}),
            Slip("cells_by_column", {AXES: "1, 2, 0, 4, 3"}),
            Slip("windows_by_column", {AXES: "2, 1, 0, 3, 4"}),
        ),
    )
