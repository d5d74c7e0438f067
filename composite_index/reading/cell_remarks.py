"""Tells the user how decorated figures were read, and of figures that could not be."""

import re
from collections.abc import Callable, Collection, Sequence

from composite_index.phrases import flag, listing, quoted
from composite_index.reading.cells.flags import may_be_multiple
from composite_index.reading.cells.grammar import Form
from composite_index.reading.cells.tally import Tally
from composite_index.reading.roles.declared import Role
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.words import mentions

_MOST_WORDINGS = 4  # around the figures of one column; names with numbers in them have more
_LONGEST_WORDING = 14  # letters, enough for "approximately"; more make a description
_LEAST_NUMBERS = 0.25  # of a column's cells; fewer can be places that go by a number

# These match shapes.
_FIGURE = r"(?<![A-Za-z09])(?<![A-Za-z][-_/])[09]"  # the digits of a code such as AT11 or K-12 are none
_DECIMALS = r"(?<![\w.,])[09]+[.,]9+(?![.,]?9)|9 ?%"
_DATE_OR_TIME = r"""(?x)
      ^9999 (?: [-/](?:99|9999) | [-/\ ]?[QMWH]99? )$   # 2019-20, 2020 Q1
    | [09]+([-/.])9+\1[09]+ | [09]:99                   # 2020-01-31, 12:30
    | ^(?:[A-Z][a-z]+|FY|Q9)[-\ ]9999$                  # March 2020
"""


def cell_notes(inference: ColumnInference, columns: Collection[int]) -> list[str]:
    """Say which flags and footnote columns were passed over. `columns` are those that were read as numbers."""
    notes = []
    flagged = _examples(inference, _decorated(inference, columns), lambda form: bool(form.flag))
    if flagged:
        notes.append(f"Letters dropped after figures: {flagged}.")
    if inference.footnotes:
        names = [inference.sheet.names[column] for column in sorted(inference.footnotes)]
        notes.append(f"Footnote letters, so unused: {listing(names)}.")
    return notes


def cell_warnings(inference: ColumnInference, columns: Collection[int], roles: Sequence[Role]) -> list[str]:
    """Warn where a cell says more than the number that was taken from it, or a label seems to hold figures."""
    warnings = []
    columns = _decorated(inference, columns)
    bounds = _examples(inference, columns, lambda form: bool(form.bound))
    if bounds:
        warnings.append(f"Read figures at their bound, though the true values lie past it: {bounds}.")
    intervals = _examples(inference, columns, lambda form: form.has_interval)
    if intervals:
        warnings.append(f"Read only the first figure of cells that also give an interval or an error: {intervals}.")
    mixed = [column for column in columns if inference.evidence[column].tally.has_flagged_and_other_numbers()]
    multiples = _examples(inference, mixed, lambda form: form.flag != "b" and may_be_multiple(form.flag))
    if multiples:
        warnings.append(f"Took letters for flags and not for a unit, as the figures lie among the rest: {multiples}.")
    names = _labels_with_figures(inference, roles)
    if names:
        warnings.append(
            f"Took for labels, though they hold figures that can't be read as numbers: {listing(names)}. "
            f"Leave only the number in each cell, or confirm it with {flag('id', *names)}."
        )
    return warnings


def _decorated(inference: ColumnInference, columns: Collection[int]) -> list[int]:
    return [column for column in columns if not inference.evidence[column].tally.has_only_bare_numbers()]


def _examples(inference: ColumnInference, columns: Collection[int], is_wanted: Callable[[Form], bool]) -> str:
    """List the first such cell of each column that has any."""
    examples = []
    for column in columns:
        tally = inference.evidence[column].tally
        shapes = tally.with_examples([shape for shape, form, _ in tally.of_kind("number") if is_wanted(form)])
        if shapes:
            _, cell = tally.earliest(shapes)
            n_others = tally.count(shapes) - 1
            others = f" and {n_others:,} more" if n_others else ""
            examples.append(f"{inference.sheet.names[column]} ({quoted(cell)}{others})")
    return listing(examples, 4)


def _labels_with_figures(inference: ColumnInference, roles: Sequence[Role]) -> list[str]:
    if inference.declared.lists_indicators:
        return []
    first_indicator = roles.index("indicator") if "indicator" in roles else len(roles)
    labels = [column for column, role in enumerate(roles) if role == "label"]
    names = []
    for column in labels[1:]:  # the first names the places, whatever it looks like
        is_inferred = column in inference.text_columns and column not in inference.declared.roles
        if any(mentions(kind, inference.sheet.names[column]) for kind in ("code", "latitude", "longitude")):
            continue
        if is_inferred and _holds_figures(inference.evidence[column].tally, column > first_indicator):
            names.append(inference.sheet.names[column])
    return names


def _holds_figures(tally: Tally, is_among_indicators: bool) -> bool:
    """Whether most cells are a figure in one of a few wordings. Among the leading labels, it takes decimals."""
    filled = [*tally.shapes("word"), *tally.shapes("number")]
    with_digits = [shape for shape in filled if "9" in shape]
    n_filled = tally.stored + tally.count(filled)
    n_bare = tally.stored + sum(count for _, form, count in tally.of_kind("number") if form.plain and not form.padded)
    if is_among_indicators and n_bare > _LEAST_NUMBERS * n_filled:
        return True
    if tally.count(with_digits) <= n_filled / 2:
        return False
    pattern = _FIGURE if is_among_indicators else _DECIMALS
    figures = [shape for shape in with_digits if re.search(pattern, shape) and not re.search(_DATE_OR_TIME, shape)]
    wordings = {"".join(filter(str.isalpha, shape)) for shape in figures}
    if len(wordings) > _MOST_WORDINGS or any(len(wording) > _LONGEST_WORDING for wording in wordings):
        return False
    return tally.count(figures) > n_filled / 2
