"""Equal-area projections, so that no place looks more important for being far from the equator."""

import numpy as np
import shapely
from pyproj import Transformer

from composite_index.arrays import Floats, Mask
from composite_index.maps.layers import Shapes

_LONGEST_EDGE = 2.0  # degrees; a longer one, such as a border along a parallel, must bend
_NEAR_ANTIPODE = 10.0  # degrees


def directions(points: Floats) -> Floats:
    """Return unit vectors from the earth's centre to points in longitude and latitude."""
    longitude, latitude = np.radians(points).T
    return np.column_stack(
        [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    )


def point_towards(direction: Floats) -> Floats:
    """Return the longitude and latitude that a vector points to."""
    x, y, z = direction
    return np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])


def middle_of(points: Floats) -> Floats:
    """Return the middle of some points' extent, on whichever side of the 180th meridian they lie."""
    vectors = directions(points)
    return point_towards((vectors.min(axis=0) + vectors.max(axis=0)) / 2)


def degrees_from(centre: Floats, points: Floats) -> Floats:
    """Return each point's distance from the centre along the earth's surface."""
    cosines = directions(points) @ directions(centre[np.newaxis])[0]
    distances: Floats = np.degrees(np.arccos(np.clip(cosines, -1, 1)))
    return distances


def around(centre: Floats, polygons: Shapes) -> Shapes:
    """Return polygons in Lambert's azimuthal projection, in the earth's radii from `centre`."""
    return _projected(polygons, f"+proj=laea +lon_0={centre[0]:.4f} +lat_0={centre[1]:.4f}")


def is_opposite(centre: Floats, polygons: Shapes) -> Mask:
    """Return the polygons near the far side of the earth, which `around` would wrap round the whole map."""
    longitude, latitude = point_towards(-directions(centre[np.newaxis])[0])
    west, south, east, north = shapely.bounds(polygons).T
    is_beside = (west - _NEAR_ANTIPODE <= longitude) & (longitude <= east + _NEAR_ANTIPODE)
    is_level = (south - _NEAR_ANTIPODE <= latitude) & (latitude <= north + _NEAR_ANTIPODE)
    return np.asarray(is_beside & is_level)


def whole_world(polygons: Shapes) -> Shapes:
    """Return polygons in the Equal Earth projection."""
    return _projected(polygons, "+proj=eqearth +over")


def _projected(polygons: Shapes, projection: str) -> Shapes:
    transformer = Transformer.from_pipeline(f"{projection} +R=1")
    polygons = polygons.copy()
    may_have_long_edge = shapely.length(polygons) > 2 * _LONGEST_EDGE
    for position in np.flatnonzero(may_have_long_edge):
        if np.abs(np.diff(shapely.get_coordinates(polygons[position].exterior), axis=0)).max() > _LONGEST_EDGE:
            polygons[position] = shapely.segmentize(polygons[position], _LONGEST_EDGE)
    longitudes, latitudes = shapely.get_coordinates(polygons).T
    vertices = np.column_stack(transformer.transform(longitudes, np.clip(latitudes, -90, 90)))
    # The point exactly opposite the centre has no image.
    projected: Shapes = shapely.set_coordinates(polygons, np.nan_to_num(vertices, posinf=2.0))
    return projected
