"""explore.reshape. Each element has one colour in every panel, by its place in reading order."""

import itertools
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

import opslib
from opslib.draw.canvas import LINE, MARGIN, NOTE_SIZE, WIDTH, Hit, text_width
from opslib.draw.colours import order_tint
from opslib.draw.geometry import Area
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import Picture
from opslib.explore.code_line import array_code, blank
from opslib.explore.controls import Control
from opslib.explore.options import array, cell, choice, flag, option, play_step
from opslib.explore.selection import position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.explore.typed import parse_numbers
from opslib.ops.checks import Array, Index, Shape, as_ints
from opslib.ops.reshape import CONVENTIONS, Inference, divisors, index_at, infer

EXAMPLE = np.array([[17, 42, 8, 93], [55, 21, 76, 34], [60, 5, 89, 48]])
BLOCKS = np.random.RandomState(5).permutation(np.arange(10, 100))[:24].reshape(2, 3, 4)
MOST_PLAYED = 48  # elements that Play moves one by one, before it skips to the end
MOST_EMPTY_CELLS = 4096  # of a target that is too large
MOST_ORDERS_TRIED = 120  # every order of five axes
MOST_AXES_OFFERED, MOST_CANDIDATES = 4, 200
ARRAYS_HEIGHT, STRIP_LEFT, STRIP_HEIGHT, CHIP_HEIGHT, LINE_LENGTH = 296, 136, 26, 22, 100
STRIPS = ("memory", "copy")
ONE_LINE: dict[str, Any] = {"shows": "window", "window": (1, 24), "cell": (44, STRIP_HEIGHT)}
ONE_LINE["column_label"] = None


class Arrangement(NamedTuple):
    """x's elements, each known by its position in x's reading order.

    They are read with x's axes in `order`, backwards along those `flipped`, from number `first` on.
    """

    title: str
    values: Array
    x_shape: Shape
    order: Sequence[int]
    flipped: Sequence[int] = ()
    first: int = 0

    def _flip(self, cell: Index) -> Index:
        sizes = enumerate(zip(cell, self.x_shape, strict=True))
        return tuple(size - 1 - i if axis in self.flipped else i for axis, (i, size) in sizes)

    def position_at(self, cell: Index) -> int:
        number = self.first + position_of(cell, self.values.shape)
        if number >= math.prod(self.x_shape):
            return number  # an empty cell
        permuted = index_at(number, tuple(self.x_shape[axis] for axis in self.order))
        in_x = tuple(permuted[self.order.index(axis)] for axis in range(len(permuted)))
        return position_of(self._flip(in_x), self.x_shape)

    def cell_of(self, in_x: Index) -> Index | None:
        flipped = self._flip(in_x)
        shape = tuple(self.x_shape[axis] for axis in self.order)
        number = position_of(tuple(flipped[axis] for axis in self.order), shape) - self.first
        return index_at(number, self.values.shape) if 0 <= number < self.values.size else None


def x_code(state: "ReshapeState") -> str:
    if state.x.flags.c_contiguous:
        return array_code("x", state.x, EXAMPLE)
    if state.x.flags.f_contiguous:
        return f"np.asfortranarray({array_code('x', state.x)})"
    return blank("x")  # no literal has these strides


def read_target(state: "ReshapeState", given: object) -> Shape:
    if isinstance(given, str):
        given = parse_numbers("reshape", given, "2, -1")
    return as_ints("reshape", "target", given)


def target_box(state: "ReshapeState") -> list[Control]:
    return [Control("target", "target", ", ".join(map(str, state.target)), group="reshape")]


