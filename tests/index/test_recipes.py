"""Normalisations, aggregators and gaps, each against its formula as pandas works it out."""

import gc
import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import close, expected_weights, standardised, towns

import composite_index as ci

TABLE = towns().assign(piped=lambda table: table.piped.round(-1))  # with ties
TABLE["zone"] = np.tile(list("ABCD"), 10)
FIGURES = TABLE.select_dtypes("number")
SIGNS = pd.Series([1, 1, -1, 1], FIGURES.columns)
DIRECTED = FIGURES * SIGNS
SHARES = pd.Series([0.4, 0.3, 0.2, 0.1], FIGURES.columns)
GIVEN = {"negative": "piped", "weights": SHARES.to_dict()}
GAPPY = TABLE.assign(**FIGURES.mask(np.random.default_rng(3).random(FIGURES.shape) < 0.25))


def unit_range(values):
    return (values - values.min()) / (values.max() - values.min())


NORMALISED = {
    "z": standardised(DIRECTED),
    "100/10": 100 + 10 * standardised(DIRECTED),
    "1-100": 1 + 99 * unit_range(DIRECTED),
    "percentile": (DIRECTED.rank(method="min") - 1) / 39,
    "exponential": -23 * np.log(1 - DIRECTED.rank(method="min") / 40 * (1 - np.exp(-100 / 23))),
    "none": DIRECTED,
}


def topsis(values, shares):
    weighted = values * shares
    worst, best = (np.sqrt(((weighted - end) ** 2).sum(axis=1)) for end in (weighted.min(), weighted.max()))
    return worst / (worst + best)


def mazziotta_pareto(values, shares):
    mean = values @ shares
    return mean - (values.sub(mean, axis=0) ** 2 @ shares) / mean


AGGREGATES = {
    "mean": lambda values, shares: values @ shares,
    "geometric": lambda values, shares: (values**shares).prod(axis=1),
    "harmonic": lambda values, shares: 1 / ((1 / values) @ shares),
    "mazziotta-pareto": mazziotta_pareto,
    "topsis": topsis,
}


@pytest.mark.parametrize("rule", NORMALISED)
def test_each_normalisation(rule):
    close(ci.build(TABLE, normalise=rule, **GIVEN).index, NORMALISED[rule] @ SHARES)


@pytest.mark.parametrize("rule", ["1-100", "percentile", "exponential"])
def test_components_are_of_the_normalised_values(rule):
    weights = expected_weights(NORMALISED[rule])
    result = ci.build(TABLE, normalise=rule, negative="piped")
    close(result.weights, weights * SIGNS)
    close(result.index, NORMALISED[rule] @ weights)


def test_guessed_directions_are_settled_before_ranks_are_taken():
    table = TABLE.rename(columns={"piped": "poverty"}).assign(poverty=lambda t: 100 - t.poverty)
    guessed = ci.build(table, normalise="exponential")
    close(guessed.index, ci.build(table, normalise="exponential", negative="poverty").index)


@pytest.mark.parametrize("rule", AGGREGATES)
def test_each_aggregator(rule):
    result = ci.build(TABLE, normalise="1-100", aggregate=rule, **GIVEN)
    close(result.index, AGGREGATES[rule](NORMALISED["1-100"], SHARES))


@pytest.mark.parametrize(
    "options",
    [
        {"aggregate": "geometric"},
        {"aggregate": "mazziotta-pareto"},
        {"aggregate": "harmonic", "normalise": "0-100"},
        {"aggregate": "geometric", "normalise": "percentile"},
        {"aggregate": "geometric", "normalise": "none"},
        {"aggregate": "geometric", "normalise": "1/10"},
        {"normalise": "0-100", "method": "first"},
    ],
)
def test_a_combination_that_makes_no_sense_stops_with_its_cure(options):
    with pytest.raises(ci.CindexError) as stop:
        ci.build(TABLE, negative="piped", **options)
    assert ci.build(TABLE, negative="piped", **options | stop.value.suggestions[0]).index.gt(0).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method dp2 --normalise 0-100", "takes no --normalise"),
        ("--min-coverage 0.5", "needs --missing available"),
        ("--fill-by zone", "needs --missing mean or median"),
        ("--classes 3 --class-bins 20", "needs --class-rule dalenius-hodges"),
        ("--class-cuts 2,1", "above the one before"),
        ("--class-cuts 0,1 --class-names low,high", "makes 3 classes, not 2"),
        ("--normalise 100-0", "LOW-HIGH"),
    ],
)
def test_options_that_do_not_go_together(options, words, run, saved):
    assert words in run("build", saved(TABLE), *options.split(), status=2).err


