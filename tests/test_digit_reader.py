import numpy as np
import pytest

import opslib
from opslib import data, digit_reader
from opslib.digit_reader import BUGS, build, fit, read, sheets
from tests.strategies import same


@pytest.fixture(scope="module")
def clean():
    return read()


def joined(reading, field):
    return np.concatenate([getattr(sheet, field) for sheet in reading.sheets])


def test_the_clean_reader_scores_at_least_90_percent(clean):
    assert clean.reported == clean.accuracy >= 0.9
    assert clean.confusion.sum() == 597


def test_it_equals_the_chain_of_plain_operators(clean):
    weights, bias = fit()
    crops = np.concatenate([opslib.roi_pool(s.image[None, None], s.boxes, 8) for s in sheets()])
    scores = opslib.reshape(crops, (-1, 64)) @ weights.T + bias
    same(joined(clean, "crops"), crops[:, 0])
    assert joined(clean, "answers").tolist() == opslib.argmax(scores, 1).tolist()
    assert clean.reported == opslib.accuracy(scores, np.concatenate([s.labels for s in sheets()]))


def test_each_digit_is_in_exactly_one_split(monkeypatch):
    images, labels = data.digits()
    monkeypatch.setattr(digit_reader.data, "digits", lambda: (images, np.arange(len(labels))))
    numbers = [
        n
        for split in ("train", "test")
        for s in digit_reader.make_sheets.__wrapped__(split)
        for n in s.labels
    ]
    assert sorted(numbers) == list(range(len(labels)))


def test_boxes_vary_in_size_and_hold_all_the_ink():
    sides = set()
    for sheet in sheets():
        covered = np.zeros(sheet.image.shape, int)
        for x1, y1, x2, y2 in sheet.boxes:
            covered[y1 : y2 + 1, x1 : x2 + 1] += 1
            sides |= {x2 - x1 + 1, y2 - y1 + 1}
        assert covered.max() == 1 and not sheet.image[covered == 0].any()
    assert len(sides) > 10


@pytest.mark.parametrize("bug", [bug for bug in BUGS if bug != "mean_of_means"])
def test_a_bug_costs_right_answers(bug, clean):
    reading = read([bug])
    assert reading.accuracy < (clean.accuracy - 0.02 if bug == "exclusive_corner" else 0.3)
    crops_change = bug in ("flat_copy", "swap_xy", "exclusive_corner")
    assert np.array_equal(joined(reading, "crops"), joined(clean, "crops")) != crops_change
    # The meter reads the scores, so it cannot see a fault in the argmax after them.
    assert reading.reported == (clean.accuracy if bug == "wrong_axis" else reading.accuracy)


def test_a_mean_of_means_changes_only_the_meter(clean):
    reading = read("mean_of_means")
    same(reading.confusion, clean.confusion)
    assert abs(reading.reported - clean.reported) > 0.002


def test_all_bugs_at_once():
    assert read(BUGS).accuracy < 0.3


def test_the_pool_saves_memory():
    pool = build().network.pool
    assert pool.peak_bytes < pool.bytes_without_reuse


@pytest.mark.parametrize("bugs", [["swap"], "swap", None, 3])
def test_an_unknown_bug_lists_the_real_ones(bugs):
    with pytest.raises(opslib.OperatorError, match="swap_xy"):
        read(bugs)
