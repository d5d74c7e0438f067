"""The steps that treat the indicators on their way into an index. Each is fitted once, applied, and saved."""

from composite_index.index.steps.base import Context, FitRows, Step
from composite_index.index.steps.denominating import Log, Rate
from composite_index.index.steps.imputing import CarryForward, Fill
from composite_index.index.steps.normalising import ZScore
from composite_index.index.steps.treating import Cap

STEPS: dict[str, type[Step]] = {step.NAME: step for step in (Rate, Log, Cap, Fill, CarryForward, ZScore)}

__all__ = ["STEPS", "Cap", "CarryForward", "Context", "Fill", "FitRows", "Log", "Rate", "Step", "ZScore"]
