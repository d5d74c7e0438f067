"""JSON, Parquet and data frames give what their CSV exports would."""

import json
import uuid
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables import FRAME, is_the_clean_table, read

import composite_index as ci
from composite_index.reading.formats.single_precision import as_typed
from composite_index.reading.load import load, open_laid_out, reshape
from composite_index.spec.options import Options

SMALL = pd.DataFrame({"name": list("abcdef"), "x": [1.5, 2.5, 4, 3.5, 9, 7], "y": [3.1, 1.2, 5.5, 4, 8.8, 6]})


def loaded(frame, options):
    return load(reshape(open_laid_out(frame, options), frame, options))


def as_json(content):
    Path("t.json").write_text(json.dumps(content))
    return "t.json"


@pytest.fixture(params=["frame", "parquet"])
def through(request):
    def table_of(frame, **options):
        if request.param == "frame":
            return loaded(frame, Options.parse(options))
        frame.to_parquet("t.parquet")
        return read("t.parquet", **options)

    return table_of


def test_json_keys_that_a_row_lacks_are_gaps():
    rows = SMALL.to_dict("records")
    del rows[0]["x"], rows[3]["y"]
    table = read(as_json(rows))
    np.testing.assert_array_equal(table.numbers["x"], [np.nan, 2.5, 4, 3.5, 9, 7])
    np.testing.assert_array_equal(table.numbers["y"], [3.1, 1.2, 5.5, np.nan, 8.8, 6])


def test_json_objects_are_flattened_and_lists_unused():
    shape = {"type": "Point", "coordinates": [1, 2]}
    rows = [
        {"id": 2**60 + n, "rates": {"x": n + 0.5, "y": n / 4} if n else None, "tags": [n], "geometry": shape}
        for n in range(4)
    ]
    table = read(as_json(rows))
    assert (table.indicators, table.unused) == (("rates.x", "rates.y"), ["tags", "geometry"])
    assert table.labels["id"][1].as_py() == str(2**60 + 1)
    np.testing.assert_array_equal(table.numbers["rates.x"], [np.nan, 1.5, 2.5, 3.5])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"x": [1, 2]}, "not a list of rows"),
        ([{"x": 1}, [2]], r"row 2: \[2\] is not an object"),
        ([], "is empty"),
        ([{f"k{n}": 1} for n in range(2000)], "share few"),
        ([{"x": 1.5}, {"x": [2]}, {"x": 2.5}, {"x": 3.5}], "row 2"),
    ],
)
def test_json_of_another_shape(content, cause):
    with pytest.raises(ci.DataError, match=cause):
        read(as_json(content))


@pytest.mark.parametrize("index", [pd.Index([71, 13, 55, 20, 94, 38]), pd.RangeIndex(10, 70, 10)])
def test_a_named_index_is_a_label(through, index):
    table = through(SMALL.set_axis(index.rename("n")))
    assert (list(table.labels), table.indicators) == (["n", "name"], ("x", "y"))
    assert table.labels["n"].to_pylist() == list(map(str, index))


def test_an_index_that_copies_a_column_is_read_once(through):
    assert through(SMALL.set_index("name", drop=False)).headers == ("name", "x", "y")


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (pd.period_range("2020Q1", periods=6, freq="Q"), "2020Q1"),
        (pd.period_range("1700", periods=6, freq="Y"), "1700"),
        (pd.date_range("2020-01-31", periods=6), "2020-01-31"),
        (pd.date_range("2020-01-31 08:30", periods=6), "2020-01-31 08:30:00"),
        (pd.interval_range(0, 6), "(0, 1]"),
        (pd.to_timedelta(range(1, 7), unit="D"), "1 days 00:00:00"),
    ],
)
def test_times_and_intervals_are_labels(through, values, first):
    table = through(SMALL.assign(when=values))
    assert (table.indicators, table.labels["when"][0].as_py()) == (("x", "y"), first)


