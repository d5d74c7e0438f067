"""Accounts for a join: the places that each source matched and lacks, and the names that may be misspelt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.phrases import counted, listing
from composite_index.reading.joining.aligning import Column, Entries, Layout
from composite_index.reading.joining.matching import Piece, Places
from composite_index.reading.spellings.forms import CELLS_JUDGED, Aliases, holds_codes, is_own_place
from composite_index.table import Join, JoinedSource, Table, first_rows, group_codes

MOST_PLACES_NAMED = 6
MOST_PERIODS_TOLD_APART = 200  # so that daily data needs no more memory than yearly


def with_account(
    table: Table,
    pieces: Sequence[Piece],
    entries: Sequence[Entries],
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
    is_unmatched = is_listed & ~stands_in.all(axis=1)
    warnings = []
    if is_unmatched.any():
        warnings = _check_lookalikes(table.source, places, _slots(pieces, entries, stands_in), is_unmatched, aliases)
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
    labels.sort(key=lambda text: len(arrow.factorize(text.slice(0, CELLS_JUDGED))[1]))
    rows = first_rows(layout.places, places.size)
    names = arrow.take(labels[0], rows)
    for text in labels[1:]:  # the finest label that has a name for the place
        cells = arrow.take(text, rows)
        names = arrow.if_else(arrow.lengths(cells) > 0, cells, names)
    return arrow.if_else(arrow.lengths(names) > 0, arrow.join_cells([names, " (", keys, ")"]), keys)


def _dropped_warnings(names: Sequence[str]) -> list[str]:
    if not names:
        return []
    return [
        f"Left out {counted(len(names), 'place')} from every source, since one leaves them out as totals or under "
        f"--where: {listing(names, MOST_PLACES_NAMED)}."
    ]


def _slots(pieces: Sequence[Piece], entries: Sequence[Entries], stands_in: Mask) -> Mask:
    """Where each place stands: in a source or, if that has a row for each period, in one period of it."""
    slots = []
    for piece, own, has_place in zip(pieces, entries, stands_in.T, strict=True):
        if piece.period is None or own.periods is None or not len(own.periods):
            slots.append(has_place[:, np.newaxis])
        else:
            codes = arrow.factorize(arrow.from_numpy(own.periods))[0] % MOST_PERIODS_TOLD_APART
            slots.append(np.zeros((len(has_place), int(codes.max()) + 1), bool))
            slots[-1][own.places, codes] = True
    return np.hstack(slots)


def _check_lookalikes(source: str, places: Places, slots: Mask, is_unmatched: Mask, aliases: Aliases) -> list[str]:
    """Stop at an unmatched name that looks like one whose gap it would fill, where the rest of their keys agree."""
    name_columns = [column for column, cells in enumerate(places.key_cells) if not holds_codes(cells)]
    if not name_columns:
        return []
    from composite_index.reading.spellings import lookalikes

    suspects = np.flatnonzero(is_unmatched | (places.is_kept & slots.any(axis=1) & ~slots.all(axis=1)))
    if len(suspects) > lookalikes.MOST_COMPARED:
        suspects = np.flatnonzero(is_unmatched)
    if len(suspects) > lookalikes.MOST_COMPARED:
        return [lookalikes.too_many_warning(len(suspects))]
    pairs = []
    for column in name_columns:
        rows = suspects[~is_own_place(arrow.take(places.key_cells[column], suspects), aliases)]
        cells = [arrow.take(text, rows) for text in places.key_cells]
        others = [arrow.factorize(text)[0] for position, text in enumerate(cells) if position != column]
        names = cells[column].to_pylist()
        alike = lookalikes.lookalikes(names, slots[rows], group_codes(others, len(rows)).tolist()) if names else []
        pairs += [(names[first], names[second]) for first, second in alike if is_unmatched[rows[[first, second]]].any()]
    if pairs:
        raise lookalikes.lookalike_error(source, pairs)
    return []
