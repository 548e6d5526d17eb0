import gc
import weakref
from xml.etree import ElementTree

import numpy as np
import pytest

import opslib
from opslib import explore
from opslib.runtime import Tensor, pull, push
from tests.explore.driving import (
    canvas,
    choose_preset,
    click,
    controls,
    marked,
    play,
    presets,
    press,
    recreated,
    reset,
    send,
    shown,
)
from tests.explore.reading import Picture
from tests.stepper import samples

X = np.array([[4, 9, 2], [7, 1, 8]])
MAP = X[None, None]
PADDED = Tensor(X.shape, padding=(1, 1, 0, 1))
push(X, PADDED)


def row_sums(x):
    out = np.empty(len(x))
    for i in range(len(x)):
        total = 0
        for j in range(3):
            total = add(total, x[i, j])
        out[i] = total
    return out


def add(a, b):
    return a + b


def said(stepper):
    return shown(stepper)["sentence"]


def after_keys(stepper, *keys, shift=False):
    press(stepper, *keys, shift=shift)
    return said(stepper)


def after_click(stepper, panel, cell):
    click(stepper, panel, cell)
    return said(stepper)


def test_it_opens_on_the_first_write_with_the_cells_that_led_to_it():
    stepper = explore.step(row_sums, X)
    assert repr(stepper) == "Step 17 of 35. Line 7 writes out[0] = 15.0.\nresult: [15 16]"
    assert marked(stepper, "1", "winner") == [(0,)]
    assert marked(stepper, "0", "earlier") == [(0, 0), (0, 1), (0, 2)]
    assert stepper.svg.count(">·<") == 1  # out[1] holds whatever np.empty left there
    stepper.update(step=9)
    assert said(stepper) == "Step 9 of 35. Line 6 reads x[0, 1] = 9 and calls add."
    assert marked(stepper, "0", "read") == [(0, 1)]
    assert marked(stepper, "0", "earlier") == [(0, 0)]


def test_keys_buttons_and_slider():
    stepper = explore.step(row_sums, X)
    assert after_keys(stepper, "ArrowDown").startswith("Step 33 ")
    assert after_keys(stepper, "ArrowUp", "ArrowLeft") == "Step 16 of 35. Line 5 ends its loop."
    assert after_keys(stepper, "End", "ArrowRight") == "Step 35 of 35. Line 8 returns out."
    assert after_keys(stepper, "Home", "ArrowLeft").startswith("Step 1 ")
    controls(stepper)["step"].value = 5
    assert after_keys(stepper, "ArrowRight", shift=True) == (
        "Step 7 of 35. Line 6 gets 4 from add and sets total = 4."
    )
    for button, step in [("Forward", 8), ("Back", 7), ("Next write", 17), ("Start", 1)]:
        controls(stepper)[button].click()
        assert controls(stepper)["step"].value == step


def test_play_runs_to_the_end_and_begins_again_and_reset_stops_it():
    stepper = explore.step(row_sums, X)
    assert [controls(stepper)["step"].value for _ in play(stepper)] == list(range(18, 36))
    assert next(controls(stepper)["step"].value for _ in play(stepper)) == 1
    assert shown(stepper)["playing"]
    reset(stepper)
    send(stepper, type="tick")
    assert (shown(stepper)["playing"], controls(stepper)["step"].value) == (0, 17)


def test_a_click_goes_to_the_step_of_a_cell_or_a_line():
    stepper = explore.step(row_sums, X)
    assert "writes out[1] = 16.0" in after_click(stepper, "1", (1,))
    assert "reads x[0, 2] = 2" in after_click(stepper, "0", (0, 2))
    assert "Line 7 writes out[0] = 15.0" in after_click(stepper, "line", (6,))


OPERATORS = [
    (opslib.roi_pool, MAP, [[0, 0, 2, 1]], (1, 2)),
    (opslib.roi_align, MAP, [[0, 0, 1, 1]], 1),
    (opslib.roi_pool_bilinear, MAP, [[0, 0, 1, 1]], 1),
    (opslib.argmax, X),
    (opslib.argmin, X, 0),
    (opslib.reduce, X, "mean", 1),
    (opslib.top_k, X[0], 2),
    (opslib.accuracy, X, [1, 0]),
    (opslib.conv2d, MAP[..., :2], np.array([[[[1, -1]]]])),
    (opslib.max_pool2d, MAP, 2, 1),
    (opslib.softmax, X[0]),
    (opslib.reshape, X[:1], (-1, 1)),
    (pull, PADDED),
    (push, X, PADDED),
]


def draw_every_line(stepper):
    assert not stepper.problem
    steps = stepper._model.state.replay.steps
    last_visits = {(step.source, step.lines): n for n, step in enumerate(steps)}
    first_visits = {(step.source, step.lines): n for n, step in reversed(list(enumerate(steps)))}
    for n in {*first_visits.values(), *last_visits.values()}:
        stepper.update(step=n + 1)
        assert not stepper.problem
        assert " at 0x" not in stepper.svg
        assert all(area.right <= 800 for area in canvas(stepper).targets.values())


