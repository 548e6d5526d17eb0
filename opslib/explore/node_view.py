"""explore.node: the explorer that fits one node of an ONNX model, on that node's real tensors."""

import difflib
import math
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import opslib
from opslib.explore.conv2d_view import conv2d
from opslib.explore.operator_view import operator
from opslib.explore.operator_view.experiment import MAX_CELLS
from opslib.explore.reduce_view import reduce
from opslib.explore.reshape_view import reshape
from opslib.explore.roi import roi_pool
from opslib.explore.shell import Explorer
from opslib.graph import models
from opslib.graph.running import all_tensors
from opslib.ops.checks import Array, OperatorError, brief
from opslib.ops.reshape import index_at
from opslib.ops.windows import Padding, Slide, as_slides

PART_SIDE, BEST_SCORES = 7, 5  # of a large input: so few that their numbers fit


class Node(NamedTuple):
    x: Array
    others: list[Array]  # the inputs after the first
    output: Array
    attributes: dict[str, Any]  # only those that the file states
    opset: int


class View(NamedTuple):
    explorer: Explorer
    expected: Array  # what its result must be
    note: str = ""  # how its x was taken from the node's input, if it is not all of that


def node(model: models.Model, inputs: object, name: str) -> Explorer:
    """Run an ONNX model, and open the explorer of one node on its real tensors and attributes.

    `model` and `inputs` are as in `graph.run`. `name` is the node's, as `graph.shapes` lists it,
    or that of its output. Of a large max pooling or softmax, it shows the part round the largest
    output, and says which. A node that the explorers cannot show truly is refused.
    """
    proto = models.load(model)
    found = find(proto, name)
    kind = f"{found.domain or 'ai.onnx'}.{found.op_type}".removeprefix("ai.onnx.")
    if kind not in VIEWS:
        known = ", ".join(sorted(VIEWS))
        raise OperatorError(f"node: there is no picture of {kind}. There is one of: {known}.")

    tensors = all_tensors(proto, inputs)
    x, *others = (tensors[tensor] for tensor in found.input if tensor)
    attributes = models.attributes(found.attribute)
    real = Node(x, others, tensors[found.output[0]], attributes, models.opset(proto))
    try:
        view = VIEWS[kind](real)
        check(view, x)
    except OperatorError as error:
        raise OperatorError(f"node: cannot show the {kind} {name!r}: {error}") from None
    if view.note:
        print(textwrap.fill(view.note, 90))
    return view.explorer


def find(model: Any, name: str) -> Any:
    names = {each.name: each for each in model.graph.node}
    nodes = {y: each for each in model.graph.node for y in each.output if y} | names
    if not isinstance(name, str) or name not in nodes:
        near = difflib.get_close_matches(str(name), names, cutoff=0)
        raise OperatorError(
            f"node: there is no node {brief(name)}. The nearest names are "
            f"{', '.join(map(repr, near))}, and graph.shapes(model) lists them all."
        )
    return nodes[name]


def check(view: View, x: Array) -> None:
    """An engine has rules of its own, as for NaN. Our picture must not pass for what it did."""
    problem = view.explorer.problem
    if not problem and not agree(np.asarray(view.explorer.result), view.expected, x):
        problem = (
            "opslib's result differs from ONNX Runtime's. The two have other rules for edge "
            "cases, such as NaN, overflow and the mean of integers: see lesson 9."
        )
    if problem:
        view.explorer.close()
        raise OperatorError(problem)


def agree(ours: Array, theirs: Array, x: Array) -> bool:
    if ours.shape != theirs.shape or theirs.dtype.kind != "f":
        return np.array_equal(ours, theirs)
    # A sum that cancels is small, but its rounding error is that of its terms.
    size = max(abs(each[np.isfinite(each)]).max(initial=0) for each in (x, theirs))
    half_the_digits = math.sqrt(np.finfo(theirs.dtype).eps)
    return np.allclose(ours, theirs, 0, half_the_digits * size, equal_nan=True)


# Sliding windows


