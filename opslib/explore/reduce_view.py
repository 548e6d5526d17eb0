"""explore.reduce. A group is the cells that reduce to one output, and shares that output's tint."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

import opslib
from opslib.draw.canvas import MARGIN, Hit
from opslib.draw.colours import Tint, group_tint
from opslib.draw.geometry import Area
from opslib.draw.numbers import Numbers, on_paper
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import FULL_WIDTH, Picture, numbers_for
from opslib.explore.options import array, cell, choice, flag, option, play_step
from opslib.explore.selection import position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.explore.typed import parse_exactly
from opslib.ops.argmax import TIES, running_winners
from opslib.ops.checks import Array, Index, OperatorError, Shape, as_array, as_axes
from opslib.ops.reduce import OPS, cells_of, running_values
from opslib.ops.reshape import index_at

EXAMPLE = np.array([[4, 9, 2, 6], [7, 1, 8, 3], [5, 0, 6, 2]])
BLOCKS = np.random.RandomState(3).permutation(24).reshape(2, 3, 4)
MAX_CELLS, MAX_RANK = 10**8, 4
MOST_IN_TABLE, MOST_TERMS = 24, 8  # of a group's cells: in the table and Play, and in the sentence
INPUT, OUTPUT = Area(MARGIN, 0, 430, 290), Area(476, 0, 316, 290)

ARG_OPS: dict[str, Callable[..., Any]] = {"argmin": opslib.argmin, "argmax": opslib.argmax}
RUNNING_OPS = {"mean": "sum", "argmin": "min", "argmax": "max"}
FORMULAS: dict[str, Callable[[Array], Any]] = {
    "sum": np.sum,
    "mean": lambda terms: terms.sum() / terms.size,
    "prod": np.prod,
    "sum_square": lambda terms: np.sum(terms * terms),
}


def read_axis(state: "ReduceState", given: object) -> int | Shape | None:
    if given is None:
        return None
    axes = as_axes("reduce", given, state.x.shape)
    return axes[0] if len(axes) == 1 else axes


def axes_offered(state: "ReduceState") -> list[object]:
    axes = range(state.x.ndim)
    counts = () if state.op in ARG_OPS else range(2, len(axes))
    several = [each for count in counts for each in itertools.combinations(axes, count)]
    return [*axes, *several, None]


@dataclass(frozen=True, eq=False)
class ReduceState(State):
    """Watch a reduction, argmin or argmax of an array of rank 1 to 4.

    `selected` is an input cell. With `step`, only that many cells have been reduced, as in Play.
    """

    NAME = "reduce"
    KEYS = (
        "Point at a cell to see its partners, and click to select it. Click the dotted cell, or "
        "type a number, to edit it. Keys: arrows move the selection, Enter passes them between "
        "output and input, and Space plays."
    )
    PRESETS: ClassVar = {
        "a tie": {"x": [[3, 8, 1, 8], [5, 5, 5, 5]], "op": "argmax", "axis": 1},
        "a NaN": {"x": [[3, np.nan, 9, 1], [4, 2, 7, 5]], "op": "max", "axis": 1},
        "three axes": {"x": BLOCKS, "op": "max"},
        "two axes at once": {"x": BLOCKS, "axis": (0, 2), "keepdims": True},
        "channels of N×C×H×W": {"x": BLOCKS.reshape(2, 3, 2, 2), "op": "argmax", "axis": 1},
    }
    PLAY_MILLISECONDS = 1200
    ARROW_PANELS = ("output", "input")

    x: Array = array(EXAMPLE, MAX_CELLS, resets=("selected", "step"))
    op: str = choice("sum", (*OPS, *ARG_OPS), group="reduce")
    axis: int | Shape | None = option(
        0, read_axis, offered=axes_offered, group="reduce", resets=("step",)
    )
    _: KW_ONLY
    keepdims: bool = flag(False, group="reduce")
    ties: str = choice("first", TIES, group="reduce", applies=lambda state: state.op in ARG_OPS)
    selected: Index = cell(lambda state: state.x.shape)
    step: int | None = play_step(1, lambda state: len(state.first_cells))

    @cached_property
    def run(self) -> Array:
        if not 1 <= self.x.ndim <= MAX_RANK:
            raise OperatorError(
                f"reduce: x has shape {self.x.shape}, but this picture needs one to four axes."
            )
        if self.op in ARG_OPS:
            result = ARG_OPS[self.op](self.x, self.axis, keepdims=self.keepdims, ties=self.ties)
        else:
            result = opslib.reduce(self.x, self.op, self.axis, keepdims=self.keepdims)
        return np.asarray(result)

    @property
    def result(self) -> Array:
        return self.run[()]

    # Groups

    @cached_property
    def axes(self) -> Shape:
        return as_axes("reduce", self.axis, self.x.shape)

    @cached_property
    def group_index(self) -> tuple[int | slice, ...]:
        return tuple(slice(None) if a in self.axes else i for a, i in enumerate(self.selected))

    @property
    def group(self) -> Array:
        """The values of the selected group."""
        return np.asarray(self.x[self.group_index])

    @cached_property
    def first_cells(self) -> list[Index]:
        """The group's first cells, in the order in which the loop reads them."""
        cells = cells_of(self.selected, self.x.shape, self.axes)
        return list(itertools.islice(cells, MOST_IN_TABLE))

    def output_of(self, cell: Index) -> Index:
        if self.keepdims:
            return tuple(0 if axis in self.axes else i for axis, i in enumerate(cell))
        return tuple(i for axis, i in enumerate(cell) if axis not in self.axes)

    @cached_property
    def output(self) -> Index:
        return self.output_of(self.selected)

    def position_in_group(self, cell: Index) -> int:
        """Return how many cells of its group are read before this one."""
        return position_of(tuple(cell[axis] for axis in self.axes), self.group.shape)

    def cell_for(self, output: Index, position: int) -> Index:
        """Return the cell at this position in an output's group."""
        reduced, kept = iter(index_at(position, self.group.shape)), iter(output)
        if self.keepdims:
            kept = (i for axis, i in enumerate(output) if axis not in self.axes)
        return tuple(next(reduced if axis in self.axes else kept) for axis in range(self.x.ndim))

    @property
    def search(self) -> tuple[str, str]:
        """The op and the ties that find the winner. Of equal values, min and max keep the first."""
        return (self.op, self.ties) if self.op in ARG_OPS else (f"arg{self.op}", "first")

    @cached_property
    def winner(self) -> Index | None:
        if self.op in FORMULAS:
            return None
        op, ties = self.search
        return self.cell_for(self.output, int(ARG_OPS[op](self.group, ties=ties)))

    @cached_property
    def table(self) -> dict[str, Array]:
        """The group's first values, and what the loop holds after each."""
        values, name = self.group.flat[:MOST_IN_TABLE], RUNNING_OPS.get(self.op, self.op)
        if self.op in FORMULAS:
            return {"value read": values, f"{name} so far": running_values(values, self.op)}
        winners = np.array(running_winners(values, *self.search))
        table = {"value read": values, f"{name} so far": values[winners]}
        return table | {"its index": winners} if self.op in ARG_OPS else table

    # The picture

    def tint(self, output: Index) -> Tint:
        return group_tint(position_of(output, self.run.shape))

    def mark(self, cell: Index) -> str:
        in_group = self.output_of(cell) == self.output
        if not self.step:
            return marks(selected=in_group, winner=cell == self.winner, caret=cell == self.selected)
        later = self.position_in_group(cell) + 1 - self.step
        return marks(selected=in_group and later == 0, bold=later == 0, faint=later < 0)

    def make_panels(self) -> Iterator[Panel]:
        yield Panel(
            "input",
            "x",
            self.x,
            self.selected,
            tint=lambda cell: self.tint(self.output_of(cell)),
            mark=self.mark,
            groups=lambda cell: [self.output_of(cell)],
        )
        if not self.step:
            title = f"{self.op}, axis={self.axis}{', keepdims' if self.keepdims else ''}"
            yield self.output_panel("output", title, self.run)
        else:
            op, last = RUNNING_OPS.get(self.op, self.op), self.step - 1
            by_position = np.moveaxis(self.x, self.axes, range(len(self.axes)))
            read = np.stack([by_position[index_at(i, self.group.shape)] for i in range(self.step)])
            panel = self.output_panel("read", "value read", read[last])
            yield replace(panel, source=lambda cell: Hit("input", self.cell_for(cell, last)))
            yield self.output_panel("output", f"{op} so far", opslib.reduce(read, op, 0))
        yield self.table_panel()

    def output_panel(self, name: str, title: str, values: ArrayLike) -> Panel:
        return Panel(
            name,
            title,
            np.reshape(values, self.run.shape),
            self.output,
            tint=self.tint,
            mark=lambda cell: marks(selected=cell == self.output),
            groups=lambda cell: [cell] if name == "output" else [],
        )

    def table_panel(self) -> Panel:
        names, rows = list(self.table), [list(row) for row in self.table.values()]
        reached = self.step or len(self.first_cells)

        def mark(cell: Index) -> str:
            row, position = cell
            has_won = row == 0 and not self.step and self.first_cells[position] == self.winner
            return marks(empty=position >= reached, winner=has_won)

        return Panel(
            "table",
            "",
            np.array(rows, object),  # so that each row keeps its dtype
            (0, (self.step or 1) - 1),
            tint=lambda cell: None if cell[0] else self.tint(self.output),
            mark=mark,
            source=lambda cell: None if cell[0] else Hit("input", self.first_cells[cell[1]]),
            shows="window",
            window=(3, MOST_IN_TABLE),
            cell=(48, 26),
            row_label=names.__getitem__,
            column_label=None,
            # The loop and NumPy may add in different orders, which no digit should tell apart.
            numbers=Numbers(rows) if self.op in FORMULAS else None,
        )

    @cached_property
    def numbers(self) -> Numbers:
        best = None if self.winner is None else self.x[self.winner]
        return numbers_for(self.panels.values(), self.table["value read"], best)

    def draw(self, picture: Picture) -> None:
        picture.place(self.panels["input"], INPUT)
        room = OUTPUT
        if self.step:
            room = room._replace(height=room.height / 2)
            picture.place(self.panels["read"], room)
            room = room._replace(y=picture.blocks["read"][-1].grid.whole.bottom + 3 * MARGIN)
        picture.place(self.panels["output"], room)

        top, title = picture.height + 3 * MARGIN, f"the loop over {self.group_name}"
        if self.group.size > MOST_IN_TABLE:
            title += f": its first {MOST_IN_TABLE} of {self.group.size:,} cells"
        picture.text(MARGIN, top + MARGIN, title, "title")
        picture.place(self.panels["table"], Area(MARGIN, top + 3 * MARGIN, FULL_WIDTH, 96))
        picture.join("input", "read" if self.step else "output")
        legend = {"selected": "selected", "winner": "winner", "caret": "click again to edit"}
        remark = "An output and its cells share a colour."
        if self.step:
            remark += " Bold: read now. Faded: read before."
        picture.legend(legend, remark)
        if area := picture.targets.get(Hit("input", self.selected)):
            text = str(self.x[self.selected] + 0)  # a bool becomes a number
            label = f"edit x{list(self.selected)}"
            picture.live.editor = {"area": area, "field": "value", "text": text, "label": label}

    # The sentence

    @property
    def group_name(self) -> str:
        return f"x[{', '.join(':' if i == slice(None) else str(i) for i in self.group_index)}]"

    def sentence(self) -> str:
        if self.step:
            numbers = self.panels["table"].numbers or self.numbers
            rows = [f"{n} {numbers.equals(row[self.step - 1])}" for n, row in self.table.items()]
            progress = f"{self.step} of the {self.group.size:,} cells of {self.group_name}"
            return f"After {progress}: {', '.join(rows)}."
        subject = f"Output {list(self.output)}" if self.output else "The output"
        reason = self.formula() if self.winner is None else self.comparison(self.x[self.winner])
        return f"{subject} comes from {self.group_name}: {reason}."

    def formula(self) -> str:
        group, terms = self.group, list(self.group.flat[:MOST_TERMS])
        power = "²" if self.op == "sum_square" else ""
        texts = [self.numbers.term(term) + power for term in terms]
        if group.size > MOST_TERMS:
            texts.append("…")
        left = (" × " if self.op == "prod" else " + ").join(texts)
        if self.op == "mean":
            left = f"({left}) ÷ {group.size}"
        true = on_paper(FORMULAS[self.op], group)
        outcome = self.numbers.outcome(self.run[self.output], true, self.numbers.is_exact(terms))
        return f"{left} {outcome}"

    def comparison(self, best: float) -> str:
        listed = ", ".join(map(self.numbers, self.group.flat[:MOST_TERMS]))
        if self.group.size > MOST_TERMS:
            listed += ", …"
        extreme = "largest" if self.op.endswith("max") else "smallest"
        found = f"the {extreme} of {listed} is {self.numbers(best)}"
        if math.isnan(best):
            found = f"its values are {listed}, and a NaN always wins"
        if self.op not in ARG_OPS:
            return found
        where = f"{'flat index' if len(self.axes) > 1 else 'index'} {self.run[self.output]}"
        ties = np.count_nonzero((self.group == best) | np.isnan(self.group))
        if ties > 1:
            return f"{found}. It appears {ties} times, and the {self.ties} is at {where}"
        return f"{found}. It is at {where}"

    # Events

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if field == "value":
            return {"x": self.edited(value), "selected": self.selected}
        if field == "op" and value in ARG_OPS and isinstance(self.axis, tuple):
            return {"op": value, "axis": next(iter(self.axis), None)}  # argmax takes only one
        return {field: value}

    def edited(self, text: str) -> Array:
        """Return a copy of x with the selected cell changed, in a wider dtype if it needs one."""
        (number,) = parse_exactly("reduce", text, 1, "7, -2.5 or nan")
        typed = as_array("reduce", "the value", number)
        with np.errstate(all="ignore"):
            fits = np.array_equal(typed.astype(self.x.dtype), typed, equal_nan=True)
        x = self.x.astype(self.x.dtype if fits else np.result_type(self.x, typed))
        x[self.selected] = typed
        return x

    def selecting(self, hit: Hit) -> Keywords:
        selected = hit.cell
        if hit.panel == "table":
            selected = self.first_cells[hit.cell[1]]
        elif hit.panel != "input":
            selected = self.cell_for(hit.cell, self.position_in_group(self.selected))
        return {"selected": selected, "step": None}

    def first_frame(self) -> Self:
        return self.changed(step=1, selected=self.first_cells[0])

    def next_frame(self) -> Self | None:
        if self.step is None:
            return None
        if self.step == len(self.first_cells):
            return self.changed(step=None)
        return self.changed(step=self.step + 1, selected=self.first_cells[self.step])


reduce = explorer(ReduceState)
