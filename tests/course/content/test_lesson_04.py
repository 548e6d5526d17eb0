from tests.course.content.answers import (
    Answer,
    ExerciseTests,
    Slip,
    StillRight,
    Unnamed,
)

RANK_LOOP = """
def f(scores, label):
    count = 0
    for c in range(len(scores)):
        if scores[c] > scores[label]:
            count += 1
        elif scores[c] == scores[label] and c < label:
            count += 1
    return count
"""
RANK_SORT = """
def f(scores, label):
    order = np.argsort(-scores, kind="stable")
    return list(order).index(label)
"""
STABLE = ', kind="stable"'


class TestRankOf(ExerciseTests):
    name = "rank_of"
    largest_example = 24  # a sort keeps the ties of a shorter row in order, on some processors
    answers = (
        Answer(
            RANK_LOOP,
            Slip("compares_with_the_label", {"scores[label]": "label"}),
            Slip("ties=last", {"c < label": "c > label"}),
            Slip("ties=correct", {"c < label": "False"}),
            Slip("ties=wrong", {"c < label": "c != label"}),
            Slip("ties=itself_too", {"] > scores": "] >= scores"}),
            Slip("best=lowest", {"] > scores": "] < scores"}),
            Slip("base=one", {"c < label": "c <= label"}),
            Slip("base=one", {"count = 0": "count = 1"}),
            Slip("looks_at_class_zero_only", {"    return": "        return"}),
            Unnamed({"scores[c] == scores[label]": "np.isclose(scores[c], scores[label])"}),
        ),
        Answer(
            RANK_SORT,
            Slip("ties=unstable", {STABLE: ""}),
            Slip("ties=unstable_reversed", {f"-scores{STABLE})": "scores)[::-1]"}),
            Slip("finds=class", {"list(order).index(label)": "order[label]"}),
        ),
        Answer("f = lambda s, label: (s > s[label]).sum() + (s[:label] == s[label]).sum()"),
    )


ACCURACY_COUNT = """
def f(scores, labels, k):
    hits = 0
    for n in range(len(labels)):
        row, label = scores[n], labels[n]
        ahead = sum(row > row[label]) + sum(row[:label] == row[label])
        if ahead < k:
            hits += 1
    return hits / len(labels)
"""
ACCURACY_SORT = """
def f(scores, labels, k):
    hits = 0
    for row, label in zip(scores, labels):
        top = np.argsort(-row, kind="stable")[:k]
        hits += label in top
    return hits / len(labels)
"""
ACCURACY_CROSS_OUT = """
def f(scores, labels, k):
    hits = []
    for row, label in zip(scores.copy(), labels):
        top = []
        for _ in range(k):
            top.append(row.argmax())
            row[top[-1]] = -math.inf
        hits.append(label in top)
    return np.mean(hits)
"""
TOP = f"np.argsort(-row{STABLE})[:k]"
FRACTION = "hits / len(labels)"
EQUAL_BEFORE = "row[:label] == row[label]"


class TestAccuracy(ExerciseTests):
    name = "accuracy"
    largest_example = 24  # a sort keeps the ties of a shorter row in order, on some processors
    answers = (
        Answer(
            ACCURACY_COUNT,
            Slip("ties=correct", {f" + sum({EQUAL_BEFORE})": ""}),
            Slip("ties=wrong", {f"{EQUAL_BEFORE})": "row == row[label]) - 1"}),
            Slip("ties=itself_too", {"row[:label]": "row"}),
            Slip("best=lowest", {"row > ": "row < "}),
            Slip("top=one", {"ahead < k": "ahead == 0"}),
            Slip("top=more", {"ahead < k": "ahead <= k"}),
            Slip("top=fewer", {":label]": ":label + 1]"}),
            Slip(
                "never_resets_the_total",
                {"hits = 0": "hits = ahead = 0", "ahead = s": "ahead += s"},
            ),
            Slip("counts=first", {"    return": "        return"}),
            Slip("counts=last", {"        if": "    if"}),
            Slip("gives=count", {FRACTION: "hits"}),
            Slip("gives=percent", {FRACTION: f"100 * {FRACTION}"}),
            Slip("gives=over_classes", {"/ len(labels)": "/ len(row)"}),
            Unnamed({FRACTION: "0"}),
        ),
        Answer(
            ACCURACY_SORT,
            StillRight({TOP: "sorted(range(len(row)), key=lambda c: -row[c])[:k]"}),
            Slip("ties=last", {TOP: f"np.argsort(row{STABLE})[-k:]"}),
            Slip("ties=unstable", {STABLE: ""}),
            Slip("ties=unstable_reversed", {TOP: "np.argsort(row)[-k:]"}),
            Slip("gives=over_k", {"label in top": "np.mean(top == label)"}),
            Slip("ties=correct top=more", {"label in top": "sum(row > row[label]) <= k"}),
        ),
        Answer(ACCURACY_CROSS_OUT, Unnamed({"-math.inf": "-1e9"})),
    )


OVERALL_LOOP = """
def f(accuracies, sizes):
    hits, total = 0, 0
    for accuracy, size in zip(accuracies, sizes):
        hits += accuracy * size
        total += size
    return hits / total
"""
OVERALL_REPEAT = "f = lambda accuracies, sizes: np.repeat(accuracies, sizes).mean()"
RETURN_EARLY = {"    return": "        return"}


class TestOverallAccuracy(ExerciseTests):
    name = "overall_accuracy"
    answers = (
        Answer(
            OVERALL_LOOP,
            Unnamed({"total += size": "total += sizes[0]"}),
            StillRight({"accuracy * size": "round(accuracy * size)"}),
            Slip("weights=truncated", {"accuracy * size": "int(accuracy * size)"}),
            Slip("weights=none", {"accuracy * size": "accuracy"}),
            Slip("gives_the_first_batch", RETURN_EARLY),
            Slip("counts=last", {"hits +=": "hits ="}),
            Slip("over=batches", {"/ total": "/ len(sizes)"}),
            Slip("over=last", {"total +=": "total ="}),
            Slip("over=nothing", {" / total": ""}),
            Slip("gives=percent", {"/ total": "/ total * 100"}),
            Unnamed({"accuracy * size": "math.ceil(accuracy * size)"}),
        ),
        Answer(
            OVERALL_REPEAT,
            Slip("weights=equal", {"repeat(accuracies, sizes)": "array(accuracies)"}),
        ),
        Answer("f = lambda accuracies, sizes: np.dot(accuracies, sizes) / sum(sizes)"),
    )
