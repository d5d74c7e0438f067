"""`--where`: chooses rows by their cells, before the columns are given roles."""

import operator
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.errors import DataError
from composite_index.names import folded, is_one_slip_from, similar_names
from composite_index.phrases import listing, quoted
from composite_index.reading.cells.marks import NO_RULES, CellRules, numbers_among
from composite_index.reading.cells.numbers import parse_numbers
from composite_index.reading.sheet import Cells, Chunk
from composite_index.spec.clauses import EXCLUSIONS, Condition

_N_EXAMPLES = 10  # of a column's values, for a message
_EXAMPLES_PER_CHUNK = 500  # kept to choose those from; enough for the countries of the world
_SHORTEST_MISSPELLING = 4  # letters; codes such as AT and IT differ by one
_MIN_EMPTY_CELLS = 3  # one or two are just gaps, and no sign of labels that head their groups

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WILDCARDS = {"*": ".*", "?": "."}


class Notation(NamedTuple):
    """How a column writes its numbers."""

    mark: str = "."  # the decimal mark
    rules: CellRules = NO_RULES


def _other_spelling(value: str) -> str:
    """A whole number is the same with or without the ".0" that programs add to a column with gaps."""
    digits = value.removesuffix(".0")
    if not digits.removeprefix("-").isdecimal():
        return value
    return f"{value}.0" if digits == value else digits


def _glob_pattern(glob: str) -> str:
    """Translate a glob for RE2. Only * and ? are wild, and case is ignored."""
    parts = [_WILDCARDS.get(character, rf"\x{{{ord(character):x}}}") for character in glob]
    return f"(?is)^{''.join(parts)}$"


class _TextTest:
    """The values and globs that one column must match, or must not, and what they have met so far.

    Chunks are tested in several threads, so findings are only ever added to sets and lists.
    """

    def __init__(self, column: int, keeps_matches: bool) -> None:
        self.column = column
        self.keeps_matches = keeps_matches
        self._values: list[str] = []
        self._globs: list[str] = []
        self._matched: set[str] = set()
        self._seen: list[Text] = []  # some distinct cells of each chunk, while a value is unmatched
        self._empty_counts: list[int] = []  # by chunk
        self._match_counts: list[int] = []

    def add(self, condition: Condition) -> None:
        value = unicodedata.normalize("NFC", condition.value.strip())
        wanted = self._globs if condition.operator.endswith("~") else self._values
        if value not in wanted:
            wanted.append(value)

    def keeps(self, text: Text) -> Mask:
        cells = arrow.normalised(text)
        matches = self._equals_a_value(cells)
        for glob in self._globs:
            fits = arrow.matches(cells, _glob_pattern(glob))
            if fits.any():
                self._matched.add(glob)
            matches = matches | fits
        if self.unmatched_values():
            _, distinct = arrow.factorize(cells)
            self._seen.append(arrow.take(distinct, np.arange(min(len(distinct), _EXAMPLES_PER_CHUNK))))
        self._empty_counts.append(int(np.sum(arrow.lengths(cells) == 0)))
        self._match_counts.append(int(np.count_nonzero(matches)))
        return matches if self.keeps_matches else ~matches

    def _equals_a_value(self, cells: Text) -> Mask:
        spellings = [*self._values, *map(_other_spelling, self._values)]
        positions = arrow.index_in(cells, arrow.from_strings(spellings))  # -1 for no match
        for position in np.flatnonzero(np.bincount(positions + 1)[1:]).tolist():
            self._matched.update((spellings[position], _other_spelling(spellings[position])))
        return positions >= 0

    def unmatched_values(self) -> list[str]:
        return [value for value in (*self._values, *self._globs) if value not in self._matched]

    def correction(self, unmatched: str) -> str | None:
        """Return the value of the column that a name was meant to be: one that differs by its case or by a slip."""
        if any(map(str.isdigit, unmatched)):  # 2008 is no misspelling of 2007
            return None
        typed = folded(unmatched)
        for value in (*sorted(self._matched), *self.examples(unmatched)):
            if typed == folded(value) or (
                len(typed) >= _SHORTEST_MISSPELLING and is_one_slip_from(typed, folded(value))
            ):
                return value
        return None

    def is_corrected(self, unmatched: str) -> bool:
        """Whether the right spelling was given too, as it is once a `Try:` line is pasted."""
        return self.correction(unmatched) in self._matched

    def examples(self, unmatched: str) -> list[str]:
        """Return values of the column: those most like the unmatched one, and then the rest in sorted order."""
        seen = sorted({cell for cells in self._seen for cell in cells.to_pylist()})
        return list(dict.fromkeys([*similar_names(unmatched, seen), *seen]))[:_N_EXAMPLES]

    def drops_many_empty_cells(self) -> bool:
        if not self.keeps_matches or "" in self._values:
            return False
        return sum(self._empty_counts) >= max(_MIN_EMPTY_CELLS, sum(self._match_counts))


