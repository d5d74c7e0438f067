"""`apply`: score new rows with a saved model, refitting nothing."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from composite_index.arrays import Floats
from composite_index.errors import ColumnList, DataError, DriftError, UsageError
from composite_index.index.gaps import gap_warnings
from composite_index.index.model import Model
from composite_index.index.model_file import SavedModel
from composite_index.index.scoring import Scores, score
from composite_index.monitoring.drift import find_drift
from composite_index.names import find_many, find_one, same_name
from composite_index.phrases import listing, quoted
from composite_index.reading.roles.declared import KnownColumns
from composite_index.reading.source import Input, Sources, idle_options
from composite_index.report.contents import apply_sections
from composite_index.spec.options import OPTIONS, Options
from composite_index.structure.grouping import with_groups
from composite_index.structure.table import read_table
from composite_index.table import Categories, Table
from composite_index.workflows.choices import refuse_new_sheet, require_choice_of_rows
from composite_index.workflows.outcome import Outcome
from composite_index.workflows.ranking import gated_ranking
from composite_index.workflows.run import Run
from composite_index.workflows.stops import looking_ahead

MIN_ROWS_TO_JUDGE = 5  # a few regions may all lack a figure; a column that is empty in more is a broken export
MOST_DRIFTS_DESCRIBED = 5


def apply(run: Run) -> Outcome:
    """Score the rows with the run's model."""
    saved, options = run.saved, run.options
    assert saved is not None
    scores, notes = score_source(saved, run.source, options)
    warnings = gap_warnings(scores.prepared, scores.model.missing)
    weights = _row_weights(saved, scores.table)
    report, rows = gated_ranking(run, scores, lambda: apply_sections(scores, saved.origin, notes, weights), warnings)
    return Outcome(run, report, rows, scores)


def score_source(saved: SavedModel, source: Input, options: Options) -> tuple[Scores, list[str]]:
    """Return the scores, once the data has passed the guards, and a note for each drift that was accepted."""
    model = saved.model
    options = _with_inherited(saved, source, options)
    needed = (*model.columns, *model.denominators)
    known = KnownColumns(
        needed,
        saved.labels,
        saved.unused,
        numbers=(*_weight_columns(saved), *saved.options.keep),
        kept=(*saved.options.keep, *saved.options.within),
        categories={name: Categories() for name, categories in model.categories.items() if categories.names},
    )

    def read(options: Options) -> Table:
        return read_table(source, options, known=known, time=model.time)

    require_choice_of_rows(saved, source, options, read)
    accepted = find_many(options.accept_drift, (*needed, *saved.labels), "--accept-drift")
    table = looking_ahead(read, source, options)
    refuse_new_sheet(saved, table, source, options, read)
    _check_columns(model, table, needed)
    if table.join:
        model = replace(model, key=table.key)
    elif options.key:
        model = replace(model, key=tuple(find_many(options.key, table.headers, "--key")))
    if table.period and model.time is None:  # ranks are within periods, whether or not the fit had any
        model = replace(model, time=table.period, key=model.key or table.key)
    table = _with_saved_groups(table, saved, options)
    notes = []
    if model.categories:
        from composite_index.index.categories import with_categories_of
        from composite_index.monitoring.unseen import find_unseen

        notes = _check_drift(find_unseen(model, table), table, accepted)
        table = with_categories_of(table, model.categories)
    scores = score(model, table)
    return scores, notes + _check_drift(find_drift(scores, saved.baselines), table, accepted)


def _with_saved_groups(table: Table, saved: SavedModel, options: Options) -> Table:
    """The model's `--within`, `--population` and `--keep` hold again, as far as the data has their columns."""
    inherited = saved.options.only(name for name in ("within", "population") if name not in options)
    absent = [name for name in (*inherited.within, *saved.options.keep) if name not in table.headers]
    if absent:
        table = table.warned(
            f"The data has no {listing(map(quoted, absent))}, so the result lacks what came from that."
        )
    if not set(inherited.within) <= table.labels.keys():
        inherited = inherited.without(["within"])
    if inherited.population not in table.numbers:
        inherited = inherited.without(["population"])
    return with_groups(table, inherited)


def _weight_columns(saved: SavedModel) -> tuple[str, ...]:
    """The column of row weights that the model was built with, if any. Later data need not have it."""
    if saved.options.row_weight is not None:
        with suppress(UsageError):
            return (find_one(saved.options.row_weight, [*saved.unused, *saved.model.denominators], "--row-weight"),)
    return ()


def _row_weights(saved: SavedModel, table: Table) -> Floats | None:
    headers = [header for name in _weight_columns(saved) for header in same_name(name, list(table.numbers))]
    return table.numbers[headers[0]] if headers else None


def _with_inherited(saved: SavedModel, source: Input, options: Options) -> Options:
    """The model's way of reading, under the options given now. An option that repeats adds to the model's."""
    inherited = saved.options.only(name for name in saved.options if OPTIONS[name].inherited)
    inherited = inherited.without(idle_options(source))
    if isinstance(source, Sources) or options.asks_for_a_join:  # the model knows how to read and to match each source
        settings = tuple(setting for setting in saved.options.source if not OPTIONS[setting.option].chooses_rows)
        inherited = inherited.replace(source=settings or None, key=None if options.key else saved.options.key or None)
    joined: dict[str, Any] = {
        name: (*inherited.values[name], *options.values[name])
        for name in inherited
        if name in options and OPTIONS[name].kind.repeats
    }
    if inherited.aliases and options.aliases:
        joined["aliases"] = {**inherited.aliases, **options.aliases}
    return (inherited | options).replace(**joined)


def _check_columns(model: Model, table: Table, needed: Sequence[str]) -> None:
    if model.time and model.time not in table.labels:
        raise DataError(
            f"{table.source} has no column {quoted(model.time)}, which the model needs for the period. Restore it."
        )
    for name in needed:
        all_missing = table.summaries[name].gaps == table.rows
        if all_missing and table.rows >= MIN_ROWS_TO_JUDGE:
            raise DataError(
                f"{table.source}: column {quoted(name)} is empty, and the model needs it. Check the export."
            )


def _check_drift(drift: Mapping[str, str], table: Table, accepted: Collection[str]) -> list[str]:
    refused = [name for name in drift if name not in accepted]
    if refused:
        described = " ".join(drift[name] for name in refused[:MOST_DRIFTS_DESCRIBED])
        raise DriftError(
            f"{table.source}: {described} Nothing was written. Check the export, or fit a new model; "
            "if the change is real, accept it.",
            {"accept_drift": ColumnList(refused)},
        )
    return [f"Accepted: {sentence}" for sentence in drift.values()]
