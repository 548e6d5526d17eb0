"""Python reads the files beside a lesson as they were written, or someone is told why not."""

import json

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from opslib.commands.site.drive import READ_AS_JSON, why_unusable
from opslib.commands.site.lite import address_of, build_lite
from tests.commands.notebooks import save
from tests.site.student import PLAIN_HOST, Student

LESSON = "C++ & café=1;.ipynb"
INTACT = {
    "cp1252.csv": "café;5 €\r\n".encode("cp1252"),
    "bom.csv": "café\n".encode("utf-8-sig"),
    "utf16.txt": "café\n".encode("utf-16"),
    "utf8.py": "name = 'café'\n".encode(),
    "crlf.txt": b"a\r\nb\rc\x00",
    "no_extension": b"plain",
    "no_extension_binary": bytes(range(256)),
    "minus.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9"><!-- é€ --></svg>'.encode(),
    "empty.txt": b"",
    "package/__init__.py": b"",
    "levels.map": b"not JSON",
    "W.JSON": b"[1.0, 2.0]",
    "json.d/w.txt": b"[1.0, 2.0]",
    "é ü+&=;,:@'\"[]{}/ 名 +&=:.txt": b"odd name",
    # These two are laid out anew, and hold the same values.
    "labels.json": b'{"0": "caf\\u00e9",\n "1": [0.5, 1e-7, 9007199254740992], "b": null, "a": 1}',
    "shape.geojson": '["café"]'.encode(),
}
CHANGED = {
    "w.json": b"[1.0, 2.0]",
    "nested.geojson": b'{"a": [{"b": 1e3}]}',
    "long.json": b"9007199254740993",
    "order.json": b'{"2": 0, "1": 0}',
    "nan.json": b"[NaN]",
    "d.jsonl": b"1\n2\n",
    "empty.json": b"",
    "cp1252.json": '"café"'.encode("cp1252"),
    "w.json.gz": b"\x1f\x8b",
    "a #1.txt": b"a",
    "why?.txt": b"a",
    "a%20b.txt": b"a",
    "a\\b.txt": b"a",
    "space ": b"a",
    "#1/a.txt": b"a",
    ".hidden": b"a",
    "backup~": b"a",
    "module.pyc": b"a",
}
READ_ALL = f"""
import json, pathlib
def read(name):
    try:
        return pathlib.Path(name).read_bytes().hex()
    except OSError:
        return None
print(json.dumps({{name: read(name) for name in {[*INTACT, *CHANGED]}}}))
"""


def meaning(name, content):
    if READ_AS_JSON.search(name):
        return repr(json.loads(content.decode(errors="ignore")))
    return content


@pytest.fixture(scope="module")
def site(host, pyodide, tmp_path_factory):
    """Made with JupyterLite alone, since the command leaves out the files that would change."""
    scratch = tmp_path_factory.mktemp("scratch")
    files = scratch / "files"
    for name, content in (INTACT | CHANGED).items():
        (files / name).parent.mkdir(parents=True, exist_ok=True)
        (files / name).write_bytes(content)
    cells = [READ_ALL, "import utf8", "open('crlf.txt')", "import nowhere", "import opslib\n6 * 7"]
    cells.append(new_markdown_cell("![a drawing](minus.svg)"))
    lesson = save(files / LESSON, *cells, language_info={"name": "python"})
    lesson.write_text(json.dumps(nbformat.read(lesson, 4)))
    build_lite(host.folder / "files/run", "Files", files, pyodide, scratch)
    return f"{host.url}/files"


def test_the_build_knows_which_files_arrive(browser, site):
    with Student(browser, site) as student:
        student.page.goto(f"{site}/run/{address_of(LESSON)}")
        student.wait_for_notebook()
        student.run_at(0)
        arrived = json.loads(student.notebook().cells[0].outputs[0].text)
        missing = student.run("import nowhere")
        expect(missing).to_contain_text("No module named 'nowhere'")
        expect(missing).not_to_contain_text("service worker")
        student.cell("6 * 7")
        expect(student.page.get_by_alt_text("a drawing")).to_have_js_property("naturalWidth", 9)

    is_intact = {}
    for name, content in (INTACT | CHANGED).items():
        got = arrived[name]
        is_intact[name] = got is not None and (
            meaning(name, bytes.fromhex(got)) == meaning(name, content)
        )
    assert is_intact == dict.fromkeys(INTACT, True) | dict.fromkeys(CHANGED, False)
    for name, content in (INTACT | CHANGED).items():
        assert bool(why_unusable(name, content)) == (name in CHANGED), name


def test_a_refusal_gives_the_cause_and_the_remedy():
    assert why_unusable(LESSON, b'{"metadata": {"scale": 1.0}}') == ""
    assert "NaN" in why_unusable(LESSON, b'{"metadata": {"scale": NaN}}')
    assert "'#'" in why_unusable("C# & more.ipynb", b"{}")
    assert "'%'" in why_unusable("100%.txt", b"")
    assert "rename it to w.txt" in why_unusable("data/w.json", b"[1.0]")


def test_on_plain_http_a_missing_file_names_the_cause(browser, site):
    with Student(browser, site.replace("127.0.0.1", PLAIN_HOST)) as student:
        student.open(LESSON)
        for cell in ("import utf8", "open('crlf.txt')"):
            expect(student.run(cell)).to_contain_text("this page has no service worker")
        expect(student.run("6 * 7").locator(".jp-OutputArea")).to_contain_text("42")
