import typing

import numpy as np
import pandas as pd
import pytest
from support import NEGATIVE, STATES, WORSE, close, expected_index

import composite_index as ci
from composite_index.api import keywords
from composite_index.jobs.catalogue import COMMAND_LINE_ONLY, OPTIONS


def test_it_gives_what_the_command_gives(run):
    found, ran = ci.build(STATES, retain="kaiser", negative=WORSE), run("build", STATES, *NEGATIVE)
    assert found.index.tolist() == [float(line.split(",")[2]) for line in ran.out.splitlines()[1:]]
    assert ran.err.startswith(str(found))


@pytest.mark.parametrize("index", [None, "state", ["region", "state"], "region"])
def test_the_frames_index_is_kept(index, states):
    frame = states[::-2] if index is None else states.set_index(index)
    found = ci.build(frame, negative=WORSE)
    pd.testing.assert_index_equal(found.table.index, frame.index)
    pd.testing.assert_index_equal(found.scores.index, frame.index)
    close(found.index, expected_index(frame, WORSE))
    assert list(found.table) == [*frame.select_dtypes(exclude="number"), "index", "rank"]


def test_chosen_and_sorted_rows_keep_their_index(states):
    found = ci.build(states, negative=WORSE, where={"region": ["West", "South"]}, sort=True)
    expected = expected_index(states[states.region.isin(["West", "South"])], WORSE).sort_values(ascending=False)
    assert found.table.index.tolist() == expected.index.tolist()
    assert found.table.state.tolist() == states.state[expected.index].tolist()


def test_every_kind_of_column(states):
    frame = states.assign(
        region=states.region.astype("category"),
        income=states.income.astype("Int64"),
        murder=states.murder.astype(str),
        graduates=states.graduates.astype(object),
        illiteracy=states.illiteracy.astype("Sparse[float]"),
        day=pd.Timestamp("1977-01-01"),
    ).rename(columns={"density": 1975})
    frame.loc[0, "income"] = pd.NA
    found = ci.build(frame, negative=WORSE)
    close(found.index, expected_index(states.assign(income=states.income.where(states.index > 0)), WORSE))
    pd.testing.assert_frame_equal(found.table.iloc[:, :3], frame[["state", "region", "day"]], check_column_type=False)
    assert found.weights.index[-1] == "1975"


def test_the_frame_is_left_alone(states):
    states.loc[0, "murder"] = np.nan
    before = states.copy()
    found = ci.build(states, log="density", winsorize=0.1, missing="mean", na=2.1, negative=WORSE)
    found.table.iloc[:, 0] = "x"
    pd.testing.assert_frame_equal(states, before)


def test_warnings_are_issued_and_kept():
    with pytest.warns(ci.CindexWarning, match="--negative") as issued:
        found = ci.build(STATES)
    assert found.warnings == [str(issued[0].message)] and issued[0].filename == __file__


def test_an_input_is_never_saved_over(saved, states):
    found = ci.build(saved(states), negative=WORSE)
    found.model.save("m.json")
    for save, path in (
        (found.save, "table.csv"),
        (found.model.save, "table.csv"),
        (ci.apply("m.json", states).save, "m.json"),
    ):
        with pytest.raises(ci.UsageError, match="is an input"):
            save(path)


def test_bad_arguments(states):
    with pytest.raises(ci.UsageError, match="--where is empty"):
        ci.build(states, where={"region": []})
    with pytest.raises(ci.UsageError, match='Did you mean "negative"'):
        ci.build(states, negatives=WORSE)
    with pytest.raises(ci.UsageError, match="DataFrame"):
        ci.build(states.to_numpy())


def test_figures_and_notebook_display():
    found = ci.build(STATES, negative=WORSE)
    close(found.figures()["scree"].axes[0].lines[1].get_ydata(), found.eigenvalues)
    assert found._repr_html_().startswith("<iframe") and "Wyoming" in found._repr_html_()


@pytest.mark.parametrize("command", ["build", "pca", "regress", "apply", "explain", "robustness"])
def test_the_keywords_are_the_flags(command):
    flags = {name for name, each in OPTIONS.items() if command in each.commands and name not in COMMAND_LINE_ONLY}
    named = set(typing.get_type_hints(getattr(keywords, f"{command.capitalize()}Options")))
    assert named == flags - {"previous", "since", "target"}
