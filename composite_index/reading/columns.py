"""Reads a sheet's columns as labels and numbers.

The head of the sheet suggests a plan, but only the whole column decides. Any column whose plan proves wrong is
read again, so a late row can change the time that a run takes and never its result.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.phrases import flag, quoted
from composite_index.reading import limits
from composite_index.reading.cells.tally import Tally
from composite_index.reading.roles.declared import DeclaredRoles, Role
from composite_index.reading.roles.inference import ColumnInference, ProvenMarks
from composite_index.reading.roles.remarks import reading_notes, role_warnings
from composite_index.reading.scan import Scan, scan_sheet
from composite_index.reading.sheet import PlainColumns, Sheet
from composite_index.reading.where import RowFilter
from composite_index.spec.options import Options


class Columns(NamedTuple):
    """A sheet's columns, each read as its role needs."""

    scan: Scan
    roles: list[Role]
    notes: list[str]
    warnings: list[str]


class _Plan(NamedTuple):
    """How the evidence so far says that the columns should be read."""

    roles: list[Role]
    proven: ProvenMarks
    marks: dict[int, str]  # the proven decimal marks, with guesses for the rest

    @property
    def labels(self) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role == "label"]


def read_columns(sheet: Sheet, declared: DeclaredRoles, options: Options, row_filter: RowFilter) -> Columns:
    """Scan the sheet until the roles and the decimal marks stand, and refuse any cell that doesn't fit them."""
    inference = ColumnInference(sheet, declared, options)
    plan = _make_plan(inference)
    plain = inference.plain_columns(plan.proven)
    scan = scan_sheet(sheet, row_filter, plan.labels, plan.marks, plain, options.na)
    used_marks = dict(plan.marks)
    parsed_by_source = set(plain.fractional)  # their notation past the head is unknown
    inference.learn(scan, parsed_by_source)
    while True:
        plan = _make_plan(inference)
        new_labels = [column for column in plan.labels if column not in scan.text]
        new_marks = _marks_to_redo(inference, plan, used_marks, parsed_by_source)
        if not new_labels and not new_marks:
            break
        rescan = scan_sheet(sheet, row_filter, new_labels, new_marks, PlainColumns(), options.na)
        inference.learn(rescan, parsed_by_source=())
        used_marks |= new_marks
        parsed_by_source -= new_marks.keys()
        scan.text.update(rescan.text)
        scan.numbers.update(rescan.numbers)

    for column, mark in plan.marks.items():
        tally = inference.evidence[column].tally
        _refuse_strays(sheet, column, tally, allows_truths=column in declared.roles)
        _refuse_other_notations(sheet, column, tally, mark)
        if plan.proven[column] is None:
            _refuse_ambiguous_numbers(sheet, column, tally)
    notes = reading_notes(inference, plan.marks, plan.proven)
    return Columns(scan, plan.roles, notes, role_warnings(inference, plan.roles))


def _make_plan(inference: ColumnInference) -> _Plan:
    roles = inference.infer_roles()
    n_indicators = roles.count("indicator")
    if n_indicators > limits.INDICATORS:
        raise DataError(
            f"{inference.sheet.source} has {n_indicators:,} indicators, and the limit is {limits.INDICATORS:,}. "
            "Choose some with --columns. If the regions run across the table, transpose it."
        )
    proven = inference.proven_marks(roles)
    marks = {column: mark or inference.likeliest_mark(column) for column, mark in proven.items()}
    return _Plan(roles, proven, marks)


def _marks_to_redo(
    inference: ColumnInference, plan: _Plan, used_marks: Mapping[int, str], parsed_by_source: set[int]
) -> dict[int, str]:
    """Return the planned marks of the columns that are not yet parsed, or may have been parsed wrongly."""
    redo = {}
    for column, mark in plan.marks.items():
        if column not in used_marks:
            is_in_doubt = True
        elif column in parsed_by_source:
            is_in_doubt = mark != used_marks[column] or plan.proven[column] is None
        else:
            is_in_doubt = mark != used_marks[column] and inference.evidence[column].tally.is_punctuated()
        if is_in_doubt:
            redo[column] = mark
    return redo


def _with_examples(tally: Tally, shapes: Sequence[str]) -> list[str]:
    """Drop the shapes that only the head showed. Their rows may be ones that --where leaves out."""
    return [shape for shape in shapes if shape in tally.first]


def _cell_error(sheet: Sheet, column: int, record: int, cell: str, problem: str) -> DataError:
    name = sheet.names[column]
    return DataError(f"{sheet.source}, {sheet.locate(record, name)}, column {quoted(name)}: {quoted(cell)} {problem}")


def _refuse_strays(sheet: Sheet, column: int, tally: Tally, allows_truths: bool) -> None:
    """Refuse a word, or a number in another unit, in a column of numbers."""
    strays = tally.stray_shapes()
    if not allows_truths:
        strays += tally.shapes("truth")
    strays = _with_examples(tally, strays)
    if not strays:
        return
    record, cell = tally.earliest(strays)
    first_shape = min(strays, key=lambda shape: tally.first[shape])
    problem = "has another unit than the rest" if first_shape in tally.shapes("number") else "is not a number"
    cure = (
        f"Correct the cell; or add {flag('na', cell)} if it means missing; "
        f"or {flag('id', sheet.names[column])} if the column is a label."
    )
    if record == 0:
        cure += " If this row is part of the header, give --header-row."
    raise _cell_error(sheet, column, record, cell, f"{problem}. {cure}")


def _refuse_other_notations(sheet: Sheet, column: int, tally: Tally, mark: str) -> None:
    misfits = _with_examples(tally, [shape for shape, form, _ in tally.of_kind("number") if mark not in form.marks])
    if misfits:
        record, cell = tally.earliest(misfits)
        problem = (
            f"doesn't fit the column's decimal mark, {quoted(mark)}. Correct the cell, or set the mark with --decimal."
        )
        raise _cell_error(sheet, column, record, cell, problem)


def _refuse_ambiguous_numbers(sheet: Sheet, column: int, tally: Tally) -> None:
    """Refuse 1.234 beside 950. Where every cell is written alike, the wrong reading only changes the column's unit."""
    ambiguous = _with_examples(tally, tally.ambiguous_shapes())
    if not ambiguous:
        return
    n_others = tally.stored + tally.count(shape for shape in tally.shapes("number") if shape not in ambiguous)
    marks_in_use = {"," if "," in shape else "." for shape in ambiguous}
    if n_others or len(marks_in_use) > 1:
        record, cell = tally.earliest(ambiguous)
        problem = (
            "could hold a decimal mark or a thousands mark. Add --decimal . or --decimal , "
            "to say which is the decimal mark."
        )
        raise _cell_error(sheet, column, record, cell, problem)
