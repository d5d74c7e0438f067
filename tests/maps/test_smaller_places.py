"""Provinces are not drawn as the towns that they are named after."""

import pytest
from shapes import NAMES, build, squares_of, table_of, write_map

import composite_index as ci

CAPITALS = NAMES[::4]
PROVINCES = [name for name in CAPITALS for _ in range(4)]


def test_provinces_stop_on_a_map_of_towns_and_capitals_can_go_on():
    write_map(name=NAMES, province=PROVINCES)
    with pytest.raises(ci.DataError, match=r'"province" has the values of "place".*larger areas.*--map-key name=place'):
        build(table_of(place=CAPITALS))
    assert squares_of(build(table_of(place=CAPITALS), map_key="name=place")) == list(range(0, 24, 4))


@pytest.mark.parametrize("rows", [range(24), range(4), range(1, 24, 4), range(12)])
def test_towns_match_whether_or_not_capitals_are_among_them(rows):
    write_map(name=NAMES, province=PROVINCES)
    assert squares_of(build(table_of(place=[NAMES[row] for row in rows]))) == list(rows)


def test_a_rollup_knows_the_map_of_its_own_regions(run):
    write_map(name=NAMES)
    table_of(town=NAMES, province=PROVINCES).to_csv("towns.csv", index=False)
    command = (
        "rollup",
        "towns.csv",
        "--by",
        "province",
        "--score",
        "income",
        "--map",
        "map.geojson",
        "-o",
        "o.geojson",
    )
    assert "24 shapes, and 24 regions were rolled up" in run(*command, status=1).err
    write_map(name=CAPITALS)
    run(*command)
