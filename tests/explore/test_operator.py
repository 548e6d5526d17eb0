"""explore.operator, on functions as an author would write them."""

import numpy as np
import pytest

import opslib
from opslib import explore
from opslib.explore.operator_view import experiment
from tests.explore.driving import (
    click,
    controls,
    lit_by,
    press,
    recreated,
    reset,
    shown,
    sweep,
    written,
)
from tests.explore.reading import Picture

X = np.array([[3, 9, 4, 1], [8, 2, 7, 5], [6, 0, 3, 2], [1, 5, 9, 4]])


def max_pool(x, size, padding="valid", ceil=False):
    if padding == "same":
        x = np.pad(x, 1, constant_values=-99)
    last = len(x) if ceil else len(x) - size + 1
    starts = range(0, last, size)
    return np.array([[x[r : r + size, c : c + size].max() for c in starts] for r in starts])


def pool_view():
    return explore.operator(max_pool, X, size=range(2, 5), padding=["valid", "same"], ceil=False)


def test_options_become_controls_that_start_at_their_first_value():
    widget = pool_view()
    kinds = {label: (control.kind, control.value) for label, control in controls(widget).items()}
    assert kinds == {
        "size": ("slider", 2),
        "padding": ("menu", "valid"),
        "ceil": ("checkbox", False),
    }
    for v in sweep(widget):
        assert widget.result.tolist() == max_pool(X, **v).tolist()
        assert recreated(widget, max_pool=max_pool).svg == widget.svg


def test_an_output_lights_its_window_and_an_input_its_outputs():
    widget = pool_view()
    window = [(0, 2), (0, 3), (1, 2), (1, 3)]
    assert widget.sources((0, 1)) == widget.sources((0, -1)) == window
    assert lit_by(widget, "output", (0, 1)) == {("input", cell) for cell in window}
    assert lit_by(widget, "input", (3, 0)) == {("output", (1, 0))}
    press(widget, "ArrowRight")
    picture = Picture(widget)
    assert (picture.values("selected"), picture.values("read")) == ([7], [4, 1, 7, 5])
    assert picture.sentence == (
        "output[0, 1] = 7 can be changed by x[0, 2] = 4, x[0, 3] = 1, x[1, 2] = 7, x[1, 3] = 5."
    )
    click(widget, "output", (1, 0))
    assert recreated(widget, max_pool=max_pool).svg == widget.svg
    assert Picture(widget).values("selected") == [6]


def test_update_moves_the_controls_and_takes_a_new_array():
    widget = pool_view()
    widget.update(size=3, padding="same", x=X.T, selected=(1, 1))
    assert widget.result.tolist() == max_pool(X.T, 3, "same").tolist()
    assert controls(widget)["size"].options == range(2, 5)
    assert controls(widget)["padding"].options == ["valid", "same"]
    widget.update(size=4, padding="valid")
    assert len(widget.sources((0, 0))) == 16
    with pytest.raises(TypeError, match="no keyword 'stride'"):
        widget.update(stride=1)
    with pytest.raises(ValueError, match=r"no output \(1, 0\) in shape \(1, 1\)"):
        widget.sources((1, 0))
    reset(widget)
    assert widget.svg == pool_view().svg


def test_other_options_are_passed_as_they_are_and_a_menu_may_hold_arrays():
    kernels = [np.array([1, 0]), np.array([0, 1])]
    widget = explore.operator(np.convolve, [3, 9, 4], v=kernels, mode="valid")
    assert list(controls(widget)) == ["v"]
    assert widget.sources(0) == [(1,)]
    controls(widget)["v"].value = controls(widget)["v"].options[1]
    assert widget.sources(0) == [(0,)]
    assert recreated(widget).svg == widget.svg


def by_running_totals(x):
    totals = np.cumsum(np.concatenate([[0], x]))
    return totals[2:] - totals[:-2]


