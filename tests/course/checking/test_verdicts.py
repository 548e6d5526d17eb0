"""What passes, and which mistakes are named."""

import math
from fractions import Fraction

import numpy as np
import pytest

from opslib.course import Exercise, Mistake, check
from opslib.course.checking import diagnosis
from tests.course.checking.helpers import SIZES, output_size, summing


@pytest.mark.parametrize(
    ("convert", "labels"),
    [(int, []), (np.uint8, []), (np.array, []), (float, ["float_for_integer"])],
)
def test_a_float_fails_where_an_integer_belongs(convert, labels):
    result = check(SIZES, lambda *case: convert(output_size(*case)))
    assert result.labels == labels and result.passed == (not labels)


def test_the_card_says_that_only_the_type_is_wrong():
    card = repr(check(SIZES, lambda *case: float(output_size(*case))))
    assert "the answer is `3`. Your values are right, but:\nYou return a float" in card


def test_types_wait_until_the_values_are_right():
    assert check(SIZES, lambda n, kernel, stride: n / 1.7).labels == []


def test_any_number_passes_where_the_solution_gives_floats_too():
    def relu(x):
        return max(0, x)

    exercise = Exercise(relu, [(-2.0,), (1.5,)])
    assert check(exercise, lambda x: max(0.0, x))
    assert check(exercise, lambda x: Fraction(max(0, x)))


def test_a_number_fails_where_a_bool_belongs():
    def is_positive(x):
        return x > 0

    exercise = Exercise(is_positive, [(np.array([1, -1]),)])
    assert check(exercise, lambda x: [bool(value > 0) for value in x])
    assert check(exercise, lambda x: (x > 0) * 1).labels == ["number_for_bool"]


def mean(x):
    return np.mean(x)


@pytest.mark.parametrize("scale", [1e-30, 1e-9, 1, 1e9, 1e30])
def test_the_tolerance_follows_the_size_of_the_numbers(scale):
    exercise = Exercise(mean, [(np.array([1, 2, 7.1]) * scale,)])
    assert check(exercise, lambda x: np.float32(sum(x / 3)))
    assert check(exercise, lambda x: np.longdouble(sum(x)) / 3)
    assert not check(exercise, lambda x: mean(x) * 1.0001)
    assert not check(exercise, lambda x: 0.0)


def test_tiny_answers_to_ordinary_inputs_are_still_compared():
    def seconds(nanoseconds):
        return nanoseconds * 1e-9

    assert not check(Exercise(seconds, [(5,), (70,)]), lambda nanoseconds: 0.0)


def test_rounding_is_forgiven_where_values_cancel():
    exercise = Exercise(mean, [(np.array([0.1, 0.2, -0.3]),), (np.array([1.0, 2]),)])
    assert check(exercise, lambda x: np.mean(x[::-1]))
    narrow = Exercise(mean, [(np.float32([4000.1, 0.3, -4000.2]),)])
    assert check(narrow, lambda x: np.mean(x.astype(float)))


def test_large_integers_are_compared_exactly():
    def square(n):
        return n * n

    for n in (10**6, 10**12):
        assert check(Exercise(square, [(n,)]), lambda n: n**2)
        assert not check(Exercise(square, [(n,)]), lambda n: n**2 + 1)


START = Mistake("start=one", "You start at 1.", {"total = 0": "total = 1"})
EXTRA = Mistake("extra=one", "You add 1 at the end.", {"return total": "return total + 1"})
BUT_LAST = Mistake("reads=but_last", "You skip the last.", {"in row": "in row[:-1]"})


def test_two_mistakes_at_once_are_both_named():
    result = check(summing(START, BUT_LAST), lambda row: sum(row[:-1]) + 1)
    assert result.labels == ["start=one", "reads=but_last"]


def test_edits_combine_in_whichever_order_works():
    doubles = Mistake("doubles", "You double.", {"total += value": "total += 2 * value"})
    subtracts = Mistake("subtracts", "You subtract.", {"+=": "-="})
    result = check(summing(subtracts, doubles), lambda row: -2 * sum(row))
    assert result.labels == ["subtracts", "doubles"]


def test_two_edits_of_the_same_text_are_not_made_one_on_top_of_the_other():
    doubles = Mistake("doubles", "You double.", {"+= value": "+= value * 2"})
    triples = Mistake("triples", "You triple.", {"+= value": "+= value * 3"})
    assert check(summing(doubles, triples), lambda row: 6 * sum(row)).labels == []


