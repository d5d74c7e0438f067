"""Which way an ordinal's levels run. Its header speaks of an amount, but its order may be any that the user gave."""

from collections.abc import Mapping

from composite_index.table import Categories

# Levels with these words rise in merit, not in amount: "good" mortality is little of it.
VERDICT_WORDS = frozenset(
    {"poor", "poorer", "poorest", "rich", "richer", "richest", "bad", "good", "excellent", "worse", "better"}
    | {"satisfied", "dissatisfied", "malo", "mala", "bueno", "buena", "ruim", "bom", "boa", "mauvais", "mauvaise"}
    | {"bon", "bonne", "schlecht", "gut"}
)


def level_turns(categories: Mapping[str, Categories], titles: Mapping[str, str]) -> dict[str, int]:
    """Return 1 for each ordinal whose levels run from less to more, -1 for the other way, and 0 if nothing tells."""
    return {
        name: _turn(titles.get(name, name), list(own.names))
        for name, own in categories.items()
        if own.is_ordered and own.names
    }


def _turn(title: str, levels: list[str]) -> int:
    from composite_index.reading.words import phrase_of
    from composite_index.reading.words.categories import by_amount
    from composite_index.structure.directions import direction_of_name

    rising = by_amount(levels)
    if rising not in (levels, levels[::-1]):
        return 0
    are_verdicts = any(VERDICT_WORDS.intersection(phrase_of(level).split()) for level in levels)
    if are_verdicts and direction_of_name(title) == -1:
        return 0
    return 1 if rising == levels else -1


def by_levels(by_name: Mapping[str, int], turns: Mapping[str, int]) -> dict[str, int]:
    """Return the directions that names give to amounts as directions of the codes, where those can be told."""
    turned = {name: side * turns.get(name, 1) for name, side in by_name.items()}
    return {name: side for name, side in turned.items() if side}
