"""Prepares the indicators: rates, logs, caps and missing values, in that order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrow import Floats, Ints, Mask
from composite_index.errors import DataError
from composite_index.index.model import Treatment
from composite_index.index.panel import Panel
from composite_index.index.recipe import Recipe
from composite_index.parallel import mapped
from composite_index.phrases import counted, flag, listing, quoted
from composite_index.table import Table


class Prepared(NamedTuple):
    treatments: tuple[Treatment, ...]
    columns: list[Floats]
    scorable: Mask
    filled: Ints | None  # cells filled in each row, if any may be
    gaps: dict[str, Mask]  # of the columns that had any
    capped: dict[str, int]


def derived(table: Table, treatment: Treatment) -> Floats:
    """A column as a rate and a log, if it is to be either."""
    name, values = treatment.name, table.numbers[treatment.name]
    if treatment.per:
        denominator, summary = table.numbers[treatment.per], table.summaries[treatment.per]
        if (summary.gaps or summary.low <= 0) and (bad := ~(denominator > 0) & ~np.isnan(values)).any():
            row = int(bad.argmax())
            problem = "missing" if np.isnan(denominator[row]) else f"{denominator[row]:g}"
            raise DataError(
                f"{table.place(row, treatment.per)}: the denominator for --per is {problem}, "
                "and it must be above zero. "
                "Correct it, or leave the row out with --where."
            )
        values = values / denominator
    if treatment.log:
        if table.summaries[name].low <= 0:
            row = int(np.argmax(table.numbers[name] <= 0))
            raise DataError(
                f"{table.place(row, name)}: {table.numbers[name][row]:g} has no logarithm. Take the column out of "
                "--log (--winsorize also tames a long tail), or leave the row out with --where."
            )
        values = np.log(values, out=values if treatment.per else None)
    return values


def caps_and_fills(values: Floats, recipe: Recipe, weights: Floats | None) -> tuple[Floats | None, Floats | None]:
    """Learns from `values`, which has a column of the table in each row. Caps come as lows above highs."""
    caps = fills = None
    if recipe.winsorize or recipe.missing == "median":
        last = values.shape[1] - 1 - np.count_nonzero(np.isnan(values), axis=1)
        tail = recipe.winsorize or 0.0
        places = np.array([[tail], [1 - tail], [0.5]]) * last
        needed = np.unique([np.floor(places), np.ceil(places)]).astype(int)
        ordered = np.partition(values, needed) if len(values) == 1 else np.sort(values)  # gaps go last
        below, above = (ordered[np.arange(len(values)), end(places).astype(int)] for end in (np.floor, np.ceil))
        quantiles = below + (above - below) * (places % 1)
        caps = quantiles[:2] if recipe.winsorize else None
        fills = quantiles[2] if recipe.missing == "median" else None
    if recipe.missing == "mean":
        present = ~np.isnan(values)
        capped = np.where(present, mended(values, caps, None), 0.0)
        shares = present if weights is None else present * weights
        with np.errstate(invalid="ignore"):
            fills = (capped if weights is None else capped * weights).sum(axis=1) / shares.sum(axis=1)
    return caps, fills


def mended(values: Floats, caps: Floats | None, fills: Floats | None, spare: bool = False) -> Floats:
    """`values` capped and filled. If `spare`, nobody else holds them and they may be overwritten."""
    if caps is not None:
        values, spare = np.clip(values, caps[0][:, None], caps[1][:, None], out=values if spare else None), True
    if fills is not None and (gaps := np.isnan(values)).any():
        values = values if spare else values.copy()
        np.copyto(values, fills[:, None], where=gaps)
    return values


def prepare(
    table: Table,
    treatments: Sequence[Treatment],
    missing: str,
    panel: Panel | None,
    learn: Callable[[Treatment, Floats], Treatment] | None = None,
) -> Prepared:
    """Applies the treatments. A fit passes `learn`, which adds the caps and the fill to each on the way."""

    def one(treatment: Treatment) -> tuple[Treatment, Floats, Mask | None, int]:
        values = derived(table, treatment)
        treatment = learn(treatment, values) if learn else treatment
        gaps = np.isnan(values) if table.summaries[treatment.name].gaps else None
        caps, capped = None, 0
        if treatment.caps:
            caps = np.array(treatment.caps)[:, None]
            capped = int(np.count_nonzero(values < treatment.caps[0]) + np.count_nonzero(values > treatment.caps[1]))
        fills = None if treatment.fill is None or gaps is None else np.array([treatment.fill])
        values = mended(values[None], caps, fills, spare=bool(treatment.per or treatment.log))[0]
        if missing == "previous" and panel and gaps is not None:
            values = panel.carried_forward(values)
        return treatment, values, gaps, capped

    done = list(mapped(one, treatments, table.rows))
    gaps = {treatment.name: mask for treatment, _, mask, _ in done if mask is not None}
    lacking = np.zeros(table.rows, np.int16)
    for mask in gaps.values():
        lacking += mask
    if missing == "error" and gaps:
        row = int(np.argmax(lacking > 0))
        raise DataError(
            f"{table.place(row, next(name for name, mask in gaps.items() if mask[row]))}: the value is missing, and "
            "--missing error forbids that. Fill it in, or choose --missing drop, mean or median."
        )
    filling = missing in ("mean", "median", "previous")
    scorable = lacking <= (len(done) // 2 if filling else 0)
    if missing == "previous":
        for treatment, values, _, _ in done:
            if treatment.name in gaps:
                scorable &= ~np.isnan(values)
    return Prepared(
        treatments=tuple(treatment for treatment, _, _, _ in done),
        columns=[values for _, values, _, _ in done],
        scorable=scorable,
        filled=(lacking * scorable).astype(np.int64) if filling else None,
        gaps=gaps,
        capped={treatment.name: capped for treatment, _, _, capped in done if treatment.caps},
    )


def learner(recipe: Recipe, base: Mask, weights: Floats | None) -> Callable[[Treatment, Floats], Treatment] | None:
    if not recipe.winsorize and recipe.missing not in ("mean", "median"):
        return None
    rows = slice(None) if base.all() else base

    def learn(treatment: Treatment, values: Floats) -> Treatment:
        caps, fills = caps_and_fills(values[None, rows], recipe, None if weights is None else weights[rows])
        return replace(
            treatment,
            caps=None if caps is None else (float(caps[0, 0]), float(caps[1, 0])),
            fill=None if fills is None else float(fills[0]),
        )

    return learn


def costliest_gaps(prepared: Prepared) -> str:
    """The columns that leave the most rows unscored."""
    unscored = ~prepared.scorable
    lost = {name: int(np.count_nonzero(mask & unscored)) for name, mask in prepared.gaps.items()}
    return listing((f"{name} ({lost[name]:,})" for name in sorted(lost, key=lambda name: -lost[name]) if lost[name]), 6)


def gap_warnings(table: Table, prepared: Prepared, missing: str) -> list[str]:
    warnings = []
    if prepared.filled is not None and (cells := int(prepared.filled.sum())):
        source = "the region's last known value" if missing == "previous" else f"the column's {missing}"
        rows = counted(int(np.count_nonzero(prepared.filled)), "row")
        warnings.append(f"Filled {counted(cells, 'missing cell')} in {rows} with {source}.")
    if len(unscored := np.flatnonzero(~prepared.scorable)):
        why = {"drop": "missing values", "previous": "gaps with no earlier value, or more than half missing"}
        warning = (
            f"Left {len(unscored):,} of {counted(table.rows, 'row')} unscored for "
            f"{why.get(missing, 'having more than half missing')}: "
            f"{table.row_names(unscored)}. Rows lost by column: {costliest_gaps(prepared)}."
        )
        if missing == "drop" and len(unscored) > table.rows / 5:
            worst = max(prepared.gaps, key=lambda name: np.count_nonzero(prepared.gaps[name]))
            warning += f" That is much of the table: consider {flag('exclude', worst)}, or --missing median."
        warnings.append(warning)
    return warnings


def row_weights(table: Table, name: str | None) -> Floats | None:
    if name is None:
        return None
    weights, summary = table.numbers[name], table.summaries[name]
    if summary.gaps or summary.low < 0:
        row = int(np.argmax(~(weights >= 0)))
        problem = "missing" if np.isnan(weights[row]) else f"negative ({weights[row]:g})"
        raise DataError(
            f"{table.place(row, name)}: the row weight is {problem}. Correct it, or leave the row out with --where."
        )
    if summary.high == 0:
        raise DataError(f"{table.source}: every row weight in {quoted(name)} is zero. Name another column.")
    return None if summary.low == summary.high else weights
