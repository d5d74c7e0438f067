import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import GAPMINDER, NEGATIVE, STATES, WORSE, close, components_of

import composite_index as ci

SHEET = STATES.with_name("us_states_indicators.csv")


@pytest.fixture
def sound():
    """Two dimensions that each measure one thing, and that agree."""
    random = np.random.default_rng(0)
    common = random.normal(size=(300, 1))
    halves = [common + 0.6 * random.normal(size=(300, 1)) + 0.8 * random.normal(size=(300, 5)) for _ in "ab"]
    return pd.DataFrame(10 + np.hstack(halves), columns=[f"{half}{n}" for half in "ab" for n in range(5)])


def audit(table, **options):
    return ci.audit(table, **{"all_positive": True, "dimension": {"A": "a*", "B": "b*"}, "draws": 20, **options})


def flags(result):
    return {name: flag for name, flag in zip(result.table["name"], result.table["flags"], strict=True) if flag}


def test_every_figure_by_pandas(sound):
    sound.iloc[::10, 1] = np.nan
    sound["b2"] *= -1
    options = {"normalise": "0-100", "missing": "available", "method": "equal", "dimension_weights": {"A": 3, "B": 1}}
    table = audit(sound, all_positive=False, negative="b2", **options).table.set_index("name")
    directed = sound.assign(b2=-sound.b2)
    values = 100 * (directed - directed.min()) / (directed.max() - directed.min())
    parts = {half.upper(): values.filter(like=half) for half in "ab"}
    means = pd.DataFrame({name: own.mean(axis=1) for name, own in parts.items()})
    index = means @ [0.75, 0.25]

    assert list(table.index) == ["A", *parts["A"], "B", *parts["B"]] and table.parent["b0"] == "B"
    close(table.weight[["A", "a0", "b0"]], [0.75, 0.15, 0.05])
    close(
        table.loc[sound.columns, ["coverage", "skew", "kurtosis"]].T, [sound.notna().mean(), sound.skew(), sound.kurt()]
    )
    close(table.r_index[[*sound, "A", "B"]], values.join(means).corrwith(index))
    close(table.r_parent[parts["B"].columns], parts["B"].corrwith(means.B))
    mean_r = (parts["B"].corr().sum().sum() - 5) / 20
    close(table.alpha["B"], 5 * mean_r / (1 + 4 * mean_r))
    close(table.pc1_share["B"], components_of(parts["B"])[0][0] / 5)
    without = means.assign(A=parts["A"].drop(columns="a3").mean(axis=1)) @ [0.75, 0.25]
    close(table.rank_shift[["a3", "B"]], [(other.rank() - index.rank()).abs().mean() for other in (without, means.A)])


def test_a_zero_weight_leaves_the_other_weights_as_fitted(states):
    built = ci.build(states, negative=WORSE)
    z = (states[built.weights.index] - states[built.weights.index].mean()) / states[built.weights.index].std()
    shift = (
        ((z @ built.weights.mask(built.weights.index == "income", 0)).rank(ascending=False) - built.rank).abs().mean()
    )
    table = ci.audit(states, negative=WORSE, sort=True).table.set_index("name")
    close(table.rank_shift["income"], shift)
    assert table.rank_shift.is_monotonic_decreasing


def test_an_only_child_takes_its_dimension_with_it(sound):
    table = audit(sound[["a0", "a1", "b0"]]).table.set_index("name")
    assert table.rank_shift["b0"] == table.rank_shift["B"] > 0 and np.isnan(table.alpha["B"])


def test_a_sound_index_has_no_findings(sound):
    result = audit(sound)
    assert not result.findings and not flags(result) and "found no problem" in repr(result)


def test_each_fault_is_found_and_the_worst_comes_first(sound):
    random = np.random.default_rng(1)
    size = np.exp(random.normal(size=300))
    table = sound.assign(
        a_turned=-sound.a0 - sound.a1,
        a_noise=random.normal(size=300),
        b_copy=sound.b0 + 0.1 * random.normal(size=300),
        b_sparse=(sound.b1 + sound.b2 + random.normal(size=300)).where(random.random(300) < 0.5),
        b_tail=np.exp(sound.b3 + random.normal(0, 0.3, 300)),
        a_count=size * (np.log(size) + 0.5 * sound.a2),
        size=size,
    )
    result = audit(table, per={"size": "a_count"}, missing="median", method="equal")
    expected = {"a_turned": "against", "a_noise": "silent", "b0": "repeats", "b_copy": "repeats"}
    expected |= {"b_sparse": "coverage", "b_tail": "outliers", "A": "incoherent", "a_count": "denominator"}
    assert all(kind in flags(result)[name] for name, kind in expected.items())
    kinds = [finding["kind"] for finding in result.details["findings"]]
    assert list(dict.fromkeys(kinds)) == list(dict.fromkeys(expected.values()))
    assert repr(result).split("\n")[2] == "Findings" and result.findings[0].startswith("a_turned has")
    assert "outliers" not in flags(audit(table.drop(columns="size"), missing="median", log="b_tail")).get("b_tail", "")


def test_a_dimension_that_the_index_drowns_is_found(sound):
    noise = np.random.default_rng(2).normal(size=(300, 1)) + np.random.default_rng(3).normal(0, 0.5, (300, 3))
    table = sound.join(pd.DataFrame(noise, columns=["c0", "c1", "c2"]))
    result = audit(table, dimension={"A": "a*", "B": "b*", "C": "c*"}, dimension_weights="A=5,B=5,C=2")
    assert result.findings[0].startswith("C has 16.7% of the weight, but is nearly silent")


def test_the_annex_in_one_command(run):
    outputs = ["-o", "a.xlsx", "--report", "a.html", "--report", "a.json", "--plots", "p"]
    run("audit", STATES, "--indicators", SHEET, "--draws", "50", "--sensitivity", *outputs)
    assert openpyxl.load_workbook("a.xlsx").sheetnames[:3] == ["Result", "Findings", "Audit"]
    page = Path("a.html").read_text("utf-8")
    titles = ["Findings", "Weight and Influence", "Correlations by Dimension", "Rank Intervals", "The Methods Side"]
    assert sorted(titles, key=page.index) == titles
    assert {"influence", "correlations-by-dimension", "sensitivity", "rank-intervals"} <= {
        path.stem for path in Path("p").iterdir()
    }
    ranks = pd.DataFrame(json.loads(Path("a.json").read_text())["audit"]["ranks"]).set_index("state")
    same = run("robustness", STATES, "--indicators", SHEET, "--draws", "50").table.set_index("state")
    close(ranks.rank_worst, same.rank_worst[ranks.index])


def test_panels_surveys_and_a_pipe(run):
    panel = ci.audit(GAPMINDER, all_positive=True, time="year", population="population", draws=10)
    assert panel.ranking.rank_worst.max() == 142
    survey = ci.audit(STATES.with_name("households.csv"), columns="floor:fridge", categorical="floor:fridge", draws=10)
    assert not survey.findings and "floor=earth" in survey.table["name"].tolist()
    assert run("audit", STATES, *NEGATIVE, "-q").out.startswith("name,parent,weight,coverage,skew,kurtosis,r_parent,")
