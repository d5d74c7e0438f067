"""The weights and the scale: all that a reader needs to work out an index by hand."""

from collections.abc import Mapping, Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.model import Model, Scale
from composite_index.phrases import listing
from composite_index.report.document import ByName, Chart, Item, Section, Topic
from composite_index.report.grid import TEXT_FORMAT, Cell, Grid
from composite_index.report.topics.method import MethodNotes

SLIGHT_WEIGHT = 0.1  # of an equal share; such an indicator is in the index in name only
MOST_DIMENSIONS_NAMED = 20  # more than any published index has


def _weights_grid(model: Model, shares: Floats) -> Grid:
    columns = ["Weight", "Share", "Mean", "SD"]
    formats = [".4f", ".1%", ".6g", ".6g"]
    values: list[list[Cell]] = np.array(
        [model.weights, shares, model.normalisation.mean, model.normalisation.sd]
    ).T.tolist()
    if model.dimensions:
        dimension_of = {name: dimension.name for dimension in model.dimensions for name in dimension.children}
        columns.append("Dimension")
        formats.append(TEXT_FORMAT)
        for row, name in zip(values, model.names, strict=True):
            row.append(dimension_of[name])
    return Grid("Indicator", model.names, columns, values, formats)


def _brief_grid(grid: Grid) -> Grid:
    """The largest weights first, and without the means and SDs, which leaves room for the names."""
    kept = [column for column, name in enumerate(grid.columns) if name not in ("Mean", "SD")]
    values = [[row[column] for column in kept] for row in grid.values]
    columns, formats = [grid.columns[column] for column in kept], [grid.formats[column] for column in kept]
    return Grid(grid.corner, grid.rows, columns, values, formats).by_size()


def _dimension_lines(model: Model) -> list[str]:
    if not model.dimensions:
        return []
    shares = [f"{node.name} {share:.1%}" for node, share in zip(model.dimensions, model.root.weights, strict=True)]
    return [
        "Each dimension is weighted on its own and standardised, and the raw index is their mean: "
        f"{listing(shares, MOST_DIMENSIONS_NAMED)}."
    ]


def _slight_weight_lines(names: Sequence[str], shares: Floats) -> list[str]:
    slight = [name for name, share in zip(names, shares, strict=True) if share < SLIGHT_WEIGHT / len(shares)]
    if not slight:
        return []
    return [f"Almost no weight, under a tenth of an equal share: {listing(slight)}."]


def _scale_lines(scale: Scale) -> list[str]:
    if scale == Scale():
        return []
    offset = f"{scale.offset:.6g} + " if scale.offset else ""
    return [f"index = {offset}{scale.factor:.6g} x raw index"]


def weights_section(model: Model, titles: Mapping[str, str], notes: MethodNotes | None = None) -> Section:
    """Each indicator's weight, mean and SD. A saved model has no `notes` on its method."""
    notes = notes or MethodNotes()
    shares = np.abs(model.weights) / np.abs(model.weights).sum()
    grid = _weights_grid(model, shares)
    items: list[Item] = [
        "raw index = the sum of weight x z-score, where z-score = (value - mean) / SD",
        *notes.above,
        *_dimension_lines(model),
        grid,
        *notes.below,
        *_slight_weight_lines(model.names, shares),
        *_scale_lines(model.scale),
    ]
    data = {
        "weights": ByName(model.names, model.weights),
        "scale": {"offset": model.scale.offset, "factor": model.scale.factor},
        **notes.data,
    }

    def charts() -> list[Chart]:
        from composite_index.report.charts.index import weights_chart
        from composite_index.report.titles import titled

        return [weights_chart(titled(model.names, titles), model.weights)]

    return Section("Weights", Topic.WEIGHTS, items, data, charts).in_brief(_brief_grid(grid))
