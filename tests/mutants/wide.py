"""For each exercise, inputs from all over what its task covers, with the true answer.

Nothing here comes from the exercises' own cases or models. Each function takes a NumPy generator,
and returns the arguments of one call and its answer: `ValueError` where the task refuses the call.
"""

import math
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

import opslib
import opslib.runtime


def count(rng, most=40):
    """From 1 to `most`, and small more often than not."""
    return int(rng.integers(1, rng.choice([min(3, most), min(8, most), most]) + 1))


def values(rng, *shape):
    spread = rng.choice([2, 10, 1000])
    whole = rng.integers(-spread, spread + 1, shape) + spread * rng.choice([-2, 0, 0, 2])
    return whole * rng.choice([1, 1, 0.125, 0.001, 1e6])


def some_shape(rng):
    return tuple(count(rng, 30) for _ in range(rng.integers(1, 5)))


def largest(rng):
    row = values(rng, count(rng, 200)).tolist()
    return (row,), max(row)


def dense_strides(rng):
    shape, itemsize = some_shape(rng), int(rng.choice([1, 2, 4, 8]))
    return (shape, itemsize), np.empty(shape, f"i{itemsize}").strides


def byte_offset(rng):
    index = tuple(size - 1 for size in some_shape(rng))
    strides = tuple(count(rng, 5000) for _ in index)
    offset = count(rng, 5000) - 1
    return (index, strides, offset), offset + np.dot(index, strides)


def pull(rng):
    shape, strides, offset = (count(rng), count(rng)), (count(rng), count(rng)), count(rng) - 1
    buffer = values(rng, offset + np.dot(np.subtract(shape, 1), strides) + count(rng))
    in_bytes = np.multiply(strides, buffer.itemsize)
    view = np.lib.stride_tricks.as_strided(buffer[offset:], shape, in_bytes)
    return (buffer, shape, strides, offset), view.copy()


def index_at(rng):
    shape = some_shape(rng)
    position = int(rng.integers(math.prod(shape)))
    return (position, shape), np.unravel_index(position, shape)


def channels_first(rng):
    height, width, channels = count(rng, 12), count(rng, 12), count(rng, 12)
    image = values(rng, height, width, channels)
    return (image.ravel(), height, width, channels), np.moveaxis(image, 2, 0)


def infer_shape(rng):
    shape = tuple(rng.choice([0, 1, 1, 2, 2, 3, 4, 6, 35], count(rng, 4)).tolist())
    target = list(rng.permutation(shape).tolist())
    for _ in range(rng.integers(3)):
        target[rng.integers(len(target))] = int(rng.choice([-1, -1, -1, 0, 1, 2, 5]))
    try:
        answer = np.empty(shape, bool).reshape(target).shape
    except ValueError:
        answer = ValueError
    return (shape, tuple(target)), answer


def reduced_shape(rng):
    shape, keepdims = some_shape(rng), bool(rng.integers(2))
    axis = int(rng.integers(-len(shape), len(shape)))
    return (shape, axis, keepdims), np.zeros(shape, bool).any(axis, keepdims=keepdims).shape


def argmax(rng):
    x, axis = values(rng, count(rng), count(rng)), int(rng.integers(2))
    return (x, axis), x.argmax(axis)


def argmin_last(rng):
    row = values(rng, count(rng, 200))
    return (row,), np.flatnonzero(row == row.min())[-1]


def rank_of(rng):
    scores = values(rng, count(rng, 200))
    label = int(rng.integers(len(scores)))
    return (scores, label), np.argsort(-scores, kind="stable").tolist().index(label)


def accuracy(rng):
    samples, classes = count(rng), count(rng)
    scores, labels = values(rng, samples, classes), rng.integers(classes, size=samples)
    k = count(rng, classes)
    return (scores, labels, k), opslib.accuracy(scores, labels, k)


