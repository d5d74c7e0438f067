"""Opens a boundary file. Its first bytes say what it is, and only that local file and its companions are read."""

import codecs
import gc
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import shapely

from composite_index.errors import DataError
from composite_index.maps.json_formats import json_layers
from composite_index.maps.layers import (
    MOST_BYTES,
    MOST_FEATURES,
    MOST_JSON_BYTES,
    MOST_LAYERS,
    Boundaries,
    Layer,
    check_size,
)

Opener = Callable[[], IO[bytes]]

FORMATS = "GeoJSON, TopoJSON, a shapefile (.shp or .zip) or a GeoPackage"
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_ZIPPED_EXTENSIONS = (".shp", ".gpkg", ".geojson", ".topojson", ".json")
_HEAD_BYTES = 1024
_ZIP_START = b"PK"
_SHAPEFILE_START = b"\x00\x00\x27\x0a"
_SQLITE_START = b"SQLite format 3\x00"
_APPLICATION_ID = slice(68, 70)  # of an SQLite file; a GeoPackage has GPKG, GP10 or GP11
_AREA_DIMENSIONS = 2


def map_files(path: str) -> list[str]:
    """Return the files that make up the map at `path`. A shapefile has several, which differ in their extension."""
    folder, name = os.path.split(path)
    if _extension(name) != ".shp" or not os.path.isfile(path):
        return [path]
    companions = _companions(name, os.listdir(folder or "."))
    return [path, *(os.path.join(folder, companion) for companion in companions)]


def read_boundaries(path: str) -> Boundaries:
    """Return the layers of areas in a boundary file."""
    if not os.path.isfile(path):
        problem = "it is not a file" if os.path.exists(path) else "there is no such file"
        raise DataError(f"--map {path}: {problem}. Name a file on this computer: {FORMATS}.")
    try:
        layers = _zipped_layers(path) if _head(_opener(path)).startswith(_ZIP_START) else _own_layers(path)
    except OSError as error:
        raise DataError(f"--map {path}: {error.strerror or error}. Check the file.") from None
    check_size(path, len(layers), MOST_LAYERS, "layers")
    if not any(len(layer.shapes) for layer in layers):
        raise DataError(f"{path} holds no shapes. Use a file of the places' boundaries.")
    with_areas = [layer for layer in layers if (shapely.get_dimensions(layer.shapes) == _AREA_DIMENSIONS).any()]
    if not with_areas:
        raise DataError(f"{path} holds no areas, and points or lines can't be shaded. Use a file of polygons.")
    for layer in with_areas:
        check_size(path, len(layer.shapes), MOST_FEATURES, "shapes")
    return Boundaries(path, with_areas)


def _extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _companions(shapefile: str, names: Iterable[str]) -> list[str]:
    """The other parts of a shapefile, among these names."""
    stem = os.path.splitext(shapefile)[0]
    same_stem = [name for name in names if name != shapefile and os.path.splitext(name)[0] == stem]
    return [name for name in same_stem if _extension(name) in SHAPEFILE_PARTS]


def _opener(path: str) -> Opener:
    return lambda: open(path, "rb")


def _head(opener: Opener) -> bytes:
    with opener() as stream:
        return stream.read(_HEAD_BYTES)


def _own_layers(path: str) -> list[Layer]:
    main, *companions = map_files(path)
    if os.path.isfile(f"{path}-wal"):  # a GeoPackage that is open in QGIS has its latest edits there
        companions.append(f"{path}-wal")
    check_size(path, sum(map(os.path.getsize, [main, *companions])), MOST_BYTES, "bytes")
    others = {_extension(name): _opener(name) for name in companions}
    return _layers(path, main, _opener(main), others)


def _zipped_layers(path: str) -> list[Layer]:
    try:
        with zipfile.ZipFile(path) as archive:
            # macOS adds a hidden twin of each file.
            names = [name for name in archive.namelist() if not os.path.basename(name).startswith(".")]
            mains = _main_members(path, names)
            members = {main: _companions(main, names) if _extension(main) == ".shp" else [] for main in mains}
            n_bytes = sum(archive.getinfo(name).file_size for main in mains for name in (main, *members[main]))
            check_size(path, n_bytes, MOST_BYTES, "bytes once unzipped")
            layers = []
            for main, companions in members.items():
                others: dict[str, Opener] = {_extension(name): partial(archive.open, name) for name in companions}
                layers += _layers(f"{path} ({main})", main, partial(archive.open, main), others)
            return layers
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # the last, for a password or a rare compression
        raise DataError(f"{path} can't be unzipped. Download it again, or unzip it and name its .shp file.") from None


def _main_members(path: str, names: list[str]) -> list[str]:
    """The maps in an archive: those of one format, since a .json beside a shapefile is only its description."""
    for extension in _ZIPPED_EXTENSIONS:
        mains = [name for name in names if _extension(name) == extension]
        if mains:
            check_size(path, len(mains), MOST_LAYERS, "layers")
            return mains
    raise DataError(f"{path} has no map in it. Use {FORMATS}.")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Each vertex becomes a list, and Python's search for cycles among them would take longer than the parsing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _layers(source: str, file_name: str, main: Opener, companions: dict[str, Opener]) -> list[Layer]:
    name = os.path.splitext(os.path.basename(file_name))[0]
    head = _head(main)
    if head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        with main() as stream:
            content = stream.read(MOST_JSON_BYTES + 1)
        check_size(source, len(content), MOST_JSON_BYTES, "bytes of JSON")
        with _collector_paused():
            return json_layers(source, name, content.removeprefix(codecs.BOM_UTF8))
    is_geopackage = head.startswith(_SQLITE_START) and head[_APPLICATION_ID] == b"GP"
    if not is_geopackage and not head.startswith(_SHAPEFILE_START):
        raise DataError(f"{source} is not a boundary file that can be read. Use {FORMATS}.")

    from composite_index.maps.gdal_formats import gdal_layers  # pyogrio is slow to import

    if is_geopackage:
        return gdal_layers(source, {".gpkg": main, **companions})
    for extension in (".shx", ".dbf"):
        if extension not in companions:
            raise DataError(
                f"{source}: a shapefile is several files, and {name}{extension} is not beside this one. "
                "Keep them in one folder or one .zip, and name the .shp or the .zip."
            )
    return [layer._replace(name=name) for layer in gdal_layers(source, {".shp": main, **companions})]
