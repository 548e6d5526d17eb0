"""Numbers as people type them. Text is parsed, never evaluated."""

import re
import unicodedata

from opslib.ops.checks import OperatorError, brief

MAX_LENGTH = 400
INTEGER = r"[-+]?\d+"
NUMBER = r"[-+]?(?:nan|inf(?:inity)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
MINUS = r"[-−–\u2010\u2014]\s*"
BRACKETS = r"^[(\[]+|,?\s*[)\]]*$"  # and a trailing comma
SEPARATOR = r"\s*[,;x×*]\s*|\s+"


def parse_numbers(op: str, text: str, example: str) -> list[int | float]:
    """Return the numbers in a typed shape or list.

    >>> [parse_numbers("op", text, "") for text in ("(2, -1)", "2x−1", "2×3,", "1.5; inf")]
    [[2, -1], [2, -1], [2, 3], [1.5, inf]]
    """
    tidy = unicodedata.normalize("NFKC", text[:MAX_LENGTH]).lower().replace("∞", "inf")
    tidy = re.sub(MINUS, "-", tidy).strip()
    tidy = re.sub(BRACKETS, "", tidy).strip()
    words = re.split(SEPARATOR, tidy) if tidy else []
    if len(text) > MAX_LENGTH or not all(re.fullmatch(NUMBER, word) for word in words):
        raise OperatorError(f"{op}: cannot read {brief(text)}. Type it like this: {example}")
    return [int(word) if re.fullmatch(INTEGER, word) else float(word) for word in words]


def parse_exactly(op: str, text: str, count: int, example: str) -> list[int | float]:
    numbers = parse_numbers(op, text, example)
    if len(numbers) != count:
        found = "1 number" if len(numbers) == 1 else f"{len(numbers)} numbers"
        raise OperatorError(f"{op}: {brief(text)} has {found}, not {count}. For example: {example}")
    return numbers
