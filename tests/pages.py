"""Reads the data that a page embeds for its script."""

import json
import re
from pathlib import Path

import numpy as np


def page_of(result):
    result.save_report("page.html")
    return Path("page.html").read_text("utf-8")


def embedded(html, name="table-data"):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', html)[1])


def numbers(column):
    return np.array(column["digits"], float) / 10 ** column["decimals"]


def texts(column):
    return column["texts"] if column["codes"] is None else [column["texts"][code] for code in column["codes"]]
