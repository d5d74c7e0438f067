"""Each row gets its own shape, or none, or the run stops."""

import pandas as pd
import pytest
import shapely
from shapes import CODES, NAMES, build, map_warnings, square, squares_of, table_of, write_map, written_shapes

import composite_index as ci

ALL = list(range(24))
COUNTER = list(range(1, 25))
BUILD = ("--all-positive", "--map", "map.geojson", "-o", "out.geojson")
# Three provinces of eight places. Each has an Alder and a Birch.
NAMESAKES = [name for first in (2, 8, 14) for name in (*NAMES[:2], *NAMES[first : first + 6])]
PROVINCES = [name for name in ("North", "Middle", "South") for _ in range(8)]


@pytest.mark.parametrize(
    ("in_table", "on_map"),
    [
        ([code.lstrip("0") for code in CODES], CODES),
        (CODES, [int(code) for code in CODES]),
        (CODES, [float(code) for code in CODES]),
        ([name.upper() for name in NAMES], NAMES),
        ([f"San  {name}e" for name in NAMES], [f"San {name}é " for name in NAMES]),
    ],
)
def test_forms_that_are_one_key(in_table, on_map):
    write_map(key=on_map)
    assert squares_of(build(table_of(place=in_table[::-1]), id="place")) == ALL[::-1]


def test_rows_with_no_shape_are_named_and_aliases_find_them():
    write_map(name=NAMES)
    frame = table_of(place=["Alnus", *NAMES[1:]])
    result = build(frame)
    assert squares_of(result) == [None, *ALL[1:]]
    assert "no shape for 1 row: Alnus" in map_warnings(result)
    assert result.details["map"] == {
        "file": "map.geojson",
        "layer": "map",
        "key": {"name": "place"},
        "rows_matched": 23,
        "no_shape": ["Alnus"],
        "shapes": 24,
        "shapes_without_row": 1,
    }
    assert "No shape: Alnus." in repr(result)
    assert squares_of(build(frame, aliases={"Alnus": "Alder"})) == ALL
    assert squares_of(build(frame, aliases={"Alder": "Alnus"})) == ALL


def test_names_that_differ_only_in_an_accent_can_be_two_places():
    write_map(name=["Habo", "Håbo", *NAMES[2:]])
    frame = table_of(place=["Håbo", "Habo", *NAMES[2:]])
    assert squares_of(build(frame))[:2] == [None, None]
    assert squares_of(build(frame, aliases={"Habo": "Habo"}))[:2] == [1, 0]


def test_the_maps_other_names_fill_in():
    write_map(name=["Alnus", "Betula", *NAMES[2:]], long_name=[*NAMES[:21], "a", "b", "c"])
    assert squares_of(build(table_of(place=NAMES))) == ALL


def test_a_running_number_gives_way_to_the_names():
    write_map(OBJECTID=COUNTER, name=NAMES)
    frame = table_of(no=COUNTER, place=["Taxus", *NAMES[-2::-1]])
    assert squares_of(build(frame, id="no")) == [None, *ALL[-2::-1]]


def test_a_running_number_that_the_names_bear_out_is_used():
    write_map(number=COUNTER, name=NAMES)
    result = build(table_of(no=COUNTER, place=["Quercitron", *NAMES[1:]]), id="no")
    assert squares_of(result) == ALL
    assert '"Quercitron" on "Alder"' in map_warnings(result)


@pytest.mark.parametrize("header", ["id", "OBJECTID"])
def test_two_running_numbers_alone_stop_with_nothing_to_paste(header):
    write_map(**{header: COUNTER})
    frame = table_of(id=COUNTER, place=NAMES)
    with pytest.raises(ci.DataError, match="two unrelated numberings") as stop:
        build(frame, id="id")
    assert not stop.value.suggestions
    assert squares_of(build(frame, id="id", map_key={header: "id"})) == ALL


def test_numbers_with_headers_of_their_own_are_confirmed_by_a_flag(cured, saved):
    write_map(WARD=COUNTER)
    cured("build", saved(table_of(ward_code=COUNTER)), "--id", "ward_code", *BUILD)
    assert squares_of() == ALL


def test_one_header_or_the_same_gaps_show_one_numbering():
    write_map(WARD_NO=COUNTER)
    assert squares_of(build(table_of(ward_no=COUNTER), id="ward_no")) == ALL
    with_gaps = [number for number in range(1, 28) if number not in (3, 7, 14)]
    write_map(id=with_gaps)
    assert squares_of(build(table_of(state=with_gaps), id="state")) == ALL


