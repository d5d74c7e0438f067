"""Points out what usually spoils an index, with the option that mends it."""

import numpy as np

from composite_index.index.sample import Sample
from composite_index.names import folded
from composite_index.phrases import flag, listing
from composite_index.table import spread_sample

_CELLS = 600_000  # advice looks at no more than about this many
_SIZE_WORDS = ("population", "pop", "poblacion", "población", "households")


def advice_on(sample: Sample) -> list[str]:
    moments, names = sample.moments, sample.names
    size = max(500, _CELLS // len(names))
    used = spread_sample(sample.used, size)
    values = np.array([spread_sample(column, size) for column in sample.prepared.columns])[:, used]
    if values.shape[1] < 3:
        return []
    centred = (values - values.mean(axis=1, keepdims=True)) / moments.sds[:, None]
    squares = centred * centred
    with np.errstate(all="ignore"):
        skew = np.einsum("ij,ij->i", squares, centred) / values.shape[1] / squares.mean(axis=1) ** 1.5
    lows, highs = values.min(axis=1), values.max(axis=1)
    whole = (values == np.floor(values)).all(axis=1)
    advice = []

    counts = np.flatnonzero(whole & (lows >= 0) & (highs > 100) & (moments.sds > 0.3 * moments.means))
    together = (moments.correlation[counts[:, None], counts].sum() - len(counts)) / max(
        1, len(counts) * (len(counts) - 1)
    )
    if len(counts) >= max(2, len(names) / 2) and together > 0.3:
        headers = [name for name in sample.table.headers if any(word in folded(name) for word in _SIZE_WORDS)]
        advice.append(
            f"{len(counts)} of the {len(names)} indicators look like raw counts that rise together, "
            "so the index mostly "
            "measures a region's size. Turn them into rates with "
            f"{flag('per', headers[0]) if headers else '--per POPULATION'}."
        )
    # Two-valued indicators are skewed by nature, and no transformation helps them.
    skewed = [
        at for at in np.argsort(-np.abs(skew)) if abs(skew[at]) > 2 and not (whole[at] and highs[at] - lows[at] <= 1)
    ]
    if skewed:
        loggable = [
            names[at] for at in skewed if skew[at] > 0 and lows[at] > 0 and not sample.prepared.treatments[at].log
        ]
        cure = f"{flag('log', *loggable[:8])} or " if loggable else ""
        advice.append(
            f"Heavy skew lets a few rows dominate: {listing(f'{names[at]} ({skew[at]:.1f})' for at in skewed)}. "
            f"Consider {cure}--winsorize {2 * (sample.recipe.winsorize or 0.01):g}."
        )
    if moments.rows < 5 * len(names):
        advice.append(
            f"With {moments.rows} rows for {len(names)} indicators, under five for each, the components are uncertain. "
            "cindex robustness shows how far that moves the ranks."
        )
    return advice
