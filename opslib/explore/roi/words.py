"""What the ROI explorer says: the selection's arithmetic, and what is unexpected about the box."""

from fractions import Fraction

import numpy as np

from opslib.draw.geometry import span
from opslib.draw.numbers import Numbers, on_paper
from opslib.explore.box import as_written
from opslib.explore.roi.pooling import MaxPooling, Pooling, X, Y
from opslib.explore.roi.samples import Sample, Sampling
from opslib.explore.roi.settings import RoiSettings, scale_text
from opslib.ops.boxes import CORNER_NAMES
from opslib.ops.checks import Index
from opslib.ops.roi_pool import round_half_away

MOST_LISTED, MOST_TERMS, WEIGHT_DECIMALS = 6, 4, 4


def cell_sentence(state: RoiSettings, pooling: Pooling, cell: Index) -> str:
    opening = f"Cell {cell} holds {state.numbers(state.map[cell])} and feeds"
    outputs = pooling.bins_reading(cell)
    if not outputs:
        return f"{opening} no output."
    text = f"{opening} {'outputs' if len(outputs) > 1 else 'output'} {listed(outputs)}"
    if not isinstance(pooling, MaxPooling):
        return f"{text}."
    won = [bin for bin in outputs if pooling.winners[bin] == cell]
    return f"{text}; it wins {listed(won)}." if won else f"{text}; it is never the winner."


def listed(cells: list[Index]) -> str:
    text = ", ".join(map(str, cells[:MOST_LISTED]))
    return text if len(cells) <= MOST_LISTED else f"{text} and {len(cells) - MOST_LISTED} more"


def box_remark(state: RoiSettings) -> str:
    """Say why the bins or the samples do not fill the box as it is drawn, if they do not."""
    shortest = round(min(state.corners[2:] - state.corners[:2]) * state.spatial_scale, 12)
    if state.method == "align" and not state.aligned and shortest < 1:
        return "Unless aligned is on, a side under one cell is raised to 1."
    if shortest >= 0:
        return ""
    outcome = "that side shrinks to one cell" if state.method == "max" else "the output is mirrored"
    return f"The corners have crossed, so {outcome}."


# Max pooling


def bin_sentence(state: RoiSettings, pooling: MaxPooling) -> str:
    bin, numbers = state.selected, state.numbers
    if bin not in pooling.winners:
        return f"Bin {bin} lies outside the map, so it has no cells and gives 0."
    rows, columns = pooling.cells_read(Y, bin[Y]), pooling.cells_read(X, bin[X])
    cells = state.map[rows.start : rows.stop, columns.start : columns.stop]
    value = pooling.output[bin]
    best = "its one cell" if cells.size == 1 else f"the largest of its {cells.size:,} cells"
    if np.isnan(cells).any() and not np.isnan(value):
        best = f"leaving out NaN, {best}"
    covered = f"{span(rows, 'row')} and {span(columns, 'column')}"
    return f"Bin {bin} covers {covered}; {best} is {numbers(value)}, at {pooling.winners[bin]}."


def rounding_remark(state: RoiSettings, pooling: MaxPooling) -> str:
    """Explain the first corner that is rounded the other way on paper, if any."""
    for name, corner, rounded in zip(CORNER_NAMES, state.corners, pooling.rounded, strict=True):
        product = float(Fraction(str(corner)) * Fraction(scale_text(state.spatial_scale)))
        if round_half_away(product) != rounded:
            return (
                f"On paper, {name} is {as_written(product)} after scaling. But the floats of "
                f"{state.convention} cannot hold every decimal exactly, so it rounds to {rounded}."
            )
    return ""


# Sampling


def samples_sentence(state: RoiSettings, pooling: Sampling, sample: Sample) -> str:
    bin, numbers = state.selected, state.numbers
    count, output = pooling.sample_count, pooling.output[bin]
    point = np.array([sample.y, sample.x], pooling.working_type)
    write = Numbers(point, -1, pooling.map.shape, digits=4)  # told apart from the map's limits
    place = f"y {write.equals(point[Y])}, x {write.equals(point[X])}"
    if count == 1:
        blend = interpolation_text(pooling, sample._replace(value=output), numbers)
        return f"Output {bin} has one sample, at {place}. It {blend}."
    mean = f"{numbers(output)}, the mean of {count:,} samples"
    if count <= MOST_TERMS:
        values = [pooling.sample(bin, each).value for each in range(count)]
        true = on_paper(np.mean, np.array(values))
        outcome = numbers.outcome(output, true, numbers.is_exact(values))
        added = " + ".join(map(numbers.term, values))
        mean = f"the mean of {count} samples: ({added}) ÷ {count} {outcome}"
    blend = interpolation_text(pooling, sample, numbers)
    return f"Output {bin} is {mean}. Sample {sample.number}, at {place}, {blend}."


def weight_text(weight: float) -> str:
    """Return a weight to four decimals."""
    return Numbers(digits=WEIGHT_DECIMALS).bare(round(weight, WEIGHT_DECIMALS))


def interpolation_text(pooling: Sampling, sample: Sample, numbers: Numbers) -> str:
    if not sample.cells:
        return "lies outside the map and counts as 0"
    pairs = zip(sample.weights, sample.values, strict=True)
    terms = " + ".join(f"{weight_text(weight)} × {numbers.term(value)}" for weight, value in pairs)
    is_exact = numbers.is_exact(sample.values)
    is_exact &= np.array_equal(sample.weights, sample.weights.round(WEIGHT_DECIMALS))
    true = on_paper(np.dot, sample.weights, sample.values)
    outcome = numbers.outcome(sample.value, true, is_exact)
    height, width = pooling.map.shape
    if 0 <= sample.y <= height - 1 and 0 <= sample.x <= width - 1:
        return f"is {terms} {outcome}"
    return f"is read at the edge of the map: {terms} {outcome}"
