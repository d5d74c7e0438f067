"""Options from a TOML file."""

import shlex
from pathlib import Path

import pandas as pd
import pytest
from support import STATES, WORSE, close, expected_index

import composite_index as ci


def test_one_config_serves_build_and_apply(run, saved, states):
    Path("job").mkdir()
    saved(
        'negative = ["illiteracy", "murder"]\nretain = 3\nsave-model = "m.json"\noutput = "index.csv"\ndraws '
        "= 5\nseed = 1\n",
        "job/i.toml",
    )
    report = run("build", STATES, "--config", "job/i.toml", "--retain", "kaiser").out
    built = Path("job/index.csv").read_bytes()
    close(pd.read_csv("job/index.csv")["index"], expected_index(states, WORSE))
    for command in (
        ["apply", "job/m.json", STATES, "--config", "job/i.toml"],
        shlex.split(report.splitlines()[-1])[1:],
    ):
        Path("job/index.csv").unlink()
        run(*command)
        assert Path("job/index.csv").read_bytes() == built
    run("pca", STATES, "--config", "job/i.toml")
    run("explain", "job/m.json", STATES, "--config", "job/i.toml")
    assert Path("job/index.csv").read_bytes() == built
    assert ci.build(STATES, config="job/i.toml", all_positive=True).weights.min() > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [("retian = 2", 'Did you mean "retain"'), ("retain =", "not valid TOML"), ('sort = "yes"', "switch")],
)
def test_a_bad_config(text, words, run, saved):
    assert words in run("build", STATES, "--config", saved(text, "i.toml"), status=2).err
