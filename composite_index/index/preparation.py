"""Takes the indicators through their steps: rates, logs, caps and fills, in that order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.index.steps import Cap, CarryForward, Context, Fill, FitRows, Log, Rate, Step
from composite_index.spec.index_spec import IndexSpec
from composite_index.stats.moments import Columns

FILLING = ("mean", "median", "previous")  # the choices of --missing that fill gaps


class Prepared(NamedTuple):
    """The indicators, ready to be normalised."""

    context: Context
    steps: tuple[Step, ...]
    columns: Columns
    scorable: Mask  # the rows with enough values for a score
    filled: NDArray[np.int16] | None  # cells filled in each row; None if gaps are not filled
    capped: dict[str, int]  # cells capped in each column; empty if none can be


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
        """Learn and apply the steps that depend on which rows are fitted."""
        if spec.winsorize:
            self.apply(Cap.fit(self.columns, fit_rows, spec.winsorize), count_capped=count_capped)
        if spec.missing in ("mean", "median"):
            self.apply(Fill.fit(self.columns, fit_rows, spec.missing))


def fit_steps(spec: IndexSpec, context: Context, fit_rows: FitRows) -> Prepared:
    """Learn the steps that `spec` asks for, and apply them."""
    indicators = [spec.indicators[name] for name in context.names]
    pipeline = Pipeline(context)
    if any(indicator.per for indicator in indicators):
        pipeline.apply(Rate(np.array([indicator.per for indicator in indicators], object)))
    if any(indicator.log for indicator in indicators):
        pipeline.apply(Log(np.array([indicator.log for indicator in indicators])))
    pipeline.fit_caps_and_fills(spec, fit_rows)
    if spec.missing == "previous":
        pipeline.apply(CarryForward())
    return _finished(pipeline, spec.missing)


def apply_steps(steps: Sequence[Step], missing: str, context: Context) -> Prepared:
    """Apply steps that were learned earlier."""
    pipeline = Pipeline(context)
    pipeline.apply(*steps)
    return _finished(pipeline, missing)


def columns_with_gaps(context: Context) -> dict[str, Floats]:
    """Return the raw indicators that lack a value somewhere."""
    table = context.table
    return {name: table.numbers[name] for name in context.names if table.summaries[name].gaps}


def _finished(pipeline: Pipeline, missing: str) -> Prepared:
    """Settle which rows can be scored."""
    context = pipeline.context
    gappy = columns_with_gaps(context)
    gaps_per_row = np.zeros(context.table.rows, np.int16)
    for values in gappy.values():
        gaps_per_row += np.isnan(values)
    if missing == "error" and gappy:
        row = int(np.argmax(gaps_per_row > 0))
        name = next(name for name, values in gappy.items() if np.isnan(values[row]))
        raise DataError(
            f"{context.table.place(row, name)}: the value is missing, and --missing error forbids that. "
            "Fill it in, or build with --missing drop, mean or median."
        )

    # A score that was mostly filled in would say more about the fill than about the region.
    most_gaps = len(context.names) // 2 if missing in FILLING else 0
    scorable = gaps_per_row <= most_gaps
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
