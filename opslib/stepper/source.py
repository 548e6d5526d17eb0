"""Reads a function's source: its text, and which statement each line belongs to."""

import ast
import textwrap
from dataclasses import dataclass
from typing import Any

STATEMENTS = (ast.stmt, ast.ExceptHandler, ast.match_case)


@dataclass(frozen=True, eq=False)
class Statement:
    """A simple statement, or the header of an `if`, a loop or another block."""

    kind: type[ast.AST]
    lines: range
    body: range = range(0)  # the lines of its block
    assigns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    """A function as it is written. Its lines are counted from 0 at the `def`."""

    name: str
    first: int  # the number of line 0 in its file or cell
    lines: list[str]
    statements: dict[int, Statement]  # by line. `try:` does nothing, and has none


def source_of(definition: ast.FunctionDef | ast.Lambda, file: list[str]) -> Source:
    first = definition.lineno
    text = "".join(file[first - 1 : definition.end_lineno])
    lines = textwrap.dedent(text.expandtabs(4)).rstrip().split("\n")
    if isinstance(definition, ast.Lambda):
        body = Statement(ast.Return, range(len(lines)))
        return Source("lambda", first, lines, dict.fromkeys(body.lines, body))
    statements: dict[int, Statement] = {}
    for node in (node for statement in definition.body for node in ast.walk(statement)):
        if isinstance(node, STATEMENTS) and not isinstance(node, ast.Try | ast.TryStar):
            statement = statement_of(node, first)
            statements = dict.fromkeys(statement.lines, statement) | statements
    return Source(definition.name, first, lines, statements)


def statement_of(node: Any, first: int) -> Statement:
    start = node.pattern.lineno if isinstance(node, ast.match_case) else node.lineno
    header = [part for part in ast.iter_child_nodes(node) if not isinstance(part, STATEMENTS)]
    ends = [getattr(part, "end_lineno", start) for each in header for part in ast.walk(each)]
    lines = range(start - first, max([start, *ends]) + 1 - first)
    body = range(0)
    if block := getattr(node, "body", None):
        body = range(block[0].lineno - first, block[-1].end_lineno + 1 - first)
    targets = [node.target] if hasattr(node, "target") else getattr(node, "targets", [])
    assigns = [dotted_name(part) for each in targets for part in ast.walk(each) if is_stored(part)]
    return Statement(type(node), lines, body, tuple(assigns))


def is_stored(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)


def dotted_name(node: ast.AST) -> str:
    """Return `x` or `boxes.corners` as written, and "" for an expression that is no name."""
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