def test_periods_in_a_process_that_has_not_imported_pandas():
    import subprocess
    import sys

    SMALL.assign(q=pd.period_range("2020Q1", periods=6, freq="Q"), band=pd.interval_range(0, 6)).to_parquet("t.parquet")
    done = subprocess.run([sys.executable, "-m", "composite_index", "table", "t.parquet"], capture_output=True)
    assert b'a,2020Q1,"(0, 1]"' in done.stdout, done.stderr


def test_categories_are_indicators_only_if_ordered_or_two_valued(through):
    codes = [1, 2, 3, 1, 3, 2]
    table = through(
        SMALL.assign(
            terrain=pd.Categorical(codes),
            soil=pd.Categorical(map(str, codes)),
            grade=pd.Categorical(codes, ordered=True),
            urban=pd.Categorical([0, 1, 1, 0, 1, 0]),
            digits=["12", "7", "31", "5", "18", "7"],
        )
    )
    assert table.indicators == ("x", "y", "grade", "urban", "digits")
    assert "terrain, soil" in table.warnings[0]


def test_columns_that_are_neither_numbers_nor_text_are_unused(cured):
    n_rows = len(FRAME)
    indicators = loaded(FRAME, Options()).indicators
    odd = {
        "geometry": pa.array([b"\x01\x01\x00\x00\x00\xff"] * n_rows),
        "origin": pa.array([b"\x01\x01\x00\x00\x00"] * n_rows),
        "uid": pa.array([uuid.UUID(int=n).bytes for n in range(n_rows)], pa.uuid()),
        "tags": pa.array([[1, 2]] * n_rows),
        "box": pa.array([{"west": 1.5}] * n_rows),
    }
    table = pa.Table.from_pandas(FRAME)
    table = table.set_column(list(FRAME).index("region"), "region", table["region"].cast(pa.binary()))
    for name, array in odd.items():
        table = table.append_column(name, array)
    pq.write_table(table, "t.parquet")
    is_the_clean_table(read("t.parquet"))
    assert read("t.parquet").unused == list(odd)
    assert loaded(table.to_pandas().drop(columns="uid"), Options()).indicators == indicators
    cured("table", "t.parquet", "--columns", ",".join([*indicators, "tags"]))


def test_singles_are_widened_to_their_shortest_decimals():
    random = np.random.default_rng(0)
    singles = (random.normal(size=100_000) * 10.0 ** random.integers(-9, 7, 100_000)).astype(np.float32)
    singles = np.append(singles, np.float32([0, np.nan, np.inf, -99.9, 1.5e9, 2.345e12]))
    np.testing.assert_array_equal(as_typed(singles), singles.astype(str).astype(float))
    assert as_typed(np.float32([99999999, -666666666])).tolist() == [99999999, -666666666]


@pytest.mark.parametrize("kind", ["float32", "Float32", "float16", "decimal"])
def test_a_missing_code_in_another_precision(through, kind):
    values = ["-99.9", "2.1", "4.3", "3.5", "9.7", "7.1"]
    x = pd.Series(map(Decimal, values)) if kind == "decimal" else pd.Series(map(float, values)).astype(kind)
    with pytest.raises(ci.DataError, match=r"-99\.9"):
        through(SMALL.assign(x=x))
    np.testing.assert_array_equal(
        through(SMALL.assign(x=x), na="-99.9").numbers["x"], [np.nan, 2.1, 4.3, 3.5, 9.7, 7.1]
    )


def test_repeated_headers_are_numbered():
    frame = pd.concat([SMALL, SMALL[["name"]].map(str.upper), SMALL[["x"]] ** 2], axis=1)
    table = loaded(frame, Options())
    assert table.headers == ("name", "x", "y", "name (2)", "x (2)")
    assert "name (2), x (2)" in table.warnings[0]
    pq.write_table(pa.table([series for _, series in frame.items()], names=list(frame)), "t.parquet")
    assert read("t.parquet").headers == table.headers
    result = ci.build(frame, columns=["x", "y"], all_positive=True)
    assert result.table["name (2)"].tolist() == list("ABCDEF")
