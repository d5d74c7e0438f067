"""New data against the fit."""

import numpy as np
import pandas as pd
import pytest
from support import GAPMINDER, close, expected_index

import composite_index as ci

NAMES = ["life_expectancy", "gdp_per_head"]


@pytest.mark.parametrize(
    ("name", "factor"), [("gdp_per_head", 1000), ("gdp_per_head", 0.001), ("life_expectancy", 0.01)]
)
def test_a_change_of_unit_is_refused_even_under_a_log(name, factor, years):
    model, new = ci.build(years[0], log=NAMES).model, years[1].assign(**{name: years[1][name] * factor})
    with pytest.raises(ci.DriftError, match=f"--accept-drift {name}"):
        model.apply(new)
    close(model.apply(new, accept_drift=name).index, expected_index(np.log(new[NAMES]), base=np.log(years[0][NAMES])))


def test_real_progress_and_one_unusual_region_pass():
    table = pd.read_csv(GAPMINDER).query("year == 2007")
    model = ci.build(table[table.country != "China"], all_positive=True).model
    assert model.apply(table.assign(gdp_per_head=table.gdp_per_head * 20)).index.mean() > 3
    assert model.apply(table[table.country == "China"]).rank.tolist() == [1]


def test_outgrown_caps_are_refused(years):
    model = ci.build(years[0], winsorize=0.05).model
    assert model.apply(years[1]).index.notna().all()
    with pytest.raises(ci.DriftError, match="outgrown"):
        model.apply(years[1].assign(life_expectancy=years[1].life_expectancy + 15))
