import json
import shutil
import sys
import tracemalloc

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from opslib.commands import shipped_notebooks
from opslib.commands.kernel import kernel_in
from opslib.commands.report import files
from opslib.course.checking.records import RECORD_TYPE
from opslib.course.content import EXERCISES
from tests.commands.notebooks import checked, ran, save

LATE, LATER = "2030-01-01T11:00:00.000001+00:00", "2030-01-01T06:30:00-05:00"
STUB = 'def my_largest(values):\n    """Find it."""\n    ...\n\ncheck("largest", my_largest)'
ANSWER = STUB.replace("...", "return max(values)")


def raised(source, error):
    output = new_output("error", ename=error, evalue="", traceback=[])
    return new_code_cell(source, outputs=[output], execution_count=1)


def test_the_last_own_verdict_counts(folder, report):
    save(folder / "Émile/a.ipynb", checked("a", "passed", time=LATE), checked("a", "failed", "old"))
    save(folder / "Émile/.ipynb_checkpoints/a.ipynb", checked("b", "passed"))
    zeds = [checked("a", "failed", "floor", "swap", time=LATER), checked("b", "untried")]
    save(folder / "Zed/a.ipynb", *zeds)
    save(folder / "Zed/a-Copy1.ipynb", checked("a", "passed", time=LATE))
    twice = [checked("a", "failed", "swap") for _ in range(2)]
    save(folder / "Bo/a.ipynb", *twice, checked("b", "failed"))
    shipped = [checked("a", "passed", time=None), checked("c", "untried", time=None)]
    save(folder / "Cy/a.ipynb", *shipped)

    said, rows, page = report()
    assert [(name, row["solved"], row["a"], row["b"], row["c"]) for name, row in rows.items()] == [
        ("Bo", "0", "failed", "failed", "not run"),
        ("Cy", "0", "not run", "not run", "not run"),
        ("Émile", "1", "passed", "not run", "not run"),
        ("Zed", "0", "failed", "untried", "not run"),
    ]
    assert "a: 1 of 4 passed 2 swap (Bo; Zed) 1 floor (Zed)" in " ".join(said.split())
    assert "1 Wrong, and the checker named no mistake. (Bo)" in " ".join(said.split())
    assert "  x  o       0  Zed" in said
    assert "Zed  in Zed/: a-Copy1.ipynb, a.ipynb" in said
    assert rows["Zed"]["mistakes"] == "a: floor | a: swap"
    assert 'swap<div class="who">Bo; Zed</div></th>\n<td><div class="bar">' in page
    assert '<div style="width:50.0%">' in page
    assert report() == (said, rows, page)  # the report's own files are no hand-ins


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([ANSWER], "not run"),
        ([raised(ANSWER.replace("):", ")"), "SyntaxError")], "stopped by SyntaxError"),
        ([raised(ANSWER, "<class 'NameError'>")], "stopped by NameError"),
        ([raised(ANSWER, "KeyboardInterrupt")], "interrupted"),
        ([checked("largest", "interrupted", source=ANSWER)], "interrupted"),
        ([checked("largest", "untried", source=ANSWER)], "not run"),
        ([checked("largest", "untried", source=ANSWER, time=None)], "not run"),
        ([checked("largest", "passed", source=ANSWER, time=None)], "its verdict has no time"),
        ([ANSWER.replace("check", "# check")], "no check is called"),
        ([STUB, "def my_largest(values):\r\n    return 1"], "not run"),
        (["r = course.check(\n    'largest', lambda values: 1)"], "not run"),
    ],
)
def test_code_with_no_result_has_a_status_of_its_own(folder, report, cells, reason):
    save(folder / "ann.ipynb", *cells)
    said, rows, page = report()
    assert rows["ann"]["largest"] == "no result"
    note = f"largest has code but no result ({reason}"
    assert note in rows["ann"]["notes"] and note in page
    assert said.index(note) < said.index("  ?       0  ann")


