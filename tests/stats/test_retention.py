"""How many components are kept."""

import numpy as np
import pytest
from support import synthetic

import composite_index as ci
from composite_index.stats.eigen import eigenanalysis
from composite_index.stats.retention import Rule, noise_eigenvalues, retain


@pytest.mark.parametrize("rows", [8, 40])
def test_parallel_analysis_matches_simulated_rows(rows):
    random = np.random.default_rng(0)
    draws = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=(10, rows))))[::-1] for _ in range(2000)]
    np.testing.assert_allclose(
        noise_eigenvalues(rows, np.ones(10), True, 0), np.quantile(draws, 0.95, axis=0), rtol=0.07, atol=0.01
    )


def test_parallel_analysis_finds_the_two_factors():
    assert ci.pca(synthetic(3, 300, 12), retain="parallel").retained == 2


def test_parallel_cuts_are_drawn_once_and_cannot_be_changed():
    first, second = (eigenanalysis(synthetic(seed, 40, 5).corr().to_numpy(), list("abcde")) for seed in (0, 1))
    cuts = retain(first, Rule("parallel"), 40).cuts
    assert retain(second, Rule("parallel"), 40).cuts is cuts
    with pytest.raises(ValueError, match="read-only"):
        cuts[0] = 0.0


@pytest.mark.parametrize("rows", [20, 40])
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("variances", [[1.0, 1.0, 1.0], [1.0, 1.0], [1.0, 4.0, 9.0]])
def test_parallel_cuts_are_not_reused_for_another_size_seed_or_scale(rows, seed, variances):
    eigen = eigenanalysis(np.diag(variances), list("abc")[: len(variances)])
    is_correlation = set(variances) == {1.0}
    expected = noise_eigenvalues(rows, np.sqrt(variances), is_correlation, seed)
    np.testing.assert_array_equal(retain(eigen, Rule("parallel", seed=seed), rows).cuts, expected)


def test_parallel_analysis_of_a_matrix_needs_the_sample_size(saved):
    with pytest.raises(ci.UsageError, match="needs the sample size"):
        ci.pca(saved(",a,b\na,1,.5\nb,.5,1\n"), from_matrix=True, retain="parallel")


def test_asking_for_more_components_than_indicators_is_refused():
    with pytest.raises(ci.UsageError, match="there are only 5 components"):
        ci.pca(synthetic(0, 40, 5), retain=6)
