import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats
from support import ROOT, close, components_of, standardised

import composite_index as ci
from composite_index.reading.words.categories import in_order

ASSETS = ["floor", "water", "toilet", "fuel"]
SCHOOLING = ["none", "primary", "secondary", "higher"]


@pytest.fixture
def homes():
    return pd.read_csv(ROOT / "sample_data/households.csv", keep_default_na=False)


@pytest.fixture
def assets(homes):
    return homes[["household", *ASSETS]]


def first_component(frame, high="floor=tiles"):
    dummies = pd.get_dummies(frame, prefix_sep="=", dtype=float)
    vector = pd.Series(components_of(dummies)[1][:, 0], dummies.columns)
    return standardised(dummies) @ vector * np.sign(vector[high])


def test_the_first_component_of_the_dummies_with_wealth_on_top(assets):
    expected = first_component(assets[ASSETS])
    first = ci.build(assets, categorical=ASSETS, method="first")
    close(first.index, expected)
    assert not first.warnings and first.weights["floor=earth"] < 0 < first.weights["water=piped"]
    default = ci.build(assets, categorical=ASSETS)
    close(default.index / default.index.std(), expected / expected.std())


def test_other_weights_are_warned_of(assets):
    assert "middle category" in ci.build(assets, categorical=ASSETS, retain="kaiser").warnings[0]


def test_a_named_category_or_a_declared_indicator_says_which_way_is_up(homes, assets):
    usual = ci.build(assets, categorical=ASSETS).index
    close(ci.build(assets, categorical=ASSETS, negative="floor=tiles").index, -usual)
    options = {"columns": "rooms", "categorical": ASSETS}
    close(ci.build(homes, **options, negative="rooms").index, -ci.build(homes, **options, all_positive=True).index)
    lacks = {"columns": "radio,fridge", "categorical": "radio,fridge"}
    assert ci.build(homes, **lacks, negative="radio,fridge").weights["radio=yes"] < 0


def test_bare_codes_are_a_guess_that_can_be_turned_over(assets, run, saved):
    codes = saved(assets.assign(**{name: assets[name].factorize(sort=True)[0] + 11 for name in ASSETS}))
    guessed = run("build", codes, "--categorical", "floor:fuel", "-q", "--save-model", "m.json")
    confirm, turn = (line.split(": ")[1].split() for line in guessed.err.splitlines()[1:3])
    confirmed = run("build", codes, "--categorical", "floor:fuel", "-q", *confirm)
    assert (confirmed.out, confirmed.err) == (guessed.out, "")
    close(run("build", codes, "--categorical", "floor:fuel", *turn).table["index"], -guessed.table["index"])


def test_spellings_and_row_order_change_nothing(assets):
    messy = assets.copy()
    messy.loc[::3, "floor"] = messy.floor.str.upper() + " "
    messy.loc[::4, "water"] = messy.water.str.replace(" ", "  ")
    result = ci.build(messy[::-1], categorical=ASSETS)
    close(result.index.sort_index(), ci.build(assets, categorical=ASSETS).index)
    assert "floor=earth" in result.weights


def test_an_answer_is_never_taken_for_a_total(assets):
    named = assets.replace({"planks": "Total", "well": "Other", "gas": "Not stated"})
    close(abs(ci.build(named, categorical=ASSETS).index), abs(ci.build(assets, categorical=ASSETS).index))


def test_a_gap_is_one_cell_however_many_dummies_it_has(assets):
    holed = assets.copy()
    holed.loc[0, ["floor", "water"]] = ["", "NA"]
    holed.loc[1, ["floor", "water", "fuel"]] = "refused"
    dropped = ci.build(holed, categorical=ASSETS, na="refused", method="first")
    close(dropped.index[2:], first_component(assets[ASSETS][2:]))
    assert "floor (2), water (2), fuel (1)" in dropped.warnings[0]
    filled = ci.build(holed, categorical=ASSETS, na="refused", missing="mean")
    assert filled.table.filled[0] == 2 and np.isnan(filled.index[1])


