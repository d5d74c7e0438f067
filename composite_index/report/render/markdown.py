"""Reports as Markdown. Users' text is escaped, so it is never read as markup."""

import re

from composite_index.phrases import printable
from composite_index.report.document import Report, Verbatim
from composite_index.report.grid import Grid

MARKDOWN_SPECIAL = r"([\\`*_\[\]<>|&~$#])"
MOST_ROWS = 1000  # more than in plain text, since a file is searched rather than read through


def _escaped(text: str) -> str:
    return re.sub(MARKDOWN_SPECIAL, r"\\\1", printable(text))


def _pipe_table(grid: Grid) -> str:
    from tabulate import tabulate

    table = grid.shown(MOST_ROWS)
    alignments = ["right" if numeric else "left" for numeric in table.numeric]
    text = tabulate(
        [list(map(_escaped, row)) for row in table.body],
        list(map(_escaped, table.header)),
        "pipe",
        disable_numparse=True,
        colalign=alignments if table.body else None,  # tabulate can't align an empty table
    )
    return f"{text}\n\n{table.omission}" if table.omission else text


def markdown(report: Report) -> str:
    """The report with a heading for each section, and with pipe tables."""
    paragraphs = [f"# {_escaped(report.heading)}"]
    for section in report.printed_sections():
        paragraphs.append(f"## {_escaped(section.title)}")
        for item in section.items:
            if isinstance(item, str):
                paragraphs.append(_escaped(item))
            elif isinstance(item, Verbatim):
                paragraphs.append(f"    {printable(item.text)}")
            elif isinstance(item, Grid):
                paragraphs.append(_pipe_table(item))
            elif not item.repeats_table:
                paragraphs.append(_pipe_table(item.grid()))
    return "\n\n".join(paragraphs) + "\n"
