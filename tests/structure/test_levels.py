"""Tables that mix levels, or hold rows that are no place, in ways that one kind of evidence alone would misread."""

import numpy as np
import pandas as pd
import pytest
from support import towns

import composite_index as ci

RATES = towns()
FIGURES = list(RATES.columns[1:])


def counts(names, seed=0):
    random = np.random.default_rng(seed)
    figures = random.lognormal(10, 0.7, (len(names), 1)) * random.uniform(0.2, 1, (len(names), len(FIGURES)))
    return pd.DataFrame(figures.round(), columns=FIGURES).assign(town=list(names))[["town", *FIGURES]]


def summed(rows, name):
    return pd.DataFrame([{"town": name, **rows[FIGURES].sum()}])


def read_towns(path, **options):
    return [name.strip() for name in ci.read_table(path, **options).table.town]


def cure_of(path):
    with pytest.raises(ci.CindexError) as stop:
        ci.read_table(path)
    return stop.value.suggestions[0]


def test_a_few_divided_places_are_ranked_whole(saved):
    parts = []
    for position in range(40):
        place = counts(RATES.town)[position : position + 1]
        if position % 8 == 3:
            wards = counts([f"Ward {letter}{position}x" for letter in "ABC"], seed=position)
            parts += [summed(wards, RATES.town[position]), wards]
        else:
            parts.append(place)
    assert read_towns(saved(pd.concat(parts))) == list(RATES.town)


def test_equal_parts_of_one_run_are_no_totals(saved):
    places = counts(RATES.town)
    places.loc[[13, 14], FIGURES] = places.loc[12, FIGURES].to_numpy()
    parts = []
    for start in range(0, 40, 10):
        parts += [summed(places[start : start + 10], f"Zone {'ABCD'[start // 10]}"), places[start : start + 10]]
    assert read_towns(saved(pd.concat(parts))) == list(RATES.town)


def test_a_place_listed_at_two_levels_is_no_copy(saved):
    places = counts(RATES.town)
    boards = [
        summed(places[start : start + 13], f"Board {name}") for start, name in zip((1, 14, 27), "XYZ", strict=True)
    ]
    assert read_towns(saved(pd.concat([*boards, places[:1], places]))) == list(RATES.town)


def test_unmarked_averages_are_all_in_one_cure(saved):
    random = np.random.default_rng(1)
    names = iter(RATES.town.tolist() + [f"New {name}" for name in RATES.town])
    rows, regions = [], []
    for n_parts in (2, 9, 3, 4, 11, 2, 3, 5, 3, 8, 2):
        parts = random.normal(50, 10, (n_parts, 30))
        regions.append(next(names))
        rows.append([regions[-1], *np.average(parts, axis=0, weights=random.uniform(1, 3, n_parts))])
        rows += [[next(names), *part] for part in parts]
    table = pd.DataFrame(rows, columns=["town", *(f"rate_{column}" for column in range(30))]).round(2)
    table["debt"] = random.lognormal(8, 1, len(table)).round()  # looks like a count, and is none
    assert sorted(cure_of(saved(table))["where"]) == sorted(f"town!={name}" for name in regions)


def test_a_place_beside_its_own_rest_is_left_out(saved):
    whole = RATES[5:6].assign(town="Fenshire", wage=RATES.wage.mean())
    table = pd.concat([RATES[:5], whole, RATES[5:6].assign(town="Fenshire without its capital"), RATES[6:]])
    names = read_towns(saved(table))
    assert "Fenshire" not in names
    assert len(names) == 40


def test_a_country_is_found_above_abolished_places(saved):
    country = pd.DataFrame([{"town": "Italia", **RATES[FIGURES].median()}])
    abolished = pd.DataFrame([{"town": "Old Town", "wage": RATES.wage[0]}])
    assert read_towns(saved(pd.concat([RATES, country, abolished]))) == [*RATES.town, "Old Town"]


@pytest.mark.parametrize("others", ["DEU FRA ITA BEL NLD AUT DNK FIN", "Polen Belgien Italien Ungarn Irland Spanien"])
def test_an_office_may_put_its_own_country_first(others, saved):
    names = ["Schweiz", *others.split()]
    assert read_towns(saved(RATES[: len(names)].assign(town=names))) == names


def test_no_break_spaces_indent_as_far_as_spaces(saved):
    indents = ["\xa0 "] * 40
    indents[1] = indents[22] = "  "
    assert read_towns(saved(RATES.assign(town=indents + RATES.town))) == list(RATES.town)


def test_a_missing_code_is_no_parent(saved):
    codes = [str(code) for code in np.random.default_rng(0).choice(np.arange(10_001, 19_999), 40, replace=False)]
    codes[17] = ""
    assert read_towns(saved(counts(RATES.town).assign(code=codes)[["code", "town", *FIGURES]])) == list(RATES.town)


def test_groups_are_found_in_a_part_of_a_label(saved):
    countries = ["AT", "BE", "BG", "CH", "CY", "EU28", "CZ", "DE", "DK", "EE", "EL"]
    table = RATES[:11].assign(town=[f"PC,{code}" for code in countries]).rename(columns={"town": "unit,geo"})
    kept = ci.read_table(saved(table)).table["unit,geo"]
    assert list(kept) == [f"PC,{code}" for code in countries if code != "EU28"]


