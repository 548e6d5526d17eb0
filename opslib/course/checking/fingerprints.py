"""Fingerprints of a notebook's code, by which the report tells whether a verdict is still true.

A record holds these and not the code, which could be an author's solution.
"""

import hashlib
import linecache
import re
import textwrap
from types import FunctionType
from typing import NamedTuple

from IPython.core.getipython import get_ipython

from opslib.course.checking.bytecode import helpers_of

# Text, and not `ast`: a cell may hold magics, an error, or the syntax of a newer Python.
STRING_OR_COMMENT = re.compile(
    r"""(?P<string> (?P<triple>\"{3}|'{3}) (?s:.*?) (?:(?P=triple)|\Z)
                  | (?P<quote>["']) (?:\\.|.)*? (?:(?P=quote)|$) )
        | \#.*""",
    re.VERBOSE | re.MULTILINE,
)
# IPython rewrites these before it runs a cell, so they are left out, in both their forms.
MAGIC = re.compile(r"(^|=)\s*(%+[a-z]|![^=])|get_ipython\(\)")
PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.MULTILINE)
CONTINUES_A_STATEMENT = (" ", "\t", ")", "]", "}")


class Statement(NamedTuple):
    """An unindented line and those under it, without comments and blank lines."""

    lines: dict[int, str]  # by their numbers in the cell

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:16]


def indented_string(found: re.Match[str]) -> str:
    """Indent a string's later lines, so that they start no statement. Drop a comment."""
    return (found["string"] or "").replace("\n", "\n ")


def statements_in(cell: str) -> list[Statement]:
    r"""Split a cell into its top-level statements.

    >>> [each.text for each in statements_in("def f():  # why\n\n    return '#'\nf()")]
    ["def f():\n    return '#'", 'f()']
    """
    code = textwrap.dedent(cell.replace("\r\n", "\n"))
    if code.lstrip().startswith(">>>"):
        code = PROMPT.sub("", code)
    code = STRING_OR_COMMENT.sub(indented_string, code)
    statements: list[Statement] = []
    for number, line in enumerate(code.split("\n"), 1):
        if not line.strip() or MAGIC.search(line):
            continue
        if not statements or not line.startswith(CONTINUES_A_STATEMENT):
            statements.append(Statement({}))
        statements[-1].lines[number] = line.rstrip()
    return statements


def is_from_a_cell(function: FunctionType) -> bool:
    shell = get_ipython()
    return bool(shell and shell.compile.format_code_name(function.__code__.co_filename))


def fingerprints_of(function: object) -> list[str]:
    """Return one for each statement of the notebook that defines the function or a helper."""
    fingerprints = set()
    for each in [function, *helpers_of(function, is_from_a_cell)]:
        if isinstance(each, FunctionType) and is_from_a_cell(each):
            numbers = {number for _, _, number in each.__code__.co_lines()}
            cell = "".join(linecache.getlines(each.__code__.co_filename))
            for statement in statements_in(cell):
                if numbers & statement.lines.keys():
                    fingerprints.add(statement.fingerprint)
    return sorted(fingerprints)
