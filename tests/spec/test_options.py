"""One declaration serves flag text, TOML and Python values."""

import datetime
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from composite_index.errors import UsageError
from composite_index.spec.clauses import Condition, Denominator
from composite_index.spec.options import OPTIONS, Options
from composite_index.spec.spelling import as_flags, as_literals, command_line, python_call

# An option, its flag text, the same in Python, and the typed value of both.
SPELLINGS = [
    ("header_row", "5", 5, (5, 5)),
    ("delimiter", "tab", "\t", "\t"),
    ("encoding", "Latin-1", "latin_1", "iso8859-1"),
    ("na", ["x", "-999"], pd.Series(["x", -999.0]), ("x", "-999")),
    ("real", ["-99"], np.array([-99]), (-99.0,)),
    ("variance", "85%", 0.85, 0.85),
    ("winsorize", "1", 0.01, 0.01),
    ("retain", "3", np.int64(3), 3),
    ("classes", "4", 4.0, 4),
    ("method", "OECD", "oecd", "oecd"),
    ("scale", "1000/100", "1e3/100", (1000.0, 100.0)),
    ("negative", ["a", "2019"], pd.Index(["a", 2019]), ("a", "2019")),
    ("time", "Men 2019", ("Men", 2019), "Men 2019"),
    ("base", "2020-01-01", datetime.datetime(2020, 1, 1), "2020-01-01"),
    ("class_names", ["low, high"], pd.Series(["low", "high"]), ("low", "high")),
    ("weights", ["a (2015=100), real=1,b=2"], {"a (2015=100), real": 1, "b": 2}, (("a (2015=100), real", 1), ("b", 2))),
    ("weights", ["a=1", "b=0.5"], pd.Series({"a": 1, "b": 0.5}), (("a", 1), ("b", 0.5))),
    ("dimension", ["x=a", "x=b", "y=c"], {"x": ["a", "b"], "y": "c"}, {"x": ("a", "b"), "y": ("c",)}),
    ("vary", ["method,Rows"], {"rows", "method"}, ("rows", "method")),
    ("output", "a.csv", Path("a.csv"), "a.csv"),
]


@pytest.mark.parametrize(("name", "text", "python", "typed"), SPELLINGS)
def test_flag_text_and_python_values_give_one_typed_value(name, text, python, typed):
    options = Options.parse({name: python})
    assert getattr(options, name) == getattr(Options.parse({name: text}), name) == typed
    assert Options.parse({name: as_flags(options)[1::2]}) == options
    assert Options.parse(as_literals(options)) == options


def test_defaults_are_declared_with_the_option_and_shown_in_its_help():
    options = Options.parse({"sort": False, "exclude": [], "retain": None})
    assert not list(options)
    assert (options.retain, options.variance, options.draws) == ("kaiser", 0.8, 1000)
    assert OPTIONS["draws"].help == "Refits. Default: 1000."


def test_an_empty_list_of_negatives_says_that_all_are_positive():
    assert Options.parse({"negative": []}).all_positive


def test_a_dict_keeps_a_header_that_holds_an_equals_sign_whole():
    headers = ["PPP", "PPP=100", "people"]
    options = Options.parse({"where": {"PPP": "100=x", "people!": [2007.0, None]}, "per": {"PPP": "100"}})
    assert [Condition.resolve(item, headers) for item in options.where] == [
        ("PPP", "=", "100=x"),
        ("people", "!=", "2007"),
        ("people", "!=", ""),
    ]
    assert Denominator.resolve(options.per[0], headers) == ("PPP", "100")
    assert Denominator.resolve("PPP=100", headers) == ("PPP=100", None)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"draws": 5}, "whole number from 10 to 100,000"),
        ({"classes": True}, "whole number"),
        ({"level": "100%"}, "below 1"),
        ({"time": ["a", "b"]}, "takes one value, not 2"),
        ({"negative": {"a": 1}}, "not a dict"),
        ({"columns": []}, "--columns is empty"),
        ({"weights": "a=0,b=0"}, "above zero"),
        ({"weights": "a=1,b"}, "NAME=WEIGHT"),
        ({"sort": pd.Series([True, False])}, "switch"),
        ({"previous": True}, "names nothing"),
        ({"encoding": "base64"}, "known encoding"),
    ],
)
def test_a_bad_value_is_refused_under_its_flag(values, words):
    with pytest.raises(UsageError, match=words) as error:
        Options.parse(values)
    assert str(error.value).startswith(OPTIONS[next(iter(values))].flag)


def test_the_lines_that_repeat_a_run():
    options = Options.parse({"sort": True, "negative": ["it's"], "classes": 3})
    words = ["cindex", "build", "./-a.csv", "--negative", "it's", "--classes", "3", "--sort"]
    assert shlex.split(command_line("build", ["-a.csv"], options)) == words
    call = python_call("build", ["data"], options.replace(previous=pd.DataFrame()))
    assert call == """composite_index.build(data, negative=["it's"], classes=3, sort=True, previous=previous)"""
