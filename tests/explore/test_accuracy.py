"""What explore.accuracy draws and says agrees with its result."""

import re

import numpy as np
import pytest

import opslib
from opslib import explore
from tests.explore.driving import lit_by, play, sweep
from tests.explore.reading import Picture, numbers

SCORES = np.array([[2, 7, 1, 4], [5, 5, 5, 0], [1, 2, 3, 9], [4, 8, 8, 2], [9, 1, 0, 3]])
LABELS = np.array([1, 1, -1, 2, 1])
RANKS = {
    "first": [0, 1, None, 1, 2],
    "last": [0, 1, None, 0, 2],
    "correct": [0, 0, None, 0, 2],
    "wrong": [0, 2, None, 1, 2],
}


def counts(picture, heading):
    """The "2 of 3" entries of a column, as pairs."""
    return [numbers(text.text) for text in picture.column(heading) if " of " in text.text]


@pytest.mark.parametrize("ties", RANKS)
@pytest.mark.parametrize("k", [1, 2])
def test_a_rank_is_the_count_of_marked_classes(ties, k):
    for sample, rank in enumerate(RANKS[ties]):
        widget = explore.accuracy(SCORES, LABELS, k, ties=ties, ignore_index=-1, selected=sample)
        picture = Picture(widget)
        (row,) = picture.marked("selected")
        others = [rect for rect in picture.marked("read") if row.holds(rect)]
        true = [picture.text_in(rect) for rect in picture.marked("winner") if row.holds(rect)]
        if rank is None:
            assert (others, true) == ([], [])
            assert "ignored" in picture.texts_in(row)
            assert "neither hit nor miss" in picture.sentence
            continue
        assert true == [str(SCORES[sample, LABELS[sample]])]
        assert len(others) == rank
        ranks = picture.column(picture.find_all("rank$")[0])
        assert [text.text for text in ranks if row.holds(text)] == [str(rank)]
        assert ("✓ hit" if rank < k else "✗ miss") in picture.texts_in(row)
        assert f"rank is {rank}," in picture.sentence
        assert picture.sentence.endswith("a hit." if rank < k else "a miss.")


@pytest.mark.parametrize("ties", RANKS)
@pytest.mark.parametrize("batch_size", [1, 2, 4, 9])
def test_the_counts_add_up_to_the_result(ties, batch_size):
    widget = explore.accuracy(SCORES, LABELS, ties=ties, ignore_index=-1, batch_size=batch_size)
    picture = Picture(widget)
    hits, misses = len(picture.find_all("✓ hit")), len(picture.find_all("✗ miss"))
    assert hits / (hits + misses) == widget.result
    batches = counts(picture, "this batch")
    assert len(batches) == len(range(0, len(SCORES), batch_size))
    assert counts(picture, "so far")[-1] == np.sum(batches, 0).tolist() == [hits, hits + misses]
    total = picture.find("top-1 accuracy").text.partition(":")[2]
    assert numbers(total) == [hits, hits + misses, widget.result]
    mean = np.mean([right / counted for right, counted in batches if counted])
    assert numbers(picture.find("the mean of").text)[-1] == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize(
    ("ties", "classes"),
    [
        ("first", [0, 1, 2, 3]),
        ("last", [2, 1, 0, 3]),
        ("correct", [1, 0, 2, 3]),
        ("wrong", [0, 2, 1, 3]),
    ],
)
@pytest.mark.parametrize("k", [1, 2])
def test_the_true_class_of_a_hit_lies_above_the_line_under_the_top_k(ties, classes, k):
    widget = explore.accuracy(SCORES[[1]], [1], k, ties=ties)
    picture = Picture(widget)
    ranking = picture.find_all(r"class \d$")
    assert [numbers(text.text)[0] for text in ranking] == classes
    assert [text.text for text in picture.column("score$")] == ["5", "5", "5", "0"]
    (cut,) = [numbers(path.attributes["d"])[1] for path in picture.paths if "arrow" in path.classes]
    assert [text.y < cut for text in ranking] == [rank < k for rank in range(4)]
    assert (ranking[classes.index(1)].y < cut) == (widget.result == 1)


def test_pointing_at_a_rank_lights_its_classes():
    widget = explore.accuracy(SCORES, LABELS, ignore_index=-1)
    assert lit_by(widget, "rank", (4,)) == {("scores", (4, 0)), ("scores", (4, 3))}


def test_play_goes_through_the_samples():
    widget = explore.accuracy(SCORES, LABELS, ignore_index=-1, selected=4)
    assert [numbers(Picture(widget).sentence)[0] for _ in play(widget)] == [0, 1, 2, 3, 4]


def test_equal_batches_give_the_accuracy_to_the_last_digit():
    labels = [0] * 1 + [1] * 9 + [0] * 2 + [1] * 8  # in floats, (0.1 + 0.2) ÷ 2 is not 0.15
    picture = Picture(explore.accuracy([[1, 0]] * 20, labels, batch_size=10))
    assert picture.find("the mean of").text.endswith("(1/10 + 2/10) ÷ 2 = 0.15")


def test_the_sentence_parts_higher_scores_from_ties():
    widget = explore.accuracy([[5, 9, 5, 5, 1]], [3], ties="first")
    said = re.search(
        r"(\d+) class.* higher.* ties with (\d+).* (\d+) of them ahead", Picture(widget).sentence
    )
    assert said.groups() == ("1", "2", "2")


@pytest.mark.parametrize("shape", [(5, 6), (2, 3, 5, 6)])
def test_every_control(shape):
    scores = np.random.default_rng(0).integers(0, 9, shape)
    labels = scores[:, 0] % 3
    widget = explore.accuracy(scores, labels)
    for settings in sweep(widget):
        expected = opslib.accuracy(scores, labels, settings["k"], ties=settings["ties"])
        assert widget.result == expected