@pytest.mark.parametrize(
    "cell",
    [
        STUB,
        raised(STUB, "NameError"),
        STUB.replace("...", "# later\n    pass"),
        STUB.replace("...", "raise NotImplementedError('later')"),
        'check("largest", min,\n      demo=True)',
        'def my_argmax(x, axis):\n    return 0\n\nidentify("argmax", my_argmax)',
        "def check(a, b):\n    return a == b\n\ncheck(one, other)",
        new_markdown_cell(ANSWER),
    ],
)
def test_what_is_not_an_attempt(folder, report, cell):
    save(folder / "ann.ipynb", cell)
    said, rows, _ = report()
    assert "no result" not in rows["ann"].values() and "Look at" not in said


@pytest.mark.parametrize(
    ("earlier", "status"),
    [
        (checked("largest", "passed"), "passed"),
        (checked("largest", "failed"), "failed"),
        (ANSWER, "no result"),
    ],
)
def test_a_stub_never_outranks_an_attempt(folder, report, earlier, status):
    save(folder / "ann/00_start_here_solved.ipynb", earlier)
    save(folder / "ann/00_start_here.ipynb", checked("largest", "untried", time=LATE, source=STUB))
    assert report()[1]["ann"]["largest"] == status


def test_notes_are_in_the_order_of_the_notebook(folder, report):
    later = checked("argmax", "interrupted", source=ANSWER.replace("largest", "argmax"))
    save(folder / "ann.ipynb", ANSWER, later)
    said = report()[0]
    assert said.index("largest has code") < said.index("argmax has code")


def test_an_authors_exercise_with_no_result(folder, report):
    code = "def windows(n):\n    return n\n\ncheck(sizes, windows)"
    save(folder / "ann.ipynb", checked("output_size", "passed", source=code))
    save(folder / "bo.ipynb", code, "check(other, my_relu)")
    save(folder / "cy.ipynb", checked("output_size", "failed", source=code, time=None))
    rows = report()[1].values()
    assert [row["output_size"] for row in rows] == ["passed", "no result", "not run"]
    assert [row["relu"] for row in rows] == ["not run", "no result", "not run"]


def test_an_authors_exercise_with_the_name_of_a_lessons_has_its_own_column(folder, report):
    save(folder / "ann.ipynb", checked("argmax", "passed"), checked("argmax (own)", "failed"))
    save(folder / "cy.ipynb", checked("argmax", "failed"))
    save(folder / "bo.ipynb", "def my_argmax(x):\n    return 0\n\ncheck(mine, my_argmax)")
    rows = report()[1].values()
    assert [row["argmax"] for row in rows] == ["passed", "not run", "failed"]
    assert [row["argmax (own)"] for row in rows] == ["failed", "no result", "not run"]


def with_source(cell, source):
    cell.source = source
    return cell


@pytest.mark.parametrize("record", [ran(ANSWER), checked("largest", "passed")], ids=["3", "2"])
def test_an_authors_pass_on_an_untouched_copy_is_nobodys(folder, report, record):
    for name in ["ann", "bo", "cy"]:
        save(folder / name / "week1.ipynb", with_source(record, STUB))
    said, rows, _ = report()
    assert [row["largest"] for row in rows.values()] == ["not run"] * 3
    assert "3 students, 0 exercises" in said and "Look at" not in said


HELPER = "@functools.cache\ndef better(a, b):\n    return a > b"
USES_HELPER = """\
def my_largest(values):
    best = values[0]
    for value in values:
        if better(value, best):
            best = value
    return best

check("largest", my_largest)"""
LAMBDA = 'check(\n    "largest",\n    lambda values: max(values),\n)'
MAGIC = ANSWER.replace("    return", "    %pwd\n    return")
PROMPTS = '>>> def f(values):\n...     return max(values)\n>>> check("largest", f)'
METHOD = 'class A:\n    def f(self, values):\n        return max(values)\ncheck("largest", A().f)'
EDITS = {
    "none": (ANSWER, "", "", "passed"),
    "comments": (ANSWER, "(values)\n", "(values)  # it's done \n\n# so\n", "passed"),
    "more lines": (ANSWER, "check(", "print(1\nr = check(", "passed"),
    "windows": (ANSWER, "\n", "\r\n", "passed"),
    "indented": ("\n  " + ANSWER.replace("\n", "\n  "), "", "", "passed"),
    "a magic": (MAGIC, "", "", "passed"),
    "a helper": (USES_HELPER, "", "", "passed"),
    "a lambda": (LAMBDA, "", "", "passed"),
    "prompts": (PROMPTS, "", "", "passed"),
    "beside a magic": (MAGIC, "max(values)", "0", "no result"),
    "in a method": (METHOD, "max(values)", "0", "no result"),
    "defined anew": (
        ANSWER,
        "check(",
        "def my_largest(values):\n    return 0\ncheck(",
        "no result",
    ),
    "zero": (ANSWER, "max(values)", "0", "no result"),
    "longer": (ANSWER, "max(values)", "max(values) + 1", "no result"),
    "deleted": (ANSWER, ANSWER, "", "no result"),
    "in the helper": (USES_HELPER, "a > b", "a < b", "no result"),
    "in the lambda": (LAMBDA, "max", "min", "no result"),
    "undone": (ANSWER, "return max(values)", "...", "not run"),
}


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with kernel_in(tmp_path_factory.mktemp("kernel")) as kernel:
        kernel.run("import functools, numpy as np; from opslib.course import check", 60)
        yield kernel


