"""Fits a model to a table, by a recipe."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.errors import DataError, UsageError
from composite_index.index import directions as direction
from composite_index.index.analysis import Analysis, analyse
from composite_index.index.classes import CLASS_RULES
from composite_index.index.methods import METHODS
from composite_index.index.model import Dimension, Model, Scale
from composite_index.index.recipe import Recipe
from composite_index.index.sample import Sample, take_sample
from composite_index.index.scoring import Scores, weighted_sum
from composite_index.index.weighting import Part, Weigher, index_sd
from composite_index.phrases import counted, listing
from composite_index.table import Table


class Fit(NamedTuple):
    sample: Sample
    analysis: Analysis  # of all the indicators, as they are
    weigher: Weigher
    parts: list[Part]
    scores: Scores  # of the table fitted on, exactly as `score` would give them
    warnings: list[str]

    @property
    def model(self) -> Model:
        return self.scores.model

    @property
    def inferred(self) -> bool:
        return self.sample.recipe.negative is None

    @property
    def explained(self) -> float:
        """The share of the indicators' variance that the index accounts for: their mean squared correlation with it."""
        covariances = self.sample.moments.correlation @ self.model.weights
        return float(np.mean(covariances**2) / (covariances @ self.model.weights))

    def require_directions(self, option: str) -> None:
        _require_directions(self.sample, self.weigher.directions, option)


def _require_directions(sample: Sample, directions: Floats, option: str) -> None:
    if sample.recipe.negative is None and directions.min() < 0:
        raise UsageError(
            f"{option} would build on guessed directions: some indicators oppose the rest, and the data can't tell "
            f"which end is good. Add one of these.\n{direction.both_ways(sample.names, directions)}"
        )


def _scale(choice: str | tuple[float, float], fitted: Floats, sd: float) -> Scale:
    if isinstance(choice, tuple):
        return Scale(0.0, sd, *choice)
    if choice == "0-100":
        return Scale(float(fitted.min()), float(fitted.max() - fitted.min()), 0.0, 100.0)
    return Scale(0.0, sd) if choice == "z" else Scale()


def _cuts(sample: Sample, index: Floats) -> tuple[float, ...]:
    recipe = sample.recipe
    if not recipe.classes:
        return ()
    fitted = index[sample.used]
    if len(np.unique(fitted[: 100 * recipe.classes])) < recipe.classes > (distinct := len(np.unique(fitted))):
        raise DataError(
            f"{sample.table.source}: --classes {recipe.classes} is more than the {counted(distinct, 'distinct score')} "
            'in the column "index". Ask for fewer classes.'
        )
    weights = None if sample.weights is None else sample.weights[sample.used]
    return tuple(CLASS_RULES[recipe.class_rule](fitted, weights, recipe.classes).tolist())


def _direction_warnings(sample: Sample, directions: Floats, parts: list[Part], weights: Floats) -> list[str]:
    names, recipe = sample.names, sample.recipe
    if recipe.negative is None:
        # These two keep each component's printed sign, so the inferred directions play no part in them.
        unsigned = recipe.method in ("scores", "rotated") and any(
            part.ingredients.retention.count > 1 for part in parts
        )
        if unsigned and weights.min() < 0:
            return [direction.sign_warning(names, weights)]
        return [direction.guess_warning(names, directions)] if directions.min() < 0 and not unsigned else []
    warnings, opposed = [], []
    for part in parts:
        correlation = sample.moments.of(part.members).correlation
        found = direction.against_the_rest(correlation, directions[part.members], sample.effective_rows)
        opposed += [f"{names[at]} (r = {r:.2f})" for at, r in zip(part.members, found, strict=True) if r < 0]
    if opposed:
        warnings.append(
            f"As directed, these run strongly against the other indicators: {listing(opposed)}. Check --negative."
        )
    if METHODS[recipe.method].signed_by_components and (wrong := np.flatnonzero(weights * directions < -1e-12)).size:
        warnings.append(
            f"--method {recipe.method} gives these a weight against their declared direction: "
            f"{listing(names[at] for at in wrong)}. The default method never does."
        )
    return warnings


def fit(table: Table, recipe: Recipe) -> Fit:
    sample = take_sample(table, recipe)
    recipe, names, moments = sample.recipe, sample.names, sample.moments
    analysis = analyse(moments, names, sample.effective_rows, "correlation", recipe.rule, recipe.negative, sample)
    eigen, directions = analysis.eigen, analysis.directions
    if recipe.dimensions:
        _require_directions(sample, directions, "--dimension")
    weigher = Weigher(names, recipe, directions, sample.effective_rows)
    parts = weigher.parts(moments.correlation, recipe.method, whole=eigen)
    model = Model(
        treatments=sample.prepared.treatments,
        missing=recipe.missing,
        means=moments.means,
        sds=moments.sds,
        weights=weigher.combined(parts),
        eigenvalues=eigen.values,
        eigenvectors=eigen.vectors[:, : analysis.retention.count],
        dimensions=tuple(
            Dimension(
                part.name, part.share, dict(zip(part.ingredients.eigen.names, part.weights.tolist(), strict=True))
            )
            for part in parts
            if part.name is not None
        ),
        class_names=recipe.class_names,
        time=recipe.time,
        periods=tuple(sample.panel.periods.names) if sample.panel else (),
        key=sample.panel.regions.key if sample.panel else recipe.key,
    )
    raw = weighted_sum(model, sample.prepared, model.weights)
    scale = _scale(
        recipe.scale, raw[sample.used] if recipe.scale == "0-100" else raw, index_sd(moments.correlation, model.weights)
    )
    index = scale.of(raw)
    scores = Scores(replace(model, scale=scale, cuts=_cuts(sample, index)), table, sample.panel, sample.prepared, index)
    warnings = sample.warnings + _direction_warnings(sample, directions, parts, model.weights)
    tied = any(tie.start < part.ingredients.retention.count for part in parts for tie in part.ingredients.eigen.ties)
    if tied and recipe.method not in ("loadings", "equal", "given"):
        warnings.append(
            f"Some retained eigenvalues are equal, so --method {recipe.method} rests on an arbitrary choice of their "
            "components. The default method does not."
        )
    if recipe.classes:
        sizes = np.bincount(scores.classes[sample.used], minlength=recipe.classes + 1)
        if empty := [str(number) for number in range(1, recipe.classes + 1) if not sizes[number]]:
            warnings.append(
                f"No row falls in class {listing(empty)}. Fewer classes, or another --class-rule, would fill them all."
            )
    return Fit(sample, analysis, weigher, parts, scores, warnings)
