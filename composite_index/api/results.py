"""What the API returns. A result prints as its report."""

import html
import json
import os
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from composite_index.api.frames import frame_of
from composite_index.api.keywords import Path
from composite_index.arrays import Floats
from composite_index.errors import UsageError
from composite_index.index.analysis import Analysis
from composite_index.index.fitting import Fit
from composite_index.index.robustness import Robustness
from composite_index.jobs.catalogue import spelled
from composite_index.jobs.components import Analysed, reconstruction
from composite_index.jobs.outcome import Outcome, plot_files
from composite_index.jobs.previous import refuse_reversal
from composite_index.output import files, formats
from composite_index.report.render import text
from composite_index.report.render.json import json_report
from composite_index.report.rows import Rows
from composite_index.report.topics.components import component_names
from composite_index.stats.diagnostics import Bartlett, Undefined
from composite_index.stats.regression import Regression
from composite_index.stats.rotation import Rotation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result:
    """The rows and the report of any job."""

    def __init__(self, outcome: Outcome, original: pd.DataFrame | None, inputs: list[str]) -> None:
        self._outcome, self._original, self._inputs = outcome, original, inputs
        self.warnings: list[str] = list(outcome.report.warnings)

    def _rows(self) -> Rows:
        if not self._outcome.rows:
            raise UsageError("An analysis of a matrix has no rows. Give the table itself to get scores.")
        return self._outcome.rows()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns that the command would write."""
        return frame_of(self._rows(), self._original)

    @cached_property
    def details(self) -> dict[str, Any]:
        """Everything in the JSON report."""
        details: dict[str, Any] = json.loads(json_report(self._outcome.report))
        return details

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes the rows as `-o` does, in the format of the extension."""
        kind = formats.result_format(os.fspath(path), spelled({"format": format}).get("format"))
        self._write(path, partial(formats.write_result, self._rows(), self._outcome.report, kind))

    def save_report(self, path: Path) -> None:
        """Writes the report as .txt, .md, .json or .html."""
        self._write(path, partial(formats.write_report, self._outcome.report, formats.report_format(os.fspath(path))))

    def save_plots(self, folder: Path, format: Literal["svg", "png"] = "svg") -> None:
        kind = spelled({"plot_format": format})["plot_format"]
        files.publish(plot_files(self._outcome.report, os.fspath(folder), kind), [os.fspath(folder)])

    def figures(self) -> dict[str, "Figure"]:
        """The charts as matplotlib figures, by name."""
        from composite_index.report.charts.drawing.style import figure_of

        return {chart.name: figure_of(chart.draw, chart.title) for chart in self._outcome.report.charts()}

    def _write(self, path: Path, writer: files.Writer) -> None:
        files.check_targets([os.fspath(path)], self._inputs)
        files.publish([(os.fspath(path), writer)])

    def __repr__(self) -> str:
        return text.plain(self._outcome.report)

    def _repr_html_(self) -> str:
        from composite_index.report.render.page import page

        # A frame keeps the report's style and script apart from the notebook's.
        source = html.escape(page(self._outcome.report, most_rows=500))
        return (
            '<iframe title="Report" sandbox="allow-scripts" style="width: 100%; height: 42rem; border: '
            f'0" srcdoc="{source}"></iframe>'
        )


class Ranking(Result):
    """Scored rows."""

    @property
    def index(self) -> "pd.Series[float]":
        return self.table["index"]

    @property
    def rank(self) -> "pd.Series[int]":
        return self.table["rank"]

    @property
    def weights(self) -> "pd.Series[float]":
        assert self._outcome.scores
        return pd.Series(self._outcome.scores.model.weights, self._outcome.scores.model.names, name="weight", copy=True)


