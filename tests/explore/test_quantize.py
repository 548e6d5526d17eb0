import numpy as np
import pytest

from opslib import explore, runtime
from tests.explore.driving import (
    canvas,
    choose_preset,
    click,
    controls,
    press,
    recreated,
    send,
    shown,
    sweep,
)
from tests.explore.reading import Picture, number, numbers

SMALL = [1.3, -2, 0, 9.1, -9, 4.4]


def ends(widget):
    return numbers(Picture(widget).find("range").text)[:2]


def scale_and_zero_point(widget):
    return numbers(Picture(widget).find("range").text)[2:]


def errors(widget):
    picture = Picture(widget)
    return [numbers(picture.row(row)[0].text)[0] for row in ("rounding", "clipping", "total")]


def on_line(widget, value):
    """Where a value lies, by the labels of the number line."""
    picture = Picture(widget)
    top = picture.marked("outline")[0].bottom
    ticks = [text for text in picture.texts if top < text.y < top + 20]
    slope, offset = np.polyfit([number(t.text) for t in ticks], [t.x for t in ticks], 1)
    return slope * value + offset


def drag_end(widget, grip, value):
    start = Picture(widget).marked("handle")[grip == "e"].centre
    for first, x in (True, 400), (False, on_line(widget, value)):
        send(widget, type="drag", grip=grip, start=start, at=(x, 90), fine=False, first=first)


def test_it_shows_what_quantize_does():
    widget = explore.quantize(SMALL, 0.5, 10, "uint4")
    assert widget.result.tolist() == [13, 6, 10, 15, 0, 15]
    assert ends(widget) == [-5, 2.5]
    assert errors(widget) == pytest.approx([0.2 / 6, 12.5 / 6, 12.7 / 6], abs=0.006)
    handles = [handle.centre[0] for handle in Picture(widget).marked("handle")]
    assert handles == pytest.approx([on_line(widget, -5), on_line(widget, 2.5)], abs=1)
    assert len([bar for bar in Picture(widget).marked("negative") if bar.height > 20]) == 3
    click(widget, "bars", (3,))
    assert shown(widget)["sentence"] == (
        "The value 1.3 ÷ the scale 0.5 rounds to 3. Adding the zero point gives 13. "
        "That comes back as 1.5."
    )
    press(widget, "ArrowRight")
    assert "4.4 is outside the range, so it is clipped to 15" in shown(widget)["sentence"]


def test_pointing_at_a_bar_gives_its_integer_and_lights_its_step():
    widget = explore.quantize(SMALL, 0.5, 10, "uint4")
    bar, live = canvas(widget).areas("bars")[3,], canvas(widget).live
    (words,) = [words for area, _, words in live.tips if area == bar]
    assert words == "1.3 is stored as 13, and comes back as 1.5"
    (step,) = next(steps for bars, steps in live.links if bars == [bar])
    assert [step.x, step.right] == pytest.approx([on_line(widget, v) for v in (1.25, 1.75)], abs=1)


def test_the_steps_of_lesson_13():
    widget = explore.quantize()
    assert scale_and_zero_point(widget)[0] / 2 < 0.015

    choose_preset(widget, "four bits")
    whole = errors(widget)
    drag_end(widget, "e", 3)
    narrower = errors(widget)
    drag_end(widget, "e", 1)
    narrowest = errors(widget)
    assert whole[0] > narrower[0] > narrowest[0] and whole[1] < narrower[1] < narrowest[1]
    assert narrower[2] < whole[2] < narrowest[2] / 2

    choose_preset(widget, "one outlier")
    assert np.ptp(widget.result[:-1]) + 1 == 45
    before = errors(widget)[2]
    drag_end(widget, "e", 5)
    assert errors(widget)[2] < before / 2 and ends(widget)[1] == pytest.approx(5, abs=0.1)

    choose_preset(widget, "after a ReLU")
    assert scale_and_zero_point(widget)[1] == 0

    choose_preset(widget, "symmetric weights")
    drag_end(widget, "w", -0.2)
    assert scale_and_zero_point(widget)[1] == 0
    assert ends(widget) == pytest.approx([-0.2, 0.2], abs=0.005)
    assert recreated(widget).svg == widget.svg


def test_keys_move_one_end_and_the_other_does_not_drift():
    widget = explore.quantize(dtype="uint4")
    press(widget, "Enter", "Enter", "ArrowLeft")
    first = ends(widget)
    press(widget, *["ArrowLeft"] * 20)
    assert ends(widget)[1] < first[1] - 2 and ends(widget)[0] == pytest.approx(first[0], abs=0.3)
    press(widget, *["ArrowRight"] * 4, shift=True)
    assert ends(widget) == first


def test_the_range_always_holds_0_and_has_some_width():
    widget = explore.quantize("relu")
    drag_end(widget, "w", 3)
    drag_end(widget, "e", -3)
    low, high = ends(widget)
    assert low == 0 < high < 0.01
    drag_end(widget, "e", 2)
    assert ends(widget) == pytest.approx([0, 2], abs=0.02)


def test_another_dtype_spans_all_the_values_again():
    widget = explore.quantize(SMALL, 0.1)
    assert scale_and_zero_point(widget) == [0.1, 0]
    controls(widget)["dtype"].value = "int4"
    assert widget.svg == explore.quantize(SMALL, dtype="int4").svg
    assert len(list(sweep(widget))) == 6


def test_a_bad_scale_or_zero_point_is_explained():
    assert "zero point is 300" in explore.quantize(SMALL, 0.1, 300).problem
    assert "positive" in explore.quantize(SMALL, 0).problem


@pytest.mark.parametrize(
    "x",
    [0, [7, 7], [-1e30, 1e-30], [1e-320], np.eye(2, dtype=bool), np.float16([65504, -1]), [2**62]],
    ids=str,
)
@pytest.mark.parametrize("scale", [None, 1e-30, 1e30])
def test_odd_arrays_and_scales(x, scale):
    widget = explore.quantize(x, scale)
    expected = runtime.quantize(x, *((scale,) if scale else runtime.calibrate(x)))
    np.testing.assert_array_equal(widget.result, expected)
    press(widget, "Enter", "ArrowLeft", "Enter", "ArrowLeft")
    assert not widget.problem and len(Picture(widget).elements) < 500


@pytest.mark.parametrize(
    ("x", "message"), [([1, np.nan], "finite"), ([], "1 to 3,000,000"), ("cat", "'bell'")]
)
def test_a_bad_array_is_explained(x, message):
    assert message in explore.quantize(x).problem
