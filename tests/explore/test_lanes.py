"""What explore.lanes draws and says agrees with what the kernel finds."""

import re

import numpy as np
import pytest

import opslib
from opslib import explore
from tests.explore.driving import canvas, click, lit_by, marked, play, sweep
from tests.explore.reading import Picture, numbers
from tests.strategies import same

X = np.array(
    [
        [3, 8, 1, 6, 2, 4, 9, 5, 9, 0],
        [-7, -4, -9, -6, -8, -2, -5, -3, -6, -4],
        [1, 0, 4, 2, 3, 5, 2, 1, 6, 8],
    ]
)
BORDERS = {"replicate": X[:, -1:], "constant": 0, "undefined": 99}


def bordered(mode):
    return np.hstack([X, np.broadcast_to(BORDERS[mode], (len(X), 2))])


@pytest.mark.parametrize("op", ["argmax", "argmin"])
@pytest.mark.parametrize("mode", BORDERS)
def test_each_lane_holds_the_best_that_it_has_loaded(op, mode):
    for row, step in np.ndindex(len(X), 3):
        picture = Picture(explore.lanes(X, op, mode=mode, row=row, step=step))
        cells = bordered(mode)[row]
        loaded = cells[4 * step : 4 * step + 4].tolist()
        assert picture.values("selected") == 2 * loaded == 2 * picture.row_values("loaded")
        indices = picture.row_values("its index")
        assert picture.row_values("best so far") == cells[indices].tolist()
        for lane in range(4):
            seen = np.array([0, *range(lane, 4 * step + 4, 4)])  # every lane starts from cell 0
            assert indices[lane] == seen[getattr(np, op)(cells[seen])]


@pytest.mark.parametrize("op", ["argmax", "argmin"])
@pytest.mark.parametrize("mode", BORDERS)
def test_the_verdicts_and_the_last_sentence_give_the_result(op, mode):
    right = getattr(np, op)(X, axis=1)
    for row in range(len(X)):
        widget = explore.lanes(X, op, mode=mode, row=row, step=2)
        picture, found = Picture(widget), widget.result.ravel()
        verdict = "✓" if found[row] == right[row] else f"✗ true: {right[row]}"
        assert picture.column(f"{op}$")[row].text == f"{found[row]} {verdict}"
        best = bordered(mode)[row, found[row]]
        assert picture.values("winner")[row] == best
        assert picture.values("winner")[-2:] == [best, found[row]]
        said = re.search(r"best of all lanes is (.*?), .*? index is (\d+)", picture.sentence)
        assert numbers(" ".join(said.groups())) == [best, found[row]]


@pytest.mark.parametrize(("dtype", "count"), [("float32", 4), ("int16", 8), ("int8", 16)])
def test_the_border_fills_the_last_load(dtype, count):
    picture = Picture(explore.lanes(X, dtype=dtype))
    assert len(picture.row_values("loaded")) == count
    assert f"= {count} lanes" in picture.find("16 bytes").text
    above = [rect for rect in picture.marked("padding") if rect.bottom < picture.find("loaded").y]
    assert len(above) == len(X) * (-10 % count)


@pytest.mark.parametrize(("threads", "shares"), [(1, 1), (2, 2), (8, 3)])
def test_no_more_threads_than_rows(threads, shares):
    picture = Picture(explore.lanes(X, threads=threads))
    assert [numbers(text.text)[0] for text in picture.find_all("thread ")] == list(range(shares))


def test_pointing_shows_where_a_value_came_from():
    widget = explore.lanes(X, step=1)
    assert lit_by(widget, "lanes", (0, 3)) == {("x", (0, 7))}
    assert lit_by(widget, "lanes", (1, 1)) == {("x", (0, 1))}


def test_only_a_new_best_comes_from_the_row():
    widget = explore.lanes(X)
    before = canvas(widget).live.places
    widget.update(step=1)
    live, cells = canvas(widget).live, canvas(widget).areas("x")
    arriving = {live.places[key]: live.origins[key] for key in live.places.keys() - before.keys()}
    best = [canvas(widget).areas("lanes")[1, lane] for lane in range(4)]
    assert [arriving.get(area) for area in best] == [None, None, cells[0, 6], None]


def test_a_wrong_answer_is_framed_and_a_click_on_it_shows_why():
    widget = explore.lanes(mode="constant")
    assert marked(widget, "argmax", "wrong") == [(1,)]
    assert marked(widget, "lanes", "winner") == marked(widget, "lanes", "padding") == []
    click(widget, "argmax", (1,))
    assert marked(widget, "lanes", "winner") == [(1, 2), (2, 2)]
    assert marked(widget, "lanes", "padding") == [(0, 2), (0, 3)]
    sentence = Picture(widget).sentence
    assert sentence.startswith("Load 2 reads columns 8–11 of row 1, 2 of them in the border.")
    assert sentence.endswith("outside the row: the true answer is 5.")


def test_play_makes_every_load_of_every_row():
    widget = explore.lanes(X)
    click(widget, "x", (2, 9))
    loaded = [Picture(widget).row_values("loaded") for _ in play(widget)]
    assert np.ravel(loaded).tolist() == bordered("replicate").ravel().tolist()


def test_all_sixteen_lanes_show_even_when_their_numbers_are_long():
    x = np.arange(-128, -88)
    picture = Picture(explore.lanes(x, dtype="int8", step=1))
    assert picture.row_values("loaded") == list(x[16:32])


def test_every_control():
    x = np.random.default_rng(0).integers(1, 10, (5, 6))
    widget = explore.lanes(x)
    for settings in sweep(widget):
        if settings["mode"] == "undefined":
            assert widget.result.ravel().tolist() == [6] * 5
        else:
            expected = getattr(opslib, settings["op"])(x, 1, keepdims=True)
            same(widget.result, expected.astype(np.uint32))


def test_zeros_in_the_border_beat_a_negative_row():
    assert explore.lanes([-3, -1, -2], mode="replicate").result.item() == 1
    assert explore.lanes([-3, -1, -2], mode="constant").result.item() == 3
