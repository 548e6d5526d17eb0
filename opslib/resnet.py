"""A real network on our own operators: ResNet-18, trained on ImageNet's 1,000 classes.

    model = resnet.load()
    probabilities = model.classify("astronaut", [[172, 0, 240, 140]])
    model.labels[probabilities.argmax()]  # 'space shuttle'

data/CREDITS.md has the model's source and licence.
"""

import math
import os
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from opslib import conv2d, max_pool2d, quantized_conv2d, reduce, roi_align, roi_pool, softmax
from opslib.data.photos import WHITE, Photograph, ScaledPhoto, as_rgb, scaled_photo
from opslib.data.resnet_files import CLASSES, read_model
from opslib.ops.boxes import as_box_table, split_boxes
from opslib.ops.checks import (
    Array,
    Ints,
    OperatorError,
    Shape,
    as_array,
    as_choice,
    as_flag,
    as_int,
)
from opslib.ops.implementations import Function
from opslib.runtime import calibrate, dequantize, quantize

__all__ = ["activation_ranges", "layer_shapes", "load", "quantized", "to_input"]

MEAN = (0.485, 0.456, 0.406)  # of red, green and blue in the training photographs
STD = (0.229, 0.224, 0.225)
EPSILON = 1e-5  # of batch norm
POOL_KERNEL, POOL_STRIDE, POOL_PADDING = 3, 2, 1
BINS = 3  # a box is pooled to this many rows and columns
METHODS = ("roi_pool", "roi_align")
LARGEST_BIAS = 2**30  # as an integer: half of int32, which leaves the rest for the products


class Conv(NamedTuple):
    """A convolution's place in the network. Its numbers come from the file."""

    key: str  # its name in the file
    channels: int
    filters: int
    kernel: int
    stride: int = 1

    @property
    def padding(self) -> int:
        return self.kernel // 2


class Block(NamedTuple):
    """Two convolutions, whose result is added to the block's input."""

    first: Conv
    second: Conv
    shortcut: Conv | None  # where the shape changes, it gives the input that shape too


def plan_stage(index: int, channels: int, filters: int) -> list[Block]:
    blocks = []
    for number in range(2):
        key = f"resnet.encoder.stages.{index}.layers.{number}"
        stride = filters // channels  # where the channels double, the sides halve
        first = Conv(f"{key}.layer.0", channels, filters, kernel=3, stride=stride)
        second = Conv(f"{key}.layer.1", filters, filters, kernel=3)
        shortcut = Conv(f"{key}.shortcut", channels, filters, kernel=1, stride=stride)
        blocks.append(Block(first, second, shortcut if stride > 1 else None))
        channels = filters
    return blocks


STEM = Conv("resnet.embedder.embedder", channels=3, filters=64, kernel=7, stride=2)
STAGES = {
    "stage 1": plan_stage(0, channels=64, filters=64),
    "stage 2": plan_stage(1, channels=64, filters=128),
    "stage 3": plan_stage(2, channels=128, filters=256),
    "stage 4": plan_stage(3, channels=256, filters=512),
}
LAST = "stage 4"
# The pixels from one cell of each map to the next
STRIDES = {"stem": 2, "max pool": 4, "stage 1": 4, "stage 2": 8, "stage 3": 16, "stage 4": 32}


def convolutions() -> dict[str, Conv]:
    """All 20, in running order, by names such as "stage 2, block 1, shortcut"."""
    found = {"stem": STEM}
    for stage, blocks in STAGES.items():
        for number, block in enumerate(blocks, 1):
            for role, conv in block._asdict().items():
                if conv is not None:
                    found[f"{stage}, block {number}, {role}"] = conv
    return found


def forward(x: Array, convolve: Callable[[Conv, Array], Array]) -> dict[str, Array]:
    """The network's wiring, which is the same however its convolutions are computed."""
    stem = relu(convolve(STEM, x))
    x = max_pool2d(stem, POOL_KERNEL, POOL_STRIDE, POOL_PADDING)
    maps = {"stem": stem, "max pool": x}
    for stage, blocks in STAGES.items():
        for first, second, shortcut in blocks:
            out = convolve(second, relu(convolve(first, x)))
            out += x if shortcut is None else convolve(shortcut, x)
            x = relu(out)
        maps[stage] = x
    return maps


