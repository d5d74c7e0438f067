"""Which charts a report has, and what each shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.analysis import Analysis
from composite_index.index.robustness import Robustness
from composite_index.index.scoring import Scores
from composite_index.report import drawing
from composite_index.report.rows import telling_label
from composite_index.report.topics.weights import trend
from composite_index.stats.diagnostics import Undefined
from composite_index.stats.eigen import Eigenanalysis
from composite_index.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 3_500
MOST_NAMED = 60


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    topic: str  # the report's sections that it stands beside
    draw: Callable[[], "Figure"]


def _namer(table: Table, rows: Ints, without: str | None = None) -> Callable[[int], str]:
    if (label := telling_label(table, without)) is None:
        return lambda at: table.row_name(rows[at])
    return lambda at: str(table.labels[label][int(rows[at])].as_py())


def _thinned(sizes: Floats) -> tuple[Ints, str]:
    """The rows to plot: all that have a size or, of very many, the largest and an even spread."""
    rows = np.flatnonzero(~np.isnan(sizes))
    if len(rows) <= MOST_POINTS:
        return rows, ""
    furthest = rows[np.argpartition(-sizes[rows], 200)[:200]]
    kept = np.union1d(furthest, rows[:: len(rows) // 2000 + 1])
    return kept, f" Of {len(rows):,} rows, the 200 furthest and an even spread of {len(kept) - 200:,} are drawn."


def component_charts(eigen: Eigenanalysis, count: int, table: Table | None, scores: Floats | None) -> list[Chart]:
    """`scores` are those of the first two components."""
    charts = [
        Chart(
            "scree",
            "Scree plot",
            "Filled points are the retained components; the dashed line is the mean eigenvalue.",
            "eigenanalysis",
            lambda: drawing.scree(eigen.values[:40], count, float(eigen.values.mean())),
        )
    ]
    if eigen.vectors.shape[1] < 2:
        return charts
    axes = [f"PC{at + 1} ({eigen.proportion[at]:.1%})" for at in (0, 1)]
    longest = np.argsort(-np.hypot(*eigen.loadings[:, :2].T), kind="stable")[:MOST_NAMED]
    arrows, names = eigen.loadings[longest, :2], [eigen.names[at] for at in longest]
    some = f" The {len(names)} longest of {len(eigen.names):,} are drawn." * (len(names) < len(eigen.names))
    charts.append(
        Chart(
            "loadings",
            "Loading plot",
            "Each indicator's correlation with the first two components. "
            f"Names are left off where they would collide.{some}",
            "loadings",
            lambda: drawing.plane(axes, arrows=arrows, arrow_names=names),
        )
    )
    if table is not None and scores is not None:
        rows, thinned = _thinned(np.hypot(scores[0], scores[1]))
        points, namer = scores[:, rows].T, _namer(table, rows)
        charts += [
            Chart(
                "scores",
                "Score plot",
                f"Each row on the first two components, with the outermost named.{thinned}",
                "loadings",
                lambda: drawing.plane(axes, points, namer),
            ),
            Chart(
                "biplot",
                "Biplot",
                f"The scores, with up to 12 of the longest loadings stretched over them.{thinned}",
                "loadings",
                lambda: drawing.plane(axes, points, namer, arrows[:12], names[:12]),
            ),
        ]
    return charts


def analysis_charts(analysis: Analysis) -> list[Chart]:
    sample, names = analysis.sample, analysis.names[:MOST_NAMED]
    charts = component_charts(
        analysis.eigen,
        analysis.retention.count,
        sample.table if sample else None,
        analysis.scores(2) if sample else None,
    )
    if sample and not isinstance(limit := analysis.outlier_limit, Undefined):
        rows, thinned = _thinned(analysis.distances)
        caption = (
            "Each row's Mahalanobis distance. "
            f"A normal table of this size passes the dashed line one time in twenty.{thinned}"
        )
        charts.append(
            Chart(
                "outliers",
                "Outlier plot",
                caption,
                "diagnostics",
                lambda: drawing.outliers(rows + 1, analysis.distances[rows], limit, _namer(sample.table, rows)),
            )
        )
    caption = (
        "Blue is positive and red negative."
        + f" The first {len(names)} of {len(analysis.names):,} indicators are drawn."
        * (len(names) < len(analysis.names))
    )
    correlation = analysis.moments.correlation[: len(names), : len(names)]
    return [
        *charts,
        Chart("correlations", "Correlations", caption, "diagnostics", lambda: drawing.heat_map(correlation, names)),
    ]


def index_charts(scores: Scores) -> list[Chart]:
    model = scores.model
    heaviest = np.argsort(-np.abs(model.weights), kind="stable")[:MOST_NAMED]
    caption = (
        "Blue raises the index and orange lowers it."
        + f" The {len(heaviest)} largest of {len(model.names):,} are drawn." * (len(heaviest) < len(model.names))
    )
    charts = [
        Chart(
            "weights",
            "Weights",
            caption,
            "weights",
            lambda: drawing.bars([model.names[at] for at in heaviest], model.weights[heaviest]),
        )
    ]
    if panel := scores.panel:
        last = np.flatnonzero((panel.periods.codes == panel.periods.codes[scores.ranks > 0].max()) & (scores.ranks > 0))
        last = last[np.argsort(scores.ranks[last], kind="stable")]
        chosen = last[np.unique(np.linspace(0, len(last) - 1, 150).round().astype(int))]
        lines = np.full((len(chosen), len(panel.periods.names)), np.nan)
        for line, row in zip(lines, chosen, strict=True):
            history = np.flatnonzero(panel.regions.codes == panel.regions.codes[row])
            line[panel.periods.codes[history]] = scores.index[history]
        caption = (
            "Each grey line is a region, and the blue line is the mean."
            + f" {len(chosen)} of {len(last):,} regions are drawn, evenly by rank." * (len(chosen) < len(last))
        )
        namer = _namer(scores.table, chosen, model.time)
        charts.append(
            Chart(
                "trends",
                "Trends",
                caption,
                "changes",
                lambda: drawing.trends(panel.periods.names, lines, trend(scores)[:, 1], namer),
            )
        )
    return charts


def interval_chart(scores: Scores, found: Robustness) -> Chart:
    shown, caption = scores.ranks > 0, f"Each region's rank, and its {100 * found.design.level:g}% interval."
    if scores.panel:
        last = scores.panel.periods.codes[shown].max()
        shown &= scores.panel.periods.codes == last
        caption += f" Period {scores.panel.periods.names[last]}."
    rows = np.flatnonzero(shown)
    rows = rows[np.argsort(scores.ranks[rows], kind="stable")]
    if len(rows) > 700:
        caption += f" 700 of {len(rows):,} regions are drawn, evenly by rank."
        rows = rows[np.linspace(0, len(rows) - 1, 700).round().astype(int)]
    names = (
        list(map(_namer(scores.table, rows, scores.model.time), range(len(rows)))) if len(rows) <= MOST_NAMED else None
    )
    return Chart(
        "rank-intervals",
        "Rank intervals",
        caption,
        "robustness",
        lambda: drawing.intervals(scores.ranks[rows], found.best[rows], found.worst[rows], names),
    )
