"""What is known of one column's cells, from the head of the sheet or from a scan, and whether they are words."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.reading.cells.grammar import form_of_shape, shapes_of
from composite_index.reading.cells.tally import Tally
from composite_index.reading.sheet import Cells

MIN_NUMBERS = 3  # fewer numbers among words can be names, such as a district called 12

_MOST_WORDS_PER_FRACTION = 10  # names hardly ever read as fractions, so a few fractions outweigh many words
_MOST_UNDECLARED_MARKS = 2  # a file uses one or two marks for a missing value, where names vary
_MOST_REPEATED_MARKS = 6  # or a few more, if each is short and comes again and again
_LONGEST_REPEATED_MARK = 5  # characters
_MOST_UNITS = 4  # in a column of figures; what follows the number in "3001 Halden" varies more
_GLANCE_CELLS = 3  # a fraction among the first few spares a look at the rest

# Matches shapes.
_STANDS_FOR_A_FIGURE = r"""(?x)
      [\[(].{1,12}[\])]                     # [c], (X)
    | [<>≤≥~]\ ?[09].*                      # <5
    | \W+                                   # ***
    | -?[09]+[.,]9+\ ?[(±][^a-zA-Z]*        # 1.2 (0.3)
"""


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
        if self._holds_numbered_names():
            return True
        n_fractions = sum(count for _, form, count in tally.of_kind("number") if form.punctuated)
        if _MOST_WORDS_PER_FRACTION * n_fractions >= n_words:
            return False
        stray_characters = "".join(strays)
        stand_ins = [shape for shape in strays if not shape[:1].isalpha() and re.fullmatch(_STANDS_FOR_A_FIGURE, shape)]
        n_figures = self.n_numbers + tally.count(stand_ins)
        if n_figures >= n_words and (self.n_numbers or "9" in stray_characters):
            return False
        # Many cells of one or two words among numbers are a missing-value mark that is still to be declared.
        has_digits = "9" in stray_characters or "0" in stray_characters
        return self.n_numbers < MIN_NUMBERS or has_digits or not _may_be_marks(strays, n_words)

    def holds_names(self) -> bool:
        """Whether it is a column of words and not of one mark in the place of the figures."""
        strays = self.tally.stray_shapes()
        is_one_mark = len(strays) == 1 and (self.n_numbers > 0 or not strays[0].isalpha())
        return self.holds_text() and not is_one_mark

    def _holds_numbered_names(self) -> bool:
        """Whether most cells are like "1.2 Palacio", whose fractions don't make them figures."""
        named = [entry for entry in self.tally.of_kind("number") if entry.form.unit and not entry.form.has_symbol]
        n_units = len({entry.form.unit for entry in named})
        n_named = sum(entry.cells for entry in named)
        return n_units > _MOST_UNITS and self.n_numbers < n_named / 2


def _may_be_marks(words: Sequence[str], n_cells: int) -> bool:
    if len(words) <= _MOST_UNDECLARED_MARKS:
        return True
    are_short = max(map(len, words)) <= _LONGEST_REPEATED_MARK
    return are_short and len(words) <= _MOST_REPEATED_MARKS and n_cells >= 2 * len(words)


def _examine_text(cells: Sequence[str], na: Sequence[str]) -> tuple[Floats, Tally, bool]:
    """Return the whole numbers with NaN for other cells, the tally, and whether all the numbers are whole."""
    if na:
        cells = ["" if cell in na else cell for cell in cells]
    shapes = shapes_of(cells)
    tally = Tally(dict(Counter(shapes)))
    if any(map(_is_punctuated_figure, cells[:_GLANCE_CELLS])):
        return np.full(len(cells), np.nan), tally, False
    # Pandas writes whole numbers with ".0" in a column that has gaps.
    digits = [cell.removesuffix(".0") for cell in cells]
    values = np.array([float(text) if text.isdecimal() else np.nan for text in digits])
    other_shapes = {shape for shape, text in zip(shapes, digits, strict=True) if not text.isdecimal()}
    return values, tally, all(form_of_shape(shape).kind != "number" for shape in other_shapes)


def _is_punctuated_figure(cell: str) -> bool:
    return cell[-1:].isdigit() and not cell.endswith(".0") and ("." in cell or "," in cell)
