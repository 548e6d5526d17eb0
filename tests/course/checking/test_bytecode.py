import pytest

from opslib.course import check
from tests.course.checking.helpers import define


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "'Doc.'",
        "return ...",
        "raise NotImplementedError",
        "raise NotImplementedError('Later.')",
    ],
)
def test_other_stubs_are_not_tried_yet(body):
    assert check("argmax", define(f"def f(x, axis): {body}")).status == "untried"


def test_a_function_that_only_sometimes_raises_is_no_stub():
    source = "def f(x, axis):\n if axis: raise NotImplementedError\n return x"
    assert check("argmax", define(source)).status == "failed"


RIGHT = "m.reshape(len(m) // n, n, -1, n).max(axis=(1, 3))"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (f"def f(m, n):\n for _ in m: pass\n return {RIGHT}", "`for`"),
        (f"def f(m, n):\n i = 3\n while i: i -= 1\n return {RIGHT}", "`while`"),
        (
            f"def f(m, n):\n i = 3\n while i:\n  try: i -= 1\n  except: pass\n return {RIGHT}",
            "`while`",
        ),
        (f"f = lambda m, n: [row for row in {RIGHT}]", "comprehension"),
        (f"f = lambda m, n: list(map(list, {RIGHT}))", "`map`"),
        (f"f = lambda m, n: np.vectorize(float)({RIGHT})", "vectorize"),
        (f"g = np.vectorize(float)\nf = lambda m, n: g({RIGHT})", "vectorize"),
        (f"f = lambda m, n: np.apply_along_axis(np.copy, 0, {RIGHT})", "apply_along_axis"),
        (f"g = lambda a: list(r for r in a)\nf = lambda m, n: g({RIGHT})", "comprehension"),
        (
            "from functools import cache\ng = cache(lambda n: [*(i for i in range(n))])\n"
            f"f = lambda m, n: g(n) and {RIGHT}",
            "comprehension",
        ),
        (f"def f(m, n, d=1): return f(m, n, 0) if d else {RIGHT}", "recursion"),
        (f"g = lambda *a: f(*a, 0)\nf = lambda m, n, d=1: g(m, n) if d else {RIGHT}", "recursion"),
        (f"def f(m, n):\n def g(d): return g(0) if d else {RIGHT}\n return g(1)", "recursion"),
    ],
)
def test_a_loop_is_found_wherever_it_hides(source, words):
    result = check("max_pool_no_loop", define(source))
    assert result.labels == ["python_loop"] and words in result.mistake


@pytest.mark.parametrize(
    "source",
    [
        f"def f(m, n):\n 'for each block, while'\n map = {RIGHT}\n return map",
        f"def f(m, n):\n try: m.nothing\n except Exception: pass\n n = n or 1\n return {RIGHT}",
        f"def f(m, n):\n with np.errstate(): out = {RIGHT}\n return out if n else m",
        f"g = lambda a: a\nf = lambda m, n: g(g({RIGHT}))",
        f"from numpy import pad\nf = lambda m, n: pad({RIGHT}, 0)",
    ],
)
def test_what_only_looks_like_a_loop_passes(source):
    assert check("max_pool_no_loop", define(source)).passed
