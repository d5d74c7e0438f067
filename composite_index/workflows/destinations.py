"""Where a run's outputs go, and the guards on that."""

import os
from collections.abc import Sequence

from composite_index.errors import UsageError
from composite_index.output import files, formats
from composite_index.spec.options import OPTIONS, Options

SHEET_EXTENSIONS = (".xlsx", ".csv", ".tsv", ".json", ".parquet")  # those that --indicators can read back


def result_path(command: str, options: Options, in_python: bool) -> str | None:
    """Return where the rows go: "-" is standard output. Some runs write none unless they are asked to."""
    if options.output is not None:
        return options.output
    only_reports = command in ("pca", "regress") or "region" in options
    return None if in_python or only_reports else "-"


def side_paths(options: Options) -> list[str]:
    """Return the files that are named for other outputs than the rows."""
    return [*options.report, *(path for path in (options.save_model, options.reconstruct) if path is not None)]


def map_paths(options: Options) -> list[str]:
    """Return the files that `--map` reads."""
    if options.map is None:
        return []
    from composite_index.maps.files import map_files

    return map_files(options.map)


def draws_map(options: Options) -> bool:
    """Return whether any of a command's outputs is one that a map is drawn in."""
    return options.plots is not None or any(formats.report_format(path) == "html" for path in options.report)


def writes_shapes(options: Options) -> bool:
    """Return whether the rows are written as GeoJSON."""
    return formats.result_format(options.output or "-", options.format) == "geojson"


def check_destinations(command: str, options: Options, inputs: Sequence[str], in_python: bool) -> None:
    """Refuse an output that has no format, would replace an input or another output, or can't be written."""
    result = result_path(command, options, in_python)
    if result is not None:
        if command == "init":
            _check_sheet_format(result)
        if formats.result_format(result, options.format) == "geojson":
            _check_has_shapes(command, options)
    elif not in_python:
        _check_without_rows(options)
    for path in options.report:
        formats.report_format(path)
    if options.reconstruct and formats.result_format(options.reconstruct, option="--reconstruct") == "geojson":
        _check_has_shapes(command, options)
    check_not_inputs(result, side_paths(options), options, inputs)


def check_not_inputs(result: str | None, others: Sequence[str], options: Options, inputs: Sequence[str]) -> None:
    """Refuse to write over an input. Only the rows may replace the `--previous` result."""
    files.check_targets(others if result is None else [result, *others], inputs)
    if isinstance(options.previous, str):
        files.check_targets(others, [options.previous])


def _check_has_shapes(command: str, options: Options) -> None:
    if command not in OPTIONS["map"].commands:
        raise UsageError(f"GeoJSON is for a ranking with a map, which {command} doesn't make. Choose another format.")
    if options.map is None:
        raise UsageError("GeoJSON needs the places' shapes. Name a boundary file with --map, or choose another format.")


def _check_sheet_format(path: str) -> None:
    stem, extension = os.path.splitext(path)
    if extension.lower() not in SHEET_EXTENSIONS and not files.is_stream(path):
        raise UsageError(
            f"--output {path}: a sheet is written as one of {' '.join(SHEET_EXTENSIONS)}.",
            *formats.new_file_cures("output", stem, "xlsx"),
        )


def _check_without_rows(options: Options) -> None:
    cures = formats.new_file_cures("output", "result", options.format or "csv")
    for name in ("format", "unit_variance"):
        if name in options:
            raise UsageError(f"{OPTIONS[name].flag} needs -o FILE, since no rows are written without it.", *cures)
    if "region" in options and options.quiet and not options.report:
        raise UsageError("--region with -q would show nothing. Drop -q, or add -o FILE.", *cures)
