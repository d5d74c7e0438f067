"""What the raw columns looked like, so that later data can be held against them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.index.preparation import Pipeline
from composite_index.index.scoring import Scores
from composite_index.index.steps import Cap, Context
from composite_index.table import spread_sample

SAMPLED_ROWS = 5_000  # of each period: enough to place a median, at a cost that doesn't grow with the table
FEWEST_ROWS_FOR_A_MEDIAN = 5  # fewer may all be unusual regions
PLENTY_OF_ROWS = 100  # their median is sound, even if the fit had far more


class Baseline(NamedTuple):
    """A raw column in a few figures. Sizes are absolute values, zeros aside."""

    rows: int  # with a value, in an average period
    smallest: float  # this and the next two are sizes
    median: float
    largest: float
    positive: float  # this and the next are shares of the cells
    capped: float
    low: float | None  # the range of the values; None if a model of format 1 doesn't tell it
    high: float
    range_is_sampled: bool  # so that the fitted data may have had a few values outside it
    period_medians: Floats | None  # for each of the model's periods, the median size, or NaN if it had too few


class Profile(NamedTuple):
    """A raw column in each of some groups of rows. Every field is (groups,)."""

    n_values: Ints
    n_sizes: Ints  # the values other than zero
    n_positive: Ints
    n_capped: Ints
    median: Floats  # this and the next are sizes, and NaN if there is none
    largest: Floats

    def has_enough_values(self, usual_rows: int) -> Mask:
        """The groups that stand for the whole, of which the fit had `usual_rows` in a period."""
        wanted = max(FEWEST_ROWS_FOR_A_MEDIAN, min(usual_rows / 2, PLENTY_OF_ROWS))
        return self.n_values >= min(usual_rows, wanted)

    def sound_medians(self, usual_rows: int) -> Floats:
        """The median sizes, with NaN for those that rest on too few values."""
        is_sound = self.has_enough_values(usual_rows) & (self.n_sizes >= min(usual_rows, FEWEST_ROWS_FOR_A_MEDIAN))
        return np.where(is_sound, self.median, np.nan)


class _Groups:
    """A sample of each group's rows, laid out so that thousands of groups are described in a few array operations."""

    def __init__(self, rows_by_group: Ints, counts: Ints) -> None:
        self.n_groups = len(counts)
        starts = np.cumsum(counts) - counts
        sampled_counts = np.minimum(counts, SAMPLED_ROWS)
        # Groups of about one size share a matrix, with a row for each, so that padding at most doubles the cells.
        _, size_classes = np.frexp(sampled_counts)
        self._matrices: list[tuple[Ints, Mask]] = []
        sampled_rows = []
        for size_class in sorted(set(size_classes[counts > 0].tolist())):
            groups = np.flatnonzero(size_classes == size_class)
            places = np.arange(sampled_counts[groups].max())
            is_filled = places < sampled_counts[groups, None]
            positions = starts[groups, None] + places * counts[groups, None] // sampled_counts[groups, None]
            sampled_rows.append(rows_by_group[positions[is_filled]])
            self._matrices.append((groups, is_filled))
        self.rows = np.concatenate(sampled_rows)

    def _laid_out(self, values: Floats | Mask, padding: float) -> Iterator[tuple[Ints, Floats]]:
        """Yield some groups, and a matrix of their values. `values` are those of `self.rows`."""
        start = 0
        for groups, is_filled in self._matrices:
            stop = start + int(np.count_nonzero(is_filled))
            matrix = np.full(is_filled.shape, padding)
            matrix[is_filled] = values[start:stop]
            yield groups, matrix
            start = stop

    def profile(self, values: Floats, is_capped: Mask | None) -> Profile:
        """Describe a column from its values in `self.rows`."""
        n_values, n_sizes, n_positive, n_capped = np.zeros((4, self.n_groups), np.int64)
        median, largest = np.full((2, self.n_groups), np.nan)
        for groups, matrix in self._laid_out(values, np.nan):
            n_values[groups] = (~np.isnan(matrix)).sum(axis=1)
            n_positive[groups] = (matrix > 0).sum(axis=1)
            sizes = np.abs(matrix)
            is_size = sizes > 0
            counts = is_size.sum(axis=1)
            sizes[~is_size] = np.inf  # sorts last, and more quickly than NaN
            sizes.sort(axis=1)
            lines = np.arange(len(groups))
            n_sizes[groups] = counts
            median[groups] = np.where(counts > 0, sizes[lines, counts // 2], np.nan)
            largest[groups] = np.where(counts > 0, sizes[lines, counts - 1], np.nan)
        if is_capped is not None:
            for groups, matrix in self._laid_out(is_capped, 0.0):
                n_capped[groups] = matrix.sum(axis=1)
        return Profile(n_values, n_sizes, n_positive, n_capped, median, largest)


def overall_profiles(scores: Scores) -> dict[str, Profile]:
    """Describe each column that the model needs, with all the rows as one group."""
    rows = spread_sample(np.arange(scores.table.rows), SAMPLED_ROWS)
    return _profiles(scores, _Groups(rows, np.array([len(rows)])))


def period_profiles(scores: Scores) -> dict[str, Profile]:
    """Describe each column that the model needs in each period. A table with no periods is one period."""
    if not scores.panel:
        return overall_profiles(scores)
    periods = scores.panel.periods
    n_periods = len(periods.names)
    codes = periods.codes.astype(np.min_scalar_type(n_periods))  # so that the stable sort is a radix sort
    return _profiles(scores, _Groups(np.argsort(codes, kind="stable"), np.bincount(codes, minlength=n_periods)))


def _profiles(scores: Scores, groups: _Groups) -> dict[str, Profile]:
    table, model = scores.table, scores.model
    is_capped = _capped_cells(scores, groups.rows)
    return {
        name: groups.profile(table.numbers[name][groups.rows], is_capped.get(name))
        for name in (*model.denominators, *model.columns)
        if name not in model.categories  # these have a guard of their own
    }


def _capped_cells(scores: Scores, rows: Ints) -> dict[str, Mask]:
    """For each indicator, which of these rows the model's caps would flatten. Empty if it has no caps."""
    table, model = scores.table, scores.model
    for position, step in enumerate(model.steps):
        if isinstance(step, Cap):
            sampled = replace(table, numbers={name: values[rows] for name, values in table.numbers.items()})
            pipeline = Pipeline(Context(model.names, sampled, None))
            pipeline.apply(*model.steps[:position])
            return {
                name: (values < low) | (values > high)
                for name, values, low, high in zip(model.names, pipeline.columns, step.low, step.high, strict=True)
            }
    return {}


def baselines(scores: Scores) -> dict[str, Baseline]:
    """Describe each column of the table that a model was fitted to."""
    by_period = period_profiles(scores) if scores.panel else {}
    return {
        name: _baseline(scores, name, overall, by_period.get(name))
        for name, overall in overall_profiles(scores).items()
    }


def _baseline(scores: Scores, name: str, overall: Profile, by_period: Profile | None) -> Baseline:
    values, summary = scores.table.numbers[name], scores.table.summaries[name]
    n_sampled = max(1, int(overall.n_values[0]))
    n_periods = 1 if by_period is None else max(1, int(np.count_nonzero(by_period.n_values)))
    rows = max(1, (len(values) - summary.gaps) // n_periods)
    largest = max(abs(summary.low), abs(summary.high))
    smallest = summary.low
    if smallest <= 0:
        sizes = np.abs(values)
        smallest = float(np.where(sizes > 0, sizes, largest).min())
    return Baseline(
        rows=rows,
        smallest=smallest,
        median=float(np.nan_to_num(overall.median[0])),
        largest=largest,
        positive=int(overall.n_positive[0]) / n_sampled,
        capped=int(overall.n_capped[0]) / n_sampled,
        low=summary.low,
        high=summary.high,
        range_is_sampled=False,
        period_medians=by_period.sound_medians(rows) if by_period is not None and scores.model.periods else None,
    )
