"""How a name, glob, comma list or range that a user typed becomes columns."""

import pytest

from composite_index.errors import UsageError
from composite_index.names import find_many, find_one, folded, same_name, set_apart, split_at_column

HEADERS = ["State", "Life expectancy", "E_POV", "E_AGE", "Education", "GDP [ppp]", "Income, real", "ratio 1:2", "a=b"]


@pytest.mark.parametrize("spelling", ["CAFÉ SALES", " café\u00a0 sales", "cafe\u0301_sales", "ｃａｆéSales"])
def test_case_spacing_and_unicode_form_do_not_matter(spelling):
    assert folded(spelling) == "cafésales"


def test_an_exact_name_wins_over_its_look_alikes():
    assert same_name("GDP", ["gdp", "GDP"]) == ["GDP"]
    assert same_name("Gdp", ["gdp", "GDP"]) == ["gdp", "GDP"]
    assert same_name("GNP", ["gdp", "GDP"]) == []


def test_a_name_that_could_be_two_columns_is_refused():
    with pytest.raises(UsageError, match='--log: "Gdp" could be "gdp", "GDP"'):
        find_one("Gdp", ["gdp", "GDP"], "--log")


def test_one_column_may_be_a_glob_only_if_it_matches_one():
    assert find_one("life*", HEADERS, "--log") == "Life expectancy"
    with pytest.raises(UsageError, match='matches "E_POV", "E_AGE"'):
        find_one("E_*", HEADERS, "--log")


@pytest.mark.parametrize(
    ("wanted", "hint"), [("incme", ' Did you mean "income"?'), ("life", ' Did you mean "life expectancy"?'), ("zz", "")]
)
def test_an_unknown_name_gets_a_suggestion_and_the_choices(wanted, hint):
    with pytest.raises(UsageError) as error:
        find_one(wanted, ["income", "life expectancy"], "--sheet", noun="sheet")
    assert str(error.value) == f'--sheet: no sheet is named "{wanted}".{hint} The sheets are: income, life expectancy.'


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["education, state,", "STATE"], ["State", "Education"]),
        (["income, real"], ["Income, real"]),
        (["e*"], ["E_POV", "E_AGE", "Education"]),
        (["e_*"], ["E_POV", "E_AGE"]),
        (["E_?O?"], ["E_POV"]),
        (["*[ppp]"], ["GDP [ppp]"]),
        (["E_POV:Education"], ["E_POV", "E_AGE", "Education"]),
        (["Education:E_POV"], ["E_POV", "E_AGE", "Education"]),
        (["ratio 1:2"], ["ratio 1:2"]),
        (["ratio 1:2:a=b"], ["ratio 1:2", "a=b"]),
        ([], []),
    ],
)
def test_lists_globs_and_ranges_come_in_the_order_of_the_table(values, expected):
    assert find_many(values, HEADERS, "--columns") == expected


def test_a_header_that_looks_like_a_glob_means_itself():
    assert find_many(["rate*"], ["rate*", "rate 2"], "--columns") == ["rate*"]


@pytest.mark.parametrize(("value", "unknown"), [("", ""), ("z*", "z*"), ("State,zz", "zz"), ("State:zz", "zz")])
def test_an_item_that_matches_nothing_is_refused(value, unknown):
    with pytest.raises(UsageError) as error:
        find_many([value], HEADERS, "--columns")
    assert str(error.value).startswith(f'--columns: no column is named "{unknown}".')


def test_among_narrows_a_glob_or_range_but_refuses_a_name():
    indicators = ["E_POV", "Education"]
    assert find_many(["*"], HEADERS, "--negative", among=indicators) == indicators
    assert find_many(["State:E_AGE"], HEADERS, "--negative", among=indicators) == ["E_POV"]
    with pytest.raises(UsageError, match='"State" is not one of the indicators, which are: E_POV, Education'):
        find_many(["State"], HEADERS, "--negative", among=indicators)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("state=Ohio", ("state", "Ohio")),
        ("state=x=y", ("state", "x=y")),
        ("state=", ("state", "")),
        ("state", ("state", None)),
        ("a=b", ("a=b", None)),
        ("a=b=3", ("a=b", "3")),
        ("unknown=1=2", ("unknown", "1=2")),
    ],
)
def test_an_assignment_is_split_after_its_column(text, expected):
    assert split_at_column(text, HEADERS) == expected


def test_labels_give_way_to_result_columns_without_meeting_each_other():
    names = set_apart(["area", "Rank", "rank_input", "RANK"], taken=["index", "rank"])
    assert names == ["area", "Rank_input_input", "rank_input", "RANK_input_input_input"]


AWKWARD_HEADERS = ["Name", "GDP, per head", "GDP [ppp]", "2019", "2020", "ratio a:b", "Año", "E_POV", "EP_POV"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("GDP, per head", [1]),
        ("gdp*", [1, 2]),
        ("GDP [p*", [2]),
        ("2020,NAME", [0, 4]),
        ("*ppp]:2020", [2, 3, 4]),
        ("ratio a:b", [5]),
        ("2020:ratio a:b", [4, 5]),
        ("an\u0303o", [6]),
        ("E_*", [7]),
        ("ep pov", [8]),
    ],
)
def test_column_names(value, expected):
    assert find_many([value], AWKWARD_HEADERS, "--columns") == [AWKWARD_HEADERS[position] for position in expected]


@pytest.mark.parametrize(
    ("value", "words"), [("1", "no column is named"), ("Nmae", 'Did you mean "Name"'), ("gdp*:2020", "Name just one")]
)
def test_bad_column_names(value, words):
    with pytest.raises(UsageError, match=words):
        find_many([value], AWKWARD_HEADERS, "--columns")
