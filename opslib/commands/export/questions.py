"""The questions that a saved cell asks, and its code without them."""

import ast
import re
from string import ascii_uppercase

from nbformat import NotebookNode

from opslib.commands import CommandError
from opslib.course.checking.records import QUESTION_TYPE

ASK = re.compile(r"(?<![\w.])(opslib\.)?(course\.)?ask\(")
QUESTION = re.compile(r"\bQuestion\(")
MAGIC = re.compile(r"^[%!]", re.MULTILINE)


def saved_question(output: NotebookNode) -> dict[str, object] | None:
    """The record that `ask` left, with a letter for each option."""
    record = output.get("data", {}).get(QUESTION_TYPE)
    if record is None:
        return None
    try:
        options = []
        for letter, option in zip(ascii_uppercase, record["options"], strict=False):
            fields = {key: option[key] for key in ("text", "why", "right")}
            options.append({"letter": letter, **fields})
        return {"prompt": record["prompt"], "code": str(record["code"]), "options": options}
    except (KeyError, TypeError):
        raise CommandError("a saved question is damaged. Run `opslib refresh` on it") from None


def without_questions(source: str, has_asked: bool) -> str:
    r"""The code that makes a question would give its answer away.

    >>> without_questions('n = 7\nq = Question(\n    "How many?")\nask(q)', True)
    'n = 7'
    """
    if not (has_asked or QUESTION.search(source)):
        return source
    try:
        statements = ast.parse(MAGIC.sub("#", source)).body
    except SyntaxError:
        return ""
    lines = source.split("\n")
    hidden: set[int] = set()
    for statement in statements:
        code = ast.unparse(statement)
        if QUESTION.search(code) or (has_asked and ASK.search(code)):
            hidden.update(range(statement.lineno - 1, statement.end_lineno or len(lines)))
    shown = [line for number, line in enumerate(lines) if number not in hidden]
    return "\n".join(shown).strip()
