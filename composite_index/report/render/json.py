"""Reports as JSON, with every digit and every row."""

from typing import Any

from composite_index.phrases import printable
from composite_index.report.document import Report


def _as_plain_value(value: Any) -> Any:
    """Handles what orjson can't: a value that a section put off making, or an array that is not contiguous."""
    return value() if callable(value) else value.tolist()


def strict_json(data: Any) -> bytes:
    """Indented JSON in which NaN is null. numpy's arrays and scalars are taken as they come."""
    import orjson

    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(data, default=_as_plain_value, option=options)


def json_report(report: Report) -> bytes:
    """The data of all the sections as one object, with the warnings and the command."""
    command = printable(report.command) or None
    return strict_json({**report.data(), "warnings": list(report.warnings), "command": command})