def test_entropy_weights():
    shares = unit_range(DIRECTED) / unit_range(DIRECTED).sum()
    sizes = 1 + (shares * np.log(shares.where(shares > 0, 1))).sum() / np.log(40)
    for rule in ("z", "percentile"):
        close(ci.build(TABLE, negative="piped", method="entropy", normalise=rule).weights, SIGNS * sizes / sizes.sum())


def test_penas_distance():
    distances = (DIRECTED - DIRECTED.min()) / DIRECTED.std(ddof=0)
    index = distances.sum(axis=1)
    for _ in range(10):
        ordered = distances[distances.corrwith(index).abs().sort_values(ascending=False).index].to_numpy()
        factors = [1.0]
        for position in range(1, 4):
            design = np.column_stack([np.ones(40), ordered[:, :position]])
            factors.append(np.linalg.lstsq(design, ordered[:, position], rcond=None)[1][0] / 40)
        index = pd.Series(ordered @ factors)
    close(ci.build(TABLE, negative="piped", method="dp2").index, index)


def test_penas_distance_gives_a_copy_no_weight():
    result = ci.build(TABLE.assign(again=TABLE.wage * 2), negative="piped", method="dp2")
    assert result.weights[["wage", "again"]].min() == 0


@pytest.mark.parametrize("coverage", [0, 0.5, 0.75, 1])
def test_a_row_is_scored_on_the_indicators_that_it_has(coverage):
    values = standardised(GAPPY[FIGURES.columns] * SIGNS)
    expected = (values * SHARES).sum(axis=1) / (values.notna() @ SHARES)
    result = ci.build(GAPPY, missing="available", min_coverage=coverage, **GIVEN)
    close(result.index, expected.where(values.notna().mean(axis=1) >= coverage))
    assert result.details["rows_scored"] == result.index.count()


def test_available_values_give_pairwise_correlations():
    eigenvalues = ci.build(GAPPY, missing="available", negative="piped").details["eigenvalues"]
    close(eigenvalues, np.linalg.eigvalsh(GAPPY[FIGURES.columns].corr())[::-1])


def test_pairs_that_contradict_each_other_give_no_negative_eigenvalue():
    x, gap = np.random.default_rng(0).normal(size=10), np.full(10, np.nan)
    table = pd.DataFrame({"a": np.r_[x, x, gap], "b": np.r_[x, gap, x], "c": np.r_[gap, x, -x]})
    eigenvalues = ci.build(table, missing="available", all_positive=True).details["eigenvalues"]
    close(eigenvalues, [1.5, 1.5, 0])


@pytest.mark.parametrize("missing", ["drop", "mean", "available"])
def test_a_row_with_no_index_keeps_the_dimensions_that_it_has(missing):
    table = TABLE.assign(**FIGURES.mask((FIGURES.index == 0)[:, None] & (FIGURES.columns != "wage")))
    options = {"min_coverage": 0.6} if missing == "available" else {}
    dimensions = {"pay": "wage", "life": "reading:lifespan"}
    row = ci.build(table, negative="piped", dimension=dimensions, missing=missing, **options).table.loc[0]
    assert pd.isna(row["index"]) and pd.isna(row["life"]) and pd.notna(row["pay"])


