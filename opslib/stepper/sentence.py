"""The sentence under the stepper's picture."""

import math

import numpy as np

from opslib.draw.numbers import Numbers
from opslib.stepper.phrases import describe, write
from opslib.stepper.steps import Cells, Recording, Step, covered

MAX_NAMED = 4  # more reads of one array than this are summarized
MAX_REMARKS = 4


def sentence(recording: Recording, number: int, numbers: Numbers) -> str:
    step = recording.steps[number]
    is_last = step is recording.steps[-1]
    parts = [f"Step {number + 1:,} of {len(recording.steps):,}."]
    line = f"{step.lines.start + 1}" + (f" of {step.source.name}" if step.is_in_helper else "")
    if is_last and recording.stopped:
        return " ".join([*parts, f"Stopped at line {line}.", recording.stopped])

    *others, last = clauses(step, numbers) or ["runs"]
    actions = f"{', '.join(others)} and {last}" if others else last
    parts.append(f"Line {line} {actions}.")
    parts += list(dict.fromkeys(step.remarks))[:MAX_REMARKS]
    if step.outside:
        array, index = step.outside
        parts.append(f"There is no {step.names[array]}{array.subscript(index)}.")
    if is_last and recording.failure and recording.failed_at is not step:
        parts.append(f"The call ends with {recording.failure.rstrip('.')}.")
    return " ".join(parts)


def clauses(step: Step, numbers: Numbers) -> list[str]:
    """Return what a step does, such as "reads x[0] = 3" and "sets total = 3"."""
    changed = [(name, write(step.variables[name], numbers)) for name in step.changed]
    objects = {
        "reads": name_cells(step.reads, step, numbers),
        "writes": name_cells([with_value(cells, step) for cells in step.writes], step, numbers),
        "sets": [f"{name} = {text}" for name, text in changed if step.changed[name]],
        "changes": [f"{name} to {text}" for name, text in changed if not step.changed[name]],
    }
    if step.printed:
        objects["prints"] = [write(describe(step.printed.removesuffix("\n")), numbers)]
    parts = [f"{verb} {', '.join(things)}" for verb, things in objects.items() if things]
    return list(filter(None, [write(step.opening, numbers), *parts, write(step.ending, numbers)]))


def with_value(cells: Cells, step: Step) -> Cells:
    """Return a single written cell with its value after the step. Several stay as they are."""
    values = step.arrays[cells.array].values
    if cells.positions.size == 1 and values.shape == cells.shape:
        return cells._replace(value=describe(values[cells.first]))
    return cells


def name_cells(group: list[Cells], step: Step, numbers: Numbers) -> list[str]:
    """Return a text like "x[0] = 3" for each read or write, or one summary if there are many."""
    texts = []
    for array in dict.fromkeys(cells.array for cells in group):
        own = [cells for cells in group if cells.array is array]
        if len(own) > MAX_NAMED:
            texts.append(name_block(step.names[array], own))
            continue
        for cells in own:
            value = f" = {write(cells.value, numbers)}" if cells.value else ""
            texts.append(name_block(step.names[array], [cells]) + value)
    return list(dict.fromkeys(texts))  # `x.T @ x` reads all of x in two orders


def name_block(name: str, parts: list[Cells]) -> str:
    """Return `x[1, 2:5]` where the cells fill a block, and otherwise their count."""
    shape = max((cells.shape for cells in parts), key=math.prod)  # a list may have grown meanwhile
    array = parts[0].array
    indices = np.argwhere(covered(parts, array, shape))
    count = len(indices)
    if count == math.prod(shape) and count > 1:
        return f"all of {name}"
    starts, stops = indices.min(axis=0), indices.max(axis=0) + 1
    # Of nested lists, only the innermost can be sliced.
    can_be_sliced = not isinstance(array.live, list) or count == stops[-1] - starts[-1]
    if count != math.prod(stops - starts) or not can_be_sliced:
        return f"{count:,} cells of {name}"
    ends = zip(starts, stops, strict=True)
    axes = [f"{start}:{stop}" if stop - start > 1 else start for start, stop in ends]
    return name + array.subscript(axes)
