"""The one way to write numbers, in every picture, sentence and card."""

import math
import statistics
import sys
from collections.abc import Callable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from opslib.ops.checks import Array

Number: TypeAlias = float | np.integer | np.floating | np.bool_

INTEGERS, FLOATS = (int, np.integer, np.bool_), (float, np.floating)
FEWEST_DIGITS = 3  # of a typical value that is rounded
MOST_DIGITS = 21  # enough for any float
MOST_EXACT_TERMS = 64
SMALLEST_PLAIN, LARGEST_PLAIN = Decimal("1e-4"), Decimal("1e16")  # beyond them: 1.5e−30
NOTICEABLE = 5e-4  # a relative error that shows in three digits
ROUNDING = Context(prec=100, rounding=ROUND_HALF_UP)


class Numbers:
    """Rounds all values to the same decimal place: the first at which they all look different.

    >>> numbers = Numbers([2.5, -2, 1 / 3], 0.3338)
    >>> numbers(2.5), numbers(-2), numbers(1 / 3), numbers.bare(0.3338)
    ('2.5', '−2', '≈0.333', '0.334')

    A float stands for the shortest decimal that gives it back, so 0.1 is exact. `sums` have lost
    their last digits, and so are told apart only from each other.
    """

    def __init__(self, *in_view: object, sums: object = (), digits: int = FEWEST_DIGITS) -> None:
        groups = [{Decimal(0), *map(decimal_of, finite_numbers(each))} for each in (in_view, sums)]
        fractions = [abs(value) for value in set.union(*groups) if is_plain(value) and value % 1]
        self._digits = digits
        self._magnitude = statistics.median_low(fractions).adjusted() if fractions else None
        if fractions and all(map(is_short, fractions)):
            self._magnitude = min(self._magnitude or 0, digits - 5)  # so that none is rounded
        while any(len(set(map(self._rounded, values))) < len(values) for values in groups):
            self._digits += 1

    def __call__(self, value: Number | str) -> str:
        """Return the value's text, with "≈" before it if it is rounded."""
        return self.bare(value) if self.is_exact(value) else "≈" + self.bare(value)

    def bare(self, value: Number | str) -> str:
        """Return the text with no "≈", as a cell shows it. Text stays as it is."""
        if isinstance(value, str):
            return value
        if is_integer(value):
            text = str(int(value))
        elif not math.isfinite(value):
            text = str(float(value)).replace("nan", "NaN")
        else:
            rounded = self._rounded(decimal_of(value))
            text = f"{rounded:f}" if is_plain(rounded) else f"{rounded:e}".replace("e+", "e")
        return text.replace("-", "−")

    def is_exact(self, values: object) -> bool:
        """Whether a value, or all of several, is written in full."""
        fractions = (decimal_of(each) for each in finite_numbers(values) if not is_integer(each))
        return all(self._rounded(each) == each for each in fractions)

    def equals(self, value: Number) -> str:
        """Return "= 3.5" or "≈ 0.333", to follow a name."""
        return self.outcome(value)

    def outcome(self, result: Number, true: Number | None = None, is_exact: bool = True) -> str:
        """Return the end of an equation. `is_exact` is whether its terms were written in full.

        `true` is the answer on paper. If the machine's is not that, the reason is given.
        """
        is_exact &= self.is_exact(result)
        is_finite = math.isfinite(result) and true is not None and math.isfinite(true)
        if true is None or (is_finite and decimal_of(true) == decimal_of(result)):
            return f"{'=' if is_exact else '≈'} {self.bare(result)}"
        is_whole = is_exact and is_integer(true) and float(result).is_integer()
        if is_finite and not is_whole and math.isclose(true, result, rel_tol=NOTICEABLE):
            return f"≈ {self.bare(result)}"
        cause = "rounding builds up" if math.isfinite(result) else "it overflows"
        if is_integer(result):
            cause = "it wraps around"
        text = f"gives {self(result)} in {np.asarray(result).dtype}, because {cause}"
        if math.isfinite(true):
            text += f". The true answer is {Numbers(true, result)(true)}"
        return text

    def term(self, value: Number) -> str:
        """Return the text for a sum or a product, where a negative number has brackets."""
        text = self.bare(value)
        return f"({text})" if text.startswith("−") else text

    def _rounded(self, value: Decimal) -> Decimal:
        if is_plain(value) and not value % 1:
            return value
        if not is_plain(value):
            decimals = self._digits - 1 - value.adjusted()
        else:
            magnitude = value.adjusted() if self._magnitude is None else self._magnitude
            decimals = max(self._digits - 1 - magnitude, 1)
        if decimals >= -int(value.as_tuple().exponent):
            return value
        return value.quantize(Decimal(1).scaleb(-decimals), context=ROUNDING)


