"""An explorer without a browser: a frozen state, events that give a new one, and a picture."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from opslib.draw.canvas import Hit
from opslib.draw.numbers import Numbers, array_text
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture, numbers_for
from opslib.explore import code_line
from opslib.explore.controls import Button, Control
from opslib.explore.options import Option
from opslib.explore.selection import moved

Keywords: TypeAlias = dict[str, Any]
Presets: TypeAlias = Mapping[str, Mapping[str, object]]


@dataclass(frozen=True, eq=False)
class State:
    """Its fields are the explorer's options, and then whatever else it remembers."""

    NAME: ClassVar[str]
    KEYS: ClassVar[str]  # what Help says
    PRESETS: ClassVar[Presets] = {}
    PLAY_MILLISECONDS: ClassVar[int] = 700
    ARROW_PANELS: ClassVar[tuple[str, ...]] = ()  # Enter passes the arrow keys round these
    SELECTION: ClassVar[tuple[str, ...]] = ("selected", "step")  # `run` does not depend on these

    panel: str = field(default="", kw_only=True)  # the one that was last given the arrow keys

    def __init_subclass__(cls) -> None:
        """Turn each declared option into a field with its default, ready for `@dataclass`."""
        for name, option in vars(cls).items():
            if isinstance(option, Option):
                option.name = name
                setattr(cls, name, field(default=option.default, metadata={"option": option}))

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    @classmethod
    def defaults(cls) -> Keywords:
        return {name: option.default for name, option in cls.options().items()} | {"panel": ""}

    def changed(self, /, **changes: Any) -> Self:
        """Return a new state, in clean form. Input that cannot be read is an OperatorError."""
        options = self.options()
        resets: Keywords = {}
        for name in changes.keys() & options.keys():
            resets |= {stale: getattr(type(self), stale) for stale in options[name].resets}
        changes = resets | changes
        state, is_affected = replace(self, **changes), False
        for name, option in options.items():
            is_affected |= name in changes  # an option depends only on those before it
            if is_affected:
                clean: Keywords = {name: option.read(state, getattr(state, name))}
                state = replace(state, **clean)
        if self.has_run and changes.keys() <= {"panel", *self.SELECTION}:
            vars(state)["run"] = self.run  # so that a key or a click computes nothing again
        return state

    # What is shown

    @cached_property
    def run(self) -> Any:
        """The operator's work on the whole input."""
        raise NotImplementedError

    @property
    def has_run(self) -> bool:
        return "run" in vars(self)

    @property
    def result(self) -> Any:
        return self.run

    def result_text(self, result: object) -> str:
        """Return the result for the still's plain text, which nbval compares."""
        if isinstance(result, np.ndarray | np.number | float):
            array = np.asarray(result)
            if array.dtype.kind in "biuf":
                return array_text(array)
        return str(result)

    def make_panels(self) -> Iterable[Panel]:
        return ()

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {panel.name: panel for panel in self.make_panels()}

    @cached_property
    def numbers(self) -> Numbers:
        """The one format for the picture and the sentence."""
        return numbers_for(self.panels.values())

    def draw(self, picture: Picture) -> None:
        raise NotImplementedError

    def picture(self) -> Picture:
        picture = Picture(self.numbers)
        self.draw(picture)
        if not picture.live.cursor and (panel := self.panels.get(self.active)):
            picture.live.cursor = picture.targets.get(Hit(panel.name, panel.focus or ()))
        return picture

    def sentence(self) -> str:
        """Return the arithmetic of the selection, with the real numbers."""
        raise NotImplementedError

    def code(self) -> str:
        """Return the line that recreates this view. The first option needs no keyword."""
        arguments = []
        for position, (name, option) in enumerate(self.options().items()):
            if value := option.as_code(self):
                arguments.append(f"{name}={value}" if position else value)
        return code_line.call(self.NAME, arguments)

    def presets(self) -> Presets:
        """Return the cases worth seeing: for each name, the keywords of a call."""
        return self.PRESETS

    def controls(self) -> Sequence[Control | Button]:
        """These are also shown for input that the operator refuses, so they must not run it."""
        controls: list[Control | Button] = []
        for option in self.options().values():
            if option.applies(self):
                controls += option.controls(self)
        return controls

    # What the user does

    def keywords_for(self, field: str, value: Any) -> Keywords:
        """Return what a control asks for. Most set the option of their own name."""
        return {field: value}

    def selecting(self, hit: Hit) -> Keywords:
        """Return the keywords that select a cell."""
        return {}

    def arrow_panels(self) -> tuple[str, ...]:
        with_focus = [name for name, panel in self.panels.items() if panel.focus is not None]
        return tuple(name for name in self.ARROW_PANELS if name in with_focus)

    @property
    def active(self) -> str:
        """The panel that has the arrow keys."""
        names = self.arrow_panels()
        return self.panel if self.panel in names else next(iter(names), "")

    def clicked(self, hit: Hit) -> Self:
        panel = hit.panel if hit.panel in self.arrow_panels() else self.panel
        return self.changed(panel=panel, **self.selecting(hit))

    def pressed(self, key: str, shift: bool) -> Self:
        """`key` is the browser's name for it, after "Alt+" if that is held."""
        if not self.active:
            return self
        if key == "Enter":
            names = self.arrow_panels()
            return self.changed(panel=names[(names.index(self.active) + 1) % len(names)])
        panel = self.panels[self.active]
        return self.clicked(Hit(panel.name, moved(panel.focus or (), panel.values.shape, key)))

    def first_frame(self) -> Self:
        """Return where Play begins, if it is pressed when there is no next frame."""
        return self

    def next_frame(self) -> Self | None:
        """Return what Play shows next, or None at the end."""
        return None