class Components(Result):
    """A result that rests on an eigenanalysis."""

    _analysis: Analysis

    def _by_indicator(self, values: Floats, prefix: str = "PC") -> pd.DataFrame:
        return pd.DataFrame(values, list(self._analysis.names), component_names(values.shape[1], prefix), copy=True)

    @property
    def retained(self) -> int:
        return self._analysis.retention.count

    @property
    def eigenanalysis(self) -> pd.DataFrame:
        """Minitab's table: Eigenvalue, Proportion and Cumulative, with the components across."""
        eigen = self._analysis.eigen
        rows = np.array([eigen.values, eigen.proportion, eigen.cumulative])
        return pd.DataFrame(rows, ["Eigenvalue", "Proportion", "Cumulative"], component_names(len(eigen.values)))

    @property
    def eigenvalues(self) -> "pd.Series[float]":
        return self.eigenanalysis.T["Eigenvalue"]

    @property
    def eigenvectors(self) -> pd.DataFrame:
        return self._by_indicator(self._analysis.eigen.vectors)

    @property
    def loadings(self) -> pd.DataFrame:
        """Correlations of the indicators with all the components."""
        return self._by_indicator(self._analysis.eigen.loadings)

    @property
    def correlation(self) -> pd.DataFrame:
        return self._by_indicator(self._analysis.moments.correlation).set_axis(list(self._analysis.names), axis=1)

    @property
    def scores(self) -> pd.DataFrame:
        """The rows' scores on the retained components."""
        rows = self._rows()
        values = self._analysis.scores(self.retained).T
        return pd.DataFrame(
            values if rows.order is None else values[rows.order], self.table.index, component_names(self.retained)
        )

    @property
    def kmo(self) -> float | None:
        """None if it is undefined, as `bartlett` and `alpha` may be; `details["undefined"]` says why."""
        return None if isinstance(kmo := self._analysis.kmo, Undefined) else kmo.overall

    @property
    def bartlett(self) -> Bartlett | None:
        return None if isinstance(bartlett := self._analysis.bartlett, Undefined) else bartlett

    @property
    def alpha(self) -> float | None:
        return None if isinstance(alpha := self._analysis.alpha, Undefined) else alpha


class FittedRanking(Ranking, Components):
    def _fitted(self, fit: Fit) -> None:
        self._fit, self._analysis = fit, fit.analysis

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes the rows as `-o` does. With inferred directions, it won't replace a ranking with its reverse."""
        refuse_reversal(self._fit, os.fspath(path))
        super().save(path, format)


class RobustnessResult(FittedRanking):
    """A ranking whose table also has `rank_best` and `rank_worst`."""

    _found: Robustness

    @property
    def weight_intervals(self) -> pd.DataFrame:
        """Of the weights scaled so that their absolute values sum to 1."""
        return pd.DataFrame(self._found.weights.T, list(self._analysis.names), ["low", "high"], copy=True)


class PcaResult(Components):
    _found: Analysed
    _rotation: Rotation | None

    @property
    def rotated_loadings(self) -> pd.DataFrame | None:
        return self._by_indicator(self._rotation.loadings, "RC") if self._rotation else None

    @property
    def score_coefficients(self) -> pd.DataFrame:
        return self._by_indicator(self._analysis.eigen.coefficients(self.retained))

    @property
    def communalities(self) -> "pd.Series[float]":
        return pd.Series(self._analysis.communalities, list(self._analysis.names), name="communality")

    @property
    def scores(self) -> pd.DataFrame:
        """The rows' scores on the retained components, of unit variance if that was asked for."""
        return self.table[component_names(self.retained)]

    @property
    def distances(self) -> "pd.Series[float]":
        """Each row's Mahalanobis distance."""
        return pd.Series(index=self.table.index, data=self._analysis.distances, name="distance", copy=True)

    def reconstruct(self) -> pd.DataFrame:
        """The data rebuilt from the retained components, in its own units."""
        self._rows()
        return frame_of(reconstruction(self._found), self._original)


class RegressionResult(Components):
    """Its table has the target, `fitted` and `residual`."""

    _equation: Regression

    @property
    def coefficients(self) -> "pd.Series[float]":
        """For the original columns, in their own units."""
        return pd.Series(self._equation.on_columns, list(self._analysis.names), name="coefficient", copy=True)

    @property
    def intercept(self) -> float:
        return self._equation.intercept

    @property
    def component_coefficients(self) -> "pd.Series[float]":
        values = self._equation.on_components
        return pd.Series(values, component_names(len(values)), name="coefficient", copy=True)

    @property
    def r2(self) -> float:
        return float(self._equation.r2_by_count[len(self._equation.on_components) - 1])

    @property
    def r2_by_components(self) -> "pd.Series[float]":
        values = self._equation.r2_by_count
        return pd.Series(values, range(1, len(values) + 1), name="r2", copy=True)
