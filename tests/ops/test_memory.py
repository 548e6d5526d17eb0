"""Beyond its input and output, an operator needs little memory."""

import tracemalloc

import numpy as np
import pytest

import opslib
from opslib.runtime import Tensor, dequantize, push, quantize

ALLOWANCE = 32e6  # bytes: the input below has 48 million, so one copy of it is too much
CELLS = 12_000_000
CORNERS = [[0, 0, 3, 3], [1995, 1995, 1999, 1999]]
ONES = np.ones((2, 3, 3, 3), np.float32)
WHOLE = [[0, 0, 1999, 1999]]


def as_map(x):
    return x.reshape(1, 3, 2000, 2000)


def a_row(x):
    return x[:50_000].reshape(1, 1, 1, -1)


CALLS = {
    "roi_align along a row": lambda x: opslib.roi_align(a_row(x), [[0, 0, 5e4, 1]], (1, 1024)),
    "roi_align down a column": lambda x: opslib.roi_align(
        a_row(x).swapaxes(2, 3), [[0, 0, 1, 5e4]], (1024, 1)
    ),
    "roi_align of all": lambda x: opslib.roi_align(as_map(x), WHOLE, 2),
    "roi_align in corners": lambda x: opslib.roi_align(as_map(x), CORNERS, 2),
    "roi_pool in corners": lambda x: opslib.roi_pool(as_map(x), CORNERS, 2),
    "roi_pool of all": lambda x: opslib.roi_pool(as_map(x), WHOLE, 1, return_indices=True),
    "roi_pool to many bins": lambda x: opslib.roi_pool(as_map(x), CORNERS[:1], 1024),
    "roi_pool_bilinear": lambda x: opslib.roi_pool_bilinear(
        x[:32].reshape(1, 8, 2, 2), [[0, 0, 1, 1]], 1024
    ),
    "sum_square": lambda x: opslib.reduce(x, "sum_square"),
    "sum_square of columns": lambda x: opslib.reduce(x.reshape(-1, 3000), "sum_square", 0),
    "argmax, flattened": lambda x: opslib.argmax(x.reshape(-1, 3000).T),
    "argmax of rows": lambda x: opslib.argmax(x.reshape(-1, 3000), 1),
    "argmax of read-only rows": lambda x: opslib.argmax(np.broadcast_to(x, (1, CELLS)), 1),
    "argmax, last": lambda x: opslib.argmax(x, ties="last"),
    "argmax of columns": lambda x: opslib.argmax(x.reshape(-1, 12), 0),
    "top_k": lambda x: opslib.top_k(x, 5),
    "accuracy of one row": lambda x: opslib.accuracy(x[None], [7]),
    "accuracy of two classes": lambda x: opslib.accuracy(
        x.reshape(-1, 2), np.broadcast_to(0, CELLS // 2)
    ),
    "conv2d": lambda x: opslib.conv2d(as_map(x), np.ones((1, 3, 3, 3), np.float32), padding=1),
    "conv2d with a long stride": lambda x: opslib.conv2d(as_map(x), ONES, None, 500, 1000),
    "conv2d with a wide dilation": lambda x: opslib.conv2d(as_map(x), ONES, None, 50, 1000, 900),
    "conv2d of bytes": lambda x: opslib.conv2d(as_map(x.view(np.uint8)[:CELLS]), ONES, stride=4),
    "conv2d of many small images": lambda x: opslib.conv2d(
        x.reshape(-1, 3, 5, 5), ONES, None, 3, 1
    ),
    "conv2d, depthwise": lambda x: opslib.conv2d(
        x.reshape(300, 200, 200), np.ones((300, 1, 3, 3), np.float32), None, 2, "same", groups=300
    ),
    "conv2d along a row": lambda x: opslib.conv2d(x.reshape(1, 3, 1, -1), ONES, None, 2, 1),
    "max_pool2d": lambda x: opslib.max_pool2d(as_map(x), 3, 2, 1),
    "max_pool2d of all": lambda x: opslib.max_pool2d(x.reshape(1, 3000, 4000), (3000, 4000)),
    "max_pool2d of many channels": lambda x: opslib.max_pool2d(
        x.reshape(-1, 20, 20), 20, 1, (0, 1)
    ),
    "softmax of one row": lambda x: opslib.softmax(x),
    "softmax of columns": lambda x: opslib.softmax(x.reshape(2, -1), 0),
    "quantize": lambda x: quantize(x, 0.1),
    "dequantize": lambda x: dequantize(x.view(np.int32), 1e-9),
    "push to another dtype": lambda x: pushed(x, Tensor(CELLS, "float64")),
}
# In these, the one row, window or box that a chunk must hold is as large as the input,
# or an array with a number for each sample is.
COPIES = {
    "roi_align of all": 1,
    "roi_pool of all": 0.5,
    "argmax, flattened": 1,
    "argmax of read-only rows": 1,
    "argmax, last": 1,
    "top_k": 2,
    "accuracy of two classes": 2,
}


def pushed(x, tensor):
    push(x, tensor)
    return tensor.buffer


@pytest.fixture(scope="module")
def x():
    return np.random.default_rng(0).random(CELLS, np.float32)


@pytest.mark.parametrize("name", CALLS)
def test_memory_stays_near_input_plus_output(name, x):
    tracemalloc.start()
    try:
        result = CALLS[name](x)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    outputs = result if isinstance(result, tuple) else [result]
    extra = peak - sum(np.asarray(output).nbytes for output in outputs)
    assert extra < ALLOWANCE + COPIES.get(name, 0) * x.nbytes
