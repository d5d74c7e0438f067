"""Makes one stop of all those that a table has in store, with a `Try:` line that gets past them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from composite_index.errors import CindexError, ColumnList, Suggestion, merged, together
from composite_index.reading.source import File, Input, Sources
from composite_index.spec.options import OPTIONS, Options
from composite_index.spec.spelling import as_literals

T = TypeVar("T")

MOST_STOPS = 8  # a table with more problems than this is not what the cures take it for
LARGEST_FILE_RETRIED = 64 << 20  # bytes; each further try of a larger one would keep the user waiting


def looking_ahead(work: Callable[[Options], T], source: Input, options: Options) -> T:
    """Return what `work` makes of the options. If it stops, try its cure, so that later stops are told at once."""
    try:
        return work(options)
    except CindexError as error:
        error.suggestions = [cure for cure in error.suggestions if with_suggestion(options, cure) != options]
        if not error.suggestions or (isinstance(source, File | Sources) and source.size > LARGEST_FILE_RETRIED):
            raise
        stops = [error]
    # The names in later cures would be garbled if the suggested encoding were the wrong one.
    while len(stops) < MOST_STOPS and not _guesses_encoding(stops[-1].suggestions[0]):
        options = with_suggestion(options, stops[-1].suggestions[0])
        later = _stop_of(work, options)
        if later is None or any(later.suggestions[0] == stop.suggestions[0] for stop in stops):
            break
        stops.append(later)
    raise together(stops) from None


def _guesses_encoding(cure: Suggestion) -> bool:
    return "encoding" in cure or any(".encoding=" in setting for setting in cure.get("source", ()))


def _stop_of(work: Callable[[Options], object], options: Options) -> CindexError | None:
    """The error that `work` raises, if flags can cure it."""
    try:
        work(options)
    except CindexError as error:
        return error if error.suggestions else None
    return None


def with_suggestion(options: Options, suggestion: Suggestion) -> Options:
    """Return the options as they would be with the suggestion's flags added to the command."""
    return options | Options.parse(_added_to(options, suggestion))


def _added_to(options: Options, suggestion: Suggestion) -> Suggestion:
    """The suggestion with the values that `options` already have for its repeatable flags."""
    repeatable = [name for name in suggestion if OPTIONS[name].kind.repeats]
    standing = as_literals(options.only(repeatable))
    for name in [name for name, value in standing.items() if isinstance(value, dict)]:
        standing[name] = OPTIONS[name].kind.words(options.values[name])  # as NAME=VALUE, which more can be added to
    combined = merged([standing, suggestion])
    # A standing value may be a comma list or a range, which must not become part of another list.
    return {
        name: list(value) if name in standing and isinstance(value, ColumnList) else value
        for name, value in combined.items()
    }


@contextmanager
def keeping(standing: Options) -> Iterator[None]:
    """Complete an error's suggestions with the `standing` values that they would otherwise replace.

    A keyword argument replaces an earlier one, and a flag replaces a config file's key.
    """
    try:
        yield
    except CindexError as error:
        error.suggestions = [_added_to(standing, suggestion) for suggestion in error.suggestions]
        raise
