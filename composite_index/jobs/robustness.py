"""`robustness`: how far each rank can be trusted."""

from composite_index.errors import UsageError
from composite_index.index.fitting import Fit
from composite_index.index.refitting import Refitter
from composite_index.index.robustness import (
    SOURCES,
    Design,
    Robustness,
    assess,
    other_methods,
    without_each,
)
from composite_index.jobs import settings
from composite_index.jobs.build import fitted, ranking_outcome
from composite_index.jobs.catalogue import Given
from composite_index.jobs.outcome import Outcome
from composite_index.phrases import listing, quoted
from composite_index.reading.source import Source
from composite_index.report.contents import robustness_sections
from composite_index.report.document import Section
from composite_index.report.rows import floats, ordinals

MOST_DRAWS = 100_000


def _design(given: Given) -> Design:
    vary = {item.strip().lower() for value in given.get("vary", SOURCES) for item in value.split(",")}
    if unknown := vary - set(SOURCES):
        raise UsageError(f"--vary: {quoted(min(unknown))} is not one of {listing(SOURCES)}.")
    return Design(
        draws=settings.whole(given, "draws", 10, MOST_DRAWS) or Design().draws,
        seed=settings.whole(given, "seed") or 0,
        level=settings.share(given, "level", Design().level, below=1),
        vary=tuple(name for name in SOURCES if name in vary),
    )


def robustness(source: Source, given: Given) -> tuple[Outcome, Fit, Robustness]:
    design = _design(given)
    fit = fitted(source, given)
    refitter = Refitter(fit)
    found = assess(refitter, design)

    def sections() -> list[Section]:
        return robustness_sections(fit, found, other_methods(refitter), without_each(refitter))

    more = {"rank_best": ordinals(found.best), "rank_worst": ordinals(found.worst)}
    if found.same_class is not None:
        more["same_class"] = floats(found.same_class)
    return ranking_outcome(fit.scores, sections, fit.warnings, given, more=more), fit, found
