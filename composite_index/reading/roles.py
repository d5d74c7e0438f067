"""Tells labels from indicators: by what the user said, and otherwise by what a column holds."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from composite_index.errors import DataError, UsageError
from composite_index.names import find_many, find_one, same_name, split_at_column
from composite_index.phrases import listing, quoted
from composite_index.reading.numbers import Tally, stray_shapes
from composite_index.reading.options import Roles

Role = Literal["label", "indicator", "number", "unused"]

# What offices print in place of a figure, such as [c] or <5, and figures with a remark, such as 1.2 (0.3).
_STANDS_FOR_A_FIGURE = re.compile(r"[\[(].{1,12}[\])]|[<>≤≥~] ?[09].*|\W+|-?[09]+[.,]9+ ?[(±][^a-zA-Z]*")


class Declared(NamedTuple):
    """The roles that options settle. Where `closed`, no other column is an indicator."""

    roles: dict[int, Role]
    closed: bool


def declared_roles(roles: Roles, names: Sequence[str], source: str) -> Declared:
    said: dict[str, Role] = {name: "unused" for wanted in roles.known_unused for name in same_name(wanted, names)}
    said |= {name: "label" for wanted in roles.known_labels for name in same_name(wanted, names)}
    if absent := [name for name in roles.needed if len(same_name(name, names)) != 1]:
        raise DataError(
            f"{source} has no column {listing(map(quoted, absent))}, which is needed. Restore or rename it. "
            f"The columns are: {listing(names, 20)}."
        )
    said |= dict.fromkeys(find_many(roles.columns, names, "--columns"), "indicator")
    said |= dict.fromkeys(find_many(roles.id, names, "--id"), "label")
    said |= dict.fromkeys(find_many(roles.exclude, names, "--exclude"), "unused")
    said |= dict.fromkeys(find_many(roles.key, names, "--key"), "label")
    if roles.time is not None:
        said[find_one(roles.time, names, "--time")] = "label"
    for option, wanted_name in roles.numbers:
        name = find_one(split_at_column(wanted_name, names)[0], names, option)
        if said.get(name) == "label":
            raise UsageError(f"{option}: {quoted(name)} is also named as a label. Give it one role.")
        said[name] = "number"
    if clashing := set(find_many((*roles.id, *roles.exclude, *roles.key), names, "--id")).intersection(roles.needed):
        raise UsageError(
            f"The model needs {listing(map(quoted, sorted(clashing)))}, so it can't be a label or be excluded."
        )
    said |= {same_name(name, names)[0]: "indicator" for name in roles.needed}
    return Declared(
        {at: said[name] for at, name in enumerate(names) if name in said}, bool(roles.columns or roles.needed)
    )


def holds_text(tally: Tally, numbers: int) -> bool:
    """Whether a column is one of words, and not one of numbers with some stray words."""
    strays = stray_shapes(tally) + [key for key, _, _ in tally.forms("truth")]
    if not (words := sum(tally.shapes[key] for key in strays)):
        return False
    fractions = sum(count for key, found, count in tally.forms("number") if found.punctuated)
    figures = numbers + sum(tally.shapes[key] for key in strays if _STANDS_FOR_A_FIGURE.fullmatch(key))
    if 10 * fractions >= words or (figures >= words and (numbers or "9" in "".join(strays))):
        return False
    # Many cells of one or two words among numbers are a missing-value mark that is still to be declared.
    return numbers < 3 or len(strays) > 2 or any("9" in key or "0" in key for key in strays)


def plain_numbers(tally: Tally) -> int:
    strays = set(stray_shapes(tally))
    return tally.stored + sum(count for key, _, count in tally.forms("number") if key not in strays)