def test_of_two_explanations_neither_is_named():
    result = check(summing(START, EXTRA, verify=False), lambda row: sum(row) + 1)
    assert result.mistake is None and result.example is not None


def test_what_two_explanations_share_is_named():
    exercise = summing(START, EXTRA, BUT_LAST, verify=False)
    assert check(exercise, lambda row: sum(row[:-1]) + 1).labels == ["reads=but_last"]


def test_one_sentence_can_cover_two_explanations():
    exercise = summing(START, Mistake("extra=one", START.sentence, EXTRA.edits))
    assert check(exercise, lambda row: sum(row) + 1).mistake == START.sentence


def test_advice_that_would_break_right_answers_is_held_back():
    takes = Mistake("takes", "You take 1 away.", {"return total": "return total - (len(row) > 2)"})
    result = check(summing(START, takes), lambda row: sum(row) + (len(row) <= 2))
    assert result.mistake is None and not result.passed


def test_the_example_shows_the_first_mistake_named():
    cut = Mistake("long=cut", "You stop after four.", {"in row": "in row[:4]"})
    result = check(summing(cut, START), lambda row: sum(row[:4]) + 1)
    assert result.labels[0] == "long=cut" and len(result.example[0]) == 5
    assert "You stop after four.\nAlso: You start at 1." in repr(result)
    result = check(summing(START, cut), lambda row: sum(row[:4]) + 1)
    assert result.labels[0] == "start=one" and len(result.example[0]) == 2


def test_an_argument_that_comes_back_is_named_as_that():
    assert check(summing(START), lambda row: row).mistake == "You return `row` unchanged."


def test_a_constant_is_not_explained_by_an_edit():
    nought = Mistake("nought", "You multiply.", {"+=": "*="})
    assert check(summing(nought), lambda row: 0).mistake is None


def test_another_right_way_helps_to_explain_and_is_never_named():
    backwards = Mistake("backwards", "", {"in row": "in row[::-1]"})
    assert check(summing(BUT_LAST), lambda row: sum(row[1:])).labels == []
    assert check(summing(BUT_LAST, backwards), lambda row: sum(row[1:])).labels == [BUT_LAST.label]


def test_two_edits_that_make_a_loop_endless_explain_nothing(monkeypatch):
    def halvings(n):
        count = 0
        while n > 1:
            n, count = n // 2, count + 1
        return count

    monkeypatch.setattr(diagnosis, "LINES_A_CALL", 1000)
    mistakes = [Mistake("a", "A.", {"> 1": "> 0"}), Mistake("b", "B.", {"n // 2": "(n + 1) // 2"})]
    exercise = Exercise(halvings, [(4,), (9,)], mistakes=mistakes)
    assert check(exercise, lambda n: 7 * n).labels == []


def test_a_hard_case_is_always_tried_and_shown_only_if_no_other_fails():
    def clips(row):
        return sum(min(value, 10) for value in row)

    exercise = summing(hard=[([11],)])
    assert check(summing(), clips)
    assert check(exercise, clips).example == ([11],)
    assert check(exercise, lambda row: -1).example != ([11],)


def test_a_fault_on_hard_cases_does_not_hide_an_ordinary_mistake():
    exercise = summing(START, hard=[([5000, 1],)])
    assert check(exercise, lambda row: min(sum(row), 1000) + 1).labels == ["start=one"]


def test_a_hard_case_that_passes_refutes_a_mistake():
    exercise = summing(START, hard=[([5000, 1],)])
    assert check(exercise, lambda row: sum(row) + (max(row) < 10)).labels == []


def test_an_error_can_be_the_answer():
    def root(n):
        return math.sqrt(n)

    exercise = Exercise(root, [(4,), (-1,)], raises=ValueError)
    assert check(exercise, math.sqrt)
    assert "it should raise `ValueError`" in repr(check(exercise, lambda n: abs(n) ** 0.5))


def test_a_float_is_not_blamed_on_code_that_is_not_there():
    def mine(shape, itemsize):
        return [itemsize * np.prod(shape[i + 1 :]) for i in range(len(shape))]

    result = check("dense_strides", mine)
    assert result.labels == ["float_for_integer"]
    assert not any(code in result.mistake for code in ("`/`", "np.floor", "np.zeros"))
