"""Lays panels out, draws their cells, and joins the cells that belong together."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from opslib.draw.canvas import LINE, MARGIN, NOTE_SIZE, WIDTH, Canvas, Hit, shortened, text_width
from opslib.draw.colours import Tint, heat_uri, value_limit, value_tint
from opslib.draw.geometry import Area, Grid, around, span
from opslib.draw.lines import join
from opslib.draw.numbers import Numbers
from opslib.draw.panel import MOST_CELLS, Block, ForCell, Panel, lay_out
from opslib.ops.checks import Array, Index

FULL_WIDTH, TITLE_HEIGHT, GAP = WIDTH - 2 * MARGIN, 2 * LINE + 2, 28
CELL_MARGINS, LARGE_FONT = 7, 17
CHIP_HEIGHT = 26
INSETS = {"padding": 0, "read": 0, "earlier": 0, "mask": 3, "wrong": 2, "caret": 4}  # of marks
TEXT_MARKS = ("winner", "mask", "faint", "bold")  # the marks that change a cell's digits


def numbers_for(panels: Iterable[Panel], *others: object) -> Numbers:
    """Return the one format for these panels, and for other values that stand beside them."""
    return Numbers([panel.in_view for panel in panels if panel.numbers is None], others)


class Picture(Canvas):
    def __init__(self, numbers: Numbers) -> None:
        super().__init__()
        self.numbers = numbers
        self.targets: dict[Hit, Area] = {}  # what a click is reported as
        self.blocks: dict[str, list[Block]] = {}
        self.selections: dict[str, list[Area]] = defaultdict(list)
        self._groups: dict[Hashable, dict[str, list[Area]]] = {}

    def row(self, panels: Sequence[Panel], height: float, shares: Sequence[float] = ()) -> None:
        """Draw panels side by side, under what is there. `shares` are their relative widths."""
        shares = shares or [1] * len(panels)
        unit = (FULL_WIDTH - GAP * (len(panels) - 1)) / sum(shares)
        left, top = float(MARGIN), self.height + MARGIN * bool(self.height)
        for panel, share in zip(panels, shares, strict=True):
            self.place(panel, Area(left, top, share * unit, height))
            left += share * unit + GAP

    def flow(self, panels: Sequence[Panel], height: float, sides: Sequence[int] = (32, 26)) -> None:
        """Draw panels left to right, wrapping. Use the first cell side at which one row will do."""
        for side in sides:
            sized = [replace(panel, cell=(side, side)) for panel in panels]
            widths = [self._width_for(panel, height) for panel in sized]
            if sum(widths) + GAP * (len(panels) - 1) <= FULL_WIDTH:
                break
        left, top = float(MARGIN), self.height + MARGIN * bool(self.height)
        for panel, width in zip(sized, widths, strict=True):
            if left + width > WIDTH - MARGIN:
                left, top = MARGIN, self.height + MARGIN
            self.place(panel, Area(left, top, width, height))
            left += width + GAP

    def _width_for(self, panel: Panel, height: float) -> float:
        blocks = self.fit(panel, Area(0, 0, FULL_WIDTH, height))
        note = self._note(panel, blocks, 0)
        words = max(text_width(panel.title, 15), text_width(note, NOTE_SIZE))
        if len(blocks) < 3 and cut_note(panel, blocks):
            return FULL_WIDTH / 2 - GAP
        rights = [block.grid.whole.right for block in blocks]
        rights += [block.grid.left + 22 * panel.values.ndim for block in blocks if block.leading]
        return min(max([words, *rights]) + 1, FULL_WIDTH)

    def fit(self, panel: Panel, room: Area) -> list[Block]:
        """Return where `place` would put a panel's blocks."""
        texts = map((panel.numbers or self.numbers).bare, set(panel.in_view.ravel()))
        needed = min(CELL_MARGINS + 1.05 * max(map(text_width, texts), default=0), room.width)
        heading = TITLE_HEIGHT if panel.title else 0
        below = room._replace(y=room.y + heading, height=room.height - heading)
        return lay_out(panel, below, needed)

    def place(self, panel: Panel, room: Area) -> None:
        """Draw a panel in an area. The panel that its `source` names must be drawn first."""
        blocks = self.blocks[panel.name] = self.fit(panel, room)
        if panel.title:
            self.heading(room, panel.title, self._note(panel, blocks, room.width))
        for block in blocks:
            self._draw_labels(panel, block)
            has_few = len(blocks) == 1 and panel.matrix.size <= MOST_CELLS and not panel.image
            if block.has_numbers or has_few:
                self._draw_cells(panel, block)
                continue
            self.image(block.grid.whole, panel.image() if panel.image else self.heat(panel.matrix))
            self.rect(block.grid.whole, "rule")
            for window, *_ in blocks[1:]:
                self.rect(block.grid.area(window.rows, window.columns).at_least(6), "window")
        if note := cut_note(panel, blocks):
            if text_width(note, NOTE_SIZE) > room.width:
                note = "part of {}×{}".format(*panel.matrix.shape)
            self.text(room.x, blocks[-1].grid.whole.bottom + LINE / 2 + 1, note, "note")

    def heading(self, room: Area, title: str, note: str) -> None:
        self.text(room.x, room.y + 10, shortened(title, room.width + GAP / 2, 15), "title")
        self.text(room.x, room.y + 28, shortened(note, room.width + GAP / 2, NOTE_SIZE), "note")

    def _note(self, panel: Panel, blocks: list[Block], width: float) -> str:
        is_exact, rank = (panel.numbers or self.numbers).is_exact, panel.values.ndim
        note = f"shape {panel.values.shape}" if panel.note is None else panel.note
        if blocks and blocks[-1].has_numbers and not is_exact(panel.in_view):
            note += ", rounded"
        arrows = {rank - 2: "↓", rank - 1: "→"}
        axes = "".join(f"   axis {axis} {arrow}" for axis, arrow in arrows.items() if axis >= 0)
        has_room = text_width(note + axes, NOTE_SIZE) <= width
        return note + axes if panel.note is None and has_room else note

    def heat(self, values: Array) -> str:
        self._add_to_legend(values)
        return heat_uri(values)

    @property
    def has_colour_by_value(self) -> bool:
        """Whether any colour so far stands for a value, as in every heat map."""
        return "positive" in self.styles

    def _add_to_legend(self, values: Array) -> None:
        """Let the legend explain the hues that these values use."""
        self.styles |= {"positive", "negative"} if (values < 0).any() else {"positive"}

    def _draw_labels(self, panel: Panel, block: Block) -> None:
        grid, rank = block.grid, panel.values.ndim
        if block.leading:
            name = f"[{', '.join(map(str, block.leading))}, :, :]"
            self.text(grid.left, grid.top - panel.header + LINE / 2, name, "note bold")
        if panel.column_label and rank > 0:
            widest = text_width(str(panel.column_label(grid.columns[-1])), NOTE_SIZE) + 8
            for column in thinned(grid.columns, widest / grid.cell_width):
                label = panel.column_label(column)
                self.text(grid.x(column + 0.5), grid.top - LINE / 2 - 1, label, "note mid")
        if panel.row_label and rank > 1:
            for row in thinned(grid.rows, LINE / grid.cell_height):
                self.text(grid.left - 7, grid.y(row + 0.5), panel.row_label(row), "note end")

    def _draw_cells(self, panel: Panel, block: Block) -> None:
        grid, numbers = block.grid, panel.numbers or self.numbers
        tint = panel.tint or self._value_tints(panel, grid)
        box = None
        if panel.outline is not None and any(panel.outline % 1):
            box = grid.between(*panel.outline)
        draw_rules(self, grid)
        selected = []
        for place in grid.cells():
            cell, area = block.cell(*place), grid.cell(*place)
            marks = panel.marks_of(cell)
            is_filled = "empty" not in marks
            source = panel.source(cell) if is_filled else None
            text = numbers.bare(panel.values[cell]) if is_filled and block.has_numbers else ""
            self.enter(Hit(panel.name, cell), area, panel.groups(cell), source)
            with self._animated(panel, cell, area, source):
                if is_filled and (colour := tint(cell)):
                    self.fill(area, colour)
                self._draw_marks(area, area.clear_of(box) if box else area, text, marks, block.font)
            if "selected" in marks:
                selected.append(area)
        if block.has_numbers:
            self.written.append(grid.whole)
        self.select(panel.name, selected)

    def _animated(
        self, panel: Panel, cell: Index, area: Area, source: Hit | None
    ) -> AbstractContextManager[None]:
        if source is None:
            return nullcontext()
        key = f"{panel.name} {'' if panel.moves else cell} from {source.panel} {source.cell}"
        return self.moving(key, area, self.targets.get(source))

    def _draw_marks(self, cell: Area, room: Area, text: str, marks: list[str], font: str) -> None:
        """The text goes in `room`, which is all of the cell unless a box's outline cuts it."""
        styles = [font, *(f"on-{mark}" for mark in marks if mark in TEXT_MARKS)]
        if room.width < cell.width - 1 or room.height < cell.height - 1:
            styles.append("tight")
            if room.width < text_width(text, NOTE_SIZE) + 2 or room.height < NOTE_SIZE + 1:
                text = ""
        for mark in marks:
            if mark == "winner":  # small enough to leave the cell's own colour around it
                width = min(room.width - 3, text_width(text, LARGE_FONT) + 12)
                height, (x, y) = min(room.height - 4, CHIP_HEIGHT), room.centre
                self.rect(Area(x - width / 2, y - height / 2, width, height), mark)
            elif mark in INSETS:
                self.rect(cell.grown(-INSETS[mark]), mark)
        if text:
            self.digits(room.centre, text, " ".join(styles))

    def _value_tints(self, panel: Panel, grid: Grid) -> ForCell[Tint | None]:
        """All the blocks of a small array share one scale. A faint cell has no tint."""
        values = panel.values
        if values.size > MOST_CELLS:
            values = panel.matrix[np.ix_(grid.rows, grid.columns)]
        self._add_to_legend(values)
        limit = value_limit(values)
        return lambda cell: (
            None if "faint" in panel.marks_of(cell) else value_tint(panel.values[cell], limit)
        )

    def enter(
        self, hit: Hit, area: Area, groups: Iterable[Hashable] = (), source: Hit | None = None
    ) -> None:
        """Make a cell clickable, and add it to its groups."""
        self.targets[hit] = area
        for group in groups:
            self.belongs(group, hit.panel, area)
        if source:
            if source not in self._groups and source in self.targets:
                self.belongs(source, source.panel, self.targets[source])
            self.belongs(source, hit.panel, area)

    def belongs(self, group: Hashable, side: str, area: Area) -> None:
        """Add an area to a group. Pointing at one side of a group lights its other sides."""
        if group not in self._groups:
            self._groups[group] = {}
            self.live.links.append(self._groups[group].values())
        self._groups[group].setdefault(side, []).append(area)

    def select(self, name: str, areas: Sequence[Area]) -> None:
        """Outline areas, with one rectangle if they fill it."""
        if areas:
            whole = around(areas)
            covered = sum(area.width * area.height for area in areas)
            areas = [whole] if math.isclose(covered, whole.width * whole.height) else areas
        for area in areas:
            with self.moving(f"selection {name} {len(self.selections[name])}", area):
                self.rect(area, "selected")
            self.selections[name].append(area)

    def join(self, source: str, target: str) -> None:
        """Draw a line from one panel's selection to another's, if each is one rectangle."""
        if len(self.selections[source]) == len(self.selections[target]) == 1:
            join(self, self.selections[source][0], self.selections[target][0])

    def areas(self, panel: str) -> dict[Index, Area]:
        """Return where the cells of a panel lie, of those that are in view."""
        return {hit.cell: area for hit, area in self.targets.items() if hit.panel == panel}

    def grid(self, name: str) -> Grid:
        """Return where a panel's first block lies."""
        return self.blocks[name][0].grid

    def hit(self, x: float, y: float) -> Hit | None:
        """Return the topmost target under a point, or else the cell of a heat map."""
        for hit, area in reversed(self.targets.items()):
            if area.holds(x, y):
                return hit
        for name, blocks in self.blocks.items():
            for block in blocks:
                if block.grid.whole.holds(x, y):
                    row, column = map(math.floor, block.grid.at(x, y))
                    return Hit(name, block.cell(row, column))
        return None


