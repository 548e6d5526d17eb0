"""The two promises: programs written against a release run, and what it stored opens.

The releases are the commits 03fe3e6 and 139380a. If a test here fails, mend the package.
"""

import ast
import csv
import inspect
import io
import json
import linecache
import pkgutil
import re
from pathlib import Path

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import opslib
from opslib import cli, course, data, digit_reader, explore, runtime
from opslib.commands.writing import is_made_by
from tests.test_docs import run_examples

RELEASES = ("03fe3e6", "139380a")
RELEASED = Path(__file__).with_name("released")
MAP = np.arange(16, dtype=np.float32).reshape(1, 1, 4, 4)


def released(name):
    return (RELEASED / name).read_text(encoding="utf-8")


def sections(name):
    """The code under each title of a file, as a list of cells."""
    _, *pieces = re.split(r"^# %%% (.*)\n", released(name), flags=re.MULTILINE)
    return dict(zip(pieces[::2], [code.split("# %%\n") for code in pieces[1::2]], strict=True))


SIGNATURES = "".join(released(f"{release}/signatures.txt") for release in RELEASES).splitlines()
LESSONS = [(release, name) for release in RELEASES for name in sections(f"{release}/lessons.txt")]


def by_position(parameters):
    return [name for name, each in parameters.items() if each.kind <= each.VAR_POSITIONAL]


@pytest.mark.parametrize("line", SIGNATURES)
def test_a_public_name_takes_its_released_arguments(line):
    path, _, arguments = line.partition("(")
    then = inspect.signature(eval(f"lambda {arguments[:-1]}: None")).parameters
    now = inspect.signature(pkgutil.resolve_name(path)).parameters

    home, _, public_name = path.rpartition(".")
    if inspect.ismodule(module := pkgutil.resolve_name(home)):
        assert public_name in module.__all__
    assert by_position(now)[: len(by_position(then))] == by_position(then)
    for name, parameter in then.items():
        if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            assert now[name].kind == parameter.kind
        if parameter.default is not parameter.empty:
            assert now[name].default == parameter.default
    for name in now.keys() - then.keys():
        is_gathered = now[name].kind in (now[name].VAR_POSITIONAL, now[name].VAR_KEYWORD)
        assert is_gathered or now[name].default is not now[name].empty


def test_the_operators(impl):
    x = [[3, 9, 9], [8, 1, 1]]
    assert opslib.argmax(x, 1, keepdims=True, ties="last", impl=impl).tolist() == [[2], [0]]
    assert opslib.argmin(x, 1, ties="first", impl=impl).tolist() == [0, 1]
    assert opslib.reduce(x, "sum_square", (0, 1), impl=impl) == 237
    values, indices = opslib.top_k(x, 1, -1, largest=False, impl=impl)
    assert (values.tolist(), indices.tolist()) == ([[3], [1]], [[0], [1]])
    assert opslib.infer_shape((2, 3, 4), (0, -1), convention="onnx") == (2, 12)
    assert opslib.reshape(x, (3, -1), impl=impl).tolist() == [[3, 9], [9, 8], [1, 1]]
    assert opslib.accuracy(x, [2, -1], 1, ties="correct", ignore_index=-1, impl=impl) == 1.0

    pooled, winners = opslib.roi_pool(
        MAP, [[0, 0, 4, 4]], 1, 0.5, convention="openvino", return_indices=True, impl=impl
    )
    assert (pooled.item(), winners.item()) == (10, 10)
    aligned = opslib.roi_align(MAP, [[0, 0, 2, 2]], 2, 1.0, 1, True, impl=impl)
    assert aligned.tolist() == [[[[0, 1], [4, 5]]]]
    corners = opslib.roi_pool_bilinear(MAP, [[0, 0, 1, 1]], 2, impl=impl)
    assert corners.tolist() == [[[[0, 3], [12, 15]]]]


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (opslib.OperatorError, lambda: opslib.infer_shape((2, 3), (4, -1))),
        (ValueError, lambda: opslib.argmax([])),
        (opslib.OperatorError, lambda: runtime.Reshape((2,)).run()),
        (opslib.OperatorError, lambda: digit_reader.read(["no_such_bug"])),
        (opslib.OperatorError, lambda: course.chart([1, 2], {"short": [1]})),
        (ValueError, lambda: data.photo("no_such_photograph.png")),
        (ValueError, lambda: course.check("no_such_exercise", max)),
        (ValueError, lambda: course.ask("no_such_question")),
        (ValueError, lambda: course.compare("no_such_case")),
        (TypeError, lambda: course.check(max, max)),
        (TypeError, lambda: course.check("largest", 7)),
        (TypeError, lambda: explore.reduce().update(no_such_keyword=1)),
    ],
)
def test_the_types_of_errors(error, call):
    with pytest.raises(error):
        call()