def test_another_countrys_codes_are_refused():
    write_map(code=COUNTER, name=NAMES)
    with pytest.raises(ci.DataError, match="the names disagree"):
        build(table_of(code=COUNTER, place=[f"Xy{letter}zz" for letter in "abcdefghijklmnopqrstuvwx"]), id="code")
    write_map(key=CODES)
    with pytest.raises(ci.DataError, match="matches 15 of 24 rows, but two unrelated"):
        build(table_of(code=[*CODES[:15], *(f"0900{digit}" for digit in range(9))]))


def test_codes_serve_when_the_names_are_in_another_script():
    write_map(code=CODES, name=NAMES)
    assert (
        squares_of(build(table_of(code=CODES, place=[f"Район {letter}" for letter in "абвгдежзиклмнопрстуфхцчш"])))
        == ALL
    )


def test_codes_of_another_year_stop_and_the_names_cure_it(cured, run, saved):
    write_map(code=CODES, name=NAMES)
    table = saved(table_of(code=[CODES[1], CODES[2], CODES[0], *CODES[3:]], place=[*NAMES[:-1], "Yews"]))
    assert '"Alder" on "Birch"' in run("build", table, *BUILD, status=1).err
    cured("build", table, *BUILD)
    assert squares_of() == [*ALL[:-1], None]
    assert '"Alder" on "Birch"' in run("build", table, *BUILD, "--map-key", "code=code").err
    assert squares_of()[:3] == [1, 2, 0]


@pytest.mark.parametrize("codes", [[CODES[1], CODES[0], *CODES[2:]], CODES[::-1]])
def test_names_that_settle_every_row_beat_codes_of_another_year(codes):
    write_map(code=CODES, name=NAMES)
    assert squares_of(build(table_of(code=codes, place=NAMES))) == ALL


@pytest.mark.parametrize("codes", [[CODES[1], CODES[0], *CODES[2:]], CODES[::-1]])
def test_codes_of_another_year_stop_beside_longer_names(codes):
    write_map(code=CODES, name=NAMES)
    with pytest.raises(ci.DataError, match='"Alder County" on'):
        build(table_of(code=codes, place=[f"{name} County" for name in NAMES]))


def test_alike_names_that_changed_places_stop():
    write_map(code=CODES, name=["East Godavari", "West Godavari", *NAMES[2:]])
    with pytest.raises(ci.DataError, match="codes may be of another year"):
        build(table_of(code=CODES, place=["West Godavari", "East Godavari", *NAMES[2:-1], "Yews"]))


def test_two_codes_that_match_equally_but_differently_stop(cured, saved):
    write_map(code_2011=CODES, code_2021=[CODES[1], CODES[0], *CODES[2:]])
    cured("build", saved(table_of(code=CODES)), *BUILD)
    assert squares_of() == ALL


@pytest.mark.parametrize(
    "areas",
    [
        {"province": PROVINCES},
        {"province": [{"North": "Nord", "Middle": "Mitte", "South": "Süd"}[name] for name in PROVINCES]},
        {"geoid": [f"{31 + number // 8}{101 + 2 * number}" for number in ALL]},
    ],
)
def test_namesakes_are_told_apart_by_their_larger_area(areas):
    write_map(name=NAMESAKES, **areas)
    assert squares_of(build(table_of(state=PROVINCES[::-1], district=NAMESAKES[::-1]))) == ALL[::-1]
    assert squares_of(build(table_of(district=NAMESAKES[8:16]))) == ALL[8:16]


def test_namesakes_that_nothing_tells_apart_get_no_shape():
    write_map(name=NAMESAKES, province=PROVINCES)
    result = build(table_of(district=["Alder", *NAMESAKES[2:8], *NAMESAKES[10:16]]))
    assert squares_of(result) == [None, *ALL[2:8], *ALL[10:16]]
    assert "another place has the same name or code: 1 row (Alder)" in map_warnings(result)


def test_a_namesake_in_another_area_is_not_taken_for_a_place_that_the_map_lacks():
    write_map(name=NAMESAKES, province=PROVINCES)
    frame = table_of(state=PROVINCES[:16], district=[*NAMESAKES[:15], NAMESAKES[20]])
    assert squares_of(build(frame)) == [*ALL[:15], None]


