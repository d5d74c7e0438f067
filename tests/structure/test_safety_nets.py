"""Tables that would give a wrong ranking if they were taken as they stand."""

import numpy as np
import pandas as pd
import pytest
from support import close, towns

import composite_index as ci

TOWNS = towns()
NAMES = list(TOWNS.town)
FIGURES = list(TOWNS.columns[1:])
REGIONS = towns(5, seed=1).assign(town=["Uplands", "Lowlands", "The Coast", "The Isles", "Borders"])


def lines(frame):
    return frame.to_csv(index=False, header=False)


def coded(frame, pattern):
    return frame.assign(code=[pattern.format(row + 1) for row in range(len(frame))])[["code", *TOWNS.columns]]


def counts(names, seed=0):
    random = np.random.default_rng(seed)
    figures = random.lognormal(10, 0.9, (len(names), 1)) * random.uniform(0.2, 1, (len(names), len(FIGURES)))
    return pd.DataFrame(figures.round(), columns=FIGURES).assign(town=list(names))[TOWNS.columns]


def read_towns(path):
    return list(ci.read_table(path).table.town)


def test_larger_areas_under_a_blank_row_with_other_codes(saved):
    larger = coded(pd.concat([REGIONS, REGIONS[:1].assign(town="Portugal", wage=4700)]), "R{}")
    assert read_towns(saved(coded(TOWNS, "M{:04}").to_csv(index=False) + "\n" + lines(larger))) == NAMES


def test_a_block_of_like_codes_is_more_places(saved):
    table = coded(TOWNS, "M{:04}")
    total = table[:1].assign(code="", town="Total", wage=4700)
    text = table[:33].to_csv(index=False) + "\n" + lines(table[33:]) + "\n" + lines(total)
    assert read_towns(saved(text)) == NAMES


def test_a_block_of_middling_rows_is_doubted(saved, cured):
    means = TOWNS[FIGURES].groupby(TOWNS.index % 5).mean().round(2).assign(town=REGIONS.town)[TOWNS.columns]
    assert list(cured("table", saved(TOWNS.to_csv(index=False) + "\n" + lines(means))).table.town) == NAMES


@pytest.mark.parametrize("every", [5, 30])
def test_blank_rows_that_only_space_the_table(every, saved):
    text = "\n".join(lines(TOWNS[start : start + every]) for start in range(0, len(TOWNS), every))
    assert read_towns(saved(",".join(TOWNS.columns) + "\n" + text)) == NAMES


def test_regions_among_districts_of_the_uk(saved):
    assert read_towns(saved(pd.concat([coded(TOWNS, "E07{:06}"), coded(REGIONS, "E12{:06}")]))) == NAMES


def test_a_subtotal_with_no_code_beside_the_country(saved):
    places = coded(counts(NAMES), "{:02}")
    extra = pd.DataFrame([places[FIGURES][:35].sum(), places[FIGURES][35:].sum(), places[FIGURES].sum()]).round(-3)
    extra = extra.assign(code="", town=["France métropolitaine", "DOM", "France"])
    assert read_towns(saved(pd.concat([places[:35], extra[:1], places[35:], extra[1:]]))) == NAMES


def test_an_end_row_that_dwarfs_the_rest(saved, cured):
    places = counts(NAMES)
    larger = pd.DataFrame([places[FIGURES].sum() * 7]).assign(town="Greater Vale")
    assert list(cured("table", saved(pd.concat([places, larger]))).table.town) == NAMES
    largest_first = pd.concat([places, larger]).sort_values("wage", ascending=False)
    assert len(read_towns(saved(largest_first))) == len(NAMES) + 1
    whole = pd.DataFrame([places[FIGURES].sum() * 8]).assign(town="Total")
    assert "Greater Vale" in read_towns(saved(pd.concat([whole, larger, places])[TOWNS.columns]))


