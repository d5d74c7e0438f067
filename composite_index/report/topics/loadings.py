"""How the indicators relate to the components: loadings, rotated loadings and score coefficients, as SPSS has them."""

from collections.abc import Callable, Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.report.document import ByName, Chart, Item, Section, Topic
from composite_index.report.grid import Grid
from composite_index.report.topics.components import (
    MOST_COMPONENTS_SHOWN,
    component_grid,
    component_names,
    high_and_low,
)
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.rotation import Rotation
from composite_index.table import Table

SALIENT_LOADING = 0.4  # the customary size from which a loading is interpreted
MOST_COMPONENTS_DESCRIBED = 10  # later ones seldom have a meaning
MOST_NAMED = 6  # on each side of a component, so that it takes about a line


def _salient_lines(names: Sequence[str], loadings: Floats, prefix: str = "PC") -> list[str]:
    """For each component, the indicators that give it its meaning."""
    lines = []
    for number, column in enumerate(loadings.T[:MOST_COMPONENTS_DESCRIBED], 1):
        salient = high_and_low(names, column, SALIENT_LOADING, MOST_NAMED) or f"no loading reaches {SALIENT_LOADING}"
        lines.append(f"{prefix}{number}: {salient}.")
    return lines


def loadings_section(
    eigen: Eigenanalysis, count: int, table: Table | None = None, project: Callable[[int], Floats] | None = None
) -> Section:
    """The loadings of the `count` components that were kept. JSON has those of every component.

    The charts show the rows of `table` too, if there is one. `project(n)` gives their scores on the first n components.
    """
    loadings = eigen.loadings[:, :count]
    grid = component_grid(eigen.names, loadings)
    items: list[Item] = [
        "The correlation of each indicator with each retained component; SPSS prints it as the component matrix.",
        grid,
        *_salient_lines(eigen.names, loadings),
    ]

    def charts() -> list[Chart]:
        from composite_index.report.charts.components import plane_charts

        return plane_charts(eigen, table, project)

    data = {"loadings": ByName(eigen.names, eigen.loadings)}
    return Section("Loadings", Topic.LOADINGS, items, data, charts).in_brief(grid)


def rotation_section(names: Sequence[str], rotation: Rotation) -> Section:
    """The loadings, variances and score coefficients of the rotated components."""
    variances = rotation.variances
    grid = component_grid(names, rotation.loadings, "RC")
    items: list[Item] = [
        "Varimax with Kaiser's normalisation; SPSS prints it as the rotated component matrix.",
        grid,
        Grid(
            "",
            ["Variance", "Proportion", "Cumulative"],
            component_names(len(variances), "RC"),
            np.array([variances, variances / len(names), np.cumsum(variances) / len(names)]),
            [".4f", ".3f", ".3f"],
            formats_by_row=True,
            most_columns=MOST_COMPONENTS_SHOWN,
        ),
        "Score coefficients of the rotated components:",
        component_grid(names, rotation.coefficients, "RC"),
        *_salient_lines(names, rotation.loadings, "RC"),
    ]
    data = {
        "rotated_loadings": ByName(names, rotation.loadings),
        "rotated_variances": variances,
        "rotated_score_coefficients": ByName(names, rotation.coefficients),
    }
    return Section("Rotated Loadings", Topic.LOADINGS, items, data).in_brief(grid)


def coefficients_section(eigen: Eigenanalysis, count: int) -> Section:
    """The score coefficients of the `count` components that were kept."""
    coefficients = eigen.coefficients(count)
    items: list[Item] = [
        "Z-scores times these give scores with a variance of 1; "
        "SPSS prints them as the component score coefficient matrix.",
        component_grid(eigen.names, coefficients),
    ]
    data = {"score_coefficients": ByName(eigen.names, coefficients)}
    return Section("Score Coefficients", Topic.LOADINGS, items, data).only_in_full()
