"""The changes that `explain` knows. To add one, add a row with `know`, at the end of this file."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from opslib.graph.editing import INPUT, OUTPUT, Edit, Place, Step
from opslib.graph.models import onnx
from opslib.ops.checks import Array
from opslib.ops.windows import Slide, same_padding
from opslib.resnet import MEAN, STD

Rule: TypeAlias = Callable[[Place], Edit | None]  # None where it does not apply, or changes nothing


class Convention(NamedTuple):
    operators: list[str]
    lesson: int
    rule: Rule
    sentence: str


CONVENTIONS: list[Convention] = []


def know(operators: str, lesson: int, rule: Rule, sentence: str) -> None:
    CONVENTIONS.append(Convention(operators.split(), lesson, rule, sentence))


def know_setting(operators: str, lesson: int, name: str, value: Any, sentence: str) -> None:
    """Another value for an attribute. It is tried only if the model's opset has the attribute."""

    def rule(place: Place) -> Edit | None:
        return Edit({name: value}) if place.attributes.get(name, value) != value else None

    know(operators, lesson, rule, f"{sentence}: {name}={value}.")


def transpose(*order: int) -> Step:
    return Step("Transpose", attributes={"perm": order})


def reshape(*shape: int) -> Step:
    return Step("Reshape", np.array(shape, np.int64))


def floats(place: Place, values: Any) -> Array | None:
    """The values in the dtype of the place's input, or None if that holds no fractions."""
    dtype = onnx.helper.tensor_dtype_to_np_dtype(place.inputs[0].element_type or 1)  # 1 is float32
    return np.array(values, dtype) if dtype.kind == "f" else None


def colour_axis(place: Place) -> int | None:
    """The axis of an image's three channels. C×H×W is tried before H×W×C."""
    shape = place.inputs[0].shape or ()
    for axis in (len(shape) - 3, len(shape) - 1):
        if len(shape) >= 3 and shape[axis] == 3:
            return axis
    return None


def swap_colours(place: Place) -> Edit | None:
    if (axis := colour_axis(place)) is None:
        return None
    return Edit(before=[Step("Gather", np.array([2, 1, 0], np.int64), {"axis": axis})])


def multiply(factor: float, place: Place) -> Edit | None:
    number = floats(place, factor)
    return None if number is None else Edit(before=[Step("Mul", number)])


def normalize(place: Place, undo: bool = False) -> Edit | None:
    axis, numbers = colour_axis(place), floats(place, [MEAN, STD])
    if axis is None or numbers is None:
        return None
    is_last = axis == len(place.inputs[0].shape or ()) - 1
    mean, std = numbers if is_last else numbers.reshape(2, 3, 1, 1)
    if undo:
        return Edit(before=[Step("Mul", std), Step("Add", mean)])
    return Edit(before=[Step("Sub", mean), Step("Div", std)])


def before_normalization(rule: Rule, place: Place) -> Edit | None:
    """A slip in the pixels cannot be undone on normalized values: the channels' means differ."""
    undo, fix, redo = normalize(place, undo=True), rule(place), normalize(place)
    if undo is None or fix is None or redo is None:
        return None
    return Edit(before=[*undo.before, *fix.before, *redo.before])


def transpose_for_reshape(place: Place) -> Edit | None:
    """Reshape the image back to the layout that it came in, and transpose it from there."""
    axis, shape = colour_axis(place), place.inputs[0].sizes
    if axis is None or shape is None:
        return None
    last = len(shape) - 1
    came_from = last - 2 if axis == last else last
    earlier, order = list(shape), list(range(len(shape)))
    earlier.insert(came_from, earlier.pop(axis))
    order.insert(axis, order.pop(came_from))
    return Edit(before=[reshape(*earlier), transpose(*order)])


