"""Pairs rows with features on one key, one to one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from composite_index.arrays import Ints, Mask
from composite_index.maps.columns import Column
from composite_index.maps.layers import Layer

ENOUGH = 0.5  # of the rows; a map that lacks more is of other places
NEARLY_UNIQUE = 0.9  # of a code's values; it then names places, and the few that repeat are places in several parts
_PLACEHOLDER = re.compile(r"-.*|0|9{2,}")  # the codes that stand for "none"


class Features(NamedTuple):
    """A layer, with its properties ready to compare."""

    layer: Layer
    properties: list[Column]


class Link(NamedTuple):
    """A property and a label that hold the same thing."""

    property: Column
    label: Column

    def __str__(self) -> str:
        return f"{self.property.name}={self.label.name}"


class Pairing(NamedTuple):
    """What one key makes of the rows. A place is numbered as the first of its features."""

    features: Features
    links: tuple[Link, ...]
    place_of_row: Ints  # -1 for none
    place_of_feature: Ints
    is_ambiguous: Mask  # the rows whose key is on the map, but is that of several rows or several places

    @property
    def rows(self) -> Ints:
        """The rows that have a place."""
        return np.flatnonzero(self.place_of_row >= 0)

    @property
    def n_matched(self) -> int:
        """How many rows have a place."""
        return int(np.count_nonzero(self.place_of_row >= 0))

    @property
    def is_enough(self) -> bool:
        """Whether so many rows have a place that the map can be one of this table."""
        return self.n_matched >= ENOUGH * len(self.place_of_row)

    @property
    def is_by_name(self) -> bool:
        """Whether names, and not only codes, tell which place a row is."""
        labels = [link.label for link in self.links]
        return any(label.is_name for label in labels) or not any(label.is_code for label in labels)


def pair(features: Features, links: Sequence[Link], periods: Ints) -> Pairing:
    """Return the pairing in which a row and a feature agree on every link. `periods` has each row's."""
    row_codes = [link.label.codes_in(link.property) for link in links]
    return pair_codes(features, links, row_codes, [link.property.codes for link in links], periods)


def pair_codes(
    features: Features, links: Sequence[Link], row_codes: Sequence[Ints], feature_codes: Sequence[Ints], periods: Ints
) -> Pairing:
    """Return the pairing in which a row and a feature have the same codes, none of which is -1."""
    row_keys, feature_keys = _joint_keys(row_codes, feature_codes)
    n_features = len(feature_keys)
    place_of_feature = np.arange(n_features)
    place_of_key = np.full(max(row_keys.max(), feature_keys.max()) + 2, -1)  # the last is for the key -1
    place_of_key[feature_keys] = place_of_feature
    place_of_key[-1] = -1
    is_on_map = place_of_key[row_keys] >= 0

    sizes = np.bincount(feature_keys[feature_keys >= 0], minlength=len(place_of_key))
    names_places = all(link.property.is_code for link in links) and np.mean(sizes[sizes > 0] == 1) >= NEARLY_UNIQUE
    by_key = np.argsort(feature_keys, kind="stable")
    shared_keys = np.unique(row_keys[sizes[row_keys] > 1])
    for key, start in zip(shared_keys, np.searchsorted(feature_keys[by_key], shared_keys), strict=True):
        members = by_key[start : start + sizes[key]]
        is_placeholder = _PLACEHOLDER.fullmatch(links[-1].property.form(members[0]))
        is_one_place = not is_placeholder and (names_places or _are_parts(features, links, members))
        place_of_key[key] = members[0] if is_one_place else -1
        if is_one_place:
            place_of_feature[members] = members[0]

    place_of_row = np.where(is_repeated(row_keys, periods), -1, place_of_key[row_keys])
    return Pairing(features, tuple(links), place_of_row, place_of_feature, is_on_map & (place_of_row < 0))


def is_repeated(keys: Ints, periods: Ints) -> Mask:
    """Return the rows whose key another row has in the same period."""
    _, groups, sizes = np.unique(keys * (periods.max() + 1) + periods, return_inverse=True, return_counts=True)
    repeated: Mask = sizes[groups] > 1
    return repeated


def _joint_keys(row_codes: Sequence[Ints], feature_codes: Sequence[Ints]) -> tuple[Ints, Ints]:
    """One number for each combination of codes, the same for rows as for features; -1 if any code is."""
    first, *others = (np.concatenate(codes) for codes in zip(row_codes, feature_codes, strict=True))
    keys = first
    for codes in others:
        combined = np.unique(keys * (codes.max() + 1) + codes, return_inverse=True)[1]
        keys = np.where((keys < 0) | (codes < 0), -1, combined)
    n_rows = len(row_codes[0])
    return keys[:n_rows], keys[n_rows:]


def _are_parts(features: Features, links: Sequence[Link], members: Ints) -> bool:
    """Whether features that share a key are the parts of one place, and not places with one name."""
    others = [column for column in features.properties if all(column is not link.property for link in links)]
    has_own_code = all(link.property.is_code and not link.property.is_counter for link in links)
    for column in others:
        codes = column.codes[members]
        if (codes == codes[0]).all():
            is_as_fine = len(column.forms) >= max(len(link.property.forms) for link in links)
            has_own_code |= bool(codes[0] >= 0 and is_as_fine and column.is_code != links[0].property.is_code)
        elif not column.is_bookkeeping or (column.name == "id" and not column.is_counter):
            return False
    return has_own_code or _lie_together(features.layer, members)


def _lie_together(layer: Layer, members: Ints) -> bool:
    """Whether each of these features is no further from the largest than that one is wide, as its islands are."""
    boxes = shapely.envelope(layer.shapes[members])
    boxes = boxes[shapely.area(boxes) > 0]
    if len(boxes) <= 1:
        return True
    largest = boxes[np.argmax(shapely.area(boxes))]
    west, south, east, north = largest.bounds
    return bool(shapely.distance(boxes, largest).max() <= max(east - west, north - south) / 2)
