"""The saved model: readable JSON with every learned number, and a checksum that shows damage."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from composite_index.errors import DataError
from composite_index.index.aggregation import Bounds
from composite_index.index.baseline import Baseline
from composite_index.index.migrations import MIGRATIONS
from composite_index.index.model import Components, Model, Node
from composite_index.index.scales import Scale
from composite_index.index.steps import STEPS, Rescale, ZScore
from composite_index.index.steps.normalising import load_curve, save_curves
from composite_index.spec.options import OPTIONS, Options
from composite_index.spec.spelling import as_literals
from composite_index.table import Categories
from composite_index.version import __version__

FORMAT = 2

Document = dict[str, Any]


class Origin(NamedTuple):
    """Where a model came from."""

    cindex: str  # the version that fitted it
    input: str
    sha256: str | None
    rows_used: int


class SavedModel(NamedTuple):
    """A model, with all that `apply` needs to read and to judge later data."""

    model: Model
    baselines: dict[str, Baseline]
    labels: tuple[str, ...]
    unused: tuple[str, ...]
    options: Options
    origin: Origin
    sheets: tuple[str, ...] = ()  # of the workbook that it was fitted to, where that is known


def to_json(saved: SavedModel) -> bytes:
    """Return the content of the model's file."""
    document = {
        "format": FORMAT,
        **saved.origin._asdict(),
        "options": as_literals(saved.options),
        "model": {
            **_model_document(saved.model),
            "labels": saved.labels,
            "unused": saved.unused,
            "baselines": {name: _baseline_document(baseline) for name, baseline in saved.baselines.items()},
            "sheets": saved.sheets,
        },
    }
    # An argument that was not valid in the locale holds surrogates, which UTF-8 can't. The checksum is of what is kept.
    document = json.loads(json.dumps(document, ensure_ascii=False, allow_nan=False).encode(errors="replace"))
    document["checksum"] = _checksum(document)
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def from_json(content: bytes, file_name: str) -> SavedModel:
    """Return the model in a file of this or any earlier format."""
    cure = "Restore it from a copy, or make one with cindex build --save-model. The model comes before the data."
    try:
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise DataError(
                f"{file_name} is a model of format {document['format']}, "
                f"newer than this cindex ({__version__}) can read. Upgrade cindex."
            )
        if document.pop("checksum") != _checksum(document):
            raise DataError(f"{file_name} is a damaged model: its content was changed after it was saved. {cure}")
        while document["format"] < FORMAT:
            document = MIGRATIONS[document["format"]](document)
        return _saved_model(document)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise DataError(f"{file_name} is not a cindex model, or is a damaged one. {cure}") from None


def _checksum(document: Document) -> str:
    """Of the content, so that line ends and indentation may change on the way through mail or git."""
    canonical = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()


def _model_document(model: Model) -> Document:
    assert model.components is not None
    return {
        "indicators": model.names,
        "missing": model.missing,
        "categories": {name: categories._asdict() for name, categories in model.categories.items()},
        "steps": [step.save(model.names) for step in model.steps],
        "z_scores": model.z_scores.save(model.names),
        "rescale": model.rescale.save(model.names) if model.rescale else None,
        "min_coverage": model.min_coverage,
        "tree": _node_document(model.root),
        "eigenvalues": model.components.eigenvalues.tolist(),
        "eigenvectors": dict(zip(model.names, model.components.eigenvectors.tolist(), strict=True)),
        "scale": _scale_document(model.scale),
        "class_cuts": model.cuts,
        "class_cuts_are_given": model.cuts_are_given,
        "class_names": model.class_names,
        "time": model.time,
        "periods": model.periods,
        "key": model.key,
        "normalisations": dict(model.normalisations),
        "titles": dict(model.titles),
        "units": dict(model.units),
    }


def _scale_document(scale: Scale) -> Document:
    document = {**scale._asdict(), "ranks": save_curves([scale.ranks])[0]}
    return {key: value for key, value in document.items() if value is not None}


def _scale(document: Document) -> Scale:
    return Scale(**{**document, "ranks": load_curve(document.get("ranks"))})


def _node_document(node: Node) -> Document:
    children = []
    for child, weight in zip(node.children, node.weights.tolist(), strict=True):
        described = _node_document(child) if isinstance(child, Node) else {"name": child}
        children.append({"name": described["name"], "weight": weight, **described})
    document: Document = {"name": node.name, "method": node.method, "aggregator": node.aggregator}
    if node.scale != Scale():
        document["scale"] = _scale_document(node.scale)
    if node.bounds is not None:
        document["bounds"] = {"low": node.bounds.low.ravel().tolist(), "high": node.bounds.high.ravel().tolist()}
    return {**document, "children": children}


def _baseline_document(baseline: Baseline) -> Document:
    """The periods' medians are rounded and share one line, since there may be thousands."""
    document = baseline._asdict()
    if baseline.period_medians is not None:
        document["period_medians"] = " ".join(f"{median:.4g}" for median in baseline.period_medians.tolist())
    return document


def _baseline(document: Document) -> Baseline:
    baseline, medians = Baseline(**document), document["period_medians"]
    return baseline if medians is None else baseline._replace(period_medians=np.array(medians.split(), float))


def _saved_model(document: Document) -> SavedModel:
    body = document["model"]
    return SavedModel(
        model=_model(body, body["indicators"]),
        baselines={name: _baseline(baseline) for name, baseline in body["baselines"].items()},
        labels=tuple(body["labels"]),
        unused=tuple(body["unused"]),
        options=Options.parse({name: value for name, value in document["options"].items() if name in OPTIONS}),
        origin=Origin(*(document[key] for key in Origin._fields)),
        sheets=tuple(body["sheets"]),
    )


def _model(body: Document, names: Sequence[str]) -> Model:
    return Model(
        names=names,
        steps=tuple(STEPS[step["step"]].load(step, names) for step in body["steps"]),
        missing=body["missing"],
        categories={
            name: Categories(tuple(own["names"]), own["is_ordered"]) for name, own in body["categories"].items()
        },
        z_scores=ZScore.load(body["z_scores"], names),
        rescale=Rescale.load(body["rescale"], names) if body["rescale"] else None,
        min_coverage=body["min_coverage"],
        cuts_are_given=body["class_cuts_are_given"],
        normalisations=body["normalisations"],
        titles=body["titles"],
        units=body["units"],
        root=_node(body["tree"]),
        components=Components(
            np.array(body["eigenvalues"], float), np.array([body["eigenvectors"][name] for name in names], float)
        ),
        scale=_scale(body["scale"]),
        cuts=tuple(body["class_cuts"]),
        class_names=tuple(body["class_names"]),
        time=body["time"],
        periods=tuple(body["periods"]),
        key=tuple(body["key"]),
    )


def _node(document: Document) -> Node:
    children, bounds = document["children"], document.get("bounds")
    return Node(
        name=document["name"],
        children=tuple(_node(child) if "children" in child else child["name"] for child in children),
        weights=np.array([child["weight"] for child in children], float),
        aggregator=document["aggregator"],
        method=document["method"],
        scale=_scale(document.get("scale", {})),
        bounds=None if bounds is None else Bounds(*np.array([bounds["low"], bounds["high"]], float)[:, :, np.newaxis]),
    )
