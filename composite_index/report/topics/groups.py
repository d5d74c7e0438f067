"""The index in each group of rows, and over the whole population."""

import numpy as np

from composite_index.analysis.rollup import summarise_groups
from composite_index.index.standings import Standings
from composite_index.phrases import listing
from composite_index.report.document import ByName, Item, Section, Topic
from composite_index.report.grid import Grid
from composite_index.report.rows import Rows
from composite_index.table import first_rows


def groups_section(standings: Standings) -> Section:
    """The mean of all the rows, and of each `--within` group, highest first. A panel shows its last period."""
    table, periods, population = standings.table, standings.periods, standings.population
    rows = np.arange(table.rows) if periods is None else np.flatnonzero(periods == periods.max())
    index, people = standings.index[rows], None if population is None else population[rows]
    overall = summarise_groups(index, np.zeros(len(rows), np.int64), 1, people)
    when = f" in {standings.panel.periods.names[-1]}" if standings.panel else ""
    sentence = f"The mean index{when} is {overall.mean[0]:z.4f}"
    if population is not None:
        sentence += f", weighted by {table.population}; {overall.scored_share[0]:.1%} of the population has a score"
    items: list[Item] = [f"{sentence}."]
    data = {
        "population_column": table.population,
        "mean_index": overall.mean[0],
        "scored_share": overall.scored_share[0],
    }
    if standings.groups is None:
        return Section("Population", Topic.WEIGHTS, items, data)

    groups = standings.groups[rows]
    summary = summarise_groups(index, groups, int(groups.max()) + 1, people)
    order = np.argsort(-summary.mean, kind="stable")
    order = order[summary.n_rows[order] > 0]
    labels = Rows(table, {}, rows[first_rows(groups)[order]])
    cells = dict(zip(table.labels, labels.columns(), strict=True))
    names = [" / ".join(parts) for parts in zip(*(cells[name].to_pylist() for name in table.within), strict=True)]
    figures = {"regions": summary.n_rows, "mean": summary.mean, "lowest": summary.lowest, "highest": summary.highest}
    values = np.column_stack(list(figures.values()))[order]
    items.append(Grid(listing(table.within), names, list(map(str.capitalize, figures)), values, [",.0f", *[".4f"] * 3]))
    by_group = ByName(names, [ByName(figures, row) for row in values])
    return Section("Groups", Topic.WEIGHTS, items, {**data, "within": table.within, "groups": by_group})
