"""What the charts say, as the page paints them and as matplotlib does."""

import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from pages import page_of
from support import close, synthetic

import composite_index as ci
from composite_index.report.charts.plots.plot import number_axis

SVG = "{http://www.w3.org/2000/svg}"


def charts_of(result):
    sources = re.findall(r'data-chart="(.*?)".*?base64,(.*?)"', page_of(result))
    return {name: ElementTree.fromstring(base64.b64decode(source)) for name, source in sources}


def words_of(chart):
    return " ".join(text.text or "" for text in chart.iter(f"{SVG}text"))


def test_long_names_are_whole():
    names = [f"Share of the dwellings that have no {thing} of their own" for thing in ("<tap>", "drain & pit", "stove")]
    result = ci.build(synthetic(0, 30, 3).set_axis(names, axis=1), all_positive=True)
    charts, figures = charts_of(result), result.figures()
    for chart in ("weights", "loadings", "biplot", "correlations"):
        in_figure = " ".join(text.get_text() for text in figures[chart].findobj(lambda part: hasattr(part, "get_text")))
        assert all(name in words_of(charts[chart]) and name in in_figure.replace("\n", " ") for name in names)


def test_the_scree_plot_says_where_it_stops_and_has_all_that_were_kept():
    table = synthetic(0, 200, 70)
    assert "The first 40 of 70 are drawn" in page_of(ci.pca(table))
    assert "The first 55 of 70 are drawn" in page_of(ci.pca(table, retain=50))


def test_marks_stand_where_the_axis_says(states):
    result = ci.build(states, negative=["murder"])
    chart = charts_of(result)["weights"]
    texts = {text.text: text for text in chart.iter(f"{SVG}text")}
    zero, tenth = float(texts["0.0"].get("x")), float(texts["0.1"].get("x"))
    bars = list(chart.iter(f"{SVG}rect"))[1:]
    for name, weight in result.weights.items():
        bar = min(
            bars, key=lambda bar: abs(float(bar.get("y")) + float(bar.get("height")) - float(texts[name].get("y")))
        )
        ends = np.array([0, float(bar.get("width"))]) + float(bar.get("x"))
        close((ends - zero) / (tenth - zero) / 10, sorted([0, weight]), 0.002)


@pytest.mark.parametrize(("start", "end"), [(0, 1), (-3.3, 2.1), (140, -5), (0, 3e-9), (0, 7e12), (999.991, 1000.007)])
def test_ticks_are_distinct_and_say_their_values(start, end):
    axis = number_axis(start, end, "")
    assert 2 <= len(set(axis.labels)) == len(axis.ticks) <= 8
    assert [float(label.replace("−", "-")) for label in axis.labels] == pytest.approx(axis.ticks, rel=1e-9, abs=0)
