"""Regression on components, at the edges of what it can fit."""

import numpy as np
import pytest
from support import close

import composite_index as ci


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_regression_on_a_singular_table(matrix, states):
    regression = ci.regress(states.assign(others=100 - states.graduates), "murder", retain="all", matrix=matrix)
    design = np.c_[np.ones(50), states.iloc[:, 2:].drop(columns="murder")]
    close(regression.table["fitted"], design @ np.linalg.lstsq(design, states.murder, rcond=None)[0], 1e-7)
    close(regression.table["residual"], states.murder - regression.table["fitted"])


def test_a_row_with_no_target_is_predicted(states):
    without_row = ci.regress(states[1:], "murder")
    states.loc[0, "murder"] = np.nan
    expected = without_row.intercept + states.loc[0, without_row.coefficients.index] @ without_row.coefficients
    close(ci.regress(states, "murder").table["fitted"][0], expected)