@pytest.mark.parametrize(
    ("function", "x", "index", "sources"),
    [
        (np.min, np.uint8([4, 255, 7]), (), [(0,), (1,), (2,)]),
        (lambda x: np.maximum(x, 0), [-3.5, 2], 0, [(0,)]),
        (np.logical_not, [True, False], 1, [(1,)]),
        (np.sqrt, [4, np.nan, -1], 2, [(2,)]),
        (by_running_totals, [0.1, 0.7, 0.3, 0.9], 2, [(2,), (3,)]),
        (lambda x: x[x > 0], [5, -1, 3], 0, [(0,)]),
        (lambda x: x.T, [[1, 2]], (1, 0), [(0, 1)]),
        (lambda x: (x[1], x[0]), [1, 2], 0, [(1,)]),
        (np.zeros_like, [1, 2], 0, []),
        (opslib.softmax, np.float32([2, 15, 1, 4]), 2, [(0,), (1,), (2,), (3,)]),
    ],
)
def test_what_the_experiment_finds(function, x, index, sources):
    assert explore.operator(function, x).sources(index) == sources


def overwrites(x):
    x[0] = 0
    return x


def endless(x):
    while True:
        pass


@pytest.mark.parametrize(
    ("function", "x", "words"),
    [
        (lambda x: x[9], [1, 2], "raises IndexError: index 9 is out of bounds"),
        (lambda x: x + np.random.rand(), [1, 2], "different results for the same input"),
        (overwrites, [1, 2], "changes its input"),
        (np.modf, [1.5, 2], "returns a tuple"),
        (lambda x: (x, x.sum()), [1, 2], "returns a tuple"),
        (print, [1, 2], "returns None"),
        (str, [1, 2], "holds text"),
        (lambda x: exit(), [1, 2], "calls `exit()`"),
        (endless, [1, 2], "was still running"),
        (np.sum, np.ones(257), "needs 1 to 256 cells"),
        (np.sum([1, 2]), [1, 2], "must be the function itself"),
    ],
)
def test_trouble_is_explained_in_the_widget(function, x, words, monkeypatch, capsys):
    if function is endless:
        monkeypatch.setattr(experiment, "MAX_SECONDS", 0.05)
    given = np.array(x)
    widget = explore.operator(function, given)
    assert words in widget.problem and widget.result is None
    assert given.tolist() == list(x) and capsys.readouterr().out == ""


def test_a_slider_can_pass_a_value_on_which_the_function_raises():
    widget = explore.operator(lambda x, shape: x.reshape(shape), np.arange(4), shape=range(2, 5))
    controls(widget)["shape"].value = 3
    assert "raises ValueError" in widget.problem and controls(widget)["shape"].value == 3
    controls(widget)["shape"].value = 4
    assert widget.result.tolist() == [0, 1, 2, 3]


def test_experiments_that_raise_are_counted():
    widget = explore.operator(lambda x: np.array([10, 20])[x], [1, 0])
    assert "4 of the 4 experiments failed" in shown(widget)["sentence"]


def test_the_line_of_code_runs_or_marks_a_blank():
    quantize = opslib.runtime.quantize
    widget = explore.operator(quantize, [0.5, 2], scale=0.5, zero_point=0)
    assert shown(widget)["code"].endswith("# fill in YOUR_FUNCTION")
    assert recreated(widget, YOUR_FUNCTION=quantize).svg == widget.svg


def test_a_small_array_of_fractions_is_shown_whole():
    widget = explore.operator(np.cumsum, np.random.default_rng(0).normal(size=(6, 6)), axis=0)
    assert len(written(widget, "input")) == len(written(widget, "output")) == 36


def test_the_array_in_the_functions_place_is_explained():
    assert "explore.operator(my_function, x)" in explore.operator(X, np.sum).problem


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ({"pad": (1,)}, "{'pad': (1,)}"),
        (-np.inf, "-np.inf"),
        (np.float32([1, 2]), 'np.array([1.0, 2.0], "float32")'),
        ([np.max, None], "[np.max, None]"),
        (np.ones(101), "YOUR_OPTION"),
        ({"weights": np.ones(1000)}, "YOUR_OPTION"),
    ],
)
def test_an_option_in_the_line_of_code(value, code):
    widget = explore.operator(lambda x, option: x, [1], option=value)
    assert f"option={code})" in shown(widget)["code"]


def test_update_tells_apart_arrays_that_print_alike():
    zeros, one_hot = np.zeros(2000), np.eye(1, 2000, 1000)[0]
    widget = explore.operator(lambda x, w: x * w.sum(), [1, 2], w=[zeros, one_hot])
    widget.update(w=one_hot)
    assert widget.result.tolist() == [1, 2]


def test_an_output_that_no_cell_changes():
    widget = explore.operator(np.zeros_like, [4, 7])
    assert Picture(widget).sentence == "No single cell of x changes output[0] = 0."
