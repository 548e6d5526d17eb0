"""What explore.pipeline draws and says agrees with the digit reader."""

import numpy as np
import pytest

from opslib import digit_reader, explore
from tests.explore.driving import canvas, click, controls, lit_by, marked, written
from tests.explore.reading import Picture, numbers

BUGS = [[], ["swap_xy"], ["wrong_axis"], ["mean_of_means"]]


def drawn_matrix(widget):
    counts = np.zeros((10, 10), int)
    for cell, count in written(widget, "matrix").items():
        counts[cell] = count
    return counts


def percent(picture, label):
    """The figure under a label. 597 digits give no exact percentage, so it is marked as rounded."""
    figure = picture.column(label)[0].text
    assert figure.startswith("≈")
    return numbers(figure)[0]


@pytest.mark.parametrize("bugs", BUGS)
def test_the_matrix_adds_up_to_the_figures(bugs):
    widget = explore.pipeline(bugs)
    picture, reading = Picture(widget), widget.result
    counts = drawn_matrix(widget)
    assert counts.tolist() == reading.confusion.tolist()
    assert f"{counts.trace()} of {counts.sum()} answers are right" in picture.sentence
    assert percent(picture, "answers right") == round(100 * counts.trace() / counts.sum(), 1)
    assert percent(picture, ".* says$") == round(100 * reading.reported, 1)
    assert numbers(picture.sentence)[-1] == round(100 * reading.reported, 1)
    assert percent(picture, "with no bug") == round(100 * explore.pipeline().result.accuracy, 1)


@pytest.mark.parametrize("bugs", BUGS[:2])
def test_each_crop_has_its_answer_and_the_selected_one_its_cell(bugs):
    seen, _, answers = explore.pipeline(bugs).result.sheets[0]
    for digit, (label, answer) in enumerate(zip(seen.labels, answers, strict=True)):
        widget = explore.pipeline(bugs, sheet=0, selected=digit)
        picture = Picture(widget)
        verdict = picture.find_all(r"\d [✓✗]")[digit]
        truth = [text.text for text in picture.column(verdict) if text.text.startswith("true")]
        assert truth == ([] if label == answer else [f"true: {label}"])
        assert verdict.text == f"{answer} {'✓' if label == answer else '✗'}"
        assert numbers(picture.sentence)[:6] == [label, *seen.boxes[digit], answer]
        assert marked(widget, "matrix", "selected") == [(label, answer)]


def test_the_drawn_box_is_the_selected_digits():
    seen = digit_reader.sheets("test")[0]
    for digit, (x1, y1, x2, y2) in enumerate(seen.boxes):
        picture = Picture(explore.pipeline(sheet=0, selected=digit))
        sheet = max(picture.images, key=lambda image: image.width)
        (box,) = [rect for rect in picture.marked("selected") if sheet.holds(rect)]
        edges = np.array([box.x, box.y, box.right, box.bottom]) - [sheet.x, sheet.y] * 2
        pixel = sheet.width / seen.image.shape[1]
        assert edges / pixel == pytest.approx([x1, y1, x2 + 1, y2 + 1], abs=0.1)


def test_the_sentence_says_why_a_box_is_not_drawn():
    widget = explore.pipeline(["swap_xy"], selected=2)
    assert "(10, 79, 24, 92), which lies below the sheet" in Picture(widget).sentence
    assert (2,) not in canvas(widget).areas("box")


def test_pointing_at_a_crop_lights_its_box_and_its_count():
    widget = explore.pipeline()
    seen, _, answers = widget.result.sheets[0]
    for digit, cell in enumerate(zip(seen.labels, answers, strict=True)):
        assert lit_by(widget, "digit", (digit,)) == {("box", (digit,)), ("matrix", cell)}


def test_clicks_on_a_count_visit_each_digit_in_it():
    widget, visited = explore.pipeline(), set()
    count = widget.result.confusion[9, 1]
    for _ in range(count + 1):
        click(widget, "matrix", (9, 1))
        picture = Picture(widget)
        label, *box, answer = numbers(picture.sentence)[:6]
        assert (label, answer) == (9, 1)
        visited.add((picture.find("sheet").text, *box))
    assert len(visited) == count > 1


def test_each_switch_turns_on_its_own_bug():
    widget = explore.pipeline()
    switches = [c for c in controls(widget).values() if c.kind == "checkbox"]
    for bug, switch in zip(digit_reader.BUGS, switches, strict=True):
        switch.value = True
        assert widget.result[:2] == digit_reader.read([bug])[:2]
        switch.value = False
