"""Reads a table and judges its structure. Every command gets its data here."""

from composite_index.reading.load import load
from composite_index.reading.roles.declared import NOTHING_KNOWN, KnownColumns
from composite_index.reading.source import Source
from composite_index.spec.options import Options
from composite_index.structure.repeats import repeat_warnings
from composite_index.structure.totals import without_totals
from composite_index.table import Table

__all__ = ["KnownColumns", "read_table"]


def read_table(
    source: Source, options: Options, known: KnownColumns = NOTHING_KNOWN, *, expects_periods: bool = False
) -> Table:
    """Return the source's table without its totals, and with warnings about any rows that may not be regions.

    `known` is what a saved model says of the columns. `expects_periods` says that the model ranks within periods, as
    --time does, so that regions may repeat.
    """
    table = without_totals(load(source, options, known))
    warnings = repeat_warnings(
        table, reshaped=options.long is not None, expects_periods=expects_periods or bool(options.time)
    )
    return table.warned(*warnings)
