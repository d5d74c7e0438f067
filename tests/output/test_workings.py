"""Works each score out again from the workbook alone, by following its Recipe sheet."""

from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import ROOT, WORSE, close

import composite_index as ci
from composite_index.output import workings

SHEET = pd.DataFrame(
    {
        "name": ["income", "graduates", "illiteracy", "life_expectancy", "murder", "learning", "means", "health"],
        "parent": ["means", "learning", "learning", "health", "health", "means", None, None],
        "direction": [1, 1, -1, 1, -1, None, None, None],
    }
)
RANGE = {"negative": WORSE, "normalise": "1-100"}
RECIPES = {
    "default": {"negative": WORSE},
    "guessed directions": {},
    "printed signs": {"method": "scores", "scale": "100/15", "retain": 3},
    "against the component": {"all_positive": True, "method": "first"},
    "rates, logs and caps": {"negative": WORSE, "per": "income", "log": "density", "winsorize": 0.05},
    "outlier rule": {"negative": WORSE, "winsorize": "auto", "scale": "0-100", "round": 1},
    "filled by group": {"negative": WORSE, "missing": "median", "fill_by": "region"},
    "percentiles": {"negative": WORSE, "normalise": "percentile", "method": "equal", "scale": "percentile"},
    "exponential": {"negative": WORSE, "normalise": "exponential", "method": "equal"},
    "as they are": {"negative": WORSE, "normalise": "none", "method": "equal"},
    "entropy": {**RANGE, "method": "entropy"},
    "dp2": {"negative": WORSE, "method": "dp2"},
    **{name: {**RANGE, "aggregate": name} for name in ("geometric", "harmonic", "mazziotta-pareto", "topsis")},
    "topsis with gaps": {**RANGE, "aggregate": "topsis", "missing": "available"},
    "tree": {"indicators": SHEET},
    "tree with gaps": {"indicators": SHEET, "missing": "available"},
    "ranked dimensions": {"indicators": SHEET.assign(normalise=[*["percentile"] * 5, "none", *["exponential"] * 2])},
    "goalposts": {
        "indicators": SHEET.assign(low=[3500, 40, 0, 60, 0, *[None] * 3], high=[6000, 65, 3, 80, 12, *[None] * 3]),
        "normalise": "1-100",
        "aggregate": "geometric",
    },
}

read_excel = partial(pd.read_excel, engine="openpyxl")


def recipe_tables(path):
    """Each table of the Recipe sheet, under the heading of its first column."""
    rows = list(openpyxl.load_workbook(path)["Recipe"].values)
    tables, start = {}, None
    for number, row in enumerate([*rows, ()]):
        has_figures = any(cell is not None for cell in row[1:])
        if has_figures and start is None:
            start = number
        elif not has_figures and start is not None:
            table = pd.DataFrame(rows[start + 1 : number], columns=rows[start])
            tables[rows[start][0]] = table.set_index(rows[start][0]).dropna(axis=1, how="all")
            start = None
    return tables


def rank_scores(values, fitted, rule):
    below = (fitted.to_numpy() < values.to_numpy()[:, None]).sum(axis=1)
    if rule == "percentile":
        return pd.Series(below / (len(fitted) - 1)).where(values.notna())
    return pd.Series(-23 * np.log(1 - (below + 1) / len(fitted) * (1 - np.exp(-100 / 23)))).where(values.notna())


def normalised(raw, name, tables, is_fitted):
    step, values = tables["Indicator"].loc[name].dropna(), raw[name]
    if "Divide by" in step:
        values = values / raw[step["Divide by"]]
    if "Log" in step:
        values = np.log(values)
    if "Ordinal" in tables and name in tables["Ordinal"].index:
        values = values.map(tables["Ordinal"].loc[name].set_index("Value").Score)
    values = values.clip(step.get("Cap low"), step.get("Cap high"))
    if "Log origin" in step:
        values = np.log(values - step["Log origin"])
    if "region" in tables:
        values = values.fillna(raw.region.map(tables["region"][name]))
    values = values.fillna(step.get("Fill", np.nan)).clip(step.get("Goalpost low"), step.get("Goalpost high"))
    if "By rank" in step:
        sign = np.sign(step.Width)
        values = sign * rank_scores(sign * values, sign * values[is_fitted].dropna(), step["By rank"])
    return step.Start + step.Width * (values - step.Centre) / step.Spread


