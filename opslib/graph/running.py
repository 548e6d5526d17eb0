"""Running a model in ONNX Runtime."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from opslib.graph.inference import check_shape, infer
from opslib.graph.models import Model, arrays_of, detach_weights, inputs_of, load, onnx, require
from opslib.ops.checks import Array, OperatorError, as_array, brief, check_bytes


def run(model: Model, inputs: Any) -> dict[str, Array]:
    """Return every tensor by its name: the inputs, the weights, and what each node makes.

    `model` is a path or an `onnx.ModelProto`. `inputs` is an array, or a dictionary by name.
    """
    return all_tensors(load(model), inputs)


def all_tensors(proto: onnx.ModelProto, inputs: Any) -> dict[str, Array]:
    """`run` for a loaded copy, which this changes."""
    feed = as_feed(proto, inputs)
    feed |= arrays_of(detach_weights(proto))
    tensors = infer(proto, {name: array.shape for name, array in feed.items()})
    size = sum(tensor.bytes or 0 for tensor in tensors.values())
    check_bytes("graph", "keeping every tensor", size, "Use a smaller batch.")

    made = [name for node in proto.graph.node for name in node.output if name]
    return feed | arrays_of(proto.graph.initializer) | compute(proto, feed, made)


def by_name(what: str, given: Any, usual: list[str], known: Collection[str]) -> dict[str, Any]:
    """Return `given` as a dictionary. Arrays without names get the usual ones, in order."""
    if isinstance(given, Mapping):
        for name in given:
            if name not in known:
                near = get_close_matches(str(name), known) or usual
                raise OperatorError(
                    f"graph: {what} names {name!r}, which is not in the model. "
                    f"Did you mean {' or '.join(map(repr, near))}?"
                )
        return dict(given)
    if isinstance(given, list | tuple) and len(given) == len(usual):
        is_wrapped = all(hasattr(entry, "shape") or isinstance(entry, tuple) for entry in given)
        if is_wrapped or len(usual) > 1:  # or else the list is the one array
            return dict(zip(usual, given, strict=True))
    if len(usual) != 1:
        raise OperatorError(f"graph: give {what} as a dictionary, with the names {usual}.")
    return {usual[0]: given}


def as_feed(model: onnx.ModelProto, inputs: Any) -> dict[str, Array]:
    """Return the inputs by name, checked, and in the dtypes that the model takes."""
    wanted = inputs_of(model)
    given = by_name("inputs", inputs, list(wanted), wanted)
    feed = {}
    for name, value in wanted.items():
        if name not in given:
            raise OperatorError(f"graph: inputs lacks {name!r}. The model takes {list(wanted)}.")
        if not value.type.tensor_type.elem_type:
            raise OperatorError(f"graph: the model's input {name!r} is not a tensor.")
        array = as_array("graph", f"the input {name!r}", given[name])
        check_shape(value, array.shape)
        dtype = onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
        with np.errstate(invalid="ignore"):
            feed[name] = array.astype(dtype, order="C")
        if dtype.kind in "biu" and (feed[name] != array).any():
            misfit = brief(array[feed[name] != array][0])
            raise OperatorError(f"graph: the input {name!r} holds {misfit}, but must be {dtype}.")
    return feed


def compute(model: onnx.ModelProto, feed: dict[str, Array], names: list[str]) -> dict[str, Array]:
    """Make the named tensors the model's outputs, and run it. Sequences are left out."""
    require("onnxruntime")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as it is imported
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # an error is raised, so it need not be printed too
    # Each node runs as it is written. Optimizing would take longer than the one run.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")

    del model.graph.output[:], model.graph.value_info[:]
    for name in dict.fromkeys(names):
        model.graph.output.add(name=name)
    try:
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False
        )
        results = zip(names, session.run(names, feed), strict=True)
    except Exception as error:  # the runtime's errors have no other common base
        raise OperatorError(f"graph: ONNX Runtime cannot run the model. {error}") from None
    return {name: result for name, result in results if isinstance(result, np.ndarray)}
