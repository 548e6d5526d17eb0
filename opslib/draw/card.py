"""A card: a heading and paragraphs, as HTML that survives in a saved notebook and as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from opslib.draw.markup import render

BLUE, GREEN, RED, GREY = "#56a0d3", "#009e73", "#d55e00", "#999999"

# Only the bar has a colour, so the text follows the theme.
# The classes keep MathJax from reading text between two $ as TeX.
CARD = (
    '<div class="tex2jax_ignore mathjax_ignore" '
    'style="border-left:5px solid {{ card.colour }};padding:4px 12px;max-width:800px">'
    "<b>{{ card.heading }}</b>{% for part in card.parts %}{{ part.html }}{% endfor %}</div>"
)
PROSE = (  # even pieces are code
    '<p style="margin:6px 0">{% for piece in pieces %}'
    "{% if loop.index is odd %}{{ piece }}{% else %}<code>{{ piece }}</code>{% endif %}"
    "{% endfor %}</p>"
)
VERBATIM = '<pre style="margin:6px 0 6px 16px;white-space:pre-wrap">{{ text }}</pre>'


class Part(NamedTuple):
    text: str
    html: Markup


def prose(text: str) -> Part:
    """Return a paragraph. Text between backticks is shown as code."""
    return Part(text, render(PROSE, pieces=re.split(r"`([^`]+)`", text)))


def plain(text: str) -> Part:
    """Return a paragraph that is shown as it is, such as one that holds a user's names."""
    return Part(text, render(PROSE, pieces=[text]))


def verbatim(text: str) -> Part:
    indented = "\n".join(f"    {line}".rstrip() for line in text.splitlines())
    return Part(indented, render(VERBATIM, text=text))


@dataclass(frozen=True, repr=False)
class Card:
    heading: str
    parts: Sequence[Part]
    colour: str = BLUE

    def __repr__(self) -> str:
        texts = [part.text for part in self.parts if part.text]
        return "\n".join([self.heading, *texts])

    def _repr_html_(self) -> str:
        return str(render(CARD, card=self))
