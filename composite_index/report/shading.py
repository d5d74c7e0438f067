"""The colour of each row on a map. The page and the chart share it."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Ints
from composite_index.index.classes import classes_of
from composite_index.index.standings import Standings


class Shading(NamedTuple):
    """Levels of the index, from the lowest up, and the level of each row."""

    levels: Ints  # for each row: 1 for the lowest level, and 0 for no data
    colours: list[str]  # as #rrggbb, for level 1, 2, ...
    legend: list[str]  # what each level stands for
    caption: str  # says how the levels were chosen


def shading_of(standings: Standings) -> Shading:
    """Return the shading by fifths of the index."""
    cuts = np.nanquantile(standings.index, [0.2, 0.4, 0.6, 0.8]).tolist()
    colours = ["#ffffcc", "#a1dab4", "#41b6c4", "#2c7fb8", "#253494"]
    legend = ["Lowest fifth", "Second", "Middle", "Fourth", "Highest fifth"]
    return Shading(classes_of(standings.index, cuts), colours, legend, "Fifths of the index.")
