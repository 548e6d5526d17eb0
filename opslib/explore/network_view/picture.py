"""The network's picture. Each map lies in the photograph's frame, so the box keeps its place."""

import numpy as np

from opslib import resnet
from opslib.draw.canvas import LINE, MARGIN, NOTE_SIZE, Hit, shortened
from opslib.draw.colours import value_limit, value_tint
from opslib.draw.geometry import Area, Grid
from opslib.draw.numbers import reproducible
from opslib.draw.panel import Panel
from opslib.draw.picture import TITLE_HEIGHT, Picture
from opslib.explore.network_view.prediction import Photo, Prediction
from opslib.ops.checks import Array

PHOTO = Area(MARGIN, 0, 330, TITLE_HEIGHT + 330)
MAP, POOLED = Area(372, 0, 168, TITLE_HEIGHT + 168), Area(576, 0, 216, TITLE_HEIGHT + 168)
EVIDENCE, BARS = MAP._replace(y=216), POOLED._replace(y=216)
BAR_HEIGHT, BAR_INSET, PERCENT_WIDTH = 7, 6, 72


def photo_panel(photo: Photo) -> Panel:
    """Return the photograph's panel. Its cells are the pixels before scaling, like the box's."""
    note = "{}×{}".format(*photo.shape)
    if max(photo.scaled.box_scale) < 1:
        note += ", scaled down to {}×{}".format(*photo.scaled.pixels.shape)
    return Panel(
        "input",
        "photograph",
        np.broadcast_to(0, photo.shape),
        note=note,
        shows="colour",
        image=lambda: photo.in_colour,
        row_label=None,
        column_label=None,
    )


def pooled_panel(prediction: Prediction, operator: str) -> Panel:
    values, limit = reproducible(prediction.bins), value_limit(prediction.map)
    return Panel(
        "pooled",
        f"after {operator}",
        values,
        note="the same channel, {}×{}".format(*values.shape),
        tint=lambda bin: value_tint(values[bin], limit),
        groups=lambda bin: [bin],
        shows="whole",
        cell=(56, 56),
        row_label=None,
        column_label=None,
    )


def draw_maps(picture: Picture, prediction: Prediction, photo: Photo, box: Array) -> None:
    """Draw the channel's map with its bins, and the evidence. `box` holds edges, in pixels."""

    def draw_heat(values: Array, layer: str, room: Area) -> tuple[Grid, Area]:
        """Return where the map's cells lie, and the frame, which the last of them may overhang."""
        side = room.width / max(photo.shape)
        pixels = Grid(room.x, room.y + TITLE_HEIGHT, side, side, *map(range, photo.shape))
        frame = pixels.whole
        cell = resnet.STRIDES[layer] * frame.width / photo.scaled.pixels.shape[1]
        grid = Grid(frame.x, frame.y, cell, cell, *map(range, values.shape))
        with picture.clipped(frame):
            picture.image(grid.whole, picture.heat(values))
        picture.rect(frame, "rule")
        picture.rect(pixels.between(*box).within(frame), "outline")
        return grid, frame

    note = "channel {}, {}×{}".format(prediction.channel, *prediction.map.shape)
    picture.heading(MAP, f"map of {prediction.layer}", note)
    grid, frame = draw_heat(prediction.map, prediction.layer, MAP)
    # Bins share cells, so their own outlines could not be counted. Divide what they cover.
    covered, bins = grid.between(*prediction.covered).within(frame), range(len(prediction.bins))
    cut = Grid(*covered[:2], covered.width / len(bins), covered.height / len(bins), bins, bins)
    for bin in cut.cells():
        picture.rect(cut.cell(*bin), "bins")
        picture.belongs(bin, "map", cut.cell(*bin))
    picture.heading(EVIDENCE, "evidence for", prediction.names[prediction.label])
    draw_heat(prediction.evidence, resnet.LAST, EVIDENCE)


def draw_bars(picture: Picture, prediction: Prediction) -> None:
    picture.heading(BARS, "best labels", f"from all 512 channels of {resnet.LAST}")
    height = (BARS.height - TITLE_HEIGHT) / len(prediction.best_labels)
    for rank, label in enumerate(prediction.best_labels):
        row = Area(BARS.x, BARS.y + TITLE_HEIGHT + rank * height, BARS.width, height)
        inner, y = row.grown(-BAR_INSET), row.y + LINE / 2 + 2
        track = Area(inner.x, row.bottom - BAR_HEIGHT - BAR_INSET + 1, inner.width, BAR_HEIGHT)
        name = shortened(prediction.names[label], inner.width - PERCENT_WIDTH, NOTE_SIZE)
        probability = float(prediction.probabilities[label])
        with picture.moving(f"label {label}", row):
            picture.text(inner.x, y, name, "tight")
            picture.text(inner.right, y, prediction.percent(label), "end tight")
            picture.rect(track, "chip")
            picture.rect(track._replace(width=probability * track.width), "bar")
        picture.targets[Hit("label", (label,))] = row
        picture.live.link([row])
        picture.select("label", [row] if label == prediction.label else [])
