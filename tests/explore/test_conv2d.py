"""What explore.conv2d draws and says agrees with the operator, and with windows cut by hand."""

import re

import numpy as np
import pytest

import opslib
from opslib import data, explore
from tests.explore.driving import (
    canvas,
    choose_preset,
    click,
    controls,
    lit_by,
    marked_values,
    play,
    presets,
    press,
    reset,
    shown,
    sweep,
    written,
)
from tests.explore.reading import Picture, numbers, pixels_of
from tests.strategies import same

X = np.random.default_rng(0).permutation(np.arange(11, 41)).reshape(5, 6)
KERNEL = np.array([[1, -2, 3], [4, 0, -1]])
MAPS = np.random.default_rng(1).integers(-9, 10, (2, 3, 3, 4))
FILTERS = np.random.default_rng(2).integers(-3, 4, (2, 3, 2, 2))
CASES = [((1, 1), (0, 0), (1, 1)), ((2, 1), (1, 0), (1, 2)), ((3, 2), (2, 1), (2, 1))]


def as_dict(array):
    return dict(np.ndenumerate(array))


@pytest.mark.parametrize(("stride", "padding", "dilation"), CASES)
def test_the_marked_window_makes_the_marked_output_and_its_row(stride, padding, dilation):
    padded = np.pad(X, [(padding[0],) * 2, (padding[1],) * 2])
    expected = opslib.conv2d(X[None], KERNEL[None, None], None, stride, padding, dilation)
    widget = explore.conv2d(X, KERNEL, None, stride, padding, dilation)
    same(widget.result, expected)
    assert written(widget, "input") == as_dict(padded)
    assert written(widget, "kernel") == as_dict(KERNEL)
    assert written(widget, "output") == as_dict(expected[0])
    for position, (row, column) in enumerate(np.ndindex(expected[0].shape)):
        click(widget, "output", (row, column))
        picture, value = Picture(widget), expected[0, row, column]
        window = padded[row * stride[0] :: dilation[0], column * stride[1] :: dilation[1]][:2, :3]
        assert marked_values(widget, "input", "selected") == list(window.flat)
        assert marked_values(widget, "matrix", "selected") == list(window.flat)
        assert marked_values(widget, "output", "selected") == [value]
        assert picture.row_values(f"row {position}$") == [*window.flat, value]
        said = numbers(picture.sentence)
        assert said[:2] + said[-1:] == [row, column, value]
        assert (said[2:-1:2], said[3:-1:2]) == (list(window.flat), list(KERNEL.flat))


@pytest.mark.parametrize(
    ("stride", "padding", "dilation"), [*CASES, (2, "same", 1), (1, ((2, 0), (0, 1)), 2)]
)
def test_the_output_size_is_worked_out(stride, padding, dilation):
    widget = explore.conv2d(X, KERNEL, None, stride, padding, dilation)
    for name, size in zip(("rows:", "columns:"), widget.result.shape[1:], strict=True):
        line = re.search(rf"{name}(.*?= \d+)", Picture(widget).find(r"\(input").text)[1]
        formula, answer = line.replace("×", "*").replace("−", "-").split("=")
        assert eval(formula) == int(answer) == size


def faded(picture):
    return {int(text.text) for text in picture.texts if "on-faint" in text.classes}


def test_padding_is_hatched_and_cells_that_are_left_over_are_marked():
    picture = Picture(explore.conv2d(X, KERNEL, padding=(1, 0)))
    assert picture.values("padding") == [0] * 12
    assert faded(picture) == set()
    assert faded(Picture(explore.conv2d(X, KERNEL, stride=2))) == {*X[:, -1], *X[-1]}
    between_windows = Picture(explore.conv2d(X, [[1]], stride=2))
    assert faded(between_windows) == set(X.flat) - set(X[::2, ::2].flat)


def test_every_row_of_the_matrix_times_the_weights_is_its_sum():
    widget = explore.conv2d(MAPS, FILTERS, [5, -7], selected=(1, 1, 0, 0))
    same(widget.result, opslib.conv2d(MAPS, FILTERS, [5, -7]))
    picture = Picture(widget)
    assert picture.row_values("weights$") == list(FILTERS[1].flat)
    for position in range(4):
        *cells, total = picture.row_values(f"row {position}$")
        row, column = divmod(position, 3)
        assert cells == list(MAPS[1, :, row : row + 2, column : column + 2].flat)
        assert np.dot(cells, FILTERS[1].ravel()) - 7 == total == widget.result[1, 1, row, column]


