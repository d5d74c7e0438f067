"""The indicator sheet's cells as text, from a file of any format or a data frame.

The usual search for a table goes by its figures, and a sheet may have none. So this one goes by the headers.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.formats import blocks
from composite_index.reading.formats.text_file import DELIMITER_NAMES
from composite_index.reading.indicators.headers import count_known, read_headers
from composite_index.reading.layout.rows import Row, count_filled, extent
from composite_index.reading.opening import open_sheet
from composite_index.reading.raw import read_raw
from composite_index.reading.source import File, Source
from composite_index.spec.options import Options

ROWS_ABOVE_HEADER = 30  # room for a title and some instructions
MOST_ROWS = 50_000  # more than a table may have columns; a longer file is the data, given by mistake
MOST_BYTES = 32 << 20  # of a text file, for the same reason


class Grid(NamedTuple):
    """A sheet from its header down."""

    source: str
    places: list[str]  # of each row, as in "line 12"
    rows: list[Row]  # the first is the header
    delimiter: str | None = None  # of a text file


def read_grid(source: Source) -> Grid:
    """Return the sheet's header and the rows under it."""
    if not isinstance(source, File) or source.is_typed:
        grid = _typed_grid(source)
    elif source.is_workbook:
        grid = _workbook_grid(source)
    else:
        grid = _text_grid(source)
    if not _best_count(grid.rows):
        widest = max(grid.rows[:ROWS_ABOVE_HEADER], key=count_filled, default=[])
        seen = f" Its headers seem to be: {listing(filter(None, widest))}." if any(widest) else ""
        raise DataError(
            f'{grid.source} is no indicator sheet: it has no column headed "name".{seen} '
            "Rename the column that lists the indicators, or draft a sheet with cindex init."
        )
    if len(grid.rows) > MOST_ROWS:
        raise _too_large(grid.source)
    header_row = _header_row(grid.rows)
    return grid._replace(places=grid.places[header_row:], rows=grid.rows[header_row:])


def _too_large(source: str) -> DataError:
    return DataError(f"{source} is too large for an indicator sheet, which has a row for each column. Check the path.")


def _best_count(rows: Sequence[Row]) -> int:
    return max(map(count_known, rows[:ROWS_ABOVE_HEADER]), default=0)


def _header_row(rows: Sequence[Row]) -> int:
    return [count_known(row) for row in rows[:ROWS_ABOVE_HEADER]].index(_best_count(rows))


def _typed_grid(source: Source) -> Grid:
    sheet = open_sheet(source, Options())
    name = sheet.source if isinstance(source, File) else "the indicator sheet"
    if sheet.expected_rows > MOST_ROWS:
        raise _too_large(name)
    chunk = read_raw(sheet, range(len(sheet.names)))
    columns = [cells.as_text().to_pylist() for cells in chunk.columns.values()]
    rows = [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]
    places = [sheet.locate(record, None) for record in range(len(rows))]
    return Grid(name, ["the header", *places], [sheet.names, *rows])


def _text_grid(file: File) -> Grid:
    with file.open() as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise _too_large(file.name)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        raise DataError(
            f'{file.name} is not UTF-8 text. Save it as .xlsx or as "CSV UTF-8". --encoding is only for the data.'
        ) from None

    def headers_found_with(delimiter: str) -> int:
        return _best_count([row for _, row in islice(blocks.split_rows(text, delimiter), ROWS_ABOVE_HEADER)])

    try:
        delimiter = max(DELIMITER_NAMES, key=headers_found_with)
        encoded = text.encode()
        quote = blocks.find_open_quote(encoded, delimiter.encode(), len(encoded))
        if quote is not None:
            raise blocks.BadRowError(blocks.count_lines(encoded[:quote]), blocks.UNCLOSED_QUOTE)
        numbered = list(islice(blocks.split_rows(text, delimiter), MOST_ROWS + 1))
    except blocks.BadRowError as error:
        raise DataError(f"{file.name}, line {error.line + 1}: {error.problem}.") from None
    places = [f"line {lines_above + 1}" for lines_above, _ in numbered]
    return Grid(file.name, places, [row for _, row in numbered], delimiter)


def _workbook_grid(file: File) -> Grid:
    """The worksheet with the most of our headers, so that the data may be in the same workbook."""
    from composite_index.reading.formats.values import text_of
    from composite_index.reading.formats.workbook_file import WorkbookFile

    book = WorkbookFile(file)
    titles = book.visible_titles or book.hidden_titles
    if not titles:
        raise DataError(f"{file.name} has no worksheet. Check that it is the right file.")
    counts = [
        _best_count([list(map(text_of, row)) for row in book.values(title, ROWS_ABOVE_HEADER)]) for title in titles
    ]
    best = [title for title, count in zip(titles, counts, strict=True) if count == max(counts)]
    if len(best) > 1 and max(counts) > 1:
        raise DataError(
            f"{file.name} has several indicator sheets: {listing(map(quoted, best))}. Hide or delete all but one."
        )
    values, markup = book.values_and_markup(best[0])
    rows = [list(map(text_of, row)) for row in values[: MOST_ROWS + 1]]
    grid = Grid(book.source_of(best[0]), [f"row {number}" for number in range(1, len(rows) + 1)], rows)
    if max(counts):
        for (top, left), (bottom, _) in markup.merges:
            _fill_down(grid, top, bottom, left)
    return grid


def _fill_down(grid: Grid, top: int, bottom: int, column: int) -> None:
    """Give every row of a merged cell the value that a reader sees there."""
    header_row = _header_row(grid.rows)
    if top == bottom or not header_row < top < len(grid.rows) or column >= extent(grid.rows[top]):
        return
    if column == read_headers(grid.rows[header_row]).positions.get("weight"):
        raise DataError(
            f"{grid.source}, {grid.places[top]}: one weight is merged over several rows, so it may be each row's or "
            "their dimension's. Write it on each row, or on a row for the dimension."
        )
    for row in grid.rows[top + 1 : bottom + 1]:
        if any(row):
            row[column] = grid.rows[top][column]
