"""Refuses a workbook that would exhaust memory, before calamine opens it."""

import io
import re
import zipfile
from collections.abc import Sequence
from string import ascii_uppercase
from typing import IO

from composite_index.errors import DataError
from composite_index.reading import limits

_Reference = tuple[bytes, bytes]  # a cell's column letters and row digits, as in AB and 12

_OPENING_BYTES = 1 << 12  # a sheet declares its range within these
_PIECE_BYTES = 1 << 22  # searched at a time
_OVERLAP_BYTES = 200  # longer than a cell's tag, so that none is lost between two pieces

_SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml")
_DECLARED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_CELL_WITH_CONTENT = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')  # an empty one's tag closes itself


def check_size(content: bytes, name: str) -> None:
    """Check what a zipped workbook unpacks to, and the used range of each sheet of an .xlsx file."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise DataError(f"{name} unpacks to more than {limits.WORKBOOK_BYTES >> 30} GB. Save the table as CSV.")
        for part in filter(_SHEET_PART.fullmatch, archive.namelist()):
            if _count_used_cells(archive.open(part)) > limits.WORKBOOK_CELLS:
                raise used_range_error(name)


def used_range_error(name: str) -> DataError:
    """Return the error for a sheet whose used range is past the limit."""
    return DataError(
        f"{name}: a sheet's used range has more than {limits.WORKBOOK_CELLS:,} cells. Delete any stray cell far from "
        "the table (Ctrl+End finds it), or save the table as CSV."
    )


def _count_used_cells(sheet_xml: IO[bytes]) -> int:
    """Measure a sheet's used range, which calamine would allocate whole."""
    opening = sheet_xml.read(_OPENING_BYTES)
    declared = _DECLARED_CORNER.findall(opening)
    if declared and _area(declared) <= limits.WORKBOOK_CELLS:
        return _area(declared)
    # The declared range also counts cells that are only formatted, so look at those with content.
    outermost = _outermost_cells(opening)
    overlap = opening
    while piece := sheet_xml.read(_PIECE_BYTES):
        outermost += _outermost_cells(overlap + piece)
        overlap = piece[-_OVERLAP_BYTES:]
    return _area(outermost)


def _outermost_cells(xml: bytes) -> list[_Reference]:
    """Return a few references that reach as far as all the cells with content do. Rows come in order."""
    references = _CELL_WITH_CONTENT.findall(xml)
    columns = {letters for letters, _ in references}
    return references[-1:] + [(letters, b"1") for letters in columns]


def _area(references: Sequence[_Reference]) -> int:
    """Count the cells from A1 to the furthest row and column."""
    n_columns = max((_column_number(letters) for letters, _ in references), default=1)
    n_rows = max((int(digits) for _, digits in references), default=1)
    return n_columns * n_rows


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + letter - ord("A") + 1
    return number
