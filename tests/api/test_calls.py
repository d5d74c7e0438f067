import inspect
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import NEGATIVE, STATES, WORSE, close, expected_index

import composite_index as ci
from composite_index.spec.commands import ALL
from composite_index.spec.options import options_of


def test_it_gives_what_the_command_gives(run):
    found, ran = ci.build(STATES, retain="kaiser", negative=WORSE), run("build", STATES, *NEGATIVE)
    assert found.index.tolist() == [float(line.split(",")[2]) for line in ran.out.splitlines()[1:]]
    assert ran.err.split("To repeat")[0] == str(found).split("To repeat")[0]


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


@pytest.mark.parametrize("command", ALL)
def test_every_parameter_and_option_is_documented(command):
    function = getattr(ci, "read_table" if command == "table" else command)
    documented = set(re.findall(r"^(\w+) : ", function.__doc__, re.MULTILINE))
    options = {option.name for option in options_of(command, in_python=True)}
    assert documented == options | set(inspect.signature(function).parameters) - {"options"}


def test_series_serve_as_lists(states):
    states.loc[3, "income"] = -1
    result = ci.build(states, negative=pd.Series(WORSE), na=pd.Series([-1.0]), class_names=pd.Series(["low", "high"]))
    close(result.index, expected_index(states.replace(-1, np.nan), WORSE))
    assert set(result.table["class"]) == {"low", "high", ""}


def test_weights_by_any_header(states):
    table = states[["state", "income", "graduates"]].rename(columns={"income": "Income (2015=100), real"})
    result = ci.build(table, all_positive=True, weights={"Income (2015=100), real": 3, "graduates": 1})
    close(result.weights, [0.75, 0.25])


@pytest.mark.parametrize("year", [2007, 2007.0, np.float32(2007), "2007.0"])
def test_a_number_in_where_matches_however_it_is_written(year, panel, saved):
    expected = expected_index(panel[panel.year == 2007].drop(columns="year"))
    for data in (panel, saved(panel), saved(panel.astype({"year": float}), "floats.csv")):
        close(ci.build(data, where={"year": year}, all_positive=True).index, expected)


def test_a_key_is_kept_for_the_model(states):
    states["code"] = [f"c{number}" for number in range(50)]
    base = ci.build(states, negative=WORSE, key="code")
    renamed = states.assign(state=states.state.str.upper())
    assert base.model.apply(renamed, previous=base).details["previous"]["matched"] == 50


def test_the_report_ends_with_a_line_that_repeats_the_run(run, states):
    from_path = ci.build(STATES, negative=WORSE, classes=3, where={"region!": "West"})
    close(run(*shlex.split(from_path.details["command"])[1:]).table["index"], from_path.index)

    from_frame = ci.build(
        states,
        negative=WORSE,
        weights={"i*": 2, "life*": 1, "murder:density": 1},
        previous=states.assign(index=1, rank=1),
    )
    call = str(from_frame).splitlines()[-1]
    again = eval(call, {"composite_index": ci, "data": states, "previous": from_frame})
    pd.testing.assert_frame_equal(again.table, from_frame.table)


def test_no_input_of_a_result_is_saved_over(saved, states):
    model = ci.build(states, negative=WORSE).model
    saved(states, "old.csv"), saved("sort = true", "job.txt")
    earlier = ci.build(states, negative=WORSE)
    earlier.save("earlier.json")
    saves = {
        "old.csv": model.explain(states, since="old.csv").save,
        "job.txt": ci.build(states, negative=WORSE, config="job.txt").save_report,
        "earlier.json": model.apply(states, previous="earlier.json").save_report,
    }
    for path, save in saves.items():
        before = Path(path).read_bytes()
        with pytest.raises(ci.UsageError, match="is an input"):
            save(path)
        assert Path(path).read_bytes() == before
    model.apply(states, previous="earlier.json").save("earlier.json")  # as -o may


def test_no_chart_replaces_an_input(saved, states):
    before = Path(saved(states, "scree.svg")).read_bytes()
    with pytest.raises(ci.UsageError, match="is an input"):
        ci.build("scree.svg", negative=WORSE).save_plots(".")
    assert Path("scree.svg").read_bytes() == before and not Path("weights.svg").exists()