def test_a_verdict_belongs_to_the_code_that_is_handed_in(folder, report, kernel):
    kernel.run(HELPER, 60)
    for name, (source, old, new, _) in EDITS.items():
        outputs = kernel.run(source, 60)
        assert "max(values)" not in str(outputs)  # it could be an author's solution
        cell = new_code_cell(source.replace(old, new), outputs=outputs, execution_count=2)
        save(folder / name / "week1.ipynb", HELPER.replace(old, new), cell)
    said, rows, _ = report()
    assert {name: row["largest"] for name, row in rows.items()} == {
        name: status for name, (*_, status) in EDITS.items()
    }
    assert "zero/week1.ipynb: largest has code but no result (changed since its last check)" in said


WRONG = ANSWER.replace("max", "min")
TEN, ELEVEN = "2030-01-01T10:00:00+00:00", "2030-01-01T11:00:00+00:00"


def old(status, count, time):
    cell = checked("largest", status, time=time)
    cell.execution_count = count
    return cell


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ([ran(WRONG, 1, ELEVEN, status="failed"), ran(ANSWER, 2, TEN)], "passed"),
        ([ran(WRONG, 2, TEN, status="failed"), ran(ANSWER, 1, ELEVEN)], "failed"),
        ([ran(WRONG, 1, ELEVEN, status="failed", kernel="next"), ran(ANSWER, 2, TEN)], "failed"),
        ([old("failed", 1, ELEVEN), old("passed", 2, TEN)], "passed"),
        ([old("failed", 30, TEN), old("passed", 2, ELEVEN)], "passed"),
        ([old("passed", 1, TEN), old("failed", 2, ELEVEN)], "failed"),
    ],
)
def test_a_clock_set_back_and_a_restart(folder, report, cells, status):
    save(folder / "ann.ipynb", *cells)
    assert report()[1]["ann"]["largest"] == status


def test_exercises_that_nobody_attempted_are_only_counted(folder, report):
    for name in ["ann", "bo"]:
        cells = [ran(ANSWER), checked("argmax", "untried"), checked("top_k", "untried", time=None)]
        save(folder / name / "week1.ipynb", *cells)
    said, _, page = report()
    for form in (said, page):
        assert "1 exercise (2 more that nobody attempted)" in form and "2 of 2 passed" in form
        assert "0 of 2" not in form and "argmax" not in form and "top_k" not in form


def test_mistakes_are_counted_by_the_sentence_that_students_saw(folder, report):
    told = "You count the `moves`."
    save(folder / "ann.ipynb", checked("own", "failed", ("floor", told), ("int", told)))
    save(folder / "bo.ipynb", checked("own", "failed", ("trunc", told)))
    old = {"format": 1, "mistakes": ["start=zero", "gone=long_ago"]}
    save(folder / "cy.ipynb", checked("largest", "failed", **old))

    said, rows, page = report()
    assert f"       2  {told}\n          (ann; bo)\n" in said and "floor" not in said
    assert "1  You start the maximum at 0" in said and "1  gone=long_ago" in said
    assert 'You count the <code>moves</code>.<div class="who">ann; bo</div>' in page
    assert rows["ann"]["mistakes"] == "own: floor | own: int"
    assert rows["ann"]["sentences"] == f"own: {told}"


