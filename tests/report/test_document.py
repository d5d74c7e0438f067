"""Sections, their JSON and their topics, and that nothing is made before it is wanted."""

import io
import json

import numpy as np
import openpyxl
import pytest
from support import NEGATIVE, STATES

import composite_index as ci
from composite_index.output.workbook import write_workbook
from composite_index.report import contents
from composite_index.report.document import ByName, Report, Section, Topic
from composite_index.report.render.json import json_report
from composite_index.report.render.markdown import markdown
from composite_index.report.render.page import page
from composite_index.report.render.text import plain
from composite_index.report.rows import Rows, floats
from composite_index.table import Table


def report_of(*sections):
    return Report("Title", lambda: list(sections), [])


def never_called(*arguments):
    raise AssertionError("This was not needed.")


def test_json_is_the_deep_merge_of_the_sections():
    first = Section("First", Topic.WEIGHTS, ["text"], {"a": {"b": 1}, "late": lambda: [np.nan]})
    matrix = ByName(["x", "y"], np.array([[1.0, 2.0], [3.0, 4.0]]).T)
    second = Section("Second", Topic.LOADINGS, data={"a": {"matrix": matrix}})
    assert json.loads(json_report(report_of(first, second))) == {
        "a": {"b": 1, "matrix": {"x": [1, 3], "y": [2, 4]}},
        "late": [None],
        "warnings": [],
        "command": None,
    }
    assert first.data["a"] == {"b": 1}


def test_a_section_cannot_replace_the_data_of_another():
    sections = [Section("", Topic.WEIGHTS, data={"a": {"b": value}}) for value in (1, 2)]
    with pytest.raises(ValueError, match="'b'"):
        report_of(*sections).data()


@pytest.mark.parametrize("render", [plain, markdown, page])
def test_a_section_with_no_items_is_not_printed(render):
    text = render(report_of(Section("Hidden", Topic.WEIGHTS, data={"a": 1}), Section("Seen", Topic.WEIGHTS, ["text"])))
    assert "Seen" in text and "Hidden" not in text


def test_every_topic_reaches_the_page_and_the_workbook():
    sentences = {topic: f"About {topic.name}." for topic in Topic}
    report = report_of(*(Section("Heading", topic, [sentence]) for topic, sentence in sentences.items()))
    table = Table("", (), {}, {}, {}, (), np.arange(1), never_called)
    stream = io.BytesIO()
    write_workbook(Rows(table, {"index": floats(np.zeros(1))}), report, stream)
    book, html = openpyxl.load_workbook(stream), page(report)
    for topic, sentence in sentences.items():
        assert sentence in html
        assert sentence in [cell.value for cell in book[topic.sheet]["A"]]


def test_a_quiet_run_makes_no_section(run, monkeypatch):
    monkeypatch.setattr(contents, "sample_section", never_called)
    run("build", STATES, *NEGATIVE, "-o", "a.csv", "-q")
    run("pca", STATES, "-o", "a.csv", "-q")


def test_text_makes_no_json(states, monkeypatch):
    monkeypatch.setattr(ByName, "__call__", never_called)
    assert "Residuals" in str(ci.pca(states, reproduced=True))
