"""Draws the charts with matplotlib, in colours from Okabe and Ito's palette for colour-blind readers."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

# Its notes on caches and fonts, some made on import, would have cron send mail.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from composite_index.arrays import Floats, Ints
from composite_index.phrases import cell_width, printable, shortened

BLUE, ORANGE, GREY, INK = "#0072B2", "#B84A00", "#9AA3AB", "#1F2933"
_WIDTH = 6.0  # inches
_LABEL = 9.0  # points
_SCRIPTS = (
    "CJK SC",
    "Devanagari",
    "Bengali",
    "Tamil",
    "Telugu",
    "Gujarati",
    "Kannada",
    "Malayalam",
    "Gurmukhi",
    "Oriya",
    "Sinhala",
    "Thai",
    "Khmer",
    "Myanmar",
    "Ethiopic",
    "Arabic",
)
_SYSTEM_FONTS = ("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "PingFang SC", "Arial Unicode MS")


@cache
def _fonts() -> list[str]:
    """matplotlib's own font, and then whichever are installed for the scripts that it lacks."""
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    wanted = [*(f"Noto Sans {script}" for script in _SCRIPTS), "Noto Sans CJK JP", *_SYSTEM_FONTS]
    return ["DejaVu Sans", *(name for name in wanted if name in installed), "sans-serif"]


