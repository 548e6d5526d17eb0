"""`opslib site`, up to where JupyterLite takes over. tests/site has the rest."""

import json
import os
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from opslib.commands import CommandError, site
from opslib.commands.site import companions
from opslib.commands.site.pyodide import CORE, FOR_PICTURES, LOCK, NEEDED
from opslib.commands.site.wheels import pack_wheels
from tests.commands.notebooks import checked, save


def build_lite(output, title, files, *_):
    """Of JupyterLite, only its own page, the files, and its list of them."""
    (output / "api/contents").mkdir(parents=True)
    (output / "index.html").write_text("JupyterLite")
    listing = {"content": [{"path": path} for path in files_in(files)]}
    (output / "api/contents/all.json").write_text(json.dumps(listing))
    files.rename(output / "files")


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An instructor's folder."""
    monkeypatch.setattr(site, "require_extra", lambda: None)
    monkeypatch.setattr(site, "build_lite", build_lite)
    folder = tmp_path / "my course"
    save(folder / "week 1 & é.ipynb", new_markdown_cell("# `<b>`Pooling\n[on](two.ipynb)"))
    save(folder / "two.ipynb", "# resnet.load()")
    return folder


@pytest.fixture
def publish(opslib, course):
    """Returns the status, what was said, and the files beside the two lessons under Run."""

    def run(*options):
        status, said = opslib("site", course / "site", "--from", course, *options)
        return status, said, files_in(course / "site/run/files") - {"two.ipynb", "week 1 & é.ipynb"}

    return run


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_each_lesson_can_be_read_and_run(opslib, course, tmp_path):
    save(course / "three.ipynb", "from opslib import resnet\nmodel = resnet.load()")
    assert opslib("site", tmp_path / "out", "--from", course)[0] == 0
    front = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    name = "week%201%20%26%20%C3%A9"
    assert f'"read/{name}.html"' in front and f'index.html?path={name}.ipynb"' in front
    assert "&lt;b&gt;Pooling" in front and "<b>Pooling" not in front
    assert "path=two.ipynb" in front
    assert "read/three.html" in front and "path=three" not in front and "reading only" in front
    handout = (tmp_path / "out/read/week 1 & é.html").read_text(encoding="utf-8")
    assert 'href="../index.html"' in handout and 'href="two.html"' in handout
    for lesson in course.iterdir():
        published = nbformat.read(tmp_path / "out/run/files" / lesson.name, 4)
        assert published.cells == nbformat.read(lesson, 4).cells
    assert (tmp_path / "out/.nojekyll").is_file()


def test_a_cell_that_needs_the_model_becomes_text_and_the_rest_runs(opslib, course, tmp_path):
    cell = nbformat.v4.new_code_cell("print(resnet.load())", metadata={"tags": ["needs-model"]})
    cell.outputs = [nbformat.v4.new_output("stream", text="<b>ResNet</b>\n````\n")]
    save(course / "three.ipynb", "x = 1", cell)
    assert opslib("site", tmp_path / "out", "--from", course)[0] == 0
    assert "path=three" in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    live, read = nbformat.read(tmp_path / "out/run/files/three.ipynb", 4).cells
    assert (live.cell_type, live.source, read.cell_type) == ("code", "x = 1", "markdown")
    assert "cannot run on this site" in read.source
    assert "\n    print(resnet.load())\n" in read.source
    assert read.source.endswith("\n\n    <b>ResNet</b>\n    ````\n")  # indented, so it stays text


USED = {
    "_helpers.py": "from layers import conv\nopen('by module.txt')",
    "by module.txt": "",
    "layers/__init__.py": "",
    "layers/conv.py": "from . import pad\nfrom ..top import n\nPath(__file__).parent / 'w.npy'",
    "layers/pad.py": "",
    "layers/w.npy": "",
    "top.py": "",
    "data/a.csv": "",
    "data/b.csv": "",
    "lib/timed.py": "",
    "script.py": "",
    "pictures/a map.png": "",
    "syllabus.pdf": "",
}
UNUSED = ["grades.csv", "submissions.zip", "data/c.csv", "layers/answers.py", "in/bo.ipynb.txt"]


