"""What the hand, the keys and the controls do to the ROI explorer, and what it takes as input."""

import gc
import io
import weakref

import numpy as np
import pytest
from PIL import Image

import opslib
from opslib import data, explore
from tests.explore.driving import (
    choose_preset,
    click,
    controls,
    drag,
    presets,
    press,
    recreated,
    shown,
    sweep,
)
from tests.explore.reading import Picture, numbers
from tests.strategies import same

MAP = np.random.default_rng(1).permutation(48).reshape(6, 8)
METHODS = ["max", "align", "bilinear"]


def box(widget):
    return controls(widget)["x1, y1, x2, y2"].value


def as_file(pixels, kind="jpeg"):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize("method", METHODS)
def test_every_control_gives_the_operators_result(method):
    features = np.random.default_rng(0).integers(0, 9, (2, 3, 5, 6))
    widget = explore.roi_pool(features, method=method)
    for v in sweep(widget):
        rois = [[v["batch"], *map(float, v["x1, y1, x2, y2"].split(","))]]
        args = features, rois, (v["rows"], v["columns"])
        if v["method"] == "max":
            expected = opslib.roi_pool(*args, convention=v["convention"])
        elif v["method"] == "align":
            expected = opslib.roi_align(*args, 1, v["sampling ratio"], v["aligned"])
        else:
            expected = opslib.roi_pool_bilinear(*args)
        same(widget.result, expected)


@pytest.mark.parametrize(
    ("grip", "start", "end", "expected"),
    [
        ("move", (2, 2), (4, 2.6), "3, 2, 6, 4"),
        ("se", (5, 4), (7, 6), "1, 1, 6, 5"),
        ("sw", (1, 4), (0, 5), "0, 1, 4, 4"),
        ("n", (2, 1), (5, 0), "1, 0, 4, 3"),
        ("e", (5.2, 2), (6.6, 5), "1, 1, 5, 3"),
        pytest.param("nw", (1, 1), (7, 6), "5, 4, 6, 5", id="past the opposite corner"),
        pytest.param("w", (1, 2), (5, 2), "5, 1, 5, 3", id="onto the opposite edge"),
        ("new", (7.5, 5.5), (5.5, 0.5), "5, 0, 7, 5"),
    ],
)
def test_dragging(grip, start, end, expected):
    widget = explore.roi_pool(MAP, (1, 1, 4, 3))
    drag(widget, grip, start, end)
    assert box(widget) == expected
    same(widget.result, opslib.roi_pool(MAP[None, None], [numbers(expected)], 2))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("scale", [1.5, 0.75, 0.7, 0.3, 3, 1 / 3, 1 / 16])
def test_a_dragged_half_is_a_short_number_that_rounds_up_under_both_conventions(scale, dtype):
    widget = explore.roi_pool(MAP.astype(dtype), None, 2, scale)
    for half in np.arange(0.5, 4):
        drag(widget, "new", (half + 0.1, half + 0.1), (5, 5), fine=True)
        drag(widget, "move", (4, 4), (5, 4))
        assert max(map(len, box(widget).split(", "))) <= 5
        for convention in ("openvino", "torchvision"):
            widget.update(convention=convention)
            rounded = [Picture(widget).row_values(side)[-1] for side in ("x1$", "y1$")]
            assert rounded == [half + 1.5, half + 0.5]
            assert "On paper" not in shown(widget)["sentence"]


def test_alt_moves_and_resizes_by_halves():
    widget = explore.roi_pool(MAP, (1, 1, 4, 3))
    press(widget, "Alt+ArrowRight")
    press(widget, "Alt+ArrowDown", shift=True)
    assert box(widget) == "1.5, 1, 4.5, 3.5"
    press(widget, *["ArrowLeft"] * 5, shift=True)
    assert box(widget) == "1.5, 1, 1.5, 3.5"  # the corners do not cross


def test_the_box_stays_in_place_when_the_method_changes():
    widget = explore.roi_pool(MAP, (1, 1, 4, 3))
    controls(widget)["method"].value = "bilinear"
    assert box(widget) == "0.1429, 0.2, 0.5714, 0.6"  # 1/7, 1/5, 4/7 and 3/5
    controls(widget)["method"].value = "align"
    assert box(widget) == "1, 1, 4, 3"


def test_keys_move_by_one_cell_whatever_the_scale():
    widget = explore.roi_pool(MAP, (16, 16, 48, 48))
    controls(widget)["scale"].value = "1/16"
    press(widget, "ArrowRight")
    press(widget, "ArrowDown", shift=True)
    assert box(widget) == "32, 16, 64, 64"


