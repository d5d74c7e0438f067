"""Every option, declared once: here, or in `input_options.py`. Flags, TOML, Python and the manual all use these.

It imports nothing heavy, so that `--help` is instant.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from composite_index.spec import kinds, paired_kinds, recipe_kinds, source_kinds
from composite_index.spec.commands import (
    ALL,
    ANALYSING,
    APPLYING,
    CHARTING,
    CLASSING,
    DRAWING,
    FITTING,
    INDEXING,
    PUBLISHING,
    RANKING,
    REPORTING,
)
from composite_index.spec.declaration import Option, OptionSet
from composite_index.spec.input_options import ColumnsAndRows, Groups, Joining, Reading
from composite_index.spec.map_options import Maps

if TYPE_CHECKING:
    from composite_index.spec.indicator_sheet import IndicatorSheet


MOST_CLASSES = 1000  # enough for thousandths; more would be ranks
DALENIUS_HODGES_BINS = 10  # as CONEVAL uses the rule
MOST_DECIMALS = 12  # a score has no more that can be trusted
MOST_DRAWS = 100_000  # the ends of the intervals settle long before this
VARIED = ("rows", "method", "indicators", "weights", "normalise", "aggregate", "missing")


class Preparation(OptionSet):
    """What is done to the indicators before they are standardised."""

    HEADING = "Preparation"

    per = Option(
        paired_kinds.Denominators(), (), FITTING, "Divide all indicators, or these, by a population.", needs_rows=True
    )
    log = Option(kinds.Columns(), (), FITTING, "Take natural logs.", needs_rows=True)
    winsorize = Option(
        recipe_kinds.Tail(),
        None,
        FITTING,
        "Cap both tails at this quantile, such as 0.05 or 5%. auto treats only outliers, by JRC's rule.",
        needs_rows=True,
    )
    missing = Option(
        kinds.Choice("drop", "mean", "median", "previous", "available", "error"),
        "drop",
        FITTING,
        "Default {default}: incomplete rows stay, unscored.",
        needs_rows=True,
    )
    min_coverage = Option(
        recipe_kinds.Coverage(),
        0.5,
        INDEXING,
        "With --missing available: the share of its parts that a score needs. Default: {default}.",
    )
    fill_by = Option(
        kinds.Column(), None, FITTING, "Take the means or medians that fill gaps within these groups.", needs_rows=True
    )
    row_weight = Option(kinds.Column(), None, FITTING, "Population or survey weights.", needs_rows=True)


class Components(OptionSet):
    """The component analysis."""

    HEADING = "Components"

    retain = Option(
        kinds.RetentionRule(), "kaiser", FITTING, "kaiser, variance, parallel, all, or a count. Default: {default}."
    )
    variance = Option(kinds.Share(), 0.8, FITTING, "The share of variance to reach, as {default} (default), 80 or 80%.")
    seed = Option(kinds.Whole(), 0, FITTING, "Seeds parallel analysis and the draws. Default: {default}.")
    matrix = Option(
        kinds.Choice("correlation", "covariance"),
        "correlation",
        ANALYSING,
        "The matrix to analyse. Default: {default}.",
    )
    ddof = Option(
        kinds.Whole(most=1, metavar="0|1"),
        1,
        ANALYSING,
        "Divide variances by n - 1 (1) or by n (0). Default: {default}.",
        needs_rows=True,
    )
    rotate = Option(kinds.Choice("varimax", "none"), "none", ("pca",), "Rotate the retained components.")
    reproduced = Option(kinds.Switch(), False, ("pca",), "Report the reproduced matrix and its residuals.")


class Weighting(OptionSet):
    """How the indicators become one index."""

    HEADING = "Directions and weights"

    negative = Option(
        kinds.Columns(), (), (*INDEXING, "pca"), "Indicators where higher is worse. All others are positive."
    )
    all_positive = Option(
        kinds.Switch(), False, (*INDEXING, "pca"), "Higher is better on every indicator.", contradicts="negative"
    )
    normalise = Option(
        recipe_kinds.NormalisationRule(),
        recipe_kinds.Z_SCORES,
        INDEXING,
        "z, MEAN/SD, a range such as 0-100, percentile, exponential or none. Default: {default}.",
    )
    aggregate = Option(
        kinds.Choice("mean", "geometric", "harmonic", "mazziotta-pareto", "topsis"),
        "mean",
        INDEXING,
        "How the weighted values are combined. Default: {default}.",
    )
    method = Option(
        kinds.Choice("loadings", "scores", "first", "rotated", "oecd", "equal", "entropy", "dp2"),
        "loadings",
        INDEXING,
        "How to weight. Default: {default}.",
    )
    weights = Option(paired_kinds.Weights(), (), INDEXING, "Your own weights, one for every indicator.")
    dimension = Option(paired_kinds.Groups(), None, INDEXING, "A sub-index. Repeat until every indicator has one.")
    dimension_weights = Option(
        paired_kinds.Weights(),
        (),
        INDEXING,
        "The dimensions' weights. Default: equal.",
        needs=("dimension", "indicators"),
    )


class ScaleAndClasses(OptionSet):
    """How the index is presented."""

    HEADING = "Scale and classes"

    scale = Option(
        kinds.Scale(), "raw", INDEXING, "raw, z, 0-100, percentile, or MEAN/SD such as 1000/100. Default: {default}."
    )
    round = Option(
        kinds.Whole(most=MOST_DECIMALS), None, INDEXING, "Round the index to N decimals, before ranks and classes."
    )
    classes = Option(
        kinds.Whole(least=2, most=MOST_CLASSES), None, CLASSING, "Cut the index into classes; class 1 is the lowest."
    )
    class_rule = Option(
        kinds.Choice("quantile", "dalenius-hodges"),
        "quantile",
        CLASSING,
        "Where to cut. Default: {default}.",
        needs=("classes", "class_names"),
    )
    class_bins = Option(
        kinds.Whole(least=2, most=MOST_CLASSES),
        DALENIUS_HODGES_BINS,
        CLASSING,
        "The bins of dalenius-hodges. Default: {default}.",
    )
    class_cuts = Option(
        recipe_kinds.Cuts(),
        (),
        CLASSING,
        "The lowest score of class 2, of class 3, and so on.",
        contradicts="class_rule",
    )
    class_names = Option(kinds.Names(), (), CLASSING, "A comma list, from the lowest class up.")


class OverTime(OptionSet):
    """Panels, saved models and the guards on a repeated run."""

    HEADING = "Over time"

    time = Option(
        kinds.Column(),
        None,
        (*FITTING, "table", "init", "rollup"),
        "The period. One scale for all, and ranks within each.",
        needs_rows=True,
    )
    base = Option(kinds.Cell("PERIOD"), None, INDEXING, "Fit on this period alone.", needs=("time",))
    save_model = Option(
        kinds.Path(), None, ("build",), "Freeze the fit as JSON, for apply and explain.", shell_only=True
    )
    accept_drift = Option(
        kinds.Columns(), (), APPLYING, "Accept a new unit, far values, outgrown caps or moved names in these."
    )
    previous = Option(
        kinds.SecondTable(), None, PUBLISHING, "An earlier result to check against. It may be the -o file, or absent."
    )
    max_lost = Option(
        kinds.Whole(),
        0,
        PUBLISHING,
        "Regions that may vanish or lose their score. Default: {default}.",
        needs=("previous",),
    )
    max_new = Option(
        kinds.Whole(),
        None,
        PUBLISHING,
        "Regions that may be new. Default: under half as many as there were.",
        needs=("previous",),
    )
    max_rank_shift = Option(kinds.Whole(), None, PUBLISHING, "Places that a region may move.", needs=("previous",))
    max_score_shift = Option(
        kinds.Distance(), None, PUBLISHING, "Index points that a region may move.", needs=("previous",)
    )


class Explaining(OptionSet):
    """What `explain` splits."""

    HEADING = "Explaining"

    since = Option(
        source_kinds.Tables("OLD_DATA"),
        None,
        ("explain",),
        "Split the change since this table, not the score. Repeat it for several sources.",
    )
    since_where = Option(
        paired_kinds.Conditions(), (), ("explain",), "--where for OLD_DATA, if it differs.", needs=("since",)
    )
    since_sheet = Option(
        source_kinds.Sheets(), (), ("explain",), "--sheet for OLD_DATA, if it differs.", needs=("since",)
    )
    since_years = Option(
        source_kinds.Years(), None, ("explain",), "The older years. Without --since, they are read from DATA."
    )
    since_value = Option(kinds.Column(), None, ("explain",), "--value for OLD_DATA, if it differs.", needs=("since",))
    region = Option(kinds.Cell("NAME"), None, ("explain",), "Show this region alone, as signed bars.")


class Draws(OptionSet):
    """What `robustness` and `audit` vary."""

    HEADING = "Draws"

    draws = Option(kinds.Whole(least=10, most=MOST_DRAWS), 1000, DRAWING, "Refits. Default: {default}.")
    level = Option(kinds.Share(below=1), 0.9, DRAWING, "The share of draws that an interval holds. Default: {default}.")
    vary = Option(
        kinds.Choices("WHAT", VARIED),
        VARIED,
        DRAWING,
        f"A comma list of {', '.join(VARIED)}. Default: all that apply.",
    )
    sensitivity = Option(
        kinds.Switch(), False, DRAWING, "Also say which choices move the ranks most, by Sobol's indices."
    )


class Output(OptionSet):
    """What is written, and where."""

    HEADING = "Output"

    output = Option(
        kinds.Path(),
        None,
        ALL,
        "Write the result here, in the format of its extension.",
        short="-o",
        needs_rows=True,
        shell_only=True,
    )
    format = Option(
        kinds.Choice("csv", "tsv", "json", "table", "markdown", "xlsx", "parquet", "geojson"),
        None,
        (*REPORTING, "table"),
        "The result's format.",
        needs_rows=True,
        shell_only=True,
    )
    sort = Option(
        kinds.Switch(),
        False,
        (*RANKING, "explain", "rollup", "audit"),
        "Order the rows by rank; in an audit, by rank_shift.",
    )
    scores = Option(kinds.Switch(), False, RANKING, "Add the retained components' scores: PC1, PC2, ...")
    unit_variance = Option(
        kinds.Switch(), False, ("pca",), "Scale the scores to a variance of 1, as SPSS does.", needs_rows=True
    )
    reconstruct = Option(
        kinds.Path(),
        None,
        ("pca",),
        "Write the data as rebuilt from the retained components.",
        needs_rows=True,
        shell_only=True,
    )
    report = Option(kinds.Paths(), (), REPORTING, "Write the report here: .txt, .md, .json or .html.", shell_only=True)
    title = Option(kinds.Cell("TEXT"), None, REPORTING, "The report's title, in the reader's words.")
    plots = Option(kinds.Path("DIR"), None, CHARTING, "Save the charts in this folder.", shell_only=True)
    plot_format = Option(
        kinds.Choice("svg", "png"), "svg", CHARTING, "Default: {default}.", needs=("plots",), shell_only=True
    )
    quiet = Option(
        kinds.Switch(), False, ALL, "Print no report; warnings and errors still show.", short="-q", shell_only=True
    )
    full = Option(
        kinds.Switch(),
        False,
        REPORTING,
        "On a terminal, print the whole report and not only its first screen.",
        contradicts="quiet",
        shell_only=True,
    )
    config = Option(kinds.Path(), None, ALL, "A TOML file of options. Flags win over it.")


class Options(
    ColumnsAndRows,
    Reading,
    Joining,
    Groups,
    Preparation,
    Components,
    Weighting,
    ScaleAndClasses,
    OverTime,
    Explaining,
    Draws,
    Maps,
    Output,
):
    """The options of one run. Each is an attribute, under its flag's name with underscores."""

    @property
    def indicator_sheet(self) -> "IndicatorSheet | None":
        """The rows of `--indicators`. A run reads them once, and puts them in the place of the path."""
        sheet: IndicatorSheet | None = self.values.get("indicators")
        return sheet

    @property
    def names_indicators(self) -> bool:
        """Whether the user has said which columns are the indicators."""
        return "columns" in self or "indicators" in self

    @property
    def asks_for_a_join(self) -> bool:
        """Whether even one file is to be read as sources and periods."""
        return len(self.sheet) > 1 or any(name in self for name in ("years", "latest", "source"))

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Return the options that flag text, or Python or TOML values, stand for.

        None, a switch that is off and an empty list count as not given.
        """
        parsed = {name: OPTIONS[name].parse(value) for name, value in values.items() if value is not None}
        if parsed.get("negative") == ():  # an empty list says that no indicator is negative
            parsed["all_positive"] = True
        return cls({name: value for name, value in parsed.items() if not _says_nothing(value)})


def _says_nothing(value: Any) -> bool:
    return value is False or (isinstance(value, tuple | dict) and not value)


OPTIONS: dict[str, Option[Any, Any]] = {
    name: member for group in Options.__bases__ for name, member in vars(group).items() if isinstance(member, Option)
}


def options_of(command: str, in_python: bool = False) -> list[Option[Any, Any]]:
    """Return the options that a command takes, in the order of `--help`."""
    options = [option for option in OPTIONS.values() if command in option.commands]
    return [option for option in options if not (in_python and option.shell_only)]
