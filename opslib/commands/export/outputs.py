"""Markdown, code and saved outputs as HTML that needs no script."""

import base64
import re
from collections.abc import Callable
from html import unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import Converter
from markupsafe import Markup
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from opslib.commands import CommandError
from opslib.draw.markup import render
from opslib.explore.live import VIEW

CODE_STYLE = HtmlFormatter().get_style_defs(".highlight")
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
PICTURE = '<img src="{{ source }}" alt="{{ words }}"{% if width %} width="{{ width }}"{% endif %}>'
# What matplotlib's calls and `interact` leave under a cell. On paper it means nothing.
LEFT_OVER = re.compile(r"\[?<(matplotlib\.|function )[^\n]*>[,\]]?$|interactive\(children=", re.M)
# TeX that Jupyter knows and latex2mathml does not, with its nearest equal.
SIMPLER_TEX = {
    r"\\label\{.*?\}|\\nonumber|\\notag|\\(begin|end)\{equation\*?\}": "",
    r"(\\begin|\\end)\{(align|aligned|split|eqnarray)\*?\}": r"\1{align*}",
    r"(\\begin|\\end)\{(gather|gathered|multline)\*?\}": r"\1{matrix}",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"\\renewcommand": r"\\newcommand",
}
# Jupyter finds TeX before it reads Markdown or HTML. nbconvert does it after, and misses these.
TEX_IN_HTML = re.compile(
    r"<(code|pre|script|style)\b.*?</\1>|</?\w[^>]*>"
    r"|(?<!\\)(?P<signs>\$\$?)(?P<tex>(?:(?!</)[^$])+)(?P=signs)",  # within one element
    re.DOTALL,
)
TEX_IN_A_ROW = re.compile(r"\$[^\s$][^$\n]*(?<!\s)\$(?!\d)")  # and not two prices
FOLD_IN_A_LINE = re.compile(r"(?<=[^\s`]) +(?=<details>(?!.*</details>))")


def with_bars_spelled(row: re.Match[str]) -> str:
    """In a table, the bar of $P(a|b)$ would end the column."""
    return TEX_IN_A_ROW.sub(lambda tex: re.sub(r"(?<!\\)\|", r"\\vert{}", tex[0]), row[0])


class Renderer(IPythonRenderer):
    """nbconvert's Markdown, with TeX as MathML. One serves a lesson, whose macros it remembers."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(escape=False)
        self.warn = warn
        self.converter = Converter()

    def markdown(self, text: str) -> Markup:
        text = FOLD_IN_A_LINE.sub("\n\n", text)  # or it would end with its paragraph
        text = re.sub(r"^\|.*", with_bars_spelled, text, flags=re.MULTILINE)
        try:
            return Markup(MarkdownWithMath(renderer=self).render(text))
        except Exception as error:  # only libraries run here, on the author's text
            raise CommandError(f"its Markdown cannot be shown ({error})") from None

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # nbconvert would refuse the whole lesson for one lost attachment

    def block_html(self, html: str) -> str:
        return TEX_IN_HTML.sub(self.typeset, html) + "\n"

    def typeset(self, found: re.Match[str]) -> str:
        if not found["tex"]:
            return found[0]
        return self.mathml(unescape(found["tex"]), "block" if found["signs"] == "$$" else "inline")

    def inline_math(self, body: str) -> str:
        return self.mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return self.mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def mathml(self, typed: str, display: str) -> str:
        tex = typed
        for pattern, simpler in SIMPLER_TEX.items():
            tex = re.sub(pattern, simpler, tex)
        self.converter.display = display
        try:
            formula = self.converter.convert_to_element(tex)
            for element in formula.iter():
                if element.tag == "mi" and re.match(r"\\\w|&$", element.text or ""):
                    raise ValueError(element.text)  # it passes on what it does not know
                element.text = unescape(element.text or "")
        except Exception:  # each of the library's errors has a class of its own
            self.warn(f"the TeX {' '.join(typed.split())} cannot be typeset, and is shown as typed")
            return render("<code>{{ typed }}</code>", typed=typed)
        del formula.attrib["xmlns"]  # in a heading, nbconvert would turn it into a prefix
        return tostring(formula, encoding="unicode", method="html")


def code_html(source: str) -> Markup:
    if not source.strip():
        return Markup()
    return Markup(highlight(source, PythonLexer(), HtmlFormatter()))


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def saved_picture(data: NotebookNode) -> str:
    """The address of the picture in an output or an attachment, or "" if there is none."""
    for kind in PICTURE_TYPES:
        if kind in data and data[kind].lstrip().startswith("<"):  # an output's SVG is plain text
            return data_uri(kind, data[kind].encode())
        if kind in data:
            return f"data:{kind};base64,{data[kind].strip()}"
    return ""


def output_html(output: NotebookNode, renderer: Renderer) -> Markup:
    """The richest form of an output that needs no script."""
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    if "text/html" in data:
        return Markup(data["text/html"])  # it is the author's, and the page's policy stops scripts
    if source := saved_picture(data):
        sizes = [output.metadata.get(kind) for kind in PICTURE_TYPES]
        width = next((size.get("width") for size in sizes if isinstance(size, dict)), None)
        return render(PICTURE, source=source, words=text, width=width)
    if typed := data.get("text/markdown") or data.get("text/latex"):
        return renderer.markdown(typed)
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    if not text or VIEW in data or (data and LEFT_OVER.match(text)):
        return Markup()
    last_lines = [line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")]  # progress
    return render("<pre>{{ text }}</pre>", text=strip_ansi("\n".join(last_lines)))
