"""What must hold for any table. The tables are random, and seeded."""

import numpy as np
import pandas as pd
import pytest
from support import close, expected_index, synthetic

import composite_index as ci
from composite_index.index.ranking import ranks_of

METHODS = ["loadings", "scores", "first", "rotated", "oecd", "equal"]
seeded = pytest.mark.parametrize("seed", range(18))


@seeded
def test_the_default_is_the_documented_formula(seed):
    table = synthetic(seed)
    found = ci.build(table, negative=["v1"])
    close(found.index, expected_index(table, ["v1"]))
    close(found.eigenvalues.sum(), table.shape[1])
    close(found.details["explained_by_index"], (table.corrwith(found.index) ** 2).mean())


@seeded
def test_order_units_and_offsets_change_nothing(seed):
    table, random, method = synthetic(seed), np.random.default_rng(seed), METHODS[seed % 6]
    moved = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    moved = (moved + 1e7 * random.integers(-1, 2, moved.shape[1])) * 10.0 ** random.integers(-12, 12, moved.shape[1])
    close(ci.build(moved, method=method).index[table.index], ci.build(table, method=method).index, 1e-6)


@seeded
def test_a_region_better_on_everything_ranks_higher(seed):
    table = synthetic(seed)
    table.loc["better"] = table.iloc[0] + 0.01 * np.where(table.columns == "v0", -1, 1)
    for method in ("loadings", "oecd", "equal"):
        rank = ci.build(table, negative="v0", method=method).rank
        assert rank["better"] < rank.iloc[0]


@pytest.mark.parametrize("rows", [37, 60_011])
def test_equal_rows_share_a_rank_wherever_they_sit(rows):
    table = synthetic(0, rows, 7)
    table.iloc[[9, 22, rows - 1]] = table.iloc[0]
    found = ci.build(table, all_positive=True)
    assert found.index.iloc[[0, 9, 22, rows - 1]].nunique() == 1
    close(found.rank, found.index.rank(ascending=False, method="min"))


@pytest.mark.parametrize("seed", range(6))
def test_ranks_match_pandas(seed):
    random = np.random.default_rng(seed)
    rows = [50, 120_000][seed % 2]
    scores = random.normal(size=rows).round(2) * (1 + 1e-15 * random.integers(3, size=rows))
    scores[random.random(rows) < 0.1] = np.nan
    groups = random.integers(1 + 200 * (seed // 2), size=rows)
    expected = pd.Series(scores).groupby(groups).rank(ascending=False, method="min").fillna(0)
    close(ranks_of(scores, groups if seed > 1 else None), expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("retain", ["kaiser", 1, 3])
def test_tied_eigenvalues_leave_nothing_to_the_solver(method, retain):
    raw = np.random.default_rng(0).normal(size=(30, 6))
    white = np.linalg.qr(raw - raw.mean(axis=0))[0]
    table = pd.DataFrame(white @ np.linalg.cholesky(np.kron(np.eye(3), [[1, 0.6], [0.6, 1]])).T, columns=list("abcdef"))
    found = ci.build(table, method=method, retain=retain)
    for seed in range(3):
        shuffled = table.sample(frac=1, axis=1, random_state=seed).sample(frac=1, random_state=seed)
        close(ci.build(shuffled, method=method, retain=retain).weights[table.columns], found.weights, 1e-7)
    if method == "loadings":
        close(found.weights, np.full(6, 1 / 6))


@pytest.mark.parametrize("seed", range(5))
def test_equal_sums_of_ranks_tie(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.permutation(30) + 0.5 for name in "abcd"})
    close(
        ci.build(table, method="equal", all_positive=True).rank, table.sum(axis=1).rank(ascending=False, method="min")
    )


def test_two_opposed_indicators_point_the_same_way_in_either_order():
    table = synthetic(0, 40, 2)
    table["v1"] = table.v1 * 0.1 - table.v0
    close(ci.build(table).index, ci.build(table[["v1", "v0"]]).index)


@seeded
def test_row_weights_are_relative_and_act_like_repeats(seed):
    table = synthetic(seed)
    counts = np.random.default_rng(seed).integers(1, 5, len(table))
    options = {"row_weight": "n", "all_positive": True, "classes": 3}
    found = ci.build(table.assign(n=counts), **options)
    close(found.eigenvalues, ci.build(table.loc[table.index.repeat(counts)].reset_index(drop=True)).eigenvalues)
    close(ci.build(table.assign(n=counts * 1e-7), **options).table, found.table)
    close(ci.build(table.assign(n=7.0), **options).table, ci.build(table, all_positive=True, classes=3).table)