def test_reads_what_the_real_checker_leaves(folder, report, kernel):
    sources = [
        "check('index_at', lambda position, shape: np.unravel_index(position, shape, order='F'))",
        "check('largest', max, demo=True)",
    ]
    cells = [new_code_cell(source, outputs=kernel.run(source, 60)) for source in sources]
    save(folder / "ann.ipynb", *cells)
    row = report()[1]["ann"]
    assert row["index_at"] == "failed" and "largest" not in row
    assert row["sentences"].removeprefix("index_at: ") in cells[0].outputs[0].data["text/plain"]


def test_untouched_lessons_and_receipts_need_no_look(folder, report):
    for name in ["ann", "bo"]:
        (folder / name).mkdir()
    for lesson in shipped_notebooks():
        shutil.copy(lesson, folder / "ann")
        cleared = nbformat.read(lesson, 4)
        for cell in cleared.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        nbformat.write(cleared, folder / "bo" / lesson.name)
    for name in ["index.html", "ann/README.md", "ann/02_reshape.pdf", "bo/data.json"]:
        (folder / name).write_text("{}")

    said, rows, page = report()
    harmless = 2 * len(shipped_notebooks()) + 4
    assert "Look at" not in said and f"{harmless} files had no work" in said
    assert "ann/README.md" not in said and "ann/README.md" in page.split("<details>")[1]
    assert list(rows["ann"])[2:-4] == [*EXERCISES, "start_offsets"]
    assert {row[exercise] for row in rows.values() for exercise in EXERCISES} == {"not run"}


def test_every_trouble_is_listed_and_the_rest_is_reported(folder, report, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 200_000)
    good = save(folder / "good.ipynb", checked("a", "passed")).read_bytes()
    save(folder / "newer.ipynb", checked("a", "passed", format=4), checked("b", "passed"))
    save(folder / "large.ipynb", "#" * 200_000, checked("a", "passed"))
    save(folder / "many.ipynb", *[checked(f"e{i}", "passed") for i in range(101)])
    save(folder / "nested.ipynb", "def my_largest(v):\n    return " + "-" * 9000 + "1")
    (folder / "nothing").mkdir()
    (folder / "link.ipynb").symlink_to(folder / "good.ipynb")
    contents = {
        "cut.ipynb": good[:-40],
        "empty.ipynb": b"",
        "essay.pdf": b"%PDF",
        "good - 02_reshape.html": b"<p>",
        "all.7z": b"7z",
        "deep.ipynb": b"[" * 150_000,
        "list.ipynb": b"[1]",
        "latin.ipynb": b'{"a": "\xe9"}',
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)

    said, rows, page = report()
    for reason in [
        "newer.ipynb: a record of the newer format 4",
        "above the limit of 200,000",
        "many.ipynb: more than the limit of 100 exercises",
        "nested.ipynb: largest has code",
        "nothing: an empty folder",
        "link.ipynb: a link",
        "cut.ipynb: cut short",
        "the file is empty",
        "essay.pdf: not a notebook",
        "good - 02_reshape.html: not a notebook",
        "all.7z: an archive",
        "deep.ipynb: not a notebook",
        "list.ipynb: not a notebook",
        "latin.ipynb: not UTF-8",
    ]:
        assert reason in said and reason.split(": ")[-1] in page.split("Who solved what")[0]
    assert [name for name, row in rows.items() if row["solved"] == "1"] == ["good", "newer"]


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "1"},
        {"format": 0},
        {"mistakes": "ab"},
        {"mistakes": [[]]},
        {"time": "noon"},
        {"time": 5},
    ],
)
def test_a_damaged_record_does_not_count(folder, report, damage):
    save(folder / "ann.ipynb", checked("a", "passed", **damage), checked("b", "passed"))
    said, rows, _ = report()
    assert "a damaged record" in said and rows["ann"]["solved"] == "1"


