import json
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from opslib.course.checking.records import PREDICTIONS, RECORD_TYPE
from tests.commands.notebooks import checked, register_kernel, save

CELLS = {
    "folder": "from pathlib import Path\nPath('beside.txt').read_text()",
    "streams": "import sys\nfor i in range(2):\n"
    "    print('e', file=sys.stderr, flush=True)\n    print(i, flush=True)",
    "widget": "import ipywidgets\nipywidgets.IntSlider(3)",
    "view": "display({'application/vnd.jupyter.widget-view+json': {'model_id': 'a'}}, raw=True)",
    "record": "from opslib.course.checking import records as r\n"
    "display({r.RECORD_TYPE: dict(format=3, exercise='a', status='passed', mistakes=[])}, "
    "metadata={r.RECORD_TYPE: r.stamp()}, raw=True)",
    "ignored": "# NBVAL_IGNORE_OUTPUT\nimport uuid\nuuid.uuid4()",
    "ignored by tag": new_code_cell("uuid.uuid4()", metadata={"tags": ["nbval-ignore-output"]}),
    "skipped": "# NBVAL_SKIP\nraise SystemError",
    "raises": "# NBVAL_RAISES_EXCEPTION\n1 / 0",
    "raises by tag": new_code_cell(
        "[][0]", metadata={"tags": ["raises-exception"], "execution": {}}
    ),
    "cleared": "from IPython.display import clear_output\nprint('a')\nclear_output()\nprint('b')",
    "semicolon": "6 * 7;",
    "empty": "",
}


def nbval(path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", path.name]
    return subprocess.run(command, cwd=path.parent, text=True, capture_output=True).stdout


def outputs(path):
    return {
        name: cell.outputs for name, cell in zip(CELLS, nbformat.read(path, 4).cells, strict=True)
    }


def test_saves_a_steady_form_that_nbval_passes(opslib, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", register_kernel(tmp_path / "jupyter", ["no-such-python"]))
    kernelspec = {"name": "gone", "display_name": "Gone"}
    path = save(
        tmp_path / "my course" / "a.ipynb", *CELLS.values(), kernelspec=kernelspec, widgets={}
    )
    (path.parent / "beside.txt").write_text("here")

    status, said = opslib("refresh", path)
    assert status == 0 and "code cell 12 (6 * 7;): a trailing semicolon" in said
    first, saved = path.read_bytes(), outputs(path)
    assert saved["folder"][0].data == {"text/plain": "'here'"}
    assert [(out.name, out.text) for out in saved["streams"]] == [
        ("stdout", "0\n1\n"),
        ("stderr", "e\ne\n"),
    ]
    assert saved["widget"][0].data == {"text/plain": "IntSlider(value=3)"}
    assert saved["view"] == saved["skipped"] == []
    assert (
        saved["record"][0].data[RECORD_TYPE]["status"] == "passed"
        and saved["record"][0].metadata == {}
    )
    assert saved["raises"][0].traceback == ["ZeroDivisionError: division by zero"]
    assert set(nbformat.read(path, 4).metadata) == {"kernelspec", "language_info"}
    assert b'"execution"' not in first

    assert "12 passed, 1 skipped" in nbval(path, monkeypatch)

    assert "unchanged" in opslib("refresh", path.parent)[1]
    assert path.read_bytes() == first
    opslib("refresh", "--all", path)
    assert [name for name, new in outputs(path).items() if new != saved[name]] == [
        "ignored",
        "ignored by tag",
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "code cell 2 (1 / 0) failed: it raises ZeroDivisionError"),
        ("import os; os._exit(1)", "the kernel died"),
    ],
)
def test_a_failing_cell_leaves_the_file(opslib, tmp_path, source, cause):
    path = save(tmp_path / "a.ipynb", "1", source)
    before = path.read_bytes()
    status, said = opslib("refresh", path)
    assert status == 1 and cause in said
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_warns_of_a_marker_that_nbval_would_miss(opslib, tmp_path):
    cells = [
        "# NBVAL_IGNORE_OUTPUT: it varies",
        "1  # NBVAL_SKIP",
        "# NBVAL_IGNORE",
        "# NBVAL_IGNORE_OUTPUT",
    ]
    warnings = opslib("refresh", save(tmp_path / "a.ipynb", *cells))[1]
    assert warnings.count("does not see its marker") == 3 and "code cell 4" not in warnings


def test_an_endless_cell_is_stopped(opslib, tmp_path):
    status, said = opslib(
        "refresh", "--timeout", "0.2", save(tmp_path / "a.ipynb", "while True: pass")
    )
    assert status == 1 and "still running after 0.2 seconds" in said


def test_a_save_during_the_run_is_not_lost(opslib, tmp_path):
    path = save(
        tmp_path / "a.ipynb", "from pathlib import Path\nPath('a.ipynb').write_text('newer')"
    )
    assert opslib("refresh", path)[0] == 1
    assert path.read_text() == "newer"


