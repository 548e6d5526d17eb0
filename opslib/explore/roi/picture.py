"""The marks of ROI pooling: bins, samples, the table of corners, and the weights."""

from itertools import islice, product

import numpy as np

from opslib.draw.canvas import LINE, NOTE_SIZE, Hit, shortened, text_width
from opslib.draw.colours import Tint, group_tint, value_limit, value_tint
from opslib.draw.geometry import Area, Grid
from opslib.draw.numbers import Numbers
from opslib.draw.picture import TITLE_HEIGHT, Picture
from opslib.explore.roi.pooling import MaxPooling, Pooling, X, Y
from opslib.explore.roi.samples import Sample, Sampling
from opslib.explore.roi.settings import RoiSettings, scale_text
from opslib.explore.roi.words import weight_text
from opslib.ops.boxes import CORNER_NAMES
from opslib.ops.checks import Array, Index

TABLE_HEIGHT = 6 * LINE + 8
TABLE_COLUMNS = (92, 196, 262)  # where each ends
MOST_DOTS, GRIP = 256, 14  # a dot can be clicked in a square with this side


def bin_area(pooling: Pooling, grid: Grid, bin: Index) -> Area:
    (top, bottom), (left, right) = pooling.extents[Y][bin[Y]], pooling.extents[X][bin[X]]
    return grid.between(left, top, right, bottom)


def bin_tint(bin: Index) -> Tint:
    """Return a bin's colour, which differs from those of all eight bins around it."""
    return group_tint((2 * bin[Y] + bin[X]) % 5)


def exact_cuts(pooling: MaxPooling) -> list[Array]:
    """Return the y and the x where the rounded box is divided, before bins get whole cells."""
    sides = zip(pooling.sides, pooling.output.shape, strict=True)
    return [np.linspace(side.start, side.stop, count + 1) for side, count in sides]


def tint_bins(picture: Picture, pooling: MaxPooling, grid: Grid, bins: list[Index]) -> None:
    """Colour each bin up to its exact edges, so a shared cell shows some of each colour."""
    ys, xs = exact_cuts(pooling)
    with picture.group("bin"):
        for row, column in bins:
            area = grid.between(xs[column], ys[row], xs[column + 1], ys[row + 1])
            picture.fill(area.within(grid.whole), bin_tint((row, column)))


def rule_bins(picture: Picture, pooling: MaxPooling, grid: Grid, field: Area, style: str) -> None:
    """Draw thin lines between the bins, for a map whose colour shows its values."""
    (ys, xs), box = exact_cuts(pooling), grid.area(*pooling.sides).within(field)
    steps = [f"M{box.x:.4g} {grid.y(y):.4g}h{box.width:.4g}" for y in ys]
    steps += [f"M{grid.x(x):.4g} {box.y:.4g}v{box.height:.4g}" for x in xs]
    with picture.clipped(field):
        picture.path("".join(steps), style)


def draw_samples(
    picture: Picture, pooling: Sampling, bins: list[Index], chosen: Sample, field: Area
) -> None:
    """Draw the samples of these bins, and around the chosen one the square that is magnified."""
    grid = picture.grid("input")
    radius = 3.5 if grid.cell_width > GRIP else 2
    for bin, number in islice(product(bins, range(pooling.sample_count)), MOST_DOTS):
        y, x = pooling.position(bin, number)
        centre = grid.x(x + 0.5), grid.y(y + 0.5)
        if field.holds(*centre):
            picture.targets[Hit("sample", (*bin, number))] = Area(*centre, 0, 0).at_least(GRIP)
            picture.dot(centre, radius)
    square = grid.between(chosen.x, chosen.y, chosen.x + 1, chosen.y + 1)
    if field.holds(*square.centre):
        if chosen.cells and square.width > GRIP:
            picture.rect(square.within(field), "window")
        picture.dot(square.centre, radius + 1.5, "dot chosen")


def draw_weights(picture: Picture, pooling: Sampling, sample: Sample, room: Area) -> None:
    """Magnify a cell-sized square around the sample. Its overlap with a cell is that weight."""
    if not sample.cells:
        picture.heading(room, "the selected sample", "lies outside the map, and counts as 0")
        return
    picture.heading(room, "the square around the sample", "each area is the weight of one cell")
    side = room.height - TITLE_HEIGHT - 2 * (LINE + 2)
    square = Area(room.centre[0] - side / 2, room.y + TITLE_HEIGHT + LINE + 2, side, side)
    weights = sample.weights.reshape(2, 2)
    widths, heights = side * weights.sum(axis=0), side * weights.sum(axis=1)
    limit = value_limit(sample.values if pooling.map.size > 4096 else pooling.map)
    for cell, value, (i, j) in zip(sample.cells, sample.values, np.ndindex(2, 2), strict=True):
        left, top = square.x + j * widths[0], square.y + i * heights[0]
        area = Area(left, top, widths[j], heights[i])
        weight, text = weight_text(float(weights[i, j])), picture.numbers.bare(value)
        fits = area.width >= text_width(weight, NOTE_SIZE) + 1 and area.height >= NOTE_SIZE + 3
        with picture.group("weight"):
            if tint := value_tint(value, limit):
                picture.fill(area, tint)
            picture.rect(area, "bins")
            if fits:
                picture.text(*area.centre, weight, "mid tight")
        # Each value stands at the corner of its own area.
        label = f"{weight} × {text}"
        if text_width(label) > room.width / 2:
            label = shortened(text, room.width / 2)
        x = room.right if j else room.x
        y = square.bottom + LINE / 2 + 2 if i else square.y - LINE / 2 - 1
        picture.text(x, y, label, "bold tight end" if j else "bold tight")
        picture.live.link([area], [picture.grid("input").cell(*cell)])
    picture.rect(square, "window")


def corner_format(values: Array) -> Numbers:
    """Return a number format in which a value just short of a half never looks like a half."""
    return Numbers(values, np.floor(values) + 0.5, digits=5)


def draw_table(picture: Picture, state: RoiSettings, pooling: MaxPooling, room: Area) -> None:
    """Draw a table of each corner as given, scaled and rounded."""
    given, scaled = corner_format(state.corners), corner_format(pooling.scaled)
    y = room.y + LINE / 2
    picture.text(room.x, y, "box", "title")
    headings = "given", f"× {scale_text(state.spatial_scale)}", "rounded"
    for heading, right in zip(headings, TABLE_COLUMNS, strict=True):
        picture.text(room.x + right, y, shortened(heading, 84, NOTE_SIZE), "note end")
    picture.line([(room.x, y + LINE / 2 + 1), (room.right, y + LINE / 2 + 1)], "rule")
    for i, side in enumerate(CORNER_NAMES):
        y += LINE
        picture.text(room.x, y + 4, side, "note")
        texts = given(state.corners[i]), scaled(pooling.scaled[i]), scaled(pooling.rounded[i])
        for text, right in zip(texts, TABLE_COLUMNS, strict=True):
            picture.text(room.x + right, y + 4, text, "end")
    picture.text(room.x, y + LINE + 4, "the box includes column x2 and row y2", "note")
