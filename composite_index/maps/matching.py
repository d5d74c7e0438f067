"""Chooses the key on which the rows are matched with the shapes, and stops where the match could be wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.errors import DataError, Suggestion
from composite_index.index.standings import Standings
from composite_index.maps.candidates import differing_rows, found_pairings, named_pairings
from composite_index.maps.columns import Column
from composite_index.maps.layers import Boundaries, Layer
from composite_index.maps.names import NameCheck, check_names
from composite_index.maps.pairing import Features, Pairing
from composite_index.names import folded
from composite_index.phrases import counted, listing, quoted, shortened
from composite_index.reading.spellings.forms import Aliases

ENOUGH = 0.5  # of the rows; a map that lacks more is of other places
CONVINCING = 0.9  # of the rows; codes that match so many are the same codes, though the names are in two languages
CLOSE_RIVAL = 0.95  # of the best key's rows; a key that matches as many could as well be the right one
MOST_EXAMPLES = 4
MOST_COLUMNS_SHOWN = 6


class Match(NamedTuple):
    """The pairing that was chosen, and what the user should know of it."""

    pairing: Pairing
    warnings: list[str]


class _Candidate(NamedTuple):
    """A pairing of enough rows, and what the names say of it."""

    pairing: Pairing
    names: NameCheck

    @property
    def merit(self) -> tuple[int, bool, int]:
        """More rows first; then a code before a name, and a layer with fewer shapes to spare."""
        pairing = self.pairing
        n_sound = pairing.n_matched - len(self.names.moved)
        return n_sound, self.names.confirms, -len(pairing.place_of_feature) - len(pairing.links)


def match_rows(boundaries: Boundaries, standings: Standings, key: Sequence[str], aliases: Aliases) -> Match:
    """Return the best pairing of a ranking's rows with a file's shapes. `key` is that of `--map-key`, if any."""
    table = standings.table
    periods = np.zeros(table.rows, np.int64) if standings.periods is None else standings.periods
    n_places = int(np.bincount(periods).max())
    labels = [Column(name, text, aliases, n_places) for name, text in table.labels.items() if name != standings.time]
    layers = [_features(layer, aliases) for layer in boundaries.layers]
    found = [] if key else [pairing for features in layers for pairing in found_pairings(features, labels, periods)]
    pairings = named_pairings(layers, labels, periods, key, table) if key else found
    judge = _Judge(boundaries, labels, standings)
    candidates = judge.candidates(pairings)
    if not candidates:
        if key:
            found = [pairing for features in layers for pairing in found_pairings(features, labels, periods)]
        raise judge.too_few(pairings, layers, judge.candidates(found))
    best = max(candidates, key=lambda candidate: candidate.merit) if key else judge.choose(candidates)
    return Match(best.pairing, judge.name_warnings(best))


def _features(layer: Layer, aliases: Aliases) -> Features:
    n_features = len(layer.shapes)
    columns = [Column(name, arrow.from_strings(cells), aliases, n_features) for name, cells in layer.properties.items()]
    return Features(layer, [column for column in columns if column.forms])


def _described(pairing: Pairing) -> str:
    return " and ".join(f"{quoted(link.label.name)} with {quoted(link.property.name)}" for link in pairing.links)


def _examples(columns: Sequence[Column]) -> str:
    """The columns that are likeliest to be keys, each with one of its cells."""
    likeliest = sorted(columns, key=lambda column: -len(column.forms))[:MOST_COLUMNS_SHOWN]
    described = [
        f"{column.name} ({shortened(column.cell(int(np.argmax(column.codes >= 0))), 30)})" for column in likeliest
    ]
    return listing(described, total=len(columns)) or "none"


class _Judge:
    """Weighs the pairings of one table with one file, and words the stops."""

    def __init__(self, boundaries: Boundaries, labels: Sequence[Column], standings: Standings) -> None:
        self.source = boundaries.source
        self.has_layers = len(boundaries.layers) > 1
        self.labels = labels
        self.table = standings.table

    def candidates(self, pairings: Sequence[Pairing]) -> list[_Candidate]:
        """Return the pairings that match enough rows, with those by code checked against the names."""
        return [
            _Candidate(pairing, NameCheck(None) if pairing.is_by_name else check_names(pairing, self.labels))
            for pairing in pairings
            if pairing.n_matched >= ENOUGH * self.table.rows
        ]

    def choose(self, candidates: Sequence[_Candidate]) -> _Candidate:
        """Return the best candidate, unless there is reason to think that it puts rows in the wrong places."""
        ranked = sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)
        credible = [candidate for candidate in ranked if self._is_credible(candidate)]
        if not credible:
            raise self._unconfirmed(ranked[0])
        best = credible[0]
        rivals = [other for other in credible if other.pairing.features is best.pairing.features]
        by_name = next((other for other in rivals if other.pairing.is_by_name), None)
        by_code = next((other for other in rivals if other.names.confirms), None)
        names_settle_all = best is by_name and best.pairing.n_matched == self.table.rows
        if by_code and by_code.names.moved and not names_settle_all:
            raise self._renumbered(by_code, by_name)
        if not best.names.confirms:
            self._refuse_close_rival(best, rivals)
        return best

    def _is_credible(self, candidate: _Candidate) -> bool:
        pairing, names = candidate
        if pairing.is_by_name or names.confirms:
            return True
        if names.refutes:
            return False
        if all(link.property.is_counter or link.label.is_counter for link in pairing.links):
            # Only a header of its own, such as ward_no on both sides, shows that they count the same thing.
            return names.link is None and all(
                folded(link.property.name) == folded(link.label.name) and not link.label.is_bookkeeping
                for link in pairing.links
            )
        return names.link is None or pairing.n_matched >= CONVINCING * self.table.rows

    def _cure(self, pairing: Pairing) -> Suggestion:
        layer = f"{pairing.features.layer.name}:" if self.has_layers else ""
        return {"map_key": [f"{layer}{link}" for link in pairing.links]}

    def _differences(self, candidate: _Candidate, rows: Sequence[int]) -> str:
        """Some rows' names, each beside that of the shape that it was paired with."""
        pairing, link = candidate.pairing, candidate.names.link
        assert link is not None
        pairs = dict.fromkeys((link.label.cell(row), link.property.cell(pairing.place_of_row[row])) for row in rows)
        shown = [f"{quoted(name)} on {quoted(shape)}" for name, shape in list(pairs)[:MOST_EXAMPLES]]
        return listing(shown, total=len(pairs))

    def _unconfirmed(self, candidate: _Candidate) -> DataError:
        pairing = candidate.pairing
        start = f"{self.source}: only {_described(pairing)} matches enough rows"
        if candidate.names.link is None:
            return DataError(
                f"{start}, and any two running numbers would. There are no names on both sides to check them by. "
                "If they do number the places in the same way, say so.",
                self._cure(pairing),
            )
        # No Try line: pasted without thought, it would draw a wrong map.
        examples = self._differences(candidate, pairing.rows[:MOST_EXAMPLES].tolist())
        return DataError(
            f"{start}, but the names disagree: it would put {examples}. Use a map of the table's places and year. "
            f"If these are the same places, name the pair with --map-key, as {' and '.join(map(str, pairing.links))}."
        )

    def _renumbered(self, by_code: _Candidate, by_name: _Candidate | None) -> DataError:
        problem = (
            f"{self.source}: matching {_described(by_code.pairing)} would put "
            f"{counted(len(by_code.names.moved), 'row')} on a shape of another name, though the map has that name "
            f"elsewhere: {self._differences(by_code, by_code.names.moved)}. The codes may be of another year. "
        )
        if by_name is None:
            return DataError(
                f"{problem}Use a map of the table's year. If the codes are right, name them with --map-key, as "
                f"{' and '.join(map(str, by_code.pairing.links))}."
            )
        return DataError(
            f"{problem}Use a map of the table's year, or say whether the names or the codes are right.",
            self._cure(by_name.pairing),
            self._cure(by_code.pairing),
        )

    def _refuse_close_rival(self, best: _Candidate, rivals: Sequence[_Candidate]) -> None:
        for rival in rivals:
            is_same_kind = rival.pairing.is_by_name == best.pairing.is_by_name
            if not is_same_kind or rival.pairing.n_matched < CLOSE_RIVAL * best.pairing.n_matched:
                continue
            rows = differing_rows(best.pairing, rival.pairing)
            if len(rows) > best.pairing.n_matched - rival.pairing.n_matched:
                raise DataError(
                    f"{self.source}: both {_described(best.pairing)} and {_described(rival.pairing)} match, but they "
                    f"give different shapes to {self.table.row_names(rows)}. Say which is right.",
                    self._cure(best.pairing),
                    self._cure(rival.pairing),
                )

    def too_few(
        self, pairings: Sequence[Pairing], layers: Sequence[Features], others: Sequence[_Candidate]
    ) -> DataError:
        """Return the stop for a map that lacks most rows. `others` are keys that would do better than the user's."""
        n_rows = self.table.rows
        best = max(pairings, key=lambda pairing: pairing.n_matched, default=None)
        if best is None or not best.n_matched:
            problem = f"{self.source} has a shape for none of the {n_rows:,} rows."
        else:
            problem = (
                f"{self.source} has a shape for only {best.n_matched:,} of {n_rows:,} rows, matching {_described(best)}. "
                f"It lacks {self.table.row_names(np.flatnonzero(best.place_of_row < 0), MOST_EXAMPLES)}."
            )
        credible = [candidate for candidate in others if self._is_credible(candidate)]
        if credible:
            better = max(credible, key=lambda candidate: candidate.merit).pairing
            return DataError(f"{problem} Remove --map-key: {_described(better)} matches {better.n_matched:,}.")
        shared = [pairing for pairing in pairings if pairing.is_ambiguous.sum() >= ENOUGH * n_rows]
        if shared:
            likeliest = max(shared, key=lambda pairing: len(pairing.links[0].label.forms))
            problem += f" Matching {_described(likeliest)} gives several rows or several shapes to one value."
        properties = (best.features if best else layers[0]).properties
        return DataError(
            f"{problem}\nThe table's labels: {_examples(self.labels)}.\n"
            f"The map's properties: {_examples(properties)}.\n"
            "Use a map with one shape for each of the table's places. If it only spells them in another way, "
            "list the spellings in a file for --aliases."
        )

    def name_warnings(self, chosen: _Candidate) -> list[str]:
        """Return a warning if the codes put rows on shapes of other names."""
        names = chosen.names
        rows = [*names.moved, *names.unlike] if names.confirms else chosen.pairing.rows.tolist()
        if not rows or not (names.confirms or names.refutes):
            return []
        return [
            f"On the map, the codes put some rows on a shape of another name: {self._differences(chosen, rows)}. "
            "Check that they are the same places."
        ]
