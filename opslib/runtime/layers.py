"""The layers that keep no state between runs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops.argmax import argmax, argmin
from opslib.ops.boxes import as_output_size, as_scale
from opslib.ops.checks import Array, Ints, as_array, as_axis, as_choice, as_int
from opslib.ops.reshape import infer_shape, reshape
from opslib.ops.roi_pool import CONVENTIONS, roi_pool
from opslib.runtime.border import fill_border
from opslib.runtime.lanes import border_needed, lane_argmax
from opslib.runtime.layer import Layer
from opslib.runtime.quantization import dequantize
from opslib.runtime.scheduler import MAX_THREADS, Window, schedule
from opslib.runtime.tensor import Padding, Tensor, planes
from opslib.runtime.transfer import pull


class ArgMinMax(Layer):
    """uint32 indices along `axis` (NumPy's numbering), which stays at size 1.

    >>> from opslib.runtime import push
    >>> scores, layer = Tensor((1, 3)), ArgMinMax(axis=-1)
    >>> layer.configure(scores), scores
    (Tensor((1, 1), 'uint32'), Tensor((1, 3), 'float32', padding=(0, 1, 0, 0)))
    >>> push([[-3, -1, -2]], scores)
    >>> layer.run()
    >>> pull(layer.output)
    array([[1]], dtype=uint32)
    """

    def __init__(self, axis: int, op: str = "argmax", *, threads: int = 1) -> None:
        self.axis = as_int("ArgMinMax", "axis", axis)
        self.op = as_choice("ArgMinMax", "op", op, ("argmax", "argmin"))
        self.threads = as_int("ArgMinMax", "threads", threads, 1, MAX_THREADS)

    def _infer(self, source: Tensor) -> Tensor:
        shape = source.shape
        axis = as_axis("ArgMinMax", self.axis, shape)
        if shape[axis] == 0:
            raise self._refusal(f"the input has shape {shape}, and an empty axis has no winner.")
        return Tensor((*shape[:axis], 1, *shape[axis + 1 :]), "uint32")

    def _prepare(self, *sources: Tensor) -> None:
        (source,) = sources
        if self._is_innermost(source):
            right = border_needed(source.shape[-1], source.dtype)
            source.grow_padding(Padding(top=0, right=right, bottom=0, left=0))

    def _is_innermost(self, source: Tensor) -> bool:
        return self.axis in (-1, len(source.shape) - 1)

    def _compute(self, source: Tensor) -> Array:
        largest = self.op == "argmax"
        if not self._is_innermost(source) or 0 in source.shape:
            operator = argmax if largest else argmin
            return np.asarray(operator(pull(source), self.axis, keepdims=True), np.uint32)
        fill_border(source, "replicate")
        rows = bordered_rows(source)
        winners = np.zeros(len(rows), np.uint32)

        def kernel(window: Window) -> None:
            part = slice(window[0].start, window[0].stop)
            winners[part] = lane_argmax(rows[part], source.shape[-1], largest)

        schedule(kernel, Window(range(len(rows))), threads=self.threads)
        return winners.reshape(self.output.shape)


def bordered_rows(source: Tensor) -> Array:
    """Every row of the tensor, from its first element to the end of its right border."""
    top, _, bottom, left = source.padding
    cells = planes(source, border=True)
    cells = cells[..., top : cells.shape[-2] - bottom, left:]
    if source.layout == "nChw8c":
        images, blocks, block_size, height, width = cells.shape
        channels = cells.reshape(images, blocks * block_size, height, width)
        cells = channels[:, : source.shape[1]]  # the last block may have spare channels
    return cells.reshape(-1, cells.shape[-1])


class Reshape(Layer):
    """The same values under another shape. Type, scale and zero point carry through."""

    def __init__(self, target: Ints, *, convention: str = "numpy") -> None:
        self.target = target
        self.convention = convention

    def _infer(self, source: Tensor) -> Tensor:
        shape = infer_shape(source.shape, self.target, convention=self.convention)
        return Tensor(shape, source.dtype, quantization=source.quantization)

    def _compute(self, source: Tensor) -> Array:
        return reshape(pull(source), self.output.shape)


class Linear(Layer):
    """input @ weights + bias, in float32.

    `weights` is inputs × outputs. A quantized input is dequantized first.
    """

    def __init__(self, weights: ArrayLike, bias: ArrayLike | None = None) -> None:
        self.weights = as_array("Linear", "weights", weights).astype(np.float32)
        outputs = self.weights.shape[1:]
        if bias is None:
            bias = np.zeros(outputs)
        self.bias = as_array("Linear", "bias", bias).astype(np.float32)
        if self.weights.ndim != 2 or self.bias.shape != outputs:
            raise self._refusal(
                f"weights has shape {self.weights.shape} and bias {self.bias.shape}, "
                "but they need (inputs, outputs) and (outputs,)."
            )

    def _infer(self, source: Tensor) -> Tensor:
        shape = source.shape
        inputs, outputs = self.weights.shape
        if len(shape) != 2 or shape[1] != inputs:
            raise self._refusal(f"the input has shape {shape}, but the weights need (N, {inputs}).")
        return Tensor((shape[0], outputs))

    def _compute(self, source: Tensor) -> Array:
        values = pull(source)
        if source.quantization:
            values = dequantize(values, *source.quantization)
        with np.errstate(all="ignore"):  # inf and NaN are answers here
            products: Array = values.astype(np.float32, copy=False) @ self.weights
            products += self.bias
        return products


class Descriptor(NamedTuple):
    """The tensors that a ROI pooling layer reads and writes."""

    sources: tuple[Tensor, ...]
    destination: Tensor

    def source(self, index: int) -> Tensor:
        """0 is the features, and 1 the boxes."""
        return self.sources[as_int("descriptor", "the source's index", index, 0, 1)]


class RoiPool(Layer):
    """`roi_pool` on N×C×H×W features and K×5 boxes. The output has the features' layout."""

    source_names = ("features", "rois")

    def __init__(
        self, output_size: Ints, spatial_scale: float = 1.0, *, convention: str = "torchvision"
    ) -> None:
        self.output_size = as_output_size("RoiPool", output_size)
        self.spatial_scale = as_scale("RoiPool", spatial_scale)
        self.convention = as_choice("RoiPool", "convention", convention, CONVENTIONS)

    @property
    def descriptor(self) -> Descriptor:
        return Descriptor(self.sources, self.output)

    def _infer(self, features: Tensor, rois: Tensor) -> Tensor:
        is_map = len(features.shape) == 4 and 0 not in features.shape[2:]
        if not is_map or rois.shape[1:] != (5,):
            raise self._refusal(
                f"features has shape {features.shape} and rois {rois.shape}, "
                "but they need N×C×H×W, with a row and a column, and K×5, in that order."
            )
        if rois.quantization or (features.quantization and features.quantization.zero_point):
            raise self._refusal(
                "rois cannot be quantized, and features only with zero point 0: "
                "an empty bin stores 0."
            )
        shape = (rois.shape[0], features.shape[1], *self.output_size)
        return Tensor(
            shape, features.dtype, layout=features.layout, quantization=features.quantization
        )

    def _compute(self, features: Tensor, rois: Tensor) -> Array:
        arguments = pull(features), pull(rois), self.output_size, self.spatial_scale
        return np.asarray(roi_pool(*arguments, convention=self.convention))