@pytest.mark.parametrize("average", ["mean", "median"])
def test_gaps_are_filled_within_groups(average):
    table = GAPPY.assign(zone=GAPPY.zone.map({"A": 1, "B": 2, "C": 3, "D": 4}), wage=GAPPY.wage.mask(GAPPY.zone == "A"))
    figures = table[FIGURES.columns]
    filled = figures.fillna(figures.groupby(table.zone).transform(average)).fillna(figures.agg(average))
    result = ci.build(table, missing=average, fill_by="zone", normalise="none", **GIVEN)
    close(result.index, (filled * SIGNS @ SHARES).where(figures.isna().sum(axis=1) <= 2))


@pytest.mark.parametrize("people", [0, np.nan])
def test_a_rate_with_no_denominator_is_a_gap(people):
    table = TABLE.assign(people=[people, *range(1000, 4900, 100)])
    rates = TABLE.assign(wage=TABLE.wage / table.people.replace(0, np.nan))
    for missing in ("drop", "median", "available"):
        result = ci.build(table, per={"people": "wage"}, negative="piped", missing=missing)
        close(result.index, ci.build(rates, negative="piped", missing=missing).index)
    assert "people is missing or zero" in ci.build(table, per={"people": "wage"}, negative="piped").warnings[0]


def test_jrcs_rule_caps_a_few_outliers_and_takes_logs_of_a_long_tail():
    long_tail, table = np.exp(np.linspace(0, 20, 120)), towns(120)
    table = table.assign(wage=[1e6, 2e5, *table.wage[2:]], reading=[-900, *table.reading[1:]], lifespan=long_tail)
    treated = table[FIGURES.columns].assign(
        wage=table.wage.clip(upper=table.wage[2:].max()),
        reading=table.reading.clip(lower=table.reading[1:].min()),
        lifespan=np.log(long_tail - 1 + 0.01 * np.ptp(long_tail)),
    )
    assert treated.skew().abs()[:3].max() < 2
    result = ci.build(table, winsorize="auto", normalise="none", columns="wage:lifespan", **GIVEN)
    close(result.index, treated * SIGNS @ SHARES)


def test_the_percentile_scale():
    raw = ci.build(TABLE, **GIVEN).index
    close(ci.build(TABLE, scale="percentile", **GIVEN).index, (raw.rank(method="min") - 1) / 39)


def test_rounding_comes_before_ranks_and_given_cuts():
    table = pd.DataFrame({"town": list("ABCDE"), "a": [0.1, 0.544, 0.545, 0.554, 0.7]}).assign(b=lambda t: t.a)
    options = {"all_positive": True, "normalise": "none", "round": 2, "class_cuts": [0.55, 0.7]}
    result = ci.build(table, **options).table
    assert list(result["index"]) == [0.1, 0.54, 0.55, 0.55, 0.7]
    assert list(result["rank"]) == [5, 4, 2, 2, 1] and list(result["class"]) == [1, 1, 2, 2, 3]


def test_the_bins_of_dalenius_hodges():
    result = ci.build(TABLE, classes=3, class_rule="dalenius-hodges", class_bins=21, **GIVEN)
    counts, edges = np.histogram(result.index, 21)
    roots = np.sqrt(counts).cumsum()
    close(result.details["class_cuts"], [edges[1 + np.abs(roots - roots[-1] * k / 3).argmin()] for k in (1, 2)])


def test_rows_with_the_same_values_in_another_order_tie():
    table = pd.DataFrame(list(product([0.1, 0.7, 1.3, 2.9], repeat=3)), columns=list("abc"))
    result = ci.build(table, all_positive=True, method="equal", normalise="1-100", aggregate="geometric")
    assert result.rank.groupby(table.apply(lambda row: tuple(sorted(row)), axis=1)).nunique().max() == 1


