"""Read the ROI explorer's picture and sentence, and compare them with its result."""

import itertools
import re
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pytest

import opslib
from opslib import explore
from opslib.course import show_grid_numbering
from opslib.draw.geometry import Area
from tests.explore.driving import (
    canvas,
    click,
    lit_by,
    marked,
    marked_values,
    play,
    press,
    shown,
    written,
)
from tests.explore.reading import Picture, numbers

MAP = np.random.default_rng(1).permutation(np.arange(51, 99)).reshape(6, 8)
PIXEL = 0.03  # in cells: the picture rounds its coordinates


class RoiPicture(Picture):
    """Gives places on the map, where a cell's centre is at its index."""

    def __init__(self, widget):
        super().__init__(widget)
        self.map = canvas(widget).areas("input")
        self.first = self.map[0, 0]

    def on_map(self, x, y):
        return (np.array([x, y]) - self.first.centre) / self.first.width

    def box(self):
        corners = np.array([self.on_map(*rect.centre) for rect in self.marked("handle")])
        return [*corners.min(axis=0), *corners.max(axis=0)]

    def samples(self, style="dot"):
        dots = [dot for dot in self.dots if style in dot.classes and "legend" not in dot.classes]
        return np.array([self.on_map(*dot.centre) for dot in dots])

    def touched(self, rect):
        """The cells of which a rect covers any part."""
        area = Area(rect.x, rect.y, rect.width, rect.height)
        return {cell for cell, own in self.map.items() if min(own.within(area)[2:]) > 1}


def products(sentence):
    """The (weight, value) pairs of a sample's sum, and what it is said to come to."""
    terms = [numbers(term) for term in re.findall(r"[\d.]+ × [\d.]+", sentence)]
    return terms, numbers(re.split("[=≈]", sentence)[-1])[0]


MAX_CASES = [
    ((1, 1, 5, 4), 2, 1, (1, 1, 5, 4)),
    ((0.5, 1.4, 6.5, 3.6), (2, 3), 1, (1, 1, 7, 4)),
    ((3, 2, 13, 9), (3, 2), 0.5, (2, 1, 7, 5)),
    ((4, 3, 5, 4), 3, 1, (4, 3, 5, 4)),
    ((1, 1, 7, 5), 7, 1, (1, 1, 7, 5)),
]


def test_with_whole_corners_the_one_rectangle_runs_round_its_cells():
    picture = RoiPicture(explore.roi_pool(MAP, (1, 1, 5, 4)))
    (outline,) = picture.marked("outline")
    assert picture.touched(outline) == set(itertools.product(range(1, 5), range(1, 6)))
    assert picture.box() == pytest.approx([0.5, 0.5, 5.5, 4.5], abs=PIXEL)


@pytest.mark.parametrize(("box", "size", "scale", "rounded"), MAX_CASES[1:3])
def test_the_table_scales_and_rounds_the_box_that_is_drawn(box, size, scale, rounded):
    picture = RoiPicture(explore.roi_pool(MAP, box, size, scale))
    scaled = [corner * scale for corner in box]
    table = [picture.row_values(f"{side}$") for side in ("x1", "y1", "x2", "y2")]
    assert table == [list(row) for row in zip(box, scaled, rounded, strict=True)]
    assert picture.box() == pytest.approx(np.add(scaled, [-0.5, -0.5, 0.5, 0.5]), abs=PIXEL)


@pytest.mark.parametrize(("box", "size", "scale", "rounded"), MAX_CASES)
def test_the_bins_cover_the_rounded_box_and_no_more(box, size, scale, rounded):
    x1, y1, x2, y2 = rounded
    picture = RoiPicture(explore.roi_pool(MAP, box, size, scale))
    bins = map(picture.touched, picture.marked("bin"))
    assert set().union(*bins) == set(itertools.product(range(y1, y2 + 1), range(x1, x2 + 1)))


@pytest.mark.parametrize(("box", "size", "scale", "rounded"), MAX_CASES)
def test_the_winner_in_the_selected_bin_is_the_output(box, size, scale, rounded):
    widget = explore.roi_pool(MAP, box, size, scale)
    for output, value in np.ndenumerate(widget.result[0, 0]):
        widget.update(selected=output)
        picture = RoiPicture(widget)
        cells = marked(widget, "input", "selected")
        tint = picture.marked("bin")[np.ravel_multi_index(output, widget.result.shape[2:])]
        assert picture.touched(tint) == set(cells)
        winner, winners = max(cells, key=MAP.__getitem__), marked(widget, "input", "winner")
        assert winner in winners
        assert {MAP[cell] for cell in winners} <= set(widget.result.flat)
        assert len(winners) <= 6  # or they would hide the bins
        assert marked_values(widget, "output", "selected") == [MAP[winner]] == [value]
        assert f"is {value}, at {winner}" in picture.sentence
        assert len(cells) == 1 or f"its {len(cells)} cells" in picture.sentence


