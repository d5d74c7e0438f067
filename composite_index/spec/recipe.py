"""Settles how each part of the tree is normalised and aggregated, and refuses combinations that make no sense."""

from collections.abc import Mapping

from composite_index.errors import Suggestion, UsageError
from composite_index.phrases import quoted
from composite_index.spec.index_spec import DimensionSpec, IndexSpec, IndicatorSpec
from composite_index.spec.options import Options
from composite_index.spec.recipe_kinds import AS_IT_IS, DISTANCE, Z_SCORES, Normalisation

# These divide by the values or take their logs. Each has the normalisation that is usual with it.
NEEDS_POSITIVE = {"geometric": "1-100", "harmonic": "1-100", "mazziotta-pareto": "100/10"}
STATED_METHODS = ("given", "equal")  # their weights owe nothing to the data
# About the standard deviation that each rule gives, for a width of 1.
SPREADS = {"z": 1.0, "distance": 1.0, "range": 0.25, "percentile": 0.3, "exponential": 20.0}
MOST_UNEQUAL = 2.5  # 0-100 may stand beside 1-100 or exponential, but 0-1 not beside z-scores


def with_recipe(spec: IndexSpec, options: Options) -> IndexSpec:
    """Return the spec with the options' normalisation and aggregator wherever a row has none of its own."""
    if options.method == "dp2":
        for name in ("normalise", "aggregate"):
            if name in options:
                raise UsageError(f"--method dp2 is a sum of its own distances, so it takes no --{name}. Remove one.")
    settler = _Settler(spec, options)
    root = settler.settle(spec.root, AS_IT_IS)
    spec = spec._replace(indicators=settler.indicators, root=root)
    return spec._replace(is_sum_of_z=is_sum_of_z(spec))


def is_sum_of_z(spec: IndexSpec) -> bool:
    """Whether the whole fit follows from the indicators' correlations, and the score from one weight for each."""
    dimensions = list(spec.root.dimensions())
    parts: list[IndicatorSpec | DimensionSpec] = [*spec.indicators.values(), *dimensions]
    if spec.missing == "available" or spec.root.normalise != AS_IT_IS:
        return False
    for node in (spec.root, *dimensions):
        fits_on_sub_indices = not node.is_of_indicators and spec.method_of(node) not in STATED_METHODS
        if node.aggregate != "mean" or fits_on_sub_indices:
            return False
    return all(part.normalise == Z_SCORES for part in parts)


def subject_of(dimension: str | None) -> str:
    """Return the index or one of its dimensions, as a sentence starts with it."""
    return "The index" if dimension is None else f"Dimension {quoted(dimension)}"


class _Settler:
    def __init__(self, spec: IndexSpec, options: Options) -> None:
        self.spec = spec
        self.options = options
        self.indicators = dict(spec.indicators)

    def settle(self, dimension: DimensionSpec, usual: Normalisation) -> DimensionSpec:
        """`usual` is how the dimension itself is normalised, unless its row says otherwise."""
        is_dp2 = self.spec.method_of(dimension) == "dp2"
        for_indicators = DISTANCE if is_dp2 else self.options.normalise
        for_dimensions = for_indicators if for_indicators.rule in ("z", "distance") else AS_IT_IS
        if self.options.method == "dp2" and not is_dp2:
            for_dimensions = AS_IT_IS
        children: list[str | DimensionSpec] = []
        for child in dimension.children:
            if isinstance(child, DimensionSpec):
                children.append(self.settle(child, for_dimensions))
            else:
                children.append(child)
                self._settle_indicator(child, for_indicators)
        settled = dimension._replace(
            children=tuple(children),
            normalise=dimension.normalise or usual,
            aggregate=dimension.aggregate or ("mean" if is_dp2 else self.options.aggregate),
        )
        parts = [self.indicators[child] if isinstance(child, str) else child for child in children]
        if is_dp2:
            _check_dp2(settled, parts)
        _check_positive(settled, parts)
        _check_one_scale(settled, {str(part.name): _usual_spread(part, self.indicators) for part in parts})
        return settled

    def _settle_indicator(self, name: str, usual: Normalisation) -> None:
        indicator = self.indicators[name]
        normalise = indicator.normalise or usual
        self.indicators[name] = indicator._replace(normalise=normalise)
        has_goalposts = indicator.low is not None or indicator.high is not None
        if has_goalposts and normalise.rule not in ("range", "distance"):
            cures: list[Suggestion] = [] if indicator.normalise else [{"normalise": "0-100"}]
            raise UsageError(
                f"{quoted(name)} has goalposts, but its normalisation ({normalise}) makes no use of them. "
                "Normalise it to a range, or empty its low and high.",
                *cures,
            )


def _check_dp2(dimension: DimensionSpec, parts: list[IndicatorSpec | DimensionSpec]) -> None:
    if dimension.aggregate != "mean" or any(part.normalise != DISTANCE for part in parts):
        raise UsageError(
            f"{subject_of(dimension.name)} uses dp2, which is a sum of its own distances. "
            "Empty its aggregate, and the normalise of its parts."
        )


def _check_positive(dimension: DimensionSpec, parts: list[IndicatorSpec | DimensionSpec]) -> None:
    if dimension.aggregate not in NEEDS_POSITIVE:
        return
    for part in parts:
        if part.normalise and part.normalise.rule == "z" and part.normalise.start <= 0:
            raise UsageError(
                f"{subject_of(dimension.name)} has the aggregate {dimension.aggregate}, which needs values above zero, "
                f"but {quoted(str(part.name))} is a z-score, and about half of those are negative. "
                "Normalise it to a range, in its row of the indicator sheet if that names a rule.",
                {"normalise": NEEDS_POSITIVE[dimension.aggregate]},
            )


def _usual_spread(part: IndicatorSpec | DimensionSpec, indicators: Mapping[str, IndicatorSpec]) -> float | None:
    """About how widely a part's values vary as they go up. None if the user has left that to the data."""
    rule, _, width = part.normalise or AS_IT_IS
    if rule != "none":
        return SPREADS[rule] * width
    if isinstance(part, IndicatorSpec):
        return None
    if part.aggregate == "topsis":
        return SPREADS["range"]
    children = [indicators[child] if isinstance(child, str) else child for child in part.children]
    return max(filter(None, (_usual_spread(child, indicators) for child in children)), default=None)


def _check_one_scale(dimension: DimensionSpec, spreads: Mapping[str, float | None]) -> None:
    """Beside a part that runs to 100, one that runs to 1 would count for nothing, whatever its weight."""
    known = {name: spread for name, spread in spreads.items() if spread}
    if dimension.aggregate == "geometric" or not known:  # a product doesn't care for its factors' units
        return
    narrowest, widest = min(known, key=known.__getitem__), max(known, key=known.__getitem__)
    if known[widest] > MOST_UNEQUAL * known[narrowest]:
        raise UsageError(
            f"{subject_of(dimension.name)} joins parts that are on different scales, so {quoted(widest)} would "
            f"outweigh {quoted(narrowest)} whatever their weights. Give them one normalise in the indicator sheet."
        )
