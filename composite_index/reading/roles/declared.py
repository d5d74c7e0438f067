"""The roles that are settled before any cell is read: by options, a saved model or an earlier result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from composite_index.errors import DataError, UsageError
from composite_index.names import find_many, find_one, folded, same_name
from composite_index.phrases import listing, quoted
from composite_index.reading.roles.categorical import flagged_categories, known_categories, listed_categories
from composite_index.spec.clauses import Denominator
from composite_index.spec.options import Options
from composite_index.table import Categories

# A "number" column is read as numbers, though it is no indicator: a weight, a target or a denominator.
Role = Literal["label", "indicator", "number", "unused"]
_OF_CATEGORIES = ("indicator", "label")  # a column of categories can be a label as well


class KnownColumns(NamedTuple):
    """What a saved model or an earlier result says of the columns. These are whole names, never globs or lists."""

    needed: tuple[str, ...] = ()  # must be there, and are the only indicators
    labels: tuple[str, ...] = ()  # may be absent
    unused: tuple[str, ...] = ()  # may be absent
    numbers: tuple[str, ...] = ()  # may be absent, and are no indicators
    kept: tuple[str, ...] = ()  # may be absent, and are copied to the result
    categories: Mapping[str, Categories] = {}


NOTHING_KNOWN = KnownColumns()


class DeclaredRoles(NamedTuple):
    """The settled roles, by column."""

    roles: dict[int, Role]
    lists_indicators: bool  # so that no other column is one
    required: frozenset[int] = frozenset()  # a model or an option needs their numbers, so they can't be set aside
    swept: frozenset[int] = frozenset()  # indicators that only a glob or a range took in
    kept: frozenset[str] = frozenset()  # copied to the result
    only_kept: frozenset[int] = frozenset()  # these have no other use, and their cells say if they are labels
    categories: Mapping[str, Categories] = {}  # by header


def declared_roles(names: Sequence[str], source: str, options: Options, known: KnownColumns) -> DeclaredRoles:
    """Match the options and the known columns to a sheet's names."""
    needed = _find_needed(known.needed, names, source)
    categories = flagged_categories(names, options)
    indicators = find_many(options.columns, names, "--columns")
    named_outright = _named_outright(options.columns, names) | categories.keys()
    roles = _known_roles(known, names)
    roles |= _flagged_roles(names, options, [*indicators, *categories], known)

    if options.indicator_sheet:
        from composite_index.reading.roles.listed import with_listed_roles
        from composite_index.spec.sheet_matching import SheetMatch

        match = SheetMatch(options.indicator_sheet, names)
        roles |= with_listed_roles(match, roles, named_outright, options)
        indicators = [name for name, role in roles.items() if role == "indicator"]
        named_outright |= set(filter(match.is_named_outright, match.indicators))
        categories = listed_categories(match) | categories
    if options.population is not None:
        name = find_one(options.population, names, "--population")
        if roles.get(name) != "indicator" or name not in named_outright:
            _set_number(roles, name, "--population")

    categories |= known_categories(known.categories, names)
    roles |= {name: "indicator" for name in needed if name not in categories or roles.get(name) != "label"}
    categories = {name: categories[name] for name in names if name in categories and roles.get(name) in _OF_CATEGORIES}
    kept = {*find_many(options.keep, names, "--keep"), *(name for name in known.kept if name in names)}
    only_kept = {name for name in kept if roles.get(name) == "unused"}
    required = {*needed, *(name for name, role in roles.items() if role == "number")}
    swept = {name for name in indicators if roles[name] == "indicator"} - named_outright - required

    def positions(wanted: set[str]) -> frozenset[int]:
        return frozenset(column for column, name in enumerate(names) if name in wanted)

    lists_indicators = options.names_indicators or bool(known.needed)
    return DeclaredRoles(
        {column: roles[name] for column, name in enumerate(names) if name in roles and name not in only_kept},
        lists_indicators=lists_indicators,
        required=positions(required),
        swept=positions(swept),
        kept=frozenset(kept),
        only_kept=positions(kept if lists_indicators else only_kept),
        categories=categories,
    )


def _known_roles(known: KnownColumns, names: Sequence[str]) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for wanted in known.unused:
        roles |= dict.fromkeys(same_name(wanted, names), "unused")
    for wanted in known.numbers:
        roles |= dict.fromkeys(same_name(wanted, names), "number")
    for wanted in known.labels:
        roles |= dict.fromkeys(same_name(wanted, names), "label")
    for wanted in known.categories:
        roles |= {name: "indicator" for name in same_name(wanted, names) if roles.get(name) != "label"}
    return roles


def _flagged_roles(
    names: Sequence[str], options: Options, indicators: Sequence[str], known: KnownColumns
) -> dict[str, Role]:
    """Of two roles for a column, the later below wins."""
    ids = find_many(options.id, names, "--id")
    excluded = find_many(options.exclude, names, "--exclude")
    keys = find_many(options.key, names, "--key") + find_many(options.within, names, "--within")
    clashing = sorted({*excluded, *({*ids, *keys} - known.categories.keys())}.intersection(known.needed))
    if clashing:
        raise UsageError(f"The model needs {listing(map(quoted, clashing))}, so it can't be a label or be excluded.")
    roles: dict[str, Role] = dict.fromkeys(indicators, "indicator")
    roles |= dict.fromkeys(ids, "label")
    roles |= dict.fromkeys(excluded, "unused")
    roles |= dict.fromkeys(keys, "label")
    if options.fill_by is not None:
        roles[find_one(options.fill_by, names, "--fill-by")] = "label"
    if options.time is not None:
        roles[find_one(options.time, names, "--time")] = "label"
    for option, name in _number_columns(options, names):
        _set_number(roles, name, option)
    return roles


def _set_number(roles: dict[str, Role], name: str, option: str) -> None:
    if roles.get(name) == "label":
        raise UsageError(f"{option}: {quoted(name)} is also named as a label. Give it one role.")
    roles[name] = "number"


def _named_outright(values: Sequence[str], names: Sequence[str]) -> set[str]:
    """Return the names that stand in these values as themselves, and not inside a glob or a range."""
    items = {folded(item) for value in values for item in (value, *value.split(","))}
    return {name for name in names if folded(name) in items} if items else set()


def _find_needed(needed: Sequence[str], names: Sequence[str], source: str) -> list[str]:
    matches = {wanted: same_name(wanted, names) for wanted in needed}
    absent = [wanted for wanted in needed if len(matches[wanted]) != 1]
    if absent:
        raise DataError(
            f"{source} has no column {listing(map(quoted, absent))}, which is needed. Restore or rename it. "
            f"The columns are: {listing(names, 20)}."
        )
    return [matches[wanted][0] for wanted in needed]


def _number_columns(options: Options, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each flag that names a column of numbers other than the indicators, with that column's name."""
    if options.row_weight is not None:
        yield "--row-weight", find_one(options.row_weight, names, "--row-weight")
    if options.target is not None:
        yield "--target", find_one(options.target, names, "--target")
    for denominator in options.per:
        yield "--per", Denominator.resolve(denominator, names).column
