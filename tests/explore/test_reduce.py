"""What explore.reduce draws and says agrees with its result."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

import opslib
from opslib import explore
from tests.explore.driving import (
    canvas,
    click,
    lit_by,
    marked_values,
    play,
    press,
    recreated,
    send,
    shown,
    sweep,
    written,
)
from tests.explore.reading import Picture, numbers
from tests.explore.test_true_sentences import stands_for
from tests.strategies import same

X = np.array([[3, 8, 1, 8], [5, 5, 2, 2], [3, -4, 9, -4]])
CELLS = [(0, 0), (1, 2), (2, 3)]
RUNNING = {
    "sum": ("sum so far", np.cumsum),
    "mean": ("sum so far", np.cumsum),
    "prod": ("prod so far", np.cumprod),
    "sum_square": ("sum_square so far", lambda values: np.cumsum(values**2)),
    "min": ("min so far", np.minimum.accumulate),
    "max": ("max so far", np.maximum.accumulate),
}


def group_and_output(widget, axis, cell):
    """The values that fold together with a cell of X, and the output that they give."""
    if axis is None:
        return X.ravel(), widget.result
    kept = cell[1 - axis]
    return X.take(kept, 1 - axis), widget.result[kept]


@pytest.mark.parametrize("op", RUNNING)
@pytest.mark.parametrize("axis", [0, 1, None])
def test_the_running_value_ends_at_the_output(op, axis):
    label, accumulate = RUNNING[op]
    for cell in CELLS:
        widget = explore.reduce(X, op, axis, selected=cell)
        picture = Picture(widget)
        group, output = group_and_output(widget, axis, cell)
        running = picture.row_values(label)
        assert len(running) >= min(group.size, 6)
        assert picture.row_values("value read") == list(group[: len(running)])
        assert running == list(accumulate(group)[: len(running)])
        if len(running) == group.size:
            assert running[-1] == pytest.approx(output * group.size if op == "mean" else output)
        assert marked_values(widget, "output", "selected") == [pytest.approx(output, rel=0.01)]
        assert numbers(picture.sentence)[-1] == pytest.approx(output, rel=0.01)


@pytest.mark.parametrize("op", ["argmin", "argmax"])
@pytest.mark.parametrize("ties", ["first", "last"])
@pytest.mark.parametrize("axis", [0, 1, None])
def test_the_marked_winner_is_the_cell_that_the_output_names(op, ties, axis):
    for cell in CELLS:
        widget = explore.reduce(X, op, axis, ties=ties, selected=cell)
        picture = Picture(widget)
        group, output = group_and_output(widget, axis, cell)
        assert picture.row_values("its index")[-1] == output
        assert picture.row_values(f"{op[3:]} so far")[-1] == group[output]
        assert marked_values(widget, "output", "selected") == [output]
        assert numbers(picture.sentence)[-1] == output

        in_x, in_strip = picture.marked("winner")
        assert in_strip.holds(picture.row("value read")[output])
        assert numbers(picture.text_in(in_x)) == [group[output]]
        assert marked_values(widget, "input", "selected") == list(group)


@pytest.mark.parametrize("axis", [0, 1, 2, (0, 2)])
def test_the_cells_marked_as_read_add_up_to_the_marked_output(axis):
    x = np.random.RandomState(0).permutation(12).reshape(2, 3, 2)
    widget = explore.reduce(x, "sum", axis, selected=(1, 2, 0))
    values = marked_values(widget, "input", "selected")
    assert values == Picture(widget).row_values("value read")
    assert marked_values(widget, "output", "selected") == [sum(values)]


@pytest.mark.parametrize("op", ["sum", "argmin"])
@pytest.mark.parametrize("shape", [(6,), (5, 6), (3, 5, 6), (2, 3, 5, 6)])
def test_every_setting_of_the_controls_gives_the_operators_result(shape, op):
    x = np.random.default_rng(0).integers(0, 9, shape)
    widget = explore.reduce(x, op)
    for v in sweep(widget):
        if v["op"].startswith("arg"):
            finder = getattr(opslib, v["op"])
            expected = finder(x, v["axis"], keepdims=v["keepdims"], ties=v["ties"])
        else:
            expected = opslib.reduce(x, v["op"], v["axis"], keepdims=v["keepdims"])
        same(widget.result, expected)


def test_a_value_is_edited_in_its_cell_and_the_users_array_is_left_alone():
    x = np.uint8([[3, 8, 1], [5, 0, 7]])
    widget = explore.reduce(x, "argmax", 1, ties="last")
    click(widget, "input", (0, 2))
    editor = shown(widget)["live"]["editor"]
    assert (editor["area"], editor["text"]) == (canvas(widget).areas("input")[0, 2], "1")
    for text, answer in (("8", 2), ("−300", 1), ("NaN", 2)):
        send(widget, type="control", field=editor["field"], value=text)
        assert widget.result.tolist() == [answer, 2]
    assert "a NaN always wins" in shown(widget)["sentence"]
    assert x[0, 2] == 1


@pytest.mark.parametrize(
    ("x", "op", "words"),
    [
        ([[4], [7], [100.5]], "sum", "4 + 7 + 100.5 = 111.5."),
        ([1000.1, 1000.2], "argmax", "of 1000.1, 1000.2 is 1000.2. It is at index 1."),
        ([1, 2, 2], "mean", "(1 + 2 + 2) ÷ 3 ≈ 1.67."),
        ([1 / 3, 0.333], "max", "the largest of ≈0.3333, 0.333 is ≈0.3333."),
        ([True, True], "sum", "1 + 1 = 2."),
        (
            np.float32([16777216, 1]),
            "sum",
            "gives 16777216 in float32, because rounding builds up. The true answer is 16777217.",
        ),
        ([2**62, 4], "prod", f"0 in int64, because it wraps around. The true answer is {2**64}."),
        (np.float16([300, 300]), "prod", "inf in float16, because it overflows. The true answer"),
    ],
)
def test_the_sentence(x, op, words):
    assert words in shown(explore.reduce(x, op))["sentence"]


@pytest.mark.parametrize("op", ["max", "argmax"])
def test_the_max_so_far_is_written_as_the_value_that_was_read(op):
    picture = Picture(explore.reduce(np.float16([0.3635, 0.1366]), op))
    assert picture.row_values("max so far") == [picture.row_values("value read")[0]] * 2


def test_rounding_that_builds_up_in_a_long_mean_is_named():
    widget = explore.reduce(np.full((3_000_000, 2), 7, np.float32), "mean")
    assert widget.result[0] != 7
    assert "because rounding builds up. The true answer is 7." in shown(widget)["sentence"]


def on_paper(text):
    """Work out the left side of a sentence exactly, as its reader would."""
    text = text.replace("−", "-").replace("×", "*").replace("÷", "/")
    text = re.sub(r"[\d.]+(e-?\d+)?", r"Fraction('\g<0>')", text).replace("²", "**2")
    return eval(text, {"Fraction": Fraction})


@pytest.mark.parametrize("seed", range(4))
def test_an_equals_sign_is_exact_and_the_winner_looks_like_no_other(seed):
    rng = random.Random(seed)
    for _ in range(25):
        centre, spread = rng.choice([0, 1, 100, -1000]), 10.0 ** rng.randint(-5, 2)
        digits = rng.choice([1, 3, 16])
        values = [round(centre + rng.uniform(-9, 9) * spread, digits) for _ in range(4)]
        x = np.array(values, rng.choice([np.float32, np.float64]))
        op = rng.choice(["sum", "mean", "prod", "sum_square"])
        sentence = Picture(explore.reduce(x, op)).sentence
        if equation := re.fullmatch(r".*: (.*) ([=≈]) (.*)\.", sentence):
            worked, answer = on_paper(equation[1]), on_paper(equation[3])
            assert worked == answer or equation[2] == "≈"
            result = explore.reduce(x, op).result
            assert stands_for("≈" + equation[3], result)
        else:
            assert f"in {x.dtype}, because rounding builds up" in sentence

        listed = re.search(r"largest of (.*?) is", Picture(explore.reduce(x, "argmax")).sentence)[1]
        assert (
            np.argsort(numbers(listed), stable=True).tolist() == np.argsort(x, stable=True).tolist()
        )


def tints(picture):
    """Each number that has a tint, with its colour."""
    tinted = [rect for rect in picture.rects if "fill" in rect.attributes]
    return [(numbers(picture.text_in(rect))[0], rect.attributes["fill"]) for rect in tinted]


def test_an_output_shares_its_tint_with_its_cells_and_lights_them():
    x = np.array([[100, 200, 300], [1, 2, 3]])
    widget = explore.reduce(x, "sum", 0)
    colour = dict(tints(Picture(widget)))
    assert [colour[total] for total in (101, 202, 303)] == [colour[top] for top in x[0]]
    assert [colour[bottom] for bottom in x[1]] == [colour[top] for top in x[0]]
    assert len(set(colour.values())) == 3
    assert lit_by(widget, "output", (2,)) == {("input", (0, 2)), ("input", (1, 2))}
    assert lit_by(widget, "input", (1, 1)) == {("output", (1,))}
    assert sum("wire" in path.classes for path in Picture(widget).paths) == 2


@pytest.mark.parametrize("keepdims", [False, True])
def test_play_shows_each_value_that_is_added_beside_the_total_so_far(keepdims):
    widget = explore.reduce(X, "sum", 0, keepdims=keepdims)
    frames = play(widget)
    for row in range(3):
        next(frames)
        assert list(written(widget, "input").values()) == list(X.flat)
        assert list(written(widget, "read").values()) == list(X[row])
        assert list(written(widget, "output").values()) == list(X[: row + 1].sum(0))
        origins = [area for key, area in canvas(widget).live.origins.items() if "read" in key]
        assert origins == [canvas(widget).areas("input")[row, i] for i in range(4)]
        assert ("input", (row, 2)) in lit_by(widget, "output", (0, 2) if keepdims else (2,))
        assert f"After {row + 1} of the 3 cells of x[:, 0]" in shown(widget)["sentence"]
        assert recreated(widget).svg == widget.svg
    assert len(list(frames)) == 1


def test_the_selection_changes_no_colour():
    first, other = (Picture(explore.reduce(X, selected=cell)) for cell in ((0, 0), (1, 3)))
    assert tints(first)[:16] == tints(other)[:16]


def test_any_other_event_stops_play():
    widget = explore.reduce(X)
    next(play(widget))
    press(widget, "ArrowRight")
    before = widget.svg
    send(widget, type="tick")
    assert not shown(widget)["playing"] and widget.svg == before


def test_three_axes_are_labelled_blocks():
    picture = Picture(explore.reduce(np.arange(24).reshape(2, 3, 4), "max", 0))
    assert [text.text for text in picture.find_all(r"\[")] == ["[0, :, :]", "[1, :, :]"]
    assert picture.find(r"shape \(2, 3, 4\)   axis 1 ↓   axis 2 →")


@pytest.mark.parametrize("axis", [0, 1])
def test_a_line_joins_every_group_of_the_example_to_its_output(axis):
    for cell in np.ndindex(3, 4):
        dots = Picture(explore.reduce(axis=axis, selected=cell)).dots
        assert any("wire" in dot.classes for dot in dots), cell
