"""`explain`: split each score, or its change, by indicator."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.analysis.contributions import contributions
from composite_index.analysis.movers import Change, change_since
from composite_index.arrays import Floats, Ints
from composite_index.errors import CindexError, DataError, UsageError
from composite_index.index.gaps import gap_warnings
from composite_index.index.model_file import SavedModel
from composite_index.index.scoring import Scores
from composite_index.monitoring.matching import earlier_rows, pair_rows, region_key, spans_periods
from composite_index.names import folded, set_apart
from composite_index.phrases import counted, quoted
from composite_index.reading.source import Input, close_source, idle_options, open_input
from composite_index.report.contents import explain_sections
from composite_index.report.document import Section
from composite_index.report.ranking import index_rows, ranked
from composite_index.report.rows import Column, Rows, floats, ordinals
from composite_index.report.topics.movers import ends_section, movers_section
from composite_index.spec.options import OPTIONS, Options
from composite_index.table import Table
from composite_index.workflows.apply import score_source
from composite_index.workflows.outcome import Outcome, make_report
from composite_index.workflows.run import Run
from composite_index.workflows.same_regions import refuse_moved_names

MOST_NAMES_COMPARED = 5_000  # of each label column, for a suggestion; difflib is slow on more


def explain(run: Run) -> Outcome:
    """Score the rows with the run's model, and split each score, or its change since an older table."""
    saved, options = run.saved, run.options
    assert saved is not None
    scores, notes = score_source(saved, run.source, options)
    table = scores.table
    warnings = [*table.warnings, *gap_warnings(scores.prepared, scores.model.missing)]
    columns = {"index": floats(scores.index), "rank": ordinals(scores.ranks)}
    change = None
    if options.since is not None or options.since_years is not None:
        change, more_warnings = _compare(run, scores, warnings)
        warnings += more_warnings
        columns |= {"index_before": floats(change.index_before), "change": floats(change.difference)}
    parts = change.parts() if change else contributions(scores)
    columns |= dict(zip(set_apart(parts, columns), map(floats, parts.values()), strict=True))

    chosen = None if options.region is None else _rows_named(table, options.region)
    rows = _ordered(Rows(table, columns), scores, options.sort, chosen)

    def ranking() -> Rows:
        return ranked(index_rows(scores, more=_change_columns(change)), scores, latest_first=True)

    def sections() -> list[Section]:
        if chosen is not None:
            from composite_index.report.topics.cards import card_sections

            return card_sections(scores, ranking(), parts, chosen, change)
        on_average = explain_sections(scores, saved.origin, notes, parts, of_change=change is not None)
        return [*on_average, ends_section(scores), movers_section(scores, change)]

    report = make_report(run, "Contributions", table.source, sections, warnings, ranking, scores.titles, scores)
    return Outcome(run, replace(report, change=change, chosen=chosen), lambda: rows, scores)


def _compare(run: Run, scores: Scores, known_warnings: Sequence[str]) -> tuple[Change, list[str]]:
    """Return the change since the older table, and the warnings that the comparison adds."""
    saved, options, table = run.saved, run.options, scores.table
    assert saved is not None
    source = run.source if options.since is None else open_input(options.since)
    try:
        earlier = _score_earlier(saved, source, options)
    finally:
        close_source(source)
    earlier = _as_spelled_now(earlier, table)
    partners = earlier_rows(scores, earlier)
    refuse_moved_names(run, earlier.table, scores, pair_rows(earlier.table, scores, region_key(scores)))
    change = change_since(scores, earlier, partners)
    if np.isnan(change.difference).all():
        raise DataError(f"No region is scored in both {table.source} and {earlier.table.source}. Check --key.")
    return change, _comparison_warnings(scores, earlier, partners, change.index_before, known_warnings)


def _change_columns(change: Change | None) -> dict[str, Column]:
    """What the report's ranking shows of a change."""
    if change is None:
        return {}
    return {
        "change": floats(change.difference),
        "index_before": floats(change.index_before),
        "rank_before": ordinals(change.ranks_before),
    }


def _score_earlier(saved: SavedModel, source: Input, options: Options) -> Scores:
    """OLD_DATA is read as DATA is, unless an option says otherwise."""
    own = {name.removeprefix("since_"): value for name, value in options.values.items() if name.startswith("since_")}
    try:
        return score_source(saved, source, options.without(idle_options(source)).replace(**own))[0]
    except CindexError as error:
        error.suggestions = [
            {f"since_{name}" if f"since_{name}" in OPTIONS else name: value for name, value in suggestion.items()}
            for suggestion in error.suggestions
        ]
        raise


def _as_spelled_now(earlier: Scores, table: Table) -> Scores:
    """A joined table takes its spellings from whichever source has a place first, which may differ between the two."""
    if table.join is None and earlier.table.join is None:
        return earlier
    from composite_index.reading.spellings.forms import spelled_as

    context = earlier.prepared.context._replace(table=spelled_as(earlier.table, table))
    return replace(earlier, prepared=earlier.prepared._replace(context=context))


def _comparison_warnings(
    scores: Scores, earlier: Scores, partners: Ints, index_before: Floats, already: Sequence[str]
) -> list[str]:
    source = earlier.table.source
    warnings = [f"In {source}: {warning}" for warning in earlier.table.warnings if warning not in already]
    new = np.flatnonzero(np.isnan(index_before) & (scores.ranks > 0))
    if len(new):
        names = scores.table.row_names(new)
        warnings.append(f"No earlier score for {counted(len(new), 'row')}, so no change: {names}.")
    if not np.nanmax(np.abs(scores.index - index_before)):
        warnings.append(
            f"No score differs from that in {source}. Check --since, or add --since-years or --since-where."
        )
    unmatched = np.ones(earlier.table.rows, bool)
    unmatched[partners[partners >= 0]] = False
    if unmatched.any() and not spans_periods(earlier):
        warnings.append(f"Only in {source}: {earlier.table.row_names(np.flatnonzero(unmatched))}.")
    return warnings


def _ordered(rows: Rows, scores: Scores, sort: bool, chosen: Ints | None) -> Rows:
    if sort:
        rows = ranked(rows, scores)
    if chosen is None:
        return rows
    return replace(rows, order=chosen if rows.order is None else rows.order[np.isin(rows.order, chosen)])


def _rows_named(table: Table, region: str) -> Ints:
    """The rows with this label: spelled exactly or, failing that, but for case and spacing."""
    from difflib import get_close_matches

    known_names: set[str] = set()
    spellings: tuple[Callable[[str], str], ...] = (str, folded)
    for spelling in spellings:
        for labels in table.labels.values():
            codes, distinct = arrow.factorize(labels)
            names = distinct.to_pylist()
            matches = [code for code, name in enumerate(names) if spelling(name) == spelling(region)]
            if matches:
                return np.flatnonzero(np.isin(codes, matches))
            known_names.update(names[:MOST_NAMES_COMPARED])
    nearest = get_close_matches(region, known_names, n=3)
    hint = f"Did you mean {' or '.join(map(quoted, nearest))}?" if nearest else "Type a label as the file has it."
    raise UsageError(f"--region: no row is named {quoted(region)}. {hint}", *({"region": name} for name in nearest))
