"""An instructor's own folder, a site that is published again, and where Python comes from."""

import hashlib
import json
import shutil
import zipfile

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from opslib.cli import main
from opslib.commands import PACKAGE
from opslib.commands.site.pyodide import FOR_PICTURES, LOCK
from opslib.commands.site.wheels import write_wheel
from tests.commands.notebooks import read_rows, save
from tests.site.student import Student, wait_until

MODULE = '''
from opslib.course import Exercise

def output_size(n, kernel):
    """Return how many windows fit."""
    return n - kernel + 1

def forgets_the_first(n, kernel):
    """You count the <moves>."""
    return n - kernel

sizes = Exercise(output_size, [(5, 3), (7, 2)], mistakes=[forgets_the_first])
'''
IMPORTS = "from opslib.course import check\nfrom pooling import sizes"
STUB = "def my_output_size(n, kernel):\n    ...\n\ncheck(sizes, my_output_size)"
ANSWER = STUB.replace("...", "return n - kernel")
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Makes Chromium like a browser in which Python cannot pause.
NO_PAUSING = "delete WebAssembly.Suspending; delete WebAssembly.promising;"


def write_course(folder, edition):
    text = new_markdown_cell(f"# Pooling, {edition} edition\n![a cat](pictures/cat.png)")
    for name in ("week 1.ipynb", "week 2.ipynb"):
        save(folder / name, text, IMPORTS, STUB, "while True: pass", kernelspec=KERNELSPEC)
    (folder / "pooling.py").write_text(MODULE)
    (folder / "pictures").mkdir(exist_ok=True)
    shutil.copy(PACKAGE / "data/cat.png", folder / "pictures")


def test_an_instructors_course_is_published_twice(browser, publish, tmp_path):
    write_course(tmp_path / "course", "first")
    with Student(browser, publish(tmp_path / "course", "own")) as student:
        student.open("week 1.ipynb")
        expect(student.page.get_by_alt_text("a cat")).to_have_js_property("naturalWidth", 288)
        student.run("import")
        student.type_over("check(", ANSWER)
        expect(student.run("check(")).to_contain_text("You count the <moves>.")

        # Nothing stops a loop outside a check, but a restart does, and costs no work.
        student.start_at(student.index_of("while True"))
        student.type_over("import", f"{IMPORTS}  # typed meanwhile")
        student.choose("Kernel", "Restart Kernel…")
        student.page.get_by_role("dialog").get_by_role("button", name="Confirm").click()
        student.wait_for_restart()
        student.run("import")
        expect(student.run("check(")).to_contain_text("You count the <moves>.")
        student.wait_until_saved()

        write_course(tmp_path / "course", "second")
        publish(tmp_path / "course", "own")
        heading = student.page.locator(".jp-Notebook h1")
        student.open("week 2.ipynb")
        expect(heading).to_contain_text("second edition")
        student.open("week 1.ipynb")
        expect(heading).to_contain_text("first edition")
        expect(student.cell("import")).to_contain_text("typed meanwhile")
        student.download(tmp_path / "class" / "bo")
    assert student.elsewhere == []

    assert main(["report", str(tmp_path / "class"), "--csv", str(tmp_path / "class.csv")]) == 0
    row = read_rows(tmp_path / "class.csv")["bo"]
    assert row["sentences"] == "output_size: You count the <moves>."


@pytest.fixture(scope="module")
def default_site(host, tmp_path_factory):
    """A site made without --pyodide."""
    folder = tmp_path_factory.mktemp("course")
    cells = [
        "from pyodide.ffi import can_run_sync\ncan_run_sync()",
        # Pyodide would itself wait for an import that it can see in the cell.
        "import importlib\nimportlib.import_module('matplotlib._pocketfft_umath').fft",
    ]
    save(folder / "a.ipynb", *cells)
    assert main(["site", str(host.folder / "default"), "--from", str(folder)]) == 0
    return f"{host.url}/default"


class Cdn:
    """Answers in place of the host from which JupyterLite takes Pyodide, inside the browser.

    Its lock file is the distribution's, but for the digest of matplotlib. That file is a stand-in
    with one compiled module of NumPy's, and it comes only once `deliver` is called.
    """

    def __init__(self, pyodide, scratch, first_lines):
        self.first_lines = first_lines
        self.folder = pyodide
        self.lock = json.loads((pyodide / LOCK).read_bytes())
        entries = self.lock["packages"]
        self.files = {package: entries[package]["file_name"] for package in FOR_PICTURES}
        with zipfile.ZipFile(pyodide / entries["numpy"]["file_name"]) as numpy:
            (name,) = [name for name in numpy.namelist() if "/_pocketfft_umath." in name]
            files = {name.replace("numpy/fft", "matplotlib"): numpy.read(name)}
        files["matplotlib/__init__.py"] = b""
        self.stand_in = write_wheel(scratch, "matplotlib", "0", files)
        entries["matplotlib"]["sha256"] = hashlib.sha256(self.stand_in.read_bytes()).hexdigest()
        self.held = []

    def answer(self, route):
        name = route.request.url.rpartition("/")[2]
        if name == LOCK:
            route.fulfill(json=self.lock)
        elif name == "pyodide.mjs":
            script = self.first_lines + (self.folder / name).read_text(encoding="utf-8")
            route.fulfill(body=script, content_type="text/javascript")
        elif name == self.files["matplotlib"]:
            self.held.append(route)
        elif (self.folder / name).is_file():
            kind = {"mjs": "text/javascript", "wasm": "application/wasm"}.get(name.split(".")[-1])
            route.fulfill(path=self.folder / name, content_type=kind)
        else:
            route.fulfill(status=404)

    def deliver(self, page):
        wait_until(page, lambda: self.held)
        page.wait_for_timeout(1000)
        assert not page.evaluate("hasRun"), "the cell did not wait for matplotlib"
        self.held.pop().fulfill(path=self.stand_in)
        page.wait_for_function("hasRun")


@pytest.mark.parametrize("can_pause", [True, False])
def test_the_picture_libraries_are_asked_for_and_waited_for(
    browser, default_site, pyodide, tmp_path, can_pause
):
    cdn = Cdn(pyodide, tmp_path, first_lines="" if can_pause else NO_PAUSING)
    with Student(browser, default_site) as student:
        student.context.route(f"{PYODIDE_CDN_URL}/*", cdn.answer)
        student.open("a.ipynb")
        if can_pause:  # only a cell that needs matplotlib waits for it
            student.run_at(0)
            student.start_at(1)
            cdn.deliver(student.page)
        else:
            student.start_at(0)
            cdn.deliver(student.page)
            student.run_at(1)
        expect(student.cell("can_run_sync")).to_contain_text(str(can_pause))
        expect(student.page.get_by_text("<ufunc 'fft'>")).to_be_visible()

    asked = {address.removeprefix(f"{PYODIDE_CDN_URL}/") for address in student.elsewhere}
    assert asked >= set(cdn.files.values())
    assert not [address for address in asked if "//" in address]  # and no third host
