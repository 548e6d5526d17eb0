"""The controls above a picture. A state describes them, and the browser builds them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple


class Control(NamedTuple):
    """A range of options makes a slider, and other options a menu. With no options, a bool makes a
    checkbox and a str a text box.

    A value outside the options is added to them, and stays there. Controls with the same `group`
    stand together, under that name.
    """

    label: str
    field: str
    value: Any
    options: Sequence[Any] | None = None
    group: str = ""


class Button(NamedTuple):
    """A "key" button presses the key `field`. An "upload" button sets `field` to an `Upload`."""

    label: str
    kind: Literal["key", "play", "reset", "upload"]
    field: str = ""
    group: str = ""


PLAY, PHOTO_BUTTON = Button("Play", "play"), Button("Your photo…", "upload", "upload")
PRESET, NO_PRESET = "(preset)", "Presets…"  # the field of that menu, and its first entry


class Upload(NamedTuple):
    """A file that the user chose."""

    name: str
    content: bytes


class Toolbar:
    """The controls that are on screen."""

    def __init__(self) -> None:
        self.shown: dict[str, Control] = {}
        self.extras: defaultdict[str, list[Any]] = defaultdict(list)  # values outside the options

    def describe(
        self, controls: Sequence[Control | Button], asked: Mapping[str, object]
    ) -> list[tuple[str, list[dict[str, object]]]]:
        """Return named boxes of controls. Each shows what was `asked` of it, if the type fits."""
        boxes: dict[str, list[dict[str, object]]] = {"": []}
        for control in controls:
            if isinstance(control, Button):
                described = control._asdict()
            elif isinstance(control.options, range) and len(control.options) < 2:
                continue  # there is nothing to choose
            else:
                if control.field in asked and type(asked[control.field]) is type(control.value):
                    control = control._replace(value=asked[control.field])
                self.shown[control.field] = self._with_extras(control)
                described = as_json(self.shown[control.field])
            stands_first = control.field in ("", PRESET)  # Play, the presets and Reset
            name = control.group or ("" if stands_first else control.label)
            boxes.setdefault(name, []).append(described)
        return list(boxes.items())

    def value_of(self, field: str, sent: Any) -> Any:
        """Return the value that the browser has set. For a menu, it sends the option's number."""
        options = self.shown[field].options if field in self.shown else None  # a cell's editor
        return options[min(sent, len(options) - 1)] if isinstance(options, list) else sent

    def _with_extras(self, control: Control) -> Control:
        options, extras = control.options, self.extras[control.field]
        if options is None:
            return control
        if control.value not in options and control.value not in extras:
            extras.append(control.value)
        if isinstance(options, range):
            ends = [options[0], options[-1], *extras]
            return control._replace(options=range(min(ends), max(ends) + 1, options.step))
        missing = [value for value in extras if value not in options]
        return control._replace(options=[*options, *missing])


def as_json(control: Control) -> dict[str, object]:
    label, field, value, options, group = control
    described = {"label": label, "field": field, "value": value, "group": group}
    if isinstance(options, range):
        ends = {"min": options[0], "max": options[-1], "step": options.step}
        return described | ends | {"kind": "slider"}
    if options is not None:
        menu = {"options": [str(option) for option in options], "value": options.index(value)}
        return described | menu | {"kind": "menu"}
    return described | {"kind": "checkbox" if isinstance(value, bool) else "text"}
