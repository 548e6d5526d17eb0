import re

import numpy as np
import onnx
import pytest
from bs4 import BeautifulSoup

import opslib
from opslib import OperatorError, graph
from opslib.course.content import LESSONS
from opslib.explore.node_view import VIEWS
from opslib.graph import search
from opslib.graph.card import HAS_A_PICTURE
from opslib.graph.conventions import CONVENTIONS
from opslib.resnet import MEAN, STD
from tests.graph.models import X, classifier, make, random

SAME = 'auto_pad = "SAME_UPPER"'
PIXELS = abs(X) / 4
BOXES = {"boxes": np.float32([[1.2, 0.7, 6.9, 6.1]]), "images": np.array([0])}
SCALES = {"scales": np.float32([1, 1, 1.5, 1.5])}


def output(model, x=X):
    return graph.run(model, x)["y"]


def assert_found(model, x, expected, *phrases):
    why = graph.explain(model, x, expected)
    assert [len(fit) for fit in why.fits] == [len(phrases)], why
    assert all(phrase in why.cause for phrase in phrases), why
    np.testing.assert_allclose(output(why.fixed, x), expected, rtol=1e-4, atol=1e-4)
    return why


def normalized(x):
    return (x - np.reshape(MEAN, (3, 1, 1))) / np.reshape(STD, (3, 1, 1))


def reshaped(x):
    return x.transpose(0, 2, 3, 1).reshape(x.shape)


@pytest.mark.parametrize(
    "given, right, phrases",
    [
        (PIXELS[:, ::-1], PIXELS, ["swapped in the input."]),
        (PIXELS * 255, PIXELS, ["too large"]),
        (PIXELS, PIXELS * 255, ["too small"]),
        (PIXELS, normalized(PIXELS), ["left out"]),
        (normalized(PIXELS), PIXELS, ["once too often"]),
        (reshaped(PIXELS), PIXELS, ["transpose belongs."]),
        (normalized(PIXELS[:, ::-1]), normalized(PIXELS), ["swapped in the input, before"]),
        (PIXELS * 255, normalized(PIXELS), ["too large", "left out"]),
    ],
    ids=range(8),
)
def test_slips_in_the_input(given, right, phrases):
    why = assert_found(classifier(), given, output(classifier(), right), *phrases)
    assert why.nodes == [] and "explore.node" not in repr(why)
    assert "With both, it is wrong again" in repr(why)
    assert not graph.explain(why.fixed, right, output(classifier(), right)).agrees


def test_an_input_with_its_channels_last():
    model, image = make("y = Relu (x)", "float[4, 5, 3] x"), random(4, 5, 3)
    assert_found(model, image[..., ::-1], image.clip(0), "swapped")
    assert_found(model, image.transpose(2, 0, 1).reshape(4, 5, 3), image.clip(0), "transpose")
    assert_found(model, image, ((image - MEAN) / STD).clip(0), "left out")


CONV = "y = Conv <strides = [2, 2], {}> (x, w)"
DILATED = "y = Conv <dilations = [3, 3], strides = [2, 2], pads = {}> (x, w)"
AVERAGE = "y = AveragePool <kernel_shape = [3, 3], strides = [2, 2], {}> (x)"
PADDED = AVERAGE.format("pads = [1, 1, 1, 1], count_include_pad = {}")
ROI = "y = RoiAlign <output_height = 2, output_width = 2, {}> (x, boxes, images)"
RESIZE = 'y = Resize <{}> (x, "", scales)'
LINEAR = RESIZE.format('mode = "linear", coordinate_transformation_mode = "{}"')
MODE = 'coordinate_transformation_mode = "{}"'
TIES = "a = Round (x) y = ArgMax <axis = 1, select_last_index = {}> (a)"
FLATTEN = "c = Conv (x, w) a = Transpose <perm = {}> (c) y = Flatten (a)"


