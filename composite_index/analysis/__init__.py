"""What is worked out beside an index: diagnostics, advice, contributions and uncertainty."""