def test_bad_files_are_named_and_the_rest_is_done(opslib, tmp_path):
    plain = save(tmp_path / "windows.ipynb", "'TEXT'", note="NOTE").read_bytes()
    bad = {"cut": b'{"cells": [', "list": b"[]", "object": b"{}", "binary": b"\xff\xfe\x00"}
    bad["surrogate"] = plain.replace(b"TEXT", rb"\ud800")
    for depth in (700, 3000):
        bad[f"deep{depth}"] = plain.replace(b'"NOTE"', b"[" * depth + b"]" * depth)
    for name, content in bad.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    (tmp_path / "folder.ipynb").mkdir()
    save(tmp_path / "locked.ipynb", "1").chmod(0o444)
    save(tmp_path / "r.ipynb", "1", kernelspec={"name": "ir", "display_name": "R", "language": "R"})
    (tmp_path / "windows.ipynb").write_bytes(b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"))

    status, said = opslib("refresh", tmp_path / "missing.ipynb", tmp_path)
    assert status == 1
    for name in bad:
        assert f"{name}.ipynb: not saved: it is not a valid notebook" in said
    for reason in ["no such file", "written in R", "not a plain file", "read-only"]:
        assert reason in said
    assert "windows.ipynb: saved" in said


def test_the_cells_that_nbval_fails_are_the_ones_warned_of(opslib, tmp_path, monkeypatch):
    cells = [
        "import numpy as np, uuid",
        "np.float64(1) / 0",
        "%%timeit -n 1 -r 5\nsum(range(1000))",
        "object()",
        "# NBVAL_IGNORE_OUTPUT\nuuid.uuid4()",
        "print(uuid.uuid4(), end='\\r'); print('done')",
        "# NBVAL_RAISES_EXCEPTION\nraise KeyError(uuid.uuid4())",
        "'%time is money'",
    ]
    path = save(tmp_path / "a.ipynb", *cells)
    status, said = opslib("refresh", path)
    warned = re.findall(r"warning: code cell (\d+)", said)
    assert status == 0 and warned == ["2", "3", "4", "7"]
    failed = re.findall(r"^FAILED .*Cell (\d+)", nbval(path, monkeypatch), re.MULTILINE)
    assert [str(int(number) + 1) for number in failed] == warned  # nbval counts from 0


def test_the_warning_of_a_second_run_says_what_changed(opslib, tmp_path):
    source = "with open('runs', 'a') as file:\n    print('run', file.tell())\n    file.write('x')"
    said = opslib("refresh", save(tmp_path / "a.ipynb", source))[1]
    assert "it changes from run to run (print: run «0 → 1»)" in said


def test_warns_of_a_cell_that_can_run_only_once(opslib, tmp_path):
    said = opslib("refresh", save(tmp_path / "a.ipynb", "import os; os.mkdir('results')"))[1]
    assert "code cell 1" in said and "on a second run it raises FileExistsError" in said


def test_fields_that_editors_add_are_no_obstacle(opslib, tmp_path, monkeypatch):
    path = save(tmp_path / "week1.ipynb", new_markdown_cell("# One"), "6 * 7")
    notebook = json.loads(path.read_text())
    notebook["nbformat_minor"] = 2  # which has no cell ids
    notebook["cells"][0].update(outputs=[], execution_count=None)
    path.write_text(json.dumps(notebook))

    status, said = opslib("refresh", tmp_path / "week*.ipynb")  # as cmd passes it on
    assert (status, said) == (0, f"{path}: saved\n")
    assert json.loads(path.read_text())["cells"][1]["outputs"][0]["data"] == {"text/plain": ["42"]}
    assert "1 passed" in nbval(path, monkeypatch)


def test_warns_of_an_explorer_that_refused_its_input(opslib, tmp_path):
    path = save(
        tmp_path / "a.ipynb",
        "from opslib import explore\nexplore.operator(sum, [1, 2])",
        "def nothing(x):\n    y = x\n\nexplore.step(nothing, 1)",
        "explore.operator(sum, [1] * 300)",
    )
    status, said = opslib("refresh", path)
    assert status == 0 and said.count("warning") == 1
    assert "code cell 3" in said and "no picture: operator: the array has shape (300,)" in said


def test_results_are_kept_before_they_are_replaced(opslib, folder, report):
    source = 'from opslib.course import check\ncheck("largest", max)'
    path = save(folder / "ann" / "week1.ipynb", checked("largest", "passed", source=source))
    before = path.read_bytes()
    status, said = opslib("refresh", path.parent)
    (copy,) = folder.glob("ann/.opslib-results/*.ipynb")
    assert status == 0 and f"are kept in {copy}" in said and copy.read_bytes() == before
    assert b'"time"' not in path.read_bytes()
    assert "kept in" not in opslib("refresh", path)[1]  # only the first time were there results

    copy.replace(path)
    assert report()[1]["ann"]["largest"] == "passed"


def test_predictions_are_kept_and_removed_and_slides_stay(opslib, tmp_path):
    slide = {"slideshow": {"slide_type": "fragment"}}
    cells = new_code_cell("1", metadata=slide), new_markdown_cell("One", metadata=slide)
    path = save(tmp_path / "a.ipynb", *cells, rise={"scroll": True}, **{PREDICTIONS: [{"a": 1}]})
    before = path.read_bytes()
    status, said = opslib("refresh", path)
    (copy,) = tmp_path.glob(".opslib-results/*.ipynb")
    assert status == 0 and "someone's predictions" in said and copy.read_bytes() == before
    notebook = nbformat.read(path, 4)
    assert PREDICTIONS not in notebook.metadata and notebook.metadata.rise == {"scroll": True}
    assert [cell.metadata for cell in notebook.cells] == [slide, slide]


def test_a_notebook_stays_if_its_results_cannot_be_kept(opslib, tmp_path):
    path = save(tmp_path / "a.ipynb", checked("largest", "passed", source="1"))
    before = path.read_bytes()
    (tmp_path / ".opslib-results").write_text("in the way")
    assert opslib("refresh", path)[0] == 1 and path.read_bytes() == before
