"""The reads and writes of known loops, worked out by hand."""

import functools
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
import pytest

import opslib
from opslib.draw.numbers import Numbers
from opslib.ops.checks import OperatorError
from opslib.runtime import Tensor, pull, push
from opslib.stepper import limits, record
from opslib.stepper.phrases import write

X = np.array([[4, 9, 2], [7, 1, 8]])
SHARED = np.array([1, 2, 3])


def log(function, *args, **kwargs):
    """Every access in order, as "r x 01 02" for a read of x[0, 1] and x[0, 2]."""
    run = record(function, *args, **kwargs)
    assert (run.failure, run.stopped) == ("", "")
    return [
        " ".join([kind, cells.array.name, *("".join(map(str, index)) for index in cells.indices)])
        for step in run.steps
        for kind, group in (("r", step.reads), ("w", step.writes))
        for cells in group
    ]


@pytest.mark.parametrize("x", [X, np.asfortranarray(X), X.tolist()], ids=["C", "Fortran", "lists"])
def test_a_row_taken_earlier_and_double_brackets_reach_the_same_cells(x):
    def swap(x):
        row = x[1]
        x[0][2] = row[0]
        row[1] += 0

    assert log(swap, x) == ["r x 10 11 12", "r x 10", "w x 02", "r x 11", "w x 11"]


def test_slices_views_masks_and_a_zero_written_over_a_zero():
    def f(x):
        out = np.zeros(3)
        out[0] = 0
        out[1:] = x[:, 1]
        turned = x.T[::-1]
        turned[0, 1] = x.reshape(-1)[3]
        x[x > 7] = len(x)
        x.flat[4] = x.shape[0]

    assert log(f, X) == [
        *["w out 0", "r x 01 11", "w out 1 2", "r x 02 12 01 11 00 10", "r x 10", "w x 12"],
        *["r x 00 01 02 10 11 12", "w x 01", "w x 11"],
    ]


def test_iteration_reads_one_item_at_a_time():
    def f(a, b):
        for _ in enumerate(zip(a, reversed(b), strict=True)):
            pass

    assert log(f, X[0, :2], [5, 6]) == ["r a 0", "r b 1", "r a 1", "r b 0"]


def test_library_calls_read_and_write_whole_arrays():
    def f(a, b):
        a.max()
        np.zeros_like(a)
        b.fill(1)
        np.negative(a, out=b)
        b += 0
        a.sort()

    assert log(f, X[0], np.zeros(3, int)) == [
        *["r a 0 1 2", "w b 0 1 2", "r a 0 1 2", "w b 0 1 2"],
        *["r b 0 1 2", "w b 0 1 2", "r a 0 1 2", "w a 0 1 2"],
    ]


def test_joining_arrays_reads_them():
    assert log(lambda a, b: np.concatenate([a, b]), X[0], SHARED) == ["r a 0 1 2", "r b 0 1 2"]


def test_an_interrupt_gets_past_a_bare_except_and_the_changes_are_undone():
    def f(x):
        while True:
            try:
                x[0] = 5
                raise KeyboardInterrupt
            except:  # noqa: E722
                pass

    x = [1]
    with pytest.raises(KeyboardInterrupt):
        record(f, x)
    assert x == [1]


def test_a_list_fills_row_by_row_and_rows_that_are_one_list_change_together():
    def grow():
        out = []
        for i in range(2):
            out.append([])
            out[i].append(7 + i)
        return out

    def aliased():
        out = [[0] * 2] * 2
        out[1][1] = 5

    assert log(grow) == ["w out 00", "w out 10"]
    assert sorted(log(aliased)) == ["w out 01", "w out 11"]
    held = [seen.values.tolist() for step in record(grow).steps for seen in step.arrays.values()]
    assert [held[n] for n in (3, 5, 6)] == [[[7]], [[7], [""]], [[7], [8]]]


def test_a_row_that_is_put_into_a_list_is_written_and_not_read():
    def f(rows):
        rows[0] = (4, 5)

    assert log(f, [(0, 1), (2, 3)]) == ["w rows 00 01"]


