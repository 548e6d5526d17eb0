"""What every explorer does in a real page: pointing, motion, Play, editing, and going dead."""

import re

import pytest
from playwright.sync_api import expect

from opslib import explore
from tests.browser.lab import Lab, new_page, start_server
from tests.explore.driving import canvas

IMPORTS = "import time\nfrom opslib import explore\nfrom opslib.course import ask, check_connection"
PANE_HEIGHT = 599  # of a notebook in a window of 1280×720
COUNT_MOTION = """() => {
    window.trips = 0;
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...args) {
        window.trips += this.matches('[data-key]');
        return animate.apply(this, args);
    };
}"""
# To the end of the command: JupyterLab ignores Ctrl+S while it is still making the last checkpoint.
COUNT_SAVES = """() => {
    window.saves = 0;
    jupyterapp.commands.commandExecuted.connect((_, { id, result }) => {
        if (id === 'docmanager:save') result.then(() => (window.saves += 1));
    });
}"""


def spot(lab, widget, same, panel, cell):
    """Where a cell is on the page. `same` is the same explorer, made here."""
    return lab.point(widget, *canvas(same).areas(panel)[cell].centre)


@pytest.fixture(scope="module")
def notebook(lab):
    lab.run_cells(
        "shell.ipynb",
        IMPORTS,
        "explore.reduce()",
        "explore.reshape()",
        "explore.roi_pool()",
        'ask("reshape.minus_one")',
        "check_connection()",
        "busy = globals().get('busy', -1) + 1\ntime.sleep(60 * busy)",
    )
    return lab


def test_the_three_main_explorers_fit_the_pane(notebook):
    for name in ("reduce", "reshape", "roi_pool"):
        widget = notebook.widget(f"explore.{name}()")
        assert widget.bounding_box()["height"] <= PANE_HEIGHT
        assert widget.locator(".opslib-controls").bounding_box()["height"] < 64  # two rows
        help_text = widget.locator(".opslib-help")
        expect(help_text).to_be_hidden()
        widget.get_by_role("button", name="Help").click()
        expect(help_text).to_contain_text("Keys")
        widget.get_by_role("button", name="Help").click()


def test_shift_enter_shows_the_whole_of_what_it_has_started(notebook):
    cell = notebook.cell("explore.roi_pool()")
    old = cell.locator(".opslib-screen").element_handle()
    cell.locator(".cm-content").click()
    notebook.page.keyboard.press("Shift+Enter")
    old.wait_for_element_state("hidden")
    expect(cell.locator(".opslib-screen")).to_be_in_viewport(ratio=0.97)
    notebook.page.wait_for_timeout(1000)
    expect(cell.locator(".opslib-screen")).to_be_in_viewport(ratio=0.97, timeout=1)


def test_a_picture_grows_in_presentation_mode_and_on_the_full_screen(notebook):
    page, widget = notebook.page, notebook.widget("explore.reduce()")
    frame, same = widget.locator(".opslib-frame"), explore.reduce()
    page.set_viewport_size({"width": 1920, "height": 1080})
    try:
        expect(frame).to_have_css("width", "800px")
        notebook.command("application:toggle-presentation-mode")
        expect(frame).not_to_have_css("width", "800px")
        assert frame.bounding_box()["width"] > 1200
        notebook.command("application:toggle-presentation-mode")
        widget.get_by_role("button", name="Full screen").click()
        expect(widget.get_by_role("button", name="Leave full screen")).to_be_in_viewport()
        assert frame.bounding_box()["width"] > 1200
        page.mouse.click(*spot(notebook, widget, same, "output", (1,)))
        expect(widget.locator(".opslib-sentence")).to_contain_text("9 + 1 + 0 = 10")
        widget.get_by_role("button", name="Reset").click()
        widget.get_by_role("button", name="Leave full screen").click()
        expect(frame).to_have_css("width", "800px")
    finally:
        page.set_viewport_size({"width": 1280, "height": 720})


