"""Lesson 10: the digit reader's classifier, and the table of what it confuses."""

import numpy as np

from opslib.ops.checks import Array


def classify(crops: Array, weights: Array, bias: Array) -> Array:
    """Return the class that a linear classifier picks for each crop.

    `crops` is N×H×W. Flatten each crop row by row. `weights` has a row of H·W numbers for each class, and
    `bias` has one number for each class. A class's score is the dot product of its row with the flat crop,
    plus its bias. The highest score wins, and the lower class wins a tie.

    For example, `classify(np.array([[[1, 2]]]), np.array([[3, 0], [0, 1]]), np.array([0, 2]))` gives `[1]`.
    """
    flat = crops.reshape(len(crops), -1)  # N × H·W
    scores = flat @ weights.T + bias  # N × classes
    return np.argmax(scores, axis=1)


def confusion_matrix(labels: Array, predictions: Array, classes: int) -> Array:
    """Count how often each true class was read as each class.

    `labels` and `predictions` are 1-D arrays of equal length, with values from 0 to `classes` − 1. Return a
    `classes` × `classes` array of counts, with a row for each true class and a column for each prediction.

    For example, `confusion_matrix(np.array([0, 0, 1]), np.array([1, 1, 1]), 2)` gives `[[0, 2], [0, 1]]`.
    """
    counts = np.zeros((classes, classes), int)
    for label, prediction in zip(labels, predictions, strict=True):
        counts[label, prediction] += 1
    return counts
