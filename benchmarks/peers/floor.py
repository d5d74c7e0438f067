"""The floor: cindex's imports, and Arrow parsing the file while nothing is kept."""

import importlib
import mmap
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pyarrow as pa
from pyarrow import csv

importlib.import_module("click")
importlib.import_module("numpy")
with open(sys.argv[1], "rb") as stream:
    data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
names = data.readline().decode().strip().split(",")
cuts = [data.tell()]
while cuts[-1] < len(data):
    cuts.append(data.find(b"\n", min(cuts[-1] + (2 << 20), len(data) - 1)) + 1)
reading = csv.ReadOptions(use_threads=False, column_names=names, block_size=4 << 20)
types = csv.ConvertOptions(column_types=dict.fromkeys(names[1:], pa.float64()))
with ThreadPoolExecutor(pa.cpu_count()) as pool:
    list(
        pool.map(
            lambda cut: len(csv.read_csv(pa.py_buffer(data).slice(cut[0], cut[1] - cut[0]), reading, None, types)),
            pairwise(cuts),
        )
    )
