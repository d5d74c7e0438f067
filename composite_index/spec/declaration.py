"""How an option is declared, and how a set of options holds its values."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from composite_index import phrases
from composite_index.errors import UsageError
from composite_index.spec.kinds import Kind
from composite_index.spec.values import BadValueError

T = TypeVar("T")
Default = TypeVar("Default")


class Option(Generic[T, Default]):
    """One option. Declared in a class, it becomes a typed attribute that reads as its value or its default.

    Parameters
    ----------
    kind
        What it takes.
    default
        Its value when it is not given.
    commands
        The commands that have it.
    help
        One or two sentences for `--help`, the manual and the API's docstrings. "{default}" stands for the default.
    short
        A one-letter flag, such as "-o".
    needs
        Other options, at least one of which it needs to take effect.
    contradicts
        An option that it can't be given with.
    needs_rows
        It means nothing for a matrix that is analysed with `--from-matrix`.
    inherited
        It says how the file is written, so a saved model passes it on to `apply`.
    chooses_rows
        It picks a part of the file. A saved model asks for it again, or last time's figures could be published again.
    shell_only
        It says where output goes. In Python, a result's methods do that.
    """

    name: str
    heading: str

    def __init__(
        self,
        kind: Kind[T],
        default: Default,
        commands: tuple[str, ...],
        help: str,
        *,
        short: str | None = None,
        needs: tuple[str, ...] = (),
        contradicts: str | None = None,
        needs_rows: bool = False,
        inherited: bool = False,
        chooses_rows: bool = False,
        shell_only: bool = False,
    ) -> None:
        self.kind = kind
        self.default = default
        self.commands = commands
        self.help = help.replace("{default}", str(default))
        self.short = short
        self.needs = needs
        self.contradicts = contradicts
        self.needs_rows = needs_rows
        self.inherited = inherited
        self.chooses_rows = chooses_rows
        self.shell_only = shell_only

    def __set_name__(self, owner: "type[OptionSet]", name: str) -> None:
        self.name = name
        self.heading = owner.HEADING

    def __get__(self, instance: "OptionSet", owner: type) -> T | Default:
        value: T | Default = instance.values.get(self.name, self.default)
        return value

    @property
    def flag(self) -> str:
        """The long flag, such as `--row-weight`."""
        return phrases.option(self.name)

    def parse(self, value: Any) -> T:
        """Return the typed value of flag text, or of a Python or TOML value."""
        try:
            return self.kind.parse(value)
        except BadValueError as error:
            raise UsageError(f"{self.flag}{error}") from None


class OptionSet:
    """Typed values for some options. It never changes, and `name in options` says whether one was given."""

    HEADING: ClassVar[str]  # that a subclass's options stand under in --help

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self.values: Mapping[str, Any] = dict(values or {})

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OptionSet) and self.values == other.values

    def __or__(self, other: Self) -> Self:
        """Both sets together. Where both give an option, the right one wins."""
        return self.replace(**other.values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.values})"

    def replace(self, **values: Any) -> Self:
        """Return a copy with these typed values. None takes an option out."""
        merged = {**self.values, **values}
        return type(self)({name: value for name, value in merged.items() if value is not None})

    def only(self, names: Iterable[str]) -> Self:
        """Return a copy that has no other options than these."""
        wanted = set(names)
        return type(self)({name: value for name, value in self.values.items() if name in wanted})

    def without(self, names: Iterable[str]) -> Self:
        """Return a copy that lacks these options."""
        return self.replace(**dict.fromkeys(names))


def unknown_option(name: str, known: Iterable[str], place: str) -> UsageError:
    """Return the error for a keyword or a config key that is no option, with the nearest one that is."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1)
    hint = f'Did you mean "{nearest[0]}"?' if nearest else "See --help."
    return UsageError(f'{place}: there is no option "{name}". {hint}')