@pytest.mark.parametrize(
    "nodes, wrong, right, phrase",
    [
        (CONV, "pads = [1, 1, 1, 1]", SAME, "as in TensorFlow"),
        (CONV, "pads = [0, 0, 0, 0]", SAME, "as in TensorFlow"),
        (DILATED, [3, 3, 3, 3], [2, 2, 3, 3], "as in TensorFlow"),
        ("y = MaxPool <kernel_shape = [2, 2], {}> (x)", SAME, "pads = [1, 1, 0, 0]", "the start"),
        ("y = MaxPool <kernel_shape = [4, 4], {}> (x)", SAME, "pads = [1, 1, 1, 1]", "both sides"),
        (AVERAGE, "ceil_mode = 1", "ceil_mode = 0", "ceil_mode=0"),
        (PADDED, 0, 1, "count_include_pad=1"),
        (PADDED, 1, 0, "count_include_pad=0"),
        (ROI.format(MODE), "output_half_pixel", "half_pixel", "should shift"),
        (ROI.format(MODE), "half_pixel", "output_half_pixel", "should not shift"),
        (ROI, "sampling_ratio = 0", "sampling_ratio = 2", "sampling_ratio=2"),
        (LINEAR, "half_pixel", "align_corners", "=align_corners"),
        (LINEAR, "align_corners", "asymmetric", "=asymmetric"),
        (RESIZE, 'mode = "nearest"', 'nearest_mode = "floor"', "nearest_mode=floor"),
        (RESIZE, 'mode = "nearest"', 'mode = "linear"', "mode=linear"),
        (RESIZE, 'mode = "linear"', 'mode = "cubic"', "mode=cubic"),
        ("y = Softmax <axis = {}> (x)", -1, 1, "axis 1"),
        (TIES, 0, 1, "last of equal"),
        (TIES, 1, 0, "first of equal"),
        (FLATTEN, [0, 1, 2, 3], [0, 2, 3, 1], "channels last"),
        (FLATTEN, [0, 2, 3, 1], [0, 1, 2, 3], "channels first"),
    ],
)
def test_slips_in_the_graph(nodes, wrong, right, phrase):
    weights = {"w": random(2, 3, 3, 3), **BOXES, **SCALES}
    model, original = (make(nodes.format(each), **weights) for each in (wrong, right))
    assert len(assert_found(model, X, output(original), phrase).nodes) == 1


def test_same_padding_of_a_dilated_kernel_goes_by_each_side():
    x, weights = random(1, 3, 9, 8), random(2, 3, 3, 3)
    model = make(DILATED.format([3, 3, 3, 3]), "float[1, 3, 9, 8] x", w=weights)
    expected = opslib.conv2d(x, weights, stride=2, padding="same", dilation=3)
    assert_found(model, x, expected, "as in TensorFlow")


def test_conventions_that_changed_with_the_opset():
    old, new = (make("y = Softmax <axis = 1> (x)", opset=opset) for opset in (11, 13))
    assert_found(old, X, opslib.softmax(X, axis=1), "along axis 1")
    assert_found(new, X, output(old), "before opset 13")
    old, new = (make(ROI.format("sampling_ratio = 2"), opset=n, **BOXES) for n in (11, 16))
    assert_found(old, X, output(new), "from opset 16")


