"""Says in words how two outputs differ. A change is written «before → after»."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import unescape
from itertools import zip_longest
from urllib.parse import unquote

from nbformat import NotebookNode

from opslib.commands.notebooks import Markers
from opslib.commands.refresh.outputs import NOT_COMPARED, compared_part
from opslib.commands.refresh.pixels import pixel_change
from opslib.course.checking.writing import cut_short

STILL = '<img src="data:image/svg+xml,'
EMBEDDED = re.compile(r"data:image/(?:png|jpeg);base64,([A-Za-z0-9+/=]+)")
WORD = re.compile(r"(?:[-−#]?\w+(?:\.\d+)?|\S)\s*")  # or a number, or a punctuation mark
WORDS_BEFORE, MOST_WORDS, LONGEST_CHANGE = 16, 100, 200
# Plain words say most about a change, so they come first.
KINDS = {"error": "error", "stdout": "print", "stderr": "stderr", "text/plain": "text"}


def line_change(before: str, after: str) -> str:
    """Return the part of a line round its first change, with the changed words marked.

    >>> line_change("[ 4 21 16]", "[14  4 16]")
    '[«4 → 14»  «21 → 4» 16]'
    """
    old, new = WORD.findall(before), WORD.findall(after)
    is_aligned = len(old) == len(new)  # as an array's row is: each number keeps its place
    first = next((n for n, (one, other) in enumerate(zip_longest(old, new)) if one != other), 0)
    start = max(first - WORDS_BEFORE, 0)
    old, new = old[start : start + MOST_WORDS], new[start : start + MOST_WORDS]
    if is_aligned:
        pairs = list(zip(old, new, strict=True))
    else:
        blocks = SequenceMatcher(None, old, new).get_opcodes()
        pairs = [("".join(old[i:j]), "".join(new[k:m])) for _, i, j, k, m in blocks]

    text = "…" if start else ""
    for gone, come in pairs:
        was, now = gone.strip(), come.strip()
        text += come if was == now else come.replace(now, f"«{was} → {now}»", 1)
    return text if "«" in text else f"only spacing differs in: {text}"


def line_changes(before: list[str], after: list[str]) -> Iterator[str]:
    for action, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if action == "equal":
            continue
        for old, new in zip_longest(before[i:j], after[k:m]):
            if old is None:
                yield f"new: {new}"
            elif new is None:
                yield f"gone: {old}"
            else:
                yield line_change(old, new)


def outline(html: str) -> list[str]:
    """Return a line for each element, which starts with the classes that say what it is.

    >>> outline("<rect x='8' class='selected'/><text x='9'>7</text>")
    ['selected rect x=8', 'text x=9: 7']
    """
    lines = []
    for line in re.split(r"\n|(?=<\w)", html):
        line = re.sub(r"^<(\w+)(.*?) class='(.*?)'", r"<\3 \1\2", line)
        line = re.sub(r"='(.*?)'", r"=\1", line)
        line = re.sub(r"^<|</\w+>|/?>(?=$|</)", "", line).replace(">", ": ", 1)
        if line:
            lines.append(unescape(unquote(line)))
    return lines


def text_changes(kind: str, before: str, after: str) -> list[str]:
    if before == after:
        return []
    split = outline if kind == "text/html" else str.splitlines
    changes = list(line_changes(split(before), split(after))) or ["only spacing or markup differs"]
    changes.sort(key=lambda change: not change.startswith("alt="))  # a still's own sentence
    name = "picture" if STILL in before + after else KINDS.get(kind, kind)
    return [f"{name}: {cut_short(change, LONGEST_CHANGE)}" for change in changes]


def texts_and_images(outputs: list[NotebookNode]) -> tuple[dict[str, str], list[tuple[str, bool]]]:
    """Return a text for each kind of output, and (base64, whether in a still) for each image."""
    texts, images = {}, []
    for output in outputs:
        data = output.get("data", {})
        images += [(data[kind], False) for kind in data if kind in NOT_COMPARED]
    for kind, values in compared_part(outputs).items():
        text = "\n".join(map(as_text, values))
        texts[kind] = EMBEDDED.sub("IMAGE", text)
        images += [(image, STILL in text) for image in EMBEDDED.findall(text)]
    return texts, images


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=0, sort_keys=True)


def cell_changes(cell: NotebookNode, outputs: list[NotebookNode]) -> list[str]:
    """Say how these outputs differ from the cell's own. The most telling change comes first."""
    if error := Markers(cell).unexpected_error(outputs):
        return [cut_short(error, LONGEST_CHANGE)]
    if not Markers(cell).is_compared:
        return []

    changes = []
    (old, saved), (new, fresh) = texts_and_images(cell.outputs), texts_and_images(outputs)
    for kind in KINDS | old | new:
        changes += text_changes(kind, old.get(kind, ""), new.get(kind, ""))
    if len(saved) != len(fresh):
        return [*changes, f"number of images: «{len(saved)} → {len(fresh)}»"]
    for number, ((one, in_still), (other, _)) in enumerate(zip(saved, fresh, strict=True), 1):
        if change := pixel_change(one, other, in_still):
            changes.append(f"image {number}: {change}")
    return changes
