"""What `explain` found, as values and as a card."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from opslib.draw.card import BLUE, GREEN, Card, Part, plain, verbatim
from opslib.graph.comparing import ENOUGH_EVIDENCE, SHAPE, Difference, count_evidence
from opslib.graph.editing import INPUT, OUTPUT, Place, Variant
from opslib.graph.models import onnx
from opslib.ops.checks import Array

Causes: TypeAlias = dict[tuple[str, int], list[Place]]  # by their sentence and lesson

MOST_SUSPECTS = 5
HAS_A_PICTURE = ("Conv", "MaxPool", "Reshape", "Flatten", "Softmax", "ArgMax", "ArgMin", "RoiAlign")
CAPTURE = """expected = {}
def keep(name):  # from graph.shapes: the name of the node that makes the layer's output
    return lambda module, args, output: expected.update({name: output.clone()})
net.layer1.register_forward_hook(keep("node_relu"))
net.eval()(x)"""
FOLDED = "Exporters often fold batch norm into the Conv before it: compare after the batch norm."
BUILT_IN = (
    "The fixed copy corrects the input inside the model. So either ship .fixed, or fix the code "
    "that prepares the input and keep your model. With both, it is wrong again."
)


@dataclass(repr=False, eq=False)
class Explanation:
    """What `explain` found. If several changes fit, `nodes` and `fixed` are for the first.

    agrees:           the model already gives `expected`, within rounding.
    cause:            a sentence, or None if no known change reproduces `expected`.
    nodes:            the names of the nodes that the cause changes; none for an input or output.
    fixed:            a copy of the model that gives `expected` from these inputs, or None.
    first_difference: the first name in `expected`, in running order, that differs, or None.
    """

    graph: onnx.GraphProto
    inputs: dict[str, Array]
    expected: dict[str, tuple[str, Array]]  # a tensor's name and its array, in running order
    before: dict[str, Difference]
    after: dict[str, Difference] = field(default_factory=dict)  # the first fit, or else the hint
    fits: list[Causes] = field(default_factory=list)  # each reproduces `expected` by itself
    hint: Causes | None = None  # comes near to `expected`, but is no cause
    fixed: onnx.ModelProto | None = None
    tried: int = 0
    stopped: str = ""

    @property
    def first_difference(self) -> str | None:
        return next((name for name, found in self.before.items() if found.excess > 1), None)

    @property
    def agrees(self) -> bool:
        return self.first_difference is None

    @property
    def cause(self) -> str | None:
        sentences = [" ".join(sentence for sentence, _ in fit) for fit in self.fits]
        if len(sentences) > 1:
            return "Several changes fit. Either: " + " Or: ".join(sentences)
        return sentences[0] if sentences else None

    @property
    def nodes(self) -> list[str]:
        names = [place.name for place in self._places() if place.operator not in (INPUT, OUTPUT)]
        return list(dict.fromkeys(names))

    def _places(self) -> list[Place]:
        return [place for fit in self.fits[:1] for places in fit.values() for place in places]

    def __repr__(self) -> str:
        return repr(self._card())

    def _repr_html_(self) -> str:
        return self._card()._repr_html_()

    def _card(self) -> Card:
        parts = [plain(part) if isinstance(part, str) else part for part in self._parts()]
        return Card(self._heading(), parts, GREEN if self.agrees else BLUE)

    def _heading(self) -> str:
        if self.agrees:
            compared = dict(self.expected.values())
            if others := [y.name for y in self.graph.output if y.name not in compared]:
                return f"What you gave agrees, but the output {quoted(others[0])} was not compared"
            return "The model gives what you expect"
        if len(self.fits) > 1:
            return "Several changes fit, and this input cannot tell them apart"
        if self.fits:
            return "One change explains it" if len(self.fits[0]) == 1 else "Two changes explain it"
        return "No cause found so far" if self.stopped else "No known convention fits"

    def _parts(self) -> Iterator[str | Part]:
        if with_nan := [name for name, x in self.inputs.items() if np.isnan(x).any()]:
            yield f"The input {quoted(*with_nan)} holds NaN. Look at that first."
        for number, fit in enumerate(self.fits):
            yield from describe(fit, "Or: " if number else "")
        name = self.first_difference or list(self.before)[-1]
        found = f"In the tensor {quoted(name)}, {self.before[name].text}."
        if self.fits:
            yield f"{found} In the fixed copy (.fixed), {self.after[name].text}."
        elif self.agrees:
            yield found
        else:
            yield f"{found} Changes tried: {self.tried:,}. None gives what you expect."
            yield from self._next_steps(name)
        if any(place.operator == INPUT for place in self._places()):
            yield BUILT_IN
        if self.stopped:
            yield f"The search {self.stopped}, so another change may fit."
        evidence = sum(count_evidence(array) for _, array in self.expected.values())
        if evidence < ENOUGH_EVIDENCE and (self.fits or self.agrees):
            yield "So few values can match by chance. Check with more inputs, or raw scores."

    def _next_steps(self, name: str) -> Iterator[str | Part]:
        if self.hint:
            yield from describe(self.hint, "A hint, not a cause. This comes nearest: ")
            yield f"Then {self.after[name].text}. Is expected rounded, or is there another bug?"
            return
        yield self.before[name].advice
        if dict(self.expected.values()).keys() - {y.name for y in self.graph.output}:
            yield f"{self._suspects(name)} {FOLDED}"
        elif self.before[name].advice != SHAPE:
            yield f"To narrow it down, add inner tensors to expected. {FOLDED} From PyTorch:"
            yield verbatim(CAPTURE)

    def _suspects(self, name: str) -> str:
        """The nodes that the tensor depends on, back to the tensors that agree."""
        earlier = list(self.before)[: list(self.before).index(name)]
        agreeing = {self.expected[each][0] for each in earlier}
        needed, nodes = {self.expected[name][0]}, list[str]()
        for node in reversed(self.graph.node):
            if node.input and needed.intersection(node.output):
                needed |= set(node.input) - agreeing
                nodes.insert(0, node.name)
        text = "The first tensor that you gave already differs, so check the input too."
        if earlier:
            text = f"Up to {quoted(earlier[-1])}, all that you gave agrees."
        if len(nodes) > MOST_SUSPECTS:
            return f"{text} Look at {len(nodes)} nodes, {quoted(nodes[0])} to {quoted(nodes[-1])}."
        return f"{text} Look at {quoted(*nodes or [name])}."  # an input or a weight has no node


def causes_in(variant: Variant) -> Causes:
    causes: Causes = {}
    for change in variant:
        causes.setdefault((change.sentence, change.lesson), []).append(change.place)
    return causes


def describe(causes: Causes, opening: str) -> Iterator[str | Part]:
    for (sentence, lesson), places in causes.items():
        kind = places[0].operator if places[0].operator in (INPUT, OUTPUT) else "Node"
        names = quoted(*(place.name for place in places))
        plural = "s" if len(places) > 1 else ""
        yield f"{opening}{sentence} {kind}{plural}: {names}. See lesson {lesson}."
        opening = ""
        if drawn := [place for place in places if place.operator in HAS_A_PICTURE]:
            yield verbatim(f"explore.node(model, inputs, {quoted(drawn[0].name)})")


def quoted(*names: str) -> str:
    """The names as Python strings, in double quotes."""
    return ", ".join(json.dumps(name, ensure_ascii=False) for name in names)
