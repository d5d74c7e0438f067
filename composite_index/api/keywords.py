"""The types of the API's keywords. Written by `make docs`. Edit composite_index/spec/options.py instead."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from composite_index.api.types import Column, Columns, Conditions, Data, Marks, Path, Weights


class BuildOptions(TypedDict, total=False):
    """The keywords of `build`."""

    indicators: Data
    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    within: Columns
    keep: Columns
    population: Column
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "available", "error"]
    min_coverage: float | str
    fill_by: Column
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int
    negative: Columns
    all_positive: bool
    normalise: str
    aggregate: Literal["mean", "geometric", "harmonic", "mazziotta-pareto", "topsis"]
    method: Literal["loadings", "scores", "first", "rotated", "oecd", "equal", "entropy", "dp2"]
    weights: Weights
    dimension: str | Iterable[str] | Mapping[str, Columns]
    dimension_weights: Weights
    scale: str
    round: int
    classes: int
    class_rule: Literal["quantile", "dalenius-hodges"]
    class_bins: int
    class_cuts: str | float | Iterable[float]
    class_names: str | Iterable[str]
    time: Column
    base: str | float
    max_lost: int
    max_new: int
    max_rank_shift: int
    max_score_shift: float
    map: Path
    map_key: str | Iterable[str] | Mapping[str, str]
    sort: bool
    scores: bool
    title: str | float
    config: Path


class PcaOptions(TypedDict, total=False):
    """The keywords of `pca`."""

    indicators: Data
    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    from_matrix: bool
    observations: int
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "available", "error"]
    fill_by: Column
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int
    matrix: Literal["correlation", "covariance"]
    ddof: int
    rotate: Literal["varimax", "none"]
    reproduced: bool
    negative: Columns
    all_positive: bool
    time: Column
    unit_variance: bool
    title: str | float
    config: Path


class RegressOptions(TypedDict, total=False):
    """The keywords of `regress`."""

    columns: Columns
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "available", "error"]
    fill_by: Column
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int
    matrix: Literal["correlation", "covariance"]
    ddof: int
    time: Column
    title: str | float
    config: Path


class ApplyOptions(TypedDict, total=False):
    """The keywords of `apply`."""

    id: Columns
    exclude: Columns
    where: Conditions
    all_rows: bool
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    within: Columns
    keep: Columns
    population: Column
    accept_drift: Columns
    max_lost: int
    max_new: int
    max_rank_shift: int
    max_score_shift: float
    map: Path
    map_key: str | Iterable[str] | Mapping[str, str]
    sort: bool
    scores: bool
    title: str | float
    config: Path


class ExplainOptions(TypedDict, total=False):
    """The keywords of `explain`."""

    id: Columns
    exclude: Columns
    where: Conditions
    all_rows: bool
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    accept_drift: Columns
    since_where: Conditions
    since_sheet: str | float | Iterable[str | float]
    since_years: int | str | range | tuple[int, int]
    since_value: Column
    region: str | float
    map: Path
    map_key: str | Iterable[str] | Mapping[str, str]
    sort: bool
    title: str | float
    config: Path


class RobustnessOptions(TypedDict, total=False):
    """The keywords of `robustness`."""

    indicators: Data
    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    within: Columns
    keep: Columns
    population: Column
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "available", "error"]
    min_coverage: float | str
    fill_by: Column
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int
    negative: Columns
    all_positive: bool
    normalise: str
    aggregate: Literal["mean", "geometric", "harmonic", "mazziotta-pareto", "topsis"]
    method: Literal["loadings", "scores", "first", "rotated", "oecd", "equal", "entropy", "dp2"]
    weights: Weights
    dimension: str | Iterable[str] | Mapping[str, Columns]
    dimension_weights: Weights
    scale: str
    round: int
    classes: int
    class_rule: Literal["quantile", "dalenius-hodges"]
    class_bins: int
    class_cuts: str | float | Iterable[float]
    class_names: str | Iterable[str]
    time: Column
    base: str | float
    draws: int
    level: float | str
    vary: str | Iterable[str]
    sensitivity: bool
    map: Path
    map_key: str | Iterable[str] | Mapping[str, str]
    sort: bool
    scores: bool
    title: str | float
    config: Path


class AuditOptions(TypedDict, total=False):
    """The keywords of `audit`."""

    indicators: Data
    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    within: Columns
    keep: Columns
    population: Column
    per: Columns | Mapping[str, Columns]
    log: Columns
    winsorize: float | str
    missing: Literal["drop", "mean", "median", "previous", "available", "error"]
    min_coverage: float | str
    fill_by: Column
    row_weight: Column
    retain: Literal["kaiser", "variance", "parallel", "all"] | int
    variance: float | str
    seed: int
    negative: Columns
    all_positive: bool
    normalise: str
    aggregate: Literal["mean", "geometric", "harmonic", "mazziotta-pareto", "topsis"]
    method: Literal["loadings", "scores", "first", "rotated", "oecd", "equal", "entropy", "dp2"]
    weights: Weights
    dimension: str | Iterable[str] | Mapping[str, Columns]
    dimension_weights: Weights
    scale: str
    round: int
    classes: int
    class_rule: Literal["quantile", "dalenius-hodges"]
    class_bins: int
    class_cuts: str | float | Iterable[float]
    class_names: str | Iterable[str]
    time: Column
    base: str | float
    draws: int
    level: float | str
    vary: str | Iterable[str]
    sensitivity: bool
    sort: bool
    title: str | float
    config: Path


class TableOptions(TypedDict, total=False):
    """The keywords of `table`."""

    indicators: Data
    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    time: Column
    config: Path


class InitOptions(TypedDict, total=False):
    """The keywords of `init`."""

    columns: Columns
    categorical: Columns
    ordinal: Columns
    order: str | Iterable[str] | Mapping[str, Columns]
    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    transpose: bool
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    long: Column
    value: Column
    key: Columns
    years: int | str | range | tuple[int, int]
    latest: bool
    aliases: Data | Mapping[str, str]
    source: str | Iterable[str] | Mapping[str, Mapping[str, object]]
    time: Column
    config: Path


class RollupOptions(TypedDict, total=False):
    """The keywords of `rollup`."""

    id: Columns
    exclude: Columns
    where: Conditions
    keep_totals: bool
    sheet: str | float | Iterable[str | float]
    header_row: int | str
    last_row: int
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    na: Marks
    zero: Marks
    brackets: Literal["negative", "plain", "missing"]
    real: float | Iterable[float]
    aliases: Data | Mapping[str, str]
    score: Column
    within: Columns
    keep: Columns
    population: Column
    classes: int
    class_rule: Literal["quantile", "dalenius-hodges"]
    class_bins: int
    class_cuts: str | float | Iterable[float]
    class_names: str | Iterable[str]
    time: Column
    max_lost: int
    max_new: int
    max_rank_shift: int
    max_score_shift: float
    map: Path
    map_key: str | Iterable[str] | Mapping[str, str]
    sort: bool
    title: str | float
    config: Path
