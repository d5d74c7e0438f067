"""Sees when a match by name would put larger areas on the shapes of the towns that they are named after."""

import numpy as np

from composite_index.maps.pairing import ENOUGH, Pairing
from composite_index.phrases import counted, quoted

FEW_SHAPES = 1 / 3  # of a map's places; a match that uses no more leaves the great majority without a row
ABOUT_AS_MANY = 1.5  # the ratio of two counts of the same places; a table may lack some, and so may a map


def sign_of_smaller_places(pairing: Pairing, n_parts: int | None) -> str | None:
    """Return what shows that the shapes are parts of the table's places, if anything does.

    `n_parts` is the number of regions that a roll-up made the table from.
    """
    if not pairing.is_by_name:
        return None
    places = np.unique(pairing.place_of_feature)
    with_row = np.unique(pairing.place_of_row[pairing.rows])
    without_row = np.setdiff1d(places, with_row)
    if len(without_row) < len(with_row):
        return None
    labels = [link.label for link in pairing.links if link.label.is_name]
    for column in pairing.features.properties:
        if any(column is link.property for link in pairing.links):
            continue
        for label in labels:
            names_the_rows = np.mean(label.codes_in(column) >= 0) >= ENOUGH
            if names_the_rows and np.count_nonzero(column.codes_in(label)[without_row] >= 0) >= len(with_row):
                return f"its {quoted(column.name)} has the values of {quoted(label.name)} on several shapes each"
    if n_parts is None or len(with_row) > FEW_SHAPES * len(places):
        return None
    if max(n_parts, len(places)) > ABOUT_AS_MANY * min(n_parts, len(places)):
        return None
    return f"it has {counted(len(places), 'shape')}, and {counted(n_parts, 'region')} were rolled up"
