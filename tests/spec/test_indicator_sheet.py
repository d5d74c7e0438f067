"""What a sheet compiles to, with and without flags, and the mistakes that it is refused for."""

import math
from contextlib import closing
from pathlib import Path

import pytest
from support import STATES

import composite_index as ci
from composite_index.names import is_one_slip_from
from composite_index.workflows.fitting import read_and_specify
from composite_index.workflows.run import start_run

TREE = """name,role,parent,direction,weight,method,aggregate
income,,means,1,3,,
graduates,,means,1,1,,
murder,,safety,-1,,,
life_expectancy,,health,1,,,
illiteracy,,health,-1,,,
means,dimension,,,2,,
life,dimension,,,1,,
safety,dimension,life,,,,
health,dimension,life,,,first,
"""


def compiled(text, **options):
    Path("sheet.csv").write_text(text, "utf-8")
    with closing(start_run("build", STATES, {"indicators": "sheet.csv", **options}, in_python=True)) as run:
        return read_and_specify(run.source, run.options)


def spec_of(text, **options):
    return compiled(text, **options)[1]


def shape(node):
    return [child if isinstance(child, str) else {child.name: shape(child)} for child in node.children]


def of_indicators(spec, field):
    return {name: getattr(indicator, field) for name, indicator in spec.indicators.items()}


def test_a_tree_of_any_depth():
    spec = spec_of(TREE)
    life = [{"safety": ["murder"]}, {"health": ["illiteracy", "life_expectancy"]}]
    assert shape(spec.root) == [{"means": ["income", "graduates"]}, {"life": life}]
    methods = {node.name: spec.method_of(node) for node in (spec.root, *spec.root.dimensions())}
    assert methods == {None: "given", "means": "given", "life": "equal", "safety": "loadings", "health": "first"}
    assert spec.directions_declared


def test_one_dimension_that_holds_everything_is_the_index():
    spec = spec_of(
        "name,role,parent,method,aggregate\nincome,,Index,,\nmurder,,index,,\nIndex,dimension,,equal,harmonic\n",
        normalise="1-100",
    )
    assert (spec.root.name, spec.root.method, spec.root.aggregate) == (None, "equal", "harmonic")
    assert not spec.has_dimensions and not spec.directions_declared


def test_a_parent_needs_no_row_and_its_row_needs_no_role():
    spec = spec_of("name,parent,weight\nincome,,1\nmurder,Well being,\nilliteracy,well_being,\nWell being,,2\n")
    assert shape(spec.root) == ["income", {"Well being": ["illiteracy", "murder"]}]
    assert shape(spec_of("name,parent\nincome,\nmurder,bad\n").root) == ["income", {"bad": ["murder"]}]


@pytest.mark.parametrize("names", [("pillar 1", "pillar 2"), ("Pillar A", "Pillar B"), ("Part II", "Part III")])
def test_numbered_parents_are_no_slips(names):
    first, second = names
    assert spec_of(f"name,parent\nincome,{first}\nmurder,{first}\ndensity,{second}\n").has_dimensions


def test_a_glob_passes_over_labels_unused_columns_and_denominators():
    table, spec = compiled("name,role,per,title\n*,,density,All\nstate,label,,\nregion,unused,,\nmurder,unused,,\n")
    assert of_indicators(spec, "per") == dict.fromkeys(
        ["income", "illiteracy", "life_expectancy", "graduates"], "density"
    )
    assert list(table.labels) == ["state"] and not spec.titles


def test_a_denominator_stays_an_indicator_if_its_row_says_so():
    assert list(spec_of("name,per\nincome,density\ndensity,\n").indicators) == ["income", "density"]


def test_coinrs_names():
    table, spec = compiled(
        "Level,iCode,iName,Direction,Weight,Unit,Target,Denominator,Parent,Type,goalpost_lower,goalpost_upper\n"
        "1,income,Income,1,2,USD,5,density,Index,Indicator,0,9000\n"
        "1,murder,Murders,-1.0,1,NA,NA,NA,Index,Indicator,NA,NA\n"
        "2,Index,All,1,1,Score,NA,NA,NA,Aggregate,NA,NA\n"
        "NA,graduates,Group,NA,NA,NA,NA,NA,NA,Group,NA,NA\n"
        "NA,density,Size,NA,NA,NA,NA,NA,NA,Denominator,NA,NA\n"
        "NA,absent,Other,NA,NA,NA,NA,NA,NA,Other,NA,NA\n",
        normalise="0-100",
    )
    assert spec.indicators["income"][:7] == ("income", 1, 2, "density", False, 0, 9000)
    assert (spec.method, spec.titles, spec.units) == (
        "given",
        {"income": "Income", "murder": "Murders"},
        {"income": "USD"},
    )
    assert "graduates" in table.labels and "Level, Target" in table.notes[-1]


