"""What explore.memory draws and says agrees with a real tensor's bytes."""

import re

import numpy as np
import pytest

from opslib import explore
from opslib.runtime import Tensor, push
from tests.explore.driving import canvas, click, controls, lit_by, play, press, recreated, sweep
from tests.explore.reading import Picture, number, numbers
from tests.strategies import same

MATRIX = np.array([[17, 42, 8], [55, 21, 76]])
IMAGE = np.arange(11, 23).reshape(1, 3, 2, 2)
CASES = [
    (MATRIX, "float32", (0, 2, 0, 0), "NCHW"),
    (MATRIX, "int16", (1, 2, 1, 1), "NCHW"),
    (MATRIX[0], "int64", (0, 1, 0, 2), "NCHW"),
    (IMAGE, "uint8", (0, 1, 0, 0), "NCHW"),
    (IMAGE, "uint8", (1, 0, 0, 1), "NHWC"),
    (IMAGE, "float32", (0, 0, 0, 0), "nChw8c"),
]


def real_tensor(array, dtype, padding, layout):
    tensor = Tensor(array.shape, dtype, padding=padding, layout=layout)
    push(array, tensor)
    return tensor


def byte_at(picture, rect):
    """The address of a cell of the buffer: its line's label plus its column's."""
    x, y = rect.centre
    (line,) = [text for text in picture.find_all(r"byte \d") if abs(text.y - y) < 2]
    (column,) = [text for text in picture.find_all(r"\+\d") if abs(text.x - x) < 2]
    return numbers(line.text)[0] + number(column.text.lstrip("+"))


def in_buffer(picture, style):
    corner, strip = picture.find("byte 0$"), picture.find("as one line")
    return [rect for rect in picture.marked(style) if rect.x > corner.x and rect.bottom < strip.y]


@pytest.mark.parametrize(("array", "dtype", "padding", "layout"), CASES)
def test_the_marked_byte_holds_the_selected_value(array, dtype, padding, layout):
    tensor = real_tensor(array, dtype, padding, layout)
    for cell in np.ndindex(array.shape):
        widget = explore.memory(array, dtype, padding=padding, layout=layout, selected=cell)
        picture = Picture(widget)
        assert picture.values("selected") == [widget.result[cell]] * 2
        (slot,) = in_buffer(picture, "selected")
        byte = byte_at(picture, slot)
        assert tensor.buffer[byte:].view(dtype)[0] == array[cell]

        offset, *factors, total = numbers(re.search(r"at byte (.*?):", picture.sentence)[1])
        assert offset + np.dot(factors[::2], factors[1::2]) == total == byte


@pytest.mark.parametrize(("array", "dtype", "padding", "layout"), CASES)
def test_the_hatched_cells_are_those_that_hold_no_element(array, dtype, padding, layout):
    tensor = real_tensor(array, dtype, padding, layout)
    picture = Picture(explore.memory(array, dtype, padding=padding, layout=layout))
    untouched = np.flatnonzero(tensor.buffer.view(dtype) == 0) * tensor.dtype.itemsize
    assert [byte_at(picture, rect) for rect in in_buffer(picture, "padding")] == list(untouched)
    assert numbers(picture.find("its buffer").text) == [tensor.nbytes, tensor.dtype.itemsize]


def test_a_frame_holds_the_slots_that_a_flat_copy_takes():
    widget = explore.memory(MATRIX, padding=(0, 1, 0, 1), flat_copy=True)
    picture, slots = Picture(widget), canvas(widget).areas("strip")
    (frame,) = picture.marked("window")
    inside = [slot for (slot,), area in slots.items() if frame.holds(area)]
    assert inside == list(range(1, 1 + MATRIX.size))
    assert picture.find("what a flat copy takes")
    assert not Picture(explore.memory(MATRIX)).marked("window")


@pytest.mark.parametrize(("layout", "names"), [("NCHW", ["axis 0", "axis 1"]), ("NHWC", [*"NHWC"])])
def test_each_arrow_names_its_axis(layout, names):
    labels = Picture(explore.memory(MATRIX, layout=layout)).find_all(r".*: +\d+ × \d+$")
    assert [label.text.partition(":")[0] for label in labels] == names


def test_a_flat_copy_marks_the_cells_that_differ():
    picture = Picture(explore.memory(MATRIX, padding=(0, 1, 0, 0), flat_copy=True))
    assert picture.values("wrong") == [0, 55, 21]
    assert picture.sentence.endswith("A flat copy takes byte 40 in its place.")
    picture = Picture(explore.memory(MATRIX, padding=(1, 0, 1, 0), flat_copy=True))
    assert picture.values("wrong") == []


def test_a_click_in_the_buffer_selects_its_element_or_its_padding():
    widget = explore.memory([[1, 2, 3], [4, 5, 6]], "int16", padding=(1, 1, 0, 0))
    click(widget, "buffer", (2, 1))
    assert "[1, 1] = 5 starts at byte 8 + 1 × 8 + 1 × 2 = 18" in Picture(widget).sentence
    press(widget, "ArrowRight", "ArrowRight")
    picture = Picture(widget)
    assert "byte 22 is padding" in picture.sentence
    assert [byte_at(picture, rect) for rect in in_buffer(picture, "selected")] == [22]
    assert recreated(widget).svg == widget.svg


def test_an_element_selected_in_the_buffer_stays_selected_when_it_moves():
    widget = explore.memory(MATRIX, "int16", padding=(0, 1, 0, 0))
    click(widget, "buffer", (1, 1))
    controls(widget)["left"].value = 2
    assert Picture(widget).values("selected") == [21, 21]


