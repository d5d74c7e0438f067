"""Fits `--where` to a sheet: which conditions are about its columns, and how those write their numbers."""

from collections.abc import Sequence

from composite_index.errors import DataError, Suggestion
from composite_index.names import find_many
from composite_index.phrases import quoted
from composite_index.reading.cells.marks import cell_rules
from composite_index.reading.roles.declared import DeclaredRoles
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.scan import scan_sheet
from composite_index.reading.sheet import PlainColumns, Sheet
from composite_index.reading.where import Notation, RowFilter
from composite_index.spec.clauses import SELECTIONS, Condition, is_about
from composite_index.spec.options import Options


def row_filter_for(sheet: Sheet, options: Options) -> RowFilter:
    """Return the filter for --where, all of which must be about this sheet's columns."""
    conditions = [Condition.resolve(item, sheet.names) for item in options.where]
    compared = {sheet.names.index(condition.column) for condition in conditions if condition.compares}
    notations = {}
    for column in sorted(compared):
        rules = cell_rules(options, sheet.names)[column]
        notations[column] = Notation(_decimal_mark(sheet, column, options), rules)
    return RowFilter(conditions, sheet.names, notations)


def filter_before_reshaping(sheet: Sheet, options: Options) -> tuple[RowFilter, Options]:
    """Return the filter for the conditions on this sheet's columns, and the options with only the other ones."""
    own = tuple(item for item in options.where if is_about(item, sheet.names))
    later = tuple(item for item in options.where if item not in own)
    return row_filter_for(sheet, options.replace(where=own)), options.replace(where=later or None)


def options_after_reshaping(options: Options, old_names: Sequence[str], new_names: Sequence[str]) -> Options:
    """Keep in --id and --exclude only the columns that the reshaped table has. The others have had their effect."""
    every_name = list(dict.fromkeys([*new_names, *old_names]))
    for name in ("id", "exclude"):
        if name in options:
            named = set(find_many(options.values[name], every_name, f"--{name}"))
            options = options.replace(**{name: tuple(header for header in new_names if header in named)})
    return options


def keeping_only(column: str, value: str, values: Sequence[str], options: Options) -> Suggestion:
    """Suggest a --where that keeps one of the `values` that a column still has.

    Where the options already select values of that column, another `=` would only add to them.
    """
    standing = [Condition.resolve(item, [column]) for item in options.where if is_about(item, [column])]
    if any(condition.operator in SELECTIONS for condition in standing):
        return {"where": [f"{column}!={other}" for other in values if other != value]}
    return {"where": [f"{column}={value}"]}


def _decimal_mark(sheet: Sheet, column: int, options: Options) -> str:
    """Return the mark that the whole column proves, or else the file. A comparison can't wait for the main scan."""
    if options.decimal:
        return options.decimal
    scan = scan_sheet(sheet, RowFilter(), [], {column: "."}, PlainColumns())
    tally = scan.tallies[column]
    ambiguous = tally.ambiguous_shapes()
    if not ambiguous:
        return tally.proven_mark() or "."
    inference = ColumnInference(sheet, DeclaredRoles({column: "number"}, lists_indicators=True), options)
    inference.learn(scan, parsed_by_source=())
    mark = inference.proven_marks(inference.infer_roles())[column]
    if mark is None:
        record, cell = tally.earliest(ambiguous)
        name = sheet.names[column]
        likeliest = inference.likeliest_mark(column)
        raise DataError(
            f"{sheet.source}, {sheet.locate(record, name)}, column {quoted(name)}: {quoted(cell)} could hold a "
            "decimal mark or a thousands mark, so --where can't compare it.",
            {"decimal": likeliest},
            {"decimal": "," if likeliest == "." else "."},
        )
    return mark
