"""A column of text to the right of a grid, with an entry for each of its rows."""

from collections.abc import Callable

from opslib.draw.canvas import LINE, Hit
from opslib.draw.geometry import Grid
from opslib.draw.picture import Picture


def draw_column(
    picture: Picture, beside: Grid, heading: str, width: float, entry: Callable[[int], object]
) -> Grid:
    """Return where it lies. Each entry can be clicked, and is in the group (heading, row)."""
    grid = beside._replace(left=beside.whole.right, cell_width=width, columns=range(1))
    picture.text(grid.x(0.5), grid.top - LINE / 2 - 1, heading, "note mid")
    for row in grid.rows:
        area = grid.cell(row, 0)
        picture.enter(Hit(heading, (row,)), area, groups=[(heading, row)])
        picture.text(*area.centre, entry(row), "mid")
    return grid
