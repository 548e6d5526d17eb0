"""What explore.reshape draws and says agrees with its result."""

import re

import numpy as np
import pytest

from opslib import explore
from tests.explore.driving import canvas, click, controls, lit_by, play, shown, sweep
from tests.explore.reading import Picture, numbers
from tests.strategies import same

X = np.arange(100, 112).reshape(3, 4)  # no value can be taken for an index


def cells_under(picture, title, count):
    """The texts of X's elements in the panel with this title, in reading order."""
    heading = picture.find(title)
    beside = [text.x for text in picture.row(heading) if "title" in text.classes]
    right = min(beside, default=picture.width)
    cells = picture.find_all(r"1[01]\d$")
    return [text for text in cells if text.y > heading.y and heading.x <= text.x < right][:count]


def as_drawn(cells):
    """The array that these cells' rows and columns show."""
    rows = len({text.y for text in cells})
    return np.array([int(text.text) for text in cells]).reshape(rows, -1)


@pytest.mark.parametrize("target", [(2, -1), (-1, 3), (6, 2)])
def test_the_panels_show_the_input_the_result_and_the_transpose(target):
    widget = explore.reshape(X, target, transpose=True)
    picture = Picture(widget)
    for title, array in {"x$": X, "reshape": widget.result, "transpose": X.T}.items():
        assert as_drawn(cells_under(picture, title, X.size)).tolist() == array.tolist()


@pytest.mark.parametrize("x", [X, X.T, X[::-1]])
def test_every_panel_marks_the_selected_element_and_the_sentence_says_where(x):
    for cell in np.ndindex(x.shape):
        widget = explore.reshape(x, (2, -1), transpose=True, selected=cell)
        picture = Picture(widget)
        assert len(picture.values("selected")) >= 4
        assert set(picture.values("selected")) == {x[cell]}
        given, reshaped, transposed = map(numbers, re.findall(r"\[.*?\]", picture.sentence))
        assert tuple(given) == cell
        assert widget.result[*reshaped] == x.T[*transposed] == x[cell]
        sum_of_steps = re.search(r"position (.*) in reading", picture.sentence)[1]
        row, row_step, column, column_step, position = numbers(sum_of_steps)
        assert row * row_step + column * column_step == position
        assert x.flat[position] == x[cell]


@pytest.mark.parametrize("target", [(2, -1), (-1, 2, 2), (-1,)])
def test_the_division_gives_the_results_shape(target):
    widget = explore.reshape(X, target)
    line = Picture(widget).find(r".*Divide").text
    elements, known, inferred, *shape = numbers(line.partition(":")[2])
    assert elements == X.size == known * inferred
    assert tuple(shape) == widget.result.shape


def test_what_is_left_over_and_the_shapes_that_would_fit():
    picture = Picture(explore.reshape(X, (5, -1)))
    assert numbers(picture.find(r".*leaves").text)[-3:] == [12, 5, 2]
    offered = picture.find_all(r"\(\d+, \d+\)$")
    assert [np.prod(numbers(text.text)) for text in offered] == [12] * 6


def test_the_controls():
    x = np.arange(90).reshape(3, 5, 6)
    widget = explore.reshape(x, (0, -1), convention="onnx")
    for v in sweep(widget):
        if v["convention"] == "numpy":
            assert widget.result is None
        else:
            assert widget.result.shape == (3, 30)
    controls(widget)["target"].value = "7x−1"
    assert widget.result is None
    assert "90 is not a multiple of 7" in shown(widget)["sentence"]
    click(widget, "shape", (9, 10))
    assert controls(widget)["target"].value == "9, -1"
    controls(widget)["target"].value = "[-1 9]"
    same(widget.result, x.reshape(10, 9))


def drawn(widget, panel):
    """The number and the colour in each cell of a panel that is not empty."""
    picture, areas = Picture(widget), canvas(widget).areas(panel)
    tinted = [rect for rect in picture.rects if "fill" in rect.attributes]
    return {
        cell: (int(picture.text_in(rect)), rect.attributes["fill"])
        for cell, area in areas.items()
        for rect in tinted
        if area.holds(*rect.centre)
    }


