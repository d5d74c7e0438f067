"""Finds names that have moved to another code, so that matching on the code would compare two different places."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints, Mask
from composite_index.arrow import Text
from composite_index.index.standings import Standings
from composite_index.monitoring.matching import Pairs
from composite_index.phrases import counted, quoted, shortened
from composite_index.table import Table, spread_sample

FEWEST_NAMES = 5  # in fewer rows, even a class such as "high" may be each row's own
LEAST_DISTINCT = 0.5  # of the cells; a label that repeats more names a group, which a region may well leave
CELLS_JUDGED = 200  # enough to tell names from codes
_LETTER = r"\pL"
_CODE = r"^([A-Z]{2,3}|[A-Z_.-]{0,6}[0-9][0-9A-Z_.-]*)$"
_CODE_HEADER = r"(?i)code|fips|geoid|(^|[\W_])(id|cod|cve)($|[\W_])"
_NO_PART_OF_A_NAME = r"[\x{300}-\x{36f}\pP\pZ\pC]"  # accents, punctuation and spacing


class MovedNames(NamedTuple):
    """The names in one label column that stand beside another key than before."""

    column: str
    old: Ints  # the earlier row of each name
    now: Ints

    def sentence(self, earlier: Table, table: Table, key: Sequence[str]) -> str:
        """Describe the move, with an example."""
        old, now = int(self.old[0]), int(self.now[0])
        name = shortened(table.labels[self.column][now].as_py())
        before = " / ".join(earlier.labels[label][old].as_py() for label in key)
        after = " / ".join(table.labels[label][now].as_py() for label in key)
        return (
            f"In {quoted(self.column)}, {counted(len(self.now), 'name')} moved to another "
            f"{' / '.join(map(quoted, key))}: {name} had {shortened(before)}, and now has {shortened(after)}. "
            "Different places would be compared."
        )


def find_moved_names(
    earlier: Table, scores: Standings, key: Sequence[str], pairs: Pairs, key_is_declared: bool
) -> list[MovedNames]:
    """Return the moves in each label column that names the regions. The rows were paired on `key`."""
    table = scores.table
    paired = pairs.now >= 0
    # Whoever chooses to match on names has said that the codes may change.
    codes_may_move = key_is_declared and not any(_mostly(table.labels[name], _CODE) for name in key)
    moves = []
    for column, names in table.labels.items():
        if column in key or column == scores.time or column not in earlier.labels:
            continue
        if codes_may_move and _mostly(names, _CODE):
            continue
        if not _mostly(names, _LETTER) and not re.search(_CODE_HEADER, column):  # ranks and figures move freely
            continue
        earlier_names = arrow.take(earlier.labels[column], pairs.old)
        if arrow.take(earlier_names, np.flatnonzero(paired)).equals(arrow.take(names, pairs.now[paired])):
            continue
        old, now = _moves(earlier_names, names, pairs, scores.periods)
        if len(now):
            moves.append(MovedNames(column, old, now))
    return moves


def _mostly(text: Text, pattern: str) -> bool:
    cells = arrow.take(text, spread_sample(np.arange(len(text)), CELLS_JUDGED))
    return bool(2 * arrow.matches(cells, pattern).sum() > np.count_nonzero(arrow.lengths(cells)))


def _name_codes(text: Text) -> Ints:
    """One code for all the spellings of a name that differ in case, accents or punctuation, and -1 for no name."""
    codes, distinct = arrow.factorize(text)
    plain = arrow.replaced(arrow.call("utf8_lower", arrow.decomposed(distinct)), _NO_PART_OF_A_NAME, "")
    plain_codes, _ = arrow.factorize(plain)
    names: Ints = np.where(arrow.lengths(plain) > 0, plain_codes, -1)[codes]
    return names


def _is_alone(keys: Ints) -> tuple[Mask, int]:
    """Which of the keys are not negative and occur once, and how many distinct ones there are."""
    codes, distinct = arrow.factorize(arrow.from_numpy(keys))
    return (np.bincount(codes)[codes] == 1) & (keys >= 0), len(distinct)


def _moves(earlier_names: Text, names: Text, pairs: Pairs, periods: Ints | None) -> tuple[Ints, Ints]:
    """The earlier and the new row of each name that has moved. `earlier_names` has a cell for each pair."""
    codes = _name_codes(arrow.concatenate([earlier_names, names]))
    all_periods = np.concatenate([pairs.period, np.zeros(len(names), np.int64) if periods is None else periods])
    # A name and a period together make one number, so that one lookup matches both.
    keys = np.where((codes >= 0) & (all_periods >= 0), codes * (all_periods.max() + 1) + all_periods, -1)
    keys_before, keys_now = keys[: len(earlier_names)], keys[len(earlier_names) :]
    alone_before, _ = _is_alone(keys_before)  # a homonym may come and go under any code
    alone_now, n_distinct = _is_alone(keys_now)
    if n_distinct < FEWEST_NAMES or n_distinct <= LEAST_DISTINCT * np.count_nonzero(keys_now >= 0):
        return np.empty(0, np.int64), np.empty(0, np.int64)

    namesakes = arrow.index_in(arrow.from_numpy(keys_before), arrow.from_numpy(keys_now))
    has_moved = alone_before & (namesakes >= 0) & alone_now[namesakes] & (namesakes != pairs.now)
    # If the old code is gone and the new one is new, nothing is compared: the region is just lost and new.
    is_paired = np.zeros(len(names), bool)
    is_paired[pairs.now[pairs.now >= 0]] = True
    has_moved &= (pairs.now >= 0) | is_paired[namesakes]
    return pairs.old[has_moved], namesakes[has_moved]
