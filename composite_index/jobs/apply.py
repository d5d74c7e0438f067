"""`apply`: score new rows with a saved model, refitting nothing."""

from dataclasses import replace

from composite_index.errors import DataError, UsageError
from composite_index.index.drift import check_drift
from composite_index.index.preparation import gap_warnings
from composite_index.index.scoring import Scores, score
from composite_index.jobs import settings
from composite_index.jobs.build import ranking_outcome
from composite_index.jobs.catalogue import Given, command_line
from composite_index.jobs.model_file import SavedModel
from composite_index.jobs.outcome import Outcome
from composite_index.names import find_many
from composite_index.phrases import quoted
from composite_index.reading.source import Data, Source, idle_options
from composite_index.report.contents import apply_sections
from composite_index.spec.options import OPTIONS, Options
from composite_index.structure.table import KnownColumns, read_table


def _with_inherited(saved: SavedModel, source: Source, given: Given) -> Given:
    """The model's dialect under the options given now. Its choice of rows has to be made again."""
    if "all_rows" in given and "where" not in saved.options:
        raise UsageError("--all-rows is only for a model that was built with --where. Leave it out.")
    idle = (*idle_options(source), *(("where",) if "all_rows" in given else ()))
    if asked := {
        name: saved.options[name]
        for name in ("where", "value", "sheet")
        if name in saved.options and name not in (*given, *idle)
    }:
        flags = command_line("", [], dict(asked.items())).split(maxsplit=2)[2]
        raise UsageError(
            f"The model was built with {flags}, and a choice of rows is never inherited, or last time's figures could "
            f"be published again. Give {' and '.join(f'--{name}' for name in asked)} for this "
            f"data{', or --all-rows' * ('where' in asked)}."
        )
    inherited = {name: value for name, value in saved.options.items() if OPTIONS[name].inherited and name not in idle}
    return (
        inherited
        | given
        | {name: (*inherited[name], *given[name]) for name in ("na", "real") if name in inherited and name in given}
    )


def scored(saved: SavedModel, source: Source, given: Given) -> tuple[Scores, list[str]]:
    """The scores, and a note for each drift that was accepted."""
    given, model = _with_inherited(saved, source, given), saved.model
    needed = (*model.names, *model.denominators)
    accepted = find_many(given.get("accept_drift", ()), needed, "--accept-drift")
    known = KnownColumns(needed, saved.labels, saved.unused)
    table = read_table(source, Options.parse(given), known, expects_periods=bool(model.time))
    if model.time and model.time not in table.labels:
        raise DataError(
            f"{table.source} has no column {quoted(model.time)}, which the model needs for the period. Restore it."
        )
    if empty := [name for name in needed if table.summaries[name].gaps == table.rows > 4]:
        raise DataError(
            f"{table.source}: column {quoted(empty[0])} is empty, and the model needs it. Check the export."
        )
    if "key" in given:
        model = replace(model, key=tuple(find_many(given["key"], table.headers, "--key")))
    scores = score(model, table)
    return scores, check_drift(scores, saved.baselines, accepted)


def apply(saved: SavedModel, source: Source, given: Given, previous: "Data | None" = None) -> Outcome:
    settings.limits_of(given)
    if given.get("key") not in (None, saved.options.get("key")) and previous is None and not saved.model.time:
        raise UsageError("--key needs --previous, or a model built with --time. Add or remove one of them.")
    scores, notes = scored(saved, source, given)
    warnings = gap_warnings(scores.table, scores.prepared, scores.model.missing)
    return ranking_outcome(scores, lambda: apply_sections(scores, saved.origin, notes), warnings, given, previous)
