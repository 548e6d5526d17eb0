"""Lesson 04: the rank of the true class, top-k accuracy, and batches of unequal size."""

from opslib.ops.checks import Array


def rank_of(scores: Array, label: int) -> int:
    """Return how many classes rank ahead of the true one.

    `scores` is a 1-D array with one score for each class, and `label` is the true class. A class ranks ahead
    if its score is higher, or if its score is equal and its class number is lower. So the best has rank 0.

    For example, `rank_of(np.array([5., 9, 5, 5]), 2)` gives `2`: classes 1 and 0 are ahead.
    """
    ahead = 0
    for other, score in enumerate(scores):
        if score > scores[label] or (score == scores[label] and other < label):
            ahead += 1
    return ahead


def accuracy(scores: Array, labels: Array, k: int) -> float:
    """Return the fraction of samples whose true class is among the k best.

    `scores` is an N×C array with a row for each sample, and `labels` holds the N true classes. Higher scores
    are better, and scores may be negative. Of two classes with equal scores, the lower class number ranks
    ahead. `k` is from 1 to C. Return a number from 0 to 1, not rounded.

    For example, `accuracy(np.array([[1., 7, 2], [5, 5, 3]]), np.array([1, 1]), 1)` gives `0.5`.
    """
    hits = 0
    for row, label in zip(scores, labels, strict=True):
        ahead = 0
        for other, score in enumerate(row):
            if score > row[label] or (score == row[label] and other < label):
                ahead += 1
        if ahead < k:
            hits += 1
    return hits / len(labels)


def overall_accuracy(accuracies: list[float], sizes: list[int]) -> float:
    """Return the accuracy over all samples, given that of each batch.

    Batch `i` had `sizes[i]` samples, at least one, and got the fraction `accuracies[i]` of them right.
    Return the fraction of all the samples that were right, not rounded.

    For example, `overall_accuracy([1.0, 0.0], [4, 1])` gives `0.8`.
    """
    hits = 0.0
    for fraction, size in zip(accuracies, sizes, strict=True):
        hits += fraction * size
    return hits / sum(sizes)
