"""Lays the views out on one sheet, and makes an atlas of them."""

from collections.abc import Sequence

import numpy as np
import shapely

from composite_index.arrays import Floats, Ints, Mask
from composite_index.maps.atlas import Atlas
from composite_index.maps.geometry import Areas, largest_parts
from composite_index.maps.layers import Shapes
from composite_index.maps.paths import path_data
from composite_index.maps.simplifying import simplified
from composite_index.maps.views import View, views_of

Frame = tuple[int, int, int, int]

# In the atlas's units, which are whole numbers. A screen shows about four of them in a pixel.
LONG_SIDE = 4000
MARGIN = 20
INSET_PADDING = 30
SMALLEST_INSET, LARGEST_INSET = 340, 1000  # its longer side; between these it has the main view's scale
NARROWEST_STRIP = 2400  # of insets, under a country as thin as Chile
LARGEST_DOT, SMALLEST_DOT = 28, 4  # the width at which a tiny place is drawn
DOTS_PER_PLACE = 5  # across a place of average size; larger dots would hide their neighbours


def atlas_of(areas: Areas, shape_of_row: Ints) -> Atlas:
    """Return the map of some areas. Those that are out of view are left out, and none of them has a row."""
    has_row = np.zeros(len(areas.shapes), bool)
    has_row[shape_of_row[shape_of_row >= 0]] = True
    views = views_of(areas, has_row)
    polygons, width, height, frames = _laid_out(views)
    owners = np.concatenate([view.owners for view in views])
    polygons, owners = _visible(polygons, owners, has_row)

    # Small shapes are drawn last, so that none is hidden under a neighbour or under an area that lacks its hole.
    shown = np.unique(owners)
    shown = shown[np.argsort(-np.bincount(owners, shapely.area(polygons))[shown], kind="stable")]
    position_of_shape = np.full(len(areas.shapes) + 1, -1)  # the last is for the shape -1
    position_of_shape[shown] = np.arange(len(shown))
    paths = path_data(polygons, position_of_shape[owners], len(shown))
    return Atlas(width, height, paths, position_of_shape[shape_of_row], frames)


def _size(view: View) -> Floats:
    return view.box[2:] - view.box[:2]


def _moved(view: View, scale: float, corner: Floats) -> Shapes:
    """A view's polygons with their box's top left at `corner`, and with y running down."""
    top_left = view.box[[0, 3]]
    moved: Shapes = shapely.transform(view.polygons, lambda points: (points - top_left) * [scale, -scale] + corner)
    return moved


def _laid_out(views: Sequence[View]) -> tuple[Shapes, int, int, list[Frame]]:
    """All the polygons on the sheet, its width and height, and the frames of the insets, in rows under the map."""
    main, *insets = views
    scale = LONG_SIDE / _size(main).max()
    main_width, main_height = np.ceil(_size(main) * scale).astype(int).tolist()
    placed = [_moved(main, scale, np.array([MARGIN, MARGIN]))]
    frames = []
    left, top = MARGIN, main_height + 2 * MARGIN
    width, height = main_width + 2 * MARGIN, top
    for view in insets:
        longer_side = _size(view).max()
        own_scale = np.clip(scale * longer_side, SMALLEST_INSET, LARGEST_INSET) / longer_side
        size = _size(view) * own_scale
        frame_size = np.ceil(np.maximum(size, SMALLEST_INSET)).astype(int) + 2 * INSET_PADDING
        frame_width, frame_height = frame_size.tolist()
        if left + frame_width > max(main_width + MARGIN, NARROWEST_STRIP):
            left, top = MARGIN, height
        placed.append(_moved(view, own_scale, np.array([left, top]) + (frame_size - size) / 2))
        frames.append((left, top, frame_width, frame_height))
        left += frame_width + MARGIN
        width, height = max(width, left), max(height, top + frame_height + MARGIN)
    return np.concatenate(placed), width, height, frames


def _visible(polygons: Shapes, owners: Ints, has_row: Mask) -> tuple[Shapes, Ints]:
    """The simplified polygons and their owners, with a dot for each of the table's places that is too small to see."""
    n_shapes = len(has_row)
    width = np.clip(LONG_SIDE / (DOTS_PER_PLACE * np.sqrt(len(np.unique(owners)))), SMALLEST_DOT, LARGEST_DOT)
    largest = largest_parts(shapely.area(polygons), owners, n_shapes)
    drawn, drawn_owners = simplified(polygons, owners)
    is_tiny = has_row & (np.bincount(drawn_owners, shapely.area(drawn), n_shapes) < (width / 2) ** 2)
    centres = shapely.centroid(polygons[largest[is_tiny]])
    dots = shapely.buffer(centres, width / 2, quad_segs=2)
    stays = ~is_tiny[drawn_owners]
    return np.concatenate([drawn[stays], dots]), np.concatenate([drawn_owners[stays], np.flatnonzero(is_tiny)])
