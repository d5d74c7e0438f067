"""The options that say what is read, and how. `options.py` has the others, and puts them all together."""

from composite_index.spec import kinds, paired_kinds, source_kinds
from composite_index.spec.commands import (
    ALL,
    APPLYING,
    FITTING,
    GROUPING,
    INDEXING,
    OF_CATEGORIES,
    OF_INDICATORS,
)
from composite_index.spec.declaration import Option, OptionSet


class ColumnsAndRows(OptionSet):
    """Which part of the table is used, and as what."""

    HEADING = "Columns and rows"

    indicators = Option(
        kinds.SecondTable(),
        None,
        (*INDEXING, "pca", "table"),
        "A sheet with a row for each indicator: its direction, weight, parent and so on. Flags win over it.",
        needs_rows=True,
    )
    columns = Option(
        kinds.Columns(may_be_empty=False),
        (),
        (*FITTING, "table", "init"),
        "The indicators. Default: every column of numbers that measures something.",
        needs_rows=True,
    )
    categorical = Option(
        kinds.Columns(), (), OF_CATEGORIES, "Categories with no order: each becomes a 0/1 indicator.", needs_rows=True
    )
    ordinal = Option(
        kinds.Columns(), (), OF_CATEGORIES, "Ordered categories, for polychoric correlations.", needs_rows=True
    )
    order = Option(
        paired_kinds.Groups("COL=A,B,..."),
        None,
        OF_CATEGORIES,
        "An ordinal column's categories, from the least up, if their names don't tell.",
        needs_rows=True,
    )
    id = Option(kinds.Columns(), (), ALL, "Treat these as labels.", needs_rows=True)
    exclude = Option(kinds.Columns(), (), ALL, "Leave these out altogether.", needs_rows=True)
    where = Option(
        paired_kinds.Conditions(),
        (),
        ALL,
        "Keep only these rows. Also != to drop rows, < <= > >= for numbers, and ~ or !~ for a glob.",
        needs_rows=True,
        chooses_rows=True,
    )
    all_rows = Option(
        kinds.Switch(),
        False,
        APPLYING,
        "Score every row, though the model was built with --where.",
        contradicts="where",
    )
    keep_totals = Option(
        kinds.Switch(),
        False,
        ALL,
        "Rank every row, also those that seem to contain other rows.",
        needs_rows=True,
        inherited=True,
    )
    target = Option(kinds.Column(), None, ("regress",), "The column to predict. Required.")


class Groups(OptionSet):
    """The larger areas that the rows belong to, and how many people each row stands for."""

    HEADING = "Groups and population"

    by = Option(kinds.Columns(), (), ("rollup",), "The labels that name the larger areas. Required.")
    score = Option(kinds.Column(), "index", ("rollup",), "The column to roll up. Default: {default}.")
    within = Option(kinds.Columns(), (), GROUPING, "Also rank within these groups, as rank_within.")
    keep = Option(kinds.Columns(), (), GROUPING, "Copy these columns to the result, whatever their role.")
    population = Option(
        kinds.Column(), None, GROUPING, "Weights the class cuts and the averages, but not the fit. It is kept."
    )


class Reading(OptionSet):
    """How the file is written."""

    HEADING = "Reading the file"

    sheet = Option(
        source_kinds.Sheets(),
        (),
        ALL,
        "A workbook's sheet; several are joined. Default: the first that holds a table.",
        chooses_rows=True,
    )
    header_row = Option(kinds.RowRange(), None, ALL, "The row or rows of column names, counted from 1.", inherited=True)
    last_row = Option(
        kinds.Whole(least=2), None, ALL, "The table's last row, counted from 1.", needs_rows=True, chooses_rows=True
    )
    transpose = Option(
        kinds.Switch(),
        False,
        OF_INDICATORS,
        "The places run across, and the indicators down.",
        needs_rows=True,
        inherited=True,
    )
    delimiter = Option(kinds.Delimiter(), None, ALL, "The separator; write tab for a tab.", short="-d", inherited=True)
    decimal = Option(kinds.Choice(".", ","), None, ALL, "The decimal mark.", inherited=True)
    encoding = Option(kinds.Encoding(), None, ALL, "The text encoding, such as cp1252. Default: UTF-8.", inherited=True)
    na = Option(
        paired_kinds.Marks(), (), ALL, "Another mark for a missing value, such as x, -999 or age=99.", inherited=True
    )
    zero = Option(
        paired_kinds.Marks(may_be_blank=False),
        (),
        ALL,
        "A mark that means zero, such as a dash.",
        needs_rows=True,
        inherited=True,
    )
    brackets = Option(
        kinds.Choice("negative", "plain", "missing"),
        None,
        ALL,
        "What a figure in brackets, such as (12.5), means.",
        needs_rows=True,
        inherited=True,
    )
    real = Option(
        kinds.Numbers(),
        (),
        ALL,
        "A number such as -999 that is data, not a missing-value code.",
        needs_rows=True,
        inherited=True,
    )
    long = Option(
        kinds.Column("NAME_COL"),
        None,
        OF_INDICATORS,
        "Reshape a table with a row for each region and indicator.",
        needs_rows=True,
        inherited=True,
    )
    value = Option(
        kinds.Column(),
        None,
        OF_INDICATORS,
        "With --long: the column of values, or a range of years.",
        needs_rows=True,
        chooses_rows=True,
    )
    from_matrix = Option(
        kinds.Switch(), False, ("pca",), "DATA is a correlation or covariance matrix, or one triangle of it."
    )
    observations = Option(
        kinds.Whole(least=3), None, ("pca",), "With --from-matrix: the sample size.", needs=("from_matrix",)
    )


KEY = Option(
    kinds.Columns(),
    (),
    OF_INDICATORS,
    "The labels that identify a region. Default: the first unique one.",
    needs_rows=True,
)
# The options that one of several sources can have for itself.
PER_SOURCE = {
    "where": vars(ColumnsAndRows)["where"],
    "exclude": vars(ColumnsAndRows)["exclude"],
    "key": KEY,
    **{
        name: option
        for name, option in vars(Reading).items()
        if isinstance(option, Option) and "build" in option.commands
    },
}


class Joining(OptionSet):
    """How several sources, and their years, become one table."""

    HEADING = "Several sources"

    key = KEY
    years = Option(
        source_kinds.Years(),
        None,
        OF_INDICATORS,
        "Use these periods: 2010:2018, or one year.",
        needs_rows=True,
        chooses_rows=True,
    )
    latest = Option(
        kinds.Switch(),
        False,
        OF_INDICATORS,
        "Take each indicator's last value for each region.",
        needs_rows=True,
        inherited=True,
        contradicts="time",
    )
    aliases = Option(
        source_kinds.AliasTable(),
        None,
        ALL,
        "Other spellings of regions: a table with the columns alias and name.",
        needs_rows=True,
        inherited=True,
    )
    source = Option(
        source_kinds.Settings(PER_SOURCE),
        (),
        OF_INDICATORS,
        "A reading option, --where, --exclude or --key for one source, as in gdp.encoding=cp1252.",
        needs_rows=True,
    )
