"""The one widget that every explorer shares. It shows a state, and passes events on to it."""

from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, TypeAlias

import traitlets

from opslib.draw.canvas import Canvas
from opslib.draw.markup import render
from opslib.explore.controls import NO_PRESET, PRESET, Button, Control, Toolbar, Upload
from opslib.explore.live import Live
from opslib.explore.model import ViewModel
from opslib.explore.state import Keywords, State
from opslib.ops.checks import OperatorError

Event: TypeAlias = dict[str, Any]  # JSON from the browser

SCREEN = Path(__file__).parent / "screen"
SCRIPTS = (
    "elements",
    "connection",
    "toolbar",
    "motion",
    "pointing",
    "gestures",
    "editor",
    "screen",
)
MAX_UPLOAD_BYTES = 50_000_000
STALE = "The last good picture: it does not show the input that was refused"
STILL = "{{ picture }}\n<p>{{ words }}</p>"


class Explorer(Live):
    """A live picture. It has `.result`, `.svg`, `.problem`, and `.update(**keywords)`."""

    _esm = "\n".join((SCREEN / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    _css = (SCREEN / "screen.css").read_text(encoding="utf-8")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, blank: State, keywords: Keywords) -> None:
        self._keywords = list(keywords)
        self._model = ViewModel(blank, keywords)
        self._first = None if self._model.problem else self._model.good
        self._toolbar = Toolbar()
        self._entered: Keywords = {}  # a preset, or unreadable text: shown until the next event
        self._drag_began: tuple[Any, Canvas] | None = None  # the state and its picture
        self._upload = bytearray()
        self._playing = False
        super().__init__(_view=self._as_json())
        self.on_msg(self._receive)

    @property
    def result(self) -> Any:
        """The operator's output for the picture on screen, or None if there is no picture."""
        return self._model.drawn.result if self._model.drawn else None

    @property
    def problem(self) -> str:
        """Why the latest input was refused, or "" if it was not."""
        return self._model.problem

    @property
    def svg(self) -> str:
        if not self._model.drawn:
            return Canvas().svg(self.problem)
        return self._model.drawn.canvas.svg(*self._caption())

    def update(self, /, **keywords: Any) -> None:
        """Change the view, with the keywords of its call. Bad input sets `.problem`."""
        for name in keywords:
            if name not in self._keywords:
                known = ", ".join(self._keywords)
                raise TypeError(f"update: there is no keyword {name!r}. There are: {known}.")
        self._playing, self._entered = False, {}
        self._toolbar.extras.clear()
        self._model.ask(keywords)
        self._view = self._as_json()

    def close(self) -> None:
        """Leave the page, and free the input. `.result` and `.svg` stay."""
        super().close()
        self._model.close()
        self._first = self._drag_began = None

    def _caption(self) -> tuple[str, str]:
        """The words under the picture, and the banner across it."""
        if self._model.drawn and not self.problem:
            return self._model.drawn.sentence, ""
        return self.problem, STALE

    def _still(self) -> tuple[str, str]:
        words, banner = self._caption()
        if not self._model.drawn:
            return render(STILL, picture="", words=words), f"{words}\nresult: None"
        html = render(STILL, picture=self._model.drawn.canvas.still(words, banner), words=words)
        return html, f"{words}\nresult: {self._model.good.result_text(self.result)}"

    def _as_json(self) -> dict[str, object]:
        state, drawn = self._model.state, self._model.drawn
        controls = list(state.controls())
        if presets := state.presets():
            controls.append(Control("preset", PRESET, NO_PRESET, [NO_PRESET, *presets]))
        controls.append(Button("Reset", "reset"))
        return {
            "svg": self.svg if drawn else "",
            "live": (drawn.canvas if drawn else Canvas()).live.as_json(),
            "sentence": drawn.sentence if drawn and not self.problem else "",
            "code": drawn.code if drawn and not self.problem else "",
            "problem": self.problem,
            "keys": state.KEYS,
            "toolbar": self._toolbar.describe(controls, self._model.refused | self._entered),
            "playing": state.PLAY_MILLISECONDS if self._playing else 0,
            "max_upload": MAX_UPLOAD_BYTES,
        }

    def _receive(self, _: object, event: Event, buffers: list[memoryview]) -> None:
        try:
            self._handle(event, buffers)
            self._view = self._as_json()
        except Exception as error:  # from a browser's event, it would otherwise show nowhere
            fault = f"This is a fault in opslib, not in your input: {error!r}"
            self._view = self._view | {"problem": fault, "playing": 0}
            raise
        finally:
            self.send("ready")  # the browser holds back further events until now

    def _handle(self, event: Event, buffers: list[memoryview]) -> None:
        model, was_playing = self._model, self._playing
        self._playing, self._entered = False, {}
        match event["type"]:
            case "key":
                model.act(lambda state: state.pressed(event["key"], event["shift"]))
            case "drag" if event.get("grip"):
                self._drag_box(event)
            case "click" | "drag":
                if model.drawn and (hit := model.drawn.canvas.hit(*event["at"])):
                    model.act(lambda state: state.clicked(hit))
            case "control":
                field = event["field"]
                self._use_control(field, self._toolbar.value_of(field, event["value"]))
            case "upload":
                self._take_upload(event, buffers)
            case "reset" if first := self._first:
                model.act(lambda _: first)
            case "play" if not was_playing:
                self._playing = model.drawn is not None
                model.act(lambda state: state.next_frame() or state.first_frame())
            case "tick" if was_playing:
                frame = model.good.next_frame()
                self._playing = frame is not None
                model.act(lambda state: frame or state)

    def _drag_box(self, event: Event) -> None:
        """Each move is measured from where the drag began, so that no rounding builds up."""
        if event["first"] and self._model.drawn:
            self._drag_began = self._model.good, self._model.drawn.canvas
        if self._drag_began:
            began, picture = self._drag_began
            drag = event["grip"], event["start"], event["at"], event["fine"]
            self._model.act(lambda _: began.dragged(picture, *drag))

    def _use_control(self, field: str, value: Any) -> None:
        state = self._model.state
        if field != PRESET:
            try:
                self._model.ask(state.keywords_for(field, value))
            except OperatorError as error:
                self._model.problem, self._entered = str(error), {field: value}
        elif value in state.presets():
            self._entered = {field: value}
            self._toolbar.extras.clear()
            self._model.ask(state.defaults() | dict(state.presets()[value]))

    def _take_upload(self, event: Event, buffers: list[memoryview]) -> None:
        """A file comes in pieces, since Jupyter drops the connection on a message above 10 MB."""
        if event["size"] > MAX_UPLOAD_BYTES:
            self._model.problem = (
                f"{self._model.state.NAME}: {event['name']} has {event['size']:,} bytes, "
                f"above the limit of {MAX_UPLOAD_BYTES:,}."
            )
            return
        self._upload[event["offset"] :] = b"".join(buffers)
        if len(self._upload) == event["size"]:
            self._use_control(event["field"], Upload(event["name"], bytes(self._upload)))
            self._upload.clear()


def explorer(kind: type[State]) -> Callable[..., Explorer]:
    """The public function of an explorer. It has the state's options, name and docstring."""
    parameters = []
    for field in fields(kind):
        if field.name in kind.options():
            passing = Parameter.KEYWORD_ONLY if field.kw_only else Parameter.POSITIONAL_OR_KEYWORD
            parameters.append(Parameter(field.name, passing, default=field.default))
    signature = Signature(parameters)

    def start(*args: object, **kwargs: object) -> Explorer:
        try:
            given = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"explore.{kind.NAME}{signature}: {error}") from None
        given.apply_defaults()
        return Explorer(kind(), given.arguments)

    start.__name__ = start.__qualname__ = kind.NAME
    start.__module__ = kind.__module__
    start.__doc__ = kind.__doc__
    vars(start)["__signature__"] = signature
    return start
