"""The user's settings, system and number of cores change nothing."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import CINDEX, NEGATIVE, STATES, synthetic

from composite_index.cli import commands

SETTINGS = "backend: qtagg\nsavefig.bbox: tight\nlines.linewidth: 9\naxes.facecolor: black\ntext.usetex: True\nbad: 1\n"
DRAWS_IN_PYTHON = """
import logging, os, sys
import composite_index as ci
result = ci.build(sys.argv[1], negative=["illiteracy", "murder"])
result.save_plots("python")
import matplotlib
assert matplotlib.rcParams["lines.linewidth"] == 9
assert matplotlib.get_backend() == os.environ["MPLBACKEND"] == "pdf"
before = dict(matplotlib.rcParams)
result.figures()
assert dict(matplotlib.rcParams) == before and not logging.getLogger("matplotlib").handlers
"""
SAVES_IN_PYTHON = """
import composite_index as ci
result = ci.build("table.csv", all_positive=True, scores=True)
result.save("a.csv")
result.save_report("r.json")
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_matplotlibs_settings_neither_count_nor_change(run):
    run("build", STATES, *NEGATIVE, "--plots", "plain")
    Path("matplotlibrc").write_text(SETTINGS)
    command = [CINDEX, "build", STATES, *NEGATIVE, "-q", "--plots", "command"]
    done = subprocess.run(command, env={**os.environ, "MPLBACKEND": "not_installed"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    subprocess.run([sys.executable, "-c", DRAWS_IN_PYTHON, STATES], env={**os.environ, "MPLBACKEND": "pdf"}, check=True)
    assert contents("command") == contents("python") == contents("plain")


def test_click_is_told_to_leave_globs_alone(monkeypatch):
    settings = {}
    monkeypatch.setattr(click.Group, "main", lambda _, **keywords: settings.update(keywords))
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(commands.gc, "disable", lambda: None)
    monkeypatch.setattr(commands.gc, "freeze", lambda: None)
    commands.main()
    assert settings["windows_expand_args"] is False


@pytest.mark.parametrize(
    "command",
    [
        [CINDEX, "build", "table.csv", "--all-positive", "--scores", "-o", "a.csv", "--report", "r.json"],
        [sys.executable, "-c", SAVES_IN_PYTHON],
    ],
)
def test_the_number_of_threads_changes_no_byte(command, saved):
    saved(synthetic(0, 1200, 150).reset_index())
    outputs = []
    for threads in "14":
        subprocess.run(command, env={**os.environ, "OPENBLAS_NUM_THREADS": threads}, check=True, capture_output=True)
        outputs.append(contents("."))
    assert outputs[0] == outputs[1]
