"""The API's functions, and the model that `build` hands to `apply`."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any, TypeVar, Unpack

import pandas as pd

from composite_index.api import keywords
from composite_index.api.docstrings import with_options_of
from composite_index.api.results import (
    AuditResult,
    FittedRanking,
    PcaResult,
    Ranking,
    RegressionResult,
    Result,
    RobustnessResult,
    Scored,
)
from composite_index.api.types import Column, Columns, Data, Path, Sources
from composite_index.errors import CindexWarning
from composite_index.index.model_file import SavedModel
from composite_index.parallel import one_blas_thread
from composite_index.report.topics.meaning import meaning
from composite_index.workflows import apply as applying
from composite_index.workflows import audit as auditing
from composite_index.workflows import build as building
from composite_index.workflows import explain as explaining
from composite_index.workflows import init as drafting
from composite_index.workflows import pca as analysing
from composite_index.workflows import regress as regressing
from composite_index.workflows import robustness as resampling
from composite_index.workflows import rollup as rolling_up
from composite_index.workflows import run as running
from composite_index.workflows import table as tidying
from composite_index.workflows.outcome import Outcome
from composite_index.workflows.publishing import publish_model
from composite_index.workflows.stops import keeping

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)


def _perform(
    workflow: Callable[[running.Run], AnyOutcome],
    data: Sources,
    options: Mapping[str, Any],
    model: "Model | None" = None,
) -> AnyOutcome:
    """Run the command that `workflow` is named after, and issue its warnings."""
    values = {name: value.table if isinstance(value, Result) else value for name, value in options.items()}
    model_path, saved = (model._path, model._saved) if model else (None, None)
    run = running.start_run(workflow.__name__, data, values, model_path, saved, in_python=True)
    with closing(run), one_blas_thread(), keeping(run.replaceable):
        outcome = workflow(run)
    for warning in outcome.report.warnings:
        warnings.warn(warning, CindexWarning, stacklevel=3)  # at the line that called the API
    return outcome


class Model:
    """A frozen index: the same weights and scale for any later data.

    Get one from `BuildResult.model` or from `load_model`.
    """

    def __init__(self, saved: SavedModel, path: str | None = None, made_from: Sequence[str] = ()) -> None:
        self._saved = saved
        self._path = path
        self._made_from = made_from  # the files that it must not be saved over

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Read a model, as `load_model` does.

        Parameters
        ----------
        path : str or path
            A file that `save` or `cindex build --save-model` wrote.
        """
        return cls(running.load_model(os.fspath(path)), os.fspath(path))

    def save(self, path: Path) -> None:
        """Write the model as JSON, as `--save-model` does.

        Parameters
        ----------
        path : str or path
            The file to write. It can't be one that the model was fitted from.
        """
        publish_model(self._saved, os.fspath(path), self._made_from)

    @property
    def weights(self) -> "pd.Series[float]":
        """Each indicator's weight."""
        model = self._saved.model
        return pd.Series(model.weights, list(model.names), name="weight", copy=True)

    @with_options_of("apply")
    def apply(
        self, data: Sources, *, previous: Data | Result | None = None, **options: Unpack[keywords.ApplyOptions]
    ) -> Ranking:
        """Score new rows, refitting nothing.

        Parameters
        ----------
        data : DataFrame, str or path, or a list or a dict of them
            A table with the model's columns, in any order.
        previous : Result, DataFrame, str or path, optional
            An earlier result to check the new one against.
        **options
            The flags of `cindex apply`, with underscores.

        Returns
        -------
        Ranking

        Raises
        ------
        DriftError
            If a column looks like another unit, or the result has moved too far from `previous`.
        """
        return Ranking(_perform(applying.apply, data, {**options, "previous": previous}, self))

    @with_options_of("explain")
    def explain(
        self, data: Sources, *, since: Sources | None = None, **options: Unpack[keywords.ExplainOptions]
    ) -> Ranking:
        """Split each score, or its change, by indicator.

        Parameters
        ----------
        data : DataFrame, str or path, or a list or a dict of them
            A table with the model's columns, in any order.
        since : DataFrame, str or path, or a list or a dict of them, optional
            An older table. The change since then is split, and not the score.
        **options
            The flags of `cindex explain`, with underscores.

        Returns
        -------
        Ranking
            Its table has a column for each indicator.
        """
        return Ranking(_perform(explaining.explain, data, {**options, "since": since}, self))

    def __repr__(self) -> str:
        return f"<Model of {len(self._saved.model.names)} indicators. {meaning(self._saved.model)}>"


class BuildResult(FittedRanking):
    """An index, with its eigenanalysis and its model."""

    _outcome: building.BuildOutcome

    @cached_property
    def model(self) -> Model:
        """The frozen index. It raises UsageError if it would freeze a guess about the directions."""
        return Model(self._outcome.freeze(), made_from=self._outcome.run.inputs)


@with_options_of("build")
def build(
    data: Sources, *, previous: Data | Result | None = None, **options: Unpack[keywords.BuildOptions]
) -> BuildResult:
    """Fit an index and score the rows.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table with a row for each region and a column for each indicator.
    previous : Result, DataFrame, str or path, optional
        An earlier result to check the new one against.
    **options
        The flags of `cindex build`, with underscores.

    Returns
    -------
    BuildResult

    Raises
    ------
    DataError
        If the table can't be used as it is.
    UsageError
        If the options are wrong, or can't take effect.
    DriftError
        If the result has moved too far from `previous`.
    """
    return BuildResult(_perform(building.build, data, {**options, "previous": previous}))


