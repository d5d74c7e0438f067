"""A hand-tuned script: Polars, and numpy in place."""

import sys

import numpy as np
import polars as pl
import polars.selectors as cs
from recipe import weights_from

path, out = sys.argv[1:]
labels = {"code": pl.String} if "mixed" in path else {}
frame = pl.read_excel(path) if path.endswith(".xlsx") else pl.read_csv(path, schema_overrides=labels)
numbers = frame.select(cs.numeric().cast(pl.Float64))
complete = None
if numbers.null_count().sum_horizontal().item():
    complete = numbers.select(pl.all_horizontal(pl.all().is_not_null())).to_series()
    numbers = numbers.filter(complete)
x = numbers.to_numpy(writable=True)
x -= x.mean(axis=0)
covariance = x.T @ x / (len(x) - 1)
sds = np.sqrt(covariance.diagonal())
values, vectors = np.linalg.eigh(covariance / np.outer(sds, sds))
index = x @ (weights_from(values[::-1], vectors[:, ::-1]) / sds)
if complete is not None:
    index, scored = np.full(len(frame), np.nan), index
    index[complete.to_numpy()] = scored
result = frame.select(~cs.numeric(), index=pl.Series(index, nan_to_null=True))
result.with_columns(rank=pl.col("index").rank("min", descending=True)).write_csv(out)
