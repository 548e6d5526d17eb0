from tests.course.content.answers import (
    Answer,
    ExerciseTests,
    Slip,
    StillRight,
    Unnamed,
    loop_slips,
)

READ = """
def read(m, y, x):
    height, width = m.shape
    y0, x0 = math.floor(y), math.floor(x)
    y1, x1 = min(y0 + 1, height - 1), min(x0 + 1, width - 1)
    dy, dx = y - y0, x - x0
    up, left = 1 - dy, 1 - dx
    return (
        up * left * m[y0, x0]
        + up * dx * m[y0, x1]
        + dy * left * m[y1, x0]
        + dy * dx * m[y1, x1]
    )
"""
INTERPOLATED = """
def read(m, y, x):
    column = [np.interp(x, range(len(row)), row) for row in m]
    return np.interp(y, range(len(m)), column)
"""
CALL_READ = """
def f(m, y, x):
    return read(m, y, x)
"""
FRACTIONS = "y - y0, x - x0"
SECOND_CELLS = "min(y0 + 1, height - 1), min(x0 + 1, width - 1)"
FIRST_WEIGHTS = "1 - dy, 1 - dx"
BY_CEIL = {SECOND_CELLS: "math.ceil(y), math.ceil(x)"}

# These edit `read`, which the answers to two exercises share.
READING_SLIPS = (
    Slip("axes=crossed", {"dy, dx =": "dx, dy ="}),
    Slip("weights=far", {FRACTIONS: "1 - (y - y0), 1 - (x - x0)"}),
    Slip("weights=floor", {"    return (": "    return m[y0, x0]\n    ("}),
    Slip("weights=nearest", {"    return (": "    return m[round(y), round(x)]\n    ("}),
    Slip("weights=equal", {FRACTIONS: "0.5, 0.5"}),
    Slip("weights=from_nearest", {"math.floor": "round"}),
    Slip("edge=unclamped", {SECOND_CELLS: "y0 + 1, x0 + 1"}),
    Slip("edge=unclamped", {"height - 1": "height", "width - 1": "width"}),
    Slip("edge=weightless", {FIRST_WEIGHTS: "y1 - y, x1 - x"}),
    Slip("edge=weightless", {**BY_CEIL, FIRST_WEIGHTS: "y1 - y, x1 - x"}),
    Slip("edge=other_side", {"height, width =": "width, height ="}),
    Slip("edge=unclamped", {"min(y0 + 1, height - 1)": "y0 + 1"}),
)


class TestBilinear(ExerciseTests):
    name = "bilinear"
    answers = (
        Answer(
            READ + CALL_READ,
            *READING_SLIPS,
            Slip("axes=xy", {"def f(m, y, x)": "def f(m, x, y)"}),
            Slip(
                "axes=crossed",
                {"dx * m[y0, x1]": "dx * m[y1, x0]", "left * m[y1, x0]": "left * m[y0, x1]"},
            ),
            Slip(
                "axes=xy",
                {
                    "y0, x0]": "x0, y0]",
                    "y0, x1]": "x1, y0]",
                    "y1, x0]": "x0, y1]",
                    "y1, x1]": "x1, y1]",
                },
            ),
            Slip("cells=one_wrong", {"[y1, x1]": "[y1, x0]"}),
            Slip("weights=whole_position", {FRACTIONS: "y, x"}),
            Slip(
                "edge=weightless",
                {
                    **BY_CEIL,
                    FRACTIONS: "1 - (y1 - y), 1 - (x1 - x)",
                    FIRST_WEIGHTS: "1 - (y - y0), 1 - (x - x0)",
                },
            ),
            StillRight(BY_CEIL),
            StillRight({"math.floor": "int"}),
            StillRight({"return (": "return np.float32("}),
            Unnamed({"return read(m, y, x)": "return round(read(m, y, x), 4)"}),
            Unnamed({"+ dy * dx": "- dy * dx"}),
        ),
        Answer(
            INTERPOLATED + CALL_READ,
            Slip("axes=xy", {"def f(m, y, x)": "def f(m, x, y)"}),
        ),
    )


POINTS = """
def f(start, end, bins, samples):
    size = (end - start) / bins
    points = []
    for p in range(bins):
        low = start + p * size
        row = [low + (s + 0.5) * size / samples for s in range(samples)]
        points.append(row)
    return points
"""
ALL_AT_ONCE = """
def f(start, end, bins, samples):
    parts = bins * samples
    points = start + (np.arange(parts) + 0.5) * (end - start) / parts
    return points.reshape(bins, samples)
"""
LENGTH_SLIPS = (
    Slip("length=plus_one", {"(end - start)": "(end - start + 1)"}),
    Slip("length=at_least_1", {"(end - start)": "max(end - start, 1)"}),
    Slip("length=end", {"(end - start)": "end"}),
    Slip("length=floored", {"/ bins": "// bins"}),
    Slip("origin=zero", {"start + ": ""}),
)


