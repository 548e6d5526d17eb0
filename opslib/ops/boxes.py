"""What the three ROI operators take: a feature map, boxes and an output size."""

import math
from collections.abc import Sequence

import numpy as np

from opslib.ops import checks
from opslib.ops.checks import Array, OperatorError

MAX_OUTPUT_SIDE = 1024
MAX_CORNER = 2**31  # frameworks keep a scaled corner in an int32
CORNER_NAMES = ("x1", "y1", "x2", "y2")


def as_features(op: str, features: object) -> Array:
    array = checks.as_array(op, "features", features)
    if array.ndim != 4:
        rule = (
            "four axes (N, C, H, W). For one map, pass features[None, None]; for C×H×W, "
            "features[None]; for H×W×C, features.transpose(2, 0, 1)[None]"
        )
        raise checks.wrong_shape(op, "features", array.shape, rule)
    if 0 in array.shape[2:]:
        raise checks.wrong_shape(op, "features", array.shape, "a row and a column")
    return array


def as_output_size(op: str, output_size: object) -> tuple[int, int]:
    return checks.as_pair(op, "output_size", output_size, 1, MAX_OUTPUT_SIDE)


def as_box_table(op: str, rois: object, image_count: int, name: str = "rois") -> Array:
    """Any accepted form of boxes, as K×5 rows of (batch, x1, y1, x2, y2)."""
    if isinstance(rois, list | tuple) and any(_is_table(op, name, entry) for entry in rois[:2]):
        return _join_per_image(op, name, rois, image_count)
    table = checks.as_array(op, name, rois).astype(np.float64)
    if table.shape in ((0,), (0, 4)):
        return np.empty((0, 5))
    if table.ndim != 2 or table.shape[1] not in (4, 5):
        rule = "K×5 rows of (batch, x1, y1, x2, y2), or K×4 for one image. For one box, pass [box]"
        raise checks.wrong_shape(op, name, table.shape, rule)
    if table.shape[1] == 5:
        return table
    if image_count > 1:
        raise OperatorError(
            f"{op}: {name} has shape {table.shape} and there are {image_count} images, so the "
            "batch column is missing. Pass rows of (batch, x1, y1, x2, y2), or a list with one "
            "L×4 array per image."
        )
    return np.insert(table, 0, 0, axis=1)


def _is_table(op: str, name: str, entry: object) -> bool:
    array = checks.as_array(op, name, entry)
    return array.ndim == 2 or array.shape == (0,)


def _join_per_image(op: str, name: str, rois: Sequence[object], image_count: int) -> Array:
    if len(rois) != image_count:
        raise OperatorError(
            f"{op}: {name} lists boxes for {_images(len(rois))}, but features has {image_count}. "
            "Give one L×4 array per image, an empty one where there are no boxes."
        )
    tables = []
    for image, entry in enumerate(rois):
        corners = checks.as_array(op, f"{name}[{image}]", entry).astype(np.float64)
        if corners.shape != (0,) and corners.shape[1:] != (4,):
            rule = "L×4 rows of (x1, y1, x2, y2)"
            raise checks.wrong_shape(op, f"{name}[{image}]", corners.shape, rule)
        tables.append(np.insert(corners.reshape(-1, 4), 0, image, axis=1))
    return np.concatenate(tables)


def _images(count: int) -> str:
    return "1 image" if count == 1 else f"{count} images"


def as_scale(op: str, spatial_scale: object) -> float:
    scale = checks.as_positive(op, "spatial_scale", spatial_scale)
    if not 1 / MAX_CORNER <= scale <= MAX_CORNER:
        raise checks.must_be(op, "spatial_scale", scale, "within the limits of 2**-31 to 2**31")
    return scale


def split_boxes(op: str, table: Array, image_count: int, scale: float) -> tuple[Array, Array]:
    """Check a box table, and return each box's image number and its corners."""
    images, corners = table[:, 0], table[:, 1:]
    is_image = (images >= 0) & (images < image_count) & (images == np.floor(images))
    if not is_image.all():
        (box,) = checks.first_where(~is_image)
        raise OperatorError(
            f"{op}: box {box} has batch index {images[box]:g} in its first column, but needs the "
            f"whole number of an image: features has {_images(image_count)}, numbered from 0."
        )
    is_near = np.abs(corners) <= MAX_CORNER / scale  # NaN is not
    if not is_near.all():
        box, side = checks.first_where(~is_near)
        raise OperatorError(
            f"{op}: box {box} has {CORNER_NAMES[side]} = {corners[box, side]:g}, but corners must "
            f"be finite. The limit after scaling is ±{MAX_CORNER:,}."
        )
    return images.astype(np.intp), corners


def count_outputs(
    op: str, boxes: int, features: Array, size: tuple[int, int], itemsize: int
) -> int:
    """Return the number of output cells. An output above the limit is refused."""
    channels = max(features.shape[1], 1)  # with no channels, the bins are still work
    shape = (boxes, channels, *size)
    checks.check_output(op, shape, itemsize)
    return math.prod(shape)