def test_tensors():
    t = runtime.Tensor((2, 3), "float32", padding=(0, 1, 0, 0), layout="NCHW", quantization=None)
    runtime.push([[1, 2, 3], [4, 5, 6]], t, impl="loop")
    runtime.fill_border(t, "constant", 9)
    assert t.buffer.view("float32").tolist() == [1, 2, 3, 9, 4, 5, 6, 9]
    assert (t.shape, t.dtype, t.layout, t.quantization) == ((2, 3), np.float32, "NCHW", None)
    assert (t.stored_shape, t.strides, t.nbytes) == ((2, 3), (16, 4), 32)
    assert (t.offset, t.offset_of((1, 2))) == (0, 24)
    t.grow_padding((1, 0, 0, 0))
    assert t.padding == (1, 1, 0, 0)
    assert runtime.pull(t, np.zeros((2, 3), "float32")).tolist() == [[1, 2, 3], [4, 5, 6]]

    assert runtime.quantize([0.25, 999], 0.5, 1, "int8").tolist() == [1, 127]
    assert runtime.dequantize([3], 0.5, 1).tolist() == [1]
    assert runtime.acl_axis(1, 4, layout="NHWC") == 1
    assert runtime.numpy_axis(0, 4) == 3


def test_threads_and_the_pool():
    window, seen = runtime.Window(range(5)), []
    assert window.split(0, 2) == [(range(2),), (range(2, 5),)]
    runtime.schedule(lambda part: seen.extend(part[0]), window, 0, 2)
    assert sorted(seen) == [0, 1, 2, 3, 4]

    pool, early, late = runtime.MemoryPool(), runtime.Tensor(4), runtime.Tensor(4)
    pool.manage(early, 0, 1, "early")
    pool.manage(late, 2, 3)
    place = pool.plan()[early]
    assert (place.name, place.first, place.last, place.offset, place.size) == ("early", 0, 1, 0, 16)
    assert (pool.peak_bytes, pool.bytes_without_reuse) == (16, 32)
    with pool:
        runtime.push([1, 2, 3, 4], early)


def test_layers():
    features, boxes = runtime.Tensor(MAP.shape), runtime.Tensor((1, 5))
    labels, network = runtime.Tensor(1, "int64"), runtime.Network()
    pooling, meter = runtime.RoiPool(2, 1.0, convention="torchvision"), runtime.Accuracy(1)
    assert pooling.validate(features, boxes).shape == (1, 1, 2, 2)
    crops = network.add(pooling, features, boxes)
    rows = network.add(runtime.Reshape((1, -1), convention="numpy"), crops)
    scores = network.add(runtime.Linear(-np.eye(4), np.ones(4)), rows, keep=True)
    answers = network.add(runtime.ArgMinMax(1, "argmax", threads=2), scores)
    network.add(meter, scores, labels)
    runtime.push(MAP, features)
    runtime.push([[0, 0, 0, 3, 3]], boxes)
    network.run()

    assert runtime.pull(scores).tolist() == [[-4, -6, -12, -14]]
    assert runtime.pull(answers).tolist() == [[0]]
    assert pooling.descriptor.source(1) is boxes
    assert pooling.descriptor.destination is pooling.output
    assert network.pool.peak_bytes == 32
    assert (meter.correct, meter.counted, meter.value, meter.last_samples) == (1, 1, 1.0, 1)
    assert meter.top_scores.item() == -4
    assert meter.predicted_labels.item() == meter.true_labels.item() == 0

    other = runtime.Accuracy(1, ties="first", ignore_index=None)
    other.configure(scores, labels)
    other.copy_state_from(meter)
    other.run(1)
    meter.reset()
    assert (other.counted, meter.counted) == (2, 0)


