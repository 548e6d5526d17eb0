"""The shape of every tensor, before any data arrives. onnx does the inference."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple, TypeAlias

import numpy as np

from opslib.graph.models import SMALL, bytes_of, inputs_of, onnx, opset, stored_tensors
from opslib.ops.checks import Array, OperatorError, Shape

OpenShape: TypeAlias = tuple[int | str, ...]  # an open size is its name, or "?"
LARGE_BATCH = 1009  # a prime, which a model's own sizes are unlikely to hit
# What exporters compute sizes with.
ARITHMETIC = {"Add", "Sub", "Mul", "Div", "Mod", "Neg", "Pow", "Sqrt", "Floor", "Ceil", "Cast"}
ARITHMETIC |= {"Min", "Max", "Equal", "Less", "Greater", "Not", "Where", "ConstantOfShape"}
ARITHMETIC |= {"Gather", "Slice", "Concat", "Reshape", "Squeeze", "Unsqueeze", "Transpose"}


class Tensor(NamedTuple):
    element_type: int = 0
    shape: OpenShape | None = None  # None if even the rank is unknown

    @property
    def sizes(self) -> Shape | None:
        """The shape, if every size in it is a number."""
        if self.shape is None or any(isinstance(size, str) for size in self.shape):
            return None
        return tuple(map(int, self.shape))

    @property
    def is_small(self) -> bool:
        return self.sizes is not None and math.prod(self.sizes) <= SMALL

    @property
    def bytes(self) -> int | None:
        if self.sizes is None or not self.element_type:
            return None
        return bytes_of(self.element_type, self.sizes)


def tensor_of(value: onnx.ValueInfoProto) -> Tensor:
    declared = value.type.tensor_type
    if not declared.HasField("shape"):
        return Tensor(declared.elem_type)
    shape = []
    for size in declared.shape.dim:
        if size.HasField("dim_value") and size.dim_value >= 0:
            shape.append(size.dim_value)
        elif size.dim_param and not size.dim_param.startswith("unk__"):  # onnx invents those
            shape.append(size.dim_param)
        else:
            shape.append("?")
    return Tensor(declared.elem_type, tuple(shape))


def shape_text(shape: OpenShape | None) -> str:
    if shape is None:
        return "?"
    sizes = [f"({size})" if "*" in str(size) else str(size) for size in shape]
    return "×".join(sizes) or "scalar"


def check_shape(value: onnx.ValueInfoProto, shape: Shape) -> None:
    declared = tensor_of(value).shape
    if declared is None:
        return
    pairs = zip(declared, shape, strict=False)
    sizes_fit = all(isinstance(wanted, str) or wanted == size for wanted, size in pairs)
    if len(declared) == len(shape) and sizes_fit:
        return
    message = (
        f"graph: the input {value.name!r} has shape {shape_text(shape)}, "
        f"but the model takes {shape_text(declared)}."
    )
    if len(shape) == len(declared) - 1:
        message += " Is the batch axis missing? x[None] adds it."
    is_image = len(declared) == 4 and len(shape) >= 3
    if is_image and declared[1] == shape[-1] != shape[-3]:
        message += " Are the channels last? np.moveaxis(x, -1, -3) moves them."
    raise OperatorError(message)


def infer(
    model: onnx.ModelProto, input_shapes: Mapping[str, Shape], strict: bool = False
) -> dict[str, Tensor]:
    """Return the tensors' types and shapes, where known. `strict` refuses those that do not fit."""
    copy = deepcopy(model)
    inputs = inputs_of(copy)
    named_sizes: dict[int | str, int] = {}
    for name, shape in input_shapes.items():
        check_shape(inputs[name], shape)
        declared = tensor_of(inputs[name])
        named_sizes.update(zip(declared.shape or (), shape, strict=False))
        inputs[name].type.CopyFrom(onnx.helper.make_tensor_type_proto(declared.element_type, shape))

    # The shapes that a file stores may be out of date, so they only fill the last gaps.
    del copy.graph.value_info[:], copy.graph.output[:]
    found = inferred(copy, strict)
    while any(tensor.sizes is None for tensor in found.values()) and fold_sizes(copy, found):
        found = inferred(copy, strict)
    for value in [*model.graph.value_info, *model.graph.output]:
        fresh = found.get(value.name, Tensor()).shape
        if fresh is None or "?" in fresh:
            copy.graph.value_info.append(value)
            for size in copy.graph.value_info[-1].type.tensor_type.shape.dim:
                if size.dim_param in named_sizes:
                    size.dim_value = named_sizes[size.dim_param]
    return inferred(copy) if copy.graph.value_info else found


