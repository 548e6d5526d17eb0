"""How long a run may be. Counts decide, so a run stops at the same step on any machine."""

from collections import Counter

from opslib.time_limit import Limit

LIMITS = {
    "steps": 5_000,
    "calls inside one another": 50,
    "reads and writes": 50_000,  # one comprehension can make any number
    "cells looked at": 2**28,
    "remembered cells": 2**24,
}
MAX_LINES = 2_000_000  # of all Python code, also where it has no steps
MAX_SECONDS = 60  # for lines that are each very slow
UNCOUNTED = ("opslib.stepper", "ast")  # the lines that do the recording
ADVICE = "If the function does end, try a smaller input."


class Budget(Limit):
    """A `Limit` on lines and seconds that also ends the run when a count passes `LIMITS`."""

    def __init__(self) -> None:
        super().__init__(MAX_SECONDS, MAX_LINES, UNCOUNTED)
        self.spent: Counter[str] = Counter()
        self.reason = ""

    def spend(self, what: str, amount: int = 1) -> bool:
        """Add to a count, and return whether the run may go on."""
        self.spent[what] += amount
        if self.spent[what] > LIMITS[what]:
            self.stop(f"That is the limit of {LIMITS[what]:,} {what}. {ADVICE}")
        return not self.stopped

    def stop(self, reason: str) -> None:
        self.reason = self.stopped or reason
        self.most_lines = 0  # so the next line raises

    @property
    def stopped(self) -> str:
        """Why the run is over, or "" while it may go on."""
        return self.reason or (f"It was {self.exceeded}. {ADVICE}" if self.exceeded else "")
