"""Checks a pairing by code against the places' names, where the table and the map both have them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Ints
from composite_index.maps.columns import Column
from composite_index.maps.pairing import Link, Pairing

ROWS_SAMPLED = 60  # enough to see whether two columns hold the same names
CONFIRMING = 0.5  # of the sampled names must agree; the others may be other spellings
SAME_NAMES = 0.3  # of a label's names must be among a property's, for the two to be in one language
ALIKE = 0.7  # by difflib's ratio; it lets Kancheepuram be Kanchipuram
LONGEST_COMPARED = 60  # characters; difflib's time grows with their square
FEWEST_CONTAINED = 3  # letters; a shorter name is inside many others by chance


class NameCheck(NamedTuple):
    """What the names say of a pairing."""

    link: Link | None  # the names that bear it out or, failing that, the likeliest; None if a side has no names
    confirms: bool = False
    refutes: bool = False  # both sides have the same names, but not under the same codes
    moved: Sequence[int] = ()  # rows whose name is not their shape's, and is another place's
    unlike: Sequence[int] = ()  # rows whose name is not their shape's, nor any other's


def check_names(pairing: Pairing, labels: Sequence[Column]) -> NameCheck:
    """Compare each paired row's name with its shape's."""
    properties = [column for column in pairing.features.properties if column.is_name]
    links = [Link(column, label) for label in labels if label.is_name for column in properties]
    if not links or not pairing.n_matched:
        return NameCheck(None)
    rows = pairing.rows
    sample = rows[:: len(rows) // ROWS_SAMPLED + 1].tolist()
    agreements = [_agreement(link, sample, pairing.place_of_row) for link in links]
    share, _ = max(agreements)
    if share < CONFIRMING:
        likeliest = max(links, key=_overlap)
        return NameCheck(likeliest, refutes=_overlap(likeliest) >= SAME_NAMES)

    best = links[agreements.index(max(agreements))]
    agreeing = [link for link, (share, _) in zip(links, agreements, strict=True) if share >= CONFIRMING]
    witnesses = [link for link in agreeing if link.label is best.label]
    for link in witnesses:
        rows = rows[link.label.codes_in(link.property)[rows] != link.property.codes[pairing.place_of_row[rows]]]
    moved, unlike = _sort_differences(pairing, best, witnesses, rows)
    return NameCheck(best, confirms=True, moved=moved, unlike=unlike)


def _sort_differences(
    pairing: Pairing, best: Link, witnesses: Sequence[Link], rows: Ints
) -> tuple[list[int], list[int]]:
    """Of the rows whose name is not quite their shape's: those that have another's, and those that are far off."""
    # A name is vacant if a shape has it, and no row of that name was paired with that shape.
    name_of_row = best.label.codes_in(best.property)
    paired = pairing.rows
    confirmed = pairing.place_of_row[paired[name_of_row[paired] == best.property.codes[pairing.place_of_row[paired]]]]
    is_vacant = ~np.isin(pairing.place_of_feature, confirmed) & (best.property.codes >= 0)
    has_vacant_name = np.isin(name_of_row, best.property.codes[is_vacant])
    # Its shape's name may in turn be that of a row which went elsewhere.
    astray = np.ones(len(name_of_row), bool)
    astray[np.setdiff1d(paired, rows)] = False
    is_claimed = np.isin(best.property.codes, name_of_row[astray & (name_of_row >= 0)])

    moved, unlike = [], []
    for row in rows.tolist():
        name, feature = best.label.form(row), pairing.place_of_row[row]
        shape_names = [link.property.form(feature) for link in witnesses if link.property.codes[feature] >= 0]
        if not name or not shape_names:
            continue
        is_alike = any(_is_alike(name, shape_name) for shape_name in shape_names)
        if has_vacant_name[row] and (is_claimed[feature] or not is_alike):
            moved.append(row)
        elif not is_alike:
            unlike.append(row)
    return moved, unlike


def _agreement(link: Link, rows: Sequence[int], place_of_row: Ints) -> tuple[float, int]:
    """The share of these rows whose name holds their shape's or is held in it, and how many are the same."""
    pairs = [(link.label.form(row), link.property.form(place_of_row[row])) for row in rows]
    n_agreeing = sum(_one_holds_other(*names) for names in pairs)
    return n_agreeing / len(rows), sum(first == second for first, second in pairs)


def _overlap(link: Link) -> float:
    return float(np.mean(link.label.codes_in(link.property) >= 0))


def _one_holds_other(first: str, second: str) -> bool:
    """As "Cook County" holds "Cook". "Ward 12" does not hold "Ward 1"."""
    shorter, longer = sorted((first, second), key=len)
    if shorter == longer:
        return bool(shorter)
    is_long_enough = len(shorter.encode()) >= FEWEST_CONTAINED
    return is_long_enough and shorter in longer and _digits(shorter) in ("", _digits(longer))


def _digits(name: str) -> str:
    return "".join(filter(str.isdigit, name))


def _is_alike(first: str, second: str) -> bool:
    if _one_holds_other(first, second):
        return True
    if _digits(first) != _digits(second):
        return False
    return SequenceMatcher(None, first[:LONGEST_COMPARED], second[:LONGEST_COMPARED]).ratio() >= ALIKE
