import numpy as np
import pytest
from support import NEGATIVE, STATES, close, synthetic

import composite_index as ci
from composite_index.stats.sobol import sobol_indices, sobol_intervals

# Ishigami's function with a = 7 and b = 0.1, whose indices are known in closed form.
ALONE = np.array([(1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0])
JOINT = 0.01 * np.pi**8 * (1 / 18 - 1 / 50)
FIRST, TOTAL = ALONE / (ALONE.sum() + JOINT), (ALONE + JOINT * np.array([1, 0, 1])) / (ALONE.sum() + JOINT)


def ishigami(n, seed, offset=0.0):
    def output(x):
        return offset + np.sin(x[0]) + 7 * np.sin(x[1]) ** 2 + 0.1 * x[2] ** 4 * np.sin(x[0])

    a, b = np.random.default_rng(seed).uniform(-np.pi, np.pi, (2, 3, n))
    return output(a), output(b), np.array([output(np.where(own[:, None], b, a)) for own in np.eye(3, dtype=bool)])


@pytest.mark.parametrize("offset", [0, 1000])
def test_the_known_indices_come_out_whatever_the_mean(offset):
    close(sobol_indices(*ishigami(100_000, 0, offset)), [FIRST, TOTAL], 0.01)


def test_the_intervals_hold_the_known_indices_about_as_often_as_they_say():
    ends = [sobol_intervals(*ishigami(400, seed), 0.9, seed) for seed in range(12)]
    assert (
        0.78
        < np.mean([(np.array(low) <= [FIRST, TOTAL]) & (np.array(high) >= [FIRST, TOTAL]) for low, high in ends])
        < 1
    )


def test_a_choice_that_changes_no_rank_has_no_share():
    even = synthetic(0, 60, 4).rank() * 0.5  # every normalisation is the same line here
    indices = ci.robustness(even, all_positive=True, vary="normalise,weights", sensitivity=True, draws=300).sensitivity
    close(indices.loc["normalise"], 0, 1e-3)
    assert indices.first_low["weights"] < indices["first"]["weights"] < indices.first_high["weights"]
    close(indices.total["weights"], 1, 0.15)


def test_the_report_says_what_varied_and_what_did_not(run):
    ran = run(
        "robustness", STATES, *NEGATIVE, "--draws", "40", "--vary", "weights,missing", "--sensitivity", "--plots", "p"
    )
    report = " ".join(ran.err.split())
    assert "each weight was multiplied by 0.75 to 1.25" in report and "rows (--vary leaves it out)" in report
    assert "--vary missing has no effect: no scored row has a gap" in report and "Which Choices Matter" in report
    assert (
        run("robustness", STATES, *NEGATIVE, "--draws", "10", "--vary", "missing", "--sensitivity")
        .table.eval("rank_best == rank_worst")
        .all()
    )


def test_given_cuts_and_rounding_do_not_upset_other_scales():
    options = {"normalise": "0-100", "round": 0, "class_cuts": [45, 55], "all_positive": True}
    table = ci.robustness(synthetic(4, 50, 6), **options, vary="normalise,aggregate", draws=30).table
    assert table.same_class.mean() > 0.8 and (table.rank_worst - table.rank_best).median() < 8


def test_categories_go_and_vary_together():
    homes = STATES.with_name("households.csv")
    result = ci.robustness(
        homes, columns="floor:rooms", categorical="floor:fridge", ordinal="schooling,rooms", draws=20
    )
    details = result.details["robustness"]
    assert details["vary"] == ["rows", "indicators", "weights"] and len(details["without"]) == 8
    without = ci.build(homes, columns="water:rooms", categorical="water:fridge", ordinal="schooling,rooms")
    close(details["without"]["floor"]["mean_shift"], (without.rank - result.rank).abs().mean(), 0.5)
