import base64
import io
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib import rc_context
from nbformat.v4 import new_code_cell, new_output
from PIL import Image

from opslib import data, explore
from opslib.commands.pytest_plugin import pytest_assertrepr_compare
from opslib.commands.refresh.differences import cell_changes
from opslib.commands.refresh.pixels import pixel_change
from opslib.course.checking.records import PREDICTIONS
from opslib.draw.canvas import Canvas
from opslib.draw.colours import data_uri
from opslib.draw.geometry import Area
from opslib.draw.plots import plot_lines
from tests.commands.notebooks import save


def printed(source, text, **options):
    return new_code_cell(source, outputs=[new_output("stream", text=text)], **options)


def shown(bundle):
    return new_output("display_data", bundle)


def changes(before, after):
    return cell_changes(new_code_cell(outputs=[shown(before)]), [shown(after)])


def still(x=8, pixels=None):
    canvas = Canvas()
    canvas.rect(Area(x, 8, 40, 40), "selected")
    if pixels is not None:
        canvas.image(Area(8, 8, 80, 80), data_uri(pixels, "png"))
    return {"text/html": str(canvas.still("A window."))}


def in_base64(image, kind="png", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return base64.b64encode(file.getvalue()).decode()


def chart(middle=5.0, grid=True):
    plot = plot_lines(np.arange(5), {"y": {"a": np.array([1, 3, middle, 4, 9])}}, "size")
    if not grid:
        plot.figure.axes[0].grid(False)
    return base64.b64encode(plot._repr_png_()[0]).decode()


def test_each_changed_cell_has_a_line_and_a_place_on_the_page(opslib, tmp_path):
    path = save(
        tmp_path / "a.ipynb",
        printed("print(1)", "1\n"),
        printed("print('<b>', 6 * 7)", "<b> 41\n"),
        printed("1 / 0", "fine\n"),
        printed("# NBVAL_IGNORE_OUTPUT\nprint(2)", "1\n"),
        "# NBVAL_SKIP\n1 / 0",
        "'never run'",
        "import os; os._exit(1)",
    )
    before, page = path.read_bytes(), tmp_path / "page.html"
    status, said = opslib("refresh", path, "--check", page)
    assert status == 1 and path.read_bytes() == before
    assert said.replace(f"{path}: code cell ", "").splitlines() == [
        "2 (print('<b>', 6 * 7)): print: <b> «41 → 42»",
        "3 (1 / 0): it raises ZeroDivisionError: division by zero",
        "6 ('never run'): text: new: 'never run'",
        f"{path}: the check stops: code cell 7 (import os; os._exit(1)) failed: the kernel died",
        f"4 differences in 1 notebook. The page is {page}",
    ]
    soup = BeautifulSoup(page.read_bytes(), "html.parser")
    sides = [side.text.strip() for side in soup.select(".pair pre")]
    assert sides[:4] == ["<b> 41", "<b> 42", "fine", "ZeroDivisionError: division by zero"]
    assert len(soup.select("section")) == 4 and not soup.select("b, script, link")


def test_predictions_and_slides_are_no_difference_and_stay(opslib, tmp_path):
    cell = printed("print(1)", "1\n", metadata={"slideshow": {"slide_type": "slide"}})
    path = save(tmp_path / "a.ipynb", cell, rise={"scroll": True}, **{PREDICTIONS: [{"a": 1}]})
    before, page = path.read_bytes(), tmp_path / "page.html"
    assert opslib("refresh", path, "--check", page)[0] == 0
    assert path.read_bytes() == before and sorted(tmp_path.iterdir()) == [path, page]


def test_only_its_own_page_is_replaced(opslib, tmp_path):
    path, page = tmp_path / "a.ipynb", tmp_path / "page.html"
    path.write_text("damaged")
    for _ in range(2):
        status, said = opslib("refresh", path, "--check", page)
        assert status == 1 and "not a valid notebook" in said and "The page is" in said
    edited = b"My notes" + page.read_bytes()
    page.write_bytes(edited)
    assert "so it stays" in opslib("refresh", path, "--check", page)[1]
    assert page.read_bytes() == edited
    assert "must name a page" in opslib("refresh", "--check", path, path)[1]
    assert opslib("refresh", tmp_path / "missing.ipynb", "--check", tmp_path / "b.html")[0] == 1


def test_a_change_to_a_still_is_named():
    assert changes(still(8), still(48)) == [
        "picture: selected rect x=«8 → 48» y=8 width=40 height=40"
    ]


def test_a_change_late_in_a_long_line_or_in_spacing_is_reported():
    row = "1 " * 5000
    (change,) = changes({"text/plain": f"{row}2"}, {"text/plain": f"{row}3"})
    assert change.endswith("«2 → 3»") and len(change) < 80
    assert changes({"text/plain": "a"}, {"text/plain": "a\n"})


def test_in_a_still_one_pixel_counts():
    pixels = np.zeros((200, 200), np.uint8)
    before = still(pixels=pixels)
    pixels[3, 5] = 9
    (change,) = changes(before, still(pixels=pixels))
    assert change.startswith("image 1: 1 of 200×200") and "(5, 3): «#000000 → #090909»" in change


def test_a_chart_may_differ_in_its_letters_but_not_in_its_lines():
    saved = chart()
    with rc_context({"text.hinting": "no_hinting", "text.antialiased": False}):
        noisy = chart()
    assert noisy != saved and changes({"image/png": saved}, {"image/png": noisy}) == []
    assert "pixels differ, in x" in changes({"image/png": saved}, {"image/png": chart(5.2)})[0]
    assert "differ faintly" in pixel_change(saved, chart(grid=False), in_still=False)
    assert changes({"image/png": saved}, {}) == ["number of images: «1 → 0»"]
    assert "cannot be read" in pixel_change(saved, "AAAA", in_still=False)


@pytest.mark.parametrize(("kind", "noise"), [("jpeg", "quality"), ("png", "compress_level")])
def test_a_photograph_may_differ_in_its_encoding_alone(kind, noise):
    photo = Image.fromarray(data.photo("astronaut"))
    one, other = {"quality": (90, 85), "compress_level": (6, 1)}[noise]
    saved = in_base64(photo, kind, **{noise: one})
    assert pixel_change(saved, in_base64(photo, kind, **{noise: other}), in_still=True) == ""
    darker = photo.point(lambda level: 0.95 * level)
    for changed in darker, photo.rotate(0, translate=(1, 0)), photo.crop((0, 0, 255, 256)):
        assert pixel_change(saved, in_base64(changed, kind, **{noise: one}), in_still=True)


def test_nbval_says_what_changed_in_a_still(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    cell = new_code_cell(f"display({still(48)}, raw=True)", outputs=[shown(still(8))])
    cell.execution_count = 1
    save(tmp_path / "a.ipynb", cell)
    options = ["-p", "opslib.commands.pytest_plugin", "--nbval", "--nbval-current-env"]
    command = [sys.executable, "-X", "utf8", "-m", "pytest", *options]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert "selected rect x=«8 → 48»" in said


def test_pytest_words_a_stills_text_and_leaves_other_comparisons():
    saved, now = (repr(explore.reduce([[3, 9], [8, last]], axis=0)) for last in (1, 10))
    assert any("→" in line and "result" in line for line in explain(saved, now))
    assert explain("a", "b") is None and explain(1, 2) is None


def explain(left, right):
    return pytest_assertrepr_compare("==", left, right)
