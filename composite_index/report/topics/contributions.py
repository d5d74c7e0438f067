"""Each indicator's part in the scores, or in their change.

Throughout, `contributions` has a value for each indicator and row, and `of_change` says that they split the change
since an earlier table rather than the index itself.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from composite_index.analysis.contributions import is_proportional, reference_index
from composite_index.arrays import Floats
from composite_index.index.aggregation import AGGREGATORS
from composite_index.index.model import Model
from composite_index.index.scoring import Scores
from composite_index.report.document import Item, Section, Topic
from composite_index.report.grid import Grid


def _means(contributions: Mapping[str, Floats]) -> dict[str, float]:
    return {name: float(np.nanmean(values)) for name, values in contributions.items()}


def _split_rules(model: Model) -> dict[str, str]:
    """The rule that splits each of the model's aggregators."""
    return {node.aggregator: AGGREGATORS[node.aggregator].split_rule for node in (model.root, *model.dimensions)}


def rule_lines(model: Model) -> list[str]:
    """How a score was split, where that takes more than weight times z-score."""
    if is_proportional(model):
        return []
    sentences = [f"The aggregate {name} is split by {rule}." for name, rule in _split_rules(model).items()]
    if not all(node.scale.is_linear for node in model.dimensions) or not model.scale.is_linear:
        sentences.append("Ranking or rounding a score stretches all its parts alike.")
    if model.missing == "available":
        sentences.append("A missing indicator's part is the effect of its absence.")
    return [" ".join(sentences)]


def contributions_data(scores: Scores, contributions: Mapping[str, Floats]) -> dict[str, Any]:
    """What the JSON report says of the split, whichever rows it is about."""
    return {
        "indicators": list(contributions),
        "offset": reference_index(scores),
        "split_by": _split_rules(scores.model),
        "mean_contributions": lambda: _means(contributions),
    }


def average_section(scores: Scores, contributions: Mapping[str, Floats], of_change: bool) -> Section:
    """Each indicator's mean contribution over the rows, and its mean size."""
    offset = reference_index(scores)
    names = list(contributions)
    means = list(_means(contributions).values())
    sizes = [np.nanmean(np.abs(values)) for values in contributions.values()]
    total = "its change in the index" if of_change else f"its index less {offset:z.6g}"
    items: list[Item] = [
        f"A region's contributions sum to {total}.",
        *rule_lines(scores.model),
        Grid("Indicator", names, ["Mean", "Mean size"], np.column_stack([means, sizes]), ".4f"),
    ]
    data = {**contributions_data(scores, contributions), "regions": []}
    return Section("Contributions", Topic.WEIGHTS, items, data)
