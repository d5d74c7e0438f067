"""Retention, directions, weighting, preparation, scales, classes and dimensions."""

import shlex

import numpy as np
import pandas as pd
import pytest
from support import NEGATIVE, STATES, WORSE, close, components_of, expected_index, standardised, synthetic

import composite_index as ci


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, 2),
        ({"retain": "variance"}, 3),
        ({"variance": 0.5}, 1),
        ({"variance": "72%"}, 2),
        ({"variance": 100}, 6),
        ({"retain": 4}, 4),
        ({"retain": "all"}, 6),
    ],
)
def test_retention(options, kept):
    assert ci.build(STATES, **options).retained == kept


def test_a_component_just_above_one_fades_in():
    table = next(t for seed in range(500) if 1 < components_of(t := synthetic(seed, 30, 4))[0][1] < 1.04)
    found = ci.build(table, all_positive=True)
    close(found.index, expected_index(table))
    assert "A near call: PC2 was kept" in str(found)


def test_inferred_directions_come_with_a_flag_that_confirms_them(run):
    guessed = run("build", STATES, "-q")
    [flags] = (shlex.split(line.split(":")[1]) for line in guessed.err.splitlines()[1:])
    assert run("build", STATES, "-q", *flags) == (guessed.out, "")


def test_a_direction_against_the_rest_is_named():
    assert "murder (r = -" in ci.build(STATES, negative="illiteracy").warnings[0]


def test_the_methods_on_unrotated_components(states):
    z, (values, vectors) = standardised(states.iloc[:, 2:]), components_of(states.iloc[:, 2:])
    close(ci.build(states, method="first").index, z @ vectors[:, 0])
    close(ci.build(states, method="scores").index, z @ vectors[:, :2] @ values[:2] / values[:2].sum())
    upside_down = ci.build(states, method="first", negative=["income", "life_expectancy", "graduates"])
    close(upside_down.index, -z @ vectors[:, 0])
    assert "against their declared direction: density" in upside_down.warnings[-1]


def test_a_method_that_ignores_inferred_directions_says_what_it_did():
    found = ci.build(STATES, method="rotated")
    assert f"low {', '.join(found.weights.index[found.weights < 0])}." in found.warnings[0]
    assert "To confirm" not in found.warnings[0]


def test_equal_and_given_weights(run, states):
    z = standardised(states.iloc[:, 2:]) * [1, -1, 1, -1, 1, 1]
    close(ci.build(states, method="equal", negative=WORSE).index, z.mean(axis=1))
    given = run(
        "build", STATES, *NEGATIVE, "--weights", "Income=4,illiteracy:murder=1,graduates=3", "--weights", "d*=0"
    )
    close(given.table["index"], z @ np.array([4, 1, 1, 1, 3, 0]) / 10)


@pytest.mark.parametrize("missing", ["drop", "mean", "median"])
def test_preparation_runs_in_order(missing, states):
    states = states.assign(people=np.linspace(5, 9, 50) ** 2)
    states.loc[[3, 8], "income"] = np.nan
    found = ci.build(
        states, per="people=income,murder", log=["income", "density"], winsorize="5%", missing=missing, negative=WORSE
    )
    table = states.iloc[:, 2:-1].assign(
        income=np.log(states.income / states.people),
        murder=states.murder / states.people,
        density=np.log(states.density),
    )
    table = table.clip(table.quantile(0.05), table.quantile(0.95), axis=1)
    close(found.index, expected_index(table if missing == "drop" else table.fillna(table.agg(missing)), WORSE))


def test_filled_cells_are_counted_and_a_mostly_empty_row_stays_unscored(states):
    states["income"] = states.income.astype(float)
    states.iloc[0, 2:5] = states.iloc[1, 2:6] = np.nan
    found = ci.build(states, missing="median", negative=WORSE)
    assert found.table["filled"][:3].tolist() == [3, pd.NA, 0]
    assert found.index.isna().tolist() == [False, True] + [False] * 48


def test_losing_much_of_the_table_names_the_costliest_column(states):
    states.loc[:19, "graduates"] = states.loc[30, "murder"] = np.nan
    (warning,) = ci.build(states, negative=WORSE).warnings
    assert "21 of 50" in warning and "graduates (20), murder (1)" in warning and "--exclude graduates" in warning


def test_constant_and_empty_indicators_cost_no_rows(states):
    found = ci.build(
        states.assign(flat=[np.nan] + [0.1] * 49, blank=np.nan, noise=[0.3, 0.1 + 0.2] * 25), negative=WORSE
    )
    close(found.index, expected_index(states, WORSE))
    assert all(name in found.warnings[0] for name in ("flat (constant)", "blank (empty)", "noise (constant"))


def test_advice_on_counts_and_skew():
    random = np.random.default_rng(0)
    people = random.lognormal(11, 1.2, 200).round()
    counts = pd.DataFrame({name: (people * random.uniform(0.2, 0.6, 200)).round() for name in "abc"}).assign(
        population=people
    )
    advice = " ".join(ci.build(counts, columns="*").details["advice"])
    assert "--per population" in advice and "--log" in advice
    assert ci.build(counts, per="population").details["advice"] == []