def test_a_key_of_two_codes():
    within = [f"00{number % 8 + 1}" for number in ALL]
    write_map(ST=PROVINCES, COUNTY=within, name=NAMES)
    frame = table_of(state=PROVINCES[::-1], county=within[::-1])
    assert squares_of(build(frame, key="state,county")) == ALL[::-1]
    assert squares_of(build(frame, key="state,county", map_key=["st=state", "county=county"])) == ALL[::-1]
    # A running number within each state is no better than any other.
    frame = frame.rename(columns={"county": "no"})
    with pytest.raises(ci.DataError, match="two unrelated numberings"):
        build(frame, key="state,no")


@pytest.mark.parametrize(
    ("properties", "island"),
    [({"code": [*CODES, CODES[0]]}, shapely.box(14, 44, 14.1, 44.1)), ({}, shapely.box(9.8, 45, 9.9, 45.1))],
)
def test_the_features_of_one_place_are_joined(properties, island):
    write_map([*map(square, ALL), island], name=[*NAMES, "Alder"], fid=list(range(25)), **properties)
    assert written_shapes(build(table_of(place=NAMES)))[0].equals(square(0) | island)


def test_a_far_feature_of_the_same_name_is_another_place():
    write_map(name=[*NAMES[:-1], "Alder"], fid=COUNTER)
    assert squares_of(build(table_of(place=NAMES[:-1])))[0] is None


def test_a_code_for_unknown_joins_nothing():
    codes = ["-99", "-99", *CODES[2:]]
    write_map(code=codes)
    assert squares_of(build(table_of(code=codes[1:]), id="code")) == [None, *ALL[2:]]


def test_a_table_of_larger_areas_needs_their_own_map():
    write_map(name=NAMES, province=PROVINCES)
    with pytest.raises(ci.DataError, match="several rows or several shapes share each"):
        build(table_of(state=["North", "Middle", "South"]))


def test_a_panels_rows_share_their_regions_shape():
    write_map(name=NAMES)
    names = ["Alnus", *NAMES[1:-1], "Taxus"], [*NAMES[:-1], "Taxus"]
    frame = table_of(code=CODES * 2, place=[*names[0], *names[1]], year=[2010] * 24 + [2020] * 24)
    result = build(frame, time="year", key="code")
    assert squares_of(result) == [*ALL[:-1], None] * 2
    assert f"no shape for 1 region: {CODES[-1]} Taxus." in map_warnings(result)


def test_half_is_enough_and_less_stops():
    write_map(name=NAMES[:12])
    assert squares_of(build(table_of(place=NAMES))) == [*ALL[:12], *[None] * 12]
    write_map(name=NAMES[:11])
    with pytest.raises(ci.DataError, match=r"only 11 of 24 rows.*Larch"):
        build(table_of(place=NAMES))


def test_the_map_of_one_group_is_cured_by_choosing_its_rows(cured, saved):
    write_map(name=NAMES[8:16])
    cured("build", saved(table_of(state=PROVINCES, place=NAMES)), *BUILD)
    assert squares_of() == ALL[:8]


@pytest.mark.parametrize("options", [(), ("--columns", "income,schooling")])
def test_codes_that_were_not_read_as_labels_are_cured(cured, saved, options):
    codes = [40 * number + number**2 % 7 + 100 for number in (*ALL[1::2], *ALL[::2])]
    write_map(xq=codes)
    cured("build", saved(table_of(place=NAMES, xq=codes)), *options, *BUILD)
    assert squares_of() == ALL


def test_a_wrong_map_key_is_explained():
    write_map(code=CODES, name=NAMES)
    frame = table_of(place=NAMES)
    with pytest.raises(ci.UsageError, match="The properties are: code, name"):
        build(frame, map_key="nom=place")
    with pytest.raises(ci.UsageError, match="They are: place"):
        build(frame, map_key="name=town")
    with pytest.raises(ci.UsageError, match="PROPERTY=LABEL"):
        build(frame, map_key="name")
    with pytest.raises(ci.DataError, match='Remove --map-key: "place" with "name" matches 24'):
        build(frame, map_key="code=place")
    with pytest.raises(ci.UsageError, match="needs --map"):
        ci.build(frame, map_key="name=place")


def test_a_table_with_no_labels_and_a_map_with_no_properties():
    write_map(name=NAMES)
    with pytest.raises(ci.DataError, match="labels: none"):
        build(pd.DataFrame(table_of(place=NAMES)).drop(columns="place"))
    write_map(name=[None] * 24)
    with pytest.raises(ci.DataError, match="properties: none"):
        build(table_of(place=NAMES))
