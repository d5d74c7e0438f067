"""`pca` and `regress`: the component analysis without an index."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.errors import DataError, UsageError
from composite_index.index.analysis import Analysis, analyse, given_moments
from composite_index.index.sample import take_sample
from composite_index.index.scoring import unless_unscored
from composite_index.jobs import settings
from composite_index.jobs.catalogue import Given
from composite_index.jobs.outcome import Outcome, read_table, title_of
from composite_index.names import find_many, find_one, set_apart
from composite_index.phrases import counted, quoted
from composite_index.reading.source import Source
from composite_index.report.contents import pca_sections, regress_sections
from composite_index.report.document import Report
from composite_index.report.rows import Rows, floats
from composite_index.report.topics.components import component_names
from composite_index.spec.options import Options
from composite_index.stats.moments import combination, moments_of
from composite_index.stats.regression import Regression, regress
from composite_index.stats.rotation import Rotation, varimax


class Analysed(NamedTuple):
    analysis: Analysis
    source: str
    warnings: list[str]

    def rows(self, names: Iterable[str], values: Iterable[Floats]) -> Rows:
        assert self.analysis.sample
        return Rows(self.analysis.sample.table, dict(zip(names, map(floats, values), strict=True)))


def _from_rows(source: Source, given: Given) -> Analysed:
    recipe = settings.recipe_of(given)
    table = read_table(source, given)
    warnings, known = list(table.warnings), None
    if "target" in given:
        known = ~np.isnan(table.numbers[find_one(given["target"], table.headers, "--target")])
        if len(unknown := np.flatnonzero(~known)):
            warnings.append(
                f"Predicted, but not fitted on, {counted(len(unknown), 'row')} with no target: "
                f"{table.row_names(unknown)}."
            )
    sample = take_sample(table, recipe, int(given.get("ddof", 1)), known)
    matrix = given.get("matrix", "correlation")
    analysis = analyse(
        sample.moments, sample.names, sample.effective_rows, matrix, recipe.rule, sample.recipe.negative, sample
    )
    return Analysed(analysis, table.source, warnings + sample.warnings)


def _from_matrix(source: Source, given: Given) -> Analysed:
    from composite_index.reading.formats.matrix import read_matrix

    recipe, rows = settings.recipe_of(given), settings.whole(given, "observations", 3)
    read, matrix = read_matrix(source, Options.parse(given)), given.get("matrix", "correlation")
    moments, warnings = given_moments(read.values, read.rounding, rows, read.source)
    negative = None if recipe.negative is None else tuple(find_many(recipe.negative, read.names, "--negative"))
    analysis = analyse(moments, read.names, rows, matrix, recipe.rule, negative)
    return Analysed(analysis, read.source, warnings)


def pca(source: Source, given: Given) -> tuple[Outcome, Analysed, Rotation | None]:
    found = (_from_matrix if "from_matrix" in given else _from_rows)(source, given)
    analysis, count, reproduced = found.analysis, found.analysis.retention.count, "reproduced" in given
    rotation = varimax(analysis.eigen, count) if given.get("rotate") == "varimax" else None

    def rows() -> Rows:
        names = component_names(count)
        scores = list(
            analysis.project(analysis.eigen.coefficients(count)) if "unit_variance" in given else analysis.scores(count)
        )
        if rotation:
            names += component_names(len(rotation.variances), "RC")
            scores += list(analysis.project(rotation.coefficients))
        return found.rows(names, scores)

    sections = cache(lambda: pca_sections(analysis, found.source, rotation, reproduced))
    report = Report(title_of("Principal components", found.source), sections, found.warnings)
    return Outcome(report, rows if analysis.sample else None), found, rotation


def reconstruction(found: Analysed) -> Rows:
    rebuilt = found.analysis.reconstruction()
    return found.rows(rebuilt, rebuilt.values())


def regression(source: Source, given: Given) -> tuple[Outcome, Analysed, Regression]:
    if "target" not in given:
        raise UsageError("regress needs --target COL, the column to predict.")
    found = _from_rows(source, given)
    analysis, sample = found.analysis, found.analysis.sample
    assert sample
    target = find_one(given["target"], sample.table.headers, "--target")
    observed, columns = sample.table.numbers[target], sample.prepared.columns
    moments = moments_of([*columns, observed], sample.used, sample.weights, int(given.get("ddof", 1)))
    if moments.constant[-1]:
        raise DataError(
            f"{found.source}: the target {quoted(target)} is constant, so there is nothing to predict. Name another."
        )
    equation = regress(moments, analysis.eigen, analysis.retention.count)

    def rows() -> Rows:
        fitted = unless_unscored(
            equation.mean + combination(columns, moments.means[:-1], equation.on_columns), sample.prepared
        )
        names = ["fitted", "residual"]
        return found.rows([*set_apart([target], names), *names], [observed, fitted, observed - fitted])

    sections = cache(lambda: regress_sections(analysis, equation, target))
    report = Report(title_of("Principal component regression", found.source), sections, found.warnings)
    return Outcome(report, rows), found, equation
