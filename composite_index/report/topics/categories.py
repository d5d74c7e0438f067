"""How categories became numbers."""

from collections.abc import Sequence

from composite_index.index.preparation import ordinal_scores
from composite_index.index.steps import Step
from composite_index.phrases import listing
from composite_index.report.document import Item, Section, Topic
from composite_index.report.grid import TEXT_FORMAT, Grid
from composite_index.table import Table


def categories_section(table: Table, steps: Sequence[Step], indicators: Sequence[str]) -> Section:
    """The columns that became dummies, and the score of each ordered category."""
    unordered = {name: own.names for name, own in table.categories.items() if not own.is_ordered}
    scores = {
        name: {_category(table, name, value): score for value, score in own.items()}
        for name, own in ordinal_scores(steps, indicators).items()
    }
    items: list[Item] = []
    if unordered:
        counts = listing((f"{name} ({len(names)})" for name, names in unordered.items()), len(unordered))
        items.append(f"A 0/1 indicator for each category, which the first component directs: {counts}.")
    if scores:
        items.append(
            "Ordinal indicators have polychoric correlations with each other, and polyserial ones with the rest. "
            "In place of a z-score, a category has the mean of the normal between its thresholds."
        )
        rows = [(name, category, score) for name, own in scores.items() for category, score in own.items()]
        cells = [(category, score) for _, category, score in rows]
        items.append(Grid("Indicator", [name for name, *_ in rows], ["Category", "Score"], cells, [TEXT_FORMAT, ".4f"]))
    return Section("Categories", Topic.INPUT, items, {"categories": unordered, "ordinal_scores": scores}).only_in_full()


def _category(table: Table, name: str, value: float) -> str:
    names = table.categories[name].names
    if names:
        return names[int(value) - 1]
    label = table.value_labels.get(name, {}).get(value)
    return f"{value:g} {label}" if label else f"{value:g}"