def pads_for(place: Place, mode: str, sizes: Iterable[int]) -> list[int]:
    """ONNX's `pads` on a map of these sizes: for each axis the cells before, then those after."""
    kernel = place.attributes.get("kernel_shape") or (place.inputs[1].sizes or ())[2:]
    if mode not in ("SAME_UPPER", "SAME_LOWER", "EVEN"):
        return list(place.attributes.get("pads", [0, 0] * len(kernel)))
    strides, dilations = (place.attributes.get(n, repeat(1)) for n in ("strides", "dilations"))
    slides = list(map(Slide, sizes, kernel, strides, repeat(0), dilations))
    if mode == "EVEN":
        return [(slide.span - 1) // 2 for slide in slides] * 2
    less, more = ([same_padding(slide)[end] for slide in slides] for end in (0, 1))
    return [*less, *more] if mode == "SAME_UPPER" else [*more, *less]


def padding(mode: str, place: Place, *, was_padded: bool = True) -> Edit | None:
    """Nodes with padding and nodes without are tried apart, since a model often has both."""
    maps = repeat(60), repeat(61)  # "same" depends on whether the stride divides the size
    old = [pads_for(place, place.attributes["auto_pad"], sizes) for sizes in maps]
    if old == [pads_for(place, mode, sizes) for sizes in maps] or np.any(old) != was_padded:
        return None
    # ONNX has no mode for even padding, and its runtime has no "same" for a dilated kernel.
    if mode == "EVEN" or max(place.attributes.get("dilations", [1])) > 1:
        sizes = (place.inputs[0].sizes or ())[2:] or maps[0]
        return Edit({"auto_pad": None, "pads": pads_for(place, mode, sizes)})
    return Edit({"auto_pad": mode, "pads": None})


def shift_boxes(place: Place) -> Edit | None:
    """Before opset 16, RoiAlign has no attribute for the half pixel."""
    shift = floats(place, 0.5 / place.attributes["spatial_scale"])
    return Edit(before=[Step("Sub", shift)], operand=1) if place.opset < 16 else None


def softmax_along(axis: int, place: Place) -> Edit | None:
    rank = len(place.inputs[0].shape or ())
    if axis >= rank:
        return None
    if place.opset >= 13 or axis == rank - 1:
        return None if place.attributes["axis"] % rank == axis else Edit({"axis": axis})
    order = list(range(rank))  # before opset 13, only the last axis can be taken by itself
    order[axis], order[-1] = order[-1], order[axis]
    return Edit({"axis": rank - 1}, [transpose(*order)], [transpose(*order)])


def softmax_flattened(place: Place) -> Edit | None:
    shape, axis = place.inputs[0].sizes, place.attributes["axis"]
    if place.opset < 13 or not shape or len(shape[axis:]) < 2:
        return None
    return Edit({"axis": -1}, [reshape(*shape[:axis], -1)], [reshape(*shape)])


def flatten_after(order: tuple[int, ...], place: Place) -> Edit | None:
    before, after = place.inputs[0].shape or (), place.output.shape
    is_a_flatten = len(before) == 4 and (after is None or len(after) == 2)
    has_an_order = before[1:].count(1) < 2  # after a global pool, it has none
    return Edit(before=[transpose(*order)]) if is_a_flatten and has_an_order else None


def ending(operator: str, axis: int | None, low: float, high: float, place: Place) -> Edit | None:
    """One more operator on an output. It is tried only if it gives values like those expected."""
    y, rank = np.asarray(place.expected), len(place.inputs[0].shape or ())
    keepdims = int(y.ndim == rank) if operator == "ArgMax" else None
    has_its_kind = y.dtype.kind in ("iu" if operator == "ArgMax" else "f")
    is_last_again = axis == 1 and rank <= 2
    if is_last_again or not has_its_kind or np.any((y < low) | (y > high)):
        return None
    return Edit(after=[Step(operator, attributes={"axis": axis, "keepdims": keepdims})])


def leave_out(place: Place) -> Edit | None:
    return None if place.expected is None else Edit({"axis": None}, operator="Identity")


# Two changes to one input are made in the order of these rows.
PIXEL_SLIPS: list[tuple[int, Rule, str]] = [
    (2, transpose_for_reshape, "The input was reshaped, where a transpose belongs"),
    (14, swap_colours, "Red and blue are swapped in the input"),
    (12, partial(multiply, 1 / 255), "The pixels are 255 times too large (0 to 255, not 0 to 1)"),
    (12, partial(multiply, 255), "The pixels are 255 times too small (0 to 1, not 0 to 255)"),
]
know(INPUT, 12, partial(normalize, undo=True), "ImageNet's normalization was done once too often.")
for lesson, rule, slip in PIXEL_SLIPS:
    know(INPUT, lesson, rule, f"{slip}.")
for lesson, rule, slip in PIXEL_SLIPS:
    know(INPUT, lesson, partial(before_normalization, rule), f"{slip}, before the normalization.")
know(INPUT, 12, normalize, "ImageNet's normalization was left out.")

POOLS = "MaxPool AveragePool"
know_setting(POOLS, 14, "ceil_mode", 1, "Pooling should keep a last window that overhangs")
know_setting(POOLS, 14, "ceil_mode", 0, "Pooling should drop a last window that overhangs")
know_setting("AveragePool", 14, "count_include_pad", 1, "The average should count the padding")
know_setting("AveragePool", 14, "count_include_pad", 0, "The average should leave out the padding")

WINDOWS = f"Conv {POOLS}"
SAME = 'The padding should be "same", with any extra cell at the'
for was_padded in (True, False):
    rule = partial(padding, "SAME_UPPER", was_padded=was_padded)
    know(WINDOWS, 14, rule, f"{SAME} end, as in TensorFlow.")
know(WINDOWS, 14, partial(padding, "EVEN"), "The padding should be equal on both sides.")
know(WINDOWS, 14, partial(padding, "SAME_LOWER"), f"{SAME} start.")

MODE = "coordinate_transformation_mode"
know("RoiAlign", 6, shift_boxes, "RoiAlign should shift by half a pixel, as it can from opset 16.")
know_setting("RoiAlign", 6, MODE, "half_pixel", "RoiAlign should shift by half a pixel")
know_setting("RoiAlign", 6, MODE, "output_half_pixel", "RoiAlign should not shift by half a pixel")
for samples in range(5):
    know_setting("RoiAlign", 6, "sampling_ratio", samples, "RoiAlign should take other samples")
for mode in ("half_pixel", "align_corners", "asymmetric"):
    know_setting("Resize", 14, MODE, mode, "Resize should use other coordinates")
for mode in ("floor", "round_prefer_floor", "round_prefer_ceil"):
    know_setting("Resize", 14, "nearest_mode", mode, "Resize should round in another way")
for mode in ("nearest", "linear", "cubic"):
    know_setting("Resize", 14, "mode", mode, "Resize should interpolate in another way")

SOFTMAXES = "Softmax LogSoftmax"
for axis in range(5):
    know(SOFTMAXES, 12, partial(softmax_along, axis), f"Softmax should run along axis {axis}.")
know(SOFTMAXES, 9, softmax_flattened, "Softmax should take in all later axes, as before opset 13.")
know_setting("ArgMax ArgMin", 3, "select_last_index", 1, "The last of equal values should win")
know_setting("ArgMax ArgMin", 3, "select_last_index", 0, "The first of equal values should win")

for end, order in [("last", (0, 2, 3, 1)), ("first", (0, 3, 1, 2))]:
    sentence = f"The layer after the flatten expects the channels {end}."
    know("Flatten Reshape", 1, partial(flatten_after, order), sentence)

LACKS = "The model lacks a last step that the original has:"
know(OUTPUT, 14, partial(ending, "Sigmoid", None, 0, 1), f"{LACKS} Sigmoid.")
for name, low, high in [("Softmax", 0, 1), ("LogSoftmax", -np.inf, 0), ("ArgMax", 0, np.inf)]:
    for axis in (-1, 1):
        know(OUTPUT, 14, partial(ending, name, axis, low, high), f"{LACKS} {name}, axis={axis}.")
for name in ("Softmax", "LogSoftmax", "Sigmoid"):
    know(name, 14, leave_out, f"The model has a last step that the original lacks: {name}.")
