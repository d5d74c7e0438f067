"""Several sources, matched by place and by period."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import close, expected_index, towns

import composite_index as ci

CLEAN = towns().assign(town=lambda table: ["Nuevo León", "San Luis Potosí", "Veracruz de la Llave", *table.town[3:]])
FIGURES = list(CLEAN.columns[1:])
LEFT, RIGHT = CLEAN[["town", "wage", "reading"]], CLEAN[["town", "piped", "lifespan"]][::-1]
CODES = [f"{number:05}" for number in np.random.default_rng(0).choice(range(1101, 9000), 40, replace=False)]
YEARS = [2018, 2019, 2020]
PANEL = pd.concat([towns(seed=year).assign(town=CLEAN.town, year=year) for year in YEARS]).sort_index(kind="stable")
PANEL = PANEL.reset_index(drop=True)


def across(name, header="{}", panel=PANEL):
    wide = panel.pivot(index="town", columns="year", values=name).reindex(CLEAN.town)
    return wide.set_axis([header.format(year) for year in wide], axis=1).reset_index()


def respelled(*names):
    return RIGHT.assign(town=RIGHT.town.replace(dict(zip(CLEAN.town, names, strict=False))))


def is_clean(table):
    pd.testing.assert_frame_equal(table[["town", *FIGURES]], CLEAN, check_dtype=False)


def test_sources_of_mixed_formats_and_layouts(run):
    CLEAN[["town", "wage"]].to_parquet("a.parquet")
    text = CLEAN[["town", "reading"]][::-1].to_csv(sep=";", decimal=",", index=False)
    Path("b.csv").write_text(f"Table 2\n\n{text.replace('town', 'TOWN')}\nSource: invented\n")
    RIGHT.melt("town", var_name="series").to_excel("c.xlsx", index=False)
    is_clean(run("table", "a.parquet", "b.csv", "c.xlsx", "--long", "series", "--value", "value").table)


def test_sheets_are_joined():
    with pd.ExcelWriter("t.xlsx") as book:
        for title, table in {"a": LEFT, "old": towns(seed=5), "b": RIGHT}.items():
            table.to_excel(book, sheet_name=title, index=False)
    is_clean(ci.read_table("t.xlsx", sheet=["a", "b"]).table)
    with pytest.raises(ci.UsageError, match='"c"'):
        ci.read_table("t.xlsx", sheet=["a", "c"])


def test_frames_in_a_list_or_a_dict():
    close(ci.build([LEFT, RIGHT], all_positive=True).index, expected_index(CLEAN))
    table = ci.read_table({"census": LEFT, "survey": RIGHT.rename(columns={"piped": "Wage"})}).table
    assert list(table) == ["town", "census_wage", "reading", "survey_Wage", "lifespan"]


def test_a_file_whose_name_holds_an_equals_sign(run, saved):
    is_clean(run("table", saved(LEFT, "year=2020.csv"), f"b={saved(RIGHT)}").table)


def test_options_name_columns_of_any_source(saved):
    junk = RIGHT.assign(piped=["n/d", *RIGHT.piped[1:]], people=np.linspace(1, 2, 40))
    result = ci.build([LEFT, saved(junk)], columns="wage,lifespan", per={"people": "wage"}, all_positive=True)
    close(result.index, expected_index(CLEAN[["wage", "lifespan"]].assign(wage=CLEAN.wage / junk.people)))


def test_case_accents_and_spacing_do_not_matter():
    is_clean(ci.read_table([LEFT, respelled("NUEVO LEON", "San  Luis Potosi")]).table)


def test_vowel_signs_tell_names_apart():
    names = ["मल", "मूल", "माल", "मिल", "मेल"]
    table = ci.read_table([LEFT[:5].assign(town=names), CLEAN[["town", "piped"]][:5].assign(town=names)[::-1]]).table
    close(table.piped, CLEAN.piped[:5])


def test_a_code_comes_before_a_name_and_may_have_lost_its_zeros(saved):
    right = RIGHT.assign(town=RIGHT.town + " city", code=list(map(int, CODES[::-1])))
    table = ci.read_table([saved(LEFT.assign(code=CODES), "a.csv"), saved(right, "b.csv")]).table
    is_clean(table)
    assert list(table.code) == CODES


def test_row_numbers_are_no_key(saved, cured):
    files = [saved(table.assign(id=range(1, 41)), f"{name}.csv") for name, table in {"a": LEFT, "b": RIGHT}.items()]
    is_clean(cured("table", *files).table)


def test_homonyms_are_told_apart_by_the_other_shared_labels():
    table = CLEAN.assign(town=[*CLEAN.town[:34], *CLEAN.town[:6]], state=np.repeat(["Ay", "Bee", "Cee", "Dee"], 10))
    close(
        ci.read_table([table.drop(columns=FIGURES[2:]), table.drop(columns=FIGURES[:2])[::-1]]).table[FIGURES],
        CLEAN[FIGURES],
    )


def test_keys_under_different_headers(saved, cured, run):
    files = saved(LEFT, "a.csv"), saved(RIGHT.rename(columns={"town": "Ort"}), "b.csv")
    assert 'b.csv: Ort ("' in run("table", *files, status=1).err
    is_clean(cured("table", *files).table)
    close(run("build", *files, "--key", "town,Ort", "--all-positive").table["index"], expected_index(CLEAN))


def test_sources_with_no_place_in_common_stop():
    with pytest.raises(ci.DataError, match="No place of"):
        ci.read_table([LEFT[:20], RIGHT[:20]])


def test_names_that_look_alike_stop_with_rows_for_the_aliases(run, saved):
    files = saved(LEFT, "a.csv"), saved(respelled("Nuevo Leon, NL", "San Luis Potosí", "Veracruz Llave"), "b.csv")
    message = run("table", *files, status=1).err
    assert "Try:" not in message
    Path("aliases.csv").write_text(message.split("\n", 1)[1])
    is_clean(run("table", *files, "--aliases", "aliases.csv").table)
    own = {"Nuevo Leon, NL": "Nuevo Leon, NL", "Veracruz Llave": "Veracruz Llave"}
    assert ci.build(list(files), aliases=own, all_positive=True).index.count() == 38


@pytest.mark.parametrize(("first", "second"), [("Northern Zone 11", "Northern Zone 12"), ("K10001X", "K10001Y")])
def test_numbered_names_and_codes_are_never_offered(first, second):
    others = list(CLEAN.town[1:] if " " in first else CODES[1:])
    sources = [LEFT.assign(town=[first, *others]), RIGHT[::-1].assign(town=[second, *others])]
    assert len(ci.read_table(sources).table) == 41


@pytest.mark.parametrize(
    ("aliases", "words"),
    [
        ("alias,name\na,b\nA,c\n", "line 3"),
        ("alias,name\na,b\nb,c\n", "itself an alias"),
        ("x,y\na,b\n", "alias and name"),
        ("alias,name\na,\n", "needs both"),
    ],
)
def test_a_bad_table_of_aliases(aliases, words, run, saved):
    Path("aliases.csv").write_text(aliases)
    assert words in run("table", saved(CLEAN), "--aliases", "aliases.csv", status=1).err


@pytest.mark.parametrize("missing", ["drop", "median", "available"])
def test_a_place_that_a_source_lacks_is_never_scored(missing):
    result = ci.build([LEFT, respelled("Distrito Federal")], all_positive=True, missing=missing)
    close(result.index, [np.nan, *expected_index(CLEAN[1:]), np.nan])
    assert list(result.table.town[[0, 40]]) == ["Nuevo León", "Distrito Federal"]
    second = result.details["join"]["sources"]["source2"]
    assert (second["places"], second["matched"], second["lacks"]) == (40, 39, ["Nuevo León"])


@pytest.mark.parametrize("again", ["Nuevo León", "NUEVO LEON"])
def test_a_repeated_key_names_both_lines(again, run, saved):
    twice = pd.concat([RIGHT, RIGHT[:1].assign(town=again, piped=1.5)])
    message = run("table", saved(LEFT, "a.csv"), saved(twice, "b.csv"), status=1).err
    assert "b.csv, line 42" in message and "line 41" in message


def test_an_error_names_the_source_and_its_line(run, saved):
    right = across("piped").assign(**{"2019": lambda table: table["2019"].mask(table.index == 3, 0)})[::-1]
    files = saved(across("wage"), "wage.csv"), saved(right, "piped.csv")
    assert "line 38 of piped.csv" in run("build", *files, "--log", "piped", status=1).err


def test_what_one_source_leaves_out_all_do():
    left = LEFT.assign(zone=np.tile(["North", "South"], 20))
    for where in ("zone=South", "zone!=North"):
        assert list(ci.read_table([left, RIGHT], where=where).table.town) == list(CLEAN.town[1::2])
    counts = (LEFT.set_index("town") ** 2).round()
    counts.loc["Utopia"] = counts.sum()
    rates = pd.concat([RIGHT[:9], RIGHT[9:10].assign(town="Utopia", piped=61.5), RIGHT[9:]])
    sources = [rates, counts.reset_index()]
    with pytest.raises(ci.DataError, match="Utopia") as stop:
        ci.read_table(sources)
    assert list(ci.read_table(sources, **stop.value.suggestions[0]).table.town) == list(RIGHT.town)
    assert list(ci.read_table([pd.concat([RIGHT, rates[9:10]]), sources[1]]).table.town) == list(RIGHT.town)


def test_a_cure_is_for_its_own_source(saved, cured):
    LEFT.to_csv("a.csv", index=False)
    RIGHT.to_csv("b.csv", index=False, encoding="cp1252")
    is_clean(cured("table", "a.csv", "b.csv").table)
    split = pd.concat([RIGHT.assign(sex="Total"), RIGHT.assign(sex="F", piped=RIGHT.piped / 2)])
    is_clean(cured("table", "a.csv", saved(split)).table)
    close(cured("table", "a.csv", saved(split.drop(columns="lifespan"))).table.piped, CLEAN.piped)


@pytest.mark.parametrize("header", ["{}", "Y{}", "{0} [YR{0}]", "pay_{}"])
def test_years_across_make_a_panel(header):
    sources = {"wage": across("wage", header), "reading": across("reading"), "rest": PANEL.drop(columns=FIGURES[:2])}
    result = ci.build(sources, years="2019:", all_positive=True)
    chosen = PANEL[PANEL.year >= 2019]
    close(result.index, expected_index(chosen[FIGURES]))
    assert list(result.table.year.astype(int)) == list(chosen.year) and result.rank.max() == 40


def test_a_source_with_no_periods_serves_for_all():
    table = ci.read_table({"wage": across("wage"), "b": RIGHT}).table
    close(table[["wage", "piped"]], np.column_stack([PANEL.wage, CLEAN.piped.repeat(3)]))


def test_a_source_of_one_year_serves_for_that_year_alone():
    table = ci.read_table({"wage": across("wage"), "b": RIGHT.assign(year=2019)}).table
    close(table.piped, CLEAN.piped.repeat(3).where((PANEL.year == 2019).to_numpy()))


def test_an_indicator_is_named_by_its_table_or_else_by_its_file(saved):
    described = across("wage").assign(**{"Indicator Code": "W.1", "Indicator Name": "Mean wage"})
    table = ci.read_table([saved(described, "a.csv"), saved(across("piped"), "piped.csv")], years=2020).table
    assert list(table) == ["town", "year", "Mean wage", "piped"]


def test_the_latest_values_and_their_years():
    gappy = PANEL.assign(**PANEL[FIGURES].mask(np.random.default_rng(0).random((120, 4)) < 0.3))
    result = ci.read_table(
        {"wage": across("wage", panel=gappy), "b": gappy.drop(columns="wage")}, latest=True, years=":2019"
    )
    chosen = gappy[gappy.year <= 2019]
    close(result.table[FIGURES], chosen.groupby("town", sort=False)[FIGURES].last())
    years = chosen.year.where(chosen.wage.notna()).groupby(chosen.town, sort=False).last()
    close(np.array(result.details["join"]["latest"]["wage"], float), years)


def test_sources_with_no_year_in_common_stop(saved, cured):
    files = saved(across("wage").drop(columns="2020"), "wage.csv"), saved(RIGHT.assign(year=2020), "b.csv")
    close(cured("table", *files).table.wage, PANEL.wage[PANEL.year == 2019])


def test_years_that_no_source_has(run, saved):
    assert "run from 2018 to 2020" in run("table", saved(across("wage")), "--years", "2030", status=1).err
    assert "no source has years" in run("table", saved(CLEAN), "--years", "2020", status=2).err


@pytest.mark.parametrize("options", [{"value": "2019:2020"}, {"years": "2019:2020"}])
def test_a_long_table_with_years_across(options, saved):
    long = pd.concat([across(name, "{0} [YR{0}]").assign(series=name) for name in FIGURES])
    result = ci.build(saved(long), long="series", all_positive=True, **options)
    close(result.index, expected_index(PANEL[PANEL.year >= 2019][FIGURES]))
    assert result.rank.max() == 40


def test_the_spellings_of_a_long_table():
    def read(*names, **options):
        return ci.read_table(
            pd.concat([LEFT.melt("town"), respelled(*names).melt("town")]), long="variable", value="value", **options
        )

    is_clean(read("NUEVO LEON", "San Luis Potosi").table)
    with pytest.raises(ci.DataError, match="Nuevo Leone,Nuevo León"):
        read("Nuevo Leone")
    is_clean(read("N. L.", aliases={"N. L.": "Nuevo León"}).table)


def test_different_codes_keep_the_names_of_a_long_table_apart():
    table = CLEAN.assign(town=["Håbo", "Habo", *CLEAN.town[2:]], code=CODES)
    result = ci.read_table(table.melt(["code", "town"]), long="variable", value="value")
    assert list(result.table.town) == list(table.town)


def test_a_model_remembers_how_each_source_is_read(run, cured):
    across("wage").to_csv("wage.csv", index=False)
    names = across("piped").rename(columns={"town": "Ort"}).replace({"Nuevo León": "N. L."})
    names.to_csv("old.csv", index=False, encoding="cp1252")
    names.to_csv("new.csv", index=False, encoding="cp1252")
    Path("aliases.csv").write_text("alias,name\nN. L.,Nuevo León\n", "utf-8")
    Path("c.toml").write_text('aliases = "aliases.csv"\n[source.piped]\nencoding = "cp1252"\nkey = "Ort"\n')
    options = ["--config", "c.toml", "--all-positive", "--years", "2018", "--save-model", "m.json"]
    built = run("build", "wage.csv", "piped=old.csv", *options, "--report", "r.json", "-o", "index.csv")
    first = pd.read_csv("index.csv")
    run(*shlex.split(json.loads(Path("r.json").read_text())["command"])[1:])
    assert pd.read_csv("index.csv").equals(first) and not built.err
    Path("aliases.csv").unlink()

    later = cured("apply", "m.json", "wage.csv", "piped=new.csv", "--previous", "index.csv", status=2).table
    both = PANEL[["wage", "piped"]]
    close(later["index"], expected_index(both[PANEL.year == 2020], base=both[PANEL.year == 2018]))
    assert "piped=FILE" in run("apply", "m.json", "wage.csv", "new.csv", "--years", "2020", status=2).err
    since = ["--since", "wage.csv", "--since", "piped=old.csv", "--since-years", "2018"]
    close(
        run("explain", "m.json", "wage.csv", "piped=new.csv", "--years", "2020", *since).table.index_before,
        first["index"],
    )


def test_aliases_follow_a_renamed_place_from_an_earlier_result():
    earlier = ci.build(CLEAN, all_positive=True)
    renamed = CLEAN.replace({"Nuevo León": "Nueva Tierra"})
    with pytest.raises(ci.DriftError):
        ci.build(renamed, all_positive=True, previous=earlier)
    assert (
        ci.build(renamed, all_positive=True, previous=earlier, aliases={"Nuevo León": "Nueva Tierra"}).rank.count()
        == 40
    )


@pytest.mark.parametrize("command", ["build", "pca", "robustness", "regress --target wage", "init"])
def test_every_command_gives_what_the_joined_file_gives(command, run, saved):
    run(*command.split(), saved(CLEAN), "-o", "one.csv")
    run(*command.split(), saved(LEFT, "a.csv"), saved(RIGHT, "b.csv"), "-o", "two.csv")
    pd.testing.assert_frame_equal(pd.read_csv("one.csv"), pd.read_csv("two.csv"))


def test_no_output_replaces_a_source_or_the_aliases(run, saved):
    Path("aliases.csv").write_text("alias,name\n")
    files = [saved(LEFT, "a.csv"), f"b={saved(RIGHT, 'b.csv')}", "--aliases", "aliases.csv"]
    for path in ("b.csv", "aliases.csv"):
        assert "input" in run("build", *files, "-o", path, status=2).err


@pytest.mark.parametrize("seed", range(15))
def test_any_split_of_a_table_joins_back(seed):
    random = np.random.default_rng(seed)
    groups = np.array_split(random.permutation(FIGURES), random.integers(2, 5))
    sources = [
        PANEL[["town", "year", *names]].sample(frac=random.uniform(0.9, 1), random_state=seed + n)
        for n, names in enumerate(groups)
    ]
    expected = sources[0]
    for source in sources[1:]:
        expected = expected.merge(source, how="outer")
    table = ci.read_table(sources).table.astype({"year": int}).sort_values(["town", "year"])
    close(table[FIGURES], expected.sort_values(["town", "year"])[FIGURES])


@pytest.mark.parametrize("index_label", [None, "id"])
def test_row_numbers_beside_names_under_different_headers(index_label, cured):
    LEFT.to_csv("a.csv", index_label=index_label)
    RIGHT.rename(columns={"town": "Ort"}).reset_index(drop=True).to_csv("b.csv", index_label=index_label)
    is_clean(cured("table", "a.csv", "b.csv").table)


def test_equal_codes_beside_other_names_stop():
    others = RIGHT.assign(town=towns(80).town[40:].str[::-1].to_numpy(), code=CODES)
    with pytest.raises(ci.DataError, match="number their places differently"):
        ci.read_table([LEFT.assign(code=CODES), others])


@pytest.mark.parametrize(
    ("where", "years"), [("Jahr=2019", [2019]), ("Jahr<2020", [2018, 2019]), ("year>=2019", [2019, 2020])]
)
def test_a_condition_on_one_sources_periods_holds_for_all(where, years):
    sources = {"wage": across("wage"), "b": PANEL[["town", "year", "piped"]].rename(columns={"year": "Jahr"})}
    chosen = PANEL[PANEL.year.isin(years)]
    close(ci.read_table(sources, where=where).table[["wage", "piped"]], chosen[["wage", "piped"]])
    close(ci.read_table(sources, where=where, latest=True).table.wage, PANEL.wage[PANEL.year == years[-1]])


def test_a_comparison_is_of_the_joined_rows():
    sources = {"wage": across("wage"), "b": PANEL[["town", "year", "piped", "reading"]]}
    table = ci.read_table(sources, where="piped>60", columns="wage,reading").table
    assert list(table) == ["town", "year", "wage", "reading"]
    close(table.wage, PANEL.wage[PANEL.piped > 60])
    close(
        ci.read_table(sources, where="piped>60", latest=True).table.wage,
        PANEL.query("year == 2020 and piped > 60").wage,
    )


def test_the_cure_for_several_series_keeps_their_years(saved, cured):
    long = pd.concat([across(name).assign(series=name) for name in FIGURES[1:]])
    close(cured("table", saved(across("wage"), "wage.csv"), saved(long)).table[FIGURES], PANEL[FIGURES])


def test_flags_remarks_and_other_columns_beside_the_years():
    flagged = across("wage", "Y{}").assign(
        **{f"Y{year}{kind}": cell for year in YEARS for kind, cell in (("F", "E"), ("N", None))}
    )
    remarked = across("piped").rename(columns={"2020": "2020 estimate"}).assign(area=CLEAN.wage)
    result = ci.read_table({"wage": flagged, "piped": remarked})
    assert list(result.table) == ["town", "year", "wage", "piped"] and "area" in result.warnings[-1]
    close(result.table[["wage", "piped"]], PANEL[["wage", "piped"]])


def test_years_in_the_headers_of_several_indicators_stop():
    both = across("piped", "piped_{}").merge(across("reading", "reading_{}"))
    with pytest.raises(ci.DataError, match="can't be matched by year"):
        ci.read_table({"wage": across("wage"), "b": both})


def test_packed_labels_and_annual_dates(saved):
    packed = (
        across("wage").assign(town=[f"A,EUR,{code}" for code in CODES]).rename(columns={"town": "freq,unit,geo\\TIME"})
    )
    dated = pd.DataFrame(
        {"geo": np.repeat(CODES, 3), "date": [f"{year}-12-31" for year in PANEL.year], "piped": PANEL.piped}
    )
    close(ci.read_table([f"wage={saved(packed)}", dated]).table[["wage", "piped"]], PANEL[["wage", "piped"]])


@pytest.mark.parametrize(
    ("sources", "difference"),
    [
        ({"a": CLEAN.assign(year=2019), "b": towns(seed=1).assign(town=CLEAN.town, year=2020)}, "periods"),
        ({"2019": CLEAN, "2020": towns(seed=1).assign(town=CLEAN.town)}, "periods"),
        ({"all": LEFT, "north": RIGHT[:20], "south": RIGHT[20:]}, "places"),
    ],
)
def test_parts_of_one_table_stop(sources, difference):
    with pytest.raises(ci.DataError, match=f"for different {difference}"):
        ci.build(sources, all_positive=True)


def test_a_column_that_two_sources_share_counts_once():
    people = pd.Series(np.linspace(1000.5, 9000, 40))
    sources = [LEFT.assign(people=people), RIGHT.assign(people=people)]
    assert list(ci.read_table(sources).table) == ["town", "wage", "reading", "people", "piped", "lifespan"]
    weighted = ci.build(CLEAN.assign(people=people), row_weight="people", all_positive=True)
    for name in ("people", "source1_people"):
        close(ci.build(sources, row_weight=name, all_positive=True).index, weighted.index)
    close(ci.build(sources, exclude="people", all_positive=True).index, expected_index(CLEAN))
    built = ci.build(sources, per={"people": "wage"}, all_positive=True)
    close(built.model.apply(sources).index, built.index)


def test_a_name_that_is_misspelt_in_one_year_stops():
    panel = PANEL[["town", "year", "piped"]].copy()
    panel.loc[2, "town"] = "Nuevo Leonn"
    with pytest.raises(ci.DataError, match="Nuevo Leonn,Nuevo León"):
        ci.read_table({"wage": across("wage"), "b": panel}, latest=True)


def test_series_and_lone_values_take_their_sources_names():
    sources = {"wage": CLEAN.set_index("town").wage.rename(None), "piped": CLEAN[["town"]].assign(Value=CLEAN.piped)}
    close(ci.read_table(sources).table[["wage", "piped"]], CLEAN[["wage", "piped"]])


def test_a_model_keeps_its_key_whichever_source_comes_first():
    sources = {"a": LEFT, "b": RIGHT.rename(columns={"town": "Ort"})}
    built = ci.build(sources, key="town,Ort", all_positive=True)
    close(built.model.apply(dict(reversed(sources.items())), previous=built).index, built.index[::-1])


def test_older_years_of_the_same_sources():
    sources = {name: across(name) for name in FIGURES}
    built = ci.build(sources, years=2018, all_positive=True)
    close(built.model.explain(sources, years=2020, since_years=2018).table.index_before, built.index)


def test_too_many_unmatched_names_are_not_compared_and_the_user_is_told(monkeypatch):
    monkeypatch.setattr("composite_index.reading.spellings.lookalikes.MOST_COMPARED", 1)
    sources = [LEFT, respelled("Nuevo Leone")]
    long = pd.concat([source.melt("town") for source in sources])
    for result in (ci.read_table(sources), ci.read_table(long, long="variable", value="value")):
        assert len(result.table) == 41 and "not searched for other spellings" in " ".join(result.warnings)
