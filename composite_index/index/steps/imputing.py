"""The steps that fill gaps."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.steps.base import Context, FitRows, Step, finite_by_name, map_blocks, quantiles, transform
from composite_index.phrases import quoted
from composite_index.stats.moments import Columns


class Fill(Step):
    """Fills each column's gaps with one value."""

    NAME = "fill"

    def __init__(self, value: Floats) -> None:
        self.value = value

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, average: str) -> Self:
        """Take each column's "mean", which the row weights apply to, or its "median", which they don't."""
        weights = None if fit_rows.weights is None else fit_rows.of(fit_rows.weights)

        def averages(block: Floats, _: slice) -> Floats:
            block = fit_rows.of(block)
            return _means(block, weights) if average == "mean" else quantiles(block, [0.5])[0]

        # In a bootstrap sample a column may have no value at all. Any constant will do: it then drops out of the fit.
        return cls(np.nan_to_num(np.concatenate(map_blocks(averages, columns))))

    def apply(self, columns: Columns, context: Context) -> Columns:
        def filled(block: Floats, indicators: slice) -> Floats:
            gaps = np.isnan(block)
            if gaps.any():
                block = block if block.flags.writeable else block.astype(float)
                np.copyto(block, self.value[indicators, None], where=gaps)
            return block

        return transform(filled, columns)


def _means(block: Floats, weights: Floats | None) -> Floats:
    present = ~np.isnan(block)
    values = np.where(present, block, 0.0)
    if weights is None:
        totals, sizes = values.sum(axis=1, dtype=float), present.sum(axis=1)
    else:
        totals, sizes = (values * weights).sum(axis=1), (present * weights).sum(axis=1)
    with np.errstate(invalid="ignore"):
        means: Floats = totals / sizes
    return means


class FillByGroup(Step):
    """Fills a gap with its group's average. Where the group has none, or the row has no group, the gap stays."""

    NAME = "fill-by-group"

    def __init__(self, column: str, groups: Sequence[str], value: Floats) -> None:
        self.column = column
        self.groups = groups
        self.value = value  # indicators x groups

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, average: str, column: str, context: Context) -> Self:
        """Take the "mean" or the "median" of each indicator, for each value of the label `column`."""
        all_codes, groups = arrow.factorize(context.table.labels[column])
        codes = all_codes if fit_rows.rows is None else all_codes[fit_rows.rows]
        weights = np.ones(len(codes)) if fit_rows.weights is None else fit_rows.of(fit_rows.weights)
        averages = np.empty((len(columns), len(groups)))
        for values, destination in zip(map(fit_rows.of, columns), averages, strict=True):
            present = ~np.isnan(values)
            if average == "mean":
                destination[:] = _group_means(values[present], codes[present], weights[present], len(groups))
            else:
                destination[:] = _group_medians(values[present], codes[present], len(groups))
        is_named = arrow.lengths(groups) > 0
        return cls(column, arrow.take(groups, np.flatnonzero(is_named)).to_pylist(), averages[:, is_named])

    def apply(self, columns: Columns, context: Context) -> Columns:
        table = context.table
        if self.column not in table.labels:
            raise DataError(
                f"{table.source} has no column {quoted(self.column)}, by which gaps are filled. Restore it."
            )
        codes = arrow.index_in(table.labels[self.column], arrow.from_strings(self.groups))
        filled = []
        for values, averages in zip(columns, self.value, strict=True):
            rows = np.flatnonzero(np.isnan(values) & (codes >= 0))
            if len(rows):
                values = values if values.flags.writeable else values.astype(float)
                values[rows] = averages[codes[rows]]
            filled.append(values)
        return filled

    def save(self, names: Sequence[str]) -> dict[str, Any]:
        value = {name: finite_by_name(self.groups, averages) for name, averages in zip(names, self.value, strict=True)}
        return {"step": self.NAME, "column": self.column, "value": value}

    @classmethod
    def load(cls, saved: Mapping[str, Any], names: Sequence[str]) -> Self:
        groups = list(saved["value"][names[0]])
        value = [[saved["value"][name][group] for group in groups] for name in names]
        return cls(saved["column"], groups, np.array(value, float))


def _group_means(values: Floats, codes: Ints, weights: Floats, n_groups: int) -> Floats:
    with np.errstate(invalid="ignore"):
        means: Floats = np.bincount(codes, values * weights, n_groups) / np.bincount(codes, weights, n_groups)
    return means


def _group_medians(values: Floats, codes: Ints, n_groups: int) -> Floats:
    order = np.argsort(values)
    narrow_codes = codes.astype(np.min_scalar_type(n_groups))  # so that the stable sort is a radix sort
    ordered = values[order[np.argsort(narrow_codes[order], kind="stable")]]
    counts = np.bincount(codes, minlength=n_groups)
    has_values = counts > 0
    starts, counts = (np.cumsum(counts) - counts)[has_values], counts[has_values]
    medians = np.full(n_groups, np.nan)
    medians[has_values] = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    return medians


class CarryForward(Step):
    """Fills a gap with the same region's last known value."""

    NAME = "carry-forward"

    def apply(self, columns: Columns, context: Context) -> Columns:
        panel = context.panel
        assert panel is not None
        return [panel.carried_forward(values) if np.isnan(values).any() else values for values in columns]
