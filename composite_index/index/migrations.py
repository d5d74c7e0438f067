"""Brings a model file of an earlier format up to the next one. These stay for good, and work on plain JSON."""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]


def from_format_1(document: Document) -> Document:
    """Format 1 is a flat list of indicators, each with its own treatment, and at most one level of dimensions."""
    body = dict(document["model"])
    indicators, dimensions = body.pop("indicators"), body.pop("dimensions")

    def by_name(key: str) -> Document:
        return {indicator["name"]: indicator[key] for indicator in indicators}

    steps: list[Document] = []
    if any(by_name("per").values()):
        steps.append({"step": "rate", "per": by_name("per")})
    if any(by_name("log").values()):
        steps.append({"step": "log", "logged": by_name("log")})
    if indicators[0]["caps"] is not None:  # every indicator has caps, or none has; so too with fills
        low = {name: caps[0] for name, caps in by_name("caps").items()}
        high = {name: caps[1] for name, caps in by_name("caps").items()}
        steps.append({"step": "cap", "low": low, "high": high})
    if indicators[0]["fill"] is not None:
        steps.append({"step": "fill", "value": by_name("fill")})
    if body["missing"] == "previous":
        steps.append({"step": "carry-forward"})

    # A dimension's weights were saved already divided by its sd.
    parts = [{**_node(part["name"], _leaves(part["weights"])), "weight": part["share"]} for part in dimensions]
    body |= {
        "indicators": list(by_name("name")),
        "steps": steps,
        "normalisation": {"step": "z-score", "mean": by_name("mean"), "sd": by_name("sd")},
        "tree": _node(None, parts or _leaves(by_name("weight"))),
        "eigenvectors": by_name("eigenvector"),
    }
    return {**document, "format": 2, "model": body}


def _node(name: str | None, children: list[Document]) -> Document:
    return {"name": name, "aggregator": "mean", "sd": 1.0, "children": children}


def _leaves(weights: dict[str, float]) -> list[Document]:
    return [{"name": name, "weight": weight} for name, weight in weights.items()]


MIGRATIONS: dict[int, Callable[[Document], Document]] = {1: from_format_1}
