"""The kinds of value that options take.

A kind turns flag text, or a Python or TOML value, into one typed value. It also spells that value back, for the line
that repeats a run and for the model file.
"""

import codecs
import numbers
import os
import re
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from composite_index.phrases import listing
from composite_index.spec.values import (
    BadValueError,
    as_cell,
    as_list,
    as_number,
    as_single,
    as_text,
    empty,
    not_a,
)

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
PathOrFrame: TypeAlias = "str | pd.DataFrame"


class Kind(ABC, Generic[T]):
    """How one sort of option is read and written."""

    metavar = "TEXT"  # stands for the value in --help
    annotation = "str"  # what Python callers may pass
    choices: tuple[str, ...] = ()
    repeats = False  # the flag can be given several times
    is_path = False  # in a config file, the value is relative to that file

    def __init__(self, metavar: str | None = None) -> None:
        self.metavar = metavar or self.metavar

    @abstractmethod
    def parse(self, value: Any) -> T:
        """Return the typed value, or raise BadValueError."""

    def words(self, value: T) -> list[str]:
        """Return the value as flag text: one word for each time that the flag is given."""
        return [as_cell(item) for item in as_list(value)] if self.repeats else [as_cell(value)]

    def literal(self, value: T) -> object:
        """Return the value as plain Python or JSON, in a form that `parse` takes back."""
        if isinstance(value, int | float):
            return value
        return self.words(value) if self.repeats else self.words(value)[0]


class Switch(Kind[bool]):
    """A flag that takes no value."""

    metavar = ""
    annotation = "bool"

    def parse(self, value: Any) -> bool:
        if len(as_list(value)) != 1 or value not in (True, False):
            raise BadValueError(f" is a switch: give true or false, not {value!r}.")
        return bool(value)

    def words(self, value: bool) -> list[str]:
        return []


class Choice(Kind[str]):
    """One of a few words, in any case."""

    def __init__(self, *choices: str) -> None:
        super().__init__("|".join(choices))
        self.choices = choices
        self.annotation = "Literal[" + ", ".join(f'"{choice}"' for choice in choices) + "]"

    def parse(self, value: Any) -> str:
        text = as_text(as_single(value))
        if text.lower() not in self.choices:
            raise not_a(text, f"one of {', '.join(self.choices)}")
        return text.lower()


class Choices(Kind[tuple[str, ...]]):
    """Some of a few words, kept in the order of the choices."""

    annotation = "str | Iterable[str]"
    repeats = True

    def __init__(self, metavar: str, allowed: tuple[str, ...]) -> None:
        super().__init__(metavar)
        self.allowed = allowed

    def parse(self, value: Any) -> tuple[str, ...]:
        chosen = {word.strip().lower() for item in as_list(value) for word in as_text(item).split(",")}
        unknown = chosen.difference(self.allowed)
        if unknown:
            raise not_a(min(unknown), f"one of {listing(self.allowed)}")
        return tuple(word for word in self.allowed if word in chosen)

    def words(self, value: tuple[str, ...]) -> list[str]:
        return [",".join(value)]


class Cell(Kind[str]):
    """The text of one cell, or the name of a sheet."""

    annotation = "str | float"

    def parse(self, value: Any) -> str:
        return as_cell(as_single(value))


class Names(Kind[tuple[str, ...]]):
    """Names that the user makes up: one comma list, or several values that may each hold commas."""

    metavar = "NAMES"
    annotation = "str | Iterable[str]"
    repeats = True

    def parse(self, value: Any) -> tuple[str, ...]:
        names = [as_text(item) for item in as_list(value)]
        if len(names) == 1:
            names = names[0].split(",")
        return tuple(name.strip() for name in names)

    def words(self, value: tuple[str, ...]) -> list[str]:
        return list(value) if any("," in name for name in value) else [",".join(value)]


class Column(Kind[str]):
    """One column, as the user names it. `names.find_one` finds it among a table's headers."""

    metavar = "COL"
    annotation = "Column"

    def parse(self, value: Any) -> str:
        return as_text(value if isinstance(value, tuple) else as_single(value))


class Columns(Kind[tuple[str, ...]]):
    """Headers, comma lists, globs and ranges. `names.find_many` finds them among a table's headers."""

    metavar = "COLS"
    annotation = "Columns"
    repeats = True

    def __init__(self, may_be_empty: bool = True) -> None:
        super().__init__()
        self.may_be_empty = may_be_empty

    def parse(self, value: Any) -> tuple[str, ...]:
        columns = tuple(map(as_text, as_list(value)))
        if not columns and not self.may_be_empty:
            raise empty()
        return columns


class Whole(Kind[int]):
    """A whole number within a range."""

    metavar = "N"
    annotation = "int"

    def __init__(self, least: int = 0, most: int | None = None, metavar: str | None = None) -> None:
        super().__init__(metavar)
        self.least = least
        self.most = most

    def parse(self, value: Any) -> int:
        text = as_cell(as_single(value))
        if re.fullmatch(r"[0-9]{1,19}", text):
            number = int(text)
            if number >= self.least and (self.most is None or number <= self.most):
                return number
        upper_end = "up" if self.most is None else f"to {self.most:,}"
        raise not_a(text, f"a whole number from {self.least} {upper_end}")


class Distance(Kind[float]):
    """A number from zero up."""

    metavar = "X"
    annotation = "float"

    def parse(self, value: Any) -> float:
        number = as_number(as_single(value))
        if number is None or number < 0:
            raise not_a(value, "a number from 0 up")
        return number


