"""explore.pipeline: a sheet, its boxes and crops, three accuracies, and the confusion matrix."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

from opslib import digit_reader
from opslib.digit_reader import BUGS, SHEET, Reading, sheets
from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.colours import photo_uri, value_tint
from opslib.draw.geometry import Area, Grid
from opslib.draw.numbers import Numbers
from opslib.draw.panel import Panel, marks
from opslib.draw.picture import Picture
from opslib.explore.controls import Control
from opslib.explore.options import option, position
from opslib.explore.selection import ARROWS
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.ops.checks import Index

SWITCHES = {
    "flat_copy": "flat copy",
    "swap_xy": "x and y swapped",
    "exclusive_corner": "exclusive corner",
    "reshape_for_transpose": "reshape for transpose",
    "wrong_axis": "wrong axis",
    "mean_of_means": "mean of batch means",
}
PAPER = Grid(MARGIN, 44, 3, 3, range(SHEET[0]), range(SHEET[1]))
MATRIX, FIRST_CROP = Area(494, 0, 298, 300), Area(10, 304, 58, 58)
CROP_PITCH, ACCURACIES_X, ACCURACY_PITCH = 80, 336, 70
read = lru_cache(maxsize=8)(digit_reader.read)


@dataclass(frozen=True, eq=False)
class PipelineState(State):
    """Switch on any of `digit_reader.BUGS`. `.result` is the reading of all the test sheets."""

    NAME = "pipeline"
    KEYS = (
        "Point at a box, a crop or a count to find the other two. Click a count to visit the "
        "digits in it. Keys: left and right choose a digit, and up and down a sheet."
    )
    PRESETS: ClassVar = {
        "loud: x and y swapped": {"bugs": ["swap_xy"]},
        "quiet: an exclusive corner": {"bugs": ["exclusive_corner"]},
        "unseen by the Accuracy layer: the wrong axis": {"bugs": ["wrong_axis"]},
    }

    bugs: tuple[str, ...] = option(
        (),
        lambda state, given: digit_reader.as_bugs(given),
        extra=lambda state: [Control(SWITCHES[bug], bug, bug in state.bugs) for bug in BUGS],
        code=lambda state: repr(list(state.bugs)) if state.bugs else "",
    )
    _: KW_ONLY
    sheet: int = position(
        lambda state: len(sheets("test")), offered=lambda state: range(len(sheets("test")))
    )
    selected: int = position(lambda state: len(sheets("test")[state.sheet].labels))

    @cached_property
    def run(self) -> Reading:
        return read(self.bugs)

    @property
    def accuracies(self) -> dict[str, str]:
        shares = {
            "answers right": self.run.accuracy,
            "the Accuracy layer says": self.run.reported,
            "with no bug": read(()).accuracy,
        }
        numbers = Numbers([100 * share for share in shares.values()])
        return {name: f"{numbers(100 * share)}%" for name, share in shares.items()}

    def label_and_answer(self, digit: int) -> Index:
        """Return a digit's cell in the confusion matrix."""
        seen, _, answers = self.run.sheets[self.sheet]
        return int(seen.labels[digit]), int(answers[digit])

    def make_panels(self) -> Iterator[Panel]:
        counts, selected = self.run.confusion, self.label_and_answer(self.selected)
        yield Panel(
            "matrix",
            "confusion matrix, all sheets",
            counts,
            note="true digit ↓   answer →",
            tint=lambda cell: value_tint(math.sqrt(counts[cell] / counts.max()), 1),
            mark=lambda cell: marks(selected=cell == selected, empty=counts[cell] == 0),
            cell=(28, 23),
        )

    def draw(self, picture: Picture) -> None:
        seen, crops, _ = self.run.sheets[self.sheet]
        picture.heading(PAPER.whole._replace(y=0), f"sheet {self.sheet}", "as the engine sees it")
        picture.image(PAPER.whole, photo_uri(seen.image, black=1, white=0))
        picture.rect(PAPER.whole, "rule")
        picture.place(self.panels["matrix"], MATRIX)
        picture.text(ACCURACIES_X, 10, "all sheets", "title")
        for row, (name, percent) in enumerate(self.accuracies.items(), 1):
            picture.text(ACCURACIES_X, row * ACCURACY_PITCH, name, "note")
            picture.text(ACCURACIES_X, row * ACCURACY_PITCH + 22, percent, "large bold")
        for digit, (x1, y1, x2, y2) in enumerate(seen.boxes.tolist()):
            label, answer = self.label_and_answer(digit)
            crop = FIRST_CROP._replace(x=FIRST_CROP.x + CROP_PITCH * digit)
            box = PAPER.between(x1, y1, x2 + 1, y2 + 1).within(PAPER.whole)
            boxes = [box] if box.height else []  # with x and y swapped, it can lie below the sheet
            for area in boxes:
                picture.rect(area, "frame")
                picture.targets[Hit("box", (digit,))] = area
            picture.image(crop, photo_uri(crops[digit], black=1, white=0))
            picture.rect(crop, "rule" if answer == label else "wrong")
            picture.targets[Hit("digit", (digit,))] = crop
            x, y = crop.centre[0], crop.bottom + 14
            picture.text(x, y, f"{answer} {'✓' if answer == label else '✗'}", "mid")
            picture.text(x, y + LINE, "" if answer == label else f"true: {label}", "note mid")
            picture.live.link(boxes, [crop], [picture.grid("matrix").cell(label, answer)])
            if digit == self.selected:
                picture.select("digit", [*boxes, crop])
                picture.live.cursor = crop
        legend = {"frame": "a box, whose 8×8 crop and answer lie below", "selected": "selected"}
        picture.legend(legend | {"wrong": "misread"}, "Stronger violet: a larger count.")

    def sentence(self) -> str:
        seen, counts = self.run.sheets[self.sheet][0], self.run.confusion
        label, answer = self.label_and_answer(self.selected)
        box = tuple(seen.boxes[self.selected].tolist())
        below = ", which lies below the sheet" if box[1] >= len(seen.image) else ""
        return (
            f"The {label}, with box {box}{below}, is read as {answer}. "
            f"Over all sheets, {counts.trace()} of {counts.sum()} answers are right, "
            f"and the Accuracy layer says {self.accuracies['the Accuracy layer says']}."
        )

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if field not in BUGS:
            return {field: value}
        return {"bugs": [bug for bug in BUGS if (value if bug == field else bug in self.bugs)]}

    def selecting(self, hit: Hit) -> Keywords:
        """A count selects the next digit, on any sheet, that it counts."""
        if hit.panel != "matrix":
            return {"selected": hit.cell[0]}
        places = []
        for sheet, (seen, _, answers) in enumerate(self.run.sheets):
            pairs = enumerate(zip(seen.labels, answers, strict=True))
            places += [(sheet, digit) for digit, pair in pairs if pair == hit.cell]
        here = (self.sheet, self.selected)
        sheet, digit = ([place for place in places if place > here] or places or [here])[0]
        return {"sheet": sheet, "selected": digit}

    def pressed(self, key: str, shift: bool) -> Self:
        down, right = ARROWS.get(key, (0, 0))
        return self.changed(sheet=self.sheet + down, selected=self.selected + right)


pipeline = explorer(PipelineState)
