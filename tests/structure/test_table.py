"""Totals and repeats are pointed out, with the flags that settle them."""

from tables import CLEAN, read


def test_an_aggregate_is_named_with_the_flag_that_removes_it(saved):
    assert "--where 'state!=All India'" in read(saved(CLEAN.replace("Alaska", "All India"))).warnings[0]


def test_stacked_years_are_pointed_out(saved, panel):
    assert "--where year=2007" in read(saved(panel)).warnings[0]
