"""Fits a model to a sample. Every index is fitted here, the thousand refits of `robustness` too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.classes import CLASS_RULES
from composite_index.index.directions import directions_of, with_directions
from composite_index.index.methods import METHODS
from composite_index.index.model import Components, Model, Node, Scale
from composite_index.index.sample import Sample
from composite_index.index.scoring import Scores, node_values
from composite_index.index.steps import ZScore
from composite_index.index.weighting import NodeFit, fit_tree, index_sd
from composite_index.spec.index_spec import IndexSpec
from composite_index.stats.retention import retain


class Fit(NamedTuple):
    """A model with all that went into it."""

    spec: IndexSpec  # with every direction settled
    sample: Sample
    nodes: list[NodeFit]  # the nodes of indicators
    scores: Scores  # of the table fitted on, exactly as `score` would give them

    @property
    def model(self) -> Model:
        """The fitted model."""
        return self.scores.model

    @property
    def directions(self) -> Floats:
        """1 or -1 for each of the model's indicators."""
        return directions_of(self.spec, self.sample.names)

    @property
    def explained(self) -> float:
        """The share of the indicators' variance that the index accounts for: their mean squared correlation with it."""
        covariances = self.sample.moments.correlation @ self.model.weights
        return float(np.mean(covariances**2) / (covariances @ self.model.weights))


class Anchor(NamedTuple):
    """What a refit takes from the main fit, so that its ranks are comparable and it is quick."""

    covariances: Floats  # of the indicators with the main index; they say which way is up
    has_ties: bool  # whether any rows of the main index are equal
    guides: Sequence[NodeFit] = ()  # for rotations to start from


def fit(spec: IndexSpec, sample: Sample, anchor: Anchor | None = None) -> Fit:
    """Learn the weights, the scale and the class cuts, and score the sample's rows."""
    if any(spec.indicators[name].direction is None for name in sample.names):
        spec = with_directions(spec, sample.eigen, sample.effective_rows, sample.table.titles)
    root, nodes = fit_tree(spec, sample, anchor.guides if anchor else ())
    model = _unscaled_model(spec, sample, root, None if anchor else _components(spec, sample))
    sd = index_sd(sample.moments.correlation, model.weights)
    if anchor is None:
        raw = node_values(model, model.root, sample.prepared)
    else:
        model = _same_way_up(model, spec, anchor)
        raw = _refitted_values(model, sample, anchor)

    scale = _fit_scale(spec, sample, raw, sd)
    index = scale.of(raw)
    if spec.classes or scale != model.scale:
        model = replace(model, scale=scale, cuts=_fit_cuts(spec, sample, index))
    return Fit(spec, sample, nodes, Scores(model, sample.prepared, index))


def _components(spec: IndexSpec, sample: Sample) -> Components:
    eigen = sample.eigen
    n_retained = retain(eigen, spec.retention, sample.effective_rows).count
    return Components(eigen.values, eigen.vectors[:, :n_retained])


def _unscaled_model(spec: IndexSpec, sample: Sample, root: Node, components: Components | None) -> Model:
    panel = sample.panel
    return Model(
        names=sample.names,
        steps=sample.prepared.steps,
        missing=spec.missing,
        normalisation=ZScore.fit(sample.moments),
        root=root,
        components=components,
        class_names=spec.classes.names if spec.classes else (),
        time=spec.time,
        periods=tuple(panel.periods.names) if panel else (),
        key=panel.regions.key if panel else spec.key,
    )


def _same_way_up(model: Model, spec: IndexSpec, anchor: Anchor) -> Model:
    """A component's sign is arbitrary, so a refit could otherwise come out upside down."""
    if METHODS[spec.method].signed_by_components and model.weights @ anchor.covariances < 0:
        return replace(model, root=model.root._replace(weights=-model.root.weights))
    return model


def _refitted_values(model: Model, sample: Sample, anchor: Anchor) -> Floats:
    """A refit's raw index, up to a constant, which changes no rank."""
    # A BLAS product is several times as fast, but it can round equal rows differently.
    if anchor.has_ties or not model.root.is_linear:
        return node_values(model, model.root, sample.prepared)
    return (model.weights / model.normalisation.sd) @ np.asarray(sample.prepared.columns)


def _fit_scale(spec: IndexSpec, sample: Sample, raw: Floats, sd: float) -> Scale:
    if isinstance(spec.scale, tuple):
        new_mean, new_sd = spec.scale
        return Scale(0.0, sd, new_mean, new_sd)
    if spec.scale == "0-100":
        fitted = raw[sample.used]
        return Scale(float(fitted.min()), float(fitted.max() - fitted.min()), 0.0, 100.0)
    if spec.scale == "z":
        return Scale(0.0, sd)
    return Scale()


def _fit_cuts(spec: IndexSpec, sample: Sample, index: Floats) -> tuple[float, ...]:
    if spec.classes is None:
        return ()
    weights = None if sample.weights is None else sample.weights[sample.used]
    cuts = CLASS_RULES[spec.classes.rule](index[sample.used], weights, spec.classes.n_classes)
    return tuple(cuts.tolist())
