"""Spells options back: as flags, as a Python call, and as plain values for a model file."""

import shlex
from collections.abc import Sequence

from composite_index.spec.options import OPTIONS, Options
from composite_index.spec.source_kinds import as_arguments


def as_flags(options: Options) -> list[str]:
    """Return the words that give these options on a command line, in the order of `--help`."""
    words = []
    for name, option in OPTIONS.items():
        if name not in options:
            continue
        flag = option.short or option.flag
        values = option.kind.words(options.values[name])
        if not values:
            words.append(flag)
        for value in values:
            words += [flag, value]
    return words


def as_literals(options: Options) -> dict[str, object]:
    """Return the options as plain values, which `Options.parse` takes back."""
    return {name: option.kind.literal(options.values[name]) for name, option in OPTIONS.items() if name in options}


def command_line(command: str, paths: Sequence[str], options: Options) -> str:
    """Return the shell command that repeats a run."""
    arguments = []
    for path in paths:
        reads_as_flag = path.startswith("-") and path != "-"
        arguments.append(f"./{path}" if reads_as_flag else path)
    return shlex.join(["cindex", command, *arguments, *as_flags(options)])


def holds_a_frame(value: object) -> bool:
    """Return whether an option's value is a data frame, or is a list of sources that has one."""
    return hasattr(value, "iloc") or (isinstance(value, list) and as_arguments(value) is None)


def python_call(command: str, arguments: Sequence[str], options: Options) -> str:
    """Return the Python call that repeats a run. `arguments` are source text, and a frame goes by its option's name."""
    frames = [name for name, value in options.values.items() if holds_a_frame(value)]
    keywords = [f"{name}={value!r}" for name, value in as_literals(options.without(frames)).items()]
    keywords += [f"{name}={name}" for name in frames]
    return f"composite_index.{command}({', '.join([*arguments, *keywords])})"
