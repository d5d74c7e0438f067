"""Takes apart the values that Python and TOML programs give for an option."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

from composite_index.phrases import quoted


class BadValueError(Exception):
    """An option's value can't be used. The text completes a sentence that starts with the option's flag."""


def not_a(value: Any, wanted: str) -> BadValueError:
    """Return the error for a value that is not what the option takes."""
    return BadValueError(f": {quoted(as_text(value))} is not {wanted}.")


def empty() -> BadValueError:
    """Return the error for a value that names nothing."""
    return BadValueError(" is empty, or names nothing. Give it a value, or leave it out.")


def as_list(value: Any) -> list[Any]:
    """Return the items of a list, set, array or Series, or a single value as a list of one."""
    if isinstance(value, Mapping):
        raise BadValueError(" takes a value or a list, not a dict.")
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def as_single(value: Any) -> Any:
    """Return the value, or the only item of a list."""
    items = as_list(value)
    if len(items) != 1:
        raise BadValueError(f" takes one value, not {len(items)}.")
    return items[0]


def as_pairs(value: Any) -> list[tuple[Any, Any]] | None:
    """Return the items of a dict or a labelled Series. None for anything else, such as a Series of `a=b` texts."""
    if isinstance(value, Mapping):
        return list(value.items())
    if not hasattr(value, "items"):
        return None
    pairs = list(value.items())
    unlabelled = all(key == position and isinstance(item, str) for position, (key, item) in enumerate(pairs))
    return None if unlabelled else pairs


def as_text(value: Any) -> str:
    """Return a name, a path or a date as it would be typed. A tuple is a column's name of several levels."""
    if isinstance(value, tuple):
        return " ".join(map(as_text, value))
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    return str(value).removesuffix(" 00:00:00")


def as_cell(value: Any) -> str:
    """Return a value as a table's cell reads: 2007.0 is "2007", and None or NaN is an empty cell."""
    if value is None:
        return ""
    if not isinstance(value, str) and str(value) in ("True", "False"):  # numpy's booleans too
        return str(value).lower()
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return as_text(value)


def as_number(value: Any) -> float | None:
    """Return a finite number, from a number or its text. None for anything else."""
    if isinstance(value, bool):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
