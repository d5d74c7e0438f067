"""The HTML page and the charts."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pages import embedded, numbers, page_of
from support import GAPMINDER, STATES, close, synthetic

import composite_index as ci
from composite_index.report.document import Chart, Report, Section, Topic
from composite_index.report.render.page import page


def test_every_command_has_a_page_that_stands_alone(run):
    options = ["--time", "year", "--all-positive"]
    run("build", GAPMINDER, *options, "--save-model", "m.json", "-q")
    for command, charts in [
        (["robustness", GAPMINDER, *options, "--draws", "20"], {"Rank intervals", "Trends", "Biplot", "Correlations"}),
        (["apply", "m.json", GAPMINDER], {"Weights", "Scree plot", "Trends"}),
        (["pca", STATES], {"Scree plot", "Score plot", "Loading plot", "Biplot", "Outlier plot"}),
    ]:
        run(*command, "--report", "r.html")
        page = Path("r.html").read_text("utf-8")
        assert charts <= set(re.findall('<img alt="(.*?)"', page))
        assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))


def test_a_page_holds_100_000_rows_and_says_when_there_are_more():
    html = page_of(ci.build(synthetic(0, 100_000, 5), all_positive=True))
    assert embedded(html)["count"] == 100_000 and "keep this file small" not in html and len(html) < 12e6
    html = page_of(ci.build(synthetic(0, 100_001, 2), all_positive=True))
    ranks = embedded(html)["columns"][0]["digits"]
    assert (len(ranks), ranks[0], ranks[-1]) == (100_000, 1, 100_001) and "100,000 of 100,001 rows" in html


def test_a_panel_that_is_too_long_keeps_its_latest_periods_whole(panel):
    result = ci.build(panel, time="year", all_positive=True)
    html = page(result._outcome.report, most_rows=300)
    assert embedded(html)["count"] == 284 and "only 2002 to 2007, which is 284 of 710 rows" in html
    assert "the top and the bottom of 2007, which is 100 of 710 rows" in page(result._outcome.report, most_rows=100)


def test_cards_lose_their_indicators_before_the_file_grows_large():
    result = ci.build(synthetic(0, 100, 30), all_positive=True)
    cards = embedded(page(result._outcome.report, most_rows=100), "card-data")
    assert cards["detailed"] == [*range(10), *range(90, 100)] and "20 of 100 rows" in cards["notes"]["details"]
    parts = result.model.explain(synthetic(0, 100, 30)).table.sort_values("rank").v7.iloc[cards["detailed"]]
    close(numbers(cards["measures"][7]["effects"]), parts, 0.0006)


def test_the_lead_is_in_the_readers_words(run, states, saved):
    Path("private").mkdir()
    data = saved(states, "private/states.csv")
    run("robustness", Path(data).resolve(), "--draws", "20", "--classes", "3", "--report", "r.html")
    html = Path("r.html").read_text("utf-8")
    lead = re.sub("<.*?>", " ", html[html.index("<body>") : html.index('class="divider"')])
    assert not re.search(r"--|_|private", lead)
    assert "rank 1 is the best off" in lead and "Life expectancy" in lead and "Likely rank" in lead
    assert lead.index("Best off") < lead.index("Worst off") < lead.index("Mississippi")


def test_the_title_heads_every_form(run):
    run("build", STATES, "--title", "Living <standards>", "--report", "r.html", "--report", "r.txt", "--report", "r.md")
    assert "<h1>Living &lt;standards&gt;</h1>" in Path("r.html").read_text("utf-8")
    assert Path("r.txt").read_text().startswith("Living <standards>") and "# Living" in Path("r.md").read_text()


@pytest.mark.parametrize(
    ("names", "verdict"),
    [
        (["poverty", "unemployment", "infant mortality"], "rank 1 is the worst off"),
        (["income", "literacy", "life expectancy"], "rank 1 is the best off"),
        (["income", "poverty", "x"], "Rank 1 has the highest index"),
        (["poverty", "x", "y"], "Rank 1 has the highest index"),
    ],
)
def test_declared_directions_get_a_verdict_only_if_the_names_agree(names, verdict):
    table = synthetic(0, 30, 3).set_axis(names, axis=1)
    assert verdict in page_of(ci.build(table, all_positive=True, method="equal"))


def test_a_tie_at_the_top_is_not_hidden():
    table = pd.DataFrame({"a": [9] * 8 + [1, 2, 3, 4], "b": [7] * 8 + [2, 1, 4, 3]}, index=list("ABCDEFGHIJKL"))
    assert "3 more with the same rank" in page_of(ci.build(table.rename_axis("area"), all_positive=True))


def test_no_text_can_end_its_element(states):
    states.loc[0, "state"] = "</script><!-- <script>"
    html = page_of(ci.build(states.rename(columns={"murder": "</script><b>"}), all_positive=True))
    assert html.count("</script") == 3 and html.count("<script") == 3 and "<!--" not in html
    assert states.state[0] in embedded(html)["columns"][1]["texts"]


def test_wide_tables_are_in_blocks_that_fit_paper():
    html = page_of(ci.pca(synthetic(0, 60, 20)))
    headers = [row.count("<th ") for row in re.findall("<thead>.*?</thead>", html)]
    assert max(headers) <= 15 and ">PC20<" in html


def test_a_page_needs_no_matplotlib():
    script = (
        f"import sys, composite_index as ci; ci.robustness({str(GAPMINDER)!r}, time='year', draws=20)._repr_html_(); "
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)


def test_a_chart_that_only_matplotlib_draws_reaches_the_page():
    def draw():
        from matplotlib.figure import Figure

        return Figure().add_subplot().figure

    section = Section("Title", Topic.MEANING, ["text"], charts=lambda: [Chart("own", "Own chart", "", draw)])
    assert '<img alt="Own chart"' in page(Report("Title", lambda: [section], []))


def test_plots_as_png(run):
    run("pca", STATES, "--plots", "charts/new", "--plot-format", "png")
    assert {path.read_bytes()[1:4] for path in Path("charts/new").iterdir()} == {b"PNG"}
