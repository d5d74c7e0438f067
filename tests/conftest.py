import io
import re
import shlex
import signal
from typing import NamedTuple

import pandas as pd
import pytest
from support import GAPMINDER, STATES

import composite_index as ci
from composite_index.cli.commands import cindex


class Ran(NamedTuple):
    out: str
    err: str

    @property
    def table(self):
        return pd.read_csv(io.StringIO(self.out))


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfd):
    """Runs the command in this process. test_process.py runs the installed one."""

    def command(*arguments, status=0):
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ended:
            cindex.main(list(map(str, arguments)), "cindex")
        signal.signal(signal.SIGTERM, handler)
        ran = Ran(*capfd.readouterr())
        assert ended.value.code == status, ran.err
        return ran

    return command


@pytest.fixture
def cured(run):
    """Runs a command that must stop, and then again with the stop's `Try:` line pasted at its end."""

    def command(*arguments, status=1):
        stop = run(*arguments, status=status).err
        [flags] = re.findall(r"^  Try: (.+)$", stop, re.MULTILINE)
        return run(*arguments, *shlex.split(flags))

    return command


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        text = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return save


@pytest.fixture
def states():
    return pd.read_csv(STATES)


@pytest.fixture
def panel():
    return pd.read_csv(GAPMINDER).drop(columns="population")


@pytest.fixture
def years(panel):
    return [panel[panel.year == year].drop(columns="year").reset_index(drop=True) for year in (1997, 2007)]


@pytest.fixture
def model(years):
    return ci.build(years[0], all_positive=True).model
