"""What a card says, and that it is true."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

from opslib.course import Exercise, check, exercising, hint, solution
from opslib.course.content import EXERCISES
from tests.course.checking.helpers import define, last_wins


def test_an_exception_is_shown_at_the_learners_line():
    def mine(x, axis):
        return np.take(x, 99)

    result = check("argmax", mine)
    assert "in mine: return np.take(x, 99)\n    IndexError" in repr(result)
    assert result.mistake is None and result.example[0].size == 1


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (
            lambda x, axis: "0",
            "you return `'0'`, and the answer is `[0]`",
        ),
        (lambda x, axis: (i for i in x), "a value of type generator"),
        (lambda x, axis: [[0], [0, 1]], "Here, return a result of shape (1,)"),
        (lambda x, axis: x.argmax(axis)[None, None], "wrong shape"),
        (lambda x, axis: np.zeros(10**6), "shape (1000000,)"),
        (lambda x, axis: np.zeros((0, 3)), "wrong shape"),
        (lambda x, axis: np.zeros((1,) * 9), "wrong shape"),
        (lambda x, axis: x.argmax(axis) * np.nan, "NaN"),
        (lambda x, axis: print(x.argmax(axis)), "You return nothing"),
        (lambda x, axis: __import__("sys").exit(), "SystemExit"),
        (lambda x: x, "x, axis"),
        (define("def f(x, axis): return f(x, axis)"), "RecursionError"),
    ],
)
def test_a_broken_function_gets_a_plain_message(function, words):
    result = check("argmax", function)
    assert not result.passed and words in repr(result) and len(repr(result)) < 1000


def test_the_stepper_line_holds_the_example():
    result = check("argmax", last_wins)
    line = repr(result).splitlines()[-1].strip()
    names = {"np": np, "last_wins": last_wins, "explore": SimpleNamespace(step=lambda *call: call)}
    function, x, axis = eval(line, names)
    assert function is last_wins and axis == result.example[1] and x.size == 2
    np.testing.assert_array_equal(x, result.example[0], strict=True)


def test_the_learners_text_stays_text():
    def mine(x, axis):
        print("<script>")
        raise ValueError("<script>")

    html = check("argmax", mine)._repr_html_()
    assert "<script>" not in html and html.count("&lt;script&gt;") == 3


def test_a_result_is_true_only_if_it_passed():
    assert check("largest", max) and not check("largest", min)


def test_each_call_gives_one_more_hint(monkeypatch):
    monkeypatch.setattr(exercising, "hints_given", exercising.Counter())
    shown = [repr(hint("pull")) for _ in range(4)]
    assert [sum(text in card for text in EXERCISES["pull"].hints) for card in shown] == [1, 2, 3, 3]


@pytest.mark.parametrize("call", [hint, solution, lambda name: check(name, max)])
def test_an_unknown_name_lists_the_near_ones(call):
    with pytest.raises(ValueError, match="Did you mean roi_pool"):
        call("roipool")
    with pytest.raises(ValueError, match="There are: largest"):
        call("zzz")
    with pytest.raises(TypeError, match="name in quotes"):
        call(max)


def test_a_result_in_place_of_the_function_is_explained():
    with pytest.raises(TypeError, match="Leave out its brackets"):
        check("largest", max([1, 2]))


def test_a_tuple_of_the_wrong_length_is_not_called_a_wrong_shape():
    result = check("reduced_shape", lambda s, a, keep: s[:a] + (1,) * keep + s[a + 1 :])
    assert re.search(r"you return `\(\d,\)`, and the answer is `\(\)`", repr(result))
    assert "wrong shape" not in repr(result)


def test_a_function_that_cannot_be_stepped_is_offered_no_stepper():
    assert "explore.step" not in repr(check("round_half_away", round))
    assert "explore.step" not in repr(check("largest", lambda values: values[0]))


def third(x):
    return x / 3


def test_answers_that_differ_look_different():
    card = repr(check(Exercise(third, [(1,)]), lambda x: round(x / 3, 4)))
    assert "you return `0.3333`, and the answer is `≈0.33333`" in card


def test_float_rounding_in_the_right_cells_is_not_spelled_out():
    def mine(x):
        return [np.nextafter(x[0] / 3, 1), 0.1 * 3, 7]

    card = repr(check(Exercise(third, [(np.array([1, 0.9, 6]),)]), mine))
    assert "you return `[≈0.333, 0.3, 7]`, and the answer is `[≈0.333, 0.3, 2]`" in card


def test_an_argument_is_never_rounded():
    assert "`x = 2.499999999999`" in repr(check(Exercise(third, [(2.499999999999,)]), abs))


def test_a_long_answer_is_cut_and_its_first_difference_is_given():
    def mine(x):
        return np.where(x == 60, 0, x / 3)

    card = repr(check(Exercise(third, [(np.arange(500),)]), mine))
    assert "[0, 1, 2, 3, … 492 more …, 496, 497, 498, 499]" in card
    assert "The first difference is at `[60]`: 0, but it should be 20." in card
    assert len(card) < 600


def test_a_list_of_tuples_is_written_as_one():
    card = repr(check("bin_edges", lambda first, last, count: [(first, last)] * count))
    assert re.search(r"you return `\[\([^\]]*\)\]`, and the answer is `\[\([^\]]*\)\]`", card)
