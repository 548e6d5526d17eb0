"""The options, presets and controls of explore.roi_pool."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from opslib.explore.box import BoxState, Placement, as_written, box_table, boxes_code, read_box
from opslib.explore.controls import PHOTO_BUTTON, Button, Control
from opslib.explore.options import cell, choice, flag, integer, option, play_step
from opslib.explore.roi.maps import EXAMPLE, Maps
from opslib.explore.selection import inside
from opslib.explore.state import Keywords, Presets
from opslib.explore.typed import parse_exactly
from opslib.ops.boxes import as_output_size, as_scale
from opslib.ops.checks import Array, Index, as_int
from opslib.ops.roi_align import half_pixel_shift
from opslib.ops.roi_pool import CONVENTIONS

OP = "roi_pool"
OUTPUT_SIDE, PHOTO_OUTPUT_SIDE, MAX_OUTPUT_SIDE = 2, 14, 64
KEY_PRESSES_ACROSS = 128
LONGEST_FINE_SIDE = 64  # of a map on which part of a cell is large enough to point at
MOST_PLAYED_SINGLY = 16  # Play fills a larger output a row at a time

PRESETS: dict[str, Presets] = {
    "max": {
        "overlapping bins": {"rois": (1, 1, 5, 5), "selected": (0, 1)},
        "an empty bin": {"rois": (6, 4, 13, 7), "selected": (0, 1)},
        "a half that rounds up": {"rois": (2, 2, 13, 9), "spatial_scale": 0.5, "selected": (1, 1)},
        "a half that is missed": {
            "rois": (5, 3, 12, 9),
            "spatial_scale": 0.7,
            "convention": "openvino",
        },
        "a box smaller than the grid": {"rois": (4, 3, 5, 4), "output_size": 4},
        "crossed corners": {"rois": (7, 1, 2, 6)},
    },
    "align": {
        "samples between cells": {"rois": (2, 1, 6, 5)},
        "the same box, aligned": {"rois": (2, 1, 6, 5), "aligned": True},
        "samples that skip cells": {"rois": (0.4, 0.4, 8.8, 6.8), "sampling_ratio": 1},
        "a sample off the map": {"rois": (5.2, 2.4, 10.8, 6.4), "selected": (0, 1), "sample": 1},
        "a box under one cell": {"rois": (4.2, 3.2, 4.6, 3.6), "output_size": 1},
    },
    "bilinear": {
        "the whole map": {"rois": (0, 0, 1, 1), "output_size": 3, "selected": (1, 1)},
        "a mirrored box": {"rois": (0.8, 0.2, 0.1, 0.8), "output_size": 3},
    },
}


def read_features(state: "RoiSettings", given: object) -> Maps:
    return given if isinstance(given, Maps) else Maps(EXAMPLE if given is None else given)


def read_rois(state: "RoiSettings", given: object) -> Array | None:
    """Return K×5 boxes, or None. `changed` then makes a default from the scale and the method."""
    return None if given is None else box_table(OP, given, state.features.images)


def read_output_size(state: "RoiSettings", given: object) -> tuple[int, int]:
    size = as_output_size(OP, given)
    as_int(OP, "output_size in an explorer", max(size), high=MAX_OUTPUT_SIDE)
    return size


def read_cell(state: "RoiSettings", given: object) -> Index | None:
    return None if given is None else inside(OP, "cell", given, state.features.shape)


def parse_scale(text: str) -> float:
    """Read a number, or a fraction such as 1/16."""
    above, _, below = text.partition("/")
    (numerator,) = parse_exactly(OP, above, 1, "0.5 or 1/16")
    (denominator,) = parse_exactly(OP, below or "1", 1, "0.5 or 1/16")
    return numerator / denominator if denominator else math.inf


def scale_text(scale: float) -> str:
    """Return it as people write it, and exact.

    >>> scale_text(0.0625), scale_text(0.5), scale_text(2.0)
    ('1/16', '0.5', '2')
    """
    stride = round(1 / scale)
    return f"1/{stride}" if stride > 2 and 1 / stride == scale else str(as_written(scale))


@dataclass(frozen=True, eq=False)
class RoiSettings(BoxState):
    NAME = OP
    SELECTION = ("selected", "sample", "cell", "step")

    features: Maps = option(
        None,
        read_features,
        code=lambda state: state.features.code,
        resets=("rois", "box", "channel", "cell"),
    )
    rois: Array = option(None, read_rois, code=boxes_code, resets=("box", "cell"))
    output_size: tuple[int, int] = option(OUTPUT_SIDE, read_output_size)
    spatial_scale: float = option(1.0, lambda state, given: as_scale(OP, given))
    _: KW_ONLY
    method: str = choice("max", tuple(PRESETS))
    convention: str = choice("torchvision", CONVENTIONS, applies=lambda s: s.method == "max")
    sampling_ratio: int = option(
        2,
        lambda state, given: max(as_int(OP, "sampling_ratio", given), 0),
        offered=lambda state: range(5),
        applies=lambda state: state.method == "align",
    )
    aligned: bool = flag(False, applies=lambda state: state.method == "align")
    box: int = option(0, read_box, offered=lambda state: range(len(state.rois)))
    batch: int | None = integer(None, None)
    channel: int = option(
        0,
        lambda state, given: as_int(OP, "channel", given, 0, state.features.channels - 1),
        offered=lambda state: range(state.features.channels),
    )
    selected: Index = cell(lambda state: state.output_size, resets=("cell",))
    sample: int = integer(0, 0, resets=("cell",))
    cell: Index | None = option(None, read_cell)
    step: int | None = play_step(1, lambda state: state.step_count)

    def changed(self, /, **changes: Any) -> Self:
        state = super().changed(**{"step": None} | changes)
        if state.rois is None:
            state = replace(state, rois=np.array([[0.0, *state.first_corners]]))
        elif "rois" not in changes and (state.method == "bilinear") != (self.method == "bilinear"):
            # Bilinear corners have another unit. Convert them, so that the boxes stay in place.
            rois = state.rois.copy()
            for row in rois:
                row[1:] = state.placement.corners(self.placement.positions(row[1:]).round(2))
            state = replace(state, rois=rois)
        if state.batch is not None:
            rois = state.rois.copy()
            rois[state.box, 0] = state.batch
            state = replace(state, rois=rois, batch=None)
        return state

    @property
    def image(self) -> int:
        """The box's batch index, or the nearest that names an image."""
        return int(np.nan_to_num(self.rois[self.box, 0]).clip(0, self.features.images - 1))

    @property
    def map(self) -> Array:
        return self.features.array[self.image, self.channel, :, :]

    @property
    def placement(self) -> Placement:
        height, width = shape = self.features.shape
        scales = (self.spatial_scale, self.spatial_scale)
        key_step = max(max(shape) // KEY_PRESSES_ACROSS, 1)
        if self.method == "max":
            return Placement(shape, scales, near=0, far=1, key_step=key_step)
        offset = 0.5 - half_pixel_shift(self.aligned)  # a sample at 2 is in the middle of cell 2
        if self.method == "bilinear":
            scales, offset = (width - 1, height - 1), 0.5
        step = 0.1 if max(shape) <= LONGEST_FINE_SIDE else 1
        return Placement(shape, scales, offset, offset, step, step / 200, key_step)

    @property
    def outputs_in_a_step(self) -> int:
        rows, columns = self.output_size
        return 1 if rows * columns <= MOST_PLAYED_SINGLY else columns

    @property
    def step_count(self) -> int:
        return math.prod(self.output_size) // self.outputs_in_a_step

    def presets(self) -> Presets:
        photo = self.features if self.features.is_photo else "cat"
        side = 16 if self.method == "bilinear" else 7
        cases = {**PRESETS[self.method], "a photograph": {"features": photo, "output_size": side}}
        return {name: {"method": self.method, **keywords} for name, keywords in cases.items()}

    def controls(self) -> list[Control | Button]:
        controls: list[Control | Button] = [*self.corners_control()]
        if self.method != "bilinear":
            controls.append(Control("scale", "scale", scale_text(self.spatial_scale)))
        controls.append(PHOTO_BUTTON)
        for name, size in zip(("rows", "columns"), self.output_size, strict=True):
            controls.append(Control(name, name, size, range(1, 17)))
        batch = Control("batch", "batch", self.image, range(self.features.images))
        return [*controls, *super().controls(), batch]

    def keywords_for(self, field: str, value: Any) -> Keywords:
        rows, columns = self.output_size
        match field:
            case "scale":
                return {"spatial_scale": parse_scale(value)}
            case "rows":
                return {"output_size": (value, columns)}
            case "columns":
                return {"output_size": (rows, value)}
            case "upload":
                size = self.output_size if self.features.is_photo else PHOTO_OUTPUT_SIDE
                fresh = {"rois": None, "box": 0, "channel": 0, "spatial_scale": 1}
                return {"features": Maps(value), "output_size": size, **fresh}
        return super().keywords_for(field, value)
