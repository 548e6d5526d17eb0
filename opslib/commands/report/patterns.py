"""`--student PATTERN`, which says where in a path the student's name stands."""

import re
import unicodedata
from collections.abc import Iterator

from opslib.commands import CommandError

STUDENT = "{student}"
# Each takes as little as it can.
WILDCARDS = {STUDENT: "(?P<student>[^/]+?)", "**/": "(?:[^/]+/)*?", "*": "[^/]*?"}
WILDCARD = re.compile(r"(\{student\}|\*\*/|\*)")
# A file's endings, and before them what Jupyter and opslib add to one person's second copy.
ENDING = re.compile(
    r"(-checkpoint|-Copy\d+|-new\d*| \((copy|earlier) \d+\))*"
    r"(\.(ipynb|txt|json|zip|tar|gz|tgz|7z|rar|pdf|html|py|docx))+$",
    re.IGNORECASE,
)


def stem_of(name: str) -> str:
    return ENDING.sub("", name)


def in_one_spelling(names: dict[str, str]) -> dict[str, str]:
    """Each path's name, with "Ann Lee" and "ann_lee" both spelled as the first of them is."""
    first: dict[str, str] = {}
    return {
        path: first.setdefault(name.replace("_", " ").casefold(), name)
        for path, name in names.items()
    }


def names_by_pattern(pattern: str, paths: list[str], folder: str) -> dict[str, str]:
    """The name in each path that matches, from its start up to the end of any of its parts.

    >>> names_by_pattern("week*/{student}_hw*", ["week2/ann_lee_hw2/a.ipynb", "b.ipynb"], "class")
    {'week2/ann_lee_hw2/a.ipynb': 'ann_lee'}
    """
    if pattern.count(STUDENT) != 1:
        raise CommandError(
            f"--student is {pattern!r}, but must hold {STUDENT} once, where the name stands. "
            f'For week1/ann/a.ipynb, write --student "*/{STUDENT}/"'
        )
    tidy = unicodedata.normalize("NFC", pattern).replace("\\", "/").removeprefix("./")
    pieces = WILDCARD.split(tidy.removesuffix("/"))
    expression = "".join(WILDCARDS.get(piece, re.escape(piece)) for piece in pieces)
    expression += "/" if tidy.endswith("/") else "(?:/|$)"
    start = f"../{folder}/" if tidy.startswith("../") else ""

    names = {}
    for path in paths:
        match = re.match(expression, start + path, re.IGNORECASE)
        if match and (name := stem_of(match["student"]).strip()):
            names[path] = name
    return in_one_spelling(names)


def likely_patterns(paths: list[str]) -> Iterator[str]:
    """The name may be any folder's or the file's, or a part of that."""
    split = [path.split("/") for path in paths]
    for depth in range(max(map(len, split)) - 1):
        above = "*/" * depth
        yield f"{above}{STUDENT}/"
        folders = [parts[depth] for parts in split if len(parts) > depth + 1]
        yield from (f"{above}{place}/" for place in places_in(folders))
    yield f"**/{STUDENT}/*.ipynb*"
    above = "**/" if max(map(len, split)) > 1 else ""
    yield f"{above}{STUDENT}.ipynb*"
    yield from (f"{above}{place}.ipynb*" for place in places_in([parts[-1] for parts in split]))


def places_in(names: list[str]) -> Iterator[str]:
    """Patterns for a part of each name: after what all begin with, up to a word that all have.

    >>> list(places_in(["hw_1_ann_lee_norms", "hw_1_bo_norms"]))[:2]
    ['hw_1_{student}_norms*', 'hw_1_{student}']
    """
    stems = [stem_of(name) for name in names]
    start = ""
    for word in re.findall(r"[^ _-]*[ _-]+", stems[0]):
        if not all(stem.startswith(start + word) for stem in stems):
            break
        start += word
    rests = [stem.removeprefix(start) for stem in stems]
    for word in re.findall(r"[ _-]+[^ _-]+", rests[0]):
        if all(word in rest for rest in rests):
            yield f"{harmless(start)}{STUDENT}{harmless(word)}*"
            break
    yield f"{harmless(start)}{STUDENT}"
    for separator in (" - ", "_"):
        yield f"{STUDENT}{separator}*"
        yield f"*{separator}{STUDENT}"


def harmless(text: str) -> str:
    """An offered pattern is pasted into a shell, so it repeats none of a student's signs."""
    return re.sub(r"[^\w .-]+", "*", text)
