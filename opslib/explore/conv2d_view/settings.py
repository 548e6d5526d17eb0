"""How explore.conv2d reads the operator's arguments, and their controls."""

from typing import Any, TypeAlias

from opslib.explore.code_line import array_code
from opslib.explore.controls import Control
from opslib.explore.conv2d_view.kernels import KERNELS
from opslib.explore.conv2d_view.source import EXAMPLE
from opslib.explore.images import Images, read_images
from opslib.explore.options import AnyState, option
from opslib.ops.checks import Array, OperatorError, as_array, as_choice, as_ints

Steps: TypeAlias = int | tuple[int, ...]  # one for both directions, or one for each
DIRECTIONS = ("down", "across")
YOURS = "yours"  # in the menu of kernels


def read_x(state: AnyState, given: object) -> Images:
    if isinstance(given, Images):
        return given
    x = read_images("conv2d", "x", EXAMPLE if given is None else given, EXAMPLE)
    if not 2 <= x.values.ndim <= 4:
        raise OperatorError(
            f"conv2d: x has shape {x.values.shape}, but must be H×W, C×H×W or N×C×H×W."
        )
    return x


def array(name: str, **more: Any) -> Any:
    """An option that is an array, or None."""

    def read(state: AnyState, given: object) -> Array | None:
        return None if given is None else as_array("conv2d", name, given).copy()

    def code(state: AnyState) -> str:
        value = getattr(state, name)
        return "" if value is None else array_code(name, value)

    return option(None, read, code=code, **more)


def steps(name: str, slider: range, **more: Any) -> Any:
    """An integer with a slider, or a pair with two. It starts at the least that is allowed."""

    def read(state: AnyState, given: object) -> Steps:
        numbers = as_ints("conv2d", name, given, slider.start)
        return numbers[0] if len(numbers) == 1 else numbers

    def controls(state: AnyState) -> list[Control]:
        value = getattr(state, name)
        if isinstance(value, int):
            return [Control(name, name, value, slider)]
        return [
            Control(direction, f"{name} {direction}", number, slider, name)
            for direction, number in zip(DIRECTIONS, value, strict=True)
        ]

    return option(slider.start, read, controls=controls, **more)


def kernel_names(state: AnyState) -> list[str]:
    """The first is the default."""
    return list(KERNELS) if state.weights is None else [YOURS, *KERNELS]


def read_kernel(state: AnyState, given: object) -> str:
    names = kernel_names(state)
    return names[0] if given is None else as_choice("conv2d", "kernel", given, names)


def kernel_menu(state: AnyState) -> list[Control]:
    return [Control("weights", "kernel", state.kernel, kernel_names(state), "kernel")]
