"""What `check` returns, and how its card and record reach a notebook exactly once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display, publish_display_data

from opslib.course.checking.feedback import Card, Part
from opslib.course.checking.records import RECORD_TYPE, Mistake, Status, record, stamp
from opslib.course.checking.values import Arguments

COLOURS = {"passed": "#009e73", "failed": "#d55e00", "untried": "#999999", "interrupted": "#999999"}
HEADINGS = {
    "passed": "✓ {} passed",
    "failed": "✗ {}: not right yet",
    "untried": "○ {}: not tried yet",
    "interrupted": "○ {}: interrupted",
}


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found.

    passed:  whether the function is right.
    mistake: the cause in words, or None if it was not recognised.
    labels:  a short name for each mistake, as in the class report.
    example: the arguments of a small call that goes wrong, or None.
    """

    exercise: str
    status: Status
    parts: Sequence[Part]
    mistakes: Sequence[Mistake] = ()
    example: Arguments | None = None
    demo: bool = False
    made: dict[str, object] = field(default_factory=stamp, compare=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def mistake(self) -> str | None:
        return " ".join(mistake.sentence for mistake in self.mistakes) or None

    @property
    def labels(self) -> list[str]:
        return [mistake.label for mistake in self.mistakes]

    @property
    def heading(self) -> str:
        return HEADINGS[self.status].format(self.exercise)

    def __bool__(self) -> bool:
        """So that a plain `assert check(...)` cannot pass by accident."""
        return self.passed

    def __repr__(self) -> str:
        return repr(Card(self.heading, self.parts))

    def _repr_html_(self) -> str:
        return Card(self.heading, self.parts).html(COLOURS[self.status])

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """The data and the metadata of an output: the card, and the record unless it is a demo."""
        data = self._card()
        if self.demo:
            return data, {}
        data[RECORD_TYPE] = record(self.exercise, self.status, self.mistakes)
        return data, {RECORD_TYPE: self.made}

    def _ipython_display_(self) -> None:
        """`check` has shown the card in its own cell. A later cell shows it again, unrecorded."""
        if not any(result is self for result in shown_in_this_cell):
            display(self._card(), raw=True)

    def _card(self) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


shown_in_this_cell: list[Result] = []


def show_once(result: Result) -> None:
    """Show the card and leave the record now: the result may never be a cell's last value."""
    shell = get_ipython()
    if shell is None:
        return
    data, metadata = result._repr_mimebundle_()
    publish_display_data(data, metadata=metadata)
    shown_in_this_cell.append(result)
    shell.events.register("post_run_cell", forget_shown)  # to register it again does nothing


def forget_shown(_: object) -> None:
    shown_in_this_cell.clear()
