"""The HTML page and the charts."""

import re
from pathlib import Path

from support import GAPMINDER, STATES, synthetic

import composite_index as ci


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


def test_a_page_of_very_many_rows_is_summarised():
    ci.build(synthetic(0, 100_000, 5), all_positive=True).save_report("r.html")
    assert Path("r.html").stat().st_size < 5e6 and "of 100,000 rows" in Path("r.html").read_text("utf-8")


def test_plots_as_png(run):
    run("pca", STATES, "--plots", "charts/new", "--plot-format", "png")
    assert {path.read_bytes()[1:4] for path in Path("charts/new").iterdir()} == {b"PNG"}
