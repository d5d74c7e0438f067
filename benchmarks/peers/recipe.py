"""The part that every peer shares: cindex's default weights, and a printed eigenanalysis."""

import numpy as np


def weights_from(values: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    kept = max(1, int((values > 1).sum()))
    for title, row in (
        ("Eigenvalue", values),
        ("Proportion", values / values.sum()),
        ("Cumulative", values.cumsum() / values.sum()),
    ):
        print(title, row[:20].round(4))
    print(vectors[:150, :20].round(3))
    fade = np.r_[1, np.minimum(1, (values[1:kept] - 1) / 0.1)]
    weights = np.abs(vectors[:, :kept]) @ (fade * values[:kept] ** 1.5)
    return weights / weights.sum()


def weights_of(z: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(z.T @ z / (len(z) - 1))
    return weights_from(values[::-1], vectors[:, ::-1])
