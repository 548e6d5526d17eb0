"""One array of a picture, and the rule for how much of it fits in an area.

The last two axes make a block, and any others repeat it. Blocks show their numbers if they fit.
Otherwise one block is a heat map, above a window of the numbers around the focus.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from opslib.draw.canvas import LINE, NOTE_SIZE, Hit, text_width
from opslib.draw.colours import Tint
from opslib.draw.geometry import Area, Grid, page
from opslib.draw.numbers import Numbers
from opslib.ops.checks import Array, Index
from opslib.ops.reshape import index_at

T = TypeVar("T")
ForCell: TypeAlias = Callable[[Index], T]
Labels: TypeAlias = Callable[[int], object] | None

MOST_CELLS, LONGEST_SIDE = 512, 40  # that are drawn one by one
LOWEST_CELL, WINDOW_CELL, ROOMY_CELL, THINNEST_MAP = 20, 24, 34, 20
BLOCK_GAP = 10


@dataclass(frozen=True, eq=False)
class Panel:
    """What to draw of one array. A click on it is reported under its `name`.

    focus:  a cell that must be in view. The arrow keys move on from it.
    tint:   a cell's colour, which otherwise carries its value.
    mark:   a cell's marks, such as "selected winner". An "empty" cell hides its value.
    groups: names for what a cell belongs to. Pointing lights a group's cells in the other panels.
    source: the cell that a value was copied from. It is lit too, and a new value flies in from it.
    moves:  whether a value is the same element wherever it lies, and so slides to a new place.
    shows:  "colour" never has numbers, "whole" never a window, and "window" never a heat map.
    """

    name: str
    title: str
    values: Array
    focus: Index | None = None
    _: KW_ONLY
    note: str | None = None  # under the title, in place of the shape
    tint: ForCell[Tint | None] | None = None
    mark: ForCell[str] = lambda cell: ""
    groups: ForCell[Iterable[Hashable]] = lambda cell: ()
    source: ForCell[Hit | None] = lambda cell: None
    moves: bool = False
    shows: Literal["any", "colour", "whole", "window"] = "any"
    window: tuple[int, int] = (4, 12)  # its most rows and columns
    cell: tuple[float, int] = (52, 52)  # the largest width and height
    row_label: Labels = str
    column_label: Labels = str
    numbers: Numbers | None = None  # for another quantity than the rest of the picture holds
    image: Callable[[], str] | None = None  # a photograph, in place of the heat map
    outline: Array | None = None  # the edges of a box, which the digits keep clear of

    @property
    def leading(self) -> Index:
        """The index, on all but the last two axes, of the block that has the focus."""
        return (self.focus or (0,) * self.values.ndim)[:-2]

    @cached_property
    def matrix(self) -> Array:
        """That block. An empty array has none, so it gives no rows."""
        if not self.values.size:
            return np.zeros((0, 0))
        return np.atleast_2d(self.values[self.leading] if self.leading else self.values)

    def marks_of(self, cell: Index) -> list[str]:
        """Return a cell's marks. Booleans are drawn as a mask: True is filled, and False faint."""
        names, value = self.mark(cell).split(), self.values[cell]
        if isinstance(value, bool | np.bool_) and not {"empty", "winner"} & set(names):
            names.append("mask" if value else "faint")
        return names

    @property
    def could_fit(self) -> bool:
        """Whether one block is small enough ever to show all its numbers."""
        return self.matrix.size <= MOST_CELLS and max(self.matrix.shape) <= LONGEST_SIDE

    def window_at_focus(self, rows: float, columns: float) -> tuple[range, range]:
        """Return the window, or as much of it as this many rows and columns hold."""
        focus = (0, 0, *(self.focus or ()))[-2:]
        sides = zip(self.matrix.shape, self.window, (rows, columns), focus, strict=True)
        down, across = (page(page(range(size), most, i), room, i) for size, most, room, i in sides)
        return down, across

    @cached_property
    def in_view(self) -> Array:
        """The values that may be written."""
        if self.shows == "colour" or not self.values.size:
            return np.zeros(0)
        if not self.could_fit:
            return self.matrix[np.ix_(*self.window_at_focus(*self.window))]
        return self.values if self.values.size <= MOST_CELLS else self.matrix

    @cached_property
    def gutter(self) -> float:
        """The room for the rows' labels."""
        if self.row_label is None or self.values.ndim < 2:
            return 0
        rows = [0, *range(len(self.matrix))[-4:]]
        return 8 + max(text_width(str(self.row_label(row)), NOTE_SIZE) for row in rows)

    @property
    def header(self) -> float:
        """The room for a block's own label, and those of its columns."""
        has_columns = self.column_label is not None and self.values.ndim > 0
        return LINE * (has_columns + bool(self.leading))


