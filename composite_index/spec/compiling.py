"""Compiles options into the specification of an index, against a table's headers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from composite_index.errors import ColumnList, Suggestion, UsageError
from composite_index.names import find_many, find_one, is_result_column, same_name
from composite_index.phrases import listing, quoted
from composite_index.spec.clauses import Denominator
from composite_index.spec.index_spec import MIN_INDICATORS, ClassSpec, DimensionSpec, IndexSpec, IndicatorSpec
from composite_index.spec.options import MOST_CLASSES, Options
from composite_index.spec.recipe import subject_of, with_recipe
from composite_index.stats.retention import Rule

FEWEST_CLASSES = 2  # one class would tell nothing


class _Columns:
    """Finds the columns that options name."""

    def __init__(self, headers: Sequence[str], indicators: Sequence[str]) -> None:
        self.headers = headers
        self.all_indicators = tuple(indicators)

    def indicators(self, selectors: Iterable[str], flag: str) -> tuple[str, ...]:
        return tuple(find_many(selectors, self.headers, flag, among=self.all_indicators))

    def one(self, name: str | None, flag: str) -> str | None:
        return None if name is None else find_one(name, self.headers, flag)


class _Outline(NamedTuple):
    """The index before the flags are laid over it: as an indicator sheet describes it, or else bare."""

    indicators: dict[str, IndicatorSpec]
    root: DimensionSpec
    titles: Mapping[str, str] = {}
    units: Mapping[str, str] = {}


def compile_spec(
    options: Options,
    headers: Sequence[str],
    indicators: Sequence[str],
    added_columns: Sequence[str] = (),
    labels: Sequence[str] = (),
) -> IndexSpec:
    """Return the index that the options describe.

    `added_columns` are those that the command adds to the usual result, which no dimension may be named after.
    """
    columns = _Columns(headers, indicators)
    outline = _outline(options, columns, added_columns, labels)
    indicator_specs = _indicator_specs(options, columns, outline.indicators)
    root = _tree(options, columns, outline.root, added_columns)
    if options.indicator_sheet or options.dimension_weights:
        root = _with_flagged_weights(options, columns, root)
        _check_weights(root, indicator_specs)
    spec = IndexSpec(
        indicators=indicator_specs,
        root=root,
        directions_declared=any(indicator.direction for indicator in indicator_specs.values()),
        method="given" if _has_given_weights(options, root, indicator_specs) else options.method,
        retention=retention_rule(options),
        winsorize=options.winsorize,
        missing=options.missing,
        row_weight=columns.one(options.row_weight, "--row-weight"),
        scale=options.scale,
        classes=class_spec(options),
        time=columns.one(options.time, "--time"),
        base=options.base,
        key=tuple(find_many(options.key, headers, "--key")),
        method_is_chosen="method" in options,
        min_coverage=options.min_coverage if options.missing == "available" else 1.0,
        fill_by=columns.one(options.fill_by, "--fill-by"),
        decimals=options.round,
        titles=outline.titles,
        units=outline.units,
    )
    return with_recipe(spec, options)


def retention_rule(options: Options) -> Rule:
    """Return the rule for keeping components. `--variance` alone implies `--retain variance`."""
    name = "variance" if "variance" in options else options.retain
    return Rule(name, options.variance, options.seed)


def class_spec(options: Options) -> ClassSpec | None:
    """Return how to cut the index into classes, or None if it is not to be."""
    names = options.class_names
    n_classes = options.classes or len(names)
    if options.class_cuts:
        n_cut = len(options.class_cuts) + 1
        if n_classes not in (0, n_cut):
            raise UsageError(f"--class-cuts makes {n_cut} classes, not {n_classes}. Give one cut fewer than classes.")
        n_classes = n_cut
    if not n_classes:
        return None
    most = options.class_bins if options.class_rule == "dalenius-hodges" else MOST_CLASSES
    if options.classes and n_classes > most:
        cures = [] if names else [{"classes": most}]
        raise UsageError(f'--classes: "{n_classes}" is not a whole number from 2 to {most:,}.', *cures)
    n_distinct_names = len(set(names) - {""})
    if names and (len(names) != n_classes or n_distinct_names != n_classes or not FEWEST_CLASSES <= n_classes <= most):
        raise UsageError(
            f"--class-names needs a different name for each of 2 to {most} classes, as many as --classes says."
        )
    return ClassSpec(n_classes, options.class_rule, names, options.class_bins, options.class_cuts)


def _outline(options: Options, columns: _Columns, added_columns: Sequence[str], labels: Sequence[str]) -> _Outline:
    names = columns.all_indicators
    if options.indicator_sheet is None:
        return _Outline({name: IndicatorSpec(name) for name in names}, DimensionSpec(None, names))
    from composite_index.spec import sheet_checks, sheet_matching, sheet_tree

    match = sheet_matching.SheetMatch(options.indicator_sheet, columns.headers)
    root = sheet_tree.tree_of(match, names)
    if options.dimension:
        root = root._replace(children=names)
    elif match.sheet.describes_index:
        sheet_checks.check_dimension_names(match, labels, added_columns)
    indicators = {name: sheet_tree.indicator_of(match, name) for name in names}
    return _Outline(indicators, root, *sheet_tree.titles_and_units(match, names, root))


def _indicator_specs(
    options: Options, columns: _Columns, outlined: Mapping[str, IndicatorSpec]
) -> dict[str, IndicatorSpec]:
    """A flag changes the indicators that it names, and the others stay as they were outlined."""
    denominators = _denominators(options, columns)
    weights = _indicator_weights(options, columns, outlined)
    logged = set(columns.indicators(options.log, "--log"))
    directions = _declared_directions(options, columns, outlined)
    for name in logged:
        if any(goalpost is not None and goalpost <= 0 for goalpost in (outlined[name].low, outlined[name].high)):
            raise UsageError(f"--log: {quoted(name)} has a goalpost of 0 or less, which has no log. Change the sheet.")
    return {
        name: indicator._replace(
            direction=directions.get(name, indicator.direction),
            weight=weights.get(name, indicator.weight),
            per=denominators.get(name, indicator.per),
            log=indicator.log or name in logged,
        )
        for name, indicator in outlined.items()
    }


def _declared_directions(options: Options, columns: _Columns, outlined: Mapping[str, IndicatorSpec]) -> dict[str, int]:
    """`--negative` leaves a sheet's other directions as they are, so that none is turned over by being left out."""
    if options.all_positive:
        return dict.fromkeys(outlined, 1)
    if "negative" not in options:
        return {}
    negative = set(columns.indicators(options.negative, "--negative"))
    return {name: -1 if name in negative else indicator.direction or 1 for name, indicator in outlined.items()}


