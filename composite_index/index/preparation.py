"""Takes the indicators through their steps: rates, logs, caps, fills, goalposts and ranks, in that order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.index.steps import (
    Cap,
    CarryForward,
    Context,
    Fill,
    FillByGroup,
    FitRows,
    Goalposts,
    Log,
    NormalScores,
    Ranks,
    Rate,
    Step,
    Valid,
)
from composite_index.index.steps.treating import fit_outlier_rule
from composite_index.spec.index_spec import IndexSpec
from composite_index.stats.moments import Columns

FILLING = ("mean", "median", "previous")  # the choices of --missing that fill gaps


class Prepared(NamedTuple):
    """The indicators, ready for the linear part of their normalisation."""

    context: Context
    steps: tuple[Step, ...]
    columns: Columns
    scorable: Mask  # the rows with enough values for a score
    filled: NDArray[np.int16] | None  # cells filled in each row; None if gaps are not filled
    capped: dict[str, int]  # cells capped in each column; empty if none can be
    unnormalised: Columns | None = None  # in a fit, the columns before any goalposts and ranks


def raw_columns(context: Context) -> list[Floats]:
    """Return the table's own columns, read-only so that no step can change them."""
    columns = [context.table.numbers[name].view() for name in context.names]
    for column in columns:
        column.flags.writeable = False
    return columns


class Pipeline:
    """Columns on their way through the steps, and the steps that they have passed."""

    def __init__(self, context: Context, columns: Columns | None = None) -> None:
        self.context = context
        self.columns = raw_columns(context) if columns is None else columns
        self.steps: list[Step] = []
        self.capped: dict[str, int] = {}

    def apply(self, *steps: Step, count_capped: bool = True) -> None:
        """Take the columns through more steps."""
        for step in steps:
            if count_capped and isinstance(step, Cap):
                self.capped = dict(zip(self.context.names, step.count(self.columns).tolist(), strict=True))
            self.columns = step.apply(self.columns, self.context)
            self.steps.append(step)

    def fit_caps_and_fills(self, spec: IndexSpec, fit_rows: FitRows, count_capped: bool = True) -> None:
        """Learn and apply the treatments that depend on which rows are fitted."""
        if spec.winsorize:
            self.apply(*self._fit_caps(spec, fit_rows), count_capped=count_capped)
        if spec.missing in ("mean", "median"):
            overall = Fill.fit(self.columns, fit_rows, spec.missing)
            if spec.fill_by:
                self.apply(FillByGroup.fit(self.columns, fit_rows, spec.missing, spec.fill_by, self.context))
            self.apply(overall)

    def _fit_caps(self, spec: IndexSpec, fit_rows: FitRows) -> Sequence[Step]:
        indicators = [spec.indicators[name] for name in self.context.names]
        treatable = np.array([not (leaf.is_ordinal or leaf.category_of) for leaf in indicators])
        if isinstance(spec.winsorize, float):
            return [Cap.fit(self.columns, fit_rows, spec.winsorize, treatable)]
        # Goalposts tame outliers already, and would lose their meaning under a log.
        treatable &= [leaf.goalposts == (None, None) for leaf in indicators]
        return fit_outlier_rule(self.columns, fit_rows, treatable)


def fit_steps(spec: IndexSpec, context: Context, fit_rows: FitRows) -> Prepared:
    """Learn the treatments that `spec` asks for, and apply them."""
    indicators = [spec.indicators[name] for name in context.names]
    pipeline = Pipeline(context)
    if any(indicator.valid for indicator in indicators):
        ranges = [indicator.valid or (-np.inf, np.inf) for indicator in indicators]
        pipeline.apply(Valid(*np.array(ranges, float).T))
    if any(indicator.per for indicator in indicators):
        pipeline.apply(Rate(np.array([indicator.per for indicator in indicators], object)))
    if any(indicator.log for indicator in indicators):
        pipeline.apply(Log(np.array([indicator.log for indicator in indicators])))
    if any(indicator.is_ordinal for indicator in indicators):
        scorable = _finished(pipeline, spec.missing).scorable
        rows = fit_rows._replace(rows=scorable if fit_rows.rows is None else scorable & fit_rows.rows)
        pipeline.apply(NormalScores.fit(pipeline.columns, rows, [indicator.is_ordinal for indicator in indicators]))
    pipeline.fit_caps_and_fills(spec, fit_rows)
    if spec.missing == "previous":
        pipeline.apply(CarryForward())
    return _finished(pipeline, spec.missing)


