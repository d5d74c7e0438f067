"""The whole column decides its notation and its role, however late the telling row."""

import numpy as np
import pytest
from support import close
from tables import FRAME, long_file, read


@pytest.mark.parametrize(
    ("cells", "last", "delimiter", "expected"),
    [
        (["1.234", "950"], "1.234,5", ";", [1234, 1234.5]),
        (["1.234", "950"], "12.5", ";", [1.234, 12.5]),
        (["1.234", "950"], "1.234.567", ",", [1234, 1234567]),
        (["1,234", "950"], "0,125", "\t", [1.234, 0.125]),
        (["12", "7"], "3,5", ";", [12, 3.5]),
        (["12,34,567", "7"], "1,000", ",", [1234567, 1000]),
        ([""], "3.5", ",", [np.nan, 3.5]),
    ],
)
def test_a_late_row_settles_the_notation(cells, last, delimiter, expected, saved, small_blocks):
    close(read(saved(long_file(cells, last, delimiter))).numbers["b"][[0, -1]], expected)


def test_a_late_leading_zero_makes_a_code(saved, small_blocks):
    assert read(saved(long_file(["512", "77"], "007"))).labels["b"][-1].as_py() == "007"


SHUFFLED = [str(1201 + 37 * position % 101) for position in range(50)]


@pytest.mark.parametrize(
    ("header", "cells", "place", "label"),
    [
        ("x", ["DG"] + [f"{position:02}" for position in range(49)], 8, True),
        ("No.", list(map(str, range(1, 51))), 8, True),
        ("CountyFIPS", SHUFFLED, 8, True),
        ("AÑO", ["2015"] * 50, 8, True),
        ("", ["2006", "2007"] * 25, 8, True),
        ("x", sorted(SHUFFLED), 0, True),
        ("x", sorted(SHUFFLED), 1, True),
        ("day", ["2020-01-31"] * 50, 8, True),
        ("iso2", ["NA"] + ["AT", "BE"] * 24 + ["CH"], 8, True),
        ("MUN", SHUFFLED, 8, True),
        ("Key workers", SHUFFLED, 8, False),
        ("schools", sorted(SHUFFLED), 8, False),
        ("deaths per year", SHUFFLED, 0, False),
        ("years of schooling", [str(position % 9) for position in range(50)], 8, False),
        ("people with id", SHUFFLED, 8, False),
    ],
)
def test_codes_are_labels_and_keep_their_spelling(header, cells, place, label, saved):
    frame = FRAME.copy()
    frame.insert(place, header, cells)
    table, name = read(saved(frame)), header or f"column {place + 1}"
    assert table.labels[name].to_pylist() == cells if label else name in table.indicators
