"""Large arrays are worked on in chunks. With tiny chunks, every answer must stay the same."""

import sys

import numpy as np
import pytest

import opslib
from opslib.runtime import dequantize, quantize
from tests.frameworks import random_boxes
from tests.strategies import same

rng = np.random.default_rng(0)
X = rng.integers(0, 9, (2, 5, 11, 70)).astype(np.float64)
SPECIAL = np.where(rng.random(X.shape) < 0.02, rng.choice([np.nan, np.inf, -np.inf], X.shape), X)
ROIS = np.vstack([random_boxes(rng, 6, 2, 11), [[1, 0, 0, 69, 10]]])

CALLS = {
    "roi_pool": lambda x: opslib.roi_pool(x, ROIS, (3, 2), return_indices=True),
    "roi_pool, one bin": lambda x: opslib.roi_pool(x, ROIS, 1, return_indices=True),
    "roi_align": lambda x: [opslib.roi_align(x, ROIS, (3, 5), 1, ratio) for ratio in (-1, 2)],
    "roi_pool_bilinear": lambda x: [opslib.roi_pool_bilinear(x, ROIS / [1, 70, 11, 70, 11], 6)],
    "argmax": lambda x: [opslib.argmax(x, axis) for axis in (None, 0, 1, 2, 3)],
    "argmin": lambda x: [opslib.argmin(x, axis, ties="last") for axis in (None, 0, 1, 2, 3)],
    "top_k": lambda x: [*opslib.top_k(x, 3), *opslib.top_k(x, 2, 1, largest=False)],
    "sum_square": lambda x: [opslib.reduce(x, "sum_square", axis) for axis in (None, 1, (0, 3))],
    "accuracy": lambda x: [
        opslib.accuracy(np.nan_to_num(x).reshape(110, 70), np.arange(110) % 70, 9, ties=ties)
        for ties in opslib.ops.accuracy.TIES
    ],
    "conv2d": lambda x: [
        opslib.conv2d(x[:, :c, :, :9], X[:, :c, :2, :3], [1, 2], (2, 1), (3, 4), (1, c))
        for c in (1, 5)
    ],
    "conv2d in groups": lambda x: [
        opslib.conv2d(x[..., :9], X[0, :, None, :2, :4], None, 2, "same", groups=5)
    ],
    "max_pool2d": lambda x: [opslib.max_pool2d(x, (3, 4), (2, 3), 1, ceil_mode=True)],
    "softmax": lambda x: [opslib.softmax(x, axis) for axis in (0, 3)],
    "quantize": lambda x: [dequantize(quantize(np.nan_to_num(x), 0.3, 7), 0.3, 7)],
}


@pytest.mark.parametrize(("x", "size"), [(X, 20), (SPECIAL, 20), (X, 300)])
@pytest.mark.parametrize("name", CALLS)
def test_tiny_chunks_give_the_same_answer(name, x, size, monkeypatch):
    whole = CALLS[name](x)
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("opslib.ops.", "opslib.runtime.")):
            for constant in list(vars(module)):
                if constant.endswith("_AT_ONCE") or constant == "LEAST_PLANE":
                    monkeypatch.setattr(module, constant, 3 if "CHANNELS" in constant else size)
    for in_chunks, expected in zip(CALLS[name](x), whole, strict=True):
        same(in_chunks, expected, 1e-12)
