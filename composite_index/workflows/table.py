"""`table`: write the labels and the indicators as they were read."""

from functools import partial

from composite_index.report.contents import table_sections
from composite_index.report.rows import Rows, figures
from composite_index.structure.table import read_table
from composite_index.workflows.outcome import Outcome, make_report
from composite_index.workflows.run import Run
from composite_index.workflows.stops import looking_ahead


def table(run: Run) -> Outcome:
    """Read a table as `build` would, and hand it back tidy."""
    tidy = looking_ahead(partial(read_table, run.source), run.source, run.options)
    if tidy.categories:
        from composite_index.index.categories import with_dummies

        tidy = with_dummies(tidy)
    # Besides the indicators, the numbers are the denominators that an indicator sheet names.
    rows = Rows(tidy, {name: figures(values) for name, values in tidy.numbers.items()})
    report = make_report(run, "Table", tidy.source, partial(table_sections, tidy), tidy.warnings)
    return Outcome(run, report, lambda: rows, None)
