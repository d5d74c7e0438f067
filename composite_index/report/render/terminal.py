"""Reports and rankings on a terminal, through rich. Users' text is never read as markup."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TextIO

from rich.console import Console
from rich.table import Table

from composite_index.index.standings import Standings
from composite_index.phrases import cell_width, printable
from composite_index.report.document import Report, Section, Topic, Verbatim
from composite_index.report.grid import Bars, Grid, Shown
from composite_index.report.labels import spare_labels
from composite_index.report.ranking import ranked, top_and_bottom
from composite_index.report.render.screen import Part, first_screen
from composite_index.report.render.text import COLUMN_GAP, TEXT_SHARE_OF_PAGE, column_blocks, column_widths, wrapped
from composite_index.report.rows import Rows

WIDEST_BARS = 40  # characters; longer bars show nothing more
AXIS_ALLOWANCE = 2  # the axis, and a block that rounding may add


def _console(stream: TextIO) -> Console:
    return Console(file=stream, markup=False, highlight=False, emoji=False)


def _table(shown: Shown, columns: Sequence[int], widths: Sequence[int], dim_from: int | None = None) -> Table:
    """Some columns of a table, with the rows from `dim_from` on dimmed."""
    table = Table(
        box=None,
        padding=(0, COLUMN_GAP, 0, 0),
        pad_edge=False,
        header_style="bold underline",
        show_header=any(shown.header),
    )
    for column in columns:
        table.add_column(
            shown.header[column],
            justify="right" if shown.numeric[column] else "left",
            width=widths[column],
            overflow="fold",
            style="cyan" if column == 0 else "",
        )
    for row, cells in enumerate(shown.body):
        is_dim = dim_from is not None and row >= dim_from
        table.add_row(*(cells[column] for column in columns), style="dim" if is_dim else "")
    return table


def _print_grid(console: Console, grid: Grid, dim_from: int | None = None) -> None:
    """Prints a table in blocks that fit the screen."""
    shown = grid.shown()
    widths = column_widths(shown, console.width)
    for block in column_blocks(widths, console.width):
        console.print()
        console.print(_table(shown, block, widths, dim_from))
    if shown.omission:
        console.print(shown.omission, style="dim")


def _print_bars(console: Console, bars: Bars) -> None:
    block = "█" if console.encoding.startswith("utf") else "#"
    # Bars are a column of text, and must stay under the width at which text folds.
    width = min(WIDEST_BARS, int(console.width * TEXT_SHARE_OF_PAGE) - AXIS_ALLOWANCE)
    _print_grid(console, bars.grid(width, block), dim_from=bars.highlighted)


def _print_section(console: Console, section: Section) -> None:
    console.print(f"\n{printable(section.title)}", style="bold blue")
    follows_table = False
    for item in section.items:
        if isinstance(item, Grid):
            _print_grid(console, item)
        elif isinstance(item, Bars):
            _print_bars(console, item)
        else:
            if follows_table:
                console.print()
            text = printable(item.text) if isinstance(item, Verbatim) else wrapped(item, console.width)
            console.print(text, soft_wrap=True)
        follows_table = isinstance(item, Grid | Bars)


def print_report(report: Report, stream: TextIO) -> None:
    """Prints the report in colour, without its warnings, which the command prints last."""
    console = _console(stream)
    console.print(printable(report.heading), style="bold")
    for section in report.printed_sections(warnings=False):
        _print_section(console, section)


def _without_spare_labels(rows: Rows) -> Rows:
    spare = spare_labels(rows.table)
    labels = {name: text for name, text in rows.table.labels.items() if name not in spare}
    return replace(rows, table=replace(rows.table, labels=labels))


def _fitting_rows(rows: Rows, scores: Standings, width: int) -> Rows:
    """The rows in order of rank, with fewer labels if that keeps the ranking in one piece."""
    rows = ranked(rows, scores, latest_first=True)
    table = top_and_bottom(rows, scores)[0].shown()
    fits = len(column_blocks(column_widths(table, width), width)) == 1
    return rows if fits else _without_spare_labels(rows)


def print_ranking(rows: Rows, scores: Standings, stream: TextIO) -> None:
    """Prints the ranking, or its two ends if it is long."""
    console = _console(stream)
    grid, caption = top_and_bottom(_fitting_rows(rows, scores, console.width), scores)
    _print_grid(console, grid)
    if len(grid.rows) < rows.count:
        caption = f"{caption} For every row, add -o FILE or pipe the result.".strip()
    if caption:
        console.print(printable(caption), style="dim")


def _print_part(console: Console, part: Part) -> None:
    console.print(f"\n{printable(part.title)}", style="bold blue")
    for item in part.items:
        if isinstance(item, Shown):
            widths = [max(map(cell_width, cells)) for cells in zip(item.header, *item.body, strict=True)]
            console.print(_table(item, range(len(widths)), widths))
            if item.omission:
                console.print(item.omission, style="dim")
        else:
            console.print(printable(item.text) if isinstance(item, Verbatim) else item, soft_wrap=True)


def print_first_screen(
    report: Report, result: tuple[Rows, Standings] | None, stream: TextIO, ranking_stream: TextIO | None
) -> None:
    """Prints the report in brief, with the two ends of any ranking, and without the warnings.

    `ranking_stream` is given if the ranking is the command's result, and is written nowhere else.
    """
    console = _console(stream)
    ranking = None
    if result:
        rows, scores = result
        ranking = partial(_ranking_section, _fitting_rows(rows, scores, console.width), scores)
    screen = first_screen(report, ranking, console.width)
    console.print(printable(report.heading), style="bold")
    for part in screen.findings:
        _print_part(console, part)
    if screen.ranking:
        _print_part(_console(ranking_stream or stream), screen.ranking)
    every_row = ", and -o FILE for every row" if ranking_stream else ""
    console.print(f"\nAdd --full for the whole report{every_row}.", style="dim")
    for part in screen.problems:
        _print_part(console, part)


def _ranking_section(rows: Rows, scores: Standings, most_rows: int) -> Section:
    grid, caption = top_and_bottom(rows, scores, most_rows)
    return Section(f"Ranking. {caption}" if caption else "Ranking", Topic.WEIGHTS, [grid])
