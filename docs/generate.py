"""Writes the two files that follow from composite_index/spec/options.py. Run it with `make docs`."""

from itertools import groupby
from pathlib import Path

import click

from composite_index.cli.commands import cindex
from composite_index.spec.commands import ALL
from composite_index.spec.options import OPTIONS, options_of

ROOT = Path(__file__).resolve().parent.parent
SOURCE_NOTE = "Written by `make docs`. Edit composite_index/spec/options.py instead."
OWN_PARAMETERS = ("previous", "since", "target", "by")  # the API's functions name these in their signatures

INTRODUCTION = """
`DATA` is a file, or `-` for standard input. [Input](input.md) explains `COLS`. An option means the same on every
command, and one that can't take effect is an error. Those marked * can be repeated.

| Exit status | Means |
|---|---|
| 0 | Done |
| 1 | Bad data, or a file that can't be read or written |
| 2 | Bad usage |
| 3 | A [guard](scheduling.md#guards) stopped the run |"""

COMPLETION = """
## Shell completion

Add the line for your shell to its start-up file:

```text
eval "$(_CINDEX_COMPLETE=bash_source cindex)"    # ~/.bashrc
eval "$(_CINDEX_COMPLETE=zsh_source cindex)"     # ~/.zshrc
_CINDEX_COMPLETE=fish_source cindex | source     # ~/.config/fish/config.fish
```
"""


def command_reference() -> str:
    """Return the manual's page of commands and options."""
    lines = [f"# Command reference\n\n<!-- {SOURCE_NOTE} -->\n", "| Command | Job |\n|---|---|"]
    for name, command in cindex.commands.items():
        arguments = [param.human_readable_name for param in command.params if isinstance(param, click.Argument)]
        lines.append(f"| `cindex {name} {' '.join(arguments)}` | {command.get_short_help_str(80)} |")
    lines.append(INTRODUCTION)
    for heading, options in groupby(OPTIONS.values(), key=lambda option: option.heading):
        lines.append(f"\n## {heading}\n\n| Option | Commands | Does |\n|---|---|---|")
        for option in options:
            flags = f"{option.short}, {option.flag}" if option.short else option.flag
            usage = f"{flags} {option.kind.metavar}".strip().replace("|", r"\|")
            repeats = " *" if option.kind.repeats else ""
            commands = "all" if option.commands == ALL else ", ".join(option.commands)
            lines.append(f"| `{usage}`{repeats} | {commands} | {option.help} |")
    return "\n".join([*lines, COMPLETION])


def keyword_types() -> str:
    """Return the module that tells type checkers and editors the API's keywords."""
    lines = [
        f'"""The types of the API\'s keywords. {SOURCE_NOTE}"""\n',
        "from collections.abc import Iterable, Mapping",
        "from typing import Literal, TypedDict\n",
        "from composite_index.api.types import Column, Columns, Conditions, Data, Marks, Path, Weights",
    ]
    for command in ALL:
        lines.append(f"\n\nclass {command.capitalize()}Options(TypedDict, total=False):")
        lines.append(f'    """The keywords of `{command}`."""\n')
        for option in options_of(command, in_python=True):
            if option.name not in OWN_PARAMETERS:
                lines.append(f"    {option.name}: {option.kind.annotation}")
    return "\n".join(lines) + "\n"


GENERATED = {"docs/cli.md": command_reference, "composite_index/api/keywords.py": keyword_types}

if __name__ == "__main__":
    for path, make in GENERATED.items():
        (ROOT / path).write_text(make(), "utf-8")
