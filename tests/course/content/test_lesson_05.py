from tests.course.content.answers import (
    Answer,
    ExerciseTests,
    Slip,
    StillRight,
    Unnamed,
    loop_slips,
)

MIRRORED = """
def f(value):
    return math.floor(value + 0.5) if not value < 0 else math.ceil(value - 0.5)
"""
BY_SIGN = """
def f(value):
    sign = -1 if value < 0 else 1
    return sign * int(abs(value) + 0.5)
"""
BY_FRACTION = """
def f(value):
    whole = int(value)
    if value - whole >= 0.5:
        return whole + 1
    if value - whole <= -0.5:
        return whole - 1
    return whole
"""
SIGNED = "sign * int(abs(value) + 0.5)"


class TestRoundHalfAway(ExerciseTests):
    name = "round_half_away"
    answers = (
        Answer(
            MIRRORED,
            Slip("rounding=floor_below_zero", {"ceil": "floor"}),
            Slip("rounding=half_up", {"value < 0": "False"}),
            Slip("rounding=half_to_zero", {"value < 0": "value > 0"}),
            Unnamed({"math.ceil": "round", "math.floor": "round"}),
            Slip("float_for_integer", {"math.": "np."}),
            StillRight({"value < 0": "value <= 0"}),
        ),
        Answer(
            BY_SIGN,
            Slip("sign=lost", {"sign * ": ""}),
            Slip("rounding=half_even", {SIGNED: "round(value)"}),
            Slip("rounding=add_half", {SIGNED: "int(value + 0.5)"}),
            Slip("rounding=truncate", {" + 0.5": ""}),
            Slip("rounding=floor", {SIGNED: "math.floor(value)"}),
            Slip("rounding=ceil", {SIGNED: "math.ceil(value)"}),
            Unnamed({"abs(value)": "np.float32(abs(value))"}),
        ),
        Answer(
            BY_FRACTION,
            Slip("rounding=half_to_zero", {">=": ">", "<=": "<"}),
            Slip("rounding=half_up", {"<=": "<"}),
            Slip("rounding=truncate_below_zero", {"whole - 1": "whole"}),
        ),
    )


EDGES = """
def f(first, last, count):
    length = last - first + 1
    size = length / count
    bins = []
    for p in range(count):
        start = first + math.floor(p * size)
        stop = first + math.ceil((p + 1) * size)
        bins.append((start, stop))
    return bins
"""
WHOLE_NUMBERS = """
def f(a, b, n):
    length = b - a + 1
    return [(a + p * length // n, a + ((p + 1) * length + n - 1) // n) for p in range(n)]
"""
START = "first + math.floor(p * size)"
STOP = "first + math.ceil((p + 1) * size)"
APPEND = "bins.append((start, stop))"
LENGTH = "last - first + 1"

# These edit the lines that cut a side, which the answers to both exercises share.
CUTTING_SLIPS = (
    Slip("end=exclusive", {LENGTH: "last - first"}),
    Slip("end=exclusive", {LENGTH: "max(last - first, 1)"}),
    Slip("edges=floor", {"math.ceil((": "int(("}),
    Slip("edges=inward", {"floor(p": "ceil(p", "ceil((": "floor(("}),
    Slip("edges=nearest", {"math.floor(p": "round(p", "math.ceil((": "round(("}),
    Slip("edges=stop_included", {STOP: STOP + " + 1"}),
    Slip("edges=stop_short", {STOP: STOP + " - 1"}),
    Slip("edges=floor_plus_1", {"math.ceil((": "1 + int(("}),
    Slip("edges=whole_size", {"length / count": "length // count"}),
    Slip("origin=zero", {"= first + ": "= "}),
)
OTHER_ARITHMETIC = (
    StillRight({"length / count": "np.float32(length) / count"}),
    StillRight({"(p + 1) * size": "p * size + size"}),
    StillRight({"(p + 1) * size": "(p + 1) / count * length"}),
    StillRight({START: "math.floor(np.linspace(first, last + 1, count + 1)[p])"}),
    StillRight({STOP: "math.ceil(first + (p + 1) * size)"}),
)


