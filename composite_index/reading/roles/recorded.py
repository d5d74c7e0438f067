"""The roles that a format records: hidden columns, nominal variables and types that are no amounts.

They hold wherever no option or model gives the column a role.
"""

from composite_index.errors import ColumnList, DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.roles.declared import DeclaredRoles, Role
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.sheet import Sheet
from composite_index.spec.options import Options


def with_recorded_roles(sheet: Sheet, declared: DeclaredRoles, options: Options) -> tuple[DeclaredRoles, list[str]]:
    """Add the roles that the sheet's metadata implies. Return them with a warning for each kind that is set aside."""
    metadata = sheet.metadata
    _refuse_named_unreadables(sheet, declared)
    roles: dict[int, Role] = {}
    roles |= dict.fromkeys(_open_columns(sheet, declared, metadata.labels), "label")
    roles |= dict.fromkeys(_open_columns(sheet, declared, metadata.unreadable), "unused")
    declared = declared._replace(roles=roles | declared.roles)
    hidden = _open_columns(sheet, declared, metadata.hidden)
    nominal = _open_columns(sheet, declared, metadata.nominal)
    if declared.lists_indicators:
        return declared._replace(roles=declared.roles | dict.fromkeys(nominal, "label")), []
    if not hidden and not nominal:
        return declared, []

    inferred = ColumnInference(sheet, declared, options).infer_roles()
    indicators = [column for column, role in enumerate(inferred) if role == "indicator"]
    hidden_roles, hidden_warnings = _hidden_roles(sheet, hidden, indicators, declared.kept)
    nominal_roles, nominal_warnings = _nominal_roles(sheet, nominal, indicators)
    return declared._replace(roles=declared.roles | hidden_roles | nominal_roles), hidden_warnings + nominal_warnings


def _open_columns(sheet: Sheet, declared: DeclaredRoles, names: tuple[str, ...]) -> list[int]:
    """Return the columns of these names that have no role yet."""
    wanted = set(names)
    return [column for column, name in enumerate(sheet.names) if name in wanted and column not in declared.roles]


def _refuse_named_unreadables(sheet: Sheet, declared: DeclaredRoles) -> None:
    unreadable = set(sheet.metadata.unreadable)
    names = [sheet.names[column] for column, role in declared.roles.items() if role in ("indicator", "number")]
    names = [name for name in names if name in unreadable]
    if names:
        raise DataError(
            f"{sheet.source}: there are no numbers in {listing(map(quoted, names))}, only shapes, lists or the like.",
            {"exclude": ColumnList(names)},
        )


def _hidden_roles(
    sheet: Sheet, hidden: list[int], indicators: list[int], kept: frozenset[str]
) -> tuple[dict[int, Role], list[str]]:
    """Leave the hidden columns of figures unused. Hidden names and codes are still labels."""
    roles: dict[int, Role] = {column: "unused" if column in indicators else "label" for column in hidden}
    roles |= {column: "number" for column in hidden if column in indicators and sheet.names[column] in kept}
    names = [sheet.names[column] for column in hidden if column in indicators]
    if not names:
        return roles, []
    return roles, [f"Left out hidden columns: {listing(names)}. To use them, name the indicators with --columns."]


def _nominal_roles(sheet: Sheet, nominal: list[int], indicators: list[int]) -> tuple[dict[int, Role], list[str]]:
    """Make labels of the nominal variables, unless the table has little else: nominal is many programs' default."""
    names = [sheet.names[column] for column in indicators if column in nominal]
    others = [sheet.names[column] for column in indicators if column not in nominal]
    if not names:
        return dict.fromkeys(nominal, "label"), []
    if not others:
        return {}, [f"Used as indicators, though they are recorded as categories with no order: {listing(names)}."]
    if len(others) == 1 and len(names) > 1:
        raise DataError(
            f"{sheet.source} records {listing(names)} as categories with no order, which leaves only "
            f"{quoted(others[0])} as an indicator. If they do have an order, name the indicators.",
            {"columns": ColumnList(names)},
            {"columns": ColumnList(others + names)},
            {"categorical": ColumnList(names)},
        )
    warning = (
        f"Took for labels, since they are recorded as categories with no order: {listing(names)}. "
        "To use them, name them in --categorical, or the indicators in --columns."
    )
    return dict.fromkeys(nominal, "label"), [warning]
