"""Reports as plain text, Markdown and JSON."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from composite_index.phrases import cell_width, printable
from composite_index.report.document import Bars, Grid, Report, Shown, Verbatim

WIDTH = 100
GAP = 2
MARKDOWN_SPECIAL = r"([\\`*_\[\]<>|&~$#])"


def column_blocks(shown: Shown, width: int) -> tuple[list[int], list[list[int]]]:
    """Each column's width, and the columns in blocks that fit the page. Text may fold; a number never does."""
    widths = [max(map(cell_width, cells)) for cells in zip(shown.header, *shown.body, strict=True)]
    for at, numeric in enumerate(shown.numeric):
        if numeric:
            widths[at] = max(min(widths[at], 16), *(len(row[at]) for row in shown.body), 1)
    if sum(widths) + GAP * (len(widths) - 1) > width:
        widths = [
            size if numeric else min(size, max(12, width * 2 // 5))
            for size, numeric in zip(widths, shown.numeric, strict=True)
        ]
    blocks, used = [[0]], widths[0]
    for at in range(1, len(widths)):
        if used + GAP + widths[at] > width and len(blocks[-1]) > 1:
            blocks.append([0])
            used = widths[0]
        blocks[-1].append(at)
        used += GAP + widths[at]
    return widths, blocks


def _lines(cells: Sequence[str], widths: Sequence[int], numeric: Sequence[bool]) -> Iterator[str]:
    folded = [
        [cell] if len(cell) <= size else textwrap.wrap(cell, size) for cell, size in zip(cells, widths, strict=True)
    ]
    for line in range(max(map(len, folded))):
        parts = [lines[line] if line < len(lines) else "" for lines in folded]
        padding = [" " * (size - cell_width(part)) for part, size in zip(parts, widths, strict=True)]
        padded = (pad + part if right else part + pad for part, pad, right in zip(parts, padding, numeric, strict=True))
        yield (" " * GAP).join(padded).rstrip()


def _plain_grid(grid: Grid) -> list[str]:
    shown = grid.shown()
    widths, blocks = column_blocks(shown, WIDTH)
    rows = [shown.header, *shown.body] if any(shown.header) else shown.body
    tables = []
    for block in blocks:
        sizes, numeric = [widths[at] for at in block], [shown.numeric[at] for at in block]
        tables.append("\n".join(line for row in rows for line in _lines([row[at] for at in block], sizes, numeric)))
    return [*tables, shown.rest] if shown.rest else tables


def wrapped(sentence: str, width: int = WIDTH) -> str:
    text = printable(sentence)
    return text if len(text) <= width else textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def plain(report: Report, warnings: bool = True) -> str:
    paragraphs = [printable(report.title)]
    for section in report.all_sections(warnings):
        title = printable(section.title)
        paragraphs.append(f"{title}\n{'-' * cell_width(title)}")
        follows_text = True
        for item in section.items:
            if isinstance(item, str | Verbatim):
                text = wrapped(item) if isinstance(item, str) else printable(item.text)
                paragraphs.append(f"{paragraphs.pop()}\n{text}" if follows_text else text)
                follows_text = True
            elif isinstance(item, Grid) or not item.repeats_table:
                paragraphs += _plain_grid(item if isinstance(item, Grid) else item.grid())
                follows_text = False
    return "\n\n".join(paragraphs) + "\n"


def _escaped(text: str) -> str:
    return re.sub(MARKDOWN_SPECIAL, r"\\\1", printable(text))


def _markdown_grid(grid: Grid) -> str:
    from tabulate import tabulate

    shown = grid.shown(most_rows=1000)
    table = tabulate(
        [list(map(_escaped, row)) for row in shown.body],
        list(map(_escaped, shown.header)),
        "pipe",
        disable_numparse=True,
        colalign=["right" if numeric else "left" for numeric in shown.numeric] if shown.body else None,
    )
    return f"{table}\n\n{shown.rest}" if shown.rest else table


def markdown(report: Report) -> str:
    paragraphs = [f"# {_escaped(report.title)}"]
    for section in report.all_sections():
        paragraphs.append(f"## {_escaped(section.title)}")
        for item in section.items:
            if isinstance(item, str):
                paragraphs.append(_escaped(item))
            elif isinstance(item, Verbatim):
                paragraphs.append(f"    {printable(item.text)}")
            elif not isinstance(item, Bars):
                paragraphs.append(_markdown_grid(item))
            elif not item.repeats_table:
                paragraphs.append(_markdown_grid(item.grid()))
    return "\n\n".join(paragraphs) + "\n"


def strict_json(data: Any) -> bytes:
    """NaN becomes null. numpy's arrays and scalars are taken as they come."""
    import orjson

    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(data, default=lambda array: array.tolist(), option=options)


def json_report(report: Report) -> bytes:
    return strict_json(
        {**report.data(), "warnings": list(report.warnings), "command": printable(report.command) or None}
    )
