"""The one reader of photographs: from a file, a Pillow image or an array, to pixels."""

import io
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops.checks import Array, OperatorError, as_array, as_int

if TYPE_CHECKING:
    from PIL import Image

PhotoFile: TypeAlias = "str | os.PathLike[str] | io.BytesIO | Image.Image"
Photograph: TypeAlias = "PhotoFile | ArrayLike"

BUNDLED = ("astronaut", "cat")
ADVICE = 'Give the path of a JPEG or a PNG, or a bundled name: "astronaut" or "cat".'
MAX_PIXELS = 178_956_970  # Pillow's own limit for a file
MAX_SIDE = 512
WHITE = 255
# Each usual white, and what the brightest value must exceed: anything darker would look black.
USUAL_WHITES = {1: -np.inf, WHITE: 16, 65_535: 4096}
OVERSHOOT, UNDERSHOOT = 0.5, 0.25  # how far a filter may push values past white and black


class UnreadablePhotoError(OperatorError, OSError):
    """A file that is missing, damaged or no picture."""


def photo(source: PhotoFile = "cat") -> Array:
    """A picture, upright, as H×W×3 (colour) or H×W (grey).

    >>> photo("cat").shape
    (192, 288, 3)

    `source` is "astronaut", "cat", a path or a Pillow image. Transparent parts are laid on white,
    and 16-bit grey keeps its 16 bits.
    """
    from PIL import Image, UnidentifiedImageError  # here, so that the digits load without it

    if isinstance(source, str) and source in BUNDLED:
        source = Path(__file__).with_name(f"{source}.png")
    try:
        if isinstance(source, Image.Image):
            return upright_pixels(source)
        # Given the path itself, Pillow scrambles a grey TIFF that it has to turn.
        file = source if isinstance(source, io.BytesIO) else io.FileIO(os.path.expanduser(source))
        # Pillow warns from half its limit on, and the photographs of some phones are that large.
        quietly = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with file, quietly, Image.open(file) as image:
            return upright_pixels(image)
    except Exception as error:  # Pillow's decoders raise errors of many kinds for a damaged file
        name = source if isinstance(source, str | os.PathLike) else "the image"
        reason = getattr(error, "strerror", None) or error
        if isinstance(error, UnidentifiedImageError):
            reason = "it is no picture that Pillow can read"
        raise UnreadablePhotoError(f"photo: cannot open {name}: {reason}. {ADVICE}") from None


def is_photo_file(source: object) -> TypeGuard[PhotoFile]:
    """Whether `photo` opens it. A Pillow image is known without importing Pillow."""
    return isinstance(source, str | os.PathLike | io.BytesIO) or hasattr(source, "getbands")


def upright_pixels(image: "Image.Image") -> Array:
    from PIL import ExifTags, Image, ImageOps

    image.load()  # first, because Pillow turns a TIFF upright as it loads it
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.mode.startswith(("I", "F")):  # converting these would clip them at 255
        mode = image.mode
    elif image.has_transparency_data:
        image = Image.fromarray(on_white(np.asarray(image.convert("RGBA"))))
    # exif_transpose writes every tag back, and fails on a mistyped one. So it gets only its own.
    plain = image.convert(mode)
    plain.info.clear()
    plain.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(plain, in_place=True)
    return np.array(plain)


def usual_white(darkest: float, brightest: float) -> int | None:
    """The white that these values plainly belong to, or None."""
    if darkest < -UNDERSHOOT * brightest:
        return None
    for white, too_dark in USUAL_WHITES.items():
        if too_dark < brightest <= white * (1 + OVERSHOOT):
            return white
    return None


def white_of(pixels: Array) -> int | None:
    """The value that stands for white, or None if the array does not tell."""
    if pixels.dtype == np.uint8:
        return WHITE
    darkest, brightest = float(pixels.min()), float(pixels.max())
    white = usual_white(darkest, brightest)
    if white is None and 0 <= darkest <= brightest <= WHITE and (pixels % 1 == 0).all():
        return WHITE  # a dark photograph: one that overshoots 1 would have fractions
    return white


def on_white(pixels: Array) -> Array:
    """Lay H×W×4 pixels on white, as H×W×3 in the same dtype. Other arrays stay as they are."""
    if pixels.shape[2:] != (4,):
        return pixels
    colours, alpha = pixels[:, :, :3], pixels[:, :, 3:]
    white, opaque = white_of(colours), white_of(alpha)
    if white is None or opaque is None:
        return pixels
    opacity = np.divide(alpha, opaque, dtype=np.float32).clip(0, 1)
    blended: Array = colours * opacity + white * (1 - opacity)
    if pixels.dtype.kind != "f":
        blended.round(out=blended)
    return blended.astype(pixels.dtype)


def as_rgb(photograph: Photograph) -> Array:
    """H×W×3 pixels from 0 to 255: uint8 if they came so, and otherwise float32, not rounded."""
    if is_photo_file(photograph):
        photograph = photo(photograph)
    pixels = as_array("photo", "the photograph", photograph)
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,), (4,)) or pixels.size == 0:
        message = f"photo: the photograph has shape {pixels.shape}, but needs H×W×3, or H×W."
        if pixels.ndim == 3 and len(pixels) == 3:
            message += " For 3×H×W, pass np.moveaxis(x, 0, -1)."
        raise OperatorError(message)
    height, width = pixels.shape[:2]
    as_int("photo", "the count of pixels", height * width, high=MAX_PIXELS)

    pixels = np.atleast_3d(on_white(pixels))[:, :, :3]
    white = white_of(pixels)
    if white is None and not np.isfinite(pixels).all():
        raise OperatorError("photo: some values are nan or infinite. Replace them with numbers.")
    if white is None:
        raise OperatorError(
            f"photo: the values run from {pixels.min():g} to {pixels.max():g}, so it is not clear "
            "which are black and white. Pass the photograph before it is normalized, from 0 to 255 "
            "or from 0 to 1. Clip what a filter made. For 12 bits, divide by 4095."
        )
    if pixels.dtype != np.uint8:
        pixels = np.multiply(pixels, WHITE / white, dtype=np.float32).clip(0, WHITE)
    return np.broadcast_to(pixels, (height, width, 3))  # grey is the same in all three


class ScaledPhoto(NamedTuple):
    pixels: Array  # H×W×3 uint8
    full_height: int  # before scaling
    full_width: int

    @property
    def box_scale(self) -> Array:
        """What (x1, y1, x2, y2) on the full photograph is multiplied by, to lie on `pixels`."""
        height, width, _ = self.pixels.shape
        return np.array([width / self.full_width, height / self.full_height] * 2)


def scaled_photo(photograph: Photograph) -> ScaledPhoto:
    """Any photograph as 8-bit RGB. A side over 512 is scaled down to that."""
    from PIL import Image

    image = Image.fromarray(as_rgb(photograph).round().astype(np.uint8, copy=False))
    shrink = min(MAX_SIDE / max(image.size), 1)
    width, height = (max(round(side * shrink), 1) for side in image.size)
    smaller = image.resize((width, height), Image.Resampling.BICUBIC)
    return ScaledPhoto(np.array(smaller), image.height, image.width)
