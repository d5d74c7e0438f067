"""What the index means, and how it is weighted, scaled and classed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.fitting import Fit
from composite_index.index.methods import FADE, METHODS, loading_terms
from composite_index.index.model import Model, Scale
from composite_index.index.scoring import Scores
from composite_index.index.weighting import Part
from composite_index.phrases import listing
from composite_index.report.document import Cell, Grid, Item, Section
from composite_index.report.topics import components
from composite_index.report.topics.components import by_name, high_and_low


def meaning(model: Model) -> str:
    return f"A high index means {high_and_low(model.names, model.weights, 1e-12, 12)}."


def meaning_section(model: Model, directions: str) -> Section:
    within = f", within each {model.time}" if model.time else ""
    return Section(
        "What a High Index Means", [meaning(model), f"Rank 1 is the highest index{within}. {directions}"], "meaning"
    )


def _component_shares(part: Part, method: str) -> Floats | None:
    of = part.ingredients
    if method == "loadings":
        sizes = loading_terms(of).sum(axis=0)
    elif method in ("scores", "rotated"):
        sizes = of.eigen.values[: of.retention.count] if method == "scores" else of.rotation.variances
    else:
        return None
    shares: Floats = sizes / sizes.sum()
    return shares


def _share_lines(part: Part, method: str) -> list[str]:
    shares = _component_shares(part, method)
    if shares is None or len(shares) < 2:
        return []
    of, prefix = part.ingredients, "RC" if method == "rotated" else "PC"
    within = "" if part.name is None else f" in {part.name}"
    lines = [
        f"Each component's share of the weights{within}: "
        f"{listing((f'{prefix}{at + 1} {share:.1%}' for at, share in enumerate(shares)), 12)}."
    ]
    if method == "loadings" and of.retention.rule.name == "kaiser":
        lines += [
            f"PC{at + 1} counts at {(value - 1) / FADE:.0%} strength, as its eigenvalue is only just above 1."
            for at, value in enumerate(of.eigen.values[: len(shares)])
            if at and value < 1 + FADE
        ][:5]
    return lines


def weights_section(model: Model, before: Sequence[str] = (), after: Sequence[str] = ()) -> Section:
    shares = np.abs(model.weights) / np.abs(model.weights).sum()
    columns, formats = ["Weight", "Share", "Mean", "SD"], [".4f", ".1%", ".6g", ".6g"]
    values: list[list[Cell]] = np.array([model.weights, shares, model.means, model.sds]).T.tolist()
    items: list[Item] = ["raw index = the sum of weight x z-score, where z-score = (value - mean) / SD", *before]
    if model.dimensions:
        homes = {name: dimension.name for dimension in model.dimensions for name in dimension.weights}
        columns, formats = [*columns, "Dimension"], [*formats, "s"]
        values = [[*row, homes[name]] for row, name in zip(values, model.names, strict=True)]
        parts = listing((f"{dimension.name} {dimension.share:.1%}" for dimension in model.dimensions), 20)
        items.append(
            f"Each dimension is weighted on its own and standardised, and the raw index is their mean: {parts}."
        )
    items += [Grid("Indicator", model.names, columns, values, formats), *after]
    if slight := [name for name, share in zip(model.names, shares, strict=True) if share < 0.1 / len(shares)]:
        items.append(f"Almost no weight, under a tenth of an equal share: {listing(slight)}.")
    if model.scale != Scale():
        offset = f"{model.scale.offset:.6g} + " if model.scale.offset else ""
        items.append(f"index = {offset}{model.scale.factor:.6g} x raw index")
    return Section("Weights", items, "weights")


def class_sections(scores: Scores) -> list[Section]:
    cuts = scores.model.cuts
    if not cuts:
        return []
    names = scores.model.class_names or [str(at + 1) for at in range(len(cuts) + 1)]
    sizes = np.bincount(scores.classes, minlength=len(cuts) + 2)[1:].tolist()
    values: list[list[Cell]] = [list(row) for row in zip([None, *cuts], [*cuts, None], sizes, strict=True)]
    return [
        Section("Classes", [Grid("Class", names, ["Above", "Up to", "Rows"], values, [".4f", ".4f", ",d"])], "weights")
    ]


def trend(scores: Scores) -> Floats:
    """For each period: the rows scored, and their mean, lowest and highest index."""
    assert scores.panel
    scored = ~np.isnan(scores.index)
    codes, index, count = scores.panel.periods.codes[scored], scores.index[scored], len(scores.panel.periods.names)
    rows, lows, highs = np.bincount(codes, minlength=count), np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lows, codes, index)
    np.maximum.at(highs, codes, index)
    figures = np.array([np.bincount(codes, index, count) / np.maximum(rows, 1), lows, highs])
    return np.vstack([rows, np.where(rows > 0, figures, np.nan)]).T


def trend_sections(scores: Scores) -> list[Section]:
    if not scores.panel:
        return []
    figures, periods = trend(scores), scores.panel.periods
    items: list[Item] = [
        f"One yardstick serves every period. Regions are told apart by {listing(scores.panel.regions.key)}."
    ]
    if not periods.ordered:
        items.append("The periods' names don't settle their order, so they stand as they come in the file.")
    values = np.column_stack([figures, np.diff(figures[:, 1], prepend=np.nan)])
    items.append(
        Grid(
            "Period",
            periods.names,
            ["Regions", "Mean", "Lowest", "Highest", "Change in mean"],
            values,
            [",.0f", ".4f", ".4f", ".4f", "+.4f"],
        )
    )
    return [Section("Trend", items, "changes")]


def scores_data(scores: Scores) -> dict[str, Any]:
    model = scores.model
    data: dict[str, Any] = {
        "weights": by_name(model.names, model.weights),
        "meaning": meaning(model),
        "rows_scored": int(np.count_nonzero(scores.prepared.scorable)),
        "scale": {"offset": model.scale.offset, "factor": model.scale.factor},
    }
    if model.cuts:
        data["class_cuts"] = model.cuts
    if scores.panel:
        figures = [by_name(("regions", "mean", "lowest", "highest"), row) for row in trend(scores)]
        data["trend"] = by_name(scores.panel.periods.names, figures)
    return data


def fit_sections(fit: Fit) -> list[Section]:
    method, analysis = fit.sample.recipe.method, fit.analysis
    origin = (
        "The directions were inferred from the data; declare them with --negative or --all-positive."
        if fit.inferred
        else "The directions were declared."
    )
    sections = [components.sample_section(fit.sample), meaning_section(fit.model, origin)]
    if fit.model.dimensions:
        sections.append(components.eigen_section(analysis.eigen, analysis.retention.count, of=": all indicators"))
    for part in fit.parts:
        of, ingredients = "" if part.name is None else f": {part.name}", part.ingredients
        sections += components.component_sections(ingredients.eigen, ingredients.retention, of=of)
        if METHODS[method].rotates:
            sections.append(components.rotation_section(ingredients.eigen.names, ingredients.rotation, of))
    after = [line for part in fit.parts for line in _share_lines(part, method)]
    after.append(
        f"The index itself explains {fit.explained:.1%} of the indicators' variance; "
        f"no single score can pass {analysis.eigen.proportion[0]:.1%}."
    )
    formula = f"Method {method}: {METHODS[method].formula}."
    return [
        *sections,
        weights_section(fit.model, [formula], after),
        *class_sections(fit.scores),
        *trend_sections(fit.scores),
    ]


def fit_data(fit: Fit) -> dict[str, Any]:
    method = fit.sample.recipe.method

    def of_part(part: Part) -> dict[str, Any]:
        of = part.ingredients
        rotated = components.rotation_data(of.eigen.names, of.rotation) if METHODS[method].rotates else {}
        return {"component_shares": _component_shares(part, method), **rotated}

    data = components.analysis_data(fit.analysis) | scores_data(fit.scores)
    data |= {
        "method": method,
        "formula": METHODS[method].formula,
        "directions": by_name(fit.model.names, fit.analysis.directions.astype(int)),
        "directions_inferred": fit.inferred,
        "explained_by_index": fit.explained,
    }
    if not fit.model.dimensions:
        return data | of_part(fit.parts[0])
    data["dimensions"] = {
        part.name: components.eigen_data(part.ingredients.eigen, part.ingredients.retention.count)
        | {"share": part.share, "weights": by_name(part.ingredients.eigen.names, part.weights), **of_part(part)}
        for part in fit.parts
    }
    return data