def test_the_sliders_choose_what_is_shown_and_the_sentence_adds_the_channels():
    widget = explore.conv2d(MAPS, FILTERS, [5, -7])
    for name, value in {"image": 1, "channel": 2, "filter": 1}.items():
        controls(widget)[name].value = value
    assert written(widget, "input") == as_dict(MAPS[1, 2])
    assert written(widget, "kernel") == as_dict(FILTERS[1, 2])
    assert written(widget, "output") == as_dict(widget.result[1, 1])
    sums = (MAPS[1, :, :2, :2] * FILTERS[1]).sum(axis=(1, 2))
    said = numbers(Picture(widget).sentence)
    assert said[-4:] == [sums[2], sums[:2].sum(), -7, widget.result[1, 1, 0, 0]]
    click(widget, "matrix", (2, 5))  # its first row is the weights
    assert Picture(widget).sentence.startswith("Channel 1 gives")
    assert "output [0, 1] is" in Picture(widget).sentence


def test_uneven_padding_is_drawn_where_it_is_and_has_a_slider_for_each_edge():
    widget = explore.conv2d(X, KERNEL, stride=2, padding="same")
    assert written(widget, "input") == as_dict(np.pad(X, ((0, 1), (0, 1))))
    assert "padding='same'" in shown(widget)["code"]
    widget.update(padding=((1, 0), (0, 2)))
    controls(widget)["bottom"].value = 3
    assert written(widget, "input") == as_dict(np.pad(X, ((1, 3), (0, 2))))
    assert Picture(widget).values("padding") == [0] * (9 * 8 - X.size)
    assert "padding=((1, 3), (0, 2))" in shown(widget)["code"]


def test_a_filter_is_shown_with_the_channels_of_its_group():
    x, weights = MAPS.reshape(6, 3, 4), FILTERS
    widget = explore.conv2d(x, weights, groups=2)
    controls(widget)["filter"].value = 1
    assert list(controls(widget)["channel"].options) == [3, 4, 5]
    click(widget, "matrix", (1, 5))
    picture, sums = Picture(widget), (x[3:, :2, :2] * weights[1]).sum(axis=(1, 2))
    assert written(widget, "input") == as_dict(x[4]) and picture.find("channel 4 of 6")
    assert written(widget, "kernel") == as_dict(weights[1, 1])
    assert picture.row_values("row 0$") == [*x[3:, :2, :2].flat, sums.sum()]
    assert picture.sentence.startswith("Filter 1 reads only channels 3–5, its group. Channel 4")
    assert numbers(picture.sentence)[-3:] == [sums[1], sums[0] + sums[2], sums.sum()]


def test_groups_give_a_named_kernel_a_filter_each():
    widget = explore.conv2d(MAPS, kernel="blur")
    controls(widget)["groups"].value = 3
    assert widget.result[:, :, 0, 0] == pytest.approx(MAPS[..., :3].mean(axis=(2, 3)))
    in_colour = explore.conv2d("cat", kernel="blur", groups=3).result[:, 0, 0]
    assert in_colour == pytest.approx(data.photo("cat")[:3, :3].mean(axis=(0, 1)))


def test_pointing_works_both_ways():
    widget = explore.conv2d(X, KERNEL, stride=(2, 1))

    def lit(panel, cell, other):
        return {index for name, index in lit_by(widget, panel, cell) if name == other}

    assert lit("output", (1, 2), "input") == {(r, c) for r in (2, 3) for c in (2, 3, 4)}
    assert lit("input", (3, 1), "output") == {(1, 0), (1, 1)}
    assert lit("input", (4, 1), "output") == set()
    assert lit("input", (1, 1), "matrix") == {(1, 4), (2, 3)}
    assert lit("kernel", (1, 2), "input") == {(1, 2)}


def test_the_cells_of_a_new_row_come_from_the_window():
    widget = explore.conv2d(X, KERNEL)
    before = canvas(widget).live.places
    press(widget, "ArrowRight")
    live, cells, window = canvas(widget).live, canvas(widget).areas("input"), "selection input 0"
    arriving = {live.places[key]: live.origins[key] for key in live.places.keys() - before.keys()}
    row = [canvas(widget).areas("matrix")[2, column] for column in range(6)]
    assert [arriving[area] for area in row] == [cells[r, c] for r in (0, 1) for c in (1, 2, 3)]
    assert live.places[window].x - before[window].x == pytest.approx(cells[0, 0].width)


