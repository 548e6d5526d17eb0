"""explore.accuracy: for each sample, its scores, its rank, its verdict and the counts."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

import opslib
from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.geometry import Area, Grid, around
from opslib.draw.numbers import Numbers, reproducible
from opslib.draw.panel import Panel
from opslib.draw.picture import Picture, no_tint
from opslib.explore.code_line import array_code
from opslib.explore.columns import draw_column
from opslib.explore.controls import PLAY
from opslib.explore.options import array, choice, integer, option, position
from opslib.explore.selection import ARROWS
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.ops.accuracy import TIES, check_shapes, classes_ahead, ranks_and_hits
from opslib.ops.checks import Array, Index, OperatorError, as_array

SCORES = np.array(
    [
        [2, 7, 1, 4],
        [6, 3, 5, 0],
        [1, 2, 3, 9],
        [4, 8, 8, 2],
        [9, 1, 0, 3],
        [5, 0, 6, 7],
        [3, 6, 2, 1],
    ]
)
LABELS = np.array([1, 2, 3, 2, 0, 0, 1])
MAX_BATCH_SIZE, MOST_MEANS_WRITTEN = 10**9, 8
SCORES_ROOM, RANKING_ROOM = Area(MARGIN, 0, 262, 330), Area(612, 0, 180, 330)


class Results(NamedTuple):
    """The accuracy, and the rest by sample. In a segmentation map, each pixel is a sample."""

    accuracy: float
    scores: Array
    labels: Array
    ranks: Array  # −1 for a sample that is ignored
    hits: Array

    def tally(self, start: int, stop: int) -> str:
        return f"{self.hits[start:stop].sum()} of {np.sum(self.ranks[start:stop] >= 0)}"


def read_labels(state: "AccuracyState", given: object) -> Array:
    if given is None and state.scores is not SCORES:
        raise OperatorError(
            "accuracy: there are scores but no labels. Pass the true class of each sample."
        )
    labels = as_array("accuracy", "labels", LABELS if given is None else given)
    check_shapes(state.scores.shape, labels.shape, k=1)
    return labels


def labels_code(state: "AccuracyState") -> str:
    has_own_scores = array_code("scores", state.scores, SCORES)  # which need labels, even these
    return array_code("labels", state.labels, None if has_own_scores else LABELS)


@dataclass(frozen=True, eq=False)
class AccuracyState(State):
    """See which samples count as right, and the count run over batches.

    `selected` is a sample's number.
    """

    NAME = "accuracy"
    KEYS = "Point at a rank to see what it counts. Click a sample, or use the up and down arrows."
    PLAY_MILLISECONDS = 1100
    PRESETS: ClassVar = {
        "a tie": {"selected": 3},
        "a constant model": {
            "scores": np.ones((4, 3), int),
            "labels": [0, 0, 1, 2],
            "ties": "correct",
        },
        "a short last batch": {"batch_size": 6},
        "an ignored sample": {"labels": [1, -1, 3, 2, 0, -1, 1], "ignore_index": -1, "selected": 1},
    }
    SELECTION = ("selected", "batch_size")

    scores: Array = array(SCORES)
    labels: Array = option(None, read_labels, code=labels_code)
    k: int = integer(1, 1, offered=lambda state: range(1, state.scores.shape[1] + 1))
    _: KW_ONLY
    ties: str = choice("first", TIES)
    ignore_index: int | None = integer(None, None)
    batch_size: int = integer(
        3, 1, MAX_BATCH_SIZE, offered=lambda state: range(1, state.labels.size + 1)
    )
    selected: int = position(lambda state: state.labels.size, extra=lambda state: [PLAY])

    @cached_property
    def run(self) -> Results:
        scores, labels, ignored = self.scores, self.labels, self.ignore_index
        accuracy = opslib.accuracy(scores, labels, self.k, ties=self.ties, ignore_index=ignored)
        ranks, hits = ranks_and_hits(scores, labels, self.k, self.ties, ignored)
        rows = np.moveaxis(scores, 1, -1).reshape(-1, scores.shape[1])
        return Results(accuracy, rows, labels.ravel().astype(int), ranks.ravel(), hits.ravel())

    @property
    def result(self) -> float:
        return self.run.accuracy

    def mark(self, cell: Index) -> str:
        sample, candidate = cell
        if self.run.ranks[sample] < 0:
            return "faint"
        if candidate == self.run.labels[sample]:
            return "winner"
        ahead = classes_ahead(self.run.scores[[sample]], self.run.labels[[sample]], self.ties)
        return "read" if ahead.flat[candidate] else ""

    def make_panels(self) -> Iterator[Panel]:
        sample, rank = self.selected, int(self.run.ranks[self.selected])
        scores, label = self.run.scores[sample], int(self.run.labels[sample])
        yield Panel(
            "scores",
            "scores",
            self.run.scores,
            (sample, label if rank >= 0 else 0),
            note=f"{self.scores.shape}   sample ↓  class →",
            tint=no_tint,
            mark=self.mark,
            groups=lambda cell: [("rank", cell[0])] if self.mark(cell) == "read" else [],
            shows="window",
            window=(10, 6),
            cell=(48, 38),
        )
        if rank < 0:
            return
        if self.ties == "last":
            classes = np.argsort(scores, kind="stable")[::-1]
        else:
            _, classes = opslib.top_k(scores, len(scores))
        classes = np.insert(classes[classes != label], rank, label)
        yield Panel(
            "ranking",
            "best first",
            scores[classes, None],
            (rank, 0),
            note=f"sample {sample}",
            tint=no_tint,
            mark=lambda cell: self.mark((sample, classes[cell[0]])),
            source=lambda cell: Hit("scores", (sample, int(classes[cell[0]]))),
            shows="window",
            window=(10, 1),
            cell=(48, 38),
            row_label=lambda place: f"class {classes[place]}",
            column_label=lambda column: "score",
        )

    def draw(self, picture: Picture) -> None:
        picture.place(self.panels["scores"], SCORES_ROOM)
        self.draw_table(picture, picture.grid("scores"))
        if "ranking" in self.panels:
            picture.place(self.panels["ranking"], RANKING_ROOM)
            grid = picture.grid("ranking")
            if grid.rows.start <= self.k <= grid.rows.stop:
                y, right = grid.y(self.k), RANKING_ROOM.right
                picture.line([(RANKING_ROOM.x, y), (right, y)], "arrow")
                picture.text(right, y - LINE / 2, f"top {self.k}", "note end")
        self.draw_totals(picture, picture.height + LINE)
        legend = {"winner": "the true class", "read": "ranks ahead of it", "selected": "selected"}
        picture.legend(legend)

    def draw_table(self, picture: Picture, scores: Grid) -> None:
        """Draw each sample's label, rank and verdict beside its scores, and each batch's count."""
        run, size = self.run, self.batch_size

        def rank(sample: int) -> object:
            return run.ranks[sample] if run.ranks[sample] >= 0 else ""

        def verdict(sample: int) -> str:
            if run.ranks[sample] < 0:
                return "ignored"
            return "✓ hit" if run.hits[sample] else "✗ miss"

        grid = draw_column(picture, scores, "label", 52, lambda row: self.numbers(run.labels[row]))
        grid = draw_column(picture, grid, "rank", 44, rank)
        grid = draw_column(picture, grid, f"rank < {self.k}?", 74, verdict)
        grid = draw_column(picture, grid, "so far", 82, lambda row: run.tally(0, row + 1))
        first = scores.cell(self.selected, scores.columns.start)
        picture.live.cursor = around([first, grid.cell(self.selected, 0)])
        picture.select("scores", [picture.live.cursor])

        grid = draw_column(picture, grid, "this batch", 74, lambda row: "")
        for start in range(grid.rows.start // size * size, grid.rows.stop, size):
            area = grid.between(0, start, 1, start + size).within(grid.whole)
            picture.rect(area.grown(-3), "chip")
            picture.text(*area.centre, run.tally(start, start + size), "mid")

    def draw_totals(self, picture: Picture, y: float) -> None:
        starts = np.arange(0, self.labels.size, self.batch_size)
        counted = np.add.reduceat(self.run.ranks >= 0, starts, dtype=int)
        hits = np.add.reduceat(self.run.hits, starts, dtype=int)[counted > 0]
        counted = counted[counted > 0]
        # Without their last bits, the two look equal whenever they are equal on paper.
        accuracy, mean = reproducible(np.array([self.result, np.mean(hits / counted)]))
        numbers = Numbers(accuracy, mean)
        division = f"{hits.sum():,} ÷ {counted.sum():,} {numbers.equals(accuracy)}"
        picture.text(MARGIN, y, f"top-{self.k} accuracy: {division}", "bold")
        words = "the mean of the batches' means"
        if 1 < len(hits) <= MOST_MEANS_WRITTEN:
            words += f": ({' + '.join(map('{}/{}'.format, hits, counted))}) ÷ {len(hits)}"
        picture.text(MARGIN, y + LINE + 2, f"{words} {numbers.equals(mean)}")

    def sentence(self) -> str:
        sample, rank = self.selected, self.run.ranks[self.selected]
        scores, label = self.run.scores[sample], self.run.labels[sample]
        if rank < 0:
            return f"Sample {sample} has the ignored label: it is neither hit nor miss."
        higher = np.count_nonzero(scores > scores[label])
        others = "1 class scores higher" if higher == 1 else f"{higher} classes score higher"
        if tied := np.count_nonzero(scores == scores[label]) - 1:
            ahead = f"{rank - higher} of them ahead"
            others += f", and it ties with {tied} more: ties={self.ties!r} puts {ahead}"
        verdict = "less than k: a hit" if self.run.hits[sample] else "not less than k: a miss"
        return (
            f"Sample {sample}'s true class, {label}, scores {self.numbers(scores[label])}; "
            f"{others}. Its rank is {rank}, which is {verdict}."
        )

    def selecting(self, hit: Hit) -> Keywords:
        return {} if hit.panel == "ranking" else {"selected": hit.cell[0]}

    def pressed(self, key: str, shift: bool) -> Self:
        return self.changed(selected=self.selected + sum(ARROWS.get(key, ())))

    def first_frame(self) -> Self:
        return self.changed(selected=0)

    def next_frame(self) -> Self | None:
        is_last = self.selected == self.labels.size - 1
        return None if is_last else self.changed(selected=self.selected + 1)


accuracy = explorer(AccuracyState)
