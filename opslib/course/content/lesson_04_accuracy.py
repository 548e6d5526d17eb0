"""Lesson 04: accuracy."""

from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content import usual
from opslib.course.content.common import exercise, in_place_of, numbers, ways


def tie_mistakes(lower: str, count: str, rank_in_order: str, scores: str) -> list[Mistake]:
    """Return the mistakes in finding a rank, for a solution that has these pieces of text.

    lower:         its test for a lower class number.
    count:         its count of the classes ahead.
    rank_in_order: what a sort puts in place of that count, with {} for the sorted classes.
    scores:        its name for the scores to sort.
    """

    def by_sort(order: str) -> dict[str, str]:
        return {count: rank_in_order.format(order.format(scores))}

    return [
        *in_place_of(
            lower,
            "An equal score is ahead only if its class number is lower.",
            (
                "ties=last",
                "You let the higher class win a tie, as a reversed ascending sort does.",
                lower.replace("<", ">"),
            ),
            ("ties=correct", "You let the true class win every tie, as TensorFlow does.", "False"),
            ("ties=wrong", "You let the true class lose every tie.", lower.replace("<", "!=")),
            ("ties=itself_too", "You count every equal score, even the true class's own.", "True"),
        ),
        Mistake(
            "ties=unstable",
            "You leave ties to `np.argsort`, whose order for them is not fixed; the lower class "
            'must win. Pass `kind="stable"`.',
            by_sort("np.argsort(-{})"),
        ),
        Mistake(
            "ties=unstable_reversed",
            "You read an ascending `np.argsort` from its end, so a tie tends to go to the higher "
            'class; the lower must win. Use `np.argsort(-row, kind="stable")`.',
            by_sort("np.argsort({})[..., ::-1]"),
        ),
        *ways(
            "best=lowest",
            "You rank the lowest score first, as an ascending sort does. The highest is best.",
            {"> true_score": "< true_score"},
            by_sort("np.argsort({})"),
        ),
    ]


def rank_of(scores, label):
    """Return how many classes are ahead of the true class.

    `scores` is a 1-D array with one score for each class, and `label` is the true class. A class
    is ahead if its score is higher, or if its score is equal and its class number is lower. So the
    best class has rank 0.

    For example, `rank_of(np.array([5., 9, 5, 5]), 2)` gives `2`: classes 1 and 0 are ahead.
    """
    true_score = scores[label]
    ahead = 0
    for other, score in enumerate(scores):
        if score > true_score or (score == true_score and other < label):
            ahead += 1
    return ahead


MANY_CLASSES = 20  # some builds of NumPy keep ties in order by chance when they sort 16 or fewer


def class_count(rng: Random, size: int) -> int:
    return MANY_CLASSES if size == 6 else rng.randint(2, size + 2)


def rank_case(rng: Random, size: int) -> Arguments:
    classes = class_count(rng, size)
    return numbers(rng, classes), rng.randrange(classes)


RANK_OF = exercise(
    rank_of,
    rank_case,
    *tie_mistakes("other < label", "return ahead", "return list({}).index(label)", "scores"),
    Mistake(
        "base=one",
        "Your rank is one too high: the best has rank 0. Do you count from 1, or count the true "
        "class itself?",
        {"ahead = 0": "ahead = 1"},
    ),
    *ways(
        "finds=class",
        "You return the class that stands at place `label` of the sort. Find the place at which "
        "`label` stands.",
        {"return ahead": "return np.argsort(-scores, kind='stable')[label]"},
        {"return ahead": "return np.argsort(-scores)[label]"},
    ),
    Mistake(
        "compares_with_the_label",
        "You compare the scores with `label`, which is a class number. Use `scores[label]`.",
        {"scores[label]": "label"},
    ),
    usual.returns_early("looks_at_class_zero_only", "class 0"),
    hard=[
        (np.array([4.0]), 0),
        (np.array([1e-9, 3e-9, 2e-9]), 2),
        (np.array([16_777_216.0, 16_777_217.0]), 1),  # equal as float32
        (np.array([1e300, 1e300, -1e300]), 1),  # adding an epsilon cannot break this tie
        (np.array([-3e300, -1e300, -2e300]), 2),
        (np.arange(300.0), 1),  # a rank that overflows uint8
    ],
    hints=[
        "There is no need to sort: compare each score with `scores[label]`, and count.",
        "An equal score counts only if its class number is below `label`.",
    ],
)

