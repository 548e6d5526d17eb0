"""Models that real PyTorch exports, each with a slip planted. `pytest -s` prints the times."""

import time
import warnings

import numpy as np
import onnx
import pytest
import torch
import torchvision
from torch import nn
from torch.nn import functional as F
from torch.utils.flop_counter import FlopCounterMode
from torchvision.ops import roi_align
from torchvision.transforms.functional import normalize

from opslib import data, graph
from tests.peers.real_resnet import torchvision_resnet

PRESET = torchvision.models.ResNet18_Weights.IMAGENET1K_V1.transforms()
BOXES = torch.tensor([[0, 1.3, 2.1, 9.7, 11.2], [0, 4.0, 3.5, 17.5, 10.1]])


@pytest.fixture(params=["legacy", "dynamo"])
def export(request, tmp_path):
    def export(net, *inputs, **options):
        path = tmp_path / "model.onnx"
        with warnings.catch_warnings(action="ignore"):
            dynamo = request.param == "dynamo"
            torch.onnx.export(net.eval(), inputs, path, dynamo=dynamo, verbose=False, **options)
        return path

    export.kind = request.param
    return export


def normalized(x):
    return normalize(x, PRESET.mean, PRESET.std)


def reshaped(x):
    return x.permute(0, 2, 3, 1).reshape(x.shape)


def pixels():
    return torch.rand(1, 3, 32, 32, generator=torch.Generator().manual_seed(1))


def photograph():
    return torch.tensor(data.photo("astronaut")[:224, :224]).permute(2, 0, 1)[None] / 255


class Net(nn.Module):
    """Every operator that has a convention. The weights are the same whatever the options."""

    def __init__(self, **options):
        super().__init__()
        torch.manual_seed(0)
        self.option = options.get
        self.first = nn.Conv2d(3, 8, 3, 2, 0 if "pad" in options else 1)
        self.second = nn.Conv2d(8, 6, 3, 1, 1)
        self.linear = nn.Linear(6 * 2 * 2, 10)

    def forward(self, x):
        option = self.option
        if option("pad"):
            x = F.pad(x, option("pad"))
        x = F.max_pool2d(self.first(x).relu(), 3, 2, 1, ceil_mode=option("ceil", False))
        x = F.avg_pool2d(self.second(x), 3, 1, 1, count_include_pad=option("count", False))
        x = F.interpolate(x, scale_factor=2.5, **option("resize", {"mode": "bilinear"}))
        x = (x * 20).softmax(option("axis", 1))
        x = roi_align(x, BOXES, 2, 1.0, option("samples", 2), option("aligned", True))
        if option("channels_last"):
            x = x.permute(0, 2, 3, 1)
        return self.linear(x.flatten(1))


def assert_found(why, x, expected, *phrases):
    assert not why.agrees and len(why.fits) == 1 and len(why.fits[0]) == len(phrases), why
    assert all(phrase in why.cause for phrase in phrases), why
    onnx.checker.check_model(why.fixed)
    got = graph.run(why.fixed, x)[why.fixed.graph.output[0].name]
    np.testing.assert_allclose(got, expected.detach(), rtol=1e-3, atol=1e-4)


NEAREST = {"resize": {"mode": "nearest"}}
CORNERS = {"resize": {"mode": "bilinear", "align_corners": True}}
# The exported model's options, the original's, and what the cause must say.
IN_THE_GRAPH = [
    ({}, {"pad": (0, 1, 0, 1)}, ["as in TensorFlow"]),
    ({}, {"ceil": True}, ["ceil_mode=1"]),
    ({}, {"count": True}, ["count_include_pad=1"]),
    ({"count": True}, {}, ["count_include_pad=0"]),
    ({"aligned": False}, {}, ["=half_pixel"]),
    ({}, {"aligned": False}, ["=output_half_pixel"]),
    ({}, {"samples": -1}, ["sampling_ratio=0"]),
    ({"samples": -1}, {"samples": 1}, ["sampling_ratio=1"]),
    ({}, CORNERS, ["=align_corners"]),
    (CORNERS, {}, ["Resize should use other coordinates"]),
    ({}, {"axis": -1}, ["along axis 3"]),
    ({}, {"channels_last": True}, ["channels last"]),
    ({"channels_last": True}, {}, ["channels first"]),
    ({}, {"ceil": True, "aligned": False}, ["ceil_mode=1", "=output_half_pixel"]),
]


@pytest.mark.parametrize("exported, original, phrases", IN_THE_GRAPH, ids=str)
def test_a_slip_in_the_graph(export, exported, original, phrases):
    x = pixels()
    expected = Net(**original)(x)
    assert_found(graph.explain(export(Net(**exported), x), x, expected), x, expected, *phrases)


