"""explore.quantize: a histogram on a number line, the integers under it, and the two errors."""

from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from statistics import NormalDist
from typing import Any, ClassVar, Self

import numpy as np

from opslib import runtime
from opslib.draw.canvas import LINE, MARGIN, Hit
from opslib.draw.geometry import Area, Point
from opslib.draw.numbers import Numbers
from opslib.draw.picture import FULL_WIDTH, Picture, thinned
from opslib.explore.box import CORNER_GRIP, HANDLE
from opslib.explore.code_line import array_code
from opslib.explore.options import check_size, flag, integer, option
from opslib.explore.selection import ARROWS, inside
from opslib.explore.shell import explorer
from opslib.explore.state import Keywords, State
from opslib.ops.checks import Array, as_array, as_choice
from opslib.ops.scales import MIN_SCALE, IntegerType, as_scale
from opslib.runtime.quantization import as_integer_type, check_range

EXAMPLES = ("bell", "outlier", "relu", "weights")
DTYPES = ("uint8", "int8", "uint4", "int4")
ENDS = ("low", "high")
MAX_CELLS, BARS = 3_000_000, 72
MARGIN_BARS = 7.5  # room for a range that is too wide; the half centres the outer values in bars
CHART = Area(40, 64, 720, 150)
STRIP = Area(CHART.x, CHART.bottom + 26, CHART.width, 16)
BAR_WIDTH, ERROR_LEFT, ERROR_WIDTH = CHART.width / BARS, 90, 600


@cache
def example(name: str) -> Array:
    """4,000 values in the shape of a bell. No random generator, so they never change."""
    bell = np.array([NormalDist().inv_cdf((i + 0.5) / 4000) for i in range(4000)])
    examples = {
        "bell": bell + 1,
        "outlier": np.append(bell + 1, 40),
        "relu": np.maximum(bell + 0.5, 0),
        "weights": bell / 10 + 0.02,
    }
    return np.asarray(examples[name].round(4))


def read_x(state: State, given: object) -> Array | str:
    if given is None or isinstance(given, str):
        return as_choice("quantize", "x", given or "bell", EXAMPLES)
    values = as_array("quantize", "x", given)
    check_size("quantize", values, MAX_CELLS)
    check_range("quantize", values)
    return values


def x_code(state: "QuantizeState") -> str:
    if isinstance(state.x, str):
        return "" if state.x == "bell" else repr(state.x)
    return array_code("x", state.x)


def read_scale(state: State, given: object) -> float | None:
    return None if given is None else as_scale("quantize", "scale", given)


def read_dtype(state: State, given: object) -> str:
    return as_choice("quantize", "dtype", getattr(given, "__name__", str(given)), DTYPES)


def read_selected(state: "QuantizeState", given: object) -> int:
    counts = state.histogram.counts
    bar = counts.argmax() if given is None else given
    return inside("quantize", "selected", bar, counts.shape)[0]