# Shared with `accuracy_no_loop`, whose solution must hold the same text.
HIT_MISTAKES = [
    *in_place_of(
        "< k",
        "A hit has fewer than `k` classes ahead of it, and no class is ahead of itself.",
        ("top=one", "You ignore `k`, and count only the best class (top-1).", "< 1"),
        ("top=more", "You accept the top k + 1 classes.", "<= k"),
        ("top=fewer", "You accept only the top k - 1 classes.", "< k - 1"),
    ),
    *in_place_of(
        "/ len(labels)",
        "Divide the hits by the number of samples, to get a fraction from 0 to 1.",
        ("gives=count", "You return the count of hits.", ""),
        ("gives=percent", "You return a percentage.", "/ len(labels) * 100"),
        ("gives=over_classes", "You divide by the number of classes.", "/ scores.shape[1]"),
        ("gives=over_k", "You divide by N × k, as a mean of the top k does.", "/ len(labels) / k"),
    ),
]


def accuracy(scores, labels, k):
    """Return the fraction of samples whose true class is among the k best.

    `scores` has a row for each sample and a column for each class. `labels` holds the true class
    of each sample. Higher scores are better, and scores may be negative. In a tie, the lower class
    number is ahead. `k` is from 1 to the number of classes. Return a number from 0 to 1, not
    rounded.

    For example, `accuracy(np.array([[1., 7, 2], [5, 5, 3]]), np.array([1, 1]), 1)` gives `0.5`.
    """
    hits = 0
    for row, label in zip(scores, labels, strict=True):
        true_score = row[label]
        ahead = 0
        for other, score in enumerate(row):
            if score > true_score or (score == true_score and other < label):
                ahead += 1
        if ahead < k:
            hits += 1
    return hits / len(labels)


