"""The `cindex` command. Nothing heavier than click is imported until a command runs."""

from composite_index.cli.commands import main

__all__ = ["main"]
