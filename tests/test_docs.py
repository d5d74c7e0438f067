"""Runs what the README and the manual show."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import CINDEX, GAPMINDER, ROOT, close, expected_index

from composite_index.spec.options import OPTIONS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BIN = os.path.dirname(CINDEX)
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def follow(page):
    """Runs the page's blocks in order. One that opens with a file's name in a comment is saved under it."""
    shutil.copytree(ROOT / "sample_data", "sample_data")
    printed, names = "", {}
    for kind, text in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text)
        elif kind == "sh":
            environment = {**os.environ, "PATH": BIN + os.pathsep + os.environ["PATH"]}
            done = subprocess.run(["sh", "-ec", text], capture_output=True, encoding="utf-8", env=environment)
            assert done.returncode == 0, text + done.stderr
            printed = done.stdout + done.stderr
        elif kind == "python":
            exec(text, names)
        elif kind == "output":
            assert set(text.splitlines()) <= set(printed.splitlines())


@needs_a_shell
@pytest.mark.parametrize(
    "page", [page for page in PAGES if {"sh", "python"} & dict(blocks(page)).keys()], ids=lambda page: page.name
)
def test_the_examples_run(page):
    follow(page)


@needs_a_shell
def test_the_crontab_line(tmp_path):
    page = ROOT / "docs/scheduling.md"
    follow(page)
    path, line = (
        dict(blocks(page))["crontab"].replace("/opt/cindex/bin", BIN).replace("/srv/index", str(tmp_path)).splitlines()
    )
    done = subprocess.run(
        line.split(maxsplit=5)[5],
        shell=True,
        cwd="/",
        env=dict([path.split("=")]),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"") and Path("report.html").exists()
    panel = pd.read_csv(GAPMINDER, index_col="year")[["life_expectancy", "gdp_per_head"]]
    panel["gdp_per_head"] = panel.gdp_per_head.transform("log")
    base = expected_index(panel.loc[1997])
    close(
        pd.read_csv("index.csv")["index"],
        100 * (expected_index(panel.loc[2007], base=panel.loc[1997]) - base.min()) / (base.max() - base.min()),
    )


def test_the_generated_files_are_current():
    for path, make in runpy.run_path(str(ROOT / "docs/generate.py"))["GENERATED"].items():
        assert make() == (ROOT / path).read_text("utf-8"), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_flags_exist(page):
    text = page.read_text("utf-8")
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([\w./-]+)", text))
    flags = {flag.replace("-", "_") for flag in re.findall(r"(?<![\w-])--([a-z][\w-]*)", text)}
    assert flags <= {*OPTIONS, "help", "runs", "only", "baseline"}
