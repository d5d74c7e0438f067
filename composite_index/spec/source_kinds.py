"""The kinds of value that say how several sources are read and joined."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from composite_index.phrases import listing
from composite_index.spec.declaration import Option
from composite_index.spec.kinds import Kind, SecondTable, Switch
from composite_index.spec.values import BadValueError, as_cell, as_list, as_pairs, as_text, not_a

NamedData: TypeAlias = tuple[str | None, Any]  # a source's name, if it was given one, and its path or frame


def split_name(text: str) -> tuple[str | None, str]:
    """Return `[NAME=]FILE` in its parts. A file that exists under the whole text wins."""
    name, _, path = text.partition("=")
    is_named = name and path and os.sep not in name and not os.path.lexists(text)
    return (name, path) if is_named else (None, text)


def named_data(data: Any) -> list[NamedData]:
    """Return the sources in one path or frame, or in a list or a dict of them."""
    if isinstance(data, Mapping):
        return [(as_text(name), _path_or_frame(_named_if_bare(item, name))) for name, item in data.items()]
    if hasattr(data, "iloc"):
        return [(None, data)]
    items = data if isinstance(data, list | tuple) else [data]
    return [split_name(item) if isinstance(item, str) else (None, _path_or_frame(item)) for item in items]


def _named_if_bare(item: Any, name: Any) -> Any:
    return item.rename(as_text(name)) if hasattr(item, "to_frame") else item


def _path_or_frame(item: Any) -> Any:
    if hasattr(item, "to_frame"):  # a Series, whose index holds its places
        return item.to_frame()
    return os.fspath(item) if isinstance(item, os.PathLike) else item


def as_arguments(sources: list[NamedData]) -> list[str] | None:
    """Return the sources as a command line has them. None if any is a frame."""
    if not all(isinstance(item, str) for _, item in sources):
        return None
    return [path if name is None else f"{name}={path}" for name, path in sources]


class Tables(Kind[list[NamedData]]):
    """One or more sources, as DATA is."""

    annotation = "Sources"
    repeats = True
    is_path = True

    def parse(self, value: Any) -> list[NamedData]:
        return [(name, SecondTable().parse(item)) for name, item in named_data(value)]

    def words(self, value: list[NamedData]) -> list[str]:
        return as_arguments(value) or []


class Sheets(Kind[tuple[str, ...]]):
    """The names of some worksheets. A name may hold commas."""

    metavar = "NAME"
    annotation = "str | float | Iterable[str | float]"
    repeats = True

    def parse(self, value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(as_cell, as_list(value))))


class Years(Kind[tuple[int, int]]):
    """One year, or a first and a last. An end that is left out is open."""

    EARLIEST, LATEST = 0, 9999
    metavar = "FIRST:LAST"
    annotation = "int | str | range | tuple[int, int]"

    def parse(self, value: Any) -> tuple[int, int]:
        if isinstance(value, range) and value.step == 1 and value:
            value = f"{value[0]}:{value[-1]}"
        if isinstance(value, list | tuple):
            value = ":".join(map(as_cell, value))
        text = as_cell(value).strip()
        match = re.fullmatch(r"(\d{4})?(?: *([:\u2013-]) *(\d{4})?)?", text)
        if match and (match[1] or match[3]):
            first = int(match[1] or self.EARLIEST)
            last = int(match[3] or self.LATEST) if match[2] else first
            if first <= last:
                return first, last
        raise not_a(text, "a year such as 2018, or a range such as 2010:2018 or 2010:")

    def words(self, value: tuple[int, int]) -> list[str]:
        first, last = ("" if year in (self.EARLIEST, self.LATEST) else str(year) for year in value)
        return [first if first == last else f"{first}:{last}"]


class AliasTable(Kind[Any]):
    """A table of other spellings: a path, a data frame, or a dict from each alias to its name.

    A run reads it once, and puts the dict in its place. So a saved model holds the pairs themselves.
    """

    metavar = "FILE"
    annotation = "Data | Mapping[str, str]"
    is_path = True

    def parse(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {as_cell(alias): as_cell(name) for alias, name in value.items()}
        return SecondTable().parse(value)

    def literal(self, value: Any) -> object:
        return value if isinstance(value, Mapping) else super().literal(value)


class Setting(NamedTuple):
    """One option of one source."""

    source: str
    option: str
    value: Any


class Settings(Kind[tuple[Setting, ...]]):
    """Options for single sources: `NAME.OPTION=VALUE`, or a table of options under each source's name."""

    metavar = "NAME.OPTION=VALUE"
    annotation = "str | Iterable[str] | Mapping[str, Mapping[str, object]]"
    repeats = True

    def __init__(self, options: Mapping[str, Option[Any, Any]]) -> None:
        super().__init__()
        self.options = options

    def parse(self, value: Any) -> tuple[Setting, ...]:
        tables = as_pairs(value)
        if tables is None:
            return tuple(map(self._from_text, as_list(value)))
        settings = []
        for source, table in tables:
            if not isinstance(table, Mapping):
                raise not_a(table, f"a table of options for {source}")
            settings += [self._setting(as_text(source), name, item) for name, item in table.items()]
        return tuple(settings)

    def _from_text(self, item: Any) -> Setting:
        match = re.fullmatch(r"(?s)([^=]+)\.([a-z_-]+)(?:=(.*))?", as_text(item))
        if not match:
            raise not_a(item, "NAME.OPTION=VALUE, such as gdp.encoding=cp1252")
        source, name, text = match.groups()
        return self._setting(source, name, True if text is None else text)

    def _setting(self, source: str, name: str, value: Any) -> Setting:
        option = self.options.get(name.replace("-", "_"))
        if option is None:
            known = listing((name.replace("_", "-") for name in self.options), len(self.options))
            raise BadValueError(f": a source can't have its own {name}. It can have: {known}.")
        if isinstance(option.kind, Switch):
            value = {"true": True, "false": False}.get(value, value)
        elif value is True:
            raise BadValueError(f": {source}.{name} needs a value, after an equals sign.")
        return Setting(source, option.name, option.parse(value))

    def words(self, value: tuple[Setting, ...]) -> list[str]:
        words = []
        for source, name, item in value:
            texts = [as_cell(item)] if isinstance(item, bool) else self.options[name].kind.words(item)
            words += [f"{source}.{name.replace('_', '-')}={text}" for text in texts]
        return words