def load(folder: str | os.PathLike[str] | None = None) -> "ResNet":
    """The pretrained model. The first call downloads 47 MB, and later ones need no network.

    With a `folder`, model.safetensors and config.json are read from there instead.
    """
    return downloaded() if folder is None else ResNet(*read_model(folder))


@cache
def downloaded() -> "ResNet":
    return ResNet(*read_model(None))


class ResNet:
    """`labels` has the 1,000 names, in the order of the probabilities.

    `conv_bytes` is what the convolutions' weights and biases take, with the weights' scales if any.
    """

    def __init__(self, stored: dict[str, Array], labels: tuple[str, ...]) -> None:
        self.labels = labels
        self.folded = {conv: fold_batch_norm(stored, conv.key) for conv in convolutions().values()}
        self.conv_bytes = sum(array.nbytes for array in chain(*self.folded.values()))
        self.first_filters, _ = self.folded[STEM]  # 64×3×7×7
        self.classifier_weights = read_only(stored["classifier.1.weight"])  # 1000×512
        self.classifier_bias = read_only(stored["classifier.1.bias"])

    def __repr__(self) -> str:
        return f"ResNet-18, with {len(self.labels):,} labels"

    def features(self, photo: Photograph) -> Array:
        """The last map, 1×512×h×w: a cell for every 32 pixels, once the sides are at most 512."""
        return self.maps(to_input(scaled_photo(photo).pixels))[LAST]

    def classify(self, photo: Photograph, boxes: ArrayLike | None = None) -> Array:
        """K×1000 probabilities, for K boxes of (x1, y1, x2, y2) in the photograph's own pixels.

        Without boxes there is one row, for the whole photograph.
        """
        scaled = scaled_photo(photo)
        if boxes is None:
            return self.head(self.features(scaled.pixels))
        boxes = scaled_boxes(scaled, boxes)
        return self.head(pool_boxes(self.features(scaled.pixels), boxes))

    def maps(self, x: ArrayLike) -> dict[str, Array]:
        """One pass over an N×3×H×W input: the output of each step that `STRIDES` names."""
        return forward(as_array("resnet", "x", x).astype(np.float32, copy=False), self.convolve)

    def convolve(self, conv: Conv, x: Array) -> Array:
        weights, bias = self.folded[conv]
        return conv2d(x, weights, bias, conv.stride, conv.padding)

    def head(self, pooled: ArrayLike) -> Array:
        """K×1000 probabilities, from the last map or from K boxes that were pooled from it."""
        return softmax(self.scores(pooled), axis=1)

    def scores(self, pooled: ArrayLike) -> Array:
        """The head before its softmax: each channel's mean, and then the classifier."""
        means = reduce(self.as_last_maps(pooled), "mean", axis=(2, 3))
        return np.asarray(means @ self.classifier_weights.T + self.classifier_bias)

    def evidence(self, features: ArrayLike, label: int) -> Array:
        """The class activation map, N×h×w: a label's score at each cell of the last map.

        The classifier is linear, so the mean of this map is the whole photograph's score.
        """
        label = as_int("resnet", "label", label, 0, CLASSES - 1)
        weights = self.classifier_weights[label].reshape(1, -1, 1, 1)
        return conv2d(self.as_last_maps(features), weights, self.classifier_bias[[label]])[:, 0]

    def as_last_maps(self, given: ArrayLike) -> Array:
        maps = as_array("resnet", "the map", given)
        _, channels = self.classifier_weights.shape
        if maps.ndim != 4 or maps.shape[1] != channels:
            raise OperatorError(
                f"resnet: the map has shape {maps.shape}, but the classifier reads only the "
                f"last one, N×{channels}×h×w."
            )
        return maps


Ranges: TypeAlias = dict[tuple[Conv, str], tuple[float, float]]  # of each "x" and "y"


