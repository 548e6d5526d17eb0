"""explore.roi_pool: the map and its box on the left, and the output on the right."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import filterfalse
from typing import Self

import numpy as np

from opslib.draw.canvas import MARGIN, Hit
from opslib.draw.geometry import Area, Grid
from opslib.draw.numbers import Numbers
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import Picture, no_tint
from opslib.explore.roi import picture as parts
from opslib.explore.roi import words
from opslib.explore.roi.pooling import MaxPooling, X, Y
from opslib.explore.roi.samples import Align, Bilinear, Sample, Sampling
from opslib.explore.roi.settings import RoiSettings
from opslib.explore.selection import ARROWS, position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords
from opslib.ops.checks import Array, Index
from opslib.ops.reshape import index_at

MAP, RIGHT = Area(MARGIN, 0, 448, 392), Area(530, 0, 262, 404)
OVERHANG = (60, 12)  # to the right of the map and below it, where the box is still drawn
WINDOW_HEIGHT, WEIGHTS_HEIGHT, PHOTO_WEIGHTS_HEIGHT, GAP = 148, 254, 190, 14
MOST_LINKED, CELLS_A_WINNER = 1024, 4
COLOURS = ("red", "green", "blue")


@dataclass(frozen=True, eq=False)
class RoiState(RoiSettings):
    """Drag a box over a map or a photograph, and watch it being pooled.

    features: H×W, C×H×W, N×C×H×W or H×W×3; a Pillow image; a path; "cat" or "astronaut".
    rois: one (x1, y1, x2, y2), or any form that the operator takes. Number `box` is drawn.
    method: "max", "bilinear" (corners from 0 to 1) or "align".
    `selected` is an output cell, `sample` one of its samples, and `cell` an input cell.
    `step` is a frame of Play, from 1.
    """

    KEYS = (
        "Drag the box, an edge or a corner; drag outside it to draw a new one. Click a cell or a "
        "sample. Keys: arrows move the box, and Shift+arrows resize it. With Alt, keys and drags "
        "go by half a cell. Enter passes the arrows to the output, where Shift+arrows choose a "
        "sample, and then to the map."
    )
    PLAY_MILLISECONDS = 900

    @property
    def active(self) -> str:
        if self.cell is not None:
            return "input"
        return "output" if self.panel == "output" else "box"

    @cached_property
    def run(self) -> MaxPooling | Sampling:
        if self.method == "max":
            return MaxPooling(self)
        return Align(self) if self.method == "align" else Bilinear(self)

    @property
    def result(self) -> Array:
        return self.run.result

    def result_text(self, result: object) -> str:
        if self.method == "max":
            return super().result_text(result)
        # The other outputs keep the last digits of a sum, which vary with the processor.
        return f"the drawn part is\n{super().result_text(self.run.output)}"

    @cached_property
    def chosen(self) -> Sample | None:
        """The selected sample, or the nearest that the bin has."""
        if not isinstance(self.run, Sampling) or not self.run.sample_count:
            return None
        return self.run.sample(self.selected, min(self.sample, self.run.sample_count - 1))

    def is_filled_in(self, bin: Index) -> bool:
        arrived = math.inf if self.step is None else self.step * self.outputs_in_a_step
        return position_of(bin, self.output_size) < arrived

    def make_panels(self) -> Iterator[Panel]:
        pooling, maps = self.run, self.features
        is_max = isinstance(pooling, MaxPooling)
        winners = pooling.winners if isinstance(pooling, MaxPooling) else {}
        winner = winners.get(self.selected)

        def mark_output(bin: Index) -> str:
            is_padding = is_max and bin not in winners
            return marks(padding=is_padding) if self.is_filled_in(bin) else "empty"

        def source(bin: Index) -> Hit | None:
            return Hit("input", winners[bin]) if self.step and bin in winners else None

        features = Panel(
            "input",
            "features",
            self.map,
            self.cell or winner or (0, 0),
            note=self.map_note(),
            shows="whole" if is_max else "colour",
            cell=(56, 56),
            outline=self.edges,
        )
        output = Panel(
            "output",
            "output",
            pooling.output,
            self.selected,
            note="{}×{}".format(*self.output_size),
            mark=mark_output,
            source=source,
            shows="whole",
            cell=(60, 60),
        )
        if maps.is_photo:
            features = replace(features, shows="colour", image=partial(maps.backdrop, self.channel))
            pooled = partial(maps.photo, self.result[self.box], self.channel)
            output = replace(output, shows="colour", image=pooled, cell=(262, 262), row_label=None)
        yield from (features, output)
        if is_max:
            window = Panel("window", "", self.map, features.focus, shows="window", window=(4, 6))
            yield replace(window, tint=no_tint, mark=lambda cell: marks(winner=cell == winner))

    def map_note(self) -> str:
        maps = self.features
        notes = [maps.reading or "{}×{}".format(*maps.shape)]
        if maps.images > 1:
            notes.append(f"image {self.image}")
        if maps.in_colour:
            notes.append(f"with numbers from the {COLOURS[self.channel]} channel")
        elif maps.channels > 1:
            notes.append(f"channel {self.channel}")
        return ", ".join(notes) + "   y ↓  x →"

    @cached_property
    def numbers(self) -> Numbers:
        given = [panel.in_view for name, panel in self.panels.items() if name != "output"]
        outputs = [self.panels["output"].in_view, self.run.output[self.selected]]
        if self.cell:
            given.append(self.map[self.cell])
        if self.chosen:
            return Numbers(given, self.chosen.values, sums=outputs)
        return Numbers(given, outputs)

    def draw(self, picture: Picture) -> None:
        (block,) = picture.fit(self.panels["input"], MAP)
        whole, remark = block.grid.whole, ""
        field = whole._replace(width=whole.width + OVERHANG[0], height=whole.height + OVERHANG[1])
        if isinstance(self.run, Sampling):
            self.draw_sampling(picture, self.run, field)
        elif block.has_numbers:
            self.draw_tinted_bins(picture, self.run, block.grid, field)
            remark = "A bin reads every cell that its colour touches."
        else:
            self.draw_ruled_bins(picture, self.run, field)
            remark = "Thin lines separate the bins."
        picture.join("input", "output")
        picture.height = max(picture.height, field.bottom)
        winner = "winner" if "winner" in picture.styles else "spot"
        legend = {"outline": "the box, with handles", "selected": "selected", winner: "winner"}
        legend |= {"padding": "no cells", "dot": "sample", "dot chosen": "selected"}
        picture.legend(legend | {"window": "magnified"}, remark)

    def draw_sampling(self, picture: Picture, pooling: Sampling, field: Area) -> None:
        picture.place(self.panels["input"], MAP)
        height = PHOTO_WEIGHTS_HEIGHT if self.features.is_photo else WEIGHTS_HEIGHT
        room = self.draw_output(picture, self.panels["output"], height + GAP)
        self.draw_selection(picture, field, picture.grid("output").cells())
        if self.chosen:
            # Bilinear pooling has no bins, so all its samples are drawn.
            is_whole = self.method == "bilinear" and not self.features.is_photo
            bins = list(np.ndindex(self.output_size)) if is_whole else [self.selected]
            parts.draw_samples(picture, pooling, bins, self.chosen, field)
            parts.draw_weights(picture, pooling, self.chosen, room._replace(height=height))

    def draw_tinted_bins(
        self, picture: Picture, pooling: MaxPooling, grid: Grid, field: Area
    ) -> None:
        """For a map that shows its numbers."""
        bins = list(filter(self.is_filled_in, pooling.winners))
        parts.tint_bins(picture, pooling, grid, bins)
        rows, columns = pooling.sides
        if len(pooling.winners) * CELLS_A_WINNER > len(rows) * len(columns):
            bins = [self.selected]  # so many winners would hide the bins
        winners = set(map(pooling.winners.get, bins))
        features = replace(self.panels["input"], mark=lambda cell: marks(winner=cell in winners))
        picture.place(replace(features, tint=no_tint), MAP)

        output, height = self.panels["output"], RIGHT.height - self.table_height
        if picture.fit(output, RIGHT._replace(height=height))[0].has_numbers:
            tints = {bin: parts.bin_tint(bin) for bin in pooling.winners}
            output = replace(output, tint=tints.get)
        self.draw_output(picture, output, 0)
        self.draw_selection(picture, field, pooling.winners)

    def draw_ruled_bins(self, picture: Picture, pooling: MaxPooling, field: Area) -> None:
        """For a photograph or a heat map, whose numbers are in a window."""
        picture.place(self.panels["input"], MAP)
        grid = picture.grid("input")
        parts.rule_bins(picture, pooling, grid, field, "mesh" if self.features.is_photo else "bins")
        room = self.draw_output(picture, self.panels["output"], WINDOW_HEIGHT + GAP)
        title = f"values near the {'winner' if self.cell is None else 'cell'}"
        picture.text(room.x, room.y + MARGIN, title, "title")
        room = room._replace(y=room.y + 18, height=WINDOW_HEIGHT - 14)
        picture.place(self.panels["window"], room)
        self.draw_selection(picture, field, pooling.winners)
        if winner := pooling.winners.get(self.selected):
            picture.rect(grid.cell(*winner).at_least(6), "spot")

    @property
    def table_height(self) -> float:
        """The table of corners is left out if nothing is scaled or rounded."""
        has_table = self.method == "max" and (self.spatial_scale != 1 or any(self.corners % 1))
        return parts.TABLE_HEIGHT + GAP if has_table else 0

    def draw_output(self, picture: Picture, output: Panel, below: float) -> Area:
        """Draw the output and the table. Leave `below` under them, and return where that begins."""
        picture.place(output, RIGHT._replace(height=RIGHT.height - self.table_height - below))
        grid = picture.grid("output")
        if output.image and self.step:  # cover what has not arrived yet
            for bin in filterfalse(self.is_filled_in, grid.cells()):
                picture.rect(grid.cell(*bin).grown(0.5), "paper")
        room = RIGHT._replace(y=grid.whole.bottom + GAP)
        if self.table_height and isinstance(self.run, MaxPooling):
            parts.draw_table(picture, self, self.run, room)
        return room._replace(y=room.y + self.table_height)

    def draw_selection(self, picture: Picture, field: Area, bins: Collection[Index]) -> None:
        """Link the bins to their outputs, outline what is selected, and draw the box on top."""
        pooling, grid, output = self.run, picture.grid("input"), picture.grid("output")
        if len(bins) <= MOST_LINKED:
            for bin in bins:
                area = parts.bin_area(pooling, grid, bin).within(field)
                picture.live.link([area], [output.cell(*bin)])
        if self.cell is not None:
            picture.live.cursor = grid.cell(*self.cell).at_least(6)
            picture.select("cell", [picture.live.cursor])
            picture.select("fed", [output.cell(*bin) for bin in pooling.bins_reading(self.cell)])
        else:
            picture.live.cursor = output.cell(*self.selected)
            picture.select("output", [picture.live.cursor])
            if self.selected in bins and self.method != "bilinear":
                area = parts.bin_area(pooling, grid, self.selected).within(field)
                if grid.cell_height > 30 and not (self.method == "max" and any(self.edges % 1)):
                    area = area.grown(-3)  # or the box's own line would hide it
                picture.select("input", [area])
        self.draw_box(picture, grid, field)

    def sentence(self) -> str:
        pooling, remarks = self.run, [words.box_remark(self)]
        if isinstance(pooling, MaxPooling):
            text = words.bin_sentence(self, pooling)
            remarks.append(words.rounding_remark(self, pooling))
        elif self.chosen:
            text = words.samples_sentence(self, pooling, self.chosen)
        else:
            text, remarks = "Each output is 0: the box has no area, so it has no samples.", []
        if self.cell is not None:
            text = words.cell_sentence(self, pooling, self.cell)
        return " ".join(filter(None, [text, *remarks]))

    def selecting(self, hit: Hit) -> Keywords:
        if hit.panel == "sample":
            return {"selected": hit.cell[:2], "sample": hit.cell[2]}
        return {"selected": hit.cell} if hit.panel == "output" else {"cell": hit.cell}

    def clicked(self, hit: Hit) -> Self:
        return self.changed(panel="output", **self.selecting(hit))

    def pressed(self, key: str, shift: bool) -> Self:
        if key == "Enter" and self.active == "output":
            rows, columns = (self.run.cells_read(axis, self.selected[axis]) for axis in (Y, X))
            return self.changed(cell=(min(rows, default=0), min(columns, default=0)))
        if key == "Enter":
            return self.changed(cell=None, panel="output" if self.active == "box" else "box")
        if self.active == "box":
            return self.nudged(key, shift)
        if shift and self.chosen:
            return self.changed(sample=max(self.chosen.number + sum(ARROWS.get(key, ())), 0))
        return super().pressed(key, shift)

    def first_frame(self) -> Self:
        return self.at_step(1)

    def next_frame(self) -> Self | None:
        if self.step is None:
            return None
        return self.changed() if self.step == self.step_count else self.at_step(self.step + 1)

    def at_step(self, step: int) -> Self:
        last_to_arrive = index_at(step * self.outputs_in_a_step - 1, self.output_size)
        return self.changed(selected=last_to_arrive, step=step)


roi_pool = explorer(RoiState)
