"""The options and presets of explore.conv2d, and the convolution that they give."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from opslib.explore.code_line import array_code
from opslib.explore.controls import PLAY, Button, Control
from opslib.explore.conv2d_view.convolution import MAX_CELLS, Convolution, as_maps
from opslib.explore.conv2d_view.kernels import KERNELS, LARGEST, named_kernel
from opslib.explore.images import Images, read_images
from opslib.explore.options import integer, option
from opslib.explore.selection import inside
from opslib.explore.state import Keywords, State
from opslib.ops.checks import Array, Index, Ints, OperatorError, as_array, as_choice, as_ints
from opslib.ops.reshape import divisors
from opslib.ops.windows import Padding, as_padding

EXAMPLE = np.array(
    [
        [3, 7, 1, 4, 9, 2],
        [8, 2, 6, 0, 5, 7],
        [1, 9, 4, 7, 2, 3],
        [6, 0, 8, 3, 1, 5],
        [4, 5, 2, 9, 6, 0],
    ]
)
THREE_CHANNELS = np.random.RandomState(2).randint(0, 10, (3, 4, 5))
TWO_FILTERS = np.random.RandomState(7).randint(-2, 3, (2, 3, 2, 2))
EYE = {"x": "cat", "selected": (70, 110)}
DIRECTIONS, EDGES = ("down", "across"), ("top", "bottom", "left", "right")
YOURS = "yours"  # in the menu of kernels


def read_x(state: "Conv2dSettings", given: object) -> Images:
    if isinstance(given, Images):
        return given
    x = read_images("conv2d", "x", EXAMPLE if given is None else given, EXAMPLE)
    if not 2 <= x.values.ndim <= 4:
        raise OperatorError(
            f"conv2d: x has shape {x.values.shape}, but must be H×W, C×H×W or N×C×H×W."
        )
    return x


def array_or_none(name: str, **more: Any) -> Any:
    def read(state: State, given: object) -> Array | None:
        return None if given is None else as_array("conv2d", name, given).copy()

    def code(state: State) -> str:
        value = getattr(state, name)
        return "" if value is None else array_code(name, value)

    return option(None, read, code=code, **more)


def read_steps(name: str, given: object, least: int) -> Ints:
    numbers = as_ints("conv2d", name, given, least)
    return numbers[0] if len(numbers) == 1 else numbers


def sliders(name: str, value: Any, offered: range) -> list[Control]:
    """One slider for an integer, two for a pair, and four for the padding of each edge."""
    if isinstance(value, int):
        return [Control(name, name, value, offered)]
    parts = by_part(value).items()
    return [Control(part, f"{name} {part}", number, offered, name) for part, number in parts]


def by_part(value: Any) -> dict[str, int]:
    parts = EDGES if np.ndim(value) == 2 else DIRECTIONS
    return dict(zip(parts, np.ravel(value).tolist(), strict=False))


def steps(name: str, offered: range) -> Any:
    return option(
        1,
        lambda state, given: read_steps(name, given, 1),
        extra=lambda state: sliders(name, getattr(state, name), offered),
    )


def read_padding(state: State, given: Any) -> Padding:
    """It keeps the form in which it was given, and so keeps its sliders."""
    edges = as_padding("conv2d", given)
    if edges is None:
        return "same"
    return edges if np.ndim(given) == 2 else read_steps("padding", given, 0)


def padding_controls(state: "Conv2dSettings") -> list[Control]:
    same = Control('"same" padding', "same", state.padding == "same")
    return [same] if same.value else [same, *sliders("padding", state.padding, range(4))]


def kernel_names(state: "Conv2dSettings") -> list[str]:
    """The first is the default."""
    return list(KERNELS) if state.weights is None else [YOURS, *KERNELS]


def read_kernel(state: "Conv2dSettings", given: object) -> str:
    names = kernel_names(state)
    return names[0] if given is None else as_choice("conv2d", "kernel", given, names)


def read_selected(state: "Conv2dSettings", given: object) -> Index:
    return () if given is None else as_ints("conv2d", "selected", given)


def selected_code(state: "Conv2dSettings") -> str:
    if not any(state.output):
        return ""
    return repr(state.output if any(state.output[:2]) else state.output[2:])


@dataclass(frozen=True, eq=False)
class Conv2dSettings(State):
    NAME = "conv2d"
    PRESETS: ClassVar = {
        "padding keeps the size": {"padding": 1},
        "a stride leaves a column over": {"stride": 2},
        '"same" pads the far end': {"padding": "same", "stride": 2, "selected": (1, 2)},
        "dilation spreads the window": {"dilation": 2, "padding": 1, "selected": (1, 1)},
        "three channels, two filters": {
            "x": THREE_CHANNELS,
            "weights": TWO_FILTERS,
            "bias": [1, -2],
        },
        "depthwise: a filter for each channel": {
            "x": THREE_CHANNELS,
            "weights": TWO_FILTERS[0, :, None],
            "groups": 3,
            "selected": (1, 0, 0),
        },
        "blur a photograph": EYE | {"kernel": "blur", "kernel_size": 5},
        "edges of a photograph": EYE | {"kernel": "vertical edges"},
    }
    SELECTION = ("selected", "channel")

    x: Images = option(None, read_x, code=lambda state: state.x.code)
    weights: Array | None = array_or_none("weights", resets=("kernel",))
    bias: Array | None = array_or_none("bias")
    stride: Ints = steps("stride", range(1, 5))
    padding: Padding = option(0, read_padding, extra=padding_controls)
    dilation: Ints = steps("dilation", range(1, 4))
    groups: int = integer(1, 1, MAX_CELLS)
    _: KW_ONLY
    kernel: str = option(None, read_kernel, offered=kernel_names, label="weights")
    kernel_size: int = integer(
        3,
        1,
        LARGEST,
        offered=lambda state: range(1, 6),
        applies=lambda state: state.kernel != YOURS,
    )
    channel: int = integer(0, None)
    selected: Index = option(None, read_selected, code=selected_code)

    @cached_property
    def run(self) -> Convolution:
        one_for_each_group = np.broadcast_to(1, (self.groups, 1, 1, 1))
        weights = one_for_each_group if self.weights is None else np.array(self.weights, ndmin=4)
        channels = weights.shape[1] if self.kernel == YOURS else 1
        maps, reading = as_maps(self.x, self.groups * channels)
        x = np.array(maps, ndmin=4, copy=None)
        if self.kernel != YOURS:  # there are as many filters as before, so the bias still fits
            channels, left_over = divmod(x.shape[1], self.groups)
            if left_over:
                raise OperatorError(
                    f"conv2d: groups is {self.groups}, "
                    f"but must divide the number of channels, {x.shape[1]}."
                )
            kernel = named_kernel(self.kernel, self.kernel_size)
            weights = np.tile(kernel, (len(weights), channels, 1, 1))
        steps = self.stride, self.padding, self.dilation
        return Convolution(x, weights, self.bias, steps, self.groups, reading)

    @property
    def result(self) -> Array:
        return self.run.result if self.x.values.ndim == 4 else self.run.result[0]

    @cached_property
    def output(self) -> Index:
        """The selected one: its image, filter, row and column."""
        return inside("conv2d", "selected", self.selected, self.run.result.shape)

    @property
    def channels(self) -> range:
        """Those of x that the selected filter reads: those of its group."""
        filters, channels, _, _ = self.run.weights.shape
        group = self.output[1] // (filters // self.groups)
        return range(group * channels, (group + 1) * channels)

    @property
    def input_channel(self) -> int:
        """The one in view."""
        return min(max(self.channel, self.channels[0]), self.channels[-1])

    @property
    def shown_channel(self) -> int:
        """The same, as the filter counts its own channels."""
        return self.channels.index(self.input_channel)

    def controls(self) -> list[Control | Button]:
        controls = [PLAY, *super().controls()]
        if self.has_run:
            (images, channels, _, _), filters = self.run.x.shape, len(self.run.weights)
            common = channels if self.weights is None else math.gcd(channels, filters)
            if self.kernel != YOURS and common > 1:  # the user's own weights fit only one count
                controls.append(Control("groups", "groups", self.groups, divisors(common)))
            controls += [
                Control("image", "image", self.output[0], range(images), "show"),
                Control("channel", "channel", self.input_channel, self.channels, "show"),
                Control("filter", "filter", self.output[1], range(filters), "show"),
            ]
        return controls

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if field == "image":
            return {"selected": (value, *self.output[1:])}
        if field == "filter":
            return {"selected": (self.output[0], value, *self.output[2:])}
        if field == "same":
            return {"padding": "same" if value else 0}
        name, _, part = field.partition(" ")  # such as "stride down"
        if part:
            now = getattr(self, name)
            return {name: np.reshape([*(by_part(now) | {part: value}).values()], np.shape(now))}
        return {field: value}
