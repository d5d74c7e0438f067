"""Which columns hold categories, as the options, an indicator sheet and a saved model say."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from composite_index.errors import UsageError
from composite_index.names import find_many, find_one, same_name
from composite_index.phrases import listing, quoted
from composite_index.spec.options import Options
from composite_index.table import Categories

if TYPE_CHECKING:
    from composite_index.spec.sheet_matching import SheetMatch


def flagged_categories(names: Sequence[str], options: Options) -> dict[str, Categories]:
    """Return the columns that flags name, each with any order that is given. `--categorical` wins."""
    categories = dict.fromkeys(find_many(options.ordinal, names, "--ordinal"), Categories((), is_ordered=True))
    for wanted, steps in (options.order or {}).items():
        name = find_one(wanted, names, "--order")
        categories[name] = _with_order(name, steps)
    return categories | dict.fromkeys(find_many(options.categorical, names, "--categorical"), Categories())


def listed_categories(match: "SheetMatch") -> dict[str, Categories]:
    """Return the columns that an indicator sheet gives the role category or ordinal."""
    categories = dict.fromkeys(match.with_role("category"), Categories())
    for name in match.with_role("ordinal"):
        order = match.columns[name].order
        categories[name] = _with_order(name, [order] if order else [])
    return categories


def known_categories(known: Mapping[str, Categories], names: Collection[str]) -> dict[str, Categories]:
    """Return those of a model's or a join's columns of categories that are among these names."""
    return {name: categories for wanted, categories in known.items() for name in same_name(wanted, list(names))}


def _with_order(name: str, steps: Sequence[str]) -> Categories:
    """One text is a list. Semicolons part it if it has any, so that a category can hold a comma."""
    if len(steps) == 1:
        steps = steps[0].split(";" if ";" in steps[0] else ",")
    ordered = tuple(filter(None, map(str.strip, steps)))
    if len({step.casefold() for step in ordered}) < len(ordered):
        raise UsageError(f"The order of {quoted(name)} has a category twice: {listing(ordered)}. Keep one.")
    return Categories(ordered, is_ordered=True)
