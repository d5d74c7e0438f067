"""Says what missing values have cost: the cells that were filled, and the rows that got no score."""

import numpy as np

from composite_index.errors import Suggestion, cure_lines
from composite_index.index.preparation import Prepared, columns_with_gaps
from composite_index.phrases import counted, listing
from composite_index.spec.index_spec import IndexSpec

MUCH_OF_THE_TABLE = 0.2  # with a larger share of the rows unscored, the warning also gives the cures


def rows_lost(prepared: Prepared) -> dict[str, int]:
    """Return how many unscored rows lack each column, costliest first."""
    unscored = ~prepared.scorable
    lost = {}
    for name, values in columns_with_gaps(prepared.context).items():
        n_rows = int(np.count_nonzero(np.isnan(values) & unscored))
        if n_rows:
            lost[name] = n_rows
    return dict(sorted(lost.items(), key=lambda item: -item[1]))


def rows_lost_listing(prepared: Prepared) -> str:
    """Return `rows_lost` for a message: `water (12), income (3)`."""
    return listing((f"{name} ({n_rows:,})" for name, n_rows in rows_lost(prepared).items()), 6)


def gap_warnings(prepared: Prepared, missing: str, spec: IndexSpec | None = None) -> list[str]:
    """Return a warning for any filled cells, and one for any unscored rows. With a `spec` to fit, add the cures."""
    warnings = []
    if prepared.filled is not None and prepared.filled.any():
        cells = counted(int(prepared.filled.sum()), "missing cell")
        rows = counted(int(np.count_nonzero(prepared.filled)), "row")
        source = "the region's last known value" if missing == "previous" else f"the column's {missing}"
        warnings.append(f"Filled {cells} in {rows} with {source}.")
    if not prepared.scorable.all():
        warnings.append(_unscored_warning(prepared, missing, spec))
    return warnings


def _unscored_warning(prepared: Prepared, missing: str, spec: IndexSpec | None) -> str:
    table = prepared.context.table
    unscored = np.flatnonzero(~prepared.scorable)
    reasons = {"drop": "missing values", "previous": "gaps with no earlier value, or more than half missing"}
    warning = (
        f"Left {len(unscored):,} of {counted(table.rows, 'row')} unscored for "
        f"{reasons.get(missing, 'having more than half missing')}: {table.row_names(unscored)}. "
        f"Rows lost by column: {rows_lost_listing(prepared)}."
    )
    if spec and missing == "drop" and len(unscored) > MUCH_OF_THE_TABLE * table.rows:
        costliest = next(iter(rows_lost(prepared)))
        cures: list[Suggestion] = [{"missing": "median"}]
        if spec.can_do_without(costliest):
            cures.insert(0, {"exclude": [costliest]})
        warning += f" That is much of the table.\n{cure_lines(cures)}"
    return warning
