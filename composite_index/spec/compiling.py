"""Compiles options into the specification of an index, against a table's headers."""

import re
from collections.abc import Iterable, Sequence

from composite_index.errors import ColumnList, Suggestion, UsageError
from composite_index.names import find_many, find_one, same_name
from composite_index.phrases import listing, quoted
from composite_index.spec.clauses import Denominator
from composite_index.spec.index_spec import MIN_INDICATORS, ClassSpec, DimensionSpec, IndexSpec, IndicatorSpec
from composite_index.spec.options import MOST_CLASSES, Options
from composite_index.spec.recipe import with_recipe
from composite_index.stats.retention import Rule

RESULT_COLUMNS = ("index", "rank", "class", "filled", "row")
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


def compile_spec(
    options: Options, headers: Sequence[str], indicators: Sequence[str], added_columns: Sequence[str] = ()
) -> IndexSpec:
    """Return the index that the options describe.

    `added_columns` are those that the command adds to the usual result, which no dimension may be named after.
    """
    columns = _Columns(headers, indicators)
    spec = IndexSpec(
        indicators=_indicator_specs(options, columns),
        root=_tree(options, columns, (*RESULT_COLUMNS, *added_columns)),
        directions_declared="negative" in options or options.all_positive,
        method="given" if options.weights else options.method,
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


def _indicator_specs(options: Options, columns: _Columns) -> dict[str, IndicatorSpec]:
    denominators = _denominators(options, columns)
    weights = _indicator_weights(options, columns)
    logged = set(columns.indicators(options.log, "--log"))
    directions = _declared_directions(options, columns)
    return {
        name: IndicatorSpec(name, directions.get(name), weights.get(name), denominators.get(name), name in logged)
        for name in columns.all_indicators
    }


def _declared_directions(options: Options, columns: _Columns) -> dict[str, int]:
    if "negative" not in options and not options.all_positive:
        return {}
    negative = set(columns.indicators(options.negative, "--negative"))
    return {name: -1 if name in negative else 1 for name in columns.all_indicators}


def _denominators(options: Options, columns: _Columns) -> dict[str, str]:
    """Each indicator's denominator, if it has one."""
    groups = []
    for item in options.per:
        column, selector = Denominator.resolve(item, columns.headers)
        names = columns.all_indicators if selector is None else columns.indicators([selector], "--per")
        groups.append((column, names))
    _check_named_once([names for _, names in groups], "--per")
    return {name: column for column, names in groups for name in names}


def _indicator_weights(options: Options, columns: _Columns) -> dict[str, float]:
    if not options.weights:
        return {}
    groups = [(columns.indicators([selector], "--weights"), weight) for selector, weight in options.weights]
    named = _check_named_once([names for names, _ in groups], "--weights")
    absent = [name for name in columns.all_indicators if name not in named]
    if absent:
        added = {"weights": _at_mean_weight(absent, options.weights)}
        raise _not_covered("--weights", absent, *_exclusion(options, columns, absent), added)
    return {name: weight for names, weight in groups for name in names}


def _tree(options: Options, columns: _Columns, result_columns: Sequence[str]) -> DimensionSpec:
    if not options.dimension:
        return DimensionSpec(None, columns.all_indicators)
    members = {name: columns.indicators(selectors, "--dimension") for name, selectors in options.dimension.items()}
    named = _check_named_once(members.values(), "--dimension")
    absent = [name for name in columns.all_indicators if name not in named]
    if absent:
        added = {"dimension": [f"other={name}" for name in absent]}
        raise _not_covered("--dimension", absent, *_exclusion(options, columns, absent), added)
    weights = _dimension_weights(options, list(members))
    for name in members:
        if same_name(name, result_columns) or re.fullmatch(r"PC\d+", name):
            raise UsageError(f"--dimension: the result already has a column {quoted(name)}. Choose another name.")
    dimensions = tuple(DimensionSpec(name, names, weights.get(name)) for name, names in members.items())
    return DimensionSpec(None, dimensions)


def _dimension_weights(options: Options, dimensions: Sequence[str]) -> dict[str, float]:
    if not options.dimension_weights:
        return {}
    flag = "--dimension-weights"
    weights = [(find_one(name, dimensions, flag, "dimension"), weight) for name, weight in options.dimension_weights]
    named = _check_named_once([[name] for name, _ in weights], flag)
    absent = [name for name in dimensions if name not in named]
    if absent:
        raise _not_covered(flag, absent, {"dimension_weights": _at_mean_weight(absent, weights)})
    return dict(weights)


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
