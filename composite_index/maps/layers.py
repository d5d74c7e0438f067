"""What a boundary file holds, whatever its format, and how much of it may be read."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from composite_index.errors import DataError

Shapes: TypeAlias = NDArray[Any]  # of shapely geometries, with None for no shape

# A page can show far less than these, and more would take minutes and gigabytes.
MOST_BYTES = 500_000_000  # once unzipped
MOST_JSON_BYTES = 150_000_000  # parsing takes about twenty times as much memory
MOST_VERTICES = 10_000_000
MOST_FEATURES = 200_000
MOST_LAYERS = 100

SMALLER_FILE = "Use the publisher's generalised boundaries, or simplify these with mapshaper or QGIS."


class Layer(NamedTuple):
    """One set of features, such as the counties."""

    name: str
    properties: dict[str, list[str]]  # each feature's value as text; empty if it has none
    shapes: Shapes
    crs: str | None  # as pyproj reads it; None if the file doesn't say


class Boundaries(NamedTuple):
    """The layers of a file that hold areas."""

    source: str  # as messages name it
    layers: list[Layer]


def check_size(source: str, count: int, most: int, unit: str) -> None:
    """Refuse a file that has more than `most` of something."""
    if count > most:
        raise DataError(f"{source} has over {most:,} {unit}, which is the limit for a map. {SMALLER_FILE}")


def property_text(value: Any) -> str:
    """Return a property's value as a table would have it. A code that is stored as 536.0 is 536."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        if np.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() else str(value)
    return str(value) if isinstance(value, int) else ""
