"""How the index moves from period to period."""

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.standings import Standings
from composite_index.phrases import listing
from composite_index.report.document import ByName, Chart, Item, Section, Topic
from composite_index.report.grid import Grid


def _by_period(index: Floats, weights: Floats | None, periods: Ints, n_periods: int) -> dict[str, Floats]:
    """For each period, the number of regions scored, and their mean, lowest and highest index; NaN if there is none."""
    scored = ~np.isnan(index)
    index, periods = index[scored], periods[scored]
    counts = np.bincount(periods, minlength=n_periods)
    weights = np.ones(len(index)) if weights is None else weights[scored]
    with np.errstate(invalid="ignore"):  # a period with no weight has no mean
        means = np.bincount(periods, index * weights, n_periods) / np.bincount(periods, weights, n_periods)
    lowest = np.full(n_periods, np.inf)
    highest = np.full(n_periods, -np.inf)
    np.minimum.at(lowest, periods, index)
    np.maximum.at(highest, periods, index)
    for values in (lowest, highest):
        values[counts == 0] = np.nan
    return {"regions": counts.astype(float), "mean": means, "lowest": lowest, "highest": highest}


def trend_section(scores: Standings, row_weights: Floats | None = None) -> Section:
    """The level and the range of the index in each period. It is empty for a table with no periods."""
    panel = scores.panel
    if not panel:
        return Section("Trend", Topic.CHANGES)
    periods = panel.periods
    is_weighted = row_weights is not None and bool((row_weights[~np.isnan(scores.index)] >= 0).all())
    figures = _by_period(scores.index, row_weights if is_weighted else None, periods.codes, len(periods.names))
    values = np.column_stack(list(figures.values()))
    items: list[Item] = [f"One scale serves every period. Regions are told apart by {listing(panel.regions.key)}."]
    if is_weighted:
        items.append("The means are weighted by --row-weight.")
    elif row_weights is not None:
        items.append("The means are not weighted, since some row weights are missing or negative.")
    if not periods.ordered:
        items.append("The periods' names don't settle their order, so they stand as they come in the file.")
    items.append(
        Grid(
            "Period",
            periods.names,
            ["Regions", "Mean", "Lowest", "Highest", "Change in mean"],
            np.column_stack([values, np.diff(figures["mean"], prepend=np.nan)]),
            [",.0f", ".4f", ".4f", ".4f", "+.4f"],
        )
    )
    data = {"trend": ByName(periods.names, [ByName(figures, row) for row in values])}

    def charts() -> list[Chart]:
        from composite_index.report.charts.index import trends_chart

        return [trends_chart(scores, panel, figures["mean"])]

    return Section("Trend", Topic.CHANGES, items, data, charts)