def test_two_changes_with_the_same_windows_are_both_named(export):
    """On 16 cells, one cell of padding at the start alone also gives 8 windows."""
    why = graph.explain(export(Net(ceil=True), pixels()), pixels(), Net()(pixels()))
    assert why.cause.startswith("Several changes fit. Either: Pooling should drop")
    assert len(why.fits) == 2 and why.cause.endswith("extra cell at the start.")


# What the export is given, what the original was given, and what the cause must say.
IN_THE_INPUT = [
    (lambda p: p.flip(1), lambda p: p, ["swapped in the input."]),
    (lambda p: normalized(p.flip(1)), normalized, ["swapped in the input, before"]),
    (lambda p: p * 255, lambda p: p, ["too large"]),
    (lambda p: p / 255, lambda p: p, ["too small"]),
    (lambda p: normalized(p * 255), normalized, ["not 0 to 1), before"]),
    (lambda p: p, normalized, ["left out"]),
    (lambda p: normalized(normalized(p)), normalized, ["once too often"]),
    (lambda p: reshaped(normalized(p)), normalized, ["transpose belongs."]),
    (lambda p: normalized(reshaped(p)), normalized, ["transpose belongs, before"]),
    (lambda p: p * 255, normalized, ["too large", "left out"]),
    (lambda p: p.flip(1) * 255, lambda p: p, ["swapped", "too large"]),
]


@pytest.mark.parametrize("wrong, right, phrases", IN_THE_INPUT, ids=range(len(IN_THE_INPUT)))
def test_a_slip_in_the_input(export, wrong, right, phrases):
    x, expected = wrong(pixels()), Net()(right(pixels()))
    why = graph.explain(export(Net(), x), x, expected)
    assert_found(why, x, expected, *phrases)
    assert why.nodes == []


@pytest.mark.parametrize("last_step", ["softmax", "log_softmax", "sigmoid", "argmax"])
def test_a_last_step_that_the_export_lacks(export, last_step):
    x, scores = pixels(), Net()(pixels())
    expected = scores.sigmoid() if last_step == "sigmoid" else getattr(scores, last_step)(1)
    why = graph.explain(export(Net(), x), x, expected)
    assert_found(why, x, expected, "lacks a last step")
    assert f": {last_step.replace('_', '')}" in why.cause.lower()


def test_a_softmax_too_many(export):
    x, path = pixels(), export(nn.Sequential(Net(), nn.Softmax(1)), pixels())
    assert_found(graph.explain(path, x, Net()(x)), x, Net()(x), "the original lacks: Softmax")


class Winner(nn.Module):
    def forward(self, x):
        return (x * 3).round().argmax(1)


def test_the_tie_rule(export):
    x = pixels()
    last_wins = 2 - Winner()(x.flip(1))
    assert_found(graph.explain(export(Winner(), x), x, last_wins), x, last_wins, "last of equal")


@pytest.mark.parametrize("options", [{}, NEAREST, CORNERS, {"ceil": True}], ids=str)
def test_a_right_model_agrees(export, options):
    x, net = pixels(), Net(**options)
    assert graph.explain(export(net, x), x, net(x)).agrees


@pytest.mark.parametrize("layer", ["first", "second", "linear"])
def test_a_changed_weight_gets_no_cause(export, layer):
    x, net = pixels(), Net()
    path = export(net, x)
    getattr(net, layer).weight.data.view(-1)[5] += 0.1
    why = graph.explain(path, x, net(x))
    assert (why.agrees, why.cause, why.fixed, why.stopped) == (False, None, None, "")


def test_the_cards_recipe_finds_the_first_tensor_that_differs(export):
    torch.manual_seed(0)
    blocks = [nn.Sequential(nn.Conv2d(3, 3, 3), nn.BatchNorm2d(3), nn.ReLU(True)) for _ in "abc"]
    x, net = normalized(pixels()), nn.Sequential(*blocks)
    path = export(net, x)
    names = [row.name for row in graph.shapes(path) if row.operator == "Relu"]
    blocks[1][0].weight.data *= 1.1
    expected = {}

    def keep(name):
        return lambda module, args, output: expected.update({name: output.clone()})

    for block, name in zip(blocks, names, strict=True):
        block.register_forward_hook(keep(name))
    net.eval()(x)
    assert graph.explain(path, x, expected).first_difference == names[1]


class Two(nn.Module):
    def forward(self, image, offsets):
        return F.max_pool2d(image, 3, 2).flatten(1), offsets + image.mean((2, 3))