def with_goalposts_and_ranks(spec: IndexSpec, prepared: Prepared, fit_rows: FitRows) -> Prepared:
    """Add the parts of normalising that are not linear, and so change the correlations.

    Ranks count from the bad end, so they wait until the directions are settled.
    """
    if spec.is_sum_of_z:
        return prepared
    indicators = [spec.indicators[name] for name in prepared.context.names]
    pipeline = Pipeline(prepared.context, prepared.columns)
    if any(indicator.goalposts != (None, None) for indicator in indicators):
        pipeline.apply(Goalposts.of(indicators))
    if spec.uses_ranks and all(indicator.direction for indicator in indicators):
        pipeline.apply(Ranks.fit(pipeline.columns, fit_rows, indicators))
    if not pipeline.steps:
        return prepared
    steps = (*prepared.steps, *pipeline.steps)
    return prepared._replace(steps=steps, columns=pipeline.columns, unnormalised=prepared.columns)


def apply_steps(steps: Sequence[Step], missing: str, context: Context) -> Prepared:
    """Apply steps that were learned earlier."""
    pipeline = Pipeline(context)
    pipeline.apply(*steps)
    return _finished(pipeline, missing)


def variables_of(context: Context) -> dict[str, str]:
    """Return the source's column for each indicator. A column's dummies count as one, so only its first is there."""
    columns = {name: name for name in context.names}
    for column, categories in context.table.categories.items():
        dummies = [dummy for dummy in categories.dummies(column) if dummy in columns]
        columns |= dict.fromkeys(dummies[:1], column)
        for dummy in dummies[1:]:
            del columns[dummy]
    return columns


def gaps_by_column(context: Context, steps: Sequence[Step]) -> Iterator[tuple[str, Mask]]:
    """Yield each of the source's columns that lacks a value or a denominator somewhere, with the rows where it does."""
    table, denominators = context.table, denominators_of(steps, context.names)
    for name, column in variables_of(context).items():
        per = denominators.get(name)
        if per is not None and (table.summaries[per].gaps or table.summaries[per].low <= 0):
            yield column, np.isnan(table.numbers[name]) | ~(table.numbers[per] > 0)
        elif table.summaries[name].gaps:
            yield column, np.isnan(table.numbers[name])


def most_gaps(missing: str, n_indicators: int) -> int:
    """Return how many indicators a row may lack, and still be scored."""
    if missing == "available":  # each node then has its own say
        return n_indicators - 1
    # A score that was mostly filled in would say more about the fill than about the region.
    return n_indicators // 2 if missing in FILLING else 0


def _finished(pipeline: Pipeline, missing: str) -> Prepared:
    """Settle which rows can be scored."""
    context = pipeline.context
    gaps_per_row = np.zeros(context.table.rows, np.int16)
    for _, gaps in gaps_by_column(context, pipeline.steps):
        gaps_per_row += gaps
    if missing == "error" and gaps_per_row.any():
        row = int(np.argmax(gaps_per_row > 0))
        name = next(name for name, gaps in gaps_by_column(context, pipeline.steps) if gaps[row])
        has_value = name in context.table.numbers and not np.isnan(context.table.numbers[name][row])
        problem = "it has no denominator" if has_value else "the value is missing"
        raise DataError(
            f"{context.table.place(row, name)}: {problem}, and --missing error forbids that. "
            "Fill it in, or build with --missing drop, mean or median."
        )

    scorable = gaps_per_row <= most_gaps(missing, len(variables_of(context)))
    if context.table.unmatched is not None:  # it may be another spelling of a place, so nothing stands in for its gaps
        scorable &= ~context.table.unmatched
    if missing == "previous":  # a region's first period has nothing to carry forward
        for values in pipeline.columns:
            scorable &= ~np.isnan(values)
    filled = gaps_per_row * scorable if missing in FILLING else None
    return Prepared(context, tuple(pipeline.steps), pipeline.columns, scorable, filled, pipeline.capped)


def denominators_of(steps: Sequence[Step], names: Sequence[str]) -> dict[str, str]:
    """Return the denominator of each indicator that has one."""
    rates = [step for step in steps if isinstance(step, Rate)]
    return {name: per for step in rates for name, per in zip(names, step.per, strict=True) if per is not None}


def logged_names(steps: Sequence[Step], names: Sequence[str]) -> list[str]:
    """Return the indicators whose logs are taken."""
    logs = [step for step in steps if isinstance(step, Log)]
    return [name for step in logs for name, logged in zip(names, step.logged, strict=True) if logged]


def ordinal_scores(steps: Sequence[Step], names: Sequence[str]) -> dict[str, Mapping[float, float]]:
    """Return the score of each value of each ordinal indicator."""
    scoring = [step for step in steps if isinstance(step, NormalScores)]
    return {name: scores for step in scoring for name, scores in zip(names, step.scores, strict=True) if scores}
