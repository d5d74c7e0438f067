"""Which format a file's name asks for, and the writer of each."""

import os
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from composite_index.errors import Suggestion, UsageError
from composite_index.output import results
from composite_index.output.files import is_stream
from composite_index.report.document import Report
from composite_index.report.render.json import json_report
from composite_index.report.render.markdown import markdown
from composite_index.report.render.text import plain
from composite_index.report.rows import Rows

_RESULT_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".txt": "table",
    ".md": "markdown",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".geojson": "geojson",
}
_REPORT_FORMATS = {".txt": "text", ".md": "markdown", ".json": "json", ".html": "html", ".htm": "html"}
_NEED_A_FILE = ("xlsx", "parquet")
_OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods")

# The formats that hold the rows alone. A workbook holds the report too, and GeoJSON the shapes.
_ROW_WRITERS: dict[str, Callable[[Rows, BinaryIO], None]] = {
    "csv": partial(results.write_delimited, delimiter=","),
    "tsv": partial(results.write_delimited, delimiter="\t"),
    "json": results.write_json,
    "table": results.write_table,
    "markdown": results.write_markdown,
    "parquet": results.write_parquet,
}


def _by_extension(path: str, formats: dict[str, str], stream_format: str, option: str, *cures: Suggestion) -> str:
    """The format that the extension names. A pipe or a device without one gets `stream_format`."""
    extension = os.path.splitext(path)[1].lower()
    if extension in formats:
        return formats[extension]
    if is_stream(path):
        return stream_format
    raise UsageError(f"{option} {path}: the extension names no format. Use one of {' '.join(formats)}.", *cures)


def new_file_cures(option_name: str, stem: str, kind: str) -> list[Suggestion]:
    """A suggestion to write a result of this format to a file, unless that would replace one."""
    extension = next(extension for extension, named in _RESULT_FORMATS.items() if named == kind)
    return [] if os.path.lexists(stem + extension) else [{option_name: stem + extension}]


def result_format(path: str, chosen: str | None = None, option: str = "--output") -> str:
    """The format that the user chose, or else the one that the path asks for. `option` is the flag that gave it."""
    if chosen in _NEED_A_FILE and is_stream(path):
        raise UsageError(f"--format {chosen} needs a file, named with -o.", *new_file_cures("output", "result", chosen))
    if chosen:
        return chosen
    stem, extension = os.path.splitext(path)
    nearest = "xlsx" if extension.lower() in _OTHER_WORKBOOKS else "csv"
    cures = new_file_cures(option.removeprefix("--"), stem, nearest)
    if option == "--output":
        cures.append({"format": "csv"})
    return _by_extension(path, _RESULT_FORMATS, "csv", option, *cures)


def report_format(path: str) -> str:
    """The format that a report's path asks for: text, markdown, json or html."""
    return _by_extension(path, _REPORT_FORMATS, "text", "--report")


def write_result(rows: Rows, report: Report, kind: str, stream: BinaryIO) -> None:
    """Writes the rows in a format that `result_format` gave. A workbook and GeoJSON use the report."""
    if kind == "xlsx":
        from composite_index.output.workbook import write_workbook

        write_workbook(rows, report, stream)
    elif kind == "geojson":
        from composite_index.output.geojson import write_geojson

        write_geojson(rows, report, stream)
    else:
        _ROW_WRITERS[kind](rows, stream)


def write_report(report: Report, kind: str, stream: BinaryIO) -> None:
    """Writes the report as UTF-8, in a format that `report_format` gave."""
    if kind == "html":
        from composite_index.report.render.page import page

        stream.write(page(report).encode(errors="replace"))
    elif kind == "json":
        stream.write(json_report(report))
    elif kind == "markdown":
        stream.write(markdown(report).encode())
    else:
        stream.write(plain(report).encode())
