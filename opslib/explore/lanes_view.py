"""explore.lanes: the rows with their border and threads, and the lanes. Each lane has a tint."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

import opslib
from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.colours import order_tint
from opslib.draw.geometry import Area, Grid, span
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import Picture
from opslib.explore.code_line import array_code
from opslib.explore.columns import draw_column
from opslib.explore.controls import PLAY, Control
from opslib.explore.dtypes import converted
from opslib.explore.options import array, choice, integer, option, position
from opslib.explore.selection import ARROWS
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.explore.typed import parse_exactly
from opslib.ops.checks import Array, Index, OperatorError, as_array, as_choice, as_int
from opslib.runtime import Tensor, Window, fill_border, push
from opslib.runtime.border import MODES
from opslib.runtime.lanes import REGISTER_BYTES, border_needed, lane_argmax, lane_count, lane_steps
from opslib.runtime.layers import bordered_rows
from opslib.runtime.scheduler import MAX_THREADS

EXAMPLE = np.array(
    [
        [3, 8, 1, 6, 2, 4, 9, 5, 7, 0],
        [-7, -4, -9, -6, -8, -2, -5, -3, -6, -4],
        [5, 2, 7, 1, 7, 3, 0, 6, 4, 2],
        [1, 0, 4, 2, 3, 5, 2, 1, 6, 8],
        [6, 9, 2, 5, 0, 3, 8, 4, 1, 7],
    ]
)
DTYPES = ("float32", "int32", "float16", "int16", "int8", "uint8")
MAX_CELLS, MAX_WIDTH = 1_000_000, 10_000
LEFTOVER = 99  # stands for whatever an earlier tensor left in the padding
REGISTERS = ("loaded", "best so far", "its index")
ROWS, LANES = Area(80, 0, 584, 250), Area(2, 0, 798, 160)
BRACKET_X, ANSWER_WIDTH = 76, 128


def read_dtype(state: State, given: object) -> str:
    name = getattr(given, "__name__", str(given))  # np.int8 and "int8" alike
    return as_choice("lanes", "dtype", name, DTYPES)


def read_value(state: State, given: object) -> object:
    if isinstance(given, str):
        (given,) = parse_exactly("lanes", given, 1, "0 or -inf")
    value = as_array("lanes", "value", 0 if given is None else given)
    if value.ndim:
        raise OperatorError(f"lanes: value has shape {value.shape}, but must be one number.")
    return value.item()


@dataclass(frozen=True, eq=False)
class LanesState(State):
    """Step the ArgMinMax layer's kernel along the rows of `x`, with the border filled by `mode`.

    `.result` is what the kernel finds, which only "replicate" is sure to make right.
    """

    NAME = "lanes"
    PLAY_MILLISECONDS = 1100
    KEYS = (
        "Point at a value in a lane to see where it came from. Click a cell, or use the arrow "
        "keys: left and right step the loads, up and down choose a row."
    )
    PRESETS: ClassVar = {
        "zero fill gets it wrong": {"x": [-3, -1, -2], "mode": "constant"},
        "leftovers in the border": {"mode": "undefined", "step": 2},
        "a replica ties, and loses": {"row": 3, "step": 2},
        "sixteen lanes": {"dtype": "int8"},
        "the last thread takes the rest": {"threads": 3},
    }
    SELECTION = ("row", "step", "threads")

    x: Array = array(EXAMPLE, MAX_CELLS)
    op: str = choice("argmax", ("argmax", "argmin"))
    _: KW_ONLY
    dtype: str = option("float32", read_dtype, offered=lambda state: DTYPES)
    mode: str = choice("replicate", MODES, group="border")
    value: float = option(
        0,
        read_value,
        extra=lambda state: [Control("value", "value", str(state.value), group="border")],
        applies=lambda state: state.mode == "constant",
        code=lambda state: array_code("value", np.array(state.value), example=np.array(0)),
    )
    threads: int = integer(2, 1, MAX_THREADS, offered=lambda state: range(1, 9))
    row: int = position(lambda state: state.x.size // state.width)
    step: int = position(
        lambda state: state.loads,
        offered=lambda state: range(state.loads),
        label="load",
        extra=lambda state: [PLAY],
    )

    @property
    def width(self) -> int:
        return as_int("lanes", "the length of a row", np.atleast_1d(self.x).shape[-1], 1, MAX_WIDTH)

    @property
    def lanes(self) -> int:
        return lane_count(np.dtype(self.dtype))

    @property
    def loads(self) -> int:
        """How many loads a row takes."""
        return math.ceil(self.width / self.lanes)

    @property
    def loaded(self) -> range:
        return range(self.step * self.lanes, (self.step + 1) * self.lanes)

    @cached_property
    def run(self) -> tuple[Array, Array]:
        """The rows with their border, as the kernel reads them, and the index it finds in each."""
        x = converted("lanes", "x", self.x, self.dtype).reshape(-1, self.width)
        value = np.array(self.value if self.mode == "constant" else 0)
        tensor = Tensor(x.shape, x.dtype, padding=(0, border_needed(self.width, x.dtype), 0, 0))
        push(x, tensor)
        fill_border(tensor, "constant", LEFTOVER)
        fill_border(tensor, self.mode, converted("lanes", "the border's value", value, self.dtype))
        rows = bordered_rows(tensor)
        return rows, lane_argmax(rows, self.width, largest=self.op == "argmax")

    @property
    def result(self) -> Array:
        _, found = self.run
        return found.reshape(*self.x.shape[:-1], 1)

    def make_panels(self) -> Iterator[Panel]:
        rows, found = self.run
        width, lanes, loaded = self.width, self.lanes, self.loaded

        def mark(cell: Index) -> str:
            row, column = cell
            is_loaded = row == self.row and column in loaded
            return marks(padding=column >= width, winner=column == found[row], selected=is_loaded)

        yield Panel(
            "x",
            f"x as {rows.dtype}, with its border",
            rows,
            (self.row, loaded[-1]),
            note=f"{REGISTER_BYTES} bytes ÷ {rows.itemsize} for each {rows.dtype} = {lanes} lanes",
            tint=lambda cell: order_tint(cell[1] % lanes, lanes) if cell[0] == self.row else None,
            mark=mark,
            shows="window",
            window=(7, max(lanes, 8)),
            cell=(44, 36),
        )

        _, (best,) = list(lane_steps(rows[[self.row]], width, self.op == "argmax"))[self.step]
        columns = np.array([loaded, best, best])  # that each register's values come from

        def mark_lane(cell: Index) -> str:
            if cell[0] == 0:
                return marks(selected=True, padding=columns[cell] >= width)
            return marks(winner=self.step == self.loads - 1 and columns[cell] == found[self.row])

        yield Panel(
            "lanes",
            "the lanes",
            np.array([list(rows[self.row, loaded]), list(rows[self.row, best]), best], object),
            note="each has its own colour",
            tint=lambda cell: order_tint(cell[1], lanes),
            mark=mark_lane,
            source=lambda cell: Hit("x", (self.row, int(columns[cell]))),
            shows="window",
            window=(3, lanes),
            cell=(44, 32),
            row_label=lambda register: REGISTERS[register],
        )

    def true_index(self, row: int) -> int:
        rows, _ = self.run
        return int(getattr(opslib, self.op)(rows[row, : self.width]))

    def draw_answers(self, picture: Picture, x: Grid) -> None:
        """Draw what the kernel finds in each row, and whether that is right."""
        _, found = self.run
        wrong = [row for row in x.rows if found[row] != self.true_index(row)]

        def answer(row: int) -> str:
            verdict = f"✗ true: {self.true_index(row)}" if row in wrong else "✓"
            return f"{found[row]} {verdict}"

        grid = draw_column(picture, x, self.op, ANSWER_WIDTH, answer)
        for row in wrong:
            picture.rect(grid.cell(row, 0).grown(-4), "wrong")

    def draw(self, picture: Picture) -> None:
        picture.place(self.panels["x"], ROWS)
        x = picture.grid("x")
        self.draw_answers(picture, x)
        for thread, (share,) in enumerate(Window(range(self.result.size)).split(0, self.threads)):
            if rows := range(max(share.start, x.rows.start), min(share.stop, x.rows.stop)):
                work = x.area(rows, x.columns)
                picture.path(f"M{BRACKET_X} {work.y + 3}h-5V{work.bottom - 3}h5", "arrow")
                picture.text(MARGIN, work.centre[1], f"thread {thread}", "note")
        picture.place(self.panels["lanes"], LANES._replace(y=picture.height + LINE))
        picture.live.cursor = picture.selections["x"][0]
        legend = {"selected": "this load", "padding": "border", "winner": "what the kernel finds"}
        picture.legend(legend | {"wrong": "a wrong answer"})

    def sentence(self) -> str:
        load = f"Load {self.step} reads {span(self.loaded, 'column')} of row {self.row}"
        if self.step < self.loads - 1:
            return f"{load}. Each lane keeps the better of its new value and its best so far."
        if self.loaded.stop > self.width:
            load += f", {self.loaded.stop - self.width} of them in the border"
        rows, found = self.run
        index = found[self.row]
        best = self.numbers(rows[self.row, index])
        merge = f"The best of all lanes is {best}, and its lowest index is {index}"
        if index >= self.width:
            merge += f", outside the row: the true answer is {self.true_index(self.row)}"
        return f"{load}. {merge}."

    def selecting(self, hit: Hit) -> Keywords:
        if hit.panel == self.op:  # a row's answer, which its last load explains
            return {"row": hit.cell[0], "step": self.loads - 1}
        return {"row": hit.cell[0], "step": hit.cell[1] // self.lanes} if hit.panel == "x" else {}

    def pressed(self, key: str, shift: bool) -> Self:
        down, right = ARROWS.get(key, (0, 0))
        return self.changed(row=self.row + down, step=self.step + right)

    def first_frame(self) -> Self:
        return self.changed(row=0, step=0)

    def next_frame(self) -> Self | None:
        row, step = divmod(self.row * self.loads + self.step + 1, self.loads)
        return self.changed(row=row, step=step) if row < self.result.size else None


lanes = explorer(LanesState)
