"""The one box that can be dragged: its option, its rectangle and handles, the pointer and keys."""

import math
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from opslib.draw.geometry import Area, Grid, Point
from opslib.draw.picture import Picture
from opslib.explore.code_line import blank
from opslib.explore.controls import Control
from opslib.explore.selection import ARROWS
from opslib.explore.state import Keywords, State
from opslib.explore.typed import parse_exactly
from opslib.ops.boxes import as_box_table
from opslib.ops.checks import Array, OperatorError, Shape, as_array, as_int
from opslib.ops.roi_pool import round_half_away

HANDLE, CORNER_GRIP, EDGE_GRIP = 8, 24, 12  # in pixels: what is drawn, and what can be grabbed
GRIP_SIDES = ("we", "ns")  # along x and along y: the near side, then the far one
FIRST_BOX = (0.15, 0.15, 0.78, 0.72)  # as parts of the map
MOST_BOXES_WRITTEN, MOST_DECIMALS = 8, 9


class Placement(NamedTuple):
    """How corners become the edges of a rectangle on a map, in cells: corner × scale + offset."""

    shape: Shape
    scales: tuple[float, float]  # along x and along y
    near: float = 0  # the offset of x1 and y1
    far: float = 0  # and of x2 and y2, which is 1 more if the box holds the cell that they name
    step: float = 1  # of a drag
    tolerance: float = 0.02  # how far an edge may move, in cells, so that its number is short
    key_step: float = 1
    fine_step: float = 0.5  # of a key or a drag, with Alt
    stays_inside: bool = False

    def positions(self, corners: Array) -> Array:
        return np.asarray(corners * np.tile(self.scales, 2))

    def edges(self, corners: Array) -> Array:
        return np.asarray(self.positions(corners) + np.repeat([self.near, self.far], 2))

    def corners(self, positions: Array) -> list[float]:
        sides = zip(positions.tolist(), self.scales * 2, strict=True)
        return [corner_at(position, scale, self.tolerance) for position, scale in sides]


def corner_at(position: float, scale: float, tolerance: float) -> float:
    """Return the shortest decimal that scales to `position`, and rounds alike in any float type.

    >>> corner_at(3.5, 1.5, 0.02), corner_at(3.5, 0.7, 0.02), corner_at(1.49, 1 / 16, 0.02)
    (2.34, 5.01, 23.84)
    """
    if scale == 0 or not math.isfinite(position):
        return position
    if math.log2(scale).is_integer():  # then nothing is lost in scaling
        return round(position / scale, MOST_DECIMALS)
    for decimals in range(MOST_DECIMALS):
        nearest = round(position / scale, decimals)
        for corner in (nearest, round(nearest + math.copysign(10**-decimals, nearest), decimals)):
            narrow = np.array([corner, scale], np.float32)
            on_paper = Fraction(str(corner)) * Fraction(str(scale))
            products = [float(on_paper), corner * scale, narrow.prod(), narrow.prod(dtype=float)]
            cells = {round_half_away(product) for product in [position, *products]}
            if len(cells) == 1 and abs(corner * scale - position) <= tolerance:
                return corner
    return position / scale