@with_options_of("pca")
def pca(data: Sources, **options: Unpack[keywords.PcaOptions]) -> PcaResult:
    """Analyse the principal components, with no index.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table of indicators or, with `from_matrix`, a correlation or covariance matrix.
    **options
        The flags of `cindex pca`, with underscores.

    Returns
    -------
    PcaResult
    """
    return PcaResult(_perform(analysing.pca, data, options))


@with_options_of("regress")
def regress(data: Sources, target: Column, **options: Unpack[keywords.RegressOptions]) -> RegressionResult:
    """Predict one column from the retained components of the others.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table with the indicators and the target.
    target : str
        The column to predict. A row that lacks it is predicted, but not fitted on.
    **options
        The flags of `cindex regress`, with underscores.

    Returns
    -------
    RegressionResult
    """
    return RegressionResult(_perform(regressing.regress, data, {**options, "target": target}))


@with_options_of("robustness")
def robustness(data: Sources, **options: Unpack[keywords.RobustnessOptions]) -> RobustnessResult:
    """Fit an index, and refit it many times to give each rank an interval.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table with a row for each region and a column for each indicator.
    **options
        The flags of `cindex robustness`, with underscores.

    Returns
    -------
    RobustnessResult
    """
    return RobustnessResult(_perform(resampling.robustness, data, options))


@with_options_of("audit")
def audit(data: Sources, **options: Unpack[keywords.AuditOptions]) -> AuditResult:
    """Fit an index, and check that each indicator and dimension does its job.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table with a row for each region and a column for each indicator.
    **options
        The flags of `cindex audit`, with underscores.

    Returns
    -------
    AuditResult
    """
    return AuditResult(_perform(auditing.audit, data, options))


@with_options_of("rollup")
def rollup(
    data: Data | Result,
    by: Columns,
    *,
    previous: Data | Result | None = None,
    **options: Unpack[keywords.RollupOptions],
) -> Scored:
    """Sum up a result for the larger areas that its regions lie in, and rank those.

    Parameters
    ----------
    data : Result, DataFrame, str or path
        A result, or any table with a column of scores.
    by : str, or a list of them
        The labels that name the larger areas.
    previous : Result, DataFrame, str or path, optional
        An earlier roll-up to check the new one against.
    **options
        The flags of `cindex rollup`, with underscores.

    Returns
    -------
    Scored
        Its table has a row for each area.
    """
    table = data.table if isinstance(data, Result) else data
    return Scored(_perform(rolling_up.rollup, table, {**options, "by": by, "previous": previous}))


@with_options_of("table")
def read_table(data: Sources, **options: Unpack[keywords.TableOptions]) -> Result:
    """Read a table as `build` would, as `cindex table` does.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table as it was published.
    **options
        The flags of `cindex table`, with underscores.

    Returns
    -------
    Result
        Its `table` has the labels and the indicators, without titles, notes and totals.
    """
    return Result(_perform(tidying.table, data, options))


@with_options_of("init")
def init(data: Sources, **options: Unpack[keywords.InitOptions]) -> pd.DataFrame:
    """Draft an indicator sheet, as `cindex init` does.

    Parameters
    ----------
    data : DataFrame, str or path, or a list or a dict of them
        A table as it was published.
    **options
        The flags of `cindex init`, with underscores.

    Returns
    -------
    DataFrame
        A row for each column, with a note on each guess. Review it, and pass it to `build` as `indicators`.
    """
    sheet = pd.DataFrame(_perform(drafting.init, data, options).draft.columns(), dtype=object)
    return sheet.astype({"direction": "Int64", "weight": float, "low": float, "high": float})


def load_model(path: Path) -> Model:
    """Read a saved model, of this release or an earlier one.

    Parameters
    ----------
    path : str or path
        A file that `Model.save` or `cindex build --save-model` wrote.

    Returns
    -------
    Model
    """
    return Model.load(path)


def _as_model(model: Model | Path) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


@with_options_of("apply")
def apply(
    model: Model | Path,
    data: Sources,
    *,
    previous: Data | Result | None = None,
    **options: Unpack[keywords.ApplyOptions],
) -> Ranking:
    """Score new rows with a saved model, as `Model.apply` does.

    Parameters
    ----------
    model : Model, str or path
        A model, or its file.
    data : DataFrame, str or path, or a list or a dict of them
        A table with the model's columns, in any order.
    previous : Result, DataFrame, str or path, optional
        An earlier result to check the new one against.
    **options
        The flags of `cindex apply`, with underscores.

    Returns
    -------
    Ranking
    """
    return Ranking(_perform(applying.apply, data, {**options, "previous": previous}, _as_model(model)))


@with_options_of("explain")
def explain(
    model: Model | Path, data: Sources, *, since: Sources | None = None, **options: Unpack[keywords.ExplainOptions]
) -> Ranking:
    """Split each score, or its change, by indicator, as `Model.explain` does.

    Parameters
    ----------
    model : Model, str or path
        A model, or its file.
    data : DataFrame, str or path, or a list or a dict of them
        A table with the model's columns, in any order.
    since : DataFrame, str or path, or a list or a dict of them, optional
        An older table. The change since then is split, and not the score.
    **options
        The flags of `cindex explain`, with underscores.

    Returns
    -------
    Ranking
    """
    return Ranking(_perform(explaining.explain, data, {**options, "since": since}, _as_model(model)))
