"""Photographs and heat maps, as images to embed in a picture."""

import base64
import io

import numpy as np

from opslib.ops.checks import Array

LONGEST_SIDE = 640


def value_range(values: Array, *, photo: bool) -> tuple[float, float]:
    """The values that are drawn as black and as white."""
    finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    for white in (1, 255, 65535) if photo and low >= 0 else ():
        if high <= white:
            return 0, white
    return low, high if high > low else low + 1


def image_uri(values: Array, black: float, white: float) -> str:
    """An H×W or H×W×3 array as a PNG data URI, scaled down to what a screen can show."""
    from PIL import Image

    with np.errstate(all="ignore"):
        levels = np.nan_to_num((values.astype(np.float32) - black) / (white - black)).clip(0, 1)
    image, file = Image.fromarray((levels * 255).round().astype(np.uint8)), io.BytesIO()
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
