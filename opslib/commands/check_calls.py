"""Finds the calls of `check` in a cell's text, which need not be valid Python."""

import re
from typing import NamedTuple

ANSWER_PREFIX = "my_"  # the answer to `largest` is `my_largest`
COMMENT = re.compile(r"#.*")
CALL = re.compile(r"\bcheck\(")
ARGUMENTS = re.compile(
    r"""\s* (?:name\s*=\s*)?
        (?: ["'] (?P<name>[^"'\n]{1,200}) ["'] | (?P<variable>[\w.]{1,200}) )
        \s* , \s* (?:function\s*=\s*)?
        (?P<function>[\w.]{0,200})""",
    re.VERBOSE,
)
DEMO = re.compile(r"\bdemo\s*=\s*True")


class CheckCall(NamedTuple):
    """A built-in exercise is given by its name, and an author's own by a variable."""

    name: str
    variable: str
    function: str


def check_calls(source: str) -> list[CheckCall]:
    """The calls that leave a record, so no demonstration.

    >>> check_calls('check("largest", min, demo=True); r = check(sizes, my_size)')
    [CheckCall(name='', variable='sizes', function='my_size')]
    """
    _, *texts_after_a_call = CALL.split(COMMENT.sub("", source))
    calls = []
    for text in texts_after_a_call:
        arguments = ARGUMENTS.match(text)
        if arguments and not DEMO.search(text):
            calls.append(CheckCall(**arguments.groupdict(default="")))
    return calls
