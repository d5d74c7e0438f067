"""The guard that two tables mean the same places by their codes."""

from composite_index.errors import ColumnList, DataError, DriftError, Suggestion
from composite_index.index.panel import Panel, regions_of
from composite_index.index.standings import Standings
from composite_index.monitoring.matching import Pairs, pair_rows, region_key
from composite_index.monitoring.renumbering import find_moved_names
from composite_index.names import find_many
from composite_index.table import Table
from composite_index.workflows.run import Run


def refuse_moved_names(run: Run, earlier: Table, scores: Standings, pairs: Pairs) -> None:
    """Raise if a name stands beside another code than in the earlier table, unless that was accepted."""
    options, key = run.options, region_key(scores)
    key_is_declared = "key" in options or (run.saved is not None and "key" in run.saved.options)
    moves = find_moved_names(earlier, scores, key, pairs, key_is_declared)
    if options.accept_drift:
        accepted = find_many(options.accept_drift, scores.table.headers, "--accept-drift")
        moves = [move for move in moves if move.column not in accepted]
    if not moves:
        return
    columns = [move.column for move in moves]
    cures: list[Suggestion] = []
    if "key" not in options:  # a second --key would add to the first
        names = [name for name in (*columns, *key) if _serves_as_key(name, earlier, scores)]
        cures += [{"key": ColumnList([name])} for name in names[:1]]
    if run.saved is not None:
        cures.append({"accept_drift": ColumnList(columns)})
    described = " ".join(move.sentence(earlier, scores.table, key) for move in moves)
    raise DriftError(
        f"Against {earlier.source}: {described} Nothing was written. Check the codes; "
        "if the regions were renumbered, match them on their names.",
        *cures,
    )


def _serves_as_key(name: str, earlier: Table, scores: Standings) -> bool:
    """Whether this label tells the regions apart in both tables, and matching on it gets past the guard."""
    time = scores.time
    try:
        for table in (earlier, scores.table):
            if time and time in table.labels:
                Panel.of(table, time, [name])
            else:
                regions_of(table, [name], None, None)
    except DataError:
        return False
    if scores.panel:
        panel = Panel(scores.panel.periods, regions_of(scores.table, [name], time, scores.panel.periods))
        scores = scores.with_panel(panel)
    return not find_moved_names(earlier, scores, [name], pair_rows(earlier, scores, [name]), key_is_declared=True)
