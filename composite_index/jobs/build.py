"""`build`: fit an index and score the rows."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from composite_index.index.fitting import Fit, fit
from composite_index.index.gate import Comparison
from composite_index.index.panel import regions_of
from composite_index.index.scoring import Scores
from composite_index.jobs import settings
from composite_index.jobs.catalogue import Given
from composite_index.jobs.outcome import Outcome, read_table, title_of
from composite_index.reading.load import Data, Source
from composite_index.report.document import Report, Section
from composite_index.report.rows import Column, Rows, index_rows, ranked
from composite_index.report.topics.diagnostics import adequacy_data, adequacy_sections
from composite_index.report.topics.weights import fit_data, fit_sections

if TYPE_CHECKING:
    from composite_index.report.charts import Chart


class Contents(NamedTuple):
    """A report's three faces, each made on request."""

    sections: Callable[[], list[Section]]
    data: Callable[[], dict[str, Any]]
    charts: Callable[[], list["Chart"]]


def fitted(source: Source, given: Given) -> Fit:
    recipe = settings.recipe_of(given)
    return fit(read_table(source, given), recipe)


def fit_contents(found: Fit) -> Contents:
    def charts() -> list["Chart"]:
        from composite_index.report.charts import analysis_charts, index_charts

        return index_charts(found.scores) + analysis_charts(found.analysis)

    return Contents(
        lambda: fit_sections(found) + adequacy_sections(found.analysis),
        lambda: fit_data(found) | adequacy_data(found.analysis),
        charts,
    )


def ranking_outcome(
    scores: Scores,
    contents: Contents,
    warnings: list[str],
    given: Given,
    previous: "Data | None" = None,
    more: Mapping[str, Column] | None = None,
) -> Outcome:
    """The outcome of any job whose rows are a ranking, once it has passed the gate."""
    comparison: Comparison | None = None
    if previous is not None:
        from composite_index.jobs.previous import gate

        comparison = gate(previous, scores, scores.model.key, settings.limits_of(given))

    def sections() -> list[Section]:
        if previous is None:
            return contents.sections()
        from composite_index.report.topics.changes import comparison_section

        first = Section("Changes Since the Previous Result", ["There is none yet, so nothing was compared."], "changes")
        return [*contents.sections(), comparison_section(comparison) if comparison else first]

    def data() -> dict[str, Any]:
        from composite_index.report.topics.changes import comparison_data

        return contents.data() | ({"previous": comparison_data(comparison)} if comparison else {})

    @cache
    def rows() -> Rows:
        found = index_rows(scores, "scores" in given, more)
        return ranked(found, scores) if "sort" in given else found

    if previous is not None and not comparison and os.path.isfile(given.get("output", "")):
        warnings = [*warnings, f"Nothing was compared: {given['output']} exists, but --previous {previous} does not."]
    title = title_of("Composite index", scores.table.source)
    report = Report(
        title,
        cache(sections),
        data,
        [*scores.table.warnings, *warnings],
        contents.charts,
        lambda: ranked(rows(), scores, True),
    )
    return Outcome(report, rows, scores)


def build(source: Source, given: Given, previous: "Data | None" = None) -> tuple[Outcome, Fit]:
    settings.limits_of(given)
    found = fitted(source, given)
    if "save_model" in given:
        found.require_directions("--save-model")
    if found.model.key and not found.scores.panel and previous is None:
        regions_of(found.sample.table, found.model.key, None, None)  # a model must not keep a key that can't work
    return ranking_outcome(found.scores, fit_contents(found), found.warnings, given, previous), found
