"""The sizes past which a file is refused, before it can exhaust the machine."""

INDICATORS = 5_000
COLUMNS = 20_000
CELL_CHARACTERS = 131_072  # also the csv module's own limit
ROW_BYTES = 16 << 20
WORKBOOK_BYTES = 2 << 30  # unpacked
WORKBOOK_CELLS = 50_000_000  # in one sheet's used range, and in a table reshaped by --long