def test_play_slides_the_window_in_reading_order():
    widget = explore.conv2d(X, KERNEL, stride=2, selected=(1, 1))
    visited = [numbers(Picture(widget).sentence)[:2] for _ in play(widget)]
    assert visited == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_a_click_on_the_input_centres_the_window_there():
    widget = explore.conv2d(X, padding=1)
    click(widget, "input", (3, 5))
    assert marked_values(widget, "input", "selected")[4] == X[2, 4]


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("blur", lambda window: window.mean()),
        ("vertical edges", lambda window: window[:, 2].sum() - window[:, 0].sum()),
        ("horizontal edges", lambda window: window[2].sum() - window[0].sum()),
        ("sharpen", lambda window: window[1, 1] + (window[1, 1] - window).sum()),
    ],
)
def test_a_familiar_kernel_on_a_photograph(kernel, expected):
    widget = explore.conv2d("cat", kernel=kernel, selected=(70, 110))
    window = data.photo("cat").mean(axis=2).round()[70:73, 110:113]
    picture = Picture(widget)
    assert widget.result[0, 70, 110] == pytest.approx(expected(window))
    for panel in ("lens", "matrix"):
        assert marked_values(widget, panel, "selected") == list(window.flat)
    assert picture.find("x, a photograph in grey")
    photo = min(picture.images, key=lambda image: image.x)
    (frame,) = [rect for rect in picture.marked("selected") if photo.holds(rect)]
    pixel = photo.width / 288
    centre = (np.array(frame.centre) - (photo.x, photo.y)) / pixel
    assert centre == pytest.approx([111.5, 71.5], abs=0.2)


def test_weights_with_three_channels_get_the_photograph_in_colour():
    photo = data.photo("cat")
    widget = explore.conv2d(photo, FILTERS)
    same(widget.result, opslib.conv2d(photo.transpose(2, 0, 1), FILTERS))
    assert Picture(widget).find("x, a photograph in colour")


def test_every_control():
    x = np.random.default_rng(3).integers(0, 9, (7, 8))
    widget = explore.conv2d(x, KERNEL, stride=(1, 2))
    for now in sweep(widget):
        kernel = written(widget, "kernel")
        weights = np.reshape(list(kernel.values()), np.add(max(kernel), 1))[None, None]
        stride = now["down"], now["across"]
        padding = "same" if now['"same" padding'] else now["padding"]
        expected = opslib.conv2d(x[None], weights, None, stride, padding, now["dilation"])
        np.testing.assert_allclose(widget.result, expected, rtol=0.002)


def test_a_larger_kernel_gives_a_smaller_output():
    widget = explore.conv2d(X)
    for size in range(1, 6):
        controls(widget)["kernel size"].value = size
        assert widget.result.shape == (1, 6 - size, 7 - size)


def test_no_preset_makes_the_picture_taller():
    widget = explore.conv2d()
    height = Picture(widget).height
    for preset in presets(widget):
        choose_preset(widget, preset)
        assert Picture(widget).height == height


def test_the_picture_keeps_its_numbers_when_the_array_is_changed_in_place():
    x, kernel = X.copy(), KERNEL.copy()
    widget = explore.conv2d(x, kernel)
    before = widget.svg
    x[:], kernel[:] = 0, 0
    reset(widget)
    assert widget.svg == before


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"dilation": 3}, "the window spans 7×7 cells, but the map has only 5×6"),
        ({"x": [1, 2, 3]}, "must be H×W, C×H×W or N×C×H×W"),
        ({"x": "missing.jpg"}, "cannot open missing.jpg"),
        ({"weights": FILTERS}, "their channels must agree"),
        ({"weights": np.ones((1,) * 5)}, "needs four axes"),
        ({"weights": KERNEL, "bias": [1, 2]}, "one number for each filter"),
        ({"bias": []}, "bias has shape (0,)"),
        ({"stride": 0}, "must be at least 1"),
        ({"stride": (1, 2, 3)}, "stride is (1, 2, 3)"),
        ({"padding": "valid"}, "or 'same'"),
        ({"groups": 2}, "must divide the number of channels, 1"),
        ({"groups": 10**30}, "above the limit"),
        ({"kernel": "emboss"}, "must be one of 'example', 'blur'"),
        ({"x": np.ones((20, 1, 3, 3)), "padding": 1000}, "above the limit"),
    ],
)
def test_bad_input_is_explained_inside(keywords, words):
    assert words in explore.conv2d(**keywords).problem


