"""The eigenvalues and eigenvectors, laid out as Minitab prints them."""

import numpy as np

from composite_index.phrases import counted
from composite_index.report.document import ByName, Chart, Item, Section, Topic
from composite_index.report.grid import Bars, Grid
from composite_index.report.topics.components import MOST_COMPONENTS_SHOWN, component_grid, component_names
from composite_index.stats.eigen import Eigenanalysis

FEWEST_COMPONENTS_SHOWN = 8  # of a wide table; enough to see the elbow
DROPPED_COMPONENTS_SHOWN = 2  # so that a reader sees what just missed the cut
MOST_BARS = 12  # later eigenvalues are too small to draw in characters
TINY_EIGENVALUE = 0.01  # a covariance matrix in small units, which four decimals would print as zeros


def _components_shown(total: int, count: int) -> int:
    """All the components if they fit a page, and otherwise those kept and a few more."""
    if total <= MOST_COMPONENTS_SHOWN:
        return total
    return min(MOST_COMPONENTS_SHOWN, max(FEWEST_COMPONENTS_SHOWN, count + DROPPED_COMPONENTS_SHOWN))


def eigenanalysis_section(eigen: Eigenanalysis, count: int, matrix: str = "correlation") -> Section:
    """The eigenanalysis of a correlation or covariance `matrix`, of which `count` components were kept."""
    names = component_names(len(eigen.values))
    n_shown = _components_shown(len(names), count)
    n_bars = min(n_shown, MOST_BARS)
    eigenvalue_format = ".4e" if eigen.values[0] < TINY_EIGENVALUE else ".4f"
    eigenvalues = Grid(
        "",
        ["Eigenvalue", "Proportion", "Cumulative"],
        names,
        np.array([eigen.values, eigen.proportion, eigen.cumulative]),
        [eigenvalue_format, ".3f", ".3f"],
        formats_by_row=True,
        most_columns=n_shown,
    )
    items: list[Item] = [
        eigenvalues,
        Bars(names[:n_bars], eigen.values[:n_bars].tolist(), ".2f", repeats_table=True, highlighted=count),
        "Eigenvectors, of unit length, as Minitab, Stata and R's prcomp print them:",
        component_grid(eigen.names, eigen.vectors, most_columns=n_shown),
    ]
    kept = (
        f"Kept {count} of {counted(len(names), 'component')}, with {eigen.cumulative[count - 1]:.1%} of the variance."
    )
    data = {
        "indicators": eigen.names,
        "eigenvalues": eigen.values,
        "proportion": eigen.proportion,
        "cumulative": eigen.cumulative,
        "retained": count,
        "eigenvectors": ByName(eigen.names, eigen.vectors),
    }

    def charts() -> list[Chart]:
        from composite_index.report.charts.components import scree_chart

        return [scree_chart(eigen, count)]

    title = f"Eigenanalysis of the {matrix.capitalize()} Matrix"
    return Section(title, Topic.EIGENANALYSIS, items, data, charts).in_brief(eigenvalues, kept)
