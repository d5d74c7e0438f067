"""Reads an earlier result back, and holds a new one against it."""

import os
from collections.abc import Sequence
from contextlib import suppress

from composite_index.errors import CindexError, DataError, DriftError
from composite_index.index.directions import both_ways
from composite_index.index.fitting import Fit
from composite_index.index.gate import Comparison, Limits, compare, enforce
from composite_index.index.panel import regions_of
from composite_index.index.scoring import Scores
from composite_index.output.files import is_stream
from composite_index.phrases import quoted
from composite_index.reading.earlier import read_result
from composite_index.reading.source import Data, File, open_source

_GLANCE_BYTES = 1 << 18


def gate(previous: Data, scores: Scores, key: Sequence[str], limits: Limits) -> Comparison | None:
    """Raises if the result has moved too far. None if there is no earlier result yet."""
    key = (scores.panel.regions if scores.panel else regions_of(scores.table, key, None, None)).key
    if isinstance(previous, str | os.PathLike) and previous != "-" and not os.path.lexists(previous):
        if not os.path.isdir(os.path.dirname(os.path.abspath(previous))):  # a mistyped path would never guard anything
            raise DataError(f"--previous {os.fspath(previous)}: its folder does not exist. Check the path.")
        return None
    earlier = read_result(open_source(previous), scores.table.labels)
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
        earlier, time = read_result(File.at(path), fit.scores.table.labels, _GLANCE_BYTES), fit.model.time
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
