"""The steps that treat the indicators on their way into an index. Each is fitted once, applied, and saved."""

from composite_index.index.steps.base import Context, FitRows, Step
from composite_index.index.steps.denominating import Log, Rate
from composite_index.index.steps.imputing import CarryForward, Fill, FillByGroup
from composite_index.index.steps.normalising import Goalposts, Ranks, Rescale, ZScore
from composite_index.index.steps.ordering import NormalScores
from composite_index.index.steps.treating import Cap, ShiftedLog, Valid

STEPS: dict[str, type[Step]] = {
    step.NAME: step
    for step in (Valid, Rate, Log, NormalScores, Cap, ShiftedLog, FillByGroup, Fill, CarryForward, Goalposts, Ranks)
}

__all__ = [
    "STEPS",
    "Cap",
    "CarryForward",
    "Context",
    "Fill",
    "FillByGroup",
    "FitRows",
    "Goalposts",
    "Log",
    "NormalScores",
    "Ranks",
    "Rate",
    "Rescale",
    "ShiftedLog",
    "Step",
    "Valid",
    "ZScore",
]
