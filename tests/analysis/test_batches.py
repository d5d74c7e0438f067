"""A draw in a batch must rank the rows as a plain build with the same choices does."""

import numpy as np
import pandas as pd
import pytest
from support import close, synthetic

import composite_index as ci
from composite_index.analysis import resampling
from composite_index.analysis.designs import Design, draw_choices
from composite_index.analysis.resampling import Resampler, as_built
from composite_index.spec.options import VARIED

DIMENSIONS = {"a": "v0:v2", "b": "v3:v6"}
RECIPES = [
    {},
    {"retain": "parallel"},
    {"variance": 0.7},
    {"retain": "all", "method": "scores"},
    {"method": "first"},
    {"method": "rotated"},
    {"method": "oecd", "retain": 3},
    {"method": "entropy", "normalise": "0-100"},
    {"dimension": DIMENSIONS},
    {"dimension": DIMENSIONS, "normalise": "100/10", "aggregate": "mazziotta-pareto"},
    {"dimension": DIMENSIONS, "normalise": "1-100", "aggregate": "geometric"},
    {"normalise": "percentile", "method": "oecd", "retain": 2},
    {"aggregate": "topsis", "normalise": "0-100"},
    {"method": "dp2"},
]


def resampler_of(table, **options):
    return Resampler(ci.build(table, all_positive=True, **options)._outcome.fit, seed=0)


def ranks_under(resampler, **choices):
    draws = as_built(max(map(np.size, choices.values())))
    for name, levels in choices.items():
        draws[name] = levels
    return [draw.ranks for _, draw in sorted(resampler.refit(draws, ""), key=lambda pair: pair[0])]


@pytest.fixture
def table():
    return synthetic(3, 40, 7)


@pytest.mark.parametrize("options", RECIPES, ids=str)
def test_leaving_out_is_a_build_without(table, options):
    for name, ranks in zip(table, ranks_under(resampler_of(table, **options), indicators=range(1, 8)), strict=True):
        parts = {"a": list(table)[:3], "b": list(table)[3:]}
        own = {"dimension": {part: sorted(set(names) - {name}) for part, names in parts.items()}}
        expected = ci.build(
            table.drop(columns=name), all_positive=True, **options | (own if "dimension" in options else {})
        )
        assert np.abs(ranks - expected.rank).max() <= (1 if options.get("method") in ("oecd", "rotated") else 0)


@pytest.mark.parametrize("options", [recipe for recipe in RECIPES if recipe.get("retain") != "parallel"], ids=str)
def test_a_resample_is_a_build_with_row_weights(table, options):
    resampler = resampler_of(table, **options)
    for stream, ranks in enumerate(ranks_under(resampler, rows=[1, 2, 3])):
        counts = np.bincount(np.random.default_rng((0, stream)).integers(40, size=40), minlength=40)
        # An undrawn row keeps a trace of weight, so that ranges and percentiles still span it.
        weighted = ci.build(table.assign(n=counts + 1e-12), all_positive=True, row_weight="n", **options)
        is_exact = options.get("method") not in ("oecd", "rotated") and "mazz" not in str(options)
        assert np.abs(ranks - weighted.rank).mean() <= (0 if is_exact else 0.7)


def test_each_variant_is_a_build_that_a_user_can_ask_for(table):
    table.iloc[::6, 1] = np.nan
    resampler = resampler_of(table, missing="median", dimension=DIMENSIONS)
    assert resampler.variants.levels["normalise"][1:] == ["min-max", "percentile"]
    for choices, options in [
        ({"normalise": 1}, {"normalise": "0-100"}),
        ({"normalise": 2, "method": 2}, {"normalise": "percentile", "method": "equal"}),
        ({"normalise": 1, "aggregate": 1}, {"normalise": "1-100", "aggregate": "geometric"}),
        ({"missing": 1}, {"missing": "mean"}),
        ({"missing": 2, "normalise": 1}, {"missing": "available", "min_coverage": 0, "normalise": "0-100"}),
    ]:
        built = ci.build(table, all_positive=True, dimension=DIMENSIONS, **{"missing": "median", **options})
        close(ranks_under(resampler, **choices)[0], built.rank)


def test_a_geometric_mean_of_z_scores_has_room_for_an_outlier():
    table = synthetic(1, 400, 4)
    table.iloc[0, 0] = -1e6
    details = ci.robustness(table, all_positive=True, vary="aggregate,weights", draws=20).details["robustness"]
    assert details["draws_skipped"] == 0


def test_weights_vary_by_a_quarter_at_most(table):
    result = ci.robustness(table[["v0", "v1"]], all_positive=True, method="equal", vary="weights", level=0.999)
    low, high = result.weight_intervals.loc["v0"]
    assert 0.75 / 2 < low < 0.39 and 0.61 < high < 1.25 / 2


@pytest.mark.parametrize("options", [{}, {"method": "oecd", "retain": 3}, {"method": "first"}], ids=str)
def test_a_wide_table_is_analysed_by_its_rows_with_the_same_result(options, monkeypatch):
    table = synthetic(5, 16, 40)
    quick = ci.robustness(table, all_positive=True, draws=60, **options)
    monkeypatch.setattr("composite_index.analysis.bootstrap.WIDE", 1e9)
    plain = ci.robustness(table, all_positive=True, draws=60, **options)
    pd.testing.assert_frame_equal(quick.table, plain.table)
    close(*(result.details["robustness"]["eigenvalue_intervals"]["index"] for result in (quick, plain)), 1e-7)


def test_many_components_are_rotated_nearly_as_far():
    table = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(80, 45))).add_prefix("v") + synthetic(0, 80, 45).to_numpy()
    )
    [ranks] = ranks_under(resampler_of(table, method="oecd", retain=15), indicators=[1])
    exact = ci.build(table.drop(columns="v0"), all_positive=True, method="oecd", retain=15).rank
    assert np.abs(ranks - exact).mean() < 0.5


def test_the_size_of_a_batch_changes_no_draw(table, monkeypatch):
    table.iloc[::5, 2] = np.nan
    table["rare"] = [1.0] + [0.0] * 39
    resampler = resampler_of(table, missing="mean", dimension={**DIMENSIONS, "c": "rare"}, winsorize="auto")
    choices = draw_choices(resampler, Design.of(resampler, 150, 0.9, VARIED))
    together = dict(resampler.refit(choices, ""))
    monkeypatch.setattr(resampling, "BATCH_CELLS", 1)
    alone = dict(resampler.refit(choices, ""))
    assert 20 < sum(draw is None for draw in alone.values()) < 90
    for number, draw in alone.items():
        assert together[number] is None if draw is None else (together[number].ranks == draw.ranks).all()
