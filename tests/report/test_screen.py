"""The first screen, as laid out for a terminal. tests/cli/test_process.py has it on a real one."""

import io

import pytest
from support import synthetic

from composite_index.phrases import cell_width
from composite_index.report.document import Report, Section, Topic
from composite_index.report.grid import Bars, Grid
from composite_index.report.render.terminal import print_first_screen


def screen_of(*sections):
    stream = io.StringIO()
    print_first_screen(Report("Title", lambda: list(sections), []), None, stream, None)
    return stream.getvalue()


@pytest.mark.parametrize("width", [40, 80, 160])
def test_a_large_table_is_cut_to_fit_and_says_so(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    table = synthetic(0, 200, 30)
    grid = Grid("Name", [f"{'長い' * 50} {row}" for row in range(200)], list(table), table.to_numpy())
    lines = screen_of(Section("Table", Topic.WEIGHTS, ["word " * 500, grid])).splitlines()
    assert len(lines) <= 60 and max(map(cell_width, lines)) <= width
    assert any(line.startswith("… and 176 more rows and") for line in lines)
    assert any("…" in line and " 23 " in line for line in lines)  # the end of a name stays


def test_sections_choose_their_brief_form_and_problems_come_last():
    screen = screen_of(
        Section("Trouble", Topic.DIAGNOSTICS, ["word " * 100 + "end"], is_problem=True),
        Section("Hidden", Topic.LOADINGS, ["detail"]).only_in_full(),
        Section("Shown", Topic.WEIGHTS, ["detail"]).in_brief("summary"),
    )
    assert "Hidden" not in screen and "detail" not in screen
    assert screen.index("summary") < screen.index("--full") < screen.index("Trouble") and screen.endswith("end\n")


def test_cut_bars_keep_both_ends_and_their_sum():
    bars = Bars(list("abcdefgh"), [4, 3, 2, 1, -1, -2, -3, -9], ".0f").ends(5)
    assert (bars.names, bars.values) == (["a", "b", "4 others", "g", "h"], [4, 3, 0, -3, -9])