DIMENSIONS = {"dimension": {"means": "wage,reading", "life": "piped,lifespan"}}
RECIPES = [
    {"normalise": "percentile", "missing": "median", "scale": "percentile"},
    {"normalise": "exponential", "missing": "available", "aggregate": "geometric", **DIMENSIONS},
    {"normalise": "100/10", "missing": "available", "aggregate": "harmonic", "round": 1, **DIMENSIONS},
    {"normalise": "100/10", "missing": "available", "aggregate": "mazziotta-pareto", "scale": "0-100"},
    {"normalise": "0-1", "missing": "available", "aggregate": "topsis", "method": "entropy", **DIMENSIONS},
    {"normalise": "50-100", "missing": "mean", "fill_by": "zone", "aggregate": "geometric", "winsorize": "auto"},
    {"method": "dp2", "class_cuts": [3, 5], "missing": "available", **DIMENSIONS},
    {"missing": "available", "scale": "1000/100"},
    {"missing": "drop", "round": 1},
]
EACH_RECIPE = pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: " ".join(map(str, recipe.values()))[:50])


def improved(table, seed):
    """The table with some cells moved in their good direction."""
    random = np.random.default_rng(seed)
    steps = random.exponential(0.3, FIGURES.shape) * (random.random(FIGURES.shape) < 0.3) * FIGURES.std().to_numpy()
    return table.assign(**table[FIGURES.columns] + steps * SIGNS.to_numpy())


@EACH_RECIPE
def test_a_saved_model_scores_and_reports_as_it_was_built(recipe, run, saved):
    built = ci.build(GAPPY, negative="piped", **recipe)
    built.model.save("m.json")
    applied = ci.load_model("m.json").apply(GAPPY)
    pd.testing.assert_frame_equal(applied.table, built.table, check_exact=True)
    assert applied.details["tree"] == built.details["tree"]
    run("apply", "m.json", saved(GAPPY), "--scores", "--report", "r.html", "--report", "r.md", "--report", "r.json")
    close(list(json.loads(Path("r.json").read_text())["weights"].values()), built.weights)


@pytest.mark.parametrize("recipe", [recipe for recipe in RECIPES if recipe.get("aggregate") != "mazziotta-pareto"])
def test_improving_an_indicator_never_lowers_a_score(recipe):
    built = ci.build(GAPPY, negative="piped", **recipe)
    for seed in range(5):
        change = built.model.apply(improved(GAPPY, seed)).index - built.index
        assert change.min() > -1e-12 and change.max() > 0


@EACH_RECIPE
def test_the_parts_of_a_score_and_of_a_change_sum_exactly(recipe):
    model = ci.build(GAPPY, negative="piped", **recipe).model
    result = model.explain(GAPPY)
    total = result.table[FIGURES.columns].sum(axis=1, skipna=False)
    close(total + result.details["offset"], result.table["index"])
    later = improved(TABLE, 0).assign(wage=lambda table: table.wage.mask(table.index % 7 == 0))  # gaps come and go
    table = model.explain(later, since=GAPPY).table
    close(table[FIGURES.columns].sum(axis=1, skipna=False), table.change)


@pytest.mark.parametrize("rule", AGGREGATES)
def test_a_small_change_is_split_by_the_slopes_and_a_single_one_goes_to_its_indicator(rule):
    model = ci.build(TABLE, normalise="50-100", aggregate=rule, **GIVEN).model
    nudged = TABLE.assign(**FIGURES + 1e-6 * (FIGURES.mean() - FIGURES))
    parts = model.explain(nudged, since=TABLE).table
    for name in FIGURES:
        alone = model.explain(TABLE.assign(**{name: nudged[name]}), since=TABLE).table
        close(alone[name], alone.change, 1e-12)
        close(parts[name], alone.change, 1e-9)


def test_a_geometric_mean_is_split_by_lmdi():
    built = ci.build(TABLE, normalise="1-100", aggregate="geometric", **GIVEN)
    later = improved(TABLE, 1)
    table = built.model.explain(later, since=TABLE).table
    values = 1 + 99 * (later[FIGURES.columns] * SIGNS - DIRECTED.min()) / (DIRECTED.max() - DIRECTED.min())
    middle = (table.change / np.log(table["index"] / table.index_before)).fillna(0)
    close(table[FIGURES.columns], (np.log(values / NORMALISED["1-100"]) * SHARES).mul(middle, axis=0))


