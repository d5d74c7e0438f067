"""Reports and rankings on a terminal, through rich. Users' text is never read as markup."""

from dataclasses import replace
from typing import TextIO

from rich.console import Console
from rich.table import Table

from composite_index.index.scoring import Scores
from composite_index.phrases import printable
from composite_index.report.document import Report, Section, Verbatim
from composite_index.report.grid import Bars, Grid
from composite_index.report.labels import spare_labels
from composite_index.report.ranking import top_and_bottom
from composite_index.report.render.text import COLUMN_GAP, TEXT_SHARE_OF_PAGE, column_blocks, column_widths, wrapped
from composite_index.report.rows import Rows

WIDEST_BARS = 40  # characters; longer bars show nothing more
AXIS_ALLOWANCE = 2  # the axis, and a block that rounding may add


def _console(stream: TextIO) -> Console:
    return Console(file=stream, markup=False, highlight=False, emoji=False)


def _print_grid(console: Console, grid: Grid, dim_from: int | None = None) -> None:
    """Prints a table in blocks that fit the screen, with the rows from `dim_from` on dimmed."""
    shown = grid.shown()
    widths = column_widths(shown, console.width)
    for block in column_blocks(widths, console.width):
        table = Table(
            box=None,
            padding=(0, COLUMN_GAP, 0, 0),
            pad_edge=False,
            header_style="bold underline",
            show_header=any(shown.header),
        )
        for column in block:
            table.add_column(
                shown.header[column],
                justify="right" if shown.numeric[column] else "left",
                width=widths[column],
                overflow="fold",
                style="cyan" if column == 0 else "",
            )
        for row, cells in enumerate(shown.body):
            is_dim = dim_from is not None and row >= dim_from
            table.add_row(*(cells[column] for column in block), style="dim" if is_dim else "")
        console.print()
        console.print(table)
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
    console.print(printable(report.title), style="bold")
    for section in report.printed_sections(warnings=False):
        _print_section(console, section)


def _without_spare_labels(rows: Rows) -> Rows:
    spare = spare_labels(rows.table)
    labels = {name: text for name, text in rows.table.labels.items() if name not in spare}
    return replace(rows, table=replace(rows.table, labels=labels))


def print_ranking(rows: Rows, scores: Scores, stream: TextIO) -> None:
    """Prints the ranking, or its two ends if it is long."""
    console = _console(stream)
    grid, caption = top_and_bottom(rows, scores)
    blocks = column_blocks(column_widths(grid.shown(), console.width), console.width)
    if len(blocks) > 1:  # better fewer labels than a ranking in two pieces
        grid, caption = top_and_bottom(_without_spare_labels(rows), scores)
    _print_grid(console, grid)
    if caption:
        console.print(printable(caption), style="dim")
