"""Reads GeoJSON and TopoJSON.

GDAL is not used for these: it fetches the address in a linked "crs", parses a topology again for each layer, and
takes longer to import than all the rest of a map takes to draw.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson
import shapely

from composite_index.arrays import Floats
from composite_index.errors import DataError
from composite_index.maps.layers import (
    MOST_FEATURES,
    MOST_LAYERS,
    MOST_VERTICES,
    Layer,
    Shapes,
    check_size,
    property_text,
)

Json = dict[str, Any]

MOST_PROPERTY_CELLS = 50_000_000  # features times properties, which need not be the same in each feature
_RING_VERTICES = 4  # the fewest that a closed ring can have
_LARGEST_SCREEN = 5_000  # pixels; a map in metres or feet has far larger coordinates
_CRS_CODE = re.compile(r"(EPSG|ESRI)\b.*?(\d+)$", re.IGNORECASE)


def json_layers(source: str, name: str, content: bytes) -> list[Layer]:
    """Return the layers of a GeoJSON or TopoJSON file. GeoJSON has one, which is called `name`."""
    check_size(source, content.count(b"["), MOST_VERTICES, "vertices")  # each is a list, and this spares parsing them
    try:
        document = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise DataError(
            f"{source} is not valid JSON in UTF-8 (line {error.lineno}: {error.msg}). Download or export it again."
        ) from None
    try:
        if document.get("type") == "Topology":
            return _topology_layers(source, document)
        if document.get("type") in ("FeatureCollection", "Feature"):
            features = document.get("features", [document])
            check_size(source, len(features), MOST_FEATURES, "shapes")
            shapes = _shapes([feature.get("geometry") for feature in features], "coordinates", _positions)
            return [Layer(name, _properties(source, features), shapes, _crs(document))]
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise DataError(f"{source}: some of its shapes are not written as the format asks. Export it again.") from None
    raise DataError(f"{source} is JSON, but neither GeoJSON with features nor TopoJSON. Export it as GeoJSON.")


def _crs(document: Json) -> str | None:
    """The code in the "crs" member that GeoJSON had before 2016. A link is never followed."""
    crs = document.get("crs")
    if not isinstance(crs, dict) or crs.get("type") != "name":
        return None
    match = _CRS_CODE.search(crs["properties"]["name"][:100])
    return f"{match[1].upper()}:{match[2]}" if match else None


def _properties(source: str, features: Sequence[Json]) -> dict[str, list[str]]:
    """Each property's values. The features' own ids are the property `id`, or `feature_id` if that is taken."""
    records = [feature.get("properties") or {} for feature in features]
    names = dict.fromkeys(chain.from_iterable(records))
    check_size(source, len(names) * len(records), MOST_PROPERTY_CELLS, "values of properties")
    properties = {name: [property_text(record.get(name)) for record in records] for name in names}
    ids = [property_text(feature.get("id")) for feature in features]
    if any(ids) and ids != properties.get("id"):
        return {"feature_id" if "id" in properties else "id": ids, **properties}
    return properties


def _polygons(geometry: Json | None, member: str) -> Iterator[list[Any]]:
    """The rings of each polygon in a geometry. Points and lines have none."""
    if not geometry:
        return
    if geometry.get("type") == "Polygon":
        yield geometry[member] or []
    elif geometry.get("type") == "MultiPolygon":
        yield from geometry[member] or []
    elif geometry.get("type") == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _polygons(part, member)


def _positions(positions: list[list[float]]) -> Floats:
    """Positions as an array of x and y, without any heights."""
    if set(map(len, positions)) != {2}:
        positions = [[position[0], position[1]] for position in positions]
    return np.fromiter(chain.from_iterable(positions), float).reshape(-1, 2)


def _shapes(geometries: Sequence[Json | None], member: str, vertices_of: Callable[[Any], Floats]) -> Shapes:
    """A multipolygon for each geometry. `vertices_of` reads one ring of its `member`."""
    rings = []
    polygon_of_ring = []
    feature_of_polygon: list[int] = []
    for feature, geometry in enumerate(geometries):
        for polygon in _polygons(geometry, member):
            if not polygon or not polygon[0]:
                continue
            for ring in filter(None, polygon):
                vertices = vertices_of(ring)
                if len(vertices) < _RING_VERTICES:  # simplified to nothing, but it still says where the place is
                    vertices = np.resize(vertices, (_RING_VERTICES, 2))
                rings.append(vertices)
                polygon_of_ring.append(len(feature_of_polygon))
            feature_of_polygon.append(feature)
    shapes = np.full(len(geometries), None, object)
    if rings:
        coordinates = np.concatenate(rings)
        if not np.isfinite(coordinates).all():
            raise ValueError("A coordinate is no number.")
        ring_of_vertex = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
        polygons = shapely.polygons(shapely.linearrings(coordinates, indices=ring_of_vertex), indices=polygon_of_ring)
        shapely.multipolygons(polygons, indices=feature_of_polygon, out=shapes)
    return shapes


def _arcs(topology: Json) -> list[Floats]:
    """Each arc's vertices. In a topology with a transform, they are stored as steps on a grid."""
    if not topology["arcs"]:
        return []
    lengths = np.array([len(arc) for arc in topology["arcs"]])
    starts = np.cumsum(lengths) - lengths
    vertices = _positions(list(chain.from_iterable(topology["arcs"])))
    transform = topology.get("transform")
    if transform:
        totals = np.cumsum(vertices, axis=0)
        before_arc = (totals - vertices)[starts]
        vertices = (totals - np.repeat(before_arc, lengths, axis=0)) * transform["scale"] + transform["translate"]
    if _is_for_a_screen(vertices) and not _crs(topology):
        vertices[:, 1] *= -1
    return [vertices[start : start + length] for start, length in zip(starts.tolist(), lengths.tolist(), strict=True)]


def _is_for_a_screen(vertices: Floats) -> bool:
    """Whether a topology was projected to pixels, as those made for D3 are. Its y then runs down."""
    beyond_the_poles = 91
    return bool(vertices[:, 1].max() > beyond_the_poles and np.abs(vertices).max() < _LARGEST_SCREEN)


def _topology_layers(source: str, topology: Json) -> list[Layer]:
    check_size(source, len(topology["objects"]), MOST_LAYERS, "layers")
    arcs = _arcs(topology)
    n_vertices = 0

    def ring_vertices(numbers: list[int]) -> Floats:
        nonlocal n_vertices
        pieces = [arcs[number] if number >= 0 else arcs[~number][::-1] for number in numbers]
        n_vertices += sum(map(len, pieces))  # a small file can use a long arc many times
        check_size(source, n_vertices, MOST_VERTICES, "vertices")
        return np.concatenate([pieces[0], *(piece[1:] for piece in pieces[1:])])  # each starts where the last ended

    layers = []
    for name, collection in topology["objects"].items():
        features = collection.get("geometries", [collection])
        check_size(source, len(features), MOST_FEATURES, "shapes")
        shapes = _shapes(features, "arcs", ring_vertices)
        layers.append(Layer(name, _properties(source, features), shapes, _crs(topology)))
    return layers
