"""How the weighting method came to its weights. These notes stand around the table of weights."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from composite_index.arrays import Floats
from composite_index.index.methods import FADE, METHODS, WeightingInputs, loading_terms
from composite_index.index.weighting import NodeFit
from composite_index.phrases import listing

MOST_SHARES_NAMED = 12  # about two lines
MOST_FADED_NAMED = 5  # a wide table of noise has dozens of eigenvalues just above 1


class MethodNotes(NamedTuple):
    """Sentences for above and below the table of weights, and the same facts for JSON."""

    above: Sequence[str] = ()
    below: Sequence[str] = ()
    data: Mapping[str, Any] = {}


def _component_shares(inputs: WeightingInputs, method: str) -> Floats | None:
    """Each retained component's share of the weights. None for a method that does not add components up."""
    if method == "loadings":
        sizes = loading_terms(inputs).sum(axis=0)
    elif method == "scores":
        sizes = inputs.eigen.values[: inputs.retention.count]
    elif method == "rotated":
        sizes = inputs.rotation.variances
    else:
        return None
    shares: Floats = sizes / sizes.sum()
    return shares


def _fading_lines(eigenvalues: Floats) -> list[str]:
    """Names the retained components that count only in part. The first always counts in full."""
    lines = [
        f"PC{number} counts at {(eigenvalue - 1) / FADE:.0%} strength, as its eigenvalue is only just above 1."
        for number, eigenvalue in enumerate(eigenvalues[1:], 2)
        if eigenvalue < 1 + FADE
    ]
    return lines[:MOST_FADED_NAMED]


def _share_lines(node_fit: NodeFit, method: str, shares: Floats) -> list[str]:
    prefix = "RC" if method == "rotated" else "PC"
    within = "" if node_fit.node.name is None else f" in {node_fit.node.name}"
    named_shares = [f"{prefix}{number} {share:.1%}" for number, share in enumerate(shares, 1)]
    lines = [f"Each component's share of the weights{within}: {listing(named_shares, MOST_SHARES_NAMED)}."]
    if method == "loadings" and node_fit.inputs.retention.rule.name == "kaiser":
        lines += _fading_lines(node_fit.inputs.eigen.values[: len(shares)])
    return lines


def method_notes(method: str, node_fits: Sequence[NodeFit], explained: float, most_explained: float) -> MethodNotes:
    """The method's formula, each component's share in it, and how much of the variance the index explains.

    `explained` is the index's share of the variance, and `most_explained` is the first component's.
    """
    formula = METHODS[method].formula
    data: dict[str, Any] = {"method": method, "formula": formula, "explained_by_index": explained}
    methods = [str(node_fit.node.method) for node_fit in node_fits]
    below = []
    for node_fit, own_method in zip(node_fits, methods, strict=True):
        shares = _component_shares(node_fit.inputs, own_method)
        if shares is not None and len(shares) > 1:
            below += _share_lines(node_fit, own_method, shares)
        if node_fit.node.name is None:
            data["component_shares"] = shares
        else:
            data.setdefault("dimensions", {})[node_fit.node.name] = {"component_shares": shares}
    below.append(
        f"The index itself explains {explained:.1%} of the indicators' variance; "
        f"no single score can pass {most_explained:.1%}."
    )
    return MethodNotes([f"Method {name}: {METHODS[name].formula}." for name in dict.fromkeys(methods)], below, data)
