"""The types of the keyword arguments. Each is the flag of the same name; see docs/cli.md for what it does."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Iterable[Column]
Conditions: TypeAlias = str | Iterable[str] | Mapping[str, object]
Weights: TypeAlias = str | Mapping[str, float]


class ReadingOptions(TypedDict, total=False):
    id: Columns
    exclude: Columns
    where: Conditions
    sheet: str
    header_row: int | str
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: str | float | Iterable[str | float]
    real: float | Iterable[float]
    long: Column
    value: Column
    config: Path


class FittingOptions(ReadingOptions, total=False):
    columns: Columns
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "error"]
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int


class RegressOptions(FittingOptions, total=False):
    matrix: Literal["correlation", "covariance"]
    ddof: Literal[0, 1]


class DirectionOptions(TypedDict, total=False):
    negative: Columns
    all_positive: bool


class PcaOptions(RegressOptions, DirectionOptions, total=False):
    from_matrix: bool
    observations: int
    rotate: Literal["varimax", "none"]
    reproduced: bool
    unit_variance: bool


class OrderOptions(TypedDict, total=False):
    key: Columns
    sort: bool


class IndexOptions(FittingOptions, DirectionOptions, OrderOptions, total=False):
    method: Literal["loadings", "scores", "first", "rotated", "oecd", "equal"]
    weights: Weights
    dimension: str | Iterable[str] | Mapping[str, Columns]
    dimension_weights: Weights
    scale: str
    classes: int
    class_rule: Literal["quantile", "dalenius-hodges"]
    class_names: str | Iterable[str]
    time: Column
    base: str | int
    scores: bool


class GateOptions(TypedDict, total=False):
    max_lost: int
    max_rank_shift: int
    max_score_shift: float


class BuildOptions(IndexOptions, GateOptions, total=False):
    pass


class RobustnessOptions(IndexOptions, total=False):
    draws: int
    level: float | str
    vary: str | Iterable[str]


class ModelOptions(ReadingOptions, OrderOptions, total=False):
    all_rows: bool
    accept_drift: Columns


class ApplyOptions(ModelOptions, GateOptions, total=False):
    scores: bool


class ExplainOptions(ModelOptions, total=False):
    since_where: Conditions
    since_sheet: str
    since_value: Column
    region: str
