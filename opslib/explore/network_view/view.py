"""explore.network: the state, and what pointer, keys and controls do to it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Self

from opslib import resnet
from opslib.draw.canvas import Hit
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture
from opslib.explore.box import BoxState, Placement, box_table, boxes_code, read_box
from opslib.explore.code_line import blank
from opslib.explore.controls import PHOTO_BUTTON, Button, Control
from opslib.explore.network_view import picture as parts
from opslib.explore.network_view.prediction import Photo, Prediction
from opslib.explore.options import choice, integer, option
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, Presets
from opslib.ops.checks import Array, OperatorError, as_int, brief

OP = "network"
OPERATORS = {"max": "roi_pool", "align": "roi_align"}
EXAMPLE, SHUTTLE = "astronaut", (172, 0, 240, 140)
MOST_BINS, KEY_PRESSES_ACROSS = 7, 32
CHANNELS = {"stem": resnet.STEM.filters, "max pool": resnet.STEM.filters} | {
    name: last_block.second.filters for name, (_, last_block) in resnet.STAGES.items()
}


def read_photo(state: "NetworkState", given: object) -> Photo:
    return given if isinstance(given, Photo) else Photo(EXAMPLE if given is None else given)


def read_rois(state: "NetworkState", given: object) -> Array:
    if given is None and state.photo.code == repr(EXAMPLE):
        given = SHUTTLE
    if given is None:
        given = state.first_corners
    return box_table(OP, given, images=1)


def read_model(state: "NetworkState", given: object) -> resnet.ResNet | None:
    if given is None or isinstance(given, resnet.ResNet):
        return given
    raise OperatorError(f"{OP}: model is {brief(given)}, but must come from resnet.load(folder).")


def read_channel(state: "NetworkState", given: object) -> int | None:
    if given is None:
        return None
    return as_int(OP, f"channel of {state.layer}", given, 0, CHANNELS[state.layer] - 1)


def find_label(labels: tuple[str, ...], given: object) -> int | None:
    """Return a label's number, given its name or its number."""
    if given is None:
        return None
    names = [name.casefold() for name in labels]
    if not isinstance(given, str):
        return as_int(OP, "label", given, 0, len(names) - 1)
    wanted = " ".join(given.casefold().split())
    if wanted in names:
        return names.index(wanted)
    similar = [name for name in names if wanted in name.split()]
    advice = f" Similar: {', '.join(similar[:5])}." if similar else ""
    raise OperatorError(f"{OP}: {brief(given)} is not one of the {len(names):,} labels.{advice}")


def label_code(state: "NetworkState") -> str:
    label, names = state.run.label, state.run.names
    if state.label is None:
        return ""
    return repr(names[label] if names.count(names[label]) == 1 else label)  # there are two cranes


