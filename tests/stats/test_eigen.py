"""The eigenanalysis: published worked examples, reconstruction, and awkward tables."""

import numpy as np
import pandas as pd
import pytest
from support import STATES, close, components_of, standardised, synthetic

import composite_index as ci

# "Population principal components", edsmathscholar.com
SIGMA = ",X1,X2,X3,X4\nX1,30,-8,-8,4\nX2,-8,32,12,-28\nX3,-8,12,13,-3\nX4,4,-28,-3,45\n"


def test_a_published_covariance_example(saved):
    analysis = ci.pca(saved(SIGMA), from_matrix=True, matrix="covariance")
    close(analysis.eigenvalues, [71.224, 31.511, 14.343, 2.923], 1e-3)
    close(analysis.eigenvectors["PC3"], [0.447, 0.477, 0.618, 0.437], 1e-3)
    close(analysis.loadings["PC4"][:2], [-0.023, 0.187], 1e-3)
    close(analysis.eigenanalysis.loc["Cumulative", "PC2"], 0.8561, 1e-4)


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


def test_the_reconstruction_has_the_reproduced_matrix(states):
    analysis = ci.pca(states, retain=2, reproduced=True)
    numbers = states.iloc[:, 2:]
    values, vectors = components_of(numbers)
    partition = vectors[:, :2] * values[:2] @ vectors[:, :2].T
    close(standardised(analysis.reconstruct().iloc[:, 2:], numbers).cov(), partition)
    close(list(analysis.details["reproduced"].values()), partition)
    close(list(analysis.details["residuals"].values()), numbers.corr() - partition)


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_all_components_rebuild_the_data_in_its_own_units(matrix, run, states):
    run("pca", STATES, "--retain", "all", "--matrix", matrix, "--log", "income", "--reconstruct", "x.csv")
    close(pd.read_csv("x.csv").iloc[:, 2:], states.iloc[:, 2:], 1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_covariances_of_very_different_sizes(seed):
    table = synthetic(seed, 60, 5)
    table = (table * [1, 1e11, 1e3, 0.1, 1e7]).sample(frac=1, axis=1, random_state=seed)
    analysis = ci.pca(table, matrix="covariance", retain="all")
    close(analysis.communalities, np.ones(5), 1e-6)
    close(np.log(analysis.eigenvalues).sum(), np.log(np.linalg.det(table.corr())) + np.log(table.var()).sum(), 1e-6)


def test_more_indicators_than_rows():
    table = synthetic(1, 6, 15)
    built = ci.build(table, all_positive=True)
    close(built.eigenvalues[:5], components_of(table)[0][:5])
    assert (built.eigenvalues[5:] == 0).all() and "no more rows than indicators" in str(built)