class TestSamplePoints(ExerciseTests):
    name = "sample_points"
    answers = (
        Answer(
            POINTS,
            *LENGTH_SLIPS,
            *loop_slips("bins", "points.append(row)", "return points"),
            Slip("origin=first_bin", {" + p * size": ""}),
            Unnamed({"p * size": "p * size - 0.5"}),
            Slip("place=edge", {"(s + 0.5)": "s"}),
            Slip("place=half_a_cell", {"(s + 0.5)": "0.5 + s"}),
            Slip("place=whole_bins", {" / samples": ""}),
            Slip(
                "place=end_to_end", {"append(row)": "append(np.linspace(low, low + size, samples))"}
            ),
            Slip("output=flat", {"append": "extend"}),
            Unnamed({"(end - start) / bins": "round((end - start) / bins, 4)"}),
            Unnamed({"low = start": "low = abs(start)"}),
        ),
        Answer(
            ALL_AT_ONCE,
            Slip("place=edge", {" + 0.5": ""}),
        ),
    )


ALIGN = """
def centres(start, end, bins):
    size = (end - start) / bins
    return [start + (p + 0.5) * size for p in range(bins)]

def f(m, box, n, scale):
    x1, y1, x2, y2 = [c * scale - 0.5 for c in box]
    ys, xs = centres(y1, y2, n), centres(x1, x2, n)
    out = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            value = read(m, ys[i], xs[j])
            out[i, j] = value
    return out
"""
EVERY_CELL = """
def read(m, y, x):
    total = 0
    for i in range(int(y // 1), min(int(y // 1) + 2, m.shape[0])):
        for j in range(int(x // 1), min(int(x // 1) + 2, m.shape[1])):
            total += (1 - abs(y - i)) * (1 - abs(x - j)) * m[i, j]
    return total
"""
BY_THE_OPERATOR = """
import opslib

def f(m, box, n, scale):
    return opslib.roi_align(m[None, None], [box], n, scale, 1, aligned=True)[0, 0]
"""
CORNER = "c * scale - 0.5"
UNALIGNED = "shift=none length=at_least_1"

# These put samples outside the map, where each way of reading it does something else.
SLIPS_OF_EVERY_STYLE = (
    Slip("scale=divide", {"c * scale": "c / scale"}),
    Slip("shift=none", {CORNER: "c * scale"}),
    Slip("shift=before", {CORNER: "(c - 0.5) * scale"}),
    Slip("place=edge", {"(p + 0.5)": "p"}),
    Slip("axes=xy", {"x1, y1, x2, y2 =": "y1, x1, y2, x2 ="}),
)


class TestRoiAlign(ExerciseTests):
    name = "roi_align"
    answers = (
        Answer(
            READ + ALIGN,
            *SLIPS_OF_EVERY_STYLE,
            *READING_SLIPS,
            *LENGTH_SLIPS,
            Slip("fills=first_row", {"return out": "    return out"}),
            Slip("place=half_a_cell", {"(p + 0.5)": "0.5 + p"}),
            Slip("scale=ignore", {"c * scale": "c"}),
            Slip("shift=added", {CORNER: "c * scale + 0.5"}),
            Slip(UNALIGNED, {CORNER: "c * scale", "(end - start)": "max(end - start, 1)"}),
            Slip("corners=rounded", {CORNER: f"round({CORNER})"}),
            Slip("corners=rounded", {CORNER: f"int({CORNER})"}),
            Slip("corners=at_zero", {CORNER: f"max({CORNER}, 0)"}),
            Slip("axes=xy", {"ys[i], xs[j]": "xs[i], ys[j]"}),
            Slip("axes=points_xy", {"ys[i], xs[j]": "xs[j], ys[i]"}),
            Slip("place=far_edge", {"p + 0.5": "p + 1"}),
            Slip("output=columns", {"out[i, j]": "out[j, i]"}),
            Slip("output=integers", {"(n, n))": "(n, n), int)"}),
            StillRight({"(n, n))": "(n, n), np.float32)"}),
            StillRight({"(p + 0.5) * size": "p * size + size / 2"}),
            Unnamed({"= value": "= value / n"}),
        ),
        Answer(READ.replace("math.floor", "int") + ALIGN, *SLIPS_OF_EVERY_STYLE),
        Answer(INTERPOLATED + ALIGN, *SLIPS_OF_EVERY_STYLE),
        Answer(
            EVERY_CELL + ALIGN,
            *SLIPS_OF_EVERY_STYLE,
            Slip("axes=xy", {"m[i, j]": "m[j, i]"}),
        ),
        Answer(BY_THE_OPERATOR, Slip(UNALIGNED, {"True": "False"})),
    )
