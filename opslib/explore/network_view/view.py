"""explore.network: the state, and what pointer, keys and controls do to it."""

import difflib
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from opslib import resnet
from opslib.draw.canvas import Canvas, Hit
from opslib.explore.code_line import blank
from opslib.explore.controls import Button, Control
from opslib.explore.network_view import picture, words
from opslib.explore.network_view.photo import Photo
from opslib.explore.network_view.prediction import OPERATORS, Prediction
from opslib.explore.options import choice, integer, option
from opslib.explore.roi import arguments, moving
from opslib.explore.roi.bins import MaxPooling
from opslib.explore.selection import ARROWS
from opslib.explore.shell import explorer
from opslib.explore.state import Point, Presets, State
from opslib.ops.checks import Array, OperatorError, as_int, brief

OP = "network"
EXAMPLE, SHUTTLE = "astronaut", (172, 0, 240, 140)
MOST_BINS = 7
KEY_STEP = 8  # in pixels of the scaled photograph
CHANNELS = {"stem": resnet.STEM.filters, "max pool": resnet.STEM.filters} | {
    name: last_block.second.filters for name, (_, last_block) in resnet.STAGES.items()
}


def read_photo(state: "NetworkState", given: object) -> Photo:
    if isinstance(given, Photo):
        return given
    return Photo(EXAMPLE if given is None else given)


def read_rois(state: "NetworkState", given: object) -> Array:
    if given is None and state.photo.code == repr(EXAMPLE):
        given = SHUTTLE
    if given is None:
        unplaced = replace(state, rois=np.zeros((1, 5)), box=0)
        given = unplaced.on_full_photo(moving.first_box(unplaced.handle))
    rois = arguments.box_table(OP, given, images=1)
    resnet.scaled_boxes(state.photo.scaled, rois)  # which refuses crossed corners, among others
    return rois


def read_model(state: "NetworkState", given: object) -> resnet.ResNet | None:
    if given is None or isinstance(given, resnet.ResNet):
        return given
    raise OperatorError(f"{OP}: model is {brief(given)}, but must come from resnet.load(folder).")


def read_channel(state: "NetworkState", given: object) -> int | None:
    if given is None:
        return None
    return as_int(OP, f"channel of {state.layer}", given, 0, CHANNELS[state.layer] - 1)


def read_label(state: "NetworkState", given: object) -> int | None:
    """A label's name or its number."""
    if given is None:
        return None
    names = [name.casefold() for name in state.loaded_model.labels]
    if not isinstance(given, str):
        return as_int(OP, "label", given, 0, len(names) - 1)
    wanted = " ".join(given.casefold().split())
    if wanted in names:
        return names.index(wanted)
    similar = [name for name in names if wanted in name.split()]
    similar = similar or difflib.get_close_matches(wanted, names)
    advice = f" Similar: {', '.join(similar[:5])}." if similar else ""
    raise OperatorError(f"{OP}: {brief(given)} is not one of the {len(names):,} labels.{advice}")


def label_as_code(state: "NetworkState") -> str:
    if state.label is None:
        return ""
    names = state.loaded_model.labels
    name = names[state.label]
    return repr(name if names.count(name) == 1 else state.label)  # there are two cranes


def box_slider(state: "NetworkState") -> list[Control]:
    count = len(state.rois)
    return [Control("box", "box", state.box, range(count))] if count > 1 else []


def channel_controls(state: "NetworkState") -> list[Control | Button]:
    if not state.photo.has_run:
        return []
    channels = range(CHANNELS[state.layer])
    slider = Control("channel", "channel", state.prediction.channel, channels, "look at")
    return [slider, Button("Strongest channel", "key", " ", "look at")]


def label_box(state: "NetworkState") -> list[Control]:
    name = "" if state.label is None else state.loaded_model.labels[state.label]
    return [Control("evidence for", "label", name)]


