"""Mistakes that are made in the same way in the exercises of several lessons."""

from opslib.course.checking.mistakes import Mistake
from opslib.course.content.common import in_place_of, ways

TRUNCATED = "You store the result in an array of integers, which cuts off fractions: 2.5 becomes 2."
TRANSPOSED = "Your result is transposed. Its first index must go down the rows."
SWAPPED_XY = "You swap x and y. x counts columns, and y counts rows: a cell is `feature_map[y, x]`."
SCALE = in_place_of(
    "* spatial_scale",
    "Multiply the corners by it: a scale of 0.5 means a map half the size.",
    ("scale=divide", "You divide the box by `spatial_scale`.", "/ spatial_scale"),
    ("scale=ignore", "You ignore `spatial_scale`.", ""),
)


def returns_early(label: str, what: str, ending: str = "return") -> Mistake:
    """Indent the solution's `return`. `ending` must tell it from those of any inner functions."""
    sentence = f"Your result comes from {what} alone. Is `return` inside a loop?"
    return Mistake(label, sentence, {f"    {ending}": f"        {ending}"})


def in_a_loop(thing: str, count: str, last_line: str) -> list[Mistake]:
    """Return the mistakes in a loop over `range(count)` whose body ends in `last_line`."""
    return [
        returns_early("loop=first", f"the first {thing}"),
        Mistake(
            "loop=last",
            f"Only the last {thing} is in your result. Is a line outside the loop that belongs "
            "inside, or does each turn start the result afresh?",
            {f"    {last_line}": last_line},
        ),
        Mistake(
            "loop=but_last",
            f"You leave out the last {thing}. `range(n)` already stops before n.",
            {f"range({count})": f"range({count} - 1)"},
        ),
    ]


def never_resets(total: str, thing: str, edits: dict[str, str]) -> Mistake:
    sentence = f"Your {total} carries over from one {thing} to the next. Start it at 0 for each."
    return Mistake("never_resets_the_total", sentence, edits)


def transposed(label: str, result: str) -> Mistake:
    return Mistake(label, TRANSPOSED, {f"return {result}": f"return {result}.T"})


def flat(label: str, result: str) -> Mistake:
    sentence = "You return the values in one flat row. Give them the shape (rows, columns)."
    return Mistake(label, sentence, {f"return {result}": f"return {result}.ravel()"})


def swapped_sides(label: str, *other_ways: dict[str, str]) -> list[Mistake]:
    sentence = "You mix up height and width. The map's shape is (height, width)."
    return ways(label, sentence, {"height, width =": "width, height ="}, *other_ways)


def two_axes(piece: str, *texts: str) -> list[Mistake]:
    sentence = "You handle exactly two axes, but there may be one to four. Loop over them."
    return [Mistake("expects_two_axes", sentence, {piece: text}) for text in texts]
