"""`build`: fit an index and score the rows."""

import os
from collections.abc import Callable, Mapping
from functools import cache

from composite_index.index.fitting import Fit, fit
from composite_index.index.gate import Comparison
from composite_index.index.panel import regions_of
from composite_index.index.scoring import Scores
from composite_index.jobs import settings
from composite_index.jobs.catalogue import Given
from composite_index.jobs.outcome import Outcome, read_table, title_of
from composite_index.reading.source import Data, Source
from composite_index.report.contents import build_sections, previous_sections
from composite_index.report.document import Report, Section
from composite_index.report.ranking import index_rows, ranked
from composite_index.report.rows import Column, Rows


def fitted(source: Source, given: Given) -> Fit:
    recipe = settings.recipe_of(given)
    return fit(read_table(source, given), recipe)


def ranking_outcome(
    scores: Scores,
    own_sections: Callable[[], list[Section]],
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
            return own_sections()
        return [*own_sections(), *previous_sections(comparison)]

    @cache
    def rows() -> Rows:
        found = index_rows(scores, "scores" in given, more)
        return ranked(found, scores) if "sort" in given else found

    if previous is not None and not comparison and os.path.isfile(given.get("output", "")):
        warnings = [*warnings, f"Nothing was compared: {given['output']} exists, but --previous {previous} does not."]
    title = title_of("Composite index", scores.table.source)
    report = Report(title, cache(sections), [*scores.table.warnings, *warnings], lambda: ranked(rows(), scores, True))
    return Outcome(report, rows, scores)


def build(source: Source, given: Given, previous: "Data | None" = None) -> tuple[Outcome, Fit]:
    settings.limits_of(given)
    found = fitted(source, given)
    if "save_model" in given:
        found.require_directions("--save-model")
    if found.model.key and not found.scores.panel and previous is None:
        regions_of(found.sample.table, found.model.key, None, None)  # a model must not keep a key that can't work
    return ranking_outcome(found.scores, lambda: build_sections(found), found.warnings, given, previous), found
