"""A photograph, and the maps that the network makes of it."""

from functools import cached_property

from opslib import resnet
from opslib.data.photos import WHITE, scaled_photo
from opslib.draw.raster import photo_uri
from opslib.explore.images import read_images
from opslib.explore.roi.maps import Maps
from opslib.ops.checks import Array

GREY_SIDE = 170


class Photo:
    """`code` is what stands for it in the line of code."""

    def __init__(self, source: object) -> None:
        given = read_images("network", "photo", source)
        self.code = given.code
        self.scaled = scaled_photo(given.values)
        self._layers: dict[resnet.ResNet, dict[str, Array]] = {}

    @property
    def has_run(self) -> bool:
        return bool(self._layers)

    def layers(self, model: resnet.ResNet) -> dict[str, Array]:
        """Each layer's map, 1×C×h×w. The convolutions run only the first time."""
        if model not in self._layers:
            self._layers = {model: model.maps(resnet.to_input(self.scaled.pixels))}
        return self._layers[model]

    @cached_property
    def pixels(self) -> Maps:
        """The scaled photograph, in the form in which the ROI explorer moves a box over one."""
        return Maps(self.scaled.pixels[:, :, 0])

    @cached_property
    def in_colour(self) -> str:
        return photo_uri(self.scaled.pixels, 0, WHITE)

    @cached_property
    def in_grey(self) -> str:
        return photo_uri(self.scaled.pixels.mean(axis=2), 0, WHITE, GREY_SIDE)