def test_a_busy_kernel_stops_neither_pointing_nor_a_question_and_answers_late(notebook):
    page, same = notebook.page, explore.reduce()
    notebook.run_cell("time.sleep")
    question = notebook.widget("ask(")
    expect(question.get_by_text("✓ Right")).to_be_hidden()
    question.get_by_role("button", name="(4, 6)").click()
    expect(question.get_by_text("✓ Right")).to_be_visible()

    widget = notebook.widget("explore.reduce()")
    page.mouse.move(*spot(notebook, widget, same, "output", (2,)))
    lit = widget.locator(".opslib-partner rect")
    expect(lit).to_have_count(3)
    for row, rect in enumerate(lit.all()):
        x, y = spot(notebook, widget, same, "input", (row, 2))
        box = rect.bounding_box()
        assert box["x"] < x < box["x"] + box["width"] and box["y"] < y < box["y"] + box["height"]

    page.mouse.click(*spot(notebook, widget, same, "output", (2,)))
    expect(widget.get_by_role("status")).to_contain_text("Waiting for Python")
    notebook.command("notebook:interrupt-kernel")
    expect(widget.locator(".opslib-sentence")).to_contain_text("2 + 8 + 6 = 16")
    expect(widget.locator(".opslib-notice")).to_be_hidden()


def test_a_cell_is_edited_in_place_by_mouse_by_keys_and_by_finger(notebook):
    page, same = notebook.page, explore.reduce()
    widget = notebook.widget("explore.reduce()")
    sentence = widget.locator(".opslib-sentence")
    page.mouse.dblclick(*spot(notebook, widget, same, "input", (2, 0)))
    expect(widget.get_by_label("edit x[2, 0]")).to_be_focused()
    page.keyboard.type("100.5\n")
    expect(sentence).to_contain_text("4 + 7 + 100.5 = 111.5")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("-3\n")
    expect(sentence).to_contain_text("4 + (−3) + 100.5 = 101.5")
    page.keyboard.type("nan\n")
    expect(sentence).to_contain_text("4 + NaN + 100.5 = NaN")
    page.keyboard.type("8")
    page.keyboard.press("Escape")
    widget.get_by_role("button", name="Reset").click()
    expect(sentence).to_contain_text("4 + 7 + 5 = 16")

    page.touchscreen.tap(*spot(notebook, widget, same, "input", (1, 3)))
    expect(sentence).to_contain_text("6 + 3 + 2 = 11")
    page.wait_for_timeout(400)  # or the two taps would be a double tap
    page.touchscreen.tap(*spot(notebook, widget, same, "input", (1, 3)))
    expect(widget.get_by_label("edit x[1, 3]")).to_be_focused()
    page.keyboard.press("Escape")


def test_play_runs_to_the_end_and_reset_stops_it(notebook):
    widget = notebook.widget("explore.reduce()")
    sentence, play = widget.locator(".opslib-sentence"), widget.locator(".opslib-play")
    play.click()
    expect(sentence).to_contain_text("After 2 of the 3 cells")
    expect(play).to_have_text("Play")
    expect(sentence).to_contain_text("comes from")
    play.click()
    expect(play).to_have_text("Pause")
    widget.get_by_role("button", name="Reset").click()
    expect(play).to_have_text("Play")
    expect(widget.locator("code")).to_have_text("explore.reduce()")


@pytest.mark.parametrize(("motion", "rows", "trips"), [("no-preference", 3, 8), ("reduce", 4, 0)])
def test_elements_flow_to_a_new_target_unless_motion_is_reduced(notebook, motion, rows, trips):
    page, widget = notebook.page, notebook.widget("explore.reshape()")
    page.emulate_media(reduced_motion=motion)
    page.evaluate(COUNT_MOTION)
    widget.get_by_label("target").fill(f"{rows}, -1")
    page.keyboard.press("Enter")
    expect(widget.locator("code")).to_contain_text(f"({rows}, -1)")
    counted = page.evaluate("window.trips")
    assert counted >= trips if trips else counted == 0
    page.emulate_media(reduced_motion="no-preference")


def test_saving_works_from_every_control(notebook):
    page, path = notebook.page, notebook.folder / "shell.ipynb"
    widget, question = notebook.widget("explore.reshape()"), notebook.widget("ask(")
    places = [widget.get_by_label(label) for label in ("target", "convention", "transpose")]
    places += [widget.locator(".opslib-frame"), question.get_by_role("button").first]
    page.evaluate(COUNT_SAVES)
    for number, place in enumerate(places):
        page.evaluate("n => jupyterapp.shell.currentWidget.model.setMetadata('mark', n)", number)
        place.focus()
        page.keyboard.press("Control+s")
        page.wait_for_function("count => window.saves === count", arg=number + 1)
        assert f'"mark": {number}' in path.read_text(encoding="utf-8")


