"""Use an explorer as a browser would, without one."""

from xml.etree import ElementTree

import numpy as np

import opslib
from opslib import explore
from tests.explore.reading import Picture, number


def shown(widget):
    return widget._view


def send(widget, buffers=(), **event):
    widget._receive(None, event, list(buffers))


def described(widget):
    return {c["label"]: c for _, box in shown(widget)["toolbar"] for c in box}


class Handle:
    """A control on screen, known by its label. Setting `.value` uses it."""

    def __init__(self, widget, label):
        self.widget, self.label = widget, label

    def __getattr__(self, name):  # kind, field, group, min, max
        return described(self.widget)[self.label][name]

    @property
    def options(self):
        return self.widget._toolbar.shown[self.field].options

    @property
    def value(self):
        return self.widget._toolbar.shown[self.field].value

    @value.setter
    def value(self, value):
        sent = self.options.index(value) if self.kind == "menu" else value
        send(self.widget, type="control", field=self.field, value=sent)

    def click(self):
        send(self.widget, type=self.kind, key=self.field, shift=False)

    def upload(self, name, content):
        about = {"field": self.field, "name": name, "size": len(content), "offset": 0}
        send(self.widget, [content], type="upload", **about)


def controls(widget):
    """The explorer's own controls."""
    labels = [label for label in described(widget) if label not in ("preset", "Reset")]
    return {label: Handle(widget, label) for label in labels}


def values(widget):
    settable = ("slider", "menu", "checkbox", "text")
    return {label: c.value for label, c in controls(widget).items() if c.kind in settable}


def presets(widget):
    return described(widget).get("preset", {}).get("options", [])[1:]


def choose_preset(widget, name):
    Handle(widget, "preset").value = name


def reset(widget):
    Handle(widget, "Reset").click()


def press(widget, *keys, shift=False):
    for key in keys:
        send(widget, type="key", key=key, shift=shift)


def canvas(widget):
    return widget._model.drawn.canvas


def click(widget, panel, cell):
    send(widget, type="click", at=canvas(widget).areas(panel)[cell].centre)


def texts_of(widget, panel):
    """The text in each cell of a panel that has any."""
    texts, found = Picture(widget).texts, {}
    for cell, area in canvas(widget).areas(panel).items():
        if inside := [text.text for text in texts if area.holds(text.x, text.y)]:
            found[cell] = " ".join(inside)
    return found


def written(widget, panel):
    return {cell: number(text) for cell, text in texts_of(widget, panel).items()}


def marked(widget, panel, style):
    """The cells of a panel that lie in a mark, or hold one, in reading order."""
    rects = Picture(widget).marked(style)

    def has_mark(area):
        x, y = area.centre
        inside = any(rect.x < x < rect.right and rect.y < y < rect.bottom for rect in rects)
        return inside or any(
            area.holds(*rect.centre) and rect.width <= area.width for rect in rects
        )

    return sorted(cell for cell, area in canvas(widget).areas(panel).items() if has_mark(area))


def marked_values(widget, panel, style):
    values = written(widget, panel)
    return [values[cell] for cell in marked(widget, panel, style)]


def lit_by(widget, panel, cell):
    """The cells that light up when this one is pointed at, as (panel, cell)."""
    point, drawn = canvas(widget).areas(panel)[cell].centre, canvas(widget)
    lit = set()
    for sides in drawn.live.links:
        pointed = [side for side in sides if any(area.holds(*point) for area in side)]
        if pointed:
            lit |= {area for side in sides if side is not pointed[0] for area in side}
    return {hit for hit, area in drawn.targets.items() if any(a.holds(*area.centre) for a in lit)}


def play(widget):
    """Press Play, and yield at each frame until it stops."""
    send(widget, type="play")
    while shown(widget)["playing"]:
        yield
        send(widget, type="tick")


def recreated(widget, **names):
    """The explorer that the line of code under this one makes."""
    names = {"np": np, "opslib": opslib, "explore": explore} | names
    *statements, last = shown(widget)["code"].split("; ")
    exec("\n".join(statements), names)
    return eval(last, names)


def sweep(widget):
    """Set every menu, slider and checkbox to each of its values in turn, and yield after each."""
    for name in sorted(values(widget)):
        control = controls(widget)[name]
        if control.kind == "text":
            continue
        if control.kind == "slider":
            settings = [*control.options[:-1][:16], control.options[-1]]
        else:
            settings = control.options or (True, False)
        before = control.value
        for value in settings:
            control.value = value
            assert not shown(widget)["problem"], (name, value)
            ElementTree.fromstring(widget.svg)
            yield values(widget)
        control.value = before


def on_map(widget, x, y):
    """Where a point of the box's map is drawn. Cell 2 runs from 2 to 3."""
    grid = canvas(widget).grid("input")
    return grid.x(x), grid.y(y)


def drag(widget, grip, start, end, fine=False):
    """From one point of the map to another, by way of a third, which must leave no trace."""
    start, points = on_map(widget, *start), [on_map(widget, 3, 3), on_map(widget, *end)]
    for point in points:
        first = point is points[0]
        send(widget, type="drag", grip=grip, start=start, at=point, fine=fine, first=first)
