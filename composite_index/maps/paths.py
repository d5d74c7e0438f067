"""Polygons as short SVG path data."""

import numpy as np
import orjson
import shapely

from composite_index.arrays import Ints
from composite_index.maps.layers import Shapes

FEW_VERTICES = 120_000  # about 600 kB of path data; a map with no more is not simplified
TOLERANCE = 2.0  # in the atlas's units, about half a pixel


def simplified(polygons: Shapes) -> Shapes:
    """Return the polygons without detail that can't be seen. Neighbours keep one border between them."""
    if shapely.get_num_coordinates(polygons).sum() <= FEW_VERTICES:
        return polygons
    result: Shapes = shapely.coverage_simplify(polygons, TOLERANCE)
    return result


def path_data(polygons: Shapes, owners: Ints, n_paths: int) -> list[str]:
    """Return a path for each owner. Each ring is `M`, its first vertex, `l`, whole steps from there, and `z`.

    Holes wind against their outlines, so the paths fill rightly by either of SVG's rules.
    """
    rings, polygon_of_ring = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    coordinates, ring_of_vertex = shapely.get_coordinates(rings, return_index=True)
    vertices = np.rint(coordinates).astype(np.int64)
    steps = np.diff(vertices, axis=0, prepend=vertices[:1])
    is_first = np.diff(ring_of_vertex, prepend=-1) > 0
    is_last = np.append(is_first[1:], True)  # it repeats the first
    is_step = ~is_first & ~is_last & steps.any(axis=1)
    ends = np.cumsum(np.bincount(ring_of_vertex[is_step], minlength=len(rings))).tolist()
    numbers = steps[is_step].ravel()

    pieces: list[list[bytes]] = [[] for _ in range(n_paths)]
    starts = [0, *ends[:-1]]
    for owner, (x, y), start, end in zip(
        owners[polygon_of_ring].tolist(), vertices[is_first].tolist(), starts, ends, strict=True
    ):
        if end - start > 1:  # with fewer steps it has no area
            listed = orjson.dumps(numbers[2 * start : 2 * end], option=orjson.OPT_SERIALIZE_NUMPY)
            pieces[owner].append(b"M%d,%dl%bz" % (x, y, listed[1:-1]))
    return [b"".join(path).replace(b",-", b"-").replace(b",", b" ").decode() for path in pieces]
