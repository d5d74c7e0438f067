"""Reads the table of `--aliases`."""

from collections.abc import Mapping
from typing import Any

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.names import same_name
from composite_index.phrases import quoted
from composite_index.reading.opening import open_sheet
from composite_index.reading.raw import read_raw
from composite_index.reading.source import has_layout, opened
from composite_index.reading.spellings.forms import plain
from composite_index.spec.options import Options

_Row = tuple[str, str, str]  # its place in the file, an alias and a name


def load_aliases(data: Any) -> dict[str, str]:
    """Return each alias with its place's name, from a file, a data frame or a dict."""
    rows = [("aliases", *pair) for pair in data.items()] if isinstance(data, Mapping) else _read_rows(data)
    if not rows:
        return {}
    forms = plain(arrow.from_strings([alias for _, alias, _ in rows])).to_pylist()
    name_forms = plain(arrow.from_strings([name for _, _, name in rows])).to_pylist()
    renamed: dict[str, tuple[str, str]] = {}  # by the alias's plain form: the name, and the name's plain form
    for (place, alias, name), form, name_form in zip(rows, forms, name_forms, strict=True):
        if not alias or not name:
            raise DataError(f"{place}: the row needs both an alias and a name. Fill it in, or delete it.")
        if alias != name and renamed.setdefault(form, (name, name_form))[1] != name_form:
            raise DataError(
                f"{place}: {quoted(alias)} is already an alias of {quoted(renamed[form][0])}. Keep one row."
            )
    own_places = {alias for _, alias, name in rows if alias == name}
    for (place, alias, name), name_form in zip(rows, name_forms, strict=True):
        if alias != name and alias in own_places:
            raise DataError(f"{place}: {quoted(alias)} is also set against itself. Keep one row.")
        if name not in own_places and name_form in renamed and renamed[name_form][1] != name_form:
            final = quoted(renamed[name_form][0])
            raise DataError(
                f"{place}: the name {quoted(name)} is itself an alias of {final}. Use one name for the place."
            )
    return {alias: name for _, alias, name in rows}


def _read_rows(data: Any) -> list[_Row]:
    with opened(data) as source:
        sheet = open_sheet(source, Options().replace(header_row=(1, 1) if has_layout(source) else None))
        headers = [same_name(name, sheet.names) for name in ("alias", "name")]
        if not all(headers):
            raise DataError(f"{sheet.source} needs the columns alias and name. Put them in its first row.")
        positions = [sheet.names.index(matches[0]) for matches in headers]
        columns = read_raw(sheet, sorted(positions)).columns
        aliases, names = (arrow.trimmed(columns[position].as_text()).to_pylist() for position in positions)
        rows = []
        for record, pair in enumerate(zip(aliases, names, strict=True)):
            if any(pair) and pair != ("alias", "name"):  # pasted rows may bring their header along
                rows.append((f"{sheet.source}, {sheet.locate(record, None)}", *pair))
    return rows
