"""The usual script: pandas and scikit-learn."""

import sys

import pandas as pd
from recipe import weights_from
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

path, out = sys.argv[1:]
frame = pd.read_excel(path) if path.endswith(".xlsx") else pd.read_csv(path, dtype={"code": str})
numbers = frame.select_dtypes("number").dropna()
z = StandardScaler().fit_transform(numbers)
pca = PCA().fit(z)
result = frame.select_dtypes(exclude="number")
result["index"] = pd.Series(z @ weights_from(pca.explained_variance_, pca.components_.T), numbers.index)
result["rank"] = result["index"].rank(ascending=False, method="min").astype("Int64")
result.to_csv(out, index=False)
