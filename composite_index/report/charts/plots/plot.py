"""A chart as data: two axes, and marks between them in the axes' units."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints

# After Okabe and Ito's palette for colour-blind readers.
BLUE = "#0072B2"
ORANGE = "#B84A00"
GREY = "#9AA3AB"
PALE_GREY = "#E4E7EB"
INK = "#1F2933"
WHITE = "#FFFFFF"

POINTS_PER_INCH = 72
TYPE_SIZE = 10.0
LABEL_SIZE = 9.0
WIDTH = 6.0  # the text of a printed page
# Margins are fixed, because a layout engine would draw everything twice and move the labels.
LEFT_MARGIN = 0.75  # numbers and the axis's title
RIGHT_MARGIN = 0.15
BOTTOM_MARGIN = 0.55
TOP_MARGIN = 0.35  # the chart's title
KEY_MARGIN = 0.1  # to the left of a key, and below it
COLOUR_BAR_BOTTOM = 0.45
COLOUR_BAR_HEIGHT = 0.15
COLOUR_BAR_TICKS = (-1, -0.5, 0, 0.5, 1)

MOST_TICKS = 7  # room for numbers of six digits
TICK_STEPS = (1, 2, 5, 10)  # times a power of ten
PLAIN_SIZES = (1e-4, 1e6)  # beyond these, a tick's number has an exponent, or it would not fit the margin
CROWDED_DOTS = 200  # from here on dots are small and faint, so that their density shows

Numbers = Floats | Ints | Sequence[float]


class Axis(NamedTuple):
    """The values at the left and the right of a plot, or at its foot and its head, and what is written along it."""

    start: float
    end: float
    ticks: Numbers
    labels: Sequence[str]
    title: str = ""
    is_named: bool = False  # its labels are names, in smaller type and with no tick marks

    def share(self, values: Numbers | float) -> Floats:
        """Return how far along the axis these values are, from 0 to 1."""
        shares: Floats = (np.asarray(values, float) - self.start) / (self.end - self.start)
        return shares


class Line(NamedTuple):
    """A line through points, which is broken at each NaN."""

    x: Numbers
    y: Numbers
    colour: str
    width: float
    alpha: float = 1.0
    is_dashed: bool = False


class Dots(NamedTuple):
    """A dot at each point."""

    x: Numbers
    y: Numbers
    colour: str
    diameter: float
    alpha: float = 1.0
    is_hollow: bool = False


class Bars(NamedTuple):
    """Level bars from x = 0, each one unit of y thick."""

    y: Numbers
    lengths: Numbers
    colours: Sequence[str]


class Cells(NamedTuple):
    """Correlations as squares from red to blue, around whole x and y, with a bar of the colours below the plot."""

    values: Floats


class Note(NamedTuple):
    """Text at a point, or a little way from it."""

    x: float
    y: float
    text: str
    colour: str = INK
    size: float = LABEL_SIZE
    align: str = "center"
    offset: tuple[float, float] = (0, 0)  # points, to the right and up
    is_backed: bool = False  # with white, since it may cover other marks


Mark = Line | Dots | Bars | Cells | Note


class Plot(NamedTuple):
    """A whole chart but for its title. Later marks cover earlier ones."""

    height: float
    x: Axis
    y: Axis
    marks: list[Mark]
    left: float = LEFT_MARGIN
    bottom: float = BOTTOM_MARGIN
    key: str = ""  # lines of text at the very bottom, for which `bottom` has room

    @property
    def inner_size(self) -> tuple[float, float]:
        """The width and the height between the margins."""
        return WIDTH - self.left - RIGHT_MARGIN, self.height - self.bottom - TOP_MARGIN

    def rule_at_x(self, x: float, colour: str, width: float) -> None:
        """Add a line from the foot to the head."""
        self.marks.append(Line([x, x], [self.y.start, self.y.end], colour, width))

    def rule_at_y(self, y: float, colour: str, width: float, is_dashed: bool = False) -> None:
        """Add a line from side to side."""
        self.marks.append(Line([self.x.start, self.x.end], [y, y], colour, width, is_dashed=is_dashed))


def _tick_text(value: float, step: float, largest: float) -> str:
    step_digits = math.floor(math.log10(step))
    if PLAIN_SIZES[0] <= largest <= PLAIN_SIZES[1]:
        return f"{value:z.{max(0, -step_digits)}f}".replace("-", "−")
    digits = math.floor(math.log10(largest)) - step_digits + 1
    return f"{value:z.{max(1, digits)}g}".replace("-", "−")


def number_axis(start: float, end: float, title: str, whole: bool = False, most_ticks: int = MOST_TICKS) -> Axis:
    """Return an axis with ticks at round numbers, or at `whole` ones. It may run backwards."""
    low, high = sorted((start, end))
    least_step = max((high - low) / most_ticks, 1.0 if whole else 0.0)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(multiple * power for multiple in TICK_STEPS if multiple * power >= least_step)
    ticks = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(start, end, ticks, [_tick_text(tick, step, max(-low, high)) for tick in ticks], title)


def span_of(values: Numbers, margin: float = 0.05) -> tuple[float, float]:
    """Return the lowest and the highest value, gaps aside, each moved out by a share of their distance."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = margin * ((high - low) or abs(high) or 1.0)
    return low - room, high + room


def separate_lines(x: Floats, y: Floats, colour: str, width: float, alpha: float) -> Line:
    """Return many lines as one mark. Each is a row of `x` and of `y`."""
    breaks = np.full((len(y), 1), np.nan)
    x = np.broadcast_to(x, y.shape)
    return Line(np.hstack([x, breaks]).ravel(), np.hstack([y, breaks]).ravel(), colour, width, alpha)


def scatter(x: Floats | Ints, y: Floats, colour: str = BLUE) -> Dots:
    """Return dots whose size suits their number."""
    return Dots(x, y, colour, 2.5, 0.4) if len(x) >= CROWDED_DOTS else Dots(x, y, colour, 4.5, 0.85)