def cut_note(panel: Panel, blocks: list[Block]) -> str:
    """Return which part of a panel is in view, or "" if all of it is."""
    if not blocks:
        return ""
    grid, nouns = blocks[-1].grid, ("row", "column" if panel.values.ndim > 1 else "cell")
    sides = zip((grid.rows, grid.columns), nouns, panel.matrix.shape, strict=True)
    cuts = [f"{span(part, noun)} of {size:,}" for part, noun, size in sides if len(part) < size]
    count = panel.values.size // panel.matrix.size
    if len(blocks) < count and not cuts:
        return f"{len(blocks)} of {count:,} blocks"
    return ", ".join(cuts)


def draw_rules(canvas: Canvas, grid: Grid) -> None:
    left, top, width, height = whole = grid.whole
    rows = [f"M{left:.4g} {grid.y(row):.4g}h{width:.4g}" for row in grid.rows[1:]]
    columns = [f"M{grid.x(column):.4g} {top:.4g}v{height:.4g}" for column in grid.columns[1:]]
    canvas.path("".join(rows + columns), "rule")
    canvas.rect(whole, "rule")


def thinned(cells: range, cells_a_label: float) -> range:
    """Return every 1st, 2nd, 5th, 10th, 20th … cell: the most that leaves room for their labels."""
    steps = (step * 10**power for power in range(20) for step in (1, 2, 5))
    return cells[:: next(step for step in steps if step >= cells_a_label)]


def side_by_side(
    arrays: Mapping[str, ArrayLike], marks: Mapping[str, Mapping[Index, str]]
) -> Picture:
    """Draw titled arrays, with marks on some of their cells."""
    panels = [marked(title, array, marks.get(title, {})) for title, array in arrays.items()]
    picture = Picture(numbers_for(panels))
    picture.flow(panels, height=400)
    return picture


def marked(title: str, array: ArrayLike, marks: Mapping[Index, str]) -> Panel:
    """Return a panel with these marks. So that they stand out, it is then not tinted by value."""
    values = np.asarray(array)
    tint = no_tint if marks or values.dtype == bool else None
    focus = next(iter(marks), None)
    return Panel(title, title, values, focus, tint=tint, mark=lambda cell: marks.get(cell, ""))


def no_tint(cell: Index) -> None:
    return None
