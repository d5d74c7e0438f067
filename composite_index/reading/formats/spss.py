"""SPSS's .sav files."""

from typing import BinaryIO

from composite_index.reading.formats.frames import frame_sheet
from composite_index.reading.sheet import MemorySheet


def spss_sheet(data: str | BinaryIO, source: str) -> MemorySheet:
    """Read a path or a stream. A variable with value labels gives its codes, and user-missing values are gaps."""
    import pyreadstat

    frame, _ = pyreadstat.read_sav(data, user_missing=False)
    return frame_sheet(frame, source)
