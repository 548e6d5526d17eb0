"""explore.memory: a tensor's logical grid beside the bytes that hold it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from opslib.draw.canvas import LINE, MARGIN, WIDTH, Hit
from opslib.draw.colours import Tint, group_tint
from opslib.draw.geometry import Grid
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import Picture
from opslib.explore import options
from opslib.explore.code_line import array_code, blank
from opslib.explore.controls import PLAY, Control
from opslib.explore.dtypes import converted
from opslib.explore.options import cell, flag, integer, option
from opslib.explore.selection import position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.ops.checks import Array, Index, Shape, as_choice, as_int, as_number_type
from opslib.ops.reshape import index_at
from opslib.runtime import Tensor, pull, push
from opslib.runtime.tensor import LAYOUTS, Padding

EXAMPLE = np.array([[17, 42, 8, 93], [55, 21, 76, 34], [60, 5, 89, 48]], np.float32)
IMAGE = np.array([[[[4, 1, 6], [2, 5, 3]]]]) + np.reshape([10, 20, 30], (3, 1, 1))
DTYPES = ("uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64")
AS_GIVEN = "as given"  # the layout of an array that is transposed in its own memory
NO_PADDING = Padding(0, 0, 0, 0)
MAX_CELLS, MAX_SLOTS = 2_000_000, 16_000_000
LONGEST_PIXEL_ROW = 9  # in slots. A longer NHWC row is drawn one pixel to a line.
PANELS_HEIGHT, STRIP_LEFT, STRIP_HEIGHT, TERM_HEIGHT = 280, 140, 20, 15
MOST_IN_STRIP = 100  # more slots would be too thin to see
STORED_AXES = {"NCHW": "NCHW", "NHWC": "NHWC", "nChw8c": ("N", "C // 8", "H", "W", "C % 8")}


class Pushed(NamedTuple):
    tensor: Tensor
    values: Array  # what `pull` gives
    slots: Array  # the buffer, cut into pieces with room for one element
    numbers: Array  # for each slot, its element's number in reading order: from 1, or 0 for padding


def memory_order(array: Array) -> Shape:
    """Return the axes from the outermost in memory to the innermost."""
    steps = np.where(np.equal(array.shape, 1), np.inf, array.strides)  # one cell takes no step
    return tuple(np.argsort(-steps, stable=True).tolist())


def layouts(state: "MemoryState") -> list[str]:
    array, offered = state.array, list(LAYOUTS) if state.array.ndim <= 4 else ["NCHW"]
    if not array.flags.c_contiguous and array.transpose(memory_order(array)).flags.c_contiguous:
        return [AS_GIVEN, *offered]
    return offered


def given_code(state: "MemoryState") -> str:
    is_plain = state.array.flags.c_contiguous  # or else a literal would lose its strides
    return array_code("array", state.array, EXAMPLE) if is_plain else blank("array")


def read_dtype(state: "MemoryState", given: object) -> str:
    return str(as_number_type("memory", state.array.dtype if given is None else given))


def read_padding(state: "MemoryState", given: Shape | None) -> Shape:
    if given is None:
        given = (0, 2, 0, 0) if state.array.ndim and state.layout != AS_GIVEN else NO_PADDING
    tensor = state.empty_tensor("uint8", given)
    as_int("memory", "the count of cells with padding", tensor.nbytes, high=MAX_SLOTS)
    return tuple(tensor.padding)


def padding_sliders(state: "MemoryState") -> list[Control]:
    sides = {0: (), 1: ("right", "left")}.get(state.array.ndim, Padding._fields)
    sizes = Padding(*state.padding)._asdict()
    return [Control(side, side, sizes[side], range(5), "padding") for side in sides]


@dataclass(frozen=True, eq=False)
class MemoryState(State):
    """Push an array into a tensor, and see where each element lands.

    `.result` is what `pull` gives. `padding` is (top, right, bottom, left). `flat_copy` adds what
    one plain copy of the bytes would give. `selected` is an element; `byte` selects a cell of the
    buffer instead. `layout="as given"` shows the strides of a transposed or channels-last array.
    """

    NAME = "memory"
    KEYS = (
        "Point at a cell to find it in the other panels. Click it, or use the arrow keys. "
        "Enter passes the keys between the tensor and its buffer. Play visits each element in turn."
    )
    ARROW_PANELS = ("tensor", "buffer")
    SELECTION = ("selected", "byte", "flat_copy")
    PRESETS: ClassVar = {
        "no padding": {"padding": NO_PADDING, "flat_copy": True},
        "a flat copy goes wrong": {"flat_copy": True, "selected": (1, 0)},
        "padding all round": {"padding": (1, 2, 1, 1), "selected": (1, 2)},
        "channels last": {"array": np.uint8(IMAGE), "padding": NO_PADDING, "layout": "NHWC"},
        "channels in blocks of 8": {
            "array": np.float32(IMAGE),
            "padding": NO_PADDING,
            "layout": "nChw8c",
        },
    }

    array: Array = options.array(
        EXAMPLE,
        MAX_CELLS,
        code=given_code,
        resets=("dtype", "padding", "layout", "selected", "byte"),
    )
    dtype: str = option(None, read_dtype, offered=lambda state: DTYPES, resets=("byte",))
    _: KW_ONLY
    layout: str = option(
        "NCHW",
        lambda state, given: as_choice("memory", "layout", given, layouts(state)),
        offered=layouts,
        resets=("byte",),
    )
    padding: Shape = option(None, read_padding, extra=padding_sliders, resets=("byte",))
    flat_copy: bool = flag(False, label="show a flat copy", extra=lambda state: [PLAY])
    selected: Index = cell(lambda state: state.shape, first=(1, 2), resets=("byte",))
    byte: int | None = integer(None, None)

    @property
    def shape(self) -> Shape:
        """The tensor's shape: the array's, with 1s in front where a layout needs four axes."""
        missing = 0 if self.layout in ("NCHW", AS_GIVEN) else 4 - self.array.ndim
        return (*[1] * missing, *self.array.shape)

    @cached_property
    def order(self) -> Shape:
        """The order in which the tensor holds the array's axes."""
        if self.layout == AS_GIVEN:
            return memory_order(self.array)
        return tuple(range(len(self.shape)))

    def empty_tensor(self, dtype: str, padding: Shape) -> Tensor:
        layout = "NCHW" if self.layout == AS_GIVEN else self.layout
        return Tensor([self.shape[i] for i in self.order], dtype, padding=padding, layout=layout)

    def holding(self, values: Array) -> Tensor:
        tensor = self.empty_tensor(str(values.dtype), self.padding)
        push(values.reshape(self.shape).transpose(self.order), tensor)
        return tensor

    @cached_property
    def run(self) -> Pushed:
        tensor = self.holding(converted("memory", "array", self.array, self.dtype))
        values = pull(tensor).transpose(np.argsort(self.order))
        numbered = self.holding(np.arange(1, values.size + 1, dtype=np.int32))
        return Pushed(tensor, values, tensor.buffer.view(self.dtype), numbered.buffer.view("int32"))

    @property
    def result(self) -> Array:
        return self.run.values

    @property
    def strides(self) -> Shape:
        """The strides of the array's own axes or, in NHWC and nChw8c, of the stored axes."""
        stored = self.run.tensor.strides
        if self.layout == AS_GIVEN:
            return tuple(stored[axis] for axis in np.argsort(self.order))
        return stored

    def slot_of(self, element: Index) -> int:
        return self.run.tensor.offset_of([element[i] for i in self.order]) // self.result.itemsize

    def element_in(self, slot: int) -> Index | None:
        number = int(self.run.numbers[slot])
        return index_at(number - 1, self.shape) if number else None

    def copied_slot(self, element: Index) -> int:
        """Return the slot that a flat copy of the buffer would put in this element's place."""
        return self.run.tensor.offset // self.result.itemsize + position_of(element, self.shape)

    @cached_property
    def slot(self) -> int:
        """The selected one."""
        if self.byte is None:
            return self.slot_of(self.selected)
        return min(max(self.byte // self.result.itemsize, 0), self.run.slots.size - 1)

    @property
    def lines(self) -> Array:
        """The slots folded into lines: each is a stored row, or the channels of one pixel."""
        slots = self.run.slots
        strides = [stride // slots.itemsize for stride in self.run.tensor.strides]
        if self.layout == "NHWC" and strides[1] <= LONGEST_PIXEL_ROW:
            return slots.reshape(-1, strides[1])
        return slots.reshape(-1, strides[-2] if len(strides) > 1 else slots.size)

    def tint(self, slot: int) -> Tint | None:
        """Return the colour of a slot's channel, or else its row. Padding has none."""
        element = self.element_in(slot)
        if not element:
            return None
        return group_tint(element[-3] if len(element) > 2 else element[0])

    def make_panels(self) -> Iterator[Panel]:
        tensor, values, slots, _ = self.run
        lines, focus = self.lines, self.element_in(self.slot) or self.selected
        yield Panel(
            "tensor",
            "the tensor",
            values,
            focus,
            note=f"shape {self.shape}: N, C, H, W" if len(self.shape) == 4 else None,
            tint=lambda cell: self.tint(self.slot_of(cell)),
            mark=lambda cell: marks(selected=self.slot_of(cell) == self.slot),
            groups=lambda cell: [self.slot_of(cell)],
        )

        def slot_at(place: Index) -> int:
            return position_of(place, lines.shape)

        def mark_slot(place: Index) -> str:
            is_padding = self.element_in(slot_at(place)) is None
            return marks(empty=is_padding, padding=is_padding, selected=slot_at(place) == self.slot)

        # A slot's byte is the label of its line plus the label of its column.
        yield Panel(
            "buffer",
            f"its buffer: {tensor.nbytes:,} bytes, {slots.itemsize} to a cell",
            lines,
            index_at(self.slot, lines.shape),
            note=f"strides {self.strides}   offset {tensor.offset}",
            tint=lambda place: self.tint(slot_at(place)),
            mark=mark_slot,
            groups=lambda place: [slot_at(place)],
            source=lambda place: Hit("tensor", self.element_in(slot_at(place)) or ()),
            moves=True,
            shows="window",
            window=(8, 12),
            row_label=lambda line: f"byte {line * lines[0].nbytes}",
            column_label=lambda column: f"+{column * slots.itemsize}",
        )

        def mark_copy(cell: Index) -> str:
            copied = self.element_in(self.copied_slot(cell))
            return marks(padding=copied is None, wrong=copied != cell)

        if self.flat_copy:
            yield Panel(
                "copy",
                "one flat copy",
                slots[tensor.offset // slots.itemsize :][: values.size].reshape(self.shape),
                focus,
                tint=lambda cell: self.tint(self.copied_slot(cell)),
                mark=mark_copy,
                groups=lambda cell: [self.copied_slot(cell)],
            )

    def terms(self, element: Index) -> Iterator[tuple[str, str, int]]:
        """Yield the name, the text and the bytes of each term in an element's address."""
        tensor = self.run.tensor
        yield "offset", str(tensor.offset), tensor.offset
        for axis, index in enumerate(tensor.stored_index(element)):
            name = STORED_AXES[tensor.layout][axis] if len(element) == 4 else f"axis {axis}"
            yield name, f"{index} × {self.strides[axis]}", index * self.strides[axis]

    def draw(self, picture: Picture) -> None:
        picture.row(list(self.panels.values()), PANELS_HEIGHT, (2, 3, 2)[: len(self.panels)])
        self.draw_strip(picture, picture.height + LINE)
        legend = {"selected": "selected", "padding": "padding", "wrong": "does not belong here"}
        if self.flat_copy:
            legend["window"] = "what a flat copy takes"
        remark = "" if picture.has_colour_by_value else "An element keeps its colour."
        picture.legend(legend, remark)

    def draw_strip(self, picture: Picture, top: float) -> None:
        """Draw the buffer as one line, and an arrow for each term of the selected address."""
        slots = range(self.run.slots.size)
        width = (WIDTH - MARGIN - STRIP_LEFT) / len(slots)
        strip = Grid(STRIP_LEFT, top, width, STRIP_HEIGHT, range(1), slots)
        picture.text(MARGIN, strip.y(0.5), "as one line", "title")
        picture.rect(strip.whole, "rule")
        if len(slots) <= MOST_IN_STRIP:
            for slot in slots:
                area = strip.cell(0, slot)
                picture.enter(Hit("strip", (slot,)), area, groups=[slot])
                picture.rect(area, "rule" if self.run.numbers[slot] else "padding")
                if tint := self.tint(slot):
                    picture.fill(area, tint)
        if self.flat_copy:
            first = self.copied_slot(index_at(0, self.shape))
            picture.rect(strip.between(first, 0, first + self.array.size, 1).grown(3), "window")
        picture.select("strip", [strip.cell(0, self.slot).at_least(3)])

        element, x, y = self.element_in(self.slot), strip.x(0), strip.y(1)
        picture.height = y + TERM_HEIGHT * (len(self.strides) + 1.5)  # also with no arrows
        if element is None:
            return
        for name, text, size in self.terms(element):
            start, x, y = x, x + width * size / self.result.itemsize, y + TERM_HEIGHT
            picture.text(STRIP_LEFT - MARGIN, y, f"{name}:  {text}", "note end")
            if size:
                picture.arrow((start, y), (x, y))
                picture.line([(x, strip.y(1)), (x, y + 8)], "rule")

    def sentence(self) -> str:
        element, size = self.element_in(self.slot), self.result.itemsize
        if element is None:
            return f"The cell at byte {self.slot * size} is padding: no index leads to it."
        text = f"Element {list(element)} {self.numbers.equals(self.result[element])}"
        if self.run.tensor.layout != "NCHW":
            text += f", stored as {list(self.run.tensor.stored_index(element))},"
        terms = " + ".join(term for _, term, _ in self.terms(element))
        text += f" starts at byte {terms} = {self.slot * size}: "
        text += "the offset, plus each index times its stride."
        if self.flat_copy:
            slot = self.copied_slot(element)
            taken = "that byte too" if slot == self.slot else f"byte {slot * size} in its place"
            text += f" A flat copy takes {taken}."
        if not self.array.flags.c_contiguous and self.layout != AS_GIVEN:
            text += " This is a copy of the array, in a new layout."
        return text

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if value == AS_GIVEN:
            return {"layout": value, "padding": None, "dtype": None}
        if field in Padding._fields:
            return {"padding": Padding(*self.padding)._replace(**{field: value})}
        return {field: value}

    def selecting(self, hit: Hit) -> Keywords:
        if hit.panel in ("tensor", "copy"):
            return {"selected": hit.cell}
        slot = hit.cell[0] if hit.panel == "strip" else position_of(hit.cell, self.lines.shape)
        element = self.element_in(slot)
        return {"selected": element} if element else {"byte": slot * self.result.itemsize}

    def first_frame(self) -> Self:
        return self.changed(selected=index_at(0, self.shape))

    def next_frame(self) -> Self | None:
        position = position_of(self.selected, self.shape) + 1
        is_over = position == self.array.size
        return None if is_over else self.changed(selected=index_at(position, self.shape))


memory = explorer(MemoryState)
