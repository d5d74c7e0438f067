"""Reads shapefiles and GeoPackages, through pyogrio.

GDAL chooses a driver by a file's name and content, and takes some names for addresses. So it never gets the user's
path: it reads a copy under a fixed name, whose first bytes have been checked.
"""

import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Mapping
from typing import IO

import numpy as np
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from composite_index.errors import DataError
from composite_index.maps.layers import MOST_FEATURES, MOST_LAYERS, MOST_VERTICES, Layer, check_size, property_text

_BYTES_PER_VERTEX = 16  # two doubles


def gdal_layers(source: str, parts: Mapping[str, Callable[[], IO[bytes]]]) -> list[Layer]:
    """Return the layers of one data set. `parts` opens each of its files by extension, the main one first."""
    with tempfile.TemporaryDirectory(prefix="cindex-") as folder:
        for extension, opener in parts.items():
            with opener() as stream, open(os.path.join(folder, f"map{extension}"), "wb") as copy:
                shutil.copyfileobj(stream, copy)
        path = os.path.join(folder, f"map{next(iter(parts))}")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # GDAL remarks on rings and measures, which are mended or unused
                return _read_layers(source, path)
        except UnicodeDecodeError:
            raise DataError(
                f"{source}: its text is not in the encoding that it declares. Correct or delete its .cpg file."
            ) from None
        except (DataSourceError, DataLayerError, shapely.errors.ShapelyError):
            raise DataError(f"{source} is damaged or incomplete. Download or export it again.") from None


def _read_layers(source: str, path: str) -> list[Layer]:
    names = [name for name, geometry_type in pyogrio.list_layers(path) if geometry_type is not None]
    check_size(source, len(names), MOST_LAYERS, "layers")
    layers = []
    n_vertices = 0
    for name in names:
        check_size(source, pyogrio.read_info(path, layer=name)["features"], MOST_FEATURES, "shapes")
        meta, _, geometries, columns = pyogrio.raw.read(
            path, layer=name, force_2d=True, datetime_as_string=True, max_features=MOST_FEATURES + 1
        )
        n_vertices += sum(len(geometry) for geometry in geometries if geometry) // _BYTES_PER_VERTEX
        check_size(source, n_vertices, MOST_VERTICES, "vertices")
        properties = {
            str(field): [property_text(value) for value in column.tolist()]
            for field, column in zip(meta["fields"], columns, strict=True)
        }
        if meta["encoding"] != "UTF-8":
            properties = {field: _as_utf8(cells) for field, cells in properties.items()}
        with np.errstate(invalid="ignore"):
            shapes = shapely.from_wkb(geometries, on_invalid="fix")
        layers.append(Layer(name, properties, shapes, meta["crs"]))
    return layers


def _as_utf8(cells: list[str]) -> list[str]:
    """A shapefile that names no encoding is read as Latin-1, but today most of them are UTF-8."""
    try:
        return [cell.encode("latin-1").decode() for cell in cells]
    except UnicodeError:
        return cells
