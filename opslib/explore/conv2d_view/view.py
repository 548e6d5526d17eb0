"""The state of explore.conv2d, and what pointer, keys and controls do to it."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from opslib.draw.canvas import Canvas, Hit
from opslib.explore.controls import Button, Control
from opslib.explore.conv2d_view import settings, words
from opslib.explore.conv2d_view.convolution import Convolution
from opslib.explore.conv2d_view.kernels import KERNELS, LARGEST
from opslib.explore.conv2d_view.picture import ConvolutionPicture
from opslib.explore.conv2d_view.scene import Scene
from opslib.explore.conv2d_view.settings import YOURS, Steps
from opslib.explore.conv2d_view.source import as_maps, with_four_axes
from opslib.explore.images import Images
from opslib.explore.options import integer, option
from opslib.explore.selection import inside, moved
from opslib.explore.shell import explorer
from opslib.explore.state import State
from opslib.ops.checks import Array, Index, as_int, as_ints

THREE_CHANNELS = np.random.RandomState(2).randint(0, 10, (3, 4, 5))
TWO_FILTERS = np.random.RandomState(7).randint(-2, 3, (2, 3, 2, 2))
MOST_CELLS_PRINTED = 200
STALE = ("convolution",)


def read_channel(state: "Conv2dState", given: object) -> int:
    return as_int("conv2d", "channel", given)


def read_selected(state: "Conv2dState", given: object) -> Index:
    return () if given is None else as_ints("conv2d", "selected", given)


def selected_code(state: "Conv2dState") -> str:
    if any(state.selected[:2]):
        return repr(state.selected)
    return repr(state.scene.cell) if any(state.scene.cell) else ""


def view_sliders(state: "Conv2dState") -> list[Control | Button]:
    images, filters, _, _ = state.scene.convolution.result.shape
    sliders = [
        Control("image", "image", state.selected[0], range(images), "show"),
        Control("channel", "channel", state.channel, range(len(state.scene.filter)), "show"),
        Control("filter", "filter", state.selected[1], range(filters), "show"),
    ]
    choices = [slider for slider in sliders if len(slider.options or ()) > 1]
    return [*choices, Button("Play", "play")]


@dataclass(frozen=True, eq=False)
class Conv2dState(State):
    """Slide a window over `x`: an array (H×W, C×H×W or N×C×H×W), or a photograph.

    `weights` is one kernel, one filter, or F×C×kH×kW. Without it, `kernel` names a familiar one,
    of `kernel_size`. `selected` is an output, and `channel` is the input's channel in view.
    `.result` is F×h×w, or N×F×h×w if x has four axes.
    """

    NAME = "conv2d"
    KEYS = (
        "Point at an output to see its window, or at an input to see the outputs that read it. "
        "Click either, or use the arrow keys, to move the window. Space plays."
    )
    PRESETS: ClassVar = {
        "padding keeps the size": {"padding": 1},
        "a stride leaves a column over": {"stride": 2},
        "dilation spreads the window": {"dilation": 2, "padding": 1, "selected": (1, 1)},
        "three channels, two filters": {
            "x": THREE_CHANNELS,
            "weights": TWO_FILTERS,
            "bias": [1, -2],
        },
        "blur a photograph": {
            "x": "cat",
            "kernel": "blur",
            "kernel_size": 5,
            "selected": (70, 110),
        },
        "edges of a photograph": {"x": "cat", "kernel": "vertical edges", "selected": (70, 110)},
    }
    PLAY_MILLISECONDS = 1000

    x: Images = option(None, settings.read_x, code=lambda state: state.x.code, resets=STALE)
    weights: Array | None = settings.array("weights", resets=("kernel", *STALE))
    bias: Array | None = settings.array("bias", resets=STALE)
    stride: Steps = settings.steps("stride", range(1, 5), resets=STALE)
    padding: Steps = settings.steps("padding", range(4), resets=STALE)
    dilation: Steps = settings.steps("dilation", range(1, 4), resets=STALE)
    _: KW_ONLY
    kernel: str = option(None, settings.read_kernel, controls=settings.kernel_menu, resets=STALE)
    kernel_size: int = integer(
        3,
        lambda state: range(1, 6),
        1,
        LARGEST,
        label="size",
        group="kernel",
        applies=lambda state: state.kernel != YOURS,
        resets=STALE,
    )
    channel: int = option(0, read_channel)
    selected: Index = option(None, read_selected, controls=view_sliders, code=selected_code)
    convolution: Convolution | None = None  # kept while only the selection changes

    def settled(self) -> Self:
        state = super().settled()
        convolution = state.convolution or state.convolve()
        (channel,) = inside("conv2d", "channel", state.channel, convolution.x.shape[1:2])
        selected = inside("conv2d", "selected", state.selected, convolution.result.shape)
        return replace(state, convolution=convolution, channel=channel, selected=selected)

    def convolve(self) -> Convolution:
        if self.kernel == YOURS and self.weights is not None:
            weights = with_four_axes(self.weights)
            x, reading = as_maps(self.x, channels=weights.shape[1])
        else:
            x, reading = as_maps(self.x, channels=None)
            kernel = KERNELS[self.kernel](self.kernel_size)
            weights = np.tile(kernel, (1, x.shape[1], 1, 1))
        return Convolution(x, weights, self.bias, self.stride, self.padding, self.dilation, reading)

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.convolution or self.convolve(), self.selected, self.channel)

    @property
    def result(self) -> Array:
        result = self.scene.convolution.result
        return result if self.x.values.ndim == 4 else result[0]

    def result_text(self, result: object) -> str:
        if self.result.size > MOST_CELLS_PRINTED:
            return f"an array of shape {self.result.shape}"
        return super().result_text(self.scene.steadied(self.result))

    def picture(self) -> Canvas:
        return ConvolutionPicture(self.scene).draw()

    def sentence(self) -> str:
        return words.sentence(self.scene)

    def controlled(self, field: str, value: Any) -> Self:
        image, filter_, row, column = self.selected
        if field == "image":
            return self.changed(selected=(value, filter_, row, column))
        if field == "filter":
            return self.changed(selected=(image, value, row, column))
        name, _, direction = field.partition(" ")  # such as "stride down"
        if direction:
            pair = dict(zip(settings.DIRECTIONS, getattr(self, name), strict=True))
            pair[direction] = value
            return self.changed(**{name: tuple(pair.values())})
        return super().controlled(field, value)

    def at(self, cell: Index) -> Self:
        """Select another output of the same map."""
        return self.changed(selected=(*self.selected[:2], *cell))

    def clicked(self, hit: Hit) -> Self:
        scene = self.scene
        if hit.panel == "output":
            return self.at(hit.cell)
        if hit.panel == "input":
            return self.at(scene.convolution.nearest_output(*hit.cell))
        if hit.panel == "sum":
            return self.at(scene.cell_at(hit.cell[0]))
        if hit.panel == "matrix":
            position, column = hit.cell
            return self.at(scene.cell_at(position)).changed(channel=column // scene.kernel.size)
        return self

    def pressed(self, key: str, shift: bool) -> Self:
        return self.at(moved(self.scene.cell, self.scene.output.shape, key))

    def next_frame(self) -> Self | None:
        following = self.pressed("ArrowRight", shift=False)
        return None if following.selected == self.selected else following

    def first_frame(self) -> Self:
        return self.at((0, 0))


conv2d = explorer(Conv2dState)
