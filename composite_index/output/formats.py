"""Which format a file's name asks for, and the writer of each."""

import os
from typing import BinaryIO

from composite_index.errors import UsageError
from composite_index.output import results
from composite_index.output.files import is_stream
from composite_index.report import text
from composite_index.report.document import Report
from composite_index.report.rows import Rows

_RESULTS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".txt": "table",
    ".md": "markdown",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
}
_REPORTS = {".txt": "text", ".md": "markdown", ".json": "json", ".html": "html", ".htm": "html"}


def _by_extension(path: str, known: dict[str, str], option: str, cure: str = "") -> str:
    extension = os.path.splitext(path)[1].lower()
    if extension in known:
        return known[extension]
    if is_stream(path):
        return next(iter(known.values()))
    raise UsageError(f"{option} {path}: the extension names no format. Use one of {' '.join(known)}{cure}.")


def result_format(path: str, chosen: str | None = None, option: str = "--output") -> str:
    if chosen in ("xlsx", "parquet") and is_stream(path):
        raise UsageError(f"--format {chosen} needs a file. Add -o FILE.{chosen}.")
    return chosen or _by_extension(path, _RESULTS, option, ", or give --format" * (option == "--output"))


def report_format(path: str) -> str:
    return _by_extension(path, _REPORTS, "--report")


def write_result(rows: Rows, report: Report, kind: str, stream: BinaryIO) -> None:
    if kind == "xlsx":
        from composite_index.output.workbook import write_workbook

        write_workbook(rows, report, stream)
    elif kind in ("csv", "tsv"):
        results.write_delimited(rows, stream, "," if kind == "csv" else "\t")
    else:
        writers = {
            "json": results.write_json,
            "table": results.write_table,
            "markdown": results.write_markdown,
            "parquet": results.write_parquet,
        }
        writers[kind](rows, stream)


def write_report(report: Report, kind: str, stream: BinaryIO) -> None:
    if kind == "html":
        from composite_index.report.page import page

        stream.write(page(report).encode(errors="replace"))
    elif kind == "json":
        stream.write(text.json_report(report))
    else:
        stream.write((text.markdown(report) if kind == "markdown" else text.plain(report)).encode())
