"""The saved model: readable JSON with every learned number, and a checksum that shows damage."""

import hashlib
import json
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from composite_index.errors import DataError
from composite_index.index.drift import Baseline, baselines
from composite_index.index.fitting import Fit
from composite_index.index.model import Dimension, Model, Scale, Treatment
from composite_index.jobs.catalogue import COMMAND_LINE_ONLY, OPTIONS, Given, spelled
from composite_index.phrases import printable
from composite_index.reading.source import File, Source
from composite_index.report.render.json import strict_json
from composite_index.version import __version__

FORMAT = 1


class SavedModel(NamedTuple):
    model: Model
    baselines: dict[str, Baseline]
    labels: tuple[str, ...]
    unused: tuple[str, ...]
    options: Given
    origin: dict[str, Any]  # the version of cindex, and the input's name, hash and rows


def freeze(fit: Fit, source: Source, given: Given) -> SavedModel:
    table, needed = fit.sample.table, fit.model.names + fit.model.denominators
    digest: str | None
    if isinstance(source, File):
        digest = source.sha256()
    else:
        digest = hashlib.sha256(
            b"".join(hashlib.sha256(values.tobytes()).digest() for values in table.numbers.values())
        ).hexdigest()
    return SavedModel(
        model=fit.model,
        baselines=baselines(fit.scores),
        labels=tuple(table.labels),
        unused=tuple(name for name in table.headers if name not in table.labels and name not in needed),
        # Where one run wrote its files is no part of the index.
        options={name: value for name, value in given.items() if name not in (*COMMAND_LINE_ONLY, "previous")},
        origin={
            "cindex": __version__,
            "input": printable(table.source),
            "sha256": digest,
            "rows_used": fit.sample.moments.rows,
        },
    )


def _checksum(document: Any) -> str:
    """Of the content, so that line ends and indentation may change on the way through mail or git."""
    canonical = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()


def to_json(saved: SavedModel) -> bytes:
    model = saved.model
    numbers = zip(
        model.means.tolist(), model.sds.tolist(), model.weights.tolist(), model.eigenvectors.tolist(), strict=True
    )
    options = json.loads(json.dumps(saved.options, ensure_ascii=False).encode(errors="replace"))
    body = {
        "indicators": [
            {**asdict(treatment), "mean": mean, "sd": sd, "weight": weight, "eigenvector": vector}
            for treatment, (mean, sd, weight, vector) in zip(model.treatments, numbers, strict=True)
        ],
        "missing": model.missing,
        "eigenvalues": model.eigenvalues.tolist(),
        "dimensions": [asdict(dimension) for dimension in model.dimensions],
        "scale": asdict(model.scale),
        "class_cuts": model.cuts,
        "class_names": model.class_names,
        "time": model.time,
        "periods": model.periods,
        "key": model.key,
        "labels": saved.labels,
        "unused": saved.unused,
        "baselines": {name: asdict(baseline) for name, baseline in saved.baselines.items()},
    }
    document = json.loads(strict_json({"format": FORMAT, **saved.origin, "options": options, "model": body}))
    return strict_json({**document, "checksum": _checksum(document)})


def _from_format_1(document: dict[str, Any]) -> SavedModel:
    body = document["model"]
    indicators = body["indicators"]
    means, sds, weights, vectors = (
        np.array([each[key] for each in indicators], float) for key in ("mean", "sd", "weight", "eigenvector")
    )
    model = Model(
        treatments=tuple(
            Treatment(each["name"], each["per"], each["log"], each["caps"] and tuple(each["caps"]), each["fill"])
            for each in indicators
        ),
        missing=body["missing"],
        means=means,
        sds=sds,
        weights=weights,
        eigenvalues=np.array(body["eigenvalues"], float),
        eigenvectors=vectors,
        dimensions=tuple(Dimension(**each) for each in body["dimensions"]),
        scale=Scale(**body["scale"]),
        cuts=tuple(body["class_cuts"]),
        class_names=tuple(body["class_names"]),
        time=body["time"],
        periods=tuple(body["periods"]),
        key=tuple(body["key"]),
    )
    return SavedModel(
        model=model,
        baselines={name: Baseline(**each) for name, each in body["baselines"].items()},
        labels=tuple(body["labels"]),
        unused=tuple(body["unused"]),
        options=spelled({name: value for name, value in document["options"].items() if name in OPTIONS}),
        origin={key: document[key] for key in ("cindex", "input", "sha256", "rows_used")},
    )


def load_model(path: str) -> SavedModel:
    file = File.at(path)
    with file.open() as stream:
        content = stream.read()
    cure = "Restore it from a copy, or make one with cindex build --save-model. The model comes before the data."
    try:
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise DataError(
                f"{file.name} is a model of format {document['format']}, "
                f"newer than this cindex ({__version__}) can read. Upgrade cindex."
            )
        if document["format"] != 1 or document.pop("checksum") != _checksum(document):
            raise DataError(f"{file.name} is a damaged model: its content was changed after it was saved. {cure}")
        return _from_format_1(document)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise DataError(f"{file.name} is not a cindex model, or is a damaged one. {cure}") from None