def aggregate(rule, v, parts):
    w = v.notna() * parts.w
    w = w.mul(parts.w.abs().sum() / w.abs().sum(axis=1), axis=0)
    mean = (w * v).sum(axis=1)
    if rule == "geometric":
        return np.exp((w * np.log(v)).sum(axis=1))
    if rule == "harmonic":
        return 1 / (w / v).sum(axis=1)
    if rule == "mazziotta-pareto":
        return mean - (w * v.sub(mean, axis=0) ** 2).sum(axis=1) / mean
    if rule == "topsis":
        v = v.clip(parts["Lowest v"], parts["Highest v"], axis=1)
        worst, best = (np.sqrt(((w * (v - parts[end])) ** 2).sum(axis=1)) for end in ("Lowest v", "Highest v"))
        return worst / (worst + best)
    return mean


def index_from(values, tables):
    values = dict(values)
    for name, whole in tables["Whole"].iterrows():
        whole, parts = whole.dropna(), tables["Part"][tables["Part"]["Goes into"] == name]
        if name == "index":
            value = values["(raw index)"]
        else:
            v = pd.DataFrame({part: values[part] for part in parts.index})
            value = aggregate(whole.Aggregate, v, parts).where(v.notna().mean(axis=1) >= 0.5)
        if "By rank" in whole:
            value = pd.Series(np.interp(value, tables[name].Aggregate, tables[name].Score))
        value = whole.Start + whole.Width * (value - whole.Centre) / whole.Spread
        values[name] = value.round(int(whole.Decimals)) if "Decimals" in whole else value
    return values


@pytest.fixture
def gappy(states):
    states.loc[3, "murder"] = states.loc[7, "graduates"] = None
    states["density"] **= 3  # a tail that capping can't mend
    return states


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_workbook_is_enough_to_work_out_every_score(recipe, gappy):
    result = ci.build(gappy, sort=True, **RECIPES[recipe])
    result.save("x.xlsx")
    sheets, tables = read_excel("x.xlsx", ["Index", "Raw", "Normalised"]), recipe_tables("x.xlsx")
    raw, index = sheets["Raw"], sheets["Index"]["index"]
    scored = index.notna()
    assert list(raw.state) == list(sheets["Normalised"].state) == list(result.table.state)
    close(raw.income, gappy.set_index("state").income[raw.state])

    values = index_from({name: normalised(raw, name, tables, scored) for name in tables["Indicator"].index}, tables)
    for name in sheets["Normalised"].select_dtypes("number"):
        close(values[name][scored], sheets["Normalised"][name][scored], 1e-7)
    close(values["index"][scored], index[scored], 1e-7)


@pytest.mark.parametrize("recipe", ["ranked dimensions", "percentiles", "topsis"])
def test_so_is_that_of_later_data(recipe, states):
    model = ci.build(states, **RECIPES[recipe]).model
    model.apply(states[::2].assign(income=states.income * 1.07)).save("x.xlsx")
    sheet, tables = read_excel("x.xlsx", "Normalised"), recipe_tables("x.xlsx")
    close(index_from(sheet[tables["Indicator"].index], tables)["index"], read_excel("x.xlsx")["index"], 1e-7)


def test_so_is_that_of_a_survey():
    options = {"categorical": "water:toilet", "ordinal": "floor,rooms", "order": "floor=earth,planks,cement,tiles"}
    ci.build(ROOT / "sample_data" / "households.csv", columns="floor:toilet,rooms", method="first", **options).save(
        "x.xlsx"
    )
    raw, tables = read_excel("x.xlsx", "Raw"), recipe_tables("x.xlsx")
    values = {name: normalised(raw, name, tables, None) for name in tables["Indicator"].index}
    close(index_from(values, tables)["index"], read_excel("x.xlsx")["index"], 1e-7)


def test_a_large_table_has_its_first_rows_and_says_so(states, monkeypatch):
    monkeypatch.setattr(workings, "MOST_CELLS", 90)
    ci.build(states, negative=WORSE).save("x.xlsx")
    book = openpyxl.load_workbook("x.xlsx")
    assert book["Index"].max_row == 51 and book["Raw"]["A11"].value == "Georgia" and book["Raw"]["A12"].value is None
    assert all("first 10 of 50 rows" in str(list(book[name].values)) for name in ("Raw", "Normalised", "Recipe"))


def test_names_stay_text_and_the_result_is_still_found(states):
    states = states.rename(columns={"income": "=1+1", "density": "index"})
    result = ci.build(states, negative=WORSE, columns=["=1+1", "index", *WORSE])
    result.save("x.xlsx")
    book = openpyxl.load_workbook("x.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert len({cell.value for cell in book["Normalised"][1]}) == 7
    assert ci.build(states, negative=WORSE, columns=["=1+1", "index", *WORSE], previous="x.xlsx").details["previous"]
