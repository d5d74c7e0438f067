import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support import STATES, close

from composite_index.stats.polychoric import latent_correlations, normal_scores, polychoric


def by_likelihood(table):
    """With scipy's general multivariate normal and its bounded search, neither of which the product uses."""
    rows, columns = (stats.norm.ppf(np.r_[0, table.sum(axis).cumsum() / table.sum()]).clip(-9, 9) for axis in (1, 0))
    corners = np.dstack(np.meshgrid(rows, columns, indexing="ij"))

    def loss(rho):
        cdf = stats.multivariate_normal.cdf(corners, cov=[[1, rho], [rho, 1]], abseps=1e-10)
        return -(table * np.log(np.diff(np.diff(cdf, axis=0), axis=1).clip(1e-300))).sum()

    return optimize.minimize_scalar(loss, bounds=(-0.99, 0.99), options={"xatol": 1e-7}).x


def of_pair(first, second, weights=None, both_ordinal=True):
    columns = np.array([first, second], float)
    ordinals = dict(enumerate(columns[: 2 if both_ordinal else 1]))
    return latent_correlations(np.eye(2), columns, ordinals, np.ones(len(first), bool), weights)[0, 1]


@pytest.mark.parametrize(
    ("table", "from_r"),  # the optimum of polycor 0.8.1's two-step likelihood
    [
        ([[20, 8, 2], [10, 25, 9], [1, 7, 18], [0, 2, 11]], 0.75406899),
        ([[30, 12], [5, 40]], 0.83291776),
        ([[2, 6, 25], [9, 20, 4], [30, 8, 1]], -0.8365173),
    ],
)
def test_as_polycor(table, from_r):
    close(polychoric(np.array([table], float)), from_r, 1e-6)


def test_polyserial_as_polycor():
    states = pd.read_csv(STATES)
    bands = pd.cut(states.murder, [0, 4, 8, 11, 99]).cat.codes
    close(of_pair(bands, states.income, both_ordinal=False), -0.191706846, 1e-8)


def test_a_median_split_has_a_closed_form():
    close(polychoric(np.array([[[40, 10], [10, 40]]], float)), np.sin(2 * np.pi * (0.4 - 0.25)))


def test_an_empty_cell_counts_a_half():
    first, second = np.repeat([[0, 0, 1], [0, 1, 1]], [30, 12, 40], axis=1)
    close(of_pair(first, second), by_likelihood(np.array([[30, 12], [0.5, 40]])), 1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_strong_skewed_and_sparse_tables(seed):
    random = np.random.default_rng(seed)
    rho = [0.95, -0.9, 0.0, 0.5, 0.85, -0.3][seed]
    latent = random.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 300).T
    first, second = (np.digitize(values, np.sort(random.normal(0.5, 0.8, 3))) for values in latent)
    close(of_pair(first, second), by_likelihood(pd.crosstab(first, second).to_numpy(float)), 1e-4)


def test_a_stray_row_in_a_perfect_table_is_not_ignored():
    table = np.diag([300.0, 300, 300])
    assert polychoric(table[None]) > 0.999
    table[0, 2] = 1
    close(polychoric(table[None]), by_likelihood(table), 3e-3)


def test_weights_are_repeats_and_gaps_are_left_out():
    random = np.random.default_rng(1)
    first = random.integers(3, size=80)
    second, counts = first + random.integers(3, size=80), random.integers(1, 4, 80)
    for both in (True, False):
        repeated = of_pair(first.repeat(counts), second.repeat(counts), None, both)
        close(of_pair(first, second, counts * 0.1, both), repeated, 1e-8)
        close(of_pair([*first, np.nan, 1], [*second, 1, np.nan], None, both), of_pair(first, second, None, both))


def test_scores_are_means_of_the_truncated_normal():
    edges = stats.norm.ppf([0, 0.1, 0.6, 1])
    close(normal_scores(np.array([1.0, 5, 4])), stats.truncnorm.mean(edges[:-1], edges[1:]))
