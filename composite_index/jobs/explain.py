"""`explain`: split each score, or its change, by indicator."""

from dataclasses import replace
from functools import cache

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.errors import DataError, UsageError
from composite_index.index.gate import pairs, partners
from composite_index.index.panel import key_text, regions_of
from composite_index.index.preparation import gap_warnings
from composite_index.index.scoring import Scores
from composite_index.jobs.apply import scored
from composite_index.jobs.catalogue import Given
from composite_index.jobs.model_file import SavedModel
from composite_index.jobs.outcome import Outcome, title_of
from composite_index.names import folded, set_apart
from composite_index.phrases import counted, quoted
from composite_index.reading.source import Source, idle_options
from composite_index.report.contents import explain_sections
from composite_index.report.document import Report
from composite_index.report.ranking import ranked
from composite_index.report.rows import Rows, floats, ordinals
from composite_index.table import Table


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

    sections = cache(lambda: explain_sections(scores, saved.origin, notes, parts, chosen, of_change=since is not None))
    return Outcome(Report(title_of("Contributions", table.source), sections, warnings), lambda: rows, scores)
