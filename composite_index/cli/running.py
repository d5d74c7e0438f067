"""Runs a command's workflow, and shows what it has to say. Errors become messages here, and only here."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from typing import Any, BinaryIO, TextIO

import click

from composite_index.errors import CindexError
from composite_index.output import files
from composite_index.phrases import printable
from composite_index.report.document import Report
from composite_index.report.render import text
from composite_index.spec.options import OPTIONS
from composite_index.workflows.destinations import result_path, side_paths
from composite_index.workflows.outcome import Outcome
from composite_index.workflows.publishing import Output, publish, rows_of
from composite_index.workflows.run import Run, start_run
from composite_index.workflows.stops import keeping

SIGNALLED = 128  # a shell reports a killed process as this plus the signal's number


def run_command(command: str, data: Sequence[str], model: str | None, values: Mapping[str, Any]) -> int:
    """Run a command with its options as flag text, and return the exit status."""
    _prepare_process()
    try:
        run = start_run(command, data, values, model_path=model)
        # Each workflow is a function in a module of its own name, so that a command imports no other's code.
        workflow = getattr(importlib.import_module(f"composite_index.workflows.{command}"), command)
        with closing(run), _progress(run.options.quiet), keeping(run.replaceable):
            _deliver(workflow(run))
    except MemoryError:
        _say("Error", "red", "There is not enough memory for this table. Choose fewer --columns, or rows with --where.")
        return 1
    except CindexError as error:
        _say("Error", "red", str(error))
        return error.status
    return 0


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # under cron's C locale, too, reports are UTF-8
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(SIGNALLED + received))  # so that drafts are removed


def _on_screen(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _progress(quiet: bool) -> AbstractContextManager[None]:
    if quiet or not _on_screen(sys.stderr):
        return nullcontext()
    from composite_index.cli.progress_bars import progress_bars

    return progress_bars(sys.stderr)


def _deliver(outcome: Outcome) -> None:
    """Publish the files, and then show the report, the ranking and the warnings."""
    run, report = outcome.run, outcome.report
    options = run.options
    result = result_path(run.command, options, in_python=False)
    rows_go_to_screen = result == "-" and not options.format and _on_screen(sys.stdout)
    shows_ranking = rows_go_to_screen and outcome.scores is not None
    if rows_go_to_screen and run.command == "audit" and not options.quiet:  # its report has the same tables
        result = None

    report_stream: TextIO | None = None
    if not options.report and not options.quiet:
        report.sections()  # all work is done before any file is replaced
        stdout_is_taken = any(files.is_stdout(path) for path in [result, *side_paths(options)] if path)
        report_stream = sys.stderr if stdout_is_taken else sys.stdout
    printed: list[Output] = []
    if report_stream is sys.stdout and report_stream is not None and not report_stream.isatty():
        printed.append(("-", lambda stream: _write_plain(report, stream)))
        report_stream = None
    publish(outcome, options, None if shows_ranking else result, printed)

    with suppress(OSError):  # the files are in place, so a closed terminal is no failure
        _show(outcome, report_stream, sys.stdout if shows_ranking else None)
    for warning in report.warnings:
        _say("Warning", "yellow", warning)


def _write_plain(report: Report, stream: BinaryIO) -> None:
    stream.write(text.plain(report, warnings=False).encode())


def _show(outcome: Outcome, report_stream: TextIO | None, ranking_stream: TextIO | None) -> None:
    """Print the report and the ranking, each if it has a stream. A terminal gets the first screen unless --full."""
    report, scores = outcome.report, outcome.scores
    if report_stream is not None and not report_stream.isatty():
        report_stream.write(text.plain(report, warnings=False))
        report_stream = None
    if report_stream is None and ranking_stream is None:
        return
    from composite_index.report.render import terminal

    if report_stream is not None:
        if _is_brief(outcome.run):
            is_ranking = not outcome.run.options.region  # which asks about a few rows only
            result = (rows_of(outcome), scores) if scores is not None and is_ranking else None
            terminal.print_first_screen(report, result, report_stream, ranking_stream)
            return
        terminal.print_report(report, report_stream)
    if ranking_stream is not None and scores is not None:
        terminal.print_ranking(rows_of(outcome), scores, ranking_stream)


def _is_brief(run: Run) -> bool:
    """A command that has no --full has a short report anyway."""
    return run.command in OPTIONS["full"].commands and not run.options.full


def _say(kind: str, colour: str, message: str) -> None:
    label = f"{kind}:" if os.environ.get("NO_COLOR") else click.style(f"{kind}:", fg=colour, bold=True)
    with suppress(OSError):
        click.echo(f"{label} " + "\n  ".join(map(printable, message.split("\n"))), err=True)
