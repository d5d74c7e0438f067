"""From a table to an index: `fit` learns a model, and `score` applies it. Nothing here prints."""
