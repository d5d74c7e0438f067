"""The sizes past which a file is refused, before it can exhaust the machine."""

INDICATORS = 5_000
COLUMNS = 20_000
CATEGORIES = 100  # in one column; with more, it holds names or free text
ORDERED_CATEGORIES = 30  # years of schooling fit; with more steps, a plain correlation is as good, and far quicker
CELL_CHARACTERS = 131_072  # also the csv module's own limit
ROW_BYTES = 16 << 20
WORKBOOK_BYTES = 2 << 30  # unpacked
WORKBOOK_CELLS = 50_000_000  # in one sheet's used range, and in a table reshaped by --long

# Empty cells take as much room as full ones, so one stray cell far from a table could take gigabytes.
SPARSE_CELLS = 2_000_000  # a range of up to this many is read, however empty it is
CELLS_PER_VALUE = 20  # a larger one must have a value in one cell of this many


def most_cells(n_values: int) -> int:
    """Return the largest range, in cells, that this many values may be spread over."""
    return max(SPARSE_CELLS, CELLS_PER_VALUE * n_values)
