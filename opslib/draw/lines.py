"""A soft curve from one area to another. It may cross an image, but nothing that is written."""

import numpy as np

from opslib.draw.canvas import Canvas
from opslib.draw.geometry import Area, Point

GAP, CLEARANCE = 3, 2  # from the two areas, and from what is written
BEND = 26  # how far a curve swings out
ALONG = np.linspace(0, 1, 300)[:, None, None]  # so close that no digit fits between two points


def join(canvas: Canvas, source: Area, target: Area) -> None:
    """Draw a curved arrow by the first route that crosses no text. If each would, draw nothing."""
    written = np.array([area.grown(CLEARANCE) for area in canvas.written]).reshape(-1, 1, 4)
    for controls in routes(source.grown(GAP), target.grown(GAP)):
        curve = bezier(np.array([controls]))
        offsets = curve - written[..., :2]
        if not ((offsets > 0) & (offsets < written[..., 2:])).all(axis=2).any():
            first, *others = (f"{x:.4g} {y:.4g}" for x, y in controls)
            canvas.path(f"M{first}C{' '.join(others)}", "wire")
            canvas.dot(controls[0], 2.5, "wire plug")
            canvas.arrow_head(curve[-6], curve[-1], "wire")
            canvas.height = max(canvas.height, curve[:, 1].max())
            return


def routes(source: Area, target: Area) -> list[list[Point]]:
    """Return the control points of each curve to try, the plainest first."""
    (x1, y1), (x2, y2) = source.centre, target.centre
    middle, near = (source.right + target.x) / 2, source.right + BEND
    low, lower = max(y1, target.bottom) + BEND, max(source.bottom, target.bottom) + BEND
    return [
        [(source.right, y1), (middle, y1), (middle, y2), (target.x, y2)],  # across
        [(x1, source.bottom), (x1, lower), (x2, lower), (x2, target.bottom)],  # underneath
        [(source.right, y1), (near, low), (x2, low), (x2, target.bottom)],  # across, then up
        [(source.right, y1), (near, y1), (source.right, y2), (target.x, y2)],  # up, then across
    ]


def bezier(points: np.ndarray) -> np.ndarray:
    """Return points along the curve with these controls, by De Casteljau's algorithm."""
    while points.shape[1] > 1:
        points = points[:, :-1] + ALONG * np.diff(points, axis=1)
    return points[:, 0]
