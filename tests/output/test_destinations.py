"""Where results and reports go."""

from pathlib import Path

import pytest
from support import NEGATIVE, STATES


def test_where_output_goes(run):
    plain = run("build", STATES, *NEGATIVE)
    assert plain.out.startswith("state,region,index,rank\nAlabama,South,-") and "Eigenanalysis" in plain.err
    to_file = run("build", STATES, *NEGATIVE, "-o", "a.csv")
    assert "Eigenanalysis" in to_file.out and not to_file.err
    assert run("build", STATES, *NEGATIVE, "-o", "a.csv", "--report", "r.md", "--report", "r.txt") == ("", "")
    assert run("build", STATES, *NEGATIVE, "-q") == (plain.out, "")
    assert "Eigenanalysis" in run("pca", STATES).out
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "r.md", "r.txt"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("-o table.csv", 2, "is an input"),
        ("--save-model ./table.csv", 2, "is an input"),
        ("-o a.json --report a.json", 2, "two outputs"),
        ("-o a.doc", 2, "names no format"),
        ("--format xlsx", 2, "needs a file"),
        ("-o a.csv --report nowhere/r.txt", 1, "Can't write nowhere/r.txt"),
    ],
)
def test_a_bad_target_is_refused_before_anything_is_written(options, status, words, run, saved, states):
    assert words in run("build", saved(states), *options.split(), status=status).err
    assert [path.name for path in Path().iterdir()] == ["table.csv"]


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ("build -o a.doc", "a.csv"),
        ("build -o a.xls", "a.xlsx"),
        ("build --format parquet", "result.parquet"),
        ("pca --format json", "result.json"),
        ("pca --reconstruct back.dat", "back.csv"),
    ],
)
def test_a_target_that_a_flag_can_cure(options, written, cured):
    cured(*options.split(), STATES, status=2)
    assert [path.name for path in Path().iterdir()] == [written]
