"""What a high index means. A reader who checks nothing else can see here whether it is upside down."""

from composite_index.arrays import Floats
from composite_index.index.model import Model
from composite_index.report.document import ByName, Section, Topic
from composite_index.report.topics.components import high_and_low

ZERO_WEIGHT = 1e-12  # a smaller weight is rounding, and has no side
MOST_NAMED = 12  # on each side, so that it stays one sentence


def meaning(model: Model) -> str:
    """One sentence that names the indicators that raise the index, and those that lower it."""
    return f"A high index means {high_and_low(model.names, model.weights, ZERO_WEIGHT, MOST_NAMED)}."


def _meaning_section(model: Model, about_directions: str) -> Section:
    sentence = meaning(model)
    within = f", within each {model.time}" if model.time else ""
    lines = [sentence, f"Rank 1 is the highest index{within}. {about_directions}"]
    return Section("What a High Index Means", Topic.MEANING, lines, {"meaning": sentence})


def fitted_meaning_section(model: Model, directions: Floats, inferred: bool) -> Section:
    """The meaning of a new index, and whether its directions were declared or `inferred` from the data."""
    if inferred:
        about = "The directions were inferred from the data; declare them with --negative or --all-positive."
    else:
        about = "The directions were declared."
    return _meaning_section(model, about).with_data(
        directions=ByName(model.names, directions.astype(int)), directions_inferred=inferred
    )


def saved_meaning_section(model: Model) -> Section:
    """The meaning of a saved model's index."""
    return _meaning_section(model, "The directions, the weights and the scale are the model's.")