def _denominators(options: Options, columns: _Columns) -> dict[str, str]:
    """Each indicator's denominator, if it has one."""
    groups = []
    for item in options.per:
        column, selector = Denominator.resolve(item, columns.headers)
        names = columns.all_indicators if selector is None else columns.indicators([selector], "--per")
        groups.append((column, names))
    _check_named_once([names for _, names in groups], "--per")
    return {name: column for column, names in groups for name in names}


def _indicator_weights(options: Options, columns: _Columns, outlined: Mapping[str, IndicatorSpec]) -> dict[str, float]:
    if not options.weights:
        return {}
    groups = [(columns.indicators([selector], "--weights"), weight) for selector, weight in options.weights]
    named = _check_named_once([names for names, _ in groups], "--weights")
    absent = [name for name in columns.all_indicators if name not in named and outlined[name].weight is None]
    if absent:
        added = {"weights": _at_mean_weight(absent, options.weights)}
        raise _not_covered("--weights", absent, *_exclusion(options, columns, absent), added)
    return {name: weight for names, weight in groups for name in names}


def _tree(options: Options, columns: _Columns, outlined: DimensionSpec, added_columns: Sequence[str]) -> DimensionSpec:
    if not options.dimension:
        return outlined
    members = {name: columns.indicators(selectors, "--dimension") for name, selectors in options.dimension.items()}
    named = _check_named_once(members.values(), "--dimension")
    absent = [name for name in columns.all_indicators if name not in named]
    if absent:
        added = {"dimension": [f"other={name}" for name in absent]}
        raise _not_covered("--dimension", absent, *_exclusion(options, columns, absent), added)
    for name in members:
        if is_result_column(name) or same_name(name, added_columns):
            raise UsageError(f"--dimension: the result already has a column {quoted(name)}. Choose another name.")
    return outlined._replace(children=tuple(DimensionSpec(name, names) for name, names in members.items()))