def test_noise_in_the_last_bits_adds_no_digits():
    blurred = explore.conv2d(X % 10, kernel="blur", padding=1)
    copied = explore.conv2d(np.random.default_rng(0).random((3, 3)), [[1]])
    for widget in (blurred, copied):
        assert len(written(widget, "output")) == widget.result.size
        assert max(len(str(value)) for value in written(widget, "output").values()) <= 6


@pytest.mark.parametrize(
    ("x", "weights", "ending"),
    [
        (np.float32([[1.0000001, 1.0000002, 1]]), [[1]], "1.0000001×1 ≈ 1."),
        (np.float32([[1000000, 0.25]]), [[1, 1]], "1000000×1 + 0.25×1 = 1000000.25."),
    ],
)
def test_a_sum_has_an_equals_sign_only_if_no_digit_is_left_out(x, weights, ending):
    assert Picture(explore.conv2d(x, np.array(weights, x.dtype))).sentence.endswith(ending)


def test_a_real_layer_has_few_digits_labels_that_stay_apart_and_a_coloured_window():
    rng = np.random.default_rng(0)
    x, weights = (rng.standard_normal(shape, np.float32) for shape in [(2, 40, 30), (1, 2, 7, 7)])
    widget = explore.conv2d(x, weights, padding=3, selected=(9, 9))
    picture, grid = Picture(widget), canvas(widget).grid("input")
    assert max(map(len, re.findall(r"\.(\d+)", picture.sentence))) <= 5
    above = [t.x for t in picture.texts if 0 < grid.top - t.y < 15 and t.x < grid.whole.right]
    assert len(above) > 2 and np.diff(sorted(above)).min() > 18
    lens = canvas(widget).grid("lens").whole
    assert (
        sum(lens.holds(*rect.centre) and "fill" in rect.attributes for rect in picture.rects) > 40
    )


def test_the_magnified_window_shows_which_of_its_zeros_are_padding():
    widget = explore.conv2d(np.ones((16, 16)), np.ones((3, 3)), padding=1, selected=(0, 0))
    assert marked_values(widget, "lens", "padding") == [0] * 5


def test_a_negative_weight_has_another_hue_and_zero_has_none():
    widget = explore.conv2d(X, [[-1, 0, 1]])
    fills = [rect for rect in Picture(widget).rects if "fill" in rect.attributes]
    hues = []
    for area in canvas(widget).areas("kernel").values():
        hues.append([rect.attributes["fill"] for rect in fills if area.holds(*rect.centre)])
    assert hues[1] == [] and len({*hues[0], *hues[2]}) == 2


def test_a_sharpened_photograph_keeps_its_contrast():
    widget = explore.conv2d("cat", kernel="sharpen")
    given, sharpened = map(pixels_of, Picture(widget).images)
    assert sharpened.std() > given.std()


def test_a_named_kernel_keeps_the_filters_and_their_bias():
    widget = explore.conv2d(MAPS, FILTERS, [5, -7])
    controls(widget)["weights"].value = "blur"
    assert not widget.problem
    assert widget.result[0, :, 0, 0] == pytest.approx(MAPS[0, :, :, :3].sum() / 9 + np.r_[5, -7])


def test_what_was_refused_is_kept_and_tried_again():
    widget = explore.conv2d()
    controls(widget)["dilation"].value = 3
    assert "padding" in widget.problem and controls(widget)["dilation"].value == 3
    controls(widget)["padding"].value = 1
    assert not widget.problem
    same(widget.result, explore.conv2d(dilation=3, padding=1).result)


def test_an_overflow_is_called_one():
    assert "int64 cannot hold" in explore.conv2d([[2**62, 2**62]], [[1, 1]]).problem
    sentence = Picture(explore.conv2d(np.float16([[6e4, 6e4]]), np.float16([[1, 1]]))).sentence
    assert "gives inf in float16, because it overflows" in sentence
