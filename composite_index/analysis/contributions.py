"""Splits each score, or its change, by indicator."""

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.scoring import Scores, blank_unscored


def contributions(scores: Scores) -> dict[str, Floats]:
    """Return each indicator's part of each score, in the index's units. With the scale's offset they sum to it."""
    model, prepared = scores.model, scores.prepared
    slopes = model.weights / model.normalisation.sd * model.scale.factor
    terms = zip(model.names, prepared.columns, model.normalisation.mean, slopes, strict=True)
    return {name: blank_unscored((column - mean) * slope, prepared) for name, column, mean, slope in terms}


def contributions_to_change(scores: Scores, earlier: Scores, earlier_rows: Ints) -> dict[str, Floats]:
    """Return each indicator's part of each score's change. `earlier_rows` is -1 for a row that is new."""
    parts = contributions(scores)
    for name, values in contributions(earlier).items():
        parts[name] -= at_earlier_rows(values, earlier_rows)
    return parts


def at_earlier_rows(values: Floats, earlier_rows: Ints) -> Floats:
    """Return the earlier table's values in the order of the new one, with NaN for a row that is new."""
    return np.where(earlier_rows < 0, np.nan, values[earlier_rows])
