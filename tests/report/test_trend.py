"""The mean index of each period."""

import pandas as pd
from support import GAPMINDER, close

import composite_index as ci


def means_of(result):
    return [period["mean"] for period in result.details["trend"].values()]


def test_the_mean_honours_row_weights():
    table = pd.read_csv(GAPMINDER)
    built = ci.build(table, time="year", row_weight="pop*")
    expected = (built.index * table.population).groupby(table.year).sum() / table.groupby("year").population.sum()
    close(means_of(built), expected)
    close(means_of(built.model.apply(table)), expected)
    for unweighted in (table.drop(columns="population"), table.assign(population=table.population.shift())):
        close(means_of(built.model.apply(unweighted)), built.index.groupby(table.year).mean())
