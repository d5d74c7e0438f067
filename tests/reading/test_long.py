"""A table with a row for each region and indicator is reshaped."""

import pytest
from tables import FRAME, is_the_clean_table, read

import composite_index as ci


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_a_long_table(name):
    long = FRAME.melt(["state", "region"], var_name="series").assign(title=lambda t: "The " + t.series, unit="x")
    long = long.assign(flag=["p", "", ""] * 100, other=1.5)
    long.to_csv(name, index=False) if name.endswith("csv") else long.to_excel(name, index=False)
    is_the_clean_table(read(name, long="series", value="value", exclude="unit"))


def test_a_long_table_names_its_duplicates_and_strays(saved):
    long = FRAME.melt(["state", "region"], var_name="series").to_csv(index=False)
    with pytest.raises(ci.DataError, match='line 302: duplicate key; "Alaska West" already has "income" on line 3'):
        read(saved(long + "Alaska,West,income,1\n"), long="series", value="value")
    with pytest.raises(ci.DataError, match='line 104, column "life_expectancy"'):
        read(saved(long.replace("70.55", "oops")), long="series", value="value")
