"""Runs a command and sends its outputs where they belong. Errors become messages here, and only here."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TextIO

import click

from composite_index.cli.progress_bars import progress_bars
from composite_index.errors import CindexError, UsageError
from composite_index.index.fitting import Fit
from composite_index.jobs.catalogue import Given, command_line, spelled
from composite_index.jobs.outcome import Outcome, plot_files
from composite_index.jobs.settings import check_usage
from composite_index.output import files, formats
from composite_index.output.files import Writer
from composite_index.phrases import printable
from composite_index.reading.source import File
from composite_index.report.render import text

Outputs = list[tuple[str, Writer]]


def _on_screen(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _say(kind: str, colour: str, message: str) -> None:
    label = f"{kind}:" if os.environ.get("NO_COLOR") else click.style(f"{kind}:", fg=colour, bold=True)
    with suppress(OSError):
        click.echo(f"{label} " + "\n  ".join(map(printable, message.split("\n"))), err=True)


def _perform(command: str, paths: Sequence[str], given: Given) -> tuple[Outcome, Outputs]:
    """The job's outcome, and the files that only this command writes."""
    if command in ("apply", "explain"):
        from composite_index.jobs.model_file import load_model

        saved, source = load_model(paths[0]), File.at(paths[1])
        if command == "apply":
            from composite_index.jobs.apply import apply

            return apply(saved, source, given, given.get("previous")), []
        from composite_index.jobs.explain import explain

        return explain(saved, source, given, File.at(given["since"]) if "since" in given else None), []
    source = File.at(paths[0])
    if command == "build":
        return _build(source, given)
    if command == "robustness":
        from composite_index.jobs.robustness import robustness

        outcome, fit, _ = robustness(source, given)
        _guard_output(fit, given)
        return outcome, []
    from composite_index.jobs import components

    if command == "regress":
        return components.regression(source, given)[0], []
    outcome, found, _ = components.pca(source, given)
    if "reconstruct" not in given:
        return outcome, []
    rebuilt, kind = components.reconstruction(found), formats.result_format(given["reconstruct"])
    return outcome, [(given["reconstruct"], partial(formats.write_result, rebuilt, outcome.report, kind))]


def _guard_output(fit: Fit, given: Given) -> None:
    if fit.inferred and os.path.isfile(given.get("output", "")):
        from composite_index.jobs.previous import refuse_reversal

        refuse_reversal(fit, given["output"])


def _build(source: File, given: Given) -> tuple[Outcome, Outputs]:
    from composite_index.jobs.build import build

    outcome, fit = build(source, given, given.get("previous"))
    _guard_output(fit, given)
    if "save_model" not in given:
        return outcome, []
    from composite_index.jobs.model_file import freeze, to_json

    return outcome, [(given["save_model"], lambda stream: stream.write(to_json(freeze(fit, source, given))))]


def _result_path(command: str, given: Given) -> str | None:
    """Where the rows go. Some commands only print a report, unless they are asked for rows."""
    if command in ("pca", "regress") or "region" in given:
        if idle := [name for name in ("format", "unit_variance") if name in given and "output" not in given]:
            raise UsageError(f"--{idle[0].replace('_', '-')} needs -o FILE, since no rows are written without it.")
        if "region" in given and "quiet" in given and not given.keys() & {"output", "report"}:
            raise UsageError("--region with -q would show nothing. Drop -q, or add -o FILE.")
        return given.get("output")
    return str(given.get("output", "-"))


def _check_paths(paths: Sequence[str], result: str | None, given: Given, config: str | None) -> list[str]:
    """Refuses bad destinations before any work is done, and returns the inputs."""
    inputs = [*paths, *filter(None, [given.get("since"), config])]
    if [*inputs, given.get("previous")].count("-") > 1:
        raise UsageError("Only one input can come from standard input. Name a file for the other.")
    if "reconstruct" in given:
        formats.result_format(given["reconstruct"], option="--reconstruct")
    others = [*given.get("report", ()), *(given[name] for name in ("save_model", "reconstruct") if name in given)]
    files.check_targets([*filter(None, [result]), *others], inputs)
    files.check_targets(others, [given["previous"]] if "previous" in given else [])
    return inputs


def _deliver(command: str, paths: Sequence[str], given: Given) -> None:
    if config := given.get("config"):
        from composite_index.jobs.config import with_config

        given = with_config(command, given)
    check_usage(command, given)
    result = _result_path(command, given)
    kind = formats.result_format(result, given.get("format")) if result is not None else ""
    reports = {path: formats.report_format(path) for path in given.get("report", ())}
    inputs = _check_paths(paths, result, given, config)

    with progress_bars(sys.stderr) if _on_screen(sys.stderr) and "quiet" not in given else nullcontext():
        outcome, outputs = _perform(command, paths, given)
        report = replace(outcome.report, command=command_line(command, paths, given))
        as_ranking = outcome.scores and result == "-" and "format" not in given and _on_screen(sys.stdout)
        outputs += [(path, partial(formats.write_report, report, each)) for path, each in reports.items()]
        if result is not None and outcome.rows and not as_ranking:
            outputs.append((result, partial(formats.write_result, outcome.rows(), report, kind)))
        if "plots" in given:
            outputs += plot_files(report, given["plots"], given.get("plot_format", "svg"))
            files.check_targets([path for path, _ in outputs if os.path.exists(path)], inputs)
        stream: TextIO | None = None  # where the report is printed
        if not reports and "quiet" not in given:
            report.sections()  # all work is done before any file is replaced
            stream = sys.stderr if as_ranking or any(files.is_stdout(path) for path, _ in outputs) else sys.stdout
            if stream is sys.stdout and stream is not None and not stream.isatty():
                outputs.append(("-", lambda out: out.write(text.plain(report, warnings=False).encode())))
                stream = None
        files.publish(outputs, [given["plots"]] if "plots" in given else [])
    with suppress(OSError):
        if stream and stream.isatty():
            from composite_index.report.render.terminal import print_report

            print_report(report, stream)
        elif stream:
            stream.write(text.plain(report, warnings=False))
        if as_ranking and outcome.rows and outcome.scores:
            from composite_index.report.render.terminal import print_ranking

            print_ranking(outcome.rows(), outcome.scores, sys.stdout)
    for warning in report.warnings:
        _say("Warning", "yellow", warning)


def run(command: str, paths: Sequence[str], options: dict[str, Any]) -> int:
    """The exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # under cron's C locale, too, reports are UTF-8
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))  # so drafts are removed
    try:
        _deliver(command, paths, spelled(options))
    except MemoryError:
        _say("Error", "red", "There is not enough memory for this table. Choose fewer --columns, or rows with --where.")
        return 1
    except CindexError as error:
        _say("Error", "red", str(error))
        return error.status
    return 0
