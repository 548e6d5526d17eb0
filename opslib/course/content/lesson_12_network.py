"""Lesson 12: a real network."""

import math  # noqa: F401  (an edit to `softmax` uses it)
from random import Random

import numpy as np

from opslib.course.checking.mistakes import Mistake
from opslib.course.checking.question import Question
from opslib.course.checking.values import Arguments
from opslib.course.content.common import exercise, in_place_of, numbers, shuffled, ways


def to_model_input(photo, mean, std):
    """Turn an H×W×3 photograph into the 1×3×H×W tensor that a network takes.

    `photo` holds `uint8` values from 0 to 255. Divide them by 255. Then subtract `mean`, and divide
    by `std`: each is an array with one number for each of the three channels.

    For example, `to_model_input(np.uint8([[[255, 0, 51]]]), np.full(3, 0.5), np.full(3, 0.1))`
    gives `[[[[5]], [[-5]], [[-3]]]]`.
    """
    scaled = photo / 255
    normalized = (scaled - mean) / std  # the channels are still the last axis, so these line up
    channels_first = normalized.transpose(2, 0, 1)
    return channels_first[None]


FIFTHS = range(0, 256, 51)  # divided by 255, these are easy to work with by hand


def photo_case(rng: Random, size: int) -> Arguments:
    height = rng.randint(1, size // 2 + 2)
    width = rng.randint(1, size // 2 + 2)
    levels = FIFTHS if size < 4 else range(256)
    pixels = np.array(rng.choices(levels, k=height * width * 3), np.uint8)
    mean = np.array(rng.sample([0.2, 0.4, 0.5, 0.6], 3))
    std = np.array(rng.sample([0.1, 0.2, 0.25, 0.5], 3))
    return pixels.reshape(height, width, 3), mean, std


IMAGENET_MEAN = np.array([0.485, 0.456, 0.406])
IMAGENET_STD = np.array([0.229, 0.224, 0.225])

TO_MODEL_INPUT = exercise(
    to_model_input,
    photo_case,
    *in_place_of(
        "/ 255",
        "`mean` and `std` are for values from 0 to 1, so the brightest, 255, must become 1.",
        ("leaves_0_to_255", "You leave the pixels at 0 to 255.", ""),
        ("divides_by_256", "You divide by 256.", "/ 256"),
    ),
    Mistake(
        "scales_last",
        "You divide by 255 after you subtract `mean`. Do it first: `mean` is for values up to 1.",
        {"/ 255": "", "/ std": "/ std / 255"},
    ),
    *in_place_of(
        "(scaled - mean)",
        "First subtract `mean`, in brackets. Then divide by `std`.",
        ("ignores_mean", "You leave out `mean`.", "scaled"),
        ("divides_only_the_mean", "Only `mean` is divided by `std`.", "scaled - mean"),
        ("divides_first", "You divide before you subtract.", "-mean + scaled"),
    ),
    Mistake("ignores_std", "You do not divide by `std`.", {" / std": ""}),
    Mistake(
        "normalizes_the_columns",
        "`mean` and `std` line up with your last axis, the columns. Use them before you transpose.",
        {"(scaled - mean) / std": "((scaled.swapaxes(1, 2) - mean) / std).swapaxes(1, 2)"},
    ),
    Mistake(
        "reshapes",
        "You reshape, which keeps the values in their order and so mixes the channels. Transpose.",
        {"transpose(2, 0, 1)": "reshape(3, *photo.shape[:2])"},
    ),
    *in_place_of(
        "2, 0, 1",
        "Move the channels to the front, and nothing else: the order of the axes is (2, 0, 1).",
        ("stays_channels_last", "Your channels are still the last axis.", "0, 1, 2"),
        ("swaps_height_and_width", "You swap the rows and the columns, as `.T` does.", "2, 1, 0"),
        ("transposes_backwards", "You move the rows to the end, which gives W×3×H.", "1, 2, 0"),
    ),
    Mistake(
        "no_batch_axis",
        "You leave out the batch axis. Put an axis of size 1 in front, with `[None]`.",
        {"[None]": ""},
    ),
    hard=[
        (np.uint8(shuffled(7, 12, 3)), IMAGENET_MEAN, IMAGENET_STD),
        (np.full((1, 2, 3), 255, np.uint8), np.zeros(3), np.ones(3)),
    ],
    hints=[
        "Do the arithmetic first. While the channels are last, `mean` and `std` line up with them.",
        "Moving the channels to the front changes the order of the values: it is a transpose.",
        "`x[None]` puts an axis of size 1 in front.",
    ],
)


def global_average_pool(features):
    """Return the mean of each channel's map: N×C×H×W becomes N×C.

    Keep both axes of the result, even when N or C is 1.

    For example, `global_average_pool(np.array([[[[3., 9], [4, 2]], [[1, 1], [0, 6]]]]))` gives
    `[[4.5, 2]]`.
    """
    return features.mean(axis=(2, 3))


def features_case(rng: Random, size: int) -> Arguments:
    shape = [rng.randint(1, size // 3 + 2) for _ in range(4)]
    return (numbers(rng, *shape),)


GLOBAL_AVERAGE_POOL = exercise(
    global_average_pool,
    features_case,
    *in_place_of(
        "features.mean",
        "Take the mean: the sum of a map's cells, divided by `(H * W)`.",
        ("takes_the_sum", "You add up each map, and do not divide.", "features.sum"),
        ("takes_the_maximum", "You take each map's largest value.", "features.max"),
        (
            "divides_by_the_height",
            "You divide by H, but not by W.",
            "features.shape[3] * features.mean",
            "features.shape[3] ** 2 * features.mean",
        ),
    ),
    *in_place_of(
        "(2, 3)",
        "`axis` takes a tuple of the axes that go away: the height and the width of N×C×H×W.",
        ("only_down", "You reduce only the height.", "2"),
        ("only_across", "You reduce only the width.", "3"),
        ("takes_channels_last", "You reduce axes 1 and 2, as for N×H×W×C.", "(1, 2)"),
        ("names_the_axes_to_keep", "You reduce the images and the channels.", "(0, 1)"),
        ("averages_the_batch", "You average over the images too.", "(0, 2, 3)"),
        ("reduces_everything", "You reduce the whole tensor to one number.", "None"),
        (
            "keeps_the_axes",
            "You keep the height and the width, at size 1.",
            "(2, 3), keepdims=True",
        ),
    ),
    Mistake(
        "squeezes",
        "You drop every axis of size 1, as `squeeze()` does. A batch of one image keeps its axis.",
        {"3))": "3)).squeeze()"},
    ),
    hard=[
        (np.array([[[[0.00012, 0.00035]]]]),),
        (np.array([[[[-3e12], [-2e12]]]]),),
        (shuffled(1, 20, 7, 7),),
        (shuffled(12, 1, 2, 15),),
    ],
    hints=[
        "This is a reduction. Which two of the four axes must go away?",
        "`np.mean` takes a tuple of axes.",
    ],
)


def softmax(scores):
    """Turn each row of scores into probabilities that add up to 1.

    `scores` is N × classes. A class's probability is the `exp` of its score, divided by the sum of
    the `exp`s in its row. Scores can be as large as 1000 or as low as -1000, and the result must
    hold no NaN. A score of `-np.inf` gets probability 0. Each row has at least one finite score.

    For example, `softmax(np.array([[1000, 1000, -np.inf]]))` gives `[[0.5, 0.5, 0]]`.
    """
    largest = scores.max(axis=1, keepdims=True)
    exps = np.exp(scores - largest)  # at most 1, so nothing overflows
    return exps / exps.sum(axis=1, keepdims=True)


def scores_case(rng: Random, size: int) -> Arguments:
    samples = rng.randint(1, size // 2 + 2)
    classes = rng.randint(2, size // 2 + 2)
    return (numbers(rng, samples, classes),)


SOFTMAX = exercise(
    softmax,
    scores_case,
    *ways(
        "overflows",
        "`exp(1000)` overflows, and `exp(-1000)` is 0. First subtract each row's maximum.",
        {" - largest": ""},
        {
            "np.exp(scores - largest)": "[list(map(math.exp, row)) for row in scores]",
            "exps / exps.sum(axis=1, keepdims=True)": "[[e / sum(r) for e in r] for r in exps]",
        },
    ),
    *ways(
        "clips",
        "You clip the scores, which changes the probabilities. Subtract each row's maximum "
        "instead.",
        {"scores - largest": "scores.clip(-50, 50)"},
        {"scores - largest": "scores.clip(-700, 700)"},
        {"scores - largest": "scores.clip(max=700)"},
    ),
    *in_place_of(
        "scores.max(axis=1, keepdims=True)",
        "Subtract each row's own maximum. Take it with `axis=1, keepdims=True`.",
        (
            "one_maximum_for_all",
            "With one maximum for all, a low row becomes 0 / 0.",
            "scores.max()",
        ),
        ("flat_maximum", "Your maxima line up with the columns.", "scores.max(axis=1)"),
    ),
    *in_place_of(
        "axis=1",
        "Each row must, so reduce along axis 1.",
        ("down_the_columns", "Your columns add up to 1.", "axis=0"),
        ("over_the_whole_table", "Your whole table adds up to 1.", "axis=None"),
    ),
    *in_place_of(
        "exps.sum(axis=1, keepdims=True)",
        "Divide by the sum of each row. Take it with `axis=1, keepdims=True`.",
        ("sums_the_columns", "You divide by the sum of each column.", "exps.sum(axis=0)"),
        ("sums_the_whole_table", "You divide by the sum of the whole table.", "exps.sum()"),
        ("flat_sum", "Your sums line up with the columns.", "exps.sum(axis=1)"),
        ("never_divides", "Your rows do not add up to 1: the largest value in each is 1.", "1"),
    ),
    Mistake(
        "divides_the_scores",
        "You divide the scores themselves by their sum. Take `exp` of them first.",
        {"np.exp(scores - largest)": "scores"},
    ),
    hard=[
        (np.array([[7.0]]),),
        (np.array([[1000.0, 999]]),),
        (np.array([[-1000.0, -999]]),),
        (np.array([[1000.0, -1000]]),),
        (np.array([[400.0, 399]]),),  # `exp` overflows at 710, so these two tell the mistakes apart
        (np.array([[400.0, -400]]),),
        (np.array([[1000.0, 999], [-1000, -998]]),),
        (np.array([[2, -np.inf, 1]]),),
        (np.array([[-np.inf, -1000, -999]]),),
        (np.array([[0.0012, 0.0034]]),),
        (shuffled(12, 30) / 50,),
    ],
    hints=[
        "Subtracting one number from a whole row changes none of its probabilities.",
        "Subtract each row's maximum. Then the largest `exp` is 1, and nothing overflows.",
        "Take the maximum and the sum with `axis=1, keepdims=True`, so that they fit the rows.",
    ],
)

EXERCISES = [TO_MODEL_INPUT, GLOBAL_AVERAGE_POOL, SOFTMAX]

QUESTIONS = [
    Question(
        "A photograph is 224 pixels wide. On its way through the network, its width is halved "
        "five times. How many cells wide is the last map?",
        "",
        "The widths are 112, 56, 28, 14 and 7. So there is one cell for every 32 pixels.",
        {
            "224 // (2 * 5)": "That divides by 2 × 5. But we divide by 2 five times, so by 32.",
            "224 // 2**4": "That is the width after it has been halved four times.",
        },
        answer="224 // 2**5",
        name="network.last_map",
    ),
    Question(
        "Softmax gives one label 80%, and the only other label 20%. Now we add 100 to both "
        "scores. With exact arithmetic, what does the first label get?",
        "",
        "Each exp is multiplied by the same number, exp(100). So is their sum, and the division "
        "removes it again.",
        {
            "1": "The other score grows too. Only the difference between the scores matters.",
            "0.5": "The scores look more alike now, but their difference has not changed.",
        },
        answer="opslib.softmax(np.log([80, 20]) + 100)[0]",
        form="{:.0%}",
        name="network.shift",
    ),
    Question(
        "A box holds something that has no label, so all 1,000 scores are low. "
        "What do the 1,000 probabilities add up to?",
        "opslib.softmax(np.full(1000, -20.0)).sum()",
        "Softmax always divides by the sum. It has no way to say that none of the labels fits.",
        {
            "np.exp(np.full(1000, -20.0)).sum()": (
                "That is the sum of the exps. Softmax then divides each exp by this tiny sum."
            ),
            "ERROR": "Low scores are ordinary numbers. Nothing tells the model that it is wrong.",
        },
        form="{:.0%}",
        name="network.no_label",
    ),
]
