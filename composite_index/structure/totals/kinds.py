"""Finds a label that gives each row's kind, whatever its header, from the totals that are already known.

Where "Region" stands beside nearly all the totals and "Province" beside none, the other regions are totals too.
"""

import numpy as np

from composite_index.arrays import Mask
from composite_index.reading import words
from composite_index.structure.totals.places import Places
from composite_index.structure.totals.sums import amounts_of

FEWEST_TOTALS = 4  # fewer show no pattern
MOSTLY_TOTALS = 0.6  # of the rows of other kinds than the commonest
LEAST_COVERED = 0.6  # of the grand total lies in places of the commonest kind
SLACK = 0.02  # a total may differ from its parts by so much
MOST_KINDS = 10  # a label with more values names areas, and not kinds of them
MOSTLY_ONE_KIND = 0.5  # of the rows, since each larger area has several parts


def surplus_rows(places: Places, known: Mask) -> Mask:
    """Return the rows of other kinds than the commonest, unless the grand total needs them, as it does Hamburg."""
    surplus = places.nothing()
    commonest = _of_the_commonest_kind(places, known)
    if commonest is None:
        return surplus
    candidates = np.flatnonzero(places.has_figures & ~commonest & ~known)
    for sizes in amounts_of(places).values:
        whole = sizes[known].max()
        lacking = whole - sizes[commonest].sum()
        if (sizes[candidates] > 0).all() and -SLACK * whole <= lacking <= (1 - LEAST_COVERED) * whole:
            for row in candidates[np.argsort(-sizes[candidates])].tolist():
                if sizes[row] * (1 - SLACK) <= lacking:
                    lacking -= sizes[row]
                else:
                    surplus[row] = True
            break
    return surplus


def _of_the_commonest_kind(places: Places, known: Mask) -> Mask | None:
    """The rows with the commonest value of a label of kinds, if there is such a label."""
    rows = places.has_figures
    if np.count_nonzero(known & rows) < FEWEST_TOTALS:
        return None
    for label in places.labels:
        commonest: Mask = rows & (label.codes == np.bincount(label.codes[rows]).argmax())
        others = rows & ~commonest
        is_most = np.count_nonzero(commonest) > np.count_nonzero(others) > 0
        if is_most and not known[commonest].any() and known[others].mean() >= MOSTLY_TOTALS:
            return commonest
    return None


def of_a_larger_kind(places: Places, known: Mask) -> Mask:
    """Return the few rows that a label calls zones, regions or the like, if it also sets a `known` total apart."""
    rows = places.has_figures & ~known
    if len(places.sizes()):  # with counts, sums decide, and they may show that such a row has no parts
        return places.nothing()
    for label in places.labels:
        if label.size > MOST_KINDS or not rows.any() or np.isin(label.codes[known], label.codes[rows]).all():
            continue
        is_commonest = label.codes == np.bincount(label.codes[rows]).argmax()
        is_larger = words.listed_in("larger kind", words.plain_names(label.values))[label.codes]
        larger: Mask = rows & is_larger & ~is_commonest
        if larger.any() and is_commonest[rows].mean() > MOSTLY_ONE_KIND:
            return larger
    return places.nothing()
