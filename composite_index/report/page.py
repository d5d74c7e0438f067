"""The report as one HTML file that needs nothing else. The template escapes all text."""

import base64
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from composite_index.phrases import printable, shortened
from composite_index.report.charts import Chart
from composite_index.report.document import Bars, Grid, Report, Section, Verbatim
from composite_index.report.drawing import rendered
from composite_index.report.rows import Rows, ranking_grid, spare_labels
from composite_index.version import __version__

_RANKING_BYTES = 2_200_000
_TOPICS = {
    "meaning": "",
    "robustness": "Robustness",
    "weights": "Weights",
    "changes": "Changes",
    "eigenanalysis": "Eigenanalysis",
    "loadings": "Loadings",
    "diagnostics": "Diagnostics",
    "warnings": "Warnings",
    "input": "Data",
    "settings": "",
}


def _ranking(rows: Rows, most_rows: int) -> dict[str, Any]:
    """All the rows, or as many from each end as keep the file small."""
    probe = ranking_grid(rows.only(np.arange(0, rows.count, rows.count // 100 + 1))).shown()
    row_bytes = sum(len(cell[:200].encode()) + 10 for row in probe.body for cell in row) / len(probe.body) + 10
    most, note = int(min(most_rows, _RANKING_BYTES / row_bytes)) // 2 * 2, ""
    if rows.count > most:
        note = (
            f"To keep this file small, the table holds only the first and last {most // 2:,} of {rows.count:,} "
            "rows. The result file has them all."
        )
        rows = rows.only(np.r_[: most // 2, rows.count - most // 2 : rows.count])
    shown = ranking_grid(rows).shown(rows.count)
    body = [[shortened(cell, 200) for cell in row] for row in shown.body]
    # A phone has room for one name and a period beside the index.
    spare = [place for place, label in enumerate(rows.table.labels, 2) if label in spare_labels(rows.table)]
    return {"header": shown.header, "body": body, "numeric": [True, *shown.numeric[1:]], "note": note, "spare": spare}


def _item(item: Any) -> dict[str, Any]:
    if isinstance(item, Bars):
        item = Grid("Indicator", item.names, ["Contribution"], [[value] for value in item.values], item.format)
    if isinstance(item, Grid):
        return {"table": item.shown(most_rows=300)}
    return {"code": printable(item.text)} if isinstance(item, Verbatim) else {"text": printable(item)}


def _figure(chart: Chart) -> dict[str, str]:
    # As an image, a chart can run no script and its ids can't clash with another's.
    source = "data:image/svg+xml;base64," + base64.b64encode(rendered(chart.draw, "svg")).decode()
    return {"title": chart.title, "caption": chart.caption, "source": source}


def _section(section: Section) -> dict[str, Any]:
    return {
        "title": printable(section.title),
        "parts": [_item(item) for item in section.items if not (isinstance(item, Bars) and item.repeats_table)],
    }


def page(report: Report, most_rows: int = 6_000) -> str:
    sections, charts = report.all_sections(), report.charts()
    topics = [
        {
            "id": topic,
            "link": link,
            "sections": [_section(section) for section in sections if section.topic == topic],
            "figures": [_figure(chart) for chart in charts if chart.topic == topic],
        }
        for topic, link in _TOPICS.items()
    ]
    folder = files("composite_index.report")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(folder.joinpath("page.html").read_text("utf-8")).render(
        title=printable(report.title),
        version=__version__,
        warnings=len(report.warnings),
        ranking=_ranking(report.ranking(), most_rows) if report.ranking else None,
        meaning=topics[0],
        topics=[topic for topic in topics[1:] if topic["sections"] or topic["figures"]],
    )
