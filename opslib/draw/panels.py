"""Several titled arrays in one picture."""

from collections.abc import Mapping
from typing import Any

from opslib.draw.canvas import WIDTH, Canvas
from opslib.draw.grid import Marks, draw_array

ROOMY = WIDTH - 16


def side_by_side(panels: Mapping[str, Any], marks: Mapping[str, Marks] | None = None) -> Canvas:
    """Left to right, each as wide as it needs, and on to a new row when one is full."""
    canvas, left, top = Canvas(), 8.0, 2.0
    for title, array in panels.items():
        trial = Canvas()
        draw_array(trial, array, 0, 0, ROOMY, title, panel="trial")
        cells = max((x + width for x, _, width, _, _ in trial.targets), default=0)
        width = min(max(cells + 1, 8.4 * len(title), 90), ROOMY)
        if left + width > WIDTH:
            left, top = 8, canvas.height + 16
        marked = (marks or {}).get(title)
        focus = next(iter(marked), None) if isinstance(marked, Mapping) else None
        draw_array(canvas, array, left, top, width, title, marked, focus=focus)
        left += width + 28
    return canvas
