"""The report as one HTML file that needs nothing else. The templates escape all text."""

import base64
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from composite_index.phrases import printable, shortened
from composite_index.report.charts.drawing.style import rendered
from composite_index.report.document import Chart, Item, Report, Section, Topic, Verbatim
from composite_index.report.grid import Bars, Grid
from composite_index.report.labels import spare_labels
from composite_index.report.ranking import ranking_grid
from composite_index.report.rows import Rows
from composite_index.version import __version__

MOST_RANKING_ROWS = 6_000  # a browser still sorts this many at once
MOST_RANKING_BYTES = 2_200_000  # with the charts, the file stays small enough to mail
MOST_TABLE_ROWS = 300  # of the report's other tables, which have no search
LONGEST_CELL = 200  # characters; a longer label is a note, and would crowd out the figures
TAG_BYTES = 10  # about what the tags of a cell, or of a row, take
ROWS_TO_MEASURE = 100  # enough to estimate the size of a row
LONGEST_UNSCROLLED_RANKING = 30  # rows; a scroll bar would save little here
FIRST_LABEL_POSITION = 2  # CSS counts from 1, and the rank comes first


def _rows_that_fit(rows: Rows) -> float:
    """How many rows the ranking's share of the file can hold, judging by an even spread of them."""
    step = rows.count // ROWS_TO_MEASURE + 1
    measured = ranking_grid(rows.only(np.arange(0, rows.count, step))).shown().body
    cell_bytes = sum(len(cell[:LONGEST_CELL].encode()) + TAG_BYTES for row in measured for cell in row)
    return MOST_RANKING_BYTES / (cell_bytes / len(measured) + TAG_BYTES)


def _ranking(rows: Rows, most_rows: int) -> dict[str, Any]:
    """All the rows, or as many from each end as keep the file small."""
    at_each_end = int(min(most_rows, _rows_that_fit(rows))) // 2
    note = ""
    if rows.count > 2 * at_each_end:
        note = (
            f"To keep this file small, the table holds only the first and last {at_each_end:,} of {rows.count:,} "
            "rows. The result file has them all."
        )
        rows = rows.only(np.r_[:at_each_end, rows.count - at_each_end : rows.count])
    table = ranking_grid(rows).shown(rows.count)
    spare = spare_labels(rows.table)  # a phone has room for one name and a period beside the index
    labels = enumerate(rows.table.labels, FIRST_LABEL_POSITION)
    return {
        "header": table.header,
        "body": [[shortened(cell, LONGEST_CELL) for cell in row] for row in table.body],
        "numeric": [True, *table.numeric[1:]],  # the rows' names are their ranks, which sort as numbers
        "note": note,
        "spare_positions": [position for position, label in labels if label in spare],
        "is_short": len(table.body) <= LONGEST_UNSCROLLED_RANKING,
    }


def _part(item: Item) -> dict[str, Any]:
    """An item under the key that tells the template its kind."""
    if isinstance(item, str):
        return {"text": printable(item)}
    if isinstance(item, Verbatim):
        return {"code": printable(item.text)}
    if isinstance(item, Bars):
        item = Grid("Indicator", item.names, ["Contribution"], [[value] for value in item.values], item.format)
    return {"table": item.shown(MOST_TABLE_ROWS)}


def _section(section: Section) -> dict[str, Any]:
    items = [item for item in section.items if not (isinstance(item, Bars) and item.repeats_table)]
    return {"title": printable(section.title), "parts": [_part(item) for item in items]}


def _figure(chart: Chart) -> dict[str, str]:
    # As an image, a chart can run no script and its ids can't clash with another's.
    source = "data:image/svg+xml;base64," + base64.b64encode(rendered(chart.draw, "svg")).decode()
    return {"title": chart.title, "caption": chart.caption, "source": source}


def page(report: Report, most_rows: int = MOST_RANKING_ROWS) -> str:
    """The page: what the index means, up to `most_rows` of the ranking, and then each topic with its charts."""
    printed = report.printed_sections()
    lead_sections, topics = [], []
    for topic in Topic:
        sections = [_section(section) for section in printed if section.topic is topic]
        if topic is Topic.MEANING:
            lead_sections = sections
        elif sections:
            figures = [_figure(chart) for chart in report.charts([topic])]
            topics.append({"anchor": topic.name.lower(), "link": topic.link, "sections": sections, "figures": figures})
    environment = Environment(
        loader=PackageLoader("composite_index.report.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        title=printable(report.title),
        version=__version__,
        warning_count=len(report.warnings),
        ranking=_ranking(report.ranking(), most_rows) if report.ranking else None,
        lead_sections=lead_sections,
        topics=topics,
    )
