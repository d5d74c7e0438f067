"""The conditions of `--where` that are about the joined table, and not about one source."""

from collections.abc import Mapping, Sequence

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.errors import DataError
from composite_index.reading.filtering import row_filter_for
from composite_index.reading.scan import scan_sheet
from composite_index.reading.sheet import Cells, MemorySheet, PlainColumns
from composite_index.spec.clauses import Condition, is_about
from composite_index.spec.options import Options


def periods_that_meet(
    conditions: Sequence[str | Condition], headers: Sequence[str], periods: list[str], source: str
) -> list[str]:
    """Return the periods that meet the conditions on any source's column of periods. Those hold for every source."""
    own = [
        Condition.resolve(item, headers)._replace(column=headers[0]) for item in conditions if is_about(item, headers)
    ]
    if not own:
        return periods
    rows = rows_that_meet(
        Options().replace(where=tuple(own)), source, {headers[0]: Cells(text=arrow.from_strings(periods))}
    )
    return [periods[row] for row in rows]


def rows_that_meet(options: Options, source: str, columns: Mapping[str, Cells]) -> Ints:
    """Return the rows that meet `--where`. There must be one, and the first column must be of text."""
    cells = list(columns.values())
    sheet = MemorySheet(source, list(columns), cells, len(cells[0].as_text()), lambda row, _: f"row {row + 1}")
    row_filter = row_filter_for(sheet, options)
    rows = scan_sheet(sheet, row_filter, [], {}, PlainColumns()).records
    row_filter.check_matches(source)
    if not len(rows):
        raise DataError(f"{source}: no row meets every --where at once. Drop one of the conditions.")
    return rows
