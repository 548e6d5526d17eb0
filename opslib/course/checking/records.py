"""The records that a check and a question leave in a notebook, for the commands to read."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias
from uuid import uuid4

RECORD_TYPE = "application/vnd.opslib.check+json"
RECORD_FORMAT = 3
QUESTION_TYPE = "application/vnd.opslib.question+json"
PREDICTIONS = "opslib_predictions"  # in a notebook's metadata: the options that were chosen
PREDICTION_FORMAT = 1
KERNEL = uuid4().hex  # cells' execution counts can be compared only within one kernel

# A reader takes a record beyond these limits for a damaged one.
MOST_MISTAKES = 20
LONGEST_NAME = 200  # of an exercise, or of a mistake's label
LONGEST_SENTENCE = 2000

Status: TypeAlias = Literal["passed", "failed", "untried", "interrupted"]


class NamedMistake(NamedTuple):
    label: str  # short, and the same in every release
    sentence: str  # what the learner is told


def stamp(fingerprints: Sequence[str] = ()) -> dict[str, object]:
    """What goes in the output's metadata, which nbval does not compare: when, and of which code."""
    time = datetime.now(UTC).isoformat(timespec="microseconds")
    return {"time": time, "kernel": KERNEL, "code": list(fingerprints)}