@pytest.mark.parametrize("impl", ["loop", "vectorized"])
@pytest.mark.parametrize("case", OPERATORS, ids=lambda case: case[0].__name__)
def test_every_operator_gives_its_own_result_and_a_picture_of_every_line(case, impl):
    function, *args = case
    stepper = explore.step(function, *args, impl=impl)
    np.testing.assert_equal(stepper.result, function(*args, impl=impl))
    assert Picture(stepper).texts[0].text.split()[0].endswith(impl)
    draw_every_line(stepper)


def shuffle(items):
    names, out, big = [], [], [2**400]
    names.append("<b>&")
    while items:
        out.append([items.pop(), big[0]])
        out[0], names[0] = [1, 2], names[0]
    out.clear()
    return names


def complain(text):
    raise ValueError(text)


def grow(x):
    x.resize((3, 3), refcheck=False)
    return x[2, 2]


def touch(x):
    x[...] = x
    return x[(0,) * x.ndim]


@pytest.mark.parametrize(
    ("function", "x"),
    [
        (shuffle, [1.5, float("nan"), True]),
        *[
            (touch, np.zeros(shape))
            for shape in [(), (0, 3), (500,), (2, 2, 2, 2, 2), (3, 200, 200), (2**18 + 1,)]
        ],
        (grow, X.copy()),
        (touch, np.array(["a"])),
        (lambda x: x[2, 0, 0], np.zeros((2, 2, 2))),
        (lambda x: x[10**30], [1]),
        (lambda x: x[0, 0, 0], X),
        (lambda x: x[0.5], X),
        (complain, "in \x1b[31mred\x00\ud800"),
    ],
)
def test_awkward_data_is_drawn(function, x):
    stepper = explore.step(function, x)
    draw_every_line(stepper)
    ElementTree.fromstring(stepper.svg)


def test_an_error_is_the_step_that_opens():
    stepper = explore.step(row_sums, X[:, :2])
    assert said(stepper).endswith("There is no x[0, 2].")
    assert ">[0, 2] is out of range<" in stepper.svg
    assert stepper.result is None
    refused = explore.step(opslib.infer_shape, (2, 3), (4, -1))
    assert "6 is not a multiple of 4" in said(refused)


def test_bad_input_is_explained_inside_the_widget():
    assert "needs four axes" in repr(
        explore.step(opslib.roi_pool, X, [[0, 0, 1, 1]], 1, impl="loop")
    )
    assert "row_sums() missing 1 required" in repr(explore.step(row_sums))
    assert "not step(f(x))" in repr(explore.step(row_sums(X)))
    stepper = explore.step(row_sums, X)
    stepper.update(step=99)
    assert "steps 1 to 35" in repr(stepper)
    stepper.update(step=-1)
    assert repr(stepper).startswith("Step 35 ")


def test_every_keyword_belongs_to_the_function():
    assert explore.step(lambda step, function: step - function, step=5, function=2).result == 3


def first_of(*arrays):
    return arrays[0][0]


LARGE = np.arange(400)
TURNED = X.T


@pytest.mark.parametrize(
    ("args", "code"),
    [
        ([[1.5, float("nan")]], "[1.5, np.nan]"),
        ([np.uint8([3])], 'np.array([3], "uint8")'),
        ([LARGE], "LARGE"),
        ([TURNED], "TURNED"),  # a name comes first: written out, it would have other strides
        ([X, X], "X, X"),
    ],
)
def test_the_line_of_code_gives_the_same_view(args, code):
    stepper = explore.step(first_of, *args)
    assert shown(stepper)["code"] == f"explore.step(first_of, {code})"
    assert recreated(stepper, **globals()).svg == stepper.svg


def test_the_line_of_code_has_the_step_and_marks_what_it_cannot_name():
    stepper = explore.step(row_sums, LARGE.reshape(2, 200))
    press(stepper, "Home")
    assert shown(stepper)["code"] == (
        "view = explore.step(row_sums, YOUR_X); view.update(step=1); view  # fill in YOUR_X"
    )
    again = recreated(stepper, row_sums=row_sums, YOUR_X=LARGE.reshape(2, 200))
    assert again.svg == stepper.svg


def test_presets_go_to_a_caught_exception_and_to_the_end():
    stepper = explore.step(samples.caught, [1, 0, 2])
    assert presets(stepper) == ["the first exception", "the end"]
    choose_preset(stepper, "the first exception")
    assert "raises ZeroDivisionError" in said(stepper)
    choose_preset(stepper, "the end")
    assert said(stepper).endswith("returns 8.0.")


@pytest.mark.parametrize("function", [lambda: object(), lambda: 10**5000])
def test_the_still_is_the_same_every_time(function):
    first, second = explore.step(function), explore.step(function)
    assert repr(first) == repr(second)


def test_closing_frees_the_input():
    x = np.ones((3, 3))
    held = weakref.ref(x)
    stepper = explore.step(row_sums, x)
    press(stepper, "ArrowRight")
    stepper.close()
    del x
    gc.collect()
    assert (held(), stepper.result.tolist()) == (None, [3, 3, 3])
