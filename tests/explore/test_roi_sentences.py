"""Read what the ROI explorer says, and check its arithmetic."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

import opslib
from opslib import explore
from tests.explore.driving import shown
from tests.explore.reading import NUMBER, Picture, numbers
from tests.explore.test_true_sentences import FIGURE, awkward, stands_for

SEEDS = range(25)
SIDES = ("x1", "y1", "x2", "y2")
MAP = np.random.default_rng(1).permutation(np.arange(51, 99)).reshape(6, 8)


def exact(text):
    return Fraction(text.strip("≈ ()").replace("−", "-"))


def table_row(picture, side):
    return [text.text for text in picture.row(f"{side}$")]


def random_map(rng):
    shape = rng.integers(2, 9, 2)
    if rng.random() < 0.4:
        return rng.integers(0, 256, shape).astype(rng.choice(["uint8", "int64"]))
    return awkward(rng, shape).astype(rng.choice(["float32", "float64"]))


def assert_comes_to(computed, sign, result):
    """Exactly after "=". After "≈", as nearly as rounded terms allow."""
    if sign == "=":
        assert computed == exact(result)
    else:
        assert float(computed) == pytest.approx(float(exact(result)), rel=0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_max_pooling(seed):
    rng = np.random.default_rng(seed)
    features, scale = random_map(rng), float(rng.choice([1, 0.7, 1.5, 0.3, 1 / 16]))
    near_halves = rng.integers(-2, 16, 4) / 2 + rng.choice([0, 0, -5e-5, 1e-9, 0.3], 4)
    box = (near_halves / scale).round(rng.integers(1, 12))
    convention = str(rng.choice(["torchvision", "openvino"]))
    widget = explore.roi_pool(features, box, rng.integers(1, 4, 2), scale, convention=convention)

    picture = Picture(widget)
    for side, corner in zip(SIDES, box, strict=True):
        given, scaled, rounded = table_row(picture, side)
        assert stands_for(given, corner)
        assert float(exact(scaled)) == pytest.approx(corner * scale, rel=1e-4)
        half_away = math.floor(abs(exact(scaled)) + Fraction(1, 2))
        assert exact(rounded) == math.copysign(half_away, corner)
    assert ("have crossed" in picture.sentence) == (box[2] < box[0] or box[3] < box[1])

    for bin, output in np.ndenumerate(widget.result[0, 0]):
        widget.update(selected=bin)
        sentence = shown(widget)["sentence"]
        if "has no cells" in sentence:
            assert output == 0
            continue
        pattern = rf"rows? (\S+) and columns? (\S+); (.*?) is ({FIGURE}), at (\(.*?\))"
        rows, columns, how_many, largest, winner = re.search(pattern, sentence).groups()
        rows, columns = numbers(rows), numbers(columns)
        cells = features[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        assert (numbers(how_many) or [1]) == [cells.size]
        assert cells.max() == features[tuple(numbers(winner))] == output
        assert stands_for(largest, output)
        assert all(exact(largest) > Fraction(str(cell)) for cell in cells[cells < output])


@pytest.mark.parametrize("seed", SEEDS)
def test_sampling(seed):
    rng = np.random.default_rng(seed)
    features, method = random_map(rng), str(rng.choice(["align", "align", "bilinear"]))
    box = np.sort(rng.uniform(-0.1, 1.1, (2, 2)), axis=0)
    if method == "align":
        box *= features.shape[::-1]
    widget = explore.roi_pool(
        features,
        box.round(rng.integers(1, 4)).ravel(),
        3,
        method=method,
        sampling_ratio=rng.integers(1, 3),
        aligned=rng.random() < 0.5,
    )
    for bin in [(0, 0), (1, 1), (2, 1)]:
        widget.update(selected=bin, sample=rng.integers(4))
        sentence, output = shown(widget)["sentence"], widget.result[0, 0][bin]
        ending = rf"([=≈]) ({NUMBER})"
        mean = re.search(rf"samples: \((.*?)\) ÷ 4 {ending}", sentence)
        blend = re.search(rf"((?:{NUMBER} × \(?{NUMBER}\)?(?: \+ )?){{4}}) {ending}", sentence)
        assert blend or "lies outside the map and counts as 0" in sentence
        if mean:
            assert_comes_to(sum(map(exact, mean[1].split(" + "))) / 4, mean[2], mean[3])
        if blend:
            terms = [list(map(exact, term.split(" × "))) for term in blend[1].split(" + ")]
            assert sum(weight for weight, _ in terms) == pytest.approx(1, abs=0.002)
            assert_comes_to(sum(map(math.prod, terms)), blend[2], blend[3])
        said = (mean or blend or [None] * 3 + ["0"])[3]
        is_noise = float(exact(said)) == pytest.approx(output, rel=1e-6, abs=0)
        assert is_noise or stands_for(f"≈{said}", output)


def test_a_product_just_short_of_a_half_does_not_look_like_one():
    picture = Picture(explore.roi_pool(MAP, (2.3333, 1, 4, 3), 2, 1.5))
    assert table_row(picture, "x1") == ["2.3333", "≈3.49995", "3"]
    assert table_row(picture, "y1") == ["1", "1.5", "2"]


def test_a_half_that_a_float32_misses_is_explained():
    picture = Picture(explore.roi_pool(None, (5, 5, 13, 10), 2, 0.7, convention="openvino"))
    assert table_row(picture, "x1") == ["5", "≈3.4999999", "3"]
    assert (
        "On paper, x1 is 3.5 after scaling. But the floats of openvino cannot hold every decimal "
        "exactly, so it rounds to 3."
    ) in picture.sentence


@pytest.mark.parametrize(
    ("box", "options", "outcome"),
    [
        ((5, 1, 2, 4), {}, "have crossed, so that side shrinks to one cell"),
        ((5, 1, 2, 4), {"method": "align"}, "a side under one cell is raised to 1"),
        ((5, 1, 2, 4), {"method": "align", "aligned": True}, "the output is mirrored"),
        ((0.8, 0, 0.1, 1), {"method": "bilinear"}, "the output is mirrored"),
    ],
)
def test_crossed_corners_are_pointed_out(box, options, outcome):
    widget = explore.roi_pool(MAP, box, **options)
    picture = Picture(widget)
    assert picture.sentence.endswith(f"{outcome}.")
    if "mirrored" in outcome:
        uncrossed = explore.roi_pool(MAP, (box[2], box[1], box[0], box[3]), **options)
        assert widget.result == pytest.approx(uncrossed.result[..., ::-1])


@pytest.mark.parametrize("box", [1, 2])
def test_a_box_from_the_end_marker_on_is_not_drawn(box):
    rois = [[0, 1, 1, 4, 4], [-1, 0, 0, 3, 3], [0, 2, 2, 5, 5]]
    widget = explore.roi_pool(MAP, rois, convention="openvino")
    assert widget.result[0].all() and not widget.result[1:].any()
    widget.update(box=box)
    assert "a batch index of −1 ends the list" in widget.problem


@pytest.mark.parametrize("features", [MAP.astype(np.float32), MAP / 7, "cat"])
def test_the_stills_text_does_not_follow_a_matrix_products_last_bits(features, monkeypatch):
    def still():
        return repr(explore.roi_pool(features, (1.6, 1.2, 7.6, 5.2), 3, method="align"))

    here, real = still(), opslib.roi_align
    for steps in (-9, -2, 2, 9):

        def elsewhere(*args, impl="vectorized", steps=steps):
            result = real(*args, impl=impl)
            return result if impl == "loop" else result + steps * np.spacing(result)

        monkeypatch.setattr(opslib, "roi_align", elsewhere)
        assert still() == here


def test_a_blend_whose_last_digits_are_left_out_has_no_equals_sign():
    features = np.float32([[1.0000001, 1.0000002], [1, 1]])
    widget = explore.roi_pool(features, (0, 0, 1, 1), 2, method="bilinear")
    assert Picture(widget).sentence.endswith("≈ 1.")