def test_others_are_a_leftover_only_where_the_table_adds_up(saved):
    places = counts([*NAMES, "Other islands"])
    whole = pd.DataFrame([places[FIGURES].sum()]).assign(town="Vale")
    assert read_towns(saved(pd.concat([places, whole]))) == NAMES
    assert "Other islands" in read_towns(saved(pd.concat([TOWNS, REGIONS[:1].assign(town="Other islands")])))


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Datum", [f"2020-03-{day:02}" for day in range(1, 21)]),
        ("Jahr", list(range(2001, 2021))),
        ("band", [f"{age}-{age + 4}" for age in range(0, 100, 5)]),
    ],
)
def test_rows_of_dates_or_ages_under_places(header, rows, saved, cured):
    table = pd.DataFrame(np.random.default_rng(0).poisson(300, (20, 8)), columns=NAMES[:8])
    table.insert(0, header, rows)
    assert list(cured("table", saved(table)).table.region) == NAMES[:8]


def test_one_country_over_the_years_is_left_as_it_is(saved):
    figures = np.random.default_rng(0).uniform(1, 2, (20, 5)) * [1e6, 3, 5e4, 40, 0.1]
    table = pd.DataFrame(figures.round(3), columns=["GDP", "Inflation", "Exports", "Debt", "Deficit"])
    table.insert(0, "Year", range(2001, 2021))
    assert len(ci.read_table(saved(table)).table) == 20


def test_the_time_of_each_return_is_no_period(saved):
    table = TOWNS.assign(
        county=[f"County {'ABCDEFGH'[row % 8]}" for row in range(40)],
        declared=[f"2019-12-13 0{row // 2 % 10}:{row // 20}5" for row in range(40)],
    )
    assert ci.build(saved(table), all_positive=True).table["rank"].max() == 40


def test_a_later_block_that_lacks_some_places(saved, cured):
    later = TOWNS.assign(wage=TOWNS.wage + 9).drop(index=[4, 17])
    assert list(cured("table", saved(pd.concat([TOWNS, later]))).table.town) == NAMES


def test_a_header_of_two_rows_that_comes_again(saved, cured):
    header = ",Pay,,Health,\ntown,men,women,men,women\n"
    again = header + lines(TOWNS.assign(wage=TOWNS.wage + 9))
    close(cured("table", saved(header + lines(TOWNS) + again)).table["Pay men"], TOWNS.wage)


def test_a_second_table_under_a_long_one(saved, cured):
    first = TOWNS.melt("town").to_csv(index=False)
    second = REGIONS.melt("town", var_name="measure", value_name="figure").to_csv(index=False)
    result = cured("table", saved(first + "\n" + second), "--long", "variable", "--value", "value")
    assert list(result.table.town) == NAMES


def test_a_row_of_words_is_left_out_and_no_column_is(saved, cured):
    text = TOWNS[:9].to_csv(index=False) + "Threshold" + ",under 200 people" * 4 + "\n" + lines(TOWNS[9:])
    table = cured("table", saved(text)).table
    assert list(table.town) == NAMES
    assert list(table.columns) == list(TOWNS.columns)


def test_a_legend_and_links_under_the_table(saved):
    footer = "\nMetadata" + ",https://example.org/indicators/about-this-one" * 4 + "\n:,not available,,,\n"
    assert read_towns(saved(TOWNS.to_csv(index=False) + footer)) == NAMES


def test_a_long_table_with_a_number_for_each_place(saved, cured):
    table = TOWNS.assign(plot=np.random.default_rng(0).integers(1, 30, 40)).melt(["town", "plot"], value_name="Preu")
    assert set(FIGURES) <= set(cured("table", saved(table)).table.columns)


def test_a_breakdown_with_no_total_says_that_its_cure_is_an_example(saved, run):
    table = pd.concat([TOWNS.assign(band="quiet"), towns(seed=2).assign(town=NAMES, band="loud")])
    assert "only an example" in run("table", saved(table), status=1).err


def test_amounts_with_decimals_are_divided_too(saved):
    places = counts(NAMES).rename(columns={"wage": "population"})
    for name in FIGURES[1:]:
        places[name] = (places.population / 5 + places[name] / 50).round()
    places["tax"] = places.population * np.random.default_rng(1).uniform(900, 1100, 40) + 0.25
    with pytest.raises(ci.DataError) as stop:
        ci.build(saved(places), all_positive=True)
    assert stop.value.suggestions[0] == {"per": ["population"]}


def test_scattered_gaps_do_not_cost_most_of_the_columns(saved):
    random = np.random.default_rng(0)
    figures = pd.DataFrame(random.normal(50, 9, (40, 12)).round(1)).add_prefix("v")
    figures.iloc[:, 2:] = figures.iloc[:, 2:].mask(random.random((40, 10)) < 0.3)
    with pytest.raises(ci.DataError) as stop:
        ci.build(saved(figures.assign(town=NAMES)), all_positive=True)
    assert stop.value.suggestions[0] == {"missing": "median"}


