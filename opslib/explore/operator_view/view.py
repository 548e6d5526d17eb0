"""explore.operator: a function's input and output, and which cells can change which."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

from numpy.typing import ArrayLike

from opslib.draw.canvas import Hit
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture, marked, no_tint
from opslib.explore.code_line import array_code, call, value_code
from opslib.explore.controls import Control
from opslib.explore.operator_view.experiment import Dependencies, find_dependencies
from opslib.explore.operator_view.settings import Setting
from opslib.explore.selection import inside
from opslib.explore.shell import Explorer
from opslib.explore.state import Keywords, State
from opslib.ops.checks import Array, Index, OperatorError, as_ints, brief

HEIGHT, MOST_LISTED = 400, 6
OWN_KEYWORDS = ("x", "selected")  # of `.update`, unless the function has one of that name


def operator(
    function: Callable[..., ArrayLike], x: ArrayLike, /, **options: object
) -> "OperatorExplorer":
    """A live picture of `function(x, **options)`, for an array of up to 256 cells.

    >>> import numpy as np
    >>> view = operator(np.cumsum, [[3, 9, 4], [8, 1, 7]], axis=[1, 0])
    >>> view.sources((1, 1))
    [(1, 0), (1, 1)]

    An option that is a range makes a slider, a list a menu, and a bool a checkbox. Anything else is
    passed as it is. What depends on what is found by experiment: each cell is set far higher, then
    far lower, and the function is called again.
    """
    settings = {name: Setting(name, None) for name in options}
    blank = OperatorState(function, x, settings, sys._getframe(1).f_globals)
    return OperatorExplorer(blank, dict.fromkeys(OWN_KEYWORDS) | options)


class OperatorExplorer(Explorer):
    def sources(self, index: int | Index) -> list[Index]:
        """Return the cells of x that can change this output, in reading order."""
        dependencies: Dependencies = self._model.state.run
        output, shape = as_ints("sources", "index", index), dependencies.result.shape
        is_inside = all(-size <= i < size for i, size in zip(output, shape, strict=False))
        if len(output) != len(shape) or not is_inside:
            raise OperatorError(f"sources: there is no output {output} in shape {shape}.")
        return dependencies.sources(output)


@dataclass(frozen=True, eq=False)
class OperatorState(State):
    NAME = "operator"
    KEYS = (
        "Point at an output to see the cells that can change it, or at a cell of x to see the "
        "outputs that it can change. Click an output, or use the arrow keys, to select it."
    )
    ARROW_PANELS = ("output",)

    function: Callable[..., object]
    x: object
    settings: Mapping[str, Setting]
    namespace: Mapping[str, object]  # of the caller, for the line of code
    selected: object = None

    def changed(self, /, **changes: Any) -> Self:
        """Apply the function's own keywords, which are not declared as options, and the rest."""
        given = changes.keys() & self.settings.keys()
        settings = {name: self.settings[name].updated(changes.pop(name)) for name in given}
        own = {name: value for name, value in changes.items() if value is not None}
        if settings:
            own["settings"] = {**self.settings, **settings}
        return super().changed(**own)

    @cached_property
    def run(self) -> Dependencies:
        if not callable(self.function):
            raise OperatorError(
                f"operator: the first argument is {brief(self.function)}, but must be the function "
                "itself, with no brackets: explore.operator(my_function, x)."
            )
        values = {name: setting.value for name, setting in self.settings.items()}
        return find_dependencies(partial(self.function, **values), self.x)

    @property
    def result(self) -> Array:
        return self.run.result[()]

    @property
    def output(self) -> Index:
        """The selected one."""
        return inside("operator", "selected", self.selected, self.run.result.shape)

    def make_panels(self) -> Iterator[Panel]:
        title = getattr(self.function, "__name__", "output")
        x = marked("x", self.run.x, dict.fromkeys(self.run.sources(self.output), "read"))
        output = marked(title, self.run.result, {self.output: "selected"})
        yield replace(x, name="input", tint=no_tint, groups=lambda cell: [cell])
        yield replace(output, name="output", groups=self.run.sources)

    def draw(self, picture: Picture) -> None:
        panels = list(self.panels.values())
        picture.row(panels, HEIGHT, [min(panel.matrix.shape[1], 12) + 3 for panel in panels])
        picture.legend({"selected": "selected", "read": "a cell that it depends on"})

    def sentence(self) -> str:
        x, result, _, failed = self.run
        cells = self.run.sources(self.output)
        listed = [f"x{list(cell) or ''} {self.numbers.equals(x[cell])}" for cell in cells]
        if len(listed) > MOST_LISTED:
            listed[MOST_LISTED:] = [f"and {len(listed) - MOST_LISTED} more"]
        subject = f"output{list(self.output) or ''} {self.numbers.equals(result[self.output])}"
        text = f"{subject} can be changed by {', '.join(listed)}."
        if not listed:
            text = f"No single cell of x changes {subject}."
        if failed:
            text += f" Some may be missing: {failed} of the {2 * x.size} experiments failed."
        return text

    def code(self) -> str:
        function = value_code(self.function, "function", self.namespace)
        arguments, updates = [function, array_code("x", self.run.x)], []
        for name, value, offered in self.settings.values():
            arguments.append(f"{name}={value_code(offered or value, name, self.namespace)}")
            if offered and value is not offered[0]:
                updates.append(f"{name}={value_code(value, name, self.namespace)}")
        if any(self.output):
            updates.append(f"selected={self.output}")
        return call("operator", arguments, updates)

    def controls(self) -> list[Control]:
        return [control for setting in self.settings.values() for control in setting.controls()]

    def keywords_for(self, field: str, value: Any) -> Keywords:
        return {field: self.settings[field].showing(value)}

    def clicked(self, hit: Hit) -> Self:
        """It bypasses our `changed`, since the function may have a keyword `selected`."""
        return super().changed(selected=hit.cell) if hit.panel == "output" else self