def test_later_values_are_placed_between_the_fitted_ranks():
    table = pd.DataFrame({"town": list("ABCDE"), "a": [10, 20, 20, 40, 50.5], "b": [1.5, 2, 3, 4, 5]})
    model = ci.build(table, all_positive=True, normalise="percentile", weights={"a": 1, "b": 0}).model
    close(model.apply(table.assign(a=[5, 15, 20, 30, 60.5])).index, [0, 0.125, 0.25, 0.5, 1])


def test_later_data_under_the_range_stops_a_geometric_mean():
    model = ci.build(TABLE, normalise="1-100", aggregate="geometric", **GIVEN).model
    with pytest.raises(ci.DataError, match=r'Lumford.*"wage" is -.*goalposts'):
        model.apply(TABLE.assign(wage=[2000, *TABLE.wage[1:]]))


@EACH_RECIPE
def test_robustness_resamples_every_recipe(recipe):
    result = ci.robustness(GAPPY, negative="piped", draws=30, **recipe)
    table = result.table.dropna(subset="index")
    close(result.index, ci.build(GAPPY, negative="piped", **recipe).index)
    assert table["rank"].between(table.rank_best, table.rank_worst).all()
    assert (table.rank_best < table.rank_worst).any() and table["rank"].corr(table.rank_best + table.rank_worst) > 0.8
    assert "Weight Intervals" in str(result)


@pytest.mark.parametrize("recipe", [recipe for recipe in RECIPES if "method" not in recipe])
def test_a_refit_under_another_method_is_that_methods_build(recipe):
    methods = ["loadings", "oecd", "equal"]
    ranks = pd.DataFrame({name: ci.build(GAPPY, negative="piped", method=name, **recipe).rank for name in methods})
    table = ci.robustness(GAPPY, negative="piped", draws=30, vary="method", **recipe).table
    assert table.rank_best.equals(ranks.min(axis=1)) and table.rank_worst.equals(ranks.max(axis=1))


def test_a_panel_is_normalised_on_one_scale():
    panel = pd.concat([TABLE.assign(year=2020), improved(TABLE, 0).assign(year=2021)], ignore_index=True)
    result = ci.build(panel, time="year", normalise="0-100", **GIVEN)
    close(result.index, 100 * unit_range(panel[FIGURES.columns] * SIGNS) @ SHARES)
    assert result.rank.max() == 40


@pytest.mark.parametrize(
    "own_rule", [{"normalise": "percentile"}, {"normalise": "z"}, {"aggregate": "topsis"}, {"method": "dp2"}]
)
def test_parts_on_different_scales_are_refused(own_rule):
    rows = [{"name": name, "parent": parent} for name, parent in zip(FIGURES, "aabb", strict=True)]
    sheet = pd.DataFrame([*rows, {"name": "a", "role": "dimension", **own_rule}])
    with pytest.raises(ci.UsageError, match='"b" would outweigh "a"'):
        ci.build(TABLE, indicators=sheet, normalise="0-100", all_positive=True)


def test_penas_distance_ignores_the_order_of_the_columns():
    first, second = (
        ci.build(TABLE[["town", *names]], method="dp2", all_positive=True)
        for names in (["wage", "piped"], ["piped", "wage"])
    )
    close(first.index, second.index)


@pytest.mark.parametrize("recipe", [{}, RECIPES[4]])
def test_refits_leave_no_garbage_for_the_collector(recipe):
    """The command turns the collector off, so a cycle in each draw would make memory grow with the draws."""
    garbage = []
    for draws in (10, 10, 60):
        gc.collect()
        gc.disable()
        try:
            ci.robustness(TABLE, negative="piped", draws=draws, **recipe)
            garbage.append(gc.collect())
        finally:
            gc.enable()
    assert garbage[2] < garbage[1] + 50