@dataclass(frozen=True, eq=False)
class ReshapeState(State):
    """Follow an element from the input, through memory, to the output.

    `target` is a shape, or text such as "2x-1". `transpose` adds the transpose, to compare.
    `selected` is an input cell. With `step`, only that many elements have been placed, as in Play.
    """

    NAME = "reshape"
    KEYS = (
        "Point at an element to see it in every panel, and click to select it. A click on a shape "
        "makes it the target. Keys: arrows move the selection, Enter passes them to the next "
        "panel, and Space plays."
    )
    PRESETS: ClassVar = {
        "reshape is no transpose": {"target": (4, 3), "transpose": True, "selected": (0, 1)},
        "a target that does not fit": {"target": (5, -1)},
        "ONNX's zero": {"x": BLOCKS, "target": (0, -1), "convention": "onnx"},
        "a reshape that must copy": {"x": EXAMPLE.T, "selected": (0, 1)},
    }
    PLAY_MILLISECONDS = 450
    ARROW_PANELS = ("input", "output", "left over", "transpose", *STRIPS)

    x: Array = array(EXAMPLE, code=x_code, resets=("selected", "step"))
    target: Shape = option((2, -1), read_target, extra=target_box, resets=("step",))
    _: KW_ONLY
    convention: str = choice("numpy", CONVENTIONS, group="reshape")
    transpose: bool = flag(False)
    selected: Index = cell(lambda state: state.x.shape, first=(1, 2))
    step: int | None = play_step(0, lambda state: state.x.size)

    @cached_property
    def inference(self) -> Inference:
        return infer(self.x.shape, self.target, self.convention)

    @property
    def result(self) -> Array | None:
        return None if self.inference.shape is None else self.run["output"].values

    @cached_property
    def run(self) -> dict[str, Arrangement]:
        x, shape, axes = self.x, self.inference.shape, range(self.x.ndim)
        arranged = {"input": Arrangement("x", x, x.shape, axes)}
        if shape is None:
            arranged |= fill_target(x, self.inference)
        else:
            result = opslib.reshape(x, shape)
            is_view = x.size == 0 or np.may_share_memory(result, x)
            title = "reshape: a view" if is_view else "reshape: a copy"
            arranged["output"] = Arrangement(title, result, x.shape, axes)
            if not is_view:
                arranged["copy"] = Arrangement("the copy", result.ravel(), x.shape, axes)
        if self.transpose:
            arranged["transpose"] = transposed(x, shape)
        return arranged | {"memory": in_memory(x)}

    @cached_property
    def position(self) -> int:
        """Of the selected element, in reading order."""
        return position_of(self.selected, self.x.shape)

    def make_panels(self) -> Iterator[Panel]:
        return map(self.make_panel, self.run)

    def make_panel(self, name: str) -> Panel:
        arranged, size = self.run[name], self.x.size
        is_filled_in = self.step is not None and name not in ("input", "memory")

        def mark(cell: Index) -> str:
            position = arranged.position_at(cell)
            if position >= ((self.step or 0) if is_filled_in else size):
                return "empty"
            return marks(selected=position == self.position, wrong=name == "left over")

        def source(cell: Index) -> Hit | None:
            element = index_at(arranged.position_at(cell), self.x.shape)
            return None if name == "input" else Hit("input", element)

        return Panel(
            name,
            "" if name in STRIPS else arranged.title,
            arranged.values,
            arranged.cell_of(self.selected),
            tint=lambda cell: order_tint(arranged.position_at(cell), size),
            mark=mark,
            source=source,
            moves=True,
            **(ONE_LINE if name in STRIPS else {}),
        )

    def draw(self, picture: Picture) -> None:
        lines = arithmetic(self.x.shape, self.target, self.inference)
        for number, line in enumerate(lines, 1):
            for piece in textwrap.wrap(f"{number}.  {line}".replace("-", "−"), LINE_LENGTH):
                style = "bold" if number == len(lines) else ""
                picture.text(MARGIN, picture.height + LINE / 2, piece, style)
        # Above the arrays, so that a click on one does not move them from under the pointer.
        self.draw_shapes(picture, picture.height + MARGIN)

        arrays = [panel for name, panel in self.panels.items() if name not in STRIPS]
        shares = [max(min(panel.matrix.shape[1], 12), 3) + 1 for panel in arrays]
        picture.row(arrays, ARRAYS_HEIGHT, shares)
        for name in STRIPS:
            if name in self.panels:
                top = picture.height + 2 * MARGIN
                picture.text(MARGIN, top + STRIP_HEIGHT / 2, self.run[name].title, "title")
                room = Area(STRIP_LEFT, top, WIDTH - MARGIN - STRIP_LEFT, STRIP_HEIGHT + LINE)
                picture.place(self.panels[name], room)
        remark = "" if picture.has_colour_by_value else "An element has one colour in every panel."
        picture.legend({"selected": "selected"}, remark)

    def draw_shapes(self, picture: Picture, top: float) -> None:
        left, middle = float(STRIP_LEFT), top + CHIP_HEIGHT / 2
        picture.text(MARGIN, middle, "shapes that fit", "title")
        shapes = shapes_that_fit(self.x.size, len(self.target))
        if self.inference.shape is not None:
            shapes.insert(0, self.inference.shape)  # so that there is room for it
        widths: dict[Shape, float] = {}
        for shape in shapes:
            width = text_width(str(shape), NOTE_SIZE) + 16
            taken = sum(widths.values()) + MARGIN * len(widths)
            if left + taken + width <= WIDTH - MARGIN:
                widths[shape] = width
        for shape, width in sorted(widths.items()):
            chip = Area(left, top, width, CHIP_HEIGHT)
            picture.rect(chip, "chip")
            is_current = shape == self.inference.shape
            picture.text(chip.centre[0], middle, shape, "mid bold" if is_current else "mid note")
            picture.targets[Hit("shape", shape)] = chip
            picture.live.link([chip])
            left = chip.right + MARGIN

    def sentence(self) -> str:
        if self.result is None:
            return self.inference.problem
        if self.x.size == 0:
            return f"There are no elements, and shape {self.result.shape} holds none either."
        steps = [f"{i} × {math.prod(self.x.shape[a + 1 :])}" for a, i in enumerate(self.selected)]
        places = {name: list(panel.focus or ()) for name, panel in self.panels.items()}
        text = (
            f"x{list(self.selected)} {self.numbers.equals(self.x[self.selected])} has position "
            f"{' + '.join(steps) or '0'} = {self.position} in reading order, "
            f"so it lands at {places['output']}"
        )
        if self.transpose:
            text += f"; the transpose puts it at {places['transpose']}"
        if "copy" in places:
            text += ". No view of x's memory has that order, so the elements are copied"
        return f"{text}."

    def selecting(self, hit: Hit) -> Keywords:
        if hit.panel == "shape":
            target = list(hit.cell)
            if -1 in self.target[: len(target)]:
                target[self.target.index(-1)] = -1  # it stays, to be worked out again
            return {"target": target}
        position = self.run[hit.panel].position_at(hit.cell)
        if position >= self.x.size:
            return {}
        return {"selected": index_at(position, self.x.shape), "step": None}

    def first_frame(self) -> Self:
        return self.changed(step=0, selected=(0,))

    def next_frame(self) -> Self | None:
        if self.step is None:
            return None
        if self.step >= min(self.x.size, MOST_PLAYED):
            return self.changed(step=None)
        return self.changed(step=self.step + 1, selected=index_at(self.step, self.x.shape))


