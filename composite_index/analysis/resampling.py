"""Hands `fit` another sample or another spec: resampled rows, another method, or an indicator left out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.errors import DataError
from composite_index.index.classes import classes_of
from composite_index.index.fitting import Anchor, Fit, fit
from composite_index.index.preparation import Pipeline, gaps_by_column, with_goalposts_and_ranks
from composite_index.index.ranking import ranks_of
from composite_index.index.sample import MIN_ROWS, Sample, measure, with_latent_correlations
from composite_index.index.scoring import Scores
from composite_index.index.steps import Context, Fill, FillByGroup, FitRows
from composite_index.spec.index_spec import IndexSpec
from composite_index.stats.moments import Columns, Moments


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
        scored = main.sample.prepared.scorable
        self.rows = np.flatnonzero(scored)
        self.spec = main.spec if main.spec.scale_matters else main.spec._replace(scale="raw")
        # Under --missing available, a row with no score still helps to normalise the values that it has.
        kept = scored | main.sample.used
        self.sample = _only_rows(main.sample, kept)
        self.scored = slice(None) if len(self.rows) == self.sample.table.rows else scored[kept]
        self.unfitted_columns = _before_learned_steps(main.sample, np.flatnonzero(kept))

        # A panel's rows are not independent, so whole regions are resampled.
        units = self.sample.panel.regions.codes if self.sample.panel else np.flatnonzero(kept)
        self.unit_of_row = np.unique(units[self.sample.used], return_inverse=True)[1]
        self.n_units = int(self.unit_of_row.max()) + 1

        index = main.scores.index[kept]
        covariances = main.sample.moments.correlation @ main.model.weights
        self.anchor = Anchor(covariances, has_ties=len(np.unique(index)) < len(index))
        main_here = main._replace(sample=self.sample, scores=Scores(main.model, self.sample.prepared, index))
        self.fits_by_method = {main.spec.method: main_here}
        # A dimension's only child is never left out.
        parents = [node for node in (main.model.root, *main.model.dimensions) if len(node.children) > 1]
        self.omissible = [child for node in parents for child in node.children if isinstance(child, str)]

    def ranks_under(self, method: str, omitted: Collection[str] = ()) -> Ints | None:
        """Return the ranks under one other choice, on the data as it is. None if that index is undefined."""
        try:
            return self._ranks(self._refit(self.sample, method, omitted, guided=False))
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
            ranks=self._ranks(refit),
            classes=self._classes(refit),
            weights=weights,
            eigenvalues=self._eigenvalues(refit),
            n_retained=tuple(node.inputs.retention.count for node in refit.nodes),
            had_constant_indicator=bool(sample.left_out),
        )

    def _ranks(self, refit: Fit) -> Ints:
        # Not `Scores.ranks`: before Python 3.12, a cached property holds one lock for all threads.
        periods = refit.scores.periods
        ranks = ranks_of(refit.scores.index[self.scored], None if periods is None else periods[self.scored])
        if ranks.all():
            return ranks
        # Without one indicator a row may have too few for a score, and the refit then says nothing about it.
        return np.where(ranks > 0, ranks, self.main.scores.ranks[self.rows])

    def _classes(self, refit: Fit) -> Ints | None:
        if self.spec.classes is None:
            return None
        return classes_of(refit.scores.index[self.scored], refit.model.cuts, refit.model.cuts_are_given)

    def _spec_under(self, method: str) -> IndexSpec:
        return self.spec if method == self.spec.method else self.spec._replace(method=method, method_is_chosen=True)

    def _refit(self, sample: Sample, method: str, omitted: Collection[str], guided: bool) -> Fit:
        """If `guided`, a rotation starts from the solution for the whole sample, and stops earlier."""
        if method not in self.fits_by_method:
            self.fits_by_method[method] = fit(self._spec_under(method), self.sample, self.anchor)
        unchanged = self.fits_by_method[method]
        if sample is self.sample and not omitted:
            return unchanged
        anchor = self.anchor._replace(guides=unchanged.nodes) if guided else self.anchor
        return fit(self._spec_under(method)._replace(omitted=frozenset(omitted)), sample, anchor)

    def _bootstrap(self, random: np.random.Generator) -> Sample | None:
        """The sample with each row weighted by how often it was drawn. None if too few rows were."""
        sample = self.sample
        unit_counts = np.bincount(random.integers(self.n_units, size=self.n_units), minlength=self.n_units)
        counts = np.zeros(len(sample.used), np.int64)
        counts[sample.used] = unit_counts[self.unit_of_row]
        used = counts > 0
        if np.count_nonzero(used) < MIN_ROWS:
            return None

        prepared = sample.prepared
        if self.unfitted_columns is not None:
            pipeline = Pipeline(prepared.context, self.unfitted_columns)
            drawn = np.repeat(np.arange(len(counts)), counts)
            fit_rows = FitRows(drawn, sample.weights)
            pipeline.fit_caps_and_fills(self.spec, fit_rows, count_capped=False)
            fixed_steps = [step for step in prepared.steps if not step.LEARNS]
            prepared = prepared._replace(steps=(*fixed_steps, *pipeline.steps), columns=pipeline.columns)
            prepared = with_goalposts_and_ranks(self.spec, prepared, fit_rows)

        weights = counts.astype(float) if sample.weights is None else sample.weights * counts
        moments = measure(self.spec, prepared.columns, used, weights)
        constant = moments.constant
        left_out = {sample.names[position]: "constant" for position in np.flatnonzero(constant).tolist()}
        if left_out:  # any variance will do to keep the correlations defined, since these get no weight
            moments = Moments(moments.rows, moments.means, moments.covariance + np.diag(constant))
        moments = with_latent_correlations(self.spec, prepared, moments, used, weights)
        return Sample(
            prepared, used, weights, sample.ddof, moments, sample.effective_rows, left_out, sample.used, counts
        )

    def _eigenvalues(self, refit: Fit) -> Floats:
        """Of each node with all of its indicators, so that they compare from draw to draw."""
        eigenvalues: list[Floats] = []
        for node, main_node in zip(refit.nodes, self.main.nodes, strict=True):
            if len(node.members) == len(main_node.members):  # a node with dimensions may have lost an indicator too
                n_lost = len(main_node.node.children) - len(node.node.children)
                eigenvalues += [node.inputs.eigen.values, np.full(n_lost, np.nan)]
            else:
                correlation = refit.sample.moments.of(main_node.members).correlation
                eigenvalues.append(np.asarray(np.linalg.eigvalsh(correlation)[::-1], float))
        return np.concatenate(eigenvalues)


def _matrix(columns: Columns, rows: Ints) -> Floats:
    """Some rows of the columns as one read-only matrix, on which a step is a single operation."""
    matrix = np.empty((len(columns), len(rows)))
    for column, target in zip(columns, matrix, strict=True):
        target[:] = column[rows]
    matrix.flags.writeable = False
    return matrix


def _only_rows(sample: Sample, kept: Mask) -> Sample:
    prepared, rows = sample.prepared, np.flatnonzero(kept)
    context = prepared.context
    if len(rows) < sample.table.rows:
        panel = sample.panel.only(rows) if sample.panel else None
        context = Context(sample.names, sample.table.only(kept), panel)
    prepared = prepared._replace(
        context=context,
        columns=_matrix(prepared.columns, rows),
        scorable=prepared.scorable[rows],
        filled=None if prepared.filled is None else prepared.filled[rows],
        unnormalised=None if prepared.unnormalised is None else _matrix(prepared.unnormalised, rows),
    )
    weights = None if sample.weights is None else sample.weights[rows]
    return replace(sample, prepared=prepared, used=sample.used[rows], weights=weights, left_out={})


def _before_learned_steps(sample: Sample, rows: Ints) -> Floats | None:
    """The columns after the steps that learn nothing. None if no other step can change a value."""
    context, steps = sample.prepared.context, sample.prepared.steps
    has_gaps = any(gaps_by_column(context, steps))
    if not any(step.LEARNS and (has_gaps or not isinstance(step, Fill | FillByGroup)) for step in steps):
        return None
    pipeline = Pipeline(context)
    pipeline.apply(*(step for step in steps if not step.LEARNS))
    return _matrix(pipeline.columns, rows)
