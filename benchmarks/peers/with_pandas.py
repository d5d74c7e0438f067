"""pandas with its fastest readers, and numpy."""

import sys

import pandas as pd
from recipe import weights_of

path, out = sys.argv[1:]
dialect = (
    {"sep": ";", "decimal": ","}
    if "commas" in path
    else {"dtype": {"code": str}}
    if "labels" in path or "mixed" in path
    else {}
)
if path.endswith(".xlsx"):
    frame = pd.read_excel(path, engine="calamine")
else:
    frame = pd.read_csv(sys.stdin.buffer if path == "-" else path, engine="pyarrow", **dialect)
numbers = frame.select_dtypes("number").dropna()
x = numbers.to_numpy(float)
z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
result = frame.select_dtypes(exclude="number")
result["index"] = pd.Series(z @ weights_of(z), numbers.index)
result["rank"] = result["index"].rank(ascending=False, method="min").astype("Int64")
result.to_csv(out, index=False)
