"""The steps that put the indicators on one scale."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.steps.base import BoundedStep, Context, FitRows, Step, transform
from composite_index.parallel import map_in_threads
from composite_index.spec.index_spec import IndicatorSpec
from composite_index.stats.moments import Columns, Moments
from composite_index.stats.ranks import RankCurve


class ZScore(Step):
    """Standardises: (value - mean) / sd.

    It is linear, so a weighted sum folds it into the weights and never applies it to a column.
    """

    NAME = "z-score"

    def __init__(self, mean: Floats, sd: Floats) -> None:
        self.mean = mean
        self.sd = sd

    @classmethod
    def fit(cls, moments: Moments) -> Self:
        """Take the means and standard deviations of the fitted rows."""
        return cls(moments.means, moments.sds)

    def apply(self, columns: Columns, context: Context) -> Columns:
        def standardised(block: Floats, indicators: slice) -> Floats:
            return np.subtract(block, self.mean[indicators, None]) / self.sd[indicators, None]

        return transform(standardised, columns)


class Goalposts(BoundedStep):
    """Moves the values beyond a goalpost to it."""

    NAME = "goalposts"

    @classmethod
    def of(cls, indicators: Sequence[IndicatorSpec]) -> Self:
        """Return the goalposts of the indicators that are normalised to a range."""
        posts = [
            indicator.goalposts if indicator.normalisation.rule == "range" else (None, None) for indicator in indicators
        ]
        low, high = np.array(posts, float).T
        return cls(low, high)

    def apply(self, columns: Columns, context: Context) -> Columns:
        return [
            np.clip(values, low, high) if np.isfinite([low, high]).any() else values
            for values, low, high in zip(columns, self.low, self.high, strict=True)
        ]


class Ranks(Step):
    """Replaces values by the scores of their ranks.

    Ranks count from the bad end. The scores of a negative indicator are negated, so that it still runs its own way.
    """

    NAME = "ranks"

    def __init__(self, curves: Sequence[RankCurve | None], direction: Ints) -> None:
        self.curves = curves
        self.direction = direction

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, indicators: Sequence[IndicatorSpec]) -> Self:
        """Take the curve of each indicator that is normalised by rank. Row weights play no part."""
        direction = np.array([indicator.direction for indicator in indicators])

        def curve(position: int) -> RankCurve | None:
            normalisation = indicators[position].normalisation
            if not normalisation.uses_ranks:
                return None
            return RankCurve.fit(normalisation.rule, direction[position] * fit_rows.of(columns[position]))

        return cls(list(map_in_threads(curve, range(len(columns)), len(columns[0]))), direction)

    def apply(self, columns: Columns, context: Context) -> Columns:
        def scores(position: int) -> Floats:
            curve, direction = self.curves[position], float(self.direction[position])
            return columns[position] if curve is None else direction * curve.of(direction * columns[position])

        return list(map_in_threads(scores, range(len(columns)), len(columns[0])))

    def save(self, names: Sequence[str]) -> dict[str, Any]:
        return {
            "step": self.NAME,
            "direction": dict(zip(names, self.direction.tolist(), strict=True)),
            "curves": dict(zip(names, save_curves(self.curves), strict=True)),
        }

    @classmethod
    def load(cls, saved: Mapping[str, Any], names: Sequence[str]) -> Self:
        curves = [load_curve(saved["curves"][name]) for name in names]
        return cls(curves, np.array([saved["direction"][name] for name in names]))


MOST_SAVED_VALUES = 3_000_000  # distinct ones, which make a model file of up to about 60 MB


def save_curves(curves: Sequence[RankCurve | None]) -> list[dict[str, str] | None]:
    """Return curves for the model file. Each list shares one line, since it may have thousands of numbers."""
    saved: list[dict[str, str] | None] = []
    tallies = [None if curve is None else np.unique(curve.values, return_counts=True) for curve in curves]
    n_values = sum(len(tally[0]) for tally in tallies if tally)
    if n_values > MOST_SAVED_VALUES:
        raise DataError(
            f"A model that goes by ranks must keep every fitted value. These are {n_values:,}, and the limit is "
            f"{MOST_SAVED_VALUES:,}. Round the data, fit on a sample of the rows, or normalise in another way."
        )
    for curve, tally in zip(curves, tallies, strict=True):
        if curve is None or tally is None:
            saved.append(None)
        else:
            values, counts = (" ".join(map(repr, numbers.tolist())) for numbers in tally)
            saved.append({"rule": curve.rule, "values": values, "counts": counts})
    return saved


def load_curve(saved: Mapping[str, str] | None) -> RankCurve | None:
    """Return a curve that `save_curves` wrote."""
    if saved is None:
        return None
    values, counts = np.array(saved["values"].split(), float), np.array(saved["counts"].split(), int)
    return RankCurve(saved["rule"], np.repeat(values, counts))


class Rescale(Step):
    """The last, linear part of any normalisation: start + width x (value - centre) / spread.

    The width has the indicator's direction. It is applied a block at a time, on the way up the tree.
    """

    NAME = "rescale"

    def __init__(self, centre: Floats, spread: Floats, start: Floats, width: Floats) -> None:
        self.centre = centre
        self.spread = spread
        self.start = start
        self.width = width

    @classmethod
    def fit(cls, columns: Columns, spanned: FitRows, moments: Moments, indicators: Sequence[IndicatorSpec]) -> Self:
        """Take the means and sds from `moments`, and the ranges from the `spanned` rows or the goalposts."""
        parameters = []
        for values, mean, sd, indicator in zip(columns, moments.means, moments.sds, indicators, strict=True):
            rule, start, width = indicator.normalisation
            direction = indicator.direction or 1
            centre, spread = (mean, sd) if rule == "z" else (0.0, 1.0)
            if rule in ("range", "distance"):
                fitted = spanned.of(values)
                low, high = _ends(fitted, indicator)
                centre, spread = (low if direction > 0 else high), high - low
            if rule == "distance":
                n_values = np.count_nonzero(~np.isnan(fitted))
                spread = sd * np.sqrt((n_values - 1) / n_values)
            parameters.append((centre, spread, start, direction * width))
        return cls(*np.array(parameters, float).T)

    def write(self, position: int, values: Floats, destination: Floats) -> None:
        """Normalise some values of one indicator."""
        np.subtract(values, self.centre[position], out=destination)
        destination /= self.spread[position]
        destination *= self.width[position]
        destination += self.start[position]

    def apply(self, columns: Columns, context: Context) -> Columns:
        normalised = np.empty((len(columns), len(columns[0])))
        for position, destination in enumerate(normalised):
            self.write(position, columns[position], destination)
        return normalised


def _ends(fitted: Floats, indicator: IndicatorSpec) -> tuple[float, float]:
    low, high = indicator.goalposts
    return (
        float(np.fmin.reduce(fitted)) if low is None else low,
        float(np.fmax.reduce(fitted)) if high is None else high,
    )
