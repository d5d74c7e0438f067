"""What may be spoiling the index, with the option that mends it."""

from composite_index.analysis.advice import advice_on
from composite_index.analysis.components import Analysis
from composite_index.report.document import Section, Topic, message_items


def advice_section(analysis: Analysis) -> Section:
    """Any advice on the table. An analysis of a matrix has no sample, and gets none."""
    advice = advice_on(analysis.spec, analysis.sample) if analysis.sample else []
    return Section("Advice", Topic.DIAGNOSTICS, message_items(advice), {"advice": advice}, is_problem=True)