def test_scales(states):
    raw = expected_index(states, WORSE)
    for scale, expected in {
        "z": standardised(raw),
        "1000/100": 1000 + 100 * standardised(raw),
        "0-100": 100 * (raw - raw.min()) / (raw.max() - raw.min()),
    }.items():
        close(ci.build(states, negative=WORSE, scale=scale).index, expected)


@pytest.mark.parametrize("classes", [2, 4, 5, 25])
def test_quantile_classes_match_pandas(classes, states):
    found = ci.build(states, negative=WORSE, classes=classes)
    close(found.table["class"], pd.qcut(found.index, classes, labels=False) + 1)


def test_a_score_exactly_on_a_cut_belongs_below_it(states):
    """The sevenths of 50 rows fall exactly on every seventh row."""
    sizes = ci.build(states, negative=WORSE, classes=7).table["class"].value_counts().sort_index()
    assert sizes.tolist() == [8, 7, 7, 7, 7, 7, 7]


def test_weighted_classes_hold_equal_weight():
    table = synthetic(0, 2000, 4).assign(people=lambda t: np.exp(t.v0 / 3))
    found = ci.build(table, row_weight="people", classes=4, all_positive=True)
    close(table.people.groupby(found.table["class"]).sum() / table.people.sum(), [0.25] * 4, 0.003)


def test_dalenius_hodges_by_hand():
    # The ten bins' square roots accumulate to 4, 7, 9, 10, ... 16, and thirds of 16 lie nearest edges 1 and 5.
    values = np.repeat([0, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 10], [16, 9, 4, 1, 1, 1, 1, 1, 1, 1])
    table = pd.DataFrame({"a": values, "b": 2 * values + 0.1})
    found = ci.build(table, class_names=["low", "mid", "high"], class_rule="dalenius-hodges")
    assert found.table["class"].tolist() == ["low"] * 16 + ["mid"] * 15 + ["high"] * 5


def test_dimensions(states):
    groups = {
        "health": ["life_expectancy", "murder"],
        "skills": ["illiteracy", "graduates", "income"],
        "town": ["density"],
    }
    found = ci.build(states, negative=WORSE, dimension=groups, dimension_weights={"health": 2, "skills": 2, "town": 1})
    parts = standardised(pd.DataFrame({name: expected_index(states[names], WORSE) for name, names in groups.items()}))
    close(found.table[list(groups)], parts)
    close(found.index, parts @ [0.4, 0.4, 0.2])
    close(found.index, standardised(states.iloc[:, 2:]) @ found.weights)
    assert all(f"Eigenanalysis of the Correlation Matrix: {name}" in str(found) for name in groups)


@pytest.mark.parametrize(
    ("value", "options", "words"),
    [
        (-2, "--per density", "denominator for --per is -2"),
        (0, "--log density", "0 has no logarithm"),
        (-1, "--row-weight density", "row weight is negative"),
        (np.nan, "--missing error", "the value is missing"),
    ],
)
def test_a_bad_cell_is_named(value, options, words, run, saved, states):
    states.loc[2, "density"] = value
    message = run("build", saved(states), *options.split(), status=1).err
    assert words in message and 'line 4 (Arizona West), column "density"' in message


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--classes 51", 1, "50 distinct scores"),
        ("--retain 7", 2, "only 6 components"),
        ("--weights incom=1", 2, 'Did you mean "income"'),
        ("--weights income=1", 2, 'doesn\'t cover "illiteracy"'),
        ("--weights *=-1", 2, "0 or more"),
        ("--negative state", 2, "not one of the indicators"),
        ("--all-positive --dimension a=income:murder --dimension b=murder:density", 2, '"murder" is named twice'),
        ("--all-positive --dimension a=income:graduates", 2, 'doesn\'t cover "density"'),
        ("--dimension a=income:murder --dimension b=graduates,density", 2, "--negative illiteracy,murder"),
        ("--retain 2 --variance 0.9", 2, "--variance needs"),
        ("--class-rule quantile", 2, "needs --classes"),
        ("--classes 3 --class-names a,b", 2, "--class-names"),
        ("--base 2020", 2, "needs --time"),
        ("--seed 1", 2, "needs --retain parallel"),
        ("--sheet A", 2, "can't apply"),
        ("--winsorize 0.5", 2, "below 0.5"),
        ("--scale 5", 2, "MEAN/SD"),
        ("--negative murder --all-positive", 2, "contradicts"),
    ],
)
def test_bad_usage(options, status, words, run):
    assert words in run("build", STATES, *options.split(), status=status).err


def test_indicators_that_cancel_give_no_ranking_of_noise(states):
    with pytest.raises(ci.DataError, match="cancel out"):
        ci.build(states[["graduates"]].assign(others=100 - states.graduates), all_positive=True)
