"""The HTML pages of handouts and reports. They run no script and load nothing."""

from pathlib import Path

from markupsafe import Markup

from opslib.draw.markup import render

TEMPLATES = Path(__file__).with_name("templates")


def template_text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def fill(template: str, /, **values: object) -> Markup:
    return render(template_text(template), **values)


def page(title: str, body: Markup, style: str = "") -> bytes:
    style_sheet = Markup(template_text("page.css") + style)
    html = fill("page.html", title=title, style=style_sheet, body=body)
    return f"{html}\n".encode(errors="backslashreplace")  # a file's name may not be Unicode
