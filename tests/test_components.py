"""`pca` and `regress`: published worked examples, and the edges of the analysis."""

import numpy as np
import pandas as pd
import pytest
from support import STATES, close, components_of, standardised, synthetic

import composite_index as ci

# "Population principal components", edsmathscholar.com
SIGMA = ",X1,X2,X3,X4\nX1,30,-8,-8,4\nX2,-8,32,12,-28\nX3,-8,12,13,-3\nX4,4,-28,-3,45\n"


def test_a_published_covariance_example(saved):
    found = ci.pca(saved(SIGMA), from_matrix=True, matrix="covariance")
    close(found.eigenvalues, [71.224, 31.511, 14.343, 2.923], 1e-3)
    close(found.eigenvectors["PC3"], [0.447, 0.477, 0.618, 0.437], 1e-3)
    close(found.loadings["PC4"][:2], [-0.023, 0.187], 1e-3)
    close(found.eigenanalysis.loc["Cumulative", "PC2"], 0.8561, 1e-4)


def test_five_students_with_covariance_over_n():
    """Akash Dubey, "The Mathematics Behind Principal Component Analysis"."""
    marks = pd.DataFrame({"maths": [90, 90, 60, 60, 30], "english": [60, 90, 60, 60, 30], "art": [90, 30, 60, 90, 30]})
    close(ci.pca(marks, matrix="covariance", ddof=0).eigenvalues, [910.06995, 629.11039, 44.81966], 1e-5)


def test_a_printed_minitab_session_comes_back(run, saved):
    """A matrix rebuilt from the three-decimal output in a set of teaching notes on Minitab."""
    vectors = (
        np.array(
            [
                [-514, 260, 477, 631, -205],
                [-605, -134, -228, -22, 751],
                [-587, -78, -381, -357, -613],
                [-120, -652, 667, -340, -20],
                [102, -695, -361, 598, -134],
            ]
        )
        / 1000
    )
    matrix = pd.DataFrame(vectors * [2.449, 1.6497, 0.514, 0.3028, 0.0845] @ vectors.T, list("abcde"), list("abcde"))
    text = " ".join(run("pca", saved(matrix.round(4).to_csv()), "--from-matrix").out.split())
    assert "Proportion 0.490 0.330 0.103 0.061 0.017 Cumulative 0.490 0.820 0.923 0.983 1.000" in text
    assert "PC1: high on b, c, a." in text


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1\nb,.5,1\nc,-.25,.1,1\n",
        "Table 2\n\nx;a;b;c\na;1;0,5;-0,25\nb;;1;0,1\nc;;;1\nNote: n = 40\n",
        "Variable\t1\t2\t3\n1. a\t—\n2. b\t.50**\t—\n3. c\t−.25*\t.10\t—\n",
        ",a,b\nb,.5\nc,-.25,.1\nN = 40\n",
        "a,b,c\na,1,.5,-.25\nb,.5,1,.1\nc,-.25,.1,1\n",
    ],
)
def test_a_matrix_as_papers_print_it(text, saved):
    found = ci.pca(saved(text), from_matrix=True, observations=40)
    close(found.correlation.loc[list("abc")], [[1, 0.5, -0.25], [0.5, 1, 0.1], [-0.25, 0.1, 1]])
    close(found.bartlett.chi2, -(39 - 11 / 6) * np.log(np.linalg.det(found.correlation)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",a,b\na,1,.5\nb,.3,1\n", "not symmetric"),
        (",a,b,c\na,1\nb,.9,1\nc,-.9,.9,1\n", "not positive semi-definite"),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.1\n", "not a square matrix"),
        ("1,.5,.3\n.5,1,.4\n.3,.4,1\n", "no names"),
        (",a,b\na,1\nb,1.01,1\n", "correlation above 1"),
        (",a,b\nb,1,.5\na,.5,1\n", "same order"),
        (",a,b\na,1,half\nb,.5,1\n", '"half" is not a number'),
    ],
)
def test_a_bad_matrix_is_refused_by_name(text, words, saved):
    with pytest.raises(ci.DataError, match=words):
        ci.pca(saved(text), from_matrix=True)


