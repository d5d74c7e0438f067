"""Times the page's sorting and search in Chromium and Firefox, and prints a Markdown table. Usage: page.py [ROWS]

A time runs from the click or the keystroke until the table is laid out again. It needs what `make test-browser` does.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import composite_index

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
import browsers

DEFAULT_ROWS = 33_000  # about as many as England has small areas
INDICATORS = 15
ROUNDS = 5
SYLLABLES = ["san", "ta", "ma", "ría", "łó", "dź", "ber", "gen", "trom", "sø", "pue", "bla", "ville", "ford", "ton"]

TIMED = """
const [kind, text] = arguments;
const find = document.querySelector("#find");
const target = [...document.querySelectorAll("#rows thead button")].find(button => button.textContent === text);
const start = performance.now();
if (kind === "sort") target.click();
if (kind === "open") document.querySelector("#rows tbody a").click();
if (kind === "search") {
  find.value = text;
  find.dispatchEvent(new Event("input"));
}
document.body.offsetHeight;
const elapsed = performance.now() - start;
document.querySelector("#profile .close")?.click();
return elapsed;
"""
ACTIONS = [
    *(("sort", heading) for heading in ("Index", "Place", "Area", "Class", "Code")),
    *(("search", typed) for typed in ("a", "lodz", "pue bla", "")),
    ("open", "a card"),
]


def invented_table(n_rows):
    random = np.random.default_rng(0)
    names = [f"{''.join(parts[:3]).title()} {''.join(parts[3:])}" for parts in random.choice(SYLLABLES, (n_rows, 5))]
    labels = {
        "code": [f"E{3 * row:08}" for row in range(n_rows)],
        "place": names,
        "area": [f"District {number}" for number in random.integers(300, size=n_rows)],
    }
    values = 50 + 8 * (random.normal(size=(n_rows, 1)) + random.normal(size=(n_rows, INDICATORS)))
    return pd.DataFrame(labels).join(pd.DataFrame(values.round(2)).add_prefix("x"))


def times_in(browser, page):
    """Milliseconds to load, and for each action the first time and the median of the later times."""
    with browser() as driver:
        browsers.set_size(driver, 1280, 900)
        driver.implicitly_wait(60)
        start = time.perf_counter()
        driver.get(page.as_uri())
        driver.find_element("css selector", "html.ready")
        cells = [f"{1000 * (time.perf_counter() - start):.0f}"]
        rounds = [[driver.execute_script(TIMED, *action) for action in ACTIONS] for _ in range(ROUNDS)]
    return cells + [f"{first:.0f}, then {statistics.median(later):.0f}" for first, *later in zip(*rounds, strict=True)]


def main():
    n_rows = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_ROWS
    result = composite_index.build(invented_table(n_rows), all_positive=True, classes=10)
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "report.html"
        start = time.perf_counter()
        result.save_report(page)
        seconds, megabytes = time.perf_counter() - start, page.stat().st_size / 1e6
        print(f"{n_rows:,} rows of {INDICATORS} indicators: {megabytes:.1f} MB, written in {seconds:.2f} s\n")
        columns = [times_in(browser, page) for browser in (browsers.chromium, browsers.firefox)]
    print("| Milliseconds | Chromium | Firefox |\n|---|--:|--:|")
    names = ["load", *(f"{kind} {text or 'nothing'}" for kind, text in ACTIONS)]
    for cells in zip(names, *columns, strict=True):
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
