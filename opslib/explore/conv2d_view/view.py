"""explore.conv2d: the input, the kernel and the output, with the im2col matrix under them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import Any, Self

import numpy as np

from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.colours import Tint, group_tint, value_limit, value_tint
from opslib.draw.geometry import Area, around, page, span
from opslib.draw.numbers import Number, Numbers, on_paper, reproducible
from opslib.draw.panel import LOWEST_CELL, MOST_CELLS, Panel, marks
from opslib.draw.picture import Picture, no_tint
from opslib.explore.conv2d_view.settings import Conv2dSettings
from opslib.explore.selection import position_of
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords
from opslib.ops.checks import Array, Index
from opslib.ops.reshape import index_at

INPUT, KERNEL, OUTPUT = Area(MARGIN, 0, 268, 256), Area(298, 0, 200, 256), Area(520, 0, 272, 256)
MATRIX = Area(MARGIN, 310, 640, 5 * 21 + LINE)
MATRIX_ROWS, MOST_MATRIX_COLUMNS, SUM_WIDTH = 4, 32, 136
MOST_PRODUCTS, MOST_PATCHES_A_SIDE, MOST_CELLS_PRINTED = 9, 16, 200
LARGEST_LENS = 5  # cells along a side that still have room for their numbers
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

    @property
    def position(self) -> int:
        """The selected window's row of the im2col matrix."""
        return position_of(self.output[2:], self.output_map.shape)

    def output_at(self, position: int) -> Index:
        return index_at(position, self.output_map.shape)

    def cells_read(self, output: Index) -> list[Index]:
        return list(product(*self.run.window(*output)))

    def values_read(self, output: Index) -> Array:
        """Return the values that an output reads, in the filter's shape."""
        cells = np.ix_(self.channels, *self.run.window(*output))
        return np.asarray(self.run.padded[self.output[0]][cells])

    @cached_property
    def sums(self) -> dict[int, Number]:
        """For each row of the matrix that is in view, its output."""
        rows = page(range(self.output_map.size), MATRIX_ROWS, self.position)
        return dict(zip(rows, reproducible(self.output_map.flat[rows]), strict=True))

    @property
    def columns(self) -> range:
        """Those of the matrix that may be in view: all, or else the shown channel's."""
        if self.filter.size <= MOST_MATRIX_COLUMNS:
            return range(self.filter.size)
        size = self.filter[0].size
        return range(self.shown_channel * size, self.filter.size)[: min(size, MOST_MATRIX_COLUMNS)]

    @cached_property
    def weight_numbers(self) -> Numbers:
        return Numbers(
            self.filter.flat[self.columns], self.filter[self.shown_channel].flat[:MOST_CELLS]
        )

    def make_panels(self) -> Iterator[Panel]:
        x = self.input_panel()
        yield x
        window = self.values_read(self.output[2:])[self.shown_channel]
        is_readable = x.image and max(window.shape) <= LARGEST_LENS  # or else it needs colour
        tint = no_tint if is_readable else None
        rows, columns = self.run.window(*self.output[2:])

        def mark(cell: Index) -> str:
            in_x = rows[cell[0]], columns[cell[1]]
            return marks(selected=True, padding="padding" in x.mark(in_x))

        yield Panel("lens", "", window, tint=tint, mark=mark, **UNLABELLED)

        kernel, spans = self.filter[self.shown_channel], [slide.span for slide in self.run.slides]
        note = by(kernel.shape)
        if note != by(spans):
            note += f", spans {by(spans)}"
        yield Panel(
            "kernel", "kernel", kernel, note=note, numbers=self.weight_numbers, **UNLABELLED
        )

        output, (_, filter_, *selected) = self.output_map, self.output
        is_photo = x.image and np.isclose(self.filter.sum(), 1)  # as after blurring or sharpening
        yield Panel(
            "output",
            f"output of filter {filter_}" if len(self.run.weights) > 1 else "output",
            reproducible(output) if may_fit(output, OUTPUT) else output,
            tuple(selected),
            note=by(output.shape),
            shows="whole" if may_fit(output, OUTPUT) and not x.image else "colour",
            image=partial(self.run.photo, "output", filter_) if is_photo else None,
        )
        yield self.matrix_panel()

    def input_panel(self) -> Panel:
        (down, across), channel = self.run.slides, self.input_channel
        values = self.run.padded[self.output[0], channel]
        rows = range(down.padding, down.padding + down.length)
        columns = range(across.padding, across.padding + across.length)
        is_small = values.size <= MOST_CELLS
        rows_read = set(down.all_cells() + down.padding) if is_small else ()
        columns_read = set(across.all_cells() + across.padding) if is_small else ()

        def mark(cell: Index) -> str:
            row, column = cell
            is_read = row in rows_read and column in columns_read
            return marks(padding=row not in rows or column not in columns, faint=not is_read)

        note, channels = f"{down.length}×{across.length}", self.run.x.shape[1]
        if values.shape != (down.length, across.length):
            note += ", padded" if channels > 1 else f", padded to {by(values.shape)}"
        if channels > 1:
            note = f"channel {channel} of {channels:,}: {note}"
        blank = " " * len(str(across.length))  # the last label's width spaces all the others
        is_photo = self.x.is_photo and not is_small
        return Panel(
            "input",
            ", ".join(filter(None, ["x", self.run.reading])),
            values,
            note=note,
            mark=mark,
            groups=lambda cell: [cell],
            shows="whole" if may_fit(values, INPUT) else "colour",
            row_label=lambda row: rows.index(row) if row in rows else "",
            column_label=lambda column: columns.index(column) if column in columns else blank,
            image=partial(self.run.photo, "input", channel) if is_photo else None,
        )

    def matrix_panel(self) -> Panel:
        """Its first row is the weights."""
        positions, columns, size = list(self.sums), self.columns, self.filter[0].size
        rows = [self.values_read(self.output_at(i)).ravel() for i in positions]
        weights = [self.weight_numbers.bare(weight) for weight in self.filter.flat[columns]]
        windows = [[], *(self.cells_read(self.output_at(i)) for i in positions)]
        selected, limit = 1 + positions.index(self.position), value_limit(self.filter)

        def origin(cell: Index) -> list[Index]:
            """Return the cell of x that it is a copy of, if that is in view."""
            channel, place = divmod(columns[cell[1]], size)
            return windows[cell[0]][place : place + 1] if channel == self.shown_channel else []

        def tint(cell: Index) -> Tint | None:
            if cell[0] == 0:
                return value_tint(self.filter.flat[columns[cell[1]]], limit)
            return group_tint(columns[cell[1]] // size) if len(self.filter) > 1 else None

        def source(cell: Index) -> Hit | None:
            if cell[0] != selected or not origin(cell):
                return None
            return Hit("input", *origin(cell))

        return Panel(
            "matrix",
            "",
            np.array([weights, *(list(row[columns]) for row in rows)], object),
            (selected, columns.index(self.shown_channel * size)),
            tint=tint,
            mark=lambda cell: marks(selected=cell[0] == selected),
            groups=origin,
            source=source,
            shows="window",
            window=(1 + MATRIX_ROWS, MOST_MATRIX_COLUMNS),
            cell=(52, 21),
            row_label=lambda row: f"row {positions[row - 1]}" if row else "weights",
            column_label=None,
        )

    @cached_property
    def numbers(self) -> Numbers:
        given = [self.panels[name].in_view for name in ("input", "lens", "matrix")]
        return Numbers(given, sums=[self.panels["output"].in_view, *self.sums.values()])

    def draw(self, picture: Picture) -> None:
        panels, cells = self.panels, self.cells_read(self.output[2:])
        picture.place(panels["input"], INPUT)
        picture.place(panels["output"], OUTPUT)
        x = picture.grid("input")
        picture.live.cursor = picture.grid("output").cell(*self.output[2:]).at_least(7)
        picture.select("output", [picture.live.cursor])
        window = [x.cell(*cell) for cell in cells]
        if picture.blocks["input"][0].has_numbers:
            picture.select("input", window)
            picture.place(panels["kernel"], KERNEL)
        else:
            picture.select("input", [around(window).at_least(7)])
            window = self.draw_lens(picture)
        picture.text(MARGIN, INPUT.bottom + LINE - 2, "     ".join(self.run.output_sizes()), "note")
        self.draw_matrix(picture)
        self.link_outputs(picture)
        kernel = picture.grid("kernel")
        for area, weight in list(zip(window, kernel.cells(), strict=True))[:MOST_CELLS]:
            picture.live.link([area], [kernel.cell(*weight)])

        faded = [cell for cell in picture.areas("input") if "faint" in panels["input"].mark(cell)]
        legend = {"selected": "the window, its row and its output", "padding": "padding"}
        picture.legend(legend, "No window reads a faded cell." if faded else "")

    def draw_lens(self, picture: Picture) -> list[Area]:
        """x is too fine to read, so show its window above the kernel. Return that one's cells."""
        room = KERNEL._replace(y=LINE + 2, height=KERNEL.height / 2 - LINE - 4)
        picture.text(room.x, room.y - 10, "the window", "title")
        picture.place(replace(self.panels["lens"], cell=(40, 32)), room)
        room = room._replace(y=room.y + KERNEL.height / 2)
        picture.text(room.x, room.y - 10, "× the kernel", "title")
        picture.place(replace(self.panels["kernel"], title="", cell=(40, 32)), room)
        picture.join("input", "lens")
        lens = picture.grid("lens")
        return [lens.cell(*cell) for cell in lens.cells()]

    def draw_matrix(self, picture: Picture) -> None:
        note = f"{len(self.sums)} rows of shape {(self.output_map.size, self.filter.size)}"
        if len(self.columns) < self.filter.size:
            note += f", and {span(self.columns, 'column')}"
        elif len(self.filter) > 1:
            note += ", with a colour for each channel"
        picture.text(MARGIN, MATRIX.y - 13, "im2col: each window becomes a row", "title")
        picture.text(KERNEL.x + LINE, MATRIX.y - 13, note, "note")
        picture.place(self.panels["matrix"], MATRIX)

        grid = picture.grid("matrix")
        sums = grid._replace(left=grid.whole.right + MARGIN, cell_width=SUM_WIDTH, columns=range(1))
        heading = "row · weights" if self.bias is None else "row · weights + bias"
        picture.text(*sums.cell(0, 0).centre, heading, "note mid")
        for row, (position, total) in enumerate(self.sums.items(), 1):
            area = picture.targets[Hit("sum", (row,))] = sums.cell(row, 0)
            style = "mid bold" if position == self.position else "mid"
            picture.text(*area.centre, self.numbers(total), style)
            output = picture.grid("output").cell(*self.output_at(position))
            picture.live.link([output], [area, grid.area(range(row, row + 1), grid.columns)])
        picture.height = MATRIX.bottom - MARGIN

    def link_outputs(self, picture: Picture) -> None:
        """Tie each output to the cells that it reads. A large output is tied in patches."""
        x, output = picture.grid("input"), picture.grid("output")
        has_numbers = picture.blocks["input"][0].has_numbers
        for rows, columns in product(patches(output.rows), patches(output.columns)):
            (top, *_), (left, *_) = self.run.window(rows[0], columns[0])
            (*_, bottom), (*_, right) = self.run.window(rows[-1], columns[-1])
            read = [x.between(left, top, right + 1, bottom + 1)]
            if has_numbers and len(rows) == len(columns) == 1:
                read = [x.cell(*cell) for cell in self.cells_read((rows[0], columns[0]))]
            picture.live.link(read, [output.area(rows, columns)])

    def sentence(self) -> str:
        if self.groups == 1:
            return self.arithmetic()
        reads = f"Filter {self.output[1]} reads only {span(self.channels, 'channel')}"
        return f"{reads}, its group. {self.arithmetic()}"

    def arithmetic(self) -> str:
        subject, total = f"Output {list(self.output[2:])}", self.sums[self.position]
        if len(self.filter) == 1 and self.bias is None:
            return f"{subject} adds up each cell times its weight: {self.products(total)}."

        cells = self.values_read(self.output[2:])
        wide = np.result_type(cells, self.filter, np.int64)  # float64, unless both are integers
        with np.errstate(all="ignore"):
            by_channel = (cells.astype(wide) * self.filter).sum(axis=(1, 2))
            others = np.delete(by_channel, self.shown_channel).sum()
        own, others = reproducible(np.array([by_channel[self.shown_channel], others]))
        added = {}
        if len(self.filter) > 1:
            added["the other channels" if len(self.filter) > 2 else "the other channel"] = others
        if self.bias is not None:
            added["the bias"] = self.bias[self.output[1]]
        terms = [own, *added.values()]
        true = on_paper(np.sum, np.array(terms))
        outcome = self.numbers.outcome(total, true, self.numbers.is_exact(terms))
        return (
            f"Channel {self.input_channel} gives {self.products(own)}. With {' and '.join(added)}, "
            f"{subject.lower()} is {' + '.join(map(self.numbers.term, terms))} {outcome}."
        )

    def products(self, total: Number) -> str:
        """Write each cell of the window times its weight."""
        cells, weights = self.panels["lens"].values.ravel(), self.panels["kernel"].values.ravel()
        true, terms = on_paper(np.dot, cells, weights), []
        for cell, weight in zip(cells[:MOST_PRODUCTS], weights, strict=False):
            terms.append(f"{self.numbers.term(cell)}×{self.weight_numbers.term(weight)}")
        if cells.size > MOST_PRODUCTS:
            terms.append("…")
        is_exact = self.numbers.is_exact(cells[:MOST_PRODUCTS])
        is_exact &= self.weight_numbers.is_exact(weights[:MOST_PRODUCTS])
        return f"{' + '.join(terms)} {self.numbers.outcome(total, true, is_exact)}"

    def result_text(self, result: object) -> str:
        if self.result.size > MOST_CELLS_PRINTED:
            return f"an array of shape {self.result.shape}"
        return super().result_text(reproducible(self.result))

    def selecting(self, hit: Hit) -> Keywords:
        output, channel = self.output[2:], self.channel
        if hit.panel == "output":
            output = hit.cell
        elif hit.panel == "input":
            output = self.run.nearest_output(hit.cell)
        elif hit.panel in ("matrix", "sum") and hit.cell[0]:
            output = self.output_at(list(self.sums)[hit.cell[0] - 1])
        if hit.panel == "matrix":
            channel = self.channels[self.columns[hit.cell[1]] // self.filter[0].size]
        return {"selected": (*self.output[:2], *output), "channel": channel}

    def first_frame(self) -> Self:
        return self.clicked(Hit("output", (0, 0)))

    def next_frame(self) -> Self | None:
        is_last = self.position == self.output_map.size - 1
        return None if is_last else self.pressed("ArrowRight", shift=False)


conv2d = explorer(Conv2dState)


def by(shape: Index | list[int]) -> str:
    return "×".join(map(str, shape))


def may_fit(values: Array, room: Area) -> bool:
    """Whether its numbers could be written. If not, they must not add digits to those that are."""
    return all(side * LOWEST_CELL <= room.width for side in values.shape)


def patches(cells: range) -> list[range]:
    size = math.ceil(len(cells) / MOST_PATCHES_A_SIDE)
    return [cells[start : start + size] for start in cells[::size]]