def test_the_data_and_the_digit_reader():
    images, labels = data.digits()
    assert (images.shape, labels.shape) == ((1797, 8, 8), (1797,))
    assert data.photo(source="cat").shape == (192, 288, 3)
    assert {"flat_copy", "swap_xy", "exclusive_corner"} < set(digit_reader.BUGS)
    assert {"reshape_for_transpose", "wrong_axis", "mean_of_means"} < set(digit_reader.BUGS)

    sheet = digit_reader.sheets("test")[0]
    assert (sheet.image.shape, sheet.boxes.shape) == ((78, 104), (len(sheet.labels), 4))
    weights, bias = digit_reader.fit()
    assert (weights.shape, bias.shape) == ((10, 64), (10,))
    model = digit_reader.build(["swap_xy"], keep_crops=True)
    assert isinstance(model.network, runtime.Network) and isinstance(model.meter, runtime.Accuracy)
    for tensor in (model.sheet, model.boxes, model.labels, model.answers):
        assert isinstance(tensor, runtime.Tensor)
    reading = digit_reader.read()
    assert reading.accuracy == pytest.approx(reading.reported) == 552 / 597
    assert reading.confusion.trace() == 552
    assert len(reading.sheets[0].crops) == len(reading.sheets[0].answers) == len(sheet.labels)


X = [[3, 9, 4], [8, 1, 8]]
EXPLORERS = {
    "reshape": (
        (X, "3x-1"),
        {"target": (-1,), "convention": "onnx", "transpose": False, "selected": (0, 1)},
        [3, 9, 4, 8, 1, 8],
    ),
    "reduce": (
        (X, "max", 0),
        {"op": "argmax", "axis": 1, "keepdims": True, "ties": "last", "selected": (1, 0)},
        [[1], [2]],
    ),
    "accuracy": (
        (X, [1, 2], 2),
        {"k": 1, "ties": "wrong", "ignore_index": None, "batch_size": 1, "selected": 1},
        0.5,
    ),
    "memory": (
        (X, "int16"),
        {"padding": (0, 1, 0, 0), "layout": "NCHW", "flat_copy": False, "selected": (1, 0)},
        X,
    ),
    "lanes": (
        (X, "argmax"),
        {"dtype": "int16", "mode": "constant", "value": 0, "threads": 1, "row": 1, "step": 0},
        [[1], [0]],
    ),
    "roi_pool": (
        (MAP, [[0, 0, 2, 2]], 2, 1.0),
        {"method": "align", "sampling_ratio": 1, "aligned": True, "box": 0, "channel": 0},
        [[[[0, 1], [4, 5]]]],
    ),
}


@pytest.mark.parametrize("name", EXPLORERS)
def test_an_explorer(name):
    arguments, keywords, result = EXPLORERS[name]
    view = getattr(explore, name)(*arguments)
    view.update(**keywords)
    assert np.asarray(view.result).tolist() == result
    assert view.svg.startswith("<svg")


def test_the_other_explorers():
    assert explore.reshape(X, (5, -1)).result is None
    pipeline = explore.pipeline(["swap_xy"], sheet=1, selected=0)
    pipeline.update(bugs=())
    assert pipeline.result.confusion.trace() == 552
    stepper = explore.step(opslib.argmax, [3, 9, 4], impl="loop")
    stepper.update(step=-1)
    assert stepper.result == 1 and stepper.svg.startswith("<svg")


def test_the_checker_and_the_frameworks():
    wrong = course.check(name="round_half_away", function=round, demo=True)
    assert not wrong and not wrong.passed and wrong.labels == ["rounding=half_even"]
    assert "even" in wrong.mistake and wrong.example[0] % 1 == 0.5
    right = course.check("largest", max)
    assert right and right.passed and right.mistake is None and right.example is None
    assert "hint" in repr(course.hint(name="largest"))
    assert "def my_largest(values)" in repr(course.solution(name="largest"))

    answer = course.compare(case="reshape.zero").answers["[2, 12]"]
    assert answer.frameworks == ["ONNX Runtime", "OpenVINO"]
    found = course.identify(name="argmax", function=np.argmax)
    assert found.matches == ("NumPy", "PyTorch") and "first" in found.decisions[0]


@pytest.mark.parametrize(
    ("operator", "cases"),
    {
        "argmax": "ties nan default_axis",
        "argmin": "nan",
        "reduce": "max_nan empty_mean overflow integer_mean",
        "reshape": "zero empty minus_two",
        "roi_pool": "side_57 side_29 scale nan minus_infinity",
        "roi_align": "default",
        "top_k": "ties",
        "accuracy": "ties nan large_k",
    }.items(),
)
def test_the_cases_of_compare(operator, cases):
    for case in cases.split():
        assert course.compare(f"{operator}.{case}").answers