@dataclass(frozen=True, eq=False)
class NetworkState(BoxState):
    """Drag a box over a photograph, and ResNet-18 says what is in it.

    photo: a path, a Pillow image, an H×W×3 array, "cat" or "astronaut".
    rois: one (x1, y1, x2, y2) in the photograph's pixels, or several. Number `box` is drawn.
    model: from `resnet.load(folder)`. Without it, the weights are downloaded once.
    method: "max" for ROI pooling, or "align" for RoIAlign.
    `layer` and `channel` choose the map that is shown, and `label` the evidence.
    The result is K×1000 probabilities.
    """

    NAME = OP
    KEYS = (
        "Drag the box, an edge or a corner; drag outside it to draw a new one. Click a label to "
        "see its evidence. Keys: arrows move the box, Shift+arrows resize it, and with Alt they go "
        "by one pixel. Enter selects the next label, and Space the strongest channel."
    )

    photo: Photo = option(
        None,
        read_photo,
        extra=lambda state: [PHOTO_BUTTON],
        code=lambda state: state.photo.code,
        resets=("rois", "box", "channel", "label"),
    )
    rois: Array = option(
        None, read_rois, extra=BoxState.corners_control, code=boxes_code, resets=("box",)
    )
    output_size: int = integer(
        resnet.BINS, 1, MOST_BINS, offered=lambda state: range(1, MOST_BINS + 1), label="bins"
    )
    _: KW_ONLY
    model: resnet.ResNet | None = option(
        None, read_model, code=lambda state: blank("model") if state.model else ""
    )
    method: str = choice("max", tuple(OPERATORS))
    box: int = option(0, read_box, offered=lambda state: range(len(state.rois)))
    layer: str = choice(resnet.LAST, tuple(CHANNELS), resets=("channel",))
    channel: int | None = option(None, read_channel)
    label: object = option(None, lambda state, given: given, code=label_code)

    @cached_property
    def run(self) -> Prediction:
        boxes = resnet.scaled_boxes(self.photo.scaled, self.rois)
        model = self.model or resnet.load()
        pooling = boxes, self.box, OPERATORS[self.method], self.output_size
        shown = self.layer, self.channel, find_label(model.labels, self.label)
        return Prediction(model, self.photo, *pooling, *shown)

    @property
    def result(self) -> Array:
        return self.run.result

    def result_text(self, result: object) -> str:
        names, percent = self.run.names, self.run.percent
        return ", ".join(f"{names[label]} {percent(label)}" for label in self.run.best_labels)

    @property
    def placement(self) -> Placement:
        shape = self.photo.shape
        key_step = max(max(shape) // KEY_PRESSES_ACROSS, 1)
        return Placement(shape, (1, 1), 0, 1, key_step=key_step, fine_step=1, stays_inside=True)

    @property
    def active(self) -> str:
        return "box"

    def make_panels(self) -> Iterator[Panel]:
        yield parts.photo_panel(self.photo)
        yield parts.pooled_panel(self.run, OPERATORS[self.method])

    def draw(self, picture: Picture) -> None:
        picture.place(self.panels["input"], parts.PHOTO)
        picture.place(self.panels["pooled"], parts.POOLED)
        grid = picture.grid("input")
        parts.draw_maps(picture, self.run, self.photo, self.edges)
        parts.draw_bars(picture, self.run)
        self.draw_box(picture, grid, grid.whole)
        bins = "its bins" if self.method == "align" else "its bins, in whole cells"
        picture.legend({"outline": "the box, with handles", "bins": bins, "selected": "selected"})

    def sentence(self) -> str:
        return self.run.sentence()

    def presets(self) -> Presets:
        """Return the presets. Each keeps the model, and reuses the maps of the same photograph."""
        height, width = self.photo.shape

        def on(name: str = "", **keywords: object) -> Keywords:
            photo = self.photo if self.photo.code == repr(name) or not name else name
            return {"photo": photo, "model": self.model, **keywords}

        return {
            "the shuttle": on(EXAMPLE, rois=SHUTTLE),
            "the helmet": on(EXAMPLE, rois=(136, 168, 255, 250)),
            "a face, which has no label": on(EXAMPLE, rois=(80, 20, 140, 95)),
            "a cat": on("cat"),
            "the whole photograph": on(rois=(0, 0, width - 1, height - 1), method="align"),
            "edges in the first layer": on(layer="stem", channel=14),
        }

    def controls(self) -> list[Control | Button]:
        channel = self.run.channel if self.has_run else self.channel or 0
        slider = Control("channel", "channel", channel, range(CHANNELS[self.layer]))
        return [*super().controls(), slider, Button("Strongest", "key", " ")]

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if field == "upload":
            return {"photo": Photo(value), "rois": None, "box": 0, "channel": None, "label": None}
        return super().keywords_for(field, value)

    def selecting(self, hit: Hit) -> Keywords:
        """To select the best label is to follow it, wherever the box goes."""
        if hit.panel != "label":
            return {}
        return {"label": None if hit.cell[0] == self.run.best_labels[0] else hit.cell[0]}

    def pressed(self, key: str, shift: bool) -> Self:
        if key == "Enter":
            label, best = self.run.label, self.run.best_labels
            return self.changed(label=best[best.index(label) + 1] if label in best[:-1] else None)
        return self.changed(channel=None) if key == " " else self.nudged(key, shift)


network = explorer(NetworkState)
