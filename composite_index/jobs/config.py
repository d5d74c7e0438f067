"""`--config`: options from a TOML file, under their flags' names."""

import os
import tomllib
from typing import Any

from composite_index.errors import UsageError
from composite_index.jobs.catalogue import OPTIONS, Given, spelled, unknown_option
from composite_index.jobs.settings import idle_options

# A flag also wins over the keys that it contradicts.
_RIVALS = (
    ("negative", "all_positive"),
    ("retain", "variance"),
    ("method", "weights"),
    ("where", "all_rows"),
    ("classes", "class_names"),
)
# Keys that several commands share, though only some have a use for them.
_SHARED = ("seed", "key")
_DESTINATIONS = ("output", "format", "report", "plots", "plot_format", "quiet")


def _read(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig") as stream:
            return tomllib.loads(stream.read())
    except OSError as error:
        raise UsageError(f"Can't read --config {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise UsageError(
            f'{path} is not valid TOML: {error}. Write lines such as retain = "kaiser", in UTF-8.'
        ) from None


def with_config(command: str, flags: Given) -> Given:
    path = flags["config"]
    keys = {key.replace("-", "_"): value for key, value in _read(path).items()}
    known = [name for name in OPTIONS if name != "config"]
    for key in keys.keys() - known:
        raise unknown_option(key, (name.replace("_", "-") for name in known), path)
    try:
        filed = spelled({key: value for key, value in keys.items() if command in OPTIONS[key].commands})
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None

    def beside(name: str) -> str:
        return name if name == "-" else os.path.join(os.path.dirname(path), os.path.expanduser(name))

    for name, value in filed.items():
        if OPTIONS[name].is_path:
            filed[name] = tuple(map(beside, value)) if OPTIONS[name].many else beside(value)
    beaten = {name for pair in _RIVALS if flags.keys() & pair for name in pair}
    if flags.get("retain") == "variance":
        beaten.discard("variance")
    if "classes" in flags and flags["classes"] == filed.get("classes"):
        beaten.discard("class_names")
    if "output" in flags:
        beaten.add("format")
    # A file that was written for publishing must not let a side analysis replace what it publishes.
    if command not in ("build", "apply") and any(command not in OPTIONS[key].commands for key in keys):
        beaten.update(_DESTINATIONS)
    given = {name: value for name, value in filed.items() if name not in beaten} | flags
    idle = idle_options(command, given)
    return {
        name: given[name]
        for name in known
        if name in given and (name in flags or name not in _SHARED or name not in idle)
    }