def accuracy_case(rng: Random, size: int) -> Arguments:
    samples = rng.randint(1, size + 1)
    classes = class_count(rng, size)
    labels = np.array([rng.randrange(classes) for _ in range(samples)])
    k = rng.choice([1, rng.randint(1, classes), classes // 2])
    return numbers(rng, samples, classes), labels, k


HARD_TABLES = [
    (np.array([[4.0]]), np.array([0]), 1),
    (np.array([[1e-9, 3e-9, 2e-9]]), np.array([1]), 1),
    (np.array([[16_777_216.0, 16_777_217.0]]), np.array([1]), 1),  # equal as float32
    (np.array([[1e300, 1e300]]), np.array([1]), 1),  # adding an epsilon cannot break this tie
    (np.array([[-3e300, -1e300, -2e300]]), np.array([2]), 2),  # below any finite sentinel
    (np.arange(300.0).reshape(1, 300), np.array([40]), 5),  # a rank that overflows uint8
    (np.array([[1.0, 2]] * 300), np.array([0] + [1] * 299), 1),  # and so does this hit count
]

ACCURACY = exercise(
    accuracy,
    accuracy_case,
    *tie_mistakes("other < label", "if ahead", "if list({}).index(label)", "row"),
    *HIT_MISTAKES,
    usual.returns_early("counts=first", "the first sample"),
    Mistake(
        "counts=last",
        "You count only the last sample. Is the count reset inside the loop, or added to only "
        "after it?",
        {"        if ahead": "    if ahead"},
    ),
    usual.never_resets(
        "count of classes ahead", "sample", {"ahead = 0": "pass", "hits = 0": "hits = ahead = 0"}
    ),
    per_size=30,
    hard=HARD_TABLES,
    hints=[
        "For each sample, count the classes that are ahead of the true class.",
        "A class is ahead if its score is higher, or equal with a lower class number.",
        "A sample is a hit if fewer than `k` are ahead. Divide the hits by the number of samples.",
    ],
)


def overall_accuracy(accuracies, sizes):
    """Return the accuracy of all the samples, from the accuracy of each batch.

    `accuracies` and `sizes` are lists. Batch `i` has `sizes[i]` samples, at least one, and its
    accuracy is `accuracies[i]`. Return a number from 0 to 1, not rounded.

    For example, `overall_accuracy([0.5, 1.0], [6, 2])` gives `0.625`.
    """
    hits = 0.0
    for fraction, size in zip(accuracies, sizes, strict=True):
        hits += fraction * size
    return hits / sum(sizes)


def batches_case(rng: Random, size: int) -> Arguments:
    batches = rng.randint(1, size + 1)
    sizes = [rng.choice([1, 2, 4, 5, 8, 10]) for _ in range(batches)]
    accuracies = [rng.randint(0, samples) / samples for samples in sizes]
    return accuracies, sizes


OVERALL_ACCURACY = exercise(
    overall_accuracy,
    batches_case,
    Mistake(
        "weights=equal",
        "You give every batch the same weight. A larger batch must count more.",
        {" * size": "", "sum(sizes)": "len(sizes)"},
    ),
    *in_place_of(
        "fraction * size",
        "A batch's hits are its fraction times its size: use that product as it is.",
        ("weights=none", "You add up the fractions.", "fraction"),
        (
            "weights=truncated",
            "You cut each batch's hits down to a whole number. In floats, 0.29 × 100 is just under "
            "29, so a hit is lost.",
            "int(fraction * size)",
        ),
    ),
    Mistake(
        "counts=last", "You count only the last batch's hits. Add them up as you go.", {"+=": "="}
    ),
    *in_place_of(
        "/ sum(sizes)",
        "Divide the hits by the number of all the samples, to get a fraction from 0 to 1.",
        ("over=batches", "You divide by the number of batches.", "/ len(sizes)"),
        ("over=last", "You divide by the last batch's size.", "/ size"),
        ("over=nothing", "You never divide.", ""),
        ("gives=percent", "You return a percentage.", "/ sum(sizes) * 100"),
    ),
    Mistake(
        "gives_the_first_batch",
        "You return the accuracy of the first batch alone. Is `return` inside the loop?",
        {"hits / sum(sizes)": "accuracies[0]"},
    ),
    hard=[
        ([0.29], [100]),  # in floats, 0.29 × 100 is just under 29
        ([0.07], [100]),  # and 0.07 × 100 is just over 7
        ([1 / 3, 1 / 7], [3, 7]),
        ([1.0, 0.0], [1, 29_999]),
        ([0.5] * 149 + [1.0], [2] * 149 + [300]),
    ],
    hints=[
        "Turn each batch's fraction back into a count of hits.",
        "Add up the hits, add up the sizes, and divide once.",
    ],
)

EXERCISES = [RANK_OF, ACCURACY, OVERALL_ACCURACY]

QUESTIONS = [
    Question(
        "What is the top-2 accuracy of these four samples?",
        "scores = np.array([[1, 7, 2],\n"
        "                   [6, 3, 5],\n"
        "                   [4, 9, 8],\n"
        "                   [2, 0, 5]])\n"
        "labels = [1, 2, 0, 0]\n"
        "opslib.accuracy(scores, labels, k=2)",
        "The true classes are in first, second, third and second place. "
        "So three of the four are among the best two.",
        {
            "opslib.accuracy(scores, labels, 1)": (
                "That is top-1. With k = 2, second place is a hit too."
            ),
            "opslib.accuracy(scores, labels, 2) - opslib.accuracy(scores, labels, 1)": (
                "That counts only second place. First place is among the best two as well."
            ),
            "opslib.accuracy(scores, labels, 3)": (
                "That is top-3. With k = 2, third place is a miss."
            ),
        },
        form="{:.0%}",
        name="accuracy.top_k",
    ),
    Question(
        "A broken model gives the same score to all three classes. "
        "We count a sample as a hit if no class scores higher than its true class. "
        "What accuracy do we get?",
        "scores = np.ones((4, 3))\n"
        "labels = [0, 0, 1, 2]\n"
        'opslib.accuracy(scores, labels, ties="correct")',
        "No class ever scores higher than the true class, so every sample is a hit. "
        "With this rule, a model that knows nothing looks perfect.",
        {
            "opslib.accuracy(scores, labels)": (
                "That always chooses class 0, which matches two labels. Our rule chooses no class. "
                "It only asks whether another class scores higher."
            ),
            "1 / scores.shape[1]": (
                "Random guesses would get that on average. But our rule does not guess."
            ),
            "opslib.accuracy(scores, labels, ties='wrong')": (
                "That counts every tie as a miss. But an equal score is not a higher score."
            ),
        },
        form="{:.0%}",
        name="accuracy.constant",
    ),
    Question(
        "A model gets 4 of 4 samples right in one batch, and 0 of 1 in the next. "
        "What is its accuracy?",
        "",
        "There are 5 samples, and 4 of them are hits: 4 ÷ 5 = 80%.",
        {
            "np.mean([4 / 4, 0 / 1])": (
                "That is the mean of 100% and 0%. It makes one sample count as much as four."
            ),
            "0 / 1": "That is only the last batch. The first batch counts too.",
        },
        answer="opslib.accuracy([[1, 0]] * 5, [0, 0, 0, 0, 1])",
        form="{:.0%}",
        name="accuracy.batches",
    ),
]
