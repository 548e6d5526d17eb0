"""The explorers take torch tensors as they come."""

import numpy as np
import pytest
import torch

from opslib import explore
from tests.explore.reading import Picture

CALLS = {
    "accuracy": lambda x: explore.accuracy(x, torch.tensor([0, 1, 3])),
    "conv2d": lambda x: explore.conv2d(x, x[:2, :2], x[0, 1:2]),
    "lanes": explore.lanes,
    "memory": explore.memory,
    "operator": lambda x: explore.operator(np.sum, x),
    "reduce": explore.reduce,
    "reshape": lambda x: explore.reshape(x, (2, -1)),
    "roi_pool": lambda x: explore.roi_pool(x, x[:1]),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_tensor_that_requires_grad_gives_the_result_of_its_values(name, dtype):
    values = np.arange(12, dtype=np.float32).reshape(3, 4)
    widget = CALLS[name](torch.tensor(values, dtype=dtype, requires_grad=True))
    assert not widget.problem
    np.testing.assert_array_equal(widget.result, CALLS[name](values).result)


def test_memory_shows_the_strides_of_channels_last():
    x = torch.rand(2, 3, 4, 5, requires_grad=True).to(memory_format=torch.channels_last)
    picture = Picture(explore.memory(x, layout="as given"))
    assert picture.find("strides").text.startswith(f"strides {tuple(4 * s for s in x.stride())}")
