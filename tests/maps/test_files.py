"""Every format gives the same shapes, and a bad file gets a clear error."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import shapely
from pyproj import Transformer
from shapes import NAMES, build, drawn_rows, square, squares_of, table_of, write_map, written_shapes

import composite_index as ci
from composite_index.maps import files, gdal_formats, json_formats

ALL = list(range(24))
SQUARES = [square(number) for number in ALL]
ACCENTED = [f"{name}é" for name in NAMES]
PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
pytestmark = pytest.mark.filterwarnings("ignore:'crs' was not provided")


def write_with_gdal(path, shapes=SQUARES, names=NAMES, crs="EPSG:4326", **options):
    columns = [np.array(names, object)]
    pyogrio.raw.write(
        path, shapely.to_wkb(shapes), columns, ["name"], geometry_type=shapes[0].geom_type, crs=crs, **options
    )
    return path


def in_metres(shapes):
    transformer = Transformer.from_crs(4326, 3035, always_xy=True)
    return list(shapely.transform(shapes, lambda points: np.column_stack(transformer.transform(*points.T))))


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def topology(**more):
    """Three squares in a row, of which the first two share an arc."""
    arcs = [
        [[1, 0], [0, 1]],
        [[1, 1], [-1, 0], [0, -1], [1, 0]],
        [[1, 0], [1, 0], [0, 1], [-1, 0]],
        [[2, 0], [1, 0], [0, 1], [-1, 0], [0, -1]],
    ]
    geometries = [
        {"type": "Polygon", "id": "Alder", "arcs": [[0, 1]]},
        {"type": "Polygon", "id": "Birch", "arcs": [[2, -1]]},
        {"type": "MultiPolygon", "id": "Cedar", "arcs": [[[3]]]},
        {"type": None, "id": "Dogwood"},
    ]
    objects = {
        "outline": {"type": "Polygon", "arcs": [[1, 2]]},
        "places": {"type": "GeometryCollection", "geometries": geometries},
    }
    transform = {"scale": [0.5, 0.5], "translate": [10, 45]}
    Path("map.json").write_text(
        json.dumps({"type": "Topology", "transform": transform, "arcs": arcs, "objects": objects} | more)
    )
    return "map.json"


@pytest.mark.parametrize("path", ["map.shp", "map.gpkg", "map.geojson"])
@pytest.mark.parametrize("projected", [False, True])
def test_formats_and_coordinate_systems(path, projected):
    write_with_gdal(path, *((in_metres(SQUARES), ACCENTED, "EPSG:3035") if projected else (SQUARES, ACCENTED)))
    shapes = written_shapes(build(table_of(place=ACCENTED), path))
    assert shapely.hausdorff_distance(shapes, SQUARES).max() < 1e-6


def test_topojson_agrees_with_gdal():
    result = build(table_of(place=NAMES[:4]), topology())
    by_gdal = shapely.from_wkb(pyogrio.raw.read("map.json", layer="places")[2])
    assert squares_of(result) == [0, 1, 2, None] and result.details["map"]["layer"] == "places"
    assert shapely.equals(written_shapes()[:3], by_gdal[:3]).all()


def test_a_topology_in_pixels_is_not_upside_down():
    path = topology(transform={"scale": [200, 200], "translate": [10, 300]})
    document = json.loads(Path(path).read_text())
    document["arcs"][3][0] = [2, 1]  # further down the screen
    Path(path).write_text(json.dumps(document))
    first, _, last = drawn_rows(build(table_of(place=NAMES[:3]), path))
    assert last.centroid.y > first.centroid.y


def test_a_zip_with_folders_and_macos_twins():
    write_with_gdal("a.shp")
    members = {f"data/My Map{part.upper()}": Path(f"a{part}").read_bytes() for part in PARTS}
    path = zipped("down!load?.zip", members | {"__MACOSX/data/._My Map.SHP": b"\0\5", "about.json": b"{}"})
    assert squares_of(build(table_of(place=NAMES), path)) == ALL


def test_zipped_geojson_with_a_byte_order_mark_and_heights():
    write_map(shapely.force_3d(SQUARES, 5), name=NAMES)
    path = zipped("map.zip", {"map.geojson": b"\xef\xbb\xbf" + Path("map.geojson").read_bytes()})
    assert squares_of(build(table_of(place=NAMES), path)) == ALL


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1"])
def test_a_shapefile_that_names_no_encoding(encoding):
    write_with_gdal("map.shp", names=ACCENTED, encoding=encoding)
    Path("map.cpg").unlink(missing_ok=True)
    assert squares_of(build(table_of(place=ACCENTED), "map.shp")) == ALL


def test_the_layer_is_found_or_named():
    write_with_gdal("map.gpkg", list(shapely.centroid(SQUARES)), layer="capitals")
    write_with_gdal("map.gpkg", SQUARES[:3], ["North", "Middle", "South"], layer="provinces")
    write_with_gdal("map.gpkg", layer="districts")
    write_with_gdal("map.gpkg", SQUARES[::-1], layer="old")
    assert build(table_of(place=["South", "North", "Middle"]), "map.gpkg").details["map"]["layer"] == "provinces"
    assert squares_of(build(table_of(place=NAMES), "map.gpkg")) == ALL
    assert squares_of(build(table_of(place=NAMES), "map.gpkg", map_key="old:name=place")) == ALL[::-1]


def test_provinces_are_not_put_on_the_towns_that_they_are_named_after():
    write_with_gdal("map.gpkg", layer="towns")
    write_with_gdal("map.gpkg", SQUARES[:4], [*NAMES[:3], "Dogwood Valley"], layer="provinces")
    assert build(table_of(place=NAMES[:4]), "map.gpkg").details["map"]["layer"] == "provinces"


@pytest.mark.parametrize("path", ["map.shp", "map.geojson"])
def test_metres_with_no_crs_are_drawn_but_not_written(path):
    write_with_gdal(path, in_metres(SQUARES), crs=None)
    result = build(table_of(place=NAMES), path)
    shapes = drawn_rows(result)
    assert shapes[0].centroid.y > shapes[-1].centroid.y and "drawn as they stand" in repr(result)
    with pytest.raises(ci.DataError, match="doesn't say what its coordinates are"):
        result.save("out.geojson")
    assert not Path("out.geojson").exists()


def test_degrees_under_a_crs_in_metres_are_degrees():
    write_with_gdal("map.shp", crs="EPSG:3035")
    assert squares_of(build(table_of(place=NAMES), "map.shp")) == ALL


def test_links_are_not_followed():
    write_with_gdal("other.shp", in_metres(SQUARES), crs="EPSG:3035")
    write_map(in_metres(SQUARES), members={"crs": {"type": "link", "properties": {"href": "other.prj"}}}, name=NAMES)
    assert "drawn as they stand" in repr(build(table_of(place=NAMES)))
    pointer = '<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>other.shp</SrcDataSource></OGRVRTLayer>'
    for name in ("map.vrt", "map.gpkg", "map.shp"):
        Path(name).write_text(pointer + "</OGRVRTDataSource>")
        with pytest.raises(ci.DataError, match="not a boundary file"):
            build(table_of(place=NAMES), name)
    zipped("other.zip", {f"other{part}": Path(f"other{part}").read_bytes() for part in PARTS})
    with pytest.raises(ci.DataError, match="no such file"):
        build(table_of(place=NAMES), "/vsizip/other.zip")


def collection(geometry):
    return json.dumps({"type": "FeatureCollection", "features": [{"properties": {"a": 1}, "geometry": geometry}]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a boundary file"),
        ("place,income\n", "not a boundary file"),
        ('{"type": "FeatureCollection", "features": [', "not valid JSON"),
        ('{"rows": []}', "neither GeoJSON"),
        ('{"type": "FeatureCollection", "features": []}', "holds no shapes"),
        ('{"type": "FeatureCollection", "features": [3]}', "not written as the format asks"),
        ('{"type": "Topology", "objects": {"a": {"type": "Polygon", "arcs": [[7]]}}, "arcs": []}', "not written as"),
        (collection({"type": "Polygon", "coordinates": [[1, 2], [3, 4]]}), "not written as"),
        (collection({"type": "Polygon", "coordinates": [[[0, 0], [1, None], [1, 1], [0, 0]]]}), "not written as"),
        (collection({"type": "Point", "coordinates": [1, 2]}), "points or lines"),
        (collection({"type": "LineString", "coordinates": [[1, 2], [3, 4]]}), "points or lines"),
        ("PK\3\4 cut short", "can't be unzipped"),
    ],
)
def test_bad_files(run, content, message):
    Path("map.json").write_text(content)
    # The table is never opened, so the map is refused before any work.
    assert message in run("build", "absent.csv", "--map", "map.json", status=1).err


def test_damaged_and_incomplete_files():
    frame = table_of(place=NAMES)
    for path in (write_with_gdal("map.gpkg"), write_with_gdal("map.shp")):
        Path(path).write_bytes(Path(path).read_bytes()[:90])
        with pytest.raises(ci.DataError, match="damaged or incomplete"):
            build(frame, path)
    shutil.copy(write_with_gdal("whole.shp"), "alone.shp")
    with pytest.raises(ci.DataError, match=r"alone\.shx is not beside"):
        build(frame, "alone.shp")
    with pytest.raises(ci.DataError, match="has no map in it"):
        build(frame, zipped("notes.zip", {"readme.txt": "x"}))
    with pytest.raises(ci.DataError, match="not a file"):
        build(frame, ".")


@pytest.mark.parametrize(
    ("module", "limit", "path", "unit"),
    [
        (files, "MOST_BYTES", "map.geojson", "bytes"),
        (files, "MOST_JSON_BYTES", "map.geojson", "bytes of JSON"),
        (files, "MOST_BYTES", "map.zip", "bytes once unzipped"),
        (json_formats, "MOST_VERTICES", "map.geojson", "vertices"),
        (json_formats, "MOST_FEATURES", "map.geojson", "shapes"),
        (gdal_formats, "MOST_VERTICES", "map.gpkg", "vertices"),
        (gdal_formats, "MOST_FEATURES", "map.gpkg", "shapes"),
    ],
)
def test_limits(monkeypatch, module, limit, path, unit):
    zipped("map.zip", {"map.geojson": Path(write_map(name=NAMES)).read_bytes()})
    write_with_gdal("map.gpkg")
    monkeypatch.setattr(module, limit, 20)
    with pytest.raises(ci.DataError, match=f"over 20 {unit}, which is the limit"):
        build(table_of(place=NAMES), path)


def test_an_arc_counts_each_time_that_it_is_used(monkeypatch):
    monkeypatch.setattr(json_formats, "MOST_VERTICES", 100)
    with pytest.raises(ci.DataError, match="vertices"):
        build(table_of(place=NAMES), topology(objects={"a": {"type": "Polygon", "arcs": [[3] * 50]}}))


def test_no_output_replaces_a_part_of_the_map(run, saved):
    table = saved(table_of(place=NAMES))
    for path, target in ((write_map(name=NAMES), "map.geojson"), (write_with_gdal("map.shp"), "map.dbf")):
        before = Path(target).read_bytes()
        run("build", table, "--all-positive", "--map", path, "-o", target, "--format", "csv", status=2)
        with pytest.raises(ci.UsageError):
            build(table, path).save(target, "csv")
        assert Path(target).read_bytes() == before
