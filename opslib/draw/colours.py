"""Tints for a value, a group or an order, and images. Tints are translucent, for either theme."""

import base64
import io
import math
from typing import NamedTuple, TypeAlias

import numpy as np

from opslib.data.photos import usual_white
from opslib.draw.numbers import Number
from opslib.ops.checks import Array

Colour: TypeAlias = tuple[int, int, int]

POSITIVE, NEGATIVE, GREY = (122, 104, 232), (232, 88, 48), (136, 136, 136)
# After Okabe and Ito's set for colour-blind readers. None is yellow, which turns olive on black.
GROUPS = ((62, 164, 240), (255, 140, 64), (16, 176, 132), (216, 104, 184), POSITIVE, GREY)
ORDER = ((236, 84, 140), (150, 96, 236), (48, 152, 244), (16, 188, 132))
UNDER_DIGITS = 0.5  # the greatest opacity through which a number is easy to read
FAINTEST = 0.09  # so that a small value does not look like 0
LONGEST_SIDE = 640  # of an image, in pixels


class Tint(NamedTuple):
    colour: Colour
    opacity: float


def value_limit(values: Array) -> float:
    """Return the magnitude that gets the strongest colour: the 99th percentile, not an outlier."""
    with np.errstate(over="ignore"):
        sizes = abs(values.astype(float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return float(np.percentile(sizes, 99, method="higher")) if sizes.size else 1.0


def value_tint(value: Number, limit: float) -> Tint | None:
    """Violet above 0 and red below it, and stronger further from it."""
    if value == 0 or math.isnan(value):
        return None
    strength = min(abs(float(value)) / limit, 1)
    opacity = FAINTEST + strength * (UNDER_DIGITS - FAINTEST)
    return Tint(POSITIVE if value > 0 else NEGATIVE, opacity)


def group_tint(group: int) -> Tint:
    """Return a group's colour. Consecutive groups also differ in opacity, as a second cue."""
    return Tint(GROUPS[group % len(GROUPS)], 0.27 if group % 2 else 0.38)


def order_tint(position: int, count: int) -> Tint:
    """Pink for the first of `count` things, through violet and blue, to green for the last."""
    place = position / max(count - 1, 1) * (len(ORDER) - 1)
    stops = range(len(ORDER))
    red, green, blue = (round(np.interp(place, stops, level)) for level in np.transpose(ORDER))
    return Tint((red, green, blue), 0.42)


def heat_uri(values: Array) -> str:
    """Return an H×W array as a PNG in the hues of `value_tint`. NaN is grey."""
    down, across = (math.ceil(2 * size / LONGEST_SIDE) for size in values.shape)
    with np.errstate(over="ignore"):
        values = values[::down, ::across].astype(float)
        strength = np.nan_to_num(abs(values) / value_limit(values), nan=1).clip(0, 1)
    hues = np.array([POSITIVE, NEGATIVE, GREY])[(values < 0) + 2 * np.isnan(values)]
    return data_uri(np.dstack([hues, 255 * strength]).round().astype(np.uint8), "png")


def photo_range(pixels: Array) -> tuple[float, float]:
    """Return the values that are drawn as black and as white."""
    if pixels.dtype.kind == "f":
        pixels = pixels[np.isfinite(pixels)]
    if not pixels.size:
        return 0, 1
    low, high = float(pixels.min()), float(pixels.max())
    if white := usual_white(low, high):
        return 0, white
    low = min(low, 0)
    return low, (high if high > low else low + 1)


def photo_uri(pixels: Array, black: float, white: float) -> str:
    """Return an H×W or H×W×3 array as an image. A large one is a JPEG, to be quick to send."""
    step = max(max(pixels.shape) // (2 * LONGEST_SIDE), 1)  # a phone's pixels would take seconds
    with np.errstate(all="ignore"):
        fraction = (pixels[::step, ::step].astype(np.float32) - black) / (white - black)
    levels = (np.nan_to_num(fraction).clip(0, 1) * 255).round().astype(np.uint8)
    return data_uri(levels, "jpeg" if min(levels.shape[:2]) > 100 else "png")


def data_uri(pixels: Array, kind: str) -> str:
    from PIL import Image  # slow to import, and most pictures hold no image

    image = Image.fromarray(pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    file = io.BytesIO()
    image.save(file, kind, quality=90)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
