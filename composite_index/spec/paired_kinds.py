"""The kinds of option that pair a name with a value: `NAME=...` as a flag, and a dict in Python or TOML."""

from collections.abc import Mapping
from typing import Any

from composite_index.spec.clauses import Condition, Denominator
from composite_index.spec.kinds import Kind
from composite_index.spec.values import BadValueError, as_cell, as_list, as_number, as_pairs, as_text, empty, not_a


class Conditions(Kind[tuple[str | Condition, ...]]):
    """`COL=VALUE` texts, or a dict from columns to a value or a list of values."""

    metavar = "COL=VALUE"
    annotation = "Conditions"
    repeats = True

    def parse(self, value: Any) -> tuple[str | Condition, ...]:
        pairs = _named_lists(value)
        if pairs is None:
            return tuple(map(as_text, as_list(value)))
        return tuple(Condition.from_pair(column, as_cell(cell)) for column, cells in pairs for cell in cells)

    def words(self, value: tuple[str | Condition, ...]) -> list[str]:
        return list(map(str, value))


class Marks(Kind[tuple[str, ...]]):
    """The texts of cells, for every column or as `COL=TOKEN` for one; or a dict from columns to such texts."""

    metavar = "[COL=]TOKEN"
    annotation = "Marks"
    repeats = True

    def __init__(self, may_be_blank: bool = True) -> None:
        super().__init__()
        self.may_be_blank = may_be_blank

    def parse(self, value: Any) -> tuple[str, ...]:
        pairs = _named_lists(value) if isinstance(value, Mapping) else None
        if pairs is None:
            marks = [as_cell(item).strip() for item in as_list(value)]
        else:
            marks = [f"{column}={as_cell(cell).strip()}" for column, cells in pairs for cell in cells]
        if not self.may_be_blank and any(not mark or mark.endswith("=") for mark in marks):
            raise empty()
        return tuple(marks)


class Denominators(Kind[tuple[str | Denominator, ...]]):
    """`COL` or `COL=COLS` texts, or a dict from denominators to their indicators."""

    metavar = "COL[=COLS]"
    annotation = "Columns | Mapping[str, Columns]"
    repeats = True

    def parse(self, value: Any) -> tuple[str | Denominator, ...]:
        pairs = _named_lists(value)
        if pairs is None:
            return tuple(map(as_text, as_list(value)))
        return tuple(Denominator(column, as_text(name)) for column, names in pairs for name in names)

    def words(self, value: tuple[str | Denominator, ...]) -> list[str]:
        return list(map(str, value))


class Groups(Kind[dict[str, tuple[str, ...]]]):
    """Named groups of columns: `NAME=COLS` texts, or a dict."""

    metavar = "NAME=COLS"
    annotation = "str | Iterable[str] | Mapping[str, Columns]"
    repeats = True

    def parse(self, value: Any) -> dict[str, tuple[str, ...]]:
        pairs = _named_lists(value)
        if pairs is None:
            pairs = [self._split(as_text(text)) for text in as_list(value)]
        groups: dict[str, tuple[str, ...]] = {}
        for name, columns in pairs:
            groups[name] = (*groups.get(name, ()), *map(as_text, columns))
        return groups

    def _split(self, text: str) -> tuple[str, list[str]]:
        name, _, columns = text.partition("=")
        if not name.strip() or not columns.strip():
            raise not_a(text, self.metavar)
        return name.strip(), [columns.strip()]

    def words(self, value: dict[str, tuple[str, ...]]) -> list[str]:
        return [f"{name}={column}" for name, columns in value.items() for column in columns]

    def literal(self, value: dict[str, tuple[str, ...]]) -> object:
        return {name: list(columns) for name, columns in value.items()}


def _named_lists(value: Any) -> list[tuple[str, list[Any]]] | None:
    """A dict's keys as text, each with its values as a list. None if `value` is no dict."""
    pairs = as_pairs(value)
    if pairs is None:
        return None
    lists = [(as_text(name), as_list(items)) for name, items in pairs]
    if not all(items for _, items in lists):
        raise empty()
    return lists


class Weights(Kind[tuple[tuple[str, float], ...]]):
    """Weights by name: comma lists of `NAME=W`, a dict or a Series."""

    metavar = "NAME=W,..."
    annotation = "Weights"
    repeats = True

    def parse(self, value: Any) -> tuple[tuple[str, float], ...]:
        pairs = as_pairs(value)
        if pairs is None:
            pairs = [pair for text in as_list(value) for pair in self._split(as_text(text))]
        weights = []
        for name, number in pairs:
            weight = as_number(number)
            if not as_text(name) or weight is None or weight < 0:
                wanted = "NAME=WEIGHT with a weight of 0 or more (directions go in --negative)"
                raise not_a(f"{name}={number}".removeprefix("="), wanted)
            weights.append((as_text(name).strip(), weight))
        if weights and not any(weight for _, weight in weights):
            raise BadValueError(": at least one weight must be above zero.")
        return tuple(weights)

    @staticmethod
    def _split(text: str) -> list[tuple[str, str]]:
        """Only a comma after `=NUMBER` ends a pair, so a name may hold commas and equals signs."""
        pairs = []
        pending: list[str] = []
        for piece in text.removesuffix(",").split(","):
            pending.append(piece)
            name, _, number = ",".join(pending).rpartition("=")
            if name and as_number(number) is not None:
                pairs.append((name, number))
                pending = []
        if pending:
            name, _, number = ",".join(pending).rpartition("=")
            pairs.append((name, number))
        return pairs

    def words(self, value: tuple[tuple[str, float], ...]) -> list[str]:
        return [",".join(f"{name}={as_cell(weight)}" for name, weight in value)]

    def literal(self, value: tuple[tuple[str, float], ...]) -> object:
        return dict(value)
