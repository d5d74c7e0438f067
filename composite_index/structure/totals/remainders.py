"""Finds the rows for cases that no place has, such as "Not stated" or the code 999."""

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.reading import words
from composite_index.structure.totals.places import Places

MOST_REMAINDERS = 0.25  # of the rows; a word on more of them is a category
FAR_PAST = 50  # times the usual step between codes; a real code that ends in nines follows its neighbour closely
LEAST_JUMP = 100  # so that it is far also where the codes go up by one
FEWEST_CODES = 10  # show their usual step

_NINES = r"^\d{0,12}999$|^\d*(9\d?){3}99$"
_LONGEST_NUMBER = r"^\d{1,15}$"  # that a float holds exactly


def named_remainders(places: Places) -> Mask:
    """Return the rows whose name says that their place is not known."""
    remainders = places.nothing()
    for label in places.naming_labels():
        if label.column not in places.late_labels:
            remainders |= words.listed_in("no place", words.plain_names(label.values))[label.codes]
    return remainders if remainders.mean() <= MOST_REMAINDERS else places.nothing()


def coded_remainders(places: Places) -> Mask:
    """Return the rows whose code is filled with nines, far past the code before it, in a table with no names."""
    label = places.name_label()
    if label is None or not label.is_numeric() or not arrow.matches(label.values, _LONGEST_NUMBER).all():
        return places.nothing()
    has_nines = arrow.matches(label.values, _NINES)
    if not has_nines.any() or np.count_nonzero(~has_nines) < FEWEST_CODES:
        return places.nothing()
    codes = arrow.to_floats(label.values)
    ordinary = np.sort(codes[~has_nines])
    before = ordinary[np.maximum(np.searchsorted(ordinary, codes) - 1, 0)]
    is_far = codes - before >= max(LEAST_JUMP, FAR_PAST * float(np.median(np.diff(ordinary))))
    remainders: Mask = (has_nines & is_far)[label.codes]
    return remainders
