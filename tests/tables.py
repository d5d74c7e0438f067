"""The sample table as text and as a frame, and helpers for the tests that read it."""

import csv
import io
from contextlib import closing

import pandas as pd
from support import STATES

from composite_index.reading.source import File
from composite_index.spec.options import Options
from composite_index.structure.table import read_table

CLEAN = STATES.read_text()


HEADER, BODY = CLEAN.split("\n", 1)


LINES = CLEAN.splitlines(keepends=True)


FRAME = pd.read_csv(STATES)


def read(path, **options):
    with closing(File.at(path)) as file:
        return read_table(file, Options.parse(options))


def frame_of(table):
    return pd.DataFrame({name: text.to_pylist() for name, text in table.labels.items()} | dict(table.numbers))


def is_the_clean_table(table, expected=FRAME):
    pd.testing.assert_frame_equal(frame_of(table), expected, check_dtype=False, check_exact=True)


def long_file(cells, last, delimiter=","):
    """A column whose last cell lies far beyond the head."""
    rows = [
        ["name", "a", "b"],
        *([f"r{position}", position % 7, cells[position % len(cells)]] for position in range(900)),
        ["end", 1, last],
    ]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()