@pytest.mark.parametrize("scale", [1, 0.5])
@pytest.mark.parametrize(("aligned", "shift"), [(False, 0), (True, 0.5)])
def test_samples_are_spread_evenly_in_the_drawn_box(aligned, shift, scale):
    box = np.array([1.6, 1.2, 6.4, 4.4])
    widget = explore.roi_pool(MAP, box / scale, 2, scale, method="align", aligned=aligned)
    picture = RoiPicture(widget)
    x1, y1, x2, y2 = picture.box()
    assert [x1, y1, x2, y2] == pytest.approx(box - shift, abs=PIXEL)
    eighths = np.array([1, 3, 5, 7]) / 8
    found = []
    for bin in np.ndindex(2, 2):
        widget.update(selected=bin)
        found += np.unique(RoiPicture(widget).samples(), axis=0).tolist()
    xs, ys = np.transpose(found)
    assert len(found) == 16
    assert np.unique(xs) == pytest.approx(x1 + eighths * (x2 - x1), abs=PIXEL)
    assert np.unique(ys) == pytest.approx(y1 + eighths * (y2 - y1), abs=PIXEL)


def test_bilinear_samples_run_from_corner_to_corner_of_the_drawn_box():
    picture = RoiPicture(explore.roi_pool(MAP, (0.1, 0.2, 0.8, 0.9), 3, method="bilinear"))
    x1, y1, x2, y2 = picture.box()
    assert [x1, y1, x2, y2] == pytest.approx([0.7, 1, 5.6, 4.5], abs=PIXEL)
    xs, ys = picture.samples().T
    assert np.unique(xs) == pytest.approx(np.linspace(x1, x2, 3), abs=PIXEL)
    assert np.unique(ys) == pytest.approx(np.linspace(y1, y2, 3), abs=PIXEL)


@pytest.mark.parametrize(
    ("box", "options", "count"),
    [
        ((1.6, 1.2, 6.1, 4.3), {"method": "align"}, 4),
        ((1.6, 1.2, 6.1, 4.3), {"method": "align", "aligned": True, "sampling_ratio": 1}, 1),
        ((0.1, 0.25, 0.8, 0.9), {"method": "bilinear"}, 1),
    ],
)
def test_the_weights_add_up_and_the_samples_give_the_output(box, options, count):
    widget = explore.roi_pool(MAP, box, **options)
    for output, value in np.ndenumerate(widget.result[0, 0]):
        widget.update(selected=output)
        totals = []
        for sample in range(count):
            widget.update(sample=sample)
            picture = RoiPicture(widget)
            terms, total = products(picture.sentence)
            weights, cell_values = np.array(terms).T
            cells = [np.argwhere(value == MAP)[0] for value in cell_values]
            parts = sorted(picture.marked("weight bins"), key=lambda part: (part.y, part.x))
            areas = np.array([part.width * part.height for part in parts])
            assert np.sort(areas / areas.sum()) == pytest.approx(np.sort(weights), abs=0.002)
            for part, area in zip(parts, areas / areas.sum(), strict=True):
                if min(part.width, part.height) > 43:
                    assert numbers(picture.text_in(part)) == [pytest.approx(area, abs=0.002)]
            labels = [numbers(text.text)[-1] for text in picture.texts if "bold" in text.classes]
            assert labels == list(cell_values)
            assert weights.sum() == pytest.approx(1, abs=0.002)
            assert weights @ cell_values == pytest.approx(total, abs=0.15)
            # The selected sample lies at its four cells' centre of weight.
            ((x, y),) = picture.samples("chosen")
            assert weights @ cells == pytest.approx([y, x], abs=PIXEL)
            totals.append(total)
        assert np.mean(totals) == pytest.approx(value, abs=0.06)
        assert written(widget, "output")[output] == pytest.approx(value, abs=0.06)


