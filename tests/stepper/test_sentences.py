"""What the stepper says, word for word, where a learner could most easily be misled."""

import contextlib
import statistics
import sys
from fractions import Fraction

import numpy as np
import pytest

from opslib import explore
from opslib.runtime import Tensor, pull, push
from opslib.stepper import record
from opslib.stepper.array_panel import ArrayPanels
from opslib.stepper.replay import Replay
from opslib.stepper.sentence import sentence
from tests.stepper import samples

WRAPS = " The value {} does not fit in uint8, so it wraps around."


def story(function, *args, **kwargs):
    run = record(function, *args, **kwargs)
    replay = Replay(run)
    told = [sentence(run, n, ArrayPanels(replay, n).numbers) for n in range(len(run.steps))]
    return [text.partition(". ")[2] for text in told]


def test_a_line_that_raises_sets_nothing_and_its_handler_follows():
    def f(a):
        t = 6.0
        try:
            t += 6 / a
        except ZeroDivisionError:
            t = 1

    assert story(f, 0) == [
        "Line 2 sets t = 6.0.",
        "Line 4 raises ZeroDivisionError: division by zero.",
        "Line 5 catches the exception.",
        "Line 6 sets t = 1.",
    ]


def test_the_line_that_raised_opens_even_after_a_finally():
    def f(n):
        try:
            n = 1 / n
        finally:
            n = 5

    assert "Line 3 raises ZeroDivisionError" in repr(explore.step(f, 0))
    assert story(f, 0)[-1] == (
        "Line 5 sets n = 5. The call ends with ZeroDivisionError: division by zero."
    )


def test_an_exception_is_followed_out_of_a_helper_that_catches_another():
    def helper():
        try:
            return 1 / 0
        finally:
            with contextlib.suppress(IndexError):
                [].pop()

    def f():
        try:
            helper()
        except IndexError:
            pass
        except ZeroDivisionError:
            raise

    assert story(f)[-4:] == [
        "Line 3 passes the exception on.",
        "Line 4 does not catch the exception.",
        "Line 6 catches the exception.",
        "Line 7 passes the exception on. The call ends with ZeroDivisionError: division by zero.",
    ]


def half(n):
    return n // 2


def test_a_helpers_value_is_told_wherever_it_goes():
    def f(n):
        """Not a step."""
        if half(n):
            n = half(n)
        return half(n) + 1

    assert [told for told in story(f, 8) if "of half" not in told] == [
        "Line 3 calls half.",
        "Line 3 gets 4 from half and finds its condition true.",
        "Line 4 calls half.",
        "Line 4 gets 4 from half and sets n = 4.",
        "Line 5 calls half.",
        "Line 5 gets 2 from half and returns 3.",
    ]


def test_it_opens_on_the_functions_own_write_and_not_on_a_helpers():
    def edges(x):
        found = []
        found.append(x[0])
        return found

    def f(x):
        ends = edges(x)
        x[1] = ends[0]

    assert "Line 3 reads ends[0] = 4 and writes x[1] = 4." in repr(explore.step(f, [4, 7]))


def test_a_pattern_sets_its_names_on_its_own_line():
    assert story(samples.matches, (2, 1))[1:4] == [
        "Line 3 sets a = 2, b = 1 and does not match.",
        "Line 5 does not match.",
        "Line 7 matches.",
    ]


@pytest.mark.parametrize(
    ("x", "told"),
    [
        (np.array([16777217.0, 2]), "x[0] = 16777217.0, x[1] = 2.0"),
        (np.float32([123456792, 0.1]), "x[0] = 123456792.0, x[1] = 0.1"),
        ([1000.1, 1000.2], "x[0] = 1000.1, x[1] = 1000.2"),
        ([1 / 3, 0.333], "x[0] = ≈0.3333, x[1] = 0.333"),
        ([Fraction(1, 3), Fraction(2)], "x[0] = 1/3, x[1] = 2"),
    ],
)
def test_numbers_have_no_invented_digits_and_differ_if_they_differ(x, told):
    assert story(lambda x: x[0] == x[1], x) == [f"Line 1 reads {told} and returns False."]


