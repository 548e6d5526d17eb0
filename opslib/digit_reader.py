"""A small real model, built from the runtime's layers: it reads a sheet of handwritten digits.

>>> read().accuracy > 0.9 > read(["swap_xy"]).accuracy
True
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from opslib import data, reshape, roi_pool
from opslib.ops.checks import Array, as_choice
from opslib.runtime import (
    Accuracy,
    ArgMinMax,
    Linear,
    Network,
    Reshape,
    RoiPool,
    Tensor,
    pull,
    push,
)

__all__ = ["BUGS", "build", "fit", "read", "sheets"]

BUGS = (
    "flat_copy",
    "swap_xy",
    "exclusive_corner",
    "reshape_for_transpose",
    "wrong_axis",
    "mean_of_means",
)
DIGIT_SIDE = 8  # of the bundled digits, in pixels
FULL_INK = 16
SLOT = 26  # each digit lands somewhere in a square slot of its own, with this side
SLOT_ROWS = 3
SLOT_COLUMNS = 4
SHEET = (SLOT * SLOT_ROWS, SLOT * SLOT_COLUMNS)
SHEET_PADDING = (0, 4, 0, 0)
MOST_DIGITS = 10  # on one sheet
BINS = 8
CLASSES = 10
TRAINING_DIGITS = 1200
NO_DIGIT = -1  # in a spare row: it ends the boxes, and is ignored as a label


class Sheet(NamedTuple):
    image: Array  # H×W float32, ink from 0 to 1
    boxes: Array  # K×4 of (x1, y1, x2, y2), both corners inside the digit
    labels: Array


class Model(NamedTuple):
    network: Network
    sheet: Tensor
    boxes: Tensor
    labels: Tensor
    answers: Tensor
    meter: Accuracy


class SheetReading(NamedTuple):
    seen: Sheet  # the image and boxes as the engine got them
    crops: Array
    answers: Array


class Reading(NamedTuple):
    accuracy: float  # the fraction of the network's answers that are right
    reported: float  # what the network's own Accuracy layer says
    confusion: Array  # true digit × answer
    sheets: list[SheetReading]

    def __repr__(self) -> str:
        right, total = self.confusion.trace(), self.confusion.sum()
        return (
            f"Reading: {right} of {total} right ({self.accuracy:.1%}); "
            f"the Accuracy layer says {self.reported:.1%}"
        )


def sheets(split: str = "test") -> tuple[Sheet, ...]:
    """Return the "train" or "test" digits, 1 to 10 to a sheet. No digit is in both."""
    return make_sheets(as_choice("sheets", "split", split, ("train", "test")))


@cache
def make_sheets(split: str) -> tuple[Sheet, ...]:
    images, labels = data.digits()
    # RandomState's stream never changes between versions of NumPy, so neither do the sheets.
    order = np.random.RandomState(0).permutation(len(labels))
    chosen = order[:TRAINING_DIGITS] if split == "train" else order[TRAINING_DIGITS:]
    random = np.random.RandomState(1 if split == "train" else 2)
    written = []
    while len(chosen):
        digits, chosen = np.split(chosen, [random.randint(1, MOST_DIGITS + 1)])
        written.append(write_sheet(images[digits], labels[digits], random))
    return tuple(written)


def write_sheet(images: Array, labels: Array, random: np.random.RandomState) -> Sheet:
    paper = np.zeros(SHEET, np.float32)
    boxes = []
    slots = random.permutation(SLOT_ROWS * SLOT_COLUMNS)[: len(images)]
    for digit, slot in zip(images, sorted(slots), strict=True):
        slot_row, slot_column = divmod(slot, SLOT_COLUMNS)
        height, width = random.randint(DIGIT_SIDE, SLOT - 1, 2)
        top = slot_row * SLOT + random.randint(SLOT - height)
        left = slot_column * SLOT + random.randint(SLOT - width)
        enlarged = stretch(height) @ digit @ stretch(width).T
        paper[top : top + height, left : left + width] = enlarged / FULL_INK
        boxes.append((left, top, left + width - 1, top + height - 1))
    return Sheet(read_only_copy(paper), read_only_copy(np.array(boxes)), read_only_copy(labels))


@cache
def stretch(size: int) -> Array:
    """Return size×8 weights that enlarge a digit's 8 pixels by linear interpolation."""
    centres = (np.arange(size) + 0.5) * DIGIT_SIDE / size - 0.5
    centres = centres.clip(0, DIGIT_SIDE - 1)
    distances = np.abs(centres[:, None] - np.arange(DIGIT_SIDE))
    return np.asarray(np.maximum(1 - distances, 0))


