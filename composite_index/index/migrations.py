"""Brings a model file of an earlier format up to the next one. These stay for good, and work on plain JSON."""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]

# Format 1 described a table of this many rows or more by a sample of them, which had at least about 3,300.
_FIRST_SAMPLED_TABLE = 10_000
_SMALLEST_SAMPLE = 3_000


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
        "z_scores": {"step": "z-score", "mean": by_name("mean"), "sd": by_name("sd")},
        "rescale": None,
        "min_coverage": 1.0,
        "class_cuts_are_given": False,
        "normalisations": {part["name"]: "z" for part in (*indicators, *dimensions)},
        "categories": {},
        "titles": {},
        "units": {},
        "tree": _node(None, parts or _leaves(by_name("weight"))),
        "eigenvectors": by_name("eigenvector"),
        "baselines": {name: _with_range(baseline, document) for name, baseline in body["baselines"].items()},
        "sheets": [],
    }
    return {**document, "format": 2, "model": body}


def _with_range(baseline: Document, document: Document) -> Document:
    """Format 1 kept only sizes. They give the low end of the range if every value was above zero."""
    n_periods = max(1, len(document["model"]["periods"]))
    most_described = (baseline["rows"] + 1) * n_periods
    # With a base period or with gaps, the table was longer than the rows that were used.
    may_be_longer = "base" in document["options"] or most_described <= document["rows_used"]
    is_sampled = document["rows_used"] >= _FIRST_SAMPLED_TABLE or (may_be_longer and most_described > _SMALLEST_SAMPLE)
    return {
        **baseline,
        "low": baseline["smallest"] if baseline["positive"] == 1 else None,
        "high": baseline["largest"],
        "range_is_sampled": is_sampled,
        "period_medians": None,
    }


def _node(name: str | None, children: list[Document]) -> Document:
    return {"name": name, "method": None, "aggregator": "mean", "children": children}


def _leaves(weights: dict[str, float]) -> list[Document]:
    return [{"name": name, "weight": weight} for name, weight in weights.items()]


MIGRATIONS: dict[int, Callable[[Document], Document]] = {1: from_format_1}
