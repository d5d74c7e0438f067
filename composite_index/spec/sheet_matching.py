"""Matches the indicator sheet's rows to a table's headers, and finds its dimensions."""

from collections.abc import Sequence

from composite_index.names import folded, matching_names, same_name, similar_names
from composite_index.phrases import listing, quoted
from composite_index.spec.indicator_sheet import IndicatorSheet, Mistake, SheetRow

MOST_GUESSES = 30  # each did-you-mean compares a name with every header


class SheetMatch:
    """A sheet against one table.

    Attributes
    ----------
    columns
        The row of each column that has one, by header and in the table's order.
    dimensions
        The row of each dimension, by its folded name. One is made up for a parent that has none.
    implied
        The folded names of those parents.
    index_key
        The folded name of the dimension that holds everything, if there is one. It is the index.
    denominators
        The header that each cell of `per` means, where it means one.
    unmatched
        The rows that should name a column, and don't.
    mistakes
        The names that can't be matched.
    """

    def __init__(self, sheet: IndicatorSheet, headers: Sequence[str]) -> None:
        self.sheet = sheet
        self.headers = headers
        self.columns: dict[str, SheetRow] = {}
        self.dimensions: dict[str, SheetRow] = {}
        self.implied: set[str] = set()
        self.denominators: dict[str, str] = {}
        self.unmatched: list[SheetRow] = []
        self.mistakes: list[Mistake] = []
        self._headers_by_key: dict[str, list[str]] = {}
        for header in headers:
            self._headers_by_key.setdefault(folded(header), []).append(header)
        self._guesses_left = MOST_GUESSES

        for per in {row.per for row in sheet.rows if row.per}:
            matches = self._matches(per)
            if len(matches) == 1:
                self.denominators[per] = matches[0]
        self._sort_rows()
        self.columns = {header: self.columns[header] for header in headers if header in self.columns}
        self._imply_dimensions()
        self.index_key = self._find_index()

    def with_role(self, *roles: str | None) -> list[str]:
        """Return the headers whose rows have one of these roles."""
        return [header for header, row in self.columns.items() if row.role in roles]

    @property
    def indicators(self) -> list[str]:
        """The headers whose rows make them indicators, of numbers or of categories."""
        return [header for header, row in self.columns.items() if row.is_indicator]

    def is_named_outright(self, header: str) -> bool:
        """Whether a column has a row of its own, and is not just taken in by a glob."""
        return header in self.columns and folded(self.columns[header].name) == folded(header)

    def denominator_of(self, header: str) -> str | None:
        """Return the column that this one's row divides it by."""
        row = self.columns.get(header)
        return self.denominators.get(row.per) if row and row.per else None

    def parent_of(self, row: SheetRow) -> str | None:
        """Return the folded name of a row's dimension, or None if it stands directly under the index."""
        key = folded(row.parent) if row.parent else None
        return None if key == self.index_key else key

    def no_such_column(self, name: str) -> str:
        """Return a clause that says why a name means no single column, with the nearest headers."""
        matches = self._matches(name)
        if matches:
            return f"{quoted(name)} could be {listing(map(quoted, matches))}. Type one exactly."
        self._guesses_left -= 1
        similar = similar_names(name, self.headers) if self._guesses_left >= 0 else []
        if similar:
            return f"the table has no column {quoted(name)}. Did you mean {' or '.join(map(quoted, similar))}?"
        return f"the table has no column {quoted(name)}. Its columns are: {listing(self.headers)}."

    def _namesakes(self, name: str) -> list[str]:
        return same_name(name, self._headers_by_key.get(folded(name), []))

    def _matches(self, name: str) -> list[str]:
        return self._namesakes(name) or matching_names(name, self.headers)

    def _sort_rows(self) -> None:
        parents = {folded(row.parent) for row in self.sheet.rows if row.parent}
        globs = []
        for row in self.sheet.rows:
            namesakes = self._namesakes(row.name)
            if row.role == "dimension" or (row.role is None and not namesakes and folded(row.name) in parents):
                self._add_dimension(row._replace(role="dimension"))
            elif len(namesakes) == 1:
                self._add_columns(row, namesakes)
            elif not namesakes and self._matches(row.name):
                globs.append(row)
            elif row.role != "unused" or namesakes:  # a column that is not used may as well be absent
                self.unmatched.append(row)
                self.mistakes.append(row.mistake(self.no_such_column(row.name)))

        # A glob passes over the denominators, and over the columns that their own rows set aside.
        set_aside = {*self.with_role("label", "unused"), *self.denominators.values()}
        for row in globs:
            self._add_columns(row, [header for header in self._matches(row.name) if header not in set_aside])

    def _add_columns(self, row: SheetRow, headers: Sequence[str]) -> None:
        taken = [header for header in headers if header in self.columns]
        if taken:
            other = self.columns[taken[0]]
            self.mistakes.append(
                row.mistake(
                    f"{quoted(row.name)} names {listing(map(quoted, taken), 3)}, as {quoted(other.name)} does on "
                    f"{other.place}. Give each column one row."
                )
            )
        for header in headers:
            self.columns.setdefault(header, row)

    def _add_dimension(self, row: SheetRow) -> None:
        first = self.dimensions.setdefault(folded(row.name), row)
        if first is not row:
            self.mistakes.append(row.mistake(f"the dimension {quoted(row.name)} is on {first.place} too. Keep one."))

    def _imply_dimensions(self) -> None:
        for row in self.sheet.rows:
            is_in_tree = row.is_indicator or row.role == "dimension"
            if is_in_tree and row.parent and folded(row.parent) not in self.dimensions:
                self.dimensions[folded(row.parent)] = SheetRow(row.position, row.place, row.parent, "dimension")
                self.implied.add(folded(row.parent))

    def _find_index(self) -> str | None:
        tops = [key for key, row in self.dimensions.items() if not row.parent]
        rows = (*self.columns.values(), *self.unmatched)
        if len(tops) != 1 or any(row.is_indicator and not row.parent for row in rows):
            return None
        return tops[0]