class Histogram:
    """The bars that hold a value, on a number line. Each stands for its middle value."""

    def __init__(self, x: Array) -> None:
        values = np.sort(x, axis=None)
        low, high = min(float(values[0]), 0), max(float(values[-1]), 0)
        width = high - low if high - low > MIN_SCALE else 1
        margin = width * MARGIN_BARS / (BARS - 2 * MARGIN_BARS)
        self.left, self.right = low - margin, high + margin
        starts = np.searchsorted(values, np.linspace(self.left, self.right, BARS + 1))
        self.places = np.flatnonzero(np.diff(starts))  # from 0 to BARS − 1
        first, last = starts[self.places], starts[self.places + 1] - 1
        self.counts, self.middles = last - first + 1, values[(first + last) // 2]

    def x(self, value: float) -> float:
        """Where a value is drawn. One that is off the number line lies at its end."""
        return float(np.interp(value, [self.left, self.right], [CHART.x, CHART.right]))


class Trip:
    """Values on their way to integers and back."""

    def __init__(self, values: Array, scale: float, zero_point: int, dtype: str) -> None:
        self.integers = runtime.quantize(values, scale, zero_point, dtype)
        self.back = runtime.dequantize(self.integers, scale, zero_point)
        self.is_clipped = self.integers != runtime.quantize(values, scale, zero_point, "int32")
        self.errors = abs(self.back - values.astype(np.float32)).astype(float)


@dataclass(frozen=True, eq=False)
class QuantizeState(State):
    """Show what quantizing does to the values of `x`. Drag the two ends of the range.

    With no `scale`, the range spans all the values. `x` may also be "bell", "outlier", "relu" or
    "weights". `selected` counts the bars from the left. `.result` holds the integers.
    """

    NAME = "quantize"
    KEYS = (
        "Drag either end of the range. Point at a bar to see what becomes of its middle value, and "
        "click to select it. Enter passes the arrow keys from the bars to the low end, and then "
        "to the high end. With Shift, an end moves further."
    )
    PRESETS: ClassVar = {
        "one outlier": {"x": "outlier"},
        "after a ReLU": {"x": "relu"},
        "symmetric weights": {"x": "weights", "dtype": "int8", "symmetric": True},
        "four bits": {"dtype": "uint4"},
    }

    x: Array | str = option(None, read_x, code=x_code, resets=("scale", "zero_point", "asked"))
    scale: float | None = option(None, read_scale, resets=("asked",))
    zero_point: int | None = integer(None, None, resets=("asked",))
    dtype: str = option("uint8", read_dtype, offered=lambda state: DTYPES, resets=("asked",))
    _: KW_ONLY
    symmetric: bool = flag(False)
    selected: int = option(None, read_selected)
    # The zero point is an integer, which shifts both ends a little. That must not build up.
    asked: tuple[float, float] | None = None

    @property
    def values(self) -> Array:
        return example(self.x) if isinstance(self.x, str) else self.x

    @property
    def kind(self) -> IntegerType:
        return as_integer_type("quantize", self.dtype)

    @cached_property
    def histogram(self) -> Histogram:
        return Histogram(self.values)

    @cached_property
    def pair(self) -> tuple[float, int]:
        """The scale and the zero point in use."""
        scale, zero_point = runtime.calibrate(self.values, self.dtype, symmetric=self.symmetric)
        if self.zero_point is not None:
            zero_point = self.zero_point
        elif self.scale and not self.symmetric:
            zero_point = 0  # as in `quantize`
        return self.scale or scale, zero_point

    def stands_for(self, integer: float) -> float:
        scale, zero_point = self.pair
        return (integer - zero_point) * scale

    @property
    def ends(self) -> tuple[float, float]:
        return self.stands_for(self.kind.min), self.stands_for(self.kind.max)

    @cached_property
    def run(self) -> Trip:
        return Trip(self.values, *self.pair, self.dtype)

    @cached_property
    def bars(self) -> Trip:
        return Trip(self.histogram.middles, *self.pair, self.dtype)

    @property
    def result(self) -> Array:
        return self.run.integers

    def draw(self, picture: Picture) -> None:
        (scale, zero_point), (low, high) = self.pair, map(Numbers(self.ends), self.ends)
        note = f"range {low} to {high}    scale {Numbers(scale)(scale)}    zero point {zero_point}"
        picture.heading(Area(MARGIN, 0, FULL_WIDTH, 0), "the values, above their integers", note)
        self.draw_number_line(picture)
        self.draw_integers(picture)
        self.draw_bars(picture)
        self.draw_range(picture)
        self.draw_errors(picture)
        legend = {"handle": "an end of the range: drag it", "bar": "rounded", "negative": "clipped"}
        picture.legend(legend | {"selected": "selected"}, "A taller bar holds more values.")

    def draw_number_line(self, picture: Picture) -> None:
        left, right = self.histogram.left, self.histogram.right
        unit = 10.0 ** np.floor(np.log10((right - left) / 10))
        step = next(unit * n for n in (1, 2, 5, 10) if 10 * unit * n >= right - left)
        picture.line([(CHART.x, CHART.bottom), (CHART.right, CHART.bottom)], "arrow")
        for tick in range(int(left / step), int(right / step) + 1):
            x, label = self.histogram.x(tick * step), f"{tick * step:g}".replace("-", "−")
            picture.line([(x, CHART.bottom), (x, CHART.bottom + 4)], "arrow")
            picture.text(x, CHART.bottom + 14, label, "note mid")

    def step_area(self, integer: int) -> Area:
        """The part of the number line that rounds to this integer."""
        left, right = (self.histogram.x(self.stands_for(integer + half)) for half in (-0.5, 0.5))
        return STRIP._replace(x=left, width=max(right - left, 1))

    def draw_integers(self, picture: Picture) -> None:
        (scale, zero_point), histogram = self.pair, self.histogram
        integers = range(self.kind.min, self.kind.max + 1)
        width = CHART.width * scale / (histogram.right - histogram.left)  # of one step
        every = thinned(integers, min(36 / width, len(integers))).step
        for n in integers:
            if histogram.left < (value := self.stands_for(n)) < histogram.right:
                picture.rect(self.step_area(n), "read" if n % 2 else "earlier")
                if (n - zero_point) % every == 0:  # so that the zero point has a label
                    picture.text(histogram.x(value), STRIP.bottom + 12, self.numbers(n), "note mid")

    def draw_bars(self, picture: Picture) -> None:
        histogram = self.histogram
        heights = np.sqrt(histogram.counts / histogram.counts.max()) * (CHART.height - 10) + 3
        for bar, (place, height) in enumerate(zip(histogram.places, heights, strict=True)):
            column = CHART._replace(x=CHART.x + int(place) * BAR_WIDTH, width=BAR_WIDTH)
            area = Area(column.x + 0.5, CHART.bottom - float(height), BAR_WIDTH - 1, float(height))
            step = self.step_area(int(self.bars.integers[bar]))
            picture.rect(area, "negative" if self.bars.is_clipped[bar] else "bar")
            picture.enter(Hit("bars", (bar,)), column)
            picture.live.link([column], [step])
            tip = "{} is stored as {}, and comes back as {}".format(*self.written(bar))
            picture.live.tips.append((column, (CHART.centre[0], CHART.y - 13), tip))
            if bar == self.selected:
                picture.live.cursor = area.grown(1.5)
                picture.select("bars", [picture.live.cursor, step.grown(1.5)])

    def draw_range(self, picture: Picture) -> None:
        left, right = map(self.histogram.x, self.ends)
        area = CHART._replace(x=left, width=right - left)
        handles = [Area(x, CHART.centre[1], 0, 0).at_least(1.5 * HANDLE) for x in (left, right)]
        with picture.group("box"):
            picture.rect(area, "outline")
            for handle in handles:
                picture.rect(handle, "handle")
        # Each grip lies mostly outside the range, so that both can be held when it is narrow.
        inner = min(HANDLE, area.width / 2)
        grips = {
            "w": CHART._replace(x=left + inner - CORNER_GRIP, width=CORNER_GRIP),
            "e": CHART._replace(x=right - inner, width=CORNER_GRIP),
        }
        picture.live.box = {"area": area, "field": CHART, "grips": grips}
        if self.active in ENDS:
            picture.live.cursor = handles[ENDS.index(self.active)]

    def draw_errors(self, picture: Picture) -> None:
        errors, is_clipped = self.run.errors, self.run.is_clipped
        rounding, clipping = np.mean(errors * ~is_clipped), np.mean(errors * is_clipped)
        total = rounding + clipping
        # A step's mean rounding error is a quarter of it. So the bars' scale holds during a drag.
        widest = (self.histogram.right - self.histogram.left) / (self.kind.max - self.kind.min)
        pixels = ERROR_WIDTH / max(widest / 2, total)
        picture.text(MARGIN, picture.height + LINE, "the values' mean error", "title")
        rows = ("rounding", rounding, "bar"), ("clipping", clipping, "negative")
        for label, error, style in (*rows, ("total", total, "bins")):
            bar = Area(ERROR_LEFT, picture.height + 3, error * pixels, 14)
            picture.text(bar.x - MARGIN, bar.centre[1], label, "note end")
            picture.rect(bar, style)
            picture.text(bar.right + MARGIN, bar.centre[1], Numbers(total)(error), "note")

    def written(self, bar: int) -> list[str]:
        """Return a bar's middle value, its integer, and what comes back."""
        value, back = self.histogram.middles[bar], self.bars.back[bar]
        return list(map(Numbers(value, back), (value, self.bars.integers[bar], back)))

    def sentence(self) -> str:
        value, stored, back = self.written(self.selected)
        scale, zero_point = self.pair
        steps = self.numbers(int(self.bars.integers[self.selected]) - zero_point)
        way = f"÷ the scale {Numbers(scale)(scale)} rounds to {steps}. "
        way += f"Adding the zero point gives {stored}"
        if self.bars.is_clipped[self.selected]:
            way = f"is outside the range, so it is clipped to {stored}"
        return f"The value {value} {way}. That comes back as {back}."

    def keywords_for(self, field: str, value: Any) -> Keywords:
        """Other integers need another scale, so the range spans all the values again."""
        return {field: value, "scale": None, "zero_point": None}

    def end_moved(self, end: str, pixels: float) -> Self:
        """An end stays on the number line, and on its own side of 0."""
        left, right = self.histogram.left, self.histogram.right
        low, high = self.asked or self.ends
        pixel = (right - left) / CHART.width
        if end == "low":
            low = np.clip(max(low, left) + pixels * pixel, left, 0)
            high = -low if self.symmetric else high
        else:
            high = np.clip(min(high, right) + pixels * pixel, 0, right)
            low = -high if self.symmetric else low
        if high - low < pixel:  # a range needs some width
            low, high = (-pixel, 0) if end == "low" else (0, pixel)
        scale, zero_point = runtime.calibrate([low, high], self.dtype, symmetric=self.symmetric)
        short = float(f"{scale:.3g}")  # for the line of code
        return self.changed(panel=end, scale=short, zero_point=zero_point, asked=(low, high))

    def dragged(self, picture: Picture, grip: str, start: Point, now: Point, fine: bool) -> Self:
        return self.end_moved("low" if grip == "w" else "high", now[0] - start[0])

    def arrow_panels(self) -> tuple[str, ...]:
        return ("bars", *ENDS)

    def selecting(self, hit: Hit) -> Keywords:
        return {"selected": hit.cell[0]}

    def pressed(self, key: str, shift: bool) -> Self:
        if key == "Enter":
            return super().pressed(key, shift)
        down, right = ARROWS.get(key, (0, 0))
        if self.active in ENDS and key in ARROWS:
            return self.end_moved(self.active, (right - down) * BAR_WIDTH * (5 if shift else 1))
        return self.changed(selected=self.selected + right + down)


quantize = explorer(QuantizeState)
