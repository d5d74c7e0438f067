"""Cells and headers that look like something that they are not."""

import numpy as np
import pandas as pd
import pytest
from support import towns

import composite_index as ci

CLEAN = towns()
FIGURES = list(CLEAN.columns[1:])


def test_an_age_in_years_is_no_period(saved):
    table = ci.read_table(saved(CLEAN.assign(**{"1 ano": np.arange(40) * 7 % 23 + 100}))).table
    assert pd.api.types.is_numeric_dtype(table["1 ano"])


@pytest.mark.parametrize("label", ["K-12", "COVID-19"])
def test_a_name_with_a_number_holds_no_figure(label, saved):
    assert not ci.read_table(saved(CLEAN.assign(kind=label))).warnings


def test_blocks_of_years_are_no_doubtful_code(saved):
    later = CLEAN.assign(wage=CLEAN.wage + 1)
    panel = pd.concat([CLEAN.assign(x=2019), later.assign(x=2020)])[["x", *CLEAN.columns]]
    assert not [warning for warning in ci.read_table(saved(panel)).warnings if "for a code" in warning]


@pytest.mark.parametrize("flag", ["b", "bep"])
def test_a_flag_on_a_very_large_figure_is_no_unit(flag, saved):
    people = [str(200_000 + 7_919 * (row * 13 % 40)) for row in range(40)]
    people[7] = f"450000000 {flag}"
    assert ci.read_table(saved(CLEAN.assign(people=people))).table.people[7] == 450_000_000


def test_one_far_negative_proves_no_brackets(tmp_path):
    savings = np.random.default_rng(0).normal(50, 12, 1_000).round(1)
    savings[[5, 50, 200, 400, 600, 800]] = [-406.8, -26.0, -17.9, -9.1, -5.5, -3.3]
    table = pd.DataFrame(
        {"town": [f"Town {row}" for row in range(1_000)], "savings": savings, "rent": savings[::-1] ** 2}
    )
    table.to_excel(tmp_path / "savings.xlsx", index=False)
    assert ci.read_table(tmp_path / "savings.xlsx").table.savings.tolist() == savings.tolist()


def test_a_remark_may_spill_into_a_spare_cell_but_a_figure_may_not(saved):
    lines = ["town,wage,rent,note,source,"]
    lines += [f"Town {row},{row * 7 % 31}.5,{row * 11 % 37}.5,,Census," for row in range(300)]
    lines[250] = "Late,3.5,4.5,Projected.,With its islands.,Census"
    assert ci.read_table(saved("\n".join(lines))).table.rent[249] == 4.5
    lines[250] = "Late,1,203.5,4.5,,Census"
    with pytest.raises(ci.CindexError, match="has 6 cells, not 5"):
        ci.read_table(saved("\n".join(lines)))


def test_a_column_of_mixed_periods_is_no_region(saved):
    lines = ["name,Year,Aru,Bel,Cor", "wage,2016 4),1.5,2.5,4.5", "rent,2015,7.5,3.5,5.5", "area,2015,9.5,8.5,2.5"]
    assert list(ci.read_table(saved("\n".join(lines)), transpose=True).table.region) == ["Aru", "Bel", "Cor"]


def test_a_tidy_table_keeps_whole_numbers_whole(run, saved):
    text = "town,wage,rent\nAru,3624,1.5\nBel,,2.5\nCor,2100,0.5\nDun,2900,4.5\n"
    assert run("table", saved(text), "-q").out == text
