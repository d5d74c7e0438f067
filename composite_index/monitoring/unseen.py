"""Finds the categories in new data that a model has never seen, and so can't score."""

import numpy as np

from composite_index.index.model import Model
from composite_index.index.preparation import ordinal_scores
from composite_index.phrases import counted, listing, quoted
from composite_index.reading.categories import category_key
from composite_index.table import Table


def find_unseen(model: Model, table: Table) -> dict[str, str]:
    """Return a sentence for each column that has any. `table` still holds its own codes."""
    scores = ordinal_scores(model.steps, model.names)
    sentences = {}
    for name, fitted in model.categories.items():
        values = table.numbers[name]
        codes = np.unique(values[~np.isnan(values)]).tolist()
        if fitted.names:
            seen = set(map(category_key, fitted.names))
            categories = {code: table.categories[name].names[int(code) - 1] for code in codes}
            unseen = {code: category for code, category in categories.items() if category_key(category) not in seen}
            fate = "a missing value"
        else:
            unseen = {code: f"{code:g}" for code in codes if code not in scores[name]}
            fate = "lying between its neighbours, or at the nearer end"
        if unseen:
            rows = np.flatnonzero(np.isin(values, list(unseen)))
            sentences[name] = (
                f"{quoted(name)} has {listing(map(quoted, unseen.values()))}, which the model has not seen, in "
                f"{counted(len(rows), 'row')} from {table.locate(int(table.records[rows[0]]), name)} on; if accepted, "
                f"that counts as {fate}."
            )
    return sentences
