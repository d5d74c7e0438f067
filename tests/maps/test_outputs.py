"""The map in each command and each output."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import shapely
from matplotlib.colors import to_hex
from shapes import NAMES, atlas_of, build, square, squares_of, table_of, write_map, written_shapes
from support import ROOT, STATES

import composite_index as ci
from composite_index.report.shading import shading_of

ALL = list(range(24))
MAP = ("--map", "map.geojson")


@pytest.fixture
def table(saved):
    write_map(name=NAMES)
    return saved(table_of(place=NAMES))


def shading(scores, **options):
    frame = pd.DataFrame({"place": [f"Place {number}" for number in range(len(scores))], "a": scores, "b": scores})
    result = ci.build(frame, columns="a,b", all_positive=True, normalise="none", method="equal", **options)
    return shading_of(result._outcome.report.standings)


def test_every_sample_state_has_a_shape():
    result = ci.build(STATES, negative="illiteracy,murder", map=ROOT / "sample_data/us_states.geojson")
    assert result.details["map"]["rows_matched"] == 50 and len(atlas_of(result).insets) == 2


def test_geojson_has_the_rows_of_any_other_format(run, table):
    options = ("--all-positive", "--sort", "--classes", "3", "-q")
    rows = json.loads(run("build", table, *options, "--format", "json").out)
    document = json.loads(run("build", table, *options, *MAP, "--format", "geojson").out)
    assert [feature["properties"] for feature in document["features"]] == rows and "crs" not in document
    run("build", table, *options, *MAP, "-o", "out.geojson")
    assert squares_of() == [NAMES.index(row["place"]) for row in rows]


def test_geojson_rings_wind_as_the_standard_asks():
    holed = shapely.orient_polygons(square(0) - square(0).buffer(-0.1), exterior_cw=True)
    write_map([holed, *map(square, ALL[1:])], name=NAMES)
    [polygon] = written_shapes(build(table_of(place=NAMES)))[0].geoms
    assert polygon.exterior.is_ccw and not polygon.interiors[0].is_ccw


def test_geojson_needs_a_map(run, table):
    assert "--map" in run("build", table, "-o", "out.geojson", status=2).err
    assert "--map" in run("build", table, "--format", "geojson", status=2).err
    run("pca", table, "-o", "out.geojson", status=2)
    run("pca", table, "--reconstruct", "out.geojson", status=2)
    with pytest.raises(ci.UsageError, match="--map"):
        ci.build(table).save("out.geojson")


def test_a_map_that_nothing_shows_is_told(run, table):
    assert "nothing shows it" in run("build", table, "--all-positive", *MAP).err
    for output in (("--report", "r.html"), ("--plots", "p"), ("-o", "out.geojson")):
        assert "nothing shows it" not in run("build", table, "--all-positive", *MAP, *output).err


def test_previous_reads_geojson(run, table, saved):
    options = ("--all-positive", *MAP, "-o", "out.geojson", "--previous", "out.geojson")
    run("build", table, *options)
    run("build", table, *options, "--max-rank-shift", "0")
    assert "Yew" in run("build", saved(table_of(place=NAMES)[:-1], "less.csv"), *options, status=3).err
    Path("out.geojson").write_text(Path("out.geojson").read_text()[:-20])
    assert "not an earlier result" in run("build", table, *options, status=1).err


def test_a_model_does_not_need_its_map(run, table):
    run("build", table, "--all-positive", *MAP, "--map-key", "name=place", "--save-model", "model.json")
    assert "map.geojson" not in Path("model.json").read_text()
    for command in (("apply", "model.json"), ("explain", "model.json"), ("robustness", "--draws", "10")):
        run(*command, table, *MAP, "-o", f"{command[0]}.geojson")
        assert squares_of(path=f"{command[0]}.geojson") == ALL
    run("explain", "model.json", table, *MAP, "--region", "Cedar", "-o", "out.geojson")
    assert squares_of() == [2]
    Path("map.geojson").unlink()
    run("apply", "model.json", table)


def test_a_config_file_names_the_map_from_its_own_folder(run, table):
    Path("settings").mkdir()
    Path("settings/run.toml").write_text('map = "../map.geojson"\nmap_key = {name = "place"}\nall_positive = true')
    run("build", table, "--config", "settings/run.toml", "-o", "out.geojson")
    assert squares_of() == ALL


def test_a_wrong_map_stops_before_the_draws(monkeypatch, table):
    monkeypatch.setattr("composite_index.workflows.robustness.assess", None)
    with pytest.raises(ci.DataError, match="has a shape for only"):
        ci.robustness(table, map=write_map(name=NAMES[:5]))


def test_the_libraries_are_imported_only_for_a_map(table):
    script = (
        "import sys\nfrom composite_index.cli.commands import cindex\n"
        "try: cindex.main(sys.argv[1:])\n"
        "except SystemExit: print(*sorted({'shapely', 'pyproj', 'pyogrio', 'pandas'} & sys.modules.keys()))"
    )

    def imported(*options):
        command = [sys.executable, "-c", script, "build", table, "--all-positive", "-q", *options]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    assert imported("-o", "out.csv", "--plots", "p") == []
    assert imported("-o", "out.geojson", *MAP) == ["shapely"]


def test_the_chart_shades_the_last_period_and_hatches_no_data():
    write_map(name=NAMES)
    frame = table_of(place=NAMES[:-1] * 2, year=[2010] * 23 + [2020] * 23)
    frame.loc[23, "income"] = np.nan
    result = build(frame, time="year", classes=3)
    figure = result.figures()["map"]
    no_row, shaded, no_score = figure.axes[0].collections
    assert len(no_row.get_paths()) == len(no_score.get_paths()) == 1 and no_row.get_hatch() and no_score.get_hatch()
    latest = result.table[24:].assign(shape=atlas_of(result).shape_of_row[24:]).sort_values("shape")
    colours = ["#ffffcc", "#41b6c4", "#253494"]
    assert list(map(to_hex, shaded.get_facecolors())) == [colours[number - 1] for number in latest["class"]]
    assert figure.axes[0].get_title("left") == "Index, 2020"
    assert [text.get_text()[:7] for text in figure.legends[0].texts] == ["Class 1", "Class 2", "Class 3", "No data"]


def test_users_text_stays_text_in_the_chart(table):
    result = build(table, title="<script>$a$", class_names=["_low $x$", "<b>&"])
    result.save_plots("p")
    texts = " ".join(ElementTree.parse("p/map.svg").getroot().itertext())
    assert "<script>$a$" in texts and "_low $x$" in texts and "<b>&" in texts
    assert "map" not in [chart.name for chart in result._outcome.report.charts()]  # the page draws its own


def test_fifths_with_their_bounds():
    shaded = shading([*range(1, 21), np.nan])
    assert shaded.levels.tolist() == [*np.repeat([1, 2, 3, 4, 5], 4), 0]
    assert shaded.legend == ["1 to 5", "5 to 9", "9 to 13", "13 to 17", "17 to 20"]


def test_ties_share_a_colour_and_leave_none_unused():
    shaded = shading([0] * 14 + [1, 2, 3, 4, 5, 6])
    assert shaded.levels.tolist() == [1] * 14 + [2, 2, 3, 3, 3, 3] and "ties" in shaded.caption
    assert shaded.legend == ["0", "1 to 3", "3 to 6"] and len(shaded.colours) == 3
    assert shading([1, 1, 2, 2, 7]).legend == ["1", "2", "7"]


def test_close_bounds_get_more_decimals():
    legend = shading([0, 0.5, 1.00011, 1.00012, 1.00021, 1.00022, 1.00031, 1.00032, 50, 100]).legend
    assert legend[1] == "1.0001 to 1.0002"


def test_classes_keep_their_names_and_sides():
    shaded = shading([1, 2, 3, 4, 5], class_cuts="2,4.5", class_names="Low,Middle,High")
    assert shaded.levels.tolist() == [1, 2, 2, 2, 3]
    assert shaded.legend == ["Low (under 2.0)", "Middle (2.0 to 4.5)", "High (4.5 or more)"]


def test_many_classes_share_colours_that_darken_steadily():
    shaded = shading(list(range(200)), classes=100)
    assert shaded.levels.tolist() == np.repeat(range(1, 11), 20).tolist()
    assert shaded.legend[1].startswith("Classes 11 to 20 (")
    lightness = [np.dot(list(bytes.fromhex(colour[1:])), [0.299, 0.587, 0.114]) for colour in shaded.colours]
    assert (np.diff(lightness) < -10).all()
