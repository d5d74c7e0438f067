"""The classes that the index is cut into."""

import numpy as np

from composite_index.index.standings import Standings
from composite_index.report.document import Section, Topic
from composite_index.report.grid import Grid


def classes_section(scores: Standings) -> Section:
    """Each class's bounds and size. It is empty for an index with no classes."""
    cuts = scores.grading.cuts
    if not cuts:
        return Section("Classes", Topic.WEIGHTS)
    n_classes = len(cuts) + 1
    names = scores.grading.names or [str(number) for number in range(1, n_classes + 1)]
    sizes = np.bincount(scores.classes, minlength=n_classes + 1)[1:]  # class 0 holds the unscored rows
    values = list(zip([None, *cuts], [*cuts, None], sizes.tolist(), strict=True))
    bounds = ["From", "Below"] if scores.grading.cuts_are_given else ["Above", "Up to"]
    grid = Grid("Class", names, [*bounds, "Rows"], values, [".4f", ".4f", ",d"])
    return Section("Classes", Topic.WEIGHTS, [grid], {"class_cuts": cuts})