def overall_accuracy(rng):
    sizes = [count(rng, 1000) for _ in range(count(rng))]
    hits = [int(rng.integers(size + 1)) for size in sizes]
    return (np.divide(hits, sizes).tolist(), sizes), sum(hits) / sum(sizes)


def round_half_away(rng):
    whole = rng.integers(4) * rng.choice([1, 7, 100_001])
    fraction = rng.choice([0, 0.5, 0.499, 0.501, rng.random()])
    value = float(rng.choice([-1, 1]) * (whole + fraction))  # the sign comes last, to reach -0.5
    return (value,), int(Decimal(value).quantize(1, ROUND_HALF_UP))


def bin_edges(rng):
    first, length, bins = int(rng.integers(-300, 300)), count(rng, 200), count(rng, 14)
    touched = np.arange(length).repeat(bins).reshape(bins, length) + first
    return (first, first + length - 1, bins), [(cells[0], cells[-1] + 1) for cells in touched]


def roi_pool(rng):
    feature_map = values(rng, count(rng, 20), count(rng, 20))
    scale, size = float(rng.choice([1 / 16, 0.25, 0.5, 1, 2])), count(rng, 7)
    y1, y2 = np.sort(rng.integers(-40, 8 * feature_map.shape[0] + 40, 2)) / 8 / scale
    x1, x2 = np.sort(rng.integers(-40, 8 * feature_map.shape[1] + 40, 2)) / 8 / scale
    box = float(x1), float(y1), float(x2), float(y2)
    pooled = opslib.roi_pool(feature_map[None, None], [box], size, scale, convention="openvino")
    return (feature_map, box, size, scale), pooled[0, 0]


def inside(rng, side):
    return float(rng.choice([0, side - 1, rng.integers(side), rng.random() * (side - 1)]))


def interpolate(feature_map, y, x):
    column = [np.interp(x, range(len(row)), row) for row in feature_map]
    return np.interp(y, range(len(column)), column)


def bilinear(rng):
    feature_map = values(rng, count(rng), count(rng))
    y, x = (inside(rng, side) for side in feature_map.shape)
    return (feature_map, y, x), interpolate(feature_map, y, x)


def sample_points(rng):
    start = float(rng.uniform(-50, 200))
    end = start + float(rng.choice([0.01, 1, 300]) * rng.uniform(0.1, 1))
    bins, samples = count(rng, 14), count(rng, 9)
    cuts = np.linspace(start, end, bins * samples + 1)
    return (start, end, bins, samples), ((cuts[:-1] + cuts[1:]) / 2).reshape(bins, samples)