def name_the_batch(
    at_one: dict[str, Tensor], at_large: dict[str, Tensor], name: int | str
) -> dict[str, Tensor]:
    """Return the shapes that stay the same, or grow in step with the batch, in terms of its name.

    onnx loses a name at most reshapes, so this compares batches of 1 and of `LARGE_BATCH`.
    """
    named = {}
    for key, tensor in at_one.items():
        one, large = tensor.sizes, at_large[key].sizes
        if one is None or large is None or len(one) != len(large):
            continue
        shape: list[int | str] = []
        for size, grown in zip(one, large, strict=True):
            if grown == size:
                shape.append(size)
            elif grown == size * LARGE_BATCH:
                shape.append(name if size == 1 else f"{size}*{name}")
            else:
                shape.append("?")
        named[key] = tensor._replace(shape=tuple(shape))
    return named


def fold_sizes(model: onnx.ModelProto, tensors: dict[str, Tensor]) -> bool:
    """Turn nodes that only compute sizes into constants, and return whether there were any.

    Exporters write `x.view(n, c // 2, -1)` as such nodes, and onnx cannot infer through them all.
    """
    stored = {name: t for name, t in stored_tensors(model).items() if not t.external_data}
    small = {name for name, tensor in tensors.items() if tensor.is_small}
    folded = False
    for node in model.graph.node:
        inputs = [name for name in node.input if name]
        is_constant = node.op_type in ARITHMETIC and all(name in stored for name in inputs)
        with suppress(Exception):  # onnx may refuse a node; the shape then stays unknown
            if node.op_type == "Shape" and (sizes := tensors[inputs[0]].sizes):
                feed = {inputs[0]: np.broadcast_to(0, sizes)}
            elif is_constant and small.issuperset([*inputs, *node.output]):
                feed = {name: onnx.numpy_helper.to_array(stored[name]) for name in inputs}
            else:
                continue
            stored[node.output[0]] = value = evaluate(node, feed, opset(model))
            node.CopyFrom(onnx.helper.make_node("Constant", [], node.output, value=value))
            folded = True
    return folded


def evaluate(node: onnx.NodeProto, feed: dict[str, Array], version: int) -> onnx.TensorProto:
    from onnx.reference import ReferenceEvaluator

    # Given a bare node, the evaluator would ignore the opset.
    graph = onnx.helper.make_graph([node], "", [], [onnx.ValueInfoProto(name=node.output[0])])
    (result,) = ReferenceEvaluator(graph, opsets={"": version}).run(None, feed)
    return onnx.numpy_helper.from_array(np.asarray(result))


def inferred(model: onnx.ModelProto, strict: bool = False) -> dict[str, Tensor]:
    try:
        graph = onnx.shape_inference.infer_shapes(model, strict_mode=strict, data_prop=True).graph
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError) as error:
        first = str(error).partition("\n")[0].replace("[ShapeInferenceError] ", "")
        raise OperatorError(f"graph: onnx cannot infer the shapes. {first}") from None
    found = {value.name: tensor_of(value) for value in [*graph.input, *graph.value_info]}
    return found | {w.name: Tensor(w.data_type, tuple(w.dims)) for w in graph.initializer}
