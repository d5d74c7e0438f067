"""`rollup`: sum up a result for the larger areas that its regions lie in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from composite_index import arrow
from composite_index.analysis.rollup import Areas, GroupSummary, outer_tenths, summarise_groups
from composite_index.arrays import Floats, Ints, Mask
from composite_index.errors import DataError, UsageError
from composite_index.index.classes import fit_cuts
from composite_index.index.panel import Panel, Periods, groups_of
from composite_index.index.ranking import with_ties_restored
from composite_index.index.standings import Grading
from composite_index.names import find_many
from composite_index.phrases import counted, flag, listing, quoted
from composite_index.reading.source import Source, Sources
from composite_index.report.contents import rollup_sections
from composite_index.report.ranking import standing_columns, with_kept
from composite_index.report.rows import Column, Rows, figures, floats
from composite_index.spec.compiling import class_spec
from composite_index.spec.options import Options
from composite_index.structure.areas import check_areas, check_shared
from composite_index.structure.parts import SCORED_SHARE, read_parts
from composite_index.structure.size import headed_as_population
from composite_index.table import Table, first_rows, group_codes, summarise_all
from composite_index.workflows.outcome import Outcome
from composite_index.workflows.ranking import gated
from composite_index.workflows.run import Run
from composite_index.workflows.stops import looking_ahead

POPULATION = "population"  # the result's column
MOST_NAMED = 6  # areas, in a warning


def rollup(run: Run) -> Outcome:
    """Give each larger area the mean of its regions' scores, and rank the areas."""
    options, source = run.options, run.source
    if not options.by:
        raise UsageError("rollup needs --by, the label that names the larger areas.")
    if isinstance(source, Sources) or len(options.sheet) > 1:
        raise UsageError("rollup reads one result. Give one file, with no name and at most one --sheet.")
    class_spec(options)  # bad usage is refused before a long file is read
    parts, score, by, groups = looking_ahead(partial(_read_grouped, source), source, options)

    scores = parts.numbers[score]
    population = None if parts.population is None else parts.numbers[parts.population]
    periods = Periods.of(parts, parts.period).codes if parts.period else None
    if periods is not None:
        groups = group_codes([groups, periods], parts.rows)
    summary = summarise_groups(scores, groups, int(groups.max()) + 1, population, parts.numbers.get(SCORED_SHARE))
    if np.isnan(summary.mean).all():
        raise DataError(f"{parts.source}: no row with any population has a {quoted(score)}. Check --score and --where.")

    table = _table_of_areas(parts, groups, by, options, None if population is None else summary.population)
    panel = Panel.of(table, parts.period, by) if parts.period else None
    n_parts = parts.rows if periods is None else int(np.bincount(periods).max())
    areas = Areas(table, with_ties_restored(summary.mean), by, parts.period, panel, n_parts)
    areas = replace(areas, classed_by=_grading(areas, options))
    columns = standing_columns(areas) | _summary_columns(areas, summary, groups, outer_tenths(scores, periods))
    warnings = [*parts.warnings, *_warnings(parts, table, summary, options)]
    in_order = partial(Rows, table, with_kept(columns, table))
    report, rows = gated(run, "Roll-up", areas, in_order, partial(rollup_sections, areas, parts, score), warnings)
    return Outcome(run, report, rows, areas)


def _read_grouped(source: Source, options: Options) -> tuple[Table, str, tuple[str, ...], Ints]:
    """The regions, the header of their score, the labels that name an area, and each region's area."""
    parts, score = read_parts(source, options)
    by = find_many(options.by, parts.headers, "--by")
    if parts.period in by:
        by.remove(parts.period)
    if not by:
        raise UsageError("--by names only the periods. Name the label of the larger areas.")
    groups = groups_of(parts, by)
    check_areas(parts, by, groups)
    return parts, score, tuple(by), groups


