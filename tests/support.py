"""Sample tables, and the index worked out independently in a few lines of pandas."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
STATES = ROOT / "sample_data" / "us_states.csv"
GAPMINDER = ROOT / "sample_data" / "gapminder.csv"
CINDEX = str(Path(sys.executable).with_name("cindex"))
WORSE = ["illiteracy", "murder"]
NEGATIVE = ["--negative", "illiteracy,murder"]


def close(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(np.asarray(actual, float), np.asarray(expected, float), rtol=0, atol=tolerance)


def standardised(frame, base=None):
    base = frame if base is None else base
    return (frame - base.mean()) / base.std()


def components_of(frame):
    """By the SVD of the z-scores, a different route from the product's."""
    _, singular, across = np.linalg.svd(standardised(frame).to_numpy(float), full_matrices=False)
    return singular**2 / (len(frame) - 1), across.T * np.sign(across.sum(axis=1))


def expected_weights(frame, negative=()):
    values, vectors = components_of(frame)
    sizes = sum(
        (1 if at == 0 else np.clip((value - 1) * 10, 0, 1)) * value * np.abs(vectors[:, at] * np.sqrt(value))
        for at, value in enumerate(values)
    )
    return pd.Series(sizes / sizes.sum(), frame.columns) * np.where(frame.columns.isin(negative), -1, 1)


def expected_index(frame, negative=(), base=None):
    frame = frame.select_dtypes("number")
    base = frame.dropna() if base is None else base[frame.columns]
    return standardised(frame, base) @ expected_weights(base, negative)


def towns(count=40, seed=0):
    """Invented places, with four indicators on which more is better."""
    random = np.random.default_rng(seed)
    starts = [
        "Al", "Bes", "Cal", "Dor", "Eg", "Fin", "Gor", "Hel", "Is", "Jor", "Kar", "Lum", "Mor", "Nes", "Ol", "Per",
    ]  # fmt: skip
    names = [start + end for start in starts for end in ("ana", "burg", "dal", "ford", "mar", "ovo", "stad", "ville")]
    z = 0.7 * random.normal(size=(count, 1)) + 0.7 * random.normal(size=(count, 4))
    figures = z * [700, 5, 8, 2] + [4800, 75, 60, 70]
    table = pd.DataFrame(figures.round(2), columns=["wage", "reading", "piped", "lifespan"])
    table.insert(0, "town", random.permutation(names)[:count])
    return table


def synthetic(seed, rows=None, width=None):
    """A table with two latent factors."""
    random = np.random.default_rng(seed)
    rows, width = rows or random.integers(12, 60), width or random.integers(3, 9)
    values = random.normal(size=(rows, 2)) @ random.normal(size=(2, width)) + random.normal(size=(rows, width))
    return pd.DataFrame(values, [f"area {at}" for at in range(rows)], [f"v{at}" for at in range(width)]).rename_axis(
        "area"
    )
