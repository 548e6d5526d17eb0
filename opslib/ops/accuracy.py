"""Top-k accuracy: how often fewer than k classes rank ahead of the true one."""

import numpy as np
from numpy.typing import ArrayLike

from opslib.ops import checks
from opslib.ops.checks import Array, OperatorError, Shape
from opslib.ops.chunks import CELLS_AT_ONCE, chunks, find_first

TIES = ("first", "last", "correct", "wrong")
IGNORED = -1  # the rank of a sample that is left out


def accuracy_loop(scores: Array, labels: Array, ties: str) -> Array:
    ranks = np.zeros(labels.shape, np.intp)
    for sample in np.ndindex(labels.shape):
        n, pixel = sample[0], sample[1:]
        label = labels[sample]
        true_score = scores[n, label, *pixel]
        ahead = 0
        for other in range(scores.shape[1]):
            score = scores[n, other, *pixel]
            tied = score == true_score
            if score > true_score or (tied and wins_tie(other, label, ties)):
                ahead += 1
        ranks[sample] = ahead
    return ranks  # a sample is a hit if its rank is below k


def wins_tie(other: int | Array, label: int | Array, ties: str) -> bool | Array:
    if ties == "first":
        return other < label
    if ties == "last":
        return other > label
    if ties == "wrong":
        return other != label  # every other class wins
    return False  # "correct": the true class keeps its place


def accuracy_vectorized(scores: Array, labels: Array, ties: str) -> Array:
    """No sorting: a rank is the count of the classes that are ahead of the true one."""
    classes = scores.shape[1]
    counter = np.min_scalar_type(classes)  # narrow integers add faster
    ranks = np.zeros(labels.shape, np.intp)
    for rows, *pixels in chunks(labels.shape, CELLS_AT_ONCE // classes):
        ahead = classes_ahead(scores[rows, :, *pixels], labels[rows, *pixels], ties)
        ranks[rows, *pixels] = ahead.view(np.uint8).sum(axis=1, dtype=counter)
    return ranks


def classes_ahead(scores: Array, labels: Array, ties: str) -> Array:
    """For N×C scores and N labels, flag the classes that rank above the true one."""
    label = labels[:, None]
    true_score = np.take_along_axis(scores, label, axis=1)
    ahead: Array = scores > true_score
    tied = scores == true_score
    if np.count_nonzero(tied) > labels.size:  # each true class ties with itself
        other = along_classes(np.arange(scores.shape[1]), scores.ndim)
        ahead |= tied & wins_tie(other, label, ties)
    return ahead


def along_classes(row: Array, ndim: int) -> Array:
    """The row, shaped to broadcast along axis 1 of an array with `ndim` axes."""
    pixel_axes = (1,) * (ndim - 2)
    return row.reshape(1, -1, *pixel_axes)


def accuracy(
    scores: ArrayLike,
    labels: ArrayLike,
    k: int = 1,
    *,
    ties: str = "first",
    ignore_index: int | None = None,
    impl: str = "vectorized",
) -> float:
    """The share of samples whose true class is among the `k` best scores.

    >>> accuracy([[0.1, 0.7, 0.2], [0.5, 0.2, 0.3]], [1, 2])
    0.5

    scores: N×C with N labels, or N×C×H×W with N×H×W. Among equal scores, `ties` puts the "first"
    or the "last" class ahead, or counts the tie as "correct" or "wrong". A sample labelled
    `ignore_index` is left out. A score of −inf masks a class: it ranks below every number.
    """
    ranks, hits = ranks_and_hits(scores, labels, k, ties, ignore_index, impl)
    counted = int(np.count_nonzero(ranks != IGNORED))
    if counted == 0:
        why = "every label is ignore_index" if ranks.size else "scores is empty"
        raise OperatorError(f"accuracy: there is no sample to count, because {why}.")
    return int(np.count_nonzero(hits)) / counted


def ranks_and_hits(
    scores: ArrayLike,
    labels: ArrayLike,
    k: int,
    ties: str,
    ignore_index: int | None = None,
    impl: str = "vectorized",
) -> tuple[Array, Array]:
    """For each sample, its true class's rank (0 is best, −1 ignored), and whether it is a hit."""
    scores = checks.as_array("accuracy", "scores", scores)
    labels = checks.as_array("accuracy", "labels", labels)
    labels = labels.reshape(check_shapes(scores.shape, labels.shape, k))
    ties = checks.as_choice("accuracy", "ties", ties, TIES)
    loop = checks.wants_loop("accuracy", impl, scores.size)
    counted = counted_labels(labels, scores.shape[1], as_ignore_index("accuracy", ignore_index))
    if scores.size and np.isnan(scores.max()):  # the quickest way to learn that there is a NaN
        where = list(find_first(scores, np.isnan) or ())
        raise OperatorError(
            f"accuracy: scores{where} is NaN, which has no rank. To mask a class, use -inf."
        )

    implementation = accuracy_loop if loop else accuracy_vectorized
    ranks = implementation(scores, np.where(counted, labels, 0).astype(np.intp, copy=False), ties)
    ranks[~counted] = IGNORED
    return ranks, counted & (ranks < k)


def as_ignore_index(op: str, ignore_index: object) -> int | None:
    if ignore_index is None:
        return None
    limits = np.iinfo(np.int64)
    return checks.as_int(op, "ignore_index", ignore_index, limits.min, limits.max)


def check_shapes(scores: Shape, labels: Shape, k: int) -> Shape:
    """The shape of the samples. Labels may keep a class axis of size 1, but are never broadcast."""
    if len(scores) < 2:
        raise checks.wrong_shape("accuracy", "scores", scores, "N×C or N×C×H×W. One sample is 1×C")
    batch, classes, *pixels = scores
    samples = (batch, *pixels)
    if labels not in (samples, (batch, 1, *pixels)):
        advice = ". If they are one-hot, take their argmax along axis 1" if labels == scores else ""
        rule = f"{samples} for scores of shape {scores}{advice}"
        raise checks.wrong_shape("accuracy", "labels", labels, rule)
    if checks.as_int("accuracy", "k", k, 1) > classes:
        raise OperatorError(
            f"accuracy: k is {k}, but there are only {classes} classes (along axis 1)."
        )
    return samples


def counted_labels(labels: Array, classes: int, ignore_index: int | None) -> Array:
    """Flag the labels that are not ignored. Each of those must be a class."""
    counted = np.full(labels.shape, True)
    if ignore_index is not None:
        counted = labels != np.int64(ignore_index)
    is_class = (labels >= 0) & (labels < np.int64(classes)) & (labels == np.floor(labels))
    if (is_bad := counted & ~is_class).any():
        where = checks.first_where(is_bad)
        rule = f"a whole number from 0 to {classes - 1}, or ignore_index, which is {ignore_index}"
        raise checks.must_be("accuracy", f"labels{list(where)}", labels[where], rule)
    return counted
