"""The types of the API's arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import pandas as pd

Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Path | pd.DataFrame
Sources: TypeAlias = Data | Sequence[Data] | Mapping[str, Data]
Column: TypeAlias = str | int | tuple[str | int, ...]
Columns: TypeAlias = Column | Iterable[Column]
Conditions: TypeAlias = str | Iterable[str] | Mapping[str, object]
Marks: TypeAlias = str | float | Iterable[str | float] | Mapping[str, object]
Weights: TypeAlias = "str | Mapping[str, float] | pd.Series[float]"
