"""Read the network explorer's picture and sentence, and compare them with the model's answer."""

import gc
import json
import random
import re
import weakref

import numpy as np
import pytest
from PIL import Image

import opslib
from opslib import data, explore, resnet
from opslib.data.resnet_files import ModelUnavailableError
from tests.explore.driving import (
    canvas,
    choose_preset,
    click,
    controls,
    drag,
    presets,
    press,
    recreated,
    shown,
    written,
)
from tests.explore.reading import Picture, number, numbers, pixels_of
from tests.explore.test_roi_pool import as_file, box
from tests.explore.test_true_sentences import FIGURE, stands_for
from tests.test_resnet import boxes_inside

SHUTTLE, HELMET = (172, 0, 240, 140), (136, 168, 255, 250)


@pytest.fixture
def passes(resnet_model, monkeypatch):
    """The inputs that the convolutions have run on."""
    inputs, real = [], resnet_model.maps
    monkeypatch.setattr(resnet_model, "maps", lambda x: inputs.append(x) or real(x))
    return inputs


def texts_of(widget, panel):
    texts = Picture(widget).texts
    areas = canvas(widget).areas(panel).items()
    return {cell: [t.text for t in texts if area.holds(t.x, t.y)] for cell, area in areas}


def brightest_cell(image):
    """Of a heat map: the most opaque of its violet cells."""
    red, _, blue, opacity = pixels_of(image).transpose(2, 0, 1)
    return np.unravel_index((opacity * (blue > red)).argmax(), opacity.shape)


def test_with_no_argument_it_names_the_shuttle(resnet_model):
    widget = explore.network()
    assert widget.result == pytest.approx(resnet_model.classify("astronaut", [SHUTTLE]))
    assert "result: space shuttle ≈98.6%, projectile ≈1.1%, missile ≈0.27%" in repr(widget)
    json.dumps(shown(widget), allow_nan=False)


@pytest.mark.parametrize("method", ["max", "align"])
def test_the_bins_the_bars_and_the_sentence_are_true(resnet_model, method):
    rng, widget = random.Random(0), explore.network("cat", method=method)
    features = resnet_model.features("cat")
    for _ in range(12):
        (x1, x2), (y1, y2) = sorted(rng.sample(range(260), 2)), sorted(rng.sample(range(170), 2))
        widget.update(rois=(x1, y1, x2, y2))
        if method == "max":
            pooled = opslib.roi_pool(features, [(x1, y1, x2, y2)], 3, 1 / 32)[0]
        else:
            pooled = opslib.roi_align(features, [(x1, y1, x2, y2)], 3, 1 / 32, aligned=True)[0]
        means = pooled.mean(axis=(1, 2))
        scores = resnet_model.classifier_weights @ means + resnet_model.classifier_bias
        probabilities = opslib.softmax(scores)
        assert widget.result[0] == pytest.approx(probabilities, abs=1e-5)

        picture, best = Picture(widget), np.argsort(-scores)[:5]
        rows = texts_of(widget, "label")
        assert [label for (label,) in rows] == list(best)
        lengths = [bar.width for bar in picture.marked("bar")]
        full = picture.marked("chip")[0].width
        assert lengths == pytest.approx(full * probabilities[best], abs=0.1)
        for (label,), (name, percent) in rows.items():
            assert resnet_model.labels[label].startswith(name.rstrip("…"))
            value = 100 * float(widget.result[0, label])
            if percent[0] in "uo":
                assert value < 0.1 if percent == "under 0.1%" else value > 99.9
            else:
                assert stands_for(percent.rstrip("%"), value)

        score = re.search(rf"scores ({FIGURE})", picture.sentence)[1]
        assert stands_for(score, scores.max())
        channel, mean, weight, product = numbers(picture.sentence.partition("channel")[2])
        added = means * resnet_model.classifier_weights[best[0]]
        assert channel == added.argmax()
        assert mean == pytest.approx(means[channel], rel=0.005)
        assert [product, mean * weight] == pytest.approx([added[channel]] * 2, rel=0.01)
        for bin, (text,) in texts_of(widget, "pooled").items():
            assert number(text.lstrip("≈")) == pytest.approx(pooled[channel][bin], rel=0.05)


