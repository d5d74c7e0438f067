"""Stata's .dta files."""

from typing import BinaryIO

from composite_index.reading.formats.frames import frame_sheet
from composite_index.reading.sheet import MemorySheet


def stata_sheet(data: str | BinaryIO, source: str) -> MemorySheet:
    """Read a path or a stream. A variable with value labels gives its codes."""
    import pandas as pd

    return frame_sheet(pd.read_stata(data, convert_categoricals=False), source)
