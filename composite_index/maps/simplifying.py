"""Drops the detail that can't be seen, so that neighbours still share one border.

This is Visvalingam's rule, on whole coordinates. shapely's `coverage_simplify` has the same aim, but raises an error
on shapes that overlap or fold back a little, as those of many published files do.
"""

import numpy as np
import shapely

from composite_index.arrays import Ints, Mask
from composite_index.maps.layers import Shapes

FEW_VERTICES = 80_000  # about 400 kB of path data; a map with no more keeps them all
SMALLEST_TRIANGLE = 4  # square units, or a quarter of a pixel; a vertex that adds less to its ring goes
MOST_ROUNDS = 30  # each drops about a third of what can go
_TRIANGLE = 3  # vertices
_GRID_SIDE = 1 << 20  # above any coordinate, so that a point can be one number


def simplified(polygons: Shapes, owners: Ints) -> tuple[Shapes, Ints]:
    """Return the polygons that can be seen, with whole coordinates, and their owners."""
    rings, polygon_of_ring = shapely.get_rings(polygons, return_index=True)
    coordinates, ring_of_vertex = shapely.get_coordinates(rings, return_index=True)
    vertices = np.rint(coordinates).astype(np.int64)
    # A ring's last vertex repeats its first, so the rings are open from here on.
    differs = (vertices != vertices[_neighbours(ring_of_vertex)[0]]).any(axis=1)
    vertices, ring_of_vertex = vertices[differs], ring_of_vertex[differs]
    if len(vertices) > FEW_VERTICES:
        kept = _significant(vertices, ring_of_vertex)
        vertices, ring_of_vertex = vertices[kept], ring_of_vertex[kept]

    is_outline = np.diff(polygon_of_ring, prepend=-1) > 0
    stays = np.bincount(ring_of_vertex, minlength=len(rings)) >= _TRIANGLE
    stays &= stays[is_outline][polygon_of_ring]
    if not stays.any():
        return polygons[:0], owners[:0]
    is_kept = stays[ring_of_vertex]
    rings = shapely.linearrings(vertices[is_kept], indices=(np.cumsum(stays) - 1)[ring_of_vertex[is_kept]])
    origins, positions = np.unique(polygon_of_ring[stays], return_inverse=True)
    return shapely.polygons(rings, indices=positions), owners[origins]


def _neighbours(ring_of_vertex: Ints) -> tuple[Ints, Ints]:
    """The position of the vertex before each, and of the one after it, going round its ring."""
    before, after = np.arange(len(ring_of_vertex)) - 1, np.arange(len(ring_of_vertex)) + 1
    firsts = np.flatnonzero(np.diff(ring_of_vertex, prepend=-1))
    lasts = np.append(firsts[1:], len(ring_of_vertex)) - 1
    before[firsts], after[lasts] = lasts, firsts
    return before, after


def _is_junction(points: Ints, ring_of_vertex: Ints) -> Mask:
    """The vertices at which borders meet: those whose neighbours differ between the rings that pass through them."""
    before, after = _neighbours(ring_of_vertex)
    n_points = points.max() + 1
    pairs = np.minimum(points[before], points[after]) * n_points + np.maximum(points[before], points[after])
    one_pair = np.zeros(n_points, np.int64)
    one_pair[points] = pairs
    is_junction = np.zeros(n_points, bool)
    is_junction[points[pairs != one_pair[points]]] = True
    return is_junction[points]


def _significant(vertices: Ints, ring_of_vertex: Ints) -> Ints:
    """The positions of the vertices to keep.

    Whether a vertex goes depends only on its point and on its two neighbours, which are the same in every ring that
    has it. So it goes from all of them, or from none.
    """
    points = np.unique(vertices @ [_GRID_SIDE, 1], return_inverse=True)[1]
    is_junction = _is_junction(points, ring_of_vertex)
    # Ties are broken in a fixed but scattered order, or a straight line would lose only one vertex in each round.
    tie_breakers = np.random.default_rng(0).random(points.max() + 1)[points]
    kept = np.arange(len(vertices))
    for _ in range(MOST_ROUNDS):
        before, after = _neighbours(ring_of_vertex[kept])
        current = vertices[kept]
        back, ahead = current[before] - current, current[after] - current
        double_areas = np.abs(back[:, 0] * ahead[:, 1] - back[:, 1] * ahead[:, 0])
        may_go = (double_areas < 2 * SMALLEST_TRIANGLE) & ~is_junction[kept]
        worth = np.where(may_go, double_areas + tie_breakers[kept], np.inf)
        goes = (worth < worth[before]) & (worth < worth[after])  # never two neighbours at once
        if not goes.any():
            break
        kept = kept[~goes]
    return kept