def test_two_inputs_two_outputs_and_an_open_batch(export):
    inputs = torch.rand(2, 3, 8, 8), torch.rand(2, 3)
    options = {"dynamic_axes": {"image": {0: "batch"}, "offsets": {0: "batch"}}}
    if export.kind == "dynamo":
        options = {"dynamic_shapes": ({0: "batch"}, {0: "batch"})}
    path = export(Two(), *inputs, input_names=["image", "offsets"], **options)
    (pool,) = [row for row in graph.shapes(path) if row.operator == "MaxPool"]
    assert (pool.shape, pool.bytes) == (("batch", 3, 3, 3), 108)
    assert graph.shapes(path, {"image": (5, 3, 8, 8), "offsets": (5, 3)})[-1].shape == (5, 3)

    image, offsets = torch.rand(4, 3, 8, 8).double(), torch.rand(4, 3, requires_grad=True)
    expected = Two()(image, offsets)
    assert graph.explain(path, (image, offsets), expected).agrees
    assert "swapped" in graph.explain(path, (image.flip(1), offsets), expected).cause


def mobilenet():
    """Random weights. One batch sets the batch norms, or the signal would fade to nothing."""
    torch.manual_seed(0)
    net = torchvision.models.mobilenet_v2(norm_layer=lambda n: nn.BatchNorm2d(n, momentum=1))
    nn.init.normal_(net.classifier[1].bias, std=0.01)  # an exporter may drop one that is all 0
    with torch.no_grad():
        net(torch.cat([normalized(photograph()), torch.randn(3, 3, 224, 224)]))
    return net.eval().requires_grad_(False)


@pytest.fixture(params=["ResNet-18", "MobileNetV2"])
def real(request):
    if request.param == "MobileNetV2":
        return mobilenet()
    request.getfixturevalue("resnet_model")
    return torchvision_resnet()


def pad_as_tensorflow(net):
    """On even sides, "same" with stride 2 takes one cell of padding from the start."""
    for layer in net.modules():
        is_window = isinstance(layer, nn.Conv2d | nn.MaxPool2d)
        if is_window and np.max(layer.stride) == 2 and (cells := int(np.max(layer.padding))):
            layer.padding = (0, 0)  # a max pool comes after ReLU, so it can be padded with 0
            sides = (cells - 1, cells) * 2
            layer.register_forward_pre_hook(lambda _, args, sides=sides: F.pad(args[0], sides))


def test_the_shapes_and_costs_of_a_real_network(export, real):
    x = photograph()
    rows = graph.shapes(export(real, x))
    with FlopCounterMode(display=False) as counter:
        real(x)
    assert sum(row.multiplications for row in rows) == counter.get_total_flops() // 2
    layers = [layer for layer in real.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    biases = sum(len(layer.weight) for layer in layers)  # batch norm is folded into them
    assert sum(row.weights for row in rows) == biases + sum(n.weight.numel() for n in layers)
    assert rows[-1].shape == (1, 1000) and None not in [row.bytes for row in rows]


COMPUTE_THEIR_SIZES = {
    "ViT": lambda: torchvision.models.VisionTransformer(64, 16, 2, 2, 32, 64),
    "Swin": lambda: torchvision.models.SwinTransformer([4, 4], 16, [2], [2], [7, 7]),
    "ShuffleNet": torchvision.models.shufflenet_v2_x0_5,
}


@pytest.mark.parametrize(
    "name, opset", [("ViT", 17), ("Swin", 11), ("Swin", 17), ("ShuffleNet", 11)]
)
def test_every_shape_is_known_and_true(tmp_path, name, opset):
    x, path = torch.rand(2, 3, 64, 64), tmp_path / "model.onnx"
    options = {"opset_version": opset, "input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(COMPUTE_THEIR_SIZES[name]().eval(), (x,), path, dynamo=False, **options)
    tensors = graph.run(path, x)
    real = [tensors[node.output[0]].shape for node in onnx.load(path).graph.node]
    assert [row.shape for row in graph.shapes(path, x)] == real
    named = [[eval(str(size), {"batch": 2}) for size in row.shape] for row in graph.shapes(path)]
    assert list(map(tuple, named)) == real


def test_slips_in_a_real_network(export, real):
    x, swapped = normalized(photograph()), normalized(photograph().flip(1))
    path = export(real, x)

    def explain(title, given, expected):
        start, cpu = time.perf_counter(), time.process_time()
        why = graph.explain(path, given, expected)
        times = f"{time.perf_counter() - start:.1f} s, {time.process_time() - cpu:.1f} s of CPU"
        print(f"\n{type(real).__name__}, {export.kind}, {title}: {why.tried} runs, {times}")
        return why

    assert explain("right", x, real(x)).agrees
    assert_found(explain("one change", swapped, real(x)), swapped, real(x), "swapped")
    pad_as_tensorflow(real)
    why = explain("padding", x, real(x))
    assert_found(why, x, real(x), "as in TensorFlow")
    assert len(why.nodes) == 5  # in both networks, five windows have padding and stride 2
    why = explain("two changes", swapped, real(x))
    assert_found(why, swapped, real(x), "swapped", "as in TensorFlow")
    next(real.parameters()).data[0] *= 1.1
    why = explain("a changed weight", x, real(x))
    assert (why.agrees, why.cause) == (False, None)
