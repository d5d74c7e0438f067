"""Times the Python API on a data frame that is already in memory, against StandardScaler and PCA."""

import contextlib
import io
import statistics
import sys
import time

import pandas as pd
from inputs import SIZES, table
from peers.recipe import weights_from
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import composite_index as ci


def with_sklearn(frame: pd.DataFrame) -> pd.Series:
    z = StandardScaler().fit_transform(frame.select_dtypes("number"))
    pca = PCA().fit(z)
    with contextlib.redirect_stdout(io.StringIO()):
        index = pd.Series(z @ weights_from(pca.explained_variance_, pca.components_.T), frame.index)
    return index.rank(ascending=False, method="min")


def timings(frame: pd.DataFrame, runs: int) -> dict[str, float]:
    model = ci.build(frame, all_positive=True).model
    calls = {
        "StandardScaler + PCA": lambda: with_sklearn(frame),
        "build": lambda: ci.build(frame).table,
        "pca": lambda: ci.pca(frame).table,
        "regress": lambda: ci.regress(frame, "x0").table,
        "apply": lambda: model.apply(frame).table,
        "explain": lambda: model.explain(frame).table,
    }
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(runs + 1):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(values[1:]) for name, values in seconds.items()}


for size in ("small", "big", "wide"):
    found = timings(table(*SIZES[size]).to_pandas(), int(sys.argv[1]))
    if size == "small":
        print(f"| Data frame | {' | '.join(found)} | build's lead |\n|---|{'--:|' * (len(found) + 1)}")
    cells = " | ".join(f"{1000 * value:,.1f} ms" for value in found.values())
    print(
        f"| {SIZES[size][0]:,} x {SIZES[size][1]:,} | {cells} | {found['StandardScaler + PCA'] / found['build']:.1f}x |"
    )
