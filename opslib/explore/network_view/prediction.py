"""What the network makes of one box: the facts for the picture and the sentence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opslib import resnet
from opslib.explore.network_view.photo import Photo
from opslib.explore.roi.bins import MaxPooling
from opslib.explore.roi.maps import Maps
from opslib.explore.roi.samples import Align
from opslib.ops.checks import Array

OPERATORS = {"max": "roi_pool", "align": "roi_align"}
LABELS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Prediction:
    model: resnet.ResNet
    photo: Photo
    boxes: Array  # K×4, on the scaled photograph
    box: int
    bins: int
    method: str
    layer: str
    chosen_channel: int | None
    chosen_label: int | None

    def pooled_from(self, layer: str, boxes: Array) -> Array:
        features = self.photo.layers(self.model)[layer]
        scale = 1 / resnet.STRIDES[layer]
        return resnet.pool_boxes(features, boxes, OPERATORS[self.method], self.bins, scale)

    @cached_property
    def pooled(self) -> Array:
        """K×512×bins×bins. The labels come from this, whichever layer is shown."""
        return self.pooled_from(resnet.LAST, self.boxes)

    @cached_property
    def probabilities(self) -> Array:
        return self.model.head(self.pooled)

    @cached_property
    def best_labels(self) -> list[int]:
        ranking = np.argsort(-self.probabilities[self.box], kind="stable")
        return [int(label) for label in ranking[:LABELS_SHOWN]]

    @property
    def label(self) -> int:
        return self.best_labels[0] if self.chosen_label is None else self.chosen_label

    @property
    def score(self) -> np.float32:
        return np.float32(self.model.scores(self.pooled[[self.box]])[0, self.label])

    @cached_property
    def shown_bins(self) -> Array:
        """C×bins×bins, from the layer that is shown."""
        return self.pooled_from(self.layer, self.boxes[[self.box]])[0, :]

    @cached_property
    def means(self) -> Array:
        """Of each channel's bins, in the layer that is shown."""
        return np.asarray(self.shown_bins.mean(axis=(1, 2)))

    @property
    def weights(self) -> Array:
        """What the classifier multiplies each of the last layer's means by, for the label."""
        return self.model.classifier_weights[self.label, :]

    @cached_property
    def channel(self) -> int:
        """Unless one is chosen, the strongest in the box; in the last layer, for the label."""
        if self.chosen_channel is not None:
            return self.chosen_channel
        if self.layer == resnet.LAST:
            return int(np.argmax(self.means * self.weights))
        return int(np.argmax(self.means))

    @cached_property
    def pooling(self) -> MaxPooling | Align:
        """Where the box and its bins lie, on the channel that is shown."""
        channel = Maps(self.photo.layers(self.model)[self.layer][0, self.channel])
        rois = np.array([[0, *self.boxes[self.box]]])
        shared = channel, rois, 0, 0, (self.bins, self.bins), 1 / resnet.STRIDES[self.layer]
        if self.method == "max":
            return MaxPooling(*shared, convention="torchvision")
        return Align(*shared, sampling_ratio=0, aligned=True)

    @cached_property
    def evidence(self) -> Array:
        """The label's score at each cell of the last map."""
        last = self.photo.layers(self.model)[resnet.LAST]
        return self.model.evidence(last, self.label)[0, :, :]