def test_caps_and_rates_pass_the_categories_by(homes):
    options = {"columns": "rooms", "categorical": ASSETS, "all_positive": True}
    assert len(ci.build(homes, **options, winsorize=0.2, per="members").weights) == 15
    with pytest.raises(ci.UsageError, match="holds categories, so it takes no log"):
        ci.build(homes, **options, log="floor")


def test_each_dimension_sorts_its_own_categories(homes):
    parts = {"house": ["floor", "fuel"], "services": ["water", "toilet"]}
    table = ci.build(homes, columns=ASSETS, categorical=ASSETS, dimension=parts).table
    for name, high in (("house", "floor=tiles"), ("services", "water=piped")):
        expected = first_component(homes[parts[name]], high)
        close(table[name], expected / expected.std())


@pytest.mark.parametrize("options", [{}, {"normalise": "0-100"}, {"normalise": "percentile"}, {"missing": "available"}])
def test_a_saved_model_scores_any_rows_as_the_fit_did(homes, options):
    built = ci.build(homes, columns="floor:rooms", categorical="floor:fridge", ordinal="schooling,rooms", **options)
    built.model.save("m.json")
    close(ci.apply("m.json", homes[5:7].assign(floor=homes.floor[5:7].str.title())).index, built.index[5:7])
    parts = ci.explain("m.json", homes).table
    assert (parts["index"] - parts[built.weights.index].sum(axis=1)).std() < 1e-9


def test_an_unseen_category_trips_a_guard(homes, run, cured, saved):
    options = ["--columns", "floor:rooms", "--categorical", "floor:fridge", "--ordinal", "schooling,rooms"]
    built = run("build", saved(homes), *options, "--save-model", "m.json").table
    later = homes.copy()
    later.loc[3, "floor"], later.loc[4, "schooling"], later.loc[0, "rooms"] = "marble", "college", 9
    stop = run("apply", "m.json", saved(later, "new.csv"), status=3).err
    assert all(part in stop for part in ('"marble"', "line 5", '"college"', '"9"'))
    accepted = cured("apply", "m.json", "new.csv", status=3).table["index"]
    assert accepted[3:5].isna().all() and homes.rooms[0] == 4
    close(accepted.drop([3, 4]), built["index"].drop([3, 4]))


def test_a_category_outside_the_base_period_stops(assets, cured, saved):
    later = assets.assign(year=2020, floor=assets.floor.replace("planks", "marble"))
    both = saved(pd.concat([assets.assign(year=2010), later]))
    result = cured("build", both, "--categorical", "floor:fuel", "--time", "year", "--base", "2010").table
    assert result["index"].isna().sum() == (assets.floor == "planks").sum()


def test_too_many_categories_are_refused(homes):
    with pytest.raises(ci.DataError, match=r"600 different values.*may have 100"):
        ci.build(homes, categorical="household")
    with pytest.raises(ci.DataError, match="ordinal column may have 30"):
        ci.build(homes, ordinal="people")


def test_ordinal_scores_are_means_of_the_normal(homes):
    result = ci.build(homes, columns="schooling,rooms", ordinal="schooling,rooms", all_positive=True, method="first")
    scores = []
    for codes in (homes.schooling.map(SCHOOLING.index), homes.rooms - 1):
        edges = stats.norm.ppf(np.r_[0, np.bincount(codes).cumsum() / len(codes)])
        scores.append(stats.truncnorm.mean(edges[:-1], edges[1:])[codes])
    close(result.index, sum(scores) / np.sqrt(2))
    assert result.correlation.iloc[0, 1] > np.corrcoef(scores)[0, 1] + 0.05
    close(ci.build(homes, columns="schooling,rooms", ordinal="schooling,rooms", scale="z").index.std(), 1)


