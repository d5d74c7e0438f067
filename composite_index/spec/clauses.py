"""Options that pair a column with something else: `--where COL=VALUE` and `--per COL=COLS`.

On a command line the parts arrive as one text. A header may itself hold "=", so only the table's headers can tell
where to split it, and the text is kept until they are known. A dict in Python or TOML gives the parts directly.
"""

from collections.abc import Sequence
from typing import NamedTuple

from composite_index.errors import UsageError
from composite_index.names import find_one, split_at_column
from composite_index.phrases import quoted


class Condition(NamedTuple):
    """One test of `--where`."""

    column: str
    operator: str  # "=" or "!="
    value: str

    @classmethod
    def resolve(cls, item: "str | Condition", headers: Sequence[str]) -> "Condition":
        """Return the condition in its parts, with the column spelled as in `headers`."""
        if isinstance(item, str):
            left, value = split_at_column(item, headers)
            if value is None:
                raise UsageError(f"--where {quoted(item)}: write COL=VALUE or COL!=VALUE.")
            item = cls.from_pair(left, value)
        return item._replace(column=find_one(item.column, headers, "--where"))

    @classmethod
    def from_pair(cls, left: str, value: str) -> "Condition":
        """Make a condition from the two sides of its "=". The left one may end in "!"."""
        if left.endswith("!"):
            return cls(left.removesuffix("!"), "!=", value)
        return cls(left, "=", value)

    def __str__(self) -> str:
        return f"{self.column}{self.operator}{self.value}"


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