class TestBinEdges(ExerciseTests):
    name = "bin_edges"
    answers = (
        Answer(
            EDGES,
            *CUTTING_SLIPS,
            *OTHER_ARITHMETIC,
            *loop_slips("count", APPEND, "return bins"),
            Slip("origin=truncated", {START: "int(first + p * size)"}),
            Unnamed({"math.floor": "", "math.ceil": ""}),
            Slip("float_for_integer", {"math.": "np."}),
            Unnamed({"length / count": "round(length / count, 2)"}),
            Unnamed({APPEND: "bins.append((max(start, 0), stop))"}),
            Slip("edges=ceil", {"math.floor(p": "math.ceil(p"}),
            Slip("edges=same_size", {STOP: "start + math.ceil(size)"}),
        ),
        Answer(WHOLE_NUMBERS, Slip("edges=floor", {" + n - 1": ""})),
    )


SETTING_UP = """
def nearest(value):
    return math.floor(value + 0.5) if value >= 0 else math.ceil(value - 0.5)

def clip(ends, low, high):
    return [min(max(end, low), high) for end in ends]

def edges(first, last, count):
    length = last - first + 1
    size = length / count
    bins = []
    for p in range(count):
        start = first + math.floor(p * size)
        stop = first + math.ceil((p + 1) * size)
        bins.append((start, stop))
    return bins

def f(feature_map, box, n, scale):
    height, width = feature_map.shape
    x1, y1, x2, y2 = [nearest(c * scale) for c in box]
    rows, columns = edges(y1, y2, n), edges(x1, x2, n)
    out = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            top, bottom = clip(rows[i], 0, height)
            left, right = clip(columns[j], 0, width)
"""
BY_SIZE = f"""{SETTING_UP}
            cells = feature_map[top:bottom, left:right]
            if cells.size:
                out[i, j] = cells.max()
    return out
"""
BY_COMPARING = f"""{SETTING_UP}
            if top < bottom and left < right:
                out[i, j] = feature_map[top:bottom, left:right].max()
    return out
"""
BY_LOOPING = f"""{SETTING_UP}
            best = -np.inf
            for y in range(top, bottom):
                for x in range(left, right):
                    best = max(best, feature_map[y, x])
            out[i, j] = best if top < bottom and left < right else 0
    return out
"""
CORNER = "nearest(c * scale)"
CUT = "    rows, columns = edges"
CLIP_ROWS = "clip(rows[i], 0, height)"
CLIP_COLUMNS = "clip(columns[j], 0, width)"
UNLESS_EMPTY = " if top < bottom and left < right else 0"
SWAPPED_SLICES = {"top:bottom, left:right": "left:right, top:bottom"}


def clipped_by(expression):
    """Both sides' clips, from one expression in START, STOP and SIZE."""
    edits = {}
    for old, bin_, size in (CLIP_ROWS, "rows[i]", "height"), (CLIP_COLUMNS, "columns[j]", "width"):
        new = expression.replace("START", f"{bin_}[0]").replace("STOP", f"{bin_}[1]")
        edits[old] = new.replace("SIZE", size)
    return edits


def before_cutting(line):
    return {CUT: f"    {line}\n{CUT}"}


def sliced_first(rows, columns):
    return {
        "edges(y1, y2, n), edges(x1, x2, n)": (
            "edges(0, region.shape[0] - 1, n), edges(0, region.shape[1] - 1, n)"
        ),
        "feature_map[top": "region[top",
        **before_cutting(f"region = feature_map[{rows}, {columns}]"),
    }


# However a bin is read, these are told the same thing.
SLIPS_OF_EVERY_STYLE = (
    Slip("rounding=half_even", {CORNER: "round(c * scale)"}),
    Slip("corners=yxyx", {"x1, y1, x2, y2 =": "y1, x1, y2, x2 ="}),
    Slip("clip=other_side", {"height, width =": "width, height ="}),
    Slip("clip=none", clipped_by("START, STOP")),
    Slip("output=transposed", {"out[i, j]": "out[j, i]"}),
)


