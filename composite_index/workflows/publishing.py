"""Writes an outcome's files. All that the command or the API saves passes through here, and through its guards."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from composite_index.errors import UsageError
from composite_index.output import files, formats
from composite_index.output.files import Writer
from composite_index.parallel import one_blas_thread
from composite_index.report.document import Chart, Report
from composite_index.report.rows import Rows
from composite_index.spec.options import Options
from composite_index.workflows.destinations import check_destinations, check_not_inputs
from composite_index.workflows.outcome import Outcome

if TYPE_CHECKING:
    from composite_index.index.model_file import SavedModel

Output = tuple[str, Writer]


def rows_of(outcome: Outcome) -> Rows:
    """Return the outcome's rows, which it must have."""
    if outcome.rows is None:
        raise UsageError("An analysis of a matrix has no rows. Give the table itself to get scores.")
    return outcome.rows()


def publish(outcome: Outcome, options: Options, result: str | None, printed: Sequence[Output] = ()) -> None:
    """Write the rows to `result`, and the other files that `options` name, all or none.

    `printed` is text for standard output that must get through before any file is replaced.
    """
    report = outcome.report
    outputs = outcome.own_outputs(options)
    for path in options.report:
        outputs.append((path, partial(formats.write_report, report, formats.report_format(path))))
    if result is not None:
        outcome.check_replaces(result)
        result_format = formats.result_format(result, options.format)
        outputs.append((result, outcome.result_writer(result_format, rows_of(outcome))))
    if options.plots:
        outputs += _plot_files(report, options.plots, options.plot_format)
        # Only now are the charts' names known. A file that doesn't exist yet is no input.
        existing = [path for path, _ in outputs if path != result and os.path.exists(path)]
        check_not_inputs(result, existing, options, outcome.run.inputs)
    files.publish([*outputs, *printed], [options.plots] if options.plots else [])


def publish_later(outcome: Outcome, destinations: Options) -> None:
    """Write the outputs that a Python program asks for after the run."""
    run = outcome.run
    options = run.options | destinations
    check_destinations(run.command, options, run.inputs, run.in_python)
    with one_blas_thread():
        publish(outcome, options, options.output)


def model_output(path: str, saved: "SavedModel") -> Output:
    """Return the output that saves a model."""
    from composite_index.index.model_file import to_json

    return path, lambda stream: stream.write(to_json(saved))


def publish_model(saved: "SavedModel", path: str, inputs: Sequence[str]) -> None:
    """Save a model on its own. `inputs` are the files that it was made from."""
    files.check_targets([path], inputs)
    files.publish([model_output(path, saved)])


def charts_of(report: Report) -> list[Chart]:
    """Return the charts that `--plots` saves: the map, if there is one, and those of the sections."""
    from composite_index.report.charts.map import map_charts

    return [*map_charts(report), *report.charts()]


def _plot_files(report: Report, folder: str, plot_format: str) -> list[Output]:
    from composite_index.report.charts.drawing.style import rendered

    def write(chart: Chart, stream: BinaryIO) -> None:
        stream.write(rendered(chart.draw, plot_format, chart.title))

    return [(os.path.join(folder, f"{chart.name}.{plot_format}"), partial(write, chart)) for chart in charts_of(report)]
