"""Turns a layer's shapes into valid areas in longitude and latitude, cut at the 180th meridian."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.maps.layers import Layer, Shapes

HALF_TURN, TURN, POLE = 180.0, 360.0, 90.0  # degrees
_OVERSHOOT = 0.01  # degrees; rounding takes some files a little past a pole or the 180th meridian
_SPECK = 1e-5  # degrees, about a metre: the radius that is given to an area with no extent
# WGS 84, NAD83, ETRS89 and SIRGAS 2000 agree to a metre or two, so they need no conversion.
_AS_WGS84 = ("EPSG:4326", "OGC:CRS84", "EPSG:4269", "EPSG:4258", "EPSG:4674")


class Areas(NamedTuple):
    """A polygon or a multipolygon for each place, or None."""

    shapes: Shapes
    in_degrees: bool  # if not, the file doesn't say where on the earth they are


def areas_of(layer: Layer, source: str) -> Areas:
    """Return the area of each of a layer's features."""
    parts, features = polygons_of(layer.shapes)
    if not np.isfinite(shapely.get_coordinates(parts)).all():
        raise DataError(f"{source} has coordinates that are not numbers. Export it again.")
    parts, in_degrees = _in_degrees(parts, layer.crs, source)
    if in_degrees:
        overshoots = (np.abs(shapely.bounds(parts)) > [HALF_TURN, POLE, HALF_TURN, POLE]).any(axis=1)
        parts[overshoots] = shapely.transform(parts[overshoots], _onto_earth)
        west, _, east, _ = shapely.bounds(parts).T
        may_cross = (east - west > HALF_TURN) | (west < -HALF_TURN) | (east > HALF_TURN)
        for position in np.flatnonzero(may_cross):
            parts[position] = _cut_at_meridian(parts[position])
        parts, origins = polygons_of(parts)
        features = features[origins]
    return Areas(repaired(gathered(parts, features, len(layer.shapes))), in_degrees)


def polygons_of(shapes: Shapes) -> tuple[Shapes, Ints]:
    """Return the single polygons in some shapes, and the position of the shape that each is from."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():  # collections may nest
        parts, origins = shapely.get_parts(parts, return_index=True)
        owners = owners[origins]
    is_area = (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)
    return parts[is_area], owners[is_area]


def largest_parts(sizes: Floats, owners: Ints, n_shapes: int) -> Ints:
    """Return the position of each shape's largest polygon."""
    by_size = np.argsort(sizes, kind="stable")
    largest = np.zeros(n_shapes, np.int64)
    largest[owners[by_size]] = by_size  # the last, and so the largest, stays
    return largest


def gathered(polygons: Shapes, owners: Ints, n_shapes: int) -> Shapes:
    """Return a multipolygon of each owner's polygons, or None if it has none."""
    shapes = np.full(n_shapes, None, object)
    if len(polygons):
        order = np.argsort(owners, kind="stable")
        shapely.multipolygons(polygons[order], indices=owners[order], out=shapes)
    return shapes


def repaired(shapes: Shapes) -> Shapes:
    """Return the shapes with crossed rings and overlapping parts mended. One that has collapsed becomes a speck."""
    shapes = shapes.copy()
    for position in np.flatnonzero(~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)):
        mended = _valid(shapes[position])
        if mended.is_empty:
            mended = _speck(shapes[position])
        shapes[position] = mended
    return shapes


def _speck(collapsed: Any) -> Any:
    """A tiny area where a shape with none starts."""
    return shapely.Point(_onto_earth(shapely.get_coordinates(collapsed)[0], _SPECK)).buffer(_SPECK, quad_segs=1)


def _onto_earth(vertices: Floats, margin: float = 0.0) -> Floats:
    """The vertices, with any that are just past a pole or the 180th meridian moved back, and `margin` further."""
    limits = np.array([HALF_TURN, POLE]) - margin
    is_just_past = np.abs(vertices) <= limits + _OVERSHOOT
    return np.where(is_just_past, np.clip(vertices, -limits, limits), vertices)


def _valid(shape: Any) -> Any:
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def _could_be_degrees(parts: Shapes) -> bool:
    west, south, east, north = shapely.total_bounds(parts)
    return bool(max(-west, east) <= TURN + _OVERSHOOT and max(-south, north) <= POLE + _OVERSHOOT)


def _in_degrees(parts: Shapes, crs_text: str | None, source: str) -> tuple[Shapes, bool]:
    """The polygons in WGS 84 if the file says enough, and whether it does."""
    if not len(parts):
        return parts, True
    if crs_text is None or crs_text in _AS_WGS84:
        return parts, _could_be_degrees(parts)

    from pyproj import CRS, Transformer
    from pyproj.exceptions import ProjError

    try:
        crs = CRS.from_user_input(crs_text)
        transformer = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError:  # a local grid, or a code that is unknown
        return parts, _could_be_degrees(parts)
    if crs.is_geographic != _could_be_degrees(parts):  # it was converted, and kept its old CRS
        return parts, _could_be_degrees(parts)
    converted = np.column_stack(transformer.transform(*shapely.get_coordinates(parts).T))
    if not np.isfinite(converted).all():
        raise DataError(f"{source}: its coordinates don't fit its CRS, {crs.name}. Export it again, in WGS 84.")
    return shapely.set_coordinates(parts.copy(), converted), True


def _unwrapped(ring: Floats) -> Any:
    """The area inside a ring, whose longitudes run on past 180 where it crosses that meridian."""
    steps = np.diff(ring[:, 0])
    along_pole = (np.abs(ring[1:, 1]) >= POLE - _OVERSHOOT) & (np.abs(ring[:-1, 1]) >= POLE - _OVERSHOOT)
    turns = np.where(along_pole, 0, -np.round(steps / TURN))
    ring = ring.copy()
    ring[1:, 0] += TURN * np.cumsum(turns)
    if turns.sum():  # it goes round a pole, as Antarctica's coast does
        pole = np.copysign(POLE, ring[:, 1].mean())
        ring = np.vstack([ring, [ring[-1, 0], pole], [ring[0, 0], pole]])
    return _valid(shapely.Polygon(ring))


def _within_one_turn(shape: Any) -> Any:
    """A shape with whatever lies beyond 180 degrees moved round to the other side."""
    pieces = []
    for shift in (-TURN, 0.0, TURN):
        moved = shapely.transform(shape, partial(np.add, [shift, 0]))
        pieces.append(_valid(moved).intersection(shapely.box(-HALF_TURN, -POLE, HALF_TURN, POLE)))
    return shapely.union_all(polygons_of(np.array(pieces))[0])


def _cut_at_meridian(polygon: Any) -> Any:
    outline, *holes = (
        _within_one_turn(_unwrapped(shapely.get_coordinates(ring))) for ring in shapely.get_rings(polygon)
    )
    cut = outline.difference(shapely.union_all(holes)) if holes else outline
    return _within_one_turn(_speck(polygon)) if cut.is_empty else cut
