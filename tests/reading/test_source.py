"""An input is read as it was when the run began."""

import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import NEGATIVE, WORSE

import composite_index as ci
from composite_index.reading.source import File
from composite_index.workflows import run as running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="replaces open files, and lists them in /proc")
WRITERS = {"csv": "to_csv", "csv.gz": "to_csv", "parquet": "to_parquet", "dta": "to_stata", "xlsx": "to_excel"}


def once_opened(monkeypatch, action):
    def open_then_act(data):
        [(_, path)] = data
        file = File.at(path)
        action()
        return file

    monkeypatch.setattr(running, "open_input", open_then_act)


@pytest.mark.parametrize("extension", WRITERS)
def test_a_replaced_file_is_read_as_it_was(extension, run, states, monkeypatch):
    old, new = f"old.{extension}", f"new.{extension}"
    getattr(states.set_index("state"), WRITERS[extension])(old)
    getattr(states[:20].set_index("state"), WRITERS[extension])(new)
    expected, digest = run("build", old, *NEGATIVE).out, hashlib.sha256(Path(old).read_bytes()).hexdigest()
    once_opened(monkeypatch, lambda: os.replace(new, old))
    assert run("build", old, *NEGATIVE, "--save-model", "m.json").out == expected
    assert json.loads(Path("m.json").read_text())["sha256"] == digest


@pytest.mark.parametrize("extension", WRITERS)
def test_a_file_rewritten_in_place_is_refused(extension, run, states, monkeypatch):
    name = f"table.{extension}"
    getattr(states, WRITERS[extension])(name)
    once_opened(monkeypatch, lambda: getattr(states[:20], WRITERS[extension])(name))
    assert "changed while it was being read" in run("build", name, "-o", "a.csv", status=1).err
    assert not Path("a.csv").exists()


def test_readers_keep_their_own_places(saved):
    content = bytes(range(256)) * 4000
    file = File.at(saved(content))

    def read(_):
        with file.open() as stream:
            return b"".join(iter(lambda: stream.read(9001), b""))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read, range(8))) == {content}


def test_the_api_holds_no_file_open(saved, states, tmp_path):
    built = ci.build(saved(states), negative=WORSE)
    built.save("a.csv")
    built.model.save("m.json")
    kept = [ci.apply("m.json", "table.csv", previous="a.csv"), ci.explain("m.json", "table.csv", since="table.csv")]
    with pytest.raises(ci.UsageError) as failure:
        ci.build("table.csv", columns="absent")
    held = [path for path in Path("/proc/self/fd").iterdir() if tmp_path in path.resolve().parents]
    assert kept and failure.value and not held
    assert (
        json.loads(Path("m.json").read_text())["sha256"] == hashlib.sha256(Path("table.csv").read_bytes()).hexdigest()
    )


def test_a_model_never_records_the_digest_of_a_later_file(saved, states):
    built = ci.build(saved(states), negative=WORSE)
    os.replace(saved(states[:20], "next.csv"), "table.csv")
    built.model.save("m.json")
    assert json.loads(Path("m.json").read_text())["sha256"] is None
