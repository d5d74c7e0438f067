"""Opens a source as a sheet, with the reader for its format. Each reader is imported only when it is needed."""

from composite_index.reading.sheet import Sheet
from composite_index.reading.source import File, Source
from composite_index.spec.options import Options


def open_sheet(source: Source, options: Options) -> Sheet:
    """Find the table in a source, without parsing its cells."""
    if not isinstance(source, File) or source.is_typed:
        from composite_index.reading.formats.typed import typed_sheet

        return typed_sheet(source, options)
    if source.is_workbook:
        from composite_index.reading.formats.sheet_choice import open_worksheet

        return open_worksheet(source, options)
    from composite_index.reading.formats.delimited import DelimitedSheet

    return DelimitedSheet(source, options)