def test_operators_show_their_loops_and_no_validation():
    assert log(opslib.argmax, X, 1, impl="loop") == [
        *["r x 00", "r x 01", "r x 02", "w winners 0", "r x 10", "r x 11", "r x 12", "w winners 1"]
    ]
    pooled = log(opslib.roi_pool, X[None, None], [[0, 1, 2, 1]], (1, 2), impl="loop")
    assert [line for line in pooled if "boxes" not in line] == [
        *["r features 0010", "r features 0011", "w pooled 0000", "w winners 0000"],
        *["r features 0011", "r features 0012", "w pooled 0001", "w winners 0001"],
    ]
    t = Tensor((2, 1), padding=(0, 1, 0, 1))
    push([[1], [2]], t)
    assert log(pull, t, impl="loop") == ["r elements 1", "w out 00", "r elements 4", "w out 10"]
    steps = record(opslib.reshape, X, -1, impl="loop").steps
    assert {step.source.name for step in steps} == {"reshape_loop", "index_at"}


def doubled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)

    return wrapper


@doubled
def factorial(n):
    return n * factorial(n - 1) if n else 1


def everything(x, scale=2, *, shift=lambda v: v + 1):
    count = 0

    def bump(by: int = 1) -> None:
        nonlocal count
        count += by

    def cells():
        for row in x:
            yield from row

    for value in cells():
        match int(value):
            case 1 | 2:
                continue
            case -1 + 0j:
                break
        bump()
    else:
        bump(100)
    try:
        x[9]
    except IndexError:
        bump(1000)
    table = {"a": [1, 2, 3], "b": ["text"]}
    items = table["a"]
    del items[0]
    items[True], items[0:1] = 7, [5, 6]
    squares = [last := shift(v) * scale for row in x for v in row if v > 2]
    count += max(range(3), key=lambda j: x[1][j])
    return count, table, squares, last, sorted(locals())[-1], f"{x[0][1]:>{scale}}"


PAIR = (lambda x: x + 1, lambda x: (lambda y: y * 3)(x))


@pytest.mark.parametrize(
    ("function", "args"),
    [
        (everything, [X]),
        (everything, [X.tolist()]),
        (factorial, [3]),
        (functools.partial(everything, X, scale=3), []),
        *[(function, [5]) for function in PAIR],
    ],
)
def test_tracing_does_not_change_what_python_means(function, args):
    run = record(function, *args)
    assert not run.failure
    assert run.result == function(*args)


@pytest.mark.parametrize(
    ("function", "index"),
    [
        (lambda x: x[2, 1], (2, 1)),
        (lambda x: x[1][5], (1, 5)),
        (lambda x: x[:, -4], (0, -4)),
        (lambda x: x[-1, 3], (1, 3)),
        (lambda x: x.T[1, 2], None),
        (lambda x: x[:, 1:][0, 2], None),
        (lambda x: x[1:][1], None),
        (lambda x: x.flat[6], None),
        (lambda x: x[[0, 3]], None),
    ],
)
def test_an_index_out_of_range_is_placed_only_against_the_array_or_a_row(function, index):
    run = record(function, X)
    assert run.failure.startswith("IndexError")
    assert (run.failed_at.outside and run.failed_at.outside[1]) == index


def test_a_negative_index_is_pointed_out():
    for function in (lambda x: x[0, -1], lambda x: x[-1:1], lambda x: x[[0, -1]]):
        (step,) = record(function, X).steps
        assert step.remarks == ["Index −1 wraps around: it counts from the end."]
    assert record(lambda x: x[1, :-1], X).steps[0].remarks == []


def spin(x):
    while True:
        try:
            x[0] += 1
        except:  # noqa: E722
            continue


def test_the_limit_on_steps_ends_a_loop_and_puts_the_argument_back(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "steps", 500)
    x, tracer, stdout = np.zeros(2), sys.gettrace(), sys.stdout
    run = record(spin, x)
    assert len(run.steps) == 500 and "500 steps" in run.stopped
    (last,) = run.steps[-1].arrays.values()
    assert (last.values.tolist(), x.tolist()) == ([250, 0], [0, 0])
    assert (sys.gettrace(), sys.stdout) == (tracer, stdout)


