"""The tree of a model: steps at its leaves, and an aggregator at each node."""

import pytest
from support import NEGATIVE, STATES, WORSE, close, expected_index, standardised

from composite_index.index.fitting import fit
from composite_index.index.methods import METHODS
from composite_index.index.sample import take_sample
from composite_index.index.scoring import score
from composite_index.reading.source import open_source
from composite_index.spec.compiling import compile_spec
from composite_index.spec.index_spec import DimensionSpec
from composite_index.spec.options import OPTIONS, Options
from composite_index.spec.recipe import with_recipe
from composite_index.structure.table import read_table

HEALTH, MEANS, PLACE = ("life_expectancy", "murder"), ("income", "illiteracy", "graduates"), ("density",)


@pytest.fixture
def three_levels():
    options = Options.parse({"negative": WORSE})
    table = read_table(open_source(STATES), options)
    people = DimensionSpec("people", (DimensionSpec("health", HEALTH, 3), DimensionSpec("means", MEANS, 1)), 4)
    root = DimensionSpec(None, (people, DimensionSpec("place", PLACE, 1)))
    spec = with_recipe(compile_spec(options, table.headers, table.indicators)._replace(root=root), options)
    return fit(spec, take_sample(spec, table))


def test_each_level_goes_up_standardised(three_levels, states):
    health, means = (standardised(expected_index(states[list(names)], WORSE)) for names in (HEALTH, MEANS))
    people = standardised(3 * health + means)
    close(three_levels.scores.dimensions()["people"], people)
    close(three_levels.scores.index, 0.8 * people + 0.2 * standardised(states.density))


def test_climbing_the_tree_gives_what_the_fast_path_gives(three_levels):
    climbed = fit(three_levels.spec._replace(is_sum_of_z=False), three_levels.sample)
    assert climbed.model.rescale is not None
    close(score(climbed.model, three_levels.sample.table).index, three_levels.scores.index, 1e-12)


def test_every_method_on_offer_has_its_code():
    assert {*OPTIONS["method"].kind.choices, "given"} == set(METHODS)


def test_a_dimension_never_replaces_a_result_column(run):
    dimensions = ["--dimension", "rank_best=income:murder", "--dimension", "b=graduates,density"]
    assert "already has a column" in run("robustness", STATES, *NEGATIVE, *dimensions, status=2).err
    assert "rank_best" in run("build", STATES, *NEGATIVE, *dimensions).table
