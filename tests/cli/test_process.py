"""The installed command as a real process: pipes, terminals, signals and cron."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import CINDEX, NEGATIVE, STATES, synthetic

from composite_index.cli.commands import cindex
from composite_index.spec.options import options_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, signals and terminals")
BUILD = [CINDEX, "build", str(STATES), *NEGATIVE]


def shell(line, **options):
    return subprocess.run(
        ["sh", "-c", line, CINDEX, STATES], capture_output=True, encoding="utf-8", timeout=120, **options
    )


def names():
    return sorted(path.name for path in Path().iterdir())


def test_pipes(run):
    expected = run("build", STATES, *NEGATIVE).out
    for line in (
        'cat "$1" | "$0" build -',
        'cat "$1" | "$0" build /dev/stdin -o /dev/stdout',
        f'{sys.executable} -m composite_index build "$1"',
    ):
        done = shell(line)
        assert done.stdout == expected and "Eigenanalysis" in done.stderr
    assert shell('echo first > log; "$0" build "$1" -o /dev/stdout >> log; cat log').stdout == "first\n" + expected


def test_a_closed_pipe_ends_quietly_and_files_are_still_written(saved):
    saved(synthetic(0, 30_000, 3).abs().reset_index())
    done = shell('"$0" build table.csv --report r.txt | head -1')
    assert (done.stdout, done.stderr) == ("area,index,rank\n", "") and "r.txt" in names()


def test_the_csv_path_and_help_import_nothing_heavy():
    def imported(*arguments):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "composite_index", *arguments],
            capture_output=True,
            text=True,
            check=True,
        )
        return set(re.findall(r"\| +([\w.]+)\n", done.stderr))

    for _ in range(2):  # the second run also reads the first one's result
        assert not imported("build", STATES, "-o", "a.csv") & {
            "pandas",
            "matplotlib",
            "rich",
            "jinja2",
            "pyarrow.compute",
        }
    assert "numpy" not in imported("build", "--help")


def test_crons_bare_environment(saved):
    saved(STATES.read_text().replace("Alaska", "Аляска").replace("income", "доход"))
    bare = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "MPLCONFIGDIR": "/dev/null/none"}
    done = shell(
        '"$0" build table.csv --negative illiteracy,murder -o a.csv --report r.html --save-model m.json <&-', env=bare
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    done = shell('"$0" apply m.json table.csv <&-', env=bare)
    assert done.stdout == Path("a.csv").read_text("utf-8") and "доход" in done.stderr
    assert "Nothing is piped" in shell('"$0" build - <&-').stderr


def test_permissions_and_symlinks_are_kept(run):
    Path("real.csv").write_text("old")
    Path("real.csv").chmod(0o640)
    Path("link.csv").symlink_to("real.csv")
    run("build", STATES, "-o", "link.csv")
    assert Path("link.csv").is_symlink() and Path("real.csv").read_text().startswith("state,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_full_disk_replaces_nothing(name, saved):
    """A limit on file size fails the write part-way, as a full disk does. The small report is staged first."""
    saved(synthetic(0, 5000, 3).reset_index())
    saved("old", name), saved("old", "r.txt")
    done = shell(f'ulimit -f 40; "$0" build table.csv -o {name} --report r.txt')
    assert (
        done.returncode == 1 and done.stderr.startswith(f"Error: Can't write {name}") and done.stderr.count("\n") == 1
    )
    assert Path(name).read_text() == Path("r.txt").read_text() == "old" and names() == [name, "r.txt", "table.csv"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_is_an_error():
    done = shell('"$0" build "$1" -q --report r.txt > /dev/full')
    assert done.returncode == 1 and "No space left" in done.stderr and names() == []


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_a_run_killed_mid_write_leaves_the_old_file(how, saved):
    """A report sent to a pipe that nobody opens holds the run between staging and renaming."""
    saved("old", "a.csv")
    os.mkfifo("r.txt")
    with subprocess.Popen([*BUILD, "-o", "a.csv", "--report", "r.txt"]) as process:
        while len(names()) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(getattr(signal, how))
    assert process.returncode in (143, -9) and Path("a.csv").read_text() == "old"
    assert how == "SIGKILL" or names() == ["a.csv", "r.txt"]


def test_runs_at_once_leave_one_runs_files(run):
    scales = [f"{mean}/1" for mean in (100, 200, 300, 400)]
    processes = [subprocess.Popen([*BUILD, "--scale", scale, "-o", "a.csv", "--report", "r.txt"]) for scale in scales]
    assert [process.wait() for process in processes] == [0] * 4
    last = re.search(r"--scale (\S+)", Path("r.txt").read_text())[1]
    assert Path("a.csv").read_text() == run("build", STATES, *NEGATIVE, "--scale", last).out
    assert names() == ["a.csv", "r.txt"]


def on_a_terminal(command, **environment):
    import pty

    master, slave = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    with subprocess.Popen(command, stdout=slave, stderr=slave, env={**inherited, "TERM": "xterm", **environment}):
        os.close(slave)
        screen = b""
        try:
            while more := os.read(master, 1 << 16):
                screen += more
        except OSError:
            pass
    os.close(master)
    return screen.decode()


def test_a_terminal_gets_tables_that_fit_and_a_ranking(saved):
    saved(synthetic(0, 300, 14).rename(columns={"v0": "GDP [ppp]"}).reset_index())
    coloured = on_a_terminal([CINDEX, "build", "table.csv", "--all-positive", "--full"], COLUMNS="60")
    screen = re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert "GDP [ppp]" in screen and "█" in screen and "The top 15 and bottom 10 of 300" in screen and "…" not in screen
    assert "cindex build table.csv --all-positive\r\n" in screen
    assert (
        len(re.findall(r"\d\.\d{4}\b", " ".join(line for line in screen.splitlines() if line.startswith("Eigenvalue"))))
        == 14
    )
    colour = r"\x1b\[(\d;)?3\d"
    assert re.search(colour, coloured) and not re.search(colour, on_a_terminal([CINDEX, "build", STATES], NO_COLOR="1"))


@pytest.mark.parametrize("options", [[], ["-o", "out.csv"]])
def test_a_terminal_gets_a_first_screen_with_the_problems_last(options, saved):
    saved(synthetic(0, 300, 100).rename(columns=lambda name: f"A long header, {name}").reset_index())
    screen = re.sub(r"\x1b\[[\d;]*m", "", on_a_terminal([CINDEX, "build", "table.csv", *options], COLUMNS="80"))
    marks = ["Read 300 rows", "\nEigenvalue", "\nWeights", "\n1 ", "\n300 ", "--full", "\nAdvice", "\nWarning:"]
    places = [screen.index(mark) for mark in marks]
    assert places == sorted(places) and screen.count("\n") <= 60


def test_shell_completion():
    done = shell('COMP_WORDS="cindex build --method o" COMP_CWORD=3 _CINDEX_COMPLETE=bash_complete "$0"')
    assert done.stdout.strip() == "plain,oecd"


@pytest.mark.parametrize("command", cindex.commands)
def test_help_leads_with_examples_and_lists_each_option_once(command, run):
    text = run(command, "--help").out
    assert text.index("Example") < text.index("Most used:") < text.index("Reading the file:")
    listed = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text.partition("Most used:")[2], re.MULTILINE)
    assert sorted(listed) == sorted(option.flag for option in options_of(command))
