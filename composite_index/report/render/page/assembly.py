"""Puts the page together. The templates escape all text, and the style and the script go in as they are."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from composite_index.phrases import counted, printable, shortened
from composite_index.report.document import Report, Topic
from composite_index.report.grid import Shown
from composite_index.report.profiles.fields import Role
from composite_index.report.render.page.embedding import LONGEST_TEXT, script_json
from composite_index.report.render.page.held import MOST_ROWS
from composite_index.report.render.page.lead import shortlists, summary
from composite_index.report.render.page.mapping import Choropleth
from composite_index.report.render.page.script_data import card_data, table_data
from composite_index.report.render.page.statistics import table_blocks, topics_of
from composite_index.report.render.page.view import View
from composite_index.report.topics.meaning import first_rank_sentence
from composite_index.version import __version__

PACKAGE = "composite_index.report.render"
STYLES = ("base", "lead", "map", "table", "card", "lines", "print")
PAGE_SCRIPTS = ("menu",)
RANKING_SCRIPTS = (  # each may use those before it
    *("dom", "rows", "state", "search", "sort", "table", "lead"),
    *("zoom", "map", "lines", "card", "profile", "trends", "links", "paper", "start"),
)
ROWS_WITHOUT_SCRIPT = 200  # a mail program's preview runs none, and gets the top of the ranking as plain HTML


def _joined_files(folder: str, names: tuple[str, ...], extension: str) -> str:
    root = files(PACKAGE) / "templates" / folder
    return "\n".join((root / f"{name}.{extension}").read_text("utf-8") for name in names)


def _plain_table(view: View) -> dict[str, Any]:
    """The top of the first period's ranking."""
    rows = view.rows_by_period[view.first_period]
    name = view.field(Role.NAME)
    fields = [name, *(field for field in view.fields if field is not name)]
    body = [
        [shortened(field.text(row), LONGEST_TEXT) for field in fields] for row in rows[:ROWS_WITHOUT_SCRIPT].tolist()
    ]
    table = Shown([field.heading for field in fields], body, [field.texts is None for field in fields], "")
    omission = ""
    if len(body) < len(view.rows):
        omission = f"These are {len(body):,} of {len(view.rows):,} rows. Open this file in a web browser for them all."
    return {"blocks": table_blocks(table), "omission": omission}


def _ranking(view: View) -> dict[str, Any]:
    """All that the templates need to show a ranking."""
    choropleth = Choropleth(view, view.report.atlas) if view.report.atlas else None
    notes = [view.held.note]
    if view.n_columns_left_out:
        notes.append(f"The result file has {counted(view.n_columns_left_out, 'more column')}.")
    data = {**table_data(view), "map": choropleth.for_script() if choropleth else None}
    return {
        "verdict": first_rank_sentence(view.high_is),
        "summary": summary(view),
        "shortlists": shortlists(view, view.first_period),
        "periods": [(period, printable(view.period_names[period])) for period in view.rows_by_period],
        "first_period": view.first_period,
        "first_period_name": printable(view.period_names[view.first_period]),
        "map": choropleth.for_template() if choropleth else None,
        "note": " ".join(filter(None, notes)),
        "plain_table": _plain_table(view),
        "table_json": script_json(data),
        "cards_json": script_json(card_data(view)),
    }


def page(report: Report, most_rows: int = MOST_ROWS) -> str:
    """Return the page: the answer, up to `most_rows` of the ranking with their cards, and then the statistics."""
    ranking = None
    if report.standings is not None and report.ranking is not None:
        ranking = _ranking(View(report, report.standings, report.ranking(), most_rows))
    scripts = (*PAGE_SCRIPTS, *RANKING_SCRIPTS) if ranking else PAGE_SCRIPTS
    script = '"use strict";\n' + _joined_files("script", scripts, "js")
    topics = topics_of(report)
    # A ranking has a lead of its own, in plainer words.
    opening = None if ranking else topics.pop(Topic.MEANING, None)
    environment = Environment(
        loader=PackageLoader(PACKAGE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("page.html").render(
        title=printable(report.heading),
        version=__version__,
        warning_count=len(report.warnings),
        ranking=ranking,
        opening=opening,
        topics=list(topics.values()),
        style=_joined_files("style", STYLES, "css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