class _NumberTest:
    """One comparison. A cell that is no number fails it."""

    def __init__(self, column: int, condition: Condition, notation: Notation) -> None:
        self.column = column
        self.condition = condition
        self.is_met = False  # by any row so far
        self._notation = notation

    def keeps(self, cells: Cells, text: Text) -> Mask:
        mark, rules = self._notation
        values = np.full(len(text), np.nan) if cells.numbers is None else cells.numbers
        if cells.text is not None:
            parsed, _ = parse_numbers(text, mark, np.arange(len(text), dtype=np.int64), rules)
            values = np.where(np.isnan(values), parsed, values)
        values = np.where(np.isin(values, numbers_among(rules.missing)), np.nan, values)
        values = np.where(np.isin(values, numbers_among(rules.zero)), 0.0, values)
        passes: Mask = _COMPARISONS[self.condition.operator](values, self.condition.bound)
        if passes.any():
            self.is_met = True
        return passes


class RowFilter:
    """Several `=` and `~` on one column admit any of their values. Everything else must hold together.

    `columns` are those that it tests: none, if it keeps every row. `notations` has one for each that is compared.
    """

    def __init__(
        self,
        conditions: Sequence[Condition] = (),
        names: Sequence[str] = (),
        notations: Mapping[int, Notation] | None = None,
    ) -> None:
        self._names = names
        self._number_tests = []
        text_tests: dict[tuple[int, bool], _TextTest] = {}
        for condition in conditions:
            column = names.index(condition.column)
            if condition.compares:
                assert notations is not None
                self._number_tests.append(_NumberTest(column, condition, notations[column]))
            else:
                keeps_matches = condition.operator not in EXCLUSIONS
                text_tests.setdefault((column, keeps_matches), _TextTest(column, keeps_matches)).add(condition)
        self._text_tests = list(text_tests.values())
        self.columns = {names.index(condition.column) for condition in conditions}

    def keeps(self, text: Mapping[int, Text], chunk: Chunk) -> Mask:
        """Return which rows of a chunk pass. `text` has the trimmed text of `columns`."""
        keep = np.ones(chunk.rows, bool)
        for test in self._text_tests:
            keep &= test.keeps(text[test.column])
        for comparison in self._number_tests:
            keep &= comparison.keeps(chunk.columns[comparison.column], text[comparison.column])
        return keep

    def check_matches(self, source: str) -> list[str]:
        """After a scan, return warnings for exclusions that no row meets. For any other condition that is an error.

        No flag that is added can take such a condition back, so only a misspelled name has a cure: its right spelling.
        """
        warnings = []
        for test in self._text_tests:
            name = quoted(self._names[test.column])
            unmatched = test.unmatched_values()
            if unmatched:
                examples = listing(map(quoted, test.examples(unmatched[0])), _N_EXAMPLES)
                message = (
                    f"--where: no row has {listing(map(quoted, unmatched))} in column {name}. "
                    f"Type the value as the file has it, such as {examples}."
                )
                if test.keeps_matches and not all(map(test.is_corrected, unmatched)):
                    corrections = [test.correction(value) for value in unmatched]
                    cure = {"where": [f"{self._names[test.column]}={value}" for value in corrections]}
                    raise DataError(f"{source}: {message}", *([cure] if all(corrections) else []))
                warnings.append(message)
            if test.drops_many_empty_cells():
                warnings.append(
                    f"--where: column {name} has empty cells, and those rows were left out. "
                    "If a label stands only on the first row of its group, fill it down."
                )
        for comparison in self._number_tests:
            if not comparison.is_met:
                column, sign, bound = comparison.condition
                raise DataError(
                    f"{source}: --where: no row has a number {sign} {bound.strip()} in column {quoted(column)}. "
                    "Check the column and its unit."
                )
        return warnings