def activation_ranges(model: ResNet, photos: Sequence[Photograph]) -> Ranges:
    """Run the model on a list of photographs, and return the ranges that `quantized` needs."""
    if not isinstance(photos, list | tuple) or not photos:
        raise OperatorError('resnet: photos must be a list of one or more, such as ["cat"].')
    ranges: Ranges = {}

    def convolve_and_note(conv: Conv, x: Array) -> Array:
        # In float32, the sums' last bits vary with the processor, and so would the scales.
        y = ResNet.convolve(model, conv, x.astype(np.float64))
        for side, values in ("x", x), ("y", y):
            low, high = ranges.get((conv, side), (0, 0))
            ranges[conv, side] = min(low, values.min()), max(high, values.max())
        return y

    for photo in photos:
        forward(to_input(scaled_photo(photo).pixels), convolve_and_note)
    return ranges


class QuantizedResNet(ResNet):
    """The model that `quantized` returns."""

    def __init__(
        self, model: ResNet, ranges: Ranges, dtype: str, axis: int | None, operator: Function
    ) -> None:
        vars(self).update(vars(model))
        self.dtype, self.operator = dtype, operator
        self.activations = {key: calibrate(ends, dtype) for key, ends in ranges.items()}
        self.integers = {conv: self.quantized_filters(conv, axis) for conv in self.folded}
        self.conv_bytes = sum(array.nbytes for array in chain(*self.integers.values()))

    def __repr__(self) -> str:
        return f"{super().__repr__()}, and convolutions on {self.dtype}"

    def quantized_filters(self, conv: Conv, axis: int | None) -> tuple[Array, Array, Array]:
        """Return the int8 weights, the int32 bias, and the weights' scale or scales."""
        weights, bias = self.folded[conv]
        x_scale, _ = self.activations[conv, "x"]
        scale, _ = calibrate(weights, "int8", symmetric=True, axis=axis)
        # Some filters are almost 0. At their own tiny scale, the bias would overflow int32.
        least = abs(bias) / (x_scale * LARGEST_BIAS)
        scale = np.array(np.maximum(scale, least.max() if axis is None else least), np.float32)
        integers = quantize(weights, scale, 0, "int8", axis=0)
        return integers, quantize(bias, x_scale * scale, 0, "int32", axis=0), scale

    def convolve(self, conv: Conv, x: Array) -> Array:
        weights, bias, weight_scale = self.integers[conv]
        x_scale, x_zero_point = self.activations[conv, "x"]
        y_scale, y_zero_point = self.activations[conv, "y"]
        y = self.operator(
            quantize(x, x_scale, x_zero_point, self.dtype),
            weights,
            bias,
            stride=conv.stride,
            padding=conv.padding,
            x_scale=x_scale,
            x_zero_point=x_zero_point,
            weight_scale=weight_scale,
            y_scale=y_scale,
            y_zero_point=y_zero_point,
        )
        return dequantize(y, y_scale, y_zero_point)


def quantized(
    model: ResNet,
    ranges: Ranges,
    dtype: str = "uint8",
    *,
    per_filter: bool = True,
    operator: Function = quantized_conv2d,
) -> QuantizedResNet:
    """The model with int8 weights in its 20 convolutions, which read and write `dtype`.

    All that lies between them stays float32. `ranges` comes from `activation_ranges`.
    `operator` is called as `quantized_conv2d` is, so a version with a mistake can take its place.
    """
    if not isinstance(ranges, dict) or (STEM, "x") not in ranges:
        raise OperatorError("resnet: ranges must come from resnet.activation_ranges.")
    dtype = as_choice("resnet", "dtype", dtype, ("uint8", "int8"))
    axis = 0 if as_flag("resnet", "per_filter", per_filter) else None
    return QuantizedResNet(model, ranges, dtype, axis, operator)


def fold_batch_norm(stored: dict[str, Array], key: str) -> tuple[Array, Array]:
    """Batch norm scales and shifts each channel, which the weights and a bias can do for free."""
    norm = f"{key}.normalization"
    scale = stored[f"{norm}.weight"] / np.sqrt(stored[f"{norm}.running_var"] + EPSILON)
    weights = stored[f"{key}.convolution.weight"] * scale[:, None, None, None]
    bias = stored[f"{norm}.bias"] - stored[f"{norm}.running_mean"] * scale
    return read_only(weights), read_only(bias)


def read_only(values: Array) -> Array:
    values.flags.writeable = False  # every caller of `load` gets the same model
    return values


def relu(x: Array) -> Array:
    """Negative values become 0, in place."""
    return np.asarray(x.clip(0, np.inf, out=x))