@pytest.mark.parametrize(
    ("column", "cells", "values"),
    [
        ("direction", ["+", "−1"], [1, -1]),
        ("direction", ["Positive", "–"], [1, -1]),
        ("weight", ["25%", "75 %"], [0.25, 0.75]),
        ("weight", ["1/4", "0,75"], [0.25, 0.75]),
        ("weight", ["1,500", "0,5"], [1.5, 0.5]),
        ("low", ["75.000", "−0,5"], [75000, -0.5]),
        ("low", ["1 000", "1e-3"], [1000, 0.001]),
        ("log", ["TRUE", "No"], [True, False]),
        ("log", ["1", "0"], [True, False]),
        ("valid", ["-5 : 0,5", "0:"], [(-5, 0.5), (0, math.inf)]),
        ("valid", ["0-100", "-"], [(0, 100), None]),
    ],
)
def test_cells_as_people_write_them(column, cells, values):
    spec = spec_of(f"name;{column}\nincome;{cells[0]}\nmurder;{cells[1]}\n", normalise="0-1")
    assert list(of_indicators(spec, column).values()) == values


def test_headers_as_people_write_them():
    spec = spec_of(
        "Our index\n\n NAME \tWeight (%)\tNormalize\tNotes\tType\tRole\n\n"
        "Income\t60\tPERCENTILE\tx\tsurvey\t\nLife Expectancy\t40\t0-1\n\nSource: the census\n"
    )
    assert of_indicators(spec, "weight") == {"income": 60, "life_expectancy": 40}
    assert [str(rule) for rule in of_indicators(spec, "normalise").values()] == ["percentile", "0-1"]


def test_flags_change_only_what_they_name():
    spec = spec_of(TREE, negative="income", log="graduates", per="density=murder")
    assert [name for name, side in of_indicators(spec, "direction").items() if side < 0] == [
        *("income", "illiteracy", "murder")
    ]
    assert spec.indicators["graduates"].log and spec.indicators["murder"].per == "density"
    assert set(of_indicators(spec_of(TREE, all_positive=True), "direction").values()) == {1}


def test_a_flag_replaces_a_denominator():
    table, spec = compiled("name,per\nincome,density\nmurder,\n", per="graduates=income")
    assert spec.indicators["income"].per == "graduates" and "density" in table.unused


def test_flags_choose_among_the_columns():
    expected = [{"means": ["income"]}, {"life": [{"health": ["illiteracy", "life_expectancy"]}]}]
    assert shape(spec_of(TREE, exclude="murder", id="graduates").root) == expected
    assert shape(spec_of(TREE, columns="income:life_expectancy").root) == expected
    assert list(spec_of("name\nincome\nmurder\n", columns="income,density").indicators) == ["income", "density"]


def test_flags_for_weights_and_dimensions():
    spec = spec_of(TREE, dimension_weights="means=5,health=2,safety=1", weights="murder=1,life*=4,illiteracy=1")
    assert {node.name: node.weight for node in spec.root.dimensions()} == {
        "means": 5,
        "life": 1,
        "safety": 1,
        "health": 2,
    }
    assert spec.indicators["income"].weight == 3
    assert [spec.method_of(node) for node in spec.root.dimensions()] == ["given"] * 4
    regrouped = spec_of(TREE, dimension={"a": "income,graduates", "b": "illiteracy:murder"})
    assert shape(regrouped.root) == [{"a": ["income", "graduates"]}, {"b": ["illiteracy", "life_expectancy", "murder"]}]


