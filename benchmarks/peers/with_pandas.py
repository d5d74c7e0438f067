"""pandas with its fastest readers, and numpy."""

import sys

import pandas as pd
from recipe import weights_of

path, out = sys.argv[1:]
labels = {"code": str} if "mixed" in path else None
if path.endswith(".xlsx"):
    frame = pd.read_excel(path, engine="calamine")
else:
    frame = pd.read_csv(path, engine="pyarrow", dtype=labels)
numbers = frame.select_dtypes("number").dropna()
x = numbers.to_numpy(float)
z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
result = frame.select_dtypes(exclude="number")
result["index"] = pd.Series(z @ weights_of(z), numbers.index)
result["rank"] = result["index"].rank(ascending=False, method="min").astype("Int64")
result.to_csv(out, index=False)
