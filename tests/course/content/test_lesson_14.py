from tests.course.content.answers import Answer, ExerciseTests, Slip, StillRight, Unnamed

FROM_THE_RIGHT = """
from itertools import zip_longest
def f(p, q):
    out = []
    for m, n in zip_longest(p[::-1], q[::-1], fillvalue=1):
        if m == n or n == 1:
            out.append(m)
        elif m == 1:
            out.append(n)
        else:
            raise ValueError
    return out[::-1]
"""
PAIRS = "zip_longest(p[::-1], q[::-1], fillvalue=1)"
MULTIPLE = "elif m and n and max(m, n) % min(m, n) == 0: out.append(max(m, n))\n        else:"


class TestBroadcastShape(ExerciseTests):
    name = "broadcast_shape"
    answers = (
        Answer(
            FROM_THE_RIGHT,
            Slip("aligns_left", {"[::-1]": ""}),
            Slip("drops_extra_axes", {PAIRS: "zip(p[::-1], q[::-1])"}),
            Slip(
                "refuses_other_ranks",
                {"out = []": "out = []\n    if len(p) != len(q): raise ValueError"},
            ),
            Slip("never_refuses", {"raise ValueError": "out.append(max(m, n))"}),
            Slip("never_refuses", {"raise ValueError": "out.append(m)"}),
            Slip("never_refuses", {"raise ValueError": "out.append(n)"}),
            Unnamed({"else:": MULTIPLE}),
            Slip("only_second_stretches", {"elif m == 1": "elif False"}),
            Slip("only_first_stretches", {" or n == 1": ""}),
            Slip("keeps_the_first", {"append(n)": "append(m)"}),
            Slip("larger_than_zero", {"(m)": "(max(m, n))", "(n)": "(max(m, n))"}),
            Slip("backwards", {"out[::-1]": "out"}),
            StillRight({"out[::-1]": "tuple(reversed(out))"}),
            Unnamed({"append(m)": "append(m * n)"}),
            Unnamed({"or n == 1": "or n == 1 or (n == 0 and m > 1)"}),
        ),
    )


RESHAPED = """
def f(w, g, v, eps):
    return w * (g / (v + eps) ** 0.5).reshape(-1, 1, 1, 1)
"""
ONE_BY_ONE = """
def f(w, g, v, eps):
    return [w[i] * g[i] / math.sqrt(v[i] + eps) for i in range(len(w))]
"""


class TestFoldFilters(ExerciseTests):
    name = "fold_filters"
    answers = (
        Answer(
            RESHAPED,
            Slip("no_root", {" ** 0.5": ""}),
            Slip("no_epsilon", {" + eps": ""}),
            Slip("epsilon_outside", {"(v + eps) ** 0.5": "(v**0.5 + eps)"}),
            Slip("no_gamma", {"g /": "1 /"}),
            Slip("multiplies", {"g /": "g *"}),
            Unnamed({"w *": "w /"}),
            Slip("along_the_width", {".reshape(-1, 1, 1, 1)": ""}),
            Slip("along_the_channels", {"-1, 1, 1, 1": "1, -1, 1, 1"}),
            Slip("no_epsilon no_root", {"(v + eps) ** 0.5": "v"}),
            Unnamed({"w *": "w +"}),
        ),
        Answer(ONE_BY_ONE, Slip("one_factor", {"g[i]": "g[0]", "v[i]": "v[0]"})),
    )


LAST_START = """
def f(n, k, s):
    count = -(-n // s)
    extra = max(0, s * (count - 1) + k - n)
    return [extra // 2, (extra + 1) // 2]
"""
HALVES = "extra // 2, (extra + 1) // 2"


class TestSamePadding(ExerciseTests):
    name = "same_padding"
    answers = (
        Answer(
            LAST_START,
            Slip("odd_cell_before", {HALVES: "(extra + 1) // 2, extra // 2"}),
            Slip("loses_the_odd_cell", {"(extra + 1)": "extra"}),
            Slip("all_after", {HALVES: "0, extra"}),
            Slip("half_the_kernel", {HALVES: "k // 2, k // 2"}),
            Slip("ignores_stride", {"s * (count - 1) + k - n": "k - 1"}),
            Slip("ignores_n", {"s * (count - 1) + k - n": "k - s"}),
            Slip("rounds_down", {"-(-n // s)": "n // s"}),
            Slip("one_window_more", {"-(-n // s)": "1 + n // s"}),
            Slip("one_move_more", {"(count - 1)": "count"}),
            Slip("negative", {"max(0, ": "("}),
            StillRight({"-(-n // s)": "(n + s - 1) // s"}),
            Unnamed({"+ k - n": "+ 3 * k - n"}),
        ),
    )
