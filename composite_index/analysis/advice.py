"""Points out what usually spoils an index, with the option that mends it."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.index.sample import MIN_ROWS, Sample
from composite_index.names import folded
from composite_index.phrases import flag, listing
from composite_index.spec.index_spec import IndexSpec
from composite_index.table import spread_sample

CELLS_LOOKED_AT = 600_000  # so that advice on a long table costs a few milliseconds
FEWEST_ROWS_LOOKED_AT = 500  # however wide the table, enough to see a skew
HEAVY_SKEW = 2  # the JRC's limit for an indicator that needs treating
ROWS_PER_INDICATOR = 5  # the usual rule of thumb for stable components
LARGEST_PERCENTAGE = 100  # whole numbers that stay below this may be percentages, not counts
COUNTS_SPREAD = 0.3  # sd over mean; counts vary as much as the places' sizes do
COUNTS_CORRELATION = 0.3  # counts all rise with the place's size
SIZE_WORDS = ("population", "pop", "poblacion", "población", "households")


class _Shape(NamedTuple):
    """How each indicator is distributed."""

    skew: Floats
    low: Floats
    high: Floats
    all_whole: Mask


def advice_on(spec: IndexSpec, sample: Sample) -> list[str]:
    """Return advice on raw counts, heavy skew and too few rows, as far as each applies."""
    shape = _shape_of(sample)
    if shape is None:
        return []
    advice = [_on_counts(sample, shape), _on_skew(spec, sample, shape), _on_few_rows(sample)]
    return [sentence for sentence in advice if sentence]


def _shape_of(sample: Sample) -> _Shape | None:
    n_rows = max(FEWEST_ROWS_LOOKED_AT, CELLS_LOOKED_AT // len(sample.names))
    used = spread_sample(sample.used, n_rows)
    values = np.array([spread_sample(column, n_rows) for column in sample.prepared.columns])[:, used]
    if values.shape[1] < MIN_ROWS:
        return None
    centred = (values - values.mean(axis=1, keepdims=True)) / sample.moments.sds[:, np.newaxis]
    squares = centred * centred
    third_moment = np.einsum("ij,ij->i", squares, centred) / values.shape[1]
    with np.errstate(all="ignore"):
        skew = third_moment / squares.mean(axis=1) ** 1.5
    return _Shape(skew, values.min(axis=1), values.max(axis=1), (values == np.floor(values)).all(axis=1))


def _on_counts(sample: Sample, shape: _Shape) -> str | None:
    moments = sample.moments
    in_range = (shape.low >= 0) & (shape.high > LARGEST_PERCENTAGE)
    counts = np.flatnonzero(shape.all_whole & in_range & (moments.sds > COUNTS_SPREAD * moments.means))
    n_counts = len(counts)
    if n_counts < max(2, len(sample.names) / 2):
        return None
    mean_correlation = (moments.correlation[np.ix_(counts, counts)].sum() - n_counts) / (n_counts * (n_counts - 1))
    if mean_correlation <= COUNTS_CORRELATION:
        return None
    sizes = [name for name in sample.table.headers if any(word in folded(name) for word in SIZE_WORDS)]
    cure = flag("per", sizes[0]) if sizes else "--per POPULATION"
    return (
        f"{n_counts} of the {len(sample.names)} indicators look like raw counts that rise together, "
        f"so the index mostly measures a region's size. Turn them into rates with {cure}."
    )


def _on_skew(spec: IndexSpec, sample: Sample, shape: _Shape) -> str | None:
    # Two-valued indicators are skewed by nature, and no transformation helps them.
    two_valued = shape.all_whole & (shape.high - shape.low <= 1)
    heavy = (np.abs(shape.skew) > HEAVY_SKEW) & ~two_valued
    skewed = [position for position in np.argsort(-np.abs(shape.skew)) if heavy[position]]
    if not skewed:
        return None
    names = sample.names
    takes_a_log = (shape.skew > 0) & (shape.low > 0)
    loggable = [names[position] for position in skewed if takes_a_log[position]]
    loggable = [name for name in loggable if not spec.indicators[name].log]
    cures = [flag("log", *loggable[:8])] if loggable else []
    cures.append(f"--winsorize {2 * (spec.winsorize or 0.01):g}")
    described = listing(f"{names[position]} ({shape.skew[position]:.1f})" for position in skewed)
    return f"Heavy skew lets a few rows dominate: {described}. Consider {' or '.join(cures)}."


def _on_few_rows(sample: Sample) -> str | None:
    n_rows, n_indicators = sample.moments.rows, len(sample.names)
    if n_rows >= ROWS_PER_INDICATOR * n_indicators:
        return None
    return (
        f"With {n_rows} rows for {n_indicators} indicators, under five for each, the components are uncertain. "
        "cindex robustness shows how far that moves the ranks."
    )