def test_only_what_the_lessons_use_is_published(publish, course):
    write(course, USED | dict.fromkeys([*UNUSED, ".git/config", "__pycache__/top.pyc"], "secret"))
    save(
        course / "two.ipynb",
        new_markdown_cell("![](<pictures/a map.png>) [it](syllabus.pdf), not submissions.zip"),
        "import _helpers  # not 'grades.csv'\nread('./data/a.csv'), Path('data') / 'b.csv'",
        "%%time\nsys.path.append('lib')\nimport timed",
        "%run script.py",
        "os.listdir('.'), os.listdir('in')",
    )
    for _ in range(2):  # the second time, the first site lies among the lessons
        status, said, files = publish()
    assert status == 0 and files == set(USED)
    assert set(re.findall("Also published: (.*)", said)) == set(USED)
    assert set(re.findall("  left out: (.*)", said)) == set(UNUSED)

    added = publish("--include", "*.zip", "--include", "data")[2] - set(USED)
    assert added == {"submissions.zip", "data/c.csv"}
    assert publish()[2] == set(USED)
    for pattern in ["*.xlsx", "**.xlsx", "../*", "/*", ""]:
        assert "matches no file" in publish("--include", pattern)[1]


def test_private_files_stay_though_they_are_named(opslib, publish, course, tmp_path):
    answer = 'check("largest", my_largest)'
    save(course / "Ann Lee - lesson.ipynb", checked("largest", "failed", source=answer))
    save(course / "solved.ipynb", checked("largest", "passed", source=answer, time=None))
    save(course / "cleared.ipynb", f"def my_largest(values):\n    return 1\n{answer}")
    save(course / "in/bo/lesson.ipynb", checked("largest", "passed"))
    save(course / "clicked.ipynb", 'ask("start.round")', opslib_predictions=[{"format": 1}])
    opslib("report", course / "in", "--csv", course / "class.csv", "--html", course / "class.html")
    opslib("export", course / "out", "--from", course / "solved.ipynb", "--solutions")
    write(tmp_path, {"x.png": "secret", "my course/.env": "secret"})
    (course / "link.txt").symlink_to(tmp_path / "x.png")
    (course / "up").symlink_to(tmp_path)
    reasons = {
        "Ann Lee - lesson.ipynb": "someone's results",
        "solved.ipynb": "someone's results",
        "cleared.ipynb": "someone's results or answers",
        "in/bo/lesson.ipynb": "someone's results",
        "clicked.ipynb": "someone's results",
        "class.csv": "a class report",
        "class.html": "a class report",
        "out/solved.html": "a handout",
        ".env": "hidden",
        "link.txt": "outside",
        "up/x.png": "outside",
        "../x.png": "outside",
    }
    save(course / "two.ipynb", repr(list(reasons)))

    status, said, files = publish("--include", "**/*.*")
    assert status == 0 and files == set()
    for name, reason in reasons.items():
        assert re.search(f"{name.removeprefix('..')}: left out: .*{reason}", said), name
    assert "Ann" not in (course / "site/index.html").read_text(encoding="utf-8")
    assert len(files_in(course / "site/read")) == 2
    assert publish("--include", "link.txt", "--include", "solved.ipynb")[2] == {
        "link.txt",
        "solved.ipynb",
    }


def test_a_lesson_with_a_stub_or_with_code_to_start_from_is_published(publish, course):
    stub = 'def my_largest(values):\n    ...\ncheck("largest", my_largest)'
    start = stub.replace("...", "return 0")
    save(course / "stub.ipynb", stub)
    save(course / "start.ipynb", checked("largest", "failed", source=start, time=None))
    _, said, files = publish()
    assert files == {"stub.ipynb", "start.ipynb"} and "Lesson: stub.ipynb" in said


def test_what_cannot_be_served_is_named_with_its_remedy(publish, course):
    write(course, {"w.json": "[1.0, 2.0]", "a #1.txt": "", "broken.ipynb": "text"})
    save(course / "two.ipynb", "open('w.json'), open('a #1.txt')")
    save(course / "C# & more.ipynb", "1")
    status, said, files = publish()
    assert status == 1 and files == set() and "broken.ipynb: left out" in said
    for name in ["w.json", "a #1.txt", "C# & more.ipynb"]:
        assert re.search(f"{name}: not available under Run: .* rename it", said)
    front = (course / "site/index.html").read_text(encoding="utf-8")
    assert "read/C%23" in front and "path=C" not in front


