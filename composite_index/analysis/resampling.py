"""Hands `fit` another sample or another spec: resampled rows, another method, or an indicator left out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.classes import classes_of
from composite_index.index.fitting import Anchor, Fit, fit
from composite_index.index.preparation import Pipeline, columns_with_gaps
from composite_index.index.ranking import ranks_of
from composite_index.index.sample import MIN_ROWS, Sample
from composite_index.index.scoring import Scores
from composite_index.index.steps import Context, Fill, FitRows
from composite_index.stats.moments import Columns, Moments, moments_of


class Draw(NamedTuple):
    """What is kept of one refit."""

    ranks: Ints
    classes: Ints | None
    weights: Floats  # absolute values sum to 1; NaN for an indicator that was left out
    eigenvalues: Floats  # of each node in turn, with all of its indicators
    n_retained: tuple[int, ...]  # in each node
    had_constant_indicator: bool


class Resampler:
    """Refits an index on the rows that it scored. Those stay the same in every refit, so that ranks compare."""

    def __init__(self, main: Fit) -> None:
        self.main = main
        self.rows = np.flatnonzero(main.sample.prepared.scorable)
        self.spec = main.spec._replace(scale="raw")  # a scale changes no rank
        self.sample = _scored_rows(main.sample, self.rows)
        self.unfitted_columns = _before_caps_and_fills(main.sample, self.rows)

        # A panel's rows are not independent, so whole regions are resampled.
        units = self.sample.panel.regions.codes if self.sample.panel else self.rows
        self.unit_of_row = np.unique(units[self.sample.used], return_inverse=True)[1]
        self.n_units = int(self.unit_of_row.max()) + 1

        index = main.scores.index[self.rows]
        covariances = main.sample.moments.correlation @ main.model.weights
        self.anchor = Anchor(covariances, has_ties=len(np.unique(index)) < len(index))
        main_here = main._replace(sample=self.sample, scores=Scores(main.model, self.sample.prepared, index))
        self.fits_by_method = {main.spec.method: main_here}
        # A dimension's only indicator is never left out.
        self.omissible = [name for node in main.nodes if len(node.members) > 1 for name in node.inputs.eigen.names]

    def ranks_under(self, method: str, omitted: Collection[str] = ()) -> Ints | None:
        """Return the ranks under one other choice, on the data as it is. None if that index is undefined."""
        try:
            return _ranks(self._refit(self.sample, method, omitted, guided=False))
        except DataError:
            return None

    def draw(self, seed: Sequence[int], method: str, vary: Collection[str]) -> Draw | None:
        """Return one random refit, or None if it is degenerate. Each has its own seed, so it can be replayed."""
        random = np.random.default_rng(seed)
        sample = self._bootstrap(random) if "rows" in vary else self.sample
        if sample is None:
            return None
        omitted = set(sample.left_out)
        if "indicators" in vary:
            choice = random.integers(len(self.omissible) + 1)  # one more, for leaving none out
            omitted.update(self.omissible[choice : choice + 1])
        try:
            refit = self._refit(sample, method, omitted, guided=True)
        except DataError:
            return None

        weights = refit.model.weights / np.abs(refit.model.weights).sum()
        weights[[sample.names.index(name) for name in omitted]] = np.nan
        return Draw(
            ranks=_ranks(refit),
            classes=classes_of(refit.scores.index, refit.model.cuts) if self.spec.classes else None,
            weights=weights,
            eigenvalues=self._eigenvalues(refit),
            n_retained=tuple(node.inputs.retention.count for node in refit.nodes),
            had_constant_indicator=bool(sample.left_out),
        )

    def _refit(self, sample: Sample, method: str, omitted: Collection[str], guided: bool) -> Fit:
        """If `guided`, a rotation starts from the solution for the whole sample, and stops earlier."""
        if method not in self.fits_by_method:
            self.fits_by_method[method] = fit(self.spec._replace(method=method), self.sample, self.anchor)
        unchanged = self.fits_by_method[method]
        if sample is self.sample and not omitted:
            return unchanged
        anchor = self.anchor._replace(guides=unchanged.nodes) if guided else self.anchor
        return fit(self.spec._replace(method=method, omitted=frozenset(omitted)), sample, anchor)

    def _bootstrap(self, random: np.random.Generator) -> Sample | None:
        """The sample with each row weighted by how often it was drawn. None if too few rows were."""
        sample = self.sample
        unit_counts = np.bincount(random.integers(self.n_units, size=self.n_units), minlength=self.n_units)
        counts = np.zeros(len(self.rows), np.int64)
        counts[sample.used] = unit_counts[self.unit_of_row]
        used = counts > 0
        if np.count_nonzero(used) < MIN_ROWS:
            return None

        prepared = sample.prepared
        if self.unfitted_columns is not None:
            pipeline = Pipeline(prepared.context, self.unfitted_columns)
            drawn = np.repeat(np.arange(len(counts)), counts)
            pipeline.fit_caps_and_fills(self.spec, FitRows(drawn, sample.weights), count_capped=False)
            fixed_steps = [step for step in prepared.steps if not step.LEARNS]
            prepared = prepared._replace(steps=(*fixed_steps, *pipeline.steps), columns=pipeline.columns)

        weights = counts.astype(float) if sample.weights is None else sample.weights * counts
        moments = moments_of(prepared.columns, used, weights)
        constant = moments.constant
        left_out = {sample.names[position]: "constant" for position in np.flatnonzero(constant).tolist()}
        if left_out:  # any variance will do to keep the correlations defined, since these get no weight
            moments = Moments(moments.rows, moments.means, moments.covariance + np.diag(constant))
        return Sample(prepared, used, weights, sample.ddof, moments, sample.effective_rows, left_out)

    def _eigenvalues(self, refit: Fit) -> Floats:
        """Of each node with all of its indicators, so that they compare from draw to draw."""
        eigenvalues: list[Floats] = []
        for node, main_node in zip(refit.nodes, self.main.nodes, strict=True):
            if len(node.members) == len(main_node.members):
                eigenvalues.append(node.inputs.eigen.values)
            else:
                correlation = refit.sample.moments.of(main_node.members).correlation
                eigenvalues.append(np.asarray(np.linalg.eigvalsh(correlation)[::-1], float))
        return np.concatenate(eigenvalues)


def _ranks(refit: Fit) -> Ints:
    # Not `Scores.ranks`: before Python 3.12, a cached property holds one lock for all threads.
    return ranks_of(refit.scores.index, refit.scores.periods)


def _matrix(columns: Columns, rows: Ints) -> Floats:
    """Some rows of the columns as one read-only matrix, on which a step is a single operation."""
    matrix = np.empty((len(columns), len(rows)))
    for column, target in zip(columns, matrix, strict=True):
        target[:] = column[rows]
    matrix.flags.writeable = False
    return matrix


def _scored_rows(sample: Sample, rows: Ints) -> Sample:
    prepared = sample.prepared
    context = prepared.context
    if len(rows) < sample.table.rows:
        panel = sample.panel.only(rows) if sample.panel else None
        context = Context(sample.names, sample.table.only(prepared.scorable), panel)
    prepared = prepared._replace(
        context=context,
        columns=_matrix(prepared.columns, rows),
        scorable=prepared.scorable[rows],
        filled=None if prepared.filled is None else prepared.filled[rows],
    )
    weights = None if sample.weights is None else sample.weights[rows]
    return replace(sample, prepared=prepared, used=sample.used[rows], weights=weights, left_out={})


def _before_caps_and_fills(sample: Sample, rows: Ints) -> Floats | None:
    """The columns after the steps that learn nothing. None if no other step can change a value."""
    context, steps = sample.prepared.context, sample.prepared.steps
    has_gaps = bool(columns_with_gaps(context))
    if not any(step.LEARNS and (has_gaps or not isinstance(step, Fill)) for step in steps):
        return None
    pipeline = Pipeline(context)
    pipeline.apply(*(step for step in steps if not step.LEARNS))
    return _matrix(pipeline.columns, rows)
