"""The one layer with state: a running accuracy, and a record of the last batch."""

import numpy as np

from opslib.ops.accuracy import IGNORED, TIES, as_ignore_index, check_shapes, ranks_and_hits
from opslib.ops.checks import Array, as_choice, as_int
from opslib.ops.top_k import top_k
from opslib.runtime.layer import Layer
from opslib.runtime.tensor import Tensor
from opslib.runtime.transfer import pull, push

BUFFERS = ("top_scores", "predicted_labels", "true_labels")


class Accuracy(Layer):
    """Top-k accuracy over all runs so far. The output is that figure, as a scalar.

    >>> scores, labels, meter = Tensor((2, 3)), Tensor(2, "int32"), Accuracy()
    >>> _ = meter.configure(scores, labels)
    >>> push([[1, 7, 2], [5, 2, 3]], scores); push([1, 2], labels)
    >>> meter.run(); meter.run(samples=1)
    >>> meter.correct, meter.counted
    (2, 3)

    `top_scores`, `predicted_labels` and `true_labels` have room for a full batch, and their first
    `last_samples` rows describe the last one. Set one to None to do without it. A sample is
    correct exactly when its true label is among its predicted ones.
    """

    source_names = ("scores", "labels")

    def __init__(self, k: int = 1, *, ties: str = "first", ignore_index: int | None = None) -> None:
        self.k = as_int("Accuracy", "k", k, 1)
        self.ties = as_choice("Accuracy", "ties", ties, TIES)
        self.ignore_index = as_ignore_index("Accuracy", ignore_index)
        self.correct = self.counted = self.last_samples = 0
        self.top_scores: Array | None = None
        self.predicted_labels: Array | None = None
        self.true_labels: Array | None = None

    @property
    def value(self) -> float:
        if not self.counted:
            raise self._refusal("no sample has been counted yet. Run a batch first.")
        return self.correct / self.counted

    def run(self, samples: int | None = None) -> None:
        """Count a batch. For a short one, `samples` says how many of the first rows are real."""
        output = self.output  # first, because it refuses if the layer is not configured
        room = self.sources[0].shape[0]
        samples = room if samples is None else as_int("Accuracy", "samples", samples, 0, room)
        scores, labels = (pull(source)[:samples] for source in self.sources)
        ranks, hits = ranks_and_hits(scores, labels, self.k, self.ties, self.ignore_index)
        labels = labels.reshape(ranks.shape)
        classes = best_classes(scores, labels[:, None], ranks[:, None], self.k, self.ties)
        batch = np.take_along_axis(scores, classes, axis=1), classes, labels
        for name, values in zip(BUFFERS, batch, strict=True):
            if (buffer := getattr(self, name)) is not None:
                buffer[:samples] = values
        self.correct += int(np.count_nonzero(hits))
        self.counted += int(np.count_nonzero(ranks != IGNORED))
        self.last_samples = samples
        push(self.value if self.counted else np.nan, output)

    def reset(self) -> None:
        self.correct = self.counted = self.last_samples = 0

    def copy_state_from(self, other: "Accuracy") -> None:
        """Copy the counts, and each buffer that both have. A mismatch changes nothing."""
        if not isinstance(other, Accuracy) or None in (self._output, other._output):
            raise self._refusal("state comes from another Accuracy. First configure both layers.")
        mine, theirs = self._description(), other._description()
        for name in mine:
            if name in theirs and mine[name] != theirs[name]:
                raise self._refusal(f"{name} is {mine[name]} here, but {theirs[name]} there.")
        for name in BUFFERS:
            if name in mine and name in theirs:
                getattr(self, name)[...] = getattr(other, name)
        self.correct, self.counted = other.correct, other.counted
        self.last_samples = other.last_samples

    def _description(self) -> dict[str, object]:
        """The rules for counting, and the shape and dtype of each buffer that the layer has."""
        found = {rule: getattr(self, rule) for rule in ("k", "ties", "ignore_index")}
        for name in BUFFERS:
            if (buffer := getattr(self, name)) is not None:
                found[name] = f"{buffer.shape} {buffer.dtype}"
        return found

    def _infer(self, scores: Tensor, labels: Tensor) -> Tensor:
        check_shapes(scores.shape, labels.shape, self.k)
        return Tensor((), "float64")

    def _prepare(self, *sources: Tensor) -> None:
        batch, _, *pixels = sources[0].shape
        self.top_scores = np.zeros((batch, self.k, *pixels), sources[0].dtype)
        self.predicted_labels = np.zeros((batch, self.k, *pixels), np.int64)
        self.true_labels = np.zeros((batch, *pixels), np.int64)


def best_classes(scores: Array, label: Array, rank: Array, k: int, ties: str) -> Array:
    """Return the N×k best classes, in the order of `ties`. `label` and `rank` are N×1."""
    count = scores.shape[1]
    if ties == "first":
        return top_k(scores, k, axis=1)[1]
    if ties == "last":
        _, from_the_end = top_k(scores[:, ::-1], k, axis=1)
        return np.asarray(count - 1 - from_the_end)

    # The other two rules only move the true class among its equals: take it out, and put it back.
    _, classes = top_k(scores, min(k + 1, count), axis=1)
    true_class_last = np.argsort(classes == label, axis=1, kind="stable")
    others = np.take_along_axis(classes, true_class_last, axis=1)
    place = np.indices(classes[:, :k].shape)[1]
    others = np.take_along_axis(others, np.where(place > rank, place - 1, place), axis=1)
    reordered = np.where(place == rank, label, others).astype(np.int64)
    return np.where(rank == IGNORED, classes[:, :k], reordered)
