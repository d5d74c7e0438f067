"""The rows of a result, and their numbers in a table with no labels."""

import numpy as np
import pytest
from support import close, expected_index, synthetic


@pytest.fixture
def unlabelled():
    table = synthetic(0, 40, 4).reset_index(drop=True)
    table["kept"] = np.arange(40) % 3 // 2  # rows 3, 6, 9 and so on
    return table


@pytest.mark.parametrize("order", [[], ["--sort"]])
def test_rows_keep_their_numbers_after_where(order, run, saved, unlabelled):
    result = run("build", saved(unlabelled), "--where", "kept=1", "--columns", "v*", "--all-positive", *order).table
    expected = expected_index(unlabelled[unlabelled.kept == 1].drop(columns="kept"))
    if order:
        expected = expected.sort_values(ascending=False)
    assert result.row.tolist() == (expected.index + 1).tolist()
    close(result["index"], expected)


def test_messages_give_a_row_the_same_number(run, saved, unlabelled):
    unlabelled.loc[8, "v0"] = None
    ran = run("build", saved(unlabelled), "--where", "kept=1", "--columns", "v*", "--all-positive")
    assert "Unscored for missing values (1): row 9." in ran.err
    assert ran.table.row[ran.table["index"].isna()].tolist() == [9]
