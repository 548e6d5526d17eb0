"""One saved notebook as the body of a handout, which needs no other file."""

import mimetypes
import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup
from nbformat import NotebookNode

from opslib.commands import CommandError, complain
from opslib.commands.check_calls import check_calls
from opslib.commands.export.outputs import Renderer, code_html, data_uri, output_html, saved_picture
from opslib.commands.export.questions import ASK, saved_question, without_questions
from opslib.commands.export.solutions import find_solutions
from opslib.commands.notebooks import code_cells_of, is_silenced, read_notebook
from opslib.commands.page import fill
from opslib.draw.markup import render

CONTENTS = "index.html"
ELSEWHERE = re.compile(r"[a-z][a-z+.-]*:|//", re.IGNORECASE)  # how the address of no file begins
OUTPUT = '<div class="output">{{ output }}</div>'
SOLUTION = '<div class="solution"><p><b>A worked solution of {{ name }}</b></p>{{ code }}</div>'
SEE_NOTE = '<p class="on-paper"><i>{{ summary }}: see note {{ number }}, at the end.</i></p>'


def page_name(stem: str) -> str:
    if f"{stem}.html".casefold() == CONTENTS:
        return f"{stem}-lesson.html"
    return f"{stem}.html"


def parse(html: str) -> BeautifulSoup:
    """This also closes each tag that was left open."""
    return BeautifulSoup(f"<div>{html}", "html.parser")


class Handout:
    """Has the `file` to write, a `title`, and the lesson as `html` and as a `notebook`.

    `pages` has the page of each lesson of the folder. `named` collects the files that it links to.
    """

    def __init__(self, path: Path, pages: dict[str, str], with_solutions: bool) -> None:
        self.path = path
        self.file = pages[path.name]
        self.notebook = read_notebook(path)
        self.named: set[str] = set()
        self._pages = pages
        self._with_solutions = with_solutions
        self._renderer = Renderer(self.warn)
        self._headings: list[Tag] = []
        self._questions: list[dict[str, object]] = []
        self._folds: list[tuple[Markup, Markup]] = []

        code_cells = code_cells_of(self.notebook)
        if code_cells and not any(cell.execution_count for cell in code_cells):
            self.warn("it was saved without being run. For its outputs, run `opslib refresh`")
        self._uses_opslib = any("opslib" in cell.source for cell in code_cells)
        try:
            self._solutions = find_solutions(code_cells if with_solutions else [], path)
        except CommandError as error:
            raise CommandError(f"it was run for its solutions, but {error}") from None

        parts = []
        for cell in self.notebook.cells:
            if cell.cell_type == "markdown":
                parts.append(self._markdown_cell(cell))
            elif cell.cell_type == "code":
                parts += self._code_cell(cell)
        if self._questions:
            parts.append(fill("answers.html", questions=self._questions))
        if self._folds:
            parts.append(fill("notes.html", folds=self._folds))
        self.html = Markup("\n").join(parts)
        first = min(self._headings, key=lambda heading: heading.name, default=None)
        self.title = first.get_text().strip("¶ \n") if first else path.stem

    def warn(self, warning: str) -> None:
        complain(f"{self.path}: warning: {warning}.")

    def _markdown_cell(self, cell: NotebookNode) -> Markup:
        soup = self._self_contained(self._renderer.markdown(cell.source), cell)
        for tag in soup.select("script, style"):  # as Jupyter does
            tag.decompose()
        self._headings += soup.select("h1, h2, h3")
        # On paper nobody can click, and a fold may answer the question just above it.
        for summary in soup.select("details:not(:has(details)) > summary"):
            words = Markup(summary.decode_contents())
            content = Markup("".join(map(str, summary.next_siblings)))
            self._folds.append((words, content))
            fold = summary.parent or summary
            fold.insert_after(parse(render(SEE_NOTE, summary=words, number=len(self._folds))))
            fold.wrap(soup.new_tag("div", attrs={"class": "on-screen"}))
        return Markup(soup.decode())

    def _code_cell(self, cell: NotebookNode) -> list[Markup]:
        parts = []
        has_asked = any(map(saved_question, cell.outputs))
        view = cell.metadata.get("jupyter")
        if not (isinstance(view, dict) and view.get("source_hidden")):  # collapsed in JupyterLab
            parts.append(code_html(without_questions(cell.source, has_asked)))
        if self._uses_opslib and ASK.search(cell.source) and not has_asked:
            self.warn("a question was not saved with its answer. Run `opslib refresh` on it")

        for output in cell.outputs:
            if question := saved_question(output):
                self._questions.append(question)
                number, code = len(self._questions), code_html(str(question["code"]))
                parts.append(fill("question.html", number=number, question=question, code=code))
            elif not is_silenced(output, cell) and (shown := output_html(output, self._renderer)):
                parts.append(render(OUTPUT, output=Markup(self._self_contained(shown, cell))))
        for call in check_calls(cell.source):
            if worked := self._solutions.pop(call.name or call.variable, None):
                parts.append(render(SOLUTION, name=worked.exercise, code=code_html(worked.source)))
        return parts

    def _self_contained(self, html: str, cell: NotebookNode) -> BeautifulSoup:
        soup = parse(html)
        for tag in soup.select("[src]:not(script, [src^='data:'])"):
            tag["src"] = self._embedded(str(tag["src"]), cell.get("attachments", {}))
        for tag in soup.select("a[href]"):
            tag["href"] = self._linked(str(tag["href"]))
        if self._with_solutions:
            for tag in soup.select("details.opslib-source"):
                tag["open"] = ""
        return soup

    def _embedded(self, address: str, attachments: NotebookNode) -> str:
        name = unquote(address)
        path = self.path.parent / name
        kind = mimetypes.guess_type(name)[0] or ""
        if name.startswith("attachment:"):
            if picture := saved_picture(attachments.get(name.removeprefix("attachment:"), {})):
                return picture
        elif not ELSEWHERE.match(address):
            self.named.add(name)
            if kind.startswith("image/") and os.path.isfile(path):
                return data_uri(kind, path.read_bytes())
        self.warn(f"{name} is left out: it is no picture in its cell or beside the notebook")
        return address

    def _linked(self, address: str) -> str:
        file, sign, anchor = address.partition("#")
        if not file or ELSEWHERE.match(address):
            return address
        name = unquote(file).removeprefix("./")
        self.named.add(name)
        if name in self._pages:
            return quote(self._pages[name]) + sign + anchor
        self.warn(f"the link to {name} is dead in a handout, since that is none of these lessons")
        return address
