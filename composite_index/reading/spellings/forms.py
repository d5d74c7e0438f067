"""Says which spellings are of one place: those that differ only in case, accents or spacing, and declared aliases."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints, Mask
from composite_index.arrow import Text
from composite_index.table import Table

Aliases = Mapping[str, str]  # from another spelling to a place's name. A name set against itself is its own place.

CODE_LIKE = 0.8  # of a column's cells; totals and a few odd places may have names among the codes
CELLS_JUDGED = 500

# Only Latin, Greek and Cyrillic accents go. In other scripts the marks are vowels, and tell names apart.
_ACCENTS = r"[\x{300}-\x{36f}]"
_SPACES = r"[\s\pZ]+"
_CODE = r"^\S*\d\S*$|^[A-Z]{1,4}([_-][A-Z]+)?$"
_NOT_ASCII = bytes(range(0x80, 0x100))
_KEPT_APART = "\x00"  # starts the form of a name that was declared to be its own place


def plain(text: Text, space: str = "") -> Text:
    """Return the cells without case or accents, and with `space` for each run of spaces."""
    is_ascii = not arrow.holds_any(text, _NOT_ASCII)
    if not is_ascii:
        text = arrow.replaced(arrow.decomposed(text), _ACCENTS, "")
    if not is_ascii or arrow.holds_any(text, b" \t\r\n"):
        text = arrow.replaced(text, _SPACES, space)
    return arrow.call("ascii_lower" if is_ascii else "utf8_lower", text)


def spelling_codes(distinct: Text, aliases: Aliases) -> Ints:
    """Return a code for each of some distinct cells, which is the same for the spellings of one place."""
    forms = plain(distinct)
    is_own = is_own_place(distinct, aliases)
    if is_own.any():
        forms = arrow.if_else(is_own, arrow.join_cells([_KEPT_APART, distinct]), forms)
    return arrow.factorize(forms)[0]


def is_own_place(text: Text, aliases: Aliases) -> Mask:
    """Return the cells that are declared to be no other spelling of anything."""
    own = [alias for alias, name in aliases.items() if alias == name]
    return arrow.index_in(text, arrow.from_strings(own)) >= 0 if own else np.zeros(len(text), bool)


def unaliased(text: Text, aliases: Aliases) -> Text:
    """Return the cells with each alias replaced by its place's name."""
    renamed = {alias: name for alias, name in aliases.items() if alias != name}
    if not renamed:
        return text
    codes, distinct = arrow.factorize(text)
    positions = arrow.index_in(plain(distinct), plain(arrow.from_strings(list(renamed))))
    positions[is_own_place(distinct, aliases)] = -1
    if (positions < 0).all():
        return text
    names = arrow.take(arrow.from_strings(list(renamed.values())), positions)
    return arrow.take(arrow.if_else(positions >= 0, names, distinct), codes)


def with_aliases(table: Table, aliases: Aliases, columns: Iterable[str] = ()) -> Table:
    """Return the table with the aliases replaced in these labels, or else in all of them."""
    chosen = set(columns) & table.labels.keys() or table.labels.keys()
    labels = {name: unaliased(text, aliases) if name in chosen else text for name, text in table.labels.items()}
    return replace(table, labels=labels)


def holds_codes(text: Text) -> bool:
    """Return whether a label's cells are codes, and not names."""
    cells = text.slice(0, CELLS_JUDGED)
    n_filled = np.count_nonzero(arrow.lengths(cells))
    return bool(n_filled and np.count_nonzero(arrow.matches(cells, _CODE)) >= CODE_LIKE * n_filled)


def spelled_as(earlier: Table, table: Table) -> Table:
    """Return an earlier table with `table`'s spelling of each key that differs only in case, accents or spacing."""
    labels = dict(earlier.labels)
    for name in labels.keys() & set(table.key):
        current = arrow.factorize(table.labels[name])[1]
        positions = arrow.index_in(plain(labels[name]), plain(current))
        is_respelled = (positions >= 0) & (arrow.index_in(labels[name], current) < 0)
        labels[name] = arrow.if_else(is_respelled, arrow.take(current, positions), labels[name])
    return replace(earlier, labels=labels)
