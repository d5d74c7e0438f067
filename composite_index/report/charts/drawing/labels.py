"""Names in a chart: how they are shortened and measured, and where they go beside their points."""

import textwrap
from typing import NamedTuple

from matplotlib.axes import Axes

from composite_index.arrays import Floats
from composite_index.phrases import cell_width, printable, shortened
from composite_index.report.charts.drawing.style import INK

LABEL_SIZE = 9.0
POINTS_PER_INCH = 72
# As shares of the type size. Measuring each name would take a renderer, and most of the drawing time.
CHARACTER_WIDTH = 0.62
LINE_HEIGHT = 1.25
POINT_NAME_WIDTH = 26  # characters on a line; about a third of the chart's width
MOST_POINT_NAME_LINES = 3
GAP_BESIDE_POINT = 4  # points, between a dot and a name to its left or right
RISE_ABOVE_POINT = 0.8  # of a line's height, from a dot to the middle of a name above or below it
DOT_RADIUS = 3  # pixels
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


class _Box(NamedTuple):
    """A rectangle, in pixels."""

    left: float
    bottom: float
    right: float
    top: float

    def overlaps(self, other: "_Box") -> bool:
        overlaps_across = self.left < other.right and other.left < self.right
        return overlaps_across and self.bottom < other.top and other.bottom < self.top


class Labeller:
    """Puts each name on the first side of its point where it fits, and leaves it off if it fits on none.

    Make it once the axes have their limits. No name will hide one of the `dots`, if they are few.
    """

    def __init__(self, axes: Axes, *dots: Floats) -> None:
        self._axes = axes
        self._taken: list[_Box] = []
        axes.autoscale_view()
        for points in dots:
            if len(points) <= MOST_DOTS_KEPT_CLEAR:
                for x, y in axes.transData.transform(points):
                    self._taken.append(_Box(x - DOT_RADIUS, y - DOT_RADIUS, x + DOT_RADIUS, y + DOT_RADIUS))

    def add(self, name: str, x: float, y: float, colour: str = INK) -> None:
        """Names the point (x, y), if there is room. Earlier names have the first choice."""
        text = folded_name(name, POINT_NAME_WIDTH, MOST_POINT_NAME_LINES)
        dpi = self._axes.figure.dpi
        width = text_inches(text) * dpi
        height = line_count(text) * LINE_HEIGHT * LABEL_SIZE / POINTS_PER_INCH * dpi
        gap = GAP_BESIDE_POINT / POINTS_PER_INCH * dpi
        pixel_x, pixel_y = self._axes.transData.transform((x, y))
        for side_x, side_y in self._sides(pixel_x):
            left = pixel_x + side_x * gap + (side_x - 1) * width / 2
            bottom = pixel_y + side_y * height * RISE_ABOVE_POINT - height / 2
            box = _Box(left, bottom, left + width, bottom + height)
            if not self._is_free(box):
                continue
            self._taken.append(box)
            rise = (bottom + height / 2 - pixel_y) * POINTS_PER_INCH / dpi
            self._axes.annotate(
                text,
                (x, y),
                xytext=(GAP_BESIDE_POINT * side_x, rise),
                textcoords="offset points",
                ha=ALIGNMENT_BY_SIDE[side_x],
                va="center",
                size=LABEL_SIZE,
                color=colour,
                bbox={"facecolor": "white", "alpha": 0.7, "edgecolor": "none", "pad": 0.3},
            )
            return

    def _sides(self, pixel_x: float) -> list[tuple[int, int]]:
        """The eight sides of a point as steps across and up, best first: the chart is emptier towards its edge."""
        frame = self._axes.bbox
        outward = 1 if pixel_x > (frame.x0 + frame.x1) / 2 else -1
        inward = -outward
        return [(outward, 0), (0, 1), (0, -1), (inward, 0), (outward, 1), (outward, -1), (inward, 1), (inward, -1)]

    def _is_free(self, box: _Box) -> bool:
        frame = self._axes.bbox
        is_inside = frame.contains(box.left, box.bottom) and frame.contains(box.right, box.top)
        return is_inside and not any(box.overlaps(other) for other in self._taken)