def test_the_reconstruction_has_the_reproduced_matrix(states):
    found = ci.pca(states, retain=2, reproduced=True)
    numbers = states.iloc[:, 2:]
    values, vectors = components_of(numbers)
    partition = vectors[:, :2] * values[:2] @ vectors[:, :2].T
    close(standardised(found.reconstruct().iloc[:, 2:], numbers).cov(), partition)
    close(list(found.details["reproduced"].values()), partition)
    close(list(found.details["residuals"].values()), numbers.corr() - partition)


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_all_components_rebuild_the_data_in_its_own_units(matrix, run, states):
    run("pca", STATES, "--retain", "all", "--matrix", matrix, "--log", "income", "--reconstruct", "x.csv")
    close(pd.read_csv("x.csv").iloc[:, 2:], states.iloc[:, 2:], 1e-7)


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_regression_on_a_singular_table(matrix, states):
    found = ci.regress(states.assign(others=100 - states.graduates), "murder", retain="all", matrix=matrix)
    design = np.c_[np.ones(50), states.iloc[:, 2:].drop(columns="murder")]
    close(found.table["fitted"], design @ np.linalg.lstsq(design, states.murder, rcond=None)[0], 1e-7)
    close(found.table["residual"], states.murder - found.table["fitted"])


@pytest.mark.parametrize("seed", range(5))
def test_covariances_of_very_different_sizes(seed):
    table = synthetic(seed, 60, 5)
    table = (table * [1, 1e11, 1e3, 0.1, 1e7]).sample(frac=1, axis=1, random_state=seed)
    found = ci.pca(table, matrix="covariance", retain="all")
    close(found.communalities, np.ones(5), 1e-6)
    close(np.log(found.eigenvalues).sum(), np.log(np.linalg.det(table.corr())) + np.log(table.var()).sum(), 1e-6)


def test_heavy_rows_do_not_make_noise_significant():
    random = np.random.default_rng(0)
    tables = [pd.DataFrame(random.normal(size=(140, 5))).assign(w=random.lognormal(0, 1.2, 140)) for _ in range(30)]
    assert sum(ci.pca(table, row_weight="w").bartlett.p < 0.01 for table in tables) <= 3


def test_outlying_rows_do_not_depend_on_the_divisor(states):
    close(ci.pca(states, ddof=0).distances, ci.pca(states).distances)


def test_a_row_with_no_target_is_predicted(states):
    known = ci.regress(states[1:], "murder")
    states.loc[0, "murder"] = np.nan
    expected = known.intercept + states.loc[0, known.coefficients.index] @ known.coefficients
    close(ci.regress(states, "murder").table["fitted"][0], expected)


def test_collinear_sets_are_named_and_undefined_statistics_say_why(states):
    found = ci.pca(states.assign(others=100 - states.graduates, both=states.murder + states.illiteracy))
    assert found.details["collinear"] == [["illiteracy", "murder", "both"], ["graduates", "others"]]
    assert found.kmo is None and "KMO is undefined: some indicators are collinear" in str(found)


def test_more_indicators_than_rows():
    table = synthetic(1, 6, 15)
    found = ci.build(table, all_positive=True)
    close(found.eigenvalues[:5], components_of(table)[0][:5])
    assert (found.eigenvalues[5:] == 0).all() and "no more rows than indicators" in str(found)


@pytest.mark.parametrize("rows", [8, 40])
def test_parallel_analysis_matches_simulated_rows(rows):
    from composite_index.stats.retention import noise_eigenvalues

    random = np.random.default_rng(0)
    draws = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=(10, rows))))[::-1] for _ in range(2000)]
    np.testing.assert_allclose(
        noise_eigenvalues(rows, np.ones(10), True, 0), np.quantile(draws, 0.95, axis=0), rtol=0.07, atol=0.01
    )


def test_parallel_analysis_finds_the_two_factors():
    assert ci.pca(synthetic(3, 300, 12), retain="parallel").retained == 2


@pytest.mark.parametrize("seed", range(8))
def test_varimax_ignores_column_order_and_beats_random_rotations(seed):
    table = synthetic(seed, 40, 8)
    loadings = ci.pca(table, retain=4, rotate="varimax").rotated_loadings
    close(ci.pca(table.iloc[:, ::-1], retain=4, rotate="varimax").rotated_loadings[::-1], loadings, 1e-7)
    assert (loadings**2).sum().is_monotonic_decreasing
    unit = loadings.to_numpy() / np.linalg.norm(loadings, axis=1, keepdims=True)
    turns = np.linalg.qr(np.random.default_rng(seed).normal(size=(3000, 4, 4)))[0]
    assert ((unit @ turns) ** 2).var(axis=1).sum(axis=1).max() <= (unit**2).var(axis=0).sum()
