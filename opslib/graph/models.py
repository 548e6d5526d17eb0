"""Reading an ONNX model."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from opslib.ops.checks import Array, OperatorError, check_limit


class LazyOnnx:
    """Imports onnx at its first use: that is slow, and a browser lacks it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("onnx"), name)


if TYPE_CHECKING:
    import onnx as onnx
else:
    onnx = LazyOnnx()

Model: TypeAlias = "str | os.PathLike[str] | onnx.ModelProto"

EXPORT = 'Export a PyTorch model first: torch.onnx.export(net.eval(), (x,), "model.onnx").'
MAX_MODEL_BYTES = 1_000_000_000
ONNX_DOMAINS = ("", "ai.onnx")
SMALL = 64  # elements; a tensor up to this size may hold a shape or a scale, which inference reads


def require(library: str) -> None:
    if find_spec(library) is None:
        raise OperatorError(
            f"graph: this needs {library}, which is not installed. It has no build for Python in "
            f"a browser, or for some newer Pythons. On your computer, try `pip install {library}`."
        )


def load(model: Model) -> onnx.ModelProto:
    """Return a copy of the model, with the weights from any separate files read in."""
    proto = read(model)
    if isinstance(model, onnx.ModelProto) and any(w.external_data for w in proto.graph.initializer):
        raise OperatorError("graph: the model's weights are in a separate file. Pass its path.")
    check_size(sum(bytes_of(tensor.data_type, tensor.dims) for tensor in proto.graph.initializer))
    try:
        if not isinstance(model, onnx.ModelProto):
            onnx.load_external_data_for_model(proto, str(Path(model).expanduser().parent))
        for tensor in proto.graph.initializer:
            onnx.checker.check_tensor(tensor)
    except (onnx.checker.ValidationError, ValueError, OSError) as error:
        raise OperatorError(f"graph: the model's weights are missing or damaged. {error}") from None
    return proto


def read(model: Model) -> onnx.ModelProto:
    """Return a copy of the model, with every node named. No separate file of weights is opened."""
    require("onnx")
    proto = deepcopy(model) if isinstance(model, onnx.ModelProto) else read_file(model)
    if not proto.graph.node or not proto.opset_import:
        raise OperatorError("graph: the model is damaged: it has no nodes, or no opset.")
    if proto.functions:  # so that the nodes inside them can be seen and changed
        proto = import_module("onnx.inliner").inline_local_functions(proto)
    name_nodes(proto)
    sort_nodes(proto)
    return proto


def read_file(model: object) -> onnx.ModelProto:
    if not isinstance(model, str | os.PathLike):
        reason = f"model is a {type(model).__name__}, but must be a path or an onnx.ModelProto."
        raise OperatorError(f"graph: {reason} {EXPORT}")
    path = Path(model).expanduser()
    if not path.is_file():
        raise OperatorError(f"graph: there is no file {path.absolute()}.")
    check_size(path.stat().st_size)
    try:
        return onnx.load(path, format="protobuf", load_external_data=False)
    except Exception as error:  # the errors of the disk and of protobuf have no other common base
        reason = f"{path} is damaged, or is not an ONNX model ({error})."
        raise OperatorError(f"graph: {reason} {EXPORT}") from None


def check_size(size: int) -> None:
    check_limit("graph", "the model has {} bytes", size, MAX_MODEL_BYTES, "Export a part of it.")


def sort_nodes(model: onnx.ModelProto) -> None:
    """ONNX asks for running order, but some tools append their nodes at the end."""
    graph = model.graph
    known = {"", *(value.name for value in graph.input), *(w.name for w in graph.initializer)}
    known.update(weight.values.name for weight in graph.sparse_initializer)
    position: dict[str, int] = {}
    while waiting := [node for node in graph.node if node.name not in position]:
        for node in waiting:
            if known.issuperset(node.input):
                position[node.name] = len(position)
                known.update(node.output)
        if not any(node.name in position for node in waiting):
            name, missing = waiting[0].name, min(set(waiting[0].input) - known)
            raise OperatorError(
                f"graph: the model is damaged: {name!r} reads {missing!r}, which is never made."
            )
    graph.node.sort(key=lambda node: position[node.name])


def bytes_of(element_type: int, shape: Iterable[int]) -> int:
    return math.prod(shape) * onnx.helper.tensor_dtype_to_np_dtype(element_type).itemsize


def name_nodes(model: onnx.ModelProto) -> None:
    """Give each node a unique name: its own, or else one like "Conv_3"."""
    counts = Counter(node.name for node in model.graph.node)
    for position, node in enumerate(model.graph.node):
        if not node.name or counts[node.name] > 1:
            node.name = f"{node.name or node.op_type}_{position}"
            while node.name in counts:
                node.name += "_"


def attributes(listed: Iterable[onnx.AttributeProto]) -> dict[str, Any]:
    """Their values by name, with text as str. A default that does not exist has no name."""
    values = {each.name: onnx.helper.get_attribute_value(each) for each in listed if each.name}
    return {k: v.decode(errors="replace") if isinstance(v, bytes) else v for k, v in values.items()}


def opset(model: onnx.ModelProto) -> int:
    """The version of ONNX's own operators that the model uses."""
    versions = [entry.version for entry in model.opset_import if entry.domain in ONNX_DOMAINS]
    return max(versions, default=0)


def inputs_of(model: onnx.ModelProto) -> dict[str, onnx.ValueInfoProto]:
    """The inputs that a caller must give. Older files list their weights as inputs too."""
    weights = {weight.name for weight in model.graph.initializer}
    return {value.name: value for value in model.graph.input if value.name not in weights}


def stored_tensors(model: onnx.ModelProto) -> dict[str, onnx.TensorProto]:
    """The initializers, and the values of the Constant nodes, by name."""
    stored = {weight.name: weight for weight in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "Constant" and (value := attributes(node.attribute).get("value")):
            stored[node.output[0]] = value
    return stored


def arrays_of(weights: Iterable[onnx.TensorProto]) -> dict[str, Array]:
    return {weight.name: onnx.numpy_helper.to_array(weight) for weight in weights}


def detach_weights(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    """Turn the large float32 weights into inputs, and return them. The rest is quick to copy."""
    graph = model.graph
    listed = {value.name for value in graph.input}
    detached = []
    for position, w in reversed(list(enumerate(graph.initializer))):
        if w.data_type == onnx.TensorProto.FLOAT and math.prod(w.dims) > SMALL:
            if w.name not in listed:
                graph.input.append(onnx.helper.make_tensor_value_info(w.name, w.data_type, w.dims))
            detached.append(graph.initializer.pop(position))
    return detached
