"""The charts of a component analysis: the scree plot, and the plane of the first two components."""

from collections.abc import Callable
from functools import partial

import numpy as np

from composite_index.arrays import Floats
from composite_index.report.charts.plots.components import Loadings, Points, needs_key, plane_plot, scree_plot
from composite_index.report.charts.plotted import Plotted
from composite_index.report.charts.selection import MOST_NAMED, point_namer, thinned
from composite_index.report.document import Chart
from composite_index.stats.eigen import Eigenanalysis
from composite_index.table import Table

MOST_EIGENVALUES = 40  # the elbow usually comes long before this
DROPPED_EIGENVALUES = 5  # are drawn after those kept, however many those are
MOST_BIPLOT_LOADINGS = 12  # more would hide the scores beneath them
MOST_IN_KEY = 20  # long names that fit under the plane on a printed page
PLANE_COMPONENTS = 2


def scree_chart(eigen: Eigenanalysis, count: int) -> Chart:
    """The eigenvalues, of which the first `count` were kept."""
    caption = "Filled points are the retained components; the dashed line is the mean eigenvalue."
    n_drawn = max(MOST_EIGENVALUES, count + DROPPED_EIGENVALUES)
    if n_drawn < len(eigen.values):
        share = eigen.cumulative[n_drawn - 1]
        caption += f" The first {n_drawn:,} of {len(eigen.values):,} are drawn, with {share:.1%} of the variance."
    draw = Plotted(scree_plot(eigen.values[:n_drawn], count, float(eigen.values.mean())))
    return Chart("scree", "Scree plot", caption, draw)


def _longest_loadings(eigen: Eigenanalysis, most: int) -> Loadings:
    tips = eigen.loadings[:, :PLANE_COMPONENTS]
    longest = np.argsort(-np.hypot(*tips.T), kind="stable")[:most]
    if needs_key([eigen.names[position] for position in longest]):
        longest = longest[:MOST_IN_KEY]
    return Loadings(tips[longest], [eigen.names[position] for position in longest])


def plane_charts(eigen: Eigenanalysis, table: Table | None, project: Callable[[int], Floats] | None) -> list[Chart]:
    """The loading plot and, if there is a table of rows, the score plot and the biplot.

    `project(n)` gives the rows' scores on the first n components. A saved model of one component has no plane.
    """
    if eigen.vectors.shape[1] < PLANE_COMPONENTS:
        return []
    plane = partial(plane_plot, f"PC1 ({eigen.proportion[0]:.1%})", f"PC2 ({eigen.proportion[1]:.1%})")
    loadings = _longest_loadings(eigen, MOST_NAMED)
    caption = "Each indicator's correlation with the first two components. Names are left off where they would collide."
    if len(loadings.names) < len(eigen.names):
        caption += f" The {len(loadings.names)} longest of {len(eigen.names):,} are drawn."
    loading_plot = Chart("loadings", "Loading plot", caption, Plotted(plane(loadings=loadings)))
    if table is None or project is None:
        return [loading_plot]

    scores = project(PLANE_COMPONENTS)
    rows, thinning = thinned(np.hypot(scores[0], scores[1]))
    if not len(rows):  # every row has a gap
        return [loading_plot]
    points = Points(scores[:, rows].T, point_namer(table, rows))
    score_plot = Chart(
        "scores",
        "Score plot",
        f"Each row on the first two components, with the outermost named.{thinning}",
        Plotted(plane(points=points)),
    )
    biplot = Chart(
        "biplot",
        "Biplot",
        f"The scores, with up to {MOST_BIPLOT_LOADINGS} of the longest loadings stretched over them.{thinning}",
        Plotted(plane(points=points, loadings=_longest_loadings(eigen, MOST_BIPLOT_LOADINGS))),
    )
    return [loading_plot, score_plot, biplot]
