import tracemalloc

import numpy as np
import onnx
import pytest
from bs4 import BeautifulSoup

from opslib import OperatorError, graph
from tests.graph.models import X, classifier, make, random


def page(shown):
    return BeautifulSoup(shown._repr_html_(), "html.parser")


def test_a_table_worked_by_hand():
    table = graph.shapes(classifier())
    assert table == [
        ("conv", "Conv", (("N", 3, 8, 8),), ("N", 4, 4, 4), 108 + 4, 64 * 27, 256),
        ("relu", "Relu", (("N", 4, 4, 4),), ("N", 4, 4, 4), 0, 0, 256),
        ("pool", "MaxPool", (("N", 4, 4, 4),), ("N", 4, 2, 2), 0, 0, 64),
        ("flat", "Flatten", (("N", 4, 2, 2),), ("N", 16), 0, 0, 64),
        ("linear", "Gemm", (("N", 16),), ("N", 10), 160, 160, 40),
    ]
    words = ["conv", "Conv", "N×3×8×8", "N×4×4×4", "112", "1,728", "256"]
    assert repr(table).splitlines()[1].split() == words
    assert "272 weights, 1,888 multiplications, and 680 bytes" in repr(table)
    assert "for a batch of 1" in repr(table)
    rows = page(table).select("tr")
    assert rows[1].get_text(" ").split() == words
    widths = [bar["style"].partition("width:")[2] for bar in rows[5].select("div")]
    assert widths == ["100.0%", "9.3%", "15.6%"]


@pytest.mark.parametrize(
    "inputs", [(5, 3, 8, 8), [(5, 3, 8, 8)], {"x": [5, 3, 8, 8]}, X.repeat(5, 0)], ids=range(4)
)
def test_inputs_fix_the_batch(inputs):
    table = graph.shapes(classifier(), inputs)
    assert (table[-1].shape, table[-1].multiplications) == ((5, 10), 800)
    assert "batch of 1" not in repr(table)


def test_a_shape_that_the_model_does_not_take():
    with pytest.raises(OperatorError, match="1×3×9×9, but the model takes N×3×8×8"):
        graph.shapes(classifier(), (1, 3, 9, 9))


def test_an_open_height_is_not_counted():
    table = graph.shapes(make("y = Mul (x, x)", "float[N, H] x"))
    assert table[0][3:] == (("N", "H"), 0, None, None) and "A ? needs" in repr(table)
    assert "0 weights, an unknown number of multiplications, and an unknown" in repr(table)


def test_shapes_that_do_not_fit_get_the_reason_from_onnx():
    model = make("[join] a = Concat <axis = 0> (x, z) y = Relu (a)", "float[1, W] x, float[1, V] z")
    assert graph.shapes(model, ((1, 64), (1, 64)))[-1].shape == (2, 64)
    summary = graph.shapes(model, [(1, 64), (1, 65)]).summary()
    assert all(word in summary for word in ("join", "64", "65")) and "A ?" not in summary


@pytest.mark.parametrize(
    "nodes, weights, counts",
    [
        ("y = Conv <group = 3> (x, w)", (6, 1, 3, 3), (54, 6 * 36 * 9)),
        ("y = ConvTranspose <strides = [2, 2]> (x, w)", (3, 5, 2, 2), (60, 192 * 20)),
        ("y = MatMul (x, w)", (8, 2), (16, 48 * 8)),
        ("a = Flatten <axis = 3> (x) y = Gemm <transA = 1> (a, w)", (24, 2), (48, 16 * 24)),
        ("a = Mul (x, w) y = Mul (a, w)", (3, 1, 1), (3, 2 * 192)),
    ],
)
def test_weights_and_multiplications(nodes, weights, counts):
    table = graph.shapes(make(nodes, w=random(*weights)))
    assert (sum(table.costs("weights")), sum(table.costs("multiplications"))) == counts