@pytest.mark.parametrize(("array", "dtype", "padding", "layout"), CASES)
def test_the_arrows_under_the_strip_lead_to_the_selected_slot(array, dtype, padding, layout):
    tensor = real_tensor(array, dtype, padding, layout)
    last = tuple(size - 1 for size in array.shape)
    widget = explore.memory(array, dtype, padding=padding, layout=layout, selected=last)
    picture = Picture(widget)
    offset = numbers(picture.find("offset").text)[0]
    steps = [numbers(text.text)[-2:] for text in picture.find_all(r".*: +\d+ × \d+$")]
    assert offset + np.prod(steps, axis=1).sum() == tensor.offset_of(last)

    slot = canvas(widget).areas("strip")[tensor.offset_of(last) // tensor.dtype.itemsize,]
    mark = picture.marked("selected")[-1]
    arrows = [path.attributes["d"] for path in picture.paths if "arrow" in path.classes]
    tip = numbers(arrows[-1])[2]
    assert [mark.x, tip] == pytest.approx([slot.x, slot.x], abs=0.1)


def test_pointing_at_an_element_lights_it_wherever_it_is():
    widget = explore.memory(MATRIX, padding=(0, 1, 0, 0), flat_copy=True)
    lit = {("buffer", (1, 0)), ("strip", (4,)), ("copy", (1, 1))}
    assert lit_by(widget, "tensor", (1, 0)) == lit
    assert lit_by(widget, "buffer", (0, 3)) == {("strip", (3,)), ("copy", (1, 0))}


def test_an_element_travels_to_its_slot_in_another_layout():
    widget = explore.memory(IMAGE, "uint8", padding=(0, 0, 0, 0))

    def values_by_key():
        texts = [text for text in Picture(widget).texts if "data-key" in text.attributes]
        return {text.attributes["data-key"]: text.text for text in texts}

    before, places = values_by_key(), canvas(widget).live.places
    controls(widget)["layout"].value = "NHWC"
    assert values_by_key() == before
    assert len(before) == IMAGE.size
    assert canvas(widget).live.places != places


def test_play_visits_the_elements_in_reading_order():
    widget = explore.memory(MATRIX, selected=(1, 2))
    assert [Picture(widget).values("selected")[0] for _ in play(widget)] == list(MATRIX.flat)


def test_a_slider_can_go_back_to_where_it_began():
    right = controls(explore.memory(padding=(0, 6, 0, 0)))["right"]
    right.value = 5
    assert right.options == range(7)


@pytest.mark.parametrize("shape", [(6,), (5, 6), (2, 3, 5, 6)])
def test_no_control_changes_the_values(shape):
    x = np.random.default_rng(0).integers(0, 9, shape)
    widget = explore.memory(x)
    for settings in sweep(widget):
        same(widget.result.reshape(shape), x.astype(settings["dtype"]))


CHANNELS_LAST = IMAGE.transpose(0, 2, 3, 1).copy().transpose(0, 3, 1, 2)


@pytest.mark.parametrize("array", [MATRIX.T, CHANNELS_LAST, IMAGE[0].transpose(2, 0, 1)])
def test_a_transposed_array_is_shown_with_its_own_strides(array):
    own_memory = array.ravel("K")
    for cell in np.ndindex(array.shape):
        widget = explore.memory(array, layout="as given", selected=cell)
        picture = Picture(widget)
        byte = byte_at(picture, in_buffer(picture, "selected")[0])
        assert byte == np.dot(cell, array.strides)
        assert picture.values("selected") == [array[cell], own_memory[byte // array.itemsize]]
        assert f" = {byte}: " in picture.sentence
        steps = [numbers(text.text)[-2:] for text in picture.find_all(r".*: +\d+ × \d+$")]
        assert np.prod(steps, axis=1).sum() == byte
    assert picture.find("strides").text.startswith(f"strides {array.strides}")
    assert "new layout" not in picture.sentence
    assert recreated(widget, YOUR_ARRAY=array).svg == widget.svg
    for settings in sweep(widget):
        same(widget.result.reshape(array.shape), array.astype(settings["dtype"]))


def test_choosing_the_layout_as_given_takes_the_padding_away():
    widget = explore.memory(CHANNELS_LAST)
    controls(widget)["layout"].value = "as given"
    assert Picture(widget).find("strides").text.startswith(f"strides {CHANNELS_LAST.strides}")


def test_a_flat_copy_of_a_transposed_array_is_scrambled():
    picture = Picture(explore.memory(MATRIX.T, layout="as given", flat_copy=True))
    assert picture.values("wrong") == [42, 8, 55, 21]


@pytest.mark.parametrize(
    "array", [MATRIX[::-1], MATRIX[:, ::2], np.broadcast_to(MATRIX[0], (2, 3)), MATRIX.T]
)
def test_an_array_with_other_strides_is_said_to_be_laid_out_afresh(array):
    sentence = Picture(explore.memory(array, padding=(0, 0, 0, 0))).sentence
    assert sentence.endswith("This is a copy of the array, in a new layout.")


def test_enter_passes_the_arrow_keys_to_the_buffer_and_back():
    widget = explore.memory(MATRIX, selected=(0, 2))
    press(widget, "Enter", "ArrowRight")
    assert "byte 24 is padding" in Picture(widget).sentence
    press(widget, "Enter", "ArrowRight")
    assert Picture(widget).values("selected") == [55, 55]


def test_one_colour_for_an_element_is_not_promised_beside_a_heat_map():
    assert Picture(explore.memory(MATRIX)).find_all("An element keeps its colour")
    long_row = Picture(explore.memory(np.arange(60)))
    assert long_row.find_all("above 0") and not long_row.find_all("An element keeps its colour")
