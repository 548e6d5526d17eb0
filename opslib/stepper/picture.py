"""The stepper's whole picture: the code above, the arrays below, and the links between them."""

from collections import defaultdict
from collections.abc import Hashable
from typing import TypeAlias

from opslib.draw.canvas import MARGIN
from opslib.draw.picture import Picture
from opslib.ops.checks import Index
from opslib.stepper.array_panel import ArrayPanels
from opslib.stepper.arrays import Tracked
from opslib.stepper.code_panel import LINE_HEIGHT, CodePanel
from opslib.stepper.replay import Replay
from opslib.stepper.steps import Cells

Place: TypeAlias = tuple[Tracked, Index]
Sides: TypeAlias = dict[Hashable, str]  # a cell's side in each of its groups: see `Picture.belongs`

MAX_TOUCHED = 100_000  # a run that touches cells more often than this has no links
HEIGHT = 456  # with the controls and the sentence, this fills a pane of 599 px
MOST_LINES, FEWEST_LINES = 22, 9
CELL_SIDES = (40, 34, 26)


class Layout:
    """One layout for a whole run: the largest cells that fit. If none do, the code scrolls."""

    def __init__(self, replay: Replay) -> None:
        self.links = find_links(replay)
        self.code = CodePanel(replay, MOST_LINES)
        first, last = replay.first_shown, len(replay.steps) - 1
        samples = ArrayPanels(replay, first), ArrayPanels(replay, last)
        for side in CELL_SIDES:
            self.side = side
            excess = max(map(self.height_of, samples)) - HEIGHT
            if excess <= 0:
                return
        lines = int(self.code.lines - excess / LINE_HEIGHT)
        self.code = CodePanel(replay, max(lines, FEWEST_LINES))

    def height_of(self, arrays: ArrayPanels) -> float:
        picture = Picture(arrays.numbers)
        picture.height = self.code.bottom
        arrays.draw(picture, self.side)
        return picture.height + MARGIN

    def draw(self, arrays: ArrayPanels) -> Picture:
        picture = Picture(arrays.numbers)
        self.code.draw(picture, arrays.step)
        arrays.draw(picture, self.side)
        for position, array in enumerate(arrays.arrays):
            for cell, area in picture.areas(str(position)).items():
                for group, side in self.links.get((array, cell), {}).items():
                    picture.belongs(group, side, area)
        return picture


def find_links(replay: Replay) -> dict[Place, Sides]:
    """Link a cell to the lines that touch it, and a write to the reads since the previous write."""
    touched = (cells for step in replay.steps for cells in step.reads + step.writes)
    if sum(cells.positions.size for cells in touched) > MAX_TOUCHED:
        return {}
    links: dict[Place, Sides] = defaultdict(dict)
    writing = set(replay.writing)
    for number, step in enumerate(replay.steps):
        line, stretch = (step.source, step.lines.start), replay.reads_from[number]
        for place in places_of(step.reads):
            links[place] |= {line: "cell", stretch: "read"}
        # After `x[1] = x[0]`, a further `x[0] = 0` must leave x[0] as the source of x[1].
        is_further = number - 1 in writing and not step.reads
        for place in places_of(step.writes):
            links[place][line] = "cell"
            if number in writing and not (is_further and stretch in links[place]):
                links[place][stretch] = "written"
    return links


def places_of(group: list[Cells]) -> list[Place]:
    return [(cells.array, index) for cells in group for index in cells.indices]