class BoxState(State):
    """For a state with the options `rois` and `box`, whose map is the panel "input"."""

    rois: Array  # K×5
    box: int

    @property
    def placement(self) -> Placement:
        raise NotImplementedError

    @property
    def corners(self) -> Array:
        """The drawn box's x1, y1, x2, y2, as the operator gets them."""
        return self.rois[self.box, 1:]

    @property
    def edges(self) -> Array:
        return self.placement.edges(self.corners)

    @property
    def first_corners(self) -> list[float]:
        """Where the box lies if none is given."""
        last_cell = np.tile(self.placement.shape[::-1], 2) - 1
        return self.placement.corners(np.round(last_cell * FIRST_BOX))

    def corners_control(self) -> list[Control]:
        text = ", ".join(str(as_written(corner)) for corner in self.corners)
        return [Control("x1, y1, x2, y2", "corners", text)]

    def keywords_for(self, field: str, value: Any) -> Keywords:
        if field == "corners":
            return self.with_corners(parse_exactly(self.NAME, value, 4, "1, 1, 6.5, 4"))
        return {field: value}

    def with_corners(self, corners: list[float] | Array) -> Keywords:
        rois = self.rois.copy()
        rois[self.box, 1:] = corners
        return {"rois": rois, "box": self.box, "panel": "box"}

    def placed(self, positions: Array) -> Self:
        """Return the state with the box at these positions. An unmoved side keeps its number."""
        has_moved = abs(positions - self.placement.positions(self.corners)) > 10**-MOST_DECIMALS
        placed = self.placement.corners(positions.round(MOST_DECIMALS))
        corners = np.where(has_moved, placed, self.corners)
        return self.changed(**self.with_corners(corners))

    def moved(self, right: float, down: float) -> Self:
        shift, (height, width) = np.array([right, down]), self.placement.shape
        if self.placement.stays_inside:
            pairs = self.edges.reshape(2, 2)
            room = np.minimum(-pairs.min(0), 0), np.maximum([width, height] - pairs.max(0), 0)
            shift = shift.clip(*room)
        return self.placed(self.placement.positions(self.corners) + np.tile(shift, 2))

    def reshaped(self, edges: Array, step: float) -> Self:
        """Return the state with these edges. Two that have crossed are swapped."""
        placement = self.placement
        near, far = np.sort(edges.reshape(2, 2), axis=0)
        if placement.stays_inside:
            size = np.array(placement.shape[::-1])
            near, far = near.clip(0, size - step), far.clip(step, size)
        far = np.maximum(far, near + max(placement.far - placement.near, step))
        return self.placed(np.concatenate([near - placement.near, far - placement.far]))

    def dragged(self, picture: Picture, grip: str, start: Point, now: Point, fine: bool) -> Self:
        """`grip` is "move", "new", or the sides that are held: "n", "se" and so on."""
        grid, near, edges = picture.grid("input"), self.placement.near, self.edges
        step = min(self.placement.step, self.placement.fine_step if fine else math.inf)
        first, last = (np.array(grid.at(*point)[::-1]) for point in (start, now))
        if grip == "move":
            return self.moved(*np.round((last - first) / step) * step)
        if grip == "new":
            low, high = np.sort([first, last], axis=0) - near
            ends = np.concatenate([np.floor(low / step), np.ceil(high / step)])
            return self.reshaped(ends * step + near, step)
        for axis, sides in enumerate(GRIP_SIDES):
            seen = sorted((axis, axis + 2), key=edges.__getitem__)  # the corners may be crossed
            for side, letter in zip(seen, sides, strict=True):
                if letter in grip:
                    position = edges[side] + last[axis] - first[axis] - near
                    edges[side] = round(position / step) * step + near
        return self.reshaped(edges, step)

    def nudged(self, key: str, shift: bool) -> Self:
        down, right = ARROWS.get(key.removeprefix("Alt+"), (0, 0))
        step = self.placement.fine_step if key.startswith("Alt+") else self.placement.key_step
        if not shift:
            return self.moved(right * step, down * step)
        edges = self.edges
        edges[2:] = np.maximum(edges[2:] + np.array([right, down]) * step, edges[:2])
        return self.reshaped(edges, min(self.placement.step, step))

    def draw_box(self, picture: Picture, grid: Grid, field: Area) -> None:
        """Draw the box, clipped to `field`: the area in which a drag can also make a new box."""
        visible = field.grown(2)
        area = grid.between(*self.edges).within(field.grown(2 * CORNER_GRIP))
        handles = [Area(x, y, 0, 0) for x in (area.x, area.right) for y in (area.y, area.bottom)]
        with picture.group("box"):
            with picture.clipped(visible):
                picture.rect(area, "outline")
            for handle in handles:
                if visible.holds(*handle.centre):
                    picture.rect(handle.at_least(HANDLE), "handle")
        grips = {name: grip.within(field.grown(EDGE_GRIP)) for name, grip in grips_of(area).items()}
        picture.live.box = {
            "area": area,
            "field": field,
            "grips": {"new": field} | grips,
            "stays_inside": self.placement.stays_inside,
        }
        if self.active == "box":
            picture.live.cursor = area.within(field)


def grips_of(box: Area) -> dict[str, Area]:
    """Return the area in which each grip can be grabbed. A later one covers an earlier one."""
    box = box.at_least(HANDLE)
    xs, ys = {"w": box.x, "e": box.right}, {"n": box.y, "s": box.bottom}
    grips = {"move": box}
    grips |= {side: box._replace(x=x, width=0).at_least(EDGE_GRIP) for side, x in xs.items()}
    grips |= {side: box._replace(y=y, height=0).at_least(EDGE_GRIP) for side, y in ys.items()}
    for down, y in ys.items():
        for across, x in xs.items():
            grips[down + across] = Area(x, y, 0, 0).at_least(CORNER_GRIP)
    if min(box.width, box.height) < 2 * CORNER_GRIP:  # or the others would leave it no inside
        del grips["move"]
        grips["move"] = box.grown(-HANDLE / 2 - 1).at_least(HANDLE)
    return grips


def box_table(op: str, rois: object, images: int) -> Array:
    """Return any form that the operators take, or one bare box, as K×5 rows."""
    entries = list(rois) if np.iterable(rois) else []
    if entries and as_array(op, "rois", entries[0]).ndim == 0:
        has_batch_index = len(entries) != 4
        rois = [entries] if has_batch_index else [[0, *entries]]
    table = as_box_table(op, rois, images)
    if len(table) == 0:
        raise OperatorError(f"{op}: rois is empty, but the picture needs a box.")
    return table


def read_box(state: BoxState, given: object) -> int:
    return as_int(state.NAME, "box", given, 0, 0 if state.rois is None else len(state.rois) - 1)


def boxes_code(state: BoxState) -> str:
    if len(state.rois) > MOST_BOXES_WRITTEN or not np.isfinite(state.rois).all():
        return blank("rois")
    rows = [tuple(map(as_written, row)) for row in state.rois]
    if len(rows) > 1:
        return repr(rows)
    batch, *corners = rows[0]
    return repr(tuple(corners) if batch == 0 else rows[0])


def as_written(value: float) -> int | float:
    """Return a whole number without its ".0"."""
    value = float(value)
    return int(value) if value.is_integer() else value
