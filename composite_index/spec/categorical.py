"""Fits the specification of an index to its columns of categories."""

from collections.abc import Mapping, Sequence

from composite_index.errors import UsageError
from composite_index.names import find_many
from composite_index.phrases import quoted
from composite_index.spec.clauses import Denominator
from composite_index.spec.index_spec import DimensionSpec, IndexSpec, IndicatorSpec
from composite_index.spec.options import Options
from composite_index.table import Categories


def without_named_dummies(
    options: Options, headers: Sequence[str], categories: Mapping[str, Categories]
) -> tuple[Options, set[str]]:
    """Take any dummies out of `--negative`, and return them too. A glob that takes in a column means that column."""
    column_of = {dummy: name for name, own in categories.items() for dummy in own.dummies(name)}
    named = find_many(options.negative, [*headers, *column_of], "--negative")
    dummies = {name for name in named if name in column_of and column_of[name] not in named}
    if not dummies:
        return options, dummies
    return options.replace(negative=tuple(name for name in named if name not in column_of)), dummies


def with_categories(
    spec: IndexSpec, options: Options, headers: Sequence[str], categories: Mapping[str, Categories], negative: set[str]
) -> IndexSpec:
    """Return the spec with its ordinal indicators marked, and with dummies in the place of the other columns."""
    divides_all = any(Denominator.resolve(item, headers).indicators is None for item in options.per)
    indicators: dict[str, IndicatorSpec] = {}
    dummies: dict[str, list[str]] = {}
    titles = dict(spec.titles)
    for name, leaf in spec.indicators.items():
        if name not in categories:
            indicators[name] = leaf
            continue
        own = categories[name]
        leaf = leaf._replace(per=None) if divides_all else leaf
        _check_untreated(leaf, own)
        if own.is_ordered or not own.names:
            indicators[name] = leaf._replace(is_ordinal=own.is_ordered)
            continue
        dummies[name] = list(own.dummies(name))
        weight = None if leaf.weight is None else leaf.weight / len(own.names)
        for dummy, category in own.dummies(name).items():
            direction = -1 if dummy in negative else None
            indicators[dummy] = leaf._replace(
                name=dummy, direction=direction, weight=weight, category_of=name, column_direction=leaf.direction
            )
            if name in titles:
                titles[dummy] = f"{titles[name]}: {category}"
    return spec._replace(
        indicators=indicators, root=_with_dummies(spec.root, dummies), titles=titles, has_dummies=bool(dummies)
    )


def _check_untreated(leaf: IndicatorSpec, categories: Categories) -> None:
    treatments = {
        "per": leaf.per,
        "log": leaf.log,
        "goalposts": leaf.goalposts != (None, None),
        "valid range": leaf.valid and categories.names,
    }
    for treatment, is_asked in treatments.items():
        if is_asked:
            raise UsageError(f"{quoted(leaf.name)} holds categories, so it takes no {treatment}. Remove that.")


def _with_dummies(node: DimensionSpec, dummies: Mapping[str, Sequence[str]]) -> DimensionSpec:
    children: list[str | DimensionSpec] = []
    for child in node.children:
        children += dummies.get(child, [child]) if isinstance(child, str) else [_with_dummies(child, dummies)]
    return node._replace(children=tuple(children))