reshape = explorer(ReshapeState)


def fill_target(x: Array, inference: Inference) -> dict[str, Arrangement]:
    """Fill a target that does not fit, in order. Cells stay empty, or elements are left over."""
    if inference.known == 0:
        return {}
    shape = tuple(x.size // inference.known if size == -1 else size for size in inference.sizes)
    cells, elements, axes = math.prod(shape), x.ravel(), range(x.ndim)
    if max(cells, inference.known) > x.size + MOST_EMPTY_CELLS:
        return {}
    filled = np.resize(elements, shape)
    arranged = {"output": Arrangement("the target, filled in order", filled, x.shape, axes)}
    if cells < x.size:
        title = f"{x.size - cells:,} left over"
        arranged["left over"] = Arrangement(title, elements[cells:], x.shape, axes, first=cells)
    return arranged


def transposed(x: Array, shape: Shape | None) -> Arrangement:
    """Return the transpose that a reshape to this shape is mistaken for, or else x.T."""
    others = itertools.islice(itertools.permutations(range(x.ndim)), 1, MOST_ORDERS_TRIED)
    matches = (order for order in others if x.transpose(order).shape == shape)
    order = next(matches, tuple(reversed(range(x.ndim))))
    return Arrangement(f"transpose{order}", x.transpose(order), x.shape, order)


def in_memory(x: Array) -> Arrangement:
    """Return x's elements in memory order: by axes, from the longest stride to the shortest."""
    order = sorted(range(x.ndim), key=lambda axis: -abs(x.strides[axis]))
    backwards = tuple(axis for axis in order if x.strides[axis] < 0)
    stored = np.asarray(np.flip(x, backwards)).transpose(order).ravel()
    return Arrangement("x in memory", stored, x.shape, order, backwards)


def arithmetic(shape: Shape, target: Shape, inference: Inference) -> list[str]:
    """Return a line for each step of the inference."""
    sizes = inference.sizes
    lines = [f"Count the elements:  {product(shape)}"]
    if sizes != target:
        lines.append(f"ONNX copies the input's size for each 0:  {target} becomes {sizes}")
    known = [size for size in sizes if size != -1]
    which = "other sizes" if -1 in sizes else "sizes"
    return [*lines, f"Multiply the {which} of {sizes}:  {product(known)}", conclusion(inference)]


def conclusion(inference: Inference) -> str:
    elements, sizes, known, shape, _ = inference
    if shape is not None and -1 in sizes:
        inferred = shape[sizes.index(-1)]
        return f"Divide for the -1:  {elements} ÷ {known} = {inferred}, so the shape is {shape}"
    if shape is not None:
        return f"The two counts agree, so the shape is {shape}"
    if -1 not in sizes or known == 0:
        return f"That cannot make {elements}, so the target does not fit"
    return f"{elements} ÷ {known} leaves {elements % known} over, so the target does not fit"


def product(sizes: Sequence[int]) -> str:
    if len(sizes) < 2:
        return str(math.prod(sizes))
    return f"{' × '.join(map(str, sizes))} = {math.prod(sizes)}"


def shapes_that_fit(elements: int, rank: int) -> list[Shape]:
    """Return shapes that hold `elements`, of this rank or at least 2, with the fewest 1s first."""
    shapes: list[Shape] = [(elements,)]
    for _ in range(1, min(max(rank, 2), MOST_AXES_OFFERED)):
        longer = []
        for *others, last in shapes:
            longer += [(*others, size, last // size) for size in divisors(last)]
        shapes = sorted(longer, key=lambda shape: shape.count(1))[:MOST_CANDIDATES]
    return shapes
