"""`--config`: options from a TOML file, under their flags' names."""

import os
import tomllib
from typing import Any

from composite_index.errors import UsageError
from composite_index.names import matching_names
from composite_index.phrases import quoted
from composite_index.spec.clauses import EXCLUSIONS, LOWER_BOUNDS, SELECTIONS, UPPER_BOUNDS, Condition, readings
from composite_index.spec.commands import PUBLISHING
from composite_index.spec.declaration import unknown_option
from composite_index.spec.options import OPTIONS, Options, options_of
from composite_index.spec.usage import idle_options

# A flag wins over its own key in the file, and also over the key that it is paired with here.
RIVALS = (
    ("negative", "all_positive"),
    ("retain", "variance"),
    ("method", "weights"),
    ("classes", "class_names"),
)
# One file serves several commands, and only some of them have a use for these keys.
SHARED_KEYS = ("seed", "key")
# The file's conditions that a flag replaces on the same column, by the flag's operator. An exclusion replaces none,
# or it would let in rows that the file keeps out. Only a value that is named outright lifts the file's exclusions.
REPLACED_OPERATORS = {
    "=": (*SELECTIONS, *EXCLUSIONS, *LOWER_BOUNDS, *UPPER_BOUNDS),
    "~": SELECTIONS,
    **dict.fromkeys(LOWER_BOUNDS, (*SELECTIONS, *LOWER_BOUNDS)),
    **dict.fromkeys(UPPER_BOUNDS, (*SELECTIONS, *UPPER_BOUNDS)),
    **dict.fromkeys(EXCLUSIONS, ()),
}


def with_config(command: str, path: str, flags: Options, in_python: bool = False) -> Options:
    """Return the options in the file at `path`, with `flags` laid over them."""
    keys = _read(path)
    taken = [option.name for option in options_of(command, in_python)]
    try:
        filed = Options.parse({name: value for name, value in keys.items() if name in taken})
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    filed = _with_paths_from(os.path.dirname(path), filed)
    filed = filed.without(_overruled(flags, filed))
    if "source" in filed and "source" in flags:  # of two values for one source's option, the later wins
        flags = flags.replace(source=tuple(dict.fromkeys([*filed.source, *flags.source])))
    for name in ("where", "since_where"):
        if name in filed and name in flags:
            flagged = flags.values[name]
            kept = [item for item in filed.values[name] if not any(_replaces(flag, item, path) for flag in flagged)]
            flags = flags.replace(**{name: tuple(dict.fromkeys([*kept, *flagged]))})

    # A file that was written for publishing must not let a side analysis replace what it publishes.
    serves_other_commands = any(command not in OPTIONS[name].commands for name in keys)
    if serves_other_commands and command not in PUBLISHING:
        filed = filed.without(name for name in filed if OPTIONS[name].shell_only and name != "reconstruct")

    idle = idle_options(command, filed | flags)
    return filed.without(name for name in SHARED_KEYS if name in idle) | flags.without(["config"])


def _read(path: str) -> dict[str, Any]:
    """The file's keys, with underscores for dashes."""
    try:
        with open(path, encoding="utf-8-sig") as stream:
            document = tomllib.loads(stream.read())
    except OSError as error:
        raise UsageError(f"Can't read --config {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        cure = 'Write lines such as retain = "kaiser", in UTF-8.'
        raise UsageError(f"{path} is not valid TOML: {error}. {cure}") from None
    keys = {key.replace("-", "_"): value for key, value in document.items()}
    known = [name for name in OPTIONS if name != "config"]
    for key in keys:
        if key not in known:
            raise unknown_option(key, (name.replace("_", "-") for name in known), path)
    return keys


def _with_paths_from(folder: str, options: Options) -> Options:
    """Paths in a config file are relative to it, so that cron can run it from anywhere."""

    def located(path: str) -> str:
        return path if path == "-" else os.path.join(folder, os.path.expanduser(path))

    paths: dict[str, Any] = {}
    for name, value in options.values.items():
        kind = OPTIONS[name].kind
        if name == "since":
            paths[name] = [(source, located(path)) for source, path in value]
        elif kind.is_path and not isinstance(value, dict):
            paths[name] = tuple(map(located, value)) if kind.repeats else located(value)
    return options.replace(**paths)


def _replaces(flag: str | Condition, filed: str | Condition, path: str) -> bool:
    """Whether a flag's condition takes the place of one in the file.

    This is settled from the two texts, before any header is known, so that the line that repeats the run is exact.
    """
    flag_readings, filed_readings = readings(flag), readings(filed)
    verdicts = [
        old.operator in REPLACED_OPERATORS[new.operator]
        for new in flag_readings
        for old in filed_readings
        if matching_names(new.column, [old.column]) or matching_names(old.column, [new.column])
    ]
    if not any(verdicts):
        return False
    # In a=1=x and a=2=y, the column may be "a" both times, or "a=1" and "a=2".
    if len(verdicts) < min(len(flag_readings), len(filed_readings)):
        raise UsageError(
            f"{path}: can't tell whether {quoted(str(filed))} and --where {quoted(str(flag))} are about one column. "
            'Write the conditions in the file as a table: where = {"COL" = "VALUE"}.'
        )
    return verdicts[-1]


def _overruled(flags: Options, filed: Options) -> set[str]:
    """The file's keys that the flags contradict."""
    overruled: set[str] = set()
    for pair in RIVALS:
        if any(name in flags for name in pair):
            overruled.update(pair)
    if "retain" in flags and flags.retain == "variance":
        overruled.discard("variance")
    if "classes" in flags and flags.classes == filed.classes:
        overruled.discard("class_names")
    if "all_rows" in flags:
        overruled.add("where")
    if "where" in flags:
        overruled.add("all_rows")
    if "output" in flags:
        overruled.add("format")
    return overruled
