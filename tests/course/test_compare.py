import json

import pytest

from opslib.course import compare
from opslib.course.frameworks.disagreements import DISAGREEMENTS
from opslib.course.frameworks.options import OPTIONS
from opslib.course.frameworks.recorded import FILE, as_answer, recording, spell
from opslib.course.frameworks.rules import RULES


@pytest.mark.parametrize("case", DISAGREEMENTS)
def test_each_case_shows_a_real_disagreement(case):
    result = compare(case)
    assert sum(bool(group.frameworks) for group in result.answers.values()) >= 2
    assert any(group.frameworks and group.options for group in result.answers.values())
    for framework in recording().cases[case].answers:
        name = framework.split(" (")[0]
        labelled = f"{name} {recording().versions[name]}"
        assert labelled in repr(result) and labelled in result._repr_html_()


@pytest.mark.parametrize(
    ("case", "framework", "options"),
    [
        ("argmax.ties", "ONNX Runtime (select_last_index=1)", ['argmax(…, ties="last")']),
        ("argmax.nan", "ONNX Runtime", []),
        ("reshape.zero", "ONNX Runtime", ['reshape(…, convention="onnx")']),
        ("reshape.zero", "NumPy", ['reshape(…, convention="numpy")']),
        ("roi_pool.side_57", "torchvision", ['roi_pool(…, convention="torchvision")']),
        ("roi_pool.scale", "OpenVINO", ['roi_pool(…, convention="openvino")']),
        ("roi_pool.minus_infinity", "torchvision", []),
        ("roi_align.default", "ONNX Runtime (opset 16)", ["roi_align(…, aligned=True)"]),
        ("accuracy.ties", "scikit-learn", ['accuracy(…, ties="last")']),
        ("top_k.ties", "PyTorch", []),
        ("max_pool2d.ceil_mode", "PyTorch", ["max_pool2d(…, ceil_mode=True)"]),
        ("max_pool2d.ceil_mode", "OpenVINO", []),
        ("softmax.axis", "ONNX Runtime (opset 11)", ["softmax(x.reshape(1, -1))"]),
        ("softmax.axis", "ONNX Runtime (opset 13)", ["softmax(x, axis)"]),
        ("conv2d.same", "ONNX Runtime (SAME_UPPER)", ['conv2d(…, padding="same")']),
        ("conv2d.same", "PyTorch (padding=1)", ["conv2d(…, padding=1)"]),
    ],
)
def test_the_options_that_reproduce_a_framework(case, framework, options):
    assert [
        group.options for group in compare(case).answers.values() if framework in group.frameworks
    ] == [options]


def test_options_are_found_by_running_them(monkeypatch):
    monkeypatch.setitem(OPTIONS, "argmax", {"<always two>": lambda x, axis: [2]})
    result = compare("argmax.nan")
    assert result.answers["[2]"] == (["ONNX Runtime", "OpenVINO"], ["<always two>"])
    assert "&lt;always two&gt;" in result._repr_html_()
    assert "x = [[1, nan, 3, 0]]" in repr(result)


def test_an_unknown_case_offers_the_near_ones():
    with pytest.raises(ValueError, match=r"reshape\.zero"):
        compare("Reshape")


def test_the_recording_is_strict_json_and_every_case_is_used():
    json.loads(FILE.read_text(encoding="utf-8"), parse_constant=pytest.fail)
    special = {case.name for case in recording().cases.values() if not case.is_ordinary}
    assert special == {*DISAGREEMENTS, *RULES}


def test_all_frameworks_agree_on_an_ordinary_case():
    for case in recording().cases.values():
        first, *others = case.answers.values()
        assert not case.is_ordinary or all(answer == first for answer in others)


@pytest.mark.parametrize("name", RULES)
def test_each_recorded_answer_follows_a_known_rule(name):
    for answer in recording().cases[name].answers.values():
        assert spell(answer) in RULES[name]


def test_answers_keep_whole_numbers_and_round_the_rest():
    assert (
        spell(as_answer([2**31 - 1, 1.00000001, -0.0, 1 / 3, -1e300]))
        == "[2147483647, 1, 0, 0.333333, -1e+300]"
    )


def test_an_answer_is_shown_as_its_key():
    result = compare("roi_pool.minus_infinity")
    assert list(result.answers) == ["[[-3.40282e+38]]", "[[-inf]]"]
    for shown in (repr(result), result._repr_html_()):
        assert all(key in shown for key in result.answers)
