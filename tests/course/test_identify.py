import contextlib
import functools
import math
import re
import sys

import numpy as np
import pytest
from sklearn.metrics import top_k_accuracy_score

import opslib
from opslib.course import check, identify
from opslib.course.checking import runner
from opslib.course.content import EXERCISES
from opslib.course.frameworks import identify as module


def pool(**options):
    return lambda x, box, size, scale: opslib.roi_pool(
        x[None, None], [box], size, scale, **options
    )[0, 0]


def align(**options):
    return lambda x, box, size, scale: opslib.roi_align(
        x[None, None], [box], size, scale, **options
    )[0, 0]


def align_skipping_the_outside():
    """A right answer to the exercise, whose task leaves samples outside the map open."""
    exercise = EXERCISES["roi_align"]
    return exercise.with_mistakes(*[each for each in exercise.mistakes if each.label == "skips"])


def shifts_before_scaling(x, box, size, scale):
    return align()(x, np.subtract(box, 0.5), size, scale)


def keep_if_not_smaller(x, axis):
    def winner(row):
        return functools.reduce(lambda best, i: best if row[best] >= row[i] else i, range(len(row)))

    return [winner(row) for row in (x if axis else x.T)]


def scan(x, axis):
    return [max(range(len(line)), key=lambda i: line[i]) for line in (x if axis else x.T)]


@pytest.mark.parametrize(
    ("name", "function", "matches", "decision"),
    [
        ("argmax", np.argmax, ("NumPy", "PyTorch"), "A NaN beats every number."),
        ("argmax", scan, ("ONNX Runtime", "OpenVINO"), "A NaN after the maximum is skipped."),
        ("argmax", keep_if_not_smaller, (), "A NaN erases the maximum before it."),
        ("argmax", np.nanargmax, (), "A NaN at the front of a row is skipped."),
        (
            "argmax",
            lambda x, axis: opslib.argmax(x, axis, ties="last"),
            (),
            "The last of equal values wins.",
        ),
        ("infer_shape", lambda s, t: np.zeros(s).reshape(t).shape, ("NumPy",), "Any negative size"),
        (
            "infer_shape",
            opslib.infer_shape,
            ("PyTorch", "ONNX Runtime (allowzero=1)"),
            "A 0 is a size",
        ),
        (
            "infer_shape",
            lambda *a: opslib.infer_shape(*a, convention="onnx"),
            ("ONNX Runtime",),
            "A 0 copies",
        ),
        ("accuracy", opslib.accuracy, (), "The lowest class wins a tie."),
        (
            "accuracy",
            lambda *a: opslib.accuracy(*a, ties="correct"),
            (),
            "A tie counts as correct.",
        ),
        (
            "accuracy",
            lambda scores, labels, k: top_k_accuracy_score(
                labels, scores, k=k, labels=range(scores.shape[1])
            ),
            ("scikit-learn",),
            "The highest class wins a tie.",
        ),
        ("roi_pool", pool(), ("torchvision",), "A side of 57 reads a cell too many"),
        (
            "roi_pool",
            pool(convention="openvino"),
            ("OpenVINO",),
            "A side of 57 ends where the box ends.",
        ),
        (
            "roi_pool",
            lambda x, *a: pool()(x.astype(float), *a),
            ("torchvision (float64)",),
            "A side of 29 reads",
        ),
        (
            "roi_align",
            align(),
            ("torchvision", "ONNX Runtime (opset 10)"),
            "The box is not shifted",
        ),
        (
            "roi_align",
            align(aligned=True),
            ("ONNX Runtime (opset 16)", "torchvision (aligned=True)"),
            "A box under one cell wide keeps its width.",
        ),
        (
            "roi_align",
            align(sampling_ratio=2),
            ("torchvision (sampling_ratio=2)",),
            "A bin 3 cells wide takes 2 samples",
        ),
        (
            "roi_align",
            align_skipping_the_outside(),
            (
                "OpenVINO (opset 16)",
                "torchvision (sampling_ratio=1, aligned=True)",
            ),
            "The box is moved back by half a cell",
        ),
        ("roi_align", shifts_before_scaling, (), "The box is moved back by half a pixel before"),
    ],
)
def test_conventions(name, function, matches, decision):
    result = identify(name, function)
    assert result.matches == matches
    assert any(sentence.startswith(decision) for sentence in result.decisions)
    assert decision in repr(result) and decision in result._repr_html_()
    assert "bug" not in repr(result) and ("Nearest" in repr(result)) == (not matches)


def test_the_nearest_framework_comes_with_its_difference():
    said = repr(identify("accuracy", opslib.accuracy))
    assert "- A NaN score is refused." in said
    assert re.search(r"Nearest: OpenVINO .* Unlike yours: Another class's NaN .* skipped", said)


def starts_at_zero(x, axis):
    return np.argmax(np.maximum(x, 0), axis)


