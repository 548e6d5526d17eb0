"""What the network explorer says. The last digits vary with the processor, so it writes few."""

import math

from opslib import resnet
from opslib.draw.numbers import Numbers
from opslib.explore.network_view.prediction import Prediction

LEAST_WRITTEN = 0.001  # a smaller probability is written as "under" this


def percentages(prediction: Prediction) -> dict[int, str]:
    """The probabilities of the best labels, and of the selected one."""
    labels = [*prediction.best_labels, prediction.label]
    percents = {
        label: 100 * float(prediction.probabilities[prediction.box, label]) for label in labels
    }
    numbers = Numbers(list(percents.values()), 100, digits=2)
    texts = {}
    for label, percent in percents.items():
        if percent < 100 * LEAST_WRITTEN:
            texts[label] = f"under {LEAST_WRITTEN:.1%}"
        elif percent > 100 * (1 - LEAST_WRITTEN):
            texts[label] = f"over {1 - LEAST_WRITTEN:.1%}"
        else:
            texts[label] = f"{numbers(percent)}%"
    return texts


def ranking(prediction: Prediction) -> str:
    written = percentages(prediction)
    names = prediction.model.labels
    return ", ".join(f"{names[label]} {written[label]}" for label in prediction.best_labels)


def sentence(prediction: Prediction) -> str:
    return f"{about_label(prediction)} {about_channel(prediction)}"


def about_label(prediction: Prediction) -> str:
    name = f"“{prediction.model.labels[prediction.label]}”"
    score = Numbers()(prediction.score)
    outcome = (
        f"scores {score}, which softmax turns into {percentages(prediction)[prediction.label]}"
    )
    best = prediction.best_labels[0]
    if prediction.label == best:
        return f"The best label, {name}, {outcome}."
    return f"{name} {outcome}; the best is “{prediction.model.labels[best]}”."


def about_channel(prediction: Prediction) -> str:
    channel = prediction.channel
    if prediction.layer != resnet.LAST:
        return f"You are looking at “{prediction.layer}”, but the labels come from “{resnet.LAST}”."
    mean, weight = prediction.means[channel], prediction.weights[channel]
    if mean == 0:
        return f"Channel {channel} is 0 in every bin, so it adds nothing to that score."
    (first, second), sign, product, _ = Numbers().equation([mean, weight], mean * weight, math.prod)
    return (
        f"To that score, channel {channel} adds the mean of its bins × its weight: "
        f"{first} × {second} {sign} {product}."
    )