def test_undo_in_a_widget_leaves_the_cell_alone(notebook):
    page, cell = notebook.page, notebook.cell("explore.reshape()")
    cell.locator(".cm-content").click()
    page.keyboard.press("End")
    page.keyboard.type("  # just typed")
    widget = notebook.widget("explore.reshape()")
    field = widget.get_by_role("textbox").first
    for target in (widget.locator(".opslib-frame"), widget.get_by_role("combobox").first, field):
        for keys in ("Control+z", "Control+z", "Control+Shift+z", "Control+z"):
            target.press(keys)
            assert cell.locator(".cm-content").inner_text() == "explore.reshape()  # just typed"

    before = field.input_value()
    field.press("7")
    field.press("Control+z")
    expect(field).to_have_value(before)
    field.press("Control+z")
    assert cell.locator(".cm-content").inner_text() == "explore.reshape()  # just typed"


def test_a_widget_whose_kernel_is_shut_down_says_so(notebook):
    page = notebook.page
    connection = notebook.widget("check_connection()")
    connection.get_by_role("button", name="Press me").click()
    expect(connection).to_contain_text("Your click reached Python")
    widget = notebook.widget("explore.reduce()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    widget.get_by_label("op", exact=True).select_option("max")
    expect(widget.get_by_role("status")).to_contain_text("no longer live")
    expect(widget.get_by_label("op", exact=True)).to_have_value("sum")


def test_a_widget_whose_server_has_stopped_says_so(lab, tmp_path):
    with start_server(tmp_path) as (url, token):
        page = new_page(lab.page.context.browser, url)
        own_lab = Lab(page, url, token, tmp_path / "lessons")
        own_lab.run_cells("orphan.ipynb", IMPORTS, "explore.reduce()")
        widget = own_lab.widget("explore.reduce()")
    with page:
        widget.get_by_label("op", exact=True).select_option("max")
        expect(widget.get_by_role("status")).to_contain_text("no longer live")
        expect(widget.locator(".opslib-sentence")).to_contain_text("4 + 7 + 5 = 16")


def test_running_a_cell_again_frees_the_explorer_that_it_made(lab):
    lab.run_cells(
        "again.ipynb",
        f"{IMPORTS}\nimport comm, gc, weakref, numpy as np\narrays = weakref.WeakValueDictionary()",
        "explore.reduce(arrays.setdefault(time.time(), np.ones((3, 3))))",
        "kept = explore.reshape()",
        "kept  # shown",
        "gc.collect()\nprint(len(arrays), 'arrays,', len(comm.get_comm_manager().comms), 'comms')",
    )
    for _ in range(5):
        lab.run_all()
    report = lab.cell("gc.collect").locator(".jp-OutputArea-output")
    expect(report).to_have_text(re.compile(r"^[12] arrays, 4 comms"))  # IPython keeps the last few

    lab.run_cell("kept  # shown")
    widget = lab.widget("kept  # shown")
    widget.get_by_label("transpose").check()
    expect(widget.locator("code")).to_contain_text("transpose=True")


def test_a_slow_machine_gets_an_answer_or_a_notice(lab):
    """anywidget stops listening to Python for good if a widget takes over 2 s to load."""
    devtools = lab.page.context.new_cdp_session(lab.page)
    lab.run_cells("slow.ipynb", IMPORTS, "explore.reduce()", 'ask("reshape.minus_one")')
    lab.widget("ask(")
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 20})
    try:
        lab.run_all()
        expect(lab.cell("ask(").locator(".jp-InputPrompt")).to_have_text("[6]:")
    finally:
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    question = lab.widget("ask(")
    question.get_by_role("button", name="(4, 6)").click()
    expect(question.get_by_text("✓ Right")).to_be_visible()
    widget = lab.widget("explore.reduce()")
    widget.get_by_label("op", exact=True).select_option("max")
    expect(widget).to_contain_text(re.compile("largest of|no longer live"))
