"""Names in a chart: how they are folded and measured, and where they go beside their points."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from composite_index.arrays import Floats
from composite_index.phrases import cell_width, printable, shortened
from composite_index.report.charts.plots.plot import INK, LABEL_SIZE, POINTS_PER_INCH, WIDTH, Note, Plot

# As shares of the type size. Measuring each name would take a renderer, and most of the drawing time.
CHARACTER_WIDTH = 0.62
LINE_HEIGHT = 1.2
LINE_INCHES = LINE_HEIGHT * LABEL_SIZE / POINTS_PER_INCH

ROW_NAME_WIDTH = 34  # characters on a line; with a number after them, these take half of the width
MOST_ROW_NAME_LINES = 5  # a survey's whole question fits
ROW_NAME_PADDING = 0.2  # inches
AIR_BETWEEN_NAMES = 0.25  # of a line; with more, the 50 states would not fit a printed page

POINT_NAME_WIDTH = 26  # characters on a line; about a third of the chart's width
MOST_POINT_NAME_LINES = 3
GAP_BESIDE_POINT = 4  # points, between a dot and its name
DOT_RADIUS = 2.2  # points
MOST_DOTS_KEPT_CLEAR = 100  # among more dots than this, no name would find a place
ALIGNMENT_BY_SIDE = {-1: "right", 0: "center", 1: "left"}


def short_name(name: str, width: int) -> str:
    """Cut in the middle, since long names often differ only at one end."""
    name = printable(name)
    if len(name) <= width:
        return name
    head = width // 2
    tail = width - head
    return shortened(name, head) + name[-tail:]


def folded_name(name: str, width: int, most_lines: int) -> str:
    """A name on as many lines as it needs. One that needs too many loses its middle lines."""
    name = printable(name)
    if cell_width(name) <= width:
        return name
    characters = max(2, width * len(name) // cell_width(name))  # fewer, in a script whose characters are wide
    lines = textwrap.wrap(name, characters)
    if len(lines) > most_lines:
        ending = textwrap.wrap(name[::-1], characters - 1)[0][::-1]
        lines[most_lines - 1 :] = [f"…{ending}"]
    return "\n".join(lines)


def line_count(text: str) -> int:
    """The lines of a folded name."""
    return text.count("\n") + 1


def text_inches(text: str) -> float:
    """About how wide a label is."""
    return max(map(cell_width, text.split("\n"))) * CHARACTER_WIDTH * LABEL_SIZE / POINTS_PER_INCH


def row_names(names: Sequence[str]) -> list[str]:
    """Names as they stand down the left of a chart."""
    return [folded_name(name, ROW_NAME_WIDTH, MOST_ROW_NAME_LINES) for name in names]


def margin_for(labels: Sequence[str]) -> float:
    """The left margin that has room for these labels."""
    return min(WIDTH / 2, max(map(text_inches, labels)) + ROW_NAME_PADDING)


class _Box(NamedTuple):
    """A rectangle, in points from the foot of the left axis."""

    left: float
    bottom: float
    right: float
    top: float

    def overlaps(self, other: "_Box") -> bool:
        overlaps_across = self.left < other.right and other.left < self.right
        return overlaps_across and self.bottom < other.top and other.bottom < self.top


class Labeller:
    """Puts each name on the first side of its point where it fits, and leaves it off if it fits on none.

    No name will hide one of the `dots`, if they are few.
    """

    def __init__(self, plot: Plot, *dots: Floats) -> None:
        self._plot = plot
        self._width, self._height = (inches * POINTS_PER_INCH for inches in plot.inner_size)
        self._taken: list[_Box] = []
        for points in dots:
            if len(points) <= MOST_DOTS_KEPT_CLEAR:
                for x, y in (self._position(*point) for point in points.tolist()):
                    self._taken.append(_Box(x - DOT_RADIUS, y - DOT_RADIUS, x + DOT_RADIUS, y + DOT_RADIUS))

    def add(self, name: str, x: float, y: float, colour: str = INK) -> None:
        """Names the point (x, y), if there is room. Earlier names have the first choice."""
        text = folded_name(name, POINT_NAME_WIDTH, MOST_POINT_NAME_LINES)
        width = text_inches(text) * POINTS_PER_INCH
        height = line_count(text) * LINE_HEIGHT * LABEL_SIZE
        across, up = self._position(x, y)
        for side_x, side_y in self._sides(across):
            shift, rise = side_x * GAP_BESIDE_POINT, side_y * (height / 2 + GAP_BESIDE_POINT)
            left = across + shift + (side_x - 1) * width / 2
            bottom = up + rise - height / 2
            box = _Box(left, bottom, left + width, bottom + height)
            if self._is_free(box):
                self._taken.append(box)
                note = Note(x, y, text, colour, align=ALIGNMENT_BY_SIDE[side_x], offset=(shift, rise), is_backed=True)
                self._plot.marks.append(note)
                return

    def _position(self, x: float, y: float) -> tuple[float, float]:
        return float(self._plot.x.share(x)) * self._width, float(self._plot.y.share(y)) * self._height

    def _sides(self, across: float) -> list[tuple[int, int]]:
        """The eight sides of a point as steps across and up, best first: the chart is emptier towards its edge."""
        outward = 1 if across > self._width / 2 else -1
        inward = -outward
        return [(outward, 0), (0, 1), (0, -1), (inward, 0), (outward, 1), (outward, -1), (inward, 1), (inward, -1)]

    def _is_free(self, box: _Box) -> bool:
        is_inside = box.left >= 0 and box.bottom >= 0 and box.right <= self._width and box.top <= self._height
        return is_inside and not any(box.overlaps(other) for other in self._taken)