@cache
def fit() -> tuple[Array, Array]:
    """Weights (10×64) and bias (10), by least squares on the training sheets."""
    training = sheets("train")
    crops = np.vstack([roi_pool(s.image[None, None], s.boxes, BINS) for s in training])
    labels = np.hstack([s.labels for s in training])
    rows = reshape(crops, (len(crops), -1))
    inputs = np.column_stack([rows, np.ones(len(rows))])  # the ones' weight is the bias
    wanted = np.eye(CLASSES)[labels]  # 1 for the true digit, and 0 for the others
    ridge = 3 * np.eye(inputs.shape[1])  # keeps the weights of rarely inked bins small
    solution = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ wanted)
    weights, bias = solution[:-1].T, solution[-1]
    return read_only_copy(weights), read_only_copy(bias)


def read_only_copy(values: Array) -> Array:
    """Return a float32 or int64 copy that callers of a cached function cannot change."""
    values = values.astype(np.float32 if values.dtype.kind == "f" else np.int64)
    values.flags.writeable = False
    return values


def build(bugs: Iterable[str] = (), *, keep_crops: bool = False) -> Model:
    """Return the configured network, with the tensors that go in and come out."""
    bugs = as_bugs(bugs)
    weights, bias = fit()
    if "reshape_for_transpose" in bugs:
        weights = reshape(weights, (-1, CLASSES))
    else:
        weights = weights.T
    class_axis = 0 if "wrong_axis" in bugs else 1

    sheet = Tensor((1, 1, *SHEET), padding=SHEET_PADDING)
    boxes = Tensor((MOST_DIGITS, 5))
    labels = Tensor(MOST_DIGITS, "int64")
    meter = Accuracy(ignore_index=NO_DIGIT)
    network = Network()
    crops = network.add(RoiPool(BINS, convention="openvino"), sheet, boxes, keep=keep_crops)
    rows = network.add(Reshape((MOST_DIGITS, -1)), crops)
    scores = network.add(Linear(weights, bias), rows)
    answers = network.add(ArgMinMax(axis=class_axis), scores)
    network.add(meter, scores, labels)
    return Model(network, sheet, boxes, labels, answers, meter)


def read(bugs: Iterable[str] = ()) -> Reading:
    """Run every test sheet through the network, with some of `BUGS` switched on."""
    bugs = as_bugs(bugs)
    model = build(bugs, keep_crops=True)
    confusion = np.zeros((CLASSES, CLASSES), np.int64)
    readings = []
    sheet_means = []
    for sheet in sheets("test"):
        correct_before = model.meter.correct
        reading = read_sheet(model, sheet, bugs)
        readings.append(reading)
        np.add.at(confusion, (sheet.labels, reading.answers), 1)
        sheet_means.append((model.meter.correct - correct_before) / len(sheet.labels))
    accuracy = float(confusion.trace() / confusion.sum())
    reported = float(np.mean(sheet_means)) if "mean_of_means" in bugs else model.meter.value
    return Reading(accuracy, reported, confusion, readings)


def read_sheet(model: Model, sheet: Sheet, bugs: tuple[str, ...]) -> SheetReading:
    if "flat_copy" in bugs:
        elements = model.sheet.buffer.view(np.float32)
        elements[: sheet.image.size] = sheet.image.ravel()
    else:
        push(sheet.image[None, None], model.sheet)
    boxes = sheet.boxes
    if "swap_xy" in bugs:
        boxes = boxes[:, [1, 0, 3, 2]]
    if "exclusive_corner" in bugs:
        boxes = boxes - [0, 0, 1, 1]  # what a slice [x1:x2] would keep
    rois = np.insert(boxes, 0, 0, axis=1)  # every box is on image 0
    push(with_spare_rows(rois), model.boxes)
    push(with_spare_rows(sheet.labels), model.labels)
    model.network.run()
    seen = Sheet(pull(model.sheet)[0, 0], boxes, sheet.labels)
    crops = pull(model.network.layers[0].output)[: len(boxes), 0]
    return SheetReading(seen, crops, pull(model.answers).ravel()[: len(boxes)])


def with_spare_rows(rows: Array) -> Array:
    filled = np.full((MOST_DIGITS, *rows.shape[1:]), NO_DIGIT)
    filled[: len(rows)] = rows
    return filled


def as_bugs(bugs: Iterable[str]) -> tuple[str, ...]:
    """Check one name or several, and return them in the order of `BUGS`."""
    if isinstance(bugs, str) or not np.iterable(bugs):
        bugs = [bugs]
    named = {as_choice("digit reader", "a bug", bug, BUGS) for bug in bugs}
    return tuple(bug for bug in BUGS if bug in named)
