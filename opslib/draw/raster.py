"""Photographs and heat maps, as images to embed in a picture."""

import base64
import io

import numpy as np

from opslib.data.photos import usual_white
from opslib.draw.tints import ORDER_COLOURS
from opslib.ops.checks import Array

LONGEST_SIDE = 640


def value_range(values: Array, *, photo: bool) -> tuple[float, float]:
    """The values that are drawn as black and as white."""
    if values.dtype.kind == "f":
        values = values[np.isfinite(values)]
    if not values.size:
        return 0, 1
    low, high = float(values.min()), float(values.max())
    if photo:
        white = usual_white(low, high)
        if white is not None:
            return 0, white
        low = min(low, 0)  # with no usual white, the brightest value is white
    if high == low:
        return low, low + 1
    return low, high


def brightness(values: Array, black: float, white: float) -> Array:
    """From 0 to 255."""
    with np.errstate(all="ignore"):
        fraction = (values.astype(np.float32) - black) / (white - black)
    levels: Array = np.nan_to_num(fraction).clip(0, 1) * 255
    return levels.round().astype(np.uint8)


def image_uri(values: Array, black: float, white: float) -> str:
    """An H×W or H×W×3 array as a PNG data URI, scaled down to what a screen can show."""
    return encoded(brightness(values, black, white), "png", LONGEST_SIDE)


def photo_uri(values: Array, black: float, white: float, longest_side: int = LONGEST_SIDE) -> str:
    """The same as a JPEG, a fifth of the size: it is sent again with every move of the pointer."""
    step = max(max(values.shape) // (2 * longest_side), 1)  # a phone's pixels would take seconds
    levels = brightness(values[::step, ::step], black, white)
    return encoded(levels, "jpeg", longest_side, quality=90)


def heat_uri(values: Array, low: float, high: float) -> str:
    """An H×W array as a heat map: violet at `low`, through green, to yellow at `high`."""
    stops = np.linspace(low, high, len(ORDER_COLOURS))
    channels = [np.interp(values, stops, channel) for channel in np.transpose(ORDER_COLOURS)]
    return encoded(np.dstack(channels).round().astype(np.uint8), "png", LONGEST_SIDE)


def encoded(pixels: Array, kind: str, longest_side: int, **settings: int) -> str:
    from PIL import Image

    image = Image.fromarray(pixels)
    image.thumbnail((longest_side, longest_side))
    file = io.BytesIO()
    image.save(file, kind, **settings)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
