"""What may be spoiling the index, with the option that mends it."""

from composite_index.index.advice import advice_on
from composite_index.index.sample import Sample
from composite_index.report.document import Section, Topic


def advice_section(sample: Sample | None) -> Section:
    """Any advice on the table. An analysis of a matrix has no sample, and gets none."""
    advice = advice_on(sample) if sample else []
    return Section("Advice", Topic.DIAGNOSTICS, advice, {"advice": advice})
