"""The errors that cindex raises on purpose. Each message names the place and the cure."""

import shlex
from collections.abc import Iterable, Sequence
from typing import Any

Suggestion = dict[str, Any]  # options to add to the same run, as keyword arguments


class ColumnList(list[str]):
    """Headers in a suggestion. A command line takes them as one comma list, where any other list repeats its flag."""


class CindexError(Exception):
    """The root of every cindex error.

    Attributes
    ----------
    problem : str
        The message without its cures.
    suggestions : list of dict
        Keyword arguments that cure it, the likeliest first. The message spells them as flags, after `Try:` and `Or:`.
    status : int
        The command's exit status.
    """

    status = 1

    def __init__(self, problem: str, *suggestions: Suggestion) -> None:
        super().__init__(problem)
        self.problem = problem
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        lines = [self.problem]
        for position, suggestion in enumerate(self.suggestions):
            lines.append(f"{'Or: ' if position else 'Try:'} {as_flags(suggestion)}")
        return "\n".join(lines)


class DataError(CindexError):
    """The data, a model or a file can't be used as it is."""


class UsageError(CindexError):
    """The options are wrong, contradict each other or can't take effect."""

    status = 2


class DriftError(CindexError):
    """The data or the ranking moved past a limit, so nothing was published."""

    status = 3


class CindexWarning(UserWarning):
    """Something was left out or guessed. The Python API issues these; the command prints them."""


def as_flags(suggestion: Suggestion) -> str:
    """Return a suggestion as it can be pasted into a shell."""
    words = []
    for name, value in suggestion.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, ColumnList) and not any("," in header for header in value):
            words += [flag, ",".join(value)]
        else:
            for item in value if isinstance(value, list) else [value]:
                words += [flag, str(item)]
    return shlex.join(words)


def cure_lines(suggestions: Sequence[Suggestion]) -> str:
    """Return the last lines of a warning or of advice: flags to add, and then any others that would serve."""
    return "Add: " + "\nOr:  ".join(map(as_flags, suggestions))


def merged(suggestions: Iterable[Suggestion]) -> Suggestion:
    """Return one suggestion that does what all of these do. Lists add up; of single values, the last wins."""
    result: Suggestion = {}
    for suggestion in suggestions:
        for name, value in suggestion.items():
            if isinstance(value, list) and isinstance(result.get(name), list):
                result[name] = type(value)(dict.fromkeys([*result[name], *value]))
            else:
                result[name] = value
    return result


def together(errors: Sequence[CindexError]) -> CindexError:
    """Return one error that tells of all these, each of which has a suggestion. Its `Try:` line cures them all.

    Each `Or:` line is another cure for one problem, after the likeliest cures of the problems before it.
    """
    if len(errors) == 1:
        return errors[0]
    likeliest = [error.suggestions[0] for error in errors]
    alternatives = [
        merged([*likeliest[:position], other])
        for position, error in enumerate(errors)
        for other in error.suggestions[1:]
    ]
    kind = next(kind for kind in (UsageError, DriftError, DataError) if isinstance(errors[0], kind))
    return kind("\n".join(error.problem for error in errors), merged(likeliest), *alternatives)