@dataclass(frozen=True, eq=False)
class NetworkState(State):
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
        "see its evidence, and again to follow the best. Keys: arrows move the box, Shift+arrows "
        "resize it, and with Alt they go by one pixel. Enter selects the next label, and Space "
        "the strongest channel."
    )

    photo: Photo = option(
        None,
        read_photo,
        controls=lambda state: [arguments.PHOTO_BUTTON],
        code=lambda state: state.photo.code,
        resets=("rois", "box", "channel", "label"),
    )
    rois: Array = option(
        None,
        read_rois,
        controls=lambda state: [arguments.corners_box(state.rois[state.box, 1:])],
        code=lambda state: arguments.boxes_as_code(state.rois),
        resets=("box",),
    )
    output_size: int = integer(
        resnet.BINS, lambda state: range(1, MOST_BINS + 1), 1, MOST_BINS, label="bins"
    )
    _: KW_ONLY
    model: resnet.ResNet | None = option(
        None, read_model, code=lambda state: blank("model") if state.model else ""
    )
    method: str = choice("max", tuple(OPERATORS))
    box: int = option(
        0,
        lambda state, given: as_int(OP, "box", given, 0, len(state.rois) - 1),
        controls=box_slider,
    )
    layer: str = choice(resnet.LAST, tuple(CHANNELS), group="look at", resets=("channel",))
    channel: int | None = option(None, read_channel, controls=channel_controls)
    label: int | None = option(None, read_label, controls=label_box, code=label_as_code)

    @property
    def loaded_model(self) -> resnet.ResNet:
        return self.model or resnet.load()

    @property
    def boxes(self) -> Array:
        """K×4, on the scaled photograph."""
        return resnet.scaled_boxes(self.photo.scaled, self.rois)

    @cached_property
    def prediction(self) -> Prediction:
        pooling = self.boxes, self.box, self.output_size, self.method
        return Prediction(
            self.loaded_model, self.photo, *pooling, self.layer, self.channel, self.label
        )

    @property
    def handle(self) -> MaxPooling:
        """The box on the scaled photograph, as the ROI explorer would hold it."""
        rois = np.array([[0, *self.boxes[self.box]]])
        return MaxPooling(self.photo.pixels, rois, 0, 0, (1, 1), 1.0, "torchvision")

    def on_full_photo(self, corners: list[float]) -> list[float]:
        """Corners on the scaled photograph, as whole pixels inside the user's own."""
        scaled = self.photo.scaled
        last_pixel = [scaled.full_width - 1, scaled.full_height - 1] * 2
        return list(np.round(corners / scaled.box_scale).clip(0, last_pixel))

    @property
    def result(self) -> Array:
        return self.prediction.probabilities

    def result_text(self, result: object) -> str:
        return words.ranking(self.prediction)

    def picture(self) -> Canvas:
        return picture.draw(self.prediction)

    def sentence(self) -> str:
        return words.sentence(self.prediction)

    def presets(self) -> Presets:
        """They keep the model, and the photograph's maps if they show the same one."""

        def on(name: str, **keywords: object) -> dict[str, object]:
            photo = self.photo if self.photo.code == repr(name) else name
            return {"photo": photo, "model": self.model, **keywords}

        return {
            "the shuttle": on(EXAMPLE, rois=SHUTTLE),
            "the helmet": on(EXAMPLE, rois=(136, 168, 255, 250)),
            "a face, which has no label": on(EXAMPLE, rois=(80, 20, 140, 95)),
            "the whole photograph": on(EXAMPLE, rois=(0, 0, 255, 255), method="align"),
            "a cat": on("cat"),
            "edges in the first layer": on(EXAMPLE, layer="stem", channel=14),
        }

    def controlled(self, field: str, value: Any) -> Self:
        match field:
            case "corners":
                return self.with_corners(arguments.parse_corners(OP, value))
            case "upload":
                return self.changed(photo=value)
            case "label":
                return self.changed(label=value.strip() or None)
        return super().controlled(field, value)

    def with_corners(self, corners: list[float]) -> Self:
        """The channel stays, so that the box is seen to move over a map that does not change."""
        rois = self.rois.copy()
        rois[self.box, 1:] = corners
        return self.changed(rois=rois, box=self.box, channel=self.prediction.channel)

    def grabbed(self, grip: str, start: Point, now: Point) -> Self:
        frame = picture.photo_frame(self.photo)
        ends = frame.position_at(*start), frame.position_at(*now)
        return self.with_corners(self.on_full_photo(moving.grabbed_box(self.handle, grip, *ends)))

    def clicked(self, hit: Hit) -> Self:
        if hit.panel != "label":
            return self
        (label,) = hit.cell
        return self.changed(label=None if label == self.label else label)

    def dragged(self, start: Point, now: Point) -> Self:
        return self

    def pressed(self, key: str, shift: bool) -> Self:
        if key == " ":
            return self.changed(channel=None)
        if key == "Enter":
            return self.changed(label=self.next_label())
        arrow = key.removeprefix("Alt+")
        if arrow not in ARROWS:
            return self
        step = KEY_STEP if arrow == key else 1
        corners = moving.nudged_box(self.handle, arrow, step, resize=shift)
        return self.with_corners(self.on_full_photo(corners))

    def next_label(self) -> int | None:
        """Down the bars, and then back to following the best."""
        best = self.prediction.best_labels
        if self.prediction.label not in best[:-1]:
            return None
        return best[best.index(self.prediction.label) + 1]


network = explorer(NetworkState)