@contextmanager
def _styled() -> Iterator[None]:
    style: Any = {
        "font.family": _fonts(),
        "font.size": 10,
        "text.parse_math": False,  # a $ in a name is a dollar
        "text.usetex": False,
        "text.color": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "svg.fonttype": "none",  # text stays text, so a browser draws any script
        "svg.hashsalt": "cindex",
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def figure_of(draw: Callable[[], Figure], title: str) -> Figure:
    with _styled():
        figure = draw()
        figure.axes[0].set_title(title, loc="left", fontweight="bold")
    return figure


def rendered(draw: Callable[[], Figure], kind: str, title: str = "") -> bytes:
    figure, out = figure_of(draw, title), io.BytesIO()
    with _styled():
        metadata = {"Software": None} if kind == "png" else dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(out, format=kind, dpi=150, metadata=metadata)
    return out.getvalue()


def _short(name: str, width: int = 26) -> str:
    """Cut in the middle, since long names often differ only at one end."""
    name = printable(name)
    return name if len(name) <= width else f"{shortened(name, width // 2)}{name[-(width - width // 2) :]}"


def _inches(text: str) -> float:
    return cell_width(text) * 0.62 * _LABEL / 72


def _canvas(
    height: float, x: str = "", y: str = "", names: Sequence[str] = (), bottom: float = 0.55, right: float = 0.15
) -> tuple[Figure, Axes]:
    """Margins are fixed here, because a layout engine would draw everything twice and move the labels."""
    figure = Figure(figsize=(_WIDTH, height))
    left = min(_WIDTH / 2, max(map(_inches, names)) + 0.2) if names else 0.75
    axes = figure.add_axes((left / _WIDTH, bottom / height, 1 - (left + right) / _WIDTH, 1 - (bottom + 0.35) / height))
    axes.set(xlabel=x, ylabel=y)
    return figure, axes


class _Labeller:
    """Puts each name on the first side of its point where it fits, and leaves it off if it fits on none."""

    def __init__(self, axes: Axes, *dots: Floats) -> None:
        self.axes, self.taken = axes, list[tuple[float, float, float, float]]()
        axes.autoscale_view()
        for few in (points for points in dots if len(points) <= 100):  # a name must not hide one of a few points
            self.taken += [(x - 3, y - 3, x + 3, y + 3) for x, y in axes.transData.transform(few)]

    def add(self, name: str, x: float, y: float, colour: str = INK) -> None:
        text, dpi = _short(name), self.axes.figure.dpi
        width, height, gap = _inches(text) * dpi, 1.25 * _LABEL / 72 * dpi, 4 / 72 * dpi
        (across, up), frame = self.axes.transData.transform((x, y)), self.axes.bbox
        outward = 1 if across > (frame.x0 + frame.x1) / 2 else -1
        for dx, dy in (
            (outward, 0),
            (0, 1),
            (0, -1),
            (-outward, 0),
            (outward, 1),
            (outward, -1),
            (-outward, 1),
            (-outward, -1),
        ):
            left, low = (
                across + dx * gap + (dx - 1) * width / 2,
                up + dy * height * 0.8 - height / 2,
            )
            box = (left, low, left + width, low + height)
            inside = frame.contains(*box[:2]) and frame.contains(*box[2:])
            if inside and not any(
                box[0] < other[2] and other[0] < box[2] and box[1] < other[3] and other[1] < box[3]
                for other in self.taken
            ):
                self.taken.append(box)
                offset = (4 * dx, (low + height / 2 - up) * 72 / dpi)
                self.axes.annotate(
                    text,
                    (x, y),
                    xytext=offset,
                    textcoords="offset points",
                    ha=("center", "left", "right")[dx],
                    va="center",
                    size=_LABEL,
                    color=colour,
                    bbox={"facecolor": "white", "alpha": 0.7, "edgecolor": "none", "pad": 0.3},
                )
                return


def _dots(axes: Axes, x: Floats | Ints, y: Floats, colour: str = BLUE) -> None:
    few = len(x) < 200
    axes.plot(
        x,
        y,
        "o",
        markersize=4.5 if few else 2.5,
        alpha=0.85 if few else 0.4,
        color=colour,
        markeredgewidth=0,
        rasterized=len(x) > 800,
    )


def scree(values: Floats, count: int, mean: float) -> Figure:
    figure, axes = _canvas(3.6, "Component", "Eigenvalue")
    numbers = np.arange(1, len(values) + 1)
    axes.axhline(mean, color=GREY, linestyle="--", linewidth=1)
    axes.plot(numbers, values, "o-", color=BLUE, markerfacecolor="white", linewidth=1.2, clip_on=False)
    axes.plot(numbers[:count], values[:count], "o", color=BLUE, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    return figure


def plane(
    titles: Sequence[str],
    points: Floats | None = None,
    namer: Callable[[int], str] = str,
    arrows: Floats | None = None,
    arrow_names: Sequence[str] = (),
) -> Figure:
    """The first two components, with scores as points, loadings as lines, or both."""
    figure, axes = _canvas(5.0, *titles[:2])  # type: ignore[arg-type]
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.axvline(0, color=GREY, linewidth=0.6)
    if points is not None:
        _dots(axes, points[:, 0], points[:, 1])
    tips = np.empty((0, 2)) if arrows is None else arrows
    if arrows is not None:
        if points is not None:
            tips = arrows * 0.8 * np.abs(points).max() / np.abs(arrows).max()
        axes.add_collection(LineCollection([[(0, 0), tip] for tip in tips], colors=ORANGE, linewidths=1, alpha=0.7))
        _dots(axes, tips[:, 0], tips[:, 1], ORANGE)
    axes.margins(0.12 if arrows is None else 0.3, 0.08)
    labeller = _Labeller(axes, *(dots for dots in (points, tips) if dots is not None))
    for at, name in enumerate(arrow_names):
        labeller.add(name, tips[at, 0], tips[at, 1], ORANGE)
    if points is not None:
        outermost = np.argsort(-np.hypot(*(points / (points.std(axis=0) + 1e-12)).T), kind="stable")
        for at in outermost[: 6 if arrows is not None else 30 if len(points) <= 60 else 14]:
            labeller.add(namer(at), points[at, 0], points[at, 1])
    return figure


def outliers(rows: Ints, distances: Floats, limit: float, namer: Callable[[int], str]) -> Figure:
    figure, axes = _canvas(3.6, "Row", "Mahalanobis distance")
    axes.axhline(limit, color=ORANGE, linestyle="--", linewidth=1)
    _dots(axes, rows, distances)
    axes.set_ylim(0, 1.1 * max(limit, distances.max()))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    labeller = _Labeller(axes)
    for at in np.argsort(-distances, kind="stable")[: np.clip(np.sum(distances > limit), 3, 10)]:
        labeller.add(namer(at), rows[at], distances[at])
    return figure


def heat_map(correlation: Floats, names: Sequence[str]) -> Figure:
    count = len(names)
    labels = [f"{_short(name, 22)} {at + 1}" for at, name in enumerate(names)]
    figure, axes = _canvas(1.5 + max(3.2, 0.15 * count), names=labels, bottom=1.1)
    mesh = axes.imshow(correlation, cmap="RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="none")
    axes.set_yticks(range(count), labels, size=_LABEL)
    ticks = range(count) if count <= 15 else [0, *range(4, count, 5)]
    axes.set_xticks(ticks, [str(at + 1) for at in ticks], size=_LABEL)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if count <= 10:
        for (row, column), value in np.ndenumerate(correlation):
            axes.text(
                column,
                row,
                f"{value:z.2f}",
                ha="center",
                va="center",
                size=8,
                color="white" if abs(value) > 0.6 else INK,
            )
    frame, height = axes.get_position(), figure.get_figheight()
    figure.colorbar(
        mesh,
        figure.add_axes((frame.x0, 0.45 / height, frame.width, 0.15 / height)),
        orientation="horizontal",
        ticks=[-1, -0.5, 0, 0.5, 1],
    )
    return figure


def _named_rows(names: Sequence[str], x: str) -> tuple[Figure, Axes]:
    labels = [_short(name, 36) for name in names]
    figure, axes = _canvas(1.1 + 0.21 * len(labels), x, names=labels)
    axes.set_yticks(range(len(labels)), labels, size=_LABEL)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params("y", length=0)
    axes.grid(axis="x", color="#E4E7EB")
    axes.set_axisbelow(True)
    return figure, axes


def bars(names: Sequence[str], values: Floats) -> Figure:
    figure, axes = _named_rows(names, "Weight")
    axes.barh(range(len(names)), values, 0.7, color=[BLUE if value >= 0 else ORANGE for value in values])
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    return figure


def intervals(ranks: Ints, best: Ints, worst: Ints, names: Sequence[str] | None) -> Figure:
    if names:
        figure, axes = _named_rows(names, "Rank (1 is the highest index)")
        axes.hlines(range(len(names)), best, worst, color=BLUE, linewidth=4, alpha=0.4)
        axes.plot(ranks, range(len(names)), "o", color=BLUE, markersize=5)
    else:
        figure, axes = _canvas(4.5, "Rank (1 is the highest index)", "Rank in the draws")
        axes.vlines(ranks, best, worst, color=BLUE, linewidth=0.7, alpha=0.5)
        axes.plot(ranks, ranks, color=INK, linewidth=1)
        axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    return figure


def trends(periods: Sequence[str], lines: Floats, mean: Floats, namer: Callable[[int], str]) -> Figure:
    """`lines` run from the highest region in the last period to the lowest."""
    figure, axes = _canvas(4.5, y="Index")
    places = np.arange(len(periods))
    axes.plot(places, lines.T, color=GREY, linewidth=0.6, alpha=0.6, marker="." if len(periods) < 3 else "")
    axes.plot(places, mean, "o-", color=BLUE, linewidth=2.2, markersize=4)
    ticks = places[:: len(periods) * (max(map(len, periods)) + 2) // 48 + 1]
    axes.set_xticks(ticks, [_short(periods[at], 12) for at in ticks])
    axes.set_xlim(-0.03 * len(periods), 1.4 * (len(periods) - 1) + 0.3)
    labeller, last = _Labeller(axes), int(np.flatnonzero(~np.isnan(lines[0]))[-1])
    for at in sorted({0, len(lines) - 1} | set(range(len(lines)) if len(lines) < 20 else ())):
        axes.plot(places, lines[at], color=INK, linewidth=0.8)
        labeller.add(namer(at), last, lines[at, last])
    labeller.add("Mean", last, mean[last], BLUE)
    return figure
