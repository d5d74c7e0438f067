"""Each indicator's part in the scores, or in their change.

Throughout, `contributions` has a value for each indicator and row, and `of_change` says that they split the change
since an earlier table rather than the index itself.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from composite_index.analysis.contributions import is_proportional, reference_index
from composite_index.arrays import Floats, Ints
from composite_index.index.aggregation import AGGREGATORS
from composite_index.index.model import Model
from composite_index.index.scoring import Scores
from composite_index.phrases import listing
from composite_index.report.document import ByName, Item, Section, Topic
from composite_index.report.grid import Bars, Grid

MOST_REGIONS_SHOWN = 12  # several rows can match --region, as a panel's periods do
MOST_REGIONS_IN_BRIEF = 2  # with their bars, on the first screen
MOST_OTHERS_NAMED = 8  # about a line


def _means(contributions: Mapping[str, Floats]) -> dict[str, float]:
    return {name: float(np.nanmean(values)) for name, values in contributions.items()}


def _of_row(contributions: Mapping[str, Floats], row: int) -> dict[str, float]:
    return {name: float(values[row]) for name, values in contributions.items()}


def _split_rules(model: Model) -> dict[str, str]:
    """The rule that splits each of the model's aggregators."""
    return {node.aggregator: AGGREGATORS[node.aggregator].split_rule for node in (model.root, *model.dimensions)}


def _rule_lines(model: Model) -> list[str]:
    if is_proportional(model):
        return []
    sentences = [f"The aggregate {name} is split by {rule}." for name, rule in _split_rules(model).items()]
    if not all(node.scale.is_linear for node in model.dimensions) or not model.scale.is_linear:
        sentences.append("Ranking or rounding a score stretches all its parts alike.")
    if model.missing == "available":
        sentences.append("A missing indicator's part is the effect of its absence.")
    return [" ".join(sentences)]


def average_section(scores: Scores, contributions: Mapping[str, Floats], of_change: bool) -> Section:
    """Each indicator's mean contribution over the rows, and its mean size."""
    offset = reference_index(scores)
    names = list(contributions)
    means = list(_means(contributions).values())
    sizes = [np.nanmean(np.abs(values)) for values in contributions.values()]
    total = "its change in the index" if of_change else f"its index less {offset:z.6g}"
    items: list[Item] = [
        f"A region's contributions sum to {total}.",
        *_rule_lines(scores.model),
        Grid("Indicator", names, ["Mean", "Mean size"], np.column_stack([means, sizes]), ".4f"),
    ]
    data = {
        "indicators": names,
        "offset": offset,
        "split_by": _split_rules(scores.model),
        "mean_contributions": ByName(names, means),
        "regions": [],
    }
    return Section("Contributions", Topic.WEIGHTS, items, data)


def _region_items(scores: Scores, row: int, by_indicator: Mapping[str, float], of_change: bool) -> list[Item]:
    total = sum(by_indicator.values())
    if np.isnan(total):
        where = " in one of the two tables" if of_change else ""
        return [f"It has no score to explain{where}."]
    index = scores.index[row]
    start = "its earlier index" if of_change else "a region at the mean on everything"
    names = sorted(by_indicator, key=lambda name: -by_indicator[name])
    return [
        f"Index {index:.4f}, rank {scores.ranks[row]}: {total:+.4f} from {index - total:z.4f}, which is {start}.",
        Bars(names, [by_indicator[name] for name in names], "+.4f"),
        *_rule_lines(scores.model),
    ]


def region_sections(scores: Scores, contributions: Mapping[str, Floats], rows: Ints, of_change: bool) -> list[Section]:
    """A section for each of the first `rows`, and a last one that names the others and has them all for JSON."""
    table = scores.table
    sections: list[Section] = []
    for row in rows[:MOST_REGIONS_SHOWN].tolist():
        items = _region_items(scores, row, _of_row(contributions, row), of_change)
        brief = items if len(sections) < MOST_REGIONS_IN_BRIEF else items[:1]
        sections.append(Section(table.row_name(row), Topic.WEIGHTS, items, brief=brief))

    def every_region() -> list[dict[str, Any]]:
        return [{"region": table.row_name(row), "contributions": _of_row(contributions, row)} for row in rows.tolist()]

    others = rows[MOST_REGIONS_SHOWN:]
    lines = []
    if len(others):
        names = listing(map(table.row_name, others[:MOST_OTHERS_NAMED]), MOST_OTHERS_NAMED, len(others))
        lines.append(f"{names}. Add -o FILE for them all.")
    data = {
        "indicators": list(contributions),
        "offset": reference_index(scores),
        "split_by": _split_rules(scores.model),
        "mean_contributions": lambda: _means(contributions),
        "regions": every_region,
    }
    return [*sections, Section("Not Shown", Topic.WEIGHTS, lines, data)]
