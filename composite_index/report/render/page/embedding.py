"""Columns as JSON that is small, and that stays data inside a script element."""

from typing import Any

import numpy as np
import orjson

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.arrow import Text
from composite_index.escapes import UNPRINTABLE_FIRST_BYTES
from composite_index.phrases import printable, shortened
from composite_index.report.profiles.figures import Format

LONGEST_TEXT = 200  # characters; a longer label is a note, and would swell the file


def figures(values: Floats, number_format: Format) -> dict[str, Any]:
    """Return numbers as whole numbers of their last shown digit, with null for a gap."""
    digits = orjson.dumps(number_format.in_last_digits(values), option=orjson.OPT_SERIALIZE_NUMPY)
    without_points = digits.replace(b".0,", b",")
    return {**number_format._asdict(), "digits": orjson.Fragment(without_points)}


def texts(cells: Text, rows: Ints, longest: int | None = LONGEST_TEXT) -> dict[str, Any]:
    """Return the distinct texts of some rows, and each row's code among them. If all differ there are no codes."""
    codes, distinct = arrow.factorize(arrow.take(cells, rows))
    strings = distinct.to_pylist()
    if arrow.holds_any(distinct, UNPRINTABLE_FIRST_BYTES):
        strings = list(map(printable, strings))
    if longest is not None and arrow.lengths(distinct).max() > longest:
        strings = [shortened(string, longest) for string in strings]
    return {"texts": strings, "codes": None if len(strings) == len(rows) else codes}


def sort_order(values: Floats) -> Ints:
    """Return whole numbers that sort as the values do, from 1 up, with 0 for a gap."""
    _, order = np.unique(values, return_inverse=True)
    return np.where(np.isnan(values), 0, order + 1)


def script_json(data: Any) -> str:
    """Return JSON with no `<` in it, so that no text can end its element or open a comment."""
    encoded = orjson.dumps(data, default=lambda value: value.tolist(), option=orjson.OPT_SERIALIZE_NUMPY)
    return encoded.replace(b"<", b"\\u003c").decode()
