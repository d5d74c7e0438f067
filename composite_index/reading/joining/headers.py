"""Gives the columns of all the sources one set of names, and hands each source the roles that options give them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.names import folded, same_name
from composite_index.phrases import quoted
from composite_index.reading.joining.parts import Part
from composite_index.reading.load import adopt_known_spellings, rename_column
from composite_index.reading.roles.declared import KnownColumns, Role, declared_roles
from composite_index.reading.years import PERIOD_COLUMN
from composite_index.spec.options import Options


class Headers(NamedTuple):
    """The columns of the joined table."""

    names: list[str]
    roles: dict[str, Role]  # as far as options or a model settle them
    lists_indicators: bool

    def known_to(self, part: Part) -> KnownColumns:
        """Return what is settled about the columns of a part that has no periods across."""
        roles: dict[str, Role | None] = {name: self.roles.get(name) for name in part.headers}
        if self.lists_indicators:
            roles |= {name: "unused" for name, role in roles.items() if role is None and name not in part.labels}

        def with_role(role: Role) -> tuple[str, ...]:
            return tuple(name for name in roles if roles[name] == role)

        labels = (*part.shaped.known.labels, *with_role("label"))
        return KnownColumns(with_role("indicator"), labels, with_role("unused"), with_role("number"))


def settle_headers(
    parts: Sequence[Part], series_names: Mapping[str, str], source: str, options: Options, known: KnownColumns
) -> Headers:
    """Rename the parts' columns so that a label has one spelling, and no two indicators share a name.

    `series_names` has the indicator's name for each part that has periods across, by the part's name.
    """
    shared_labels = _unify_labels(parts, known)
    _set_indicators_apart(parts, series_names)
    names: list[str] = []
    for part in parts:
        adopt_known_spellings(part.shaped.sheet, KnownColumns(known.needed))
        names += [*part.labels, PERIOD_COLUMN, series_names[part.name]] if part.periods else part.headers
    names = list(dict.fromkeys(names))
    # Options may also name the columns that reshaping has used up.
    used_up = [name for part in parts if part.raw is not part.shaped.sheet for name in part.raw.names]
    every_name = list(dict.fromkeys([*names, *(name for name in used_up if not same_name(name, names))]))
    declared = declared_roles(every_name, source, options.without(["key"]), known)
    roles: dict[str, Role] = dict.fromkeys(shared_labels, "label")
    roles |= {every_name[column]: role for column, role in declared.roles.items()}
    return Headers(names, roles, declared.lists_indicators)


def _unify_labels(parts: Sequence[Part], known: KnownColumns) -> list[str]:
    """A header that is a label in one source is one in all. It keeps a model's spelling, or else the first."""
    spellings: dict[str, str] = {}
    for label in (*known.labels, *(label for part in parts for label in part.labels)):
        spellings.setdefault(folded(label), label)
    uses: dict[str, int] = defaultdict(int)
    for part in parts:
        for header in list(part.headers):
            name = spellings.get(folded(header))
            if name is None or header in part.periods or (name != header and name in part.headers):
                continue
            rename_column(part.shaped.sheet, header, name)
            part.labels = [*(label for label in part.labels if label != header), name]
            uses[name] += 1
        part.labels.sort(key=part.headers.index)
    return [name for name, n_uses in uses.items() if n_uses > 1]


def _set_indicators_apart(parts: Sequence[Part], series_names: Mapping[str, str]) -> None:
    """Put its source's name in front of each column whose name another source has too."""
    owners = defaultdict(set)
    for part in parts:
        for name in [series_names[part.name]] if part.periods else _figures(part):
            owners[folded(name)].add(part.name)
    labels = {folded(name) for part in parts for name in part.labels} | {PERIOD_COLUMN}
    for name in series_names.values():
        if folded(name) in labels or len(owners[folded(name)] & series_names.keys()) > 1:
            raise DataError(f"Two columns would be called {quoted(name)}. Name each source, as NAME=FILE.")
    for part in parts:
        for name in [] if part.periods else _figures(part):
            if len(owners[folded(name)]) > 1:
                new_name = f"{part.name}_{name}"
                if folded(new_name) in owners:
                    raise DataError(f"Two columns would be called {quoted(new_name)}. Rename the source, as NAME=FILE.")
                rename_column(part.shaped.sheet, name, new_name)


def _figures(part: Part) -> list[str]:
    return [name for name in part.headers if name not in part.labels]