class Numbers(Kind[tuple[float, ...]]):
    """Any finite numbers."""

    metavar = "NUMBER"
    annotation = "float | Iterable[float]"
    repeats = True

    def parse(self, value: Any) -> tuple[float, ...]:
        parsed = []
        for item in as_list(value):
            number = as_number(item)
            if number is None:
                raise not_a(item, "a number")
            parsed.append(number)
        return tuple(parsed)


class Share(Kind[float]):
    """A share above zero, as 0.8, 80 or 80%. A bare number is a percentage if it can't be a share."""

    metavar = "SHARE"
    annotation = "float | str"

    def __init__(self, below: float | None = None, metavar: str | None = None) -> None:
        super().__init__(metavar)
        self.below = below  # None allows any share up to and including 1

    def parse(self, value: Any) -> float:
        value = as_single(value)
        has_percent_sign = isinstance(value, str) and value.endswith("%")
        share = as_number(value[:-1] if has_percent_sign else value)
        if share is not None:
            one_is_percent = self.below is not None and self.below < 1
            if has_percent_sign or share > 1 or (share == 1 and one_is_percent):
                share /= 100
            if 0 < share <= 1 and (self.below is None or share < self.below):
                return share
        upper_end = "up to 1" if self.below is None else f"below {self.below:g}"
        raise not_a(value, f"a share above 0 and {upper_end}, or the same as a percentage")


class Path(Kind[str]):
    """The path of one file or folder."""

    metavar = "FILE"
    annotation = "Path"
    is_path = True

    def parse(self, value: Any) -> str:
        return _path(as_single(value))


class Paths(Kind[tuple[str, ...]]):
    """The paths of some files."""

    metavar = "FILE"
    annotation = "Path | Iterable[Path]"
    repeats = True
    is_path = True

    def parse(self, value: Any) -> tuple[str, ...]:
        return tuple(map(_path, as_list(value)))


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike | numbers.Number) or isinstance(value, bool) or not as_text(value):
        raise empty()
    return as_text(value)


class SecondTable(Kind[PathOrFrame]):
    """Another table: a path or, in Python, a data frame."""

    metavar = "FILE"
    annotation = "Data"
    is_path = True

    def parse(self, value: Any) -> PathOrFrame:
        return value if hasattr(value, "iloc") else _path(as_single(value))


class RetentionRule(Kind[str | int]):
    """The name of a rule for keeping components, or how many to keep."""

    RULES = ("kaiser", "variance", "parallel", "all")
    metavar = "RULE"
    annotation = 'Literal["kaiser", "variance", "parallel", "all"] | int'

    def parse(self, value: Any) -> str | int:
        text = as_cell(as_single(value)).lower()
        if text in self.RULES:
            return text
        if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
            raise not_a(text, f"{', '.join(self.RULES)} or a count from 1 up")
        return int(text)


class Scale(Kind[str | tuple[float, float]]):
    """The name of a scale, or a mean and a standard deviation."""

    NAMES = ("raw", "z", "0-100", "percentile")
    metavar = "SCALE"

    def parse(self, value: Any) -> str | tuple[float, float]:
        text = as_text(as_single(value))
        if text.lower() in self.NAMES:
            return text.lower()
        mean_text, _, sd_text = text.partition("/")
        mean, sd = as_number(mean_text), as_number(sd_text)
        if mean is None or sd is None or sd <= 0:
            raise not_a(text, "raw, z, 0-100, percentile, or MEAN/SD with an SD above zero, such as 1000/100")
        return mean, sd

    def words(self, value: str | tuple[float, float]) -> list[str]:
        return [value if isinstance(value, str) else "/".join(map(as_cell, value))]


class RowRange(Kind[tuple[int, int]]):
    """A first and a last row, counted from 1."""

    metavar = "N[-M]"
    annotation = "int | str"

    def parse(self, value: Any) -> tuple[int, int]:
        text = as_cell(as_single(value))
        match = re.fullmatch(r"([1-9][0-9]{0,4})(?:-([1-9][0-9]{0,4}))?", text)
        if match:
            first, last = int(match[1]), int(match[2] or match[1])
            if first <= last:
                return first, last
        raise not_a(text, "a row number such as 5, or a range such as 5-6")

    def words(self, value: tuple[int, int]) -> list[str]:
        first, last = value
        return [str(first) if first == last else f"{first}-{last}"]


class Delimiter(Kind[str]):
    """The character between a row's cells."""

    metavar = "CHAR"

    def parse(self, value: Any) -> str:
        text = as_text(as_single(value))
        character = "\t" if text in ("tab", r"\t") else text
        if len(character) != 1 or not character.isascii() or character in '"\r\n\0':
            raise not_a(text, "one ASCII character other than a quote, or the word tab")
        return character

    def words(self, value: str) -> list[str]:
        return ["tab" if value == "\t" else value]


class Encoding(Kind[str]):
    """A text encoding, under Python's own name for it."""

    metavar = "NAME"

    def parse(self, value: Any) -> str:
        name = as_text(as_single(value))
        try:
            "".encode(name)  # refuses codecs that are not for text, such as base64
            return codecs.lookup(name).name.removesuffix("-sig")
        except (LookupError, ValueError):
            raise not_a(name, "a known encoding, such as utf-8, cp1252 or utf-16") from None
