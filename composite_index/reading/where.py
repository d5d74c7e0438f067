"""`--where`: chooses rows by the text of their cells, before any number is parsed."""

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.spec.clauses import Condition

_N_EXAMPLES = 10  # of a column's values, for a message
_MIN_EMPTY_CELLS = 3  # one or two are just gaps, and no sign of labels that head their groups


def _other_spelling(value: str) -> str:
    """A whole number is the same with or without the ".0" that programs add to a column with gaps."""
    digits = value.removesuffix(".0")
    if not digits.removeprefix("-").isdecimal():
        return value
    return f"{value}.0" if digits == value else digits


class _ColumnTest:
    """All the conditions of one kind on one column, and what they have met so far.

    Chunks are tested in several threads, so findings are only ever added to sets and lists.
    """

    def __init__(self, column: int, keeps_matches: bool) -> None:
        self.column = column
        self.keeps_matches = keeps_matches
        self.values: list[str] = []
        self.examples: list[str] = []
        self._matched: set[int] = set()  # positions in `values`
        self._empty_counts: list[int] = []  # by chunk
        self._match_counts: list[int] = []

    def keeps(self, text: Text) -> Mask:
        cells = arrow.normalised(text)
        spellings = [*self.values, *map(_other_spelling, self.values)]
        positions = arrow.index_in(cells, arrow.from_strings(spellings))  # -1 for no match
        positions[positions >= len(self.values)] -= len(self.values)
        matches_by_value = np.bincount(positions + 1)[1:]
        self._matched.update(np.flatnonzero(matches_by_value).tolist())
        if len(self._matched) < len(self.values) and not self.examples:
            _, distinct = arrow.factorize(cells)
            self.examples = distinct.slice(0, _N_EXAMPLES).to_pylist()
        self._empty_counts.append(int(np.sum(arrow.lengths(cells) == 0)))
        self._match_counts.append(int(matches_by_value.sum()))
        return positions >= 0 if self.keeps_matches else positions < 0

    def unmatched_values(self) -> list[str]:
        return [value for position, value in enumerate(self.values) if position not in self._matched]

    def drops_many_empty_cells(self) -> bool:
        if not self.keeps_matches or "" in self.values:
            return False
        return sum(self._empty_counts) >= max(_MIN_EMPTY_CELLS, sum(self._match_counts))


class RowFilter:
    """Several `=` on one column admit any of their values. Everything else must hold together.

    `columns` are those that it tests: none, if it keeps every row.
    """

    def __init__(self, conditions: Sequence[str | Condition] = (), names: Sequence[str] = ()) -> None:
        self._names = names
        tests: dict[tuple[int, str], _ColumnTest] = {}
        for item in conditions:
            condition = Condition.resolve(item, names)
            column = names.index(condition.column)
            test = tests.setdefault((column, condition.operator), _ColumnTest(column, condition.operator == "="))
            value = unicodedata.normalize("NFC", condition.value.strip())
            if value not in test.values:
                test.values.append(value)
        self._tests = list(tests.values())
        self.columns = {test.column for test in self._tests}

    def keeps(self, text: Mapping[int, Text], n_rows: int) -> Mask:
        """Return which rows of a chunk pass, from its trimmed text in `columns`."""
        keep = np.ones(n_rows, bool)
        for test in self._tests:
            keep &= test.keeps(text[test.column])
        return keep

    def check_matches(self, source: str) -> list[str]:
        """After a scan, return warnings for `!=` values that no row has. For `=` that is an error."""
        warnings = []
        for test in self._tests:
            name = quoted(self._names[test.column])
            unmatched = test.unmatched_values()
            if unmatched:
                message = (
                    f"--where: no row has {listing(map(quoted, unmatched))} in column {name}. "
                    f"Type the value as the file has it, such as {listing(map(quoted, test.examples), _N_EXAMPLES)}."
                )
                if test.keeps_matches:
                    raise DataError(f"{source}: {message}")
                warnings.append(message)
            if test.drops_many_empty_cells():
                warnings.append(
                    f"--where: column {name} has empty cells, and those rows were left out. "
                    "If a label stands only on the first row of its group, fill it down."
                )
        return warnings
