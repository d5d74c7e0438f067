"""`--where`: chooses rows by the text of their cells, before any number is parsed."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.arrow import Text
from composite_index.errors import DataError, UsageError
from composite_index.names import find_one, split_at_column
from composite_index.phrases import listing, quoted


@dataclass
class _Test:
    column: int
    equal: bool
    values: list[str] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    examples: list[str] = field(default_factory=list)
    counts: list[tuple[int, int]] = field(default_factory=list)  # empty cells and matches, by chunk


class Where:
    """Several `=` on one column admit any of their values. Everything else must hold together."""

    def __init__(self, conditions: Sequence[str], names: Sequence[str]) -> None:
        self.names = names
        tests: dict[tuple[int, bool], _Test] = {}
        for condition in conditions:
            name, value = split_at_column(condition, names)
            if value is None:
                raise UsageError(f"--where {quoted(condition)}: write COL=VALUE or COL!=VALUE.")
            key = names.index(find_one(name.removesuffix("!"), names, "--where")), not name.endswith("!")
            value = unicodedata.normalize("NFC", value.strip())
            if value not in (test := tests.setdefault(key, _Test(*key))).values:
                test.values.append(value)
        self.tests = list(tests.values())
        self.columns = {test.column for test in self.tests}

    def keeps(self, text: Mapping[int, Text], rows: int) -> Mask:
        keep = np.ones(rows, bool)
        for test in self.tests:
            cells = arrow.normalised(text[test.column])
            found = arrow.index_in(cells, arrow.from_strings(test.values))
            test.seen.update(np.flatnonzero(np.bincount(found + 1)[1:]).tolist())
            if len(test.seen) < len(test.values) and not test.examples:
                test.examples = arrow.factorize(cells)[1].slice(0, 10).to_pylist()
            test.counts.append((int(np.sum(arrow.lengths(cells) == 0)), int(np.sum(found >= 0))))
            keep &= (found >= 0) == test.equal
        return keep

    def unmatched(self, source: str) -> list[str]:
        """Warnings for `!=` values that no row has. For `=` that is an error: rows were expected."""
        warnings = []
        for test in self.tests:
            if absent := [value for at, value in enumerate(test.values) if at not in test.seen]:
                message = (
                    f"--where: no row has {listing(map(quoted, absent))} in column {quoted(self.names[test.column])}. "
                    f"Type the value as the file has it, such as {listing(map(quoted, test.examples), 10)}."
                )
                if test.equal:
                    raise DataError(f"{source}: {message}")
                warnings.append(message)
            empty, matched = np.sum([(0, 0), *test.counts], axis=0)
            if test.equal and empty >= max(3, matched) and "" not in test.values:
                warnings.append(
                    f"--where: column {quoted(self.names[test.column])} has empty cells, and those rows were left out. "
                    "If a label stands only on the first row of its group, fill it down."
                )
        return warnings
