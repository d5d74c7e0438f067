"""Prepares the indicators: rates, logs, caps and missing values, in that order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.index.model import Treatment
from composite_index.index.panel import Panel
from composite_index.index.recipe import Recipe
from composite_index.parallel import map_in_threads
from composite_index.phrases import counted, flag, listing, quoted
from composite_index.table import Table


class Prepared(NamedTuple):
    treatments: tuple[Treatment, ...]
    columns: list[Floats]
    scorable: Mask
    filled: NDArray[np.int16] | None  # cells filled in each row, if any may be
    gappy: dict[str, Floats]  # the raw columns that have gaps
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


def count_capped(values: Floats, treatment: Treatment) -> int:
    low, high = treatment.caps or (-np.inf, np.inf)
    return int(np.count_nonzero(values < low) + np.count_nonzero(values > high))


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

    gappy = {each.name: table.numbers[each.name] for each in treatments if table.summaries[each.name].gaps}

    def one(treatment: Treatment) -> tuple[Treatment, Floats, int]:
        values = derived(table, treatment)
        treatment = learn(treatment, values) if learn else treatment
        capped = count_capped(values, treatment) if treatment.caps else 0
        caps = np.array(treatment.caps)[:, None] if treatment.caps else None
        fills = np.array([treatment.fill]) if treatment.fill is not None and treatment.name in gappy else None
        values = mended(values[None], caps, fills, spare=bool(treatment.per or treatment.log))[0]
        if missing == "previous" and panel and treatment.name in gappy:
            values = panel.carried_forward(values)
        return treatment, values, capped

    done = list(map_in_threads(one, treatments, table.rows))
    lacking = np.zeros(table.rows, np.int16)
    for values in gappy.values():
        lacking += np.isnan(values)
    if missing == "error" and gappy:
        row = int(np.argmax(lacking > 0))
        name = next(name for name, values in gappy.items() if np.isnan(values[row]))
        raise DataError(
            f"{table.place(row, name)}: the value is missing, and --missing error forbids that. "
            "Fill it in, or build with --missing drop, mean or median."
        )
    filling = missing in ("mean", "median", "previous")
    scorable = lacking <= (len(done) // 2 if filling else 0)
    if missing == "previous":
        for _, values, _ in done:
            scorable &= ~np.isnan(values)
    return Prepared(
        treatments=tuple(treatment for treatment, _, _ in done),
        columns=[values for _, values, _ in done],
        scorable=scorable,
        filled=lacking * scorable if filling else None,
        gappy=gappy,
        capped={treatment.name: capped for treatment, _, capped in done if treatment.caps},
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


def rows_lost(prepared: Prepared) -> dict[str, int]:
    """How many unscored rows lack each column, costliest first."""
    unscored = ~prepared.scorable
    lost = {name: int(np.count_nonzero(np.isnan(values) & unscored)) for name, values in prepared.gappy.items()}
    return {name: lost[name] for name in sorted(lost, key=lambda name: -lost[name]) if lost[name]}


def tallied(lost: dict[str, int]) -> str:
    return listing((f"{name} ({rows:,})" for name, rows in lost.items()), 6)


def gap_warnings(table: Table, prepared: Prepared, missing: str, fitting: bool = False) -> list[str]:
    warnings = []
    if prepared.filled is not None and (cells := int(prepared.filled.sum())):
        source = "the region's last known value" if missing == "previous" else f"the column's {missing}"
        rows = counted(int(np.count_nonzero(prepared.filled)), "row")
        warnings.append(f"Filled {counted(cells, 'missing cell')} in {rows} with {source}.")
    if len(unscored := np.flatnonzero(~prepared.scorable)):
        lost = rows_lost(prepared)
        why = {"drop": "missing values", "previous": "gaps with no earlier value, or more than half missing"}
        warning = (
            f"Left {len(unscored):,} of {counted(table.rows, 'row')} unscored for "
            f"{why.get(missing, 'having more than half missing')}: "
            f"{table.row_names(unscored)}. Rows lost by column: {tallied(lost)}."
        )
        if fitting and missing == "drop" and len(unscored) > table.rows / 5:
            warning += f" That is much of the table: consider {flag('exclude', next(iter(lost)))}, or --missing median."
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