def test_the_card_and_the_fixed_model(tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(classifier(), path)
    why = assert_found(path, X, output(classifier(SAME)), "as in TensorFlow")
    assert (why.agrees, why.nodes, why.first_difference) == (False, ["conv"], "y")
    gap = abs(output(path) - output(classifier(SAME))).max()
    assert f'tensor "y", values differ by up to {gap:.2g}. In the fixed copy' in repr(why)
    assert 'explore.node(model, inputs, "conv")' in repr(why) and "by chance" not in repr(why)
    assert "agree within the tolerance (up to" in repr(why) and "With both" not in repr(why)
    onnx.checker.check_model(why.fixed, full_check=True)
    assert onnx.load(path) == classifier()


def test_all_of_a_kind_names_only_the_nodes_that_matter():
    nodes = """
        [one] a = AveragePool <kernel_shape = [3, 3], strides = [2, 2], pads = [1,1,1,1], {0}> (x)
        [two] b = AveragePool <kernel_shape = [2, 2], strides = [2, 2], {0}> (a)
        [three] y = AveragePool <kernel_shape = [2, 2], {0}> (b)
    """
    model, original = (make(nodes.format(f"ceil_mode = {n}")) for n in (0, 1))
    assert assert_found(model, X, output(original), "ceil_mode=1").nodes == ["one", "two"]


def test_a_change_in_the_input_and_one_in_the_graph():
    why = assert_found(classifier(), X[:, ::-1], output(classifier(SAME)), "swapped", "TensorFlow")
    assert why.nodes == ["conv"] and repr(why).startswith("Two changes")


def test_several_that_fit_are_all_named():
    model = make(AVERAGE.format("ceil_mode = 0"))
    why = graph.explain(model, X, output(make(AVERAGE.format(SAME))))
    assert re.fullmatch("Several changes fit. Either: .*ceil_mode=1. Or: .*TensorFlow.", why.cause)
    assert "Several changes fit" in repr(why) and "\nOr: The padding" in repr(why)


@pytest.mark.parametrize("form", [np.float64, np.float16, np.squeeze, lambda y: [y]], ids=range(4))
def test_a_right_model_agrees(form):
    why = graph.explain(classifier(), X, form(output(classifier())))
    assert (why.agrees, why.cause, why.nodes, why.fixed) == (True, None, [], None)


def test_rounding_is_relative_and_nan_is_compared():
    model = make("y = Identity (x)", "float[3] x")
    assert not graph.explain(model, [1e-9, 0, 0], [2e-9, 0, 0]).agrees
    assert graph.explain(model, [1e9, 0, 0], [1.00001e9, 1, 0]).agrees
    assert graph.explain(model, [1, np.nan, np.inf], [1, np.nan, np.inf]).agrees
    assert "NaN or inf" in repr(graph.explain(model, [1, np.nan, 2], [1, 3, 2]))
    assert "so can a real bug" in repr(graph.explain(model, [1, 3, 2], [1, 3, 2.002]))
    assert "about 1%" not in repr(graph.explain(model, [1, 3, 2], np.float16([1, 3, 2.5])))


@pytest.mark.parametrize("expected", [[1, 3, 2], [1, np.nan, 2]])
def test_nan_in_the_input_is_named(expected):
    card = repr(graph.explain(make("y = Neg (x)", "float[3] x"), [-1, np.nan, -2], expected))
    assert 'The input "x" holds NaN' in card and "weights" not in card


def test_a_changed_weight_gets_no_cause_but_a_place():
    other = classifier()
    other.graph.initializer[2].CopyFrom(onnx.numpy_helper.from_array(random(16, 10).T, "matrix"))
    theirs = graph.run(other, X)
    why = graph.explain(classifier(), X, {"y": theirs["y"], "relu": theirs["b"], "a": theirs["a"]})
    assert (why.cause, why.fixed, why.first_difference) == (None, None, "y")
    assert 'Up to "relu", all that you gave agrees. Look at "pool", "flat", "linear".' in repr(why)
    assert "after the batch norm" in repr(why) and "forward_hook" not in repr(why)
    why = graph.explain(classifier(), X, theirs)
    assert why.first_difference == "matrix" and 'Look at "matrix"' in repr(why)
    card = repr(graph.explain(classifier(), X, theirs["y"]))
    assert all(words in card for words in ("weights the same", "forward_hook", "after the batch"))
    assert "hint" not in card and "Look at" not in card


def test_the_suspects_are_on_every_branch_that_was_not_compared():
    model = make("[one] a = Neg (x) [two] b = Abs (x) [aside] c = Exp (x) [sum] y = Add (a, b)")
    assert 'Look at "two", "sum".' in repr(graph.explain(model, X, {"a": -X, "y": X}))
    model = make(" ".join(f"t{n + 1} = Neg (t{n})" for n in range(9)), "float[1] t0", "t9")
    card = repr(graph.explain(model, [1], {"t8": [7]}))
    assert 'check the input too. Look at 8 nodes, "Neg_0" to "Neg_7".' in card


def test_an_early_tensor_says_nothing_of_the_output():
    why = graph.explain(classifier(), X, {"conv": graph.run(classifier(), X)["a"]})
    assert why.agrees and repr(why).startswith('What you gave agrees, but the output "y" was not')


@pytest.mark.parametrize(
    "last_step, phrase",
    [
        (lambda y: opslib.softmax(y, axis=1), ": Softmax, axis=1"),
        (lambda y: opslib.softmax(y, axis=-1), ": Softmax, axis=-1"),
        (lambda y: np.log(opslib.softmax(y, axis=1)), "LogSoftmax, axis=1"),
        (lambda y: 1 / (1 + np.exp(-y)), "Sigmoid"),
        (lambda y: y.argmax(1), "ArgMax, axis=1"),
        (lambda y: y.argmax(-1, keepdims=True), "ArgMax, axis=-1"),
    ],
)
def test_a_last_step_that_the_model_lacks(last_step, phrase):
    model = make("a = Conv (x, w) y = Sin (a)", outputs="float[1, 4, 8, 8] y", w=random(4, 3, 1, 1))
    expected = last_step(output(model))
    why = assert_found(model, X, expected, phrase)
    assert why.nodes == [] and 'Output: "y"' in repr(why) and why.tried < 30
    onnx.checker.check_model(why.fixed, full_check=True)
    assert_found(model, X[:, ::-1], expected, "swapped", phrase)


def test_a_last_step_leaves_the_nodes_that_read_the_output_alone():
    model = make("y = Neg (x) z = Abs (y)", outputs="y, z")
    assert "Sigmoid" in graph.explain(model, X, (1 / (1 + np.exp(X)), abs(X))).cause


@pytest.mark.parametrize("operator", ["Softmax", "LogSoftmax", "Sigmoid"])
def test_a_last_step_too_many(operator):
    model = make(f"a = Neg (x) [last] y = {operator} (a)")
    assert assert_found(model, X, -X, f"the original lacks: {operator}").nodes == ["last"]


def test_one_wrong_label_is_not_explained_by_chance():
    causes = [graph.explain(classifier(), X, label).cause for label in range(10)]
    assert "ArgMax, axis=-1" in causes.pop(output(classifier()).argmax())
    assert causes == [None] * 9


def test_a_shape_is_not_blamed_on_the_weights():
    card = repr(graph.explain(classifier(), X, output(classifier()).T))
    assert "No weight changes a shape" in card and "weights the same" not in card


@pytest.mark.parametrize("given, hints", [(X, 1), (X[:, ::-1], 2)], ids=range(2))
def test_printed_digits_give_a_hint_and_no_cause(given, hints):
    why = graph.explain(classifier(), given, output(classifier(SAME)).round(1))
    assert (why.cause, why.nodes, why.fixed, len(why.hint)) == (None, [], None, hints)
    assert all(words in repr(why) for words in ("A hint, not a cause", "TensorFlow", "rounded"))


def test_every_tensor_of_another_run_may_be_expected():
    why = graph.explain(classifier(), X[:, ::-1], graph.run(classifier(), X))
    assert why.first_difference == "x" and "swapped" in why.cause


def test_one_label_is_called_weak_evidence():
    model = make("y = ArgMax <axis = 1> (x)", "float[1, 3] x")
    assert "by chance" in repr(graph.explain(model, [[1, 5, 5]], [[2]]))


def test_a_search_stops_at_its_limit_or_when_interrupted(monkeypatch):
    expected = output(classifier()) + 1
    why = graph.explain(classifier(), X, expected, seconds=1e-9)
    assert repr(why).startswith("No cause found so far") and "limit of 1e-09 seconds" in repr(why)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(search.Search, "excess", interrupt)
    assert "was interrupted" in repr(graph.explain(classifier(), X, expected))


def test_a_wrong_name_in_expected():
    with pytest.raises(OperatorError, match="Did you mean 'linear'"):
        graph.explain(classifier(), X, {"linaer": X})
    with pytest.raises(OperatorError, match="expected is empty"):
        graph.explain(classifier(), X, {})


def test_names_stay_text():
    model = classifier()
    model.graph.node[0].name = name = '<i>"`$a$`\\</i>'
    card = graph.explain(model, X, output(classifier(SAME)))._repr_html_()
    shown = BeautifulSoup(card, "html.parser")
    assert shown.select("i") == [] and eval(shown.pre.text.split(", ")[2][:-1]) == name
    assert shown.select("code") == [] and "`$a$`" in shown.p.text


def test_every_convention_has_its_lesson_and_any_picture():
    operators = {operator for convention in CONVENTIONS for operator in convention.operators}
    assert set(HAS_A_PICTURE) == operators & set(VIEWS)
    assert {f"{convention.lesson:02}" for convention in CONVENTIONS} <= set(LESSONS)
