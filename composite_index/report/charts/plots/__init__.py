"""Lays out each chart from plain arrays and names. Lengths are in inches, and sizes of type and lines in points."""
