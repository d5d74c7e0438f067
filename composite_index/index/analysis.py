"""A component analysis with its diagnostics, each worked out when it is first wanted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError, UsageError
from composite_index.index.directions import directions_of
from composite_index.index.sample import Sample
from composite_index.index.scoring import unless_unscored
from composite_index.stats import diagnostics
from composite_index.stats.diagnostics import Bartlett, Kmo, Undefined
from composite_index.stats.eigen import Eigenanalysis, eigenanalysis
from composite_index.stats.moments import Moments, moments_of, projections
from composite_index.stats.retention import Retention, Rule, retain

_PARALLEL_UNASKED = 60  # indicators; past this, Horn's draws would cost more than the analysis


@dataclass(frozen=True)
class Analysis:
    moments: Moments
    rows: int | None  # the effective number, for the tests
    matrix: str  # correlation or covariance
    eigen: Eigenanalysis
    standardised: Eigenanalysis  # of the correlation matrix, which the diagnostics rest on
    retention: Retention
    directions: Floats
    sample: Sample | None  # None if only a matrix was given

    @property
    def names(self) -> tuple[str, ...]:
        return self.eigen.names

    @cached_property
    def kmo(self) -> Kmo | Undefined:
        return diagnostics.kmo(self.moments.correlation, self.standardised, self.rows)

    @cached_property
    def bartlett(self) -> Bartlett | Undefined:
        return diagnostics.bartlett(self.standardised, self.rows)

    @property
    def alpha(self) -> float | Undefined:
        return diagnostics.cronbach_alpha(self.moments.correlation, self.directions)

    @cached_property
    def collinear(self) -> list[list[str]]:
        return diagnostics.collinear_sets(self.standardised)

    @property
    def communalities(self) -> Floats:
        communalities: Floats = (self.eigen.loadings[:, : self.retention.count] ** 2).sum(axis=1)
        return communalities

    @cached_property
    def reproduced(self) -> Floats:
        """The matrix that the retained components alone would give."""
        vectors = self.eigen.vectors[:, : self.retention.count]
        return vectors * self.eigen.values[: self.retention.count] @ vectors.T

    @property
    def residuals(self) -> Floats:
        return (self.moments.correlation if self.matrix == "correlation" else self.moments.covariance) - self.reproduced

    @cached_property
    def distances(self) -> Floats:
        assert self.sample
        moments, eigen, columns = self.moments, self.standardised, self.sample.prepared.columns
        if self.sample.weights is not None or self.sample.ddof != 1:  # the limit holds for plain distances only
            moments = moments_of(columns, self.sample.used)
            eigen = eigenanalysis(moments.correlation, self.names)
        found = diagnostics.mahalanobis(columns, moments, eigen)
        return unless_unscored(found, self.sample.prepared)

    @cached_property
    def outlier_limit(self) -> float | Undefined:
        return diagnostics.outlier_limit(self.moments.rows, self.standardised.rank)

    @cached_property
    def outliers(self) -> Ints:
        """The rows past the limit, furthest first."""
        if isinstance(self.outlier_limit, Undefined):
            return np.empty(0, np.int64)
        rows = np.flatnonzero(self.distances > self.outlier_limit)
        return rows[np.argsort(-self.distances[rows], kind="stable")]

    @cached_property
    def by_rule(self) -> dict[str, int | None]:
        """What each rule would keep; None where it was not run."""
        asked, counts = self.retention.rule, dict[str, int | None]()
        for name in ("kaiser", "variance", "parallel"):
            if name == asked.name:
                counts[name] = self.retention.count
            elif name == "parallel" and (self.rows is None or len(self.names) > _PARALLEL_UNASKED):
                counts[name] = None
            else:
                counts[name] = retain(self.eigen, replace(asked, name=name), self.rows).count
        return counts

    def project(self, coefficients: Floats) -> Floats:
        """The rows' z-scores times `coefficients`, with one row of the result for each of its columns."""
        assert self.sample
        found = projections(self.sample.prepared.columns, self.moments.means, coefficients / self.moments.sds[:, None])
        return unless_unscored(found, self.sample.prepared)

    def scores(self, count: int) -> Floats:
        return self.project(self.eigen.vectors[:, :count] * self.eigen.spreads[:, None])

    def reconstruction(self) -> dict[str, Floats]:
        """The data rebuilt from the retained components, with logs and rates undone."""
        assert self.sample
        count = self.retention.count
        rebuilt = (self.eigen.vectors[:, :count] * (self.moments.sds / self.eigen.spreads)[:, None]) @ self.scores(
            count
        )
        rebuilt += self.moments.means[:, None]
        for values, treatment in zip(rebuilt, self.sample.prepared.treatments, strict=True):
            if treatment.log:
                np.exp(values, out=values)
            if treatment.per:
                values *= self.sample.table.numbers[treatment.per]
        return dict(zip(self.names, rebuilt, strict=True))


def check_count(rule: Rule, variables: int) -> None:
    if isinstance(rule.name, int) and rule.name > variables:
        raise UsageError(f"--retain {rule.name}: there are only {variables} components. Ask for that many or fewer.")


def analyse(
    moments: Moments,
    names: list[str],
    rows: int | None,
    matrix: str,
    rule: Rule,
    negative: tuple[str, ...] | None,
    sample: Sample | None = None,
) -> Analysis:
    check_count(rule, len(names))
    eigen = standardised = eigenanalysis(moments.correlation, names)
    if matrix == "covariance":
        eigen = eigenanalysis(moments.covariance, names)
        eigen.values[standardised.rank :] = 0.0  # the rank is plain to see only once the units are out of the way
        if np.abs((eigen.loadings**2).sum(axis=1) - 1).max() > 1e-6 and sample:
            raise DataError(
                f"{sample.table.source}: the variances of {names[moments.sds.argmax()]} and "
                f"{names[moments.sds.argmin()]} "
                "are too far apart to analyse their covariances accurately. Rescale one, or use --matrix correlation."
            )
    directions = directions_of(standardised, negative, rows)
    if rule.name == "parallel" and rows is None:
        raise UsageError("--retain parallel needs the sample size. Add --observations N.")
    return Analysis(moments, rows, matrix, eigen, standardised, retain(eigen, rule, rows), directions, sample)


def given_moments(values: Floats, rounding: float, rows: int | None, source: str) -> tuple[Moments, list[str]]:
    """A matrix from a paper as moments, with warnings. It may be indefinite by no more than its rounding explains."""
    moments = Moments(rows or 0, np.zeros(len(values)), values)
    smallest = float(np.linalg.eigvalsh(moments.correlation)[0])
    if smallest < -2 * rounding * np.sqrt(len(values)):
        raise DataError(
            f"{source} is not positive semi-definite: as correlations it has an eigenvalue of {smallest:.4f}, so no "
            "data could have produced it. Check the signs and digits against the source."
        )
    rounded = f"Put an eigenvalue of {smallest:.2g} down to rounding and took it for zero, so the matrix is singular."
    return moments, [rounded] * (smallest < -1e-9)
