"""The rows that lie furthest from the rest, by Mahalanobis distance."""

from composite_index.analysis.components import Analysis
from composite_index.phrases import counted
from composite_index.report.document import Item, Section, Topic
from composite_index.report.grid import Grid
from composite_index.stats.diagnostics import Undefined
from composite_index.table import Table

# A large table with heavy tails has thousands of outliers, and only the furthest are worth a look.
MOST_PRINTED = 10
MOST_IN_JSON = 100


def outliers_section(analysis: Analysis, table: Table) -> Section:
    """The rows of `table` that pass the limit, furthest first."""
    limit, outliers = analysis.outlier_limit, analysis.outliers
    names = [table.row_name(row) for row in outliers[:MOST_IN_JSON]]
    distances = [analysis.distances[row] for row in outliers[:MOST_IN_JSON]]
    items: list[Item] = []
    if isinstance(limit, Undefined):
        items.append(f"Mahalanobis distances tell nothing: {limit.reason}.")
    else:
        items.append(
            f"Mahalanobis distances: {counted(len(outliers), 'row')} past {limit:.2f}, "
            "which a normal table of this size passes one time in twenty."
        )
    if names:
        values = [[distance] for distance in distances[:MOST_PRINTED]]
        items.append(Grid("Furthest", names[:MOST_PRINTED], ["Distance"], values, ".2f"))
    data = {
        "limit": None if isinstance(limit, Undefined) else limit,
        "count": len(outliers),
        "furthest": [{"row": name, "distance": distance} for name, distance in zip(names, distances, strict=True)],
    }
    return Section("Outlying Rows", Topic.DIAGNOSTICS, items, {"outliers": data})