def marks(**applies: object) -> str:
    """Return the names of the marks that are true, as `Panel.mark` wants them.

    >>> marks(selected=True, winner=False, padding=True)
    'selected padding'
    """
    return " ".join(mark for mark, is_on in applies.items() if is_on)


class Block(NamedTuple):
    grid: Grid
    leading: Index
    rank: int  # of the whole array
    font: str  # the style of its numbers, or "" if it has none

    @property
    def has_numbers(self) -> bool:
        return bool(self.font)

    def cell(self, row: int, column: int) -> Index:
        index = (*self.leading, row, column)
        return index[len(index) - self.rank :]


def lay_out(panel: Panel, room: Area, needed: float) -> list[Block]:
    """Return the blocks to draw. `needed` is the width of a cell that holds the longest number."""
    if not panel.values.size:
        return []
    if panel.shows != "colour" and (blocks := with_numbers(panel, room, needed)):
        return blocks
    if panel.shows == "window":
        return [window(panel, room, needed)]
    if panel.shows != "any":
        return [heat_map(panel, room)]
    rows = min(len(panel.matrix), panel.window[0])
    for_window = min(panel.header + rows * WINDOW_CELL + LINE + BLOCK_GAP, 0.6 * room.height)
    overview = heat_map(panel, room._replace(height=room.height - for_window))
    top = overview.grid.whole.bottom + BLOCK_GAP
    return [overview, window(panel, Area(room.x, top, room.width, room.bottom - top), needed)]


def with_numbers(panel: Panel, room: Area, needed: float) -> list[Block]:
    """Return whole blocks in the largest cells at which all fit, or else as many as fit."""
    rows, columns = panel.matrix.shape
    if not panel.could_fit:
        return []
    shape = panel.values.shape[:-2] or (1,)
    count = math.prod(shape) if panel.values.size <= MOST_CELLS else 1
    label_width = 22 * panel.values.ndim if panel.leading else 0
    widest, tallest = panel.cell
    for height in range(tallest, LOWEST_CELL - 1, -1):
        width = max(height * widest / tallest, needed)
        pitch_x = panel.gutter + max(columns * width, label_width) + BLOCK_GAP
        pitch_y = panel.header + rows * height + BLOCK_GAP
        across = min(int((room.width + BLOCK_GAP) / pitch_x), shape[-1])
        fitting = across * int((room.height + BLOCK_GAP) / pitch_y)
        if fitting >= count:
            break
    if not fitting:
        return []
    focus = int(np.ravel_multi_index(panel.leading or (0,), shape))
    font = "mid large" if height >= ROOMY_CELL and width >= 1.4 * needed + 4 else "mid"
    blocks = []
    for place, number in enumerate(page(range(math.prod(shape)), min(fitting, count), focus)):
        left = room.x + panel.gutter + place % across * pitch_x
        top = room.y + panel.header + place // across * pitch_y
        grid = Grid(left, top, width, height, range(rows), range(columns))
        leading = index_at(number, panel.values.shape[:-2])
        blocks.append(Block(grid, leading, panel.values.ndim, font))
    return blocks


def window(panel: Panel, room: Area, needed: float) -> Block:
    height = min(panel.cell[1], WINDOW_CELL)
    width = max(needed, 32)
    most_rows = (room.height - panel.header - LINE) / height
    rows, columns = panel.window_at_focus(most_rows, (room.width - panel.gutter) / width)
    grid = Grid(room.x + panel.gutter, room.y + panel.header, width, height, rows, columns)
    return Block(grid, panel.leading, panel.values.ndim, font="mid")


def heat_map(panel: Panel, room: Area) -> Block:
    """Return a block with no numbers. Its cells are square, unless it would be too thin to see."""
    rows, columns = panel.matrix.shape
    width, height = room.width - panel.gutter, room.height - panel.header
    side = min(width / columns, height / rows, panel.cell[1])
    sizes = max(side, THINNEST_MAP / columns), max(side, THINNEST_MAP / rows)
    grid = Grid(room.x + panel.gutter, room.y + panel.header, *sizes, range(rows), range(columns))
    return Block(grid, panel.leading, panel.values.ndim, font="")