def test_other_editors_ways_of_saving(folder, report):
    text = save(folder / "plain.ipynb", checked("a", "passed")).read_text()
    (folder / "windows.ipynb").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "wide.ipynb").write_bytes(text.encode("utf-16"))
    notebook = json.loads(text)
    data = notebook["cells"][0]["outputs"][0]["data"]
    data[RECORD_TYPE] = json.dumps(data[RECORD_TYPE], indent=1).splitlines(keepends=True)
    cells = [None, {"outputs": [3], "source": [4]}, *notebook["cells"]]
    (folder / "lines.ipynb").write_text(json.dumps({"cells": cells}))
    assert [row["a"] for row in report()[1].values()] == ["passed"] * 4


def test_students_text_stays_text_and_their_code_is_not_run(folder, report):
    sentence = "<script>\x1b[2J\x9b\u202e`<i>`"
    code = f"open({str(folder / 'ran')!r}, 'w')"
    cells = [code, checked(" @SUM(<b>)", "failed", sentence, "HALF"), raised(ANSWER, "<u>\x1b")]
    path = save(folder / "=1+1&.ipynb", *cells)
    path.write_text(path.read_text(encoding="utf-8").replace("HALF", r"\ud800"), encoding="utf-8")
    said, rows, page = report()
    assert r"<script>\x1b[2J\x9b\u202e" in said and said.replace("\n", "").isprintable()
    assert "=1+1&amp;" in page
    assert [tag for tag in ["<script>", "<b>)", "<i>", "<u>"] if tag in page] == []
    row = rows["'=1+1&"]
    assert row["' @SUM(<b>)"] == "failed"
    assert {row[column][0] for column in ["mistakes", "notes", "sentences", "files"]} == {"'"}
    assert not (folder / "ran").exists()


def test_one_file_is_in_memory_at_a_time_behind_a_progress_bar(folder, report, monkeypatch):
    content = save(folder / "0.ipynb", "#" * 500_000, checked("a", "passed")).read_bytes()
    for i in range(1, 40):
        (folder / f"{i}.ipynb").write_bytes(content)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "| 40/40" in report()[0]
    tracemalloc.start()
    try:
        report()
        assert tracemalloc.get_traced_memory()[1] < 8 * len(content)
    finally:
        tracemalloc.stop()


def test_wrong_arguments_lose_nothing(opslib, folder, monkeypatch):
    assert "holds no files" in opslib("report", folder)[1]
    path = save(folder / "ann.ipynb", checked("a", "passed"))
    before = path.read_bytes()
    assert "is not a folder" in opslib("report", path)[1]

    monkeypatch.chdir(folder)
    (folder / "link").symlink_to("x")
    (folder / "to_ann").symlink_to(path)
    for same in ["./x", folder / "x", "../class/x", "X", "link", "x/page"]:
        assert "both name" in opslib("report", folder, "--csv", "x", "--html", same)[1]
    for wrong in [path, "to_ann", "all.zip", folder]:
        assert opslib("report", folder, "--csv", "x", "--html", wrong)[0] == 1
    assert path.read_bytes() == before and not (folder / "x").exists()


def test_only_an_earlier_report_is_replaced(opslib, folder, tmp_path):
    save(folder / "ann.ipynb", checked("a", "passed"))
    table, page = tmp_path / "class.csv", tmp_path / "class.html"
    for _ in range(2):
        assert opslib("report", folder, "--csv", table, "--html", page)[0] == 0
    with_grades = table.read_bytes().replace(b'"files"', b'"files","grade"')
    from_a_spreadsheet = table.read_bytes().replace(b'"', b"")
    edited_page = page.read_bytes().replace(b"</body>", b"Bo was ill.</body>")
    opslib("export", tmp_path / "out", "--from", save(tmp_path / "a.ipynb", "1"))
    handout = (tmp_path / "out/a.html").read_bytes()
    for content in [b"import os", with_grades, from_a_spreadsheet, handout, edited_page]:
        page.write_bytes(content)
        for flag in ["--csv", "--html"]:
            status, said = opslib("report", folder, flag, page)
            assert status == 1 and "so it stays" in said and page.read_bytes() == content

    corrected = table.read_bytes().replace(b"passed", b"failed")
    table.write_bytes(corrected)
    assert opslib("report", folder, "--csv", table)[0] == 0
    assert [path.read_bytes() for path in tmp_path.glob(".opslib-results/*.csv")] == [corrected]
