"""Tells the user what was inferred about the columns: notes for the report, and warnings where it is in doubt."""

from collections.abc import Mapping

from composite_index.phrases import flag, listing, quoted
from composite_index.reading.roles.inference import ColumnInference, ProvenMarks


def reading_notes(inference: ColumnInference, marks: Mapping[int, str], proven: ProvenMarks) -> list[str]:
    """Say how the numbers were written, and which columns were taken for codes."""
    names = inference.sheet.names
    tallies = {column: inference.evidence[column].tally for column in marks}
    punctuated = [column for column, tally in tallies.items() if tally.is_punctuated()]
    notes = []

    with_commas = [names[column] for column in punctuated if marks[column] == ","]
    if with_commas and len(with_commas) == len(punctuated):
        notes.append("Decimal commas.")
    elif with_commas:
        notes.append(f"Decimal commas in: {listing(with_commas)}.")

    grouped = []
    for column in punctuated:
        thousands_mark = "." if marks[column] == "," else ","
        if any(thousands_mark in shape for shape in tallies[column].shapes("number")):
            grouped.append(names[column])
    if grouped:
        notes.append(f"Thousands marks in: {listing(grouped)}.")

    guessed = [names[column] for column in punctuated if proven[column] is None]
    if guessed:
        notes.append(
            f"Nothing proves the decimal mark in {listing(guessed)}; it affects only their unit. See --decimal."
        )

    with_units = []
    for column, tally in tallies.items():
        if not tally.has_only_bare_numbers():
            with_units += [f"{names[column]} ({unit})" for unit in tally.units() if unit]
    if with_units:
        notes.append(f"Units dropped from the cells of: {listing(with_units)}.")

    codes = [f"{names[column]} ({code.reason})" for column, code in inference.codes.items()]
    if codes:
        notes.append(f"Codes, so labels: {listing(codes)}.")
    return notes


def role_reasons(inference: ColumnInference) -> dict[str, str]:
    """Say, by header, why columns that may hold numbers were not taken for indicators."""
    names, metadata = inference.sheet.names, inference.sheet.metadata
    reasons = {names[column]: f"It looks like a code ({code.reason})." for column, code in inference.codes.items()}
    reasons |= {names[column]: "It holds footnote marks." for column in inference.footnotes}
    reasons |= dict.fromkeys(metadata.nominal, "It is recorded as categories with no order.")
    reasons |= dict.fromkeys(metadata.hidden, "It is hidden in the workbook.")
    return reasons


def role_warnings(inference: ColumnInference) -> list[str]:
    """Warn of each inferred role that may be wrong, with the flag that settles it."""
    if inference.declared.lists_indicators:
        return []
    names = inference.sheet.names
    warnings = []
    for column, code in inference.codes.items():
        if not code.sure:
            warnings.append(
                f"Took {quoted(names[column])} for a code, not an indicator ({code.reason}). "
                f"Confirm it with {flag('id', names[column])}, or name the indicators with --columns."
            )
    truths = [
        name
        for column, name in enumerate(names)
        if column not in inference.declared.roles and inference.evidence[column].tally.of_kind("truth")
    ]
    if truths:
        warnings.append(
            f"Took true/false columns for labels: {listing(truths)}. Name them in --columns to use them as 1/0."
        )
    return warnings
