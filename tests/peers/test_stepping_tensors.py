"""The stepper follows real torch tensors as it does NumPy's arrays."""

import numpy as np
import pytest
import torch

import opslib
from opslib import explore
from tests.explore.driving import texts_of
from tests.stepper.test_picture import as_texts
from tests.stepper.test_sentences import story

VALUES = [[4, 9, 2], [7, 1, 8]]
TENSORS = {
    "plain": lambda: torch.tensor(VALUES).float(),
    "requires grad": lambda: torch.tensor(VALUES).float().requires_grad_(),
    "computed": lambda: torch.tensor(VALUES).float().requires_grad_() * 1,
    "bfloat16": lambda: torch.tensor(VALUES).bfloat16(),
    "transposed bfloat16": lambda: torch.tensor(VALUES).bfloat16().T.contiguous().T,
}


@pytest.fixture(params=TENSORS)
def x(request):
    return TENSORS[request.param]()


def row_sums(x):
    out = x[:, 0] * 0
    for i in range(len(x)):
        for j in range(x.shape[1]):
            out[i] = out[i] + x[i][j]
    return out


def test_the_story_is_that_of_the_same_array(x):
    assert story(row_sums, x) == story(row_sums, np.float32(VALUES))


def test_its_cells_are_drawn_and_the_result_is_torchs(x):
    stepper = explore.step(row_sums, x)
    stepper.update(step=-1)
    assert [texts_of(stepper, "0"), texts_of(stepper, "1")] == [
        as_texts(VALUES),
        as_texts([15, 16]),
    ]
    assert torch.equal(stepper.result, row_sums(x))
    assert (stepper.result.dtype, stepper.result.requires_grad) == (x.dtype, x.requires_grad)


def test_writes_through_a_view_are_seen_and_undone(x):
    def change(x):
        with torch.no_grad():
            row = x[1]
            row[2] = 0
            x[0].mul_(2)
        return x

    assert story(change, x)[2:4] == [
        "Line 4 writes x[1, 2] = 0.0.",
        "Line 5 reads x[0, 0:3] and writes x[0, 0:3].",
    ]
    assert explore.step(change, x).result.tolist() == [[8, 18, 4], [7, 1, 0]]
    assert x.tolist() == VALUES


def test_an_operator_takes_it(x):
    stepper = explore.step(opslib.argmax, x, axis=1, impl="loop")
    assert (stepper.result.tolist(), texts_of(stepper, "0")) == ([1, 2], as_texts(VALUES))


def test_a_module_is_stepped_through_its_forward(x):
    class Scale(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weights = torch.nn.Parameter(torch.tensor([2.0, 3]))
            self.after = torch.nn.ReLU()

        def forward(self, x):
            return self.after(self.weights[1] * x[0, 0])

    assert "step(model.forward, x)" in explore.step(Scale(), x).problem
    assert story(Scale().forward, x) == [
        "Line 2 reads self.weights[1] = 3.0, x[0, 0] = 4.0 and returns 12.0."
    ]


@pytest.mark.parametrize(
    "odd", [torch.eye(2).to_sparse(), torch.empty(2, device="meta"), torch.ones(2) * 1j]
)
def test_one_that_cannot_be_drawn_is_still_computed_on(odd):
    assert explore.step(lambda x: (x * 2).shape, odd).result == odd.shape


def test_a_bfloat16_that_fits_an_integer_gets_no_remark():
    def store(out, value):
        out[0] = value[0]

    (told,) = story(store, torch.zeros(1, dtype=torch.uint8), torch.tensor([3.0]).bfloat16())
    assert "writes out[0] = 3" in told and "does not fit" not in told
