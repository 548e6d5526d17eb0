from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

SHAPE_EDITED = """
def f(shape, axis, keepdims):
    sizes = list(shape)
    if keepdims:
        sizes[axis] = 1
    else:
        sizes.pop(axis)
    return tuple(sizes)
"""
SHAPE_SLICED = """
def f(shape, axis, keepdims):
    axis = axis % len(shape)
    middle = (1,) if keepdims else ()
    return shape[:axis] + middle + shape[axis + 1:]
"""
SHAPE_LOOP = """
def f(shape, axis, keepdims):
    if axis < 0:
        axis += len(shape)
    sizes = []
    for i, size in enumerate(shape):
        if i != axis:
            sizes.append(size)
        elif keepdims:
            sizes.append(1)
    return sizes
"""
POP = "sizes.pop(axis)"


class TestReducedShape(ExerciseTests):
    name = "reduced_shape"
    answers = (
        Answer(
            SHAPE_EDITED,
            Slip("finds=by_size", {POP: "sizes.remove(shape[axis])"}),
            Unnamed({"(axis)": "()", "[axis]": "[-1]"}),
            Slip("keeps=never", {"if keepdims": "if False"}),
            Slip("keeps=always", {"if keepdims": "if True"}),
            Slip("keeps=opposite", {"if keepdims": "if not keepdims"}),
            Slip("keeps=whole", {"] = 1": "] == 1"}),
            Slip("returns_input", {"tuple(sizes)": "tuple(shape)"}),
            Slip("drops_every_one", {POP: "sizes[axis] = 1; sizes = [n for n in sizes if n != 1]"}),
            Slip("finds=by_size", {POP: "sizes = [n for n in sizes if n != shape[axis]]"}),
            Unnamed({POP: "sizes[axis] = 0; sizes = [n for n in sizes if n]"}),
        ),
        Answer(
            SHAPE_SLICED,
            Slip("finds=slices", {" % len(shape)": ""}),
        ),
        Answer(SHAPE_LOOP, Slip("finds=no_negatives", {"axis < 0": "False"})),
    )


ARGMAX_LOOP = """
def f(x, axis):
    if axis == 0:
        x = x.T
    out = []
    for row in x:
        best, where = -math.inf, 0
        for i in range(len(row)):
            if row[i] > best:
                best, where = row[i], i
        out.append(where)
    return out
"""
ARGMAX_BY_INDEX = """
def f(x, axis):
    lines = x.T if axis == 0 else x
    out = np.zeros(len(lines), int)
    for n, line in enumerate(lines):
        for i in range(1, len(line)):
            if line[i] > line[out[n]]:
                out[n] = i
    return out
"""
ARGMAX_MASK = "f = lambda x, axis: np.argmax(x == x.max(axis, keepdims=True), axis)"
ARGMAX_SORT = "f = lambda x, axis: np.argsort(-x, axis, kind='stable').take(0, axis)"
RESET = "for row in x:\n        best, where = -math.inf, 0"


class TestArgmax(ExerciseTests):
    name = "argmax"
    answers = (
        Answer(
            ARGMAX_LOOP,
            StillRight({"-math.inf, 0": "row[0], 0"}),
            StillRight({"-math.inf, 0": "-math.inf, -1"}),
            Slip("along=other", {"axis == 0": "axis == 1"}),
            Slip("along=always_0", {"axis == 0": "True"}),
            Slip("along=always_1", {"x = x.T": "x.T"}),
            Slip("ties=last", {"> best": ">= best"}),
            Slip("start=zero", {"-math.inf": "0"}),
            Slip("start=minus_one", {"-math.inf": "-1"}),
            Slip("start=fixed", {"-math.inf": "-9999"}),
            Slip("start=fixed", {"-math.inf": "-1e30"}),
            Slip("start=zero", {"-math.inf, 0": "0, -1"}),
            Slip("start=minus_one", {"-math.inf, 0": "-1, -1"}),
            Slip("start=fixed", {"-math.inf, 0": "-1e9, -1"}),
            Slip(
                "scan=carries_best",
                {RESET: "best = -math.inf\n    for row in x:\n        where = 0"},
            ),
            Slip("scan=carries_best", {RESET: "best, where = -math.inf, 0\n    for row in x:"}),
            Slip("scan=never_updates", {"best, where = row[i], i": "where = i"}),
            Slip("scan=but_first", {"range(len": "range(1, len"}),
            Slip("scan=but_last", {"len(row)": "len(row) - 1"}),
            Slip("gives=value", {"append(where)": "append(best)"}),
            Slip("gives=one_entry", {"    return": "        return"}),
            Unnamed({"append(where)": "append(where % 3)"}),
            Unnamed({"> best": "> best + 1e-6"}),
            Unnamed({"return out": "return np.array(out).astype(np.uint8)"}),
        ),
        Answer(
            ARGMAX_BY_INDEX,
            Slip("seeks=smallest", {"] > line": "] < line"}),
            Slip("scan=never_updates", {"line[out[n]]": "line[0]"}),
            Slip("scan=against_neighbour", {"line[out[n]]": "line[i - 1]"}),
            Slip("float_for_integer", {", int)": ")", "[out[n]]": "[int(out[n])]"}),
        ),
        Answer(
            ARGMAX_MASK,
            Slip("along=flat", {"x == x.max(axis, keepdims=True), axis": "x"}),
        ),
        Answer(ARGMAX_SORT),
    )


ARGMIN_LOOP = """
def f(row):
    best, where = math.inf, 0
    for i, value in enumerate(row):
        if value <= best:
            best, where = value, i
    return where
"""
ARGMIN_FROM_FIRST = """
def f(row):
    best, where = row[0], 0
    for i in range(1, len(row)):
        if row[i] <= best:
            best, where = row[i], i
    return where
"""
ARGMIN_REVERSED = "f = lambda row: len(row) - 1 - row[::-1].argmin()"
ARGMIN_SORT = "f = lambda row: np.argsort(-row, kind='stable')[-1]"


class TestArgminLast(ExerciseTests):
    name = "argmin_last"
    answers = (
        Answer(
            ARGMIN_LOOP,
            Slip("ties=first", {"<=": "<"}),
            Slip("start=zero", {"math.inf": "0"}),
            Slip("start=zero", {"math.inf, 0": "0, -1"}),
            Slip("start=fixed", {"math.inf": "10"}),
            Slip("start=fixed", {"math.inf": "1e30"}),
            Slip("start=fixed", {"math.inf, 0": "1000, -1"}),
            Slip("scan=never_updates", {"best, where = value, i": "where = i"}),
            Slip("gives=value", {"return where": "return best"}),
            Slip("gives=from_one", {"enumerate(row)": "enumerate(row, 1)"}),
            Unnamed({"<= best": "<= best + 1e-6"}),
        ),
        Answer(
            ARGMIN_FROM_FIRST,
            Slip("seeks=largest", {"<=": ">="}),
            Slip("scan=never_updates", {"best, where = row[i], i": "where = i"}),
            Slip("scan=against_neighbour", {"<= best": "<= row[i - 1]"}),
            Slip("scan=but_first", {"row[0], 0": "math.inf, 0"}),
            Slip("scan=but_last", {"len(row)": "len(row) - 1"}),
        ),
        Answer(ARGMIN_REVERSED, Slip("gives=from_end", {"len(row) - 1 - ": ""})),
        Answer(ARGMIN_SORT),
        Answer("f = lambda row: np.where(row == row.min())[0][-1]"),
    )