def test_a_confidence_percentage_is_no_indicator(saved):
    assert "pay conf %" not in ci.read_table(saved(TOWNS.assign(**{"pay conf %": TOWNS.piped[::-1].values}))).table


def test_a_category_with_footnote_marks_is_kept_in_every_spelling(saved, cured):
    totals = TOWNS.assign(network=["Total", *["Total (3)(4)"] * 9] * 4)
    table = pd.concat([totals, towns(seed=2).assign(town=NAMES, network="Private (1)")])
    close(cured("table", saved(table)).table.wage, TOWNS.wage)


def test_points_of_the_compass_that_head_their_places(saved, cured):
    parts = []
    for start, name in zip(range(0, 40, 8), ["North", "Northeast", "Southeast", "South", "Central"], strict=True):
        run = TOWNS[start : start + 8]
        parts += [pd.DataFrame([{"town": name, **run[FIGURES].mean().round(1)}]), run]
    assert list(cured("table", saved(pd.concat(parts))).table.town) == NAMES


def test_a_column_of_kinds_finds_a_region_that_does_not_add_up(saved):
    places = counts(NAMES).assign(kind="Province")
    city = counts(["Freeport"], seed=3).assign(kind="Region")
    parts = [pd.DataFrame([{"town": "Total", "kind": "Nation", **pd.concat([places, city])[FIGURES].sum()}]), city]
    for start in range(0, 40, 5):
        run = places[start : start + 5]
        sums = run[FIGURES].sum() * (1.1 if start == 10 else 1)
        parts += [pd.DataFrame([{"town": f"Land {'ABCDEFGH'[start // 5]}", "kind": "Region", **sums.round()}]), run]
    assert read_towns(saved(pd.concat(parts))) == ["Freeport", *NAMES]


def test_one_group_among_the_codes_of_countries(saved):
    codes = ["USA", "GBR", "EA", "ITA", "ESP", "POL", "SWE", "FIN", "NOR"]
    assert "EA" not in read_towns(saved(TOWNS[:9].assign(town=codes)))


def test_indicators_that_each_have_their_own_categories(saved, cured):
    long = TOWNS.melt("town", var_name="category")
    parts = [
        long.assign(indicator="Offences", unit="Counts", value=long.value * 9),
        long.assign(indicator="Offences", unit="Rate per 100,000"),
        long[:60].assign(indicator="Victims", unit="Counts", category="k" + long.category[:60]),
        long[:20].assign(indicator="Arrests", unit="Counts", category="kwage"),
    ]
    close(cured("table", saved(pd.concat(parts))).table.wage, TOWNS.wage)


def test_one_measure_over_the_years(saved, cured):
    table = TOWNS.set_axis(["town", 2016, 2017, 2018, 2019], axis=1).melt("town", var_name="year")
    assert list(cured("build", saved(table), "--all-positive").table.town) == NAMES


def test_numbered_variables_are_no_confidence_intervals(saved):
    table = ci.read_table(saved(TOWNS.set_axis(["town", "CI01", "CI02", "BS01", "CI95"], axis=1))).table
    assert list(table.columns) == ["town", "CI01", "CI02", "BS01"]


def test_codes_of_merged_places_make_a_label(saved):
    table = TOWNS.assign(area=["10001, 10118", *(str(10_500 - 7 * row) for row in range(39))])
    with pytest.raises(ci.DataError) as stop:
        ci.read_table(saved(table))
    assert stop.value.suggestions[0] == {"id": ["area"]}


def test_groups_that_the_total_does_not_count(saved, cured):
    places = counts(NAMES)
    groups = pd.DataFrame([places[FIGURES][::3].sum(), places[FIGURES][1::4].sum()]).assign(town=["Coast", "Metro"])
    whole = pd.DataFrame([places[FIGURES].sum()]).assign(town="Total")
    table = pd.concat([places[:11], groups[:1], places[11:30], groups[1:], places[30:], whole])
    assert list(cured("table", saved(table)).table.town) == NAMES


