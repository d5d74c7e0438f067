"""Ties that rounding has broken."""

import numpy as np
import pytest

from composite_index.index.ranking import ranks_of, with_ties_restored


@pytest.mark.parametrize("size", [1e-20, 1e-6, 1, 1e3, 1e12])
def test_ties_are_restored_at_any_size(size):
    scores = np.array([0.1 + 0.2, 0.3, 0.3 + 1e-11, 1, -1, 0.1 + 0.2 - 0.3, 0, np.nan]) * size
    assert ranks_of(with_ties_restored(scores)).tolist() == [3, 3, 2, 1, 7, 5, 5, 0]


def test_an_outlier_ties_no_other_scores():
    scores = np.array([1e15, *np.linspace(1, 0, 9)])
    assert ranks_of(with_ties_restored(scores)).tolist() == list(range(1, 11))
