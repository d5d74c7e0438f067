"""Against stored output of R's prcomp, lm and psych; tests/reference/make.R made it."""

import json

import numpy as np
import pytest
from support import ROOT, STATES, WORSE, close

import composite_index as ci
from composite_index.stats.tails import beta_tail, chi2_tail

FROM_R = json.loads((ROOT / "tests/reference/from_r.json").read_text())


def test_eigenanalysis_and_scores():
    built = ci.build(STATES, negative=WORSE, scores=True)
    close(built.eigenvalues, FROM_R["eigenvalues"])
    close(built.eigenvectors, FROM_R["eigenvectors"])
    close(built.scores, FROM_R["scores"])
    close(built.table[["PC1", "PC2"]], FROM_R["scores"])


def test_the_three_scalings_and_communalities():
    analysis = ci.pca(STATES, retain=3, unit_variance=True)
    close(analysis.loadings.iloc[:, :3], FROM_R["loadings"])
    close(analysis.score_coefficients, FROM_R["score_coefficients"])
    close(analysis.communalities, FROM_R["communalities"])
    close(analysis.scores.iloc[:, :2], FROM_R["scores"] / np.sqrt(FROM_R["eigenvalues"][:2]))


def test_varimax():
    analysis = ci.pca(STATES, retain=3, rotate="varimax")
    close(analysis.rotated_loadings, FROM_R["varimax"], 1e-6)
    close(analysis.table[["RC1", "RC2", "RC3"]], FROM_R["varimax_scores"], 1e-5)


def test_the_methods_that_rotate():
    squares = np.array(FROM_R["varimax"]) ** 2
    oecd = ci.build(STATES, retain=3, method="oecd", all_positive=True)
    close(oecd.weights, squares.max(axis=1) / squares.max(axis=1).sum(), 1e-6)
    close(
        ci.build(STATES, retain=3, method="rotated").index,
        FROM_R["varimax_scores"] @ squares.sum(axis=0) / squares.sum(),
        1e-5,
    )


def test_covariance():
    analysis = ci.pca(STATES, matrix="covariance")
    np.testing.assert_allclose(analysis.eigenvalues, FROM_R["covariance_eigenvalues"], rtol=1e-8)
    close(analysis.loadings, FROM_R["covariance_loadings"], 1e-7)
    assert analysis.retained == sum(
        np.array(FROM_R["covariance_eigenvalues"]) > np.mean(FROM_R["covariance_eigenvalues"])
    )


def test_adequacy():
    analysis = ci.pca(STATES, negative=WORSE)
    close(analysis.kmo, FROM_R["kmo"])
    close(list(analysis.details["kmo_by_indicator"].values()), FROM_R["kmo_each"])
    assert analysis.bartlett._asdict() == pytest.approx(FROM_R["bartlett"], rel=1e-9, abs=0)
    close(analysis.alpha, FROM_R["alpha"])


def test_outlying_rows():
    analysis = ci.pca(STATES)
    close(analysis.distances, FROM_R["mahalanobis"])
    outliers = analysis.details["outliers"]
    close(outliers["limit"], FROM_R["outlier_limit"])
    assert outliers["count"] == sum(np.array(FROM_R["mahalanobis"]) > FROM_R["outlier_limit"]) > 0
    assert outliers["furthest"][0]["row"].startswith("Alaska")


def test_row_weights(states):
    analysis = ci.pca(states.assign(people=np.arange(1.0, 51)), row_weight="people")
    close(analysis.eigenvalues, FROM_R["weighted_eigenvalues"])


def test_regression():
    regression = ci.regress(STATES, "life_expectancy", retain=2)
    estimates, errors, _, p_values = np.array(FROM_R["regression"]).T
    close([regression.details["target_mean"], *regression.component_coefficients], estimates)
    close(list(regression.details["standard_errors"].values()), errors[1:])
    np.testing.assert_allclose(list(regression.details["p_values"].values()), p_values[1:], rtol=1e-8)
    close(regression.table["fitted"], FROM_R["fitted"])
    close(regression.r2_by_components, FROM_R["r2"])
    on_all_components = ci.regress(STATES, "life_expectancy", retain="all")
    close([on_all_components.intercept, *on_all_components.coefficients], FROM_R["least_squares"])


def test_tail_probabilities():
    for statistic, df, probability in FROM_R["chi2_tails"]:
        assert chi2_tail(statistic, df) == pytest.approx(probability, rel=1e-7)
    for x, a, b, probability in FROM_R["beta_tails"]:
        assert beta_tail(x, a, b) == pytest.approx(probability, rel=1e-7, abs=0)
