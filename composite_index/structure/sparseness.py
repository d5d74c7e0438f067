"""Stops a run in which gaps would leave most places unranked."""

import numpy as np

from composite_index.errors import DataError, Suggestion
from composite_index.phrases import listing
from composite_index.spec.selectors import column_list
from composite_index.table import Table, spread_sample

LEAST_SCORED = 0.5  # a ranking of under half of the places is of another set than the user meant
AIMED_AT = 0.8  # the cure drops columns until this share is scored, or until the rest are not sparse
SPARSE = 0.2  # a column with a smaller share of gaps is worth filling rather than dropping
MOSTLY_EMPTY = 0.5  # a column with a larger share of gaps would be more fill than figures
FEWEST_INDICATORS = 2  # one is no index
SAMPLED_ROWS = 50_000  # give each share to a percent


def check_enough_scored(table: Table) -> None:
    """Stop if under half of the rows that have any figure have them all."""
    names = [name for name in table.indicators if table.summaries[name].gaps < table.rows]  # an empty one costs no row
    if sum(table.summaries[name].gaps for name in names) <= (1 - LEAST_SCORED) * table.rows:
        return
    names = [name for name in names if table.summaries[name].low < table.summaries[name].high]  # nor does a constant
    if not names:
        return
    names.sort(key=lambda name: table.summaries[name].gaps)
    gaps = np.array([np.isnan(spread_sample(table.numbers[name], SAMPLED_ROWS)) for name in names])
    gaps = gaps[:, ~gaps.all(axis=0)]
    scored = 1 - np.logical_or.accumulate(gaps).mean(axis=1)  # with the fullest column, the two fullest, ...
    if scored[-1] >= LEAST_SCORED:
        return

    gap_shares = gaps.mean(axis=1)
    n_kept = int(np.count_nonzero((scored >= AIMED_AT) | (gap_shares < SPARSE)))
    n_enough = int(np.count_nonzero(scored >= LEAST_SCORED))
    if n_kept < FEWEST_INDICATORS or gap_shares[min(n_enough, len(names) - 1)] >= SPARSE:
        n_kept = min(n_enough, max(n_kept, FEWEST_INDICATORS))
    suggestions: list[Suggestion] = [{"missing": "median"}, {"missing": "drop"}]
    if FEWEST_INDICATORS <= n_kept <= n_enough:
        suggestions.insert(0, {"exclude": column_list(names[n_kept:], table.headers)})
    # Columns that are mostly full are not thrown away wholesale for the sake of a few rows.
    n_mostly_full = int(np.count_nonzero(gap_shares < MOSTLY_EMPTY))
    if n_kept < n_mostly_full / 2 and "exclude" in suggestions[0]:
        filling = suggestions.pop(1)
        if n_mostly_full < len(names):
            filling["exclude"] = column_list(names[n_mostly_full:], table.headers)
        suggestions.insert(0, filling)
    sparsest = listing(
        (f"{name} ({share:.0%})" for name, share in zip(names[::-1], gap_shares[::-1], strict=True) if share), 5
    )
    raise DataError(
        f"{table.source}: only {scored[-1]:.0%} of the rows have every indicator, and the others would get no rank. "
        f"The most gaps are in {sparsest}.",
        *suggestions,
    )
