"""explore.step: replay any function's run, line by line and cell by cell."""

import sys
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Self

from opslib.draw.canvas import Hit
from opslib.draw.numbers import Numbers
from opslib.draw.picture import Picture
from opslib.explore import code_line
from opslib.explore.controls import PLAY, Button, Control
from opslib.explore.options import option
from opslib.explore.shell import Explorer
from opslib.explore.state import Presets, State
from opslib.ops.checks import OperatorError, as_int
from opslib.stepper import record
from opslib.stepper.array_panel import ArrayPanels
from opslib.stepper.callables import checked_call
from opslib.stepper.phrases import describe, printable, write
from opslib.stepper.picture import Layout
from opslib.stepper.replay import Replay
from opslib.stepper.sentence import sentence

BUTTONS = (
    Button("Start", "key", "Home", "go"),
    Button("Back", "key", "ArrowLeft", "go"),
    Button("Forward", "key", "ArrowRight", "go"),
    Button("Next write", "key", "ArrowDown", "go"),
    PLAY,
)
EXAMPLE = (3, 9, 4, 1, 6)


def running_totals(x: list[int]) -> list[int]:
    totals = [0] * len(x)
    total = 0
    for i in range(len(x)):
        total += x[i]
        totals[i] = total
    return totals


def step(function: object = running_totals, /, *args: object, **kwargs: object) -> Explorer:
    """Run `function(*args, **kwargs)`, and replay the run line by line.

    >>> def total(x):
    ...     running = 0
    ...     for value in x:
    ...         running += value
    ...     return running
    >>> stepper = step(total, [3, 9, 4])
    >>> stepper.update(step=4)
    >>> stepper
    Step 4 of 9. Line 3 reads x[1] = 9 and sets value = 9.
    result: 16

    Steps count from 1, and −1 is the last. `.result` is what the function returned, or None if it
    did not. Its own helpers are entered, and libraries are not. For an operator, pass
    `impl="loop"`. A run is cut short after 5,000 steps. An array of over 2**18 cells is not drawn,
    nor is a list of over 4,096. Your arguments stay as they were. Globals change as in any call.
    """
    is_example = function is running_totals and not args and not kwargs
    given = (list(EXAMPLE),) if is_example else args
    try:
        replay = Replay(record(function, *given, **kwargs))
    except OperatorError as error:
        return Explorer(NothingToStep(str(error)), {"step": None})
    namespace = sys._getframe(1).f_globals
    named = [("function", function), *named_arguments(function, args)]
    codes = [code_line.value_code(value, name, namespace) for name, value in named]
    codes += [f"{k}={code_line.value_code(value, k, namespace)}" for k, value in kwargs.items()]
    return Explorer(StepState(replay, Layout(replay), [] if is_example else codes), {"step": None})


def named_arguments(function: object, args: tuple[object, ...]) -> list[tuple[str, object]]:
    """Pair each with its parameter. From Python 3.14, `inspect.signature` evaluates annotations."""
    call = checked_call(function)
    code = call.func.__code__
    names = code.co_varnames[len(call.args) : code.co_argcount]
    return list(zip_longest(names[: len(args)], args, fillvalue="value"))


def read_step(state: "StepState", given: object) -> int | None:
    if given is None:
        return None
    step = as_int("step", "step", given)
    if not 1 <= abs(step) <= state.count:
        raise OperatorError(
            f"step: there is no step {step}. This run has steps 1 to {state.count}."
        )
    return step if step > 0 else step + state.count + 1


@dataclass(frozen=True, eq=False)
class NothingToStep(State):
    NAME = "step"
    KEYS = ""

    reason: str
    step: object = None

    def picture(self) -> Picture:
        raise OperatorError(self.reason)


@dataclass(frozen=True, eq=False)
class StepState(State):
    NAME = "step"
    KEYS = (
        "← → step (Shift skips helpers), ↑ ↓ go from write to write, Space plays. "
        "Click a cell or a line to go to its step. Point at a cell to see the lines that touch it, "
        "and the cells that were read on the way to writing it."
    )
    PLAY_MILLISECONDS = 500

    replay: Replay
    layout: Layout
    arguments: list[str]  # as code
    step: int | None = option(None, read_step)  # counted from 1

    @property
    def count(self) -> int:
        return len(self.replay.steps)

    @property
    def number(self) -> int:
        """The step, counted from 0."""
        return self.replay.first_shown if self.step is None else self.step - 1

    @cached_property
    def shown(self) -> ArrayPanels:
        return ArrayPanels(self.replay, self.number)

    def going_to(self, number: int) -> Self:
        return self.changed(step=number + 1)

    @property
    def result(self) -> object:
        return self.replay.recording.result

    def result_text(self, result: object) -> str:
        try:
            return printable(super().result_text(result))
        except Exception:  # a learner's own `__str__`, or an integer too long to print
            return write(describe(result), Numbers())

    def picture(self) -> Picture:
        return self.layout.draw(self.shown)

    def sentence(self) -> str:
        return sentence(self.replay.recording, self.number, self.shown.numbers)

    def code(self) -> str:
        if self.number == self.replay.first_shown:
            return code_line.call(self.NAME, self.arguments)
        return code_line.call(self.NAME, self.arguments, [f"step={self.number + 1}"])

    def presets(self) -> Presets:
        candidates = {
            "the first exception": self.replay.find(lambda step: step.raises)[:1],
            "the last write": self.replay.writing[-1:],
            "the end": [self.count - 1],
        }
        presets = {}
        for name, numbers in candidates.items():
            if numbers and numbers[0] != self.replay.first_shown:
                presets[name] = {"step": numbers[0] + 1}
        return presets

    def controls(self) -> list[Control | Button]:
        slider = Control("step", "step", self.number + 1, range(1, self.count + 1), "go")
        return [*BUTTONS, slider]

    def clicked(self, hit: Hit) -> Self:
        if hit.panel == "line":
            return self.going_to(self.replay.step_for_line(hit.cell[0], self.number))
        array = self.shown.arrays[int(hit.panel)]
        return self.going_to(self.replay.step_for_cell(array, hit.cell, self.number))

    def pressed(self, key: str, shift: bool) -> Self:
        return self.going_to(self.replay.step_for_key(key, shift, self.number))

    def next_frame(self) -> Self | None:
        if self.number == self.count - 1:
            return None
        return self.going_to(self.number + 1)

    def first_frame(self) -> Self:
        return self.going_to(0)