def test_a_rows_own_method_wins_over_the_flag():
    spec = spec_of(TREE, method="equal")
    assert [spec.method_of(node) for node in spec.root.dimensions()] == ["equal", "equal", "equal", "first"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("name,weight\nincome,1\nmurder,0\ndensity,0\n", {"exclude": "income"}, "weight in the index is 0"),
        ("name,weight\nincome,1\nmurder,1\n", {"columns": "income,density"}, 'but not for "density"'),
        ("name,low\nincome,0\nmurder,\n", {"log": "income", "normalise": "0-1"}, "has no log"),
        ("name,role,parent\nincome,,\nmurder,unused,a\n", {"columns": "income,murder"}, "no indicator has the parent"),
        ("name\nincome\nmurder\n", {"dimension_weights": "a=1"}, "has no dimensions"),
        ("name,per\nincome,density\nmurder,\n", {"id": "density"}, "named as a label"),
    ],
)
def test_flags_that_spoil_a_sound_sheet(text, options, message):
    with pytest.raises(ci.CindexError, match=message):
        spec_of(text, **options)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("name,role,parent/income,,a/murder,,b/a,dimension,b/b,dimension,a", 4, 'circle: "a" > "b" > "a"'),
        ("name,role,parent/income,,a/murder,,/a,dimension,a", 4, "circle"),
        ("name/income/murdr", 3, 'Did you mean "murder"'),
        ("name/income/murder/Income", 4, 'as "income" does on line 2'),
        ("name/i*/*acy", 3, 'names "illiteracy"'),
        ("name,role,parent/income,,a/murder,,/a,dimension,/A,dimension,", 5, "on line 4 too"),
        ("name,direction/income,1/murder,/density,", 3, 'no direction. Nor has "density" (line 4)'),
        ("name,role/income,/murder,/health,dimension", 4, "is empty"),
        ("name,parent/income,/murder,income", 3, "is an indicator (line 2)"),
        ("name,role,parent/income,,a/murder,,/a,unused,", 4, "is unused"),
        ("name,parent/income,/murder,Rank", 3, "already has a column"),
        ("name,parent/income,/murder,region", 3, "already has a column"),
        ("name,parent/income,health/density,health/murder,helth", 4, 'nearly "health"'),
        ("name,parent/income,means/graduates,/murder,health/illiteracy,", 3, "Repeat the parent"),
        ("name,role,parent,direction/income,,a,1/murder,,,1/a,dimension,,-1", 4, "Reverse the direction of each"),
        ("name,role,parent,log,low/income,,a,,/murder,,,,/a,dimension,,yes,1", 4, "takes log, low"),
        ("name,role,parent,normalise/income,,a,/murder,,a,/a,dimension,,0-1", 4, "--scale"),
        ("name,aggregate/income,geometric/murder,", 2, "is an indicator"),
        ("name,low,high/income,5,5/murder,,", 2, "is not below"),
        ("name,low,log/income,0,yes/murder,,", 2, "above zero"),
        ("name,per/income,densty/murder,", 2, 'Did you mean "density"'),
        ("name,per/income,income/murder,", 2, "by itself"),
        ("name,weight/income,1/murder,", 3, "has no weight"),
        ("name,weight/income,0/murder,0", 2, "is 0"),
        ("name,weight/income,-1/murder,1", 2, '"-1" is not a number from 0 up'),
        ("name,weight/income,25%/murder,75", 3, "no % sign"),
        ("name,weight/income,0,5/murder,1", 2, "more cells than the header"),
        ("name;high/income;75.000/murder;", 2, "thousands mark"),
        ("name,direction/income,2/murder,1", 2, '"2" is not 1'),
        ("name,role/income,indictor/murder,", 2, "is not one of indicator"),
        ("name,valid/income,01:40:00/murder,", 2, "format the cell as text"),
        ("name,normalise/income,minmax/murder,", 2, "LOW-HIGH"),
        ("name,direction/income,1/murder,1/,1", 4, "has no name"),
        ('name,title/income,"Income/murder,x/density,y', 2, "quote"),
        ("name,directon/income,1/murder,-1", 1, 'nearly "direction"'),
        ("name,wieght/income,1/murder,2", 1, 'nearly "weight"'),
        ("name,Normalisation/income,z/murder,z", 1, 'nearly "normalise"'),
        ("name,per,Denominator/income,,/murder,,", 1, "both head"),
    ],
)
def test_a_mistake_is_told_with_its_row(text, line, message):
    with pytest.raises(ci.DataError) as raised:
        spec_of(text.replace("/", "\n") + "\n")
    assert str(raised.value).startswith(f"sheet.csv, line {line}: ") and message in str(raised.value)


def test_one_error_lists_every_mistake():
    with pytest.raises(ci.DataError, match="has 5 mistakes") as raised:
        spec_of("name,role,direction,wieght,log\nincme,,1,,\nmurder,,,,\ndensity,,1,,maybe\nhealth,dimension,,,\n")
    assert [line.split(":")[0] for line in str(raised.value).splitlines()[1:]] == [f"line {n}" for n in range(1, 6)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column headed"),
        (b"variable\nincome\n", "variable"),
        (b"name\n", "only a header"),
        (b"name\n\xe9", "UTF-8"),
    ],
)
def test_a_file_that_is_no_sheet(content, message, saved):
    with pytest.raises(ci.DataError, match=message) as raised:
        ci.build(STATES, indicators=saved(content))
    assert not raised.value.suggestions


def test_slips():
    assert all(is_one_slip_from(typed, "weight") for typed in ("wieght", "weigt", "weights", "waight", "eight"))
    assert not any(is_one_slip_from(typed, "weight") for typed in ("weight", "wait", "", "heights"))
