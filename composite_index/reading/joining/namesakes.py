"""Settles the columns that several sources have under one name: copies count once, and parts of one table stop."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.joining.aligning import Column, Entries
from composite_index.reading.joining.headers import Headers
from composite_index.reading.joining.matching import Piece
from composite_index.reading.years import period_of_header

SAME_FIGURE = 1e-9  # as a share; formats store a figure a little differently


class Merged(NamedTuple):
    """The columns once copies are out, and a note for each that was."""

    columns: dict[str, Column]
    indicators: list[str]
    notes: list[str]


def without_copies(columns: dict[str, Column], indicators: Sequence[str], headers: Headers) -> Merged:
    """Keep one of each set of columns that have one name, and agree wherever two have a value."""
    new_names = {name: name for name in columns}
    notes = []
    for name, copies in headers.namesakes.items():
        copies = [copy for copy in copies if copy in columns]
        merged = _merged([columns[copy] for copy in copies])
        if merged is None:
            continue
        # A copy that the user or a model has named keeps its name.
        kept = [copy for copy in copies if copy in headers.named_apart]
        if not kept:
            kept, new_names[copies[0]] = copies[:1], name
            columns = columns | {copies[0]: merged}
        for copy in set(copies) - set(kept):
            del new_names[copy]
        if len(kept) < len(copies):
            notes.append(f"{quoted(name)} is the same in {len(copies)} sources, so it counts once.")
    return Merged(
        {new_names[name]: columns[name] for name in columns if name in new_names},
        [new_names[name] for name in indicators if name in new_names],
        notes,
    )


def _merged(copies: Sequence[Column]) -> Column | None:
    if len(copies) <= 1:
        return None
    merged = copies[0]
    for copy in copies[1:]:
        in_both = ~np.isnan(merged.values) & ~np.isnan(copy.values)
        if not in_both.any() or not np.allclose(merged.values[in_both], copy.values[in_both], SAME_FIGURE, 0):
            return None
        merged = merged._replace(values=np.where(np.isnan(merged.values), copy.values, merged.values))
    return merged


def check_not_stacked(pieces: Sequence[Piece], entries: Sequence[Entries], headers: Headers) -> None:
    """Stop if sources have the same indicator for different periods or places. Joined, those would be averaged."""
    for name, copies in headers.namesakes.items():
        owners = [position for position, piece in enumerate(pieces) if set(copies) & set(piece.table.indicators)]
        if len(owners) <= 1 or headers.lists_indicators:
            continue
        first, second = owners[:2]
        periods = [_periods_of(pieces[owner]) for owner in (first, second)]
        if all(periods) and set(periods[0]).isdisjoint(periods[1]):
            difference, cure = "periods", "with a column for the period"
        elif not np.isin(entries[first].places, entries[second].places).any():
            difference, cure = "places", "one under the other"
        else:
            continue
        raise DataError(
            f"{listing(pieces[owner].table.source for owner in owners)} have {quoted(name)} for different "
            f"{difference}. Sources are joined side by side, and never stacked. Put them in one table, {cure}; or, if "
            f"they are different indicators, name all the indicators in --columns, as in {copies[0]}."
        )


def _periods_of(piece: Piece) -> Collection[str]:
    """From its own label of periods, or else from its name, as when each year has a sheet."""
    label = piece.period or piece.own_period
    if label is not None:
        periods: list[str] = arrow.factorize(piece.table.labels[label])[1].to_pylist()
        return periods
    return list(filter(None, map(period_of_header, piece.name.replace("-", "_").split("_"))))