def test_pointing_lights_an_outputs_bin_and_a_cells_outputs():
    widget = explore.roi_pool(MAP, (1, 1, 3, 2))
    assert lit_by(widget, "output", (1, 1)) == {("input", (2, 2)), ("input", (2, 3))}
    assert lit_by(widget, "input", (1, 2)) == {("output", (0, 0)), ("output", (0, 1))}
    assert lit_by(widget, "input", (0, 0)) == set()


def test_play_sends_each_winner_to_its_output():
    widget = explore.roi_pool(MAP, (0, 0, 5, 3), (2, 3))
    journeys = {}
    for _ in play(widget):
        cells, outputs = canvas(widget).areas("input"), canvas(widget).areas("output")
        for key, origin in canvas(widget).live.origins.items():
            (cell,) = [cell for cell in cells if cells[cell] == origin]
            (output,) = [bin for bin in outputs if outputs[bin] == canvas(widget).live.places[key]]
            journeys[output] = MAP[cell]
        assert written(widget, "output") == journeys
    assert list(journeys.items()) == list(np.ndenumerate(widget.result[0, 0]))
    assert "step" not in shown(widget)["code"]


def test_only_the_selected_bins_samples_are_drawn_and_a_click_or_a_key_selects_one():
    widget = explore.roi_pool(MAP, (1, 1, 5, 5), method="align", selected=(0, 1))
    click(widget, "sample", (0, 1, 2))
    picture = RoiPicture(widget)
    assert "Output (0, 1) is" in picture.sentence
    assert "Sample 2, at y = 2.5, x = 3.5" in picture.sentence
    assert picture.samples("chosen") == pytest.approx(np.array([[3.5, 2.5]]), abs=PIXEL)
    drawn = {*map(tuple, picture.samples().round(1))}
    assert drawn == set(itertools.product((3.5, 4.5), (1.5, 2.5)))
    assert written(widget, "input") == {}
    press(widget, "ArrowRight", shift=True)
    assert "Sample 3, at y = 2.5, x = 4.5" in shown(widget)["sentence"]


def test_on_a_photograph_the_winner_and_the_numbers_round_it_are_shown():
    widget = explore.roi_pool("cat", output_size=7, selected=(2, 3))
    assert marked_values(widget, "window", "winner") == [widget.result[0, 0, 2, 3]]
    assert len(Picture(widget).marked("spot")) == 1


@pytest.mark.parametrize("method", ["max", "align"])
def test_an_output_with_no_room_for_numbers_shows_its_values_as_colour(method):
    widget = explore.roi_pool(MAP / 7, (0, 0, 7, 5), 16, method=method)
    picture, cells = Picture(widget), canvas(widget).areas("output")
    tinted = [rect for rect in picture.rects if "fill-opacity" in rect.attributes]
    strengths = []
    for bin in sorted(cells, key=lambda bin: widget.result[0, 0][bin]):
        (rect,) = [rect for rect in tinted if cells[bin].holds(*rect.centre)]
        strengths.append(float(rect.attributes["fill-opacity"]))
    assert strengths == sorted(strengths) and strengths[0] < strengths[-1]


def test_a_corner_far_off_the_map_gets_no_handle():
    for x2, count in ((7, 4), (13, 2)):
        assert len(Picture(explore.roi_pool(MAP, (5, 1, x2, 4))).marked("handle")) == count


def test_the_diagram_of_the_two_numberings_agrees_with_the_operator():
    source = re.search('src="data:image/svg.xml,([^"]*)"', show_grid_numbering(1, 4).content)[1]
    picture = Picture(SimpleNamespace(svg=unquote(source)))
    centres = sorted({dot.x for dot in picture.dots if "legend" not in dot.classes})
    columns = np.arange(6.0).reshape(1, 1, 1, 6)  # a sample of this map is its own position
    rows = zip(picture.marked("outline"), picture.find_all("1$"), (False, True), strict=True)
    for box, one, aligned in rows:
        middle = opslib.roi_align(columns, [[1, 0, 4, 1]], 1, 1, 1, aligned).item()
        assert np.interp(box.centre[0], centres, range(6)) == pytest.approx(middle)
        assert box.x == one.x
    with pytest.raises(ValueError, match="needs 0 ≤ x1 < x2 ≤ 5"):
        show_grid_numbering(4, 1)


def test_a_line_from_a_low_box_goes_round_the_values_under_the_output():
    widget = explore.roi_pool("astronaut", rois=(140, 165, 250, 255), output_size=14)
    for cell in itertools.product(range(8, 14), (10, 13)):
        widget.update(selected=cell)
        assert any("wire" in dot.classes for dot in Picture(widget).dots), cell