def test_stored_shapes_fill_gaps_but_never_overrule():
    model = make("a = Relu (x) b = mine.Magic (a) y = Relu (b)", "float[N, 3] x")
    assert [row.shape for row in graph.shapes(model)] == [("N", 3), None, None]
    for name, shape in [("a", (1, 3)), ("b", ("N", 7))]:
        model.graph.value_info.append(onnx.helper.make_tensor_value_info(name, 1, shape))
    assert [row.shape for row in graph.shapes(model, (2, 3))] == [(2, 3), (2, 7), (2, 7)]


def test_sizes_that_the_graph_computes():
    nodes = """s = Shape (x) half = Div (s, divisors) a = Slice (x, starts, half)
        t = Shape (a) quarter = Div (t, divisors) y = Slice (a, starts, quarter)"""
    model = make(nodes, "float[N, 12] x", divisors=np.array([1, 2]), starts=np.array([0, 0]))
    assert graph.shapes(model, (5, 12))[-1].shape == (5, 3)


def test_sizes_are_computed_by_the_rules_of_an_old_opset():
    nodes = """s = Shape (x) n = Gather (s, one) half = Div (n, two)
        end = Unsqueeze <axes = [0]> (half) y = Slice (x, start, end, axis)"""
    constants = {"one": 1, "two": 2, "start": [0], "axis": [1]}
    assert graph.shapes(make(nodes, "float[N, 12] x", opset=11, **constants), (5, 12))[
        -1
    ].shape == (5, 6)


def test_a_size_of_minus_one_in_expand_as_pytorch_exports_it():
    nodes = """rank = Shape (given) ones = ConstantOfShape <value = int64[1] {1}> (rank)
        minus = Neg (ones) keeps = Equal (given, minus) target = Where (keeps, ones, given)
        y = Expand (x, target)"""
    assert graph.shapes(make(nodes, "float[1, 7] x", given=[4, -1]))[-1].shape == (4, 7)


def test_sizes_that_pass_through_floats():
    nodes = """s = Shape (x) n = Cast <to = 1> (s) root = Sqrt (n) side = Cast <to = 7> (root)
        square = Concat <axis = 0> (side, side) y = Reshape (x, square)"""
    assert graph.shapes(make(nodes, "float[49] x"))[-1].shape == (7, 7)


@pytest.mark.parametrize(
    "nodes, shape",
    [
        ("s = Shape (x) t = Div (s, halve) y = Slice (x, start, t)", ("N", 6)),
        ("y = Reshape (x, rows_of_4)", ("3*N", 4)),
        ("y = Slice (x, start, ends)", ("?", 12)),
        ("y = Concat <axis = 0> (x, row)", ("?", 12)),
    ],
)
def test_an_open_batch_keeps_its_name_where_sizes_follow_it(nodes, shape):
    constants = {"halve": [1, 2], "start": [0, 0], "rows_of_4": [-1, 4], "ends": [5, 12]}
    model = make(nodes, "float[N, 12] x", row=random(1, 12), **constants)
    assert graph.shapes(model)[-1].shape == shape


def test_a_multiple_of_the_batch_is_written_as_one_size():
    model = make("y = Reshape (x, target)", "float[N, 12] x", target=[-1, 4])
    assert " (3*N)×4 " in repr(graph.shapes(model))


def test_a_large_constant_is_never_made():
    model = make("a = ConstantOfShape (size) y = mine.Magic (a)", size=[10**4, 10**4])
    tracemalloc.start()
    assert graph.shapes(model)[0].bytes == 4 * 10**8
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**8


def test_a_long_table_folds_under_its_costliest_nodes():
    nodes = [f"t{n + 1} = Relu (t{n})" for n in range(40)]
    model = make(
        " ".join([*nodes, "[big] y = MatMul (t40, w)"]), "float[2] t0", w=np.eye(2, dtype="f")
    )
    short, whole = page(graph.shapes(model)).select("table")
    assert whole.parent.name == "details" and len(whole.select("tr")) == 42
    assert len(short.select("tr")) == 11 and short.select("tr")[-1].td.text == "big"


def test_names_stay_text():
    model = classifier()
    model.graph.node[0].name = name = "<b>$a$ {{ 1 }}</b>"
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "<i>"
    shown = page(graph.shapes(model))
    assert shown.td.text == name and shown.select("b, i") == []