def roi_align(rng):
    feature_map = values(rng, count(rng, 20), count(rng, 20))
    scale, size = float(rng.choice([1 / 16, 0.25, 0.5, 1, 2])), count(rng, 7)
    sides = []
    for side in feature_map.shape:
        step = rng.integers(32 * (side - 1) // size + 1) / 32
        room = side - 1 - step * (size - 1)
        first_centre = rng.choice([0, room, rng.integers(32 * room + 1) / 32])
        start = float(first_centre - step / 2 + 0.5)
        sides.append((start / scale, float(start + size * step) / scale))
    (y1, y2), (x1, x2) = sides
    box = x1, y1, x2, y2
    pooled = opslib.roi_align(feature_map[None, None], [box], size, scale, 1, aligned=True)
    return (feature_map, box, size, scale), pooled[0, 0]


def add_border(rng):
    row, lanes = values(rng, count(rng, 200)), count(rng, 33)
    padded = list(row)
    while len(padded) % lanes:
        padded.append(row[-1])
    return (row, lanes), padded


def split_window(rng):
    steps, threads = count(rng, 5000), count(rng, 70)
    starts = list(range(0, steps, max(steps // threads, 1)))[:threads]
    return (steps, threads), list(zip(starts, [*starts[1:], steps], strict=True))


def peak_memory(rng):
    tensors, used = [], np.zeros(600, int)
    for _ in range(count(rng)):
        first, size = count(rng, 300) - 1, count(rng, 10**7) - 1
        last = first + count(rng, 300) - 1
        tensors.append((first, last, size))
        used[first : last + 1] += size
    return (tensors,), used.max()


def max_pool_no_loop(rng):
    size = count(rng, 7)
    feature_map = values(rng, size * count(rng, 9), size * count(rng, 9))
    windows = np.lib.stride_tricks.sliding_window_view(feature_map, (size, size))
    return (feature_map, size), windows[::size, ::size].max(axis=(2, 3))


def classify(rng):
    height, width, classes = count(rng, 8), count(rng, 8), count(rng, 12)
    # Eighths, which floats add exactly in any order, so that a tie is a tie.
    crops = rng.integers(-20, 20, (count(rng), height, width)) / 8
    weights = rng.integers(-2, 3, (classes, height, width)) / 8
    bias = rng.integers(-8, 8, classes) / 8
    scores = np.einsum("nhw,chw->nc", crops, weights) + bias
    return (crops, weights.reshape(classes, -1), bias), opslib.argmax(scores, axis=1)


def confusion_matrix(rng):
    classes = count(rng, 12)
    labels, predictions = rng.integers(classes, size=(2, count(rng, 2000)))
    one_hot = np.eye(classes, dtype=int)
    return (labels, predictions, classes), one_hot[labels].T @ one_hot[predictions]


def conv_output_size(rng):
    kernel, stride, dilation = count(rng, 12), count(rng, 20), count(rng, 12)
    padding = count(rng, 20) - 1
    taps = dilation * np.arange(kernel)
    n = max(int(taps[-1]) - 2 * padding, 0) + count(rng, 500)
    starts = range(-padding, n + padding, stride)
    fitting = [start for start in starts if start + taps[-1] < n + padding]
    return (n, kernel, stride, padding, dilation), len(fitting)


def conv2d(rng):
    kernel = rng.integers(-20, 20, (count(rng, 7), count(rng, 7))) / 8
    image = values(rng, *(side + count(rng, 12) - 1 for side in kernel.shape))
    stride = count(rng, 6)
    windows = np.lib.stride_tricks.sliding_window_view(image, kernel.shape)
    return (image, kernel, stride), np.einsum("ijyx,yx->ij", windows, kernel)[::stride, ::stride]


def im2col(rng):
    size, stride = count(rng, 7), count(rng, 6)
    x = values(rng, count(rng, 6), size + count(rng, 12) - 1, size + count(rng, 12) - 1)
    windows = np.lib.stride_tricks.sliding_window_view(x, (len(x), size, size))
    return (x, size, stride), windows[0, ::stride, ::stride].reshape(-1, len(x) * size * size)


def to_model_input(rng):
    photo = rng.integers(256, size=(count(rng), count(rng), 3), dtype=np.uint8)
    mean, std = rng.random(3), rng.uniform(0.05, 2, 3)
    planes = [(photo[:, :, channel] / 255 - mean[channel]) / std[channel] for channel in range(3)]
    return (photo, mean, std), [planes]


def global_average_pool(rng):
    features = values(rng, count(rng, 5), count(rng), count(rng, 14), count(rng, 14))
    return (features,), np.einsum("nchw->nc", features) / features[0, 0].size


def softmax(rng):
    shape = count(rng, 12), count(rng)
    scores = rng.uniform(-1, 1, shape) * rng.choice([0.01, 5, 500])
    scores += rng.choice([-500, 0, 0, 500], (len(scores), 1))
    masked = rng.random(shape) < rng.choice([0, 0.3])
    masked[np.arange(len(scores)), rng.integers(shape[1], size=len(scores))] = False
    scores[masked] = -np.inf
    return (scores,), np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def quantize(rng):
    x, scale = values(rng, *some_shape(rng)[:2]), 2.0 ** int(rng.integers(-8, 4))
    zero_point = int(rng.integers(256))
    return (x, scale, zero_point), opslib.runtime.quantize(x, scale, zero_point)


def calibrate(rng):
    x = rng.normal(rng.choice([-5, 0, 5]), 1, some_shape(rng)[:2]) * rng.choice([0, 0.01, 1, 900])
    return (x,), opslib.runtime.calibrate(x)


def quantized_conv1d(rng):
    row, kernel = rng.integers(0, 256, count(rng), np.uint8), rng.integers(-128, 128, 3, np.int8)
    (x_zero, y_zero), multiplier = rng.integers(0, 256, 2).tolist(), 0.5 ** count(rng, 10)
    options = {"x_zero_point": x_zero, "y_zero_point": y_zero, "x_scale": 1, "y_scale": 1}
    answer = opslib.quantized_conv2d(
        [[row]], [[[kernel]]], padding=(0, 1), weight_scale=multiplier, **options
    )
    return (row, kernel, x_zero, multiplier, y_zero), answer.ravel()


def broadcast_shape(rng):
    whole = rng.choice([0, 2, 3, 4, 35], 6)
    ends = [whole[rng.integers(7) :] for _ in range(2)]
    shapes = [tuple(int(rng.choice([n, n, n, 1, 1, 2])) for n in end) for end in ends]
    try:
        return shapes, np.broadcast_shapes(*shapes)
    except ValueError:
        return shapes, ValueError


def fold_filters(rng):
    filters = values(rng, count(rng, 9), count(rng, 5), count(rng, 5), count(rng, 5))
    gamma, spread = rng.normal(size=len(filters)), rng.uniform(0.1, 9, len(filters))
    epsilon = float(rng.choice([1e-5, 1e-3]))
    folded = np.einsum("fchw,f,f->fchw", filters, gamma, 1 / spread)
    return (filters, gamma, spread**2 - epsilon, epsilon), folded


def same_padding(rng):
    n, kernel, stride = count(rng, 500), count(rng, 12), count(rng, 20)
    before = after = 0
    while range(0, n, stride)[-1] + kernel > before + n + after:
        before, after = after, before + 1
    return (n, kernel, stride), (before, after)


CALLS = {
    "largest": largest,
    "dense_strides": dense_strides,
    "byte_offset": byte_offset,
    "pull": pull,
    "index_at": index_at,
    "infer_shape": infer_shape,
    "channels_first": channels_first,
    "reduced_shape": reduced_shape,
    "argmax": argmax,
    "argmin_last": argmin_last,
    "rank_of": rank_of,
    "accuracy": accuracy,
    "overall_accuracy": overall_accuracy,
    "round_half_away": round_half_away,
    "bin_edges": bin_edges,
    "roi_pool": roi_pool,
    "bilinear": bilinear,
    "sample_points": sample_points,
    "roi_align": roi_align,
    "add_border": add_border,
    "split_window": split_window,
    "peak_memory": peak_memory,
    "accuracy_no_loop": accuracy,
    "pull_no_loop": pull,
    "max_pool_no_loop": max_pool_no_loop,
    "classify": classify,
    "confusion_matrix": confusion_matrix,
    "conv_output_size": conv_output_size,
    "conv2d": conv2d,
    "im2col": im2col,
    "to_model_input": to_model_input,
    "global_average_pool": global_average_pool,
    "softmax": softmax,
    "quantize": quantize,
    "calibrate": calibrate,
    "quantized_conv1d": quantized_conv1d,
    "broadcast_shape": broadcast_shape,
    "fold_filters": fold_filters,
    "same_padding": same_padding,
}
# The answers of these are sizes, counts or indices, so a float is the wrong type.
NEED_INTEGERS = {
    "dense_strides",
    "byte_offset",
    "index_at",
    "infer_shape",
    "reduced_shape",
    "argmax",
    "argmin_last",
    "rank_of",
    "round_half_away",
    "bin_edges",
    "split_window",
    "peak_memory",
    "classify",
    "confusion_matrix",
    "conv_output_size",
    "quantize",
    "quantized_conv1d",
    "broadcast_shape",
    "same_padding",
}
