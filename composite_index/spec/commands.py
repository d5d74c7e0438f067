"""The groups of commands that share options."""

ALL = ("build", "pca", "regress", "apply", "explain", "robustness", "audit", "table", "init", "rollup")
OF_INDICATORS = tuple(command for command in ALL if command != "rollup")  # that one reads a result
REPORTING = ("build", "pca", "regress", "apply", "explain", "robustness", "audit", "rollup")
FITTING = ("build", "pca", "regress", "robustness", "audit")
INDEXING = ("build", "robustness", "audit")
ANALYSING = ("pca", "regress")
APPLYING = ("apply", "explain")
PUBLISHING = ("build", "apply", "rollup")
CLASSING = (*INDEXING, "rollup")
GROUPING = ("build", "apply", "robustness", "audit", "rollup")
OF_CATEGORIES = (*INDEXING, "pca", "table", "init")
RANKING = ("build", "apply", "robustness")
DRAWING = ("robustness", "audit")
CHARTING = ("build", "pca", "regress", "apply", "robustness", "audit", "rollup")
