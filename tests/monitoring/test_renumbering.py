"""Names that move to another code, and the changes of name that are harmless."""

import numpy as np
import pandas as pd
import pytest
from support import NEGATIVE, WORSE, close

import composite_index as ci


@pytest.fixture
def coded(states):
    return pd.concat([pd.DataFrame({"code": np.arange(50) * 7 + 1001}), states], axis=1)


def renumbered(table):
    return table.assign(code=np.roll(table.code, 1))


@pytest.mark.parametrize("spell", [str, str.upper])
def test_renumbered_regions_are_matched_on_their_names(spell, coded, run, cured, saved):
    run("build", saved(coded, "old.csv"), *NEGATIVE, "--save-model", "m.json", "-o", "a.csv")
    saved(renumbered(coded).assign(state=coded.state.map(spell)))
    assert "had 1001, and now has 1344" in run("apply", "m.json", "table.csv", "--previous", "a.csv", status=3).err
    if spell is str:
        cured("build", "table.csv", *NEGATIVE, "--previous", "a.csv", "--max-rank-shift", "0", status=3)
        close(cured("explain", "m.json", "table.csv", "--since", "old.csv", status=3).table.change, np.zeros(50))
    cured("explain", "m.json", "table.csv", "--since", "old.csv", "--key", "code", status=3)


def test_a_name_that_takes_the_code_of_a_region_that_is_gone(coded):
    earlier = ci.build(coded, negative=WORSE)
    with pytest.raises(ci.DriftError, match="Wyoming had 1344, and now has 1001"):
        earlier.model.explain(coded[1:].replace({"code": {1344: 1001}}), since=coded)


def test_renames_homonyms_groups_and_ranks_are_fine(coded):
    coded = coded.assign(place=np.arange(50) + 1)
    coded.loc[[10, 11], "state"] = "Springfield"
    earlier = ci.build(coded, negative=WORSE, id="place")
    new = coded.assign(region=np.roll(coded.region, 1), place=np.roll(coded.place, 1))
    new.loc[[0, 1, 2, 10, 12], "state"] = ["New Alabama", "ALASKA", "Arízona", "Shelbyville", "Springfield"]
    earlier.model.apply(pd.concat([new, new[5:6].assign(code=9999)]), previous=earlier)


def test_a_new_period_with_other_codes(coded):
    earlier = ci.build(pd.concat([coded.assign(year=2019), coded.assign(year=2020)]), negative=WORSE, time="year")
    earlier.model.apply(pd.concat([coded.assign(year=2020), coded.assign(year=2021)]), previous=earlier)
    new = pd.concat([coded.assign(year=2020), renumbered(coded).assign(year=2021)])
    with pytest.raises(ci.DriftError, match="moved to another") as stop:
        earlier.model.apply(new, previous=earlier)
    for suggestion in stop.value.suggestions:
        earlier.model.apply(new, previous=earlier, **suggestion)
