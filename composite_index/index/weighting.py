"""Applies a method to the whole table or to each dimension, and ends with one weight per indicator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.methods import METHODS, Ingredients
from composite_index.index.recipe import Recipe
from composite_index.phrases import quoted
from composite_index.stats.eigen import Eigenanalysis, eigenanalysis
from composite_index.stats.retention import retain


class Part(NamedTuple):
    """A dimension, or the whole index if it has none."""

    name: str | None
    members: Ints
    share: float
    ingredients: Ingredients
    weights: Floats  # of its members; a dimension's give a sub-index with an sd of 1


@dataclass
class Weigher:
    """What stays the same from one weighing to the next, as it must when rows are resampled."""

    names: Sequence[str]
    recipe: Recipe
    directions: Floats
    rows: int

    def __post_init__(self) -> None:
        places = {name: at for at, name in enumerate(self.names)}
        given, shares = dict(self.recipe.weights), dict(self.recipe.dimension_weights)
        self.given = np.array([given.get(name, 1.0) for name in self.names])
        self.groups: list[tuple[str | None, Ints, float]] = [
            (title, np.array([places[name] for name in names if name in places], np.int64), shares.get(title, 1.0))
            for title, names in self.recipe.dimensions
        ] or [(None, np.arange(len(self.names)), 1.0)]

    def ingredients(self, eigen: Eigenanalysis, members: Ints, guide: Floats | None) -> Ingredients:
        retention = retain(eigen, self.recipe.rule, self.rows)
        declared = self.recipe.negative is not None
        return Ingredients(eigen, retention, self.directions[members], declared, self.given[members], guide)

    def parts(
        self,
        correlation: Floats,
        method: str,
        without: Sequence[int] = (),
        whole: Eigenanalysis | None = None,
        guides: Sequence[Part] = (),
    ) -> list[Part]:
        """`whole` is the eigenanalysis of all the indicators, if it is at hand. Rotations start from `guides`."""
        parts, total = [], sum(share for _, _, share in self.groups)
        for group, (title, members, share) in enumerate(self.groups):
            present = np.isin(members, without, invert=True) if without else slice(None)
            members = members[present]
            guide = guides[group].ingredients.rotation.loadings[present] if guides and METHODS[method].rotates else None
            what = "The index" if title is None else f"Dimension {quoted(title)}"
            if not len(members):
                raise DataError(f"{what} has no usable indicator left. Give it another, or drop it.")
            every = len(members) == len(self.names)
            matrix = correlation if every else correlation[members[:, None], members]
            eigen = whole if whole and every else eigenanalysis(matrix, [self.names[at] for at in members.tolist()])
            ingredients = self.ingredients(eigen, members, guide)
            weights = METHODS[method].weigh(ingredients)
            sd = index_sd(matrix, weights, what)
            parts.append(Part(title, members, share / total, ingredients, weights if title is None else weights / sd))
        return parts

    def combined(self, parts: Sequence[Part]) -> Floats:
        weights = np.zeros(len(self.names))
        for part in parts:
            weights[part.members] = part.share * part.weights
        return weights


def index_sd(correlation: Floats, weights: Floats, what: str = "The index") -> float:
    variance = float(weights @ correlation @ weights)
    if variance <= 1e-12 * float(weights @ weights):
        raise DataError(
            f"{what} would be the same for every row, because its indicators cancel out or have no weight. "
            "Check the directions (--negative) and weights."
        )
    return float(np.sqrt(variance))
