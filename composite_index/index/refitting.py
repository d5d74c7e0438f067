"""Refits an index once: on a resample of the rows, by another method, or without an indicator."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.classes import CLASS_RULES, classes_of
from composite_index.index.fitting import Fit
from composite_index.index.methods import METHODS
from composite_index.index.preparation import caps_and_fills, derived, mended
from composite_index.index.ranking import ranks_of, with_ties_restored
from composite_index.index.weighting import Part, index_sd
from composite_index.stats.moments import Moments, combination, moments_of


class Draw(NamedTuple):
    ranks: Ints
    classes: Ints | None
    weights: Floats  # absolute values sum to 1; NaN for an indicator that was left out
    eigenvalues: Floats  # of each part in turn, with all of its indicators
    kept: tuple[int, ...]
    lost_indicator: bool


class Refitter:
    """Refits on the scored rows alone, which it holds as one matrix."""

    def __init__(self, fit: Fit) -> None:
        sample = fit.sample
        self.fit, self.recipe = fit, sample.recipe
        self.rows = np.flatnonzero(sample.prepared.scorable)
        self.used = sample.used[self.rows]
        self.weights = np.ones(len(self.rows)) if sample.weights is None else sample.weights[self.rows]
        self.periods = None if sample.panel is None else sample.panel.periods.codes[self.rows]
        self.columns = np.array([column[self.rows] for column in sample.prepared.columns])
        self.raw: Floats | None = None
        if self.recipe.winsorize or (self.recipe.missing in ("mean", "median") and sample.prepared.gappy):
            raw = (derived(sample.table, treatment) for treatment in sample.prepared.treatments)
            carry = sample.panel.carried_forward if sample.panel and self.recipe.missing == "previous" else np.asarray
            self.raw = np.array([carry(column)[self.rows] for column in raw])
        # A panel's rows are not independent, so whole regions are resampled.
        units = sample.panel.regions.codes[self.rows] if sample.panel else self.rows
        self.units = np.unique(units[self.used], return_inverse=True)[1]
        self.unit_count = int(self.units.max()) + 1
        self.ties = len(np.unique(fit.scores.index[self.rows])) < len(self.rows)
        self.exact: dict[str, list[Part]] = {self.recipe.method: fit.parts}
        self.leavable = [int(at) for part in fit.parts if len(part.members) > 1 for at in part.members]
        self.lean = sample.moments.correlation @ fit.model.weights

    def resample(self, random: np.random.Generator) -> tuple[Floats, Moments, Floats]:
        """The prepared columns, their moments and the row weights under one bootstrap sample."""
        counts = np.zeros(len(self.rows), np.int64)
        counts[self.used] = np.bincount(
            random.integers(self.unit_count, size=self.unit_count), minlength=self.unit_count
        )[self.units]
        if np.count_nonzero(counts) < 3:
            raise DataError("too few distinct rows")
        columns = self.columns
        if self.raw is not None:
            drawn = np.repeat(np.arange(len(counts)), counts)
            caps, fills = caps_and_fills(self.raw.take(drawn, axis=1), self.recipe, self.weights[drawn])
            # A column with no value in this sample is filled with a constant, and so drops out of the draw.
            columns = mended(self.raw, caps, None if fills is None else np.nan_to_num(fills))
        weights = self.weights * counts
        return columns, moments_of(columns, counts > 0, weights), weights

    def weighed(self, moments: Moments, method: str, without: Sequence[int], rough: bool) -> list[Part]:
        weigher, main, eigen = self.fit.weigher, self.fit.sample.moments, self.fit.analysis.eigen
        if method not in self.exact:
            self.exact[method] = weigher.parts(main.correlation, method, whole=eigen)
        if moments is main and not without:
            return self.exact[method]
        return weigher.parts(moments.correlation, method, without, guides=self.exact[method] if rough else ())

    def scored(self, columns: Floats, moments: Moments, method: str, parts: Sequence[Part]) -> tuple[Floats, Floats]:
        """The weights and the scores, turned the same way up as the main fit."""
        weights = self.fit.weigher.combined(parts)
        index_sd(moments.correlation, weights)
        if METHODS[method].signed_by_components and weights @ self.lean < 0:
            weights = -weights
        if self.ties:  # a BLAS product is quicker, but can round equal rows differently
            return weights, with_ties_restored(combination(columns, moments.means, weights / moments.sds))
        return weights, (weights / moments.sds) @ columns

    def variant(self, method: str, without: Sequence[int] = ()) -> Ints | None:
        """The ranks under one other choice, on the data as it is. None if that index is undefined."""
        moments = self.fit.sample.moments
        try:
            parts = self.weighed(moments, method, without, rough=False)
            return ranks_of(self.scored(self.columns, moments, method, parts)[1], self.periods)
        except DataError:
            return None

    def draw(self, seed: Sequence[int], method: str, vary: Sequence[str]) -> Draw | None:
        """None for a degenerate draw. Each has its own stream of random numbers, so it can be replayed."""
        random = np.random.default_rng(seed)
        try:
            columns, moments, weights = self.columns, self.fit.sample.moments, self.weights * self.used
            if "rows" in vary:
                columns, moments, weights = self.resample(random)
            without = np.flatnonzero(moments.constant).tolist()
            if lost := bool(without):
                moments = Moments(moments.rows, moments.means, moments.covariance + np.diag(moments.constant))
            if "indicators" in vary:
                without += self.leavable[random.integers(len(self.leavable) + 1) :][:1]
            parts = self.weighed(moments, method, without, rough=True)
            signed, scores = self.scored(columns, moments, method, parts)
        except DataError:
            return None
        classes = None
        if self.recipe.classes:
            fitted = weights > 0
            cuts = CLASS_RULES[self.recipe.class_rule](scores[fitted], weights[fitted], self.recipe.classes)
            classes = classes_of(scores, cuts.tolist())
        signed /= np.abs(signed).sum()
        signed[without] = np.nan
        eigenvalues = [
            part.ingredients.eigen.values
            if len(part.members) == len(main.members)
            else np.linalg.eigvalsh(moments.of(main.members).correlation)[::-1]
            for part, main in zip(parts, self.fit.parts, strict=True)
        ]
        kept = tuple(part.ingredients.retention.count for part in parts)
        return Draw(ranks_of(scores, self.periods), classes, signed, np.concatenate(eigenvalues), kept, lost)