@pytest.mark.parametrize("arrange", [np.asarray, np.transpose, np.flipud, lambda x: x[:, ::2]])
def test_an_element_has_one_colour_and_lights_up_in_every_panel(arrange):
    x = arrange(X)
    widget = explore.reshape(x, (2, -1), transpose=True)
    is_view = np.shares_memory(x.reshape(2, -1), x)
    assert ("a view" in widget.svg) == is_view
    names = ["input", "output", "transpose", "memory", *([] if is_view else ["copy"])]
    panels = {name: drawn(widget, name) for name in names}
    assert [value for value, _ in panels["memory"].values()] == sorted(x.flat)  # as X lies there
    assert len({colour for _, colour in panels["input"].values()}) == x.size
    for name, cells in panels.items():
        for cell, element in cells.items():
            lit = lit_by(widget, name, cell)
            assert {other for other, _ in lit} == set(names) - {name}
            assert {panels[other][place] for other, place in lit} == {element}
            click(widget, name, cell)
            assert set(Picture(widget).values("selected")) == {element[0]}


def test_on_a_new_target_each_element_keeps_its_key_and_so_travels():
    widget = explore.reshape(X, (2, -1))
    for target, fifth in (((2, -1), (0, 5)), ((4, -1), (1, 2))):
        widget.update(target=target)
        key = "output  from input (1, 1)"
        assert canvas(widget).live.places[key] == canvas(widget).areas("output")[fifth]


@pytest.mark.parametrize(
    ("target", "dealt", "left_over"),
    [((5, -1), 10, [110, 111]), ((-1, 7), 7, [107, 108, 109, 110, 111]), ((3, 5), 12, [])],
)
def test_a_target_that_does_not_fit_is_dealt_as_far_as_it_goes(target, dealt, left_over):
    widget = explore.reshape(X, target)
    assert [value for value, _ in drawn(widget, "output").values()] == list(X.flat[:dealt])
    assert Picture(widget).values("wrong") == left_over


def test_every_shape_that_is_offered_is_shown_whole():
    widget = explore.reshape(X)
    for shape in canvas(widget).areas("shape"):
        click(widget, "shape", shape)
        assert len(drawn(widget, "output")) == X.size


@pytest.mark.parametrize("target", [(3, 2, 2), (12, 1, 1), (6, 1, 2, 1), (60, 2)])
def test_the_shapes_that_fit_have_the_rank_of_the_target_and_include_it(target):
    x = np.ones(np.prod(target))
    offered = canvas(explore.reshape(x, target)).areas("shape")
    assert target in offered and len(offered) > 4
    assert {(len(shape), np.prod(shape)) for shape in offered} == {(len(target), x.size)}


def test_play_deals_the_elements_in_reading_order():
    widget = explore.reshape(X[:2], (4, 2))
    frames = [[value for value, _ in drawn(widget, "output").values()] for _ in play(widget)]
    assert frames == [list(X.flat[:count]) for count in [*range(9), 8]]


def test_a_click_does_not_copy_the_array_again():
    widget = explore.reshape(X.T, (2, -1))
    copy = widget.result
    click(widget, "input", (2, 1))
    assert widget.result is copy


@pytest.mark.parametrize("shape", [(0,), (3, 0), (0, 3, 4), (3, 4, 0), (2, 0, 3, 4)])
def test_an_array_may_be_empty_along_any_axis(shape):
    widget = explore.reshape(np.zeros(shape), shape[::-1])
    assert widget.result.shape == shape[::-1]
    assert "There are no elements" in shown(widget)["sentence"]


def test_one_colour_for_an_element_is_not_promised_beside_a_heat_map():
    assert "one colour" in shown(explore.reshape(X, (2, 6)))["svg"]
    long_row = shown(explore.reshape(np.arange(60).reshape(6, 10), (-1,)))["svg"]
    assert "stronger is larger" in long_row and "one colour" not in long_row
