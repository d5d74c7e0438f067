"""Accounts for a join: the places that each source matched and lacks, and the names that may be misspelt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.phrases import counted, listing
from composite_index.reading.joining.aligning import Column, Layout
from composite_index.reading.joining.matching import Piece, Places
from composite_index.reading.spellings.forms import CELLS_JUDGED, Aliases, holds_codes, is_own_place
from composite_index.table import Join, JoinedSource, Table, first_rows, group_codes

MOST_PLACES_NAMED = 6


def with_account(
    table: Table,
    pieces: Sequence[Piece],
    places: Places,
    layout: Layout,
    columns: Mapping[str, Column],
    stands_in: Mask,
    aliases: Aliases,
) -> Table:
    """Return the table with the record of its join, and with its warnings. `stands_in` is places x pieces."""
    is_listed = np.zeros(places.size, bool)
    is_listed[layout.places] = True
    if table.period is not None:  # a panel has no row for a place that only undated pieces have, but it is unmatched
        is_listed |= places.is_kept & ~stands_in[:, [piece.is_dated for piece in pieces]].any(axis=1)
    warnings = _check_lookalikes(table.source, places, stands_in, is_listed & ~stands_in.all(axis=1), aliases)
    names = _names(table, places, layout)
    warnings += _dropped_warnings(
        arrow.take(names, np.flatnonzero(~places.is_kept & stands_in.any(axis=1))).to_pylist()
    )

    contributing = sorted({column.piece for column in columns.values()})
    is_complete = np.count_nonzero(stands_in[:, contributing], axis=1) == len(contributing)
    sources = []
    for position, (piece, has_place) in enumerate(zip(pieces, stands_in.T, strict=True)):
        source = JoinedSource(
            name=piece.name,
            origin=piece.table.source,
            key=piece.key,
            columns=tuple(name for name, column in columns.items() if column.piece == position),
            is_dated=piece.is_dated,
            n_places=int(np.count_nonzero(is_listed & has_place)),
            n_matched=int(np.count_nonzero(is_listed & has_place & is_complete)),
            lacking=arrow.take(names, np.flatnonzero(is_listed & ~has_place)).to_pylist(),
        )
        sources.append(source)
        if source.lacking and source.columns:
            warnings.append(
                f"{source.origin} lacks {counted(len(source.lacking), 'place')}, which can't be scored: "
                f"{listing(source.lacking, MOST_PLACES_NAMED)}. If any is there under another name, use --aliases."
            )
    periods = {name: column.periods for name, column in columns.items() if column.periods is not None}
    join = Join(tuple(sources), layout.period_names, latest=periods if layout.periods is None else {})
    unmatched = ~is_complete[layout.places]
    return replace(table, join=join, unmatched=unmatched if unmatched.any() else None, warnings=tuple(warnings))


def _names(table: Table, places: Places, layout: Layout) -> Text:
    """Each place's key, with its name before it if the key is a code."""
    keys = arrow.join_cells(places.key_cells, " ")
    labels = [text for name, text in table.labels.items() if name not in table.key and not holds_codes(text)]
    if not labels or not all(map(holds_codes, places.key_cells)):
        return keys
    finest = max(labels, key=lambda text: len(arrow.factorize(text.slice(0, CELLS_JUDGED))[1]))
    names = arrow.take(finest, first_rows(layout.places, places.size))
    return arrow.if_else(arrow.lengths(names) > 0, arrow.join_cells([names, " (", keys, ")"]), keys)


def _dropped_warnings(names: Sequence[str]) -> list[str]:
    if not names:
        return []
    return [
        f"Left out {counted(len(names), 'place')} from every source, since one leaves them out as totals or under "
        f"--where: {listing(names, MOST_PLACES_NAMED)}."
    ]


def _check_lookalikes(source: str, places: Places, stands_in: Mask, is_unmatched: Mask, aliases: Aliases) -> list[str]:
    """Stop at unmatched names that look alike, where the rest of their keys agree."""
    unmatched = np.flatnonzero(is_unmatched)
    name_columns = [column for column, cells in enumerate(places.key_cells) if not holds_codes(cells)]
    if len(unmatched) <= 1 or not name_columns:
        return []
    from composite_index.reading.spellings import lookalikes

    if len(unmatched) > lookalikes.MOST_COMPARED:
        return [lookalikes.too_many_warning(len(unmatched))]
    pairs = []
    for column in name_columns:
        rows = unmatched[~is_own_place(arrow.take(places.key_cells[column], unmatched), aliases)]
        cells = [arrow.take(text, rows) for text in places.key_cells]
        others = [arrow.factorize(text)[0] for position, text in enumerate(cells) if position != column]
        names = cells[column].to_pylist()
        alike = lookalikes.lookalikes(names, stands_in[rows], group_codes(others, len(rows)).tolist()) if names else []
        pairs += [(names[first], names[second]) for first, second in alike]
    if pairs:
        raise lookalikes.lookalike_error(source, pairs)
    return []
