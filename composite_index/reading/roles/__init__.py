"""Tells labels from indicators: by what the user said, and otherwise by what a column holds."""
