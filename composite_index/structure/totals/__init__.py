"""Totals: rows that contain other rows. Each module here looks for one kind of evidence, and `settling` weighs them."""
