"""Locks, signals and access lists, as files are renamed into place."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import CINDEX, NEGATIVE, STATES, WORSE

import composite_index as ci
from composite_index.output.renaming import undisturbed

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks and signals")

SIGNALLED_BETWEEN_RENAMES = """
import os, signal, sys, threading, time
from composite_index.output import files

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
bystander = threading.Thread(target=time.sleep, args=[60], daemon=True)
bystander.start()
replace = os.replace

def replace_and_signal(draft, target):
    replace(draft, target)
    signal.pthread_kill(bystander.ident, getattr(signal, sys.argv[1]))
    time.sleep(0.05)

os.replace = replace_and_signal
files.publish([(name, lambda stream: stream.write(b"new")) for name in "ab"])
"""


def test_a_lock_on_the_folder_does_not_hold_a_run():
    import fcntl

    folder = os.open(".", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    subprocess.run([CINDEX, "build", STATES, *NEGATIVE, "-q", "-o", "a.csv"], check=True, timeout=60)
    os.close(folder)
    assert os.listdir() == ["a.csv"]


def test_runs_take_turns():
    events = []

    def take_turn(number):
        with undisturbed([".", os.getcwd()]):
            events.append(number)
            time.sleep(0.002)
            events.append(number)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(take_turn, range(60)))
    assert events[::2] == events[1::2] and not os.listdir()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_to_any_thread_waits_for_the_last_rename(name):
    done = subprocess.run([sys.executable, "-c", SIGNALLED_BETWEEN_RENAMES, name], capture_output=True)
    assert done.returncode < 0 and sorted(os.listdir()) == ["a", "b"]


def test_saving_from_another_thread():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(ci.build(STATES, negative=WORSE).save, "a.csv").result()
    assert os.listdir() == ["a.csv"]


@pytest.mark.skipif(not shutil.which("setfacl"), reason="needs setfacl")
@pytest.mark.parametrize("own_list", [True, False])
def test_a_replaced_file_has_the_access_that_it_had(own_list, run, saved):
    Path(saved("old", "a.csv")).chmod(0o640)
    if subprocess.run(["setfacl", "-d", "-m", "u:4321:rw", "."]).returncode:
        pytest.skip("the file system has no access lists")
    if own_list:
        subprocess.run(["setfacl", "-m", "u:1234:rw,g::-", "a.csv"], check=True)
    before = subprocess.check_output(["getfacl", "a.csv"])
    run("build", STATES, *NEGATIVE, "-o", "a.csv")
    assert subprocess.check_output(["getfacl", "a.csv"]) == before
