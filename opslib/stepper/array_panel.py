"""The lower half of the stepper's picture: the arrays, with the cells that a step touches."""

import numpy as np

from opslib.draw.canvas import Hit
from opslib.draw.numbers import Numbers
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture, no_tint
from opslib.ops.checks import Index
from opslib.stepper.arrays import Tracked
from opslib.stepper.lists import NO_CELL
from opslib.stepper.phrases import describe
from opslib.stepper.replay import Replay
from opslib.stepper.steps import covered

ARRAY_HEIGHT, OUTSIDE_SIDE = 270, 22
UNWRITTEN = "·"  # a cell of np.empty that holds no value yet


class ArrayPanels:
    """The arrays of one step. Each panel is named after its array's position in `arrays`."""

    def __init__(self, replay: Replay, number: int) -> None:
        self.replay = replay
        self.number = number
        self.step = replay.steps[number]
        self.arrays = replay.arrays_shown(self.step)
        self.panels = [self.panel(array) for array in self.arrays]
        in_view: list[object] = [panel.in_view for panel in self.panels]
        # The step before counts as in view, so that a small change can be seen.
        for step in replay.steps[max(number - 1, 0) : number + 1]:
            in_view += [*step.variables.values(), step.opening, step.ending]
            in_view += [cells.value for cells in step.reads]
        self.numbers = Numbers(in_view)  # for the whole picture, and its sentence

    def panel(self, array: Tracked) -> Panel:
        step = self.step
        title, values, unwritten = step.arrays[array]
        if values.dtype == object or unwritten.size:
            values = np.array(list(map(as_cell, values.flat)), object).reshape(values.shape)
            values.flat[unwritten] = UNWRITTEN

        earlier = self.replay.steps[self.replay.reads_from[self.number] : self.number]
        groups = {"winner": step.writes, "read": step.reads}
        groups["earlier"] = [cells for each in earlier for cells in each.reads]
        masks = {"padding": values == NO_CELL} if isinstance(array.live, list) else {}
        masks |= {mark: covered(group, array, values.shape) for mark, group in groups.items()}

        def mark(cell: Index) -> str:
            return next((mark for mark, cells in masks.items() if cells[cell]), "")

        wanted = self.replay.last_touched(array, self.number)
        if step.outside and step.outside[0] is array:
            _, wanted = step.outside
        if len(wanted) != values.ndim:
            wanted = (0,) * values.ndim
        focus = tuple(max(min(i, n - 1), 0) for i, n in zip(wanted, values.shape, strict=True))
        name = str(self.arrays.index(array))
        return Panel(
            name, title, values, focus, shows="window", window=(8, 16), tint=no_tint, mark=mark
        )

    def draw(self, picture: Picture, side: int) -> None:
        picture.flow(self.panels, ARRAY_HEIGHT, sides=[side])
        legend = {"read": "read now", "earlier": "read since the last write"}
        legend["winner"] = "written or set now"
        if self.step.outside and self.step.outside[0] in self.arrays:
            array, index = self.step.outside
            legend["wrong"] = f"{array.subscript(index)} is out of range"
            draw_outside(picture, self.panels[self.arrays.index(array)], index)
        picture.legend(legend)


def as_cell(value: object) -> object:
    """Return what a panel can write: a number, a truth value or text."""
    return value if isinstance(value, bool | np.bool_ | str) else describe(value)[0]


def draw_outside(picture: Picture, panel: Panel, index: Index) -> None:
    """Mark an out-of-range index just past the panel's focus, which is the nearest cell."""
    nearest = panel.focus or ()
    if cell := picture.targets.get(Hit(panel.name, nearest)):
        directions = [(i > near) - (i < near) for i, near in zip(index, nearest, strict=False)]
        down, right = [0, *directions][-2:]
        x = max(cell.centre[0] + right * (cell.width + OUTSIDE_SIDE) / 2, OUTSIDE_SIDE / 2)
        y = cell.centre[1] + down * (cell.height + OUTSIDE_SIDE) / 2
        area = cell._replace(x=x, y=y, width=0, height=0).at_least(OUTSIDE_SIDE)
        if down or right:
            picture.rect(area, "paper")
            picture.text(x, y, "?", "mid bold")
        picture.rect(area.grown(-1) if down or right else cell.grown(-2), "wrong")