def slides_of(node: Node, kernel: Any) -> tuple[Slide, Slide]:
    if node.x.ndim != 4:
        raise OperatorError(f"its input has shape {node.x.shape}, but only N×C×H×W is drawn.")
    given = node.attributes.get
    top, left, bottom, right = given("pads", [0, 0, 0, 0])
    padding: Padding = ((top, bottom), (left, right))
    if given("auto_pad", "").startswith("SAME"):
        padding = "same"
    steps = given("strides", 1), padding, given("dilations", 1), bool(given("ceil_mode"))
    slides = as_slides("node", node.x.shape, kernel, *steps)
    if given("auto_pad") == "SAME_LOWER":  # the extra cell goes to the start
        padding = [(slide.end_padding, slide.padding) for slide in slides]
        slides = as_slides("node", node.x.shape, kernel, steps[0], padding, *steps[2:])
    return slides


def shortest(first: Any, second: Any) -> Any:
    """Write (n, n) as n, as a person would."""
    return first if first == second and isinstance(first, int) else (first, second)


def shortest_padding(edges: list[tuple[int, int]]) -> Any:
    (top, bottom), (left, right) = edges
    return shortest(top, left) if (top, left) == (bottom, right) else tuple(edges)


def convolution(node: Node) -> View:
    weights, bias = [*node.others, None][:2]
    down, across = slides = slides_of(node, node.others[0].shape[2:])
    padding = shortest_padding([(slide.padding, slide.end_padding) for slide in slides])
    if node.attributes.get("auto_pad") == "SAME_UPPER":
        padding = "same"
    stride = shortest(down.stride, across.stride)
    dilation = shortest(down.dilation, across.dilation)
    groups = node.attributes.get("group", 1)
    middle = down.count // 2, across.count // 2  # a corner's window is mostly padding
    view = conv2d(node.x, weights, bias, stride, padding, dilation, groups, selected=middle)
    return View(view, node.output)


def max_pooling(node: Node) -> View:
    down, across = slides = slides_of(node, node.attributes["kernel_shape"])
    if down.span > down.kernel or across.span > across.kernel:
        raise OperatorError("it has dilations, which opslib's max_pool2d does not offer.")
    x, expected, note = node.x, node.output, ""
    edges = [(slide.padding, slide.end_padding) for slide in slides]
    if x.size > MAX_CELLS:
        image, channel, *middle = largest(node.output)
        outputs, cells, edges = map(list, zip(*map(part_round, middle, slides), strict=True))
        x, expected = x[image, channel, *cells][None], expected[image, channel, *outputs][None]
        start = f"{image}, {channel}"
        note = (
            f"This is the part round the largest output. x is the node's input[{start}, "
            f"{written(cells)}], and it gives the node's output[{start}, {written(outputs)}]."
        )
    options = {
        "kernel_size": shortest(down.kernel, across.kernel),
        "stride": shortest(down.stride, across.stride),
        "padding": shortest_padding(edges),
        "ceil_mode": down.ceil_mode,
    }
    return View(operator(opslib.max_pool2d, x, **options), expected, note)


