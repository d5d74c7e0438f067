"""What the atlas shows."""

import numpy as np
import pytest
import shapely
from pyproj import Geod
from shapes import NAMES, atlas_of, build, drawn, drawn_rows, square, table_of, write_map, written_shapes

SQUARES = [square(number) for number in range(24)]


def mapped(shapes, n_rows=None):
    names = [f"Place {number}" for number in range(len(shapes))]
    write_map(shapes, name=names)
    return build(table_of(place=names[:n_rows]))


def frames_of(result):
    return [shapely.box(x, y, x + width, y + height) for x, y, width, height in atlas_of(result).insets]


def ring(*points):
    return {"type": "Polygon", "coordinates": [points]}


@pytest.mark.parametrize("step", [10, 40])
def test_areas_are_in_proportion_and_north_is_up(step):
    shapes = [shapely.box(0, south, 20, south + step) for south in range(80 - 4 * step, 80, step)]
    shapes += [shapely.box(20, 80 - 4 * step, 20 + 3 * step, 80)]
    on_sheet = drawn_rows(mapped(shapes))
    sphere = Geod(a=1, b=1)
    on_earth = [sphere.geometry_area_perimeter(shapely.segmentize(shape, 0.1))[0] for shape in shapes]
    ratios = shapely.area(on_sheet) / on_earth
    assert ratios.max() / ratios.min() < 1.01 and on_sheet[3].centroid.y < on_sheet[0].centroid.y


def test_a_hole_stays_empty_and_its_enclave_is_drawn_later():
    enclave = square(0).buffer(-0.15)
    result = mapped([enclave, square(0) - enclave, *SQUARES[1:]])
    inner, outer = drawn_rows(result)[:2]
    assert not outer.contains(inner.centroid) and outer.envelope.contains(inner)
    assert atlas_of(result).shape_of_row[0] > atlas_of(result).shape_of_row[1]


def test_invalid_empty_and_other_shapes():
    odd = [
        ring((10, 45), (10.5, 45.5), (10.5, 45), (10, 45.5), (10, 45)),
        ring((10.5, 45), (11, 45), (11, 45.5), (10.5, 45.5)),
        ring((11.2, 45.2), (11.2, 45.2)),
        shapely.GeometryCollection([square(3), shapely.Point(0, 0)]),
        None,
        shapely.Polygon(),
        shapely.Point(10, 46),
    ]
    result = mapped([*odd, *SQUARES[7:]])
    shapes = written_shapes(result)
    assert [shape.area for shape in shapes[:4]] == pytest.approx([0.125, 0.25, 0, 0.25], abs=1e-6)
    assert shapely.is_valid(shapes[:4]).all() and shapes[4:7] == [None] * 3
    assert result.details["map"]["no_shape"] == ["Place 4", "Place 5", "Place 6"]
    assert drawn(atlas_of(result).paths[atlas_of(result).shape_of_row[2]]).area > 100


@pytest.mark.parametrize(
    "crossing",
    [
        ring((179, -17), (-179, -17), (-179, -16), (179, -16), (179, -17)),
        shapely.box(179, -17, 181, -16),
        shapely.box(179, -17, 180, -16) | shapely.box(-180, -17, -179, -16),
    ],
)
def test_the_180th_meridian(crossing):
    collapsed = ring((179.9, -16.5), (-179.9, -16.5), (179.9, -16.5))
    result = mapped([shapely.box(177, -17, 179, -16), crossing, shapely.box(-179, -17, -177, -16), collapsed])
    west, middle, east, _ = drawn_rows(result)
    assert west.centroid.x < middle.centroid.x < east.centroid.x and not frames_of(result)
    assert middle.area == pytest.approx(west.area, rel=0.01) and middle.geom_type == "Polygon"
    assert written_shapes(result)[1].equals(shapely.box(179, -17, 180, -16) | shapely.box(-180, -17, -179, -16))


@pytest.mark.parametrize("along_the_pole", [[], [(180, -90), (-180, -90)]])
def test_a_ring_round_the_pole(along_the_pole):
    coast = [(longitude, -70) for longitude in range(-180, 181, 30)]
    result = mapped([ring(*coast, *along_the_pole, coast[0]), *SQUARES[:3]])
    assert written_shapes(result)[0].equals(shapely.box(-180, -90, 180, -70))