def run_cell(source, file, names):
    """Run a cell as a kernel would, and return its last line's value."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    tree = ast.parse(source)
    last = ast.Constant(None, lineno=1, col_offset=0)
    if isinstance(tree.body[-1], ast.Expr):
        last = tree.body.pop().value
    exec(compile(tree, file, "exec"), names)
    return eval(compile(ast.Expression(last), file, "eval"), names)


@pytest.mark.parametrize("page", sections("139380a/examples.txt"))
def test_the_examples_of_the_released_manual_run(page, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = sections("139380a/examples.txt")[page]
    if "resnet.load" in "".join(blocks):
        request.getfixturevalue("resnet_model")
    run_examples(blocks, page)


@pytest.mark.parametrize(("release", "lesson"), LESSONS)
def test_every_cell_of_a_released_lesson_runs(release, lesson, request, monkeypatch, capsys):
    """Between them they name every exercise and question, and draw every kind of figure."""
    race = course.race

    def short_race(functions, make_input, sizes, xlabel):
        return race(functions, make_input, sizes[:2], xlabel)

    monkeypatch.setattr(course, "race", short_race)
    if lesson == "12_a_real_network":
        request.getfixturevalue("resnet_model")
        capsys.readouterr()  # the download's progress
    names = {"__name__": "__main__"}
    for number, source in enumerate(sections(f"{release}/lessons.txt")[lesson]):
        code = re.sub(r"^%timeit -n \d+ -r \d+ ", "", source, flags=re.MULTILINE)
        value = run_cell(code, f"/{release}/{lesson}/cell_{number}.py", names)
        if re.search(r"^explore\.", source, re.MULTILINE):
            assert value.svg, source  # an explorer that refuses its input does not raise
        DisplayFormatter().format(value)
        assert capsys.readouterr().err == "", source


@pytest.mark.parametrize(
    "line",
    [
        "lab work --no-launch --update -- --port 9000",
        "refresh a.ipynb b --all --timeout 5",
        "doctor",
        "export handouts --solutions",
        "export handouts --from week1",
        "report hand-ins --csv a.csv --html a.html --student {student}/",
        "site site --from week1 --pyodide pyodide",
    ],
)
def test_the_commands_and_their_flags(line):
    assert cli.parse(line.split()).command == line.split()[0]


HALVES = "round_half_away: rounding=half_even"
REPORTS = {
    "03fe3e6": [
        ["student", "solved", "largest", "round_half_away", "bin_edges", "mistakes", "notes"],
        ["ann", "1", "passed", "failed", "untried", HALVES, ""],
        ["bo", "0", "failed", "failed", "failed", f"largest: start=zero | {HALVES}", ""],
    ],
    "139380a": [
        ["student", "solved", "largest", "round_half_away", "output_size", "mistakes", "notes"],
        ["ann", "2", "passed", "failed", "passed", HALVES, ""],
        [
            *("bo", "0", "failed", "untried", "failed"),
            *("largest: start=zero | output_size: forgets_the_first", ""),
        ],
    ],
}


@pytest.mark.parametrize("release", RELEASES)
def test_saved_hand_ins_are_read_whole(release, tmp_path):
    for name, notebook in json.loads(released(f"{release}/hand_ins.json")).items():
        path = tmp_path / "class" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(notebook))
    assert cli.main(["report", str(tmp_path / "class"), "--csv", str(tmp_path / "a.csv")]) == 0

    table = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text(encoding="utf-8-sig"))))
    assert [row[:7] for row in table] == REPORTS[release]
    assert "You start the maximum at 0" in table[2][7]


@pytest.mark.parametrize(("release", "lessons"), [("03fe3e6", 11), ("139380a", 13)])
def test_a_working_folder_is_known_and_kept(release, lessons, tmp_path, capsys):
    manifest = released(f"{release}/opslib-lessons.json")
    (tmp_path / ".opslib-lessons.json").write_text(manifest)
    for name in json.loads(manifest):
        (tmp_path / name).write_text("my work")
    assert cli.main(["lab", str(tmp_path), "--no-launch"]) == 0
    said = capsys.readouterr().out
    assert f"{lessons} already there" in said and "came from elsewhere" not in said
    assert {(tmp_path / name).read_text() for name in json.loads(manifest)} == {"my work"}


@pytest.mark.parametrize("name", json.loads(released("139380a/pages.json")))
def test_a_command_knows_the_files_that_it_made(name, tmp_path):
    path = tmp_path / Path(name).name
    path.write_bytes(json.loads(released("139380a/pages.json"))[name].encode())
    makers = [command for command in ("export", "report", "site") if is_made_by(command, path)]
    assert makers == [name.partition("/")[0]]


def test_the_roi_explorer_starts_with_the_released_box():
    result = explore.roi_pool(method="bilinear").result
    assert result.sum() == pytest.approx(231.9874)
