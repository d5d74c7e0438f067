"""Composite indices by principal component analysis.

import composite_index

result = composite_index.build("regions.csv", retain="kaiser", negative=["poverty"])
print(result)  # the report
result.table  # the labels, index and rank
"""

from typing import TYPE_CHECKING

from composite_index.errors import CindexError, CindexWarning, DataError, DriftError, UsageError
from composite_index.version import __version__

if TYPE_CHECKING:
    from composite_index.api import (
        AuditResult,
        BuildResult,
        Model,
        PcaResult,
        Ranking,
        RegressionResult,
        Result,
        RobustnessResult,
        Scored,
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
else:

    def __getattr__(name: str) -> object:
        """Loads the API, and with it pandas, on first use. The command never needs it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from composite_index import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AuditResult",
    "BuildResult",
    "CindexError",
    "CindexWarning",
    "DataError",
    "DriftError",
    "Model",
    "PcaResult",
    "Ranking",
    "RegressionResult",
    "Result",
    "RobustnessResult",
    "Scored",
    "UsageError",
    "__version__",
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
