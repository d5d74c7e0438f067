"""Every option, declared once. The command line, the config file and the Python API all read this list.

It imports nothing heavy, so that `--help` is instant.
"""

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from composite_index.errors import UsageError
from composite_index.phrases import option

Given = dict[str, Any]  # options as a command line spells them: True, a string, or a tuple of strings

COMMANDS = ("build", "pca", "regress", "apply", "explain", "robustness")
_FITTING = ("build", "pca", "regress", "robustness")
_INDEXING = ("build", "robustness")
_APPLYING = ("apply", "explain")
_PUBLISHING = ("build", "apply")
_RANKING = ("build", "apply", "robustness")
_CHARTING = ("build", "pca", "regress", "apply", "robustness")


class Option(NamedTuple):
    name: str
    metavar: str  # empty for a switch; choices are set between bars
    commands: Sequence[str]
    help: str
    many: bool = False
    short: str = ""

    @property
    def choices(self) -> list[str]:
        return self.metavar.split("|") if "|" in self.metavar else []

    @property
    def is_path(self) -> bool:
        return self.metavar in ("FILE", "DIR", "OLD_DATA")


GROUPS: dict[str, list[Option]] = {
    "Columns and rows": [
        Option("columns", "COLS", _FITTING, "The indicators. Default: every number column that is not a code.", True),
        Option("id", "COLS", COMMANDS, "Treat these as labels.", True),
        Option("exclude", "COLS", COMMANDS, "Leave these out altogether.", True),
        Option("where", "COL=VALUE", COMMANDS, "Keep only these rows; COL!=VALUE drops them.", True),
        Option("all_rows", "", _APPLYING, "Score every row, though the model was built with --where."),
        Option("target", "COL", ("regress",), "The column to predict. Required."),
    ],
    "Reading the file": [
        Option("sheet", "NAME", COMMANDS, "A workbook's sheet. Default: the first that holds a table."),
        Option("header_row", "N[-M]", COMMANDS, "The row or rows of column names, counted from 1."),
        Option("delimiter", "CHAR", COMMANDS, "The separator; write tab for a tab.", short="-d"),
        Option("decimal", ".|,", COMMANDS, "The decimal mark."),
        Option("encoding", "NAME", COMMANDS, "The text encoding, such as cp1252. Default: UTF-8."),
        Option("na", "TOKEN", COMMANDS, "Another mark for a missing value, such as x or -999.", True),
        Option("real", "NUMBER", COMMANDS, "A number such as -999 that is data, not a missing-value code.", True),
        Option("long", "NAME_COL", COMMANDS, "Reshape a table with a row for each region and indicator."),
        Option("value", "COL", COMMANDS, "With --long: the column of values."),
        Option("from_matrix", "", ("pca",), "DATA is a correlation or covariance matrix, or one triangle of it."),
        Option("observations", "N", ("pca",), "With --from-matrix: the sample size."),
    ],
    "Preparation": [
        Option("per", "COL[=COLS]", _FITTING, "Divide all indicators, or these, by a population.", True),
        Option("log", "COLS", _FITTING, "Take natural logs.", True),
        Option("winsorize", "P", _FITTING, "Cap both tails at this quantile, such as 0.05 or 5%."),
        Option("missing", "drop|mean|median|previous|error", _FITTING, "Default drop: incomplete rows stay, unscored."),
        Option("row_weight", "COL", _FITTING, "Population or survey weights."),
    ],
    "Components": [
        Option("retain", "RULE", _FITTING, "kaiser (default), variance, parallel, all, or a count."),
        Option("variance", "SHARE", _FITTING, "The share of variance to reach, as 0.8 (default), 80 or 80%."),
        Option("seed", "N", _FITTING, "Seeds parallel analysis and the draws. Default: 0."),
        Option("matrix", "correlation|covariance", ("pca", "regress"), "The matrix to analyse. Default: correlation."),
        Option("ddof", "0|1", ("pca", "regress"), "Divide variances by n - 1 (1, default) or by n (0)."),
        Option("rotate", "varimax|none", ("pca",), "Rotate the retained components."),
        Option("reproduced", "", ("pca",), "Report the reproduced matrix and its residuals."),
    ],
    "Directions and weights": [
        Option(
            "negative", "COLS", (*_INDEXING, "pca"), "Indicators where higher is worse. All others are positive.", True
        ),
        Option("all_positive", "", (*_INDEXING, "pca"), "Higher is better on every indicator."),
        Option("method", "loadings|scores|first|rotated|oecd|equal", _INDEXING, "How to weight. Default: loadings."),
        Option("weights", "NAME=W,...", _INDEXING, "Your own weights, one for every indicator.", True),
        Option("dimension", "NAME=COLS", _INDEXING, "A sub-index. Repeat until every indicator has one.", True),
        Option("dimension_weights", "NAME=W,...", _INDEXING, "The dimensions' weights. Default: equal.", True),
    ],
    "Scale and classes": [
        Option("scale", "SCALE", _INDEXING, "raw (default), z, 0-100, or MEAN/SD such as 1000/100."),
        Option("classes", "N", _INDEXING, "Cut the index into classes; class 1 is the lowest."),
        Option("class_rule", "quantile|dalenius-hodges", _INDEXING, "Where to cut. Default: quantile."),
        Option("class_names", "NAMES", _INDEXING, "A comma list, from the lowest class up.", True),
    ],
    "Over time": [
        Option("time", "COL", _INDEXING, "The period. One yardstick for all, and ranks within each."),
        Option("base", "PERIOD", _INDEXING, "Fit on this period alone."),
        Option(
            "key",
            "COLS",
            (*_RANKING, "explain"),
            "The labels that identify a region. Default: the first unique one.",
            True,
        ),
        Option("save_model", "FILE", ("build",), "Freeze the fit as JSON, for apply and explain."),
        Option(
            "accept_drift", "COLS", _APPLYING, "Accept what looks like a new unit, or outgrown caps, in these.", True
        ),
        Option(
            "previous", "FILE", _PUBLISHING, "An earlier result to check against. It may be the -o file, or absent."
        ),
        Option("max_lost", "N", _PUBLISHING, "Regions that may vanish or lose their score. Default: 0."),
        Option("max_rank_shift", "N", _PUBLISHING, "Places that a region may move."),
        Option("max_score_shift", "X", _PUBLISHING, "Index points that a region may move."),
    ],
    "Explaining": [
        Option("since", "OLD_DATA", ("explain",), "Split the change since this table, not the score."),
        Option("since_where", "COL=VALUE", ("explain",), "--where for OLD_DATA, if it differs.", True),
        Option("since_sheet", "NAME", ("explain",), "--sheet for OLD_DATA, if it differs."),
        Option("since_value", "COL", ("explain",), "--value for OLD_DATA, if it differs."),
        Option("region", "NAME", ("explain",), "Show this region alone, as signed bars."),
    ],
    "Draws": [
        Option("draws", "N", ("robustness",), "Refits. Default: 1000."),
        Option("level", "SHARE", ("robustness",), "The share of draws that an interval holds. Default: 90%."),
        Option(
            "vary", "WHAT", ("robustness",), "A comma list of rows, method and indicators. Default: all three.", True
        ),
    ],
    "Output": [
        Option("output", "FILE", COMMANDS, "Write the result here, in the format of its extension.", short="-o"),
        Option("format", "csv|tsv|json|table|markdown|xlsx|parquet", COMMANDS, "The result's format."),
        Option("sort", "", (*_RANKING, "explain"), "Order the rows by rank."),
        Option("scores", "", _RANKING, "Add the retained components' scores: PC1, PC2, ..."),
        Option("unit_variance", "", ("pca",), "Scale the scores to a variance of 1, as SPSS does."),
        Option("reconstruct", "FILE", ("pca",), "Write the data as rebuilt from the retained components."),
        Option("report", "FILE", COMMANDS, "Write the report here: .txt, .md, .json or .html.", True),
        Option("plots", "DIR", _CHARTING, "Save the charts in this folder."),
        Option("plot_format", "svg|png", _CHARTING, "Default: svg."),
        Option("quiet", "", COMMANDS, "Print no report; warnings and errors still show.", short="-q"),
        Option("config", "FILE", COMMANDS, "A TOML file of options. Flags win over it."),
    ],
}
OPTIONS = {each.name: each for group in GROUPS.values() for each in group}
# In Python, a result's methods do what these do.
COMMAND_LINE_ONLY = ("output", "format", "reconstruct", "report", "plots", "plot_format", "quiet", "save_model")