def test_a_cell_of_nested_lists_is_named_as_it_must_be_typed():
    assert story(lambda x: x[1][0], [[4], [7]]) == ["Line 1 reads x[1][0] = 7 and returns 7."]
    assert "There is no x[1][1]." in story(lambda x: x[1][1], [[4], [7]])[0]


def test_a_cell_beyond_a_slice_is_not_said_to_be_missing_from_the_array():
    (told,) = story(lambda x: x[:2][2, 1], np.arange(16).reshape(4, 4))
    assert "out of bounds" in told and "There is no" not in told


@pytest.mark.parametrize(
    ("key", "value", "remark"),
    [
        (0, np.array(-200), WRAPS.format("−200")),
        (..., np.array([7, 300]), WRAPS.format(300)),
        (0, np.int64(255), ""),
    ],
)
def test_a_value_that_wraps_is_pointed_out(key, value, remark):
    def store(out):
        out[key] = value

    (told,) = story(store, np.zeros(2, np.uint8))
    assert told.partition(".")[2] == remark


@pytest.mark.filterwarnings("always:overflow")
def test_it_opens_on_a_warning():
    def f(x):
        first = x[0]
        return first + x[1]

    stepper = explore.step(f, np.uint8([200, 100]))
    assert "returns 44. It gives a RuntimeWarning: overflow" in repr(stepper)


def test_a_long_statement_is_one_step_and_so_is_a_loop_on_one_line():
    def f(x):
        total = sum(
            [value for value in x],  # noqa: C416
        )
        while total > 2: total -= 2  # noqa: E701  # fmt: skip

    assert story(f, [1, 4]) == [
        "Line 2 reads x[0] = 1, x[1] = 4 and sets total = 5.",
        "Line 5 sets total = 1.",
    ]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="older Pythons evaluate it at the `def`")
def test_an_annotation_need_not_be_imported():
    def f(values: List[int]):  # noqa: F821
        return values[0]

    assert explore.step(f, [3]).result == 3


def test_a_list_that_loses_a_cell_or_is_given_text_is_said_to_change():
    def f(x):
        del x[0]
        x[0] = "a"

    assert story(f, [4, 7]) == ["Line 2 changes x to [7].", "Line 3 changes x to ['a']."]


def test_a_global_of_the_same_name_does_not_reorder_the_variables():
    def f():
        first, half = 1, 2  # noqa: F841

    assert story(f) == ["Line 2 sets first = 1, half = 2."]


def test_a_cell_of_np_empty_is_not_given_a_value():
    def f():
        out = np.empty(2)
        return out[1] > 0

    assert story(f)[-1].startswith("Line 3 reads out[1] and returns")
    assert story(f)[-1].endswith("so it could hold anything.")


@pytest.mark.parametrize("layout", ["NCHW", "NHWC", "nChw8c"])
def test_the_vectorized_pull_writes_every_cell_of_its_output(layout):
    x = np.arange(54).reshape(1, 9, 2, 3)
    tensor = Tensor(x.shape, "float32", layout=layout, padding=(0, 1, 0, 1))
    push(x, tensor)
    steps = record(pull, tensor).steps
    written = [index for step in steps for cells in step.writes for index in cells.indices]
    assert sorted(written) == list(np.ndindex(x.shape))


@pytest.mark.parametrize(
    ("leave", "named"),
    [
        (lambda: exit(), "calls `exit()`"),
        (lambda: input(), "calls `input()`"),
        (lambda: breakpoint(), "calls `breakpoint()`"),
        (lambda: sys.exit(2), "raises SystemExit: 2"),
    ],
)
def test_an_exit_or_a_prompt_is_named_and_gives_no_result(leave, named):
    def f():
        leave()
        return 1

    stepper = explore.step(f)
    assert named in repr(stepper)
    assert stepper.result is None


def test_a_model_is_refused_with_the_way_in():
    call = {"__name__": "library.module"}
    exec("def call(self, x): return self.forward(x)", call)

    class Module:
        __module__ = "library.module"
        __call__ = call["call"]

    class Double(Module):
        def forward(self, x):
            return 2 * x

    assert "step(model.forward, x)" in explore.step(Double(), 3).problem
    assert explore.step(Double().forward, 3).result == 6


def test_a_library_written_in_python_is_not_entered():
    told = story(lambda: np.full(2, statistics.median([7])))
    assert told == ["Line 1 returns [7 7]."]
