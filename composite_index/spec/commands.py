"""The groups of commands that share options."""

ALL = ("build", "pca", "regress", "apply", "explain", "robustness", "table", "init", "rollup")
OF_INDICATORS = tuple(command for command in ALL if command != "rollup")  # that one reads a result
REPORTING = ("build", "pca", "regress", "apply", "explain", "robustness", "rollup")
FITTING = ("build", "pca", "regress", "robustness")
INDEXING = ("build", "robustness")
ANALYSING = ("pca", "regress")
APPLYING = ("apply", "explain")
PUBLISHING = ("build", "apply", "rollup")
CLASSING = (*INDEXING, "rollup")
GROUPING = ("build", "apply", "robustness", "rollup")
OF_CATEGORIES = (*INDEXING, "pca", "table", "init")
RANKING = ("build", "apply", "robustness")
CHARTING = ("build", "pca", "regress", "apply", "robustness", "rollup")
