"""Puts the pieces together as one table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.arrow import Text
from composite_index.errors import DataError
from composite_index.phrases import counted, listing, quoted
from composite_index.reading.joining import aligning
from composite_index.reading.joining.accounting import with_account
from composite_index.reading.joining.aligning import NOWHERE, Column, Entries, Layout
from composite_index.reading.joining.conditions import periods_that_meet, rows_that_meet
from composite_index.reading.joining.headers import Headers
from composite_index.reading.joining.matching import Piece, Places, match_places
from composite_index.reading.joining.namesakes import Merged, check_not_stacked, without_copies
from composite_index.reading.sheet import Cells, Locator
from composite_index.reading.spellings.forms import Aliases
from composite_index.reading.years import PERIOD_COLUMN
from composite_index.spec.clauses import Condition, is_about
from composite_index.spec.options import Options
from composite_index.table import Table, first_rows, summarise_all

MOST_SOURCES_NAMED = 3  # where messages name the joined table


def joined_name(sources: Sequence[str]) -> str:
    """Return the joined table's name in messages."""
    if len(sources) > MOST_SOURCES_NAMED:
        return f"{sources[0]} and {len(sources) - 1} more"
    return " + ".join(sources)


def join(pieces: Sequence[Piece], headers: Headers, options: Options, applied: Collection[str | Condition]) -> Table:
    """Return the table of all the pieces. `applied` are the conditions that some piece has met already."""
    aliases: Aliases = options.aliases or {}
    source = joined_name([piece.table.source for piece in pieces])
    places = match_places(pieces, aliases)
    period_headers = list(dict.fromkeys(piece.period or PERIOD_COLUMN for piece in pieces if piece.is_dated))
    periods = periods_that_meet(options.where, period_headers, aligning.chosen_periods(pieces, options), source)
    entries = [
        aligning.entries_of(piece, rows, places.is_kept, periods)
        for piece, rows in zip(pieces, places.of_rows, strict=True)
    ]
    check_not_stacked(pieces, entries, headers)
    layout = aligning.lay_out(pieces, entries, places, periods, options.latest)
    if not len(layout.places):
        raise DataError(f"{source}: no place has a figure in the chosen rows and years. Check --where and --years.")
    aligning.check_shared_period(pieces, entries, layout, options)

    columns, indicators, notes = _columns(pieces, entries, layout, places, headers)
    period = _period_column(pieces, layout)
    key = next((piece.key for piece in pieces if set(piece.key) <= set(headers.known_labels)), pieces[0].key)
    labels = _labels(pieces, entries, places, layout, key, period)
    conditions = tuple(item for item in options.where if item not in applied and not is_about(item, period_headers))
    if conditions:
        cells = {name: Cells(text=text) for name, text in labels.items()}
        cells |= {name: Cells(column.values) for name, column in columns.items()}
        rows = rows_that_meet(options.replace(where=conditions), source, cells)
        layout = layout._replace(places=layout.places[rows], periods=_at(layout.periods, rows))
        labels = {name: arrow.take(text, rows) for name, text in labels.items()}
        columns = {
            name: Column(column.values[rows], column.piece, column.rows[rows], _at(column.periods, rows))
            for name, column in columns.items()
        }
    columns = {name: column for name, column in columns.items() if name not in headers.only_for_conditions}

    rows_of_places = [first_rows(rows, places.size) for rows in places.of_rows]
    numbers = {name: column.values for name, column in columns.items()}
    table = Table(
        source=source,
        headers=_headers(labels, numbers, headers, period_headers),
        labels=labels,
        numbers=numbers,
        summaries=summarise_all(numbers),
        indicators=tuple(indicators),
        records=np.arange(len(layout.places)),
        locate=_locator(pieces, columns, [rows[layout.places] for rows in rows_of_places], layout),
        notes=tuple(notes),
        titles={name: title for piece in pieces for name, title in piece.table.titles.items()},
        reasons={name: reason for piece in pieces for name, reason in piece.table.reasons.items()},
        period=period if len(layout.period_names) > 1 else None,
        key=key,
        totals=next((piece.table.totals for piece in pieces if piece.key == key and piece.table.totals), None),
        counting_down=tuple(name for piece in pieces for name in piece.table.counting_down),
        kept=tuple(name for name in numbers if name in headers.kept and name not in headers.categories),
        categories={name: categories for piece in pieces for name, categories in piece.table.categories.items()},
    )
    stands_in = np.array(rows_of_places).T != NOWHERE
    return with_account(table, pieces, entries, places, layout, columns, stands_in, aliases)


def _columns(
    pieces: Sequence[Piece], entries: Sequence[Entries], layout: Layout, places: Places, headers: Headers
) -> Merged:
    """The indicators, and the other columns of numbers that options name."""
    columns: dict[str, Column] = {}
    for position, own_entries in enumerate(entries):
        columns |= aligning.columns_of(position, own_entries, layout, places.size)
    indicators = _indicators(pieces, headers)
    wanted = {*indicators, *(name for name, role in headers.roles.items() if role == "number"), *headers.kept}
    return without_copies({name: column for name, column in columns.items() if name in wanted}, indicators, headers)


