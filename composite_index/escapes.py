"""How labels are made safe in a result, and how they are recognised when it is read back."""

import re

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.phrases import printable

FORMULA_START = "=+@-"  # a spreadsheet runs a cell that starts with one of these
FORMULA_GUARD = "'"  # before such a cell, it makes the cell text
ASCII_CONTROLS = bytes(range(32))
UNPRINTABLE_FIRST_BYTES = ASCII_CONTROLS + b"\x7f\xc2\xe2"  # of the characters unfit for a terminal, in UTF-8

_DASH_OR_SIGNED_NUMBER = r"^(-|[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)$"  # which can't be formulas
_WORKBOOK_ESCAPE = r"_x([0-9A-Fa-f]{4})_"  # how .xlsx writes a character that XML can't hold
_ALTERABLE = rf"[\p{{Cc}}\p{{Cf}}\x{{fffe}}\x{{ffff}}]|^{FORMULA_GUARD}|{_WORKBOOK_ESCAPE}"
_ALTERABLE_BYTES = UNPRINTABLE_FIRST_BYTES + b"'_\xef"
_HEXADECIMAL = 16


def without_formulas(text: Text) -> Text:
    """Put an apostrophe before each cell that a spreadsheet would run."""
    is_formula = arrow.starts_with(text, FORMULA_START.encode())
    if not is_formula.any():
        return text
    is_formula &= ~arrow.matches(text, _DASH_OR_SIGNED_NUMBER)
    return arrow.if_else(is_formula, arrow.join_cells([FORMULA_GUARD, text]), text)


def with_formulas(text: Text) -> Text:
    """Take off the apostrophes that `without_formulas` may have put on."""
    if not arrow.starts_with(text, FORMULA_GUARD.encode()).any():
        return text
    return arrow.replaced(text, f"^{FORMULA_GUARD}([{FORMULA_START}])", r"\1")


def respelled(read_back: Text, labels: Text) -> Text:
    """Give labels that were read from a result the spelling of the `labels` that would have been written so.

    Some escapes can't be undone from the result alone: a table for the eye shows a line break as a space.
    """
    if read_back.equals(labels):
        return read_back
    alterable = _is_alterable(labels)
    if not alterable.any():
        return read_back
    forms = arrow.map_cells(labels, alterable, _common_form)
    altered_forms = arrow.take(forms, np.flatnonzero(alterable))
    spellings = _by_form(labels, forms, arrow.index_in(forms, altered_forms) >= 0)

    read_forms = arrow.map_cells(read_back, _is_alterable(read_back), _common_form)
    affected = arrow.index_in(read_forms, altered_forms) >= 0
    restored = {
        form: iter(_restored(cells, spellings[form]))
        for form, cells in _by_form(read_back, read_forms, affected).items()
    }
    return arrow.if_else(affected, arrow.map_cells(read_forms, affected, lambda form: next(restored[form])), read_back)


def _is_alterable(text: Text) -> Mask:
    """The cells that some format of result may not give back as they are."""
    if not arrow.holds_any(text, _ALTERABLE_BYTES):
        return np.zeros(len(text), bool)
    return arrow.matches(text, _ALTERABLE)


def _common_form(label: str) -> str:
    """What a label has in common with itself as any format gives it back."""
    label = re.sub(_WORKBOOK_ESCAPE, lambda escape: chr(int(escape[1], _HEXADECIMAL)), label)
    return printable(label).lstrip(FORMULA_GUARD).strip()


def _by_form(text: Text, forms: Text, chosen: Mask) -> dict[str, list[str]]:
    """The chosen cells, in their order, under their common forms."""
    rows = np.flatnonzero(chosen)
    cells: dict[str, list[str]] = {}
    for form, cell in zip(arrow.take(forms, rows).to_pylist(), arrow.take(text, rows).to_pylist(), strict=True):
        cells.setdefault(form, []).append(cell)
    return cells


def _restored(cells: list[str], spellings: list[str]) -> list[str]:
    """The spelling for each of the cells that share one form. Labels that were written alike go by their order."""
    known = set(spellings)
    if len(cells) == len(spellings) and set(cells) != known:
        return spellings
    return [cell if cell in known else spellings[0] for cell in cells]
