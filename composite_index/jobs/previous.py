"""Reads an earlier result back, and holds a new one against it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from composite_index import arrow
from composite_index.errors import CindexError, DataError, DriftError
from composite_index.index.directions import both_ways
from composite_index.index.fitting import Fit
from composite_index.index.gate import Comparison, Limits, compare, enforce
from composite_index.index.panel import regions_of
from composite_index.index.scoring import Scores
from composite_index.names import same_name, set_apart
from composite_index.output.files import is_stream
from composite_index.output.results import FORMULA_START
from composite_index.phrases import quoted
from composite_index.reading.files import File
from composite_index.reading.load import Data, source_of, table_of
from composite_index.reading.options import Dialect, Roles
from composite_index.reading.results import result_sheet
from composite_index.reading.sheet import Sheet
from composite_index.reading.where import Where
from composite_index.table import Table

_GLANCE_BYTES = 1 << 18


def _read_result(sheet: Sheet, scores: Scores) -> Table:
    """The earlier result, with its labels under the names that they have in the new table."""
    if not {"index", "rank"} <= set(sheet.names):
        raise DataError(
            f'{sheet.source} is not an earlier result: it has no "index" and "rank" columns. Check --previous.'
        )
    written = dict(zip(scores.table.labels, set_apart(scores.table.labels, ("index", "rank")), strict=False))
    found = {
        name: same[0]
        for name, header in written.items()
        for same in [same_name(header, sheet.names) or same_name(f"'{header}", sheet.names)]
        if same
    }
    others = tuple(name for name in sheet.names if name not in found.values())
    roles = Roles(needed=("index", "rank"), known_labels=tuple(found.values()), known_unused=others)
    table = table_of(sheet, Dialect(), roles, Where((), sheet.names))[0]
    labels = {name: table.labels[header] for name, header in found.items()}
    for name, text in labels.items():
        if sheet.delimiter and arrow.starts_with(text, b"'").any():
            labels[name] = arrow.replaced(text, rf"^'([{FORMULA_START.replace('-', '')}-])", r"\1")
    return replace(table, labels=labels)


def gate(previous: Data, scores: Scores, key: Sequence[str], limits: Limits) -> Comparison | None:
    """Raises if the result has moved too far. None if there is no earlier result yet."""
    key = (scores.panel.regions if scores.panel else regions_of(scores.table, key, None, None)).key
    if isinstance(previous, str | os.PathLike) and previous != "-" and not os.path.lexists(previous):
        if not os.path.isdir(os.path.dirname(os.path.abspath(previous))):  # a mistyped path would never guard anything
            raise DataError(f"--previous {os.fspath(previous)}: its folder does not exist. Check the path.")
        return None
    earlier = _read_result(result_sheet(source_of(previous)), scores)
    if absent := [name for name in key if name not in earlier.labels]:
        raise DataError(
            f"{earlier.source} has no column {quoted(absent[0])} to match rows on. Name a shared one with --key."
        )
    comparison = compare(earlier, scores, key)
    enforce(comparison, limits)
    return comparison


def refuse_reversal(fit: Fit, path: str) -> None:
    """Stops a ranking that rests on inferred directions from replacing its own reverse."""
    if not fit.inferred or is_stream(path) or not os.path.isfile(path):
        return
    comparison = None
    with suppress(CindexError):  # whatever else the file may be, it is not an earlier result
        # The first rows of a long result tell as much as all of them.
        earlier, time = _read_result(result_sheet(File.at(path), _GLANCE_BYTES), fit.scores), fit.model.time
        if not fit.sample.table.labels:
            comparison = compare(earlier, fit.scores, ()) if earlier.rows <= fit.sample.table.rows else None
        elif fit.model.key and earlier.labels.keys() >= set(fit.model.key):
            comparison = compare(earlier, fit.scores, fit.model.key)
        else:
            # A table that stacks years has no one label for a key, so all of them serve.
            key = tuple(name for name in earlier.labels if name != time)
            with suppress(DataError):
                key = regions_of(earlier, (), time, None).key
            comparison = compare(earlier, fit.scores, key) if key else None
    if comparison and comparison.reversed:
        raise DriftError(
            f"The new ranking is the reverse of the one in {path} (rank correlation "
            f"{comparison.agreement:.2f}), and its "
            "directions were only inferred, so nothing was replaced. Say which way is up; "
            "the old file is the other way.\n" + both_ways(fit.model.names, fit.analysis.directions)
        )