def test_every_way_to_give_an_order(homes, run, cured, saved):
    frame = homes[["household", "schooling", "rooms", "members"]]
    expected = ci.build(frame, ordinal="schooling", all_positive=True).index
    steps = ["w", "k", "z", "c, d"]
    obscure = frame.assign(schooling=frame.schooling.map(dict(zip(SCHOOLING, steps, strict=True))))
    close(ci.build(obscure, order={"schooling": steps}, all_positive=True).index, expected)
    close(run("build", saved(obscure), "--order", "schooling=w;k;z;c, d", "--all-positive").table["index"], expected)
    typed = obscure.assign(schooling=pd.Categorical(obscure.schooling, steps, ordered=True))
    close(ci.build(typed, ordinal="schooling", all_positive=True).index, expected)
    sheet = pd.DataFrame({"name": frame.columns[1:], "role": ["ordinal", "", ""], "order": ["w;k;z;c, d", "", ""]})
    close(ci.build(obscure, indicators=sheet.assign(direction=1)).index, expected)
    assert "schooling=k" in cured("build", "table.csv", "--ordinal", "schooling").err
    assert cured("build", "table.csv", "--order", "schooling=w,k,z").table["index"].isna().any()


@pytest.mark.parametrize(
    "ordered",
    [
        ["Strongly disagree", "Disagree", "Neutral", "Agree"],
        ["Muy bajo", "Bajo", "Medio", "Muy alto"],
        ["under 5", "5-9", "10 to 14", "15 or more"],
        ["<1,000", "1,000-9,999", "10,000+"],
        ["None", "1 room", "2 rooms", "3 or more rooms"],
        ["2. No", "1. Yes"],
        ["3. Poor", "2. Good", "1. Excellent"],
        ["1. Tent", "2. Hut", "3. House"],
    ],
)
def test_names_that_give_an_order(ordered):
    assert in_order(sorted(ordered, key=str.upper)[::-1]) == ordered


@pytest.mark.parametrize(
    "names",
    [
        ["6 months", "2 years"],
        ["500-1k", "1k-5k"],
        ["under 500", "1k-2k"],
        ["0.5", "2", "1.250"],
        ["low", "high", "other"],
        ["1 Poor", "2 Good", "9 Other"],
        ["a", "b"],
    ],
)
def test_names_that_do_not(names):
    assert in_order(names) is None


