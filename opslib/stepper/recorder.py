"""Keeps the list of steps, and records the cells that the step in progress reads and writes."""

import io
from collections.abc import Collection

import numpy as np

from opslib.stepper.arrays import Tracked
from opslib.stepper.limits import Budget
from opslib.stepper.phrases import MAX_MESSAGE, Phrase, printable
from opslib.stepper.steps import Cells, Snapshot, Step, covered
from opslib.stepper.variables import Variables

NEVER_WRITTEN = "Nothing has written that cell since np.empty, so it could hold anything."


class Recorder:
    def __init__(self) -> None:
        self.output = io.StringIO()
        self.budget = Budget()
        self.variables = Variables(self.budget)
        self.steps: list[Step] = []
        self.step: Step | None = None  # the one in progress
        self.seen: set[tuple[int, Tracked, bytes]] = set()  # its reads and writes so far

    def start_step(self, opening: Phrase) -> None:
        """Begin a step at the statement that the innermost function has reached, if any."""
        scope = self.variables.stack[-1]
        if scope.statement and self.budget.spend("steps"):
            stack = [each.source.name for each in self.variables.stack]
            self.step = Step(scope.source, scope.statement.lines, stack, opening)
            self.steps.append(self.step)
            self.seen.clear()

    def finish_step(self, ending: Phrase, assigned: Collection[str] | None = None) -> None:
        """End the step in progress. `assigned` is None if its statement goes on after a call."""
        step, variables = self.step, self.variables
        if step is None:
            return
        for array in variables.arrays():
            self.find_writes(array)
        if assigned is not None:
            step.changed = variables.read(assigned, [cells.array for cells in step.writes])
        step.variables = variables.stack[-1].phrases
        for array in [*variables.arrays(), *step.names]:
            step.arrays[array] = Snapshot(variables.name_of(array), array.values, array.unwritten)
        step.ending = step.ending or ending
        step.printed = self.output.getvalue()[:MAX_MESSAGE]
        self.output.seek(0)
        self.output.truncate()
        self.step = None

    def read(self, cells: Cells | None, value: Phrase | None = None) -> None:
        if cells and self.step:
            if cells.has_unwritten:
                value = None
                if cells.positions.ndim == 0:
                    self.step.remarks.append(NEVER_WRITTEN)
            self.add(self.step, self.step.reads, cells._replace(value=value))

    def write(self, cells: Cells) -> None:
        array = cells.array
        if array.unwritten.size:
            array.unwritten = array.unwritten[~np.isin(array.unwritten, cells.positions)]
            self.budget.spend("remembered cells", array.unwritten.size)
        if self.step:
            self.add(self.step, self.step.writes, cells)

    def add(self, step: Step, group: list[Cells], cells: Cells) -> None:
        self.budget.spend("reads and writes")
        self.budget.spend("cells looked at", cells.positions.size)
        key = (id(group), cells.array, cells.positions.tobytes())
        if cells.positions.size and key not in self.seen:
            self.seen.add(key)
            group.append(cells)
            step.names.setdefault(cells.array, self.variables.name_of(cells.array))
            if cells.positions.flags.owndata:  # a slice of POSITIONS costs nothing
                self.budget.spend("remembered cells", cells.positions.size)

    def find_writes(self, array: Tracked) -> None:
        """Record the changes that no subscript made, such as those of `sort` and `append`."""
        if self.step is None:
            return
        changed, shape = array.update(), array.values.shape
        if changed is None:
            self.variables.forget(array)
            self.step.writes = [cells for cells in self.step.writes if cells.array is not array]
        elif changed.size:
            self.budget.spend("remembered cells", array.values.size)
            is_new = ~covered(self.step.writes, array, shape).flat[changed]
            self.write(Cells(array, changed[is_new], shape))

    def warn(self, message: object, category: type[Warning], *_: object, **__: object) -> None:
        """Record a warning. This replaces `warnings.showwarning`."""
        if self.step:
            text = printable(str(message), MAX_MESSAGE).rstrip(".")
            self.step.remarks.append(f"It gives a {category.__name__}: {text}.")
