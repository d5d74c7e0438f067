"""Against stored output of R's prcomp, lm and psych; reference/make.R made it."""

import json

import numpy as np
import pytest
from support import ROOT, STATES, WORSE, close

import composite_index as ci
from composite_index.stats.tails import beta_tail, chi2_tail

R = json.loads((ROOT / "tests/reference/from_r.json").read_text())


def test_eigenanalysis_and_scores():
    found = ci.build(STATES, negative=WORSE, scores=True)
    close(found.eigenvalues, R["eigenvalues"])
    close(found.eigenvectors, R["eigenvectors"])
    close(found.scores, R["scores"])
    close(found.table[["PC1", "PC2"]], R["scores"])


def test_the_three_scalings_and_communalities():
    found = ci.pca(STATES, retain=3, unit_variance=True)
    close(found.loadings.iloc[:, :3], R["loadings"])
    close(found.score_coefficients, R["score_coefficients"])
    close(found.communalities, R["communalities"])
    close(found.scores.iloc[:, :2], R["scores"] / np.sqrt(R["eigenvalues"][:2]))


def test_varimax():
    found = ci.pca(STATES, retain=3, rotate="varimax")
    close(found.rotated_loadings, R["varimax"], 1e-6)
    close(found.table[["RC1", "RC2", "RC3"]], R["varimax_scores"], 1e-5)


def test_the_methods_that_rotate():
    squares = np.array(R["varimax"]) ** 2
    oecd = ci.build(STATES, retain=3, method="oecd", all_positive=True)
    close(oecd.weights, squares.max(axis=1) / squares.max(axis=1).sum(), 1e-6)
    close(
        ci.build(STATES, retain=3, method="rotated").index,
        R["varimax_scores"] @ squares.sum(axis=0) / squares.sum(),
        1e-5,
    )


def test_covariance():
    found = ci.pca(STATES, matrix="covariance")
    np.testing.assert_allclose(found.eigenvalues, R["covariance_eigenvalues"], rtol=1e-8)
    close(found.loadings, R["covariance_loadings"], 1e-7)
    assert found.retained == sum(np.array(R["covariance_eigenvalues"]) > np.mean(R["covariance_eigenvalues"]))


def test_adequacy():
    found = ci.pca(STATES, negative=WORSE)
    close(found.kmo, R["kmo"])
    close(list(found.details["kmo_by_indicator"].values()), R["kmo_each"])
    assert found.bartlett._asdict() == pytest.approx(R["bartlett"], rel=1e-9, abs=0)
    close(found.alpha, R["alpha"])


def test_outlying_rows():
    found = ci.pca(STATES)
    close(found.distances, R["mahalanobis"])
    outliers = found.details["outliers"]
    close(outliers["limit"], R["outlier_limit"])
    assert outliers["count"] == sum(np.array(R["mahalanobis"]) > R["outlier_limit"]) > 0
    assert outliers["furthest"][0]["row"].startswith("Alaska")


def test_row_weights(states):
    found = ci.pca(states.assign(people=np.arange(1.0, 51)), row_weight="people")
    close(found.eigenvalues, R["weighted_eigenvalues"])


def test_regression():
    found, table = ci.regress(STATES, "life_expectancy", retain=2), np.array(R["regression"])
    close([found.details["target_mean"], *found.component_coefficients], table[:, 0])
    close(list(found.details["standard_errors"].values()), table[1:, 1])
    np.testing.assert_allclose(list(found.details["p_values"].values()), table[1:, 3], rtol=1e-8)
    close(found.table["fitted"], R["fitted"])
    close(found.r2_by_components, R["r2"])
    every = ci.regress(STATES, "life_expectancy", retain="all")
    close([every.intercept, *every.coefficients], R["least_squares"])


def test_tail_probabilities():
    for statistic, df, p in R["chi2_tails"]:
        assert chi2_tail(statistic, df) == pytest.approx(p, rel=1e-7)
    for x, a, b, p in R["beta_tails"]:
        assert beta_tail(x, a, b) == pytest.approx(p, rel=1e-7, abs=0)
