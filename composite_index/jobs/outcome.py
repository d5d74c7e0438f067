"""What every job takes in and hands back."""

import os
from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple

from composite_index.index.scoring import Scores
from composite_index.jobs.catalogue import Given
from composite_index.output.files import Writer
from composite_index.reading.source import Source
from composite_index.report.document import Chart, Report
from composite_index.report.rows import Rows
from composite_index.spec.options import Options
from composite_index.structure import table as structure
from composite_index.table import Table


class Outcome(NamedTuple):
    report: Report
    rows: Callable[[], Rows] | None
    scores: Scores | None = None  # if the rows are a ranking


def read_table(source: Source, given: Given) -> Table:
    return structure.read_table(source, Options.parse(given))


def title_of(job: str, source: str) -> str:
    path, comma, sheet = source.partition(", sheet ")
    return f"{job}: {os.path.basename(path)}{comma}{sheet}"


def plot_files(report: Report, folder: str, kind: str) -> list[tuple[str, Writer]]:
    from composite_index.report.charts.drawing.style import rendered

    def write(chart: Chart, stream: BinaryIO) -> None:
        stream.write(rendered(chart.draw, kind, chart.title))

    return [(os.path.join(folder, f"{chart.name}.{kind}"), partial(write, chart)) for chart in report.charts()]
