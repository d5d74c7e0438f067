"""Turns options, as they were spelled, into the settings of each layer. Bad usage is refused here."""

import math
import re
from collections.abc import Sequence

from composite_index.errors import UsageError
from composite_index.index.classes import BINS
from composite_index.index.gate import Limits
from composite_index.index.recipe import Recipe
from composite_index.jobs.catalogue import GROUPS, Given
from composite_index.phrases import option, quoted
from composite_index.stats.retention import RULES, Rule

_NEEDS = {
    "base": "time",
    "dimension_weights": "dimension",
    "max_lost": "previous",
    "max_rank_shift": "previous",
    "max_score_shift": "previous",
    "observations": "from_matrix",
    "plot_format": "plots",
    "since_where": "since",
    "since_sheet": "since",
    "since_value": "since",
}
_NEED_ROWS = (
    *(each.name for each in (*GROUPS["Columns and rows"], *GROUPS["Preparation"])),
    *("long", "value", "real", "ddof", "output", "format", "unit_variance", "reconstruct"),
)


def idle_options(command: str, given: Given) -> dict[str, str]:
    """The options that can't take effect, each with the reason."""
    idle = {name: f"needs {option(needed)}" for name, needed in _NEEDS.items() if needed not in given}
    if "from_matrix" in given:
        idle |= dict.fromkeys(_NEED_ROWS, "needs rows of data, and --from-matrix has none")
    if given.get("retain", "variance").lower() != "variance":
        idle["variance"] = "needs --retain variance"
    if given.get("retain", "").lower() != "parallel" and command in ("build", "regress"):
        idle["seed"] = "needs --retain parallel"
    if given.get("method", "equal") != "equal":
        idle["weights"] = f"replaces the weights of --method {given['method']}"
    if not given.keys() & {"classes", "class_names"}:
        idle["class_rule"] = "needs --classes"
    if command != "apply" and not given.keys() & {"time", "previous", "save_model", "since"}:
        idle["key"] = "needs --since" if command == "explain" else "needs --time, --previous or --save-model"
    if given.get("missing") == "previous" and "time" not in given:
        idle["missing"] = "previous needs --time"
    if "negative" in given:
        idle["all_positive"] = "contradicts --negative"
    if "where" in given:
        idle["all_rows"] = "contradicts --where"
    return {name: reason for name, reason in idle.items() if name in given}


def check_usage(command: str, given: Given) -> None:
    for name, reason in idle_options(command, given).items():
        raise UsageError(f"{option(name)} {reason}. Add or remove one of them.")


def _wrong(name: str, text: str, wanted: str) -> UsageError:
    return UsageError(f"{option(name)}: {quoted(text)} is not {wanted}.")


def whole(given: Given, name: str, least: int = 0, most: int = 2**62) -> int | None:
    if name not in given:
        return None
    if not re.fullmatch(r"[0-9]{1,19}", given[name]) or not least <= int(given[name]) <= most:
        raise _wrong(name, given[name], f"a whole number from {least}" + (f" to {most:,}" if most < 2**62 else " up"))
    return int(given[name])


def _number(text: str) -> float:
    try:
        return value if math.isfinite(value := float(text)) else math.nan
    except ValueError:
        return math.nan


def share(given: Given, name: str, default: float, below: float = math.inf) -> float:
    """0.8, 80 or 80%. A bare number counts as a percentage when it can't be a share."""
    if name not in given:
        return default
    value = _number(given[name].removesuffix("%"))
    if given[name].endswith("%") or value > 1 or (value == 1 and below < 1):
        value /= 100
    if not (0 < value <= 1 and value < below):
        raise _wrong(
            name,
            given[name],
            "a share above 0"
            + (f" and below {below:g}" if below <= 1 else " and up to 1")
            + ", or the same as a percentage",
        )
    return value


def _weights(given: Given, name: str) -> tuple[tuple[str, float], ...]:
    pairs = []
    for text in given.get(name, ()):
        # Only a comma after a weight ends a pair, so names may hold commas.
        for pair in re.findall(r"(.+?=[^,=]*|.+)(?:,|$)", text):
            column, _, number = pair.rpartition("=")
            if not column or not _number(number) >= 0:
                raise _wrong(name, pair, "NAME=WEIGHT with a weight of 0 or more (directions go in --negative)")
            pairs.append((column.strip(), float(number)))
    if name in given and not any(weight for _, weight in pairs):
        raise UsageError(f"{option(name)}: at least one weight must be above zero.")
    return tuple(pairs)


def _dimensions(texts: Sequence[str]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    dimensions: dict[str, tuple[str, ...]] = {}
    for text in texts:
        name, _, columns = (part.strip() for part in text.partition("="))
        if not name or not columns:
            raise _wrong("dimension", text, "NAME=COLS")
        dimensions[name] = (*dimensions.get(name, ()), columns)
    return tuple(dimensions.items())


def _scale(text: str) -> str | tuple[float, float]:
    if text.lower() in ("raw", "z", "0-100"):
        return text.lower()
    mean, _, sd = text.partition("/")
    if math.isnan(_number(mean)) or not _number(sd) > 0:
        raise _wrong("scale", text, "raw, z, 0-100, or MEAN/SD with an SD above zero, such as 1000/100")
    return float(mean), float(sd)


def listed(values: Sequence[str]) -> tuple[str, ...]:
    """One comma list, or several values that are each whole."""
    return tuple(item.strip() for item in (values[0].split(",") if len(values) == 1 else values))


def rule_of(given: Given) -> Rule:
    name = given.get("retain", "variance" if "variance" in given else "kaiser").lower()
    if name not in RULES and not re.fullmatch(r"[1-9][0-9]{0,8}", name):
        raise _wrong("retain", name, f"{', '.join(RULES)} or a count from 1 up")
    return Rule(name if name in RULES else int(name), share(given, "variance", 0.8), whole(given, "seed") or 0)


def recipe_of(given: Given) -> Recipe:
    names = listed(given.get("class_names", ()))
    most = BINS if given.get("class_rule") == "dalenius-hodges" else 1000
    classes = whole(given, "classes", 2, most) or len(names) or None
    if names and (len(set(names) - {""}) != len(names) or len(names) != classes or not 2 <= classes <= most):
        raise UsageError(
            f"--class-names needs a different name for each of 2 to {most} classes, as many as --classes says."
        )
    return Recipe(
        rule=rule_of(given),
        method="given" if "weights" in given else given.get("method", "loadings"),
        weights=_weights(given, "weights"),
        negative=given.get("negative", () if "all_positive" in given else None),
        per=tuple((text, ()) for text in given.get("per", ())),
        log=given.get("log", ()),
        winsorize=share(given, "winsorize", 0.0, below=0.5) or None,
        missing=given.get("missing", "drop"),
        row_weight=given.get("row_weight"),
        scale=_scale(given.get("scale", "raw")),
        classes=classes,
        class_rule=given.get("class_rule", "quantile"),
        class_names=names,
        dimensions=_dimensions(given.get("dimension", ())),
        dimension_weights=_weights(given, "dimension_weights"),
        time=given.get("time"),
        base=given.get("base"),
        key=given.get("key", ()),
    )


def limits_of(given: Given) -> Limits:
    shift = _number(given["max_score_shift"]) if "max_score_shift" in given else None
    if shift is not None and not shift >= 0:
        raise _wrong("max_score_shift", given["max_score_shift"], "a number from 0 up")
    return Limits(whole(given, "max_lost") or 0, whole(given, "max_rank_shift"), shift)
