"""What the user said about the file and about its columns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """How the file is written. A saved model passes these on to `apply`."""

    header_row: tuple[int, int] | None = None  # first and last, counted from 1
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    na: tuple[str, ...] = ()
    real: tuple[str, ...] = ()
    long: str | None = None


@dataclass(frozen=True)
class RowChoice:
    """Which part of the file to use. A saved model never passes these on, or it would republish last year."""

    sheet: str | None = None
    where: tuple[str, ...] = ()
    value: str | None = None


@dataclass(frozen=True)
class Roles:
    """The columns that options name."""

    id: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    time: str | None = None
    numbers: tuple[tuple[str, str], ...] = ()  # a flag and its column: read as numbers, though not as an indicator
    # From a model or an earlier result. They are whole names, and the labels and unused ones may be absent.
    needed: tuple[str, ...] = ()
    known_labels: tuple[str, ...] = ()
    known_unused: tuple[str, ...] = ()
