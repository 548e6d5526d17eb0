"""Searches a finished run: which step to open on, which arrays to draw, and where a click leads."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from opslib.ops.checks import Index
from opslib.stepper.arrays import Tracked
from opslib.stepper.steps import Recording, Step, covered

MAX_PINNED = 3  # inputs, and as many outputs


class Replay:
    """Steps are numbered from 0 here."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.steps = steps = recording.steps
        # Leave out a helper's temporary lists, or every one of its steps would count as a write.
        self.main = {array for step in steps if not step.is_in_helper for array in step.arrays}
        self.writing = self.find(lambda step: any(each.array in self.main for each in step.writes))

    def find(self, condition: Callable[[Step], object]) -> list[int]:
        """Return the numbers of the steps that meet a condition."""
        return [number for number, step in enumerate(self.steps) if condition(step)]

    @cached_property
    def first_shown(self) -> int:
        """The step to open on: the one that failed, or wrapped around, or first wrote a cell."""
        if self.recording.failure or self.recording.stopped:
            return self.steps.index(self.recording.failed_at or self.steps[-1])
        surprising = self.find(lambda step: step.remarks)
        writing = [number for number in self.writing if not self.steps[number].is_in_helper]
        copying = [number for number in writing if self.steps[number].reads]
        reading = self.find(lambda step: step.reads)
        return (surprising or copying or writing or self.writing or reading or [0])[0]

    @cached_property
    def pinned(self) -> list[str]:
        """The names of the arrays that are always drawn: the most read, then the most written."""
        reads = Counter({array.name: 0 for array in self.steps[0].arrays})
        writes: Counter[str] = Counter()
        for step in self.steps:
            for counts, group in (reads, step.reads), (writes, step.writes):
                counts.update(cells.array.name for cells in group if cells.array in self.main)
        outputs = [name for name, _ in writes.most_common(MAX_PINNED)]
        inputs = [name for name, _ in reads.most_common() if name not in outputs]
        # An attribute, such as boxes.corners, is drawn only when it is touched.
        inputs = [name for name in inputs if "." not in name][:MAX_PINNED]
        return [name for name in reads if name in inputs] + outputs

    def arrays_shown(self, step: Step) -> list[Tracked]:
        """Return the pinned arrays, and those that the step touches or assigns."""
        by_name = {array.name: array for array in reversed(step.arrays)}  # the outermost of each
        arrays = [by_name[name] for name in self.pinned if name in by_name] + list(step.names)
        arrays += [array for array, seen in step.arrays.items() if seen.title in step.changed]
        return [array for array in dict.fromkeys(arrays) if step.arrays[array].values.size]

    def last_touched(self, array: Tracked, number: int) -> Index:
        """Return the array's cell that was last read or written, up to this step, or else ()."""
        for step in self.steps[number::-1]:
            for cells in reversed(step.reads + step.writes):
                if cells.array is array:
                    return cells.first
        return ()

    @cached_property
    def reads_from(self) -> list[int]:
        """For each step, the first step after the previous write. Writes in a row count as one."""
        firsts, writing = [0], set(self.writing)
        for number, step in enumerate(self.steps[1:], 1):
            only_writes = number in writing and not step.reads
            firsts.append(number if number - 1 in writing and not only_writes else firsts[-1])
        return firsts

    def step_for_cell(self, array: Tracked, cell: Index, now: int) -> int:
        """Return the last step that wrote a cell (or else read it). If `now` did, the next one."""
        shape = self.steps[now].arrays[array].values.shape
        visits = self.find(lambda step: covered(step.writes, array, shape)[cell])
        visits = visits or self.find(lambda step: covered(step.reads, array, shape)[cell])
        earlier = [number for number in visits if number < now]
        return earlier[-1] if earlier and now not in visits else next_of(visits, now)

    def step_for_line(self, line: int, now: int) -> int:
        """Return the next step on a line of the function that is running."""
        source = self.steps[now].source
        return next_of(self.find(lambda step: step.source is source and line in step.lines), now)

    def step_for_key(self, key: str, skip_helpers: bool, now: int) -> int:
        """Return the step that a key leads to. Past its last stop, an arrow goes to the end."""
        last, depth = len(self.steps) - 1, len(self.steps[now].stack)
        stops = self.writing if key in ("ArrowUp", "ArrowDown") else list(range(last + 1))
        if skip_helpers:
            stops = [number for number in stops if len(self.steps[number].stack) <= depth]
        if key in ("ArrowLeft", "ArrowUp"):
            return max((number for number in stops if number < now), default=0)
        if key in ("ArrowRight", "ArrowDown"):
            return min((number for number in stops if number > now), default=last)
        return {"Home": 0, "End": last}.get(key, now)


def next_of(visits: list[int], now: int) -> int:
    """Return the first visit after `now`, wrapping around to the first of all."""
    later = [step for step in visits if step > now]
    return (later or visits or [now])[0]
