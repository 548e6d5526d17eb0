"""Small notebooks and kernels for the tests of the commands."""

import csv
import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from opslib.commands.check_calls import check_calls
from opslib.course.checking.fingerprints import statements_in
from opslib.course.checking.records import RECORD_TYPE, stamp


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
    return path


def register_kernel(folder, argv):
    """A "python3" kernel that Jupyter finds first when JUPYTER_PATH is `folder`."""
    spec = folder / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "display_name": "Other", "language": "python"}))
    return str(folder)


def checked(exercise, status, *mistakes, time="2030-01-01T10:00:00+00:00", source="", **changes):
    """A cell with a record. A mistake is a label and a sentence, or one text for both."""
    pairs = [(mistake, mistake) if isinstance(mistake, str) else mistake for mistake in mistakes]
    record = {
        "format": 2,
        "exercise": exercise,
        "status": status,
        "mistakes": [{"label": label, "sentence": sentence} for label, sentence in pairs],
    }
    metadata = {RECORD_TYPE: {"time": time}} if time else {}
    output = new_output("display_data", {RECORD_TYPE: record | changes}, metadata=metadata)
    return new_code_cell(source, outputs=[output], execution_count=1)


def ran(source, count=1, time=None, **options):
    """A cell as a kernel leaves it, with a record of the statements before its last."""
    (call,) = check_calls(source)
    cell = checked(call.name, options.pop("status", "passed"), source=source, format=3)
    made = stamp([statement.fingerprint for statement in statements_in(source)[:-1]])
    cell.outputs[0].metadata[RECORD_TYPE] = made | {"time": time or made["time"]} | options
    cell.execution_count = count
    return cell


def offers_in(said):
    """Each value of --student that a stop offers, with the names that it gives."""
    found = re.findall(r'--student "(.*?)"  gives \d+ students?: (.*?)(?:  .*)?$', said, re.M)
    return {pattern: names.split("; ") for pattern, names in found}


def read_rows(path):
    """The rows of a report's CSV, by student."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
