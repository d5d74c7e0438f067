"""The Python API: data frames or paths in, labelled pandas results out, over the same workflows as the command."""

from composite_index.api.calls import (
    BuildResult,
    Model,
    apply,
    audit,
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
from composite_index.api.results import (
    AuditResult,
    PcaResult,
    Ranking,
    RegressionResult,
    Result,
    RobustnessResult,
    Scored,
)

__all__ = [
    "AuditResult",
    "BuildResult",
    "Model",
    "PcaResult",
    "Ranking",
    "RegressionResult",
    "Result",
    "RobustnessResult",
    "Scored",
    "apply",
    "audit",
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