def test_a_slow_machine_records_the_same_steps(monkeypatch):
    def count(n):
        for _ in range(n):
            time.sleep(1)

    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "monotonic", slept.__len__)
    run = record(count, 30)
    assert (len(run.steps), run.stopped) == (61, "")
    assert "after 60 s" in record(count, 100).stopped


def test_the_other_budgets(monkeypatch):
    def deeper():
        deeper()

    def hoard(x):
        while True:
            x = x + 1

    assert "50 calls" in record(deeper).stopped
    assert "remembered cells" in record(hoard, np.zeros(2**18, np.uint8)).stopped
    monkeypatch.setattr(limits, "MAX_LINES", 1000)
    assert "1,000 lines" in record(lambda: sum(1 for _ in iter(int, 1))).stopped


@dataclass(slots=True)
class Counter:
    count: int
    cells: np.ndarray


def test_an_object_stays_as_it_was_as_an_argument_and_changes_as_a_closure():
    def f(given):
        for each in (given, outer):
            each.count += 1
            each.cells[0] = 7
        return given

    given, outer = Counter(0, np.zeros(1)), Counter(0, np.zeros(1))
    assert record(f, given).result == outer == Counter(1, np.array([7]))
    assert given == Counter(0, np.zeros(1))


@pytest.mark.filterwarnings("ignore:Setting the")  # deprecated from NumPy 2.5
@pytest.mark.parametrize("size", [3, (2, 3), (3, 2), (16, 3), 0])
@pytest.mark.parametrize("retypes_first", [True, False])
def test_an_argument_gets_its_shape_its_dtype_and_its_flag_back(size, retypes_first):
    def f(x):
        if retypes_first:
            x.dtype = np.uint8
        x.resize(size, refcheck=False)
        x.dtype = np.uint8
        x.flags.writeable = False

    x = X.copy()
    assert not record(f, x).failure
    assert (x.tolist(), x.dtype, x.flags.writeable) == (X.tolist(), X.dtype, True)


@pytest.mark.filterwarnings("ignore:Setting the")
def test_a_strided_argument_gets_its_shape_back():
    def f(x):
        x.shape = (2, 2)
        x[1, 1] = 0

    whole = np.arange(8)
    x = whole[::2]
    assert not record(f, x).failure
    assert (x.tolist(), whole.tolist()) == ([0, 2, 4, 6], list(range(8)))


def test_a_large_global_is_not_searched(monkeypatch):
    class Row(list):
        def __iter__(self):
            visited.append(self)
            return super().__iter__()

    visited = []
    monkeypatch.setitem(globals(), "SHARED", [Row([i]) for i in range(300_000)])
    assert (record(lambda: SHARED[5][0]).result, visited) == (5, [])


def test_a_function_is_stepped_after_autoreload_has_patched_it(tmp_path):
    module = "class A:\n def f(self): return 1\nclass B:\n def f(self): return {0}\n\n"
    module += "def g(x):\n    return x[0] + B().f() + {0}\n"
    cells = [
        "%load_ext autoreload\n%autoreload 2\nimport mine, os, pathlib, opslib.explore as e",
        f"pathlib.Path('mine.py').write_text({module.format(20) + 'def h(): return g([3])'!r})",
        "os.utime('mine.py', (4e9, 4e9))",
        "print(e.step(mine.h).result, e.step(mine.g, [3]))",
    ]
    (tmp_path / "mine.py").write_text(module.format(2))
    script = (
        f"from IPython import InteractiveShell as S\nfor c in {cells}: S.instance().run_cell(c)"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert "43 Step 1 of 3. Line 2 reads x[0] = 3 and calls f." in output


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (X, "is no function"),
        (np.add, "a built-in"),
        (functools.cache(doubled), "a cached function"),
        (eval("lambda: 1"), "cannot be found"),
        (lambda: (yield), "uses yield"),
    ],
)
def test_what_cannot_be_traced_is_refused(function, cause):
    with pytest.raises(OperatorError, match=cause):
        record(function)


def test_a_short_row_is_shown_with_its_current_values():
    def clear_first(x):
        row = x[1]
        row[0] = 0

    steps = record(clear_first, np.array([[3, 9], [8, 1]])).steps
    assert [write(step.variables["row"], Numbers()) for step in steps] == [
        "[8 1] (a view of x)",
        "[0 1] (a view of x)",
    ]
