"""The correlation matrix, and how much of it the retained components account for."""

from collections.abc import Sequence

import numpy as np

from composite_index.analysis.components import Analysis
from composite_index.arrays import Floats
from composite_index.phrases import counted
from composite_index.report.document import ByName, Item, Section, Topic
from composite_index.report.grid import Grid
from composite_index.stats.diagnostics import Undefined

MOST_COLUMNS_WHOLE = 20  # a matrix of this size wraps into two blocks of a page
COLUMNS_OF_A_CUT_MATRIX = 10  # a larger one gets a single block, as a sample of it


def _square_grid(names: Sequence[str], matrix: Floats) -> Grid:
    """Columns are numbered, since names would make the table many times as wide."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    rows = [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]
    most_columns = MOST_COLUMNS_WHOLE if len(names) <= MOST_COLUMNS_WHOLE else COLUMNS_OF_A_CUT_MATRIX
    return Grid("Variable", rows, numbers, matrix, most_columns=most_columns)


def communalities_section(analysis: Analysis) -> Section:
    """The share of each indicator's variance that the retained components hold, beside its own KMO."""
    columns = {"Communality": analysis.communalities}
    if not isinstance(analysis.kmo, Undefined):
        columns["KMO"] = analysis.kmo.each
    grid = Grid("Variable", analysis.names, list(columns), np.column_stack(list(columns.values())))
    data = {"communalities": ByName(analysis.names, columns["Communality"])}
    return Section("Communalities", Topic.DIAGNOSTICS, [grid], data)


def correlation_section(analysis: Analysis) -> Section:
    """The correlations, also where it was the covariances that were analysed."""
    names, matrix = analysis.names, analysis.moments.correlation
    data = {"correlation": ByName(names, matrix)}
    return Section("Correlation Matrix", Topic.DIAGNOSTICS, [_square_grid(names, matrix)], data)


def reproduced_section(analysis: Analysis) -> Section:
    """The matrix that the retained components alone would give."""
    names, matrix = analysis.names, analysis.reproduced
    items: list[Item] = [
        f"From the {counted(analysis.retention.count, 'retained component')} alone: the partition matrix.",
        _square_grid(names, matrix),
    ]
    title = f"Reproduced {analysis.matrix.capitalize()} Matrix"
    return Section(title, Topic.DIAGNOSTICS, items, {"reproduced": ByName(names, matrix)})


def residuals_section(analysis: Analysis) -> Section:
    """What the retained components leave of the matrix."""
    names, matrix = analysis.names, analysis.residuals
    items: list[Item] = ["The observed matrix less the reproduced one.", _square_grid(names, matrix)]
    return Section("Residuals", Topic.DIAGNOSTICS, items, {"residuals": ByName(names, matrix)})
