"""The commands and their help. Their options come from spec/options.py."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Any

import click

from composite_index.spec.commands import MOST_USED
from composite_index.spec.declaration import Option
from composite_index.spec.options import OPTIONS, options_of
from composite_index.version import __version__

COLS_NOTE = "COLS is a header, or a comma list of headers, globs (pct_*) and first:last ranges. It can be repeated."
BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
SCRATCH_BYTES = 16 << 20  # more than the arrays that parsing one block of a file needs
WIDEST_METAVAR = 12  # a longer list of choices would push the help text off its column, so it moves into that text


def _click_option(option: Option[Any, Any]) -> click.Option:
    kind = option.kind
    names = [option.short, option.flag] if option.short else [option.flag]
    if not kind.metavar:
        return click.Option(names, is_flag=True, help=option.help)

    # These types give shell completion. The value itself is parsed by the option's kind.
    click_type: click.ParamType[Any] = click.STRING
    if kind.choices:
        click_type = click.Choice(kind.choices, case_sensitive=False)
    elif kind.is_path:
        click_type = click.Path(readable=False)
    metavar, help_text = kind.metavar, option.help
    if kind.choices and len(metavar) > WIDEST_METAVAR:
        metavar, help_text = "NAME", f"{', '.join(kind.choices)}. {help_text}"
    return click.Option(names, type=click_type, metavar=metavar, multiple=kind.repeats, help=help_text)


def _click_argument(name: str) -> click.Argument:
    return click.Argument([name], type=click.Path(readable=False), nargs=-1 if name == "data" else 1, required=True)


class _Command(click.Command):
    """A command whose options stand under headings, with the most used ones first."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        # Only the command that runs needs its options, and making those of all would slow every start.
        if not any(isinstance(parameter, click.Option) for parameter in self.params):
            self.params += map(_click_option, options_of(str(self.name)))
        return super().get_params(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {
            str(parameter.name): record
            for parameter in self.get_params(ctx)
            if parameter.name in OPTIONS and (record := parameter.get_help_record(ctx))
        }
        by_heading = {"Most used": [records.pop(name) for name in MOST_USED[str(self.name)]]}
        for name, record in records.items():
            by_heading.setdefault(OPTIONS[name].heading, []).append(record)
        for heading, section in by_heading.items():
            with formatter.section(heading):
                formatter.write_dl(section)


class _Group(click.Group):
    """A group that lists its commands in the order of their use, not of the alphabet."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="cindex")
def cindex() -> None:
    """Build composite indices from tables of regions and indicators.

    \b
    Examples:
      cindex build data.csv --retain kaiser
      cindex build data.xlsx --negative poverty,mortality -o index.xlsx
      cindex init data.csv -o indicators.xlsx
      cindex build data.csv --indicators indicators.xlsx --map districts.zip --report report.html
      cindex build --help

    \b
    Exit status: 0 done, 1 bad data or I/O, 2 bad usage, 3 a drift limit was passed.
    Completion in bash: eval "$(_CINDEX_COMPLETE=bash_source cindex)"
    """


def _command(*arguments: str) -> Callable[[Callable[[], None]], None]:
    """Make a command from a function's name and docstring. Its work is the workflow of the same name."""

    def register(described: Callable[[], None]) -> None:
        name = described.__name__

        def callback(data: tuple[str, ...], model: str | None = None, **values: Any) -> None:
            from composite_index.cli.running import run_command

            # click gives an empty tuple for a repeatable option that was left out.
            sys.exit(run_command(name, data, model, {key: value for key, value in values.items() if value != ()}))

        parameters: list[click.Parameter] = list(map(_click_argument, arguments))
        command = _Command(name, callback=callback, params=parameters, help=described.__doc__, epilog=COLS_NOTE)
        cindex.add_command(command)

    return register


@_command("data")
def build() -> None:
    """Fit an index and score the rows.

    DATA is a CSV, TSV, Excel, ODS, Parquet, Stata or SPSS file, or - for standard input. Several are joined, and each
    can be written NAME=FILE. The index goes to standard output and the report to standard error, unless -o and --report
    name files.

    \b
    Examples:
      cindex build data.csv --retain kaiser
      cindex build data.csv --negative poverty --scale 0-100 --classes 5 -o index.xlsx
      cindex build data.csv --all-positive --save-model model.json --report report.html
      cindex build gdp=gdp.csv literacy=literacy.xlsx --years 2015:2020 --latest
    """


@_command("data")
def pca() -> None:
    """Analyse the components, with no index.

    The report goes to standard output, and -o writes the scores.

    \b
    Examples:
      cindex pca data.csv --retain parallel --rotate varimax -o scores.csv
      cindex pca matrix.csv --from-matrix --observations 120
    """


@_command("data")
def regress() -> None:
    """Predict one column from the retained components.

    The report goes to standard output, and -o writes the fitted values and residuals.

    \b
    Example:
      cindex regress data.csv --target life_expectancy --retain 2 -o fitted.csv
    """


@_command("model", "data")
def apply() -> None:
    """Score new rows with a saved model, refitting nothing.

    MODEL comes from build --save-model. Columns are matched by name.

    \b
    Example:
      cindex apply model.json 2025.csv -o index.csv --previous index.csv --max-rank-shift 20
    """


@_command("model", "data")
def explain() -> None:
    """Split each score, or its change, by indicator.

    \b
    Examples:
      cindex explain model.json 2025.csv -o parts.csv
      cindex explain model.json 2025.csv --since 2020.csv --region Kerala
    """


@_command("data")
def robustness() -> None:
    """Show how far each rank can be trusted.

    The index is refitted many times, on resampled rows and with other sound choices of method. The result gains
    rank_best and rank_worst.

    \b
    Example:
      cindex robustness data.csv --negative poverty -o ranks.csv --report report.html
    """


@_command("data")
def audit() -> None:
    """Check that each indicator and dimension does its job.

    It takes the options that define the index in build. The result has a row for each indicator and dimension. The
    report gives the findings, worst first, and how far the ranks can be trusted.

    \b
    Examples:
      cindex audit data.csv --negative poverty
      cindex audit data.csv --indicators sheet.xlsx --sensitivity -o audit.xlsx --report audit.html
    """


@_command("data")
def rollup() -> None:
    """Sum up a result for larger areas, and rank those.

    DATA is a result in any format, or - for a pipe. With --score, it can be any table of scores.

    \b
    Examples:
      cindex rollup districts.csv --by state --population population
      cindex build data.csv --population pop -q | cindex rollup - --by state --population pop
    """


@_command("data")
def table() -> None:
    """Write any file as a tidy table.

    It has the labels and the indicators as they were read, without titles, notes and totals.

    \b
    Examples:
      cindex table download.xlsx -o tidy.csv
      cindex table download.csv --long Series --value 2020 --where Sex=Total
    """


@_command("data")
def init() -> None:
    """Draft an indicator sheet, to review and build from.

    The sheet has a row for each column of DATA, with its role, its direction and a note on each guess. As .xlsx it has
    drop-down lists. It never replaces a file. Correct it, and give it to build --indicators.

    \b
    Example:
      cindex init data.csv -o indicators.xlsx
    """


def main() -> None:
    """Run the `cindex` command."""
    # BLAS rounds differently for each number of threads, and its idle ones spin on cores that the parser needs.
    os.environ.update(dict.fromkeys(BLAS_THREAD_SETTINGS, "1"))
    os.environ["MATPLOTLIBRC"] = os.devnull  # the charts use none of the user's settings
    # Arrow's default allocator zeroes huge pages before the first byte is parsed, which a small table never repays.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Once glibc has freed so large a block, it keeps smaller ones for reuse, where it would map and zero each anew.
    bytes(SCRATCH_BYTES)
    # A run is short and makes few cycles; collecting them during imports and at exit would take a tenth of it.
    gc.disable()
    try:
        cindex(prog_name="cindex", windows_expand_args=False)  # a glob such as pov* is for headers, not for files
    finally:
        gc.freeze()
