"""Splits a column such as Eurostat's "indic,unit,geo", so that `--long` can name one of its parts."""

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.names import same_name
from composite_index.phrases import quoted
from composite_index.reading.raw import read_raw
from composite_index.reading.sheet import Cells, MemorySheet, Sheet
from composite_index.spec.options import Options


def header_with_part(part: str, sheet: Sheet) -> str | None:
    """Return the first header, if it is a comma list that has this part, and no part is a header too."""
    parts = sheet.names[0].split(",")
    is_list = len(set(parts)) == len(parts) and all(parts) and " " not in sheet.names[0]
    if not is_list or not same_name(part, parts) or any(same_name(name, sheet.names) for name in parts):
        return None
    return sheet.names[0]


def split_parts(sheet: Sheet, header: str, options: Options) -> tuple[Sheet, Options]:
    """Return the sheet with a column for each part. The whole column stays for `--where`, but is excluded."""
    chunk = read_raw(sheet, range(len(sheet.names)))
    columns = [chunk.columns[column] for column in range(len(sheet.names))]
    cells = arrow.trimmed(columns[sheet.names.index(header)].as_text())
    names = header.split(",")
    misfits = ~arrow.matches(cells, f"^$|^[^,]*(,[^,]*){{{len(names) - 1}}}$")
    if misfits.any():
        record = int(misfits.argmax())
        raise DataError(
            f"{sheet.source}, {sheet.locate(record, header)}: {quoted(cells[record].as_py())} does not have the "
            f"{len(names)} parts of {quoted(header)}. Correct the cell."
        )
    parts = [Cells(text=part_of(cells, position)) for position in range(len(names))]
    split = MemorySheet(
        sheet.source,
        [*sheet.names, *names],
        [*columns, *parts],
        chunk.rows,
        lambda record, column: sheet.locate(record, header if column in names else column),
        unnamed=sheet.unnamed,
        notes=sheet.notes,
        delimiter=sheet.delimiter,
        metadata=sheet.metadata,
    )
    return split, options.replace(exclude=(*options.exclude, header))


def part_of(cells: arrow.Text, position: int) -> arrow.Text:
    """Return one part of each comma list, counting from 0."""
    return arrow.replaced(cells, f"^(?:[^,]*,){{{position}}}([^,]*).*$", r"\1")
