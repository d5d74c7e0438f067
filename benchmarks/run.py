"""Times whole processes side by side and prints Markdown tables. Usage: run.py [--runs N] [--only TEXT] [SUITE...]

Rivals take turns within each round, after one round of warming up, and the median counts. It needs a POSIX system.
"""

import argparse
import compileall
import csv
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
import timeit
from itertools import islice
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE / "data"
CINDEX = shlex.quote(str(Path(sys.executable).with_name("cindex")))
PYTHON = shlex.quote(sys.executable)
INPUT = re.compile(
    r"\b(?:small|medium|sheet|joined|tall|big|wide|survey|huge|flat|counties|items|households|census|export)"
    r"[-\w]*\.[\w.]+"
)

PEER_CASES = {
    "640 x 20": "small.csv",
    "1,000,000 x 30": "big.csv",
    "5,000 x 1,000": "wide.csv",
    "50,000 x 30 xlsx": "sheet.xlsx",
    "400,000 x 60, three labels, half whole numbers": "census-mixed.csv",
    "700,000 x 45, CRLF, quotes inside labels": "export-windows.csv",
    "1,000,000 x 30, 5% missing": "big-missing.csv",
    "1,000,000 x 30, gzip": "big.csv.gz",
}
PLAIN = "--all-positive -o out.csv"
MODEL = "build big.csv --all-positive -q -o before.csv --save-model model.json"
SURVEY_TREE = "--indicators survey-tree.csv --normalise 0-100 --missing available"
# Each group is timed against its first line.
FEATURES = [
    [
        f"build big.csv {PLAIN}",
        f"build big-messy.csv {PLAIN}",
        f"build big.tsv {PLAIN}",
        f"build big.parquet {PLAIN}",
        f"build big.dta {PLAIN}",
        "pca big.csv",
        "pca big.csv --retain parallel",
        "pca big.csv --rotate varimax -o out.csv",
        "pca big.csv --reconstruct out.csv",
        "regress big.csv --target x0 -o out.csv",
        *(
            f"build big.csv {PLAIN} --method {method} --scale 0-100 --classes 5"
            for method in ("scores", "rotated", "oecd")
        ),
        f"build big.csv {PLAIN} --dimension a=x0:x9 --dimension b=x10:x29",
        f"build big.csv {PLAIN} --indicators big-tree.csv --normalise 1-100 --aggregate geometric",
        f"build big.csv {PLAIN} --indicators big-tree.csv --normalise percentile",
        f"build big-missing.csv {PLAIN} --missing available",
        f"build big-counts.csv {PLAIN} --per people --log x* --winsorize 0.01 --missing median --row-weight people",
        f"build big-panel.csv {PLAIN} --time year",
        f"build big.csv {PLAIN} --previous before.csv",
        "apply model.json big.csv -o out.csv",
        "explain model.json big.csv -o out.csv",
        f"build big.csv {PLAIN} --sort --scores",
        *(f"build big.csv --all-positive -o out.{kind}" for kind in ("json", "md", "parquet")),
        f"build big.csv {PLAIN} --report out.html",
    ],
    [
        f"build sheet.csv {PLAIN}",
        f"build sheet-long.csv {PLAIN} --long series --value value",
        f"build sheet.sav {PLAIN}",
        *(f"build sheet.csv --all-positive -o out.{kind}" for kind in ("txt", "xlsx")),
    ],
    [
        f"build small.csv {PLAIN}",
        f"build small.xlsx {PLAIN}",
        f"build small.ods {PLAIN}",
        "pca small.csv",
        "regress small.csv --target x0",
        *(f"build small.csv {PLAIN} --report out.{kind}" for kind in ("md", "json", "html")),
        f"build small.csv {PLAIN} --plots plots --plot-format png",
        "build small.csv --all-positive -o out.xlsx",
    ],
    [f"build wide.csv {PLAIN}", "pca wide.csv", f"build wide.csv {PLAIN} --report out.json"],
    *(
        [
            f"build {name}.csv {PLAIN}",
            f"build {name}.csv {PLAIN} --indicators {name}-tree.csv --normalise 0-100",
            f"robustness {name}.csv {PLAIN}",
            f"robustness {name}.csv {PLAIN} --vary rows",
            f"robustness {name}.csv {PLAIN} --indicators {name}-tree.csv --normalise 0-100",
        ]
        for name in ("survey", "medium")
    ),
    [
        f"build survey-missing.csv {PLAIN} {SURVEY_TREE}",
        f"robustness survey-missing.csv {PLAIN} {SURVEY_TREE}",
        f"audit survey-missing.csv {PLAIN} {SURVEY_TREE} --sensitivity",
    ],
    [f"build counties.csv {PLAIN}", f"robustness counties.csv {PLAIN}", f"audit counties.csv {PLAIN}"],
    [f"build flat.csv {PLAIN}", f"robustness flat.csv {PLAIN}"],
]
SCALE = [
    [f"build big.csv {PLAIN}", f"build huge.csv {PLAIN}"],
    [f"build tall.csv {PLAIN}", f"robustness tall.csv {PLAIN}"],
]


