"""Each cell of each lesson shows in the browser what it was saved with."""

import ast
import configparser
import difflib
import json
import re
from pathlib import Path

import nbformat
import pytest

from opslib.commands import shipped_lessons
from opslib.commands.check_calls import check_calls
from opslib.commands.notebooks import Markers, code_cells_of
from opslib.commands.refresh.outputs import compared_part, repeatable
from opslib.commands.site.pyodide import has_package
from opslib.commands.site.read_only import can_run, for_the_browser
from opslib.course import solution
from opslib.course.checking.records import RECORD_TYPE

LIBRARIES = {"PIL": "pillow", "matplotlib": "matplotlib"}
NO_MODULE = re.compile(r"(?:No module named|The module) '(\w+)")
NO_NAME = re.compile(r"name '(\w+)' is not defined")
SANITIZERS = configparser.ConfigParser(interpolation=None)
SANITIZERS.read(Path(__file__).parents[1] / "nbval.cfg", encoding="utf-8")

LESSONS = [path for path in shipped_lessons() if can_run(nbformat.read(path, 4))]


def names_set_in(source):
    names = set()
    for node in ast.walk(ast.parse(re.sub(r"(?m)^%", "#", source))):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def as_lines(outputs):
    """What nbval would compare, and how many pictures there are, in short lines."""
    outputs = repeatable(outputs, count=0)
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    lines = [f"{len(pictures)} pictures"]
    for kind, values in sorted(compared_part(outputs).items()):
        for value in values:
            if kind == "error":  # Pyodide's kernel writes <class 'ValueError'>
                value = (re.findall(r"\w+", value[0])[-1], value[1])
            text = json.dumps(value, sort_keys=True) if isinstance(value, dict) else str(value)
            for rule in SANITIZERS.sections():
                text = re.sub(SANITIZERS[rule]["regex"], SANITIZERS[rule]["replace"], text)
            lines += [kind, *text.split("\n")]
    return lines


def is_excused(outputs, absent, unset):
    """Whether a cell stopped at a library that is `absent`, or at a name that such a cell sets."""
    for output in outputs:
        if output.output_type == "error":
            modules = NO_MODULE.findall(output.evalue)
            names = NO_NAME.findall(output.evalue)
            return bool(absent.intersection(modules) or unset.intersection(names))
    return False


def solves_the_exercises(student, lesson):
    """Each worked solution passes there too, where NumPy's usual integer has 32 bits."""
    for cell in code_cells_of(lesson):
        for call in check_calls(cell.source):
            index = lesson.cells.index(cell)
            source = f"{solution(call.name)!r}\n\ncheck({call.name!r}, {call.function})"
            student.set_source(index, source)
            student.run_at(index)
            shown = compared_part(student.notebook().cells[index].outputs)
            assert [record["status"] for record in shown[RECORD_TYPE]] == ["passed"], shown


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_gives_its_saved_outputs(student, pyodide, lesson):
    absent = {module for module, name in LIBRARIES.items() if not has_package(pyodide, name)}
    saved = for_the_browser(nbformat.read(lesson, 4))
    student.open(lesson.name)
    assert [cell.source for cell in student.notebook().cells] == [c.source for c in saved.cells]

    student.command("notebook:clear-all-cell-outputs")
    to_run = []
    for index, cell in enumerate(saved.cells):
        if cell.cell_type == "code" and not Markers(cell).is_skipped:
            to_run.append(index)
            student.run_at(index)  # one by one, as Run All would stop at a missing library
    fresh = student.notebook()

    unset = set()
    excused = 0
    differences = []
    for index in to_run:
        cell, outputs = saved.cells[index], fresh.cells[index].outputs
        assert fresh.cells[index].execution_count, cell.source
        if is_excused(outputs, absent, unset):
            unset |= names_set_in(cell.source)
            excused += 1
            continue
        has_raised = any(output.output_type == "error" for output in outputs)
        if Markers(cell).is_compared or (has_raised and not Markers(cell).may_raise):
            changes = difflib.unified_diff(as_lines(cell.outputs), as_lines(outputs), n=0)
            if lines := [line[:300].rstrip() for line in changes][2:22]:
                differences.append("\n".join([cell.source, *lines]))
    print(f"{len(to_run) - excused} of {len(to_run)} cells ran")
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)
    assert excused < len(to_run) / 2
    solves_the_exercises(student, saved)