def _with_flagged_weights(options: Options, columns: _Columns, root: DimensionSpec) -> DimensionSpec:
    """Give the dimensions their `--dimension-weights`. Where a flag weighs a node's children, its own method goes."""
    weights = _dimension_weights(options, root)
    weighed = set(columns.indicators([selector for selector, _ in options.weights], "--weights"))

    def reweighed(node: DimensionSpec) -> DimensionSpec:
        is_flagged = any(
            child in weighed if isinstance(child, str) else child.name in weights for child in node.children
        )
        return node._replace(
            children=tuple(child if isinstance(child, str) else reweighed(child) for child in node.children),
            weight=node.weight if node.name is None else weights.get(node.name, node.weight),
            method=None if is_flagged else node.method,
        )

    return reweighed(root)


def _dimension_weights(options: Options, root: DimensionSpec) -> dict[str, float]:
    if not options.dimension_weights:
        return {}
    flag = "--dimension-weights"
    names = [str(dimension.name) for dimension in root.dimensions()]
    if not names:
        raise UsageError(f"{flag}: the index has no dimensions. Give the indicators parents, or leave it out.")
    weights = [(find_one(name, names, flag, "dimension"), weight) for name, weight in options.dimension_weights]
    named = _check_named_once([[name] for name, _ in weights], flag)
    absent = []
    for node in (root, *root.dimensions()):
        siblings = [child for child in node.children if isinstance(child, DimensionSpec)]
        if any(child.name in named for child in siblings):
            absent += [str(child.name) for child in siblings if child.name not in named and child.weight is None]
    if absent:
        raise _not_covered(flag, absent, {"dimension_weights": _at_mean_weight(absent, weights)})
    return dict(weights)


def _check_weights(root: DimensionSpec, indicators: Mapping[str, IndicatorSpec]) -> None:
    """Flags and a sheet may each be sound, and still leave a node with only some weights, or only zeros."""
    for node in (root, *root.dimensions()):
        parts = [indicators[child] if isinstance(child, str) else child for child in node.children]
        unweighted = [quoted(str(part.name)) for part in parts if part.weight is None]
        if 0 < len(unweighted) < len(parts):
            raise UsageError(
                f"{subject_of(node.name)} has weights for some of its parts, but not for {listing(unweighted)}. "
                "Give those a weight in the indicator sheet."
            )
        if not unweighted and not any(part.weight for part in parts):
            raise UsageError(f"{subject_of(node.name)} is left with weights of 0 only. Give one a weight above zero.")


def _has_given_weights(options: Options, root: DimensionSpec, indicators: Mapping[str, IndicatorSpec]) -> bool:
    """Whether no node of indicators is left for `--method` to weigh."""
    if options.weights or "method" in options:
        return bool(options.weights)
    nodes = [node for node in (root, *root.dimensions()) if node.is_of_indicators]
    return all(indicators[str(child)].weight is not None for node in nodes for child in node.children)


def _check_named_once(groups: Iterable[Sequence[str]], flag: str) -> set[str]:
    """Refuse a name that is in two groups, and return all the names."""
    named: set[str] = set()
    for group in groups:
        twice = named.intersection(group)
        if twice:
            raise UsageError(f"{flag}: {listing(map(quoted, sorted(twice)))} is named twice. Keep it in one place.")
        named.update(group)
    return named


def _not_covered(flag: str, absent: Sequence[str], *cures: Suggestion) -> UsageError:
    return UsageError(f"{flag} doesn't cover {listing(map(quoted, absent))}.", *cures)


def _at_mean_weight(names: Sequence[str], weights: Sequence[tuple[str, float]]) -> list[str]:
    mean = sum(weight for _, weight in weights) / len(weights)
    return [f"{name}={mean:g}" for name in names]


def _exclusion(options: Options, columns: _Columns, names: Sequence[str]) -> list[Suggestion]:
    """The cure of leaving these indicators out, unless too few would be left or another option may name one."""
    selectors = [*options.negative, *options.log]
    for item in options.per:
        selector = Denominator.resolve(item, columns.headers).indicators
        if selector is not None:
            selectors.append(selector)
    are_named = not set(names).isdisjoint(find_many(selectors, columns.headers, "--exclude"))
    if are_named or len(columns.all_indicators) - len(names) < MIN_INDICATORS:
        return []
    return [{"exclude": ColumnList(names)}]