def test_a_matrix_that_is_not_positive_definite_is_mended():
    patterns = [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 20  # each rules out the others
    result = ci.pca(pd.DataFrame(patterns, columns=list("abc")), columns="a:c", ordinal="a:c")
    assert "not positive definite" in result.warnings[0] and result.eigenvalues.min() > 0
    close(np.diag(result.correlation), 1)


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_labelled_variables_go_by_their_labels(homes, write, run):
    path = "h.dta" if write is pyreadstat.write_dta else "h.sav"

    def save(offset):
        labels = {name: dict(enumerate(homes[name].unique(), offset)) | {98: "Don't know"} for name in ASSETS}
        labels["schooling"] = dict(enumerate(SCHOOLING, 1))
        coded = pd.DataFrame({name: homes[name].map({v: k for k, v in own.items()}) for name, own in labels.items()})
        coded.loc[0, "floor"] = 98
        write(coded.assign(members=homes.members), path, variable_value_labels=labels)

    save(11)
    options = {"categorical": ASSETS, "ordinal": "schooling", "columns": "schooling"}
    expected, built = ci.build(homes[1:], **options), ci.build(path, **options)
    close(built.index[1:], expected.index)
    assert set(built.weights.index) == set(expected.weights.index) and np.isnan(built.index[0])
    roles = ci.init(path).set_index("name").role
    assert roles.to_dict() == {**dict.fromkeys(ASSETS, "category"), "schooling": "ordinal", "members": "indicator"}
    save(31)  # a later round with other codes
    close(built.model.apply(path).index, built.index)


def test_a_drafted_sheet_builds(homes, run, saved):
    survey = saved(homes.drop(columns=["weight", "people", "members"]))
    run("init", survey, "-o", "sheet.xlsx")
    sheet = pd.read_excel("sheet.xlsx", index_col="name")
    assert sheet.role[["district", "floor", "schooling", "rooms"]].tolist() == [
        "label",
        "category",
        "ordinal",
        "ordinal",
    ]
    flags = run("build", survey, "--categorical", "floor:fuel", "--ordinal", "radio:rooms", "--all-positive")
    assert run("build", survey, "--indicators", "sheet.xlsx", "--report", "r.json").out == flags.out
    assert json.loads(Path("r.json").read_text())["categories"]["fuel"] == ["firewood", "gas", "kerosene"]


def test_a_draft_leaves_the_groups_of_a_regional_table_alone(states):
    sheet = ci.init(states.assign(party=["blue", "red"] * 25)).set_index("name")
    assert sheet.role["party"] == "label" and "role category" in sheet.note["party"]


def test_a_draft_minds_codes_that_run_downwards(homes):
    labels = {"health": {1: "Excellent", 2: "Good", 3: "Fair", 4: "Poor"}}
    frame = pd.DataFrame({"health": 5 - homes.rooms, "income": homes.rooms * 1000.5 + homes.weight})
    pyreadstat.write_sav(frame, "h.sav", variable_value_labels=labels, variable_measure={"health": "ordinal"})
    index = ci.build("h.sav", indicators=ci.init("h.sav")).index
    # Good health has a low code and goes with a high income here, so both raise the index.
    assert np.corrcoef(index, homes.rooms)[0, 1] > 0.99


def test_categories_in_a_join_and_as_a_tidy_table(homes, assets):
    sources = {"a": homes[["household", "floor", "rooms"]], "b": homes[["household", "water", "members"]][::-1]}
    options = {"categorical": "floor,water", "all_positive": True, "keep": "members", "exclude": "members"}
    joined = ci.build(sources, **options).table
    close(joined["index"], ci.build(homes[["household", "floor", "rooms", "water", "members"]], **options).index)
    assert joined.members.tolist() == homes.members.tolist()
    tidy = ci.read_table(assets, categorical=ASSETS).table.drop(columns="household")
    close(tidy, pd.get_dummies(assets[ASSETS], prefix_sep="=")[tidy.columns])


@pytest.mark.parametrize("role", [None, "ordinal", "categorical"])
def test_yes_is_high_though_its_code_is_lower(homes, role):
    owned = homes[["radio", "fridge"]].assign(
        television=homes.floor.isin(["cement", "tiles"]).map({True: "yes", False: "no"})
    )
    options = {"columns": list(owned), **({role: list(owned)} if role else {})}
    expected = ci.build((owned == "yes").astype(int), **options).index
    labels = {name: {1: "Yes", 2: "No", 9: "Missing"} for name in owned}
    pyreadstat.write_sav(2 - (owned == "yes").astype(int), "h.sav", variable_value_labels=labels)
    close(ci.build("h.sav", **options).index, expected)
    assert expected[(owned == "yes").all(axis=1)].min() == expected.max()
    if role:
        close(ci.build(owned.replace({"yes": "1. Yes", "no": "2. No"}), **options).index, expected)
    else:
        assert "stands for less" in ci.build("h.sav", **options, all_positive=True).warnings[-1]


def test_a_negative_column_is_obeyed_or_refused(homes):
    options = {"columns": "floor:fridge", "categorical": "floor:fridge"}
    weights = ci.build(homes, **options, negative="radio", all_positive=False).weights
    assert weights["radio=yes"] < 0 < weights["radio=no"]
    with pytest.raises(ci.UsageError, match="no order"):
        ci.build(homes, **options, negative="floor")
