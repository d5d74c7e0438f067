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

# The options that most people need, in the order in which they come to need them. `--help` lists these first.
_DEFINING = ("negative", "all_positive", "columns", "where", "indicators")
_WRITING = ("output", "report")
MOST_USED = {
    "build": (*_DEFINING, "per", "retain", "scale", "classes", "map", *_WRITING, "save_model"),
    "pca": ("columns", "exclude", "where", "retain", "rotate", "plots", *_WRITING),
    "regress": ("target", "columns", "where", "retain", *_WRITING),
    "apply": ("previous", "max_rank_shift", "map", *_WRITING),
    "explain": ("region", "since", "map", *_WRITING),
    "robustness": (*_DEFINING, "draws", "vary", "map", *_WRITING),
    "audit": (*_DEFINING, "sensitivity", *_WRITING),
    "rollup": ("by", "population", "score", "classes", "map", *_WRITING),
    "table": ("sheet", "header_row", "long", "value", "where", "output"),
    "init": ("sheet", "where", "output"),
}
