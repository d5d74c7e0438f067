"""One run of a command: its options, checked, and its inputs, opened."""

import os
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from composite_index.errors import UsageError
from composite_index.reading.source import Data, File, Source, close_source, open_source
from composite_index.spec.declaration import unknown_option
from composite_index.spec.options import INDEXING, OPTIONS, Options, options_of
from composite_index.spec.spelling import command_line, python_call
from composite_index.spec.usage import check_usage
from composite_index.workflows.destinations import check_destinations

if TYPE_CHECKING:
    from composite_index.index.model_file import SavedModel
    from composite_index.spec.indicator_sheet import IndicatorSheet


class Run(NamedTuple):
    """All that a command works from."""

    command: str
    options: Options
    source: Source
    saved: "SavedModel | None"  # for apply and explain
    inputs: tuple[str, ...]  # the paths that no output may replace
    in_python: bool
    replaceable: Options  # the options that a suggestion's own would replace, and not add to
    repeat_line: str  # the shell command, or the Python call, that repeats it

    def close(self) -> None:
        """Let go of the data's file, so that a result that is kept holds no file open."""
        close_source(self.source)


def start_run(
    command: str,
    data: Data,
    values: Mapping[str, Any],
    model_path: str | None = None,
    saved: "SavedModel | None" = None,
    in_python: bool = False,
) -> Run:
    """Refuse bad usage and bad destinations before any work is done, and open the inputs.

    `values` are the options, as flag text or Python values. A model is read from `model_path` unless it is `saved`.
    """
    flags = _parse(command, values, in_python)
    options = flags
    if flags.config:
        from composite_index.spec.config import with_config

        options = with_config(command, flags.config, flags, in_python)
    check_usage(command, options)

    data_path = os.fspath(data) if isinstance(data, str | os.PathLike) else None
    named = (model_path, data_path, options.since, options.indicators, flags.config)
    inputs = tuple(path for path in named if isinstance(path, str))
    previous = [options.previous] if isinstance(options.previous, str) else []
    if [*inputs, *previous].count("-") > 1:
        raise UsageError("Only one input can come from standard input. Name a file for the other.")
    check_destinations(command, options, inputs, in_python)

    if saved is None and model_path is not None:
        saved = load_model(model_path)
    sheet = None if options.indicators is None else _load_indicator_sheet(command, options.indicators)
    source = open_source(data)
    if not isinstance(source, File):
        # Under copy-on-write, a shallow copy shields the result from later edits to the caller's frame.
        source = source.copy(deep=False)
    arguments = {"model": model_path, "data": data_path} if saved else {"data": data_path}
    replaceable = options if in_python else options.without([*flags, "where"])
    repeat_line = _repeat_line(command, arguments, options.without(["full"]))  # it changes no result
    return Run(command, options.replace(indicators=sheet), source, saved, inputs, in_python, replaceable, repeat_line)


def load_model(path: str) -> "SavedModel":
    """Return the model in a file."""
    from composite_index.index.model_file import from_json

    with closing(File.at(path)) as file, file.open() as stream:
        return from_json(stream.read(), file.name)


def _load_indicator_sheet(command: str, data: Data) -> "IndicatorSheet":
    """The sheet, with as much of it as the command has a use for."""
    from composite_index.reading.indicators.loading import load_indicator_sheet

    sheet = load_indicator_sheet(data)
    has_directions = sheet.has_directions and command in OPTIONS["negative"].commands
    return sheet._replace(has_directions=has_directions, describes_index=command in INDEXING)


def _parse(command: str, values: Mapping[str, Any], in_python: bool) -> Options:
    known = [option.name for option in options_of(command, in_python)]
    for name in values:
        if name not in known:
            raise unknown_option(name, known, f"{command}()")
    return Options.parse(values)


def _repeat_line(command: str, arguments: Mapping[str, str | None], options: Options) -> str:
    """`arguments` has the path of each input, or None for one that is a Python object."""
    paths = [path for path in arguments.values() if path is not None]
    tables = [options.values[name] for name in ("previous", "since", "indicators") if name in options]
    if len(paths) == len(arguments) and all(isinstance(table, str) for table in tables):
        return command_line(command, paths, options)
    return python_call(command, [name if path is None else repr(path) for name, path in arguments.items()], options)
