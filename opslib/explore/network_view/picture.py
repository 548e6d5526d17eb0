"""The network's picture. The box goes from the photograph to a map, to bins, and down to labels."""

import numpy as np

from opslib import resnet
from opslib.draw.area import Area
from opslib.draw.canvas import MARGIN, WIDTH, Canvas
from opslib.draw.grid import Grid
from opslib.draw.numbers import Numbers
from opslib.draw.raster import heat_uri, value_range
from opslib.explore.network_view import words
from opslib.explore.network_view.photo import Photo
from opslib.explore.network_view.prediction import OPERATORS, Prediction
from opslib.explore.roi.bins import MaxPooling
from opslib.explore.roi.box_picture import HANDLE_RADIUS
from opslib.explore.roi.canvas import EASY_FONT, fitted_texts
from opslib.explore.roi.frame import MapFrame, common_area, lines_path
from opslib.explore.roi.pooling import X, Y
from opslib.ops.checks import Array, Index, Shape

PHOTO = Area(MARGIN, 42, 316, 316)
MAP = Area(368, 42, 164, 164)
POOLED = Area(576, 42, 164, 164)
EVIDENCE = Area(368, 258, 164, 164)
BARS = Area(576, 258, WIDTH - MARGIN - 576, 164)
TITLE_RISE, NOTE_RISE, LINE = 31, 13, 18
BAR_HEIGHT, BAR_INSET = 8, 6
LONGEST_IN_LARGE_TYPE, LONGEST_IN_SMALL_TYPE = 16, 20  # letters of a label
SCALE_WIDTH, SCALE_HEIGHT = 70, 12


def fitted(shape: Shape, room: Area) -> MapFrame:
    height, width = shape
    return MapFrame(shape, room.x, room.y, min(room.width / width, room.height / height))


def photo_frame(photo: Photo) -> MapFrame:
    return fitted(photo.pixels.shape, PHOTO)


def draw(prediction: Prediction) -> Canvas:
    canvas = Canvas()
    draw_photo(canvas, prediction)
    bins = draw_map(canvas, prediction)
    draw_pooled(canvas, prediction, bins)
    draw_evidence(canvas, prediction)
    draw_bars(canvas, prediction)
    draw_key(canvas, prediction)
    canvas.height = EVIDENCE.bottom
    return canvas


def draw_title(canvas: Canvas, panel: Area, title: str, note: str) -> None:
    canvas.text(panel.x, panel.y - TITLE_RISE, title, "bold")
    canvas.text(panel.x, panel.y - NOTE_RISE, note, "note")


def draw_arrow_to(canvas: Canvas, panel: Area, start: float) -> None:
    y = panel.y + 2 * LINE
    canvas.arrow(start + MARGIN, y, panel.x - MARGIN, y)


def draw_photo(canvas: Canvas, prediction: Prediction) -> None:
    photo = prediction.photo
    size = f"{photo.scaled.full_height}×{photo.scaled.full_width}"
    if max(photo.scaled.box_scale) < 1:
        size += ", scaled down to {}×{}".format(*photo.pixels.shape)
    draw_title(canvas, PHOTO, "photograph", f"{size}: drag the box")
    frame = photo_frame(photo)
    canvas.image(*frame.map_area, photo.in_colour)

    box = frame.between(*prediction.boxes[prediction.box])
    canvas.live.box(box, frame.field)
    canvas.live.cursor = common_area(box, frame.field)
    with canvas.group("box"):
        canvas.path(lines_path(frame.sides_in_sight(box)), "ring")
        for x in (box.x, box.right):
            for y in (box.y, box.bottom):
                if frame.field.holds(x, y):
                    canvas.dot(x, y, HANDLE_RADIUS, "handle")
    draw_arrow_to(canvas, MAP, frame.map_area.right)


def brightest(values: Array) -> float:
    """The value that is drawn in yellow. Violet is 0."""
    _, high = value_range(values.clip(0), photo=False)
    return high


def draw_map(canvas: Canvas, prediction: Prediction) -> dict[Index, Area]:
    """Returns the bins that are on the map."""
    pooling = prediction.pooling
    shape = "{}×{}".format(*pooling.maps.shape)
    draw_title(canvas, MAP, f"map of {prediction.layer}", f"channel {prediction.channel}, {shape}")
    frame = fitted(pooling.maps.shape, MAP)
    canvas.image(*frame.map_area, heat_uri(pooling.map, 0, brightest(pooling.map)))

    bins: dict[Index, Area] = {}
    for row, column in np.ndindex(pooling.output_size):
        if isinstance(pooling, MaxPooling):
            # A bin past the edge reads the last row or column, which `pool_boxes` repeats.
            rows = pooling.cells_read(Y, row) or frame.map.rows[-1:]
            columns = pooling.cells_read(X, column) or frame.map.columns[-1:]
            area = frame.map.area(rows, columns)
        else:
            ys, xs = (edges.tolist() for edges in pooling.edges)
            area = frame.between(xs[column], ys[row], xs[column + 1], ys[row + 1])
        seen = common_area(area, frame.field)
        if seen and seen.width and seen.height:
            bins[row, column] = seen
            canvas.rect(*seen, "bins")
    canvas.path(lines_path(frame.sides_in_sight(frame.between(*pooling.corners))), "ring")
    draw_arrow_to(canvas, POOLED, frame.map_area.right)
    return bins


