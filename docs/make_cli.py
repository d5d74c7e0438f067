"""Prints docs/cli.md from the catalogue of options. Run it with `make docs`."""

from composite_index.cli.commands import cindex
from composite_index.jobs.catalogue import COMMANDS, GROUPS
from composite_index.phrases import option

print("# Command reference\n\n<!-- Written by `make docs`. Edit composite_index/jobs/catalogue.py instead. -->\n")
print("| Command | Job |\n|---|---|")
for name, command in cindex.commands.items():
    arguments = " ".join(each.name.upper() for each in command.params if each.param_type_name == "argument")
    print(f"| `cindex {name} {arguments}` | {command.get_short_help_str(80)} |")
print("""
`DATA` is a file, or `-` for standard input. [Input](input.md) explains `COLS`. An option means the same on every
command, and one that can't take effect is an error. Those marked * can be repeated.

| Exit status | Means |
|---|---|
| 0 | Done |
| 1 | Bad data, or a file that can't be read or written |
| 2 | Bad usage |
| 3 | A [guard](scheduling.md#guards) stopped the run |""")
for title, options in GROUPS.items():
    print(f"\n## {title}\n\n| Option | Commands | Does |\n|---|---|---|")
    for each in options:
        flag = " ".join(filter(None, [each.short and f"{each.short},", option(each.name), each.metavar])).replace(
            "|", r"\|"
        )
        commands = "all" if each.commands == COMMANDS else ", ".join(each.commands)
        print(f"| `{flag}`{' *' * each.many} | {commands} | {each.help} |")
print("""
## Shell completion

Add the line for your shell to its start-up file:

```text
eval "$(_CINDEX_COMPLETE=bash_source cindex)"    # ~/.bashrc
eval "$(_CINDEX_COMPLETE=zsh_source cindex)"     # ~/.zshrc
_CINDEX_COMPLETE=fish_source cindex | source     # ~/.config/fish/config.fish
```""")
