"""What is known of one column's cells, from the head of the sheet or from a scan, and whether they are words."""

import re
from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.reading.cells.grammar import form_of_shape, shapes_of
from composite_index.reading.cells.tally import Tally
from composite_index.reading.sheet import Cells

MIN_NUMBERS = 3  # fewer numbers among words can be names, such as a district called 12

_MOST_WORDS_PER_FRACTION = 10  # names hardly ever read as fractions, so a few fractions outweigh many words
_MOST_UNDECLARED_MARKS = 2  # a file uses one or two marks for a missing value, where names vary
_GLANCE_CELLS = 3  # a fraction among the first few spares a look at the rest

_STANDS_FOR_A_FIGURE = re.compile(  # matches shapes
    r"""
      [\[(].{1,12}[\])]                     # [c], (X)
    | [<>≤≥~]\ ?[09].*                      # <5
    | \W+                                   # ***
    | -?[09]+[.,]9+\ ?[(±][^a-zA-Z]*        # 1.2 (0.3)
    """,
    re.VERBOSE,
)


class Evidence:
    """A column's values and the tally of its cells.

    The head of a text column is not parsed, since its decimal mark is still unknown. Its `values` then hold only the
    whole numbers, as a code's are, and `may_be_whole` is false if it has others.
    """

    def __init__(self, values: Floats, tally: Tally, may_be_whole: bool = True) -> None:
        self.values = values
        self.tally = tally
        self.may_be_whole = may_be_whole
        self.n_numbers = tally.count_numbers()

    @classmethod
    def from_head(cls, cells: Cells | Sequence[str], na: Sequence[str]) -> "Evidence":
        """Examine the first cells of a column."""
        if not isinstance(cells, Cells):
            return cls(*_examine_text(cells, na))
        text = [] if cells.text is None else [cell.strip() for cell in cells.text.to_pylist()]
        if cells.numbers is None:
            return cls(*_examine_text(text, na))
        is_stored = ~np.isnan(cells.numbers)
        n_stored = int(np.count_nonzero(is_stored))
        if not text:
            return cls(cells.numbers, Tally(stored=n_stored))
        values, tally, all_whole = _examine_text(text, na)
        tally.stored = n_stored
        return cls(np.where(is_stored, cells.numbers, values), tally, all_whole)

    def holds_text(self) -> bool:
        """Whether it is a column of words, and not one of numbers with some stray words."""
        tally = self.tally
        strays = tally.stray_shapes() + tally.shapes("truth")
        n_words = tally.count(strays)
        if not n_words:
            return False
        n_fractions = sum(count for _, form, count in tally.of_kind("number") if form.punctuated)
        if _MOST_WORDS_PER_FRACTION * n_fractions >= n_words:
            return False
        stray_characters = "".join(strays)
        n_figures = self.n_numbers + tally.count(filter(_STANDS_FOR_A_FIGURE.fullmatch, strays))
        if n_figures >= n_words and (self.n_numbers or "9" in stray_characters):
            return False
        # Many cells of one or two words among numbers are a missing-value mark that is still to be declared.
        has_digits = "9" in stray_characters or "0" in stray_characters
        may_be_marks = len(strays) <= _MOST_UNDECLARED_MARKS and not has_digits
        return self.n_numbers < MIN_NUMBERS or not may_be_marks


def _examine_text(cells: Sequence[str], na: Sequence[str]) -> tuple[Floats, Tally, bool]:
    """Return the whole numbers with NaN for other cells, the tally, and whether all the numbers are whole."""
    if na:
        cells = ["" if cell in na else cell for cell in cells]
    tally = Tally.of_cells(cells)
    if any(map(_is_punctuated_figure, cells[:_GLANCE_CELLS])):
        return np.full(len(cells), np.nan), tally, False
    values = []
    all_whole = True
    for cell, shape in zip(cells, shapes_of(cells), strict=True):
        digits = cell.removesuffix(".0")  # as pandas writes whole numbers in a column with gaps
        if digits.isdecimal():
            values.append(float(digits))
        else:
            values.append(np.nan)
            all_whole = all_whole and form_of_shape(shape).kind != "number"
    return np.array(values), tally, all_whole


def _is_punctuated_figure(cell: str) -> bool:
    return cell[-1:].isdigit() and not cell.endswith(".0") and ("." in cell or "," in cell)