def _table_of_areas(parts: Table, groups: Ints, by: Sequence[str], options: Options, people: Floats | None) -> Table:
    """Each area takes its labels, and what is kept, from its first region."""
    rows = first_rows(groups)
    copied = [name for name in find_many([*options.keep, *options.within], parts.headers, "--keep") if name not in by]
    copied = [name for name in copied if name != parts.population]
    check_shared(parts, copied, groups)
    # Over the periods too, an area keeps one spelling.
    spelled_on = rows
    if parts.period:
        area_codes = groups_of(parts, by)
        spelled_on = first_rows(area_codes)[area_codes[rows]]
    labels = {
        name: arrow.take(text, spelled_on if name in by else rows)
        for name, text in parts.labels.items()
        if name in (*by, *copied, parts.period)
    }
    kept = {name: parts.numbers[name][rows] for name in copied if name not in labels}
    if POPULATION in kept and people is not None:
        raise UsageError(f"--keep: the result has its own column {quoted(POPULATION)}. Leave that out.")
    numbers = kept if people is None else {**kept, POPULATION: people}
    return Table(
        source=parts.source,
        headers=(*labels, *numbers),
        labels=labels,
        numbers=numbers,
        summaries=summarise_all(numbers),
        indicators=(),
        records=parts.records[rows],
        locate=parts.locate,
        key=tuple(by),
        within=parts.within,
        population=None if people is None else POPULATION,
        kept=tuple(kept),
    )


def _grading(areas: Areas, options: Options) -> Grading:
    classes = class_spec(options)
    if classes is None:
        return Grading()
    index, population = areas.index, areas.population
    is_scored = ~np.isnan(index)
    n_distinct = len(np.unique(index[is_scored]))
    if not classes.cuts and n_distinct < classes.n_classes:
        raise DataError(
            f"{areas.table.source}: --classes {classes.n_classes} is more than the "
            f"{counted(n_distinct, 'distinct score')} of the areas. Ask for fewer classes."
        )
    cuts = fit_cuts(classes, index[is_scored], None if population is None else population[is_scored])
    return Grading(cuts, bool(classes.cuts), classes.names)


def _summary_columns(areas: Areas, summary: GroupSummary, groups: Ints, tenths: Sequence[Mask]) -> dict[str, Column]:
    columns = {"regions": arrow.from_numpy(summary.n_rows)}
    if areas.population is not None:
        columns[POPULATION] = figures(areas.population)
    columns |= {"lowest": floats(summary.lowest), "highest": floats(summary.highest)}
    for name, is_in_tenth in zip(("top_tenth", "bottom_tenth"), tenths, strict=True):
        with np.errstate(invalid="ignore"):
            columns[name] = floats(np.bincount(groups[is_in_tenth], minlength=len(summary.mean)) / summary.n_scored)
    return columns | {SCORED_SHARE: floats(summary.scored_share)}


def _warnings(parts: Table, areas: Table, summary: GroupSummary, options: Options) -> list[str]:
    warnings = []
    if parts.period and options.time is None:
        warnings.append(
            f"The rows are of several periods, so each is rolled up on its own. "
            f"Confirm it with {flag('time', parts.period)}."
        )
    unused_populations = headed_as_population(parts.unused) if parts.population is None else []
    if unused_populations:
        warnings.append(
            f"Each region counts the same, whatever its size. "
            f"To weight them, add {flag('population', unused_populations[0])}."
        )
    partly = np.flatnonzero((summary.n_scored < summary.n_rows) | (summary.scored_share < 1))
    if len(partly):
        partly = partly[np.argsort(summary.scored_share[partly], kind="stable")]
        shares = (
            f"{areas.row_name(row)} ({np.nan_to_num(summary.scored_share[row]):.1%})" for row in partly[:MOST_NAMED]
        )
        warnings.append(
            f"Some regions have no score, in {counted(len(partly), 'area')}. The share of the "
            f"{'population' if parts.population else 'regions'} that was scored: "
            f"{listing(shares, MOST_NAMED, len(partly))}."
        )
    empty = np.flatnonzero(np.isnan(summary.mean) & (summary.n_scored > 0))
    if len(empty):
        warnings.append(f"No index, since the scored regions have no population: {areas.row_names(empty)}.")
    return warnings
