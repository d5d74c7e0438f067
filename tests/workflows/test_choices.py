"""Last time's rows or sheet are never published again unasked."""

import pandas as pd
import pytest
from support import close, expected_index

import composite_index as ci


def workbook(sheets, name="book.xlsx"):
    with pd.ExcelWriter(name) as book:
        for title, table in sheets.items():
            table.to_excel(book, sheet_name=title, index=False)
    return name


NOTES = pd.DataFrame({"note": ["From the census"]})


@pytest.mark.parametrize("titles", [["1997", "2007"], ["2007", "1997"]])
@pytest.mark.parametrize("fitted_on_workbook", [True, False])
def test_a_workbook_that_has_gained_a_sheet(titles, fitted_on_workbook, years, run, cured, saved):
    old, new = years
    run("build", workbook({"1997": old}) if fitted_on_workbook else saved(old), "--save-model", "m.json")
    workbook({title: old if title == "1997" else new for title in titles})
    close(cured("apply", "m.json", "book.xlsx", status=3).table["index"], expected_index(new, base=old))
    assert "Try: --since-sheet" in run("explain", "m.json", saved(new), "--since", "book.xlsx", status=3).err


def test_a_renamed_sheet_passes_and_a_rolling_one_does_not(years):
    old, new = years
    model = ci.build(workbook({"1997": old, "Notes": NOTES})).model
    model.apply(workbook({"2007": new, "Notes": NOTES}))
    model = ci.build(workbook({"1997": old, "2002": old})).model
    with pytest.raises(ci.DriftError) as stop:
        model.apply(workbook({"2002": old, "2007": new}))
    assert stop.value.suggestions[0] == {"sheet": "2007"}


def test_a_choice_made_again_moves_on_to_the_latest_period(run, cured, saved, panel, years):
    run("build", saved(panel), "--where", "year=1997", "--where", "continent=Asia", "--save-model", "m.json")
    chosen = cured("apply", "m.json", "table.csv", status=2).table
    assert (len(chosen), set(chosen.year)) == (33, {2007})
    assert len(cured("apply", "m.json", saved(years[1].drop(columns="continent")), status=2).table) == 142
    run("build", workbook({"1997": years[0], "2007": years[1]}), "--sheet", "1997", "--save-model", "m.json")
    assert "Try: --sheet 2007" in run("apply", "m.json", "book.xlsx", status=2).err