def on_paper(formula: Callable[..., Any], *operands: Array) -> Number | None:
    """Evaluate a formula in exact fractions, as a reader would, or in float64 if it has many terms.

    >>> on_paper(np.sum, np.array([0.1, 0.2, -0.3])), on_paper(np.prod, np.array([2**62, 4]))
    (0, 18446744073709551616)
    """
    if not all(np.isfinite(operand).all() for operand in operands):
        return None
    if operands[0].size > MOST_EXACT_TERMS:
        with np.errstate(all="ignore"):
            answer = float(formula(*(operand.astype(float) for operand in operands)))
        return answer if math.isfinite(answer) else None
    exact = [[Fraction(decimal_of(value)) for value in operand.flat] for operand in operands]
    fraction = Fraction(formula(*map(np.array, exact)))
    if abs(fraction) > sys.float_info.max:
        return math.inf
    return int(fraction) if fraction.denominator == 1 else float(fraction)


def reproducible(values: Array) -> Array:
    """Round fractions to the digits that a sum gives on every processor: 6, or 12 in float64.

    Three decimals always stay.

    >>> reproducible(np.float32([52.500004, 52.499996, 1000000.25])).tolist()
    [52.5, 52.5, 1000000.25]
    """
    if values.dtype not in (np.float32, np.float64):
        return values
    digits = 6 if values.dtype == np.float32 else 12
    with np.errstate(all="ignore"):
        wide = values.astype(float)
        unit = 10.0 ** np.maximum(digits - 1 - np.floor(np.log10(abs(wide))), 3)
        rounded = np.round(wide * unit) / unit
    is_fraction = np.isfinite(rounded) & (wide != wide.round())
    return np.where(is_fraction, rounded, values).astype(values.dtype)


def array_text(array: Array, most: int = 200) -> str:
    """Lay an array out as NumPy prints it. Of one with over `most` cells, only the corners."""
    in_view = []

    def collect(value: Any) -> str:
        in_view.append(value)
        return "0"

    np.array2string(array, threshold=most, formatter={"all": collect})
    numbers = Numbers(in_view)
    width = max((len(numbers(value)) for value in in_view), default=0)

    def write(value: Any) -> str:
        return numbers(value).rjust(width)

    return np.array2string(array, threshold=most, formatter={"all": write})


def finite_numbers(values: object) -> Iterator[Number]:
    """Yield the finite numbers in nested lists and arrays. Anything else is skipped."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        yield from np.unique(values[np.isfinite(values)])
    elif isinstance(values, np.ndarray):
        yield from finite_numbers(list(values.ravel()))
    elif isinstance(values, list | tuple | range | set):
        for value in values:
            yield from finite_numbers(value)
    elif isinstance(values, INTEGERS) or (isinstance(values, FLOATS) and math.isfinite(values)):
        yield values


def is_integer(value: Number) -> bool:
    return isinstance(value, INTEGERS)


def decimal_of(value: Number) -> Decimal:
    whole = int(value)
    if is_integer(value) or (value == whole and abs(whole) < LARGEST_PLAIN):
        return Decimal(whole)  # every digit: float32 would print 123456792 as 123456790
    return Decimal(str(value))


def is_plain(value: Decimal) -> bool:
    return value == 0 or SMALLEST_PLAIN <= abs(value) < LARGEST_PLAIN


def is_short(value: Decimal) -> bool:
    """Whether it is such as 0.125 or 1000.25, which people type and want to see in full."""
    _, digits, exponent = value.as_tuple()
    return len(digits) <= {-1: 6, -2: 6, -3: 5}.get(int(exponent), 0)
