"""The Python API: data frames or paths in, labelled pandas results out, over the same workflows as the command."""

from composite_index.api.calls import (
    BuildResult,
    Model,
    apply,
    build,
    explain,
    init,
    load_model,
    pca,
    read_table,
    regress,
    robustness,
    rollup,
)
from composite_index.api.results import PcaResult, Ranking, RegressionResult, Result, RobustnessResult, Scored

__all__ = [
    "BuildResult",
    "Model",
    "PcaResult",
    "Ranking",
    "RegressionResult",
    "Result",
    "RobustnessResult",
    "Scored",
    "apply",
    "build",
    "explain",
    "init",
    "load_model",
    "pca",
    "read_table",
    "regress",
    "robustness",
    "rollup",
]
