"""A soft curve from one area to another. It may cross an image, but nothing that is written."""

import numpy as np

from opslib.draw.canvas import Canvas
from opslib.draw.geometry import Area

GAP, CLEARANCE = 3, 2  # from the two areas, and from what is written
DIP = 26  # of a curve that goes underneath
ALONG = np.linspace(0, 1, 60)[:, None, None]


def join(canvas: Canvas, source: Area, target: Area) -> None:
    """Draw a curved arrow across, or else underneath. If both would cross text, draw nothing."""
    source, target = source.grown(GAP), target.grown(GAP)
    (x1, y1), (x2, y2) = source.centre, target.centre
    middle, low = (source.right + target.x) / 2, max(source.bottom, target.bottom) + DIP
    across = [(source.right, y1), (middle, y1), (middle, y2), (target.x, y2)]
    under = [(x1, source.bottom), (x1, low), (x2, low), (x2, target.bottom)]
    written = np.array([area.grown(CLEARANCE) for area in canvas.written]).reshape(-1, 1, 4)
    for controls in (across, under):
        curve = bezier(np.array([controls]))
        offsets = curve - written[..., :2]
        if not ((offsets > 0) & (offsets < written[..., 2:])).all(axis=2).any():
            first, *others = (f"{x:.4g} {y:.4g}" for x, y in controls)
            canvas.path(f"M{first}C{' '.join(others)}", "wire")
            canvas.dot(controls[0], 2.5, "wire plug")
            canvas.arrow_head(curve[-2], curve[-1], "wire")
            canvas.height = max(canvas.height, curve[:, 1].max())
            return


def bezier(points: np.ndarray) -> np.ndarray:
    """Return points along the curve with these controls, by De Casteljau's algorithm."""
    while points.shape[1] > 1:
        points = points[:, :-1] + ALONG * np.diff(points, axis=1)
    return points[:, 0]