def once(command: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    with open(DATA / "log.txt", "w") as log:
        start = time.perf_counter()
        process = subprocess.Popen(f"set -f; {command}", shell=True, cwd=DATA, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command}\n{(DATA / 'log.txt').read_text()}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def side_by_side(commands: list[str], runs: int) -> list[tuple[float, float]]:
    subprocess.run([sys.executable, HERE / "inputs.py", *INPUT.findall(" ".join(commands))], check=True)
    DATA.mkdir(exist_ok=True)
    rounds = [[once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        (statistics.median(seconds for seconds, _ in found), max(peak for _, peak in found))
        for found in zip(*rounds, strict=True)
    ]


def check_same_index(paths: list[str]) -> None:
    """A race counts only if all ran the same course. scikit-learn divides by n, hence the tolerance."""
    indices = []
    for path in paths:
        with open(DATA / path, encoding="utf-8") as stream:
            indices.append([float(row["index"] or 0) for row in islice(csv.DictReader(stream), 500)])
    if any(max(values) - min(values) > 0.01 for values in zip(*indices, strict=True)):
        sys.exit(f"The results differ: {paths}")


def bare_build(path: str) -> str:
    """The scripts drop incomplete rows. When that is most of them, cindex must be told to."""
    return f"build {path} --retain kaiser{' --missing drop' if 'missing' in path else ''}"


def peers(runs: int, only: str) -> None:
    print(
        "| Input | cindex | Memory | vs pandas + scikit-learn | vs pandas + numpy | vs Polars + numpy "
        "|\n|---|--:|--:|--:|--:|--:|"
    )
    names = ("sklearn", "pandas", "polars")
    for title, path in PEER_CASES.items():
        if only in title:
            commands = [f"{CINDEX} {bare_build(path)} -o cindex.csv"]
            commands += [f"{PYTHON} ../peers/with_{name}.py {path} {name}.csv" for name in names]
            (DATA / "cindex.csv").unlink(missing_ok=True)
            (ours, peak), *others = side_by_side(commands, runs * 3 if "small" in path else runs)
            check_same_index([f"{name}.csv" for name in ("cindex", *names)])
            print(
                f"| {title} | {ours:.2f} s | {peak:,.0f} MB | "
                f"{' | '.join(f'{theirs / ours:.2f}x' for theirs, _ in others)} |",
                flush=True,
            )


def floors(runs: int, only: str) -> None:
    commands = [
        f"{CINDEX} build big.csv {PLAIN}",
        f"{PYTHON} ../peers/with_polars.py big.csv polars.csv",
        f"{PYTHON} ../peers/floor.py big.csv",
    ]
    (ours, _), (polars, _), (floor, _) = side_by_side(commands, runs)
    print(
        f"Imports and parsing alone: {floor:.2f} s, which is {polars / floor:.2f}x Polars; "
        f"cindex takes {ours / floor:.2f}x the floor."
    )
    (ours, _), (floor, _) = side_by_side([f"{CINDEX} --help", f"{PYTHON} -c 'import click'"], runs * 5)
    print(f"`cindex --help`: {1000 * ours:.0f} ms, which is {ours / floor:.2f}x importing click.")


def joins(runs: int, only: str) -> None:
    parts = " ".join(f"joined-part{number}.csv" for number in range(10))
    commands = [
        f"{CINDEX} build {parts} --all-positive -o cindex.csv",
        f"{CINDEX} build joined.csv {PLAIN}",
        f"{PYTHON} ../peers/merge_with_pandas.py {parts} pandas.csv",
    ]
    (ours, peak), (ready, _), (theirs, _) = side_by_side(commands, runs)
    check_same_index(["cindex.csv", "out.csv", "pandas.csv"])
    print(
        f"Ten files of 100,000 rows: {ours:.2f} s and {peak:,.0f} MB, which is {ours / ready:.2f}x a build from the "
        f"joined file, and {theirs / ours:.2f}x as fast as a pandas script."
    )


def groups(runs: int, only: str) -> None:
    commands = [
        f"{CINDEX} rollup big-result.csv --by state --population people -q -o cindex.csv",
        f"{PYTHON} ../peers/rollup_with_polars.py big-result.csv polars.csv",
    ]
    (ours, peak), (theirs, _) = side_by_side(commands, runs)
    check_same_index(["cindex.csv", "polars.csv"])
    print(
        f"A roll-up of a million rows: {ours:.2f} s and {peak:,.0f} MB, which is {ours / theirs:.2f}x a Polars script."
    )
    [(ours, peak)] = side_by_side([f"{CINDEX} build households-answers.csv --categorical x* {PLAIN}"], runs)
    print(f"500,000 households x 40 categorical columns (220 categories): {ours:.2f} s and {peak:,.0f} MB.")

    import composite_index

    side_by_side([f"{CINDEX} pca items-ratings.csv --ordinal x*"], 1)
    path = DATA / "items-ratings.csv"
    ours = statistics.median(timeit.repeat(lambda: composite_index.pca(path, ordinal="x*"), number=1, repeat=runs + 1))
    print(f"A polychoric PCA of 2,800 x 25, imports aside: {1000 * ours:.0f} ms.")
    if shutil.which("Rscript"):
        theirs = float(subprocess.check_output(["Rscript", HERE / "peers" / "polychoric.R", path]))
        print(f"That is {theirs / ours:.0f}x as fast as R's psych ({theirs:.2f} s).")


def against_build(groups: list[list[str]], runs: int, only: str) -> None:
    print("| Command | Time | Memory | Against the bold line |\n|---|--:|--:|--:|")
    for first, *others in groups:
        if lines := [line for line in others if only in line]:
            if any("model.json" in line or "before.csv" in line for line in lines):
                side_by_side([f"{CINDEX} {MODEL}"], 1)
            found = side_by_side(
                [f"{CINDEX} {line}" for line in (first, *lines)], runs * 3 if "small" in first else runs
            )
            for line, (seconds, peak) in zip((first, *lines), found, strict=True):
                name = f"`{line.replace(' ' + PLAIN, '').replace(' --all-positive', '')}`"
                print(
                    f"| {f'**{name}**' if line is first else name} | {seconds:.2f} s | {peak:,.0f} MB | "
                    f"{seconds / found[0][0]:.2f}x |",
                    flush=True,
                )


def has_the_options(cindex: str, line: str) -> bool:
    """Whether another version knows each flag, and each way with gaps, that the line uses."""
    help_text = subprocess.run(f"{cindex} {line.split()[0]} --help", shell=True, capture_output=True, text=True).stdout
    return all(word in help_text for word in re.findall(r"--[\w-]+|(?<=--missing )\w+", line))


def against_baseline(baseline: str, runs: int, only: str) -> None:
    """Times every case under this cindex and under another one, such as the last release."""
    lines = [f"{bare_build(path)} -o out.csv" for path in PEER_CASES.values()]
    lines += [line for group in FEATURES for line in group]
    print("| Command | Time | Baseline | Ratio | Memory | Baseline |\n|---|--:|--:|--:|--:|--:|")
    for line in dict.fromkeys(lines):
        if not re.search(only, line) or not has_the_options(baseline, line):
            continue
        if "model.json" in line or "before.csv" in line:
            side_by_side([f"{baseline} {MODEL}"], 1)  # both can read the older model
        (DATA / "out.csv").unlink(missing_ok=True)
        timings = side_by_side([f"{CINDEX} {line}", f"{baseline} {line}"], runs * 3 if "small" in line else runs)
        (ours, our_peak), (theirs, their_peak) = timings
        print(
            f"| `{line.replace(' ' + PLAIN, '')}` | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}x "
            f"| {our_peak:,.0f} MB | {their_peak:,.0f} MB |",
            flush=True,
        )


SUITES = {
    "peers": peers,
    "floors": floors,
    "joins": joins,
    "groups": groups,
    "features": lambda runs, only: against_build(FEATURES, runs, only),
    "api": lambda runs, _: subprocess.run([sys.executable, HERE / "in_memory.py", str(runs)], check=True),
    "scale": lambda runs, only: against_build(SCALE, min(runs, 2), only),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=", ".join(SUITES))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="run only the cases whose name holds this text")
    parser.add_argument("--baseline", help="time every case against this other cindex command, in place of the suites")
    arguments = parser.parse_args()
    compileall.compile_dir(HERE.parent / "composite_index", quiet=1)  # as pip does for an installed package
    if arguments.baseline:
        against_baseline(arguments.baseline, arguments.runs, arguments.only)
        sys.exit()
    for suite in arguments.suites or SUITES:
        print(f"\n### {suite}\n", flush=True)
        SUITES[suite](arguments.runs, arguments.only)
