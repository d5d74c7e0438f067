"""The API's functions, and the model that `build` hands to `apply`."""

import os
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, Unpack

import pandas as pd

from composite_index.api import keywords
from composite_index.api.keywords import Column, Path
from composite_index.api.results import FittedRanking, PcaResult, Ranking, RegressionResult, Result, RobustnessResult
from composite_index.errors import CindexWarning
from composite_index.jobs import apply as applying
from composite_index.jobs import build as building
from composite_index.jobs import components, model_file
from composite_index.jobs import explain as explaining
from composite_index.jobs import robustness as resampling
from composite_index.jobs.catalogue import COMMAND_LINE_ONLY, OPTIONS, Given, spelled, unknown_option
from composite_index.jobs.config import with_config
from composite_index.jobs.outcome import Outcome
from composite_index.jobs.settings import check_usage
from composite_index.output import files
from composite_index.reading.source import Data, File, Source, open_source
from composite_index.report.topics.meaning import meaning

R = TypeVar("R", bound=Result)


class _Call:
    """One call's checked options and opened data."""

    def __init__(self, command: str, data: Data, options: Mapping[str, Any], **tables: "Data | Result | None") -> None:
        known = [name for name, each in OPTIONS.items() if command in each.commands and name not in COMMAND_LINE_ONLY]
        for name in options.keys() - known:
            raise unknown_option(name, known, f"{command}()")
        # A second table goes round the options, which only need to know that there is one.
        self.tables: dict[str, Data] = {
            name: table.table if isinstance(table, Result) else table
            for name, table in tables.items()
            if table is not None
        }
        given = spelled({**options, **dict.fromkeys(self.tables, "a table")})
        if "config" in given:
            given = {name: value for name, value in with_config(command, given).items() if name in known}
        check_usage(command, given)
        self.tables = {name: given[name] for name in tables if name in given} | self.tables
        self.given: Given = given
        source = open_source(data)
        # Under copy-on-write, a shallow copy shields the result from later edits to the caller's frame.
        self.source: Source = source if isinstance(source, File) else source.copy(deep=False)

    def result(self, kind: type[R], outcome: Outcome, *paths: str) -> R:
        """`paths` are other inputs, which the result must never be saved over."""
        for warning in outcome.report.warnings:
            warnings.warn(warning, CindexWarning, stacklevel=3)
        if isinstance(self.source, File):
            return kind(outcome, None, [self.source.name, *paths])
        return kind(outcome, None if "value" in self.given else self.source, list(paths))


class Model:
    """A frozen index: the same weights and yardstick for any later data."""

    def __init__(self, saved: model_file.SavedModel, read_from: Sequence[str] = (), data: Sequence[str] = ()) -> None:
        self._saved, self._read_from, self._data = saved, read_from, data

    @classmethod
    def load(cls, path: Path) -> "Model":
        return cls(model_file.load_model(os.fspath(path)), [os.fspath(path)])

    def save(self, path: Path) -> None:
        files.check_targets([os.fspath(path)], self._data)
        files.publish([(os.fspath(path), lambda stream: stream.write(model_file.to_json(self._saved)))])

    @property
    def weights(self) -> "pd.Series[float]":
        return pd.Series(self._saved.model.weights, self._saved.model.names, name="weight", copy=True)

    def apply(
        self, data: Data, *, previous: "Data | Result | None" = None, **options: Unpack[keywords.ApplyOptions]
    ) -> Ranking:
        """Scores `data`, refitting nothing. Raises DriftError for a change of unit, or if the gate stops it."""
        call = _Call("apply", data, options, previous=previous)
        return call.result(
            Ranking, applying.apply(self._saved, call.source, call.given, call.tables.get("previous")), *self._read_from
        )

    def explain(
        self, data: Data, *, since: "Data | None" = None, **options: Unpack[keywords.ExplainOptions]
    ) -> Ranking:
        """Splits each score by indicator or, with `since`, each change."""
        call = _Call("explain", data, options, since=since)
        earlier = open_source(call.tables["since"]) if "since" in call.tables else None
        return call.result(Ranking, explaining.explain(self._saved, call.source, call.given, earlier), *self._read_from)

    def __repr__(self) -> str:
        return f"<Model of {len(self._saved.model.names)} indicators. {meaning(self._saved.model)}>"


class BuildResult(FittedRanking):
    """An index, with its eigenanalysis and its model."""

    _call: _Call

    @cached_property
    def model(self) -> Model:
        """Raises UsageError if it would freeze a guess about the directions."""
        self._fit.require_directions("A model")
        return Model(model_file.freeze(self._fit, self._call.source, self._call.given), data=self._inputs)


def build(
    data: Data, *, previous: "Data | Result | None" = None, **options: Unpack[keywords.BuildOptions]
) -> BuildResult:
    """Fits an index to a data frame or a file. The options are those of `cindex build`."""
    call = _Call("build", data, options, previous=previous)
    outcome, fit = building.build(call.source, call.given, call.tables.get("previous"))
    result = call.result(BuildResult, outcome)
    result._fitted(fit)
    result._call = call
    return result


def pca(data: Data, **options: Unpack[keywords.PcaOptions]) -> PcaResult:
    """The component analysis alone. The options are those of `cindex pca`."""
    call = _Call("pca", data, options)
    outcome, found, rotation = components.pca(call.source, call.given)
    result = call.result(PcaResult, outcome)
    result._analysis, result._found, result._rotation = found.analysis, found, rotation
    return result


def regress(data: Data, target: Column, **options: Unpack[keywords.RegressOptions]) -> RegressionResult:
    """Predicts `target` from the retained components. The options are those of `cindex regress`."""
    call = _Call("regress", data, {**options, "target": target})
    outcome, found, equation = components.regression(call.source, call.given)
    result = call.result(RegressionResult, outcome)
    result._analysis, result._equation = found.analysis, equation
    return result


def robustness(data: Data, **options: Unpack[keywords.RobustnessOptions]) -> RobustnessResult:
    """An index with an interval for each rank. The options are those of `cindex robustness`."""
    call = _Call("robustness", data, options)
    outcome, fit, found = resampling.robustness(call.source, call.given)
    result = call.result(RobustnessResult, outcome)
    result._fitted(fit)
    result._found = found
    return result


def load_model(path: Path) -> Model:
    return Model.load(path)


def _model(model: Model | Path) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


def apply(
    model: Model | Path,
    data: Data,
    *,
    previous: "Data | Result | None" = None,
    **options: Unpack[keywords.ApplyOptions],
) -> Ranking:
    """`Model.apply`, for a model or the path of one."""
    return _model(model).apply(data, previous=previous, **options)


def explain(
    model: Model | Path, data: Data, *, since: "Data | None" = None, **options: Unpack[keywords.ExplainOptions]
) -> Ranking:
    """`Model.explain`, for a model or the path of one."""
    return _model(model).explain(data, since=since, **options)
