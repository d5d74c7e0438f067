"""The fonts and settings of every figure, and a chart as a figure or as a file's bytes."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from composite_index.report.charts.drawing.loading import quietly
from composite_index.report.charts.plots.plot import GREY, INK, TYPE_SIZE

DOTS_PER_INCH = 150  # sharp enough to print
_SETTINGS_LOCK = threading.RLock()  # matplotlib has one set of settings for all threads

# Scripts that matplotlib's own font lacks, and the fonts that cover them on Linux, and on Windows and macOS.
NOTO_SCRIPTS = (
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
    "CJK JP",
)
SYSTEM_FONTS = ("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "PingFang SC", "Arial Unicode MS")


@cache
def _fonts() -> list[str]:
    """The default font, and then whichever are installed for the scripts that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    wanted = [*(f"Noto Sans {script}" for script in NOTO_SCRIPTS), *SYSTEM_FONTS]
    return ["DejaVu Sans", *(name for name in wanted if name in installed), "sans-serif"]


@contextmanager
def _styled() -> Iterator[None]:
    """Our settings over matplotlib's defaults, for the time being. The user's own neither count nor change."""
    defaults = matplotlib.rcParamsDefault
    style: Any = {name: defaults[name] for name in defaults if name != "backend"}  # a backend would not be put back
    style |= {
        "font.family": _fonts(),
        "font.size": TYPE_SIZE,
        "text.parse_math": False,  # a $ in a name is a dollar
        "text.usetex": False,
        "text.color": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "svg.fonttype": "none",  # text stays text, so a browser draws any script
        "svg.hashsalt": "cindex",  # the same ids in every run
    }
    with _SETTINGS_LOCK, quietly(), matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def figure_of(draw: Callable[[], Figure], title: str) -> Figure:
    """Draws a chart in our style, under its title."""
    with _styled():
        figure = draw()
        figure.axes[0].set_title(title, loc="left", fontweight="bold")
    return figure


def rendered(draw: Callable[[], Figure], kind: str, title: str = "") -> bytes:
    """A chart as "svg" or "png". It carries no date or version, so the same chart gives the same bytes."""
    figure = figure_of(draw, title)
    omitted = ["Software"] if kind == "png" else ["Date", "Creator", "Format", "Type"]
    stream = io.BytesIO()
    with _styled():
        figure.savefig(stream, format=kind, dpi=DOTS_PER_INCH, metadata=dict.fromkeys(omitted))
    return stream.getvalue()
