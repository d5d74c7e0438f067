"""Several files, merged on their first column with pandas' fastest reader. Usage: merge_with_pandas.py FILE... OUT"""

import sys

import pandas as pd
from recipe import weights_of

*paths, out = sys.argv[1:]
frame, *others = (pd.read_csv(path, engine="pyarrow") for path in paths)
for other in others:
    frame = frame.merge(other, on="region", how="left", validate="one_to_one")
numbers = frame.select_dtypes("number").dropna()
x = numbers.to_numpy(float)
z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
result = frame[["region"]].assign(index=pd.Series(z @ weights_of(z), numbers.index))
result["rank"] = result["index"].rank(ascending=False, method="min").astype("Int64")
result.to_csv(out, index=False)