@pytest.mark.parametrize(
    "name", ["Not stated", "No especificado", "Total, all areas", "• Unidentified", "Ausland", "Citizens abroad"]
)
def test_a_name_for_no_place_is_left_out(name, saved):
    table = pd.concat([RATES[:20], RATES[:1].assign(town=name, wage=1.5), RATES[20:]])
    assert read_towns(saved(table)) == list(RATES.town)


def test_groups_of_the_population_are_no_places_but_one_such_name_is(saved):
    groups = RATES[:2].assign(town=["Urban", "Rural"], wage=[1.5, 2.5])
    assert read_towns(saved(pd.concat([RATES[:20], groups, RATES[20:]]))) == list(RATES.town)
    assert "Male" in read_towns(saved(RATES.assign(town=[*RATES.town[:9], "Male", *RATES.town[10:]])))


@pytest.mark.parametrize(("kind", "is_larger"), [("zone", True), ("parish", False)])
def test_a_column_of_kinds_may_mark_larger_areas_among_rates(kind, is_larger, saved):
    nation = RATES[:1].assign(town="National", sort="nation", wage=1.5)
    path = saved(pd.concat([nation, RATES.assign(sort=[kind] * 4 + ["county"] * 36)]))
    options = cure_of(path) if is_larger else {}
    assert read_towns(path, **options) == list(RATES.town[4 * is_larger :])


def test_a_code_filled_with_nines_stops(saved):
    codes = [str(101_021_007 + 3 * row) for row in range(40)]
    codes[20] = "199999499"
    table = RATES.rename(columns={"town": "code"}).assign(code=codes)
    assert cure_of(saved(table)) == {"where": ["code!=199999499"]}


def test_a_lone_high_code_stops_only_if_its_row_lacks_a_label(saved):
    codes = [f"G{14 + 37 * row:04}" for row in range(40)]
    codes[20] = "G9010"
    table = RATES.assign(code=codes, post=[f"P{row * 7 % 41}x" for row in range(40)])[
        ["town", "code", "post", *FIGURES]
    ]
    assert read_towns(saved(table)) == list(RATES.town)
    table.loc[20, "post"] = ""
    assert cure_of(saved(table)) == {"where": [f"town!={RATES.town[20]}"]}


def test_counts_by_group_with_places_across_stop(saved):
    sizes = np.outer([900_000, 40_000, 7_000, 120_000, 800, 3_000], np.random.default_rng(0).uniform(1, 2, 6)).round()
    table = pd.DataFrame(sizes, columns=RATES.town[:6])
    table.insert(0, "Ethnic group", ["Aru", "Bel", "Cor", "Dun", "Eko", "Fal"])
    assert cure_of(saved(table)) == {"transpose": True}


def test_a_national_series_stops(saved):
    sizes = np.outer([30_000, 19_000, 1_200, 6.1, 65.2], np.random.default_rng(0).uniform(1, 1.1, 6)).round(1)
    table = pd.DataFrame(sizes, columns=range(2015, 2021))
    table.insert(0, "Characteristic", ["Population", "Employed", "Unemployed", "Jobless rate", "Activity rate"])
    assert cure_of(saved(table)) == {"transpose": True}


def test_zeros_in_a_trailing_code_mark_no_total(saved):
    table = RATES.assign(geo=[f"{7 * row % 41:03}" for row in range(40)])
    assert read_towns(saved(table)) == list(RATES.town)


def test_round_numbers_among_sampled_ids_are_no_parents(saved):
    random = np.random.default_rng(0)
    ids = random.permutation(sorted({0, 1000, *random.choice(1800, 600, replace=False).tolist()}))
    table = pd.DataFrame(random.normal(50, 10, (len(ids), 3)).round(1), columns=FIGURES[:3]).assign(id=ids)
    assert len(ci.read_table(saved(table[["id", *FIGURES[:3]]])).table) == len(ids)


def test_a_rare_finer_level_is_found_among_codes_with_no_figures(saved):
    districts = RATES.assign(code=[f"0{1 + row // 10}{101 + 7 * row}" for row in range(40)])
    states = RATES[:4].assign(code=["01", "02", "03", "04"], town=["Aru", "Bel", "Cor", "Dun"])
    city = RATES[9:10].assign(code=districts.code[3] + "001", town="Old City")
    boroughs = pd.DataFrame({"code": [f"0400{digit}00{digit}" for digit in range(1, 7)], "town": list("UVWXYZ")})
    table = pd.concat([states, districts, city, boroughs]).sort_values("code")[["code", "town", *FIGURES]]
    assert set(read_towns(saved(table))) - set("UVWXYZ") == set(RATES.town)


def test_a_middling_first_country_before_a_group_is_no_total(saved):
    countries = ["Aruba", "Belize", "Chad", "Chile", "Cuba", "Fiji", "Ghana", "India", "Kenya", "Mali", "Peru", "Togo"]
    table = RATES[:12].assign(town=countries)
    middle, spread = table[FIGURES].mean(), table[FIGURES].std()
    table.loc[0, FIGURES] = (middle + 0.2 * spread).round()
    groups = pd.DataFrame([middle - spread, middle + spread, middle - 0.5 * spread]).round(1)
    groups["town"] = ["Arab World", "Euro area", "Low income"]
    path = saved(pd.concat([table[:1], groups[:1], table[1:5], groups[1:2], table[5:9], groups[2:], table[9:]]))
    assert read_towns(path) == countries
