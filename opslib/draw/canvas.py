"""An SVG picture under construction, which also knows what lies under a point."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

from opslib.draw.colours import Tint
from opslib.draw.geometry import Area, Point
from opslib.draw.interaction import Interaction
from opslib.draw.markup import render
from opslib.ops.checks import Index

WIDTH, MARGIN = 800, 8
STYLE_SHEET = (Path(__file__).parent / "picture.css").read_text(encoding="utf-8")
STYLE = STYLE_SHEET.replace("\n", "")
FONT_SIZE, NOTE_SIZE, LINE = 13, 12, 18
LETTER_WIDTHS = dict.fromkeys(" .,:;()[]'/fijlrt", 0.36) | dict.fromkeys("−≈×+=→↓mw", 0.86)
ANCHORS = {"mid": 0.5, "end": 1}  # how much of a text lies to the left of its x
ARROW_HEAD = 7
OWN_MARKS = {
    "positive": "above 0: stronger is larger",
    "negative": "below 0",
    "window": "the numbers shown below",
}
SVG = "http://www.w3.org/2000/svg"

# In em, so that it grows with the page's text in presentation mode.
STILL = (
    '<img src="data:image/svg+xml,\n{{ source }}"\nalt="{{ description }}"\n'
    'style="width:57.15em;max-width:100%">'
)
# What would end the attribute, or mean something else in it or in a URL. The rest stays readable.
QUOTED = re.compile(r'["&#%?\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]')


class Hit(NamedTuple):
    panel: str
    cell: Index


class Canvas:
    """800 px wide, and as tall as what is drawn. A style is a list of classes from picture.css."""

    def __init__(self) -> None:
        self.parts: list[str] = []  # each is one whole element
        self.written: list[Area] = []  # which lines must go round
        self.styles: set[str] = set()  # of the shapes so far, for the legend
        self.live = Interaction()
        self.height = 0.0

    def _add(self, part: str, bottom: float = 0, style: str = "") -> None:
        self.parts.append(part)
        self.styles.add(style)
        self.height = max(self.height, bottom)

    def text(self, x: float, y: float, text: object, style: str = "") -> None:
        """Write a line whose middle is at `y`."""
        width = text_width(str(text), NOTE_SIZE if "note" in style else FONT_SIZE)
        left = x - width * sum(ANCHORS.get(word, 0) for word in style.split())
        self.written.append(Area(left, y - NOTE_SIZE / 2, width, NOTE_SIZE))
        self.digits((x, y), str(text), style)
        self.height = max(self.height, y + LINE / 2)

    def digits(self, centre: Point, text: str, style: str = "") -> None:
        """Write a cell's text. This is `text` without the measuring, for the many."""
        kind = f" class='{style}'" if style else ""
        x, y = centre
        self.parts.append(f"<text x='{x:.0f}' y='{y:.0f}'{kind}>{html.escape(text, False)}</text>")

    def rect(self, area: Area, style: str) -> None:
        self._add(f"<rect {geometry(area)} class='{style}'/>", area.bottom, style)
        if style == "padding":  # stripes in two corners, clear of the digits
            x, y, right, bottom = area.x, area.y, area.right, area.bottom
            for share in (0.17, 0.34):
                size = share * min(area.width, area.height)
                self.line([(x, y + size), (x + size, y)], "hatch")
                self.line([(right - size, bottom), (right, bottom - size)], "hatch")

    def fill(self, area: Area, tint: Tint) -> None:
        paint = f"fill='#{bytes(tint.colour).hex()}' fill-opacity='{tint.opacity:.2f}'"
        self._add(f"<rect {geometry(area)} {paint}/>", area.bottom)

    def path(self, steps: str, style: str) -> None:
        self._add(f"<path d='{steps}' class='{style}'/>", style=style)

    def line(self, points: list[Point], style: str) -> None:
        self.path("M" + "L".join(f"{x:.4g} {y:.4g}" for x, y in points), style)

    def dot(self, centre: Point, radius: float, style: str = "dot") -> None:
        x, y = centre
        self._add(f"<circle cx='{x:.4g}' cy='{y:.4g}' r='{radius:g}' class='{style}'/>", y, style)

    def image(self, area: Area, uri: str) -> None:
        self._add(f"<image {geometry(area)} preserveAspectRatio='none' href='{uri}'/>", area.bottom)

    def arrow(self, start: Point, end: Point, style: str = "arrow") -> None:
        self.line([start, end], style)
        self.arrow_head(start, end, style)

    def arrow_head(self, start: Point, end: Point, style: str) -> None:
        tip = complex(*end)
        back = complex(*start) - tip
        back *= ARROW_HEAD / abs(back)
        corners = [tip + back * (1 + 0.55j), tip, tip + back * (1 - 0.55j)]
        self.line([(corner.real, corner.imag) for corner in corners], style)

    @contextmanager
    def _inside(self, tag: str, attributes: str) -> Iterator[None]:
        start = len(self.parts)
        yield
        self.parts[start:] = [f"<{tag} {attributes}>{''.join(self.parts[start:])}</{tag}>"]

    def group(self, style: str) -> AbstractContextManager[None]:
        """What is drawn inside the `with` shares this style."""
        return self._inside("g", f"class='{style}'")

    def moving(
        self, key: str, area: Area, origin: Area | None = None
    ) -> AbstractContextManager[None]:
        """What is drawn inside the `with` lies in `area`, and travels there from where the same key
        was in the picture before. If the key is new, it comes from `origin`."""
        self.live.places[key] = area
        if origin:
            self.live.origins[key] = origin
        return self._inside("g", f"data-key='{escape(key)}'")

    @contextmanager
    def clipped(self, area: Area) -> Iterator[None]:
        """What is drawn inside the `with` is cut off at the area's edges."""
        height, view = self.height, " ".join(f"{value:.4g}" for value in area)
        with self._inside("svg", f"{geometry(area)} viewBox='{view}'"):
            yield
        self.height = height

    def legend(self, meanings: Mapping[str, str], remark: str = "") -> None:
        """Under everything so far, explain those of these styles that the picture uses."""
        meanings = {**meanings, **OWN_MARKS, **meanings}  # the caller's come first, and win
        entries = [(style, words) for style, words in meanings.items() if style in self.styles]
        if remark:
            entries.append(("", remark))
        x, y = float(MARGIN), self.height + LINE
        self.height = y + LINE / 2
        with self.group("legend"):
            for style, words in entries:
                indent = 24 if style else 0
                width = indent + text_width(words, NOTE_SIZE)
                if x + width > WIDTH:
                    x, y = MARGIN, y + LINE + 4
                if "dot" in style:
                    self.dot((x + 9, y), 4, style)
                elif style:
                    self.rect(Area(x, y - 8, 18, 16), style)
                self.text(x + indent, y, words, "note")
                x += width + 14

    def svg(self, description: str, banner: str = "") -> str:
        """With a `banner`, the picture is faded, and those words lie across it.

        Each element has a line of its own, so that the browser can keep those that are unchanged.
        """
        height, parts = round(self.height + MARGIN), self.parts
        if banner:
            words = f"<text x='{WIDTH / 2}' y='14' class='mid bold banner'>{escape(banner)}</text>"
            parts = [f"<g opacity='.3'>{''.join(parts)}</g>", words]
        size = f"width='{WIDTH}' height='{height}'"
        lines = [
            f"<svg xmlns='{SVG}' class='op' role='img' viewBox='0 0 {WIDTH} {height}' {size}>",
            f"<desc>{escape(description)}</desc>",
            f"<style>{STYLE}</style>",
            f"<rect {size} class='paper'/>",
            *parts,
            "</svg>",
        ]
        return "\n".join(line.replace("\n", "&#10;") for line in lines)

    def still(self, description: str, banner: str = "") -> Markup:
        """Return it as an <img>: the one form of SVG that a notebook shows before it is trusted.

        Each tag and style rule has a line of its own, so that a small change is a small diff.
        """
        lines = self.svg("", banner).replace("<desc></desc>\n", "").replace("><", ">\n<")
        lines = lines.replace(STYLE, f"\n{STYLE_SHEET}")
        source = Markup(QUOTED.sub(lambda found: quote(found[0]), lines))
        return render(STILL, source=source, description=description)


def geometry(area: Area) -> str:
    x, y, width, height = area
    return f"x='{x:.4g}' y='{y:.4g}' width='{max(width, 0):.4g}' height='{max(height, 0):.4g}'"


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """Estimate it for a wide font, since the reader's own is not known."""
    return size * sum(LETTER_WIDTHS.get(letter, 0.64) for letter in text)


def shortened(text: str, width: float, size: float = FONT_SIZE) -> str:
    text = text[: int(width)]
    while len(text) > 1 and text_width(text, size) > width:
        text = text[:-2] + "…"
    return text