def never_checks_the_count(shape, target):
    if min(target) < -1 or (0 in target and -1 in target):
        raise ValueError
    return [math.prod(shape) // -math.prod(target) if size == -1 else size for size in target]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("argmax", starts_at_zero),
        ("argmax", lambda x, axis: x.argmax(1)),
        ("infer_shape", never_checks_the_count),
        ("accuracy", lambda scores, labels, k: opslib.accuracy(scores, labels)),
        ("roi_pool", lambda *args: pool()(*args).T),
        ("roi_pool", lambda *args: pool()(*args).clip(0)),
        ("roi_align", lambda x, box, size, scale: align()(x.T, box, size, scale)),
        ("roi_align", lambda x, box, size, scale: align()(x, box, size, 1.0)),
    ],
)
def test_a_merely_buggy_function_matches_nothing(name, function):
    result = identify(name, function)
    assert result.matches == () and "ordinary input" in repr(result)


def test_a_model_with_a_fixed_size_and_scale_is_not_called_buggy():
    said = repr(identify("roi_pool", lambda x, box, size, scale: pool()(x, box, 2, 1.0)))
    assert "uses all these arguments" in said and "bug" not in said


def test_a_tensor_is_read_as_its_numbers():
    class Tensor:
        """Like a torch tensor that requires grad, it gives its numbers only once detached."""

        def __init__(self, array):
            self.array = array

        def __array__(self, dtype=None, copy=None):
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

        def detach(self):
            return self.array

    def mine(x, axis):
        return Tensor(x.argmax(axis))

    assert identify("argmax", mine).matches == ("NumPy", "PyTorch")
    assert check("argmax", mine).passed


def raises(x, axis):
    raise KeyError("<b>oops</b>")


def imports_what_is_not_there(x, axis):
    from opslib.no_such_module import winners

    return winners(x, axis)


def needs_a_helper_for_nan(x, axis):
    if np.isnan(x).any():
        return skip_nan(x, axis)  # noqa: F821
    return x.argmax(axis)


def swallows_its_exit(x, axis):
    with contextlib.suppress(BaseException):
        exit()
    return x.argmax(axis)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: 0, "must take these arguments, by position: `x, axis`"),
        (lambda x, *, axis: 0, "must take these arguments, by position: `x, axis`"),
        (needs_a_helper_for_nan, "name 'skip_nan' is not defined"),
        (imports_what_is_not_there, "No module named 'opslib.no_such_module'"),
        (raises, "KeyError: '<b>oops</b>'"),
        (lambda x, axis: x.argmaxx(axis), "has no attribute 'argmaxx'"),
        (lambda x, axis: sys.exit(), "SystemExit"),
        (swallows_its_exit, "calls `exit()`"),
        (lambda x, axis: input(), "calls `input()`"),
        (lambda x, axis: breakpoint(), "calls `breakpoint()`"),
    ],
)
def test_a_function_that_cannot_be_run_is_told_why(function, reason):
    result = identify("argmax", function)
    assert result.heading == "argmax: could not be run"
    assert (result.matches, result.decisions) == ((), ())
    assert reason in repr(result) and "<b>oops" not in result._repr_html_()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, axis: print(x), "yours gives `a value of type NoneType`"),
        (lambda x, axis: "<b>1</b>", "type str"),
        (lambda x, axis: [[1], [1, 2]], "type list"),
    ],
)
def test_a_function_that_gives_no_numbers_makes_no_decisions(function, message, capsys):
    result = identify("argmax", function)
    assert (result.matches, result.decisions) == ((), ())
    assert message in repr(result)
    assert capsys.readouterr() == ("", "")


def test_a_rounded_answer_looks_different_from_the_right_one():
    result = identify("accuracy", lambda *arguments: round(opslib.accuracy(*arguments), 4))
    assert "Every framework gives `0.333333`, and yours gives `0.3333`." in repr(result)


def test_a_huge_answer_is_summed_up():
    assert "a result of shape (100000,)" in repr(
        identify("argmax", lambda x, axis: np.zeros(100_000))
    )


def test_changing_the_input_spoils_no_later_run():
    identify("argmax", lambda x, axis: x.fill(0))
    assert identify("argmax", np.argmax).matches == ("NumPy", "PyTorch")


def test_an_endless_loop_is_stopped_and_its_input_shown(monkeypatch, capsys):
    def waits_for_a_number(x, axis):
        while np.isnan(x).any():
            print("not yet")
        return x.argmax(axis)

    monkeypatch.setattr(runner, "LINES_A_CALL", 10_000)
    result = identify("argmax", waits_for_a_number)
    assert (result.heading, result.matches) == ("argmax: could not be run", ())
    assert "[[1, nan, 3, 0]]" in repr(result) and "never ends" in repr(result)
    assert capsys.readouterr().out == ""


def test_a_slow_function_is_not_called_endless(monkeypatch):
    monkeypatch.setattr(module, "SECONDS", -1)
    said = repr(identify("argmax", scan))
    assert "too slow" in said and "never ends" not in said


def test_pull_and_a_stub():
    def stub(x, axis): ...

    assert "no framework differs" in repr(identify("pull", print))
    assert "not tried yet" in repr(identify("argmax", stub))


def test_bad_arguments():
    with pytest.raises(ValueError, match="infer_shape"):
        identify("reshape", print)
    with pytest.raises(TypeError, match="function itself"):
        identify("argmax", 3)
