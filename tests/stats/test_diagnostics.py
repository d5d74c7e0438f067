"""Bartlett's test, outlying rows and collinear sets."""

import numpy as np
import pandas as pd
from support import close

import composite_index as ci


def test_heavy_rows_do_not_make_noise_significant():
    random = np.random.default_rng(0)
    tables = [pd.DataFrame(random.normal(size=(140, 5))).assign(w=random.lognormal(0, 1.2, 140)) for _ in range(30)]
    assert sum(ci.pca(table, row_weight="w").bartlett.p < 0.01 for table in tables) <= 3


def test_outlying_rows_do_not_depend_on_the_divisor(states):
    close(ci.pca(states, ddof=0).distances, ci.pca(states).distances)


def test_collinear_sets_are_named_and_undefined_statistics_say_why(states):
    analysis = ci.pca(states.assign(others=100 - states.graduates, both=states.murder + states.illiteracy))
    assert analysis.details["collinear"] == [["illiteracy", "murder", "both"], ["graduates", "others"]]
    assert analysis.kmo is None and "KMO is undefined: some indicators are collinear" in str(analysis)