def test_the_convolutions_run_once_for_each_photograph(resnet_model, passes):
    widget = explore.network(rois=HELMET)
    drag(widget, "new", (172.5, 0.5), (240.5, 140.5))
    assert box(widget) == "172, 0, 240, 140"
    assert resnet_model.labels[widget.result.argmax()] == "space shuttle"
    press(widget, "ArrowLeft", "Alt+ArrowDown", "Enter", " ")
    assert box(widget) == "164, 1, 232, 141"
    for layer in controls(widget)["layer"].options:
        controls(widget)["layer"].value = layer
        controls(widget)["channel"].value = controls(widget)["channel"].max
        assert not widget.problem
    controls(widget)["method"].value = "align"
    choose_preset(widget, "the helmet")
    assert len(passes) == 1
    choose_preset(widget, "a cat")
    assert len(passes) == 2


def test_the_map_is_the_chosen_channel_or_else_follows_the_strongest(resnet_model):
    maps = resnet_model.maps(resnet.to_input(data.photo("astronaut")))
    widget = explore.network(layer="stage 3", channel=7)
    assert brightest_cell(Picture(widget).images[1]) == divmod(maps["stage 3"][0, 7].argmax(), 16)
    assert "the labels come from “stage 4”" in shown(widget)["sentence"]

    controls(widget)["layer"].value = "stage 4"
    channel = controls(widget)["channel"].value
    drag(widget, "new", HELMET[:2], HELMET[2:])
    strongest = controls(widget)["channel"].value
    assert strongest != channel and numbers(shown(widget)["sentence"])[-1] > 0
    controls(widget)["channel"].value = channel
    press(widget, "ArrowLeft")
    assert controls(widget)["channel"].value == channel
    controls(widget)["Strongest"].click()
    assert controls(widget)["channel"].value != channel


def test_a_labels_evidence_lies_on_its_object(resnet_model):
    def lies_in(corners):
        row, column = brightest_cell(Picture(widget).images[2])
        x1, y1, x2, y2 = np.array(corners) / 32
        return x1 <= column <= x2 and y1 <= row <= y2

    widget = explore.network(rois=(0, 0, 255, 255))
    click(widget, "label", (resnet_model.labels.index("crash helmet"),))
    assert lies_in(HELMET) and "label='crash helmet'" in shown(widget)["code"]
    widget.update(label=" Space  Shuttle")
    assert lies_in(SHUTTLE)
    widget.update(label="helmet")
    assert "Similar: crash helmet, football helmet" in widget.problem
    click(widget, "label", (widget.result.argmax(),))
    assert shown(widget)["sentence"].startswith("The best label")
    assert "label=" not in shown(widget)["code"]


def test_a_large_photograph_keeps_its_own_pixels_for_the_box(resnet_model):
    large = np.array(Image.fromarray(data.photo("cat")).resize((1500, 1000)))
    widget = explore.network(np.zeros((40, 40), np.uint8))
    controls(widget)["Your photo…"].upload("phone.png", as_file(large, "bmp"))
    assert Picture(widget).find("1000×1500, scaled down to 341×512")
    drag(widget, "se", (1170, 720), (2000, 2000))
    assert numbers(box(widget)) == pytest.approx([225, 150, 1499, 999], abs=3)
    assert widget.result == pytest.approx(resnet_model.classify(large, [numbers(box(widget))]))


@pytest.mark.parametrize("method", ["max", "align"])
@pytest.mark.parametrize("size", [(256, 256), (95, 33)])
def test_every_bin_reads_the_map_that_is_shown(resnet_model, monkeypatch, method, size):
    """On maps of ones, an empty bin is 0, and one that is partly empty is below 1."""
    real = resnet_model.maps
    monkeypatch.setattr(
        resnet_model, "maps", lambda x: {name: np.ones_like(map) for name, map in real(x).items()}
    )
    widget = explore.network(np.zeros(size, np.uint8), method=method)
    rng = np.random.default_rng(0)
    expected = resnet_model.head(np.ones((1, 512, 1, 1), np.float32))
    for corners in boxes_inside(*size, count=24):
        bins, layer = int(rng.integers(1, 8)), str(rng.choice(list(resnet.STRIDES)))
        widget.update(rois=corners, output_size=bins, layer=layer)
        assert widget.result == pytest.approx(expected, rel=1e-3)
        picture = Picture(widget)
        assert set(written(widget, "pooled").values()) == {1}
        assert len(picture.marked("bins")) == bins**2


