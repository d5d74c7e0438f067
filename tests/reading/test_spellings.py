"""However a table is spelled, it is read as the same labels and the same numbers."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import ROOT, close

import composite_index as ci
from composite_index.reading.formats import delimited

spellings = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/spellings.py")))


@pytest.mark.parametrize("seed", range(150))
def test_every_spelling_gives_the_same_table(seed, monkeypatch):
    if seed % 3 == 0:
        monkeypatch.setattr(delimited, "BLOCK_BYTES", 4_000)
    table, spelling = spellings.make_table(seed, 260), spellings.choose_spelling(seed)
    path, *encoding = spellings.save(table, spelling, Path("table"))
    read = ci.read_table(path, encoding=encoding[-1] if encoding else None).table
    assert read["name"].tolist() == spellings.names_in(table, spelling), spelling
    close(read.drop(columns=list(table.labels)).astype(float).T, table.figures)
