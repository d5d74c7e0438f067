"""An earlier result is read back with each label under the name that it has in the data."""

import pandas as pd
import pytest
from support import NEGATIVE

from composite_index.errors import DataError
from composite_index.reading.earlier import read_result
from composite_index.reading.source import File


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "md", "parquet"])
@pytest.mark.parametrize(
    ("label", "flags"),
    [
        ("class", ["--classes", "4"]),
        ("Class", ["--classes", "4"]),
        ("class", []),
        ("PC1", ["--scores"]),
        ("rank", []),
        ("wealth", ["--dimension", "wealth=income,graduates", "--dimension", "rest=illiteracy,murder"]),
    ],
)
def test_a_key_named_like_a_result_column_passes_an_identical_rerun(label, flags, extension, run, saved, states):
    data = saved(states.rename(columns={"state": label})[[label, "income", "graduates", "illiteracy", "murder"]])
    result = f"result.{extension}"
    for _ in range(2):
        run("build", data, *NEGATIVE, *flags, "-o", result, "--previous", result, "--max-rank-shift", "0")
    assert read_result(File.at(result), [label]).labels[label].to_pylist() == states.state.to_list()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["class_input", "index", "rank", "class"], {"class": "class_input"}),
        (["filled_input", "index", "rank", "filled"], {"filled": "filled_input"}),
        (["rank_best_input", "index", "rank", "rank_best"], {"rank_best": "rank_best_input"}),
        (["class", "class_input", "index", "rank"], {"class": "class", "class_input": "class_input"}),
        (["class", "class input", "index", "rank"], {"class": "class", "class input": "class input"}),
        (
            ["class_input", "class_input_input", "index", "rank", "class"],
            {"class_input": "class_input", "class": "class_input_input"},
        ),
        (["'=a_input", "index", "rank", "'=a"], {"=a": "'=a_input"}),
    ],
)
def test_each_label_is_found_under_its_written_name(written, expected):
    result = pd.DataFrame({name: [1, 2] if name in ("index", "rank") else [f"in {name}"] * 2 for name in written})
    labels = read_result(result, expected).labels
    assert {name: text[0].as_py() for name, text in labels.items()} == {
        name: f"in {header}" for name, header in expected.items()
    }


def test_only_the_first_rows_are_read_on_request(saved):
    path = saved("name,index,rank\n" + "".join(f"area {row},0.5,{row}\n" for row in range(1, 1000)))
    assert read_result(File.at(path), ["name"], most_bytes=20).labels["name"].to_pylist() == ["area 1"]


def test_data_is_no_result(states):
    with pytest.raises(DataError, match="is not an earlier result"):
        read_result(states, ["state"])
