"""Photographs and charts, through matplotlib. No pyplot, so there is no shared state."""

import io
import math
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from opslib.draw.colours import photo_range
from opslib.draw.numbers import Numbers, reproducible
from opslib.ops.checks import Array
from opslib.runtime.memory import Placement

# Safe for colour-blind readers, and each colour has a marker of its own.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#888888")
MARKERS = ("o", "s", "^", "D", "v")
BOX_COLOUR = "#e0309c"
INK = "#777777"  # on a clear background, it can be read in either theme
WIDTH, CHART_HEIGHT, LIFETIMES_HEIGHT, TALLEST_IMAGE, TITLE_HEIGHT = 8, 3.4, 3.8, 3.6, 0.4  # inches
MOST_IMAGES_ACROSS, MOST_TICKS, MOST_VALUES_DESCRIBED = 5, 12, 50


class Plot:
    """A figure and its description. A bare Figure would show only as text in a fresh kernel."""

    def __init__(self, description: str, height: float) -> None:
        from matplotlib.figure import Figure  # slow to import, and many notebooks draw no plot

        self.figure = Figure(figsize=(WIDTH, height), dpi=100, layout="constrained")
        self.description = description

    def __repr__(self) -> str:
        return self.description

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        from matplotlib.text import Text

        for axes in self.figure.axes:
            axes.tick_params(colors=INK, which="both")
            axes.spines[:].set_color(INK)
            axes.spines[["top", "right"]].set_visible(bool(axes.images))
        for text in self.figure.findobj(Text):
            text.set_color(INK)
        file = io.BytesIO()
        self.figure.savefig(file, format="png", transparent=True, metadata={"Software": None})
        return file.getvalue(), {"alt": self.description}


def escape_dollars(text: object) -> str:
    """Matplotlib would read the text between two dollar signs as a formula."""
    return str(text).replace("$", r"\$")


def plot_images(images: Mapping[str, Array], boxes: Array) -> Plot:
    """Draw the images in rows, with the boxes on the first."""
    across = min(len(images), MOST_IMAGES_ACROSS)
    down = math.ceil(len(images) / across)
    tallest_aspect = max(image.shape[0] / image.shape[1] for image in images.values())
    row_height = min(WIDTH / across * tallest_aspect, TALLEST_IMAGE) + TITLE_HEIGHT
    descriptions = map(describe_image, images, images.values())
    plot = Plot("Images: " + "; ".join(descriptions), down * row_height)

    for n, (title, image) in enumerate(images.items(), start=1):
        black, white = photo_range(image)
        levels = (image.astype(float) - black) / (white - black)
        axes = plot.figure.add_subplot(down, across, n)
        axes.imshow(levels.clip(0, 1), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        axes.set(xticks=[], yticks=[], autoscale_on=False)
        axes.set_title(escape_dollars(title), fontsize=11)
    # A corner names the middle of a pixel, and the outline goes around that pixel.
    for x1, y1, x2, y2 in boxes + np.array([-0.5, -0.5, 0.5, 0.5]):
        plot.figure.axes[0].plot([x1, x2, x2, x1, x1], [y1, y1, y2, y2, y1], color=BOX_COLOUR)
    return plot


def describe_image(title: str, image: Array) -> str:
    (mean,) = reproducible(np.array([image.mean(dtype=float)]))
    return f"{title} {image.shape}, mean {Numbers()(mean)}"


def plot_lines(
    x: Array, charts: Mapping[str, Mapping[str, Array]], xlabel: str, log: bool = False
) -> Plot:
    """Draw one chart for each y label, side by side."""
    descriptions = map(describe_lines, charts, charts.values())
    plot = Plot(f"Chart against {xlabel}. " + "; ".join(descriptions), CHART_HEIGHT)
    scale = "log" if log else "linear"
    for n, (ylabel, lines) in enumerate(charts.items(), start=1):
        axes = plot.figure.add_subplot(1, len(charts), n, xscale=scale, yscale=scale)
        axes.set_prop_cycle(color=COLOURS, marker=MARKERS)
        handles = [axes.plot(x, y, markersize=4.5)[0] for y in lines.values()]
        axes.set(xlabel=escape_dollars(xlabel), ylabel=escape_dollars(ylabel))
        axes.grid(alpha=0.25)
        if x.dtype.kind in "iu" and len(x) <= MOST_TICKS:
            axes.set_xticks(x, [f"{value:,}" for value in x])
            axes.set_xticks([], minor=True)
    names = list(map(escape_dollars, lines))  # every chart has the same lines
    plot.figure.legend(handles, names, loc="outside upper center", ncols=4, frameon=False)
    return plot


def describe_lines(ylabel: str, lines: Mapping[str, Array]) -> str:
    drawn = {name: y[~np.isnan(y)][:MOST_VALUES_DESCRIBED] for name, y in lines.items()}
    numbers = Numbers(*drawn.values())
    return "; ".join(f"{name}, {ylabel}: {' '.join(map(numbers, y))}" for name, y in drawn.items())


def plot_lifetimes(
    placements: Sequence[Placement], steps: Sequence[str], peak: int, without_reuse: int
) -> Plot:
    """Draw a bar for each tensor: as wide as its lifetime, and as tall as its bytes."""
    sizes = f"peak {peak:,} bytes, {without_reuse:,} without reuse"
    plot = Plot(f"Lifetimes of {len(placements)} tensors: {sizes}", LIFETIMES_HEIGHT)
    axes = plot.figure.add_subplot(xlabel="step", ylabel="byte in the pool")
    for tensor, colour in zip(placements, cycle(COLOURS)):
        middle = (tensor.first + tensor.last) / 2
        width = tensor.last - tensor.first + 0.9  # the rest of a step is the gap between bars
        axes.bar(middle, tensor.size, width, tensor.offset, color=colour, alpha=0.45, edgecolor=INK)
        label = escape_dollars(f"{tensor.name}, {tensor.size:,} B")
        axes.text(middle, tensor.offset + tensor.size / 2, label, ha="center", va="center", size=9)
    for name, level, dash in ("peak with reuse", peak, "-"), ("without reuse", without_reuse, "--"):
        label = f"{name}: {level:,} bytes"
        axes.axhline(level, color=INK, linestyle=dash, linewidth=1, label=label)
    axes.set_ylim(0, 1.05 * max(without_reuse, 1))  # so that the top line is clear of the frame
    axes.set_xticks(range(len(steps)), [f"{n}\n{name}" for n, name in enumerate(steps)])
    plot.figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return plot
