"""Varimax rotation."""

import numpy as np
import pytest
from support import close, synthetic

import composite_index as ci


@pytest.mark.parametrize("seed", range(8))
def test_varimax_ignores_column_order_and_beats_random_rotations(seed):
    table = synthetic(seed, 40, 8)
    loadings = ci.pca(table, retain=4, rotate="varimax").rotated_loadings
    close(ci.pca(table.iloc[:, ::-1], retain=4, rotate="varimax").rotated_loadings[::-1], loadings, 1e-7)
    assert (loadings**2).sum().is_monotonic_decreasing
    normalised = loadings.to_numpy() / np.linalg.norm(loadings, axis=1, keepdims=True)
    rotations = np.linalg.qr(np.random.default_rng(seed).normal(size=(3000, 4, 4)))[0]
    assert ((normalised @ rotations) ** 2).var(axis=1).sum(axis=1).max() <= (normalised**2).var(axis=0).sum()
