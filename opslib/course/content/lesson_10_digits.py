"""Lesson 10: the digit reader."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def classify(crops, weights, bias):
    """Return the class that a linear classifier picks for each crop.

    `crops` is N×H×W. Flatten each crop row by row. `weights` has a row of H×W numbers for each
    class, and `bias` has one number for each class. A class's score is the dot product of its row
    with the flat crop, plus its bias. The highest score wins, and the lower class wins a tie.

    For example, `classify(np.array([[[1, 2]]]), np.array([[3, 0], [0, 1]]), np.array([0, 2]))`
    gives `[1]`.
    """
    flat = crops.reshape(len(crops), -1)  # N × H·W
    scores = flat @ weights.T + bias  # N × classes
    return scores.argmax(axis=1)


def crops_case(rng: Random, size: int) -> Arguments:
    count = rng.randint(1, size)
    classes = rng.randint(2, size // 2 + 2)
    height = rng.randint(1, 2)
    width = rng.randint(1, size // 3 + 2)
    weights = rng.choices([-1.0, 0.0, 1.0], k=classes * height * width)
    crops = numbers(rng, count, height, width)
    return crops, np.reshape(weights, (classes, -1)), numbers(rng, classes)


ONE_CELL = np.ones((1, 1, 1))

CLASSIFY = exercise(
    classify,
    crops_case,
    Mistake(
        "flattens=columns",
        "You flatten each crop column by column, but the weights expect row by row.",
        {"crops.reshape": "crops.transpose(0, 2, 1).reshape"},
    ),
    *in_place_of(
        ".T",
        "They have a row for each class, so the scores are `flat @ weights.T`.",
        ("turns=nothing", "You do not transpose the weights.", ""),
        ("turns=reshape", "You reshape the weights, which mixes them.", ".reshape(-1, len(bias))"),
    ),
    Mistake("adds=nothing", "You leave out the bias.", {" + bias": ""}),
    Mistake(
        "adds=each_cell",
        "You add the bias for every cell of the crop. It counts once.",
        {"+ bias": "+ bias * flat.shape[1]"},
    ),
    *in_place_of(
        "axis=1",
        "Take the argmax along the axis of the classes.",
        ("picks=crop", "You pick a crop for each class.", "axis=0"),
        ("picks=flat", "You search all the scores at once.", "axis=None"),
    ),
    Mistake(
        "picks=score",
        "You return the best scores, not the classes that have them.",
        {"argmax": "max"},
    ),
    Mistake("picks=lowest", "You pick the lowest score. The highest wins.", {"argmax": "argmin"}),
    Mistake(
        "picks=last_tie",
        "You let the higher class win a tie. The lower must win.",
        {"scores.argmax": "len(bias) - 1 - scores[:, ::-1].argmax"},
    ),
    Mistake(
        "picks=above_zero",
        "You count a negative score as 0, as when the best so far starts at 0. All the scores may "
        "be negative.",
        {"scores.argmax": "scores.clip(0).argmax"},
    ),
    hard=[
        (ONE_CELL, np.array([[0.25], [0.75]]), np.zeros(2)),
        (ONE_CELL, np.array([[0.00012], [0.00034]]), np.zeros(2)),
        (ONE_CELL, np.array([[-3e12], [-2e12]]), np.zeros(2)),
        (ONE_CELL, np.array([[2000.0], [3000]]), np.zeros(2)),
        (ONE_CELL, np.arange(12.0).reshape(12, 1), np.zeros(12)),
        (shuffled(12, 3, 4) - 70, shuffled(3, 12) - 18, np.zeros(3)),
    ],
    hints=[
        "`crops.reshape(len(crops), -1)` flattens every crop at once.",
        "`flat @ weights.T + bias` is an N × classes table of scores. Which axis must go away?",
    ],
)


def confusion_matrix(labels, predictions, classes):
    """Count how often each true class was read as each class.

    `labels` and `predictions` are 1-D arrays of equal length, with values from 0 to `classes` − 1.
    Return a `classes` × `classes` array of integers, with a row for each true class and a column
    for each prediction.

    For example, `confusion_matrix(np.array([0, 0, 1]), np.array([1, 1, 1]), 2)` gives
    `[[0, 2], [0, 1]]`.
    """
    counts = np.zeros((classes, classes), int)
    for n in range(len(labels)):
        label, prediction = labels[n], predictions[n]
        counts[label, prediction] += 1
    return counts


def readings_case(rng: Random, size: int) -> Arguments:
    classes = rng.randint(2, size // 2 + 2)
    count = rng.randint(1, 2 * size)
    labels = rng.choices(range(classes), k=count)
    predictions = rng.choices(range(classes), k=count)
    return np.array(labels), np.array(predictions), classes


MORE_THAN_A_BYTE_COUNTS = np.zeros(256, int)

CONFUSION_MATRIX = exercise(
    confusion_matrix,
    readings_case,
    Mistake(
        "rows=predicted",
        "You return the table transposed. The true class picks the row.",
        {"return counts": "return counts.T"},
    ),
    Mistake(
        "counts=once",
        "You set a cell to 1 where you should add 1, so a repeated pair counts once. Use `+= 1`, "
        "for one pair at a time: on whole arrays, it too adds only once.",
        {"+=": "="},
    ),
    Mistake(
        "counts=shared_rows",
        "Each count goes into every row, as when `[[0] * n] * n` makes all the rows one list. "
        "Start from `np.zeros`, and add to one cell.",
        {"[label,": "[:,"},
    ),
    *in_place_of(
        "+= 1",
        "Count them all: the right ones go on the diagonal, and the wrong ones beside it.",
        ("counts=right_only", "You count only the right answers.", "+= label == prediction"),
        ("counts=wrong_only", "You count only the wrong answers.", "+= label != prediction"),
    ),
    *ways(
        "size=seen",
        "You size the table by the classes that occur. Use `classes`.",
        {"(classes, classes)": "[max(*labels, *predictions) + 1] * 2"},
        {"(classes, classes)": "[max(labels) + 1] * 2"},
    ),
    *usual.in_a_loop("sample", "len(labels)", "counts["),
    hard=[
        (np.array([0]), np.array([0]), 1),
        (np.array([11, 1]), np.array([10, 11]), 12),
        (MORE_THAN_A_BYTE_COUNTS, MORE_THAN_A_BYTE_COUNTS + 1, 2),
    ],
    hints=[
        "Start from `np.zeros((classes, classes), int)`.",
        "Go through `zip(labels, predictions)`, and add 1 to one cell for each pair.",
    ],
)

EXERCISES = [CLASSIFY, CONFUSION_MATRIX]

QUESTIONS = [
    Question(
        "With no bug, the model reads more than nine digits in ten correctly. "
        "Now x and y are swapped in every box. What is its accuracy?",
        'digit_reader.read(["swap_xy"]).accuracy',
        "Most boxes now miss their digit. Nothing crashes: only the accuracy shows it.",
        {
            "digit_reader.read().accuracy": (
                "That is the accuracy with no bug. The swap moves most boxes to another place."
            ),
            "ERROR": "A swapped box is still a valid box, even one that lies off the sheet.",
        },
        form="{:.0%}",
        name="digits.swap_xy",
    ),
    Question(
        "Now each box loses only its last row and column. What is the accuracy over all sheets?",
        'digit_reader.read(["exclusive_corner"]).accuracy',
        "Most digits are still read correctly, so this looks like a weak model, not like a bug. "
        "That makes it hard to find.",
        {
            "digit_reader.read().accuracy": (
                "That is the accuracy with no bug. In a small box, one lost row changes the crop."
            ),
            "digit_reader.read(['flat_copy']).accuracy": (
                "That is about as bad as guessing. These crops still look like digits."
            ),
        },
        form="{:.0%}",
        name="digits.exclusive_corner",
    ),
    Question(
        "The argmax runs along the wrong axis. What does the Accuracy layer report?",
        'reading = digit_reader.read(["wrong_axis"])\nreading.reported',
        "The layer reads the scores, and the bug comes after them. So it sees nothing wrong.",
        {
            "reading.accuracy": (
                "That is the accuracy of the answers. But the layer reads only the scores."
            ),
            "ERROR": (
                "There are ten boxes and ten classes, "
                "so either axis gives ten answers and the shapes fit."
            ),
        },
        form="{:.0%}",
        name="digits.wrong_axis",
    ),
]