def part_round(place: int, slide: Slide) -> tuple[slice, slice, tuple[int, int]]:
    """Along one side, return a few outputs, the cells that they read, and the padding of those."""
    count = min(max((PART_SIDE - slide.span) // slide.stride + 1, 1), slide.count)
    first = min(max(place - count // 2, 0), slide.count - count)
    outputs = slice(first, first + count)
    reach = slide.reach(outputs)
    cells = slice(max(reach.start, 0), min(reach.stop, slide.length))
    after = min(reach.stop - cells.stop, slide.end_padding)  # any more is ceil_mode's overhang
    return outputs, cells, (cells.start - reach.start, after)


def written(slices: list[slice]) -> str:
    return ", ".join(f"{each.start}:{each.stop}" for each in slices)


def largest(array: Array) -> tuple[int, ...]:
    return index_at(int(opslib.argmax(array)), array.shape)


# The other operators


def softmax(node: Node) -> View:
    x, expected, notes = node.x, node.output, []
    axis = node.attributes.get("axis", -1 if node.opset >= 13 else 1) % x.ndim
    if node.opset < 13 and axis < x.ndim - 1:
        x, expected = (each.reshape(*each.shape[:axis], -1) for each in (x, expected))
        notes.append(f"Before opset 13, Softmax first flattens its input, here to {x.shape}.")
    if x.size > MAX_CELLS:
        row: list[Any] = [*largest(expected)]
        row[axis] = slice(None)
        place = ", ".join(":" if i == slice(None) else str(i) for i in row)
        x, expected, axis = x[*row], expected[*row], 0
        notes.append(f"This is the input's [{place}], which has the largest output.")
    if x.size > MAX_CELLS:  # leaving scores out would change the sum, so they are joined instead
        best = opslib.top_k(x, BEST_SCORES)[1]
        x = np.append(x[best], np.logaddexp.reduce(np.delete(x, best), dtype=float).astype(x.dtype))
        expected = np.append(expected[best], np.delete(expected, best).sum())
        notes.append(
            f"x holds its best scores, those at {best.tolist()}. "
            "The last cell stands for all the others: it is log(sum(exp(score))) of them."
        )
    return View(operator(opslib.softmax, x, axis=axis), expected, " ".join(notes))


def reshaping(node: Node) -> View:
    convention = "numpy" if node.attributes.get("allowzero") else "onnx"
    return View(reshape(node.x, node.others[0], convention=convention), node.output)


def flattening(node: Node) -> View:
    return View(reshape(node.x, (len(node.output), -1)), node.output)


def reduction(op: str, node: Node) -> View:
    axes = node.others[0].tolist() if node.others else node.attributes.get("axes", [])
    if not axes and not node.attributes.get("noop_with_empty_axes"):
        axes = None
    return View(reduce(node.x, op, axes, keepdims=node.attributes.get("keepdims", 1)), node.output)


def global_pooling(op: str, node: Node) -> View:
    return View(reduce(node.x, op, range(2, node.x.ndim), keepdims=True), node.output)


def arg_extreme(op: str, node: Node) -> View:
    given = node.attributes.get
    ties = "last" if given("select_last_index") else "first"
    view = reduce(node.x, op, given("axis", 0), keepdims=given("keepdims", 1), ties=ties)
    return View(view, node.output)


def roi_pooling(node: Node) -> View:
    return View(roi_pool(node.x, *node.others, node.output.shape[2:], scale_of(node)), node.output)


def roi_aligning(node: Node) -> View:
    given = node.attributes.get
    if given("mode") == "max":
        raise OperatorError("its mode is 'max', on which engines disagree. opslib only averages.")
    corners, images = node.others
    aligned = node.opset >= 16 and given("coordinate_transformation_mode") != "output_half_pixel"
    arguments = node.x, np.column_stack([images, corners]), node.output.shape[2:], scale_of(node)
    ratio = given("sampling_ratio", 0)
    view = roi_pool(*arguments, method="align", sampling_ratio=ratio, aligned=aligned)
    return View(view, node.output)


def scale_of(node: Node) -> float:
    """The file holds a float32. Return the number that it stands for: 0.7, not 0.69999999."""
    return float(str(np.float32(node.attributes.get("spatial_scale", 1))))


VIEWS: dict[str, Callable[[Node], View]] = {
    "Conv": convolution,
    "MaxPool": max_pooling,
    "Softmax": softmax,
    "Reshape": reshaping,
    "Flatten": flattening,
    "ReduceSum": partial(reduction, "sum"),
    "ReduceMean": partial(reduction, "mean"),
    "ReduceProd": partial(reduction, "prod"),
    "ReduceSumSquare": partial(reduction, "sum_square"),
    "ReduceMin": partial(reduction, "min"),
    "ReduceMax": partial(reduction, "max"),
    "GlobalAveragePool": partial(global_pooling, "mean"),
    "GlobalMaxPool": partial(global_pooling, "max"),
    "ArgMax": partial(arg_extreme, "argmax"),
    "ArgMin": partial(arg_extreme, "argmin"),
    "MaxRoiPool": roi_pooling,
    "RoiAlign": roi_aligning,
}