def unknown_option(name: str, known: Iterable[str], where: str) -> UsageError:
    from difflib import get_close_matches

    near = get_close_matches(name, list(known), n=1)
    return UsageError(
        f'{where}: there is no option "{name}".' + (f' Did you mean "{near[0]}"?' if near else " See --help.")
    )


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _word(value: Any) -> str:
    """A path, a number, a date or a column's name of several levels, as it would be typed."""
    if isinstance(value, tuple):
        return " ".join(map(_word, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value).removesuffix(" 00:00:00")


def _spelled(each: Option, value: Any) -> Any:
    if not each.metavar:
        if value not in (True, False):
            raise UsageError(f"{option(each.name)} is a switch: give true or false, not {value!r}.")
        return bool(value)
    if hasattr(value, "items") and each.many:
        cells = [f"{_word(name)}={_word(item)}" for name, items in value.items() for item in _several(items)]
        empty = not all(map(_several, value.values()))
    else:
        cells = list(map(_word, _several(value)))
        empty = not cells and each.name == "columns"
    if empty or (each.is_path and (isinstance(value, bool) or not all(cells))):
        raise UsageError(f"{option(each.name)} is empty, or names nothing. Give it a value, or leave it out.")
    if each.many:
        return tuple(cells)
    if len(cells) != 1:
        raise UsageError(f"{option(each.name)} takes one value, not {len(cells)}.")
    if each.choices and cells[0].lower() not in each.choices:
        raise UsageError(f'{option(each.name)}: "{cells[0]}" is not one of {", ".join(each.choices)}.')
    return cells[0].lower() if each.choices else cells[0]


def spelled(options: Mapping[str, Any]) -> Given:
    """Python or TOML values as a command line would spell them, less those that say nothing."""
    given = {name: _spelled(OPTIONS[name], options[name]) for name in OPTIONS if options.get(name) is not None}
    if given.get("negative") == ():  # an empty list says that there are none
        given["all_positive"] = True
    return {name: value for name, value in given.items() if value not in (False, ())}


def command_line(command: str, arguments: Sequence[str], given: Given) -> str:
    words = ["cindex", command, *(f"./{path}" if path[:1] == "-" != path else path for path in arguments)]
    for name, value in given.items():
        flag = OPTIONS[name].short or option(name)
        words += [flag] if value is True else [word for item in _several(value) for word in (flag, item)]
    return shlex.join(words)
