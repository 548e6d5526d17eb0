"""The upper half of the stepper's picture: the source, and a small box (chip) for each variable."""

from collections import defaultdict

from opslib.draw.canvas import MARGIN, WIDTH, Hit
from opslib.draw.geometry import Area
from opslib.draw.numbers import Numbers
from opslib.draw.picture import Picture
from opslib.stepper.phrases import Phrase, write
from opslib.stepper.replay import Replay
from opslib.stepper.source import Source
from opslib.stepper.steps import Step

LINE_HEIGHT, LETTER_WIDTH = 16, 7.25  # in the style "code"
TITLE_Y, CODE_TOP = 12, 26
LISTING_LEFT, CODE_LEFT = 4, 34  # the line numbers lie between these
LEAST_LISTING_WIDTH, LEAST_ROOM_FOR_CHIPS = 330, 270  # with less room, they go under the code
CHIP_HEIGHT, PADDING = 19, 4
RIGHT_EDGE = WIDTH - MARGIN


class CodePanel:
    """Laid out once for a whole run, so that nothing jumps from one step to the next."""

    def __init__(self, replay: Replay, most_lines: int) -> None:
        self.replay = replay
        self.letters = self.longest_chips()
        self.lines = min(max(len(source.lines) for source in self.letters), most_lines)
        self.listing_bottom = CODE_TOP + LINE_HEIGHT * self.lines + PADDING
        longest = max(len(line) for source in self.letters for line in source.lines)
        self.right = max(CODE_LEFT + LETTER_WIDTH * longest + 2 * MARGIN, LEAST_LISTING_WIDTH)
        self.chips_corner = (self.right + 2 * MARGIN, CODE_TOP)
        if WIDTH - self.right < LEAST_ROOM_FOR_CHIPS:
            self.right, self.chips_corner = RIGHT_EDGE, (MARGIN, self.listing_bottom + PADDING)
        chips = [area for each in self.letters.values() for area in self.flow(each).values()]
        self.bottom = max([self.listing_bottom, *(area.bottom for area in chips)])

    def chips(self, step: Step) -> dict[str, Phrase]:
        """Return the variables, except for the arrays that are always drawn below."""
        shown, pinned = self.replay.arrays_shown(step), self.replay.pinned
        drawn = {step.arrays[array].title for array in shown if array.name in pinned}
        return {name: phrase for name, phrase in step.variables.items() if name not in drawn}

    def longest_chips(self) -> dict[Source, dict[str, int]]:
        """Return the longest text, in letters, that each function's variables have at any step."""
        letters: dict[Source, dict[str, int]] = defaultdict(dict)
        numbers = Numbers()
        for step in self.replay.steps:
            longest = letters[step.source]
            for name, phrase in self.chips(step).items():
                if name in step.changed or name not in longest:
                    text = f"{name} = {write(phrase, numbers)}"
                    longest[name] = max(longest.get(name, 0), len(text))
        return letters

    def flow(self, letters: dict[str, int]) -> dict[str, Area]:
        """Return an area for each variable's chip, left to right, wrapping at the edge."""
        areas = {}
        x, y = left, _ = self.chips_corner
        for name, count in letters.items():
            width = min(LETTER_WIDTH * count + 2 * PADDING, RIGHT_EDGE - left)
            if x + width > RIGHT_EDGE:
                x, y = left, y + CHIP_HEIGHT + PADDING
            areas[name] = Area(x, y, width, CHIP_HEIGHT)
            x += width + PADDING
        return areas

    def draw(self, picture: Picture, step: Step) -> None:
        stack = step.stack if len(step.stack) < 5 else [step.stack[0], "…", *step.stack[-2:]]
        picture.text(MARGIN, TITLE_Y, "  →  ".join(stack), "title")
        self.draw_listing(picture, step)
        self.draw_chips(picture, step)
        picture.height = max(picture.height, self.bottom)

    def draw_listing(self, picture: Picture, step: Step) -> None:
        """A function that is too long scrolls by half the listing at a time."""
        source, current, half = step.source, step.lines.start, max(self.lines // 2, 1)
        wanted = (current - half // 2) // half * half
        start = max(min(wanted, len(source.lines) - self.lines), 0)
        shown = range(len(source.lines))[start : start + self.lines]
        if len(shown) < len(source.lines):
            note = f"lines {shown.start + 1} to {shown.stop} of {len(source.lines)}"
            picture.text(self.right, TITLE_Y, note, "note end")

        def rows(line: int, count: int) -> Area:
            top = CODE_TOP + LINE_HEIGHT * (line - start)
            return Area(LISTING_LEFT, top, self.right - LISTING_LEFT, LINE_HEIGHT * count)

        picture.rect(rows(start, self.lines).grown(PADDING / 2), "listing")
        bar = rows(current, min(len(step.lines), shown.stop - current))
        with picture.moving("current line", bar):
            picture.rect(bar, "wrong" if step.raises else "current")
        for line in shown:
            _, y = rows(line, 1).centre
            weight = " bold" if line in step.lines else ""
            code = shortened(source.lines[line], self.right - CODE_LEFT)
            picture.text(CODE_LEFT - MARGIN, y, line + 1, "note end" + weight)
            picture.text(CODE_LEFT, y, code, "code" + weight)
            picture.enter(Hit("line", (line,)), rows(line, 1), groups=[(source, line)])

    def draw_chips(self, picture: Picture, step: Step) -> None:
        letters, texts = dict(self.letters[step.source]), {}
        for name, phrase in self.chips(step).items():
            texts[name] = f"{name} = {write(phrase, picture.numbers)}"
            # Beside a close value, a number can need more digits than were planned for.
            letters[name] = max(letters[name], len(texts[name]))
        areas = self.flow(letters)
        for name, text in texts.items():
            area, is_new = areas[name], name in step.changed
            picture.rect(area, "winner" if is_new else "listing")
            style = "code on-winner" if is_new else "code"
            picture.text(area.x + PADDING, area.centre[1], shortened(text, area.width), style)


def shortened(text: str, room: float) -> str:
    letters = int(room / LETTER_WIDTH)
    return text if len(text) <= letters else text[: letters - 1] + "…"
