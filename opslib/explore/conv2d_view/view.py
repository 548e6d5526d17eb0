"""explore.conv2d: the input, the kernel and the output, with the im2col matrix under them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import Any, Self

import numpy as np

from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.colours import group_tint
from opslib.draw.geometry import Area, around, page, span
from opslib.draw.numbers import Number, Numbers, on_paper, reproducible
from opslib.draw.panel import LOWEST_CELL, MOST_CELLS, Panel, marks
from opslib.draw.picture import Picture
from opslib.explore.columns import draw_column
from opslib.explore.conv2d_view.settings import Conv2dSettings
from opslib.explore.selection import position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords
from opslib.ops.checks import Array, Index
from opslib.ops.reshape import index_at

INPUT, KERNEL, OUTPUT = Area(MARGIN, 0, 268, 256), Area(298, 0, 200, 256), Area(520, 0, 272, 256)
MATRIX, MATRIX_WINDOW, SUM_WIDTH = Area(MARGIN, 284, 640, 142), (4, 18), 144
MOST_PRODUCTS, MOST_CELLS_PRINTED = 9, 200
UNLABELLED: dict[str, Any] = {"row_label": None, "column_label": None, "shows": "whole"}


@dataclass(frozen=True, eq=False)
class Conv2dState(Conv2dSettings):
    """Slide a window over `x`: an array (H×W, C×H×W or N×C×H×W), or a photograph.

    `weights` is one kernel, one filter, or F×C×kH×kW. Without it, `kernel` names a familiar one,
    of `kernel_size`. `selected` is an output, and `channel` is the input's channel in view.
    `padding` and `groups` are as in `opslib.conv2d`.
    `.result` is F×h×w, or N×F×h×w if x has four axes.
    """

    KEYS = (
        "Point at an output to see its window, or at an input to see the outputs that read it. "
        "Click either, or use the arrow keys, to move the window. Space plays."
    )
    PLAY_MILLISECONDS = 1000
    ARROW_PANELS = ("output",)

    @property
    def filter(self) -> Array:
        return self.run.weights[self.output[1], :]

    @property
    def output_map(self) -> Array:
        return self.run.result[self.output[0], self.output[1], :]

    @cached_property
    def rows(self) -> list[Index]:
        """The outputs whose rows of the im2col matrix are in view."""
        shape = self.output_map.shape
        selected = position_of(self.output[2:], shape)
        in_view = page(range(self.output_map.size), MATRIX_WINDOW[0], selected)
        return [index_at(position, shape) for position in in_view]

    def cells_read(self, output: Index) -> list[Index]:
        return list(product(*self.run.window(*output)))

    def values_read(self, output: Index) -> Array:
        """Return the values that an output reads, in the filter's shape."""
        cells = np.ix_(self.channels, *self.run.window(*output))
        return np.asarray(self.run.padded[self.output[0]][cells])

    def total(self, output: Index) -> Number:
        total: Number = reproducible(np.array([self.output_map[output]]))[0]
        return total

    @cached_property
    def weight_numbers(self) -> Numbers:
        return Numbers(self.filter[self.shown_channel].flat[:MOST_CELLS])

    def make_panels(self) -> Iterator[Panel]:
        x, output, filter_ = self.input_panel(), self.output_map, self.output[1]
        window = self.values_read(self.output[2:])[self.shown_channel]
        kernel, numbers = self.filter[self.shown_channel], self.weight_numbers
        is_photo = x.image and np.isclose(self.filter.sum(), 1)  # as after blurring or sharpening
        is_small = x.values.size <= MOST_CELLS  # or else its cells are not drawn one by one
        yield from (x, self.matrix_panel())
        yield Panel("lens", "", window, mark=lambda cell: "selected", **UNLABELLED)
        yield Panel("kernel", "kernel", kernel, note=by(kernel), numbers=numbers, **UNLABELLED)
        yield Panel(
            "output",
            f"output of filter {filter_}" if len(self.run.weights) > 1 else "output",
            reproducible(output) if may_fit(output) else output,
            self.output[2:],
            note=by(output),
            groups=lambda cell: [("row", cell), *(self.cells_read(cell) if is_small else ())],
            shows="whole" if may_fit(output) and not x.image else "colour",
            image=partial(self.run.photo, "output", filter_) if is_photo else None,
        )

    def input_panel(self) -> Panel:
        (down, across), channel = self.run.slides, self.input_channel
        values = self.run.padded[self.output[0], channel]

        def mark(cell: Index) -> str:
            row, column = cell[0] - down.padding, cell[1] - across.padding
            is_inside = 0 <= row < down.length and 0 <= column < across.length
            is_read = row in down.all_cells() and column in across.all_cells()
            return marks(padding=not is_inside, faint=not is_read)

        channels, is_photo = self.run.x.shape[1], self.x.is_photo and values.size > MOST_CELLS
        return Panel(
            "input",
            self.run.title,
            values,
            note=by(self.run.x) + (f", channel {channel} of {channels:,}" if channels > 1 else ""),
            mark=mark,
            groups=lambda cell: [cell],
            shows="whole" if may_fit(values) else "colour",
            row_label=lambda row: row - down.padding,
            column_label=lambda column: column - across.padding,
            image=partial(self.run.photo, "input", channel) if is_photo else None,
        )

    def matrix_panel(self) -> Panel:
        selected, window = self.rows.index(self.output[2:]), self.cells_read(self.output[2:])

        def source(cell: Index) -> Hit | None:
            channel, place = divmod(cell[1], len(window))
            is_in_view = cell[0] == selected and channel == self.shown_channel
            return Hit("input", window[place]) if is_in_view else None

        return Panel(
            "matrix",
            "im2col: each window becomes a row, one channel after the other",
            np.array([self.values_read(output).ravel() for output in self.rows]),
            (selected, self.shown_channel * len(window)),
            note=f"shape {self.output_map.size, self.filter.size}",
            tint=lambda cell: group_tint(cell[1] // len(window)) if len(self.filter) > 1 else None,
            mark=lambda cell: marks(selected=cell[0] == selected),
            groups=lambda cell: [("row", self.rows[cell[0]])],
            source=source,
            shows="window",
            window=MATRIX_WINDOW,
            cell=(52, 21),
            row_label=lambda row: f"row {position_of(self.rows[row], self.output_map.shape)}",
            column_label=None,
        )

    @cached_property
    def numbers(self) -> Numbers:
        given = [self.panels[name].in_view for name in ("input", "lens", "matrix")]
        return Numbers(given, sums=[self.panels["output"].in_view, *map(self.total, self.rows)])

    def draw(self, picture: Picture) -> None:
        picture.place(self.panels["input"], INPUT)
        picture.place(self.panels["output"], OUTPUT)
        picture.live.cursor = picture.grid("output").cell(*self.output[2:]).at_least(7)
        picture.select("output", [picture.live.cursor])
        window = [picture.grid("input").cell(*cell) for cell in self.cells_read(self.output[2:])]
        if picture.blocks["input"][0].has_numbers:
            picture.select("input", window)
            picture.place(self.panels["kernel"], KERNEL)
            for cell, weight in zip(window, picture.areas("kernel").values(), strict=True):
                picture.live.link([cell], [weight])
        else:  # x is too fine to read, so its window is magnified above the kernel
            picture.select("input", [around(window).at_least(7)])
            for name, title, top in ("lens", "the window", 0), ("kernel", "× the kernel", 128):
                picture.text(KERNEL.x, top + 10, title, "title")
                room = KERNEL._replace(y=top + 20, height=106)
                picture.place(replace(self.panels[name], title="", cell=(40, 32)), room)
            picture.join("input", "lens")
        picture.text(MARGIN, INPUT.bottom + LINE - 2, self.run.output_sizes(), "note")

        picture.place(self.panels["matrix"], MATRIX)
        heading = "row · weights" if self.bias is None else "row · weights + bias"
        totals = [self.numbers(self.total(output)) for output in self.rows]
        draw_column(picture, picture.grid("matrix"), heading, SUM_WIDTH, lambda row: totals[row])
        picture.height = MATRIX.bottom - MARGIN
        legend = {"selected": "the window, its row and its output", "padding": "padding"}
        picture.legend(legend, "Faded: never read.")

    def sentence(self) -> str:
        if self.groups == 1:
            return self.arithmetic()
        reads = f"Filter {self.output[1]} reads only {span(self.channels, 'channel')}"
        return f"{reads}, its group. {self.arithmetic()}"

    def arithmetic(self) -> str:
        output, total = list(self.output[2:]), self.total(self.output[2:])
        if len(self.filter) == 1 and self.bias is None:
            return f"Output {output} adds up each cell times its weight: {self.products(total)}."
        cells = self.values_read(self.output[2:])
        wide = np.result_type(cells, self.filter, np.int64)  # float64, unless both are integers
        with np.errstate(all="ignore"):
            sums = (cells.astype(wide) * self.filter).sum(axis=(1, 2))
            others = np.delete(sums, self.shown_channel).sum()
        own, others = reproducible(np.array([sums[self.shown_channel], others]))
        added = {"the other channels": others} if len(self.filter) > 1 else {}
        if self.bias is not None:
            added["the bias"] = self.bias[self.output[1]]
        terms = [own, *added.values()]
        true = on_paper(np.sum, np.array(terms))
        outcome = self.numbers.outcome(total, true, self.numbers.is_exact(terms))
        return (
            f"Channel {self.input_channel} gives {self.products(own)}. With {' and '.join(added)}, "
            f"output {output} is {' + '.join(map(self.numbers.term, terms))} {outcome}."
        )

    def products(self, total: Number) -> str:
        """Write each cell of the window times its weight."""
        cells, weights = self.panels["lens"].values.ravel(), self.panels["kernel"].values.ravel()
        numbers, true = self.weight_numbers, on_paper(np.dot, cells, weights)
        ending = " + …" if cells.size > MOST_PRODUCTS else ""
        cells, weights = cells[:MOST_PRODUCTS], weights[:MOST_PRODUCTS]
        terms = map("{}×{}".format, map(self.numbers.term, cells), map(numbers.term, weights))
        is_exact = self.numbers.is_exact(cells) and numbers.is_exact(weights)
        return f"{' + '.join(terms)}{ending} {self.numbers.outcome(total, true, is_exact)}"

    def result_text(self, result: object) -> str:
        if self.result.size > MOST_CELLS_PRINTED:
            return f"an array of shape {self.result.shape}"
        return super().result_text(reproducible(self.result))

    def selecting(self, hit: Hit) -> Keywords:
        if hit.panel in ("lens", "kernel"):
            return {}
        if hit.panel == "input":  # the output whose window is best centred on that cell
            sides = zip(self.run.slides, hit.cell, strict=True)
            output = tuple(round((i - (slide.span - 1) / 2) / slide.stride) for slide, i in sides)
        else:
            output = hit.cell if hit.panel == "output" else self.rows[hit.cell[0]]
        return {"selected": (*self.output[:2], *output)}

    def first_frame(self) -> Self:
        return self.clicked(Hit("output", (0, 0)))

    def next_frame(self) -> Self | None:
        frame = self.pressed("ArrowRight", shift=False)
        return None if frame.output == self.output else frame


conv2d = explorer(Conv2dState)


def by(maps: Array) -> str:
    return "{}×{}".format(*maps.shape[-2:])


def may_fit(values: Array) -> bool:
    """Whether its numbers could be written. If not, they must not add digits to those that are."""
    return all(side * LOWEST_CELL <= INPUT.width for side in values.shape)