def test_small_places_outside_the_total_are_places(saved):
    places = counts(NAMES).sort_values("wage", ascending=False)
    whole = pd.DataFrame([places[FIGURES][:28].sum()]).assign(town="Total")
    assert len(read_towns(saved(pd.concat([places.sort_values("town"), whole])))) == len(NAMES)


def test_dashes_among_small_counts_with_no_zeros(saved):
    cases = pd.DataFrame(np.random.default_rng(0).poisson(1.5, (40, 8))).add_prefix("v")
    path = saved(cases.astype(str).replace("0", "-").assign(town=NAMES))
    with pytest.raises(ci.DataError) as stop:
        ci.build(path, all_positive=True)
    assert stop.value.suggestions[0] == {"zero": ["-"]}


def stop_of(table, **options):
    with pytest.raises(ci.DataError) as stop:
        ci.read_table(table, **options)
    return stop.value


def test_a_split_headed_like_places_is_still_the_split():
    table = pd.concat(
        towns(seed=seed).assign(town=NAMES, Area=area) for seed, area in enumerate(["Urban", "Rural", "Total"])
    )
    assert stop_of(table.rename(columns={"town": "Name"})).suggestions[0] == {"where": ["Area=Total"]}


AGES = [f"{age}-{age + 4}" for age in range(0, 60, 5)]


def test_age_bands_are_not_taken_for_the_places():
    table = pd.concat(towns(6, seed).assign(town=NAMES[:6], band=age) for seed, age in enumerate(AGES))
    table = table.rename(columns={"town": "Name"})
    assert list(ci.read_table(table, **stop_of(table).suggestions[0]).table.Name) == NAMES[:6]


def test_ages_by_sex_have_no_places_and_so_no_cure():
    table = pd.concat(towns(12, seed).assign(town=AGES, sex=sex) for seed, sex in enumerate(["Men", "Women", "Total"]))
    stop = stop_of(table.rename(columns={"town": "band"}))
    assert "no column of places" in str(stop)
    assert not stop.suggestions


def test_a_cure_says_when_it_loses_places():
    parts = [TOWNS.assign(sex="Men"), towns(seed=1).assign(town=NAMES, sex="Women")]
    parts.append(towns(25, seed=2).assign(town=NAMES[:25], sex="Total"))
    assert "keeps 25 of the 40 places" in str(stop_of(pd.concat(parts)))


def test_a_long_table_is_not_cut_to_a_rare_total():
    long = TOWNS.melt("town", var_name="series")
    table = pd.concat([long.assign(sex="Men"), long.assign(sex="Women"), long[::40].assign(sex="Total")])
    cures = stop_of(table, long="series", value="value", exclude="sex").suggestions
    assert cures[0] == {"where": ["sex=Women"]}


def test_a_summary_above_the_places_is_not_the_cure(saved, cured):
    text = REGIONS.to_csv(index=False) + "\n" + TOWNS.rename(columns=str.upper).to_csv(index=False)
    assert list(cured("table", saved(text)).table.TOWN) == NAMES


def test_places_spread_over_several_tables_have_no_cure(saved):
    pages = [page.rename(columns=str.upper).to_csv(index=False) for page in (TOWNS[:20], TOWNS[20:])]
    stop = stop_of(saved("\n".join([REGIONS.to_csv(index=False), *pages])))
    assert "no one table holds them all" in str(stop)
    assert not stop.suggestions


def test_one_city_with_its_wards_in_rounded_figures():
    table = counts(NAMES)[["town", "wage"]].assign(reading=TOWNS.reading)
    wards = pd.DataFrame({"town": ["Docks", "Hill", "Market", "Mills"], "wage": [50210, 81130, 64470, 70350]})
    table.loc[5, "wage"] = 266_200
    total = pd.DataFrame({"town": ["Total"], "wage": [table.wage.sum().round(-2)], "reading": 75.0})
    whole = pd.concat([table[:6], wards.assign(reading=[71.5, 80.2, 77.1, 69.9]), table[6:], total])
    assert read_towns(whole) == NAMES


