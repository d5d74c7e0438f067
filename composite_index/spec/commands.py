"""The groups of commands that share options."""

ALL = ("build", "pca", "regress", "apply", "explain", "robustness", "table", "init")
REPORTING = ("build", "pca", "regress", "apply", "explain", "robustness")
FITTING = ("build", "pca", "regress", "robustness")
INDEXING = ("build", "robustness")
ANALYSING = ("pca", "regress")
APPLYING = ("apply", "explain")
PUBLISHING = ("build", "apply")
RANKING = ("build", "apply", "robustness")
CHARTING = ("build", "pca", "regress", "apply", "robustness")