def draw_pooled(canvas: Canvas, prediction: Prediction, bins: dict[Index, Area]) -> None:
    output = prediction.shown_bins[prediction.channel]
    size = POOLED.width / prediction.bins
    grid = Grid(POOLED.x, POOLED.y, size, size, range(prediction.bins), range(prediction.bins))
    yellow = brightest(prediction.pooling.map)
    canvas.image(*POOLED, heat_uri(output, 0, yellow))
    texts = fitted_texts(output, np.zeros(1), size - MARGIN)
    has_numbers = texts.font_size >= EASY_FONT
    with canvas.group("mid", font_size=texts.font_size):
        for bin in grid.cells():
            cell = grid.cell(*bin)
            canvas.rect(*cell, "bins")
            canvas.target(*cell, "pooled", bin)
            canvas.live.link([cell], [bins[bin]] if bin in bins else [])
            if has_numbers:
                ink = "black" if output[bin] > yellow / 2 else "white"
                canvas.text(*cell.centre, texts.texts[bin], ink)
    note = f"the same channel, {prediction.bins}×{prediction.bins}"
    if has_numbers and texts.hides_rounding:
        note += ", rounded"
    draw_title(canvas, POOLED, f"after {OPERATORS[prediction.method]}", note)
    if prediction.layer == resnet.LAST:
        x = POOLED.right - LINE
        canvas.arrow(x, POOLED.bottom + MARGIN / 2, x, BARS.y - NOTE_RISE - MARGIN)


def draw_evidence(canvas: Canvas, prediction: Prediction) -> None:
    """Over the photograph. A cell of the last map covers a square of its pixels."""
    evidence = prediction.evidence
    name = prediction.model.labels[prediction.label]
    draw_title(canvas, EVIDENCE, "evidence for", name)
    frame = fitted(evidence.shape, EVIDENCE)
    pixel = frame.map.cell_width / resnet.STRIDES[resnet.LAST]
    under = MapFrame(prediction.photo.pixels.shape, EVIDENCE.x, EVIDENCE.y, pixel)
    canvas.image(*under.map_area, prediction.photo.in_grey)
    with canvas.group("glass"):
        canvas.image(*frame.map_area, heat_uri(evidence, 0, brightest(evidence)))
    box = under.between(*prediction.boxes[prediction.box])
    canvas.path(lines_path(under.sides_in_sight(box)), "ring")
    if prediction.label in prediction.best_labels:
        _, y = bar_row(prediction, prediction.label).centre
        edge, (_, middle) = frame.map_area.right, frame.map_area.centre
        curve = f"C{edge:.4g} {y:.4g} {BARS.x} {middle:.4g} {edge:.4g} {middle:.4g}"
        canvas.path(f"M{BARS.x} {y:.4g}{curve}", "wire")


def bar_row(prediction: Prediction, label: int) -> Area:
    height = BARS.height / len(prediction.best_labels)
    return BARS._replace(y=BARS.y + prediction.best_labels.index(label) * height, height=height)


def draw_bars(canvas: Canvas, prediction: Prediction) -> None:
    draw_title(canvas, BARS, "best labels", f"from all 512 channels of {resnet.LAST}")
    percentages = words.percentages(prediction)
    for label in prediction.best_labels:
        row = bar_row(prediction, label)
        inner = row.grown(-BAR_INSET)
        name = prediction.model.labels[label]
        if len(name) > LONGEST_IN_SMALL_TYPE:
            name = name[: LONGEST_IN_SMALL_TYPE - 1] + "…"
        probability = float(prediction.probabilities[prediction.box, label])
        track = Area(inner.x, row.bottom - BAR_HEIGHT - BAR_INSET / 2, inner.width, BAR_HEIGHT)
        with canvas.moving(f"label {label}", row):
            is_long = len(name) > LONGEST_IN_LARGE_TYPE
            canvas.text(inner.x, inner.y + 5, name, "small" if is_long else "")
            canvas.text(inner.right, inner.y + 5, percentages[label], "end small")
            canvas.rect(*track, "listing")
            canvas.rect(*track._replace(width=probability * track.width), "bar")
            if label == prediction.label:
                canvas.rect(*row, "selected")
        canvas.target(*row, "label", (label,))
        canvas.live.link([row])


def draw_key(canvas: Canvas, prediction: Prediction) -> None:
    """Under the photograph: the box in the map's units, and what the colours stand for."""
    x1, y1, x2, y2 = map(Numbers(prediction.pooling.corners), prediction.pooling.corners)
    y = EVIDENCE.bottom - 2.5 * LINE
    canvas.text(PHOTO.x, y, f"the box on the map: {x1}, {y1}, {x2}, {y2}", "small")
    scale = heat_uri(np.linspace(0, 1, SCALE_WIDTH)[None], 0, 1)
    for name, values in (
        ("map and bins", prediction.pooling.map),
        ("evidence", prediction.evidence),
    ):
        y += LINE
        canvas.image(PHOTO.x, y - SCALE_HEIGHT / 2, SCALE_WIDTH, SCALE_HEIGHT, scale)
        low = "0 or less" if values.min() < 0 else "0"
        high = Numbers()(brightest(values))
        canvas.text(PHOTO.x + SCALE_WIDTH + MARGIN, y, f"{name}: {low} to {high}", "note")