def test_a_whole_that_stands_before_its_indented_groups(saved, cured):
    text = lines(TOWNS[FIGURES][:32].mean().round(2).to_frame().T.assign(town="Ruritania")[TOWNS.columns])
    for position, region in enumerate(REGIONS.town):
        run = TOWNS[8 * position : 8 * position + 8]
        text += lines(run[FIGURES].mean().round(2).to_frame().T.assign(town=region)[TOWNS.columns])
        text += lines(run.assign(town="   " + run.town))
    assert list(cured("table", saved(TOWNS[:0].to_csv(index=False) + text)).table.town) == NAMES


def test_leaving_out_a_remainder_does_not_bring_the_total_back(saved, cured):
    table = counts([*NAMES, "By post"]).assign(district=[*(row // 5 + 1 for row in range(40)), 99])
    total = table[FIGURES].sum().to_frame().T.assign(town="Ruritania", district=1)
    text = pd.concat([total, table])[["district", *TOWNS.columns]].to_csv(index=False)
    assert list(cured("table", saved(text)).table.town) == NAMES


def test_short_codes_after_the_names():
    table = towns(120)
    table.insert(1, "tunnus", np.random.default_rng(0).permutation(170)[:120] + 200)
    assert list(ci.read_table(table).table) == ["town", "tunnus", *FIGURES]
    assert "codes or ranks (tunnus)" in ci.read_table(table).warnings[0]


def test_grades_of_a_rank_and_changes_in_rank():
    earlier = towns(seed=1).wage.rank().astype(int)
    table = TOWNS.assign(now=TOWNS.wage.rank().astype(int), then=earlier, cluster=(earlier + 7) // 8)
    assert list(ci.read_table(table.assign(moved=table.now - table.then)).table) == ["town", *FIGURES]


def test_two_headers_with_the_same_hint_are_no_limits():
    table = TOWNS.assign(LL_births=TOWNS.reading - 9 + TOWNS.piped / 60, LL_visits=TOWNS.reading + TOWNS.wage / 600)
    table = table[["town", "reading", "LL_births", "LL_visits", "lifespan"]]
    assert list(ci.read_table(table).table) == list(table)


def test_stored_brackets_are_known_from_rows_that_where_leaves_out(tmp_path):
    totals = TOWNS.assign(sex="Total")
    women = towns(seed=1).assign(town=NAMES, sex="Women")
    women.loc[::2, FIGURES] *= -1
    totals.loc[3, "piped"] *= -1
    pd.concat([totals, women]).to_excel(tmp_path / "survey.xlsx", index=False)
    assert stop_of(tmp_path / "survey.xlsx", where="sex=Total").suggestions[0] == {"brackets": "plain"}


def years_across():
    long = TOWNS.melt("town", var_name="indicator", value_name="2020")
    return long.assign(**{"2019": long["2020"] * 0.9})


def test_series_that_are_a_part_of_the_first_column_become_indicators(saved, cured):
    long = years_across()
    table = long[["2019", "2020"]].set_axis(long.indicator + ",PC," + long.town).rename_axis("indic,unit,geo")
    wide = cured("table", saved(table.to_csv(sep="\t"), "bulk.tsv")).table
    assert list(wide.geo) == NAMES
    close(wide[FIGURES], TOWNS[FIGURES])


def test_a_cell_that_lacks_a_part_is_named(saved):
    path = saved("indic,geo\t2020\nwage,AT\t1.5\nwage\t2.5\nrent,AT\t3.5\n", "bulk.tsv")
    assert 'line 3: "wage" does not have the 2 parts' in str(stop_of(path, long="indic", value="2020"))


def test_a_column_of_years_does_not_cost_the_series():
    table = years_across().assign(estimated_after=lambda rows: 2015 + rows.index % 3)
    assert stop_of(table).suggestions[0] == {"long": "indicator", "value": "2020"}


def test_a_country_at_the_foot_of_two_letter_codes_is_a_place():
    codes = ["BE", "CZ", "DK", "DE", "EE", "IE", "ES", "FR", "IT", "HU", "NL", "AT", "PL", "XK", "SE", "UK"]
    assert read_towns(towns(len(codes)).assign(town=codes)) == codes


def test_leaving_out_a_row_keeps_its_namesake(saved, cured):
    table = counts([*NAMES, NAMES[7]]).assign(district=[*(row // 5 + 1 for row in range(40)), 99])
    table = coded(table, "M{:03}").assign(district=table.district)[["district", "code", *TOWNS.columns]]
    assert list(cured("table", saved(table)).table.town) == NAMES
