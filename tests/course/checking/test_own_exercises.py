"""An author's own `Exercise`."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from opslib.course import Exercise, Mistake, check, hint, solution
from opslib.course.checking import runner
from opslib.course.checking.records import RECORD_TYPE
from tests.course.checking.helpers import SIZES, define, forgets_the_first, output_size


def test_a_known_mistake_gets_its_docstring_and_the_smallest_case():
    def mine(n, kernel, stride):
        return len(range(kernel, n, stride))

    assert repr(check(SIZES, mine)) == (
        "✗ output_size: not right yet\n"
        "With `n = 5`, `kernel = 3` and `stride = 1`, you return `2`, and the answer is `3`.\n"
        "You count the moves of the window. Add 1 for where it starts.\n"
        "To watch it run, line by line:\n"
        "    explore.step(mine, 5, 3, 1)"
    )
    assert check(SIZES, mine).labels == ["forgets_the_first"]


def test_right_unknown_and_untried_answers():
    assert "Right on all 2 inputs." in repr(check(SIZES, output_size))
    assert check(SIZES, lambda n, kernel, stride: n // kernel).mistake is None
    assert check(SIZES, lambda n, kernel, stride: ...).status == "untried"
    assert "`n, kernel, stride`" in check(SIZES, lambda n: n).mistake


def test_hint_and_solution():
    assert "1. Draw n = 5." in repr(hint(SIZES))
    assert repr(solution(SIZES)).startswith("def output_size(n, kernel, stride):\n")
    bare = Exercise(define("def f(x): return -x"), [(1,)])
    assert repr(hint(bare)) == "f has no hints"
    assert "no source code" in repr(solution(bare))


def test_drawn_cases_are_the_same_every_time():
    def draw(rng):
        return rng.randint(5, 99), rng.randint(1, 5), rng.randint(1, 3)

    first, second = Exercise(output_size, draw), Exercise(output_size, draw)
    assert [case.arguments for case in first.cases] == [p.arguments for p in second.cases]
    assert "Right on all 100 inputs." in repr(check(first, output_size))


def test_cases_can_come_from_an_iterator():
    exercise = Exercise(output_size, itertools.product(range(4, 9), [2, 3], [1, 2]))
    assert "Right on all 20 inputs." in repr(check(exercise, output_size))


def test_an_exercise_with_the_name_of_a_lessons_is_kept_apart():
    own = Exercise(define("def largest(x): return x", "largest"), [(1,)], hints=["Mine."])
    data, _ = check(own, abs)._repr_mimebundle_()
    assert data[RECORD_TYPE]["exercise"] == "largest (own)"
    assert repr(hint(own)).startswith("largest (own): hint 1 of 1\n1. Mine.")
    assert check("largest", max).exercise == "largest"


def test_an_edited_solution_keeps_its_closure_and_may_swap_names():
    gap = 10

    def spread(low: "Unknown", high):  # noqa: F821
        """Return `high - low`, and the gap."""
        return high - low + gap

    swaps = Mistake("swaps", "You swap them.", {"high -": "low -", "low +": "high +"})
    exercise = Exercise(spread, [(1, 5), (2, 9)], mistakes=[swaps])
    assert check(exercise, lambda a, b: 10 + a - b).labels == ["swaps"]


def test_an_edit_needs_the_solutions_source():
    with pytest.raises(ValueError, match="no source code of f"):
        Exercise(define("def f(x): return -x"), [(1,)], mistakes=[Mistake("a", "A.", {"-": ""})])


@pytest.mark.parametrize(
    "arguments", [("", "A.", {}), ("a", None, {}), ("a", "A.", ["-"]), ("a", "A.", {"1": 0})]
)
def test_a_malformed_mistake_is_refused(arguments):
    with pytest.raises((TypeError, ValueError), match="Mistake: "):
        Mistake(*arguments)


def test_a_check_of_something_else_says_how_to_pass_an_authors_exercise():
    with pytest.raises(TypeError, match=r"type function. For one made with Exercise\(...\)"):
        check(output_size, SIZES)
    with pytest.raises(ValueError, match="pass its variable"):
        check("output_size", output_size)


def test_the_function_is_only_ever_called_on_the_authors_cases():
    def trace(square):
        return np.trace(square)

    shapes = set()

    def mine(square):
        shapes.add(square.shape)
        return square.sum()

    result = check(Exercise(trace, [(np.ones((5, 5)),), (np.ones((3, 3)),)]), mine)
    assert shapes == {(3, 3), (5, 5)} and result.example[0].shape == (3, 3)


def test_a_later_change_to_the_authors_data_does_not_reach_the_exercise():
    row = [1, 2]
    exercise = Exercise(sum, [(row,)])
    row.append(3)
    assert check(exercise, lambda row: 3)


def same(value):
    return value


VALUES = [
    "<b>`text`",
    "",
    True,
    2j,
    b"bytes",
    10**30,
    float("nan"),
    -np.inf,
    np.float32(0.1),
    (),
    {},
    {3, 1},
    ("a", 1, None),
    [[1], [2, 3]],
    {"stride": (1, 2), "mode": "same", "x": np.array([0.5])},
    np.array(3.5),
    np.zeros((0, 3)),
    np.array([True, False]),
    np.array([1, 200], np.uint8),
    np.array([0.1, np.nan, -np.inf], np.float16),
    np.array([1j, 2]),
    np.array(["a", "bc"]),
    np.ones((1,) * 6),
    (np.ones(2), np.zeros(3)),
]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_any_reasonable_value_can_be_an_argument_and_an_answer(value):
    def mine(value):
        return "wrong"

    exercise = Exercise(same, [(value,)])
    assert check(exercise, same)
    result = check(exercise, mine)
    assert not result.passed and "<b>`" not in result._repr_html_()

    names = {"np": np, "mine": mine, "explore": SimpleNamespace(step=lambda _, value: value)}
    again = eval(repr(result).splitlines()[-1].strip(), names)
    assert type(again) is type(value) and repr(again) == repr(value)


def test_none_can_be_an_answer():
    def position(row, wanted):
        return row.index(wanted) if wanted in row else None

    exercise = Exercise(position, [(["a"], "a"), (["a"], None)])
    assert check(exercise, position)
    card = repr(check(exercise, lambda row, wanted: 0))
    assert "you return `0`, and the answer is `None`" in card


def test_floats_inside_other_values_need_only_be_close():
    def halves(x):
        return {"name": "half", "values": (x / 2, x / 2)}

    exercise = Exercise(halves, [(0.3,)])
    assert check(exercise, lambda x: {"values": np.float32([x, x]) / 2, "name": "half"})
    assert not check(exercise, lambda x: {"values": [x, x], "name": "half"})


def test_a_function_can_be_an_argument():
    def twice(function, x):
        return function(function(x))

    def once(function, x):
        return function(x)

    card = repr(check(Exercise(twice, [(eval("lambda x: x + 1"), 1)]), once))
    assert "`function = <function <lambda>>`" in card and "explore.step" not in card


def test_cases_may_leave_out_an_argument_that_has_a_default():
    def scaled(x, by=2):
        return x * by

    exercise = Exercise(scaled, [(3,), (3, 5)])
    assert check(exercise, scaled)
    assert "leave out `by`" in check(exercise, lambda x, by: x * by).mistake


def test_a_change_deep_in_an_argument_is_found():
    def mine(options):
        return options["sizes"].pop()

    exercise = Exercise(define("def f(options): return options['sizes'][-1]"), [({"sizes": [4]},)])
    assert check(exercise, mine).labels == ["changed_input"]


def mistake(body, name="wrong", sentence="Why."):
    return define(f"def {name}(n, kernel, stride):\n {sentence!r}\n {body}", name)


def solving(body):
    return define(f"def f(x):\n {body}")


CASES = [(5, 3, 1), (7, 3, 2)]
COUNTER = itertools.count()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((output_size, [(5, 3, 0)]), "`stride = 0`, the solution output_size raises on its own"),
        ((lambda x: x, [(1,)]), "a short name from `def`"),
        ((3, CASES), "the solution must be a function"),
        ((output_size, []), "has no cases"),
        ((output_size, CASES * 501), "more than 1,000 cases"),
        ((output_size, 5), "cases must be a list"),
        ((same, [3, 4]), r"\(x,\) with a comma for one"),
        ((output_size, [[5, 3, 1]]), r"must be a tuple of arguments. Write \(x, size\) for two"),
        ((same, zip(itertools.count())), "more than 1,000 cases"),
        ((same, lambda rng: (np.random.rand(2),)), "gives other ones each time"),
        ((same, lambda rng: (rng.normal(),)), "no `normal`. For arrays, use np.random.default_rng"),
        ((same, lambda rng: rng.random()), "each case must be a tuple"),
        ((same, lambda: (1,)), "takes 0 positional arguments but 1 was given"),
        ((same, [((n for n in [1]),)]), "cannot pickle 'generator'"),
        ((output_size, [(5, 3)]), "(?s)raises on its own case.*missing 1 .* 'stride'"),
        ((solving("print(x)"), [(1,)]), "Is a `return` missing"),
        ((solving("return x.pop()"), [([1],)]), r"`x = \[1\]`, the solution f changes an argument"),
        ((solving("yield x"), [(1,)]), "type generator, and not .* values that `==` compares"),
        ((solving("return np.zeros(10_001)"), [(1,)]), r"shape \(10001,\).*at most 10,000"),
        ((solving("return next(x())"), [(lambda: COUNTER,)]), "another answer each time"),
        ((solving("while True: pass"), [(1,)]), "never ends"),
        ((solving("return input()"), [(1,)]), r"calls `input\(\)`"),
    ],
)
def test_a_fault_in_the_solution_or_the_cases_is_refused_at_once(arguments, words, monkeypatch):
    monkeypatch.setattr(runner, "LINES_A_CALL", 20_000)
    with pytest.raises((TypeError, ValueError), match=words):
        Exercise(*arguments)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mistakes": [mistake("return 3")]}, "the mistake wrong is never wrong"),
        ({"mistakes": [mistake("return 0", sentence="")]}, "needs a docstring"),
        ({"mistakes": [mistake("return 0", sentence="x" * 2001)]}, "sentence of at most 2,000"),
        ({"mistakes": [mistake("return kernal")]}, "(?s)raises on every case.*NameError"),
        ({"mistakes": [forgets_the_first, mistake("return 2")]}, "tells them apart"),
        (
            {"mistakes": [mistake("return 0"), mistake("return 1", sentence="Other.")]},
            "two mistakes have the name",
        ),
        ({"mistakes": [define("def f(n): 'Why.'")]}, "(?s)raises on every case.*3 were given"),
        ({"mistakes": forgets_the_first}, "mistakes must be a list"),
        ({"mistakes": ["You forget."]}, "must be a function"),
        ({"mistakes": [Mistake("a", "A.", {"padding": ""})]}, "edits 'padding', which is not in"),
        ({"mistakes": [Mistake("a", "A.", {"windows": ""})]}, "edits 'windows'"),  # the docstring
        ({"mistakes": [Mistake("a", "A.", {})]}, "has no edits"),
        ({"mistakes": [Mistake("a", "A.", {"+ 1": "+"})]}, "is not Python"),
        ({"mistakes": [Mistake("a", "A.", {"+ 1": "+ 2 - 1"})]}, "is never wrong"),
        ({"mistakes": [Mistake("a", "", {" + 1": ""})]}, "needs a sentence"),
        ({"hard": [5]}, "each case must be a tuple"),
        ({"raises": "ValueError"}, "must be a built-in error"),
        ({"hints": "Draw it."}, "hints must be a list"),
        ({"hints": [1]}, "each hint must be a string"),
    ],
)
def test_a_fault_in_the_mistakes_or_the_hints_is_refused_at_once(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Exercise(output_size, CASES, **options)
