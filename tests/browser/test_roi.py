"""The ROI explorer under a real pointer, finger and file chooser."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from opslib import explore
from tests.explore.driving import canvas, on_map

BOX = "2, 2, 6, 5"
SIDES = (("x", "width"), ("y", "height"))
CELLS = [
    "from opslib import explore\nexplore.roi_pool(rois=(2, 2, 6, 5))",
    "explore.roi_pool('cat', (100, 100, 104, 104))",
    "import pathlib, time\nwhile pathlib.Path('busy').exists(): time.sleep(0.05)",
]
MAP, PHOTO = explore.roi_pool(), explore.roi_pool("cat")  # the same pictures, made here


@pytest.fixture(scope="module")
def notebook(lab):
    lab.run_cells("roi.ipynb", *CELLS)
    return lab


@pytest.fixture
def widget(notebook):
    widget = notebook.widget("rois=(2, 2, 6, 5)")
    widget.get_by_role("button", name="Reset").click()
    expect_box(widget, BOX)
    return widget


def expect_box(widget, corners):
    expect(widget.get_by_label("x1, y1, x2, y2")).to_have_value(corners)


def cursor_at(lab, x, y):
    return lab.page.evaluate(
        "([x, y]) => getComputedStyle(document.elementFromPoint(x, y)).cursor", [x, y]
    )


def pull(lab, widget, x, y):
    """Drag from a pixel of the page, one cell to the right and one down."""
    (left, _), (right, _) = (lab.point(widget, *on_map(MAP, column, 0)) for column in (0, 1))
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + right - left, y + right - left, steps=4)
    lab.page.mouse.up()


@pytest.mark.parametrize(
    ("number", "grip", "corners"),
    [
        (0, "nw", "3, 3, 6, 5"),
        (1, "sw", "3, 2, 6, 6"),
        (2, "ne", "2, 3, 7, 5"),
        (3, "se", "2, 2, 7, 6"),
    ],
)
def test_every_drawn_pixel_of_a_handle_takes_hold(lab, widget, number, grip, corners):
    drawn = widget.locator(".box .handle").nth(number).bounding_box()  # with its stroke
    xs, ys = (np.linspace(drawn[side], drawn[side] + drawn[size], 3) for side, size in SIDES)
    assert {cursor_at(lab, x, y) for x in xs for y in ys} == {f"{grip}-resize"}
    for x, y in ((xs[0], ys[0]), (xs[-1], ys[-1])):
        pull(lab, widget, x, y)
        expect_box(widget, corners)
        widget.get_by_role("button", name="Reset").click()
        expect_box(widget, BOX)


@pytest.mark.parametrize(
    ("across", "down", "cursor", "corners"),
    [
        (0.3, 0, "n-resize", "2, 3, 6, 5"),
        (0.7, 1, "s-resize", "2, 2, 6, 6"),
        (0, 0.3, "w-resize", "3, 2, 6, 5"),
        (1, 0.7, "e-resize", "2, 2, 7, 5"),
        (0.5, 0.5, "move", "3, 3, 7, 6"),
        (1.3, -0.3, "crosshair", "8, 0, 9, 1"),
    ],
)
def test_each_drawn_edge_the_inside_and_the_outside(lab, widget, across, down, cursor, corners):
    drawn = widget.locator(".box .outline").bounding_box()
    x, y = drawn["x"] + across * drawn["width"], drawn["y"] + down * drawn["height"]
    assert {cursor_at(lab, x + step, y + step) for step in (-3, 0, 3)} == {cursor}
    pull(lab, widget, x, y)
    expect_box(widget, corners)


def test_a_corner_dragged_past_its_opposite_turns_the_box_over(lab, widget):
    lab.drag(widget, on_map(MAP, 7, 6), on_map(MAP, 0, 1))
    expect_box(widget, "0, 1, 1, 1")
    lab.page.keyboard.press("Alt+ArrowRight")
    expect_box(widget, "0.5, 1, 1.5, 1")


def test_the_box_follows_while_the_kernel_is_busy_and_the_numbers_catch_up(lab, widget):
    busy = lab.folder / "busy"
    busy.touch()
    try:
        lab.run_cell("pathlib")
        expect(lab.cell("pathlib").locator(".jp-InputPrompt")).to_contain_text("*")
        widget = lab.widget("rois=(2, 2, 6, 5)")
        lab.drag(widget, on_map(MAP, 4, 3), on_map(MAP, 6, 4))
        held = widget.locator(".opslib-held rect")
        place = [float(held.get_attribute(name)) for name in ("x", "y", "width", "height")]
        assert place == pytest.approx(canvas(MAP).grid("input").between(4, 3, 9, 7), abs=1)
        expect(widget.locator(".box")).to_be_hidden()
        before = widget.locator(".opslib-frame").bounding_box()
        expect(widget.get_by_role("status")).to_contain_text("Waiting for Python")
        assert widget.locator(".opslib-frame").bounding_box() == before
    finally:
        busy.unlink()
    expect_box(widget, "4, 3, 8, 6")
    expect(held).to_have_count(0)


@pytest.mark.parametrize(("end", "corners"), [((6, 3.5), "4, 2, 8, 5"), ((4, 5.5), "2, 4, 6, 7")])
def test_a_finger_drags_and_taps(lab, widget, end, corners):
    lab.flick(widget, on_map(MAP, 4, 3.5), on_map(MAP, *end))
    expect_box(widget, corners)
    lab.page.touchscreen.tap(*lab.point(widget, *canvas(MAP).areas("output")[1, 1].centre))
    expect(widget.locator(".opslib-sentence")).to_contain_text("Bin (1, 1) covers")


def test_a_swipe_beside_the_map_scrolls_the_page(lab, widget):
    x, y = lab.point(widget, 650, 380)
    screen, top = lab.page.context.new_cdp_session(lab.page), widget.bounding_box()["y"]
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 8))]:
        points = [{"x": x, "y": y - rise}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        lab.page.wait_for_timeout(100)  # slowly, so that the page does not fly on
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert widget.bounding_box()["y"] < top - 50


def test_a_tiny_box_can_be_moved(notebook):
    widget = notebook.widget("'cat'")
    notebook.drag(widget, on_map(PHOTO, 102.5, 102.5), on_map(PHOTO, 152.5, 122.5))
    expect_box(widget, "150, 120, 154, 124")


def test_ones_own_photograph(lab, widget, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (1201, 1201, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "mine.bmp")  # over 4 MB, so it comes in pieces
    with lab.page.expect_file_chooser() as chooser:
        widget.get_by_role("button", name="Your photo…").click()
    chooser.value.set_files(tmp_path / "mine.bmp")
    expect(widget.get_by_role("status")).to_contain_text("Reading your photograph")
    expect_box(widget, "180, 180, 936, 864")
    expect(widget.locator("svg image")).to_have_count(2)
    assert widget.bounding_box()["height"] <= 599


def test_a_digit_typed_on_the_picture_leaves_the_box_alone(widget):
    widget.locator(".opslib-frame").press("5")
    expect(widget.locator(".opslib-frame")).to_be_focused()
    expect_box(widget, BOX)
