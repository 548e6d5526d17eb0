"""A picture's highlights, motion and handles. Python lists them, and the browser shows them."""

from collections.abc import Collection, Iterable

from opslib.draw.geometry import Area, Point


class Interaction:
    """The part of a picture that a still leaves out."""

    def __init__(self) -> None:
        self.links: list[Collection[list[Area]]] = []
        self.tips: list[tuple[Area, Point, str]] = []  # words at a point, while on the area
        self.places: dict[str, Area] = {}  # of the elements that can be animated, by key
        self.origins: dict[str, Area] = {}  # where a key comes from, if it is new
        self.cursor: Area | None = None  # outlined while the keyboard is in use
        self.box: dict[str, object] | None = None  # see `explore.box`
        self.editor: dict[str, object] | None = None  # a cell that becomes a text box

    def link(self, *sides: Iterable[Area]) -> None:
        """Pointing at an area of one side highlights all the areas of the other sides."""
        self.links.append([list(side) for side in sides])

    def as_json(self) -> dict[str, object]:
        # An area can be in many links, so it is sent once, and the links hold its number.
        numbers: dict[Area, int] = {}

        def numbered(side: list[Area]) -> list[int]:
            return [numbers.setdefault(area, len(numbers)) for area in side]

        links = [list(map(numbered, sides)) for sides in self.links]
        return vars(self) | {"links": links, "areas": list(numbers)}
