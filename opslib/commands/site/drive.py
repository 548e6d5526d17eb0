"""Which files JupyterLite's drive can hand to a student's Python as they were written."""

import json
import re
from pathlib import Path, PurePosixPath

# The drive puts a name into an address without escaping it, and Jupyter hides some names.
BAD_NAME = re.compile(r"[#?%\\\x00-\x1f]| $|(^|/)\.|(\.py[co]|~)($|/)")
# The drive parses such a file in JavaScript, and writes it anew. No setting turns that off.
READ_AS_JSON = re.compile(r"\.[^/]*json[^/]*$")
LARGEST_EXACT_INTEGER = 2**53


def survives_javascript(value: object) -> bool:
    """JavaScript has one kind of number, and it sorts the keys that are whole numbers."""
    if isinstance(value, dict):
        numbers = sorted(filter(str.isdecimal, value), key=int)
        is_in_order = list(value)[: len(numbers)] == numbers
        return is_in_order and survives_javascript(list(value.values()))
    if isinstance(value, list):
        return all(survives_javascript(item) for item in value)
    if isinstance(value, float):
        return not value.is_integer()
    return not isinstance(value, int) or abs(value) <= LARGEST_EXACT_INTEGER


def why_unusable(name: str, content: bytes) -> str:
    """Return the cause and the remedy, or "" if the file at this path in the lessons arrives."""
    if found := BAD_NAME.search(name):
        return f"JupyterLite cannot open a path with {found[0]!r} there, so rename it."
    is_lesson = name.endswith(".ipynb")
    if not is_lesson and not READ_AS_JSON.search(name):
        return ""
    plain_name = PurePosixPath(name).name.split(".")[0] + ".txt"
    remedy = "remove any NaN or Infinity from it" if is_lesson else f"rename it to {plain_name}"
    try:
        value = json.loads(content.decode("utf-8-sig"))
        json.dumps(value, allow_nan=False)
    except ValueError:
        return f"JupyterLite cannot read it as one value of strict JSON in UTF-8, so {remedy}."
    if is_lesson or survives_javascript(value):
        return ""
    return f"JupyterLite would change its numbers (1.0 to 1) or the order of its keys, so {remedy}."


def keep_bytes(site: Path) -> None:
    """The drive decodes what its index calls text, so call only UTF-8 with no BOM text."""
    for index in (site / "api/contents").rglob("all.json"):
        folder = json.loads(index.read_bytes())
        for file in folder["content"]:
            if file["type"] == "file" and not str(file["mimetype"]).startswith("image/"):
                content = (site / "files" / file["path"]).read_bytes()
                is_text = content.decode("utf-8-sig", "replace").encode() == content
                file["mimetype"] = "text/plain" if is_text else "application/octet-stream"
        index.write_text(json.dumps(folder))
