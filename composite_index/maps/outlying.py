"""Finds the parts of a map that lie so far out that they would shrink the rest, such as Alaska or Réunion."""

from typing import NamedTuple

import numpy as np
import shapely

from composite_index.arrays import Floats, Ints, Mask

GAP = 0.04  # of the map's diagonal; land that is within one or two such steps of other land belongs with it
MOST_GROWTH = 1.25  # the main view may grow by this much to keep islands where they are
MANY_PLACES = 0.25  # of all; a group with so many is part of the country's body, however far off it is
MUCH_LAND = 0.3  # of all; so is a group with this much, if it is near
WORTH_AN_INSET = 0.1  # of a place's area; a remote islet that is less of it is left out
MOST_INSETS = 10
_CORE = (10, 90)  # the percentiles of the places' positions that measure a map without its outliers


class Parts(NamedTuple):
    """What is known of each polygon of a map."""

    shares: Floats  # of its place's area
    is_main: Mask  # it is its place's largest
    has_row: Mask  # its place is in the table


def extent_of(boxes: Floats) -> Floats:
    """Return the box around some boxes. Each is its left, bottom, right and top."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _diagonal(box: Floats) -> float:
    return float(np.hypot(*(box[2:] - box[:2])))


def split_views(boxes: Floats, areas: Floats, parts: Parts) -> list[Ints]:
    """Return the polygons of the main view, and then those of each inset. They all have an area in one projection."""
    counted = parts.is_main & parts.has_row
    main_boxes = boxes[parts.is_main]
    low = np.percentile(main_boxes[:, :2], _CORE[0], axis=0, method="nearest")
    high = np.percentile(main_boxes[:, 2:], _CORE[1], axis=0, method="nearest")
    step = GAP * _diagonal(np.concatenate([low, high]))
    while True:
        groups = _groups(boxes, step)
        matters = parts.has_row & (parts.is_main | (parts.shares >= WORTH_AN_INSET))
        main, *others = _main_and_others(groups, boxes, areas * parts.has_row, counted, matters, parts.has_row)
        insets = [members for members in others if matters[members].any()]
        if len(insets) <= MOST_INSETS:
            return [main, *insets]
        step *= 2


def _groups(boxes: Floats, step: float) -> list[Ints]:
    """The polygons of each group of neighbours. Boxes are widened to a grid, on which few of them differ."""
    cells = np.hstack([np.floor(boxes[:, :2] / step), np.floor(boxes[:, 2:] / step) + 1])
    distinct, kinds = np.unique(cells, axis=0, return_inverse=True)
    overlap = 0.01  # so that cells which meet at a corner are joined too
    squares = shapely.box(*(distinct + np.array([-overlap, -overlap, overlap, overlap])).T)
    masses = shapely.get_parts(shapely.union_all(squares))
    square_numbers, mass_numbers = shapely.STRtree(masses).query(shapely.centroid(squares), predicate="intersects")
    mass_of_square = np.zeros(len(squares), np.int64)
    mass_of_square[square_numbers] = mass_numbers
    labels = mass_of_square[kinds.ravel()]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _main_and_others(
    groups: list[Ints], boxes: Floats, areas: Floats, counted: Mask, matters: Mask, has_row: Mask
) -> list[Ints]:
    """The group with the most places, with all that can stay beside it, and then the other groups."""
    groups = sorted(groups, key=lambda members: (-counted[members].sum(), -areas[members].sum()))
    main, others = groups[0], []
    core = extent_of(boxes[main[has_row[main]]])
    for members in groups[1:]:
        if not has_row[members].any():
            others.append(members)
            continue
        joint = extent_of(np.vstack([core, boxes[members]]))
        n_places = counted[members].sum()
        has_many_places = n_places > 1 and n_places >= MANY_PLACES * counted.sum()
        is_near = _diagonal(joint) <= 2 * (_diagonal(core) + _diagonal(extent_of(boxes[members])))
        is_large = MUCH_LAND <= areas[members].sum() / areas.sum() <= 1 - MUCH_LAND
        if has_many_places or (is_near and is_large):
            main, core = np.concatenate([main, members]), joint
        else:
            others.append(members)

    def size_with(extent: Floats, members: Ints) -> float:
        return _diagonal(extent_of(np.vstack([extent, boxes[members]])))

    extent, outlying = core, []
    for members in sorted(others, key=lambda members: size_with(core, members)):
        allowed = MOST_GROWTH * _diagonal(core) if matters[members].any() else (1 + GAP) * _diagonal(extent)
        if size_with(extent, members) <= min(allowed, MOST_GROWTH * _diagonal(core)):
            main, extent = np.concatenate([main, members]), extent_of(np.vstack([extent, boxes[members]]))
        else:
            outlying.append(members)
    return [main, *outlying]
