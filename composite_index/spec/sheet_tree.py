"""The part of an index that its indicator sheet describes, before any flag is laid over it."""

from collections import Counter
from collections.abc import Sequence

from composite_index.spec.index_spec import DimensionSpec, IndicatorSpec
from composite_index.spec.indicator_sheet import SheetRow
from composite_index.spec.sheet_matching import SheetMatch


def indicator_of(match: SheetMatch, name: str) -> IndicatorSpec:
    """Return an indicator as its row describes it. One that only `--columns` names has no row."""
    row = match.columns.get(name)
    if row is None:
        return IndicatorSpec(name)
    prepared = IndicatorSpec(name, row.direction, per=match.denominator_of(name), log=bool(row.log), valid=row.valid)
    if not match.sheet.describes_index:
        return prepared
    return prepared._replace(weight=row.weight, low=row.low, high=row.high, normalise=row.normalise)


def tree_of(match: SheetMatch, indicators: Sequence[str]) -> DimensionSpec:
    """Return the tree over these indicators. A dimension goes if the flags have left out all that it held.

    A node has its indicators first, in the table's order, and then its dimensions, in the sheet's.
    """
    if not match.sheet.describes_index:
        return DimensionSpec(None, tuple(indicators))
    indicators_in: dict[str | None, list[str]] = {}
    for name in indicators:
        parent = match.parent_of(match.columns[name]) if name in match.columns else None
        indicators_in.setdefault(parent, []).append(name)
    dimensions_in: dict[str | None, list[str]] = {}
    for key, row in sorted(match.dimensions.items(), key=lambda item: item[1].position):
        if key != match.index_key:
            dimensions_in.setdefault(match.parent_of(row), []).append(key)

    def children_of(key: str | None) -> tuple[str | DimensionSpec, ...]:
        below = [_dimension(match.dimensions[child], children_of(child)) for child in dimensions_in.get(key, ())]
        return (*indicators_in.get(key, ()), *(dimension for dimension in below if dimension.children))

    if match.index_key is None:
        return DimensionSpec(None, children_of(None))
    index_row = match.dimensions[match.index_key]
    return DimensionSpec(None, children_of(None), method=index_row.method, aggregate=index_row.aggregate)


def _dimension(row: SheetRow, children: tuple[str | DimensionSpec, ...]) -> DimensionSpec:
    return DimensionSpec(row.name, children, row.weight, row.method, row.aggregate, row.normalise)


def titles_and_units(
    match: SheetMatch, indicators: Sequence[str], root: DimensionSpec
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the titles and the units of the indicators and dimensions. A glob for several has no title."""
    rows = {name: match.columns[name] for name in indicators if name in match.columns}
    names = {dimension.name for dimension in root.dimensions()}
    rows |= {row.name: row for row in match.dimensions.values() if row.name in names}
    uses = Counter(row.position for row in rows.values() if row.title)
    titles = {name: row.title for name, row in rows.items() if row.title and uses[row.position] == 1}
    return titles, {name: row.unit for name, row in rows.items() if row.unit}
