"""Settles how each part of the tree is normalised and aggregated, and refuses combinations that make no sense."""

from composite_index.errors import Suggestion, UsageError
from composite_index.phrases import quoted
from composite_index.spec.index_spec import DimensionSpec, IndexSpec, IndicatorSpec
from composite_index.spec.options import Options
from composite_index.spec.recipe_kinds import AS_IT_IS, DISTANCE, Z_SCORES, Normalisation

# These divide by the values or take their logs. Each has the normalisation that is usual with it.
NEEDS_POSITIVE = {"geometric": "1-100", "harmonic": "1-100", "mazziotta-pareto": "100/10"}
STATED_METHODS = ("given", "equal")  # their weights owe nothing to the data
TOPSIS_SCALE = Normalisation("range", 0.0, 1.0)


def with_recipe(spec: IndexSpec, options: Options) -> IndexSpec:
    """Return the spec with the options' normalisation and aggregator wherever a row has none of its own."""
    if options.method == "dp2":
        for name in ("normalise", "aggregate"):
            if name in options:
                raise UsageError(f"--method dp2 is a sum of its own distances, so it takes no --{name}. Remove one.")
    settler = _Settler(spec, options)
    root = settler.settle(spec.root, AS_IT_IS)
    spec = spec._replace(indicators=settler.indicators, root=root)
    return spec._replace(is_sum_of_z=_is_sum_of_z(spec))


def _is_sum_of_z(spec: IndexSpec) -> bool:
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
        _check_topsis(parts, for_indicators)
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
                f"but {quoted(str(part.name))} is a z-score, and about half of those are negative.",
                {"normalise": NEEDS_POSITIVE[dimension.aggregate]},
            )


def _check_topsis(parts: list[IndicatorSpec | DimensionSpec], usual: Normalisation) -> None:
    """TOPSIS runs from 0 to 1, so beside parts that run to 100 it would count for nothing."""
    closenesses = [
        part
        for part in parts
        if isinstance(part, DimensionSpec) and part.aggregate == "topsis" and part.normalise == AS_IT_IS
    ]
    if 0 < len(closenesses) < len(parts) and usual != TOPSIS_SCALE and usual.rule != "percentile":
        raise UsageError(
            f"{subject_of(closenesses[0].name)} uses topsis, which runs from 0 to 1, beside parts on another scale. "
            "Give its row the same normalise as theirs."
        )
