"""The kit's rules: what is in view, where lines may run, and what a click hits."""

import re

import numpy as np
import pytest

from opslib.draw.canvas import WIDTH, Hit
from opslib.draw.geometry import Area
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture, numbers_for, side_by_side


def drawn(*panels):
    picture = Picture(numbers_for(panels))
    picture.row(panels, 300)
    return picture


@pytest.mark.parametrize("shape", [(), (500,), (90, 70), (40, 3, 3), (5, 6, 50, 60)])
def test_the_focus_is_always_in_view_and_inside_the_room(shape):
    last = tuple(size - 1 for size in shape)
    panel = Panel("x", "x", np.ones(shape), last)
    picture = Picture(numbers_for([panel]))
    picture.place(panel, Area(0, 0, 400, 300))
    assert last in picture.areas("x")
    assert all(area.right <= 400 and area.bottom <= 300 for area in picture.targets.values())
    assert (" of " in picture.svg("")) == bool(shape)


@pytest.mark.parametrize("shape", [(500,), (90, 70), (5, 6, 50, 60)])
def test_a_click_on_a_heat_map_finds_its_cell(shape):
    picture = drawn(Panel("x", "x", np.ones(shape)))
    whole = picture.grid("x").whole
    last = (0,) * (len(shape) - 2) + tuple(size - 1 for size in shape[-2:])
    assert picture.hit(whole.right - 0.01, whole.bottom - 0.01) == Hit("x", last)


@pytest.mark.parametrize(("cell", "has_line"), [((1, 2), True), ((2, 0), True), ((1, 1), False)])
def test_a_line_has_a_head_and_never_leaves_through_numbers(cell, has_line):
    x = Panel("x", "x", np.ones((3, 3)), mark=lambda each: "selected" * (each == cell))
    picture = drawn(x, Panel("y", "y", np.ones(1), mark=lambda each: "selected"))
    picture.join("x", "y")
    assert picture.svg("").count("class='wire'") == 2 * has_line


def test_every_rank_that_numpy_allows():
    assert ">7<" in side_by_side({"x": np.full((1,) * 40, 7)}, {}).svg("")


def test_an_array_with_no_cells_shows_its_shape():
    assert "shape (0, 2, 3)" in side_by_side({"x": np.ones((0, 2, 3))}, {}).svg("")


def test_panels_that_fit_are_never_cut():
    picture = side_by_side({f"<{n}>": np.full((3, 9), n * 1000) for n in range(4)}, {})
    assert len(picture.targets) == 4 * 27
    assert "<0>" not in picture.svg("")
    assert f"0 0 {WIDTH}" in picture.still('"')


def test_a_mask_is_drawn_as_one():
    assert side_by_side({"mask": np.eye(3, dtype=bool)}, {}).svg("").count("class='mask'") == 3


def test_the_blocks_of_an_array_share_one_colour_scale():
    svg = drawn(Panel("x", "x", np.array([[[1, 2]], [[2, 90]]]))).svg("")
    one, two, two_again, ninety = map(float, re.findall(r"fill-opacity='(.*?)'", svg))
    assert one <= two == two_again < ninety
