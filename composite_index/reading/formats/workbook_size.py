"""Refuses a workbook that would exhaust memory. calamine allocates a sheet's whole used range, however empty it is."""

import zipfile
from string import ascii_uppercase
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.reading import limits
from composite_index.reading.errors import UsedRangeError


class Extent(NamedTuple):
    """A sheet's used range, counted from A1 to the last row and the last column that hold a value."""

    n_rows: int
    n_columns: int
    n_values: int

    @property
    def n_cells(self) -> int:
        """The number of cells in the range."""
        return self.n_rows * self.n_columns

    @property
    def is_within_limits(self) -> bool:
        """Whether the range is neither too large, nor large and nearly empty."""
        return self.n_cells <= min(limits.WORKBOOK_CELLS, limits.most_cells(self.n_values))


def check_extent(extent: Extent, source: str) -> None:
    """Refuse a used range that is past the limits."""
    if extent.is_within_limits:
        return
    reach = f"{source}: the used range reaches row {extent.n_rows:,} and column {column_letters(extent.n_columns)}"
    if extent.n_cells > limits.most_cells(extent.n_values):
        problem = f"{reach}, but is nearly empty. Delete the stray cells far from the table (Ctrl+End finds them)."
    else:
        problem = f"{reach}, which is more than {limits.WORKBOOK_CELLS:,} cells. Save the table as CSV."
    raise UsedRangeError(problem, extent.n_values)


def check_all_extents(extents: dict[str, Extent], name: str) -> None:
    """Check a format whose sheets are all loaded at once. `extents` has each sheet under its name in messages."""
    for source, extent in extents.items():
        check_extent(extent, source)
    n_cells = sum(extent.n_cells for extent in extents.values())
    n_values = sum(extent.n_values for extent in extents.values())
    if not Extent(n_cells, 1, n_values).is_within_limits:
        raise DataError(
            f"{name}: the used ranges of its sheets have {n_cells:,} cells in all, which is past the limit. "
            "Delete any stray cells far from the tables, or save it as .xlsx or CSV."
        )


def check_bytes(n_bytes: int, name: str) -> None:
    """Refuse a workbook of this unpacked size, if it is past the limit."""
    if n_bytes > limits.WORKBOOK_BYTES:
        raise DataError(f"{name} unpacks to more than {limits.WORKBOOK_BYTES >> 30} GB. Save the table as CSV.")


def unpacked_bytes(archive: zipfile.ZipFile) -> int:
    """Return the size of all the archive's parts."""
    return sum(part.file_size for part in archive.infolist())


def column_number(letters: str) -> int:
    """Return 1 for A, and 28 for AB."""
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number


def column_letters(number: int) -> str:
    """Return A for 1, and AB for 28."""
    letters = ""
    while number:
        number, position = divmod(number - 1, len(ascii_uppercase))
        letters = ascii_uppercase[position] + letters
    return letters