def test_outlying_places_get_frames_and_near_islands_stay():
    outlying = [shapely.box(55, -21, 55.5, -20.5), shapely.box(-54, 2, -51, 5)]
    result = mapped([*SQUARES, shapely.box(13.4, 44.6, 13.6, 44.8), *outlying])
    shapes, (western, eastern), atlas = drawn_rows(result), frames_of(result), atlas_of(result)
    assert eastern.contains(shapes[-2]) and western.contains(shapes[-1]) and not western.intersects(eastern)
    mainland = shapely.union_all(shapes[:-2])
    assert not mainland.intersects(western | eastern) and mainland.area > 0.4 * atlas.width * atlas.height
    assert shapely.box(0, 0, atlas.width, atlas.height).contains(shapely.union_all([*shapes, western, eastern]))


def test_a_remote_islet_and_a_remote_shape_with_no_row_are_left_out():
    result = mapped([square(0) | shapely.box(-20, 30, -19.99, 30.01), *SQUARES[1:], shapely.box(50, 0, 52, 2)], 24)
    assert not frames_of(result) and len(atlas_of(result).paths) == 24
    assert len(written_shapes(result)[0].geoms) == 2


def test_a_country_in_two_halves_has_no_inset():
    assert not frames_of(mapped([*SQUARES[:14], *(shapely.affinity.translate(shape, 8) for shape in SQUARES[14:])]))


def test_a_world_map_has_no_insets():
    continents = [(-120, 10, -70, 60), (-70, -50, -40, 0), (0, -30, 40, 60), (50, 10, 130, 70), (115, -35, 150, -15)]
    result = mapped([*(shapely.box(*box) for box in continents), shapely.box(-172, -14, -171.9, -13.9)])
    assert not frames_of(result) and np.argmin([shape.centroid.x for shape in drawn_rows(result)]) == 5


def test_a_table_of_one_corner_of_the_file_fills_the_view():
    corner = [shapely.box(x, y, x + 1, y + 1) for x in (0, 1) for y in (0, 1)]
    rest = [shapely.box(x, y, x + 1, y + 1) for x in range(20) for y in range(20) if max(x, y) > 1]
    result = mapped([*corner, *rest], 4)
    atlas = atlas_of(result)
    assert shapely.area(drawn_rows(result)).sum() > 0.8 * atlas.width * atlas.height and len(atlas.paths) == 9
    assert all(shapely.box(0, 0, atlas.width, atlas.height).contains(drawn(path)) for path in atlas.paths)


def test_a_tiny_place_is_a_dot_on_top():
    result = mapped([shapely.box(11.2, 45.7, 11.2001, 45.7001), *SQUARES])
    dot, atlas = drawn_rows(result)[0], atlas_of(result)
    assert dot.area > 400 and drawn_rows(result)[9].contains(dot) and atlas.shape_of_row[0] == 24


def test_simplified_neighbours_have_no_gaps_or_overlaps():
    def wavy(points):
        x, y = points.T
        return np.column_stack([x + 0.004 * np.sin(150 * y), y + 0.004 * np.sin(150 * x)])

    shapes = shapely.transform(shapely.segmentize(SQUARES, 0.5 / 1024), wavy)
    result = mapped(list(shapes))
    on_sheet = drawn_rows(result)
    assert shapely.get_num_coordinates(on_sheet).sum() < shapely.get_num_coordinates(shapes).sum() / 4
    whole = shapely.union_all(on_sheet)
    assert whole.geom_type == "Polygon" and not whole.interiors
    assert shapely.area(on_sheet).sum() == pytest.approx(whole.area, abs=1e-6)
    assert np.ptp(shapely.area(on_sheet[:6])) < 0.01 * on_sheet[0].area


def test_paths_hold_only_numbers():
    write_map(name=NAMES)
    assert set("".join(atlas_of(build(table_of(place=NAMES))).paths)) <= set("Mlz0123456789 -")
