"""Draws charts with matplotlib, from plain arrays and names. Lengths are in inches, and type sizes in points."""

from composite_index.report.charts.drawing.loading import load_matplotlib

load_matplotlib()
