"""A row for each node of a model: its shapes, and what it costs."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import Any, NamedTuple

from opslib.draw.markup import render
from opslib.graph.inference import (
    LARGE_BATCH,
    OpenShape,
    Tensor,
    infer,
    name_the_batch,
    shape_text,
    tensor_of,
)
from opslib.graph.models import (
    Model,
    attributes,
    detach_weights,
    inputs_of,
    onnx,
    read,
    stored_tensors,
)
from opslib.graph.running import by_name
from opslib.ops.checks import OperatorError, as_ints

LONG = 30  # rows; a longer table is folded
COSTLIEST = 10  # the rows that stay in view then
COSTS = ("weights", "multiplications", "bytes")
SUMMARY = "In all: {} weights, {} multiplications, and {} bytes of outputs."
UNKNOWN = "an unknown number of"
HEADINGS = ("node", "operator", "in", "out", *COSTS)
# For each convolution, which of its inputs holds the filters.
FILTERS_AT = {"Conv": 1, "ConvInteger": 1, "QLinearConv": 3, "ConvTranspose": 1}
MATRIX_PRODUCTS = ("Gemm", "MatMul", "MatMulInteger", "QLinearMatMul")
ONE_FOR_EACH_OUTPUT = ("Mul", "BatchNormalization")

# The classes keep MathJax from reading a name between two $ as TeX.
HTML = """
{% macro table(rows) %}
<table style="margin:6px 0;table-layout:auto"><tr>{% for heading in headings %}
<th style="text-align:{{ 'right' if heading in most else 'left' }}">{{ heading }}</th>{% endfor %}
</tr>{% for row in rows %}<tr>{% for heading, text in zip(headings, row.texts()) %}
{% if heading in most %}{% set share = (100 * (row[heading] or 0) / most[heading]) | round(1) %}
<td style="text-align:right;min-width:70px">{{ text }}
<div style="height:4px;margin-left:auto;background:#56a0d3;width:{{ share }}%"></div></td>
{% else %}<td style="text-align:left;max-width:170px;overflow-wrap:break-word">{{ text }}</td>
{% endif %}{% endfor %}</tr>{% endfor %}</table>
{% endmacro %}
<div class="tex2jax_ignore mathjax_ignore">
{% if costliest %}<b>The {{ costliest | length }} nodes with the most multiplications</b>
{{ table(costliest) }}
<details><summary style="cursor:pointer">All {{ rows | length }} nodes</summary>
{{ table(rows) }}</details>{% else %}{{ table(rows) }}{% endif %}
<p style="margin:6px 0">{{ summary }}</p></div>
"""


class Row(NamedTuple):
    """One node. `shape` is that of its first output, and `bytes` counts all its outputs.

    None means that it cannot be known before the model runs.
    """

    name: str
    operator: str
    input_shapes: tuple[OpenShape | None, ...]  # without the weights
    shape: OpenShape | None
    weights: int
    multiplications: int | None
    bytes: int | None

    def texts(self) -> list[str]:
        shapes_in = ", ".join(map(shape_text, self.input_shapes))
        texts = [self.name, self.operator, shapes_in, shape_text(self.shape)]
        for cost in (self.weights, self.multiplications, self.bytes):
            texts.append("?" if cost is None else f"{cost:,}")
        return texts


class Table(list[Row]):
    """A list of rows that shows itself as a table."""

    notes = ""

    def costs(self, name: str) -> list[Any]:
        return [getattr(row, name) for row in self]

    def summary(self) -> str:
        totals = [UNKNOWN if None in each else f"{sum(each):,}" for each in map(self.costs, COSTS)]
        return SUMMARY.format(*totals) + self.notes

    def __repr__(self) -> str:
        lines = [list(HEADINGS), *(row.texts() for row in self)]
        for column, heading in enumerate(HEADINGS):
            width = max(len(line[column]) for line in lines)
            align = str.rjust if heading in COSTS else str.ljust
            for line in lines:
                line[column] = align(line[column], width)
        return "\n".join([*map("  ".join, lines), self.summary()])

    def _repr_html_(self) -> str:
        costliest = []
        if len(self) > LONG:
            by_cost = sorted(self, key=lambda row: row.multiplications or 0, reverse=True)
            costliest = sorted(by_cost[:COSTLIEST], key=self.index)
        most = {name: max([1, *filter(None, self.costs(name))]) for name in COSTS}
        values = {"headings": HEADINGS, "most": most, "summary": self.summary(), "zip": zip}
        return str(render(HTML, rows=self, costliest=costliest, **values))


def shapes(model: Model, inputs: Any = None) -> Table:
    """Return a row for each node, in running order. The model is not run.

    `model` is a path or an `onnx.ModelProto`. `inputs` fixes the sizes that the file leaves open:
    it is a shape or an array, or several of those in a tuple or a dictionary by name.
    """
    proto = read(model)
    wanted = inputs_of(proto)
    given = {} if inputs is None else by_name("inputs", inputs, list(wanted), wanted)
    fixed = {}
    for name, value in given.items():
        fixed[name] = as_ints("graph", f"the shape of {name!r}", getattr(value, "shape", value), 0)
    batched = {}  # the inputs whose first size alone is open
    for name in wanted.keys() - fixed.keys():
        shape = tensor_of(wanted[name]).shape
        if shape and isinstance(shape[0], str) and Tensor(shape=shape[1:]).sizes is not None:
            batched[name] = shape

    def with_batch(size: int) -> dict[str, Tensor]:
        sized = {name: (size, *map(int, shape[1:])) for name, shape in batched.items()}
        return defaultdict(Tensor, infer(proto, fixed | sized))

    weights = count_weights(proto)
    stored = set(stored_tensors(proto))
    detach_weights(proto)
    try:
        shown, misfit = defaultdict(Tensor, infer(proto, fixed, strict=True)), ""
    except OperatorError as error:
        shown, misfit = defaultdict(Tensor, infer(proto, fixed)), str(error).removeprefix("graph: ")
    counted = with_batch(1) if batched else shown
    if len(batch_names := {shape[0] for shape in batched.values()}) == 1:
        shown |= name_the_batch(counted, with_batch(LARGE_BATCH), *batch_names)

    table = Table()
    for node in proto.graph.node:
        shapes_in = tuple(shown[x].shape for x in node.input if x and x not in stored)
        outputs = [output for output in node.output if output] or [""]
        own_weights = sum(weights.pop(x, 0) for x in node.input)  # shared ones count once
        sizes = [counted[output].bytes for output in outputs]
        size = None if None in sizes else sum(filter(None, sizes))
        costs = own_weights, count_multiplications(node, counted), size
        table.append(Row(node.name, node.op_type, shapes_in, shown[outputs[0]].shape, *costs))

    if batched:
        table.notes += " The batch size is open, so the counts are for a batch of 1."
    if misfit:
        table.notes += f" But {misfit}"
    elif any(row.bytes is None or "?" in shape_text(row.shape) for row in table):
        table.notes += " A ? needs the inputs' sizes, the data, or a rule that onnx lacks."
    return table


def count_weights(model: onnx.ModelProto) -> dict[str, int]:
    """The elements of each stored tensor, except settings: shapes, axes, scales and scalars."""
    stored = stored_tensors(model)
    for node in model.graph.node:
        if node.op_type == "Resize":
            for setting in node.input[1:]:
                stored.pop(setting, None)
    return {
        name: math.prod(tensor.dims)
        for name, tensor in stored.items()
        if tensor.dims and tensor.data_type != tensor.INT64
    }


def count_multiplications(node: onnx.NodeProto, tensors: dict[str, Tensor]) -> int | None:
    """Those of convolutions, matrix products, Mul and batch norm. Other operators count as 0."""
    operator = node.op_type
    if operator not in (*FILTERS_AT, *MATRIX_PRODUCTS, *ONE_FOR_EACH_OUTPUT):
        return 0
    x, y = tensors[node.input[0]].sizes, tensors[node.output[0]].sizes
    if x is None or y is None:
        return None
    if operator in FILTERS_AT:
        filters = tensors[node.input[FILTERS_AT[operator]]].sizes
        cells = x if operator == "ConvTranspose" else y
        return None if filters is None else math.prod(cells) * math.prod(filters[1:])
    if operator in MATRIX_PRODUCTS:
        length = x[0] if attributes(node.attribute).get("transA") else x[-1]
        return math.prod(y) * length
    return math.prod(y)
