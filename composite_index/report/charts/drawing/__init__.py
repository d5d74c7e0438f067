"""Draws charts with matplotlib, from plain arrays and names. Lengths are in inches, and type sizes in points."""
