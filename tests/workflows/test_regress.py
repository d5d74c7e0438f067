"""`cindex regress`, as it is typed."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from support import CINDEX, STATES, close, components_of, standardised


def test_it_matches_least_squares_on_the_component_scores(states):
    command = [CINDEX, "regress", STATES, "--target", "life_expectancy", "--retain", "2", "-o", "fitted.csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    predictors = states.iloc[:, 2:].drop(columns="life_expectancy")
    design = np.column_stack([np.ones(50), standardised(predictors) @ components_of(predictors)[1][:, :2]])
    fitted = design @ np.linalg.lstsq(design, states.life_expectancy, rcond=None)[0]
    written = pd.read_csv("fitted.csv")
    assert list(written) == ["state", "region", "life_expectancy", "fitted", "residual"]
    close(written.fitted, fitted)
    close(written.residual, states.life_expectancy - fitted)
    assert f"R-squared is {np.corrcoef(fitted, states.life_expectancy)[0, 1] ** 2:.4f}" in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "needs --target"),
        ("--target incom", 'Did you mean "income"'),
        ("--target income --format json", "--format needs -o"),
    ],
)
def test_bad_usage(options, words, run):
    assert words in run("regress", STATES, *options.split(), status=2).err