class TestRoiPool(ExerciseTests):
    name = "roi_pool"
    answers = (
        Answer(
            BY_SIZE,
            *SLIPS_OF_EVERY_STYLE,
            *CUTTING_SLIPS,
            *OTHER_ARITHMETIC,
            Slip("fills=first_row", {"return out": "    return out"}),
            Slip(
                "rounding=half_even start=zero",
                {CORNER: "round(c * scale)", ".max()": ".max(initial=0)"},
            ),
            Slip("scale=divide", {"c * scale": "c / scale"}),
            Slip("scale=ignore", {"c * scale": "c"}),
            Slip("scale=after_rounding", {CORNER: "int(nearest(c) * scale)"}),
            Slip("scale=after_rounding", {"c * scale": "nearest(c) * scale"}),
            Slip("rounding=truncate", {CORNER: "int(c * scale)"}),
            Slip("rounding=add_half", {CORNER: "int(c * scale + 0.5)"}),
            Slip("rounding=half_up", {CORNER: "math.floor(c * scale + 0.5)"}),
            Slip("rounding=floor", {CORNER: "math.floor(c * scale)"}),
            Slip("rounding=truncate_below_zero", {"ceil(value - 0.5": "ceil(value"}),
            Slip("rounding=floor_below_zero", {"ceil(value": "floor(value"}),
            Slip("corners=slices_xy", SWAPPED_SLICES),
            Slip("corners=slices_xy", SWAPPED_SLICES | clipped_by("max(START, 0), max(STOP, 0)")),
            Slip("corners=slices_xy", SWAPPED_SLICES | {"= clip": "= np.clip"}),
            Slip("corners=xywh", {"in box]": "in (*box[:2], box[0] + box[2], box[1] + box[3])]"}),
            Slip("clip=box", sliced_first("y1:y2 + 1", "x1:x2 + 1")),
            Slip("clip=box", sliced_first("max(y1, 0):y2 + 1", "max(x1, 0):x2 + 1")),
            Slip(
                "clip=box",
                before_cutting(
                    "x1, x2 = np.clip([x1, x2], 0, width - 1); "
                    "y1, y2 = np.clip([y1, y2], 0, height - 1)"
                ),
            ),
            Slip(
                "clip=box",
                before_cutting(
                    "x1, y1, x2, y2 = max(x1, 0), max(y1, 0), min(x2, width - 1), "
                    "min(y2, height - 1)"
                ),
            ),
            Slip("clip=none", clipped_by("max(START, 0), min(STOP, SIZE)")),
            Slip("clip=one_short", clipped_by("clip([START, STOP], 0, SIZE - 1)")),
            Slip(
                "clip=start_to_last",
                clipped_by("np.clip(START, 0, SIZE - 1), np.clip(STOP, 0, SIZE)"),
            ),
            Slip("clip=other_side", {"0, height)": "0, width)"}),
            Slip("empty=error", {"if cells.size": "if True"}),
            Slip("output=mean", {".max()": ".mean()"}),
            Slip("output=integers", {"(n, n))": "(n, n), int)"}),
            StillRight({"(n, n))": "(n, n), np.float32)"}),
            StillRight({"return out": "return out.tolist()"}),
            StillRight(clipped_by("max(START, 0), max(STOP, 0)")),
            Unnamed({".max()": ".max() + (n == 3)"}),
            Unnamed({CORNER: "round(c * scale) + (height == 6)"}),  # nearly a known mistake
        ),
        Answer(
            BY_COMPARING,
            *SLIPS_OF_EVERY_STYLE,
            Slip("corners=slices_xy", SWAPPED_SLICES),
            Slip("clip=none", clipped_by("START, min(STOP, SIZE)")),
        ),
        Answer(
            BY_LOOPING,
            *SLIPS_OF_EVERY_STYLE,
            Slip("corners=slices_xy", {"[y, x]": "[x, y]"}),
            Slip("start=zero", {"-np.inf": "0"}),
            Slip("empty=minus_infinity", {UNLESS_EMPTY: ""}),
        ),
    )
