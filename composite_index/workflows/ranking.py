"""The rows and the report of any command whose result is a ranking."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from composite_index.index.scoring import Scores
from composite_index.index.standings import Standings
from composite_index.report.contents import previous_sections
from composite_index.report.document import Report, Section
from composite_index.report.ranking import index_rows, ranked
from composite_index.report.rows import Column, Rows
from composite_index.workflows.outcome import make_report
from composite_index.workflows.run import Run


def gated_ranking(
    run: Run,
    scores: Scores,
    own_sections: Callable[[], list[Section]],
    own_warnings: Sequence[str],
    added_columns: Mapping[str, Column] | None = None,
) -> tuple[Report, Callable[[], Rows]]:
    """Hold an index against any `--previous` result, and return its report and its rows."""
    in_order = partial(index_rows, scores, run.options.scores, added_columns)
    warnings = [*scores.table.warnings, *own_warnings]
    return gated(run, "Composite index", scores, in_order, own_sections, warnings, scores.titles)


def gated(
    run: Run,
    subject: str,
    scores: Standings,
    in_input_order: Callable[[], Rows],
    own_sections: Callable[[], list[Section]],
    own_warnings: Sequence[str],
    titles: Mapping[str, str] | None = None,
) -> tuple[Report, Callable[[], Rows]]:
    """Do the same for any ranking."""
    options = run.options
    warnings = list(own_warnings)
    comparison = None
    if options.previous is not None:
        from composite_index.workflows.previous import gate

        comparison = gate(run, options.previous, scores)
        if comparison is None and options.output and os.path.isfile(options.output):
            warnings.append(
                f"Nothing was compared: {options.output} exists, but --previous {options.previous} does not."
            )

    def sections() -> list[Section]:
        if options.previous is None:
            return own_sections()
        return own_sections() + previous_sections(comparison)

    @cache
    def rows() -> Rows:
        return ranked(in_input_order(), scores) if options.sort else in_input_order()

    def ranking() -> Rows:
        return ranked(rows(), scores, latest_first=True)

    return make_report(run, subject, scores.table.source, sections, warnings, ranking, titles, scores), rows
