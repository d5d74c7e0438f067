"""Looks over a finished fit for what the analyst should know."""

import numpy as np

from composite_index.index.directions import against_the_rest, both_ways, negative_names
from composite_index.index.fitting import Fit
from composite_index.index.methods import METHODS
from composite_index.index.sample import sample_warnings
from composite_index.index.scoring import SAME_WEIGHT
from composite_index.phrases import listing


def fit_warnings(fit: Fit) -> list[str]:
    """Return the warnings about the sample, the directions, tied components and empty classes."""
    directions = _declared_direction_warnings(fit) if fit.spec.directions_declared else _guess_warnings(fit)
    return [*sample_warnings(fit.spec, fit.sample), *directions, *_tie_warnings(fit), *_class_warnings(fit)]


def _guess_warnings(fit: Fit) -> list[str]:
    names = fit.model.names
    several_components = any(node.inputs.retention.count > 1 for node in fit.nodes)
    if METHODS[fit.spec.method].sums_components and several_components:
        # Each component keeps its printed sign, so the inferred directions play no part.
        lowering = negative_names(names, fit.model.weights)
        if not lowering:
            return []
        return [
            "No directions were given, so each component keeps its arbitrary sign, and a high index means low "
            f"{listing(lowering)}. Declare the directions with --negative or --all-positive; "
            "that may change the ranking."
        ]
    reversed_names = negative_names(names, fit.directions)
    if not reversed_names:
        return []
    return [
        f"No directions were given, so a high index was taken to mean low {listing(reversed_names)}, against the run "
        f"of the rest. The data can't tell which end is good.\n{both_ways(names, fit.directions)}"
    ]


def _declared_direction_warnings(fit: Fit) -> list[str]:
    sample, names = fit.sample, fit.model.names
    warnings = []
    opposed = []
    for node in fit.nodes:
        correlation = sample.moments.of(node.members).correlation
        r_with_rest = against_the_rest(correlation, node.inputs.directions, sample.effective_rows)
        for member, r in zip(node.members, r_with_rest, strict=True):
            if not np.isnan(r):
                opposed.append(f"{names[member]} (r = {r:.2f})")
    if opposed:
        warnings.append(
            f"As directed, these run strongly against the other indicators: {listing(opposed)}. Check --negative."
        )
    contrary = negative_names(names, fit.model.weights * fit.directions + SAME_WEIGHT)
    if contrary:
        warnings.append(
            f"--method {fit.spec.method} gives these a weight against their declared direction: "
            f"{listing(contrary)}. The default method never does."
        )
    return warnings


def _tie_warnings(fit: Fit) -> list[str]:
    tied = any(tie.start < node.inputs.retention.count for node in fit.nodes for tie in node.inputs.eigen.ties)
    if not tied or not METHODS[fit.spec.method].depends_on_basis:
        return []
    return [
        f"Some retained eigenvalues are equal, so --method {fit.spec.method} rests on an arbitrary choice of their "
        "components. The default method does not."
    ]


def _class_warnings(fit: Fit) -> list[str]:
    if fit.spec.classes is None:
        return []
    n_classes = fit.spec.classes.n_classes
    sizes = np.bincount(fit.scores.classes[fit.sample.used], minlength=n_classes + 1)
    empty = [str(number) for number in range(1, n_classes + 1) if not sizes[number]]
    if not empty:
        return []
    return [f"No row falls in class {listing(empty)}. Fewer classes, or another --class-rule, would fill them all."]
