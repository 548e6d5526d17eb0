from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

PREPARED = """
def f(photo, mean, std):
    h, w, _ = photo.shape
    x = photo / 255
    x = (x - mean) / std
    x = x.transpose(2, 0, 1)
    return x[None]
"""
PLANES_FIRST = """
def f(photo, mean, std):
    x = np.moveaxis(photo, -1, 0).astype(np.float32) / 255
    return np.expand_dims((x - mean[:, None, None]) / std[:, None, None], 0)
"""
MOVE = "transpose(2, 0, 1)"


class TestModelInput(ExerciseTests):
    name = "to_model_input"
    answers = (
        Answer(
            PREPARED,
            Slip("divides_first", {"(x - mean) / std": "x / std - mean"}),
            Slip("stays_channels_last no_batch_axis", {f".{MOVE}": "", "[None]": ""}),
            Slip("leaves_0_to_255", {" / 255": ""}),
            Slip("divides_by_256", {"255": "256"}),
            Slip("scales_last", {" / 255": "", "/ std": "/ std / 255"}),
            Slip("ignores_mean", {" - mean": ""}),
            Slip("ignores_std", {" / std": ""}),
            Slip("ignores_mean ignores_std", {"(x - mean) / std": "x"}),
            Slip("divides_only_the_mean", {"(x - mean)": "x - mean"}),
            Slip("reshapes", {MOVE: "reshape(3, h, w)"}),
            Slip("stays_channels_last", {f".{MOVE}": ""}),
            Slip("swaps_height_and_width", {MOVE: "T"}),
            Slip("transposes_backwards", {"2, 0, 1": "1, 2, 0"}),
            Slip("no_batch_axis", {"[None]": ""}),
            StillRight({"x[None]": "x[None].astype(np.float32)"}),
            Unnamed({"photo / 255": "photo / photo.max()"}),
        ),
        Answer(PLANES_FIRST, Slip("normalizes_the_columns", {"[:, None, None]": ""})),
    )


MEAN = """
def f(x):
    return np.asarray(x.mean(axis=(2, 3)))
"""
SUMMED = """
def f(x):
    n, c, h, w = x.shape
    out = np.zeros((n, c))
    for i in range(n):
        for j in range(c):
            out[i, j] = x[i, j].sum() / (h * w)
    return out
"""


class TestAverage(ExerciseTests):
    name = "global_average_pool"
    answers = (
        Answer(
            MEAN,
            Slip("averages_the_batch", {"(2, 3)": "(0, 2, 3)"}),
            Slip("takes_the_sum", {"mean": "sum"}),
            Slip("takes_the_maximum", {"mean": "max"}),
            Slip("only_down", {"(2, 3)": "2"}),
            Slip("only_across", {"(2, 3)": "-1"}),
            Slip("takes_channels_last", {"(2, 3)": "(1, 2)"}),
            Slip("names_the_axes_to_keep", {"(2, 3)": "(0, 1)"}),
            Slip("reduces_everything", {"axis=(2, 3)": ""}),
            Slip("keeps_the_axes", {"(2, 3)": "(2, 3), keepdims=True"}),
            Slip("squeezes", {"(2, 3)": "(2, 3), keepdims=True).squeeze("}),
            StillRight({"(2, 3)": "2).mean(axis=2"}),
            Unnamed({"x.mean": "abs(x).mean"}),
        ),
        Answer(
            SUMMED,
            Slip("divides_by_the_height", {"(h * w)": "h"}),
            Slip("divides_by_the_height", {"(h * w)": "h * w"}),
        ),
    )


STABLE = """
def f(x):
    e = np.exp(x - x.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)
"""
BY_ROW = """
def f(x):
    rows = []
    for row in x:
        e = [math.exp(score - max(row)) for score in row]
        rows.append([value / sum(e) for value in e])
    return rows
"""
MAXIMUM = "x.max(axis=1, keepdims=True)"
SUM = "e.sum(axis=1, keepdims=True)"


class TestSoftmax(ExerciseTests):
    name = "softmax"
    answers = (
        Answer(
            STABLE,
            Slip("overflows", {f" - {MAXIMUM}": ""}),
            Slip("one_maximum_for_all", {MAXIMUM: "x.max()"}),
            Slip("down_the_columns", {"axis=1": "axis=0"}),
            Slip("sums_the_columns", {"sum(axis=1": "sum(axis=0"}),
            Slip("over_the_whole_table", {"axis=1, keepdims=True": ""}),
            Slip("sums_the_whole_table", {SUM: "e.sum()"}),
            Slip("flat_maximum", {MAXIMUM: "x.max(axis=1)"}),
            Slip("flat_sum", {SUM: "e.sum(axis=1)"}),
            Slip("flat_maximum flat_sum", {", keepdims=True": ""}),
            Slip("overflows flat_sum", {f" - {MAXIMUM}": "", SUM: "e.sum(axis=1)"}),
            Slip("divides_the_scores", {f"np.exp(x - {MAXIMUM})": "x"}),
            Slip("never_divides", {f" / {SUM}": ""}),
            StillRight({"np.exp(": "np.exp(np.float32(", "True))": "True)))"}),
            Slip("clips", {f"x - {MAXIMUM}": "x.clip(-500, 500)"}),
        ),
        Answer(
            BY_ROW,
            Slip("overflows", {" - max(row)": ""}),
        ),
    )
