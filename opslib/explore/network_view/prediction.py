"""What the network makes of one box: the facts for the picture and the sentence."""

from functools import lru_cache

import numpy as np

from opslib import resnet
from opslib.data.photos import WHITE, scaled_photo
from opslib.draw.colours import photo_uri
from opslib.draw.numbers import Numbers
from opslib.explore.images import read_images
from opslib.ops.checks import Array
from opslib.ops.roi_pool import round_half_away

LABELS_SHOWN = 5
LEAST_WRITTEN = 0.001  # a smaller probability is written as "under" this


class Photo:
    """A photograph, and the maps that the network makes of it."""

    def __init__(self, source: object) -> None:
        given = read_images("network", "photo", source)
        self.code = given.code
        self.scaled = scaled = scaled_photo(given.values)
        self.shape = scaled.full_height, scaled.full_width
        self.in_colour = photo_uri(scaled.pixels, 0, WHITE)
        # Each layer's map, 1×C×h×w. A drag must not run the convolutions again.
        self.layers = lru_cache(1)(lambda model: model.maps(resnet.to_input(scaled.pixels)))


class Prediction:
    """The labels come from the last layer, whichever layer is shown."""

    def __init__(
        self,
        model: resnet.ResNet,
        photo: Photo,
        boxes: Array,  # K×4, on the scaled photograph
        box: int,
        operator: str,
        size: int,
        layer: str,
        channel: int | None,
        label: int | None,
    ) -> None:
        self.names, self.layer = model.labels, layer
        last, shown = photo.layers(model)[resnet.LAST], photo.layers(model)[layer]
        pooled = resnet.pool_boxes(last, boxes, operator, size)
        self.result = model.head(pooled)
        self.probabilities = self.result[box].astype(float)
        self.best_labels = np.argsort(-self.probabilities, kind="stable")[:LABELS_SHOWN].tolist()
        self.label = self.best_labels[0] if label is None else label
        self.score = model.scores(pooled[[box]])[0, self.label]
        self.evidence = model.evidence(last, self.label)[0]

        # Unless one is chosen, show the channel that adds most to the label, or has the top mean.
        rois, scale = boxes[[box]], 1 / resnet.STRIDES[layer]
        (bins,) = resnet.pool_boxes(shown, rois, operator, size, scale)
        self.means, self.weights = bins.mean(axis=(1, 2)), model.classifier_weights[self.label]
        strengths = self.means * self.weights if layer == resnet.LAST else self.means
        self.channel = int(strengths.argmax()) if channel is None else channel
        self.map, self.bins = shown[0, self.channel], bins[self.channel]

        # The edges of what the bins cover on that map. Past it, `pool_boxes` repeats the last cell.
        self.covered = rois[0] * scale
        if operator == "roi_pool":
            last_cell = np.tile(self.map.shape[::-1], 2) - 1
            rounded = np.clip([round_half_away(corner) for corner in self.covered], 0, last_cell)
            self.covered = np.add(rounded, [0, 0, 1, 1])

    def percent(self, label: int) -> str:
        """Return a label's probability, as text that is short enough to suit any processor."""
        if self.probabilities[label] < LEAST_WRITTEN:
            return f"under {LEAST_WRITTEN:.1%}"
        if self.probabilities[label] > 1 - LEAST_WRITTEN:
            return f"over {1 - LEAST_WRITTEN:.1%}"
        return f"{Numbers(digits=2)(100 * self.probabilities[label])}%"

    def sentence(self) -> str:
        numbers, name = Numbers(), f"“{self.names[self.label]}”"
        if self.label == self.best_labels[0]:
            name = f"The best label, {name},"
        percent = self.percent(self.label)
        text = f"{name} scores {numbers(self.score)}, which softmax turns into {percent}."
        if self.layer != resnet.LAST:
            return f"{text} You see “{self.layer}”, but the labels come from “{resnet.LAST}”."
        mean, weight = self.means[self.channel], self.weights[self.channel]
        return (
            f"{text} To that score, channel {self.channel} adds the mean of its bins × its weight: "
            f"{numbers.term(mean)} × {numbers.term(weight)} ≈ {numbers.bare(mean * weight)}."
        )
