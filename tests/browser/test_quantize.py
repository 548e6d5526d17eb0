"""The quantize explorer in real JupyterLab."""

from playwright.sync_api import expect

from opslib import explore
from tests.explore.driving import canvas


def centre_of(drawn):
    box = drawn.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_pointing_the_drawn_handles_and_the_keys(lab):
    source = "from opslib import explore\nexplore.quantize([-4, 1.3, 6], 0.5, 6, 'uint4')"
    lab.run_cells("quantize.ipynb", source)
    widget, mouse = lab.widget("explore.quantize"), lab.page.mouse
    mouse.move(*centre_of(widget.locator(".bar").first))
    expect(widget.locator(".opslib-tip")).to_have_text("1.3 is stored as 9, and comes back as 1.5")

    unit = 57  # pixels for a distance of 1 on the number line
    for number, shift, ends in (1, 1.5, "−3 to 6 "), (0, 1.5, "−1.5 to 6 "):
        x, y = centre_of(widget.locator(".box .handle").nth(number))
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + shift * unit, y + 20, steps=4)
        mouse.up()
        expect(widget).to_contain_text(f"range {ends}")
    expect(widget.locator("svg.op > rect.negative")).to_have_count(2)  # a value, and its error

    lab.page.keyboard.press("Shift+ArrowLeft")  # the end that was dragged last has the keys
    expect(widget).to_contain_text("zero point 4")
    assert widget.bounding_box()["height"] <= 599


def test_a_finger_slides_along_the_bars_and_then_taps_a_button(lab):
    lab.run_cells("sliding.ipynb", "from opslib import explore\nexplore.quantize()")
    widget = lab.widget("explore.quantize")
    sentence = widget.locator(".opslib-sentence")
    expect(sentence).not_to_be_empty()
    first = sentence.inner_text()
    bars = canvas(explore.quantize()).areas("bars")
    on_outline = bars[27,].x, bars[27,].centre[1]  # of the bar that is selected

    def wait_for_redraw():  # it replaces the outline that the finger came down on
        expect(sentence).not_to_have_text(first)

    lab.flick(widget, on_outline, bars[40,].centre, halfway=wait_for_redraw)
    expect(widget.locator(".opslib-footer")).to_contain_text("selected=40")
    widget.get_by_role("button", name="Reset").tap()
    expect(sentence).to_have_text(first)
