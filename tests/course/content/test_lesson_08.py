from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

BROADCAST = """
def f(buffer, shape, strides, offset):
    rows = np.arange(shape[0])[:, None]
    columns = np.arange(shape[1])
    places = offset + rows * strides[0] + columns * strides[1]
    return buffer[places]
"""
STRIDED = """
def f(buffer, shape, strides, offset):
    in_bytes = np.multiply(strides, buffer.itemsize)
    return np.lib.stride_tricks.as_strided(buffer[offset:], shape, in_bytes)
"""
INDICES = """
def f(buffer, shape, strides, offset):
    i, j = np.indices(shape)
    return buffer.take(offset + i * strides[0] + j * strides[1])
"""


class TestPull(ExerciseTests):
    name = "pull_no_loop"
    answers = (
        Answer(
            BROADCAST,
            Slip("column=missing", {"[:, None]": ""}),
            Slip("returns_the_places", {"buffer[places]": "places"}),
            Slip("start=zero", {"offset + ": ""}),
            Slip("steps=flat", {"strides[0]": "shape[1]", " * strides[1]": ""}),
            Slip("steps=width", {"strides[0]": "shape[1]"}),
            Slip("steps=unit_column", {" * strides[1]": ""}),
            Slip("steps=swapped", {"[0] + columns * strides[1]": "[1] + columns * strides[0]"}),
            Slip("unit=times_itemsize", {"* strides": "* buffer.itemsize * strides"}),
            Slip(
                "unit=over_itemsize",
                {"    rows =": "    strides = np.array(strides) // buffer.itemsize\n    rows ="},
            ),
            Slip("output=flat", {"[places]": "[places.ravel()]"}),
            Slip("output=transposed", {"[:, None]": "", "(shape[1])": "(shape[1])[:, None]"}),
            Unnamed({"buffer[places]": "buffer[places - 1]"}),
        ),
        Answer(STRIDED, Slip("unit=as_strided", {"shape, in_bytes": "shape, strides"})),
        Answer(INDICES),
    )


MASKED = """
def f(scores, labels, k):
    n, c = scores.shape
    true = scores[np.arange(n), labels][:, None]
    lower = np.arange(c) < labels[:, None]
    ahead = (scores > true) | ((scores == true) & lower)
    hits = ahead.sum(axis=1) < k
    return hits.mean()
"""
SORTED = """
def f(scores, labels, k):
    top = np.argsort(-scores, kind="stable")[:, :k]
    return (top == labels[:, None]).any(axis=1).mean()
"""
TOP = 'np.argsort(-scores, kind="stable")[:, :k]'
FLAT_SCORES = {"labels][:, None]": "labels]"}
FLAT_LABELS = {"< labels[:, None]": "< labels"}


class TestAccuracy(ExerciseTests):
    name = "accuracy_no_loop"
    largest_example = 24  # a sort of fewer values may keep ties in order by chance
    answers = (
        Answer(
            MASKED,
            Slip("column=scores", FLAT_SCORES),
            Slip("column=labels", FLAT_LABELS),
            Slip("column=scores column=labels", FLAT_SCORES | FLAT_LABELS),
            Slip("column=sums_samples", {"axis=1": "axis=0"}),
            Slip("column=sums_all", {"axis=1": ""}),
            Slip("ties=last", {"(c) <": "(c) >"}),
            Slip("ties=correct", {" | ((scores == true) & lower)": ""}),
            Slip("ties=wrong", {"(c) <": "(c) !="}),
            Slip("ties=itself_too", {" & lower": ""}),
            Slip("best=lowest", {"scores > true": "scores < true"}),
            Slip("top=one", {"< k": "== 0"}),
            Slip("top=more", {"< k": "<= k"}),
            Slip("top=fewer", {"(c) <": "(c) <="}),
            Slip("gives=count", {".mean()": ".sum()"}),
            Slip("gives=percent", {".mean()": ".mean() * 100"}),
            Slip("gives=over_classes", {".mean()": ".sum() / c"}),
            StillRight({"scores == true": "scores >= true"}),
        ),
        Answer(
            SORTED,
            Slip("gives=over_k", {".any(axis=1)": ""}),
            Slip("ties=unstable", {', kind="stable"': ""}),
            Slip("ties=unstable_reversed", {TOP: "np.argsort(scores)[:, -k:]"}),
        ),
    )


RESHAPED = """
def f(m, size):
    h, w = m.shape
    shape = h // size, size, w // size, size
    blocks = m.reshape(shape)
    return blocks.max(axis=(1, 3))
"""
WINDOWED = """
def f(m, size):
    windows = np.lib.stride_tricks.sliding_window_view(m, (size, size))
    return windows[::size, ::size].max(axis=(2, 3))
"""
SHAPE = "h // size, size, w // size, size"
SIZES_FIRST = {SHAPE: "size, h // size, size, w // size"}


class TestMaxPool(ExerciseTests):
    name = "max_pool_no_loop"
    largest_example = 16
    answers = (
        Answer(
            RESHAPED,
            Slip("blocks=runs", {SHAPE: "h // size, w // size, size, size", "(1, 3)": "(2, 3)"}),
            Slip("blocks=scattered", SIZES_FIRST),
            Slip("blocks=scattered", {**SIZES_FIRST, "(1, 3)": "(0, 2)"}),
            Slip("blocks=other_side", {"h, w =": "w, h ="}),
            Slip("blocks=across", {"(1, 3)": "(0, 2)"}),
            Slip("blocks=across", {"(1, 3)": "(2, 3)"}),
            Slip("blocks=across", {"(1, 3)": "1).max(axis=1"}),
            Slip("blocks=only_down", {"(1, 3)": "1"}),
            Slip("blocks=only_down", {"(1, 3)": "-1"}),
            Slip("blocks=everything", {"axis=(1, 3)": ""}),
            Unnamed({".max(axis=(1, 3))": "[:, 0, :, 0]"}),
            Slip("blocks=always_two", {SHAPE: "h // 2, 2, w // 2, 2"}),
            Slip("pool=mean", {"max": "mean"}),
            Slip("pool=sum", {"max": "sum"}),
            StillRight({"(1, 3)": "3).max(axis=1"}),
            Unnamed({"(1, 3)": "(1, 3), initial=-1e9"}),
        ),
        Answer(WINDOWED),
    )