def test_selection_goes_both_ways():
    widget = explore.roi_pool(15 - np.arange(16).reshape(4, 4), (0, 0, 2, 2))
    press(widget, "Enter", "ArrowRight")
    assert shown(widget)["sentence"] == (
        "Bin (0, 1) covers rows 0–1 and columns 1–2; the largest of its 4 cells is 14, at (0, 1)."
    )
    click(widget, "input", (1, 1))
    assert shown(widget)["sentence"] == (
        "Cell (1, 1) holds 10 and feeds outputs (0, 0), (0, 1), (1, 0), (1, 1); it wins (1, 1)."
    )


def test_several_boxes_are_all_pooled():
    rois = [[0, 0, 3, 3], [2, 1, 7, 5]]
    same(explore.roi_pool(MAP, rois, box=1).result, opslib.roi_pool(MAP[None, None], rois, 2))


def test_a_photograph_in_every_form(tmp_path):
    pixels = data.photo("cat")
    Image.fromarray(pixels).save(path := tmp_path / "my cat é.png")
    opaque = np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])
    expected = opslib.roi_pool(pixels.transpose(2, 0, 1)[None], [[9, 20, 200, 150]], 5)
    for source in ("cat", pixels, opaque, path, str(path), Image.fromarray(pixels)):
        same(explore.roi_pool(source, (9, 20, 200, 150), 5).result, expected)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["no such file.jpg"], "cannot open"),
        ([np.zeros((3, 4, 3))], "could be"),
        ([MAP, []], "needs a box"),
    ],
)
def test_refusals(args, cause):
    assert cause in shown(explore.roi_pool(*args))["problem"]


def test_a_missing_file_stays_refused():
    widget = explore.roi_pool("missing.jpg")
    controls(widget)["rows"].value = 3
    assert "cannot open missing.jpg" in widget.problem and widget.result is None
    controls(widget)["Your photo…"].upload("cat.png", as_file(data.photo("cat"), "png"))
    assert not widget.problem and widget.result.shape[1] == 3


@pytest.mark.parametrize("method", METHODS)
def test_an_upload_gets_a_box_that_suits_it(method):
    widget = explore.roi_pool(MAP, spatial_scale=0.5, method=method)
    upload = controls(widget)["Your photo…"].upload
    upload("phone.jpg", as_file(np.zeros((1200, 900, 3), np.uint8)))
    drawn = shown(widget)["live"]["box"]
    assert 0.5 < drawn["area"].height / drawn["field"].height < 0.7
    assert widget.result.shape == (1, 3, 14, 14)
    for content in (b"", b"a letter", as_file(data.photo("cat"))[:900]):
        upload("notes.jpg", content)
        assert "cannot read 'notes.jpg' as a photograph" in widget.problem


def test_a_map_changed_in_place_is_not_mixed_with_its_old_picture():
    features = np.arange(400.0).reshape(20, 20)
    widget = explore.roi_pool(features)
    before = explore.roi_pool(features.copy(), output_size=3).svg
    features[:] = features[::-1].copy()
    widget.update(output_size=3)
    assert widget.svg == before
    widget.update(features=features)
    assert widget.svg == explore.roi_pool(features.copy(), output_size=3).svg != before


@pytest.mark.parametrize(("shape", "order"), [((8, 20, 3), "H×W×C"), ((3, 8, 20), "C×H×W")])
def test_the_picture_says_how_three_axes_were_read(shape, order):
    texts = [text.text for text in Picture(explore.roi_pool(np.ones(shape))).texts]
    assert any(f"shape {shape} read as {order}" in text for text in texts)


@pytest.mark.parametrize("method", METHODS)
def test_the_line_of_code_gives_the_same_view(method):
    widget = explore.roi_pool(method=method)
    for preset in presets(widget):
        choose_preset(widget, preset)
        press(widget, "Alt+ArrowRight", "Enter", "ArrowDown")
        assert not widget.problem and recreated(widget).svg == widget.svg
    photo = data.photo("cat")
    widget = explore.roi_pool(photo, method=method)
    assert shown(widget)["code"].endswith("# fill in YOUR_FEATURES")
    assert recreated(widget, YOUR_FEATURES=photo).svg == widget.svg


def test_the_preset_of_a_photograph_keeps_ones_own():
    widget = explore.roi_pool()
    controls(widget)["Your photo…"].upload("mine.png", as_file(np.zeros((90, 70, 3), np.uint8)))
    choose_preset(widget, "a photograph")
    assert Picture(widget).find("90×70") and widget.result.shape == (1, 3, 7, 7)


def test_closing_frees_the_photograph():
    widget = explore.roi_pool("cat", method="align")
    drag(widget, "move", (100, 100), (120, 100))
    held = weakref.ref(widget._model.state.features)
    widget.close()
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(("text", "said"), [("5", "has 1 number,"), ("5 6", "has 2 numbers,")])
def test_a_box_with_too_few_numbers_says_how_many_it_has(text, said):
    widget = explore.roi_pool()
    controls(widget)["x1, y1, x2, y2"].value = text
    assert said in widget.problem
