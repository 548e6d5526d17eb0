from tests.course.content.answers import (
    Answer,
    ExerciseTests,
    Slip,
    StillRight,
    Unnamed,
    loop_slips,
)

MULTIPLIED = """
def f(crops, weights, bias):
    flat = np.array([crop.ravel() for crop in crops])
    scores = flat @ weights.T + bias
    return scores.argmax(axis=1)
"""
LOOPED = """
def f(crops, weights, bias):
    picks = []
    for n in range(len(crops)):
        best, pick = -np.inf, 0
        for c in range(len(weights)):
            score = np.sum(weights[c] * crops[n].ravel()) + bias[c]
            if score > best:
                best, pick = score, c
        picks.append(pick)
    return picks
"""


class TestClassify(ExerciseTests):
    name = "classify"
    answers = (
        Answer(
            MULTIPLIED,
            Slip("turns=nothing", {".T": ""}),
            Slip("turns=reshape", {".T": ".reshape(-1, len(bias))"}),
            Slip("adds=nothing", {" + bias": ""}),
            Slip("picks=crop", {"axis=1": "axis=0"}),
            Slip("picks=flat", {"axis=1": ""}),
            Slip("picks=score", {"argmax": "max"}),
            Slip("picks=lowest", {"argmax": "argmin"}),
            StillRight({"flat @ weights.T": "(weights @ flat.T).T"}),
            Unnamed({"scores.argmax": "scores.round(2).argmax"}),
        ),
        Answer(
            LOOPED,
            Slip("flattens=columns", {".ravel": ".T.ravel"}),
            Slip("adds=each_cell", {") + bias[c]": " + bias[c])"}),
            Slip("picks=last_tie", {"> best": ">= best"}),
            Slip("picks=above_zero", {"-np.inf": "0"}),
            Unnamed({"-np.inf": "-1e9"}),
        ),
    )


COUNTED = """
def f(labels, predictions, classes):
    table = np.zeros((classes, classes), int)
    for n in range(len(labels)):
        label, prediction = labels[n], predictions[n]
        table[label][prediction] += 1
    return table
"""
ADDED_AT = """
def f(labels, predictions, classes):
    table = np.zeros((classes, classes), int)
    np.add.at(table, (labels, predictions), 1)
    return table
"""
ZEROS = "np.zeros((classes, classes), int)"
COUNT = "table[label][prediction] += 1"


class TestConfusionMatrix(ExerciseTests):
    name = "confusion_matrix"
    answers = (
        Answer(
            COUNTED,
            Unnamed({"[label][prediction]": "[label - 1][prediction - 1]"}),
            *loop_slips("len(labels)", COUNT, "return table"),
            Slip("rows=predicted", {"[label][prediction]": "[prediction][label]"}),
            Slip("counts=once", {"+= 1": "= 1"}),
            Slip("counts=shared_rows", {ZEROS: "[[0] * classes] * classes"}),
            Slip("counts=right_only", {COUNT: f"if label == prediction: {COUNT}"}),
            Slip("counts=wrong_only", {COUNT: f"if label != prediction: {COUNT}"}),
            Slip(
                "size=seen",
                {"    table =": "    classes = max(*labels, *predictions) + 1\n    table ="},
            ),
            Slip("float_for_integer", {", int": ""}),
            StillRight({ZEROS: "[[0] * classes for _ in range(classes)]"}),
            Unnamed({", int": ", np.uint8"}),
        ),
        Answer(
            ADDED_AT,
            Slip(
                "counts=once",
                {"np.add.at(table, (labels, predictions), 1)": "table[labels, predictions] += 1"},
            ),
        ),
    )
