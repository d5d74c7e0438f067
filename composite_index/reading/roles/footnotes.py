"""Recognises a column that only holds the footnote letters or flags of the figures to its left."""

import re

import numpy as np

from composite_index.reading.roles.evidence import Evidence

_LONGEST_FOOTNOTE = 12  # characters, as in "a, b, c, aa"

# These match shapes.
_FOOTNOTE = r"(?:[a-z]{1,2}|[A-Z]|[*†‡§]{1,3}|[(\[](?:[a-zA-Z]{1,2}|99?)[)\]]|[a-z9]\))"
_FOOTNOTES = rf"{_FOOTNOTE}(?:[,; ] ?{_FOOTNOTE})*"
_HEADER = r"(?i)(foot)?notes?\b|flags?\b|symbols?\b"


def holds_footnotes(evidence: Evidence, name: str, name_to_the_left: str, is_unnamed: bool) -> bool:
    """Whether the cells are all footnote marks. A full column of letters under its own header is a category."""
    tally = evidence.tally
    shapes = [*tally.shapes("word"), *tally.shapes("number"), *tally.shapes("truth")]
    if not shapes or not all(map(_is_footnote, shapes)):
        return False
    if np.count_nonzero(~np.isnan(evidence.values)) > tally.count(tally.shapes("number")):
        return False  # it has stored numbers too
    is_mostly_empty = tally.count(shapes) < len(evidence.values) / 2
    if is_unnamed or is_mostly_empty:
        return True
    has_gaps = tally.count(shapes) < len(evidence.values)
    return has_gaps and (bool(re.search(_HEADER, name)) or _share_a_header(name, name_to_the_left))


def _is_footnote(shape: str) -> bool:
    return len(shape) <= _LONGEST_FOOTNOTE and bool(re.fullmatch(_FOOTNOTES, shape))


def _share_a_header(name: str, name_to_the_left: str) -> bool:
    """Whether the name starts as its neighbour's does, as under a header that spans both."""
    words = name.split()
    return len(words) > 1 and words[:2] == name_to_the_left.split()[:2]
