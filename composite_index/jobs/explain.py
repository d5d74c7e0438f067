"""`explain`: split each score, or its change, by indicator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError, UsageError
from composite_index.index.gate import pairs, partners
from composite_index.index.panel import key_text, regions_of
from composite_index.index.preparation import gap_warnings
from composite_index.index.scoring import Scores
from composite_index.jobs.apply import model_sections, scored
from composite_index.jobs.catalogue import Given
from composite_index.jobs.model_file import SavedModel
from composite_index.jobs.outcome import Outcome, title_of
from composite_index.names import folded, set_apart
from composite_index.phrases import counted, listing, quoted
from composite_index.reading.load import Source, idle_options
from composite_index.report.document import Bars, Grid, Report, Section
from composite_index.report.rows import Rows, floats, ordinals, ranked
from composite_index.table import Table

_MOST_SHOWN = 12  # rows that match --region, as a panel's periods do


def _earlier_options(since: Source, given: Given) -> Given:
    """OLD_DATA is read as DATA is, unless an option says otherwise."""
    options = {name: value for name, value in given.items() if name not in idle_options(since)}
    return options | {name: given[f"since_{name}"] for name in ("where", "sheet", "value") if f"since_{name}" in given}


def _earlier_rows(now: Scores, before: Scores) -> Ints:
    """Each row's partner in the earlier table, or -1."""
    key = now.panel.regions.key if now.panel else regions_of(now.table, now.model.key, None, None).key
    if before.panel and len(before.panel.periods.names) > 1:
        old, new, _ = pairs(before.table, now, key)
        match = np.full(now.table.rows, -1, np.int64)
        match[new[new >= 0]] = old[new >= 0]
        return match
    regions_of(before.table, key, None, None)
    return partners(key_text(now.table, key), key_text(before.table, key))


def _rows_named(table: Table, region: str) -> Ints:
    from difflib import get_close_matches

    spellings: list[str] = []
    for same in (str, folded):
        for text in table.labels.values():
            codes, distinct = arrow.factorize(text)
            spellings += (cells := distinct.to_pylist())[:5000]
            if hits := [at for at, cell in enumerate(cells) if same(cell) == same(region)]:
                return np.flatnonzero(np.isin(codes, hits))
    near = get_close_matches(region, set(spellings), n=3)
    raise UsageError(
        f"--region: no row is named {quoted(region)}."
        + (f" Did you mean {' or '.join(map(quoted, near))}?" if near else " Type a label as the file has it.")
    )


def _region_section(scores: Scores, row: int, parts: Mapping[str, Floats], change: bool) -> Section:
    values = {name: float(column[row]) for name, column in parts.items()}
    total, title = sum(values.values()), scores.table.row_name(row)
    if np.isnan(total):
        return Section(
            title, ["It has no score to explain" + (" in one of the two tables." if change else ".")], "weights"
        )
    names = sorted(values, key=lambda name: -values[name])
    start = "its earlier index" if change else "a region at the mean on everything"
    sentence = (
        f"Index {scores.index[row]:.4f}, rank {scores.ranks[row]}: "
        f"{total:+.4f} from {scores.index[row] - total:z.4f}, which is {start}."
    )
    return Section(title, [sentence, Bars(names, [values[name] for name in names], "+.4f")], "weights")


def explain(saved: SavedModel, source: Source, given: Given, since: "Source | None" = None) -> Outcome:
    scores, notes = scored(saved, source, given)
    table, model = scores.table, scores.model
    warnings = [*table.warnings, *gap_warnings(table, scores.prepared, model.missing)]
    parts = scores.contributions()
    added = {"index": floats(scores.index), "rank": ordinals(scores.ranks)}
    if since is not None:
        before = scored(saved, since, _earlier_options(since, given))[0]
        match = _earlier_rows(scores, before)
        earlier = np.where(match < 0, np.nan, before.index[match])
        if np.isnan(earlier + scores.index).all():
            raise DataError(f"No region is scored in both {table.source} and {before.table.source}. Check --key.")
        for name, values in before.contributions().items():
            parts[name] -= np.where(match < 0, np.nan, values[match])
        added |= {"index_before": floats(earlier), "change": floats(scores.index - earlier)}
        warnings += [
            f"In {before.table.source}: {warning}" for warning in before.table.warnings if warning not in warnings
        ]
        if len(new := np.flatnonzero(np.isnan(earlier) & (scores.ranks > 0))):
            warnings.append(f"No earlier score for {counted(len(new), 'row')}, so no change: {table.row_names(new)}.")
        lost = np.flatnonzero(np.bincount(match + 1, minlength=before.table.rows + 1)[1:] == 0)
        if len(lost) and not (before.panel and len(before.panel.periods.names) > 1):
            warnings.append(f"Only in {before.table.source}: {before.table.row_names(lost)}.")
    rows = Rows(table, added | dict(zip(set_apart(parts, added), map(floats, parts.values()), strict=True)))
    chosen = _rows_named(table, given["region"]) if "region" in given else None
    if "sort" in given:
        rows = ranked(rows, scores)
    if chosen is not None:
        rows = replace(rows, order=chosen if rows.order is None else rows.order[np.isin(rows.order, chosen)])

    def averages() -> Floats:
        return np.array([[np.nanmean(values), np.nanmean(np.abs(values))] for values in parts.values()])

    def sections() -> list[Section]:
        if chosen is not None:
            shown = [_region_section(scores, int(row), parts, since is not None) for row in chosen[:_MOST_SHOWN]]
            rest = listing(map(table.row_name, chosen[_MOST_SHOWN:][:8]), total=len(chosen[_MOST_SHOWN:]))
            return shown + [Section("Not Shown", [f"{rest}. Add -o FILE for them all."], "weights")] * bool(rest)
        sums = "its change in the index" if since is not None else f"its index less {model.scale.offset:z.6g}"
        grid = Grid("Indicator", list(parts), ["Mean", "Mean size"], averages(), ".4f")
        return [
            *model_sections(saved, scores, notes),
            Section("Contributions", [f"A region's contributions sum to {sums}.", grid], "weights"),
        ]

    def data() -> dict[str, Any]:
        return {
            "indicators": list(parts),
            "offset": model.scale.offset,
            "mean_contributions": dict(zip(parts, averages()[:, 0], strict=True)),
            "regions": [
                {"region": table.row_name(row), "contributions": {name: values[row] for name, values in parts.items()}}
                for row in (() if chosen is None else chosen)
            ],
        }

    return Outcome(Report(title_of("Contributions", table.source), sections, data, warnings), lambda: rows, scores)
