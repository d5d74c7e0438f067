"""The sample that a fit rests on: the usable indicators, prepared, with their moments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.arrow import release_memory
from composite_index.errors import DataError
from composite_index.index.model import Treatment
from composite_index.index.panel import Panel
from composite_index.index.preparation import Prepared, gap_warnings, learner, prepare, row_weights, rows_lost, tallied
from composite_index.index.recipe import Recipe
from composite_index.phrases import counted, listing, quoted
from composite_index.stats.moments import Moments, moments_of
from composite_index.table import Table


class Sample(NamedTuple):
    table: Table
    recipe: Recipe  # resolved
    panel: Panel | None
    prepared: Prepared
    used: Mask
    weights: Floats | None
    ddof: int
    moments: Moments
    left_out: dict[str, str]  # an indicator, and why
    warnings: list[str]

    @property
    def names(self) -> list[str]:
        return [treatment.name for treatment in self.prepared.treatments]

    @property
    def effective_rows(self) -> int:
        """Kish's sample size, for the tests: a few heavy rows carry less evidence than their count suggests."""
        if self.weights is None:
            return self.moments.rows
        weights = self.weights[self.used] / self.weights[self.used].max()
        return max(3, round(float(weights.sum() ** 2 / (weights @ weights))))


def _check_enough(table: Table, names: Sequence[str], left_out: dict[str, str]) -> None:
    if len(names) < 2:
        lost = f" Left out: {listing(f'{name} ({why})' for name, why in left_out.items())}." if left_out else ""
        labels = f" Read as labels: {listing(table.labels)}." if table.labels else ""
        raise DataError(
            f"{table.source} has "
            f"{counted(len(names), 'usable indicator')}{f' ({names[0]})' if names else ''}, and at least "
            f"two are needed.{lost}{labels} Name the indicators with --columns, or check --delimiter and --header-row."
        )


def take_sample(table: Table, recipe: Recipe, ddof: int = 1, required: Mask | None = None) -> Sample:
    """`required` narrows the rows that may be fitted on."""
    _check_enough(table, table.indicators, {})
    recipe = recipe.resolved(table)
    panel = Panel.of(table, recipe.time, recipe.key) if recipe.time else None
    weights = row_weights(table, recipe.row_weight)
    base = panel.periods.rows_in(recipe.base) if panel and recipe.base else np.ones(table.rows, bool)
    for narrower in (required, None if weights is None else weights > 0):
        base = base if narrower is None else base & narrower
    denominators = {name: denominator for denominator, names in recipe.per for name in names}
    left_out, partial = {}, not base.all()
    for name in table.indicators:
        summary = table.summaries[name]
        if summary.gaps == table.rows or (summary.gaps and partial and np.isnan(table.numbers[name][base]).all()):
            left_out[name] = "empty"
        elif summary.low == summary.high and name not in denominators and table.rows > 2:
            left_out[name] = "constant"
    logged = set(recipe.log)
    while True:
        names = [name for name in table.indicators if name not in left_out]
        _check_enough(table, names, left_out)
        treatments = [Treatment(name, denominators.get(name), name in logged) for name in names]
        prepared = prepare(table, treatments, recipe.missing, panel, learner(recipe, base, weights))
        release_memory(table.rows)
        used = base & prepared.scorable
        if (rows := int(np.count_nonzero(used))) < 3:
            cure = (
                f"Rows lost by column: {lost}. Leave those columns out with --exclude, "
                "or fill them with --missing median."
                if (lost := tallied(rows_lost(prepared)))
                else "Add more regions."
            )
            raise DataError(
                f"{table.source} has {counted(rows, 'complete row')} to fit on, and at least three are needed. {cure}"
            )
        moments = moments_of(prepared.columns, used, weights, ddof)
        if not np.isfinite(moments.sds).all():
            name = names[int(np.argmin(np.isfinite(moments.sds)))]
            raise DataError(f"{table.source}, column {quoted(name)}: the values are too large to square. Rescale them.")
        if not moments.constant.any():
            break
        # Without it, rows that lacked only this indicator come back, so the fit starts again.
        why = "constant once capped" if recipe.winsorize else "constant in the rows used"
        left_out |= {names[at]: why for at in np.flatnonzero(moments.constant)}
    warnings = gap_warnings(table, prepared, recipe.missing, fitting=True)
    if left_out:
        warnings.insert(
            0,
            f"Left out {counted(len(left_out), 'indicator')}: "
            f"{listing(f'{name} ({why})' for name, why in left_out.items())}.",
        )
    return Sample(table, recipe, panel, prepared, used, weights, ddof, moments, left_out, warnings)