def _headers(
    labels: Collection[str], numbers: Collection[str], headers: Headers, period_headers: Collection[str]
) -> tuple[str, ...]:
    merged = {copy: name for name, copies in headers.namesakes.items() if name in numbers for copy in copies}
    others = [merged.get(name, name) for name in headers.names if name not in period_headers]
    return tuple(dict.fromkeys([*labels, *others]))


def _at(values: Ints | None, rows: Ints) -> Ints | None:
    return None if values is None else values[rows]


def _indicators(pieces: Sequence[Piece], headers: Headers) -> list[str]:
    indicators: list[str] = []
    for piece in pieces:
        if not piece.across:
            indicators += piece.table.indicators
        elif headers.roles.get(piece.series, "unused" if headers.lists_indicators else "indicator") == "indicator":
            indicators.append(piece.series)
    return indicators


def _period_column(pieces: Sequence[Piece], layout: Layout) -> str | None:
    if layout.periods is None:
        return None
    own_names = [piece.period for piece in pieces if piece.period is not None]
    if any(piece.across for piece in pieces):
        return next((name for name in own_names if name.casefold() == PERIOD_COLUMN), PERIOD_COLUMN)
    return own_names[0]


def _labels(
    pieces: Sequence[Piece],
    entries: Sequence[Entries],
    places: Places,
    layout: Layout,
    key_names: Sequence[str],
    period: str | None,
) -> dict[str, Text]:
    """Each label from the first piece that has it for the row."""
    key_cells = [arrow.take(cells, layout.places) for cells in places.key_cells]
    key = dict(zip(key_names, key_cells, strict=True))
    as_in_key = dict(zip(pieces[0].key, key_names, strict=True))
    first_labels = [as_in_key.get(name, name) for name in pieces[0].table.labels if name != pieces[0].period]
    labels: dict[str, Text] = {name: key.get(name) for name in first_labels}
    for piece, own_entries, own_places in zip(pieces, entries, places.of_rows, strict=True):
        names = [name for name in piece.table.labels if name not in (*key, *piece.key, piece.period)]
        names = [name for name in names if labels.get(name) is None or not arrow.lengths(labels[name]).all()]
        if not names:
            continue
        rows = first_rows(own_places, places.size)[layout.places]
        if piece.period is not None:  # a label may change over time
            positions = aligning.positions_in(own_entries, layout, places.size)
            rows = np.where(positions == NOWHERE, rows, np.append(own_entries.rows, NOWHERE)[positions])
        for name in names:
            cells, earlier = arrow.take(piece.table.labels[name], rows), labels.get(name)
            labels[name] = cells if earlier is None else arrow.if_else(arrow.lengths(earlier) > 0, earlier, cells)
    if period is not None and layout.periods is not None:
        labels[period] = arrow.take(arrow.from_strings(layout.period_names), layout.periods)
    return labels


def _locator(pieces: Sequence[Piece], columns: Mapping[str, Column], rows: Sequence[Ints], layout: Layout) -> Locator:
    """`rows` has, for each piece, the first row of each joined row's place."""
    origins = [(piece.table.source, piece.table.locate, piece.table.records, piece.across) for piece in pieces]
    columns = {name: column._replace(values=np.empty(0)) for name, column in columns.items()}

    def locate(record: int, name: str | None) -> str:
        column = columns.get(name or "")
        if column is not None and rows[column.piece][record] != NOWHERE:
            piece, row = column.piece, int(column.rows[record])
        else:
            piece, row = next(position for position, own in enumerate(rows) if own[record] != NOWHERE), NOWHERE
        source, locate_in_piece, records, across = origins[piece]
        if across and column is not None and column.periods is not None:
            period = layout.period_names[column.periods[record]]
            name = next((header for header in across if across[header] == period), None)
        place = locate_in_piece(int(records[rows[piece][record] if row == NOWHERE else row]), name)
        return place if len(origins) == 1 else f"{place} of {source}"

    return locate


def without_blank_keys(piece: Piece) -> Piece:
    """Return a piece without the rows that have nothing in its key, and so can't be matched."""
    table = piece.table
    if not piece.key:
        return piece
    is_blank = np.all([arrow.lengths(table.labels[name]) == 0 for name in piece.key], axis=0)
    if not is_blank.any():
        return piece
    if is_blank.all():
        raise DataError(f"{table.source}: {listing(map(quoted, piece.key))} is empty. Name another --key.")
    rows = np.flatnonzero(is_blank)
    warning = f"Left out {counted(len(rows), 'row')} with no {listing(piece.key)} to match on: {table.row_names(rows)}."
    return replace(piece, table=table.only(~is_blank).warned(warning))
