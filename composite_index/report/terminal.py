"""Reports, rankings and progress on a terminal, through rich. Users' text is never read as markup."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

from composite_index import progress
from composite_index.index.scoring import Scores
from composite_index.phrases import printable
from composite_index.report.document import Bars, Grid, Report, Verbatim
from composite_index.report.rows import Rows, spare_labels, top_and_bottom
from composite_index.report.text import GAP, column_blocks, wrapped

if TYPE_CHECKING:
    from rich.console import Console

_PATIENCE = 0.4  # seconds before a progress bar appears


def _console(stream: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=stream, markup=False, highlight=False, emoji=False)


def _print_grid(console: "Console", grid: Grid, dim_from: int | None = None) -> None:
    from rich.table import Table

    shown = grid.shown()
    widths, blocks = column_blocks(shown, console.width)
    for block in blocks:
        table = Table(
            box=None,
            padding=(0, GAP, 0, 0),
            pad_edge=False,
            header_style="bold underline",
            show_header=any(shown.header),
        )
        for at in block:
            table.add_column(
                shown.header[at],
                justify="right" if shown.numeric[at] else "left",
                width=widths[at],
                overflow="fold",
                style="cyan" if at == 0 else "",
            )
        for at, row in enumerate(shown.body):
            table.add_row(
                *(row[column] for column in block), style="dim" if dim_from is not None and at >= dim_from else ""
            )
        console.print()
        console.print(table)
    if shown.rest:
        console.print(shown.rest, style="dim")


def print_report(report: Report, stream: TextIO) -> None:
    console = _console(stream)
    console.print(printable(report.title), style="bold")
    for section in report.all_sections(warnings=False):
        console.print(f"\n{printable(section.title)}", style="bold blue")
        follows_table = False
        for item in section.items:
            if isinstance(item, Grid):
                _print_grid(console, item)
            elif isinstance(item, Bars):
                block = "█" if console.encoding.startswith("utf") else "#"
                _print_grid(console, item.grid(min(40, console.width * 2 // 5 - 2), block), item.highlighted)
            else:
                text = printable(item.text) if isinstance(item, Verbatim) else wrapped(item, console.width)
                console.print("\n" * follows_table + text, soft_wrap=True)
            follows_table = isinstance(item, Grid | Bars)


def print_ranking(rows: Rows, scores: Scores, stream: TextIO) -> None:
    console = _console(stream)
    grid, caption = top_and_bottom(rows, scores)
    if len(column_blocks(grid.shown(), console.width)[1]) > 1:  # better fewer labels than a ranking in two pieces
        spare = spare_labels(rows.table)
        labels = {name: text for name, text in rows.table.labels.items() if name not in spare}
        grid, caption = top_and_bottom(replace(rows, table=replace(rows.table, labels=labels)), scores)
    _print_grid(console, grid)
    if caption:
        console.print(printable(caption), style="dim")


@contextmanager
def progress_bars(stream: TextIO) -> Iterator[None]:
    """Shows a bar for any tracked task that takes long enough to need one."""
    bar, started = None, None

    def watch(task: str, done: int | None, total: int | None) -> None:
        nonlocal bar, started
        if done is None:
            if bar:
                bar.stop()
            bar = started = None
            return
        started = started or time.monotonic()
        if not bar and time.monotonic() - started > _PATIENCE:
            from rich.progress import Progress

            bar = Progress(console=_console(stream), transient=True, redirect_stdout=False, redirect_stderr=False)
            bar.add_task(task, total=total)
            bar.start()
        if bar:
            bar.update(bar.task_ids[0], completed=done)

    token = progress.watcher.set(watch)
    try:
        yield
    finally:
        watch("", None, None)
        progress.watcher.reset(token)
