"""Options that pair a column with something else: `--where COL=VALUE` and `--per COL=COLS`.

On a command line the parts arrive as one text. A header may itself hold "=", so only the table's headers can tell
where to split it, and the text is kept until they are known. A dict in Python or TOML gives the parts directly.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from composite_index.errors import UsageError
from composite_index.names import find_one, matching_names, same_name, split_at_column
from composite_index.phrases import quoted

SELECTIONS = ("=", "~")
EXCLUSIONS = ("!=", "!~")
LOWER_BOUNDS = (">=", ">")
UPPER_BOUNDS = ("<=", "<")

_OPERATORS = (*EXCLUSIONS, *LOWER_BOUNDS, *UPPER_BOUNDS, *SELECTIONS)  # each comes before those that are part of it
_OPERATOR = "|".join(_OPERATORS)


class Condition(NamedTuple):
    """One test of `--where`."""

    column: str
    operator: str  # one of _OPERATORS
    value: str

    @classmethod
    def resolve(cls, item: "str | Condition", headers: Sequence[str]) -> "Condition":
        """Return the condition in its parts, with the column spelled as in `headers`. The longest header wins."""
        candidates = readings(item)
        if not candidates:
            raise UsageError(f"--where {quoted(str(item))}: write COL=VALUE, or use one of != < <= > >= ~ !~.")
        named = [reading for reading in reversed(candidates) if same_name(reading.column, headers)]
        globbed = [reading for reading in candidates if matching_names(reading.column, headers)]
        condition = [*named, *globbed, *candidates][0]
        column = find_one(condition.column, headers, "--where")
        if not condition.is_well_formed:
            raise UsageError(
                f"--where {quoted(str(item))}: {condition.operator} needs a plain number after it, such as 1500 or 2.5."
            )
        return condition._replace(column=column)

    @classmethod
    def from_pair(cls, key: str, value: str) -> "Condition":
        """Make a condition from an item of a dict. The key may end in an operator, or in "!" for "!="."""
        if key.endswith("!"):
            key += "="
        operator = next((operator for operator in _OPERATORS if key.endswith(operator)), None)
        if operator is None:
            return cls(key, "=", value)
        return cls(key.removesuffix(operator), operator, value)

    @property
    def compares(self) -> bool:
        """Whether it compares numbers, and not text."""
        return self.operator in (*LOWER_BOUNDS, *UPPER_BOUNDS)

    @property
    def bound(self) -> float:
        """The value as a number; NaN if it is none."""
        try:
            return float(self.value)
        except ValueError:
            return math.nan

    @property
    def is_well_formed(self) -> bool:
        """Whether the value suits the operator."""
        return not self.compares or math.isfinite(self.bound)

    def __str__(self) -> str:
        return f"{self.column}{self.operator}{self.value}"


def readings(item: str | Condition) -> list[Condition]:
    """Return each way to split a condition, from the left. Ill-formed ones count only if there is no other."""
    if isinstance(item, Condition):
        return [item]
    splits = [Condition(item[: sign.start()], sign[0], item[sign.end() :]) for sign in re.finditer(_OPERATOR, item)]
    return [split for split in splits if split.is_well_formed] or splits


def is_about(item: str | Condition, headers: Sequence[str]) -> bool:
    """Whether a condition names one of these columns."""
    return any(matching_names(reading.column, headers) for reading in readings(item))


class Denominator(NamedTuple):
    """One `--per`: a column, and the indicators that are divided by it."""

    column: str
    indicators: str | None = None  # in the notation of COLS; None means all of them

    @classmethod
    def resolve(cls, item: "str | Denominator", headers: Sequence[str]) -> "Denominator":
        """Return the denominator in its parts, with the column spelled as in `headers`."""
        if isinstance(item, str):
            item = cls(*split_at_column(item, headers))
        return item._replace(column=find_one(item.column, headers, "--per"))

    def __str__(self) -> str:
        return self.column if self.indicators is None else f"{self.column}={self.indicators}"


def excluding(column: str, cell: str) -> str:
    """Return the `--where` that drops the rows with this cell. A glob stands for a line break."""
    if cell.isprintable():
        return f"{column}!={cell}"
    return f"{column}!~{'*'.join(cell.split())}"
