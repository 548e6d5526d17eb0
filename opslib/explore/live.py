"""A widget that leaves a still picture behind, and goes when its cell is run again."""

from collections import defaultdict
from typing import Any

import anywidget
from IPython.core.getipython import get_ipython
from IPython.display import display

from opslib.draw.markup import render

VIEW = "application/vnd.jupyter.widget-view+json"

# Of the widget and its still, this style shows one. A trusted notebook keeps it, and would
# otherwise show a dead widget as "model not found".
STILL = (
    '<div class="opslib-still"><style>'
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .opslib-still)"
    ":not(:has(.opslib-live:not(.jupyter-widgets-disconnected))),"
    ".jp-OutputArea-child:has(.opslib-live:not(.jupyter-widgets-disconnected))"
    "+.jp-OutputArea-child:has(.opslib-still),"
    ".output_area:has(.opslib-live)+.output_area:has(.opslib-still){display:none}</style>"
    '{{ content }}<p class="opslib-note"><small>{{ note }}</small></p></div>'
)

# For each cell, the widgets that it made or showed, and in which of its runs.
by_cell: defaultdict[str, dict["Live", str]] = defaultdict(dict)


class Live(anywidget.AnyWidget):
    """Displays as two outputs: the widget, and a still that is hidden while the widget lives."""

    STILL_NOTE = "This is a still. Run the cells down to here to make it live."

    def __init__(self, **traits: object) -> None:
        super().__init__(**traits)
        self.add_class("opslib-live")
        self._join_running_cell()

    def _still(self) -> tuple[str, str]:
        """HTML for people, as Markup, and plain text with the numbers for nbval."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._still()[1]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        for widget in (self.layout, self):
            widget.open()  # again, if its cell was run again while a variable kept it
        content, text = self._still()
        return {
            VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "text/html": str(render(STILL, content=content, note=self.STILL_NOTE)),
            "text/plain": text,
        }

    def _ipython_display_(self) -> None:
        self._join_running_cell()
        bundle = self._repr_mimebundle_()
        live = {VIEW: bundle.pop(VIEW), "text/plain": ""}  # nbconvert warns without a text
        # In Colab, anywidget's metadata asks for the widget's script to be loaded.
        _, metadata = super()._repr_mimebundle_() or ({}, {})
        display(live, metadata=metadata, raw=True)
        display(bundle, raw=True)

    def close(self) -> None:
        """Leave the page. ipywidgets and IPython let go of it, so only a variable can keep it."""
        if self.comm is None:
            return
        self.layout.close()  # a widget too, with a comm of its own
        super().close()
        # ipywidgets has covered a method with None: in version 8 the first, and in 7 the second.
        self.__dict__.pop("_repr_mimebundle_", None)
        self.__dict__.pop("_ipython_display_", None)
        for widgets in by_cell.values():
            widgets.pop(self, None)
        forget_output(self)

    def __del__(self) -> None:
        """Only a closed widget can be collected, so there is nothing left to do."""

    def _join_running_cell(self) -> None:
        kernel = getattr(get_ipython(), "kernel", None)
        request = kernel.get_parent() if kernel else {}
        cell = request.get("metadata", {}).get("cellId")
        if cell is None:  # not in a notebook, or in one whose cells have no ids
            return
        run = request["header"]["msg_id"]
        by_cell[cell][self] = run
        replaced = [widget for widget, its_run in by_cell[cell].items() if its_run != run]
        for widget in replaced:
            del by_cell[cell][widget]
            if not any(widget in widgets for widgets in by_cell.values()):
                Live.close(widget)


def forget_output(value: object) -> None:
    """IPython keeps every cell's last value for ever, as `Out[7]` and `_7`."""
    shell = get_ipython()
    if shell is None:
        return
    outputs = shell.user_ns["_oh"]
    for count in [count for count, output in outputs.items() if output is value]:
        del outputs[count]
        shell.user_ns.pop(f"_{count}", None)
        shell.user_ns_hidden.pop(f"_{count}", None)
