"""Finds unmatched names that may be spellings of one place. They are only ever shown, and never joined."""

import csv
import io
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.parallel import spans
from composite_index.phrases import counted
from composite_index.reading.spellings.forms import plain

ALIKE = 0.8  # by difflib's ratio; a slip of one letter in a name of five just passes
MOST_COMPARED = 10_000  # names; the work grows with their square
MOST_PAIRS_SHOWN = 500
SHORTLIST = 3  # difflib is slow, so it sees only the names that share the most pairs of letters
N_BUCKETS = 512  # that the pairs of letters are counted in
NAMES_PER_BLOCK = 1_000


def lookalikes(names: Sequence[str], stands_in: Mask, groups: Sequence[int] | None = None) -> list[tuple[int, int]]:
    """Return the positions of pairs of names that look alike, the earlier first.

    `stands_in` is names x sources. Two names that stand in one source are different places, and so are two of
    different `groups`.
    """
    forms = plain(arrow.from_strings(names), " ").to_pylist()
    profiles = _letter_pairs(forms)
    presence = stands_in.astype(np.float32)
    # Zone 1 is not Zone 2, however long the name.
    kinds = [(0 if groups is None else groups[row], *re.findall(r"\d+", form)) for row, form in enumerate(forms)]
    numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
    kind_codes = np.array([numbers[kind] for kind in kinds])
    pairs = []
    for block in spans(len(names), NAMES_PER_BLOCK):
        earlier = slice(0, block.stop)
        closeness = profiles[block] @ profiles[earlier].T
        closeness[presence[block] @ presence[earlier].T > 0] = 0
        closeness[kind_codes[block, np.newaxis] != kind_codes[earlier]] = 0
        for later, row in enumerate(closeness, block.start):
            best = _most_alike(later, row[:later], forms)
            if best is not None:
                pairs.append((best, later))
    return pairs


def _letter_pairs(forms: Sequence[str]) -> Floats:
    """Each name's pairs of neighbouring letters, as a vector of length 1."""
    counts = np.zeros((len(forms), N_BUCKETS), np.float32)
    for row, form in zip(counts, forms, strict=True):
        letters = np.array(list(map(ord, f" {form} ")))
        row[(letters[:-1] * 31 + letters[1:]) % N_BUCKETS] = 1
    profiles: Floats = counts / np.linalg.norm(counts, axis=1, keepdims=True)
    return profiles


def _most_alike(position: int, closeness: Floats, forms: Sequence[str]) -> int | None:
    candidates = np.flatnonzero(closeness > 0)
    if len(candidates) > SHORTLIST:
        candidates = np.sort(candidates[np.argpartition(-closeness[candidates], SHORTLIST)[:SHORTLIST]])
    matcher = SequenceMatcher(b=forms[position], autojunk=False)
    ratios = {}
    for candidate in candidates.tolist():
        matcher.set_seq1(forms[candidate])
        if matcher.quick_ratio() >= ALIKE:
            ratios[candidate] = matcher.ratio()
    return max((other for other in ratios if ratios[other] >= ALIKE), key=ratios.__getitem__, default=None)


def lookalike_error(source: str, pairs: Sequence[tuple[str, str]]) -> DataError:
    """Return the stop for pairs of a name and its likely alias. It has no `Try:` line, since only a person can tell."""
    pairs = list(dict.fromkeys(pairs))
    rows = io.StringIO()
    writer = csv.writer(rows, lineterminator="\n")
    writer.writerows([("alias", "name"), *((alias, name) for name, alias in pairs[:MOST_PAIRS_SHOWN])])
    more = f" The first {MOST_PAIRS_SHOWN} are shown." if len(pairs) > MOST_PAIRS_SHOWN else ""
    return DataError(
        f"{source}: {counted(len(pairs), 'pair')} of unmatched names may each be one place.{more} Check the rows "
        "below, save them as a CSV file, and name it with --aliases. For a place of its own, write its alias in both "
        "columns.\n" + rows.getvalue().rstrip("\n")
    )


def too_many_warning(n_names: int) -> str:
    """Return the warning that no names were compared."""
    return (
        f"{n_names:,} names are unmatched, which is over {MOST_COMPARED:,}, so they were not searched for other "
        "spellings. Match on a code with --key."
    )
