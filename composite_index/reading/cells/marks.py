"""What --na, --zero and --brackets say of each column's cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from composite_index.errors import UsageError
from composite_index.names import find_many, same_name, split_at_column
from composite_index.spec.options import Options

_NUMERIC_MARK = r"[-+]?(\d+([.,]\d*)?(e[-+]?\d+)?|inf)"


class CellRules(NamedTuple):
    """The user's word on one column. Where a mark is in both lists, it means zero."""

    missing: tuple[str, ...] = ()
    zero: tuple[str, ...] = ()
    brackets: str | None = None
    needs_text: bool = False  # a format's own parser knows only the missing marks that all columns share


NO_RULES = CellRules()


def cell_rules(options: Options, names: Sequence[str]) -> list[CellRules]:
    """Return the rules for each of these columns."""
    shared = CellRules(options.na, options.zero, options.brackets, needs_text=bool(options.zero))
    own_missing = _marks_by_column(options.na, names, options)
    own_zero = _marks_by_column(options.zero, names, options)
    if not own_missing and not own_zero:
        return [shared] * len(names)
    zero_everywhere = len(options.zero) > sum(bool(_split(mark, names, options)[0]) for mark in options.zero)
    rules = []
    for name in names:
        missing = own_missing.get(name, [])
        zero = own_zero.get(name, [])
        has_words = len(numbers_among(missing)) < len(missing)
        needs_text = zero_everywhere or bool(zero) or has_words
        rules.append(CellRules((*options.na, *missing), (*options.zero, *zero), options.brackets, needs_text))
    return rules


def numbers_among(marks: Sequence[str]) -> list[float]:
    """Return the marks that are numbers. These match by value, so that -999 is also -999.0."""
    return [float(mark.replace(",", ".")) for mark in marks if re.fullmatch(_NUMERIC_MARK, mark)]


def _marks_by_column(marks: Sequence[str], names: Sequence[str], options: Options) -> dict[str, list[str]]:
    by_column: dict[str, list[str]] = {}
    for mark in marks:
        columns, token = _split(mark, names, options)
        for name in columns:
            by_column.setdefault(name, []).append(token)
    return by_column


def _split(mark: str, names: Sequence[str], options: Options) -> tuple[Sequence[str], str]:
    """Return the columns and the token of `COL=TOKEN`. A mark such as `<=5` names no column, and is only a token."""
    if "=" not in mark:
        return (), mark
    wanted, token = split_at_column(mark, names)
    if token is None or not wanted.strip():
        return (), mark
    if options.value is not None and same_name(wanted, [options.value]):  # it held every indicator of a long table
        return names, token.strip()
    try:
        return find_many([wanted], names, "--na"), token.strip()
    except UsageError:
        return (), mark
