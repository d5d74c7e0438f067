"""`robustness`: how far each rank can be trusted."""

from dataclasses import dataclass

from composite_index.analysis.resampling import Resampler
from composite_index.analysis.robustness import Design, Robustness, assess, other_methods, without_each
from composite_index.index.review import fit_warnings
from composite_index.report.contents import robustness_sections
from composite_index.report.document import Section
from composite_index.report.rows import floats, ordinals
from composite_index.workflows.fitting import FittedOutcome, fit_index
from composite_index.workflows.ranking import gated_ranking
from composite_index.workflows.run import Run

ADDED_COLUMNS = ("rank_best", "rank_worst", "same_class")


@dataclass(frozen=True)
class RobustnessOutcome(FittedOutcome):
    """An index with its intervals."""

    intervals: Robustness


def robustness(run: Run) -> RobustnessOutcome:
    """Fit an index, and refit it many times."""
    options = run.options
    fit, analysis = fit_index(run, ADDED_COLUMNS)
    if run.boundaries is not None:  # a map that doesn't fit must stop the run before the draws
        from composite_index.workflows.mapping import placed

        placed(run, fit.scores)
    resampler = Resampler(fit)
    intervals = assess(resampler, Design(options.draws, options.seed, options.level, options.vary))

    def sections() -> list[Section]:
        return robustness_sections(fit, analysis, intervals, other_methods(resampler), without_each(resampler))

    columns = {"rank_best": ordinals(intervals.best), "rank_worst": ordinals(intervals.worst)}
    if intervals.same_class is not None:
        columns["same_class"] = floats(intervals.same_class)
    report, rows = gated_ranking(run, fit.scores, sections, fit_warnings(fit), columns)
    return RobustnessOutcome(run, report, rows, fit.scores, fit, analysis, intervals)