def to_input(pixels: Photograph) -> Array:
    """A photograph, at its own size, as the 1×3×H×W floats that the network was trained on."""
    planes = np.ascontiguousarray(as_rgb(pixels).transpose(2, 0, 1), np.float32)
    mean, std = np.array([MEAN, STD], np.float32).reshape(2, 3, 1, 1)
    return np.asarray((planes / WHITE - mean) / std)[None]


def scaled_boxes(photo: ScaledPhoto, boxes: ArrayLike) -> Array:
    """Boxes on the full photograph, checked, as K×4 corners inside the scaled one."""
    _, corners = split_boxes("resnet", as_box_table("resnet", boxes, 1, "boxes"), 1, 1.0)
    for number, (x1, y1, x2, y2) in enumerate(corners):
        box = f"resnet: box {number} is ({x1:g}, {y1:g}, {x2:g}, {y2:g})"
        if x2 < x1 or y2 < y1:
            raise OperatorError(
                f"{box}, so its corners are crossed. Give (x1, y1, x2, y2), not a width and height."
            )
        if x2 < 0 or y2 < 0 or x1 >= photo.full_width or y1 >= photo.full_height:
            raise OperatorError(
                f"{box}, which is outside the photograph. "
                f"That is {photo.full_width} pixels wide and {photo.full_height} high."
            )
    corners = corners * photo.box_scale
    height, width, _ = photo.pixels.shape
    starts = corners[:, :2].clip(0, [width - 1, height - 1])
    # At least one pixel: RoIAlign would take no samples in a box with no width.
    ends = corners[:, 2:].clip(starts + 1, [width, height])
    return np.hstack([starts, ends])


def pool_boxes(
    features: ArrayLike,
    boxes: ArrayLike,
    method: str = "roi_pool",
    output_size: Ints = BINS,
    spatial_scale: float = 1 / STRIDES[LAST],
) -> Array:
    """K×C×3×3, for boxes in the pixels of the input that `features` came from."""
    if as_choice("resnet", "method", method, METHODS) == "roi_pool":
        # A corner near the edge is rounded to one cell past the map, where a bin would be empty.
        # So the last row and column are repeated. That changes no other bin's maximum.
        padded = np.pad(features, [(0, 0), (0, 0), (0, 1), (0, 1)], mode="edge")
        return np.asarray(roi_pool(padded, boxes, output_size, spatial_scale))
    return roi_align(features, boxes, output_size, spatial_scale, aligned=True)


class LayerShape(NamedTuple):
    name: str
    operator: str
    shape: Shape  # of its output
    weights: int = 0  # how many it has, biases aside
    multiplications: int = 0  # by those weights


def layer_shapes(height: int = 224, width: int = 224) -> list[LayerShape]:
    """Every layer that `classify` runs, in order, inferred with no data and no weights.

    ReLU and a block's addition keep the shape, and are left out.

    >>> [layer.shape for layer in layer_shapes()[:3]]
    [(1, 3, 224, 224), (1, 64, 112, 112), (1, 64, 56, 56)]
    """
    image = (1, 3, as_int("resnet", "height", height, 1), as_int("resnet", "width", width, 1))

    def sides(step: str) -> list[int]:
        """A map has a cell for each stride of the image, and one for what is left over."""
        return [(side - 1) // STRIDES[step] + 1 for side in image[2:]]

    layers = [LayerShape("input", "", image)]
    for name, conv in convolutions().items():
        shape = (1, conv.filters, *sides(name.partition(",")[0]))
        operator = f"conv2d {conv.kernel}×{conv.kernel}, stride {conv.stride}"
        weights = conv.filters * conv.channels * conv.kernel**2
        layers.append(LayerShape(name, operator, shape, weights, weights * math.prod(shape[2:])))
        if conv is STEM:
            operator = f"max_pool2d {POOL_KERNEL}×{POOL_KERNEL}, stride {POOL_STRIDE}"
            layers.append(LayerShape("max pool", operator, (1, conv.filters, *sides("max pool"))))
    channels = layers[-1].shape[1]
    weights = channels * CLASSES
    return [
        *layers,
        LayerShape("mean", "reduce", (1, channels)),
        LayerShape("classifier", "matrix product", (1, CLASSES), weights, multiplications=weights),
        LayerShape("probabilities", "softmax", (1, CLASSES)),
    ]
