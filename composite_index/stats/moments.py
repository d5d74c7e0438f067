"""Means and covariances of columns, and linear combinations of them, taken block by block."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.parallel import map_in_threads, one_blas_thread, spans

Columns = Sequence[Floats] | Floats  # a matrix holds one column of the table in each of its rows


@dataclass(frozen=True)
class Moments:
    rows: int
    means: Floats
    covariance: Floats

    @cached_property
    def sds(self) -> Floats:
        return np.sqrt(self.covariance.diagonal())

    @cached_property
    def correlation(self) -> Floats:
        matrix: Floats = self.covariance / self.sds / self.sds[:, None]
        np.fill_diagonal(matrix, 1.0)
        return matrix

    @property
    def constant(self) -> Mask:
        """Columns that vary by no more than rounding, as a sum of shares does."""
        return self.sds <= 1e-14 * np.abs(self.means)

    def of(self, columns: Ints) -> "Moments":
        if len(columns) == len(self.means):
            return self
        return Moments(self.rows, self.means[columns], self.covariance[columns[:, None], columns])


def blocks(columns: Columns) -> list[slice]:
    """Row ranges whose cells fit in the processor's cache."""
    return spans(len(columns[0]), max(1280, 500_000 // len(columns)))


def centred(columns: Columns, centres: Floats, rows: slice, spare: int = 0) -> Floats:
    """A block of the columns less their centres, with `spare` unset rows after them."""
    block = np.empty((len(columns) + spare, rows.stop - rows.start))
    if isinstance(columns, np.ndarray):
        np.subtract(columns[:, rows], centres[:, None], out=block[: len(columns)])
    else:
        for column, centre, out in zip(columns, centres, block, strict=False):
            np.subtract(column[rows], centre, out=out)
    return block


def moments_of(columns: Columns, used: Mask, weights: Floats | None = None, ddof: int = 1) -> Moments:
    """Moments of the `used` rows. Weights are relative, so equal weights give the unweighted result."""
    rows = np.flatnonzero(used)
    # Products are taken about a value from the middle of each column. That avoids cancellation under a large
    # offset, and gives a constant column a variance of exactly zero.
    probe = rows[:: len(rows) // 16 + 1]
    sample = columns[:, probe] if isinstance(columns, np.ndarray) else np.array([column[probe] for column in columns])
    pivots = np.sort(sample)[:, len(probe) // 2]
    heaviest = 1.0 if weights is None else weights.max(where=used, initial=0.0)

    def products(span: slice) -> Floats:
        with np.errstate(all="ignore"):
            block = centred(columns, pivots, span, spare=1)
            block[-1] = 1.0  # so the same product also holds the sums and the total weight
            if weights is not None:
                block *= np.sqrt(weights[span] / heaviest)
            if not used[span].all():
                block = block.compress(used[span], axis=1)
            return block @ block.T

    parts = blocks(columns)
    with np.errstate(all="ignore"):
        if len(parts) == 1:
            total = products(parts[0])
        else:
            with one_blas_thread():
                results = map_in_threads(products, parts)
                total = next(results)
                for result in results:
                    total += result
        total /= total[-1, -1]
        shifts = total[-1, :-1]
        covariance = (total[:-1, :-1] - shifts * shifts[:, None]) * (len(rows) / (len(rows) - ddof))
    np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), 0.0))
    return Moments(len(rows), pivots + shifts, covariance)


def combination(columns: Columns, centres: Floats, coefficients: Floats) -> Floats:
    """The sum of coefficient * (value - centre) for each row.

    It is added up column by column, because a BLAS product can round two equal rows differently.
    """
    total = np.zeros(len(columns[0]))
    terms = list(zip(columns, centres.tolist(), coefficients.tolist(), strict=True))

    def add_up(rows: slice) -> None:
        part, term = total[rows], np.empty(rows.stop - rows.start)
        with np.errstate(all="ignore"):
            for column, centre, coefficient in terms:
                np.subtract(column[rows], centre, out=term)
                term *= coefficient
                part += term

    list(map_in_threads(add_up, spans(len(total), 50_000)))
    return total


def projections(columns: Columns, centres: Floats, coefficients: Floats) -> Floats:
    """Many combinations at once: one row of the result for each column of `coefficients`."""
    result = np.empty((coefficients.shape[1], len(columns[0])))

    def project(rows: slice) -> None:
        result[:, rows] = coefficients.T @ centred(columns, centres, rows)

    with one_blas_thread():
        list(map_in_threads(project, blocks(columns)))
    return result