def test_a_new_site_replaces_only_the_earlier_one(opslib, course, tmp_path, monkeypatch):
    out = tmp_path / "out"
    write(course, {"ann/a.csv": ""})
    opslib("site", out, "--from", course, "--include", "ann")
    mine = dict.fromkeys(["CNAME", "read/syllabus.pdf", "run/a.txt", "run/files/b.csv"], "mine")
    write(out, mine)
    (course / "week 1 & é.ipynb").unlink()
    assert opslib("site", out, "--from", course)[0] == 0
    ours = {"index.html", ".nojekyll", "read/two.html", "run/files/two.ipynb"}
    ours |= {"run/index.html", "run/api/contents/all.json"}
    assert files_in(out) == ours | set(mine) and not (out / "run/files/ann").exists()

    write(course, {"b.csv": "new"})
    save(course / "three.ipynb", "3")
    status, said = opslib("site", out, "--from", course, "--include", "b.csv")
    assert status == 1 and "b.csv is not as this command made it" in said

    def fail(*_):
        raise CommandError("JupyterLite could not build the site")

    monkeypatch.setattr(site, "build_lite", fail)
    assert opslib("site", out, "--from", course)[0] == 1
    assert files_in(out) == ours | set(mine)
    assert {(out / name).read_text() for name in mine} == {"mine"}
    assert "three" not in (out / "index.html").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name != "posix", reason="it reads modes")
def test_a_site_has_ordinary_permissions(publish, course, monkeypatch):
    def build_privately(output, *arguments):  # as all in a temporary folder is, on Windows
        build_lite(output, *arguments)
        for path in [output, *output.rglob("*")]:
            path.chmod(0o700)

    monkeypatch.setattr(site, "build_lite", build_privately)
    publish()
    modes = {path.stat().st_mode for path in (course / "site").rglob("*")}
    assert modes == {course.stat().st_mode, (course / "two.ipynb").stat().st_mode}


def test_refusals_lose_nothing(opslib, course, tmp_path, monkeypatch):
    write(tmp_path, {"home/run/index.html": "mine", "edited/index.html": "mine"})
    opslib("site", tmp_path / "out", "--from", course)
    write(course, {"large.txt": "0" * 10_000})
    monkeypatch.setattr(companions, "MOST_BYTES", 10_000)
    before = files_in(tmp_path)
    for folder, source, reason, *options in [
        ("home", course, "index.html is not as this command made it"),
        ("edited", course, "index.html is not as this command made it"),
        ("out", tmp_path / "out/run", "needs another folder"),
        (course, course, "needs another folder"),
        (".", course, "needs another folder"),
        ("new", course / "two.ipynb", "is not a folder"),
        ("new", tmp_path / "home", "holds no notebooks"),
        ("new", course, "above the limit", "--include", "large.txt"),
    ]:
        status, said = opslib("site", tmp_path / folder, "--from", source, *options)
        assert status == 1 and reason in said
    assert files_in(tmp_path) == before


def test_a_pyodide_folder_is_refused_without_numpy_and_warned_of_without_pillow(
    opslib, course, tmp_path, monkeypatch
):
    constants = SimpleNamespace(PYODIDE_VERSION="1.2.3")  # the extra may not be installed
    monkeypatch.setitem(sys.modules, "jupyterlite_pyodide_kernel.constants", constants)
    folder = tmp_path / "pyodide"
    packages = {name: {"file_name": f"{name}.whl"} for name in NEEDED + FOR_PICTURES}
    write(folder, dict.fromkeys([*CORE, *(f"{name}.whl" for name in packages)], ""))
    (folder / LOCK).write_text(json.dumps({"packages": packages}))
    for file, expected in ("pillow.whl", 0), ("numpy.whl", 1), ("pyodide.mjs", 1):
        (folder / file).unlink()
        status, said = opslib("site", tmp_path / "out", "--from", course, "--pyodide", folder)
        assert status == expected and f"lacks {file.removesuffix('.whl')}" in said


def test_says_how_to_get_jupyterlite(opslib, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "find_spec", lambda name: None)
    status, said = opslib("site", tmp_path / "out")
    assert status == 1 and "python3 run.py site" in said and not (tmp_path / "out").exists()


def test_the_wheels_hold_the_course_and_it_starts_without_the_picture_libraries(tmp_path):
    wheels = pack_wheels(tmp_path / "wheels")
    for wheel in wheels:
        zipfile.ZipFile(wheel).extractall(tmp_path / "unpacked")
    script = """
import sys
sys.modules["PIL"] = sys.modules["matplotlib"] = None  # an import of either now fails
from opslib import course, data, explore
import anywidget, ipywidgets, psygnal
assert all("unpacked" in module.__file__ for module in (course, anywidget, ipywidgets, psygnal))
print(explore.reduce([1, 2]).result, len(data.digits()[0]))"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "unpacked")
    assert said.split() == [b"3", b"1797"]
    assert sum(wheel.stat().st_size for wheel in wheels) < 1_500_000
