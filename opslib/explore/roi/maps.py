"""Whatever a user brings to the ROI explorer, as N×C×H×W features that can be shown."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from opslib.data.photos import on_white
from opslib.draw.raster import brightness, image_uri, photo_uri, value_range
from opslib.explore.images import MOST_COLOURS, read_images
from opslib.ops.boxes import as_features
from opslib.ops.checks import Array, OperatorError

T = TypeVar("T")

EXAMPLE = np.random.RandomState(4).permutation(np.arange(10, 100))[:80].reshape(8, 10)
LONGEST_SMALL_SIDE, LONGEST_FINE_SIDE = 16, 64


class Maps:
    """`code` and `reading` are those of `Images`."""

    def __init__(self, source: object) -> None:
        given = read_images("roi_pool", "features", source, EXAMPLE)
        values, self.code, self.is_photo = given.values, given.code, given.is_photo
        self.reading = given.reading
        if values.ndim == 3 and self.is_photo:
            values = on_white(values).transpose(2, 0, 1)
        elif values.ndim == 3 and len(values) <= MOST_COLOURS and values.shape[2] in (3, 4):
            raise OperatorError(
                f"roi_pool: shape {values.shape} could be C×H×W or H×W×C. Pass features[None] for "
                "the first, or features.transpose(2, 0, 1)[None] for the second."
            )
        if values.ndim > 1:
            values = np.array(values, ndmin=4, order="C", copy=None)
        self.features = as_features("roi_pool", values)
        self.images, self.channels, height, width = self.features.shape
        self.shape: tuple[int, int] = (height, width)
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    @property
    def in_colour(self) -> bool:
        return self.is_photo and self.channels == 3

    @property
    def is_small(self) -> bool:
        """Whether the map is drawn cell by cell, and not as an image."""
        return max(self.shape) <= LONGEST_SMALL_SIDE

    @property
    def is_fine(self) -> bool:
        """Whether part of a cell is large enough to point at."""
        return max(self.shape) <= LONGEST_FINE_SIDE

    @cached_property
    def black_and_white(self) -> tuple[float, float]:
        return value_range(self.features, photo=self.is_photo)

    def image(self, channels: Array, channel: int) -> str:
        """A C×H×W array, on the colour scale of the features."""
        pixels = channels.transpose(1, 2, 0) if self.in_colour else channels[channel]
        if self.is_photo and max(pixels.shape) > LONGEST_FINE_SIDE:
            return photo_uri(pixels, *self.black_and_white)
        return image_uri(pixels, *self.black_and_white)

    def colour(self, pixel: Array, channel: int) -> str:
        """What `image` makes of one pixel's channels."""
        values = pixel if self.in_colour else pixel[[channel] * 3]
        red, green, blue = brightness(values, *self.black_and_white)
        return f"#{red:02x}{green:02x}{blue:02x}"

    def backdrop(self, batch: int, channel: int) -> str:
        channels = self.features[batch]
        return self.kept("backdrop", (batch, channel), lambda: self.image(channels, channel))

    def kept(self, name: str, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave for the latest key. A drag must not work out the whole map again."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        made: T = self._kept[name][1]
        return made
