"""Gives the columns of all the sources one set of names, and hands each source the roles that options give them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.names import folded, same_name
from composite_index.phrases import quoted
from composite_index.reading import words
from composite_index.reading.joining.parts import Part
from composite_index.reading.load import adopt_known_spellings, rename_column
from composite_index.reading.roles.declared import DeclaredRoles, KnownColumns, Role, declared_roles
from composite_index.reading.years import PERIOD_COLUMN
from composite_index.spec.clauses import Condition, is_about
from composite_index.spec.options import Options
from composite_index.table import Categories


class Headers(NamedTuple):
    """The columns of the joined table."""

    names: list[str]
    roles: dict[str, Role]  # as far as options or a model settle them
    lists_indicators: bool
    namesakes: dict[str, list[str]]  # a name that several sources have, and the new name of each one's column
    named_apart: set[str]  # those new names that options or a model use
    only_for_conditions: set[str]  # read as numbers for --where, and then unused
    known_labels: tuple[str, ...]  # a model's
    kept: frozenset[str]
    categories: Mapping[str, Categories]

    def known_to(self, part: Part) -> KnownColumns:
        """Return what is settled about the columns of a part that has no periods across."""
        roles: dict[str, Role | None] = {name: self.roles.get(name) for name in part.headers}
        if self.lists_indicators:
            roles |= {name: "unused" for name, role in roles.items() if role is None and name not in part.labels}

        def with_role(role: Role) -> tuple[str, ...]:
            return tuple(name for name in roles if roles[name] == role)

        labels = (*part.shaped.known.labels, *with_role("label"))
        categories = {name: self.categories[name] for name in roles if name in self.categories}
        labels = tuple(name for name in labels if roles.get(name) != "indicator" or name not in categories)
        needed = with_role("indicator") if self.lists_indicators else ()
        return KnownColumns(needed, labels, with_role("unused"), with_role("number"), tuple(self.kept), categories)


def settle_headers(
    parts: Sequence[Part], series_names: Mapping[str, str], source: str, options: Options, known: KnownColumns
) -> Headers:
    """Rename the parts' columns so that a label has one spelling, and no two indicators share a name.

    `series_names` has the indicator's name for each part that has periods across, by the part's name.
    """
    shared_labels = _unify_labels(parts, known)
    _name_lone_values(parts)
    namesakes = _set_indicators_apart(parts, series_names)
    names: list[str] = []
    for part in parts:
        adopt_known_spellings(part.shaped.sheet, KnownColumns(known.needed))
        names += [*part.labels, PERIOD_COLUMN, series_names[part.name]] if part.periods else part.headers
    names = list(dict.fromkeys(names))
    # Options may also name the columns that reshaping has used up, and all of some namesakes at once.
    used_up = [name for part in parts if part.periods or part.raw is not part.shaped.sheet for name in part.raw.names]
    every_name = list(dict.fromkeys([*names, *namesakes, *(name for name in used_up if not same_name(name, names))]))
    declared = _declared(every_name, source, options, known)
    roles: dict[str, Role] = dict.fromkeys(shared_labels, "label")
    roles |= {every_name[column]: role for column, role in declared.roles.items()}
    named_apart: set[str] = set()
    for name, copies in namesakes.items():
        if name in roles and not (roles[name] == "unused" and name in known.unused):
            roles |= dict.fromkeys(copies, roles[name])
        else:
            named_apart.update(copy for copy in copies if roles.get(copy) in ("indicator", "number"))

    labels = {name for part in parts for name in part.labels}
    compared = {Condition.resolve(item, every_name).column for item in options.where if is_about(item, every_name)}
    default_role = "unused" if declared.lists_indicators else None
    roles |= {every_name[column]: "unused" for column in declared.only_kept - declared.roles.keys()}
    roles |= {name: "label" for name in declared.kept & labels if roles.get(name) == "unused"}
    roles |= {name: "number" for name in declared.kept if roles.get(name) == "unused"}
    only_for_conditions = {name for name in compared - labels if roles.get(name, default_role) == "unused"}
    for name in only_for_conditions:
        roles |= dict.fromkeys([name, *namesakes.get(name, ())], "number")
    return Headers(
        names,
        roles,
        declared.lists_indicators,
        namesakes,
        named_apart,
        only_for_conditions,
        known.labels,
        declared.kept,
        declared.categories,
    )


def _declared(names: Sequence[str], source: str, options: Options, known: KnownColumns) -> DeclaredRoles:
    try:
        return declared_roles(names, source, options.without(["key"]), known)
    except DataError as error:
        if known.needed:
            error.problem += " Where a column is called after its source, give that the model's name, as NAME=FILE."
        raise


def _name_lone_values(parts: Sequence[Part]) -> None:
    """A named source's only column of figures takes that name, if its header says no more than "value"."""
    for part in parts:
        figures = [] if part.periods or not part.origin.is_named else _figures(part)
        if len(figures) == 1 and words.is_only("value", figures[0]) and not same_name(part.name, part.headers):
            rename_column(part.shaped.sheet, figures[0], part.name)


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


def _set_indicators_apart(parts: Sequence[Part], series_names: Mapping[str, str]) -> dict[str, list[str]]:
    """Put its source's name in front of each column whose name another source has too, and return the new names."""
    owners = defaultdict(set)
    for part in parts:
        for name in [series_names[part.name]] if part.periods else _figures(part):
            owners[folded(name)].add(part.name)
    labels = {folded(name) for part in parts for name in part.labels} | {PERIOD_COLUMN}
    for name in series_names.values():
        if folded(name) in labels or len(owners[folded(name)] & series_names.keys()) > 1:
            raise DataError(f"Two columns would be called {quoted(name)}. Name each source, as NAME=FILE.")
    namesakes: dict[str, list[str]] = defaultdict(list)
    for part in parts:
        for name in [] if part.periods else _figures(part):
            if len(owners[folded(name)]) > 1:
                new_name = f"{part.name}_{name}"
                if folded(new_name) in owners:
                    raise DataError(f"Two columns would be called {quoted(new_name)}. Rename the source, as NAME=FILE.")
                rename_column(part.shaped.sheet, name, new_name)
                if not same_name(name, list(series_names.values())):
                    namesakes[next(iter(same_name(name, list(namesakes))), name)].append(new_name)
    return dict(namesakes)


def _figures(part: Part) -> list[str]:
    return [name for name in part.headers if name not in part.labels]
