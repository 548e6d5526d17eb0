"""A student's work outlives a new name, a second tab, a corrected lesson and a newer opslib."""

import json
import os
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from tests.commands.notebooks import save
from tests.site.student import PANEL, Student

NEWER = "There is a newer version of this lesson"
NEVER_LOADS = "export const loadPyodide = () => new Promise(() => {})"
RELEASED_STORAGE = Path(__file__).parents[1] / "released/site_storage.json"
LOAD_STORAGE = """({database, stores}) => new Promise((resolve, reject) => {
    const request = indexedDB.open(database);
    request.onupgradeneeded = () => {
        for (const [name, items] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name);
            for (const [key, value] of Object.entries(items)) store.put(value, key);
        }
    };
    request.onsuccess = () => resolve(request.result.close());
    request.onerror = reject;
})"""


def write_lesson(path, text="# Pooling", code="width = 3"):
    save(path, new_markdown_cell(text), code, "answer = ...")


def answer(student, number):
    student.type_over("answer =", f"answer = {number}")
    student.wait_until_saved()


def sources(student):
    return [cell.source for cell in student.notebook().cells]


def give_name(student, item, name):
    student.choose("File", item)
    student.page.get_by_role("dialog").get_by_role("textbox").fill(name)
    student.page.keyboard.press("Enter")


def notices(student):
    return student.page.locator(".jp-toast-message")


def open_without_notice(student, lesson):
    student.open(lesson)
    student.page.wait_for_timeout(2000)  # the page began to look before the kernel was asked for
    assert notices(student).count() == 0


def open_newer(student, news=NEWER):
    expect(notices(student)).to_contain_text(news)
    with student.page.expect_event("load"):
        student.page.get_by_role("button", name="Open the newer version").click()
    student.wait_for_notebook()


@pytest.fixture(scope="module")
def publish(publish, host):
    """These tests load many pages and need no Python, whose start would take most of the time."""

    def publish_without_python(lessons, sub_path):
        address = publish(lessons, sub_path)
        (host.folder / sub_path / "run/pyodide/pyodide.module.js").write_text(NEVER_LOADS)
        return address

    return publish_without_python


@pytest.fixture(scope="module")
def site(publish, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_lesson(folder / "one.ipynb")
    write_lesson(folder / "two.ipynb")
    return publish(folder, "keeping")


@pytest.fixture
def student(browser, site):
    with Student(browser, site) as student:
        yield student


def test_a_renamed_notebook_is_found_again(student):
    name = "Zoë <b> #1 & co"
    student.open("one.ipynb")
    answer(student, 1)
    give_name(student, "Rename…", f"{name}.ipynb")
    expect(student.page).to_have_title(name)
    student.page.reload()
    student.wait_for_notebook()
    assert "answer = 1" in sources(student)

    student.open("two.ipynb")
    for harmful in (f"{name}.ipynb", "100%.ipynb"):
        give_name(student, "Rename…", harmful)
        expect(student.page.get_by_role("dialog")).to_contain_text("Choose a name that no other")
        student.page.get_by_role("dialog").get_by_role("button", name="Close").click()

    student.page.goto(f"{student.site}/")
    expect(student.page.get_by_text("Download your work after each class")).to_be_visible()
    student.open_from_the_list(f"{name}.ipynb")
    assert "answer = 1" in sources(student)


def test_save_as_goes_on_under_the_new_name(student):
    student.open("one.ipynb")
    answer(student, 1)
    give_name(student, "Save Notebook As…", "Ann <b>.ipynb")
    expect(student.page.locator("#jp-title")).to_have_text("Ann <b>")
    answer(student, 2)
    student.page.reload()
    student.wait_for_notebook()
    assert "answer = 2" in sources(student)
    assert len(student.context.pages) == 1
    student.open("one.ipynb")
    assert "answer = 1" in sources(student)


def test_two_tabs_keep_both_versions(student):
    student.open("one.ipynb")
    answer(student, 1)
    first, second = student.page, student.context.new_page()

    def turn_to(page):
        student.page = page
        page.bring_to_front()

    # A tab that saves with no change to a cell is no reason for a copy.
    turn_to(second)
    student.open("one.ipynb")
    student.command("docmanager:save")
    turn_to(first)
    answer(student, 2)
    assert first.evaluate(f"{PANEL}.context.path") == "one.ipynb"

    turn_to(second)
    second.reload()
    student.wait_for_notebook()
    answer(student, 3)
    turn_to(first)
    for _ in range(2):
        first.keyboard.press("Shift+Enter")
    expect(notices(student)).to_contain_text("Both are kept: this is now one (copy 1).ipynb")
    answer(student, 4)
    turn_to(second)
    answer(student, 5)

    for page, number in ((first, 4), (second, 5)):
        turn_to(page)
        page.reload()
        student.wait_for_notebook()
        assert f"answer = {number}" in sources(student)
    assert second.evaluate(f"{PANEL}.context.path") == "one.ipynb"


def test_a_corrected_lesson_is_offered(browser, host, publish, tmp_path):
    for name in ("same", "corrected"):
        write_lesson(tmp_path / f"{name}.ipynb")
    with Student(browser, publish(tmp_path, "corrected")) as student:
        # A browser keeps so old a file in its cache, without asking the host again.
        os.utime(host.folder / "corrected/run/files/corrected.ipynb", (1e9, 1e9))
        student.open("same.ipynb")
        student.set_source(0, "# Pooling, with my notes")
        answer(student, 1)
        student.open("corrected.ipynb")
        answer(student, 2)

        write_lesson(tmp_path / "same.ipynb")  # its cells get other ids
        write_lesson(tmp_path / "corrected.ipynb", code="width = 4")
        publish(tmp_path, "corrected")
        open_without_notice(student, "same.ipynb")
        student.open("corrected.ipynb")
        open_newer(student)
        assert sources(student) == ["# Pooling", "width = 4", "answer = ..."]
        answer(student, 3)

        # A copy under another name is told too, and its button replaces nothing.
        student.open_from_the_list("corrected (earlier 1).ipynb")
        assert sources(student) == ["# Pooling", "width = 3", "answer = 2"]
        open_newer(student)
        assert sources(student) == ["# Pooling", "width = 4", "answer = 3"]


def test_work_from_the_released_site_opens(browser, publish, tmp_path):
    lessons = ["same", "same, saved often", "new text, saved often", "new code"]
    for lesson in lessons:
        write_lesson(tmp_path / f"{lesson}.ipynb", code="width = 4")

    def expect_the_work():
        cell = student.notebook().cells[2]
        assert cell.source == "answer = 6 * 7\nanswer"
        assert cell.outputs[0].data["text/plain"] == "42"

    with Student(browser, publish(tmp_path, "released")) as student:
        student.page.goto(f"{student.site}/")
        student.page.evaluate(LOAD_STORAGE, json.loads(RELEASED_STORAGE.read_bytes()))
        for lesson in lessons:
            student.open(f"{lesson}.ipynb")
            expect_the_work()
            expect(notices(student)).to_contain_text("There may be a newer version")
        open_newer(student, "There may be a newer version")
        assert "width = 4" in sources(student)
        open_without_notice(student, "new code (earlier 1).ipynb")
        expect_the_work()
