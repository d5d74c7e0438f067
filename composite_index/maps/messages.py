"""Words the stops and the warnings of a match."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Ints
from composite_index.errors import DataError, Suggestion
from composite_index.maps.candidates import differing_rows
from composite_index.maps.columns import Column
from composite_index.maps.cures import key_among_numbers, part_of_table
from composite_index.maps.names import NameCheck
from composite_index.maps.pairing import ENOUGH, Features, Pairing
from composite_index.phrases import counted, listing, quoted, shortened
from composite_index.table import Table

MOST_EXAMPLES = 4
MOST_COLUMNS_SHOWN = 6
LONGEST_EXAMPLE = 30  # characters


class Messages:
    """What is said of the pairings of one table with one file."""

    def __init__(
        self, source: str, layers: Sequence[Features], labels: Sequence[Column], table: Table, periods: Ints
    ) -> None:
        self.source = source
        self.layers = layers
        self.labels = labels
        self.table = table
        self.periods = periods

    def _key(self, pairing: Pairing) -> list[str]:
        """The values of `--map-key` that ask for a pairing."""
        layer = f"{pairing.features.layer.name}:" if len(self.layers) > 1 else ""
        return [f"{layer}{link}" for link in pairing.links]

    def _cure(self, pairing: Pairing) -> Suggestion:
        return {"map_key": self._key(pairing)}

    def _if_right(self, pairing: Pairing) -> str:
        """A cure in prose. As a `Try:` line it might be pasted without thought, and draw a wrong map."""
        return f"If you know that the match is right, give --map-key {' and '.join(self._key(pairing))}."

    def unconfirmed(self, pairing: Pairing, names: NameCheck) -> DataError:
        """Return the stop for codes that match enough rows, but may do so by chance."""
        start = f"{self.source}: {_described(pairing)} matches {pairing.n_matched:,} of {self.table.rows:,} rows"
        if names.link is not None:
            examples = _differences(pairing, names, pairing.rows[:MOST_EXAMPLES].tolist())
            return DataError(
                f"{start}, but the names disagree: it would put {examples}. Use a map of the table's places and "
                f"year. {self._if_right(pairing)}"
            )
        problem = (
            f"{start}, but two unrelated numberings could match as well, and there are no names on both sides to "
            "check them by."
        )
        if any(link.label.is_bookkeeping or link.property.is_bookkeeping for link in pairing.links):
            return DataError(f"{problem} Add the map's names or codes to the table. {self._if_right(pairing)}")
        return DataError(f"{problem} If they do number the places in the same way, say so.", self._cure(pairing))

    def smaller_places(self, pairing: Pairing, sign: str) -> DataError:
        """Return the stop for a map of the parts of the table's places. `sign` is what shows that."""
        return DataError(
            f"{self.source} seems to be a map of smaller places than the table's: {sign}. Matching "
            f"{_described(pairing)} would draw each area as the one small place of the same name. Shapes are not "
            f"merged, so give --map the file of the larger areas. {self._if_right(pairing)}"
        )

    def renumbered(self, by_code: Pairing, names: NameCheck, by_name: Pairing | None) -> DataError:
        """Return the stop for codes that put some rows on the shapes of others."""
        problem = (
            f"{self.source}: matching {_described(by_code)} would put {counted(len(names.moved), 'row')} on a shape "
            f"of another name, though the map has that name elsewhere: {_differences(by_code, names, names.moved)}. "
            "The codes may be of another year. Use a map of the table's year"
        )
        if by_name is None:
            return DataError(f"{problem}. {self._if_right(by_code)}")
        cures = self._cure(by_name), self._cure(by_code)
        return DataError(f"{problem}, or say whether the names or the codes are right.", *cures)

    def two_keys(self, best: Pairing, rival: Pairing) -> DataError:
        """Return the stop for two keys that match as well as each other, but not alike."""
        return DataError(
            f"{self.source}: both {_described(best)} and {_described(rival)} match, but they give different shapes "
            f"to {self.table.row_names(differing_rows(best, rival))}. Say which is right.",
            self._cure(best),
            self._cure(rival),
        )

    def too_few(self, pairings: Sequence[Pairing], better: Pairing | None) -> DataError:
        """Return the stop for a map that lacks most rows. `better` is a key that would do, if the user's doesn't."""
        n_rows = self.table.rows
        best = max(pairings, key=lambda pairing: pairing.n_matched, default=None)
        if best is None or not best.n_matched:
            problem = f"{self.source} has a shape for none of the {n_rows:,} rows."
        else:
            lacking = self.table.row_names(np.flatnonzero(best.place_of_row < 0), MOST_EXAMPLES)
            problem = (
                f"{self.source} has a shape for only {best.n_matched:,} of {n_rows:,} rows, matching "
                f"{_described(best)}. There is none for {lacking}."
            )
        if better is not None:
            return DataError(f"{problem} Remove --map-key: {_described(better)} matches {better.n_matched:,}.")
        cure = key_among_numbers(self.table, self.layers, self.periods) or (best and part_of_table(best, self.labels))
        if cure:
            return DataError(f"{problem} {cure.cause}", cure.suggestion)

        shared = [pairing for pairing in pairings if pairing.is_ambiguous.sum() >= ENOUGH * n_rows]
        if shared:
            link = max((pairing.links[0] for pairing in shared), key=lambda link: len(link.label.forms))
            problem += (
                f" The map's {quoted(link.property.name)} has the values of {quoted(link.label.name)}, but several "
                "rows or several shapes share each."
            )
        features = best.features if best else self.layers[0]
        lines = [
            problem,
            f"The table's labels: {_examples(self.labels)}.",
            f"The map's properties: {_examples(features.properties)}.",
            "Use a map with one shape for each of the table's places. If it only spells them in another way, list "
            "the spellings in a file for --aliases.",
        ]
        if self.table.unused:
            lines[-1] += " If the table's codes are in another column, name it with --id."
        return DataError("\n".join(lines))

    def name_warnings(self, pairing: Pairing, names: NameCheck, is_named: bool) -> list[str]:
        """Return a warning if the codes put rows on shapes of other names. `is_named` is true under `--map-key`."""
        if names.confirms:
            rows = [*names.moved, *names.unlike]
        elif names.refutes or (names.link is not None and not is_named):
            rows = pairing.rows.tolist()
        else:
            rows = []
        if not rows:
            return []
        return [
            f"On the map, the codes put some rows on a shape of another name: {_differences(pairing, names, rows)}. "
            "Check that they are the same places."
        ]


def _described(pairing: Pairing) -> str:
    return " and ".join(f"{quoted(link.label.name)} with {quoted(link.property.name)}" for link in pairing.links)


def _differences(pairing: Pairing, names: NameCheck, rows: Sequence[int]) -> str:
    """Some rows' names, each beside that of the shape that it was paired with."""
    link = names.link
    assert link is not None
    pairs = dict.fromkeys((link.label.cell(row), link.property.cell(pairing.place_of_row[row])) for row in rows)
    shown = [f"{quoted(name)} on {quoted(shape)}" for name, shape in list(pairs)[:MOST_EXAMPLES]]
    return listing(shown, total=len(pairs))


def _examples(columns: Sequence[Column]) -> str:
    """The columns that are likeliest to be keys, each with its first cell that is not empty."""
    described = []
    for column in sorted(columns, key=lambda column: -len(column.forms))[:MOST_COLUMNS_SHOWN]:
        cell = column.cell(int(np.argmax(column.codes >= 0)))
        described.append(f"{column.name} ({shortened(cell, LONGEST_EXAMPLE)})")
    return listing(described, total=len(columns)) or "none"