def test_a_box_at_the_edge_is_drawn_on_the_last_column_and_explained_by_it(resnet_model):
    widget = explore.network(rois=(245, 0, 255, 70))
    last_column = resnet_model.features("astronaut")[0, controls(widget)["channel"].value, :3, 7]
    for (row, _), (text,) in texts_of(widget, "pooled").items():
        assert number(text.lstrip("≈")) == pytest.approx(last_column[row], rel=0.05)
    picture = Picture(widget)
    _, mean, _, _ = numbers(picture.sentence.partition("channel")[2])
    assert mean == pytest.approx(last_column.mean(), rel=0.005)
    drawn_map = picture.images[1]
    lefts = [bin.x for bin in picture.marked("bins") if bin.x < drawn_map.x + drawn_map.width]
    assert len(lefts) == 9
    assert min(lefts) == pytest.approx(drawn_map.x + drawn_map.width * 7 / 8, abs=0.1)


def test_the_box_lies_in_the_same_place_in_every_panel(resnet_model):
    picture = Picture(explore.network("cat", (72, 48, 215, 143)))
    boxes = sorted(picture.marked("outline"), key=lambda rect: (rect.x, rect.y))
    for box_drawn, image in zip(boxes, picture.images, strict=True):
        edges = np.array([box_drawn.x, box_drawn.y, box_drawn.right, box_drawn.bottom])
        shares = (edges - [image.x, image.y] * 2) / ([image.width, image.height] * 2)
        assert shares == pytest.approx([0.25, 0.25, 0.75, 0.75], abs=0.003)


def test_the_rounded_bins_jump_a_column_when_the_answer_does(resnet_model):
    def columns(x2):
        picture = Picture(explore.network(rois=(80, 20, x2, 95)))
        right = max(rect.right for rect in picture.marked("bins"))
        return round(8 * (right - picture.images[1].x) / picture.images[1].width, 1)

    assert (columns(140), columns(145)) == (5, 6)


def test_a_box_that_is_pushed_against_an_edge_stops_and_keeps_its_size(resnet_model):
    widget = explore.network(rois=SHUTTLE)
    press(widget, *["ArrowRight"] * 5, "ArrowUp")
    assert box(widget) == "187, 0, 255, 140"
    drag(widget, "move", (200, 50), (-900, 900))
    assert box(widget) == "0, 115, 68, 255"


def test_the_whole_photograph_is_the_one_on_screen(resnet_model):
    widget = explore.network()
    controls(widget)["Your photo…"].upload("mine.png", as_file(data.photo("cat")[:100], "png"))
    choose_preset(widget, "the whole photograph")
    assert box(widget) == "0, 0, 287, 99"


def test_each_preset_is_recreated_by_its_line_of_code(resnet_model):
    widget = explore.network(rois=[HELMET, SHUTTLE], box=1)
    assert widget.result.shape == (2, 1000) and "space shuttle" in shown(widget)["sentence"]
    for preset in presets(widget):
        choose_preset(widget, preset)
        press(widget, "Enter", "ArrowUp")
        assert not widget.problem and recreated(widget).svg == widget.svg


@pytest.fixture
def no_weights(monkeypatch):
    def refuse():
        raise ModelUnavailableError("resnet: cannot download model.safetensors.")

    return lambda: monkeypatch.setattr(resnet, "downloaded", refuse)


def test_without_the_weights_it_says_so_inside(no_weights):
    no_weights()
    widget = explore.network(label="tabby")
    controls(widget)["method"].value = "align"
    assert "cannot download" in shown(widget)["problem"] and widget.result is None


def test_a_given_model_needs_no_download(resnet_model, no_weights):
    no_weights()
    widget = explore.network(model=resnet_model, label="tabby")
    choose_preset(widget, "a cat")
    assert "Egyptian cat" in shown(widget)["sentence"]
    assert recreated(widget, YOUR_MODEL=resnet_model).svg == widget.svg


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"photo": "missing.jpg"}, "cannot open missing.jpg"),
        ({"photo": np.zeros((3, 9, 9))}, "needs H×W×3"),
        ({"rois": (90, 90, 20, 20)}, "corners are crossed"),
        ({"rois": (300, 0, 400, 50)}, "outside the photograph"),
        ({"model": "my folder"}, "must come from resnet.load(folder)"),
        ({"layer": "stem", "channel": 64}, "channel of stem"),
    ],
)
def test_bad_input_is_explained_inside(keywords, cause):
    assert cause in explore.network(**keywords).problem


def test_closing_frees_the_maps(resnet_model):
    widget = explore.network("cat")
    held = weakref.ref(widget._model.state.photo)
    widget.close()
    gc.collect()
    assert held() is None
