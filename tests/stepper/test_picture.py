"""Reads the stepper's picture and sentence as a learner would, and compares them with the run."""

import inspect
import re
from fractions import Fraction

import numpy as np
import pytest

import opslib
from opslib import explore
from opslib.stepper.picture import HEIGHT
from tests.explore.driving import lit_by, marked, texts_of
from tests.explore.reading import Picture

X = np.array([[4, 9, 2], [7, 1, 8]])


def running_totals(x):
    out = np.empty(x.shape, int)
    total = 0
    for i in range(2):
        for j in range(3):
            total = total + x[i, j]
            out[i, j] = total
    return out


def each_step(stepper):
    """Go to each step in turn, and yield its sentence."""
    count = int(re.match(r"Step \d+ of (\d+)", repr(stepper))[1])
    for number in range(1, count + 1):
        stepper.update(step=number)
        yield Picture(stepper).sentence


def current_line(stepper):
    picture = Picture(stepper)
    (bar,) = picture.marked("current")
    return [text.text for text in picture.texts if bar.holds(text)]


def named_cells(verb, name, sentence):
    found = re.findall(rf"{verb} {name}\[([\d, ]+)\] = (\d+)", sentence)
    return {tuple(map(int, index.split(","))): text for index, text in found}


def as_texts(array):
    return {index: str(value) for index, value in np.ndenumerate(array)}


def test_the_marked_line_and_cells_and_the_values_are_those_of_the_sentences():
    stepper = explore.step(running_totals, X)
    source = inspect.getsource(running_totals).splitlines()
    read, out = [], dict.fromkeys(np.ndindex(X.shape), "·")
    for sentence in each_step(stepper):
        line = int(re.search(r"Line (\d+)", sentence)[1])
        assert current_line(stepper) == [str(line), source[line - 1]]
        reads, writes = named_cells("reads", "x", sentence), named_cells("writes", "out", sentence)
        read += reads.items()
        out |= writes
        assert marked(stepper, "0", "read") == list(reads)
        assert marked(stepper, "1", "winner") == list(writes)
        assert (texts_of(stepper, "0"), texts_of(stepper, "1")) == (as_texts(X), out)
        total = sum(int(text) for _, text in read)
        assert line == 2 or f">total = {total}<" in stepper.svg
    assert (read, out) == (list(as_texts(X).items()), as_texts(running_totals(X)))


@pytest.mark.parametrize(
    ("function", "args"),
    [(opslib.argmax, (X, 0)), (opslib.reduce, (X, "sum", 1)), (opslib.reshape, (X, (3, 2)))],
)
def test_an_operators_last_picture_holds_its_input_and_its_result(function, args):
    stepper = explore.step(function, *args, impl="loop")
    stepper.update(step=-1)
    assert texts_of(stepper, "0") == as_texts(X)
    # A reduction's loop keeps the reduced axis, so the cells are compared in reading order.
    assert list(texts_of(stepper, "1").values()) == list(as_texts(function(*args)).values())


def test_only_np_empty_looks_blank():
    def overwrite(x):
        zeros = np.zeros(2, int)
        for i in range(2):
            x[i] = zeros[i] = 5

    stepper = explore.step(overwrite, [7, 8])
    first, *_, last = [(texts_of(stepper, "0"), texts_of(stepper, "1")) for _ in each_step(stepper)]
    assert (first, last) == ((as_texts([7, 8]), as_texts([0, 0])), (as_texts([5, 5]),) * 2)


def test_fractions_are_drawn_as_fractions():
    stepper = explore.step(lambda x: x[0], [Fraction(1, 3), Fraction(-1, 2)])
    assert list(texts_of(stepper, "0").values()) == ["1/3", "−1/2"]


def test_pointing_lights_the_lines_of_a_cell_and_what_was_read_on_the_way_to_it():
    def row_maxima(x):
        out = np.zeros(2, int)
        for i in range(2):
            best = x[i, 0]
            best = max(best, x[i, 2])
            out[i] = best

    stepper = explore.step(row_maxima, X)
    assert lit_by(stepper, "1", (1,)) == {("0", (1, 0)), ("0", (1, 2)), ("line", (5,))}
    assert lit_by(stepper, "0", (0, 2)) == {("1", (0,)), ("line", (4,))}
    assert lit_by(stepper, "0", (0, 1)) == set()
    assert lit_by(stepper, "line", (3,)) == {("0", (0, 0)), ("0", (1, 0))}


def test_a_cell_that_is_read_and_then_overwritten_still_lights_where_it_went():
    def shift(x):
        x[1] = x[0]
        x[0] = 0

    stepper = explore.step(shift, [7, 8])
    assert ("0", (0,)) in lit_by(stepper, "0", (1,))
    assert ("0", (1,)) in lit_by(stepper, "0", (0,))


def test_writes_in_a_row_share_one_set_of_the_cells_that_were_read():
    """A copy for each write took 900 MB, after one read of a 300×300 array."""

    def fill(x, out):
        out[0] = x.sum()
        out[1] = 0

    stepper = explore.step(fill, X, np.zeros(2, int))
    links = stepper._model.state.layout.links
    assert {len(groups) for groups in links.values()} == {2}  # its line, and one group for both
    assert lit_by(stepper, "1", (1,)) >= {("0", cell) for cell in np.ndindex(X.shape)}


def test_a_long_function_scrolls_to_fit_and_keeps_its_line_in_view():
    stepper = explore.step(opslib.roi_pool, X[None, None], [(0, 0, 0, 0)], 1, impl="loop")
    assert Picture(stepper).height <= HEIGHT
    notes = set()
    for sentence in each_step(stepper):
        assert current_line(stepper)[0] == re.search(r"Line (\d+)", sentence)[1]
        notes.update(re.findall(r">lines \d+ to ", stepper.svg))
    assert len(notes) > 1
